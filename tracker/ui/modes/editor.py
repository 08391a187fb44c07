"""One line of text being typed."""

from rich.cells import cell_len

from tracker.model import limits
from tracker.model.text import clean
from tracker.ui.ink import Line, Span


class Editor:
    def __init__(self, text: str = "", *, replaces: bool = True) -> None:
        self.reset(text, replaces=replaces)

    def reset(self, text: str = "", *, replaces: bool = True) -> None:
        self.text, self._cursor = text, len(text)
        self._is_suggestion = replaces and bool(text)
        """The first character typed replaces it."""

    def insert(self, text: str) -> None:
        if self._is_suggestion:
            self.reset()
        # One over the limit, so that too long a text is refused rather than cut.
        text = clean(text)[: max(limits.COMMAND_LENGTH + 1 - len(self.text), 0)]
        self.text = self.text[: self._cursor] + text + self.text[self._cursor :]
        self._cursor += len(text)

    def press(self, key: str) -> None:
        if len(key) == 1:
            self.insert(key)
            return
        at, text, self._is_suggestion = self._cursor, self.text, False
        if key == "backspace" and at:
            self.text, self._cursor = text[: at - 1] + text[at:], at - 1
        elif key == "delete":
            self.text = text[:at] + text[at + 1 :]
        elif key == "ctrl+u":
            self.reset()
        else:
            moves = {"left": at - 1, "right": at + 1, "home": 0, "end": len(text)}
            self._cursor = min(max(moves.get(key, at), 0), len(text))

    def line(self, width: int, *, masked: bool = False) -> Line:
        text, style = "•" * len(self.text) if masked else self.text, "chosen" if self._is_suggestion else "bold"
        before = text[max(self._cursor - width, 0) : self._cursor]
        while before and cell_len(before) > width - 2:
            before = before[1:]
        return [
            Span(before, style),
            Span(text[self._cursor : self._cursor + 1] or " ", "cursor"),
            Span(text[self._cursor + 1 :][:width], style),
        ]
