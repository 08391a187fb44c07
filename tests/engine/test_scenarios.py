"""Reinforcements, the turn limit, coming back, and the rolls that a game makes for itself."""

from pathlib import Path

import pytest

from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN, order
from tracker.engine.rules import read_rules
from tracker.model.errors import Refusal
from tracker.reports.charts import Charts
from tracker.reports.narrative import Narrative

SWEEP = """
extends = "ploesti-high"
[roster]
boxes = { type = "b-17", numbers = "11-13", side = "US", altitude = "H3", names = ["Ace", "Deuce"] }
tail = { type = "b-17", numbers = "21-22", side = "us", altitude = "H2", crew_ratings.tail.skill = 2 }
escort = { type = "p-51", numbers = "31", side = "US", player = "Ann", ratings.skill = 1, figures.boxes = 9 }
rotte = { type = "fw-190", numbers = "61-62", side = "Axis", player = "Bo", altitude = "H5" }
late = { type = "me-109", numbers = "63", side = "Axis", player = "bo", enters = 3, group = "rotte" }
[tables.drift]
dice = "d6"
rows.1 = { text = "dives", do = [{ height = -1 }] }
rows.2 = { text = "flak", do = [{ hits = "d3" }] }
rows.3 = { text = "turns", do = [{ roll = "veer", on = "group" }] }
rows.4-6 = { text = "holds" }
"""


@pytest.fixture
def sweep(new):
    def start(more="", *commands, **options):
        Path("sweep.toml").write_text(SWEEP + more)
        return new("sweep.toml", *commands, **options)

    return start


def test_a_roster_sets_up_everything(sweep):
    table = sweep()
    keys = ("name", "group", "side", "player", "altitude", "boxes")
    assert [[table[each][key] for key in keys] for each in (12, 13, 21, 31, 63)] == [
        ["Deuce", "boxes", "US", "", "H3", 26],
        ["", "boxes", "US", "", "H3", 26],
        ["", "tail", "US", "", "H2", 26],
        ["", "escort", "US", "Ann", None, 9],
        ["", "rotte", "Axis", "Bo", None, 6],
    ]
    assert (table[31]["ratings"]["skill"], [man["ratings"]["skill"] for man in table[21]["crew"]][-2:]) == (1, [0, 2])


def test_tonights_names_take_the_places_of_its_players(sweep):
    table = sweep(players={"bo": "Zoë", "Ann": ""})
    assert [table[each]["player"] for each in (31, 61, 63)] == ["Ann", "Zoë", "Zoë"]
    with pytest.raises(Refusal, match="There is no player 'Cy'"):
        sweep(players={"Cy": "Di"})


def test_reinforcements_wait_for_their_turn(sweep):
    table = sweep("", "next")
    assert "waiting to enter (turn 3)" in table.game.view().cards[63].restrictions
    table.refuses("hits 63 1", "not in play")
    table.refuses("shoot 63 11 range 1", "waiting")
    assert "63 enters the table" in table.do("next")
    table.do("hits 63 1", "strike 1")
    assert (table.flags(63), table[63]["hits"]) == ({"waiting"}, 0)
    table.do("clear 63 waiting", "hits 63 1")


def test_a_spreadsheet_cannot_bring_one_in_after_the_last_turn(sweep):
    Path("late.csv").write_text("number,type,enters\n1,zero,9\n")
    with pytest.raises(Refusal, match="row 2: It enters in turn 9, and the game ends after turn 6"):
        sweep("[victory]\nturns = 6", roster=Path("late.csv"))


def test_the_last_next_makes_what_is_owed_and_ends_the_game(sweep):
    table = sweep("[victory]\nturns = 3", "mark 11 burning", "next", rulings={"fire-roll": "end"})
    assert "turn 2 of 3" in Keyboard(table.game).screen()
    table.do("next with 5", "next with 9")
    assert (table.json()["ended"], table.json()["turn"], "lost" in table.flags(11)) == (True, 3, True)
    table.refuses("next", "The game is over")
    table.do("strike 2")
    assert (table.json()["ended"], table.json()["turn"]) == (False, 3)


def test_a_group_has_one_roll_whose_result_falls_on_each_that_is_flying(sweep):
    table = sweep('[each_turn.d]\ntable = "drift"\nside = "us"\nif = "bomber"', "hits 11 26", "mark 13 burning")
    log = table.do("next with 1  2 1 3  5")
    assert [(table[each]["altitude"], table[each]["hits"]) for each in (11, 12, 13, 21, 22)] == [
        ("H3", 26),
        ("H2", 0),
        ("H2", 0),
        ("H2", 1),
        ("H2", 3),
    ]
    assert log.index("boxes drift") < log.index("tail drift") < log.index("13 fire")
    table.do("exit 21-22")
    assert table.do("next with 3 9  5").count("direction") == 1


