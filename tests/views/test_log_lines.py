"""The log as it is read aloud."""

import pytest


@pytest.mark.parametrize(("faces", "alike"), [("7 7 7", "three 7s"), ("7 1 7", "two 7s")])
def test_dice_that_are_alike_say_what_became_of_their_hits(new, faces, alike):
    said = new("ploesti-high").do(f"shoot 67 25 range 3 with {faces} 19 4")
    assert f"{alike}: one critical hit instead" in said
