"""A first-time user gets on without the manual."""

import re
from random import Random

import pytest

from tests.keyboard import Keyboard
from tests.table import GAMES, set_up
from tracker.engine.rules import read_rules
from tracker.rulebook.games import GAMES as SHIPPED
from tracker.rulebook.library import find_rules
from tracker.ui import keymap
from tracker.ui.entry.game_screen import screen_of
from tracker.ui.toolkit.hints import key_label


@pytest.mark.parametrize("game", SHIPPED, ids=lambda game: game.name)
def test_the_helps_first_page_holds_an_evening_and_names_only_real_keys(new, game):
    board = Keyboard(new(game.name).game).type("?")
    first = board.screen()
    assert all(text in first for text in ("Undo", "End the game", "Quit", "That is all for a first evening"))
    assert "Play a turn" not in first
    keys = {each.key for each in keymap.all_keys(board.session)}
    for examples, _ in screen_of(board.session).first_evening(board.session.hand):
        assert {example.lstrip("0123456789")[0] for example in examples.split("  ")} <= keys


@pytest.mark.parametrize("name", ["ploesti-high", "bomber-stream", "dawn-duel", "wood-and-wire"])
def test_the_helps_first_shot_can_be_typed_as_it_stands(new, name):
    board = Keyboard(new(name).game).type("?")
    keys, shooter, target = re.search(r"│ (.*⏎) +Shoot: (\d+) fires at (\d+)", board.screen()).groups()
    board.type(f"⎋{keys}⇥")
    assert board.commands[0].startswith(f"shoot {shooter} {target} range 3")


@pytest.mark.parametrize("is_under_way", [False, True])
@pytest.mark.parametrize("name", GAMES)
def test_the_help_goes_on_with_every_key_once(new, name, is_under_way):
    table = new(name)
    if is_under_way:
        set_up(table.game, Random(1))
    board = Keyboard(table.game).type("?")
    rest = board.screen(100, 200).partition("That is all")[2].partition("When a die is asked for")[0]
    for key, action in keymap.keys_now(board.session).items():
        assert rest.count(f"│ {key_label(key):<6} {action.title}") == 1


@pytest.mark.parametrize("game", SHIPPED, ids=lambda game: game.name)
def test_the_new_game_form_says_what_each_switch_means_at_80_by_24(game):
    screen = Keyboard(None).type(game.key).screen()
    for switch in read_rules(find_rules(game.name)).switches.values():
        assert switch.text in screen
    assert all(text in screen for text in ("Name", "Who rolls", "[ Start ]"))
