"""WAAGH!'s commands, and where its turn differs from the shared one."""

from typing import ClassVar

from tracker.engine.play import Cause, Play
from tracker.engine.procedure import Call, Procedure
from tracker.games.waagh import cards, results, turns
from tracker.games.waagh.commands import COMMANDS
from tracker.games.waagh.offers import offers_in
from tracker.games.waagh.own import pilot
from tracker.games.waagh.planes import PlaneRules
from tracker.games.waagh.trials import TRIALS


class WaaghProcedure(Procedure):
    commands = COMMANDS
    trials = TRIALS
    calls: ClassVar[dict[str, Call]] = {
        "engine-trouble": results.engine_trouble,
        "spin": results.spin,
        "engine-failure": results.engine_failure,
        "stall": results.stall,
        "forced-landing": results.forced_landing,
        "loose-part": cards.loose_part,
        "squig": cards.squig,
        "hold-trigger": cards.hold_trigger,
        "wind": cards.wind,
        "flames": cards.flames,
        "lightning": cards.lightning,
        "cloud": cards.cloud,
        "erupt": cards.erupt,
        "chute": cards.chute,
        # Games saved by the first release play cards 16 and 46 as they are drawn.
        "spray": cards.spray_at_once,
        "methane": cards.methane_at_once,
    }

    def __init__(self, rules: PlaneRules) -> None:
        super().__init__(rules)
        self.offers = offers_in(rules)

    def open_turn(self, play: Play) -> None:
        turns.open_turn(play)

    def close_game(self, play: Play) -> None:
        turns.close_game(play)

    def has_yet_to_move(self, play: Play, number: int) -> bool:
        return pilot(play[number]).moved != play.state.turn

    def roller(self, table: str, number: int, cause: Cause) -> int:
        return cause.by if cause.by is not None and table == self.rules.book.critical_table else number

    def force_height(self, play: Play, number: int, levels: int, cause: Cause) -> None:
        results.force_level(play, number, levels, cause)


PROCEDURE = WaaghProcedure
