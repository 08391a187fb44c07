"""A club's third gun in WAAGH!, and the key that fires any gun."""

from pathlib import Path

import pytest

from tests.keyboard import Keyboard
from tests.table import order
from tracker.engine.odds import exact

CLUB = """
extends = "waagh"
[settings.guns]
squig = { shots = 2, strength = 7, hits_on = [3, 5] }
rear.shots = 1
"""


@pytest.fixture
def aloft(new):
    Path("club.toml").write_text(CLUB)
    pilots = ("add 1 bad-moons", "add 2 bad-moons", "add 3 bad-moons", "start with 6 6 4 4 1 1", "next with 1 1 1")
    return new(Path("club.toml"), *pilots, "move 1 basic", "move 2 basic", "move 3 basic")


def test_a_third_gun_rolls_to_hit_armour_saves_and_damage_once_a_turn(aloft):
    aloft.do("shoot 1 2 squig with 3 2  3  5  1", "shoot 1 2 rear with 1")
    assert {gun["name"]: gun["can_fire"] for gun in aloft[1]["guns"]} == {"front": True, "rear": False, "squig": False}
    aloft.refuses("shoot 1 2 squig", "fired already")
    aloft.refuses("shoot 1 2 sqig", "no gun 'sqig'")
    aloft.do("shoot 3 2 squig with t0", "next with 1 1 1")
    assert "guns-jammed" in aloft.flags(2)


def test_it_is_offered_and_has_odds(aloft):
    view = aloft.game.view()
    assert str(order(aloft.game, 1, "squig gun", "2")) == "shoot 1 2 squig"
    # Each of two shots: 4/6 to hit, 4/6 through the armour, 5/6 unsaved.
    assert exact.odds_json(exact.answer(view.rules, view.state, "shoot 1 2 squig"))["chances"] == {"damage": "440/729"}


def test_g_fires_each_gun_of_the_pilot_in_hand_and_then_goes_on(aloft):
    board = Keyboard(aloft.game).type("g2⏎=0⏎=0⏎g3r⏎1⏎")
    assert "can still fire his squig gun" in board.screen()
    assert "1's squig gun: 2 on 3+, hit 88.9%, damage 60.4%" in board.type("g2").screen()
    assert "2's front gun" in board.screen()
    board.type("s⏎11⏎g1⏎=0⏎=0⏎2g1!⏎=0⏎=0⏎")
    shots = ["shoot 1 2 =0 =0", "shoot 1 3 rear 1", "shoot 1 2 squig 1 1", "shoot 2 1 =0 =0", "shoot 2 1 anyway =0 =0"]
    assert board.commands[-5:] == shots


def test_the_prompts_chances_count_the_twin_linked_roll(aloft):
    # Each of three shots: 3/4 to hit, 1/2 through the armour, 5/6 unsaved.
    assert "hit 98.4%, damage 67.5%" in Keyboard(aloft.game).type("g2").screen()
