"""The players' screen. It only reads."""

from contextlib import suppress
from time import monotonic

from rich.segment import Segment
from rich.style import Style
from textual.renderables.digits import Digits

from tracker.journal.game import Follower, Game
from tracker.journal.sequels import Sequels
from tracker.journal.view import View, viewer_for
from tracker.model.errors import Refusal
from tracker.ui import preferences
from tracker.ui.panes import bulletin, log
from tracker.ui.toolkit.text import Line, Span, frame

PAGE_SECONDS = 8
SEARCH_SECONDS = 1
_TURNING = {" ": 1, "right": 1, "down": 1, "pagedown": 1, "left": -1, "up": -1, "pageup": -1}


class Watcher:
    def __init__(self, game: Game, theme: str, *, secrets: bool) -> None:
        self.theme, self.has_quit = theme, False
        self._follower, self._secrets = Follower(game), secrets
        self._first = game.store.path
        self._sequels, self._searched_at = Sequels(self._first), float("-inf")
        self._page, self._pages, self._turned_at, self._is_held = 0, 1, monotonic(), False

    def poll(self) -> bool:
        """Whether there is something new to draw."""
        now = monotonic()
        if now - self._searched_at >= SEARCH_SECONDS:
            self._searched_at = now
            self._follow_on()
        is_due = self._pages > 1 and not self._is_held and now - self._turned_at >= PAGE_SECONDS
        if is_due:
            self._turn(1)
        return self._follower.poll() or is_due

    def _follow_on(self) -> None:
        """A game that flies on from the first is looked for beside it, and among the screen's recent games."""
        game = self._follower.game
        if game.store.path == self._first and not game.rules.sequel_aircraft(game.view().state):
            return
        recent = (path for path, _ in preferences.recent_games())
        latest = self._sequels.latest([*self._first.parent.glob("*.jsonl"), *recent])
        if latest != game.store.path:
            with suppress(Refusal):
                self._follower, self._page = Follower(Game(latest)), 0

    def _turn(self, step: int) -> None:
        self._page, self._turned_at = (self._page + step) % self._pages, monotonic()

    def press(self, key: str) -> None:
        self.has_quit = key in ("q", "ctrl+c")
        if key == "T":
            self.theme = "light" if self.theme == "dark" else "dark"
        elif key == "p":
            self._is_held = not self._is_held
        elif key in _TURNING:
            self._turn(_TURNING[key])

    def paste(self, text: str) -> None:
        """There is nowhere to type."""

    def click(self, number: int) -> None:
        """There is nothing to select."""

    def recover(self, problem: str) -> None:
        self._follower.problem = problem

    def draw(self, width: int, height: int) -> list[Line]:
        width, height = max(width, 30), max(height, 14)
        view = self._follower.game.view(viewer_for(self._secrets))
        banner = self._banner(view)
        body = height - len(banner)
        most = body - max(body // 4, 5)
        pages = bulletin.pages(view, width - 2, most - 2)
        if len(pages) != self._pages:
            self._pages, self._page = len(pages), min(self._page, len(pages) - 1)
            self._turn(0)
        room = most if len(pages) > 1 else min(max(len(pages[0]) + 2, body // 2), most)
        paging = f"page {self._page + 1} of {len(pages)} · Space turns · p {'goes on' if self._is_held else 'holds'}"
        latest = log.latest_lines(view, [], width - 2, body - room - 2)
        return [
            *banner,
            *frame("Aircraft", pages[self._page], width, room, foot=paging if len(pages) > 1 else ""),
            *frame("Latest rolls", latest, width, body - room, foot="q quits · T dark or light"),
        ]

    def _banner(self, view: View) -> list[Line]:
        rules, state = view.rules, view.state
        pieces = Digits(str(state.turn)).render(Style())
        large = "".join(piece.text for piece in pieces if isinstance(piece, Segment)).splitlines()
        reminder = (
            Span(self._follower.problem, "bad")
            if self._follower.problem
            else Span(view.display.reminder(state), "warn")
        )
        beside = (Span(rules.book.title, "title"), Span(view.display.headline(state), "bold"), reminder)
        labels = ("      ", " TURN ", "      ")
        return [
            [Span(label, "dim"), Span(f"{digits}   ", "title"), text]
            for label, digits, text in zip(labels, large, beside, strict=False)
        ]
