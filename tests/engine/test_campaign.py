"""Airmen, the debrief, overruling it, and what a next mission begins with."""

import contextlib
from pathlib import Path
from random import Random

import pytest

from tests.table import AXIS_PLAN, US_PLAN, enter, play_at_random
from tracker.engine.rules import read_rules
from tracker.model.errors import Refusal

DUEL = ("add 1-2 spitfire", "add 11-12 zero", "side 1-2 RAF", "side 11-12 Japan", "airman 1 pilot Red; 2 pilot Blue")
CREW = ("add 1 b-25", "add 11-12 zero", "airman 1 pilot Ames; 1 tail Red; 1 radio Cole")
RAID = (US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 6 1 1 1")
OVER = ("end", "debrief")


def airmen(table, *keys):
    found = {each["name"]: tuple(each[key] for key in keys) for each in table.json()["airmen"]}
    return {name: values if keys[1:] else values[0] for name, values in found.items()}


def seated(table, number):
    return {man["seat"]: man["name"] for man in table[number]["crew"] if man["name"]}


@pytest.fixture
def onward(new):
    return lambda table, *commands, game="blue-sky", **options: new(game, *commands, after=table.path, **options)


# Names and kills


def test_the_log_uses_a_mans_name(new):
    table = new("blue-sky", *CREW)
    assert "fires its tail gun (Red) at 11" in table.do("shoot 1 11 tail range 9 with 1 2")
    assert "tail Red wounded (1/3)" in table.do("crew 1 tail hits 1")
    assert "tail Red and radio Cole change stations" in table.do("swap 1 tail radio")


def test_a_man_keeps_his_kills_through_a_change_of_seat_and_of_name(new, onward):
    table = new("blue-sky", *CREW, "hits 11 3", "shoot 1 11 tail range 2 with 9 1", "swap 1 tail radio")
    table.do(
        "airman 1 radio Scarlet", "next", "hits 12 3", "shoot 1 12 tail range 2 with 9 1", "end", "debrief with 6 6"
    )
    later = onward(table)
    assert airmen(later, "kills") == {"Ames": 0, "Cole": 1, "Scarlet": 1}
    assert seated(later, 1) == {"pilot": "Ames", "radio": "Cole", "tail": "Scarlet"}


def test_a_man_who_is_named_late_has_the_kills_that_he_made_before(new, onward):
    later = onward(new("blue-sky", *DUEL, "hits 1 6 by 11", "end", "debrief with 6"), "airman 11 pilot Green")
    assert airmen(later, "kills", "missions")["Green"] == (1, 1)


def test_a_kill_by_fire_is_the_gunners_who_began_it(new):
    table = new("ploesti-high", "airman 11 pilot Ames; 11 tail Red; 11 radio Cole")
    table.do("side 12 Axis", "shoot 11 12 tail range 1 with 5 5 11", "swap 11 tail radio", "next with 10")
    assert ("lost" in table.flags(12), airmen(table, "kills")) == (True, {"Ames": 0, "Cole": 0, "Red": 1})


@pytest.mark.parametrize(("before", "scorer"), [((), "Ames"), (("crew 1 pilot dead",), "Bell")])
def test_a_kill_with_no_gun_is_whoevers_is_flying(new, before, scorer):
    table = new("blue-sky", *CREW, "airman 1 copilot Bell", *before, "hits 11 4 by 1")
    assert [name for name, kills in airmen(table, "kills").items() if kills] == [scorer]


def test_friendly_fire_a_ground_stand_and_a_loss_taken_back_are_no_kills(new):
    table = new(
        "blue-sky", *DUEL, "add 91 target", "hits 2 6 by 1", "hits 91 12 by 1", "hits 11 4 by 1", "clear 11 lost"
    )
    assert airmen(table, "kills")["Red"] == 0


def test_the_referee_adds_a_kill_and_takes_one_away(new, onward):
    table = new("blue-sky", *DUEL, "hits 11 4 by 1", "end", "debrief with 6", "claim blue a Zero over the sea")
    table.do("claim 1 pilot withdrawn")
    assert airmen(onward(table), "kills") == {"Red": 0, "Blue": 1}
    table.refuses("claim Nobody", "There is no airman 'Nobody'")


def test_two_men_of_one_name_are_told_apart(new):
    table = new("blue-sky", *DUEL)
    assert "Another man is called Red too" in table.do("airman 11 pilot Red")
    table.refuses("claim Red", "fits several men.*@1.11.pilot")
    table.do("claim @1.11.pilot")
    assert [(each["aircraft"], each["kills"]) for each in table.json()["airmen"]] == [(1, 0), (2, 0), (11, 1)]


# The debrief


@pytest.mark.parametrize(
    ("loss", "fates"),
    [
        (["mark 67 lost"], "killed captured captured resting resting resting"),
        (["mark 67 crash-landed"], "captured resting resting resting resting resting"),
        (["mark 67 exploded"], "killed killed killed captured captured resting"),
        (["mark 67 engulfed"], "killed killed killed captured captured resting"),
        (["mark 67 engulfed", "mark 67 exploded"], "killed killed killed captured captured resting"),
    ],
)
def test_every_face_of_the_debrief(new, loss, fates):
    table = new("ploesti-low", "airman 67 pilot Red", *loss, "end")
    for face, fate in enumerate(fates.split(), 1):
        table.do(f"debrief with {face}")
        assert airmen(table, "state", "misses") == {"Red": (fate, int(fate == "resting"))}
        table.do("undo")


def test_the_living_roll_by_stand_and_then_by_seat(new):
    table = new("blue-sky", "add 1-2 ju-88", "airman 1 pilot A; 1 radio B; 1 gunner C; 2 pilot D", "crew 1 radio dead")
    table.do("mark 2 lost", "mark 1 lost", "end", "debrief with 1 2 4 6 6")
    assert airmen(table, "state") == {"A": "killed", "B": "killed", "C": "captured", "D": "resting"}


def test_it_comes_once_and_after_the_end(new):
    table = new("blue-sky", *DUEL)
    table.refuses("debrief", "after the end")
    table.do("end")
    with pytest.raises(Refusal, match="needs its 'debrief'"):
        new("blue-sky", after=table.path)
    table.refuses("fate Red killed", "The debrief comes first")
    table.do("debrief")
    table.refuses("debrief", "has had its debrief")


def test_a_loss_that_is_booked_after_the_debrief_is_owed_its_rolls(new):
    table = new("blue-sky", *DUEL, "mark 1 lost", "end", "debrief with 2", "mark 2 lost")
    assert not table.json()["campaign"]["debriefed"]
    table.do("debrief with 1")
    assert airmen(table, "state") == {"Red": "captured", "Blue": "killed"}


def test_a_correction_keeps_the_debriefs_dice_and_asks_for_new_ones(new):
    table = new("blue-sky", *DUEL, "hits 2 6", "hits 1 1", "end", "debrief with 2")
    table.refuses("amend 7 hits 1 6", "fate of pilot Red")
    assert "After the debrief, Red: now killed in mission 1" in table.do("amend 7 hits 1 6 then 1")
    assert airmen(table, "state") == {"Red": "killed", "Blue": "captured"}


def test_wounds_cost_a_mission_a_box_and_the_seat_is_given_back(new, onward):
    table = new("blue-sky", *DUEL, "crew 1 pilot hits 2", "crew 2 pilot panicked", *OVER)
    second = onward(table, "airman 1 pilot Pink")
    assert (airmen(second, "state", "misses")["Red"], second[2]["crew"][0]["state"]) == (("resting", 2), "ok")
    second.do(*OVER)
    third = onward(second)
    assert (airmen(third, "misses")["Red"], seated(third, 1)) == (1, {"pilot": "Pink"})
    third.do(*OVER)
    fourth = onward(third)
    assert airmen(fourth, "state", "missions", "aircraft") == {
        "Red": ("fit", 1, 1),
        "Pink": ("fit", 2, None),
        "Blue": ("fit", 3, 2),
    }


def test_a_wounded_man_who_gets_home_misses_both(new):
    table = new("blue-sky", *DUEL, "crew 1 pilot hits 2", "mark 1 lost", "end", "debrief with 4")
    assert airmen(table, "misses")["Red"] == 3


def test_repairs_and_replacements(new, onward):
    table = new("ploesti-low", "add 91 target", "player 11-12 Ann", "name 11 Lucky", "name 12 Lady", "hits 11 20")
    table.do("engine 11 1 out", "mark 11 rudder", "mark 11 burning", "bomb 11 91 1", "hits 61 4", "hits 62 3")
    table.do("hits 12 24", "end", "debrief with" + " 6" * 10)
    later = onward(table, game="ploesti-high")
    assert [later[number]["hits"] for number in (11, 12, 61, 62)] == [20 - 12, 0, 4 - 3, 0]
    assert [later[11][key] for key in ("engines_out", "marks", "flags", "name")] == [[], {}, [], "Lucky"]
    assert [later[12][key] for key in ("flags", "player", "name")] == [[], "Ann", ""]
    assert 91 not in later.game.view().state.aircraft


def test_an_ace_has_his_skill_from_the_next_mission_and_for_his_own_gun(new, onward):
    table = new("blue-sky", *CREW, *["claim Red"] * 5, *["claim Ames"] * 4)
    assert airmen(table, "ratings")["Red"]["skill"] == 0
    table.do(*OVER)
    later = onward(table)
    assert {name: each["skill"] for name, each in airmen(later, "ratings").items()} == {"Ames": 0, "Cole": 0, "Red": 1}
    later.do("shoot 1 11 tail range 5 with 4 1", "shoot 1 12 top-turret range 5 with 4 1")
    assert (later[11]["hits"], later[12]["hits"]) == (1, 0)


def test_becoming_an_ace_lowers_no_skill(new, onward):
    later = onward(new("blue-sky", *DUEL, "rating 1 skill 2", *["claim Red"] * 5, *OVER))
    assert airmen(later, "ace", "ratings")["Red"] == (True, {"skill": 2, "flak": 0})


def test_a_wrecks_crew_are_debriefed_though_a_fresh_aircraft_took_its_stand(new, onward):
    table = new("blue-sky", *DUEL, "hits 11 4 by 1", "hits 1 6", "reenter 1", "airman 1 pilot Pink", "hits 12 4 by 1")
    table.do("end", "debrief with 4 1 1")
    second = onward(table, *OVER)
    assert seated(second, 1) == {"pilot": "Pink"}
    third = onward(second)
    assert (seated(third, 1), airmen(third, "kills")) == ({"pilot": "Red"}, {"Red": 1, "Pink": 1, "Blue": 0})


def test_an_aircraft_that_was_left_out_flew_no_mission(new):
    assert airmen(new("blue-sky", *DUEL, "remove 2", *OVER), "missions") == {"Red": 1, "Blue": 0}


# Overruling


@pytest.mark.parametrize("is_at_the_start", [False, True])
def test_the_referee_overrules_after_the_debrief_or_at_the_start(new, onward, is_at_the_start):
    first = new("blue-sky", *DUEL, "airman 11 pilot Green", "hits 2 5", "hits 1 6", "end", "debrief with 2")
    orders = ("fate Red fit", "fate Blue resting 2", "repair 2 1", "post Green to 12 pilot", "transfer 1 to player Ann")
    first.do(*orders * (not is_at_the_start))
    table = onward(first, *orders * is_at_the_start)
    assert [seated(table, each).get("pilot") for each in (1, 2, 11, 12)] == ["Red", None, None, "Green"]
    assert (table[2]["hits"], table[1]["player"], airmen(table, "misses")["Blue"]) == (1, "Ann", 2)
    assert table.game.view().timeline.is_untouched


def test_two_men_change_places_and_one_goes_to_base(new, onward):
    table = new("blue-sky", *CREW, *OVER, "post Red to 1 pilot", "post Cole to base")
    later = onward(table)
    assert (seated(later, 1), airmen(later, "aircraft")["Cole"]) == ({"pilot": "Red", "tail": "Ames"}, None)
    later.do("post Cole to 11 pilot")
    assert seated(later, 11) == {"pilot": "Cole"}


def test_a_new_man_is_not_the_one_who_left_his_seat(new):
    table = new("blue-sky", *DUEL, "claim Red", "post Red to base", "airman 1 pilot Pink")
    assert airmen(table, "kills") == {"Red": 1, "Pink": 0, "Blue": 0}


def test_nobody_leaves_an_aircraft_that_has_taken_off(new):
    table = new("blue-sky", *DUEL, "next")
    table.refuses("fate Red resting", "1 has taken off")
    table.refuses("transfer 1 away", "1 is in this game")


def test_an_overruled_fate_leaves_the_record_and_an_older_one_stays(new, onward):
    table = new("blue-sky", *DUEL, "mark 1 lost", "mark 2 lost", "end", "debrief with 1 2", "fate Red fit")
    later = onward(table, "fate Blue fit")
    assert {each.name: each.record for each in later.game.view().notable_careers} == {
        "Red": [],
        "Blue": ["Mission 1: went down in 2 Spitfire, and was captured", "Mission 2: came back"],
    }


# The next game's roster


def test_a_roster_takes_those_that_fit_and_keeps_the_rest_at_base(new, onward):
    first = new("blue-sky", "add 1 b-24", "add 11 b-17", "add 12 b-24", "airman 1 pilot A; 11 pilot B; 12 pilot C")
    first.do("hits 11 25", "crew 11 pilot hits 1", *OVER, "transfer 1 to 13")
    heard = []
    second = onward(first, game="ploesti-high", warn=heard.append)
    assert [seated(second, each) for each in (11, 12, 13)] == [{}, {"pilot": "C"}, {"pilot": "A"}]
    assert heard == ["This game has no stand of their number and type, so these stay at base: B-17 11."]
    second.do(*OVER)
    third = onward(second, game="bomber-stream")
    assert (seated(third, 11), third[11]["hits"], airmen(third, "missions")) == (
        {"pilot": "B"},
        0,
        {"A": 2, "B": 1, "C": 2},
    )


def test_adding_a_stand_brings_its_aircraft_from_base(new, onward):
    table = onward(new("blue-sky", *DUEL, "player 1 Ann", "hits 1 5", *OVER), game="ploesti-high")
    assert "From the squadron's base" in table.do("add 1 spitfire")
    assert (seated(table, 1), table[1]["hits"], table[1]["player"], table[1]["side"]) == (
        {"pilot": "Red"},
        2,
        "Ann",
        "RAF",
    )


def test_an_aircraft_keeps_its_player_unless_tonight_has_another(new, onward):
    first = new("bomber-stream", *OVER, players={"Red": "Ann", "Blue": "Bob"})
    table = onward(first, game="bomber-stream", players={"Bob": "Cy"})
    assert [table[each]["player"] for each in (61, 63, 65)] == ["Ann", "Cy", "Green"]


def test_own_types_and_figures_go_on(new, onward):
    Path("club.toml").write_text(
        'extends = "blue-sky"\naircraft.gull = { label = "Gull", speed = 4, boxes = 9, engines = 1, crew = ["pilot"] }'
    )
    table = onward(new("club.toml", "add 1 gull", "add 2-3 zero", "sheet 2 boxes 8", "hits 1 8", *OVER))
    assert [(table[each]["boxes"], table[each]["hits"]) for each in (1, 2, 3)] == [(9, 3), (8, 0), (4, 0)]


def test_in_waagh_pilots_klans_and_standings_go_on(new, onward):
    first = new("waagh", "add 1 goffs Grog", "add 2 evil-sunz", "player 2 Ann", "start with 6 6 1 1", "lap 1")
    first.do("score 2 repairs 1", "end")
    table = onward(first, game="waagh")
    told = [
        (each["type"], each["name"], each["player"], each["score"], each["altitude"])
        for each in table.json()["aircraft"]
    ]
    assert told == [("goffs", "Grog", "", 3, 1), ("evil-sunz", "", "Ann", 3, 1)]
    standings = table.game.view().state.campaign.standings.values()
    assert {each.name: (each.wins, each.points) for each in standings} == {"Grog": (1, 4), "Ann": (0, 1)}
    assert onward(first).json()["aircraft"] == []


def test_a_raid_and_its_low_level_game_are_one_mission_with_one_debrief(new, onward):
    raid = new("ploesti-raid", *RAID, "airman 11 pilot A; 12 pilot B; 61 pilot C; 62 pilot D", "hits 61 5 by 11")
    raid.do("exit 11 M5", "crew 12 pilot hits 1", "exit 12 wide")
    low = new("ploesti-refineries", "airman 62 pilot E", "hits 63 5 by 11", "end", from_raid=raid.path)
    assert "fate of pilot C in the earlier 61 Avia B534 d6 = 2: captured" in low.do("debrief with 2 6")
    table = onward(low, game="ploesti-raid")
    assert (table.json()["campaign"]["mission"], seated(table, 62)) == (2, {"pilot": "D"})
    assert airmen(table, "state", "missions", "kills") == {
        "A": ("fit", 1, 2),
        "B": ("resting", 1, 0),
        "C": ("captured", 1, 0),
        "D": ("fit", 1, 0),
        "E": ("fit", 1, 0),
    }


# The rules as data


def test_a_clubs_rules_go_on_into_a_shipped_game(new, onward):
    Path("club.toml").write_text('extends = "blue-sky"\n[campaign]\nrepair_percent = 0\n')
    second = onward(new("club.toml", *DUEL, "hits 1 5", *OVER))
    assert "stand-in" not in second.do(*OVER)
    assert onward(second)[1]["hits"] == 5


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ('dice = "six"', "campaign, dice"),
        ('captured = "1-3"', "overlaps 'killed' on 1"),
        ('killed = "low"', "not a range of numbers"),
        ("repair_percent = 101", "from 0 to 100"),
        ("ace_ratings = { luck = 1 }", "unknown rating 'luck'"),
        ('modifiers.wet = { if = "soaked" }', "unknown guard 'soaked'"),
    ],
)
def test_faults_in_a_clubs_rules(words, fault):
    Path("club.toml").write_text(f'extends = "blue-sky"\n[campaign]\n{words}\n')
    with pytest.raises(Refusal, match=fault):
        read_rules(Path("club.toml"))