def test_a_groups_die_stays_with_it_through_a_correction(sweep):
    table = sweep('[each_turn.d]\ntable = "drift"\nif = "bomber"', "hits 11 1", "next with 1 4", "amend 1 hits 11 26")
    assert [table[each]["altitude"] for each in (11, 12, 21)] == ["H3", "H2", "H2"]


@pytest.mark.parametrize(
    ("whom", "dice", "heights"),
    [("aircraft", "1 4", ["H4", "H5"]), ("game", "1", ["H4", "H4"]), ("group", "1", ["H4", "H4"])],
)
def test_who_rolls(sweep, whom, dice, heights):
    table = sweep(f'[each_turn.d]\ntable = "drift"\nside = "Axis"\nfor = "{whom}"', f"next with {dice}")
    assert [table[each]["altitude"] for each in (61, 62, 11)] == [*heights, "H3"]


def test_one_that_enters_rolls_in_that_turn(sweep):
    table = sweep(
        '[each_turn.d]\ntable = "drift"\nside = "Axis"\nfor = "aircraft"', "next with 4 4", "next with 4 4 2 3"
    )
    assert table[63]["hits"] == 3


def test_a_fresh_aircraft_keeps_its_stand_player_and_record(sweep):
    table = sweep(
        "", "rating 61 skill 2", "alt 61 L1", "hits 11 26 by 61", "crit 61 with 8", "hits 61 7 by 12", "remove 61"
    )
    table.refuses("reenter 62", "is not lost")
    table.do("reenter 61")
    fresh = table.reopened()[61]
    assert [fresh[key] for key in ("hits", "engines_out", "flags", "player", "altitude", "kills")] == [
        0,
        [],
        [],
        "Bo",
        "H5",
        [11],
    ]
    assert (fresh["ratings"]["skill"], table[12]["kills"]) == (2, [61])
    table.do("hits 61 7 by 13", "clear 61 lost")
    view = table.game.view()
    assert (table[12]["kills"], table[13]["kills"], len(view.timeline.losses)) == ([61], [], 2)
    assert "Axis 2 flying, 1 lost" in view.display.headline(view.state)
    told = [each.text for each in Charts(view, view.timeline, view.log()).fates[61]]
    assert told[told.index("a fresh aircraft") :][:2] == ["a fresh aircraft", "first hit"]
    assert "escape" not in " ".join(Narrative(view, view.state.players, {}).turning_points)


def test_a_player_can_ask_to_come_back_only_where_the_scenario_says_so(sweep):
    with pytest.raises(Refusal, match="not one of the choices"):
        order(sweep("", "hits 61 7").game, 61, "reenter")
    table = sweep("[victory]\nreenter = true", "hits 61 7")
    assert str(order(table.game, 61, "reenter")) == "reenter 61"
    board = Keyboard(table.game).type("61")
    assert "j rejoin" in board.screen()
    assert board.type("j").commands[-1] == "reenter 61"


@pytest.mark.parametrize(
    ("more", "fault"),
    [
        ('[roster.x]\ntype = "p-51"\nnumbers = "11"', "roster x, numbers: uses stand 11 again"),
        ('[roster.x]\ntype = "p-51"\nnumbers = "1"\naltitude = "M9"', "roster x, altitude: 'M9' is not an altitude"),
        ('[roster.x]\ntype = "target"\nnumbers = "1"\naltitude = "M1"', "altitude: is for a ground stand"),
        ('[roster.x]\ntype = "p-51"\nnumbers = "1"\nenters = 0', "roster x, enters: must be from 1 to 999"),
        ('[roster.x]\ntype = "p-51"\nnumbers = "1"\nnames = ["a", "b"]', "names: has more names than its 1 aircraft"),
        ('[roster.x]\ntype = "p-51"\nnumbers = "1"\nratings.skil = 1', "unknown rating 'skil'. Did you mean 'skill'"),
        ('[roster.x]\ntype = "p-51"\nnumbers = "1"\ncrew_ratings.tail.skill = 1', "unknown seat 'tail'"),
        ('[roster.x]\ntype = "p-51"\nnumbers = "1"\nfigures.boxs = 1', "figures: has an unknown key 'boxs'"),
        ('[roster.x]\ntype = "p-51"\nnumbers = "1"\nfigures.boxes = 0', "figures, boxes: must be from 1"),
        ("[victory]\nturns = 2", "roster late, enters: is after the last turn, 2"),
        (
            '[victory]\notherwise = "RAF"',
            "otherwise: names the side 'RAF', which no group is on. Choose from US or Axis",
        ),
        ("[victory]\nneeds.US = 3", "needs: can never be reached"),
        ('[victory]\nkills = "split"', "kills: must be 'credited' or 'shared'"),
        ('[points.x]\nfor = "kils"\nworth = 1', "points x, for: must be 'hit', 'kill'"),
        ('[points.x]\nfor = "kill"', "points x: lacks the key 'worth'"),
        ('[points.x]\nfor = "kill"\nworth = nan', "points x, worth: must be from"),
        ('[points.x]\nfor = "kill"\nworth = 1\nif = "bombers"', "points x, if: .* Did you mean 'bomber'"),
        ('[points.x]\nfor = "kill"\nworth = 1\nunless = "gunfire"', "points x, unless: names an unknown guard"),
        ('[each_turn.x]\ntable = "drif"', "each_turn x, table: names an unknown table 'drif'. Did you mean 'drift'"),
        ('[each_turn.x]\ntable = "drift"\nside = "Allies"', "each_turn x, side: names the side 'Allies'"),
        ('[marks.x]\nthen = [{ hits = 1, on = "group" }]', "goes only with a plain 'roll'"),
    ],
)
def test_a_fault_has_its_place_and_remedy(more, fault):
    Path("sweep.toml").write_text(SWEEP + more)
    with pytest.raises(Refusal, match=fault):
        read_rules(Path("sweep.toml"))


