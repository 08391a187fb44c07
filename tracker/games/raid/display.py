"""The raid's clock, plans and figures, in words and JSON, and each side's plan as a form to print."""

from collections.abc import Sequence
from typing import Any

from tracker.games.hex.display import HexDisplay
from tracker.games.raid.actions import plans
from tracker.games.raid.narrator import RaidNarrator
from tracker.games.raid.rules import RaidRules
from tracker.games.raid.scenario import ROUTE, Scenario, posting, progress
from tracker.model.altitude import altitude_name
from tracker.model.state import Aircraft, State
from tracker.model.structure import unstructure
from tracker.model.text import listing, spans
from tracker.views.display import Blank

_SECRET = "Agree it with your side, and let only the referee see it."


class RaidDisplay(HexDisplay):
    rules: RaidRules
    narrator = RaidNarrator

    def headline(self, state: State) -> str:
        clock, winners = self.rules.clock(state), self.rules.winners(state)
        fighters = [each for each in state.aircraft.values() if each.sheet.role == "fighter"]
        axis = f"Axis {sum('lost' in each.conditions for each in fighters if each.side != 'US')} lost"
        if not (winners or self.rules.is_over(state)):
            return f"US {clock.out} lost, {max(clock.spare, 0)} to spare, {clock.through} through · {axis}"
        outcome = f"{winners[0].upper()} WINS" if winners else "GAME OVER"
        return f"{outcome}: US {clock.out} lost, {clock.through} through · {axis}"

    def reminder(self, state: State) -> str:
        if state.turn:
            return super().reminder(state)
        missing = plans.unplanned(self.rules.scenario, state)
        return f"Still to plan: {listing(missing)}" if missing else "Both plans are in: ready to start"

    def altitude_of(self, state: State, aircraft: Aircraft) -> int | None:
        plan = state.secrets.get(posting(aircraft).unit)
        return int(plan["altitude"]) if plan else aircraft.altitude

    def notes(self, state: State, aircraft: Aircraft) -> list[str]:
        plan = state.secrets.get(posting(aircraft).unit)
        route = state.secrets.get(ROUTE)
        return [f"secret plan: {plans.describe_plan(plan)}" + (f", route {route}" if route else "")] if plan else []

    def figures(self) -> list[tuple[str, str]]:
        settings = self.rules.scenario.settings
        half = settings.offset_die // 2
        offsets = f"1-{half} is that many hexes right of centre, and over {half} counts again from 1 to the left"
        waves = "; ".join("from turn {}, hex rows {}-{}".format(wave.turn, *wave.rows) for wave in settings.waves)
        return [
            ("Bomber entry", f"A d{settings.offset_die}: {offsets}."),
            ("Fighter entry", f"{settings.arrives_on}+ on a d{settings.arrival_die}: {waves}."),
            ("Fighter side", f"A d{settings.side_die}: 1-{settings.right_up_to} right of the bombers, otherwise left."),
            ("Exit", f"By the marked gap, at {settings.lowest_exit} or higher."),
        ]

    def blanks(self, state: State, flown: Sequence[Aircraft]) -> list[Blank]:
        scenario, units = self.rules.scenario, {posting(each).unit for each in flown}
        sides = ((scenario.bombers, _us_plan), (scenario.flights, _axis_plan))
        return [blank(scenario, state) for side, blank in sides if units.intersection(side) and not state.turn]

    def game_json(self, state: State) -> dict[str, Any]:
        clock = self.rules.clock(state)
        route = progress(state).route or state.secrets.get(ROUTE)
        return {"route": route, "clock": {"through": clock.through, "lost": clock.out, "to_spare": clock.spare}}

    def aircraft_json(self, state: State, aircraft: Aircraft) -> dict[str, Any]:
        return {"entry": unstructure(posting(aircraft).entry)}


def _us_plan(scenario: Scenario, state: State) -> Blank:
    sharing = "No two groups may enter in the same turn." if scenario.one_per_turn else "Groups may share a turn."
    return Blank(
        "The US plan",
        f"{_SECRET} {sharing}",
        ("Group", "Aircraft", "May enter at", f"Turn (1-{scenario.last_entry_turn})", "Altitude"),
        [_row(scenario, state, unit) for unit in scenario.bombers],
        f"Route (1-{scenario.fighter_groups}), which is the number of the fighter group that comes first",
    )


def _axis_plan(scenario: Scenario, state: State) -> Blank:
    turns = listing(wave.turn for wave in scenario.settings.waves)
    timing = f"The groups begin rolling to enter in turns {turns}, and the bombers' secret route decides their order."
    return Blank(
        "The Axis plan",
        f"{_SECRET} Every group needs a flight. {timing}",
        ("Flight", "Aircraft", "May enter at", f"Group (1-{scenario.fighter_groups})", "Altitude"),
        [_row(scenario, state, unit) for unit in scenario.flights],
    )


def _row(scenario: Scenario, state: State, unit: str) -> tuple[str, str, str]:
    members = [each for each in state.roster if posting(each).unit == unit and "removed" not in each.conditions]
    allowed, labels = scenario.entry_altitudes(unit), dict.fromkeys(each.label for each in members)
    aircraft = f"{listing(labels)}: {spans(each.number for each in members)}" if members else "none"
    return unit, aircraft, f"{altitude_name(allowed[0])} to {altitude_name(allowed[-1])}"


DISPLAY = RaidDisplay
