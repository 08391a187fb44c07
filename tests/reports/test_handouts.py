"""A handout tells each player what is true of this game, and only his own part of it."""

import re
from itertools import combinations
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.reports.test_exports import AWKWARD, Page
from tests.table import AXIS_PLAN, GAMES, KLANS, US_PLAN
from tracker.engine.rules import read_rules
from tracker.journal.game import Game
from tracker.journal.view import REFEREE
from tracker.model.errors import Refusal
from tracker.model.state import State
from tracker.reports import export
from tracker.reports.handouts import NO_MISSION, NO_SHOOTING, mission_of
from tracker.rulebook import games

FIXTURES = Path(__file__).parent.parent / "fixtures" / "format-1"
OWN_TABLE = '[tables.hit]\ndice = "d2"\nrows.1-2 = { text = "Ouch" }\n'


def mission(rules):
    return mission_of(rules, State())


def handouts(table, player=None):
    """The source of each, by its heading."""
    found = export.sheets_page(table.game.view(), "", player).split('<section class="page handout">')[1:]
    return {Page(re.search("<h1>(.*)</h1>", each)[1]).text: each.split("</section>")[0] for each in found}


def words(source):
    return " ".join(Page(source).text.split())


def stands(source):
    return [int(number) for number in re.findall(r'id="aircraft-([0-9]+)"', source)]


def club(text):
    Path("club.toml").write_text(text, "utf-8")
    return Path("club.toml")


def test_each_player_has_his_own_aircraft_aim_and_form(new):
    found = handouts(new("ploesti-raid", "player 11 Mary Ann", "player 12 mary ann", "player 61 Red"))
    assert list(found) == ["Mary Ann", "Red", "US with no player", "Axis with no player"]
    assert (stands(found["Mary Ann"]), stands(found["Red"])) == ([11, 12], [61])
    us, axis = words(found["Mary Ann"]), words(found["Red"])
    assert ("Get 27 bombers" in us, "The US plan" in us, "The Axis plan" in us) == (True, True, False)
    assert ("Get 27 bombers" in axis, "The US plan" in axis, "The Axis plan" in axis) == (False, False, True)
    assert ("98thB-24: 41-46M4 to M6" in us, "flight 1Avia B534: 61-63L1 to M6" in axis) == (True, True)
    assert ("nosebombardier1d1010" in us, "frontpilot2d66" in axis, "Fburning" in us) == (True, True, True)


def test_targets_with_no_player_are_on_the_referees_page(new):
    table = new("ploesti-low", "add 91-93 target", "player 11-56 Ann", "player 61-80 Cy", "player 93 Cy")
    found = handouts(table)
    assert (list(found), stands(found["Cy"])[-2:]) == (["Ann", "Cy"], [80, 93])
    assert stands(export.sheets_page(table.game.view(), "").split("for the referee")[-1]) == [91, 92]


def test_the_key_tells_the_two_ways_off_the_table_apart(new):
    text = words(handouts(new("ploesti-low"))["US"])
    assert "-off the table: the referee took its model away" in text
    assert "←left the table: it flew off by an edge" in text


def test_each_bomber_has_a_box_for_its_bombs(new):
    found = handouts(new("ploesti-low", "add 91 target", "player 11-12 Ann", "player 61 Cy", "bomb 12 91 3"))
    box = re.compile('bombs<span [^>]*aria-label="(.*?)"')
    assert (box.findall(found["Ann"]), box.findall(found["Cy"])) == (["0 of 1", "1 of 1"], [])


def test_a_player_with_a_battery_is_told_how_to_work_out_flak(new):
    table = new("ploesti-low", "add 95-96 battery", "player 95 Dee", "player 61,96 Cy", "player 11 Ann")
    found = {name: words(source) for name, source in handouts(table).items()}
    told = {name: ("add 1 more for each gun" in text, "Roll the gun's dice" in text) for name, text in found.items()}
    assert (told["Dee"], told["Cy"], told["Ann"]) == ((True, False), (True, True), (False, True))
    assert "the total or less, but 16 and up never hits" in found["Dee"]
    assert mission(new(club('extends = "ploesti-low"\nattacks.flak.text = "Ack-ack"')).game.rules).flak == []


