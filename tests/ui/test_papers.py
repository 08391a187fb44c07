"""The mission, the handouts and the write-up, from the keys."""

import json
from pathlib import Path

import pytest

from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN

RAID = (US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 5")


def test_b_reads_the_mission_before_the_start(new):
    table = new("ploesti-raid", rulings={"bombers-to-win": "20"})
    assert "US: Get 20 bombers" in Keyboard(table.game).type("b").screen()
    table.do(*RAID)
    assert "Get 20 bombers" not in Keyboard(table.game).type("b").screen()


@pytest.mark.parametrize("play", ["hits 11 1", "next", "mark 11 burning", "shoot 67 11 range 9 with 1 2 3", "end"])
def test_a_game_that_begins_at_turn_1_has_its_mission_read_until_something_happens(new, play):
    table = new("ploesti-high", "player 11 Red", "alt 11 M4", "add 81 zero", "remove 80", "note Welcome")
    assert "The mission" in Keyboard(table.game).type("b").screen()
    table.do(play)
    assert "The mission" not in Keyboard(table.game).type("b").screen()


def test_the_mission_comes_with_the_damage_brought_from_a_raid(new):
    low = new("ploesti-low", from_raid=new("ploesti-raid", *RAID, "mark 11 burning", "exit 11 M5").path)
    screen = Keyboard(low.game).type("b").screen(140, 45)
    assert ("rooftop height" in screen, "11: burning" in screen) == (True, True)


def test_the_end_offers_the_write_up_and_leaves_the_keys_alone(new):
    table = new("ploesti-high", "hits 11 24 by 67")
    board = Keyboard(table.game).type("X⏎")
    assert ("O writes the game up" in board.screen(), board.session.modes) == (True, [])
    assert "Wrote" in board.type("O⏎↑m⏎⏎").screen()
    assert "Me 109 no. 67 shot down B-24 no. 11" in Path(f"{table.path.stem}-write-up.md").read_text("utf-8")
    assert "exists already" in " ".join(board.type("O⏎↑m⏎⏎").screen().split())


def test_one_players_handout(new):
    table = new("ploesti-high", "player 11 Red")
    assert "no player 'Blue'" in Keyboard(table.game).type("P↑↑↑Blue⏎⏎⏎⏎").screen()
    Keyboard(table.game).type("P↑↑↑red⏎⏎⏎⏎")
    assert Path(f"{table.path.stem}-sheets-1.html").read_text("utf-8").count('id="aircraft-') == 1


def test_a_low_level_game_is_told_with_its_raid(new):
    raid = new("ploesti-raid", *RAID)
    Path("an-early-copy.jsonl").write_bytes(raid.path.read_bytes())
    raid.do("hits 12 24", "exit 11 M5")
    low = new("ploesti-low", from_raid=raid.path)
    Keyboard(low.game).type("O⏎↑j⏎⏎")
    games = json.loads(Path(f"{low.path.stem}-write-up.json").read_text("utf-8"))["games"]
    assert [(each["game"], len(each["losses"])) for each in games] == [("ploesti-raid", 1), ("ploesti-low", 0)]
    raid.game.close()
    raid.path.unlink()
    Path("an-early-copy.jsonl").unlink()
    assert "was not found" in Keyboard(low.game).type("O⏎").screen()
