"""The guided game, played by someone who knows only what it tells him."""

import re
from random import Random
from unittest.mock import Mock

import pytest

from tests.keyboard import Keyboard

WRITTEN = {"Esc": "⎋", "Space": " ", "Backspace": "⌫", "Ctrl+G": "⏏"}
WRONG = [*"0123456789" * 2, *"abcdefghijklmnoprstuvwxyzACDFHIJKLQRSUVXYZ*+-/;.:(# ", *"⏎⎋⌫⇥↑↓←→⌘" * 2, "…"]
ENTRIES = ["11h24⏎", "12h24⏎", "13xy", "61h6⏎", "X⏎", "62g12 3⏎.", "12f", "uuu", "t", "61DUS⏎", "11vH6⏎", "61vL1⏎"]


@pytest.fixture
def board():
    board = Keyboard(None).type("⏎")
    yield board
    board.session.close()


def step(board):
    return int(re.search(r"Guided game, step (\d) of 9", board.screen())[1])


def told_to_type(board):
    """The keys that are lit in the guide's lines."""
    lines = board.session.draw(80, 24)
    assert len(lines) == 24
    assert len(board.session.guide.lines(80)) == 3
    return "".join(WRITTEN.get(span.text, span.text) for line in lines for span in line if "typed" in span.style)


def follow(board, most):
    typed = []
    while board.session.guide:
        assert len(typed) < most, board.screen()
        typed.append(told_to_type(board))
        board.type("…".join(typed[-1]))
    return typed


def test_it_is_played_through_from_a_new_users_first_screen(board):
    typed = follow(board, 30)
    assert typed == [
        *("61g", "11 3⏎"),
        *("t", "62g", "12 3⏎", "2 7 7⏎", "11⏎"),
        *("n", "9⏎"),
        *("13h", "20⏎", "u"),
        *("l", "↑", "↑", "c", "⌫2⏎", "⏎"),
        *("X", "⏎", "O", "⎋", "⏏"),
    ]
    cards = board.session.view.cards
    # From two hexes the 2 hits too. The 7s are a critical hit, whose 11 is a fire, and a 9 engulfs it.
    assert (cards[12].hits, cards[13].hits, cards[12].lost_to) == (1, 0, 62)
    assert "New scenario" in board.screen()


def test_its_write_up_tells_the_game(board):
    while step(board) < 9:
        board.type(told_to_type(board))
    assert all(text in board.screen() for text in ("Write-up", "no. 12", "Red"))


def test_a_stray_letter_at_a_die_is_not_a_dead_end(board):
    assert told_to_type(board.type("t61cz")) == "⏎"


def test_it_waits_for_each_step(board):
    assert step(board.type("13h2⏎d⏎nu?")) == 1
    assert told_to_type(board) == "⎋"


@pytest.mark.parametrize("seed", range(25))
def test_it_can_be_finished_after_any_wrong_keys(board, seed):
    random = Random(seed)
    for _ in range(random.randrange(1, 22)):
        board.type(told_to_type(board))
        if random.random() < 0.3:
            board.type(random.choice([*ENTRIES, *("".join(random.choices(WRONG, k=6)) for _ in ENTRIES)]))
        if not board.session.guide:
            return
    follow(board, 120)


@pytest.mark.parametrize("keys", ["", "61g", "t61g11 3⏎4", "l", "?", "M"])
def test_it_is_left_from_anywhere(board, keys):
    screen = board.type(keys).click("leaves the guide").screen()
    assert ("Guided game, step" in screen, "New scenario" in screen) == (False, True)
    assert "Guided game" not in board.type("h⏎").screen()


def test_leaving_it_loses_no_scenario_that_is_being_written(board):
    screen = board.type("MMine⏏").screen()
    assert ("Guided game, step" in screen, "Mine" in screen) == (False, True)


def test_it_does_not_take_the_players_phones_with_it(new):
    board = Keyboard(game := new("ploesti-high").game)
    board.session.phones = Mock(**{"badge.return_value": [], "waiting_lines.return_value": []})
    assert "First turn them off" in " ".join(board.type("G?").screen().split())
    assert board.session.game is game


def test_it_comes_first_only_until_there_is_a_real_game(board):
    board.session.close()
    again = Keyboard(None)
    assert ("> ?  A guided first game" in again.screen(), "Resume" in again.screen()) == (True, False)
    again.type("h⏎").session.close()
    later = Keyboard(None)
    assert "> 1  ploesti-high" in later.screen()
    assert step(later.type("?")) == 1
    later.session.close()
