"""Every ruling on gunnery and flak in the hex games."""

import pytest

from tests.table import harm

HIGH = "ploesti-high"
DOGFIGHT = ("blue-sky", "add 1 me-110", "add 2 b-24", "add 3 me-109")
FIGHTER = {"front": ("pilot", "3d10", 10)}
HEAVY_FIGHTER = FIGHTER | {"rear": ("gunner", "1d6", 6)}
GUNS = {
    "b-24": {
        "nose": ("bombardier", "1d10", 10),
        "top-turret": ("top-turret", "2d10", 10),
        "left-waist": ("left-waist", "1d10", 10),
        "right-waist": ("right-waist", "1d10", 10),
        "belly": ("belly", "1d10", 10),
        "tail": ("tail", "2d10", 10),
    },
    "sm-79": {"top-turret": ("top-turret", "1d10", 10), "belly": ("belly", "1d6", 6)},
    "ju-88": HEAVY_FIGHTER,
    "me-110": HEAVY_FIGHTER,
    "me-109": FIGHTER,
    "avia-b534": {"front": ("pilot", "2d6", 6)},
}
FLAK = {
    (1, 5): ((), (), ()),
    (6, 11): ((1,), (), (2,)),
    (12, 17): ((1,), (), (2, 3)),
    (18, 23): ((1,), (2,), (3, 4)),
    (24, 31): ((1, 2), (3,), (4, 5, 6)),
    (32, 99): ((1, 2), (3, 4), (5, 6, 7, 8)),
}


def silent(table, number):
    return {gun["name"]: gun["why_not"] for gun in table[number]["guns"] if not gun["can_fire"]}


def loss(table, number):
    (only,) = table.game._ledger.state.aircraft[number].losses
    return only.cause, only.by


@pytest.mark.parametrize("type_name", GUNS)
def test_the_stand_in_guns(new, type_name):
    guns = new("blue-sky", f"add 1 {type_name}")[1]["guns"]
    assert {gun["name"]: (gun["seat"], gun["dice"], gun["reach"]) for gun in guns} == GUNS[type_name]


def test_every_type_of_aircraft_has_guns_labelled_as_stand_ins(new):
    table = new("blue-sky")
    for number, (name, sheet) in enumerate(table.game.rules.book.aircraft.items(), 1):
        table.do(f"add {number} {name}")
        guns = table[number]["guns"]
        assert sheet.is_ground or (guns and all(gun["stand_in"] and gun["can_fire"] for gun in guns)), name


@pytest.mark.parametrize(
    ("shot", "boxes"),
    [
        ("range 4 with 4 3 9", 2),
        ("range 10 with 0 9 1", 1),
        ("range 4 plus 1 with 3 2 1", 1),
        ("range 4 minus 2 with 6 5 4", 1),
        ("range 4 with 2 2 5", 1),
        ("range 4 with 7 9 7 2", 1 + 2),
        ("range 4 with 7 7 7 3", 3),
        ("range 4 plus 1 with 3 3 4 2", 1 + 2),
        ("dice 5d10 range 1 with 3 3 3 8 8 2 4", 2 + 4),
        ("dice 2d6+1 range 4 with 3 2", 1),
    ],
)
def test_hits_cross_boxes_and_doubles_among_them_are_criticals_instead(new, shot, boxes):
    assert harm(new(HIGH, f"shoot 67 25 {shot}")[25]) == {"hits": boxes}


def test_the_switch_asks_for_more_than_the_range(new):
    assert new(HIGH, "shoot 67 25 range 4 with 4 5 3", rulings={"to-hit": "exceed"})[25]["hits"] == 1


def test_boxes_come_before_criticals_which_a_wreck_does_not_roll(new):
    table = new(HIGH, "hits 25 23", "shoot 67 25 range 1 with 7 7 2")
    assert loss(table, 25) == ("gunfire", 67)


def test_bursts_are_separate_and_end_with_the_target(new):
    table = new(HIGH, "shoot 25 71 nose,belly range 2 with 5 5", "hits 61 4")
    assert table[71]["hits"] == 2
    table.do("shoot 25 61 tail, top-turret range 1 with 3 4")
    assert (set(silent(table, 25)), table[25]["kills"]) == ({"nose", "belly", "tail"}, [61])


