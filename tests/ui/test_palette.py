"""Ctrl+P finds every job by a referee's own words."""

import re
import webbrowser
from pathlib import Path
from random import Random

import pytest

from tests.keyboard import Keyboard
from tests.table import GAMES, set_up
from tracker.ui import keymap


def first_found(board):
    return re.search(r"│ > (.*)│", board.screen(140))[1]


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize(
    ("words", "job"),
    [
        ("save", "Save: see where"),
        ("save the game", "Save"),
        ("score", "Score and victory"),
        ("scores", "Score and victory"),
        ("victory", "Score and victory"),
        ("who is winning", "Score and victory"),
        ("next mission", "next mission|On to the target"),
        ("load", "Open"),
        ("open a file", "Open a file"),
        ("change side", "which side"),
        ("make a note", "Write a note"),
        ("roll a die", "Free roll"),
        ("chance to hit", "Odds"),
        ("start again", "start another game"),
        ("big screen", "phones"),
        ("new player arrived", "who flies it|Add a pilot"),
        ("wrong target", "Full log"),
        ("email results", "Write the game up"),
        ("bail out", "a condition"),
        ("print", "Handouts"),
        ("report", "Write the game up"),
        ("how do I fix an earlier mistake", "Full log"),
        ("shoot", "Shoot|Fire any gun"),
        ("real dice", "app and table dice"),
        ("wifi", "phones"),
        ("new scenario", "New scenario"),
    ],
)
def test_a_job_is_found_first_by_everyday_words(new, name, words, job):
    assert re.search(job, first_found(Keyboard(new(name).game).type(f"⌘{words}")))


@pytest.mark.parametrize("name", GAMES)
def test_every_key_is_found_by_its_own_title(new, name):
    game = new(name).game
    set_up(game, Random(1))
    board = Keyboard(game)
    for key, offer in keymap.keys_now(board.session).items():
        assert key == "ctrl+p" or offer.title in first_found(board.type(f"⎋⌘{offer.title.replace('⏎', '')}"))


def test_a_job_that_must_wait_says_for_what(new):
    assert "X ends the game" in Keyboard(new("ploesti-high").game).type("⌘next mission⏎").screen()
    assert "n starts it" in Keyboard(new("ploesti-raid").game).type("⌘shoot⏎").screen()


def test_words_that_find_nothing_are_answered(new):
    assert "No job has those words" in Keyboard(new("ploesti-high").game).type("⌘weather").screen()


def test_saving_says_where_the_game_is(new):
    table = new("ploesti-high")
    assert str(table.path) in Keyboard(table.game).type("⎙").screen(400)


def test_the_score_is_found_where_its_key_throws_a_snake(new):
    table = new("waagh", "add 1 goffs Grim", "add 2 goffs", "start with 6 6 1 1", "score 1 vp 3")
    board = Keyboard(table.game).type("⌘score")
    assert first_found(board).split()[0] == "Score"
    assert re.search("Grim.*points", board.type("⏎").screen())


def test_a_game_without_points_shows_its_players_and_aims(new):
    table = new("ploesti-high", "player 67 Red", "hits 25 24 by 67")
    screen = Keyboard(table.game).type("s").screen()
    assert all(text in screen for text in ("US 29 flying, 1 lost", "Red: 1 kill", "Axis: Shoot the bombers down"))


@pytest.mark.parametrize("page", "?lUb")
def test_it_opens_from_a_page_that_is_only_read(new, page):
    assert Keyboard(new("ploesti-high").game).type(f"{page}⌘next turn⏎").commands == ["next"]


def test_it_leaves_a_question_open(new):
    assert Keyboard(new("ploesti-high").game).type("25h⌘2⏎").commands == ["hits 25 2"]


def test_the_first_screen_finds_its_own_entries_and_says_where_the_rest_are():
    assert "New game: Dawn Duel" in Keyboard(None).type("⌘dawn⏎").screen()
    assert "Start a game or resume one first" in Keyboard(None).type("⌘handouts⏎").screen()


def test_the_write_up_is_read_then_saved_then_opened(new, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    board = Keyboard(new("ploesti-high", "note A [b]fine[/b] day", "hits 25 24 by 67").game)
    assert "Nothing has been written" in board.type("⊙").screen()
    assert all(text in board.type("⎋O").screen() for text in ("B-24 no. 25", "A [b]fine[/b] day"))
    board.type("⏎⏎⊙")
    assert opened == [Path("game-0-write-up.html").absolute().as_uri()]


def test_a_file_is_replaced_only_after_a_yes(new):
    (out := Path("game-0-turn-1.html")).write_text("mine")
    board = Keyboard(new("ploesti-high").game).type("E⏎⏎")
    assert out.read_text() == "mine"
    board.type("⏎y")
    assert "Ploesti" in out.read_text("utf-8")
    assert not board.session.modes
