"""A record sheet, as JSON."""

from typing import Any, ClassVar

from tracker.games.hex.narrator import HexNarrator
from tracker.model.state import Aircraft, State
from tracker.views.display import Display
from tracker.views.narrator import Narrator


class HexDisplay(Display):
    narrator: ClassVar[type[Narrator]] = HexNarrator

    def aircraft_json(self, state: State, aircraft: Aircraft) -> dict[str, Any]:
        return {
            "hits": aircraft.hits,
            "boxes": aircraft.sheet.boxes,
            "speed": self.rules.status.speed(aircraft, state.turn),
            "engines_out": list(aircraft.engines_out),
            "crew": [{"seat": man.seat, "hits": man.hits, "state": aircraft.state_of(man)} for man in aircraft.crew],
        }


DISPLAY = HexDisplay
