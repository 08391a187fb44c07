"""Leaving the raid, by the marked gap or wide of it."""

from typing import Annotated

from attrs import evolve

from tracker.engine import conditions
from tracker.engine.grammar import Flag, Word
from tracker.engine.play import Play
from tracker.engine.questions import Hand, Option, Question
from tracker.games.hex.actions.altitude import require_below_ceiling
from tracker.games.hex.actions.exit import Exit
from tracker.games.raid.rules import scenario_of
from tracker.model.altitude import altitude_name, read_altitude
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.model.text import listing


class RaidExit(Exit):
    usage = "exit 25 M5|wide"
    summary = "Leave by the marked gap at that altitude, or wide of it"
    handout = "leave the table (by the gap or wide)"
    is_wide: Annotated[bool, Flag("wide")] = False
    altitude: Annotated[str, Word("the altitude")] = ""

    def run(self, play: Play) -> None:
        given = read_altitude(self.altitude) if self.altitude else None

        def check(aircraft: Aircraft) -> None:
            play.rules.require_in_play(play.state, aircraft)
            play.rules.require_aircraft(aircraft)
            if not self.actors.is_one and "lost" in aircraft.conditions:
                raise Refusal(f"{aircraft.number} is lost.")
            if aircraft.sheet.role == "bomber" and not (given or aircraft.altitude or self.is_wide):
                lack = f"Give {aircraft.number}'s altitude"
                raise Refusal(f"{lack}: the command is '{self.usage}'.", plain=f"{lack}.")
            require_below_ceiling(aircraft, given or aircraft.altitude or 1)

        for aircraft in self.actors.passing(play, check):
            self._leave(play, aircraft, given or aircraft.altitude)

    def _leave(self, play: Play, aircraft: Aircraft, altitude: int | None) -> None:
        number, lowest = aircraft.number, scenario_of(play.rules).settings.lowest_exit
        is_bomber = aircraft.sheet.role == "bomber"
        failings = [name.replace("-", " ") for name in ("aborting", "out-of-control", "lost") if play.has(number, name)]
        if self.is_wide:
            failings.append("wide of the gap")
        elif (altitude or 0) < read_altitude(lowest):
            failings.append(f"below {lowest}")
        where = f" at {altitude_name(altitude)}" if altitude else ""
        play.say(number, f"exits{where}" + (f": an abort ({listing(failings)})" if is_bomber and failings else ""))
        play.put(evolve(aircraft, altitude=altitude))
        conditions.add(play, number, "through" if is_bomber and not failings else "exited")

    @classmethod
    def ways_out(cls, hand: Hand) -> Question:
        stands, altitudes = hand.selection, {each.altitude for each in hand.selected}
        shared, wide = altitudes.pop() if len(altitudes) == 1 else None, cls(stands, is_wide=True)
        examples = () if stands.is_one else [("empty", "each at its own")]
        title, suggestion = f"Exit {stands} at altitude", altitude_name(shared) if shared else ""
        altitude = Question(title, (), cls.completing(actors=stands), examples, suggestion, probe=wide)
        lowest = scenario_of(hand.rules).settings.lowest_exit
        # A player's group leaves at the heights that it has, and his phone cannot send the empty answer.
        is_known = not (hand.is_referee or stands.is_one) and all(each.altitude for each in hand.selected)
        options = [
            Option("g", "By the marked gap", cls(stands) if is_known else altitude, f"through at {lowest} or higher"),
            Option("w", "Wide of it, or by another edge", wide, "an abort for a bomber"),
        ]
        return Question(f"{hand.title}: leave the table?", options)
