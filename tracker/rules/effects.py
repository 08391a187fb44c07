"""Rolling on a table and applying the effects that a rules file lists."""

from collections.abc import Sequence

from attrs import evolve

from tracker.catalog.schema import Effect, Guard
from tracker.model import limits
from tracker.model.altitude import in_high_band
from tracker.model.dice import read_dice
from tracker.model.text import counted
from tracker.rules import conditions, harm
from tracker.rules.needs import Need
from tracker.rules.play import Cause, Play
from tracker.rules.rolls import roll


def roll_table(play: Play, name: str, number: int, cause: Cause) -> None:
    apply_row(play, name, roll_result(play, name, number, cause), number, cause)


def roll_result(play: Play, name: str, number: int, cause: Cause, *, ignoring: Sequence[int] = ()) -> int:
    table = play.rules.book.tables[name]
    rows, lowest = table.row_names, min(table.row_names)
    while True:
        result = roll(
            play,
            number,
            table.die,
            table.purpose or name,
            outcome=lambda total: None if max(total, lowest) in ignoring else rows[max(total, lowest)],
            read=None if table.read == "total" else table.result_of,
            roller=play.rules.roller(name, number, cause),
            table=name,
            point=(name, number, cause) if play.is_last_step else None,
        )
        # A penalty can take a total below the table's first row.
        result = max(result, lowest)
        if result not in ignoring:
            play.annotate(f"reads {result}, " * (table.read != "total") + table.rows[rows[result]].text)
            return result
        play.annotate("roll again")


def apply_row(play: Play, name: str, result: int, number: int, cause: Cause) -> None:
    table = play.rules.book.tables[name]
    row = table.rows[table.row_names[result]]
    if row.marker:
        play.report(number, f"place {row.marker}")
    if row.pin:
        play.put(evolve(play[number], pinned=(*play[number].pinned, row.text)[-limits.PINS :]))
        play.report(number, "pinned")
    with play.step(indent=True, last=True):
        apply_effects(play, row.do, number, cause)


def apply_effects(play: Play, effects: Sequence[Effect], number: int, cause: Cause) -> None:
    """In order, each guard seeing what the effects before it did. Losing the aircraft ends them."""
    was_lost = "lost" in play[number].conditions
    for effect in effects:
        if not was_lost and "lost" in play[number].conditions:
            return
        if holds(play, effect, number, cause):
            with play.step(last=effect is effects[-1] and effect.roll is not None):
                target = _target(play, effect, number, cause)
                if target is not None:
                    _apply(play, effect, target, cause)


def holds(play: Play, guard: Guard, number: int, cause: Cause) -> bool:
    if guard.unless and _is_true(play, guard.unless, number, cause):
        return False
    return not guard.if_ or _is_true(play, guard.if_, number, cause)


def _is_true(play: Play, name: str, number: int, cause: Cause) -> bool:
    aircraft = play[number]
    if name == "gunfire":
        return cause.gunfire
    if name == "at-glide-floor":
        return play.rules.status.speed(aircraft, play.state.turn) <= play.rules.book.glide_floor
    if name == "high-band":
        if aircraft.altitude is None:
            return play.ask(Need(number, "is in the high band", options=("yes", "no"))).value == "yes"
        return in_high_band(aircraft.altitude)
    return play.has(number, name)


def _target(play: Play, effect: Effect, number: int, cause: Cause) -> int | None:
    if not effect.on:
        return number
    others = [other.number for other in play.rules.flying(play.state) if other.number != number]
    if effect.on == "attacker" and (cause.by is not None or not cause.gunfire):
        return cause.by if cause.by in others else None
    purpose = "attacker" if effect.on == "attacker" else "nearest other aircraft in range"
    return next(iter(play.choose(number, purpose, others)), None)


def _apply(play: Play, effect: Effect, number: int, cause: Cause) -> None:
    if effect.roll is not None and effect.result is not None:
        apply_row(play, effect.roll, effect.result, number, cause)
    elif effect.roll is not None:
        roll_table(play, effect.roll, number, cause)
    elif effect.hits is not None:
        count = _amount(play, number, effect.hits, "hits")
        if effect.on:
            play.report(number, f"takes {counted(count, 'hit')}")
        harm.cross_boxes(play, number, count, cause)
    elif effect.crew is not None:
        harm.hit_crew(play, number, effect.crew, effect.seat, cause)
    elif effect.engine is not None:
        harm.hit_engine(play, number, None if effect.engine == "next" else effect.engine, cause)
    elif effect.add is not None:
        _add(play, effect, effect.add, number, cause)
    elif effect.clear is not None:
        conditions.clear(play, number, effect.clear)
    elif effect.note is not None:
        play.report(number, effect.note)
    elif effect.height is not None:
        play.rules.force_height(play, number, effect.height, cause)
    elif effect.slow is not None:
        harm.slow(play, number, effect.slow, cause)
    elif effect.call is not None:
        play.rules.calls[effect.call](play, number, cause)


def _add(play: Play, effect: Effect, name: str, number: int, cause: Cause) -> None:
    turn = play.state.turn
    if effect.during == "next-turn":
        conditions.add(play, number, name, cause, begins=turn + 1, until=turn + 1)
    elif effect.during == "this-turn":
        conditions.add(play, number, name, cause, until=turn)
    elif effect.turns is not None:
        first_move = turn if play.rules.has_yet_to_move(play, number) else turn + 1
        conditions.add(play, number, name, cause, until=first_move + _amount(play, number, effect.turns, "turns") - 1)
    else:
        conditions.add(play, number, name, cause)


def _amount(play: Play, number: int, amount: int | str, purpose: str) -> int:
    return amount if isinstance(amount, int) else max(roll(play, number, read_dice(amount), purpose), 0)
