"""Reading a game that another program is writing."""

from tracker.journal.game import Game
from tracker.model.errors import Refusal, cause_of
from tracker.model.text import clean


class Follower:
    def __init__(self, game: Game) -> None:
        self.game, self.problem = game, ""
        self._seen: object = None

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
                self.game = Game(path)
            except Refusal as refusal:
                self.problem = clean(str(refusal))
        return True
