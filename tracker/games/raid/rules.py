"""The raid: its units, victory clock and verdict, and its procedure."""

from collections.abc import Collection, Iterator
from math import inf
from typing import Any, NamedTuple

from attrs import evolve

from tracker.engine.command import Command
from tracker.engine.play import Play
from tracker.engine.rules import Rules
from tracker.games.hex.rules import HexProcedure
from tracker.games.raid import entries, scenario
from tracker.games.raid.scenario import Posting, Progress, posting
from tracker.model.errors import Refusal
from tracker.model.patches import OwnClasses
from tracker.model.state import Aircraft, Condition, Sheet, State
from tracker.model.structure import Fault
from tracker.model.text import match_name
from tracker.rulebook.schema import Rulebook


class Clock(NamedTuple):
    through: int
    out: int
    running: list[Aircraft]
    spare: int


class RaidRules(Rules):
    first_turn = 0
    own = OwnClasses(Progress, Posting)
    unread = ("altitude", "enters")

    def __init__(self, book: Rulebook, switches: dict[str, str]) -> None:
        super().__init__(book, switches)
        self.scenario = scenario.Scenario(book, switches)

    @classmethod
    def find_faults(cls, book: Rulebook) -> Iterator[Fault]:
        return scenario.find_faults(book)

    def enlist(self, state: State, number: int, type_name: str, sheet: Sheet, group: str = "") -> Aircraft:
        """It waits with its unit. One added once the raid is on is in play at once."""
        units = self.scenario.units
        if group:
            group = match_name(group, "bomber group or flight", units)
        elif not state.turn:
            group = self._unit_for(number, type_name)
        kin = [name for name, unit in units.items() if unit.type == type_name]
        shared_ceilings = {self.scenario.ceilings.get(name) for name in kin}
        ceiling = shared_ceilings.pop() if len(shared_ceilings) == 1 else None
        aircraft = super().enlist(state, number, type_name, sheet, group)
        aircraft = evolve(aircraft, ceiling=self.scenario.ceilings.get(group, ceiling))
        if state.turn:
            return aircraft
        if ceiling and self.scenario.entry_altitudes(group)[-1] > ceiling:
            raise Refusal(f"{number} cannot be in {group}, which may enter above a {aircraft.label}'s ceiling.")
        return evolve(aircraft, conditions={"waiting": Condition(0)}, own=Posting(group))

    def _unit_for(self, number: int, type_name: str) -> str:
        """The unit of that type whose stand numbers are nearest."""
        units = {name: unit for name, unit in self.scenario.units.items() if unit.type == type_name}
        if not units:
            raise Refusal(
                f"No unit flies the {type_name}: name {number}'s group in a roster, or add it after the start."
            )
        return min(units, key=lambda name: min((abs(number - each) for each in units[name].stands), default=inf))

    @property
    def needed_units(self) -> Collection[str]:
        return self.scenario.units

    def unit_of(self, aircraft: Aircraft) -> str:
        """One that came after the start joins a unit of its type, or else makes a flight of its own."""
        if unit := posting(aircraft).unit:
            return unit
        has_kin = any(each.type == aircraft.type for each in self.scenario.units.values())
        return self._unit_for(aircraft.number, aircraft.type) if has_kin else aircraft.label

    def keepers(self, state: State, key: str) -> list[int]:
        is_us = key == scenario.ROUTE or key in self.scenario.bombers
        units = self.scenario.bombers if is_us else self.scenario.flights
        return [aircraft.number for aircraft in state.roster if posting(aircraft).unit in units]

    def sequel_aircraft(self, state: State) -> list[Aircraft]:
        return [each for each in state.roster if "through" in each.conditions and "lost" not in each.conditions]

    def clock(self, state: State) -> Clock:
        bombers = [aircraft for aircraft in state.aircraft.values() if aircraft.sheet.role == "bomber"]
        through = sum("through" in aircraft.conditions for aircraft in bombers)
        ended = ("lost", "aborting", "exited", "removed")
        running = [aircraft for aircraft in bombers if self.truths(state, aircraft).isdisjoint(ended)]
        out = len(bombers) - through - len(running)
        return Clock(through, out, running, through + len(running) - self.scenario.to_win)

    def margin(self, state: State) -> tuple[list[Aircraft], int, str]:
        clock = self.clock(state)
        return clock.running, clock.spare, f"{self.scenario.to_win} out of reach"

    def winners(self, state: State) -> list[Any]:
        clock = self.clock(state)
        if clock.through >= self.scenario.to_win:
            return ["us"]
        return ["axis"] if clock.spare < 0 and state.turn else []

    def verdict(self, state: State) -> str:
        needed, winners = self.scenario.to_win, self.winners(state)
        if winners == ["us"]:
            return f"The US wins: the {needed} bombers needed are through"
        return f"The Axis wins: the US has too few bombers left to get {needed} through" if winners else ""


def scenario_of(rules: Rules) -> scenario.Scenario:
    assert isinstance(rules, RaidRules)
    return rules.scenario


class RaidProcedure(HexProcedure):
    rules: RaidRules
    packages = ("tracker.games.raid.actions", *HexProcedure.packages)

    def open_turn(self, play: Play) -> None:
        entries.run_entries(self.rules.scenario, play)

    def bears_on(self, command: Command, state: State, was: Aircraft, now: Aircraft) -> bool:
        is_same_to_clock = was.sheet.role == now.sheet.role and self.rules.truths(state, was) == self.rules.truths(
            state, now
        )
        return not is_same_to_clock or was.own != now.own or super().bears_on(command, state, was, now)


RULES, PROCEDURE = RaidRules, RaidProcedure
