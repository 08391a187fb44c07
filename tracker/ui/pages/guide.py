"""The guided game: a real game, with a few lines that say what to type next.

The guide takes no key and changes nothing. It reads what is on the desk, so its advice still fits after a wrong key.
"""

import re
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from tracker.engine.dialogue import why_not
from tracker.files.disk import make_folder
from tracker.files.paths import games_folder, unused_path
from tracker.journal.creation import create_game
from tracker.journal.game import Game
from tracker.model.errors import Refusal
from tracker.model.log import Logged
from tracker.model.state import Aircraft
from tracker.ui.entry.desk import LEAVE_GUIDE_KEY, Desk
from tracker.ui.entry.dice_prompt import DicePrompt
from tracker.ui.entry.slips import Until
from tracker.ui.pages.files import require_saved
from tracker.ui.pages.logbook import Logbook
from tracker.ui.toolkit.hints import hint, key_label
from tracker.ui.toolkit.menu import Menu
from tracker.ui.toolkit.prompt import Prompt
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Line, Span, fit, spread, tinted, wrap

SEED = 1
"""With it the first shot, which the app rolls, hits and does no more."""
_LEAST_TEXT_LINES = 2
_JOINED = "·"
_STRAYED = "That is not what this step needs, but no harm is done. Press {Esc} to go back to it."
_NOBODY_LEFT = "No aircraft is left that can do this step. Press {u} to undo until one can."


def start(desk: Desk) -> None:
    """Its file is kept apart from the real games, so that the first screen never lists it."""
    require_saved(desk)
    if desk.phones:
        raise Refusal("The players' phones would follow you into the guided game. First turn them off: @ and then o.")
    make_folder(folder := games_folder().parent / "practice")
    path = unused_path(folder / "first-game.jsonl")
    create_game(str(Path(__file__).with_name("guided-game.toml")), path, seed=SEED)
    desk.take_up(Game(path, write=True))
    desk.guide = Guide(desk)


class _Step(NamedTuple):
    title: str
    advice: Callable[[], str]
    """What to type is in braces."""
    is_done: Callable[[], bool]