@pytest.mark.parametrize("seed", range(4))
def test_no_man_is_ever_lost_or_doubled(new, onward, seed):
    random, table, names = Random(seed), new("blue-sky", "add 1-2 ju-88", "add 3-4 me-110", "add 5 zero"), set()
    for mission in range(1, 6):
        for aircraft in table.json()["aircraft"]:
            for man in (each for each in aircraft["crew"] if not each["name"] and random.random() < 0.7):
                names.add(name := f"Man{len(names)}")
                table.do(f"airman {aircraft['number']} {man['seat']} {name}")
        play_at_random(table.game, seed * 10 + mission, 25)
        table.do("end")
        enter(table.game, "debrief", random)
        for _ in range(4):
            man, stand = random.choice(sorted(names)), random.randint(1, 5)
            orders = [f"post {man} to {stand} pilot", f"post {man} to base", f"fate {man} fit", f"fate {man} resting"]
            with contextlib.suppress(Refusal):
                table.do(random.choice([*orders, f"transfer {stand} to {stand % 2 + 1}"]))
        before = airmen(table, "state", "kills", "missions", "misses")
        table = onward(table)
        listed = [each["name"] for each in table.json()["airmen"]]
        flying = [man["name"] for each in table.json()["aircraft"] for man in each["crew"] if man["name"]]
        assert (sorted(listed), len(set(flying))) == (sorted(names), len(flying))
        assert airmen(table, "state", "kills", "missions", "misses") == before
        assert all(before[name][0] == "fit" for name in flying)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ('1 pilot "Van der Berg"', {"pilot": "Van der Berg"}),
        ('1 pilot "Tex" Hill', {"pilot": '"Tex" Hill'}),
        ('1 pilot ""', {}),
        ("1 pilot Cole;1 tail Uwe", {"pilot": "Cole", "tail": "Uwe"}),
    ],
)
def test_names_as_they_are_typed(new, typed, names):
    assert seated(new("blue-sky", "add 1 b-25", f"airman {typed}"), 1) == names


def test_a_dead_man_is_given_no_seat_and_a_resting_one_changes_places(new, onward):
    table = new("blue-sky", *DUEL, "airman 11 pilot Green", "crew 1 pilot hits 1", *OVER, "fate Green killed")
    table.refuses("post Green to 2 pilot", "Green was killed")
    table.do("post Red to 2 pilot")
    second = onward(table, *OVER)
    assert [seated(each, number) for each in (second, onward(second)) for number in (1, 2)] == [
        {"pilot": "Blue"},
        {},
        {"pilot": "Blue"},
        {"pilot": "Red"},
    ]


def test_a_man_who_flew_in_the_raid_alone_waits_for_the_debrief(new):
    raid = new("ploesti-raid", *RAID, "airman 12 pilot Jay", "exit 11 M5")
    new("ploesti-low", from_raid=raid.path).refuses("post Jay to 11 pilot", "Jay has flown in this mission")


def test_a_bomber_that_is_marked_lost_after_it_got_through_does_not_fly_on(new):
    raid = new("ploesti-raid", *RAID, "exit 11 M5", "exit 12 M5", "mark 12 lost")
    assert [each["number"] for each in new("ploesti-low", from_raid=raid.path).json()["aircraft"]] == [11]