def test_a_player_under_flak_is_told_the_rule_of_his_own_game(new):
    own = club('extends = "ploesti-low"\nkeep_roster = true\nattacks.flak.ruling = "Count the guns."')
    tables = (new(game, "add 95 battery", "player 11 Ann") for game in ("ploesti-low", own))
    texts = [words(handouts(table)["Ann"]) for table in tables]
    assert [("flies straight and level" in text, "Count the guns." in text) for text in texts] == [
        (True, False),
        (False, True),
    ]
    assert "1 more" not in texts[1]


def test_one_player_alone(new):
    table = new("ploesti-high", "player 11 Blue", "player 61 Red")
    assert list(handouts(table, " RED")) == ["Red"]
    assert "Tables and rulings" not in export.sheets_page(table.game.view(), "", "red")
    with pytest.raises(Refusal, match="no player 'Green'"):
        handouts(table, "Green")


def test_with_no_players_each_side_or_each_pilot_has_one(new):
    assert list(handouts(new("ploesti-high"))) == ["US", "Axis"]
    assert list(handouts(new("waagh", "add 1-2 goffs"))) == ["1 Goffs", "2 Goffs"]


def test_the_form_is_blank_whatever_is_planned_and_goes_at_the_start(new):
    table = new("ploesti-raid")
    blank = handouts(table)
    table.do(US_PLAN, AXIS_PLAN, "route 1")
    assert handouts(table) == blank
    table.do("start with 1 1 5")
    assert "The US plan" not in handouts(table)["US"]


@pytest.mark.parametrize(
    ("game", "switches", "said", "unsaid"),
    [
        ("ploesti-raid", {"bombers-to-win": "20"}, "Get 20 bombers", "27 bombers"),
        ("ploesti-raid", {"bomber-entry": "one-per-turn"}, "Turn (1-5)", "may share"),
        ("ploesti-low", {"fire-roll": "end"}, "since an earlier turn", "Each burning aircraft"),
        ("blue-sky", {"to-hit": "exceed"}, "more than the range", "at least the range"),
        ("waagh", {"race": "yes", "turn-limit": "8"}, "ends after turn 8", "losing the last"),
        ("waagh", {"scrap": "third-crash"}, "losing the last", "lap of the course"),
    ],
)
def test_it_follows_the_switches(new, game, switches, said, unsaid):
    text = words("".join(handouts(new(game, rulings=switches)).values()))
    assert (said in text, unsaid in text) == (True, False)


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_its_own_and_so_has_one_saved_without(new, game):
    fresh, old = mission(new(game).game.rules), mission(Game(FIXTURES / f"{game}.jsonl").rules)
    assert (fresh.story != NO_MISSION, len(fresh.sequence) > 3, len(fresh.shooting) > 3) == (True, True, True)
    assert "{" not in "".join([fresh.story, *fresh.aims.values(), *fresh.sequence, *fresh.shooting])
    assert (old.story[:40], len(old.sequence)) == (fresh.story[:40], len(fresh.sequence))


def test_a_game_saved_with_no_guns_is_not_told_how_they_fire():
    view = Game(FIXTURES / "club.jsonl").view()
    assert (mission(view.rules).story, mission(view.rules).shooting) == (NO_MISSION, [NO_SHOOTING])
    assert "Each turn" in export.sheets_page(view, "")


def test_a_club_inherits_only_what_is_still_true(new):
    assert mission(new(club(OWN_TABLE)).game.rules).story == NO_MISSION
    assert mission(new(club('extends = "ploesti-high"')).game.rules).aims == {}
    raid = mission(new(club('extends = "ploesti-raid"\nsettings.lowest_exit = "M2"')).game.rules)
    assert "at M2 or higher" in raid.aims["US"]
    assert "lap" not in mission(new(club('extends = "waagh"\nswitches.race = false')).game.rules).story


