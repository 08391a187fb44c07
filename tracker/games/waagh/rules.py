"""WAAGH! as the rest of Hitbox sees it: who can join, whose go it is, who has won, and its procedure."""

from collections.abc import Iterator
from typing import Any, ClassVar

from attrs import evolve

from tracker.engine.play import Cause, Play
from tracker.engine.procedure import Call, Procedure
from tracker.games.waagh import damage, event_cards, planes, settings, turns
from tracker.games.waagh.planes import GROUND, Pilot, PlaneRules, Sky, level, pilot
from tracker.model.errors import Refusal
from tracker.model.patches import OwnClasses
from tracker.model.state import Aircraft, Sheet, State
from tracker.model.structure import Fault
from tracker.model.text import listing
from tracker.rulebook.handout import Figures
from tracker.rulebook.schema import Rulebook


class WaaghRules(PlaneRules):
    first_turn = 0
    own = OwnClasses(Sky, Pilot)
    needs_sheets = False
    card_table, score_for_a_kill, score_for_a_loss = "events", "vp", "repairs"
    unread = ("altitude", "enters", "figures", "points", "victory", "each_turn")

    @classmethod
    def find_faults(cls, book: Rulebook) -> Iterator[Fault]:
        return settings.find_faults(book)

    @classmethod
    def advice(cls, book: Rulebook, condition: str) -> tuple[str, ...]:
        rule, inches = book.conditions[condition], book.settings_as(settings.Settings).inches_for(condition)
        if not any("{" in text for text in rule.advice):
            return rule.advice
        figures = {"inches": inches}
        if each := rule.roll_modifier:
            figures |= {"plus": f"{each.plus:+}", "ends_on": str(each.ends_on or "")}
        # A reminder goes with its figure, if a club has taken that out.
        gone = [f"{{{name}}}" for name in ("inches", "plus", "ends_on") if not figures.get(name)]
        kept = tuple(text for text in rule.advice if not any(name in text for name in gone))
        return tuple(Figures({}, book.settings).worded(kept, figures))

    def mark_boxes(self, aircraft: Aircraft, mark: str) -> int:
        return self.settings.failure_boxes if mark == "engine-failure" else super().mark_boxes(aircraft, mark)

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
        return [plane.number for plane in state.roster if planes.card_key(plane) == key]

    def scores(self, aircraft: Aircraft) -> dict[str, int]:
        return self.score(aircraft)._asdict()

    def idle_scores(self, state: State) -> list[str]:
        is_a_race = self.switches.get("race") == "yes" or any(self.score(each).laps for each in state.roster)
        return [] if is_a_race else ["laps"]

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


class WaaghProcedure(Procedure):
    packages = ("tracker.games.waagh.actions", *Procedure.packages)
    key_order = "NO.AmfFgszSnuycCLapejwX+-vkK"
    calls: ClassVar[dict[str, Call]] = {
        "engine-trouble": damage.engine_trouble,
        "spin": damage.spin,
        "engine-failure": damage.engine_failure,
        "stall": damage.stall,
        "forced-landing": damage.forced_landing,
        "loose-part": event_cards.loose_part,
        "squig": event_cards.squig,
        "hold-trigger": event_cards.hold_trigger,
        "wind": event_cards.wind,
        "flames": event_cards.flames,
        "lightning": event_cards.lightning,
        "cloud": event_cards.cloud,
        "erupt": event_cards.erupt,
        "chute": event_cards.chute,
        # Games saved by the first release play cards 16 and 46 as they are drawn.
        "spray": event_cards.spray_at_once,
        "methane": event_cards.methane_at_once,
    }

    def open_turn(self, play: Play) -> None:
        turns.open_turn(play)

    def close_game(self, play: Play) -> None:
        turns.close_game(play)

    def has_yet_to_move(self, play: Play, number: int) -> bool:
        return pilot(play[number]).moved != play.state.turn

    def roller(self, table: str, number: int, cause: Cause) -> int:
        return cause.by if cause.by is not None and table == self.rules.book.critical_table else number

    def force_height(self, play: Play, number: int, levels: int, cause: Cause) -> None:
        damage.force_level(play, number, levels, cause)


RULES, PROCEDURE = WaaghRules, WaaghProcedure
