"""The key machine of the referee's screen."""

from collections.abc import Callable
from functools import partial

from tracker.journal.game import Game
from tracker.model.errors import Refusal
from tracker.model.text import quoted
from tracker.ui import keymap, layout
from tracker.ui.entry.desk import LEAVE_GUIDE_KEY, OPEN_KEY, Desk, Ending
from tracker.ui.entry.dice_prompt import begin_play
from tracker.ui.entry.selector import JOINERS, neighbour
from tracker.ui.entry.slips import Until, holds_an_entry
from tracker.ui.toolkit.lazy_import import lazy_imports
from tracker.ui.toolkit.mode import DIGITS
from tracker.ui.toolkit.text import Key, Line, Span, Spot, Target
from tracker.views.hazard_odds import Background

with lazy_imports("tracker.ui.pages"):
    from tracker.ui.pages import files, start

_EARLIER = "An earlier entry was refused. "
_ARROWS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0), "wheel-up": (-1, 0), "wheel-down": (1, 0)}


class Session(Desk):
    def __init__(self, game: Game | None, background: Background, *, secrets: bool = False) -> None:
        super().__init__(background, secrets=secrets)
        self._size, self._refusal = (80, 24), ""
        if game:
            begin_play(self, game)
        else:
            start.open_start(self)

    def press(self, key: str) -> None:
        self.shows_whole_action, self.log_scroll = False, 0
        self.slips.note_key()
        if self.phones:
            # Keys that are typed ahead have no paint between them.
            self.phones.changed()
        if self.slips.skips(key, is_on_the_board=not self.modes):
            if self.slips.skipped:
                self.refuse(f"{self._refusal} '{self.slips.skipped[-40:].rstrip('⏎')}' was ignored.")
            return
        if self.slips.has_paused and self.ending and not self.ending.spare_keys:
            self.ending = None
        # A refusal stays up over keys that were typed before it could be read.
        if self.slips.has_paused or key == "escape" or not self.is_refusing:
            self.message = None
        was_on_the_board = not self.modes
        typed = self.modes[-1].typed if self.modes else ""
        try:
            self._act(key)
        except Refusal as refusal:
            self.refuse(str(refusal))
            self._refusal, self.ending = str(refusal), None
            self.slips.skip(self._rest_of_the_entry(key, typed, was_on_the_board))
            # Bare numbers that follow may be its dice.
            self.has_just_rolled = True
        if self.guide:
            self.guide.follow()

    @property
    def _turn(self) -> int:
        return self.state.turn if self.has_game else 0

    def _act(self, key: str) -> None:
        changes, ending, turn, game = self.changes, self.ending, self._turn, self._game
        is_choice, follows_a_roll = bool(self.modes), self.has_just_rolled and not self.slips.has_paused
        if key == "ctrl+c" and not (self.modes and self.modes[-1].has_unsaved_work):
            files.quit_(self)
        elif key == LEAVE_GUIDE_KEY and self.guide:
            self._leave_the_guide()
        elif key == OPEN_KEY:
            files.open_last_written(self)
        elif key == "ctrl+p" and self.has_game and self.modes and all(each.is_only_a_view for each in self.modes):
            self.modes.clear()
            keymap.press(self, key)
        elif self.modes:
            self.modes[-1].press(key)
        elif key in _ARROWS:
            rows = layout.roster_rows(self, *self._size)
            self.selector.choose(neighbour(rows, self.selector.number, *_ARROWS[key]))
        else:
            _press_on_the_board(self, key)
        if self._turn != turn and self.is_refusing:
            self.message, self.is_refusing = None, False
        elif self.changes != changes and self.message and self.is_refusing:
            self.message = Span(_EARLIER + self.message.text.removeprefix(_EARLIER), self.message.style)
        if self._game is not game:
            # The key opened a game, and made none of its actions, so nothing that follows can take one back.
            self.ending = None
            return
        if self.ending is not ending:
            return
        if self.changes != changes and len(key) == 1 and not self.modes:
            self.ending = Ending(key, is_choice, follows_a_roll)
        elif key not in DIGITS:
            self.ending = None

    def _leave_the_guide(self) -> None:
        self.guide = None
        if not any(each.has_unsaved_work for each in self.modes):
            self.modes.clear()
            start.open_start(self)

    def _rest_of_the_entry(self, key: str, typed: str, was_on_the_board: bool) -> Until | None:
        """What to skip after this key was refused."""
        if self.modes and self.modes[-1].acts_on_each_key:
            return Until.PAUSE
        if not self.has_game:
            return None
        if self.modes:
            # The question stays open for a better answer, but not for the rest of another aircraft's entry.
            is_another_entry = len(key) == 1 or holds_an_entry(typed, self.state.aircraft)
            return Until.PAUSE if is_another_entry else None
        if len(key) > 1:
            return Until.NUMBER
        return Until.PROSE_ENDS if was_on_the_board and keymap.takes_prose(self, key) else Until.ENTER

    def paste(self, text: str) -> None:
        """Pasted text is never taken for keys."""
        self.message = self.ending = None
        self.slips.skip(None)
        if not self.modes:
            keymap.press(self, ":")
        self.modes[-1].paste(text)

    def click(self, target: Target) -> None:
        """A click is made with a look at the screen, so it is never a slip, and nothing after it is skipped."""
        if not (act := self._meaning_of(target)):
            return
        self.message = self.ending = None
        self.slips.skip(None)
        try:
            act()
        except Refusal as refusal:
            self.refuse(str(refusal))
        self.ending = None
        self.slips.skip(None)
        if self.guide:
            self.guide.follow()

    def _meaning_of(self, target: Target) -> Callable[[], object] | None:
        mode = self.modes[-1] if self.modes else None
        if isinstance(target, Key):
            return None if mode and target.is_on_the_board else partial(self.press, target.name)
        if isinstance(target, Spot):
            return partial(mode.click, target) if mode else None
        return partial(mode.click_aircraft if mode else self.selector.choose, target)

    def wheel(self, key: str, x: int, y: int) -> None:
        """It scrolls whatever is open, or else the roster or the dice log under the pointer."""
        pane = "" if self.modes else layout.pane_at(self, x, y, *self._size)
        if self.modes or pane == "roster":
            self.press(key)
        elif pane == "log":
            self.log_scroll = max(self.log_scroll + (1 if key == "wheel-up" else -1), 0)

    def recover(self, problem: str) -> None:
        del self.modes[0 if self.has_game else 1 :]
        self.say(problem, "bad")

    def draw(self, width: int, height: int) -> list[Line]:
        self._size = (max(width, layout.LEAST_WIDTH), max(height, layout.LEAST_HEIGHT))
        return layout.draw(self, width, height)