def test_a_clubs_own_words_stay_text(new):
    table = new(club(f"handout.mission = ['{AWKWARD}']\n{OWN_TABLE}"), "add 1 zero", f"player 1 {AWKWARD}")
    (source,) = handouts(table).values()
    assert (Page(source).text.count(AWKWARD), "<script" in source) == (3, False)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('mission = ["Win by {to-hti}"]', "no switch or setting. Did you mean 'to-hit'"),
        ('aims.Red = "Get {six}"', "no switch or setting"),
        ('sequence = [{ text = "Roll", if = "to-hit=more" }]', "no switch with a value"),
        ('mission = "Win"', "must be a list"),
    ],
)
def test_a_faulty_handout_is_reported(text, fault):
    with pytest.raises(Refusal, match=fault):
        read_rules(club(f"[handout]\n{text}\n{OWN_TABLE}"))


# What a novice needs

ORKS = [f"add {number} {klan}" for number, klan in enumerate(KLANS, 1)]
SAVED = sorted(FIXTURES.parent.glob("*/*.jsonl"))


def pages(view):
    """The players' handouts, and then the referee's pages."""
    return BeautifulSoup(export.sheets_page(view, ""), "html.parser").select("section")


def text_of(element):
    return " ".join(element.get_text().split())


def referee(view):
    return text_of(pages(view)[-1])


def unsaid(text, *facts):
    return [fact for fact in facts if fact not in text]


def unexplained(page, book):
    """The tables that a page sends its reader to, and the marks and conditions that it gives him, without a key."""
    text, found = text_of(page), []
    keys = [text_of(each).lower() for each in page.select("h2, caption, p > b:first-child, .keyed span")]
    cited = re.findall(r"(?:roll|as row [0-9]+ of|draw from) “(.*?)”", text)
    found += [title for title in cited if not any(key.startswith(f"{title.lower()} (") for key in keys)]
    results = " ".join(text_of(each) for each in page.select(".key p, .reference td"))
    for name, mark in book.marks.items():
        is_given = re.search(f": {mark.text or name} mark|cross one {mark.text or name} box", results)
        if is_given and not any(key.startswith((f"{name} mark", f"{name} boxes")) for key in keys):
            found.append(name)
    headwords = {word for key in keys for word in re.split("[:.]", key)[0].split(", ")}
    for name, rule in book.conditions.items():
        does_something = rule.then or rule.gives or rule.speed or rule.start_of_turn or rule.after_move
        is_given = re.search(rf"[:;] {re.escape(rule.text or name)}\b", results)
        if does_something and is_given and name != "lost" and (rule.text or name).lower() not in headwords:
            found.append(name)
    return found


@pytest.mark.parametrize("game", [each.name for each in games.GAMES])
def test_what_a_page_cites_it_explains(new, game):
    added = {"waagh": ORKS, "blue-sky": ("add 1 zero", "add 2 b-25", "player 1 Ann")}.get(game, ())
    view = new(game, *added).game.view()
    assert [found for page in pages(view) if (found := unexplained(page, view.rules.book))] == []


@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_so_does_that_of_a_game_saved_by_an_earlier_release(path):
    view = Game(path).view()
    assert [found for page in pages(view) if (found := unexplained(page, view.rules.book))] == []


def test_so_does_the_handout_of_a_game_with_no_aircraft_yet(new):
    view = new("blue-sky").game.view()
    assert unexplained(pages(view)[0], view.rules.book) == []


def test_a_missing_explanation_would_be_noticed(new):
    view = new("ploesti-low").game.view()
    page = pages(view)[0]
    for each in page.select(".key p"):
        if text_of(each).startswith(("#A Fire", "Rudder boxes", "Exploded")):
            each.decompose()
    assert unexplained(page, view.rules.book) == ["#A Fire, each turn", "rudder", "exploded", "engulfed"]


