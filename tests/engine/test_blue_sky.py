import pytest

from tests.table import harm

# face: (further dice, the harm to an Me 109, the marker)
ROWS = {
    1: ("", {}, ""),
    **{face: ("", {"hits": face}, "") for face in (2, 3, 4, 5)},
    6: ("", {"marks": {"abort": 1}, "flags": "aborting"}, ""),
    7: ("", {"marks": {"elevator": 1}, "flags": "no-climb no-dive"}, "smoke on the left wing"),
    8: ("", {"marks": {"rudder": 1}, "flags": "no-turn"}, "smoke on the tail fin"),
    9: ("", {"engines_out": [1], "flags": "no-climb"}, "smoke on the engine"),
    10: ("", {"pilot": ("dead", 3), "flags": "out-of-control"}, "smoke on the cockpit"),
    11: ("", {"flags": "exploded lost"}, "smoke in place of the model"),
    12: ("none", {}, ""),
    13: ("2", {}, "small smoke on the wing"),
    14: ("3", {"flags": "out-of-control stunned"}, "a d6 on the stand"),
    15: ("", {"flags": "no-turn"}, "small smoke on the tail"),
    16: ("", {}, "small smoke on the engine"),
    17: ("", {"flags": "oil-spray"}, "small smoke on the cockpit"),
    18: ("", {"flags": "no-climb no-dive"}, "small smoke on the wing"),
    19: ("", {"flags": "no-oxygen"}, "smoke under the aircraft"),
    20: ("", {}, ""),
}


@pytest.fixture
def sky(new):
    return new("blue-sky", "add 1-2 me-109", "add 3 b-24", "add 4 sm-79")


@pytest.mark.parametrize("face", range(1, 21))
def test_row(sky, face):
    dice, expected, marker = ROWS[face]
    log = sky.do(f"crit 1 with {face} {dice}")
    assert harm(sky[1]) == expected
    assert f"place {marker}" in log if marker else "place" not in log


def test_gunfire_against_other_causes(sky):
    assert "firing dice again" in sky.do("crit 1 with 20")
    sky.do("crit 1 with 12 3", "crit 2 by other with 20 12", "crit 4 by other with 13", "next")
    assert [harm(sky[number]) for number in (1, 2, 3, 4)] == [{}, {"hits": 1}, {"hits": 2}, {}]


def test_a_jam_covers_only_the_attackers_next_turn(sky):
    sky.do("crit 1 by 2 with 13")
    assert sky.flags(2) == set()
    sky.do("next", "crit 1 by 2 with 13", "next")
    assert sky.flags(2) == {"guns-jammed"}
    assert "take off small smoke on the wing" in sky.do("next")
    assert sky.flags(2) == set()


def test_of_two_stuns_the_later_end_stands_and_two_pilots_keep_control(sky):
    sky.do("crit 3 with 14 3", "crit 3 with 14 1", "next", "next", "next")
    assert sky.flags(3) == {"stunned"}
    sky.do("crit 3 with 10")
    assert harm(sky[3]) == {"pilot": ("dead", 3), "flags": "out-of-control stunned"}
    sky.do("next")
    assert sky.flags(3) == set()


@pytest.mark.parametrize("row", [15, 18])
@pytest.mark.parametrize("face", range(1, 7))
def test_controls_free_themselves_on_five_or_six(sky, row, face):
    log = sky.do(f"crit 1 with {row}", f"next with {face}")
    assert (not sky.flags(1)) == ("take off" in log) == (face >= 5)


@pytest.mark.parametrize("face", range(1, 7))
def test_oxygen(sky, face):
    sky.do("crit 1 with 19", "next with no", f"next with yes {face}" + " 1" * (face <= 2))
    assert ("stunned" in sky.flags(1)) == (sky.json()["owed"] == [1]) == (face <= 2)


def test_the_order_of_one_aircrafts_rolls(sky):
    sky.do("alt 1 H2", "crit 1 with 18", "crit 1 with 15", "crit 1 with 19", "next with 3 6 1")
    assert sky.flags(1) == {"no-oxygen", "no-climb", "no-dive"}


@pytest.mark.parametrize("face", range(1, 7))
def test_out_of_control_moves_and_break_ups(sky, face):
    sky.do("alt 1 M3", "crit 1 with 10", "next", f"moved with 1 {face}")
    assert sky[1]["altitude"] == ["M2", "M3", "M4"][(face - 1) // 2]
    sky.do("undo", "crit 1 with 7", f"moved with 1 {face}")
    assert ("lost" in sky.flags(1)) == (face not in (3, 4))
    sky.do("undo", "crit 1 with 8", f"moved with {face}" + " 3" * (face == 1))
    assert ("lost" in sky.flags(1)) == (face != 1)


def test_engines(sky):
    sky.do("crit 1 with 16", "crit 1 with 16", "crit 4 with 16", "crit 2 with 9", "next", "next", "crit 2 with 16")
    assert [sky[number]["speed"] for number in (1, 2, 4)] == [4, 3, 4]
    sky.do("next", "next")
    assert (sky[2]["speed"], "lost" in sky.flags(2)) == (1, False)
    sky.do("next")
    assert "lost" in sky.flags(2)


def test_debris_lasts_through_the_next_turn(sky):
    assert "debris clears" not in sky.do("crit 1 with 11", "remove 1", "next")
    assert "debris clears" in sky.do("next")


def test_oil_spray_tells_its_modifiers(sky):
    assert "+1 to momentum numbers; -2 on the pilot's firing dice" in sky.do("crit 1 with 17")


def test_the_question_of_the_high_band_says_why_it_is_asked_and_what_the_band_is(new):
    table = new("blue-sky", "add 2 b-17", "crit 2 with 19")
    table.refuses("next with x", r"for 2 oxygen out \(is it flying high, in the top of 3 height bands\): it takes yes")
    table.do("next with no")
    assert b'[2,"is in the high band",0,"no"' in table.path.read_bytes()
