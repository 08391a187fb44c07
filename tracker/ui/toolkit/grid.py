"""A page of fields in rows and columns, filled in like a spreadsheet."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from attrs import define, field

from tracker.ui.toolkit.menu import STEPS, confirm, stepped
from tracker.ui.toolkit.mode import Hints, Mode, ModeStack, Page, Shortcuts, shortcut_hints
from tracker.ui.toolkit.prompt import Editor, prompt_line
from tracker.ui.toolkit.text import Key, Line, Span, Spot, clipped, fit, restyled, window, with_target, wrap

_ADVICE_LINES, _PROSE_LINES = 2, 3


class Column(NamedTuple):
    key: str
    title: str
    width: int
    """In a window of 80 columns."""
    help: str


@define(eq=False)
class Row:
    cells: dict[str, str] = field(factory=dict)

    def __getitem__(self, key: str) -> str:
        return self.cells.get(key, "").strip()

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells.values()))


class Part(NamedTuple):
    columns: Sequence[Column]
    rows: list[Row]
    new_row: str = ""
    """What the empty row at its end says. Without that, it has only the one row."""


Place = tuple[Row, str]
"""A field: its row, and the key of its column."""


class Contents(Protocol):
    parts: list[Part]

    def tidy(self, place: Place) -> None:
        """Complete what has just been typed."""

    def choices(self, place: Place) -> list[str]:
        """Those that fit what has been typed so far."""

    def faults(self) -> dict[Place, str]: ...


class Grid(Mode):
    takes_text = True

    def __init__(
        self, desk: ModeStack, title: str, contents: Contents, save: Callable[[], object], shortcuts: Shortcuts
    ) -> None:
        """`save` closes it, if it succeeds."""
        super().__init__(desk)
        self._shortcuts = shortcuts
        self._title, self._contents, self._save = title, contents, save
        self._faults: dict[Place, str] | None = None
        self._is_typing = self._was_refused = False
        self._go(0, 0)

    # Where the focus is

    @property
    def _rows(self) -> list[tuple[Part, Row]]:
        return [(part, row) for part in self._contents.parts for row in part.rows]

    @property
    def _place(self) -> Place | None:
        """None on the button."""
        if self._at >= len(self._rows):
            return None
        part, row = self._rows[self._at]
        return row, part.columns[self._across].key

    def _add_empty_rows(self) -> None:
        for part in self._contents.parts:
            if part.new_row and not (part.rows and part.rows[-1].is_blank):
                part.rows.append(Row())

    def _go(self, at: int, across: int) -> None:
        self._add_empty_rows()
        rows = self._rows
        self._at = at % (len(rows) + 1)
        count = len(rows[self._at][0].columns) if self._at < len(rows) else 1
        self._across, self._is_typing = min(across, count - 1) % count, False
        self._editor = Editor(self._place[0].cells.get(self._place[1], "") if self._place else "")

    def _leave(self) -> None:
        if self._is_typing and self._place:
            self._contents.tidy(self._place)
            self._faults = None
        self._go(self._at, self._across)

    def show(self, place: Place) -> None:
        """Go to a field that stands in the way of saving. From now on empty fields show their faults too."""
        at, part = next((at, part) for at, (part, row) in enumerate(self._rows) if row is place[0])
        self._go(at, [column.key for column in part.columns].index(place[1]))
        self._was_refused, self._faults = True, None

    def fill_in(self, place: Place, text: str) -> None:
        """As if it had been typed there."""
        place[0].cells[place[1]] = text
        self.has_unsaved_work = True
        self.show(place)

    # Keys

    def press(self, key: str) -> None:
        is_a_step = key in ("left", "right") and not self._is_typing
        if key in ("tab", "shift+tab") or is_a_step:
            self._leave()
            self._step(1 if key in ("tab", "right") else -1)
        elif key == "ctrl+s" or (key == "enter" and not self._place):
            self._leave()
            self._save()
        elif key in self._shortcuts:
            self._leave()
            self._shortcuts[key][1]()
        elif key == "enter" or key in STEPS:
            self._leave()
            at = stepped(self._at, "down" if key == "enter" else key, len(self._rows) + 1)
            self._go(at, 0 if key == "enter" else self._across)
        elif key in ("pageup", "pagedown"):
            self._leave()
            self._turn_to_part(1 if key == "pagedown" else -1)
        elif key in ("escape", "ctrl+c"):
            self._ask_to_close()
        elif key == "ctrl+d":
            self._take_row_out()
        else:
            self._edit(lambda: self._editor.press(key))

    def click(self, spot: Spot) -> None:
        self._leave()
        self._go(spot.row, spot.column or 0)

    def paste(self, text: str) -> None:
        self._edit(lambda: self._editor.insert(text.strip()))

    def _edit(self, change: Callable[[], None]) -> None:
        if place := self._place:
            change()
            row, key = place
            self.has_unsaved_work |= row.cells.get(key, "") != self._editor.text
            row.cells[key], self._is_typing = self._editor.text, True

            self._add_empty_rows()

    def _step(self, step: int) -> None:
        count = len(self._rows[self._at][0].columns) if self._place else 1
        if 0 <= self._across + step < count:
            self._go(self._at, self._across + step)
        else:
            self._go(self._at + step, min(step, 0))

    def _turn_to_part(self, step: int) -> None:
        rows = self._rows
        starts = [*(at for at, (part, row) in enumerate(rows) if row is part.rows[0]), len(rows)]
        self._go(next((at for at in starts[::step] if (at - self._at) * step > 0), self._at), 0)

    def _take_row_out(self) -> None:
        if self._place and (part := self._rows[self._at][0]).new_row:
            part.rows.remove(self._place[0])
            self.has_unsaved_work, self._faults = True, None
            self._go(self._at, 0)

    def _ask_to_close(self) -> None:
        if self.has_unsaved_work:
            confirm(self.desk, "Leave without saving?", "Leave, and lose the changes", self.close)
        else:
            self.close()

    # Drawing

    def _shown_faults(self) -> dict[Place, str]:
        """Not of the field that is being typed in, nor of those that its row has yet to come to."""
        if self._faults is None:
            self._faults = self._contents.faults()
        here = self._place
        return {
            (row, key): fault
            for (row, key), fault in self._faults.items()
            if not (self._is_typing and (row, key) == here)
            if row[key] or self._was_refused or not here or row is not here[0]
        }

    def page(self, width: int, height: int) -> Page:
        faults, here, rows = self._shown_faults(), self._place, self._rows
        is_roomy = height > len(rows) + 2 * len(self._contents.parts) + _ADVICE_LINES + _PROSE_LINES
        lines, keep = list[Line](), 0
        for at, (part, row) in enumerate(rows):
            widths = [column.width * width // 78 for column in part.columns]
            if row is part.rows[0]:
                titles = (
                    fit([Span(f" {each.title}", "title")], size)
                    for each, size in zip(part.columns, widths, strict=True)
                )
                lines += [*[[]] * is_roomy, [span for title in titles for span in title]]
            keep = len(lines) if here and row is here[0] else keep
            lines += self._row_lines(at, part, row, widths, faults)
        button = [Span(" "), Span(" [ Save ] ", "bold" if here else "chosen", Key("ctrl+s"))]
        lines += [*[[]] * is_roomy, button]
        shown = [lines[at] for at in window(len(lines), keep if here else len(lines), height - _ADVICE_LINES)]
        advice = clipped(wrap(self._advice(faults), width, 1), width, _ADVICE_LINES)
        foot = f"{len(faults)} to mend" if faults else ""
        return Page(self._title, [*shown, *[[]] * (height - len(shown) - len(advice)), *advice], foot, is_whole=True)

    def _row_lines(self, at: int, part: Part, row: Row, widths: list[int], faults: dict[Place, str]) -> list[Line]:
        here = self._place
        if part.new_row and row.is_blank and not (here and row is here[0]):
            return [[Span(f" + {part.new_row}", "dim", Spot(at))]]
        cells = []
        for across, (column, size) in enumerate(zip(part.columns, widths, strict=True)):
            is_faulty, text = (row, column.key) in faults, row[column.key]
            cell = [
                Span("✗", "bad bold") if is_faulty else Span(" "),
                Span(text or "·", "bad" if is_faulty else "" if text else "dim"),
            ]
            # A row of one field is prose.
            drawn = clipped(wrap(cell, size, 1), size, _PROSE_LINES) if len(widths) == 1 else [cell]
            style = "cursor" if (row, column.key) == here else ""
            cells.append([with_target(restyled(fit(line, size), style), Spot(at, across)) for line in drawn])
        return [[span for line in pieces for span in line] for pieces in zip(*cells, strict=True)]

    def _advice(self, faults: dict[Place, str]) -> Line:
        if not (here := self._place):
            return [Span(" Enter saves it.", "dim")]
        if here in faults:
            return [Span(f" ✗ {faults[here]}", "bad")]
        choices = self._contents.choices(here)
        listed = Span(f" {', '.join(choices)}" if choices else "", "accent")
        if choices and self._is_typing:
            return [listed]
        return [Span(f" {self._rows[self._at][0].columns[self._across].help}", "dim"), listed]

    def prompt(self, width: int) -> Line:
        if not self._place:
            return []
        return prompt_line(self._rows[self._at][0].columns[self._across].title, self._editor, width)

    def hints(self) -> Hints:
        dropping = [("Ctrl+D", "drop row")] if self._place and self._rows[self._at][0].new_row else []
        return [
            ("Tab", "next field"),
            ("Ctrl+S", "save"),
            *shortcut_hints(self._shortcuts),
            *dropping,
            ("Enter", "next row"),
            ("Ctrl+U", "empty"),
            ("Esc", "leave"),
        ]
