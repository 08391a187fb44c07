import pytest

from tests.table import harm


def test_the_roster_and_its_stand_in_figures(new):
    roster = new("ploesti-high").json()["aircraft"]
    bombers = [tens + unit for tens in (10, 20, 30, 40, 50) for unit in range(1, 7)]
    assert [each["number"] for each in roster] == [*bombers, *range(61, 81)]
    figures = [(each["type"], each["boxes"], each["speed"], len(each["crew"])) for each in roster]
    fighters = [("avia-b534", 5, 6, 1)] * 6 + [("me-109", 6, 8, 1)] * 4 + [("ju-88", 12, 6, 3)] * 4
    assert figures == [("b-24", 24, 5, 10)] * 30 + fighters + [("me-110", 10, 7, 2)] * 6


@pytest.mark.parametrize(
    ("game", "face", "times", "flags"),
    [
        ("high", 5, 3, {"aborting"}),
        ("high", 6, 2, {"no-climb", "no-dive"}),
        ("high", 7, 2, {"no-turn"}),
        ("low", 6, 3, {"lost"}),
        ("low", 7, 2, {"no-climb"}),
        ("low", 8, 2, {"no-turn"}),
    ],
)
def test_a_bomber_feels_a_mark_only_at_its_threshold(new, game, face, times, flags):
    table = new(f"ploesti-{game}", *[f"crit 11 with {face}"] * (times - 1))
    assert table.flags(11) == set()
    table.do(f"crit 11 with {face}")
    assert table.flags(11) == flags


@pytest.mark.parametrize(
    ("game", "number", "speeds"),
    [
        ("high", 11, [4, 3, 2, 2]),
        ("high", 75, [4, 4]),
        ("low", 11, [4, 3, 2, 2]),
        ("low", 71, [3, 3]),
        ("low", 67, [8]),
    ],
)
def test_speed_as_engines_stop(new, game, number, speeds):
    table = new(f"ploesti-{game}")
    for engine, speed in enumerate(speeds, 1):
        table.do(f"engine {number} {engine} out")
        assert table[number]["speed"] == speed
    assert "no-climb" in table.flags(number)


def test_a_named_engine_that_is_out_falls_back_but_still_takes_the_electrics(new):
    table = new("ploesti-high", "engine 11 3 out", "engine 11 1 out", "engine 11 2 out", "crit 11 with 8 16")
    assert harm(table[11]) == {"engines_out": [1, 2, 3, 4], "flags": "no-climb turrets-out"}


@pytest.mark.parametrize(
    ("game", "course"),
    [
        ("high", [(3, "L3"), (2, "L3"), (2, "L2"), (2, "L1")]),
        ("low", [(3, "L2"), (2, "L1")]),
    ],
)
def test_a_glide_ends_in_the_ground(new, game, course):
    table = new(f"ploesti-{game}", "alt 75 L3", "engine 75 1 out", "engine 75 2 out")
    for expected in course:
        table.do("next")
        assert (table[75]["speed"], table[75]["altitude"], "lost" in table.flags(75)) == (*expected, False)
    table.do("next")
    assert (table[75]["altitude"], "lost" in table.flags(75)) == ("L1", True)


def test_a_restarted_engine_ends_the_glide(new):
    table = new("ploesti-high", "engine 67 1 out", "next", "next", "engine 67 1 running")
    assert (table[67]["speed"], table.flags(67)) == (8, set())


@pytest.mark.parametrize(
    ("game", "before", "altitude"), [("high", [], "M6"), ("high", ["mark 61 elevator"], "H1"), ("low", [], "H1")]
)
def test_aborting_dives_once_at_high_level_unless_it_cannot(new, game, before, altitude):
    table = new(f"ploesti-{game}", "alt 61 H1", *before, "crit 61 with 17", "crit 61 with 17")
    assert table[61]["altitude"] == altitude


def test_a_forbidden_move_becomes_straight_and_level(new):
    table = new("ploesti-high", "alt 67 M3", "crit 67 with 6", "crit 67 with 7", "crit 67 with 10", "next")
    assert "cannot turn" in table.do("moved with 1 1")
    assert table[67]["altitude"] == "M3"


def test_owed_rolls_are_neither_skipped_nor_doubled(new):
    table = new("ploesti-high", "crit 68 with 10", "crit 67 with 10")
    table.refuses("moved with 5 5", "Nothing asked")
    table.do("next")
    table.refuses("next", "needs 67 direction")
    table.do("moved with 5 5 5 5")
    table.refuses("moved with 5 5", "Nothing asked")
    table.do("next", "crew 67 pilot ok")
    assert table.json()["owed"] == [68]


def test_fire_at_the_end_comes_after_owed_moves_in_the_turn_after_it_began(new):
    table = new("ploesti-high", "crit 11 with 11", "crit 67 with 10", "next", rulings={"fire-roll": "end"})
    table.refuses("next with 5 5", "needs 11 fire")
    table.do("next with 5 5 1")
    assert table.flags(11) == set()


def test_a_fuel_fire_that_went_out_is_forgotten(new):
    table = new("ploesti-high", "crit 11 with 12 1", "next with 1", "crit 11 with 11", "next with 9")
    assert table.flags(11) == {"engulfed", "lost"}


