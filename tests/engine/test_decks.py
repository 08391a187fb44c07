"""Decks of damage cards: drawing, shuffling, odds and corrections."""

from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from tests.keyboard import Keyboard
from tests.table import odds_of
from tracker.engine.needs import Need, app_roll
from tracker.engine.rules import read_rules
from tracker.model.errors import Refusal
from tracker.reports import export
from tracker.reports.reference import deck_json

DECK = """
[decks.hurt]
{settings}
cards.0 = {{ text = "A graze", count = 2 }}
cards.spar = {{ text = "Spar", count = 2, do = [{{ hits = 3 }}] }}
cards.fire = {{ text = "Flames", do = [{{ add = "burning" }}] }}
"""
TWICE = """
[tables.t]
dice = "d2"
rows.1 = { text = "Twice", do = [{ draw = "hurt", times = 2 }] }
rows.2 = { text = "Thrice", do = [{ draw = "hurt", times = 3 }] }
"""


@pytest.fixture
def club(new):
    def start(*commands, settings="", more=TWICE, **options):
        Path("club.toml").write_text(DECK.format(settings=settings) + more)
        return new("club.toml", "add 1-2 me-109", "add 3 b-24", *commands, **options)

    return start


def left(table):
    return table.json()["decks"]["hurt"]["left"]


def test_a_card_stays_out_of_the_deck_and_with_its_aircraft(club):
    table = club()
    assert table.do("draw hurt 3 by 1 with SPAR") == "3 is hit by 1\n3 draws a card from hurt: Spar → 3/24 boxes"
    table.do("draw hurt 3 with spar", "draw hurt 3 with 0")
    table.refuses("draw hurt 1 with spar", "the deck has no such card left")
    table.refuses("draw hurt 1 with 2", "it takes 0, spar or fire")
    assert (left(table.reopened()), table[3]["hits"]) == (2, 6)
    assert [each["card"] for each in table[3]["cards"]] == ["spar", "spar", "0"]
    assert table.game.view().cards[3].cards_text == "Spar (x2), A graze"
    table.do("undo", "undo", "draw hurt 1 with spar")
    assert (left(table), table[1]["hits"]) == (3, 3)


def test_an_empty_deck_is_shuffled_whole_only_when_a_card_is_needed(club):
    table = club("crit 3 with 2 0 0 spar", "crit 3 with 1 spar fire")
    assert left(table) == 0
    assert "Hurt is shuffled: 5 cards" in table.do("draw hurt 3 with fire")
    assert left(table) == 4
    table.do("shuffle hurt")
    assert left(table) == 5


@pytest.mark.parametrize(
    ("shuffle", "after_a_draw", "next_turn"), [("when-empty", 4, 4), ("each-turn", 4, 5), ("each-draw", 5, 5)]
)
def test_a_deck_says_when_it_is_shuffled(club, shuffle, after_a_draw, next_turn):
    table = club("draw hurt 3 with spar", settings=f'shuffle = "{shuffle}"')
    assert left(table) == after_a_draw
    table.do("next")
    assert left(table) == next_turn


def test_a_lost_aircraft_draws_no_more(club):
    table = club("crit 1 by 2 with 2 spar spar")
    assert (left(table), table[2]["kills"]) == (3, [1])
    table.refuses("draw hurt 1 with 0", "lost already")


def test_with_no_table_a_critical_hit_is_a_card(club):
    table = club(more="")
    table.do("crit 3 with fire", "shoot 1 3 range 2 with 5 5 1 spar")
    assert (table.flags(3), table[3]["hits"]) == ({"burning"}, 3)
    board = Keyboard(table.game)
    assert "x2 Spar" in board.type("3").screen(140, 45)
    assert "spar x2 Spar  3 hits" in board.type("i").screen(140, 45)
    assert "hurt (5 cards)" in export.sheets_page(table.game.view(), "")


