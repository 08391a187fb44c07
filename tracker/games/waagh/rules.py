"""WAAGH! as the rest of Hitbox sees it: who can join, whose go it is, and who has won."""

from collections.abc import Iterator
from typing import Any

from attrs import evolve

from tracker.games.waagh import secret_cards, settings, turns
from tracker.games.waagh.planes import GROUND, Pilot, PlaneRules, Sky, level
from tracker.model.errors import Refusal
from tracker.model.patches import OwnClasses
from tracker.model.sheet import Sheet
from tracker.model.state import Aircraft, State
from tracker.model.structure import Fault
from tracker.model.text import listing
from tracker.rulebook.schema import Rulebook


class WaaghRules(PlaneRules):
    first_turn = 0
    own = OwnClasses(Sky, Pilot)
    needs_sheets = False

    @classmethod
    def find_faults(cls, book: Rulebook) -> Iterator[Fault]:
        return settings.find_faults(book)

    def enlist(self, state: State, number: int, type_name: str, sheet: Sheet, group: str = "") -> Aircraft:
        if len(self.pilots(state)) >= self.settings.pilots[1]:
            raise Refusal(f"The game takes at most {self.settings.pilots[1]} pilots.")
        return evolve(super().enlist(state, number, type_name, sheet, group), altitude=GROUND)

    def require_target(self, state: State, aircraft: Aircraft) -> None:
        super().require_target(state, aircraft)
        self.require_not_over(state)
        if level(aircraft) == GROUND:
            raise Refusal(f"{aircraft.number} is on the ground, where only strafing can harm it.")

    def keepers(self, state: State, key: str) -> list[int]:
        return [plane.number for plane in state.roster if secret_cards.card_key(plane) == key]

    def scores(self, aircraft: Aircraft) -> dict[str, int]:
        return self.score(aircraft)._asdict()

    def altitude_name(self, altitude: int) -> str:
        return f"level {altitude}"

    def winners(self, state: State) -> list[Any]:
        if not self.is_over(state):
            return []
        return sorted(plane.number for place, plane in self.ranking(state) if place == 1)

    def verdict(self, state: State) -> str:
        winners = [state.aircraft[number] for number in self.winners(state)]
        if not winners:
            return ""
        score = self.score(winners[0])
        level_on_score = sum(sum(self.score(plane)) == sum(score) for plane in state.roster) > len(winners)
        outcome = "share the win" if len(winners) > 1 else "wins"
        tie_break = ", on repair points left" if level_on_score else ""
        return f"{listing(plane.title for plane in winners)} {outcome} with {sum(score)}{tie_break}"

    def whose_go(self, state: State) -> int | None:
        return turns.phase(self, state).pilot


RULES = WaaghRules
