"""What the key machine holds: the game, the aircraft in hand, the open modes and the message."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

from tracker.engine.questions import Hand
from tracker.files import preferences
from tracker.journal.game import Game
from tracker.journal.view import View, Viewer, viewer_for
from tracker.model.errors import Refusal
from tracker.model.state import State
from tracker.ui.entry.selector import Selector
from tracker.ui.entry.slips import Slips
from tracker.ui.toolkit.mode import Mode, ModeStack
from tracker.ui.toolkit.text import Line, Span
from tracker.views.hazard_odds import Background, HazardOdds

LEAVE_GUIDE_KEY, OPEN_KEY = "ctrl+g", "ctrl+o"
"""These work whatever is open."""


class Ending(NamedTuple):
    """The key at which the last entry was done, when that was not Enter."""

    key: str
    is_choice: bool = False
    follows_a_roll: bool = False
    spare_keys: tuple[str, ...] = ()
    """Keys that usually come next, and were not needed this time."""


class Phones(Protocol):
    """What the screen needs of the phones while they are on."""

    def follow_game(self) -> None: ...
    def changed(self) -> None: ...
    def accept_next(self) -> None: ...
    def undecided_lines(self) -> list[Line]: ...
    def badge(self) -> Line: ...
    def waiting_lines(self, width: int) -> list[Line]: ...


class Guide(Protocol):
    """What the screen needs of the guided game."""

    def follow(self) -> None: ...
    def lines(self, width: int) -> list[Line]: ...


class Desk(ModeStack):
    def __init__(self, background: Background, *, secrets: bool = False) -> None:
        self.background, self.shows_secrets = background, secrets
        self.theme = preferences.load().theme
        super().__init__()
        self.message: Span | None = None
        self.is_refusing = False
        self.slips = Slips()
        self.ending: Ending | None = None
        self.refused_at_change: int | None = None
        """While this equals `changes`, the latest entry did nothing, and so there is nothing of it to undo."""
        self.has_just_rolled = False
        """Digits and Enter now are a die too many, not a stand number."""
        self.shows_whole_action = False
        """Until the next key, the log grows to hold all of the latest action."""
        self.log_scroll = 0
        """How many lines the wheel has taken the dice log back, until the next key."""
        self.selector, self.hazard_odds = Selector(), HazardOdds(background)
        self.phones: Phones | None = None
        self.guide: Guide | None = None
        self.listen_at: tuple[str | None, int | None] = (None, None)
        """The address and port for the phones, where the user has named them."""
        self.redraw: Callable[[], None] | None = None
        """Has the screen painted with no key pressed. There is none until the screen runs."""
        self.automatic_actions: set[int] = set()
        """The players' actions that needed no key, and so are not what the referee means by an undo."""
        self.playtest_form: dict[str, str] = {}
        """As it was last filled in, by label."""
        self.job = ""
        """The key of the latest job that was begun, by a key, a click or the palette."""
        self.last_written: Path | None = None
        self._game: Game | None = None

    @property
    def has_game(self) -> bool:
        return self._game is not None

    @property
    def game(self) -> Game:
        assert self._game is not None
        return self._game

    @property
    def viewer(self) -> Viewer:
        return viewer_for(self.shows_secrets)

    @property
    def view(self) -> View:
        return self.game.view(self.viewer)

    @property
    def state(self) -> State:
        return self.view.state

    @property
    def whose_go(self) -> int | None:
        return self.game.rules.whose_go(self.state)

    @property
    def changes(self) -> int:
        return self._game.changes if self._game else 0

    def take_up(self, game: Game) -> None:
        self.close()
        self._game, self.modes, self.hazard_odds = game, [], HazardOdds(self.background)
        self.selector, self.refused_at_change = Selector(), None
        self.selector.choose(min(self.state.aircraft, default=None))
        self.follow_play(None)
        self.automatic_actions, self.guide = set(), None
        if self.phones:
            self.phones.follow_game()

    def close(self) -> None:
        if self._game:
            self._game.close()

    def follow_play(self, whose_go_was: int | None) -> None:
        """In a game that has goes, put in hand the aircraft whose go it has just become."""
        whose_go, state = self.whose_go, self.state
        if whose_go is not None and whose_go != whose_go_was:
            self.selector.choose(whose_go)
        elif not state.aircraft.keys() >= {self.selector.number, *self.selector.several} - {None}:
            self.selector.choose(None)

    @property
    def hand(self) -> Hand:
        selector, view = self.selector, self.view
        state = view.state
        stands = tuple(number for number in selector.chosen if number in state.aircraft)
        named = selector.attacker_now(state.turn)
        attacker = int(named) if named.isdecimal() else named or None
        hand = Hand(self.game.rules, state, stands, None, selector.unknown, attacker, selector.kept_for)
        has_parked = bool(view.parked)
        return hand._replace(has_parked=has_parked, has_just_acted=selector.has_just_acted, recent=view.recent_commands)

    def begin_number(self, digit: str) -> None:
        self.selector.type_digit(digit, self.state.aircraft, has_paused=True)

    def begin_job(self, key: str, run: Callable[["Desk"], object]) -> None:
        self.job = key
        run(self)

    def accept_request(self) -> None:
        if self.phones is None:
            raise Refusal("The phones are off: @ turns them on.")
        self.phones.accept_next()

    def say(self, text: str, style: str = "good") -> None:
        self.message, self.is_refusing = Span(text, style), False

    def refuse(self, text: str) -> None:
        self.say(text, "bad")
        # A form's refusal is answered in the form, and may tell of a secret plan, so it goes with the next key.
        self.is_refusing = not (self.modes and self.modes[-1].takes_text)
        self.refused_at_change = self.changes


class DeskMode(Mode):
    """A mode that needs the game."""

    desk: Desk