class Guide:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._at, self._began_after = desk, 0, 0
        self._steps = (
            _Step("Shoot", self._shoot, lambda: any(self._new("shoot"))),
            _Step("A player's dice", self._shoot_with_dice, lambda: any(map(_has_typed_dice, self._new("shoot")))),
            _Step("A fire comes due", self._roll_for_fire, lambda: any(map(_has_dice, self._new("next")))),
            _Step("Make a mistake", self._mistype, lambda: any(self._new("hits"))),
            _Step("Undo it", self._undo, lambda: all(each.id != self._began_after for each in self._standing())),
            _Step("Correct the past", self._correct, lambda: any(self._new("amend")) or any(self._new("strike"))),
            _Step("End the game", self._end, self._is_over),
            _Step("The write-up", self._write_up, lambda: desk.job == "O" and bool(desk.modes)),
            _Step("That is all", self._close, lambda: False),
        )

    def follow(self) -> None:
        while self._steps[self._at].is_done():
            self._at, self._began_after = self._at + 1, max((each.id for each in self._standing()), default=0)

    def lines(self, width: int) -> list[Line]:
        step = self._steps[self._at]
        title = [Span(f" Guided game, step {self._at + 1} of {len(self._steps)}: ", "title"), Span(step.title, "bold")]
        pieces = re.split(r"\{(.*?)\}", self._advice())
        # What is to be typed stays on one line.
        told = [Span(each.replace(" ", _JOINED), "typed") if at % 2 else Span(each) for at, each in enumerate(pieces)]
        text = [
            [span._replace(text=span.text.replace(_JOINED, " ")) for span in line]
            for line in wrap([Span(" "), *told], width, 1)
        ]
        text += [[]] * (_LEAST_TEXT_LINES - len(text))
        heading = spread(title, hint(key_label(LEAVE_GUIDE_KEY), "leaves the guide "), width)
        return [tinted(fit(line, width)) for line in (heading, *text)]

    def _advice(self) -> str:
        desk = self._desk
        if desk.slips.until is Until.PROSE_ENDS:
            return "Hitbox is skipping the rest of an entry that it refused. Press {Esc} to go on."
        if self._is_over() and self._at < [each.advice for each in self._steps].index(self._end):
            return _STRAYED if desk.modes else "The game has ended too soon. Press {u} to undo until it goes on."
        return self._steps[self._at].advice()

    # What is on the desk

    def _is_over(self) -> bool:
        return self._desk.game.rules.is_over(self._desk.state)

    def _standing(self) -> list[Logged]:
        return self._desk.view.log()

    def _new(self, word: str) -> Iterator[Logged]:
        """The actions of that command since this step began."""
        return (each for each in self._standing() if each.id > self._began_after and each.command.split()[0] == word)

    def _flying(self, role: str, first: int) -> list[Aircraft]:
        """Each step begins with another of them, so that one's fate does not stand in the next one's way."""
        flying = [each for each in self._desk.game.rules.flying(self._desk.state) if each.sheet.role == role]
        return flying[first:] + flying[:first]

    def _asking(self, key: str, kind: type, number: int | None = None) -> bool:
        """Whether the open question is of that kind, and from that key for that aircraft."""
        desk = self._desk
        return desk.job == key and isinstance(desk.modes[-1], kind) and number in (None, desk.selector.number)

    def _dice(self, by_sides_and_count: dict[tuple[int, int], str]) -> str:
        mode = self._desk.modes[-1]
        if not isinstance(mode, DicePrompt) or not (need := mode.action.need):
            return _STRAYED
        if not need.sides:
            return f"Hitbox cannot see the table, so it asks. Answer {{{need.options[-1]}⏎}}"
        if advice := by_sides_and_count.get((need.sides, need.still_to_throw)):
            return advice
        return (
            "Press {⏎} to enter it."
            if mode.typed
            else "Hitbox asks for a die. Type it, or press {Space} to have it rolled."
        )

    # The steps

    def _fire(self, first: int, on_the_board: str, at_the_prompt: str, dice: dict[tuple[int, int], str]) -> str:
        desk = self._desk
        pairs = (
            (a.number, b.number) for a, b in product(self._flying("fighter", first), self._flying("bomber", first))
        )
        open_ = (
            pair for pair in pairs if not why_not(desk.hand, desk.game.read("shoot {} {} range 3".format(*pair))[0])
        )
        if not (pair := next(open_, None)):
            return _STRAYED if desk.modes else _NOBODY_LEFT
        named = {"SHOOTER": str(pair[0]), "TARGET": str(pair[1])}
        if not desk.modes:
            text = on_the_board
        elif self._asking("g", Prompt, pair[0]):
            text = at_the_prompt
        elif self._asking("g", Menu, pair[0]):
            text = "Hitbox doubts that shot. Press {!} to fire all the same."
        else:
            text = self._dice(dice)
        return re.sub("|".join(named), lambda found: named[found[0]], text)

    def _shoot(self) -> str:
        return self._fire(
            0,
            "Each model has a number on its stand. Fighter SHOOTER attacks: type {SHOOTER} to pick it, "
            "and then {g} for guns.",
            "It fires at bomber TARGET from three hexes. Type {TARGET 3⏎} with the space. ⏎ is the Enter key.",
            {},
        )

    def _needs_table_dice(self, before: str = "") -> str:
        if self._desk.game.dice == "table":
            return ""
        return (
            _STRAYED
            if self._desk.modes
            else f"{before}Players like to roll their own dice: press {{t}} for table dice."
        )

    def _shoot_with_dice(self) -> str:
        return self._needs_table_dice("The app rolled, and the log shows what came of it. ") or self._fire(
            1,
            "From now on Hitbox asks you for each die. Fighter SHOOTER attacks: type {SHOOTER} and then {g}",
            "It fires at bomber TARGET from three hexes: type {TARGET 3⏎}",
            {
                (10, 3): "Its player rolls three d10s, and calls out 2, 7 and 7. Type {2 7 7⏎}",
                (20, 1): "Doubles are a critical hit, so he rolls a d20. It shows 11: type {11⏎}",
            },
        )

    def _roll_for_fire(self) -> str:
        desk, bombers = self._desk, self._flying("bomber", 1)
        if advice := self._needs_table_dice():
            return advice
        if burning := [each.number for each in bombers if "burning" in each.conditions]:
            if not desk.modes:
                return f"Bomber {burning[0]} is on fire, and you need not remember that. Press {{n}} for the next turn."
            if self._asking("n", Menu):
                return "Hitbox first offers what was left unfinished. Press {y} to go on."
            return self._dice({(10, 1): "The fire's roll has come due by itself. Its player rolls a 9: type {9⏎}"})
        if desk.modes:
            return self._dice({(20, 1): "The player rolls 11, which is a fire: type {11⏎}"})
        if not bombers:
            return _NOBODY_LEFT
        return f"Nothing is burning yet. Give a bomber a critical hit: type {{{bombers[0].number}}} and then {{c}}"

    def _mistype(self) -> str:
        desk, bombers = self._desk, self._flying("bomber", -1)
        if not desk.modes and not bombers:
            return _NOBODY_LEFT
        if not desk.modes:
            number = bombers[0].number
            return f"Hits can also be marked by hand. Give {number} two: type {{{number}}} and then {{h}}"
        return "You mean 2, but your finger slips. Type {20⏎}" if self._asking("h", Prompt) else self._dice({})

    def _undo(self) -> str:
        return _STRAYED if self._desk.modes else "Press {u} to take those hits back. You can undo any number of steps."

    def _correct(self) -> str:
        desk = self._desk
        shots = [each for each in self._standing() if re.fullmatch(r"shoot \d+ \d+ range \d", each.command)]
        if not shots:
            return self._shoot()
        shot, mode = shots[-1], desk.modes[-1] if desk.modes else None
        _, shooter, *_, was = shot.command.split()
        right = 1 if was == "2" else 2
        if mode is None:
            return (
                f"A player objects: {shooter} fired at range {right}, not {was}. Play has gone on since then. "
                "Press {l} (a small L) for the full log."
            )
        if isinstance(mode, Logbook):
            if not mode.chosen or mode.is_narrowed:
                return _STRAYED
            if mode.chosen.id == shot.id:
                return "That is the shot. Press {c} to correct it."
            return f"Press {{{'↑' if mode.chosen.id > shot.id else '↓'}}} until {shooter}'s shot is lit, or click it."
        if self._asking("l", Prompt) and mode.typed.rstrip("0123456789") == shot.command[:-1]:
            return f"Change the range: press {{Backspace}} and type {{{right}⏎}}"
        if isinstance(mode, Reader) and mode.action:
            return (
                "Hitbox has played on from there with the same dice, and lists what will differ. Press {⏎} to accept."
            )
        return self._dice({})

    def _end(self) -> str:
        if not self._desk.modes:
            return "The books are right again. The evening is over: press capital {X} to end the game."
        return "You could type who won. For now, just press {⏎}" if self._asking("X", Prompt) else _STRAYED

    def _write_up(self) -> str:
        return _STRAYED if self._desk.modes else "Press the capital letter {O} to read the game's write-up."

    def _close(self) -> str:
        if self._desk.modes:
            saving = "Enter would save this as a web page, to post. Press {Esc} to close it."
            return saving if self._asking("O", Reader) else _STRAYED
        return "In any game, ? shows these keys and Ctrl+P finds every other job. Press {Ctrl+G} to choose a real game."


def _has_dice(action: Logged) -> bool:
    return any(entry.faces for entry in action.entries)


def _has_typed_dice(action: Logged) -> bool:
    return any(not all(entry.by_app) for entry in action.entries)
