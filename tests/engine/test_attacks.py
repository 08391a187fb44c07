"""A club's own guns and attacks, their odds, and sheets that are older than guns."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from tests.journal.test_formats import FIXTURES
from tests.manual import PAGES, Page
from tests.table import odds_of, order
from tracker.engine.odds import exact
from tracker.engine.rules import read_rules
from tracker.journal.game import Game
from tracker.model.errors import Refusal
from tracker.model.text import percent
from tracker.reports import reference

CANNON = Page(PAGES["attacks.md"]).blocks[0]
VOLLEY = """
extends = "blue-sky"
[attacks.gunnery]
stages = [
    { pool = "to hit", needs = "range", triggers = [{ face = "10", do = [{ add = "oil-spray" }] }] },
    { again = "tracer" },
    { pool = "pierce", dice = "d6", needs = 3, modifiers.big = { plus = 1, if = "bomber" } },
    { save = "luck", dice = "d6", needs = 6 },
    { do = [{ hits = 2 }] },
]
"""
PLANES = ("add 1 me-110", "add 2 b-24")


def club(text):
    Path("club.toml").write_text(text)
    return Path("club.toml")


def chances(table, question):
    answer = exact.odds_json(odds_of(table.game, question))
    assert answer["unresolved"] == "0"
    return tuple(Fraction(answer["chances"][event]) for event in ("hit", "critical"))


def guns(table, number):
    return {gun["name"]: gun["dice"] for gun in table[number]["guns"]}


@pytest.mark.parametrize(
    ("shot", "boxes"),
    [
        ("range 2 with no 3 3 1", 2),
        ("range 3 with no 3 4", 0),
        ("range 3 with yes 3 3 5 2", 3 + 2),
        ("range 9 anyway with no 5 5 1", 2),
        ("range 9 anyway with no 5 4", 0),
        ("range 8 plus 1 with no 4 5 4", 2),
    ],
)
def test_2d6_plus_modifiers_against_a_range_band_and_then_a_damage_roll(new, shot, boxes):
    assert new(club(CANNON), *PLANES, f"shoot 1 2 cannon {shot}")[2]["hits"] == boxes


def test_the_cannon_has_a_reach_odds_plain_words_and_four_shells(new):
    table = new(club(CANNON), *PLANES)
    table.refuses("shoot 1 2 cannon range 9", "reaches 8 hexes")
    assert chances(table, "shoot 1 2 cannon range 4")[0] == Fraction(15, 36)
    rulings = dict(reference.general_rulings(table.game.rules.book, {}))
    assert "added up, need at least 6 at range 1-2" in rulings["Cannon"]
    table.do(*["shoot 1 2 cannon range 8 with no 1 2", "next"] * 4)
    table.refuses("shoot 1 2 cannon range 1", "no shells left")
    table.do("counter 1 shells 1")
    assert [gun["ammunition"] for gun in table[1]["guns"] if gun["can_fire"]] == [None, None, 1]


def test_a_pool_a_roll_again_a_second_pool_a_save_and_a_trigger(new):
    table = new(club(VOLLEY), *PLANES, "shoot 1 2 dice 5d10 range 5 with 10 5 6 1 2  7 3  2 2 1  6 5")
    assert (table[2]["hits"], table.flags(2)) == (2, {"oil-spray"})
    assert chances(table, "shoot 2 1 nose range 6")[0] == Fraction(3, 4)


def test_a_trigger_fires_for_each_die_that_sets_it_off_but_once_for_doubles(new):
    table = new(club(VOLLEY.replace('add = "oil-spray"', "hits = 3")), *PLANES)
    table.do("shoot 1 2 dice 3d10 range 5 with 10 10 10")
    assert table[2]["hits"] == 3 * 3
    assert new("ploesti-high", "shoot 67 25 range 4 with 7 7 7 2")[25]["hits"] == 2


@pytest.mark.parametrize(
    ("question", "hit", "critical"),
    [
        ("shoot 67 25 range 4", "973/1000", "49/250"),
        ("shoot 67 25 range 6 plus 2", "973/1000", "49/250"),
        ("shoot 61 25 range 6", "11/36", "1/36"),
        ("shoot 25 71 nose range 10", "1/10", "0"),
        ("shoot 25 71 tail,top-turret range 1", "1", "19/100"),
        ("shoot 25 62 tail,top-turret range 1", "1", "1/10"),
        ("shoot 67 25 range 10 minus 1", "0", "0"),
        ("shoot 67 25 dice 11d10 range 1", "1", "1"),
        ("shoot 67 25 dice 100d2 range 2", 1 - Fraction(1, 2**100), 1 - Fraction(101, 2**100)),
        ("flak 25 12", "3/5", "1/20"),
        ("flak 25 5", "1/4", "0"),
        ("flak 25 40", "3/4", "1/10"),
    ],
)
def test_exact_odds(new, question, hit, critical):
    assert chances(new("ploesti-high", "hits 62 3"), question) == (Fraction(hit), Fraction(critical))


def test_the_offer_leads_by_gun_target_and_range_to_a_burst_with_the_chances_that_the_odds_give(new):
    table = new("blue-sky", *PLANES, "add 3 b-24", "side 2-3 US", "crew 2 belly dead", "crit 1 with 17")
    which = order(table.game, 2, "shoot")
    assert [each.why_not for each in which.options if each.why_not] == ["2's belly gun cannot fire: its gunner dead."]
    assert [each.key for each in order(table.game, 2, "shoot", "t").options] == ["1", "own"]
    assert str(which.typed("3 4t +1")) == "shoot 2 3 tail range 4 plus 1"
    ranges = order(table.game, 1, "shoot", "f", "2").options
    assert (len(ranges), ranges[1].detail) == (10, "needs 4+, hit 97.3%, critical 19.6%")
    for option in ranges:
        assert option.detail.endswith("hit {}, critical {}".format(*map(percent, chances(table, str(option.then)))))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('aircraft.zero.guns.rear.dice = "d6"', "aircraft zero, gun rear: has nobody to fire it"),
        ('aircraft.zero.guns.front.dice = "lots"', "is not a roll"),
        ('aircraft.zero.guns.range.seat = "pilot"', "needs a name"),
        ('aircraft.zero.guns.front.attack = "gunery"', "unknown attack 'gunery'"),
        ('aircraft.zero.guns.front.ammunition = "belts"', "unknown counter"),
        ("attacks.a.stages = []", "needs 1 to 20 stages"),
        ('attacks.a.stages = [{ pool = "x" }]', "attack a, stage 1: does not say what its dice need"),
        ('attacks.a.stages = [{ pool = "x", save = "y", needs = 2 }]', "exactly one of"),
        ('attacks.a.stages = [{ pool = "x", needs = { "1-3" = 2, "3+" = 4 } }]', "two numbers for 3"),
        ('attacks.a.stages = [{ pool = "x", needs = { near = 2 } }]', "not a range of numbers"),
        ('attacks.a.stages = [{ pool = "x", needs = 2 }, { table = "none" }]', "unknown table"),
        ('attacks.a.stages = [{ pool = "x", needs = 2 }, { critical = true }, { again = "y" }]', "after the harm"),
        ('attacks.a.stages = [{ pool = "x", needs = 2, triggers = [{ critical = true }] }]', "what sets it off"),
        ('attacks.flak.stages = [{ pool = "x", needs = "total" }]', "no gun to take its dice from"),
    ],
)
def test_check_names_the_fault(text, fault):
    with pytest.raises(Refusal, match=fault):
        read_rules(club(f'extends = "blue-sky"\n{text}'))


def test_a_file_of_format_1_keeps_its_own_flak_table_and_its_gunners(new):
    text = """
    aircraft.b-24.gunners = ["tail", "radio"]
    aircraft.me-110.crew = ["pilot"]
    aircraft.kite = { label = "Kite", boxes = 5, crew = ["pilot"], gunners = ["pilot"] }
    switches.to-hit.values = ["exceed", "never"]
    tables.flak = { dice = "d6", rows.1-6 = { text = "Ouch", do = [{ hits = 2 }] } }
    """
    table = new(club(text), *PLANES, "add 3 kite", "crit 2 with 1", "flak 2 6 with 1 1")
    assert [guns(table, number) for number in (1, 2, 3)] == [
        {"front": "3d10"},
        {"tail": "2d10", "radio": ""},
        {"front": ""},
    ]
    table.refuses("shoot 3 2 range 1", "no dice for that gun")
    table.do("shoot 3 2 dice d6 range 3 with 3")
    assert table[2]["hits"] == 2 + 2 + 1


def test_figures_kept_before_there_were_guns_get_their_types(new, home):
    home.mkdir()
    old = {"label": "Me 110", "boxes": 11, "crew": ["pilot", "gunner"], "gunners": ["gunner"]}
    (home / "sheets.json").write_text(json.dumps({"me-110": old}))
    table = new("ploesti-high")
    assert (table[75]["boxes"], guns(table, 75)) == (11, {"rear": "1d6"})


def test_a_game_saved_before_there_were_guns_shoots_with_dice(tmp_path):
    (tmp_path / "old.jsonl").write_bytes((FIXTURES / "format-1" / "corrected.jsonl").read_bytes())
    game = Game(tmp_path / "old.jsonl", write=True)
    with pytest.raises(Refusal, match="give them, like 'dice 3d10'"):
        game.run("shoot 69 52 range 4")
    for shot in ("shoot 69 52 dice 3d10 range 4 with 4 3 9", "shoot 52 71 nose dice 2d10 range 1 with 1 2"):
        game.run(shot)
    game.run("flak 52 5 with 5")
    assert [game.view().state.aircraft[number].hits for number in (52, 71)] == [3, 2]
    game.close()


def test_the_referees_own_guns_and_types(new):
    table = new("blue-sky", *PLANES, "sheet 1 guns front:4d8,rear:d6:gunner:reach:2", "sheet b-24 gunners tail")
    assert [(gun["reach"], gun["stand_in"]) for gun in table[1]["guns"]] == [(8, False), (2, False)]
    assert guns(table, 2) == {"tail": "2d10"}
    table.refuses("sheet 1 guns belly:2d6", "nobody to fire it")
    table.refuses("sheet 1 guns front:2d6:3", "not understood")
    for name in ("burning", "ME110", "12"):
        table.refuses(f"type {name} like zero", "name")
    table.do('type "F4F Wildcat" like zero boxes 7', "keep f4f-wildcat", "add 3 f4f-wildcat", "amend 1 add 1 ju-88")
    later = new("ploesti-low", "add 1 f4f-wildcat")
    assert (table.reopened()[3]["boxes"], later[1]["boxes"], guns(later, 1)) == (7, 7, {"front": "2d10"})
    new("waagh").refuses("add 1 f4f-wildcat", "no type")
