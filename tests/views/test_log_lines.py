"""The log as it is read aloud."""

import pytest

from tests.keyboard import Keyboard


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
