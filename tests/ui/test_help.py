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


@pytest.mark.parametrize("is_under_way", [False, True])
@pytest.mark.parametrize("name", GAMES)
def test_the_help_opens_with_six_keys_and_has_every_other_once(new, name, is_under_way):
    table = new(name)
    if is_under_way:
        set_up(table.game, Random(1))
    board = Keyboard(table.game).type("?")
    first = board.screen().partition("All you need to begin")[2].partition("Play a turn")[0]
    keys = re.findall(r"^│ (\S) ", first, re.MULTILINE)
    assert (len(keys), "n" in keys) == (6, True)
    whole = board.screen(100, 200).partition("When a die is asked for")[0]
    for key, action in keymap.keys_now(board.session).items():
        assert whole.count(f"│ {key:<6} {action.title}") == 1


@pytest.mark.parametrize("game", SHIPPED, ids=lambda game: game.name)
def test_the_new_game_form_says_what_each_switch_means_at_80_by_24(game):
    screen = Keyboard(None).type(game.key).screen()
    for switch in read_rules(find_rules(game.name)).switches.values():
        assert switch.text in screen
    assert all(text in screen for text in ("Name", "Who rolls", "[ Start ]"))
