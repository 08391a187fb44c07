"""How WAAGH! is played: where its turn differs from the shared one, and what its cards call."""

from typing import ClassVar

from tracker.engine.play import Cause, Play
from tracker.engine.procedure import Call, Procedure
from tracker.games.waagh import damage, event_cards, turns
from tracker.games.waagh.planes import pilot


class WaaghProcedure(Procedure):
    packages = ("tracker.games.waagh.actions", *Procedure.packages)
    key_order = "O.AmfFgszSnuycCLapejwX+-vkK"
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


PROCEDURE = WaaghProcedure
