"""A page to read and scroll."""

from collections.abc import Callable

from tracker.model.errors import Refusal
from tracker.ui.toolkit.hints import hint
from tracker.ui.toolkit.mode import DIGITS, Hints, Mode, ModeStack, Page
from tracker.ui.toolkit.text import Line


def scroll_step(key: str, page: int, whole: int) -> int | None:
    steps = {"up": -1, "down": 1, "wheel-up": -3, "wheel-down": 3, "pageup": -page, "pagedown": page, " ": page}
    return {**steps, "home": -whole, "end": whole}.get(key)


class Reader(Mode):
    def __init__(
        self,
        desk: ModeStack,
        title: str,
        build: Callable[[int], list[Line]],
        *,
        key: str = "",
        accept: tuple[str, Callable[[], object]] | None = None,
        decline: Callable[[], object] = lambda: None,
    ) -> None:
        """The `key` that opened it also closes it. Enter runs `accept`, and any other way out `decline`."""
        super().__init__(desk)
        self._title, self._build, self._key, self._accept = title, build, key, accept
        self._decline, self._top, self.height = decline, 0, 19
        # Those that a key opens are the pages to look things up in.
        self.is_only_a_view = bool(key)

    def press(self, key: str) -> None:
        if (step := scroll_step(key, self.height - 1, 10**6)) is not None:
            self._top = max(self._top + step, 0)
        elif key in ("escape", "backspace", "q", "enter", self._key):
            self.close()
            if key == "enter" and self._accept:
                self._accept[1]()
            else:
                self._decline()
        elif key in DIGITS and not self._accept and self.desk.modes == [self]:
            # A player calls out a hit while the page is up.
            self.close()
            self.desk.begin_number(key)
        elif len(key) == 1 and self._accept:
            # Or the Enter of an entry typed ahead would accept it.
            raise Refusal(f"Press Enter to {self._accept[0]}, or Esc to leave it.")

    def page(self, width: int, height: int) -> Page:
        self.height = height
        lines = self._build(width)
        self._top = max(min(self._top, len(lines) - height), 0)
        foot = hint("↑↓", f"{self._top + 1}-{self._top + height} of {len(lines)}") if len(lines) > height else []
        return Page(self._title, lines[self._top : self._top + height], foot, is_whole=True)

    def hints(self) -> Hints:
        if self._accept:
            return [("Enter", self._accept[0]), ("Esc", "close" if self._key else "cancel")]
        return [("Space", "next page"), ("Esc", "close")]
