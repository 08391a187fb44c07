"""WAAGH!'s keys, and its scoreboard in place of the roster."""

from collections.abc import Callable, Sequence
from functools import partial

from tracker.engine.command import Command
from tracker.games.waagh import goes, gun_keys, panes, rounds, turns
from tracker.games.waagh.commands import Event, Lap, SetLevel, SetScore
from tracker.games.waagh.rounds import rules_on
from tracker.journal.view import View
from tracker.ui import keymap
from tracker.ui.entry import aircraft
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import perform
from tracker.ui.entry.game_screen import GameScreen, Job, Key
from tracker.ui.entry.offers import offer
from tracker.ui.entry.selection import perform_on_all, selected, stands_of
from tracker.ui.keymap import is_before_start, is_under_way
from tracker.ui.toolkit.menu import Item, Menu
from tracker.ui.toolkit.prompt import Prompt
from tracker.ui.toolkit.text import Line
from tracker.views.card import Card

_STEPS = {"+": "up", "-": "down"}


def _for_the_pilot(command: Callable[[int], Command], desk: Desk) -> None:
    perform(desk, command(desk.aircraft.number))


def _level(desk: Desk, step: str = "") -> None:
    planes = selected(desk)
    stands = stands_of(planes)

    def set_to(text: str) -> None:
        perform_on_all(desk, SetLevel.completed(_STEPS.get(text, text), pilots=stands))

    if step:
        set_to(step)
        return
    if stands.is_one:
        desk.game.rules.require_in_play(desk.state, planes[0])
    desk.open(Prompt(desk, f"Level of {stands}", set_to, advice=[("3", "a level"), ("+ -", "up, down")]))


def _add_pilot(desk: Desk) -> None:
    aircraft.choose_type(desk, lambda sheet: sheet.ruling, _ask_name)


def _ask_name(desk: Desk, klan: str) -> None:
    label = f"Name of pilot {aircraft.free_stand(desk)} ({desk.game.rules.book.aircraft[klan].label or klan})"
    advice = [("7 Name", "gives him stand 7 instead")]
    desk.open(Prompt(desk, label, partial(aircraft.add, desk, klan), advice=advice, is_prose=True))


def _correct_score(desk: Desk) -> None:
    plane = desk.aircraft

    def ask(part: str) -> None:
        def accept(text: str) -> None:
            perform(desk, SetScore.completed(text, pilot=plane.number, part=part))

        desk.open(Prompt(desk, f"{plane.number}'s {part}", accept))

    score = rules_on(desk).score(plane)._asdict()
    items = [Item(part[0], part, partial(ask, part), f"now {value}") for part, value in score.items()]
    desk.open(Menu(desk, f"{plane.title}: correct", items))


def _hinted(key: str, title: str, run: Callable[[Desk], None], hint: str, topic: str) -> tuple[Key, Key]:
    """It is hinted only while the pilot can do it. Otherwise it says why he cannot."""
    return Key(key, title, run, hint, goes.can(topic)), Key(key, title, run, when=is_under_way)


class WaaghScreen(GameScreen):
    keys = (
        *keymap.RESUME,
        Key("A", "Add a pilot", _add_pilot, "add", is_before_start),
        Key("n", "Start the game", partial(perform, command=turns.Start()), "start", is_before_start),
        *_hinted("m", "Move, take off or land", goes.move, "move", "move"),
        *_hinted("f", "Fire the front gun", partial(goes.fire, "front"), "fire", "front"),
        *_hinted("F", "Fire the rear gun", partial(goes.fire, "rear"), "rear", "rear"),
        Key("g", "Fire any gun, with its chances", gun_keys.shoot, when=is_under_way),
        *_hinted("s", "Throw a snake", partial(offer, "snake"), "snake", "snake"),
        *_hinted("z", "Pass this pilot's move or shots", goes.pass_, "pass", "pass"),
        Key("S", "Pass the laptop round for secret cards", rounds.note_all, "cards", is_under_way),
        Key("n", "Begin the next turn", goes.next_turn, "next turn", is_under_way),
        *keymap.UNDO,
        *keymap.CRITICALS,
        Key("p", "Note one pilot's card in secret", rounds.note_one, "note card", is_under_way),
        Key("p", "Note one pilot's card in secret", rounds.note_one),
        Key("e", "Draw an event card", partial(_for_the_pilot, Event)),
        Key("j", "Count a lap", partial(_for_the_pilot, Lap)),
        Key("w", "Correct the score", _correct_score, job=Job.CORRECT),
        *keymap.END,
        Key("+", "Up a level", partial(_level, step="up"), job=Job.CORRECT),
        Key("-", "Down a level (after a stand number, v-⏎)", partial(_level, step="down"), job=Job.CORRECT),
        Key("v", "Set the level", _level, job=Job.CORRECT),
        *keymap.AIRCRAFT,
        Key("A", "Add a pilot", _add_pilot, job=Job.ROSTER),
        *keymap.GENERAL,
    )
    example = "2m moves pilot 2."

    def top_height(self, view: View, share: int, body: int) -> int:
        """Every pilot is shown, on two lines each if there is room."""
        count = len(view.state.aircraft)
        return max(min(share, max(count * 2 + 6, 14)), min(count + 4, body - 5))

    def after(self, desk: Desk, command: Command) -> None:
        goes.after(desk, command)

    def rows(self, view: View, width: int, height: int) -> list[list[int]]:
        return [[plane.number] for plane in panes.listed(view)]

    def roster(self, view: View, chosen: Sequence[int], outlook: str, width: int, height: int) -> list[Line]:
        return panes.scoreboard(view, chosen, width, height)

    def details(self, card: Card, odds: str, width: int, height: int) -> list[Line]:
        return panes.plane(card, odds, width, height)


SCREEN = WaaghScreen
