"""The log as it is read aloud."""

import pytest

from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN
from tracker.views.log_lines import entry_text


@pytest.mark.parametrize(("faces", "alike"), [("7 7 7", "three 7s"), ("7 1 7", "two 7s")])
def test_dice_that_are_alike_say_what_became_of_their_hits(new, faces, alike):
    said = new("ploesti-high").do(f"shoot 67 25 range 3 with {faces} 19 4")
    assert f"{alike}: one critical hit instead" in said


def test_a_pilot_is_called_by_the_name_that_he_has_now(new):
    table = new("waagh", "add 3 goffs Grog", "add 2 goffs", "start with 6 6 1 1", "next with 1 1")
    said = table.do("shoot 3 2 with 1 1 1 1 1 1")
    assert "3 Grog rolls to hit 3d6 = 1 1 1: 0 hit on 4+" in said
    table.do("name 3 Snaggle")
    assert "3 Snaggle rolls to hit 3d6" in Keyboard(table.game).screen()
    assert b'"name":"Grog"' not in table.path.read_bytes().splitlines()[-2]


def test_four_times_no_event_are_one_line_with_each_mans_die(new):
    pilots = (f"add {number} goffs" for number in range(1, 5))
    table = new("waagh", *pilots, "start with 6 6 5 5 4 4 3 3", "next with 3 1 5 2")
    screen = Keyboard(table.game).screen()
    assert "event die (1, 2, 3 and 4) 4d6 = 3 1 5 2: no event" in screen
    assert screen.partition("Dice log")[2].count("no event") == 1


def test_eight_plans_are_one_line_until_they_are_revealed(new):
    table = new("ploesti-raid")
    assert table.do(AXIS_PLAN) == f"Plans are recorded for {', '.join(f'flight {n}' for n in range(1, 8))} and flight 8"
    table.do(US_PLAN, "route 1")
    table.do("start with 1 1 1")
    lines = [entry_text(entry) for entry in table.game.view().log()[1].entries]
    assert lines[1:] == ["The plan for 44th: turn 1 at M5", "The plan for 93rd: turn 1 at H2"]


def test_a_line_that_gives_a_pilots_name_does_not_begin_with_it_too(new):
    assert "1 joins: Goffs Grog" in Keyboard(new("waagh", "add 1 goffs Grog").game).screen()


def test_a_jam_reads_on_from_the_stands_number(new):
    table = new("blue-sky", "add 2 b-17", "add 5 me-109")
    assert "5 has its front gun jammed in turn 2" in table.do("shoot 5 2 range 3 with 7 7 1 13")
    assert "5 has its front gun jammed" in table.do("next").splitlines()


def test_words_with_a_subject_of_their_own_are_set_off_from_the_stands_number(new):
    table = new("blue-sky", "add 1-3 b-17", *(f"crit {number} with 14 1" for number in (1, 2, 3)), "next")
    assert "2 — the pilot comes round" in table.do("next")
    table.do("crit 2 with 14 1", "next", "next")
    assert "2 — the pilot comes round" in Keyboard(table.game).screen()