def test_the_odds_go_by_the_cards_that_are_left(club):
    table = club()
    assert odds_of(table.game, "draw hurt 1").chances["burning"] == Fraction(1, 5)
    # Both spars among two cards, or among three: 1 of the 10 pairs, and 3 of the 10 threes.
    assert odds_of(table.game, "crit 1").chances["lost"] == (Fraction(1, 10) + Fraction(3, 10)) / 2
    table.do("draw hurt 3 with 0", "draw hurt 3 with spar")
    assert odds_of(table.game, "draw hurt 1").chances["burning"] == Fraction(1, 3)
    # One spar is left, and the second can come only after a shuffle, which three cards do not reach.
    assert "lost" not in odds_of(table.game, "crit 1").chances
    table.do("draw hurt 3 with 0", "draw hurt 3 with fire")
    # The spar is certain, and then a whole deck gives another in one card, or in two.
    assert odds_of(table.game, "crit 1").chances["lost"] == (Fraction(2, 5) + 1 - Fraction(3, 5) * Fraction(2, 4)) / 2


def test_a_fire_that_draws_cards_has_exact_odds(club):
    more = (
        'cards.out = { text = "Out", do = [{ clear = "burning" }] }\n'
        '[conditions.burning]\nstart_of_turn = [{ draw = "hurt" }]'
    )
    # It is lost if both spars come before the one card that puts it out.
    assert odds_of(club("mark 1 burning", more=more).game, "fire 1").chances["lost"] == Fraction(1, 3)


def test_the_app_draws_each_card_that_is_left_as_often_as_any_other():
    need = Need(1, "card", options=("a", "b", "c"), weights=(1, 0, 3))
    ways = Counter()
    for way in range(1, 5):
        random = Random()
        random.randint = lambda low, high, way=way: way if (low, high) == (1, 4) else None
        ways[app_roll(need, random).text] += 1
    assert ways == {"a": 1, "c": 3}


def test_the_app_deals_the_whole_deck_before_any_card_comes_again(club):
    table = club(*["draw hurt 3"] * 5, dice="app", seed=7)
    assert Counter(each["card"] for each in table[3]["cards"]) == {"0": 2, "spar": 2, "fire": 1}


def test_after_a_correction_a_later_draw_keeps_its_card_or_is_asked_again(club):
    table = club("draw hurt 1 with 0", "crit 3 with 1 fire spar")
    table.do("amend 3 with spar")
    assert (table[1]["hits"], table[3]["hits"], table.flags(3)) == (3, 3, {"burning"})
    table.refuses("amend 3 with fire", "This needs 3's card from hurt")
    table.do("amend 3 with fire then 0")
    assert [each["card"] for each in table[3]["cards"]] == ["0", "spar"]
    assert (table.flags(1), table.flags(3), left(table)) == ({"burning"}, set(), 2)


def test_cards_are_drawn_typed_parked_and_shuffled_from_the_keys(club):
    board = Keyboard(club().game)
    assert "5 cards left" in board.type("3#").screen()
    assert "3's card from hurt?" in board.type("h").screen()
    board.type("sp⏎").type("3c1⏎0⏎.").type("1##h").type(". ")
    assert board.commands[2:4] == ["draw hurt 3 spar", "shuffle hurt"]
    assert board.commands[4].startswith("crit 3 1 0 ")


def test_a_deck_is_given_as_json(club):
    assert deck_json(club().game.rules.book, "hurt")["cards"]["spar"] == {"text": "Spar", "count": 2}


@pytest.mark.parametrize(
    ("more", "fault"),
    [
        ('cards.Two = { text = "x" }', "deck hurt, card Two: needs a name in lower case"),
        ('cards.roll = { text = "x" }', "card roll: needs a name"),
        ('cards.02 = { text = "x" }', "card 02: needs a name"),
        ('cards.x = { text = "x", count = 0 }', "card x, count: must be from 1"),
        ("cards.x = { count = 1 }", "card x: needs a 'text'"),
        ('cards.x = { text = "x", do = [{ draw = "hrt" }] }', "unknown deck 'hrt'. Did you mean"),
        ('shuffle = "often"', "must be 'when-empty', 'each-turn' or 'each-draw'"),
        ("[decks.none]", "deck none: needs 1 to 1,000 cards"),
        (
            '[decks.loop]\ncards.x = { text = "x", do = [{ draw = "loop" }] }',
            "deck loop: starts a chain that can never",
        ),
        ('[tables.hurt]\ndice = "d2"\nrows.1-2.text = "x"', "has the same name as a table"),
    ],
)
def test_a_faulty_deck_is_refused_with_its_place(more, fault):
    Path("club.toml").write_text(DECK.format(settings="") + more)
    with pytest.raises(Refusal, match=fault):
        read_rules(Path("club.toml"))
