"""What a hex game says about itself: only its write-up is its own."""

from typing import ClassVar

from tracker.games.hex.narrator import HexNarrator
from tracker.views.display import Display
from tracker.views.narrator import Narrator


class HexDisplay(Display):
    narrator: ClassVar[type[Narrator]] = HexNarrator


DISPLAY = HexDisplay
