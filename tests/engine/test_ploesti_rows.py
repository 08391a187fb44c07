"""Every face of both critical tables and of their follow-up rolls, for a bomber (11) and a fighter (75, an Me 110)."""

import pytest

from tests.table import harm

DEAD = ("dead", 3)
ABORTS = {"marks": {"abort": 1}, "flags": "aborting"}
PILOT_DEAD = {"pilot": DEAD, "flags": "out-of-control"}
BURNING, ENGULFED, EXPLODED = {"flags": "burning"}, {"flags": "engulfed lost"}, {"flags": "exploded lost"}
TURRETS = {"flags": "turrets-out"}
# face: (the bomber's further dice, its harm, the fighter's further dice, its harm)
HIGH = {
    1: ("", {}, "", {}),
    **{face: ("", {"hits": face}, "", {"hits": face}) for face in (2, 3, 4)},
    5: ("", {"marks": {"abort": 1}}, "", ABORTS),
    6: ("", {"marks": {"elevator": 1}}, "", {"marks": {"elevator": 1}, "flags": "no-climb no-dive"}),
    7: ("", {"marks": {"rudder": 1}}, "", {"marks": {"rudder": 1}, "flags": "no-turn"}),
    8: ("7", {"engines_out": [2]}, "", {"engines_out": [1]}),
    9: ("", TURRETS, "", ABORTS),
    10: ("6", {"copilot": DEAD}, "", PILOT_DEAD),
    11: ("", BURNING, "", ABORTS),
    12: ("8", BURNING, "8", BURNING),
    13: ("", ENGULFED, "", ENGULFED),
    14: ("11", {"engines_out": [4]}, "", {"engines_out": [1]}),
    15: ("9", {"belly": DEAD}, "15", PILOT_DEAD),
    16: ("3 2", {"navigator": ("ok", 2)}, "20", PILOT_DEAD),
    17: ("6", {"radio": ("panicked", 0)}, "", ABORTS),
    18: ("none", {}, "none", {}),
    19: ("1", {"hits": 2}, "2", {"hits": 4}),
    20: ("1", {"hits": 3}, "2", {"hits": 5}),
}
LOW = {
    1: ("", {}, "", {}),
    **{face: ("", {"hits": face}, "", {"hits": face}) for face in (2, 3, 4, 5)},
    **dict.fromkeys((6, 15), ("", {"marks": {"structural": 1}}, "", ABORTS)),
    7: ("", {"marks": {"elevator": 1}}, "", {"marks": {"elevator": 1}, "flags": "no-climb"}),
    8: ("", {"marks": {"rudder": 1}}, "", {"marks": {"rudder": 1}, "flags": "no-turn"}),
    **dict.fromkeys((9, 18), ("11", {"engines_out": [2]}, "", {"engines_out": [1], "flags": "no-climb"})),
    10: ("5", {"pilot": DEAD}, "", PILOT_DEAD),
    11: ("9", EXPLODED, "", ABORTS),
    12: ("", BURNING, "", ABORTS),
    13: ("", ENGULFED, "", ENGULFED),
    14: ("0", {"tail": DEAD}, "8", PILOT_DEAD),
    16: ("4", {"bombardier": ("panicked", 0)}, "", ABORTS),
    17: ("", TURRETS, "", ABORTS),
    19: ("1", {"hits": 2}, "2", {"hits": 4}),
    20: ("1", {"hits": 3}, "2", {"hits": 5}),
}


@pytest.mark.parametrize("face", range(1, 21))
@pytest.mark.parametrize(("game", "rows"), [("ploesti-high", HIGH), ("ploesti-low", LOW)], ids=["high", "low"])
def test_critical_row(new, game, rows, face):
    bomber_dice, bomber, fighter_dice, fighter = rows[face]
    table = new(game, f"crit 11 with {face} {bomber_dice}", f"crit 75 with {face} {fighter_dice}")
    assert (harm(table[11]), harm(table[75])) == (bomber, fighter)


def bands(*sized):
    """What each face gives, from (how many faces, result) pairs."""
    return [result for count, result in sized for _ in range(count)]


def engines(*order):
    return bands(*((5, {"engines_out": [each], **(TURRETS if each == 3 else {})}) for each in order))


FOLLOW_UPS = [
    ("high", [], "crit 11 with 8", engines(1, 2, 4, 3)),
    ("low", [], "crit 11 with 9", engines(3, 1, 2, 4)),
    ("high", [], "crit 11 with 10", bands((5, {"pilot": DEAD}), (5, {"copilot": DEAD}))),
    ("low", [], "crit 11 with 10", bands((5, {"pilot": DEAD}), (5, {"copilot": DEAD}))),
    ("high", [], "crit 11 with 12", bands((8, BURNING), (2, EXPLODED))),
    ("low", [], "crit 11 with 11", bands((8, BURNING), (2, EXPLODED))),
    ("high", [], "crit 75 with 15", bands((14, {}), (6, PILOT_DEAD))),
    ("high", [], "crit 75 with 16", bands((14, {}), (6, PILOT_DEAD))),
    ("low", [], "crit 75 with 14", bands((7, {}), (3, PILOT_DEAD))),
    ("high", ["crit 11 with 11"], "next with", bands((2, {}), (6, BURNING), (2, ENGULFED))),
    ("high", ["crit 11 with 12 1"], "next with", bands((2, {}), (6, BURNING), (2, EXPLODED))),
    ("high", ["crit 11 with 12 1", "crit 11 with 11"], "next with", bands((2, {}), (6, BURNING), (2, EXPLODED))),
    (
        "low",
        ["crit 11 with 12"],
        "next with",
        bands((3, {}), (3, BURNING), (2, {**BURNING, "marks": {"structural": 1}}), (2, EXPLODED)),
    ),
]


@pytest.mark.parametrize(("game", "before", "command", "expected"), FOLLOW_UPS)
def test_follow_up_faces(new, game, before, command, expected):
    table = new(f"ploesti-{game}", *before)
    for face, result in enumerate(expected, 1):
        table.do(f"{command} {face}")
        assert harm(table[75 if " 75 " in command else 11]) == result, face
        table.do("undo")
    table.refuses(f"{command} {len(expected) + 1}", "will not do")


@pytest.mark.parametrize("game", ["ploesti-high", "ploesti-low"])
def test_out_of_control_faces(new, game):
    table = new(game, "alt 67 M3", "crit 67 with 10", "next")
    for face, (way, altitude) in enumerate(
        bands((3, ("left", "M2")), (4, ("straight", "M3")), (3, ("right", "M4"))), 1
    ):
        assert way in table.do(f"moved with {face} {face}")
        assert table[67]["altitude"] == altitude
        table.do("undo")


@pytest.mark.parametrize(("loss", "fall"), [("crit 11 with 13", "a level a turn"), ("hits 11 24", "two levels a hex")])
def test_low_wreck_faces(new, loss, fall):
    table = new("ploesti-low", loss, "next")
    for face, way in enumerate(bands((3, "left"), (4, "straight"), (3, "right")), 1):
        log = table.do(f"moved with {face}", "undo")
        assert way in log
        assert fall in log
