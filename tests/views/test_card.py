"""Cards are kept from one state to the next, and a kept card says what a new one would."""

from contextlib import suppress
from functools import cached_property
from random import Random

import pytest

from tests.table import AXIS_PLAN, GAMES, US_PLAN, any_command, enter, set_up
from tracker.journal.view import EVERYONE, REFEREE
from tracker.model.errors import Refusal
from tracker.views.card import Card

LAZY = [name for name, member in vars(Card).items() if isinstance(member, property | cached_property)]


def fields(card):
    """All the public ones, so that a field added later is checked too."""
    return {name: getattr(card, name) for name in (*LAZY, *vars(card)) if not name.startswith("_")}


@pytest.mark.parametrize("name", GAMES)
def test_a_kept_card_says_what_a_new_one_would(new, name):
    game, random = new(name).game, Random(1)
    set_up(game, random)
    for _ in range(30):
        with suppress(Refusal):
            enter(game, any_command(game, random), random)
        if random.random() < 0.2 and game.next_undo():
            game.run("undo")
        view = game.view(random.choice([EVERYONE, REFEREE]))
        for aircraft in view.state.roster:
            assert fields(view.cards[aircraft.number]) == fields(Card(view.rules, view.state, aircraft))


def test_only_the_aircraft_that_changed_gets_a_new_card(new):
    table = new("ploesti-low")
    before = table.game.view().cards
    table.do("hits 25 2")
    assert [number for number, card in table.game.view().cards.items() if card is not before[number]] == [25]


@pytest.mark.parametrize(
    ("command", "field", "was", "now"),
    [
        ("hits 25 24 by 67", "kills", [], [25]),
        ("rename Red to Scarlet", "player", "Red", "Scarlet"),
        ("end", "game_is_over", False, True),
    ],
)
def test_a_card_follows_what_happens_away_from_its_aircraft(new, command, field, was, now):
    table = new("ploesti-low", "player 67 Red")
    assert getattr(table.game.view().cards[67], field) == was
    table.do(command)
    assert getattr(table.game.view().cards[67], field) == now


def test_a_range_follows_another_planes_smoke(new):
    pilots = (f"add {number} snake-bites" for number in (1, 2, 3))
    table = new("waagh", *pilots, "start with 6 6 4 4 1 1", "next with 1 1 1")
    assert dict(table.game.view().cards[1].equipment)["Range"] == '36"'
    table.do("event 2 with 2 5")
    assert dict(table.game.view().cards[1].equipment)["Range"] == '36", 18" behind 2'


def test_a_card_that_was_made_with_a_secret_is_not_shown_to_everyone(new):
    game = new("ploesti-raid", US_PLAN, AXIS_PLAN).game
    assert game.view(REFEREE).cards[11].height == "M5"
    card = game.view(EVERYONE).cards[11]
    assert (card.height, card.notes) == ("", [])