@pytest.mark.parametrize(
    ("before", "shot", "reason"),
    [
        ("shoot 67 26 range 9 with 1 2 3", "67 25 range 1", "front gun cannot fire: fired already"),
        ("crew 25 tail dead", "25 67 tail range 1", "its gunner dead"),
        ("crew 25 bombardier panicked", "25 67 tail,nose range 1", "nose gun cannot fire: bombardier panicked"),
        ("crit 25 with 9", "25 67 top-turret range 1", "turrets out"),
        ("hits 67 6", "67 25 range 1", "cannot fire: lost"),
        ("remove 67", "67 25 range 1", "off the table"),
        ("next", "61 25 range 7", "reaches 6 hexes, not 7"),
        ("next", "67 25 dice 3d6 range 7", "reaches 6 hexes"),
    ],
)
def test_what_stops_a_gun_is_said_and_anyway_overrides_it(new, before, shot, reason):
    table = new(HIGH, before, "dice app", seed=1)
    table.refuses(f"shoot {shot}", reason)
    assert "Anyway" in table.do(f"shoot {shot} anyway")


@pytest.mark.parametrize(
    ("shot", "reason"),
    [
        ("67 25", "Give the range"),
        ("67 25 range 0 anyway", "from 1 to 999"),
        ("67 25 range far", "whole number"),
        ("67 25 4", "not understood"),
        ("67 99 range 1", "no aircraft 99"),
        ("67 67 range 1 anyway", "itself"),
        ("67 11 range 1 anyway", "lost already"),
        ("25 67 range 1 anyway", "Name 25's gun"),
        ("25 67 dice 2d6 range 1", "Name 25's gun"),
        ("25 67 tial range 1", "no gun 'tial'"),
        ("25 67 tail,tail range 1 anyway", "each gun once"),
        ("67 25 dice 101d6 range 1", "1 to 100 dice"),
        ("67 25 dice d66 range 1", "d66"),
    ],
)
def test_bad_wording_is_refused_even_with_anyway(new, shot, reason):
    new(HIGH, "hits 11 24").refuses(f"shoot {shot}", reason)


def test_a_gun_is_ready_again_next_turn_and_after_undo(new):
    table = new(HIGH, "shoot 67 25 range 9 with 1 2 3", "undo")
    assert not silent(table, 67)
    table.do("shoot 67 25 range 9 with 1 2 3", "next")
    assert not silent(table.reopened(), 67)


def test_oil_spray_takes_2_off_the_pilots_guns_alone(new):
    table = new(*DOGFIGHT, "crit 1 with 17", "shoot 1 2 front,rear range 3 with 4 5 6 3")
    assert table[2]["hits"] == 3


def test_a_burst_jams_only_its_own_gun_and_only_for_the_next_turn(new):
    table = new(*DOGFIGHT, "shoot 2 1 tail range 2 with 6 6 13", "next")
    assert silent(table, 2) == {"tail": "jammed"}
    table.do("shoot 2 1 top-turret range 2 with 6 6 13", "next")
    assert silent(table.reopened(), 2) == {"top-turret": "jammed"}
    table.do("next")
    assert (silent(table, 2), table.flags(2)) == ({}, set())


def test_a_jam_from_an_unknown_gun_stops_them_all_and_a_hit_by_them_is_queried(new):
    table = new(*DOGFIGHT, "crit 2 by 1 with 13")
    assert "could not have fired" not in table.do("hits 2 1 by 1", "next")
    assert set(silent(table, 1)) == {"front", "rear"}
    assert "could not have fired: its guns are silent (jammed)" in table.do("hits 2 1 by 1")


def test_on_target_rolls_the_same_burst_again_before_the_next_critical(new):
    table = new(*DOGFIGHT, "shoot 1 2 dice 4d10 range 3 plus 1 with 5 5 6 6 20 2 1 1 9 3")
    assert harm(table[2]) == {"hits": 2 + 3}