KLAN_RULES = {
    "goffs": ["forced down, fly on with 5+ on a d6"],
    "deff-skulz": ["against a jam (d6). 1-4→none that fits", "against an empty tank (d6)", "5-6→a looted can"],
    "evil-sunz": ['4+ on a d6 adds d6"'],
    "blood-axes": ["land safely on 10 or less", "2d6 plus your level"],
    "bad-moons": ["first repair roll needs 4+ on a d6"],
    "snake-bites": [
        'within 18", on your level or one below',
        "3d6 is at least the inches",
        "saves on 6+ on a d6, by eating it",
    ],
}
FLYING = (
    "Landing. Begin the turn at level 2, and fly straight on card 1 at basic speed",
    "Take-off. In any direction",
    "Roll 2d6 and add its level (2 if it fell to the ground)",
    "4+, 3+, 2+, then no roll",
    'it goes 2d6" in a random direction, and then up a level with 3 or less',
    "4+ on a d6 restarts it",
    "ceiling falls to 3, then 2, then 2",
    "7 or less on 2d6 to fly slow",
    "A d12, read as a clock face",
)


def test_each_ork_is_told_how_to_fly_and_land_and_only_his_own_klans_rule(new):
    *players, last = map(text_of, pages(new("waagh", *ORKS).game.view()))
    for klan, text in zip(KLANS, players, strict=True):
        assert unsaid(text, *FLYING, *KLAN_RULES[klan]) == []
        assert [other for other, facts in KLAN_RULES.items() if facts[0] in text] == [klan]
    assert unsaid(last, *FLYING, *(facts[0] for klan, facts in KLAN_RULES.items() if klan != "deff-skulz")) == []


def test_a_clubs_numbers_are_printed_and_the_shipped_ones_are_not(new):
    changes = """extends = "waagh"
    [settings]
    snake = { range = 12, dice = "2d8", eaten_on = 5 }
    klans = { any = { safe_landing = 7, first_repair = 6 }, blood-axes = { safe_landing = 11 } }
    restart_on = 3
    flame_strength = 9
    """
    view = new(club(changes), "add 1 snake-bites", "add 2 blood-axes").game.view()
    snake, axe, last = map(text_of, pages(view))
    assert (
        unsaid(
            snake,
            'within 12"',
            "2d8 is at least",
            "saves on 5+ on a d6, by eating it",
            "7 or less is safe",
            "6+, 5+, 4+",
        )
        == []
    )
    assert unsaid(axe, "safely on 11 or less", "3+ on a d6 restarts") + unsaid(last, "Strength 9 hit on every") == []
    shipped = ('18"', "3d6 is", "8 or less", "10 or less", "4+ on a d6 restarts", "4+ restarts", "Strength 7 hit")
    assert [each for each in shipped if each in snake + axe + last] == []


SAFE_ON = dict.fromkeys(KLANS, 8) | {"blood-axes": 10}
REPAIRS_ON = dict.fromkeys(KLANS, 5) | {"bad-moons": 4}


def landing_figures(text):
    return {int(each) for each in re.findall("([0-9]+) or less(?! on)", text)}


def first_repair_figures(text):
    ladders = re.findall(r"([0-9])\+, (?:[0-9]\+, )*then no roll", text)
    return {int(each) for each in ladders + re.findall(r"(?:repair roll needs|, not) ([0-9])\+", text)}


@pytest.mark.parametrize("klans", [*combinations(KLANS, 1), *combinations(KLANS, 2)], ids="+".join)
def test_a_player_has_the_figures_of_his_own_klans_and_no_others(new, klans):
    added = [f"add {number} {klan}" for number, klan in enumerate((*klans, *KLANS), 1)]
    table = new("waagh", *added, *(f"player {number} Ann" for number in range(1, len(klans) + 1)))
    text = words(handouts(table, "Ann")["Ann"])
    assert landing_figures(text) == {SAFE_ON[klan] for klan in klans}
    assert first_repair_figures(text) == {REPAIRS_ON[klan] for klan in klans}


def test_where_klans_differ_a_figure_says_whose_it_is(new):
    view = new("waagh", "add 1 blood-axes", "add 2 bad-moons", "player 1-2 Ann").game.view()
    facts = "8 or less (Blood Axes: 10 or less) is safe", "5+, 4+, 3+, 2+, then no roll is needed (Bad Moons: 4+, 3+,"
    assert [unsaid(text_of(page), *facts) for page in pages(view)] == [[], []]


