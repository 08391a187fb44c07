"""The event log of an action, found by comparing each aircraft before and after each change to it."""

from collections.abc import Iterable, Iterator
from operator import attrgetter

from attrs import evolve

from tracker.engine.play import Change, Row
from tracker.engine.rules import Rules
from tracker.model.events import Code, Event
from tracker.model.state import Aircraft, State
from tracker.model.structure import fields_of

_ALL_BUT_BOXES = attrgetter(*(name for name in fields_of(Aircraft) if name not in ("hits", "fired")))
"""Most changes are only a gun fired or boxes crossed, and need no more comparing."""


def events_of(rules: Rules, before: State, trail: Iterable[Change | Event]) -> list[Event]:
    """`trail` is a Play's: each change to an aircraft, among the events that no change would show."""
    events: list[Event] = []
    latest: dict[int, State] = {}
    for step in trail:
        if isinstance(step, Event):
            events.append(step)
        else:
            events += _events_of_a_change(rules, latest.get(step.number, before), step)
            latest[step.number] = step.state
    return events


def _events_of_a_change(rules: Rules, before: State, change: Change) -> Iterator[Event]:
    state, number, cause, rows, turn = change
    was, now = before.aircraft.get(number), state.aircraft[number]
    # A new turn changes only an aircraft with a condition that was waiting for it.
    is_settled = before.turn == state.turn or all(each.begins <= before.turn for each in now.conditions.values())
    crossed = now.hits - was.hits if was and is_settled and _ALL_BUT_BOXES(was) == _ALL_BUT_BOXES(now) else None
    if crossed == 0:
        return
    rows = rows and tuple(row for row in rows if row.number == number)
    event = cause.event(Code.JOINED, turn or state.turn, number, text=rows[-1].text if rows else "")
    guards = " ".join(sorted(rules.scoring_guards & rules.truths(state, now))) if rules.scoring_guards else ""
    if crossed:
        yield event._replace(code=Code.HIT, amount=crossed, guards=guards)
        return
    had = rules.status.conditions(was, before.turn) if was else {}
    held = rules.status.conditions(now, state.turn)
    if was is None:
        yield event
        was = evolve(now, player_id="")
    elif now.reentries > was.reentries:
        yield event._replace(code=Code.REENTRY)
        was = now
    for code, name, amount in _differences(rules, was, now):
        yield event._replace(code=code, name=name, amount=amount, guards=guards if code is Code.HIT else "")
    yield from (event._replace(code=Code.ENDED, name=name) for name in had if name not in held)
    for name in (name for name in held if name not in had):
        yield event._replace(code=Code.BEGUN, name=name, airman=rules.gunner(state, event.by, event.gun))
    if rules.book.exit_gives in held.keys() - had.keys():
        yield event._replace(code=Code.EXIT, guards=guards)
    yield from (event._replace(code=Code.LOSS_WITHDRAWN) for _ in was.losses[len(now.losses) :])
    for loss in now.losses[len(was.losses) :]:
        row = _fatal_row(rules, rows, has_a_cause=bool(loss.cause))
        lost = event._replace(code=Code.LOSS, turn=loss.turn, by=loss.by, cause=loss.cause, text=row, guards=guards)
        yield lost._replace(airman=rules.gunner(state, loss.by, event.gun))


def _differences(rules: Rules, was: Aircraft, now: Aircraft) -> Iterator[tuple[Code, str, int]]:
    """The code, name and amount of each."""
    if now.player_id != was.player_id:
        yield Code.OWNER, now.player_id, 0
    counts = {
        Code.HIT: ({"": was.hits}, {"": now.hits}),
        Code.PART: (was.part_hits, now.part_hits),
        Code.MARK: (was.marks, now.marks),
        Code.SPENT: (was.spent, now.spent),
        Code.SCORE: (rules.scores(was), rules.scores(now)),
    }
    for code, (old, new) in counts.items():
        if old != new:
            yield from ((code, name, step) for name in old | new if (step := new.get(name, 0) - old.get(name, 0)))
    yield from ((Code.ENGINE_OUT, "", engine) for engine in now.engines_out if engine not in was.engines_out)
    yield from ((Code.ENGINE_RUNNING, "", engine) for engine in was.engines_out if engine not in now.engines_out)
    if now.crew != was.crew:
        yield from _crew_differences(was, now)


def _crew_differences(was: Aircraft, now: Aircraft) -> Iterator[tuple[Code, str, int]]:
    """A man is known by the seat that he began in, so that changing seats harms nobody."""
    men = {man.came_from or man.seat: man for man in was.crew}
    for man in now.crew:
        if then := men.get(first_seat := man.came_from or man.seat):
            if man.seat != then.seat and first_seat in now.sheet.crew:
                yield Code.SEAT, man.seat, now.sheet.crew.index(first_seat) + 1
            steps = {Code.CREW: man.hits - then.hits, Code.PANIC: man.panicked - then.panicked}
            yield from ((code, man.seat, step) for code, step in steps.items() if step)


def _fatal_row(rules: Rules, rows: tuple[Row, ...], *, has_a_cause: bool) -> str:
    """The last critical hit in the chain that led to a loss or, with no known cause, the row that began the chain."""
    if has_a_cause:
        rows = tuple(row for row in rows if row.table == rules.book.critical_table)[-1:]
    return rows[0].text if rows else ""
