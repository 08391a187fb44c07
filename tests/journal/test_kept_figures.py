"""The referee's figures go on to later games, but never over those that a rules file states."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.journal.test_formats import FIXTURES
from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN
from tracker.cli.commands import new as new_command
from tracker.model.errors import Refusal


def ours(text="boxes = 30", extends="ploesti-high"):
    Path("ours.toml").write_text(f'extends = "{extends}"\nkeep_roster = true\n[aircraft.b-24]\n{text}')
    return Path("ours.toml")


def figures(table, number):
    return table[number]["boxes"], table[number]["speed"]


def guns(table, number):
    return {gun["name"]: gun["dice"] for gun in table[number]["guns"]}


def test_figures_are_kept_for_later_games_and_forgotten(new):
    table = new("ploesti-high", "sheet b-24 boxes 30", "keep b-24", "sheet 12 boxes 40", "keep 12")
    assert [new("ploesti-high")[number]["boxes"] for number in (11, 12, 67)] == [30, 40, 6]
    table.do("keep b-24 forget")
    assert [new("ploesti-high")[number]["boxes"] for number in (11, 12)] == [24, 40]
    new("waagh").refuses("keep goffs", "no aircraft sheets")


def test_only_what_was_changed_is_kept(new, home):
    assert "start b-24 with speed 6" in new("ploesti-high", "sheet b-24 speed 6 boxes 24").do("keep b-24")
    assert json.loads((home / "sheets.json").read_bytes())["figures"] == {"b-24": {"speed": 6}}
    new(ours(), "sheet b-24 speed 7", "keep b-24")
    assert figures(new("ploesti-high"), 11) == (24, 7)


def test_one_aircraft_can_keep_the_rulebooks_figure_when_its_type_does_not(new):
    new("ploesti-high", "keep 13", "sheet b-24 boxes 30", "sheet 12 boxes 24", "keep b-24", "keep 12")
    assert [new("ploesti-high")[number]["boxes"] for number in (11, 12, 13)] == [30, 24, 24]


def test_a_stated_figure_wins_figure_by_figure_and_the_referee_is_told(new):
    table = new("ploesti-high", "sheet b-24 boxes 26 speed 6", "keep b-24", "sheet 12 speed 7", "keep 12")
    later = new(ours())
    assert (figures(later, 11), figures(later, 12)) == ((30, 6), (30, 7))
    said = CliRunner().invoke(new_command, ["ours.toml", "told.jsonl"]).stderr
    assert "kept figures are used: b-24 with speed 6; stand 12 with speed 7." in said
    assert "ours.toml has its own figures, so these are not used: b-24 with boxes 26; stand 12 with boxes 26." in said
    assert "kept figures are used: b-24 with boxes 26, speed 6" in Keyboard(table.game).type("Gh⏎").screen(140, 45)


def test_figures_that_a_rules_file_calls_stand_ins_give_way(new):
    new("ploesti-high", "sheet b-24 boxes 26", "keep b-24")
    assert new(ours("boxes = 30\nstand_in = true"))[11]["boxes"] == 26
    assert new(ours("stand_in = false"))[11]["boxes"] == 24


def test_each_gun_is_a_figure(new):
    new("ploesti-high", "sheet b-24 guns tail:3d10,belly:2d6,top-turret:2d10", "keep b-24")
    later = new(ours('guns.tail.dice = "4d10"\nguns.top-turret.dice = "1d4"'))
    assert guns(later, 11) == {"top-turret": "1d4", "belly": "2d6", "tail": "4d10"}


def test_a_gun_goes_with_its_seat_only_where_the_seat_goes(new):
    new("ploesti-high", "sheet b-24 crew pilot,tail", "keep b-24")
    assert guns(new("ploesti-high"), 11) == {"tail": "2d10"}
    assert guns(new(ours('crew = ["pilot", "belly"]')), 11) == {"belly": "1d10"}


def test_a_sequels_rules_file_wins_over_the_figures_of_the_earlier_game(new):
    raid = new("ploesti-raid", "sheet b-24 speed 6", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 1", "exit 11 M5")
    assert figures(new(ours(extends="ploesti-low"), "add 1 b-24", from_raid=raid.path), 1) == (30, 6)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("folder", ["format-1", "format-2", "format-3"])
def test_the_figures_that_each_release_kept_are_used_and_kept_on(new, home, folder, encoding):
    """Each has a B-24's speed, 12's boxes, and an Me 110 with only its rear gun."""
    home.mkdir()
    (home / "sheets.json").write_text((FIXTURES / folder / "sheets.json").read_text("utf-8"), encoding)
    for _ in range(2):
        table, club = new("ploesti-high"), new(ours())
        assert [figures(table, 11), figures(table, 12), figures(club, 11)] == [(24, 6), (40, 6), (30, 6)]
        assert (guns(table, 75), len(guns(table, 11))) == ({"rear": "1d6"}, 6)
        table.do("sheet zero boxes 9", "keep zero")
    if folder != "format-1":
        assert new("blue-sky", "add 1 wildcat")[1]["boxes"] == 7


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        '{"b-24": {"boxes": 999}}',
        '{"b-24": {"boxes": "x"}}',
        '{"format": 3, "figures": {"b-24": {"boxes": 999}}}',
        '{"format": 3, "figures": {"b-24": {"wings": 2}}}',
        '{"format": 3, "figures": {"b-24": {"guns.tail": {"dice": "lots"}}}}',
        '{"format": 3, "types": {"kite": {"boxes": 999}}}',
    ],
)
def test_kept_figures_that_cannot_be_read_are_named(new, home, text):
    home.mkdir()
    (home / "sheets.json").write_text(text)
    with pytest.raises(Refusal, match=r"sheets\.json cannot be read"):
        new("ploesti-high")
