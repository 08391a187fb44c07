"""What an undo, a correction or a new turn must keep, and what it must let go."""

import pytest

from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN
from tracker.journal.view import viewer_for
from tracker.reports.export import ENDINGS
from tracker.reports.log import Selection


def log_with_undone(table, ending=".txt", secrets=False):
    return ENDINGS[ending](table.game.view(viewer_for(secrets)), Selection(undone=True))


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_plan_that_was_taken_back_stays_secret_after_its_successor_is_revealed(new, ending):
    table = new("ploesti-raid", "plan 44th turn 1 H1", "undo", US_PLAN, AXIS_PLAN, "route 2", "start with 1 1 5")
    assert table[11]["altitude"] == "M5"
    assert "turn 1 at H1" in log_with_undone(table, ending, secrets=True)
    hidden = log_with_undone(table, ending)
    assert ("turn 1 at H1" in hidden, "turn 1 H1" in hidden) == (False, False)


def test_an_undone_actions_number_is_never_used_again(new):
    table = new("ploesti-high", "hits 11 1", "hits 12 1", "undo", "hits 13 1", "undo").reopened()
    table.do("hits 14 1")
    table.refuses("strike 2", "no action 2")
    table.refuses("strike 3", "no action 3")
    table.do("amend 4 hits 14 2")
    assert [table[number]["hits"] for number in (11, 12, 13, 14)] == [1, 0, 0, 2]


@pytest.fixture
def two_fires(new):
    """In turn 2, with 25's fire die, a 1, set aside and 41's not yet rolled."""
    table = new("ploesti-high", "mark 25 burning", "mark 41 burning", "next with 5 5")
    Keyboard(table.game).type("n1⏎⎋")
    return table.reopened()


def test_dice_set_aside_wait_for_the_same_turn(two_fires):
    assert Keyboard(two_fires.game).type("n2⏎").commands[-1] == "next 1 2"


def test_dice_set_aside_are_not_used_in_another_turn(two_fires):
    two_fires.do("undo")
    assert Keyboard(two_fires.game).type("n3⏎4⏎").commands[-1] == "next 3 4"


def test_dice_set_aside_are_used_only_once(two_fires):
    Keyboard(two_fires.game).type("n2⏎")
    two_fires.do("undo")
    assert Keyboard(two_fires.game).type("n3⏎4⏎").commands[-1] == "next 3 4"


def test_a_choice_that_a_correction_rules_out_is_asked_for_again(new):
    """Row 18 passes the hit to a neighbour, and row 11 is a fire."""
    table = new("ploesti-high", "hits 31 1", "crit 25 with 18 31 11")
    table.refuses("amend 1 remove 31", "This needs")
    table.do("amend 1 remove 31 then 32 11")
    assert ("burning" in table.flags(31), table.flags(32)) == (False, {"burning"})


def test_a_wrecks_clock_stands_still(new, tmp_path):
    """So that a loss entered by mistake, and cleared later, has not run anything out."""
    rules = tmp_path / "club.toml"
    rules.write_text('[tables.t]\ndice = "d2"\nrows.1-2 = { text = "stuck", do = [{ add = "no-turn", turns = 1 }] }')
    table = new(rules, "add 1-2 b-24", "crit 1 with 1", "crit 2 with 1", "mark 1 lost", "next", "next", "clear 1 lost")
    assert (table.flags(1), table.flags(2)) == ({"no-turn"}, set())


def test_other_crew_boxes_neither_kill_the_wounded_nor_raise_the_dead(new):
    table = new("ploesti-high", "crew 25 tail hits 2", "crew 25 radio dead")
    table.refuses("sheet 25 crew-boxes 2", "tail has 2 hits")
    for boxes, wounds in ((5, 2), (3, 2)):
        table.do(f"sheet 25 crew-boxes {boxes}")
        men = {man["seat"]: (man["state"], man["hits"]) for man in table[25]["crew"]}
        assert (men["tail"], men["radio"]) == (("ok", wounds), ("dead", boxes))
