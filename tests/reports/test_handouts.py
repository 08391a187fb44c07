"""A handout tells each player what is true of this game, and only his own part of it."""

import re
from pathlib import Path

import pytest

from tests.reports.test_exports import AWKWARD, Page
from tests.table import AXIS_PLAN, GAMES, US_PLAN
from tracker.engine.rules import read_rules
from tracker.journal.game import Game
from tracker.model.errors import Refusal
from tracker.model.state import State
from tracker.reports import export
from tracker.reports.handouts import NO_MISSION, NO_SHOOTING, mission_of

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
