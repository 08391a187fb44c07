"""Ground stands, bombs and the way home."""

from pathlib import Path

import pytest

from tests.table import AXIS_PLAN, US_PLAN
from tracker.journal.game import Game
from tracker.model.errors import Refusal

FIXTURES = Path(__file__).parent.parent / "fixtures" / "format-1"


@pytest.fixture
def low(new):
    return new("ploesti-low", "add 91 target Refinery", "sheet 91 boxes 6", "add 95 battery")


def test_bombs_go_once_and_the_last_box_destroys_the_target(low):
    low.refuses("bomb 25 26 2", "26 is an aircraft")
    low.refuses("bomb 67 91 2", "not a bomber")
    low.refuses("bomb 95 91 2 anyway", "95 is a ground stand")
    low.do("bomb 25 91 4", "bomb 26 91 0")
    assert (low[91]["hits"], low.flags(25), low.flags(26)) == (4, {"bombs-gone"}, {"bombs-gone"})
    low.refuses("bomb 25 91 1", "bombs are gone")
    assert "DESTROYED by 25" in low.do("bomb 25 91 3 anyway")
    assert (low[91]["hits"], low.flags(91), low[25]["kills"]) == (6, {"lost"}, [])
    low.refuses("bomb 21 91 1", "destroyed already")


def test_bombs_need_no_guns_but_a_flying_bomber(low):
    low.do("add 81 ju-87", "crew 81 pilot panicked", "crew 81 gunner dead", "bomb 81 91 1", "mark 25 lost", "exit 26")
    low.refuses("bomb 25 91 1", "lost")
    low.refuses("bomb 26 91 1", "left the table")
    assert low[91]["hits"] == 1


def test_a_ground_stand_neither_flies_nor_rolls(low):
    for command in ("crit 91", "alt 91 L2", "exit 95"):
        low.refuses(command, "ground stand")
    low.do("mark 95 burning", "hits 91 6", "next", "next")
    assert low.json()["owed"] == []
    assert len(low.game.rules.flying(low.game.view().state)) == 50


def test_doubles_on_a_ground_stand_are_only_hits(low):
    low.do("shoot 67 91 range 1 with 5 5 7")
    assert (low[91]["hits"], low.flags(91)) == (3, set())


def test_a_battery_can_attack_and_a_target_only_with_a_warning(low):
    assert "could not" not in low.do("hits 25 24 by 95")
    assert low[95]["kills"] == [25]
    assert "could not have fired" in low.do("hits 26 1 by 91")


def test_a_ground_stand_is_no_bystander_and_not_on_the_raids_clock(new):
    table = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 1", "add 91 target", "hits 91 12")
    table.do("add 95 battery")
    assert table.json()["clock"] == {"through": 0, "lost": 0, "to_spare": 3}
    table.refuses("crit 11 with 18 95 1", "95")
    table.refuses("exit 95 M5", "ground stand")


def test_a_group_exit_leaves_out_the_lost(low):
    low.do("mark 12 lost", "exit 44th")
    assert [number for number in range(11, 17) if "exited" in low.flags(number)] == [11, 13, 14, 15, 16]
    low.refuses("exit 12", "12 is lost")
    low.refuses("hits 11 1", "not in play")


def test_a_clubs_own_names_keep_their_meaning(new):
    Path("club.toml").write_text(
        """
        aircraft.target = { label = "Target tug", speed = 4, boxes = 5, crew = ["pilot"] }
        conditions.exited = { text = "pilot has baled out" }
        conditions.bombs-gone = { text = "racks shot away" }
        tables.critical = { dice = "d6", rows.1-6 = { text = "jumps", do = [{ add = "exited" }] } }
        """
    )
    table = new("club.toml", "add 1 target", "add 2 b-24", "add 9 stock-target", "crit 1 with 3", "hits 1 1")
    table.do("mark 2 bombs-gone", "bomb 2 9 1", "exit 2")
    assert (table.flags(1), table.flags(2)) == ({"exited"}, {"bombs-gone", "stock-bombs-gone", "stock-exited"})


def test_a_game_saved_by_the_release_can_exit_and_end(tmp_path):
    (path := tmp_path / "old.jsonl").write_bytes((FIXTURES / "ploesti-low.jsonl").read_bytes())
    game = Game(path, write=True)
    one, other = (each.number for each in game.rules.flying(game.view().state)[:2])
    with pytest.raises(Refusal, match="keeps the rules that it began with"):
        game.run(f"bomb {one} {other} 1")
    for command in (f"exit {one}", "end Home"):
        game.run(command)
    state = game.view().state
    game.close()
    assert (game.rules.in_play(state, state.aircraft[one]), state.ended) == (False, "Home")
