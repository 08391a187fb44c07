"""Rulings that hold in every hex game."""


def test_a_group_leaves_behind_what_cannot_follow_and_one_aircraft_is_corrected_with_a_warning(new):
    table = new("ploesti-high", "alt 389th M2", "mark 32 no-climb", "mark 33 no-dive")
    assert "32 is left out: it cannot climb" in table.do("alt 31 up group")
    assert "33 is left out: it cannot dive" in table.do("alt 389th M2")
    assert [table[number]["altitude"] for number in (31, 32, 33)] == ["M2", "M2", "M3"]
    assert "cannot climb, so this is the referee's correction" in table.do("alt 32 up")
    assert table[32]["altitude"] == "M3"


def test_the_attacker_is_never_the_bystander(new):
    new("blue-sky", "add 1-3 me-109").refuses("crit 1 by 2 with 12 2", "takes 3 or none")
    new("ploesti-high").refuses("crit 25 by 67 with 18 67 2", "will not do")


def test_out_of_control_at_the_ceiling_a_climb_breaks_it_up_in_blue_sky(new):
    table = new("blue-sky", "add 1-2 me-109", "alt 1 H6", "alt 2 H5", "crit 1 with 10", "crit 2 with 10", "next")
    table.do("moved with 1 6 1 6")
    assert ("lost" in table.flags(1), "lost" in table.flags(2), table[2]["altitude"]) == (True, False, "H6")
