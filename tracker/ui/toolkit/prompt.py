"""A line of text being typed, and a question on the prompt line."""

from collections.abc import Callable

from rich.cells import cell_len

from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.text import clean
from tracker.ui.toolkit.mode import Hints, Mode, ModeStack, Page
from tracker.ui.toolkit.text import Line, Span, fit, width_of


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


def prompt_line(label: str, editor: Editor, width: int, *, masked: bool = False) -> Line:
    head = [Span(f" {label}{' ' if label.endswith((':', '?')) else ': '}", "title")]
    head = fit(head, min(width_of(head), max(width - 12, 4)))
    return head + editor.line(width - width_of(head), masked=masked)


class LineMode(Mode):
    """One that has a line to type in."""

    editor: Editor

    @property
    def typed(self) -> str:
        return self.editor.text

    def paste(self, text: str) -> None:
        self.editor.insert(text.strip())


class Prompt(LineMode):
    """Prose that is refused stays to be mended."""

    def __init__(
        self,
        desk: ModeStack,
        label: str,
        accept: Callable[[str], object],
        *,
        text: str = "",
        advice: Hints | None = None,
        is_prose: bool = False,
        masked: bool = False,
        edits: bool = False,
        takes_aircraft: bool = False,
        preview: Callable[[str, int], Page] | None = None,
    ) -> None:
        """`preview` is given what has been typed so far, and the width."""
        super().__init__(desk)
        self._label, self._accept, self._advice, self._masked = label, accept, advice or [], masked
        self.editor, self.takes_text, self._preview = Editor(text, replaces=not edits), is_prose, preview
        self._takes_aircraft = takes_aircraft

    def press(self, key: str) -> None:
        if key in ("escape", "ctrl+c") or (key == "backspace" and not self.editor.text):
            self.close()
        elif key == "enter":
            self.close()
            try:
                self._accept(self.editor.text.strip())
            except Refusal:
                # A short answer is quicker typed again, and its prompt must not swallow keys typed ahead.
                if self.takes_text:
                    self.editor.reset(self.editor.text)
                    self.desk.open(self)
                raise
        else:
            self.editor.press(key)

    def click_aircraft(self, number: int) -> None:
        """Its number comes first in the answer, so a second click changes the first."""
        if self._takes_aircraft:
            self.editor.reset(f"{number} ", replaces=False)

    def prompt(self, width: int) -> Line:
        return prompt_line(self._label, self.editor, width, masked=self._masked)

    def hints(self) -> Hints:
        return [("Enter", "accept"), *self._advice, ("Esc", "cancel")]

    def page(self, width: int, height: int) -> Page | None:
        return self._preview(self.typed, width) if self._preview else None