def test_random_crewmen(new):
    table = new("ploesti-high", "crew 11 pilot dead", "crew 11 copilot panicked")
    table.do("crit 11 with 17 1 2 3", "crit 11 with 15 1 2", "crit 11 with 16 4 2", "crit 11 with 16 4 2")
    assert [man["state"] for man in table[11]["crew"][:5]] == ["dead", "dead", "panicked", "dead", "ok"]


def test_the_last_man_needs_no_die(new):
    table = new("ploesti-high", *(f"crew 11 {seat} dead" for seat in range(1, 10)), "crit 11 with 15")
    assert table[11]["crew"][9]["state"] == "dead"


@pytest.mark.parametrize(("ruling", "flags"), [("cannot-fly", {"out-of-control"}), ("flies", set())])
def test_a_panicked_pilot(new, ruling, flags):
    assert new("ploesti-high", "crew 67 pilot panicked", rulings={"panicked-pilot": ruling}).flags(67) == flags


def test_ok_heals_only_the_dead(new):
    table = new("ploesti-high", "crew 11 tail dead", "crew 11 radio hits 2", "crew 11 radio panicked")
    table.do("crew 11 tail ok", "crew 11 radio ok")
    assert harm(table[11]) == {"radio": ("ok", 2)}


def test_a_gunner_moved_to_the_controls_flies(new):
    table = new("ploesti-high", "crew 75 gunner hits 1", "crit 75 with 10", "swap 75 gunner pilot")
    assert harm(table[75]) == {"pilot": ("ok", 1), "gunner": ("dead", 3)}


def test_guns_fall_silent(new):
    game = new("ploesti-high", "crew 11 belly dead", "crew 11 left-waist panicked", "crit 11 with 9").game
    assert game.rules.status.gun_seats(game._ledger.state.aircraft[11], 1, silent=True) == [
        "top-turret",
        "left-waist",
        "belly",
        "tail",
    ]


def test_a_kill_is_credited_turns_later_to_whoever_lit_the_fire(new):
    table = new("ploesti-low", "crit 11 by 67 with 12", "crit 11 by 68 with 12", "next with 4", "next with 9")
    table.do("crit 67 by 12 with 10", "alt 67 L1", "moved with 5", "next", "moved with 5 5 1")
    assert (table[67]["kills"], table[68]["kills"], table[12]["kills"]) == ([11], [], [67])


def test_a_loss_can_be_taken_back_by_hand(new):
    table = new("ploesti-high", "hits 11 99", "crit 12 with 13", "clear 11 lost", "hits 11 -4", "clear 12 lost")
    assert (harm(table[11]), harm(table[12])) == ({"hits": 20}, {})


def test_own_figures_for_a_type_or_an_aircraft_are_kept_for_later_games(new):
    table = new("ploesti-high", "hits 11 3", "sheet b-24 boxes 30 speed 6", "sheet 12 boxes 9", "add 81 b-24")
    assert [(table[number]["boxes"], table[number]["speed"]) for number in (11, 12, 81)] == [(30, 6), (9, 6), (30, 6)]
    table.refuses("sheet 11 boxes 3", "has 3 hits")
    table.do("keep b-24", "keep 12")
    later = new("ploesti-low")
    assert (later[11]["boxes"], later[12]["boxes"]) == (30, 9)
    table.do("keep b-24 forget")
    assert new("ploesti-low")[11]["boxes"] == 24


def test_names_keep_their_case_and_the_word_with(new):
    table = new("ploesti-high", "NAME 11 Gone with the \x1b[31mWind", "ADD 81 ME109 Red with Rage")
    assert (table[11]["name"], table[81]["name"]) == ("Gone with the [31mWind", "Red with Rage")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("crit 11 with 21", "from 1 to 20"),
        ("crit 11 with 0", "from 1 to 20"),
        ("crit 11 with 18 11", "one of 12-14, 21"),
        ("crit 11 by 11", "itself"),
        ("crit 19", "no aircraft 19"),
        ("crit 16", "lost already"),
        ("hits 15 1", "not in play"),
        ("hits 11 2 with 3", "Nothing asked"),
        ("hits 11 ²", "whole number"),
        ("hits 11 2 3", "not understood"),
        ("crot 11", "Did you mean 'crit'"),
        ("add 11 b-24", "taken"),
        ("add 90 b-42", "Did you mean"),
        ("add 101-1100 b-24", "at most 1,000"),
        ("alt 11 M7", "not an altitude"),
        ("engine 11 5 out", "from 1 to 4"),
        ("crew 67 tail dead", "no seat"),
        ("clear 11 burning", "no 'burning'"),
        ("roll 101d6", "1 to 100 dice"),
        ("note " + "x" * 2001, "2,000 characters"),
        ("redo", "nothing to redo"),
    ],
    ids=lambda value: value[:24],
)
def test_refusals_name_the_cause_and_change_nothing(new, command, cause):
    new("ploesti-high", "hits 16 24", "remove 15").refuses(command, cause)


def test_free_rolls(new):
    table = new("ploesti-high")
    assert "2d6+1 = 8" in table.do("roll 2d6+1 with 3 4")
    assert "d100 = 100" in table.do("roll d100 with 00")


def test_a_seed_repeats_the_dice_across_reopening(new):
    one, other = (new("ploesti-high", "roll 20d20", dice="app", seed=7) for _ in range(2))
    assert one.do("roll 20d20") == other.reopened().do("roll 20d20") != one.do("roll 20d20")