def test_so_it_is_when_no_row_of_the_damage_table_forces_a_plane_down(new):
    rules = club('extends = "waagh"\ntables.damage.rows.6 = { text = "a scratch" }')
    axe, goff, _ = map(text_of, pages(new(rules, "add 1 blood-axes", "add 2 goffs").game.view()))
    assert ("Forced down. It lands" in axe, landing_figures(axe), landing_figures(goff)) == (True, {10}, {8})


@pytest.mark.parametrize(("strafed_in", "first_roll"), [(2, 4), (3, 4), (4, 5)])
def test_a_strafed_plane_rolls_for_repair_when_the_handout_says(new, strafed_in, first_roll):
    table = new("waagh", "add 1-2 blood-axes", "start with 1 1 6 6", "next with 1 1", "crit 1 with 6 1 1")
    table.do(*["next with 1 1", "next with 1 1 1"][: strafed_in - 2], "shoot 2 1 with 5 5 5")
    assert f"repairs on 5+ in turn {first_roll}" in table.game.view().cards[1].notes
    text = text_of(pages(table.game.view())[0])
    afresh = "A strafing hit starts the rolls afresh next turn, or the turn after if it has only come down in this one"
    assert unsaid(text, "A plane that is forced down sits out the next turn", afresh, "unless you were strafed") == []
    assert "needs repair sits out" not in text


OTHER_DICE = """extends = "waagh"
conditions.furry-dice.every_roll = { plus = -2, at_least = 0, ends_on = 5 }
[settings]
extra_shots = "d6"
ceilings = [4, 3, 2, 2]
move_changes = [
    { condition = "engine-trouble", dice = "3d6", sign = -1 },
    { condition = "rokkit-fuel", dice = "2d6", sign = 1 },
    { condition = "diesel", dice = "d6", sign = -1 },
    { condition = "low-fuel", dice = "4d6", sign = -1 },
]
"""


def test_a_clubs_dice_for_a_condition_are_the_only_ones_printed(new):
    player, last = map(text_of, pages(new(club(OTHER_DICE), "add 1 goffs").game.view()))
    symbols = ("engine trouble: -3d6 in", "rokkit fuel: +2d6 in", "diesel: -d6 in", "low on fuel: -4d6 inches until")
    assert unsaid(player, *symbols, '-3d6" on next turn', "d6 more front shots", "-2 on his rolls until a 5") == []
    assert unsaid(last, "+d6 front shots", 'rokkit fuel +2d6"', "never below 0, until such a roll shows a 5") == []
    shipped = ("-2d6", "+d6 inches", "-3d6 inches until", "-3d6 inches on", "+d3", "d3 more", "1 off", "until a 6", "{")
    assert [each for each in shipped if each in player + last] == []


@pytest.mark.parametrize(("ceilings", "boxes"), [([3, 2, 2], 4), ([4, 3, 2, 2], 5), ([2], 2)])
def test_the_box_that_forces_a_plane_down_is_the_last_on_its_sheet(new, ceilings, boxes):
    page = pages(new(club(f'extends = "waagh"\nsettings.ceilings = {ceilings}'), "add 1 goffs").game.view())[0]
    assert (f"Box {boxes} forces it down" in text_of(page), len(page.select(".card .boxes i"))) == (True, boxes)


@pytest.mark.parametrize(
    ("rules", "advice"),
    [
        ('extends = "waagh"', "-2d6 inches; half range for anyone behind"),
        (OTHER_DICE, "-d6 inches; half range for anyone behind"),
        ('extends = "waagh"\nsettings.move_changes = []', "half range for anyone behind"),
        ('extends = "waagh"\nconditions.diesel.advice = ["{cough}"]', "{cough}"),
    ],
)
def test_the_log_and_the_screen_advise_the_figure_in_force(new, rules, advice):
    table = new(club(rules), "add 1-2 blood-axes", "start with 1 1 6 6")
    assert f"burning diesel ({advice})" in table.do("next with 1 6 2 5")
    assert unsaid(table.game.view().cards[1].troubles["diesel"].with_advice, *advice.split("; ")) == []


