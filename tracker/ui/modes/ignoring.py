"""What was typed for a key that was refused. The Sunny of "27rSunny⏎" must not be taken for five more keys."""

from time import monotonic

from tracker.ui.desk import Desk
from tracker.ui.ink import Line, Span
from tracker.ui.modes.mode import Hints, Mode
from tracker.ui.selector import PAUSE_SECONDS

PROSE = 1_000
"""As a count of keys: up to Enter, however slowly it is typed."""
A_FEW = 12
"""As a count of keys: up to Enter or a pause."""


class Ignoring(Mode):
    def __init__(self, desk: Desk, refusal: str, most_keys: int) -> None:
        super().__init__(desk)
        self._refusal, self._most_keys, self._typed, self._typed_at = refusal, most_keys, "", monotonic()

    def has_lapsed(self) -> bool:
        return self._most_keys != PROSE and monotonic() - self._typed_at > PAUSE_SECONDS

    def press(self, key: str) -> None:
        self._typed, self._typed_at = self._typed + key * (len(key) == 1), monotonic()
        if key in ("enter", "escape", "backspace") or len(self._typed) >= self._most_keys:
            self.close()
        ignored = f" '{self._typed[-40:]}' was ignored." if self._typed else ""
        if self._typed or self in self.desk.modes:
            self.desk.refuse(self._refusal + ignored)

    def prompt(self, width: int) -> Line:
        return [Span(" What you type is ignored until Enter.", "dim")] if self._most_keys == PROSE else []

    def hints(self) -> Hints:
        return [("Enter", "go on")]
