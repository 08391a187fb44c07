"""Reading a game that another program is writing, and going on with play when it moves to another file."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from time import monotonic

from tracker.journal.game import Game
from tracker.journal.sequels import Link, comes_after, identity_of
from tracker.model.errors import Refusal, cause_of
from tracker.model.text import clean

SEARCH_SECONDS = 1
Paths = Callable[[], Iterable[Path]]


class FileFollower:
    def __init__(self, game: Game) -> None:
        self.game, self.problem = game, ""
        self._seen: object = None
        self._identity = ""
        """Kept, because a file that the game has been moved from may be deleted."""

    def poll(self) -> bool:
        """Whether there is something new to show."""
        path = self.game.store.path
        try:
            found = path.stat()
            stamp: object = (found.st_size, found.st_mtime_ns)
        except OSError as error:
            stamp = cause_of(error)
        if stamp == self._seen:
            return False
        self._seen, self.problem = stamp, ""
        try:
            self.game.catch_up()
        except Refusal:
            try:
                self.game, self._identity = Game(path), ""
            except Refusal as refusal:
                self.problem = clean(str(refusal))
                return True
        with suppress(OSError):
            self._identity = self._identity or identity_of(path)
        return True

    def goes_on_in(self, other: Path) -> bool:
        """Whether that file has all of this game."""
        return Link(self._identity, self.game.store.end).leads_to(other)


class PlayFollower:
    """Of the named game, its sequels, and the files that they were moved to, it shows the one played last."""

    def __init__(self, game: Game, recent_games: Paths, moved_games: Paths) -> None:
        """A sequel is beside it or among the `recent_games`. A copy counts only if it is one of the `moved_games`."""
        self.named = self.shown = FileFollower(game)
        self._recent_games, self._moved_games, self._searched_at = recent_games, moved_games, float("-inf")
        self._first = game.store.path.resolve()
        self._chain = {self._first}
        self._judged: dict[Path, tuple[int, bool]] = {}
        """The other files, each with the time of its last change, and whether a game was moved there."""

    def poll(self) -> bool:
        """Whether there is something new to show."""
        shown, is_new = self.shown, self.shown.poll()
        if monotonic() - self._searched_at >= SEARCH_SECONDS:
            self._searched_at, latest = monotonic(), self._latest()
            if latest and latest != shown.game.store.path.resolve():
                with suppress(Refusal):
                    self.shown = self.named if latest == self._first else FileFollower(Game(latest))
                    self.shown.poll()
        return is_new or self.shown is not shown

    def _follows_on(self, path: Path) -> bool:
        link = comes_after(path)
        return link is not None and any(map(link.leads_to, self._chain))

    def _latest(self) -> Path | None:
        changed, moved = dict[Path, int](), set(self._moved_games())
        for path in {*self._chain, *self._first.parent.glob("*.jsonl"), *self._recent_games(), *moved}:
            with suppress(OSError):
                stamp = path.stat().st_mtime_ns
                if path not in self._chain and self._judged.get(path) != (stamp, path in moved):
                    self._judged[path] = stamp, path in moved
                    if self._follows_on(path) or (path in moved and self.shown.goes_on_in(path)):
                        self._chain.add(path)
                        # One of the others may follow from it.
                        self._judged = {}
                if path in self._chain:
                    changed[path] = stamp
        return max(changed, key=lambda path: (changed[path], path != self._first), default=None)
