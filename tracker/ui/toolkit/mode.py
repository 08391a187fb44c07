"""Modes: the prompts, menus and pages that are open. The top one gets every key, so typing ahead never misses."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from tracker.journal.pending import PendingAction
from tracker.journal.view import View
from tracker.model.log import Entry
from tracker.ui.toolkit.hints import key_label
from tracker.ui.toolkit.text import Line, Spot, Target

DIGITS = frozenset("0123456789")
Hints = list[tuple[str, str]]
Shortcuts = Mapping[str, tuple[str, Callable[[], object]]]
"""By key, its hint if it has one, and what it does."""


def shortcut_hints(shortcuts: Shortcuts) -> Hints:
    return [(key_label(key), hint) for key, (hint, _) in shortcuts.items() if hint]


class Page(NamedTuple):
    """Shown in place of the log if it fits there, and otherwise in place of all the panes."""

    title: str
    lines: list[Line]
    foot: str | Line = ""
    is_whole: bool = False


class Scene:
    """All that is on the screen. By default it ignores a paste and the mouse."""

    theme: str
    has_quit = False

    def press(self, key: str) -> None: ...
    def paste(self, text: str) -> None: ...
    def click(self, target: Target) -> None: ...
    def wheel(self, key: str, x: int, y: int) -> None: ...
    def recover(self, problem: str) -> None: ...

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError


class ModeStack(Scene):
    def __init__(self) -> None:
        self.modes: list[Mode] = []

    def open(self, mode: "Mode") -> None:
        self.modes.append(mode)

    def say(self, text: str, style: str = "good") -> None:
        raise NotImplementedError

    def begin_number(self, digit: str) -> None:
        """A digit has closed a page, and begins a stand number."""
        raise NotImplementedError


class Mode:
    takes_text = False
    shows_requests = False
    has_unsaved_work = False
    """It is given Ctrl+C, to ask first, and the next one quits."""
    stays_in_view = False
    """Its page is still shown while a prompt is open over it."""
    is_only_a_view = False
    """Nothing is lost by closing it, so the palette can be opened from it."""
    acts_on_each_key = False
    """A letter changes something at once, so after a refusal the keys that were typed ahead are skipped."""
    action: PendingAction | None = None
    """The action that it is asking about."""

    def __init__(self, desk: ModeStack) -> None:
        self.desk = desk

    def close(self) -> None:
        if self in self.desk.modes:
            self.desk.modes.remove(self)

    def press(self, key: str) -> None:
        raise NotImplementedError

    def paste(self, text: str) -> None:
        """Ignored unless there is somewhere to type."""

    def click(self, spot: Spot) -> None:
        """On a place in its own page."""

    def click_aircraft(self, number: int) -> None:
        """In the panes behind it. Ignored unless it is asking for an aircraft."""

    def catch_up(self) -> None:
        """A player has changed the game. A refusal says that this no longer asks what it did."""

    @property
    def typed(self) -> str:
        """The text that Enter would accept."""
        return ""

    def hints(self) -> Hints:
        return []

    def prompt(self, width: int) -> Line:
        return []

    def page(self, width: int, height: int) -> Page | None:
        return None

    def preview(self) -> View | None:
        """The game as far as an unfinished action has taken it."""
        return None

    def pending(self) -> list[Entry]:
        return []

    def subject(self) -> int | None:
        """The aircraft being asked about."""
        return None
