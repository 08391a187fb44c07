"""The raid's start and its exits."""

from collections.abc import Mapping, Set
from typing import Annotated

from attrs import evolve, frozen

from tracker.engine import conditions, turn
from tracker.engine.actions.common import require_not_started
from tracker.engine.command import Command, by_word
from tracker.engine.grammar import Actors, Flag, Stands, Word
from tracker.engine.play import Play
from tracker.engine.questions import Offer, Option, OrderForm, Question
from tracker.games.hex.commands import require_below_ceiling
from tracker.games.hex.procedure import HexProcedure
from tracker.games.raid import entries, plans
from tracker.games.raid.plan_forms import plan_forms
from tracker.games.raid.rules import RaidRules, scenario_of
from tracker.games.raid.scenario import Scenario
from tracker.model.altitude import altitude_name, read_altitude
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import listing


@frozen
class Start(Command):
    usage = "start"
    summary = "Begin turn 1, once both plans are in"
    once_a_turn = True

    def run(self, play: Play) -> None:
        require_not_started(play)
        plans.require_complete(scenario_of(play.rules), play)
        turn.begin_turn(play)


@frozen
class Exit(Command):
    usage = "exit 25 M5|wide"
    summary = "Leave by the marked gap at that altitude, or wide of it"
    actors: Actors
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
                raise Refusal(f"Give {aircraft.number}'s altitude: the command is '{self.usage}'.")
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


def ways_out(scenario: Scenario, aircraft: list[Aircraft]) -> list[Option]:
    stands, altitudes = Stands.of(*(each.number for each in aircraft)), {each.altitude for each in aircraft}
    shared = altitudes.pop() if len(altitudes) == 1 else None
    at_altitude = Question(
        f"Exit {stands} at altitude",
        typed=lambda text: Exit.completed(text, actors=stands),
        examples=() if stands.is_one else [("empty", "each at its own")],
        suggestion=altitude_name(shared) if shared else "",
        probe=Exit(stands, is_wide=True),
    )
    return [
        Option("g", "By the marked gap", at_altitude, f"through at {scenario.settings.lowest_exit} or higher"),
        Option("w", "Wide of it, or by another edge", Exit(stands, is_wide=True), "an abort for a bomber"),
    ]


def _offer_exit(rules: RaidRules, _state: State, aircraft: Aircraft) -> Option:
    question = Question(f"{aircraft.title} leaves the table", ways_out(rules.scenario, [aircraft]))
    return Option("x", "Leave the table", question)


class RaidProcedure(HexProcedure):
    rules: RaidRules
    commands = HexProcedure.commands | by_word(plans.Plan, plans.Route, Start, Exit)
    offers: Mapping[str, Offer] = {**HexProcedure.offers, "exit": _offer_exit}

    def forms(self, state: State, stands: Set[int]) -> dict[str, OrderForm]:
        return plan_forms(self.rules, state, stands)

    def open_turn(self, play: Play) -> None:
        entries.run_entries(self.rules.scenario, play)

    def bears_on(self, command: Command, state: State, was: Aircraft, now: Aircraft) -> bool:
        is_same_to_clock = was.sheet.role == now.sheet.role and self.rules.truths(state, was) == self.rules.truths(
            state, now
        )
        return not is_same_to_clock or was.own != now.own or super().bears_on(command, state, was, now)


PROCEDURE = RaidProcedure
