"""A list to choose from: by one key each, or by typing part of a name."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.model.errors import Refusal
from tracker.model.text import listing, squashed
from tracker.ui.toolkit.mode import Hints, Mode, ModeStack, Page
from tracker.ui.toolkit.prompt import Editor, LineMode, prompt_line
from tracker.ui.toolkit.text import Line, Span, cut, fit, restyled, window

STEPS = {"up": -1, "down": 1, "wheel-up": -1, "wheel-down": 1, "shift+tab": -1, "tab": 1}


class Item(NamedTuple):
    key: str
    label: str
    run: Callable[[], object]
    detail: str = ""
    heading: str = ""


class Menu(Mode):
    def __init__(
        self, desk: ModeStack, title: str, items: list[Item], *, stays: bool = False, spare_keys: str = ""
    ) -> None:
        """One that `stays` is the first screen: there is nothing behind it to go back to."""
        super().__init__(desk)
        self._title, self._items, self._stays, self._at = title, items, stays, 0
        self._spare_keys = spare_keys

    def _shown(self) -> list[Item]:
        return self._items

    def press(self, key: str) -> None:
        items = self._shown()
        if key in STEPS and items:
            self._at = (self._at + STEPS[key]) % len(items)
        elif key == "enter" and items:
            self._choose(items[self._at])
        else:
            self._other_key(key)

    def _other_key(self, key: str) -> None:
        if item := next((item for item in self._items if item.key == key), None):
            self._choose(item)
        elif key in ("escape", "backspace", "q") and not self._stays:
            self.close()
        elif len(key) == 1 and key not in self._spare_keys:
            # Left open, it would take its choice from the next entry.
            if not self._stays:
                self.close()
            keys = [item.key for item in self._items if item.key]
            choices = f" It takes {listing(keys, 'or')}." if 0 < len(keys) <= 4 else ""
            raise Refusal(f"{self._title.rstrip('?')}: '{key}' is not a choice, so nothing was done.{choices}")

    def _choose(self, item: Item) -> None:
        if not self._stays:
            self.close()
        item.run()

    def page(self, width: int, height: int) -> Page:
        items, lines, keep = self._shown(), list[Line](), 0
        key_width = max((len(item.key) for item in items), default=0)
        label_width = min(max((len(item.label) for item in items), default=0), width * 3 // 5)
        for at, item in enumerate(items):
            if item.heading and (not at or item.heading != items[at - 1].heading):
                if at:
                    lines.append([])
                lines.append([Span(f" {item.heading}", "title")])
            line = [
                Span(f" {'>' if at == self._at else ' '} {item.key:<{key_width}}  ", "key"),
                Span(cut(item.label, label_width)),
            ]
            line = fit([*line, Span(f"  {item.detail}", "dim")], width)
            keep = len(lines) if at == self._at else keep
            lines.append(restyled(line, "chosen") if at == self._at else line)
        foot = f"{self._at + 1} of {len(items)}" if len(lines) > height else ""
        return Page(self._title, [lines[at] for at in window(len(lines), keep, height)], foot)

    def hints(self) -> Hints:
        choosing = [("key", "choose"), ("↑↓ Enter", "choose")]
        return choosing if self._stays else [*choosing, ("Backspace", "cancel")]


class Finder(Menu, LineMode):
    takes_text = True

    def __init__(
        self, desk: ModeStack, title: str, items: list[Item], otherwise: Callable[[str], Item] | None = None
    ) -> None:
        """`otherwise` makes a last item out of whatever has been typed."""
        super().__init__(desk, title, items)
        self.editor, self._otherwise = Editor(), otherwise

    def _shown(self) -> list[Item]:
        wanted = [squashed(word) for word in self.editor.text.split()]
        found = [item for item in self._items if all(word in squashed(item.label + item.detail) for word in wanted)]
        found.sort(
            key=lambda item: (
                not squashed(item.label).startswith("".join(wanted)),
                "".join(wanted) not in squashed(item.label),
            ),
        )
        if self._otherwise and "".join(wanted) and all(squashed(item.label) != "".join(wanted) for item in found):
            found.append(self._otherwise(self.editor.text.strip()))
        return found

    def _other_key(self, key: str) -> None:
        if key == "escape" or (key == "backspace" and not self.editor.text):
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
        return super().page(width, height)._replace(is_whole=len(self._items) > 5)

    def prompt(self, width: int) -> Line:
        return prompt_line("Find", self.editor, width)

    def hints(self) -> Hints:
        return [("letters", "narrow the list"), ("↑↓ Enter", "choose"), ("Backspace", "cancel")]


def declined(desk: ModeStack) -> Item:
    """The first item of a question, so that a stray Enter does nothing."""
    return Item("n", "No", lambda: desk.say("Nothing was done.", "warn"))


def confirm(desk: ModeStack, question: str, yes: str, run: Callable[[], object]) -> None:
    desk.open(Menu(desk, question, [declined(desk), Item("y", yes, run)]))
