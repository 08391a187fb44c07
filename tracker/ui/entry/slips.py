"""An entry either does what was typed, or does nothing and says so.

A key gets this by raising a Refusal. Nobody can tell how much of what follows was typed for the refused entry, so all
of it is skipped, and shown, until another entry has surely begun.
"""

import re
from collections.abc import Collection
from enum import Enum
from time import monotonic

from tracker.ui.toolkit.mode import DIGITS

PAUSE_SECONDS = 1.2
"""Keys closer together than this were typed without a look at the screen."""

_NUMBER_AND_KEY = re.compile(r"([0-9]+)(?!st|nd|rd|th)[A-Za-z+<>*/;-]")
_SAFE_KEYS = ("u", "q", "?", "ctrl+p")


class Until(Enum):
    """How long keys are skipped. The value is what the prompt line says."""

    PROSE_ENDS = "until Enter"
    ENTER = "until Enter or a pause"
    NUMBER = "until a stand number or a pause"
    PAUSE = "until a pause"


def holds_an_entry(text: str, stands: Collection[int]) -> bool:
    """Whether typing ran on into the next entry, as in "Sunny31h2" with its Enter missed."""
    found = _NUMBER_AND_KEY.findall(text)
    return any(digits.endswith(str(stand)) for digits in found for stand in stands)


class Slips:
    def __init__(self) -> None:
        self.until: Until | None = None
        self.skipped = ""
        self.has_paused = True
        """Before the latest key."""
        self._pressed_at = self._interrupted_at = float("-inf")

    def note_key(self) -> None:
        now = monotonic()
        self.has_paused, self._pressed_at = now - self._pressed_at > PAUSE_SECONDS, now
        if self.has_paused and self.until is not Until.PROSE_ENDS:
            self.until = None

    @property
    def seconds_idle(self) -> float:
        return monotonic() - self._pressed_at

    def interrupt(self) -> None:
        """A phone has answered the question on the screen, and another has taken its place."""
        self._interrupted_at = monotonic()

    @property
    def was_just_interrupted(self) -> bool:
        return monotonic() - self._interrupted_at <= PAUSE_SECONDS

    def skip(self, until: Until | None) -> None:
        self.until, self.skipped = until, ""

    def skips(self, key: str, *, is_on_the_board: bool) -> bool:
        if self.until is None:
            return False
        if key == "enter":
            if self.until is not Until.PAUSE:
                self.until = Until.NUMBER if is_on_the_board else None
            if self.skipped:
                self.skipped += "⏎"
            return True
        if len(key) > 1 or (self.until is Until.NUMBER and (key in DIGITS or key in _SAFE_KEYS)):
            # Esc, Backspace or an arrow shows that the referee is looking.
            if key == "backspace" and self.until is Until.PROSE_ENDS:
                return True
            self.until = None
            return False
        if self.until is Until.NUMBER:
            self.until = Until.ENTER
        self.skipped += key
        return True
