"""Guards that are lists, and a random man from a list of seats."""

from fractions import Fraction
from pathlib import Path

import pytest

from tests.table import odds_of
from tracker.engine.rules import read_rules
from tracker.model.errors import Refusal
from tracker.reports.reference import effects_text, scoring

RULES = """
[tables.t]
dice = "d3"
rows.1 = { text = "Both", do = [{ hits = 1, if = ["bomber", "burning"] }] }
rows.2 = { text = "Neither", do = [{ hits = 1, unless = ["fighter", "burning"] }] }
rows.3 = { text = "Aft", do = [{ crew = "kill", seat = ["tail", "belly", "gunner", "pilots"] }] }
[points.ablaze]
for = "kill"
worth = 3
if = ["bomber", "no-turn"]
"""


@pytest.fixture
def club(new):
    Path("club.toml").write_text(RULES)
    return new("club.toml", "add 1 b-24", "add 2 me-110")


@pytest.mark.parametrize(
    ("stand", "is_burning", "both", "neither"), [(1, True, 1, 0), (1, False, 0, 1), (2, True, 0, 0), (2, False, 0, 0)]
)
def test_all_of_an_if_must_hold_and_none_of_an_unless(club, stand, is_burning, both, neither):
    club.do(*[f"mark {stand} burning"] * is_burning, f"crit {stand} with 1")
    assert club[stand]["hits"] == both
    club.do(f"crit {stand} with 2")
    assert club[stand]["hits"] == both + neither


def dead(table, number):
    return {man["seat"] for man in table[number]["crew"] if man["state"] == "dead"}


def test_the_die_has_a_face_for_each_listed_seat_that_the_aircraft_has_in_the_order_of_the_list(club):
    assert "crewman d4 = 2" in club.do("crit 1 with 3 2")
    assert "belly is dead, roll again" in club.do("crit 1 with 3 2 4")
    assert dead(club, 1) == {"belly", "copilot"}
    club.do("crit 2 with 3 1")
    assert dead(club, 2) == {"gunner"}
    assert "crewman" not in club.do("crit 2 with 3")
    assert dead(club, 2) == {"gunner", "pilot"}


def test_the_odds_of_a_listed_seat(club):
    assert odds_of(club.game, "crit 2").chances["out-of-control"] == Fraction(1, 3) * Fraction(1, 2)


def test_points_can_ask_for_two_things(club):
    club.do("add 3 b-24", "mark 3 no-turn", "hits 1 24 by 2", "hits 3 24 by 2")
    assert club[2]["points"] == 3


def test_they_are_put_in_plain_words(club):
    book = club.game.rules.book
    assert [effects_text(book, row.do) for row in book.tables["t"].rows.values()] == [
        "1 hit (if it is a bomber and it is marked “burning”)",
        "1 hit (unless it is a fighter or it is marked “burning”)",
        "kill tail, belly, gunner or a pilot, at random",
    ]
    assert scoring(book) == ["Score 3 points for each enemy bomber that you destroy, if it cannot turn or slip."]


@pytest.mark.parametrize(("right", "wrong", "kind"), [('"burning"]', "burnt", "guard"), ('"pilots"]', "cook", "seat")])
def test_each_name_of_a_list_is_checked(right, wrong, kind):
    Path("club.toml").write_text(RULES.replace(right, f'"{wrong}"]'))
    with pytest.raises(Refusal, match=f"unknown {kind} '{wrong}'"):
        read_rules(Path("club.toml"))