def test_a_player_is_told_what_a_hit_does_to_his_own_kind_of_aircraft(new):
    bomber, fighter, _ = map(text_of, pages(new("ploesti-low").game.view()))
    assert unsaid(bomber, "12 →fire: burning", "1-3→fire out", "9-10→it blows up", "three engines", "at most 4") == []
    assert unsaid(bomber, "4-6→2 hits. 7-9→4 hits. 10→6 hits", "No bombardier: -2", "slides up to 3 hexes") == []
    assert unsaid(fighter, "12 →fire: cross one abort box", "1-7→missed", "16+ always misses") == []
    assert ("Bombs (a" in fighter, "B-24's engine" in fighter, "fighter's pilot" in bomber) == (False, False, False)


@pytest.mark.parametrize(
    ("game", "commands", "facts"),
    [
        ("ploesti-raid", ["player 41 Amber"], ["41 cannot climb above M6", "enters with 6+ on a d10"]),
        ("ploesti-refineries", ["player 86 Amber"], ["At total 32+, a natural 1-2 is a critical hit"]),
        ("bomber-stream", ["player 61 Amber"], ["Skill. Added to each firing die", "5-10→straight on"]),
        ("wood-and-wire", [], ["Main spar: 3 hits on its wing", "Wing destroyed. Lost"]),
        ("breaking-point", [], ["Riddled: 3 hits", "Nerve used up"]),
        ("sharp-and-sturdy", ["player 3 Amber"], ["Each burst of the cannon crosses a box"]),
    ],
)
def test_the_figures_on_his_sheets_are_explained(new, game, commands, facts):
    assert unsaid(words(handouts(new(game, *commands))["Amber"]), *facts) == []


def test_a_player_who_may_come_back_is_told_to_ask(new):
    table = new(club('extends = "bomber-stream"\nkeep_roster = true\nvictory.reenter = true'))
    told = ["come back in a fresh aircraft" in words(handouts(each)["Red"]) for each in (table, new("bomber-stream"))]
    assert told == [True, False]


def test_an_old_game_is_told_its_own_rules():
    """The first release had no bombing or crash tables, and played card 46 as it was drawn."""
    low = " ".join(map(text_of, pages(Game(FIXTURES / "ploesti-low.jsonl").view())))
    assert [each for each in ("bombardier and", "Bombs (a", "slides up to") if each in low] == []
    old, today = (referee(Game(FIXTURES.parent / each / "waagh.jsonl").view()) for each in ("format-1", "format-3"))
    assert unsaid(old, "rolls a d6 now", "Landing. Be at level 2", 'within 18"') == []
    assert unsaid(today, "rolls a d6 as he moves", "Landing. Begin the turn at level 2", 'within 18"') == []


# Going on without the laptop


def test_the_referee_has_the_turn_order_and_what_each_pilot_has_done(new):
    table = new("waagh", "add 1-3 evil-sunz", "start with 1 1 6 6 3 3", "next with 1 1 1", "move 2 basic up 1 with 1")
    table.do("shoot 2 1 with 1 1 1 1 1 1")
    text = referee(table.game.view())
    assert unsaid(text, "Turn order. 2, 3, 1.", "Still to move. 3, 1.", "front fired this turn", "In turn order") == []


def test_the_referee_knows_who_began_a_fall(new):
    table = new("waagh", "add 1-2 blood-axes", "start with 1 1 6 6", "next with 1 1", "move 1 basic up 1")
    table.do("shoot 2 1 with 5 1 1 1 1 4 1 5 12 3")
    assert unsaid(referee(table.game.view()), "Stalled by gunfire. 1 by 2.", "restarts on 4+") == []


