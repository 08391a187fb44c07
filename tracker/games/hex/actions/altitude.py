"""Changing height, alone or with the group."""

from functools import partial
from typing import Annotated, Any, Self

from tracker.engine import conditions
from tracker.engine.command import Command, Offer, Order, Section
from tracker.engine.grammar import Actors, Flag, Number, Stands, Word, Words
from tracker.engine.play import Play, Severity
from tracker.engine.questions import Hand, Option, Question, Step
from tracker.model.altitude import HIGHEST, altitude_name, read_altitude
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft

_SIGNS = {"up": "+", "down": "-"}
_STEPS_OFFERED = 3


def require_below_ceiling(aircraft: Aircraft, altitude: int) -> None:
    ceiling = aircraft.ceiling or HIGHEST
    if altitude > ceiling:
        raise Refusal(f"{aircraft.number} cannot fly above its ceiling of {altitude_name(ceiling)}.")


def _ask(step: str, hand: Hand, *, whole_group: bool = False) -> Step:
    """`step` is "+" or "-" for the keys that need no question, unless the height is not known yet."""
    aircraft = [hand.aircraft] if whole_group else hand.selected
    first, stands = aircraft[0], hand.selection

    def typed(text: str) -> Alt:
        for word, sign in _SIGNS.items():
            text = f"{word} {text[1:]}" if text.startswith(sign) else text
        return Alt.read(Words(text, Alt.usage, hand.state.groups), actors=stands, whole_group=whole_group)

    def by(levels: int) -> Option:
        key, label = f"{levels:+}".removesuffix("1"), "Climb" if levels > 0 else "Dive"
        ends = {each.altitude + levels for each in aircraft if each.altitude}
        is_shown = len(ends) == 1 and 1 <= min(ends) <= HIGHEST and not hand.is_referee
        detail = f"to {altitude_name(min(ends))}" if is_shown else ""
        return Option(key, f"{label} {abs(levels)}" if abs(levels) > 1 else label, typed(key), detail)

    ceiling = max(each.ceiling or HIGHEST for each in aircraft)
    options = [Option(name, name, typed(name)) for name in map(altitude_name, range(1, ceiling + 1))]
    if any(each.altitude for each in aircraft):
        if step:
            return typed(step)
        other = Option("to", "Another height", Question("To what height?", options, typed), recap="")
        options = [*(by(sign * levels) for levels in range(1, _STEPS_OFFERED + 1) for sign in (1, -1)), other]
    examples = [("M5", "L, M or H, and 1-6"), ("+", "up"), ("-", "down"), ("+2", "two up"), ("none", "unknown")]
    group = first.group if whole_group else ""
    who, verb = group or stands, "are" if len(aircraft) > 1 and not group else "is"
    title = f"Altitude of {who}" if first.altitude else f"How high {verb} {who}?"
    return Question(title, options, typed, examples, probe=typed("none"))


def _flies(hand: Hand) -> bool:
    return not hand.aircraft.sheet.is_ground


def _leads_a_group(hand: Hand) -> bool:
    """One that is all his."""
    members = hand.state.groups.get(hand.aircraft.group, ())
    return _flies(hand) and len(members) > 1 and (hand.owned or set()) >= set(members)


_ask_for_group = partial(_ask, whole_group=True)


class Alt(Command):
    usage = "alt 25 M5|up [2]|down [2]|none [group]"
    summary = "Set the altitude of an aircraft, or of its whole group"
    offers = (
        Offer("+", "Up a level", partial(_ask, "+"), section=Section.FLY, words="climb"),
        Offer("-", "Down a level (after a stand number, v-⏎)", partial(_ask, "-"), section=Section.FLY, words="dive"),
        Offer(
            "v",
            "Set the altitude",
            partial(_ask, ""),
            section=Section.FLY,
            order=Order("height", "Change height", _flies, takes_several=True),
            words="height, climb, dive, level",
        ),
        Offer(">", "The whole group up a level", partial(_ask_for_group, "+"), section=Section.FLY),
        Offer("<", "The whole group down a level", partial(_ask_for_group, "-"), section=Section.FLY),
        Offer(
            "V",
            "Set the whole group's altitude",
            partial(_ask_for_group, ""),
            section=Section.FLY,
            order=Order("group height", "Change the group's height", _leads_a_group),
        ),
    )
    handout = "climb or dive"
    moves_aircraft = True
    actors: Actors
    to: Annotated[str, Word("an altitude like M5, or up, down or none")]
    levels: Annotated[int, Number("the levels", 1, HIGHEST - 1)] = 1
    whole_group: Annotated[bool, Flag("group")] = False
    group: Stands | None = None

    @classmethod
    def read(cls, words: Words, **known: Any) -> Self:
        command = super().read(words, **known)
        groups = (Stands(stands, name) for name, stands in words.groups.items() if command.actors.numbers[0] in stands)
        return command.replace(group=next(groups, None)) if command.whole_group else command

    def named(self, role: str = "") -> list[Stands]:
        return [self.group or each for each in Command.named(self, role)]

    def run(self, play: Play) -> None:
        stands, to = self.group or self.actors, self.to.lower()
        if to not in ("up", "down", "none"):
            read_altitude(self.to)
        if to in _SIGNS:
            to = f"{_SIGNS[to]}{self.levels}"
        elif self.levels > 1:
            raise Refusal("A number of levels goes only with up or down.")
        if self.whole_group:
            play.rules.require_in_play(play.state, self.actors.among(play.state)[0])

        def check(aircraft: Aircraft) -> None:
            play.rules.require_in_play(play.state, aircraft)
            play.rules.require_aircraft(aircraft)
            if not stands.is_one and (bar := _barred(play, aircraft, to)):
                raise Refusal(f"{aircraft.number} {bar}.")
            _altitude(aircraft, to)

        for aircraft in stands.passing(play, check):
            altitude, bar = _altitude(aircraft, to), _barred(play, aircraft, to)
            play.say(aircraft.number, f"is at {altitude_name(altitude)}" if altitude else "has no altitude on record")
            conditions.change(play, aircraft.number, altitude=altitude)
            if bar:
                with play.secretly(aircraft.number if play.rules.secrecy.conditions else None):
                    play.warn(Severity.CORRECTION, aircraft.number, bar, ", so this is the referee's correction")


def _barred(play: Play, aircraft: Aircraft, to: str) -> str:
    """What speaks against that change of height."""
    if "lost" in aircraft.conditions:
        return "is lost"
    altitude = _altitude(aircraft, to)
    if not altitude or not aircraft.altitude or altitude == aircraft.altitude:
        return ""
    bar, verb = ("no-climb", "climb") if altitude > aircraft.altitude else ("no-dive", "dive")
    return f"cannot {verb}" if play.has(aircraft.number, bar) else ""


def _altitude(aircraft: Aircraft, target: str) -> int | None:
    """The target is "none", an altitude, or a number of levels with its sign."""
    if target == "none":
        return None
    if target[0] not in "+-":
        altitude = read_altitude(target)
    elif aircraft.altitude is None:
        lack = f"{aircraft.number}'s altitude is not known yet"
        raise Refusal(f"{lack}: give it first, like M5.", plain=f"{lack}.")
    else:
        altitude = aircraft.altitude + int(target)
    if altitude < 1:
        where = "is at" if aircraft.altitude == 1 else "cannot go below"
        raise Refusal(f"{aircraft.number} {where} L1, the lowest level.")
    require_below_ceiling(aircraft, altitude)
    return altitude
