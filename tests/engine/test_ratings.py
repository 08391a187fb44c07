from fractions import Fraction
from pathlib import Path

import pytest

from tests.keyboard import Keyboard
from tests.table import odds_of
from tracker.engine.rules import read_rules
from tracker.model.errors import Refusal

RATED = """
extends = "blue-sky"
ratings.firepower = {}
ratings.toughness = { text = "toughness" }
aircraft.spitfire.ratings = { skill = 1, firepower = 2 }
aircraft.spitfire.guns.front = { dice = "d6", rating = "firepower", attack = "duel" }
aircraft.he-111.ratings = { toughness = 4 }
attacks.duel.stages = [
    { pool = "to hit", needs = "toughness", triggers = [{ face = "5", band = "1-2", do = [{ hits = 3 }] }] },
    { save = "dodge", needs = "firepower", on = "attacker" },
    { do = [{ hits = 1 }] },
]
[tables.nerve]
dice = "d6"
modifiers.steady = { each = "toughness" }
rows."3 or less" = { text = "runs", do = [{ add = "abort" }] }
rows."4+" = { text = "stays", do = [{ hits = 1, each = "toughness" }] }
"""


@pytest.fixture
def rated(new):
    Path("rated.toml").write_text(RATED)
    return new("rated.toml", "add 1 spitfire", "add 11 he-111")


def test_the_most_particular_rating_stands(rated):
    assert rated[1]["ratings"] == {"skill": 1, "flak": 0, "firepower": 2, "toughness": 0}
    rated.do("rating 1 skill 0", "rating 11 skill 2", "rating 11 skill -1 for belly")
    assert rated[1]["ratings"]["skill"] == 0
    assert [man["ratings"]["skill"] for man in rated.reopened()[11]["crew"]] == [2, 2, 2, -1]
    rated.do("rating 1 skill none")
    assert rated[1]["ratings"]["skill"] == 1
    rated.refuses("rating 1 luck 1", "There is no rating 'luck'")
    rated.refuses("rating 1 skill 100", "from -99 to 99")
    rated.refuses("rating 1 skill 1 for tail", "There is no seat 'tail'")


def test_an_airmans_skill_is_added_only_to_his_own_guns_and_moves_with_him(new):
    table = new("ploesti-high", "rating 25 skill 2 for tail")
    table.do("shoot 25 67 tail range 5 with 3 2", "shoot 25 68 top-turret range 5 with 3 4")
    assert (table[67]["hits"], table[68]["hits"]) == (1, 0)
    table.do("swap 25 tail belly", "shoot 25 68 belly range 5 with 3")
    assert table[68]["hits"] == 1


def test_skill_is_in_the_odds_and_in_a_correction(new):
    table = new("ploesti-high", "rating 67 skill 1")
    assert odds_of(table.game, "shoot 67 25 range 10").chances["hit"] == 1 - Fraction(8, 10) ** 3
    table.do("shoot 67 25 range 5 with 4 3 1", "amend 1 rating 67 skill 2")
    assert table[25]["hits"] == 2


def test_a_gun_rolls_as_many_dice_as_a_rating_and_stages_need_ratings(rated):
    # Two dice at +1 against toughness 4, and then a save on the attacker's firepower of 2.
    rated.do("shoot 1 11 range 30 with 3 6  1 2")
    assert rated[11]["hits"] == 1
    rated.do("next", "rating 1 firepower 3")
    assert rated[1]["guns"][0]["dice"] == "3d6"
    rated.do("rating 1 firepower 0")
    rated.refuses("shoot 1 11 range 1", "no firepower")


def test_a_triggers_band_is_still_the_range(rated):
    rated.do("shoot 1 11 range 2 with 5 1")
    assert rated[11]["hits"] == 3


def test_modifiers_and_effects_count_a_rating(rated):
    rated.do("table nerve 11 with 1")
    assert rated[11]["hits"] == 4
    rated.do("rating 11 toughness -2", "table nerve 11 with 5")
    assert "aborting" in rated.flags(11)


def test_a_clubs_own_mark_called_skill_is_still_what_it_counts(new):
    Path("old.toml").write_text(
        'marks.skill = { needs = 9 }\n[tables.t]\ndice = "d2"\n'
        'rows.1-2 = { text = "x", do = [{ hits = 1, each = "skill" }] }'
    )
    table = new("old.toml", "add 1 b-24", "mark 1 skill", "rating 1 skill 5", "crit 1 with 1")
    assert table[1]["hits"] == 1


@pytest.mark.parametrize(
    ("old", "wrong", "fault"),
    [
        ("toughness = 4", "tuffness = 4", "aircraft he-111, ratings: names an unknown rating 'tuffness'. Did you"),
        ("toughness = 4", "toughness = 400", "rating toughness: must be from -99 to 99"),
        ('needs = "toughness"', 'needs = "rang"', "needs: names an unknown measure or rating 'rang'. Did you mean"),
        ('rating = "firepower"', 'rating = "power"', "gun front: names an unknown rating 'power'"),
        ('needs = "firepower"', "needs = 3", "has 'on', which goes only with a rating"),
    ],
)
def test_faults(old, wrong, fault):
    Path("rated.toml").write_text(RATED.replace(old, wrong))
    with pytest.raises(Refusal, match=fault):
        read_rules(Path("rated.toml"))


@pytest.fixture
def batteries(new):
    return new("ploesti-low", "add 95-97 battery", "rating 95 flak 4", "rating 96 flak 6")


def test_batteries_are_added_up_and_the_first_has_the_credit(batteries):
    batteries.do("flak 25 by 95,96 with 11")
    assert batteries[25]["hits"] == 0
    batteries.do("flak 25 by 95,96 straight with 12", "hits 26 23", "flak 26 by 96,95 with 10")
    assert (batteries[25]["hits"], batteries[96]["kills"]) == (1, [26])
    batteries.do("amend 6 hits 26 23")
    assert batteries.reopened()[96]["kills"] == [26]


def test_a_battery_that_cannot_fire_is_left_out(batteries):
    log = batteries.do("hits 96 4", "flak 25 by 96,95,97 with 5")
    assert "96 is left out" in log
    assert "97 is left out" in log
    assert "25 is under flak from 95, total 4" in log
    batteries.refuses("flak 25 by 97", "rating 97 flak 4")
    batteries.refuses("flak 25", "Give the total, or the batteries")
    batteries.refuses("flak 25 12 straight", "leave out one of them")


def test_the_keys(batteries):
    board = Keyboard(batteries.game).type("97Q3⏎67Q1⏎25Q2 for tail⏎25Fb95,97s")
    assert "Total 9 on 25" in board.screen()
    assert board.type("⏎20⏎").commands[-4:] == [
        "rating 97 flak 3",
        "rating 67 skill 1",
        "rating 25 skill 2 for tail",
        "flak 25 by 95,97 straight 20",
    ]
    assert "Rated skill 1" in board.type("67").screen()
