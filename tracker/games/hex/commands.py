"""Boxes, crews, engines and altitude, for the games whose aircraft have sheets."""

from typing import Annotated, Any, Self

from attrs import evolve, frozen

from tracker.engine import conditions, turn
from tracker.engine.actions.common import cause_of_attack, require_started, warn_of_attacker
from tracker.engine.combat import damage
from tracker.engine.command import Command, by_word
from tracker.engine.grammar import Actors, Attacker, Choice, Flag, Number, Stands, Target, Word, Words, match_name
from tracker.engine.play import Play
from tracker.model import limits
from tracker.model.altitude import HIGHEST, altitude_name, read_altitude
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, Crewman
from tracker.model.text import counted, whole_number

Station = Annotated[str, Word("the seat")]


@frozen
class Hits(Command):
    usage = "hits 25 3 [by 67]"
    summary = "Cross boxes; a negative number clears them"
    target: Target
    count: Annotated[int, Number("the number of hits", -999, 999)]
    by: Attacker = None

    def run(self, play: Play) -> None:
        aircraft, cause = play[self.target], cause_of_attack(play, self.by, self.target)
        play.rules.require_target(play.state, aircraft)
        if not self.count:
            raise Refusal("0 hits would change nothing.")
        if self.count > 0:
            source = "" if cause.by is None else f" from {cause.by}"
            play.say(self.target, f"takes {counted(self.count, 'hit')}{source}")
        elif aircraft.hits:
            play.say(self.target, f"has {counted(min(-self.count, aircraft.hits), 'hit')} cleared")
        else:
            play.say(self.target, "has no hits to clear")
        damage.cross_boxes(play, self.target, self.count, cause)
        warn_of_attacker(play, cause)


@frozen
class Moved(Command):
    usage = "moved"
    summary = "Make the rolls owed after movement"
    once_a_turn = True

    def run(self, play: Play) -> None:
        require_started(play)
        play.say(None, "Movement is over" + ("" if play.rules.owing(play.state) else ": no rolls are owed"))
        turn.make_owed_moves(play)


def _crewman(aircraft: Aircraft, seat: str) -> Crewman:
    if aircraft.crew and whole_number(seat) is not None:
        return aircraft.crew[Words(seat, "").number("the seat", 1, len(aircraft.crew)) - 1]
    seats = {man.seat: man for man in aircraft.crew}
    return seats[match_name(seat, "seat", seats)]


@frozen
class Crew(Command):
    usage = "crew 25 SEAT dead|panicked|ok|hits N"
    summary = "Correct a crewman"
    is_bookkeeping = True
    target: Target
    seat: Station
    state: Annotated[str, Choice("dead", "panicked", "ok", "hits")]
    hits: Annotated[int | None, Number("the man's hits", 0, limits.CREW_BOXES)] = None

    def run(self, play: Play) -> None:
        aircraft = play[self.target]
        man, boxes = _crewman(aircraft, self.seat), aircraft.sheet.crew_boxes
        if (self.state == "hits") != (self.hits is not None):
            raise Refusal(f"A number goes with 'hits', and only with that: the command is '{self.usage}'.")
        if self.hits is not None and self.hits > boxes:
            raise Refusal(f"The man's hits must be a whole number from 0 to {boxes}, not '{self.hits}'.")
        if self.hits is not None:
            man = evolve(man, hits=self.hits)
        elif self.state == "dead":
            man = evolve(man, hits=boxes)
        else:
            man = evolve(man, hits=0 if man.hits >= boxes else man.hits, panicked=self.state == "panicked")
        damage.set_crewman(play, self.target, man)


@frozen
class Swap(Command):
    usage = "swap 25 SEAT SEAT"
    summary = "Two crewmen change stations"
    target: Target
    first: Station
    second: Station

    def run(self, play: Play) -> None:
        aircraft = play[self.target]
        first, second = _crewman(aircraft, self.first), _crewman(aircraft, self.second)
        if first is second:
            raise Refusal("Give two different stations.")
        moves = {first.seat: _seated(second, first.seat), second.seat: _seated(first, second.seat)}
        play.say(self.target, f"{first.seat} and {second.seat} change stations")
        conditions.change(play, self.target, crew=tuple(moves.get(man.seat, man) for man in aircraft.crew))


