"""Attacks that are only draws, dice by range, and mixed dice."""

from fractions import Fraction
from pathlib import Path

import pytest

from tests.keyboard import Keyboard
from tests.table import odds_of, order
from tracker.engine.rules import read_rules
from tracker.model.dice import read_dice
from tracker.model.errors import Refusal
from tracker.reports.charts import Charts
from tracker.reports.reference import general_rulings

RULES = """
[aircraft.kite]
label = "Kite"
boxes = 4
speed = 3
crew = ["pilot"]
guns.front = { attack = "cards" }
guns.banded = { seat = "pilot", dice = { "1-2" = "3d6", "4-5" = "1d6" } }
guns.mixed = { seat = "pilot", dice = "2d6+1d10" }
guns.added = { seat = "pilot", dice = "d6+d10", attack = "added" }

[attacks.cards]
stages = [{ draw = "hurt", times = { "1-2" = 2, "3-5" = 1 } }]

[attacks.added]
stages = [{ pool = "to hit", total = true, needs = 15 }, { draw = "hurt", times = 2 }]

[decks.hurt]
cards.none = { text = "Nothing", count = 3 }
cards.two = { text = "Two", count = 2, do = [{ hits = 2 }] }

[tables.t]
dice = "d4+d6"
rows.2-9.text = "Nothing"
rows.10 = { text = "Gone", do = [{ add = "lost" }] }
"""


@pytest.fixture
def club(new):
    Path("club.toml").write_text(RULES)
    return new("club.toml", "add 1-2 kite", "add 3 b-24", "side 1 Red", "side 2-3 Blue")


@pytest.mark.parametrize(
    ("text", "written", "totals"),
    [("2d6+2d10", "2d6+2d10", (4, 32)), ("d6 + d10 - 1", "d6+d10-1", (1, 15)), ("d6+d4+d6+2", "2d6+d4+2", (5, 18))],
)
def test_mixed_dice_are_read(text, written, totals):
    dice = read_dice(text)
    assert (str(dice), dice.totals[0], dice.totals[-1]) == (written, *totals)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("d66+d6", "two digits"), ("60d6+60d8", "not 120"), ("2d6-d4", "not a roll"), ("d6+d1", "sides")],
)
def test_mixed_dice_that_mean_nothing_are_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_dice(text)


@pytest.mark.parametrize(("distance", "cards"), [(1, 2), (2, 2), (3, 1), (5, 1)])
def test_an_attack_that_is_only_draws_deals_so_many_by_range(club, distance, cards):
    club.do(f"shoot 1 3 range {distance} with {'two ' * cards}")
    assert (club[3]["hits"], club.json()["decks"]["hurt"]["left"]) == (2 * cards, 5 - cards)


def test_it_reaches_as_far_as_its_last_band_and_has_the_kill(club):
    club.refuses("shoot 1 2 range 6", "reaches 5 hexes, not 6")
    club.do("shoot 1 2 range 6 anyway with two", "next", "shoot 1 2 range 1 with two")
    assert (club[1]["kills"], club[1]["guns"][0]["dice"]) == ([2], "cards")


def test_its_odds_prompt_and_phone_tell_of_cards(club):
    assert odds_of(club.game, "shoot 1 2 range 2").chances["lost"] == Fraction(2, 5) * Fraction(1, 4)
    assert [each.detail for each in order(club.game, 1, "shoot", "f", "2").options] == ["2 cards"] * 2 + ["1 card"] * 3
    assert "front  2 cards" in Keyboard(club.game).type("1g2 2").screen()
    said = dict(general_rulings(club.game.rules.book, {}))
    assert said["Cards"] == "The target draws from “hurt”: 2 cards at range 1-2, 1 card at range 3-5."
    assert said["Added"].endswith("For each success that is left, the target draws from “hurt”: 2 cards.")


def test_a_gun_has_dice_for_each_band_of_ranges(club):
    club.refuses("shoot 1 3 banded range 3", "cannot hit at range 3")
    club.refuses("shoot 1 3 banded range 6", "reaches 5 hexes")
    assert "3d6 = 2 3 1: 2 hit on 2+" in club.do("shoot 1 3 banded range 2 with 2 3 1")
    assert "d6 = 4: 1 hit on 4+" in club.do("shoot 2 3 banded range 4 with 4")
    assert club[1]["guns"][1]["dice"] == "3d6 at 1-2, 1d6 at 4-5"
    club.do("next")
    assert odds_of(club.game, "shoot 1 3 banded range 5").chances["hit"] == Fraction(2, 6)


def test_the_referee_can_give_such_dice_and_the_form_keeps_them(club):
    club.do("sheet 2 guns front:1-2=2d6+d8:3+=1d6", "rating 2 skill 0")
    assert club.reopened()[2]["guns"][0]["dice"] == "2d6+d8 at 1-2, 1d6 at 3+"
    assert "1-2=3d6 4-5=d6" in Keyboard(club.game).type("1S").screen(140, 45)


def test_each_of_mixed_dice_is_a_try_and_only_dice_of_a_kind_make_a_double(club):
    club.do("shoot 1 3 mixed range 5 with 5 4 5")
    assert club[3]["hits"] == 2
    club.do("next")
    assert odds_of(club.game, "shoot 1 3 mixed range 6").chances["hit"] == 1 - Fraction(5, 6) ** 2 * Fraction(5, 10)
    assert odds_of(club.game, "shoot 1 3 mixed range 6").chances["critical"] == Fraction(1, 36)
    assert "5+ hit 82% crit 6%" in Keyboard(club.game).type("1g3 5m").screen()
    club.refuses("shoot 1 3 mixed range 11", "reaches 10 hexes")


def test_mixed_dice_are_added_up_in_an_attack_and_on_a_table(club):
    # 5+10, 6+9 and 6+10, of 60.
    assert odds_of(club.game, "shoot 1 3 added range 1").chances["hit"] == Fraction(3, 60)
    assert odds_of(club.game, "crit 3").chances["lost"] == Fraction(1, 24)
    club.refuses("shoot 1 3 added range 1 with 7 9", "a number from 1 to 6")
    assert "d6+d10 = 15 (6, 9): hit" in club.do("shoot 1 3 added range 1 with 6 9 two none")
    view = club.game.view()
    assert [each.title.split(",")[0] for each in Charts(view, view.timeline, view.log()).dice()] == [
        "d6: 1 rolled",
        "d10: 1 rolled",
    ]


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ('"4-5" = "1d6"', '"2-5" = "1d6"', "gun banded, dice: gives two numbers for 2"),
        ('"4-5" = "1d6"', '"far" = "1d6"', "not a range of numbers"),
        ('"4-5" = "1d6"', '"4-5" = "six"', "'six' is not a roll"),
        ('"3-5" = 1', '"3-5" = -1', "stage 1, times: must be from 0"),
        ('draw = "hurt", times = 2', 'table = "t", times = 2', "goes only with 'draw'"),
        ('draw = "hurt", times = 2', 'draw = "t"', "unknown deck 't'"),
    ],
)
def test_faults(right, wrong, fault):
    Path("club.toml").write_text(RULES.replace(right, wrong))
    with pytest.raises(Refusal, match=fault):
        read_rules(Path("club.toml"))