@pytest.mark.parametrize(
    "text", ['extends = "waagh"\nvictory.turns = 3', 'extends = "ploesti-raid"\nroster.44th.enters = 2']
)
def test_a_game_with_its_own_procedure_refuses_the_words_that_it_would_ignore(text):
    Path("own.toml").write_text(text)
    with pytest.raises(Refusal, match="is settled by this game's own rules"):
        read_rules(Path("own.toml"))


def test_a_clubs_own_waiting_is_kept_apart(new):
    Path("club.toml").write_text(
        'extends = "blue-sky"\nconditions.waiting.text = "loitering"\n'
        'roster.a = { type = "zero", numbers = "1", enters = 2 }'
    )
    new("club.toml", "add 2 zero", "mark 2 waiting", "hits 2 1").refuses("hits 1 1", "waiting to enter")


def test_the_convention_games_set_up_and_each_row_of_its_moves(new):
    table = new("bomber-stream")
    bombers = [each for each in table.json()["aircraft"] if each["type"] == "b-17"]
    assert (len(bombers), {each["altitude"] for each in bombers}) == (16, {"H2", "H3", "H4", "H5"})
    assert not any(each["player"] for each in bombers)
    assert [len(table.game.view().state.flown_by(each)) for each in table.game.view().state.players] == [2] * 6
    log = table.do("next with 1  2  3 5  4", "next with 5  2  3 6  10")
    assert [table[each]["altitude"] for each in (11, 21, 31, 41)] == ["H3", "H5", "H3", "H2"]
    assert [log.count(each) for each in ("to port", "to starboard", "one hex slower", "straight on")] == [1, 1, 1, 2]
    table.do("mark 22 elevator", "next with 6 2 7 8")
    assert [table[each]["altitude"] for each in (21, 22)] == ["H6", "H5"]
    assert table[21]["counters"] == {"climb": 3}


def test_the_convention_games_points(new):
    table = new("bomber-stream", "hits 11 6 by 61", "hits 11 30 by 63", "hits 62 9 by 12")
    assert table.json()["points"]["players"] == {"Red": -1, "Blue": 25, "Green": 0, "Gold": 0, "White": 0, "Black": 0}


def test_over_the_refineries(new):
    table = new("ploesti-refineries", "bomb 11,12,16 81 with 10 10 7", "exit 11-13")
    assert table.json()["points"]["sides"] == {"US": 16 + 10 + 2, "Axis": 0}
    table.do("hits 14 23", "flak 14 by 86,91 straight with 11", "hits 86 4 by 15", "hits 67 6 by 15", "end")
    assert (table.json()["points"]["sides"], table.json()["winners"]) == ({"US": 28 - 2 + 4, "Axis": 1 + 6}, ["us"])
    assert "“Columbia Aquila” (81) was finished off" in " ".join(Narrative(table.game.view(), {}, {}).summary)
    assert all(table.game.view().cards[each].is_stand_in for each in range(81, 96))


def test_the_refineries_follow_a_raid_with_its_bombers_and_its_axis_players(new):
    raid = new("ploesti-raid", "player 67-70 Otto", "player 11 Hap", US_PLAN, AXIS_PLAN, "route 1")
    raid.do("start with 1 1 1")
    raid.do("hits 11 3", "exit 11-12 M5", "rename Otto to Udo")
    raid.do("sheet me-109 boxes 9")
    low = new("ploesti-refineries", from_raid=raid.path, warn=pytest.fail)
    assert low[67]["boxes"] == 9
    assert [each["number"] for each in low.json()["aircraft"]] == [11, 12, *range(61, 96)]
    assert (low[11]["hits"], [low[each]["player"] for each in (11, 61, 67, 70)]) == (3, ["Hap", "", "Udo", "Udo"])
    assert len(new("ploesti-low", from_raid=raid.path).json()["aircraft"]) == 2
