"""Several aircraft firing at one, and shots across levels."""

from fractions import Fraction

import pytest

from tests.keyboard import Keyboard
from tests.table import odds_of, order


def fired(table, number):
    return [gun["name"] for gun in table[number]["guns"] if gun["has_fired"]]


def test_a_volley_is_one_action_of_separate_bursts(new):
    table = new("ploesti-high")
    # The two 5s are in different bursts, so they are no double.
    table.do("shoot 11-13 67 tail range 3 with 5 1 5 2 1 1")
    assert (table[67]["hits"], [fired(table, each) for each in (11, 12, 13)]) == (2, [["tail"]] * 3)
    table.do("undo")
    assert (table[67]["hits"], fired(table, 13)) == (0, [])


@pytest.mark.parametrize(
    ("shot", "hits"),
    [
        ("11,13 67 belly range 2,9 with 5 8", 1),
        ("13,11 67 belly range 2, 9 with 5 8", 1),
        ("15-22 67 belly range 1,2,3,4 with 1 1 3 3", 2),
        ("44th 67 belly range 9 with 1 2 3 4 9 10", 2),
    ],
)
def test_each_range_goes_with_its_aircraft(new, shot, hits):
    table = new("ploesti-high")
    table.do(f"shoot {shot}")
    assert table.reopened()[67]["hits"] == hits


def test_the_order_given_decides_the_kill_and_outlasts_a_correction(new):
    table = new("ploesti-high", "hits 67 4")
    assert "11 holds its belly gun's fire" not in table.do("shoot 13,11 67 belly range 2 with 9 9")
    assert (table[11]["kills"], table[13]["kills"]) == ([67], [])
    table.reopened().do("amend 1 hits 67 5")
    assert (table[11]["kills"], table[13]["kills"], fired(table, 11)) == ([], [67], [])


def test_those_that_cannot_fire_are_named_and_the_rest_fire_what_they_can(new):
    table = new("ploesti-high", "crew 12 tail dead", "hits 13 24", "crew 14 tail dead", "crew 14 belly dead")
    told = table.do("shoot 11-14,68 67 tail,belly range 3 with 1 2 1 1")
    for line in (
        "12 is a gun short: its tail gun cannot fire: its gunner dead",
        "13 is left out: it cannot fire",
        "14 is left out: its tail gun cannot fire",
        "68 is left out: it has no tail or belly gun",
    ):
        assert line in told
    assert [fired(table, each) for each in (11, 12, 13, 14)] == [["belly", "tail"], ["belly"], [], []]


def test_anyway_fires_a_silent_gun_of_a_volley_but_no_wreck(new):
    table = new("ploesti-high", "crew 12 belly dead", "hits 13 24")
    table.do("shoot 12-13 67 belly range 3 anyway with 1")
    assert (fired(table, 12), fired(table, 13)) == (["belly"], [])


def test_one_that_a_stray_burst_has_downed_does_not_fire(new):
    table = new("blue-sky", "add 1-2 spitfire", "add 3 b-24", "sheet 2 boxes 1")
    assert "2 is left out" in table.do("shoot 1-2 3 dice 2d10 range 2 with 7 7 12 2")


@pytest.mark.parametrize(
    ("shot", "reason"),
    [
        ("11-13 67 tail range 3,4", "one for each of the 3, not 2"),
        ("11 67 tail range 3,4", "Give one range, not 2"),
        ("11-13 67 tail range 3,0,4", "from 1 to 999"),
        ("11-13 67 tail range ,", "from 1 to 999"),
        ("11-13 67 tail,tial range 3", "no gun 'tial'"),
        ("11-13 67 tail range 11", "reaches 10 hexes, not 11. Nor can it be done for 12-13"),
        ("11-13 67 range 3", "Name 11-13's gun"),
    ],
)
def test_a_bad_volley_is_refused(new, shot, reason):
    new("ploesti-high").refuses(f"shoot {shot}", reason)


def test_the_odds_of_a_volley(new):
    # Three d10s, each of which misses on 1-5.
    assert odds_of(new("ploesti-high").game, "shoot 11-13 67 belly range 6").chances["hit"] == Fraction(7, 8)


@pytest.mark.parametrize(("height", "distance", "is_doubted"), [("M4", 3, False), ("M5", 3, True), ("none", 1, False)])
def test_more_levels_than_hexes_is_a_warning_in_a_script_and_a_second_tap(new, height, distance, is_doubted):
    table = new("ploesti-high", "alt 25 M1", f"alt 67 {height}")
    step = order(table.game, 67, "shoot", "25", str(distance))
    assert getattr(step, "is_confirmation", False) == is_doubted
    assert ("4 levels above 25" in table.do(f"shoot 67 25 range {distance} with 1 2 9")) == is_doubted
    assert fired(table, 67) == ["front"]


def test_a_climb_or_dive_of_several_levels_leaves_behind_what_cannot_make_it(new):
    table = new("ploesti-high", "alt 11-13 M5", "alt 12 H5", "mark 13 no-climb")
    told = table.do("alt 11-13 up 2")
    assert [table[each]["altitude"] for each in (11, 12, 13)] == ["H1", "H5", "M5"]
    assert ("12 is left out" in told, "13 is left out" in told) == (True, True)
    table.refuses("alt 11 down 13", "cannot go below L1")
    table.refuses("alt 11 M5 2", "only with up or down")
    assert Keyboard(table.game).type("11v-12⏎").commands[-1] == "alt 11 down 12"
    assert table[11]["altitude"] == "L1"
