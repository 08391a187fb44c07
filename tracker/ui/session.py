"""The key machine of the referee's screen."""

from time import monotonic

from tracker.journal.game import Game
from tracker.model.errors import Refusal
from tracker.ui import actions, layout
from tracker.ui.desk import Background, Desk
from tracker.ui.ink import Line
from tracker.ui.modes.resolving import begin_play
from tracker.ui.panes import roster

REFUSAL_SECONDS = 1.0
"""Keys that come sooner than this were typed before the refusal could be read, and leave it showing."""
_ARROWS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0), "wheel-up": (-1, 0), "wheel-down": (1, 0)}


class Session(Desk):
    def __init__(self, game: Game | None, background: Background, *, secrets: bool = False) -> None:
        super().__init__(background, secrets=secrets)
        self._size = (80, 24)
        self._refused: tuple[Refusal, str] | None = None
        self._refused_at = -REFUSAL_SECONDS
        if game:
            begin_play(self, game)
        else:
            from tracker.ui.screens.start import open_start

            open_start(self)

    @property
    def takes_text(self) -> bool:
        return bool(self.modes) and self.modes[-1].takes_text

    def press(self, key: str) -> None:
        self.shows_whole_action = False
        if monotonic() - self._refused_at > REFUSAL_SECONDS or (self.message and self.message.style != "bad"):
            self.message = None
        try:
            if key == "ctrl+c":
                actions.quit_(self)
            elif self.modes:
                self.modes[-1].press(key)
            else:
                self._press_on_the_board(key)
        except Refusal as refusal:
            self.say(str(refusal), "bad")
            # A form's refusal is answered in the form, and may tell of a secret plan.
            self._refused_at = -REFUSAL_SECONDS if self.takes_text else monotonic()

    def _press_on_the_board(self, key: str) -> None:
        selector, state = self.selector, self.game.state
        if len(key) == 1 and key in "0123456789":
            selector.type_digit(key, state.aircraft)
            return
        refused, self._refused = self._refused, None
        if key == "enter" and refused and refused[1]:
            # The 2 of "19h2⏎" was meant as hits, and must not put aircraft 2 in hand.
            selector.unknown, selector.digits = refused[1], ""
            raise refused[0]
        if key == "backspace":
            selector.retype(selector.digits[:-1], state.aircraft)
        elif key == "escape":
            selector.choose(selector.number)
        elif key in _ARROWS:
            selector.choose(
                roster.neighbour(self.view, selector.number, *_ARROWS[key], *layout.roster_room(self.view, *self._size))
            )
        else:
            selector.finish(state.turn)
            try:
                actions.press(self, key)
            except Refusal as refusal:
                self._refused = (refusal, selector.unknown)
                raise

    def paste(self, text: str) -> None:
        """Pasted text is never taken for keys."""
        self.message = None
        if not self.modes:
            actions.press(self, ":")
        self.modes[-1].paste(text)

    def click(self, number: int) -> None:
        if not self.modes:
            self.selector.choose(number)

    def recover(self, problem: str) -> None:
        del self.modes[0 if self.has_game else 1 :]
        self.say(problem, "bad")

    def draw(self, width: int, height: int) -> list[Line]:
        self._size = (max(width, layout.LEAST_WIDTH), max(height, layout.LEAST_HEIGHT))
        return layout.draw(self, width, height)