def _seated(man: Crewman, seat: str) -> Crewman:
    home = man.came_from or man.seat
    return evolve(man, seat=seat, came_from="" if home == seat else home)


@frozen
class Engine(Command):
    usage = "engine 25 3 out|running"
    summary = "Correct an engine"
    is_bookkeeping = True
    target: Target
    engine: Annotated[int, Number("the engine", 1, limits.ENGINES)]
    state: Annotated[str, Choice("out", "running")]

    def run(self, play: Play) -> None:
        fitted = play[self.target].sheet.engines
        if self.engine > fitted:
            raise Refusal(f"The engine must be from 1 to {fitted}." if fitted else f"{self.target} has no engines.")
        damage.set_engine(play, self.target, self.engine, running=self.state == "running")


def require_below_ceiling(aircraft: Aircraft, altitude: int) -> None:
    ceiling = aircraft.ceiling or HIGHEST
    if altitude > ceiling:
        raise Refusal(f"{aircraft.number} cannot fly above its ceiling of {altitude_name(ceiling)}.")


@frozen
class Alt(Command):
    usage = "alt 25 M5|up|down|none [group]"
    summary = "Set the altitude of an aircraft, or of its whole group"
    actors: Actors
    to: Annotated[str, Word("an altitude like M5, or up, down or none")]
    whole_group: Annotated[bool, Flag("group")] = False
    group: Stands | None = None

    @classmethod
    def read(cls, words: Words, **known: Any) -> Self:
        command = super().read(words, **known)
        groups = (Stands(stands, name) for name, stands in words.groups.items() if command.actors.numbers[0] in stands)
        return evolve(command, group=next(groups, None)) if command.whole_group else command

    def named(self, role: str = "") -> list[Stands]:
        return [self.group or each for each in Command.named(self, role)]

    def run(self, play: Play) -> None:
        stands, to = self.group or self.actors, self.to.lower()
        if to not in ("up", "down", "none"):
            read_altitude(self.to)
        if self.whole_group:
            play.rules.require_in_play(play.state, self.actors.among(play.state)[0])

        def check(aircraft: Aircraft) -> None:
            play.rules.require_in_play(play.state, aircraft)
            play.rules.require_aircraft(aircraft)
            if not stands.is_one and "lost" in aircraft.conditions:
                raise Refusal(f"{aircraft.number} is lost.")
            if not stands.is_one and (bar := _barred(play, aircraft, to)):
                raise Refusal(f"{aircraft.number} {bar}.")
            _altitude(aircraft, to)

        for aircraft in stands.passing(play, check):
            altitude, bar = _altitude(aircraft, to), _barred(play, aircraft, to)
            play.say(aircraft.number, f"is at {altitude_name(altitude)}" if altitude else "has no altitude on record")
            conditions.change(play, aircraft.number, altitude=altitude)
            if bar:
                play.say(aircraft.number, f"{bar}, so this is the referee's correction", kind="note")


def _barred(play: Play, aircraft: Aircraft, to: str) -> str:
    """What its damage says against that change of height."""
    altitude = _altitude(aircraft, to)
    if not altitude or not aircraft.altitude or altitude == aircraft.altitude:
        return ""
    bar, verb = ("no-climb", "climb") if altitude > aircraft.altitude else ("no-dive", "dive")
    return f"cannot {verb}" if play.has(aircraft.number, bar) else ""


def _altitude(aircraft: Aircraft, target: str) -> int | None:
    if target == "none":
        return None
    if target not in ("up", "down"):
        altitude = read_altitude(target)
    elif aircraft.altitude is None:
        raise Refusal(f"{aircraft.number}'s altitude is not known yet: give it first, like M5.")
    else:
        altitude = aircraft.altitude + (1 if target == "up" else -1)
    if altitude < 1:
        raise Refusal(f"{aircraft.number} is at L1, the lowest level.")
    require_below_ceiling(aircraft, altitude)
    return altitude


COMMANDS = by_word(Hits, Moved, Crew, Swap, Engine, Alt)
