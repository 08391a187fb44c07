"""The event log of an action, found by comparing each aircraft before and after each change to it."""

from collections.abc import Iterable, Iterator

from attrs import evolve

from tracker.engine.play import Change, Row
from tracker.engine.rules import Rules
from tracker.model.events import Code, Event
from tracker.model.state import Aircraft, State


def events_of(rules: Rules, before: State, trail: Iterable[Change | Event]) -> list[Event]:
    """`trail` is a Play's: each change to an aircraft, among the events that no change would show."""
    events, latest = list[Event](), dict[int, State]()
    for step in trail:
        if isinstance(step, Event):
            events.append(step)
        else:
            events += _events_of_a_change(rules, latest.get(step.number, before), step)
            latest[step.number] = step.state
    return events


def _events_of_a_change(rules: Rules, before: State, change: Change) -> Iterator[Event]:
    state, number, cause, rows = change
    was, now = before.aircraft.get(number), state.aircraft[number]
    rows = tuple(row for row in rows if row.number == number)
    event = cause.event(Code.JOINED, state.turn, number, text=rows[-1].text if rows else "")
    held, had = rules.status.conditions(now, state.turn), rules.status.conditions(was, before.turn) if was else {}
    if was is None:
        yield event
        was = evolve(now, player_id="")
    for code, name, amount in _differences(was, now):
        yield event._replace(code=code, name=name, amount=amount)
    yield from (event._replace(code=Code.ENDED, name=name) for name in had if name not in held)
    yield from (event._replace(code=Code.BEGUN, name=name) for name in held if name not in had)
    if rules.book.exit_gives in held.keys() - had.keys():
        yield event._replace(code=Code.EXIT)
    yield from (event._replace(code=Code.LOSS_WITHDRAWN) for _ in was.losses[len(now.losses) :])
    for loss in now.losses[len(was.losses) :]:
        blow = _fatal_row(rules, rows, has_a_cause=bool(loss.cause))
        yield event._replace(code=Code.LOSS, turn=loss.turn, by=loss.by, cause=loss.cause, text=blow)


def _differences(was: Aircraft, now: Aircraft) -> Iterator[tuple[Code, str, int]]:
    if now.player_id != was.player_id:
        yield Code.OWNER, now.player_id, 0
    if now.hits != was.hits:
        yield Code.HIT, "", now.hits - was.hits
    for code, old, new in ((Code.PART, was.part_hits, now.part_hits), (Code.MARK, was.marks, now.marks)):
        yield from ((code, name, step) for name in old | new if (step := new.get(name, 0) - old.get(name, 0)))
    yield from ((Code.ENGINE_OUT, "", engine) for engine in now.engines_out if engine not in was.engines_out)
    yield from ((Code.ENGINE_RUNNING, "", engine) for engine in was.engines_out if engine not in now.engines_out)
    # A man is known by the station that he began at, so that changing stations harms nobody.
    men = {man.came_from or man.seat: man for man in was.crew} if now.crew != was.crew else {}
    for man in now.crew:
        if (then := men.get(man.came_from or man.seat)) and (then.hits, then.panicked) != (man.hits, man.panicked):
            yield Code.CREW, man.seat, man.hits - then.hits


def _fatal_row(rules: Rules, rows: tuple[Row, ...], *, has_a_cause: bool) -> str:
    """The last critical hit in the chain that led to a loss or, with no known cause, the row that began the chain."""
    if has_a_cause:
        rows = tuple(row for row in rows if row.table == rules.book.critical_table)[-1:]
    return rows[0].text if rows else ""
