"""In a seeded game no two actions share dice, and no interruption changes an action's own."""

from random import Random

import pytest

from tests.keyboard import Keyboard
from tracker.journal.records import Origin
from tracker.journal.view import EVERYONE

ROLL = "d2d1000⏎"


@pytest.fixture
def table(new):
    return new("ploesti-high", "note begun", seed=7)


def stream(changes, count):
    """What every release has rolled for a script's action after that many changes."""
    random = Random(f"7/{changes}")
    return [str(random.randint(1, 1000)) for _ in range(count)]


def faces(table):
    return [
        face for command in Keyboard(table.game).commands if command.startswith("roll") for face in command.split()[2:]
    ]


def test_a_script_rolls_what_it_always_has(table):
    table.do("dice app", "roll 2d1000", "roll 3d1000 with 5 roll", "undo", "roll d1000")
    assert faces(table) == stream(1, 2) + stream(4, 1)


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("between", ["", "11h1⏎", "11h1⏎u"])
def test_parking_changes_no_die(table, between, restarts):
    Keyboard(table.game).type(f"{ROLL}roll⏎.").type(between)
    Keyboard((table.reopened() if restarts else table).game).type(". ")
    assert faces(table) == stream(1, 2)


def test_a_restart_in_mid_action_changes_no_die(table):
    Keyboard(table.game).type(f"{ROLL}roll⏎")
    Keyboard(table.reopened().game).type(" ")
    assert faces(table) == stream(1, 2)


@pytest.mark.parametrize("pause", ["", ".."])
def test_a_die_that_was_taken_back_is_not_rolled_again(table, pause):
    Keyboard(table.game).type(f"{ROLL}roll⏎⌫{pause} ")
    assert faces(table) == stream(1, 3)[1:]


def test_actions_that_wait_together_have_their_own_dice(table):
    Keyboard(table.game).type(f"{ROLL}roll⏎.{ROLL}roll⏎.{ROLL} .1 . ")
    assert len(set(faces(table))) == 6


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("begun", ["", "roll⏎"])
def test_a_players_action_has_other_dice_than_the_open_prompt(table, begun, count):
    board = Keyboard(table.game).type(ROLL + begun)
    command = table.game.read(f"roll {count}d1000")[0]
    action = table.game.begin_request(command, EVERYONE, Origin("Ann", "request-1"), ())
    action.advance(rolls_the_rest=True)
    action.finish()
    board.type(" ")
    assert len(set(faces(table))) == 2 + count


@pytest.mark.parametrize("tried", ["roll⏎⎋", "roll⏎..⌫⌫", "roll 5000⏎⎋"])
def test_cancelling_and_asking_again_gives_the_same_dice(table, tried):
    Keyboard(table.game).type(ROLL + tried).type(f"{ROLL} ")
    assert faces(table) == stream(1, 2)


def test_a_script_that_asks_again_after_a_kill_gets_the_same_dice(table):
    Keyboard(table.game).type(f"{ROLL}roll⏎")
    table.reopened().do("roll 2d1000 with roll roll")
    assert faces(table) == stream(1, 2)


def test_a_corrections_own_dice_follow_from_the_seed_and_do_not_repeat(new):
    def rolled():
        table = new("ploesti-high", "roll d1000 with 1", seed=7)
        return [table.do("amend 1 with roll") and faces(table)[0] for _ in range(3)]

    assert rolled() == (once := rolled())
    assert len(set(once)) == 3
