"""A list to choose from: by one key each, or by typing part of a name."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import NamedTuple

from tracker.model.errors import Refusal
from tracker.model.grouping import grouped
from tracker.model.text import listing, squashed
from tracker.ui.toolkit.mode import Hints, Mode, ModeStack, Page, Shortcuts, shortcut_hints
from tracker.ui.toolkit.prompt import Editor, LineMode, prompt_line
from tracker.ui.toolkit.text import Line, Span, Spot, cut, fit, quotation, restyled, window, with_target

STEPS = {"up": -1, "down": 1, "wheel-up": -1, "wheel-down": 1, "shift+tab": -1, "tab": 1}


def stepped(at: int, key: str, count: int) -> int:
    """A key goes round from the last to the first. The wheel, which is spun, stops there."""
    at += STEPS[key]
    return min(max(at, 0), count - 1) if key.startswith("wheel") else at % count


class Item(NamedTuple):
    key: str
    label: str
    run: Callable[[], object]
    detail: str = ""
    heading: str = ""
    words: str = ""
    """What else it might be called, with commas between, for the palette."""


def _widths(items: list[Item], width: int) -> tuple[int, int]:
    """Of the keys, and of the labels that have a detail to line up."""
    labels = max((len(item.label) for item in items if item.detail), default=0)
    return max((len(item.key) for item in items), default=0), min(labels, width * 3 // 5)


def _line(item: Item, widths: tuple[int, int], width: int, *, is_chosen: bool) -> Line:
    key = Span(f" {'>' if is_chosen else ' '} {item.key:<{widths[0]}}  ", "key")
    told = [Span(cut(item.label, widths[1])), Span(f"  {item.detail}", "dim")] if item.detail else [Span(item.label)]
    line = fit([key, *told], width)
    return restyled(line, "chosen") if is_chosen else line


class Menu(Mode):
    def __init__(
        self,
        desk: ModeStack,
        title: str,
        items: list[Item],
        *,
        stays: bool = False,
        spare_keys: str = "",
        preface: Sequence[Line] = (),
        about: str = "",
    ) -> None:
        """One that `stays` is the first screen: there is nothing behind it to go back to."""
        super().__init__(desk)
        self._title, self._items, self._stays, self._at = title, items, stays, 0
        self._spare_keys, self._preface, self._about = spare_keys, preface, about

    def _shown(self) -> list[Item]:
        return self._items

    def press(self, key: str) -> None:
        items = self._shown()
        if key in STEPS and items:
            self._at = stepped(self._at, key, len(items))
        elif key == "enter" and items:
            self._choose(items[self._at])
        else:
            self._other_key(key)

    def click(self, spot: Spot) -> None:
        self._at = spot.row
        self.press("enter")

    def _other_key(self, key: str) -> None:
        if item := next((item for item in self._items if item.key == key), None):
            self._choose(item)
        elif key in ("escape", "backspace", "q", "ctrl+c") and not self._stays:
            self.close()
        elif len(key) == 1 and key not in self._spare_keys:
            # Left open, it would take its choice from the next entry.
            if not self._stays:
                self.close()
            keys = [item.key for item in self._items if item.key]
            choices = f" It takes {listing(keys, 'or')}." if 0 < len(keys) <= 4 else ""
            raise Refusal(f"{self._title.rstrip('?.')}: '{key}' is not a choice, so nothing was done.{choices}")

    def _choose(self, item: Item) -> None:
        if not self._stays:
            self.close()
        item.run()

    def page(self, width: int, height: int) -> Page:
        items, lines, keep = self._shown(), [fit([Span(" "), *line], width) for line in self._preface], 0
        lines += quotation(self._about, width, height // 4)
        widths = _widths(items, width)
        for at, item in enumerate(items):
            if item.heading and (not at or item.heading != items[at - 1].heading):
                lines += [*[[]] * bool(at), [Span(f" {item.heading}", "title")]]
            keep = len(lines) if at == self._at else keep
            lines.append(with_target(_line(item, widths, width, is_chosen=at == self._at), Spot(at)))
        foot = f"{self._at + 1} of {len(items)}" if len(lines) > height else ""
        shown = [lines[at] for at in window(len(lines), keep, height)]
        return Page(self._title, shown, foot, is_whole=bool(self._about))

    def hints(self) -> Hints:
        choosing = [("↑↓", "move"), ("Enter", "choose")]
        return choosing if self._stays else [*choosing, ("Esc", "cancel")]


class _Block(NamedTuple):
    """The items under one heading, and the room that they have."""

    heading: str
    places: list[int]
    columns: int = 1
    most_rows: int = 10**6

    @property
    def rows(self) -> int:
        return min(ceil(len(self.places) / self.columns), self.most_rows)

    @property
    def height(self) -> int:
        return self.rows + bool(self.heading)


class ColumnMenu(Menu):
    """Every heading stays in view: a long list goes into columns, and then shows a page at a time."""

    _LEAST_ROWS, _MARGIN = 2, 5

    def __init__(self, desk: ModeStack, title: str, items: list[Item], shortcuts: Shortcuts, *, stays: bool) -> None:
        super().__init__(desk, title, items, stays=stays)
        self._shortcuts, self._blocks = shortcuts, list[_Block]()

    def hints(self) -> Hints:
        return [*super().hints(), *shortcut_hints(self._shortcuts)]

    def _other_key(self, key: str) -> None:
        block = next((each for each in self._blocks if self._at in each.places), None)
        if block and key in ("left", "right", "pageup", "pagedown"):
            step = (
                block.rows * (block.columns if key.startswith("page") else 1) * (-1 if key in ("left", "pageup") else 1)
            )
            self._at = min(max(self._at + step, block.places[0]), block.places[-1])
        elif key in self._shortcuts:
            if not self._stays:
                self.close()
            self._shortcuts[key][1]()
        else:
            super()._other_key(key)

    def _fitted(self, width: int, height: int) -> list[_Block]:
        blocks = [_Block(*each) for each in grouped((item.heading, at) for at, item in enumerate(self._items)).items()]

        def excess() -> int:
            return sum(block.height for block in blocks) - height

        def can_widen(block: _Block) -> bool:
            usual = sum(len(self._items[at].label) for at in block.places) // len(block.places) + 2 * self._MARGIN
            return block.columns < max(width // usual, 2) and block.rows > 1

        while excess() > 0 and (wider := [at for at, block in enumerate(blocks) if can_widen(block)]):
            at = max(wider, key=lambda at: blocks[at].rows)
            blocks[at] = blocks[at]._replace(columns=blocks[at].columns + 1)
        for at in sorted(range(len(blocks)), key=lambda at: -blocks[at].rows):
            blocks[at] = blocks[at]._replace(most_rows=max(blocks[at].rows - max(excess(), 0), self._LEAST_ROWS))
        return blocks

    def page(self, width: int, height: int) -> Page:
        self._blocks, lines = self._fitted(width, height), list[Line]()
        is_roomy = sum(block.height + 1 for block in self._blocks) <= height + 1
        for block in self._blocks:
            size = block.rows * block.columns
            first = (self._at - block.places[0]) // size * size if self._at in block.places else 0
            shown = block.places[first : first + size]
            paging = (
                f"  {first + 1}-{first + len(shown)} of {len(block.places)}: arrows go on, / finds"
                if shown != block.places
                else ""
            )
            lines += [[]] * (is_roomy and bool(lines))
            lines += [[Span(f" {block.heading}", "title"), Span(paging, "dim")]] * bool(block.heading)
            cells = [self._cell(at, width, block.columns) for at in shown]
            lines += [[span for cell in cells[row :: block.rows] for span in cell] for row in range(block.rows)]
        return Page(self._title, lines, is_whole=True)

    def _cell(self, at: int, width: int, columns: int) -> Line:
        """Only a single column has room for the details."""
        item, widths = self._items[at], _widths(self._items, width)
        item = item._replace(detail="") if columns > 1 else item
        return with_target(_line(item, widths, width // columns, is_chosen=at == self._at), Spot(at))

    def prompt(self, width: int) -> Line:
        item = self._items[self._at]
        return [Span(f" {item.label}", "bold"), Span(f"  {item.detail}", "dim")]


class Finder(Menu, LineMode):
    takes_text = True

    def __init__(
        self,
        desk: ModeStack,
        title: str,
        items: list[Item],
        otherwise: Callable[[str], Item] | None = None,
        *,
        offers_empty: bool = False,
        about: str = "",
    ) -> None:
        """`otherwise` makes a last item out of whatever has been typed, and out of nothing if it `offers_empty`."""
        super().__init__(desk, title, items, about=about)
        self.editor, self._otherwise, self._offers_empty = Editor(), otherwise, offers_empty

    def _shown(self) -> list[Item]:
        wanted = [squashed(word) for word in self.editor.text.split()]
        found = [item for item in self._items if all(word in squashed(item.label + item.detail) for word in wanted)]
        found.sort(
            key=lambda item: (
                not squashed(item.label).startswith("".join(wanted)),
                "".join(wanted) not in squashed(item.label),
            ),
        )
        is_new = all(squashed(item.label) != "".join(wanted) for item in found)
        if self._otherwise and (self._offers_empty or "".join(wanted)) and is_new:
            found.append(self._otherwise(self.editor.text.strip()))
        return found

    def _other_key(self, key: str) -> None:
        if key in ("escape", "ctrl+c") or (key == "backspace" and not self.editor.text):
            self.close()
        elif key == "enter":
            raise Refusal("Nothing matches that.")
        else:
            self.editor.press(key)
            self._at = 0

    def paste(self, text: str) -> None:
        self.editor.insert(text[:80])
        self._at = 0

    def page(self, width: int, height: int) -> Page:
        return super().page(width, height)._replace(is_whole=len(self._items) > 5 or bool(self._about))

    def prompt(self, width: int) -> Line:
        return prompt_line("Find", self.editor, width)

    def hints(self) -> Hints:
        return [("Type", "to narrow the list"), *super().hints()]


def declined(desk: ModeStack) -> Item:
    """The first item of a question, so that a stray Enter does nothing."""
    return Item("n", "No", lambda: desk.say("Nothing was done.", "warn"))


def confirm(desk: ModeStack, question: str, yes: str, run: Callable[[], object]) -> None:
    desk.open(Menu(desk, question, [declined(desk), Item("y", yes, run)]))
