"""The raid's clock, plans and figures, in words and JSON."""

from collections.abc import Sequence
from typing import Any

from tracker.games.hex.display import HexDisplay
from tracker.games.raid import plans
from tracker.games.raid.blanks import blank_plans
from tracker.games.raid.narrator import RaidNarrator
from tracker.games.raid.own import posting, progress
from tracker.games.raid.rules import RaidRules
from tracker.games.raid.scenario import ROUTE
from tracker.model.state import Aircraft, State
from tracker.model.structure import unstructure
from tracker.model.text import listing
from tracker.views.display import Blank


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
        return blank_plans(self.rules.scenario, state, flown)

    def game_json(self, state: State) -> dict[str, Any]:
        clock = self.rules.clock(state)
        route = progress(state).route or state.secrets.get(ROUTE)
        return {"route": route, "clock": {"through": clock.through, "lost": clock.out, "to_spare": clock.spare}}

    def aircraft_json(self, state: State, aircraft: Aircraft) -> dict[str, Any]:
        return {"entry": unstructure(posting(aircraft).entry)}


DISPLAY = RaidDisplay
