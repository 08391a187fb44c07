"""Every game can end."""

from random import Random

import pytest

from tests.table import GAMES, set_up


@pytest.mark.parametrize("game", GAMES)
def test_play_stops_at_the_end_until_it_is_undone(new, game):
    table = new(game)
    set_up(table.game, Random(1))
    number = table.json()["aircraft"][0]["number"]
    assert table.json()["ended"] is False
    assert "Time for tea" in table.do("end Time for tea")
    assert table.reopened().json()["ended"] is True
    for command in ("next", f"crit {number}", f"alt {number} up", "end"):
        table.refuses(command, "The game is over")
    table.do("undo")
    assert table.json()["ended"] is False


def test_notes_and_corrections_go_on_after_the_end(new):
    table = new("ploesti-low", "hits 25 2")
    assert "A draw, with honour" in table.do("end A draw, with honour")
    table.do("note Tea", "player 25 Red", "engine 25 1 out", "mark 26 lost", "amend 1 hits 25 3")
    assert (table[25]["hits"], table[25]["engines_out"], table.json()["ended"]) == (3, [1], True)


def test_a_game_that_has_not_begun_cannot_end(new):
    new("ploesti-raid").refuses("end", "has not begun")
