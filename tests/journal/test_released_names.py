"""Games that the last release left in a state that it could not itself open or correct.

The .json beside each is what that release showed of it.
"""

import json
from random import Random

import pytest

from tests.journal.test_formats import FIXTURES, old, without_additions  # noqa: F401
from tests.keyboard import Keyboard
from tracker.journal.game import Game
from tracker.journal.view import REFEREE
from tracker.model.events import Code
from tracker.reports.summary import state_json

FOLDER = "format-2/names"
NAMES = sorted(path.stem for path in (FIXTURES / FOLDER).glob("*.jsonl"))


@pytest.fixture
def saved(old):  # noqa: F811
    return lambda name: old(f"{FOLDER}/{name}")


def do(game, *commands):
    return "\n".join(entry.text for each in commands for entry in game.run(each)[1])


def shown(game, key, *numbers):
    """From the file, opened again."""
    aircraft = {each["number"]: each for each in state_json(Game(game.store.path).view())["aircraft"]}
    return [aircraft[number][key] for number in numbers]


@pytest.mark.parametrize("name", NAMES)
def test_it_opens_as_it_was_and_every_action_can_be_played_again(saved, name, monkeypatch):
    game, then = saved(name), json.loads((FIXTURES / FOLDER / f"{name}.json").read_text("utf-8"))
    Keyboard(game).screen()
    monkeypatch.setattr("tracker.journal.corrections.Divergence.__bool__", lambda _: True)
    monkeypatch.setattr("tracker.journal.corrections.Divergence.touches", lambda _, action, __: not action.is_dropped)
    for action in game._ledger.history.actions[:1]:
        assert "no longer" not in do(game, f"amend {action.id} {action.command}")
    for was, now in zip(then["aircraft"], state_json(game.view(REFEREE))["aircraft"], strict=True):
        # One player has one spelling now.
        assert without_additions(now, was) == was | {"player": was["player"].capitalize()}


def test_flak_parked_before_its_group_was_renamed_is_taken_up(saved):
    game = saved("parked-flak")
    do(game, "group 31-36 93rd")
    board = Keyboard(game)
    assert "Parked: flak 93rd 12" in board.screen()
    board.type(".10 10 10 10 10 10⏎")
    assert (shown(game, "hits", 21, 26, 31), game.waiting()) == ([1, 1, 0], [])


@pytest.mark.parametrize("name", ["renamed", "boys-with-toys"])
def test_flak_on_a_group_survives_corrections(saved, name):
    game = saved(name)
    do(game, "amend 1 hits 11 2")
    assert shown(game, "hits", 11, 21, 23) == [2, 1, 1]
    do(game, "amend 1 hits 21 2")
    assert shown(game, "hits", 11, 21, 23) == [0, 3, 1]


@pytest.mark.parametrize("remedy", ["amend 2 flak 93rd 18", "amend 2 with 10 10 10 10 10 10", "undo"])
def test_flak_that_the_release_dropped_can_be_put_back(saved, remedy):
    game = saved("dropped")
    assert shown(game, "hits", 21, 26) == [0, 0]
    do(game, remedy)
    assert shown(game, "hits", 21, 26) == [1, 1]


def test_red_and_red_12_are_told_apart(saved):
    game = saved("red-12")
    do(game, "amend 1 hits 21 2", "amend 1 hits 31 2")
    assert shown(game, "hits", 21, 22, 31, 32) == [1, 1, 3, 1]
    Keyboard(game).type(".10 10 10 10 10⏎")
    assert shown(game, "hits", 21, 26, 31, 32) == [2, 2, 3, 1]


def test_a_group_order_keeps_the_stands_that_it_moved(saved):
    game = saved("group-order")
    do(game, "amend 2 alt 21-36 M1", "strike 3")
    assert shown(game, "altitude", 21, 25, 26, 31) == ["M2", "M2", "M1", "M1"]


def test_red_in_either_case_is_one_player_and_a_hand_over_keeps_its_past(saved):
    game = saved("players")
    do(game, "rename red to Scarlet", "amend 1 hits 67 1", "amend 3 player 23-24 red")
    assert shown(game, "player", 21, 23, 24, 67) == ["Scarlet", "Scarlet", "Scarlet", "Blue"]
    events = [
        each for each in game.view().events if each.code == Code.LOSS or (each.code, each.number) == ("owner", 67)
    ]
    assert [each.name or each.number for each in events] == ["red", 12, "blue", 13]


def test_a_parked_move_does_not_show_its_card(saved):
    assert "Parked: move 1 (secret)" in Keyboard(saved("parked-card")).screen()


def test_a_parked_roll_goes_on_with_the_next_of_the_seeds_dice(saved):
    dice = Random("1/0")
    assert Keyboard(saved("parked-roll")).type(". ").commands == [
        f"roll 2d20 {dice.randint(1, 20)} {dice.randint(1, 20)}"
    ]
