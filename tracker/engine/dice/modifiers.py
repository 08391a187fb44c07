"""Guards, which ask something about an aircraft, and the modifiers that they put on a roll."""

from collections.abc import Mapping
from typing import NamedTuple

from tracker.engine.needs import NONE, Need
from tracker.engine.play import Cause, Play
from tracker.model import limits
from tracker.model.altitude import in_high_band
from tracker.rulebook.schema import MOMENT_TRUTHS
from tracker.rulebook.tables import Column, Guard, Modifier

_MOMENT = frozenset(MOMENT_TRUTHS)


def holds(play: Play, guard: Guard, number: int, cause: Cause) -> bool:
    if not guard.is_guarded:
        return True
    if _MOMENT.isdisjoint(guard.tested):
        return guard.holds_in(play.rules.truths(play.state, play[number]))
    if any(_is_true(play, name, number, cause) for name in guard.barred):
        return False
    return all(_is_true(play, name, number, cause) for name in guard.required)


def _is_true(play: Play, name: str, number: int, cause: Cause) -> bool:
    aircraft = play[number]
    if name == "gunfire":
        return cause.gunfire
    if name == "at-glide-floor":
        return play.rules.status.speed(aircraft, play.state.turn) <= play.rules.book.glide_floor
    if name == "high-band":
        if aircraft.altitude is None:
            wording = cause.what if cause.condition else "height"
            detail = "is it flying high, in the top of 3 height bands"
            need = Need(number, "is in the high band", detail=detail, options=("yes", "no"), wording=wording)
            return play.ask(need).value == "yes"
        return in_high_band(aircraft.altitude)
    return play.has(number, name)


def firing_seat(play: Play, number: int, cause: Cause) -> str:
    """The seat at the gun that this aircraft is firing, if it is firing one."""
    gun = play.rules.book.guns_of(play[number]).get(cause.burst.gun) if cause.burst and cause.by == number else None
    return gun.seat if gun else ""


def rating_of(play: Play, name: str, number: int, cause: Cause) -> int:
    """Of an aircraft that is firing, it is that of the man at the gun."""
    return play[number].rating(name, firing_seat(play, number, cause))


def each_of(play: Play, name: str, number: int, cause: Cause) -> list[str]:
    """An item for each thing that `each = name` counts: the seat of a man or a gun, and otherwise nothing."""
    aircraft, book = play[number], play.rules.book
    if name in book.marks:
        count = aircraft.marks.get(name, 0)
    elif name in book.counters:
        count = play.rules.status.left(aircraft, name)
    elif name in book.parts:
        count = aircraft.part_hits.get(name, 0)
    elif book.counts_a_rating(name):
        count = rating_of(play, name, number, cause)
    elif name == "man":
        return [man.seat for man in aircraft.crew if aircraft.state_of(man) != "dead"]
    elif name == "gun":
        return play.rules.status.gun_seats(aircraft, play.state.turn, silent=False)
    elif name == "casualty":
        return [man.seat for man in aircraft.crew if aircraft.state_of(man) != "ok"]
    else:
        count = {
            "engine": aircraft.engines_running,
            "engine-out": len(aircraft.engines_out),
            "hit": aircraft.hits,
        }[name]
    return [""] * count


def applies_to(play: Play, rule: Modifier | Column, number: int, cause: Cause) -> int | None:
    """The aircraft that it looks at, if there is one and its guard holds."""
    subject = _attacker(play, number, cause) if rule.on else number
    return subject if subject is not None and holds(play, rule, subject, cause) else None


def _attacker(play: Play, number: int, cause: Cause) -> int | None:
    if cause.by is not None or not cause.gunfire:
        return cause.by
    others = [str(other.number) for other in play.rules.flying(play.state) if other.number != number]
    answer = ask_once(play, Need(number, "attacker", options=(*others, NONE))) if others else NONE
    return None if answer == NONE else int(answer)


def ask_once(play: Play, need: Need) -> str:
    """The range does not change between a roll and the roll that it leads to."""
    for answer in play.answers:
        if (answer.number, answer.key, answer.sides) == (need.number, need.key, 0) and need.takes(answer.value):
            return answer.value
    return play.ask(need).value


class Term(NamedTuple):
    plus: int
    reason: str

    def __str__(self) -> str:
        return f"{self.plus:+} {self.reason}"


def work_out(play: Play, modifiers: Mapping[str, Modifier], number: int, cause: Cause) -> list[Term]:
    """Those that count against this aircraft now. One that is `on` the attacker looks at `cause.by`."""
    terms = []
    for name, modifier in modifiers.items():
        subject = applies_to(play, modifier, number, cause)
        if subject is None:
            continue
        reason, times = modifier.wording(name), 1
        if play.rules.book.counts_a_rating(modifier.each):
            times = rating_of(play, modifier.each, subject, cause)
        elif modifier.each:
            times = sum(modifier.seat in ("", seat) for seat in each_of(play, modifier.each, subject, cause))
            reason += f" (x{times})" if times > 1 else ""
        elif modifier.ask == "yes-no":
            need = Need(number, name, detail=f"{modifier.plus:+}", options=("yes", "no"), wording=reason)
            times = int(ask_once(play, need) == "yes")
        elif modifier.ask == "number":
            detail = "modifier" if modifier.plus == 1 else f"{modifier.plus:+} each"
            numbers = range(-limits.MODIFIER, limits.MODIFIER + 1)
            need = Need(number, name, detail=detail, options=("0",), wording=reason, numbers=numbers)
            times = int(ask_once(play, need))
        if modifier.plus * times:
            terms.append(Term(modifier.plus * times, reason))
    return terms