def _press_on_the_board(desk: Desk, key: str) -> None:
    selector, state = desk.selector, desk.state
    if key in DIGITS:
        selector.type_digit(key, state.aircraft, has_paused=desk.slips.has_paused)
    elif key == "backspace":
        selector.retype(selector.digits[:-1], state.aircraft)
    elif key == "escape":
        selector.choose(selector.number)
    else:
        digits = selector.digits
        selector.finish(state.turn)
        _refuse_a_misreading(desk, digits, key)
        if key == " ":
            return
        if digits and selector.unknown and not digits.isdecimal():
            raise _not_a_selection(digits)
        if key == "enter":
            _end_a_number(desk, digits)
        elif key in JOINERS and digits:
            if selector.unknown:
                raise Refusal(f"There is no aircraft {digits}.")
            selector.retype(digits + key, state.aircraft)
        else:
            desk.has_just_rolled = False
            keymap.press(desk, key)


def _not_a_selection(typed: str) -> Refusal:
    problem = f"{quoted(typed)} is not a run like 11-16 or a list like 11,13, of stands in this game."
    first, _, rest = typed.partition("-")
    if first.isdecimal() and len(rest) < 2:
        return Refusal(f"{problem} To clear a hit, type {first}h-1⏎. To go down a level, type {first}v-⏎.")
    return Refusal(problem)


def _end_a_number(desk: Desk, digits: str) -> None:
    if digits and desk.has_just_rolled:
        # The 14 of "25c14⏎" was meant as a die, and must not put aircraft 14 in hand.
        desk.selector.choose(None)
        ignored = f"No die was asked for, so {digits} was ignored."
        if desk.message and desk.is_refusing and "No die" not in desk.message.text:
            raise Refusal(f"{desk.message.text} {ignored}")
        if desk.game.dice == "app":
            raise Refusal(f"{ignored} The app rolled: C or t asks for a player's dice.")
        raise Refusal(ignored)
    if digits and desk.selector.unknown:
        raise Refusal(f"There is no aircraft {digits}.")


def _refuse_a_misreading(desk: Desk, digits: str, key: str) -> None:
    """An entry that needs no Enter is done at its last key. What comes next may show that it was meant otherwise."""
    ending, stands = desk.ending, {str(number) for number in desk.state.aircraft}
    if ending is None:
        return
    if key in ending.spare_keys and not digits:
        raise Refusal(f"That was done without '{key}'.")
    if ending.is_choice and key == ending.key and not digits:
        raise Refusal(f"That was done at the first '{key}'.")
    if ending.key in DIGITS and key != "enter" and ending.key + digits in stands and digits not in stands:
        # "25e31h2⏎", with the engine left out.
        doubt = f"The {ending.key} may have belonged to aircraft {ending.key}{digits}"
    elif ending.key in ("+", "-") and key == "enter" and digits and digits not in stands:
        doubt = f"'{ending.key}{digits}' looks like hits, which are typed after h"
    elif ending.key == "f" and key in ("enter", " ") and digits:
        doubt = f"'f{digits}' looks like flak, which is a capital F"
    elif ending.key == "n" and ending.follows_a_roll and key == "enter" and not digits:
        doubt = "'n⏎' looks like an answer, and none was asked for"
    else:
        return
    whose_go = desk.whose_go
    desk.game.retract()
    desk.follow_play(whose_go)
    raise Refusal(f"{doubt}, so nothing was done.")