def test_off_target_hits_a_bystander_who_is_never_the_shooter(new):
    table = new(*DOGFIGHT)
    table.refuses("shoot 1 2 range 3 with 5 5 1 12 1", "takes 3 or none")
    table.do("shoot 1 2 range 3 with 5 5 1 12 3")
    assert (table[2]["hits"], table[3]["hits"]) == (0, 2)


def test_a_fire_that_kills_later_is_credited_to_the_burst_or_put_down_to_flak(new):
    table = new("ploesti-low", "shoot 67 11 range 1 with 5 5 1 12", "flak 12 24 with 2 12", "crit 12 by 68 with 12")
    table.do("next with 4 4", "next with 9 9")
    assert (loss(table, 11), loss(table, 12), table[68]["kills"]) == (("burning", 67), ("flak", None), [])


def test_a_fire_lit_by_gunfire_after_flaks_is_out_is_not_flaks(new):
    table = new("ploesti-low", "flak 12 24 with 2 12", "clear 12 burning", "crit 12 by 68 with 12", "next with 9")
    assert loss(table, 12) == ("burning", 68)


@pytest.mark.parametrize(("totals", "faces"), FLAK.items())
def test_every_face_of_flak_at_both_ends_of_each_row(new, totals, faces):
    table, (critical, three, two) = new(HIGH), faces
    for total in totals:
        for face in range(1, 21):
            if face in critical:
                table.do(f"flak 11 {total} with {face} 4")
                boxes = 4
            else:
                table.do(f"flak 11 {total} with {face}")
                boxes = {**dict.fromkeys(three, 3), **dict.fromkeys(two, 2)}.get(face, int(face <= min(total, 15)))
            assert table.game._ledger.state.aircraft[11].hits == boxes, (total, face)
            table.do("undo")


def test_flaks_critical_is_not_gunfire_even_from_a_battery_which_gets_the_kill(new):
    table = new(*DOGFIGHT, "add 9 battery", "hits 3 5", "flak 3 12 by 9 with 1 12")
    assert loss(table, 3) == ("flak", 9)


def test_flak_on_a_group_leaves_out_those_it_cannot_hit(new):
    table = new(HIGH, "hits 22 24")
    assert "22 is left out" in table.do("flak 93rd 5 with 1 6 5 6 6")
    assert [table[number]["hits"] for number in (21, 23, 24, 25, 26)] == [1, 0, 1, 0, 0]
    table.refuses("flak 22 5", "lost already")
    table.refuses("flak 21 0", "from 1 to 999")


def test_on_a_ground_stand_doubles_are_plain_hits_and_a_battery_can_shoot(new):
    table = new(*DOGFIGHT, "add 8 target", "add 9 battery", "shoot 3 8 range 2 with 5 5 1")
    table.do("shoot 9 3 dice 2d6 range 2 with 2 3")
    assert (table[8]["hits"], table[3]["hits"]) == (2, 2)
    table.refuses("flak 8 12", "ground stand")
    table.refuses("shoot 8 3 dice 2d6 range 2", "a target has no guns")


@pytest.mark.parametrize(
    ("correction", "hits"),
    [
        ("shoot 67 26 range 4", {25: 0, 26: 1 + 3}),
        ("shoot 68 25 range 3", {25: 1 + 3, 26: 0}),
        ("shoot 67 25 range 8", {25: 1, 26: 0}),
        ("with 7 9 6", {25: 3, 26: 0}),
    ],
)
def test_the_dice_go_with_a_corrected_target_shooter_or_range(new, correction, hits):
    table = new(HIGH, "shoot 67 25 range 4 with 7 9 7 3", "next", f"amend 1 {correction}")
    assert {number: table.reopened()[number]["hits"] for number in hits} == hits


def test_flaks_die_goes_with_it_and_a_correction_can_silence_a_later_burst(new):
    table = new(HIGH, "flak 25 12 with 3", "amend 1 flak 26 18")
    assert (table[25]["hits"], table[26]["hits"]) == (0, 2)
    table.do("crew 31 radio dead", "shoot 31 67 tail range 2 with 5 6")
    assert "no longer applies" in table.do("amend 3 crew 31 tail dead")
    assert table[67]["hits"] == 0
