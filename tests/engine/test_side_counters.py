"""A counter that a whole side shares."""

from fractions import Fraction
from pathlib import Path

import pytest

from tests.table import odds_of
from tracker.engine.rules import read_rules
from tracker.model.errors import Refusal
from tracker.reports.reference import general_rulings

RULES = """
[counters.heart]
of = "side"
boxes = 3
gives = ["aborting"]
then = [{ hits = 1 }]

[conditions.lost]
then = [{ spend = 2, counter = "heart" }]

[tables.t]
dice = "d3"
rows.1 = { text = "Rattled", do = [{ spend = 1, counter = "heart" }] }
rows.2 = { text = "Cheered", do = [{ spend = -1, counter = "heart" }] }
rows.3.text = "Nothing"
"""


@pytest.fixture
def club(new):
    Path("club.toml").write_text(RULES)
    return new("club.toml", "add 1-5 me-109", "side 1-3 Red", "side 4 Blue")


def left(table):
    return [each["counters"]["heart"] for each in table.json()["aircraft"]]


def aborting(table):
    return [each["number"] for each in table.json()["aircraft"] if "aborting" in each["flags"]]


def test_a_side_spends_as_one_and_an_aircraft_with_no_side_alone(club):
    assert club.do("crit 1 with 1") == "1 t d3 = 1: Rattled → Red: heart 2 of 3 left"
    club.do("crit 2 with 1", "crit 5 with 1")
    assert left(club.reopened()) == [1, 1, 1, 3, 2]
    assert "Red heart 1 · Blue heart 3" in club.game.view().display.title(club.game.view().state)


def test_its_end_falls_on_those_in_play_and_is_nobodys_hit(club):
    club.do("exit 3", "crit 1 with 1", "hits 1 6 by 4")
    assert (left(club), aborting(club)) == ([0, 0, 0, 3, 3], [2])
    assert [club[each]["hits"] for each in (2, 3, 4)] == [1, 0, 0]
    assert [each.by for each in club.game.view().events if each.code == "hit"] == [4, None]
    club.do("crit 2 with 1")
    assert club[2]["hits"] == 1
    club.do("crit 2 with 2")
    assert aborting(club) == []


def test_a_newcomer_has_the_count_of_its_side_and_what_that_gives(club):
    club.do("counter 1 heart 0", "side 5 Red", "side 2 Blue", "add 6 zero", "side 6 Red")
    assert (left(club), aborting(club)) == ([0, 3, 0, 3, 0, 0], [1, 3, 5, 6])
    assert (club[5]["hits"], club[6]["hits"]) == (0, 0)


def test_a_fresh_aircraft_brings_no_fresh_heart(club):
    club.do("hits 4 6", "reenter 4")
    assert club[4]["counters"] == {"heart": 1}


def test_a_side_keeps_its_count_under_a_new_name(club):
    club.do("crit 1 with 1", "side 1-3 Scarlet", "crit 3 with 1")
    assert left(club) == [1, 1, 1, 3, 3]


def test_a_correction_of_a_side_moves_the_count(club):
    club.do("crit 1 with 1", "crit 2 with 1", "crit 4 with 1", "amend 3 side 4-5 Red")
    assert (left(club), aborting(club)) == ([0] * 5, [1, 2, 3, 4, 5])
    club.do("undo")
    assert left(club) == [1, 1, 1, 2, 3]


def test_the_odds_know_the_sides_count(club):
    club.do("crit 1 with 1", "crit 2 with 1")
    assert odds_of(club.game, "crit 3").chances["aborting"] == Fraction(1, 3)


def test_the_reference_says_whose_it_is(club):
    said = dict(general_rulings(club.game.rules.book, {}))["Heart used up"]
    assert said == "A side shares it. For each of its aircraft in play: aborting; 1 hit"


@pytest.mark.parametrize(
    "more", ["boxes = { fighter = 3 }", "boxes = 3\n[aircraft.zero]\ncounters.heart = 2\n[counters.x]"]
)
def test_it_has_one_size(more):
    Path("club.toml").write_text(RULES.replace("boxes = 3", more))
    with pytest.raises(Refusal, match="counter heart: is a side's"):
        read_rules(Path("club.toml"))
