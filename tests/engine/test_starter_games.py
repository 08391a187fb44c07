"""The four invented games. Each expected value is from the game's handout or its card's words."""

from fractions import Fraction
from pathlib import Path

import pytest

from tests.table import STARTERS, odds_of, play_at_random
from tracker.engine.rules import read_rules
from tracker.rulebook import writer
from tracker.rulebook.library import find_rules


def true_state(table, number):
    shown = next(each for each in table.json(secrets=True)["aircraft"] if each["number"] == number)
    parts = {name: part["hits"] for name, part in shown["parts"].items() if part["hits"]}
    crew = {man["seat"]: man["hits"] for man in shown["crew"] if man["hits"]}
    found = {"hits": shown["hits"], "flags": " ".join(shown["flags"]), **parts, **crew}
    return {key: value for key, value in found.items() if value}


@pytest.mark.parametrize(
    ("game", "answers", "harm"),
    [
        ("dawn-duel", "miss", {}),
        ("dawn-duel", "one", {"hits": 1}),
        ("dawn-duel", "two", {"hits": 2}),
        ("dawn-duel", "four", {"hits": 4}),
        ("dawn-duel", "wires", {"hits": 1, "flags": "stiff-controls"}),
        ("dawn-duel", "engine", {"hits": 1, "flags": "rough-engine"}),
        ("dawn-duel", "crew 1", {"pilot": 1}),
        ("dawn-duel", "crew 2", {"pilot": 2, "flags": "lost out-of-control"}),
        ("dawn-duel", "smoke", {"flags": "burning"}),
        ("dawn-duel", "tank", {"flags": "exploded lost"}),
        ("wood-and-wire", "wing", {"wing": 1}),
        ("wood-and-wire", "spar", {"wing": 3}),
        ("wood-and-wire", "tail", {"tail": 1}),
        ("wood-and-wire", "engine", {"motor": 1}),
        ("wood-and-wire", "body", {"hits": 2}),
        ("wood-and-wire", "raked", {"wing": 1, "tail": 1, "motor": 1, "flags": "no-dive"}),
        *(("sharp-and-sturdy", face, {"hits": 1}) for face in "123"),
        *(("sharp-and-sturdy", face, {"hits": 3}) for face in "45"),
        ("sharp-and-sturdy", "6", {"flags": "lost"}),
    ],
)
def test_each_card_and_row(new, game, answers, harm):
    assert true_state(new(game, f"crit 1 with {answers}"), 1) == harm


@pytest.mark.parametrize(("face", "hits", "nerve"), [(1, 0, 7), (2, 0, 6), (3, 0, 6), (4, 0, 6), (5, 1, 6), (6, 3, 5)])
def test_each_row_under_fire(new, face, hits, nerve):
    table = new("breaking-point", f"shoot 5 1 range 4 with 6 5 1 1 {face}")
    assert (table[1]["hits"], table[2]["counters"]["nerve"], table[5]["counters"]["nerve"]) == (hits, nerve, 7)


def test_a_squadron_that_loses_its_nerve_leaves_and_is_beaten(new):
    table = new("breaking-point", "hits 1 3 by 5", "hits 5 3 by 2", "hits 6 3 by 2", *["crit 2 with 2"] * 5, "end")
    assert [each["number"] for each in table.json()["aircraft"] if "aborting" in each["flags"]] == [2, 3, 4]
    assert (table.json()["points"]["sides"], table.json()["winners"]) == ({"North": 2, "South": 1 + 2 * 3}, ["south"])


def test_a_duels_fire_draws_a_card_for_two_turns_and_its_kill_is_the_attackers(new):
    table = new("dawn-duel", "shoot 3 1 range 2 with four smoke", "next with four", "next with two", "next")
    assert true_state(table, 1) == {"hits": 10}
    table.do("amend 3 with tank")
    assert table[3]["kills"] == [1]


def test_a_duels_fire_has_odds_for_the_table_and_for_its_own_side(new):
    table = new("dawn-duel", "crit 1 with smoke")
    # Two cards cannot cross 11 boxes. The tank is fatal, and so is half of the card that hits the pilot.
    lost = odds_of(table.game, "fire 1").chances["lost"]
    assert lost == Fraction(2, 30) + Fraction(1, 2) * (Fraction(2, 30) - Fraction(2, 30 * 29))


@pytest.mark.parametrize("chits", ["spar spar wing", "tail tail tail tail", "body body body body"])
def test_a_biplane_goes_down_with_its_wing_tail_or_fuselage(new, chits):
    *first, last = chits.split()
    table = new(
        "wood-and-wire", f"shoot 3 1 range 1 with {'5 ' * len(first)}{'4 ' * (5 - len(first))}{' '.join(first)}"
    )
    assert "lost" not in table.flags(1)
    table.do(f"shoot 4 1 range 5 with 6 {last}")
    assert table[4]["kills"] == [1]


def test_a_biplane_with_no_engine_glides_down(new):
    table = new("wood-and-wire", "alt 1 L3", "shoot 3 1 range 3 with 5 5 6 engine engine engine", "next")
    assert (table[1]["engines_out"], table[1]["altitude"]) == ([1], "L2")


def test_skill_sizes_the_pool_and_toughness_is_the_save(new):
    table = new("sharp-and-sturdy")
    assert odds_of(table.game, "shoot 1 3 range 3").chances["hit"] == 1 - Fraction(4, 6) ** 6
    table.do("shoot 1 3 range 2 with 3 2 6 4 1 1  4 5 10", "shoot 3 1 range 6 with 5 6  2 3")
    assert (table[3]["hits"], table[1]["hits"]) == (2, 1)
    table.do("shoot 3 2 cannon range 3 with 4 5 4 5", "shoot 4 2 cannon range 3 with 4 5 5 5  3")
    assert (table[2]["hits"], table[3]["counters"]) == (3, {"shells": 2})


@pytest.mark.parametrize("game", STARTERS)
def test_a_copy_is_the_same_game_and_survives_any_play(new, game):
    book = read_rules(find_rules(game))
    Path("ours.toml").write_text(writer.as_toml(writer.own_words(book)), encoding="utf-8")
    assert read_rules(Path("ours.toml")) == book
    table = new("ours.toml")
    play_at_random(table.game, game, 60)
    assert table.json(secrets=True) == table.reopened().json(secrets=True)


def test_a_club_can_change_one_card_of_a_starter(new):
    Path("ours.toml").write_text('extends = "dawn-duel"\nkeep_roster = true\ndecks.damage.cards.tank.count = 3')
    assert odds_of(new("ours.toml").game, "crit 1").chances["exploded"] == Fraction(3, 32)
