"""A script, a key and a phone get an action's questions and objections from the one description of it."""

import pytest

from tests.keyboard import Keyboard
from tests.table import order
from tracker.engine.command import Command
from tracker.journal.view import Viewer
from tracker.model.errors import Refusal
from tracker.reports import export
from tracker.web import orders

OWN_SIDE = "69 is on 68's own side"


def test_friendly_fire_is_a_warning_in_a_script_and_a_question_on_a_key_and_a_phone(new):
    assert OWN_SIDE in new("ploesti-high").do("shoot 68 69 range 9 with 1 1 1")
    board = Keyboard(new("ploesti-high").game).type("68g69 9⏎")
    assert (board.commands, OWN_SIDE in board.screen()) == ([], True)
    assert board.type("!1 2 3⏎").commands == ["shoot 68 69 range 9 1 2 3"]
    game, path = new("ploesti-high").game, ("shoot", "own", "69", "9")
    assert order(game, 68, *path).title == f"{OWN_SIDE}."
    assert str(order(game, 68, *path, "!")) == "shoot 68 69 front range 9"


def test_the_next_entry_never_confirms_friendly_fire(new):
    assert Keyboard(new("ploesti-high", dice="app").game).type("68g69 9⏎31h2⏎").commands == []


def test_orks_on_one_side_are_asked_too(new):
    table = new("waagh", "add 1-2 goffs", "side 1-2 Mob", "start with 6 6 1 1", "next with 1 1")
    assert "2 is on 1's own side" in Keyboard(table.game).type("1f2⏎").screen()
    assert isinstance(order(table.game, 1, "front", "2", "!"), Command)


def test_a_climb_that_damage_forbids_is_the_referees_correction_and_no_players_order(new):
    table = new("ploesti-high", "alt 67 M3", "mark 67 elevator")
    with pytest.raises(Refusal, match="67 cannot climb"):
        order(table.game, 67, "height", "+")
    assert "cannot climb, so this is the referee's correction" in Keyboard(table.game).type("67 +").screen()
    assert table[67]["altitude"] == "M4"


def test_a_phone_fires_several_guns_as_the_keys_do(new):
    table = new("ploesti-high")
    typed = Keyboard(table.game).type("25g67 2tb⏎").session.modes[-1].action.command
    assert order(table.game, 25, "shoot", "+", "t", "b", "=", "67", "2") == typed


def test_a_phone_orders_its_group_only_if_all_of_it_is_his(new):
    table = new("ploesti-high", "alt 21-26 M3")
    climb = orders.Order((21,), ("group height", "+"))
    assert orders.walk(table.game.view(Viewer(frozenset(range(21, 27)))), climb).step.numbers(
        table.game.view().state
    ) == [*range(21, 27)]
    with pytest.raises(Refusal, match="not one of the choices"):
        orders.walk(table.game.view(Viewer(frozenset(range(21, 26)))), climb)


def test_a_handout_says_what_its_player_can_order(new):
    view = new("waagh", "add 1 snake-bites", "add 2 goffs", "player 1 Ann", "player 2 Bruno").game.view()
    assert ["snake (target, inches)" in export.sheets_page(view, "", name) for name in ("Ann", "Bruno")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        ("61*RBlue⏎s", "rename Red to Blue"),
        ("61*RBlue⏎a", "player 61-63 Blue"),
        ("61*RBlue⏎⏎", "player 67 Green"),
        ("61*RGreen⏎a", "player 61-63 Green"),
        ("61-62RBlue⏎a", "player 61-62 Blue"),
        ("67RJade⏎s", "rename Green to Jade"),
        ("67RJade⏎a", "player 67 Jade"),
    ],
)
def test_when_all_of_a_players_aircraft_get_a_new_name_the_screen_asks_who_that_is(new, keys, command):
    table = new("ploesti-high", "player 61-63 Red", "player 67 Green")
    assert Keyboard(table.game).type(keys).commands[-1] == command


def test_the_odds_page_has_a_hex_burst_at_each_range(new):
    shown = " ".join(Keyboard(new("ploesti-high").game).type("67i").screen().split())
    # At range 4 each of 3d10 misses on 1-3: 1 - 0.3³.
    assert all(text in shown for text in ("A burst from 67's front gun", "needs 1+ 2+ 3+ 4+", "97.3%"))


def test_the_wheel_moves_through_the_roster_only_from_over_it(new):
    board = Keyboard(new("ploesti-high").game).type("25")
    board.screen()
    for x, y in ((9, 18), (60, 5), (9, 0), (9, 23)):
        board.session.wheel("wheel-down", x, y)
    assert board.session.selector.number == 25
    board.session.wheel("wheel-down", 9, 5)
    assert board.session.selector.number == 35
