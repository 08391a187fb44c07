"""Which side each aircraft is on."""

from pathlib import Path

import pytest

from tracker.journal.game import Game

FIXTURES = Path(__file__).parent.parent / "fixtures" / "format-1"


def title(table):
    view = table.game.view()
    return view.display.title(view.state)


@pytest.mark.parametrize("game", ["ploesti-high", "ploesti-low", "ploesti-raid"])
def test_the_ploesti_rosters_come_with_their_sides(new, game):
    table = new(game, "add 81 me-109")
    assert [table[number]["side"] for number in (11, 56, 61, 80, 81)] == ["US", "US", "Axis", "Axis", "Axis"]


def test_a_side_is_set_for_many_at_once_and_keeps_one_spelling(new):
    table = new("ploesti-high", "side flight 1 Bulgaria", "side 11,12 axis", "side 13")
    assert [table[number]["side"] for number in (61, 63, 64, 11, 13)] == ["Bulgaria", "Bulgaria", "Axis", "Axis", ""]


def test_a_roster_can_give_the_sides(new):
    Path("roster.csv").write_text("number,type,Side\n1,b-24,\n2,me-109,us\n3,zero,Japan\n4,zero,JAPAN\n5,zero,\n")
    table = new("ploesti-low", roster=Path("roster.csv"))
    assert [table[number]["side"] for number in range(1, 6)] == ["US", "US", "Japan", "Japan", ""]


@pytest.mark.parametrize(
    ("name", "sides"), [("ploesti-low", ["US", "Axis"]), ("ploesti-raid", ["US", "Axis"]), ("blue-sky", [])]
)
def test_a_ploesti_game_saved_by_the_release_gets_its_sides(name, sides):
    assert Game(FIXTURES / f"{name}.jsonl").view().state.sides == sides


def test_the_header_and_the_verdict_count_each_side_apart(new):
    table = new("ploesti-low", "add 91-92 target", "add 95 battery", "add 81 zero", "exit 11-12")
    table.do("mark 13 lost", "mark 61 lost", "mark 62 lost", "bomb 21 91 12", "hits 95 4")
    assert "US 27 flying, 1 lost · Axis 18 flying, 2 lost · others 1 flying, 0 lost" in title(table)
    assert "1 of 2 targets destroyed; US lost 1 of 30 aircraft; Axis lost 2 of 20 aircraft" in table.do("end")
    assert "GAME OVER · US 1 lost · Axis 2 lost" in title(table)


def test_a_game_without_sides_has_one_count(new):
    assert title(new("blue-sky", "add 1-3 zero", "mark 2 lost")).endswith("turn 1 · 2 flying, 1 lost")


def test_a_corrected_spelling_reaches_those_who_joined_the_side_later(new):
    table = new("blue-sky", "add 1-2 zero", "side 1 japan", "side 2 JAPAN", "amend 2 side 1 Japan")
    assert table.game.view().state.sides == ["Japan"]