def test_the_referee_has_the_raids_plans_only_if_he_asks_for_secrets(new):
    table = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 2", "start with 1 1 5")
    hidden, shown = referee(table.game.view()), referee(table.game.view(REFEREE))
    assert unsaid(shown, "Route. 2.", "389th: turn 2 at M4", "flight 2: group 2 at L3", "turns 1, 5 and 10") == []
    assert unsaid(hidden, "Route. ___", "389th: ___", "with secrets shown") == []
    assert ("at L3" in hidden, "with secrets shown" in shown, "44th: " in shown) == (False, False, False)


def test_the_referee_has_the_damage_the_fires_and_what_each_condition_rolls(new):
    table = new("ploesti-high", "crit 25 by 61 with 11", rulings={"fire-roll": "end"})
    text = referee(table.game.view())
    assert unsaid(text, "25 B-24. Burning, 61 has the credit", "With 1 on a fighter or 3 on a bomber: aborting") == []
    assert unsaid(text, "Burning. At the end of each later turn, roll “Fire", "5. Each aircraft that has") == []


def test_the_referee_can_make_up_a_deck_as_it_stands(new):
    table = new("dawn-duel", "draw damage 1 with four", "draw damage 3 with four")
    assert "28 of 30 are left. Take out: 4 hits x2." in referee(table.game.view(REFEREE))
    assert "28 of 30 are left. Take out: face down x2." in referee(table.game.view())


def test_blue_skys_results_can_be_followed_by_a_novice(new):
    text = text_of(pages(new("blue-sky", "add 1 b-17").game.view())[0])
    facts = (
        "the same number cross no boxes: together they make one critical hit",
        "2 →2 hits",
        "6 →abort: cross one abort box",
        "from gunfire, 2 hits on the nearest other aircraft in range, friend or foe; otherwise 1 hit",
        "from gunfire, the attacker is marked “guns jammed” next turn; otherwise no damage",
        "guns jammed: the gun that fired cannot shoot",
        "the damage so far stands; otherwise roll “Special hits”",
        "?out of control: the pilot's guns cannot fire; each turn, roll",
        "This applies if it has no pilot able to fly. It also applies if it is marked “pilot stunned”",
        "momentum numbers belong to Blue Sky's movement rules, which are not printed here: the referee will show you",
    )
    assert unsaid(text, *facts) == []


def test_points_that_only_the_enemy_can_earn_are_told_as_his(new):
    rules = """extends = "blue-sky"
    points.exit = { for = "exit", worth = 15, if = "bomber" }
    points.kill = { for = "kill", worth = 10, if = "bomber" }
    """
    table = new(club(rules), "add 1 b-17", "add 2 me-109", "side 1 USA", "side 2 Germans")
    usa, germans = (words(handouts(table)[side]) for side in ("USA", "Germans"))
    assert (
        unsaid(usa, "Score 15 points for each bomber on your side", "enemy scores 10 points for each bomber on") == []
    )
    assert (
        unsaid(germans, "enemy scores 15 points for each enemy bomber", "Score 10 points for each enemy bomber") == []
    )
    assert ("Score 10" in usa, "Score 15" in germans) == (False, False)


@pytest.mark.parametrize(("race", "laps"), [("no", ""), ("yes", "laps 0 ____ ")])
def test_an_orks_record_sheet_has_only_what_he_keeps_track_of(new, race, laps):
    page = pages(new("waagh", "add 1 snake-bites", rulings={"race": race}).game.view())[0]
    assert text_of(page.select_one(".card")).endswith(f"vp 0 ____ {laps}repairs 3 ____ score 3 ____ engine failure")


def test_an_ork_is_told_of_his_cards_his_twin_guns_and_a_klan_rule_that_is_only_a_ruling(new):
    rules = club('extends = "waagh"\naircraft.grots = { label = "Grots", ruling = "They never sulk." }')
    text = text_of(pages(new(rules, "add 1 grots").game.view())[0])
    cards = ("Your card is a path to fly as well", "the referee will show its shape", "a half-loop up")
    assert unsaid(text, *cards, "a level apart. Roll each miss once more.", "Grots. They never sulk.") == []
