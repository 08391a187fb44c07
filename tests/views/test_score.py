import contextlib
import json
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from tests.keyboard import Keyboard
from tests.table import any_command, enter
from tracker.model.errors import Refusal
from tracker.reports import write_up
from tracker.reports.export import sheets_page
from tracker.ui.watch import Watcher
from tracker.views.score import Score

RAID = """
extends = "blue-sky"
title = "Channel raid"
[roster]
a = { type = "spitfire", numbers = "1-2", side = "RAF", player = "Ann" }
b = { type = "hurricane", numbers = "3", side = "RAF", player = "Bo" }
c = { type = "he-111", numbers = "11-13", side = "Luftwaffe", player = "Cy" }
d = { type = "me-109", numbers = "21", side = "Luftwaffe" }
[points]
hit = { for = "hit", if = "bomber", worth = 1 }
kill = { for = "kill", worth = 10 }
holed = { for = "hit-taken", if = "fighter", worth = -0.5 }
down = { for = "loss", if = "fighter", worth = -5 }
home = { for = "exit", if = "bomber", unless = "engine-out", worth = 15 }
alive = { for = "survival", if = "hurricane", worth = 2 }
[tables.repair]
dice = "d2"
rows.1-2 = { text = "patched", do = [{ hits = -2 }] }
[victory]
"""
SHARED = 'kills = "shared"\n'


@pytest.fixture
def raid(new):
    def start(victory="", *commands):
        Path("raid.toml").write_text(RAID + victory)
        return new("raid.toml", *commands)

    return start


def points(table, *stands):
    return [table[each]["points"] for each in stands]


@pytest.mark.parametrize(
    ("victory", "commands", "expected"),
    [
        ("", ["hits 11 4 by 1", "hits 11 99 by 3"], {1: 4, 3: 20}),
        (SHARED, ["hits 11 1 by 1", "crit 11 by 2 with 1", "hits 11 99 by 3"], {1: 4.33, 2: 3.33, 3: 16.33}),
        (SHARED, ["hits 11 4 by 1", "next", "hits 11 10 by 3"], {1: 4, 3: 20}),
        (SHARED, ["hits 11 4 by 1", "hits 11 -4", "hits 11 14 by 3"], {1: 0, 3: 24}),
        (SHARED, ["hits 11 4 by 1", "hits 11 10 by 21"], {1: 14, 21: 0}),
        ("", ["hits 11 4 by 1", "hits 11 10 by 21"], {1: 4}),
        ("", ["hits 11 4 by 1", "hits 11 2 by 3", "hits 11 -3"], {1: 3}),
        ("", ["hits 11 4 by 1", "hits 11 2", "hits 11 -3"], {1: 3}),
        ("", ["hits 11 4 by 1", "table repair 11 with 1", "hits 11 -1"], {1: 3}),
        ("", ["hits 1 3 by 21", "hits 2 1 by 3"], {1: -1.5, 2: -0.5}),
        ("", ["hits 1 6 by 11", "reenter 1", "hits 1 1 by 12", "hits 1 -5"], {1: -8, 11: 10}),
        ("", ["crit 11 by 1 with 11", "clear 11 lost"], {}),
        ("", ["crit 1 by 21 with 13"], {}),
        ("", ["crit 11 by 1 with 12 12"], {1: 2}),
        ("", ["exit 11"], {11: 15}),
        ("", ["exit 11", "clear 11 exited"], {}),
        ("", ["mark 11 abort", "exit 11", "engine 12 1 out", "exit 12", "exit 21"], {}),
        ("", ["exit 11", "engine 11 1 out"], {11: 15}),
        ("", ["end"], {3: 2}),
        ("", ["exit 3", "end"], {3: 2}),
        ("", ["remove 3", "end"], {}),
        ("", ["next", "remove 3", "end"], {3: 2}),
        ("", ["mark 3 lost", "end"], {3: -5}),
    ],
)
def test_who_has_the_points(raid, victory, commands, expected):
    shown = raid(victory, *commands).reopened().json()["aircraft"]
    assert {each["number"]: each["points"] for each in shown} == dict.fromkeys((1, 2, 3, 11, 12, 13, 21), 0) | expected


def test_shares_are_exact(raid):
    table = raid(SHARED, *(f"crit 21 by {each} with 1" for each in (1, 2)), "crit 21 by 3 with 11")
    assert table.game.view().score.aircraft[1] == Fraction(10, 3)
    assert table.json()["points"] == {
        "sides": {"RAF": 10, "Luftwaffe": -5},
        "players": {"Ann": 6.67, "Bo": 3.33, "Cy": 0},
    }


def test_points_stay_with_whoever_was_flying_and_follow_a_rename(raid):
    table = raid("", "hits 11 4 by 1", "player 1-2 Di", "hits 11 2 by 1", "rename Ann to Anna")
    assert table.json()["points"]["players"] == {"Anna": 4, "Di": 2, "Bo": 0, "Cy": 0}


def test_undo_and_corrections_move_the_points_and_say_so(raid):
    table = raid(SHARED, "hits 11 4 by 1", "hits 11 10 by 2", "note later")
    log = table.do("amend 1 hits 11 4 by 3")
    assert "Bo now has 9 points (was 0)" in log
    assert "Ann now has 15 points (was 24)" in log
    assert points(table, 1, 2, 3) == [0, 15, 9]
    assert "RAF now has 10 points (was 24)" in table.do("strike 1")
    table.do("undo", "undo")
    assert points(table, 1, 2, 3) == [9, 15, 0]


def test_a_side_that_reaches_its_number_has_won_whatever_follows(raid):
    table = raid("needs = { raf = 5, Luftwaffe = 15 }", "hits 11 4 by 1")
    assert table.do("hits 11 1 by 1").endswith("RAF wins, with the 5 points needed")
    assert "wins" not in table.do("hits 1 6 by 21", "exit 12")
    assert (table.json()["winners"], table.json()["ended"]) == (["raf"], False)
    assert "now Luftwaffe wins" in table.do("strike 1")
    verdicts = [
        (each.id, entry.text) for each in table.game.view().log() for entry in each.entries if entry.kind == "verdict"
    ]
    assert verdicts == [(4, "Luftwaffe wins, with the 15 points needed")]


@pytest.mark.parametrize(
    ("victory", "commands", "winners", "verdict"),
    [
        ("", ["exit 11"], ["luftwaffe"], "Luftwaffe wins, with 15 points to 2. Top player: Cy, with 15"),
        (
            "",
            ["exit 11", "hits 12 13 by 3"],
            ["raf", "luftwaffe"],
            "RAF and Luftwaffe share the win, with 15 points each",
        ),
        ('needs.RAF = 9\notherwise = "luftwaffe"', [], ["luftwaffe"], "Luftwaffe wins: RAF did not reach 9 points"),
        ('needs.RAF = 2\notherwise = "Luftwaffe"', [], ["raf"], "RAF wins, with the 2 points needed"),
        ("needs.Luftwaffe = 9", [], ["raf"], "RAF wins, with 2 points to 0"),
        ("", ["side 1-21"], [], "Bo wins, with 2 points to 0"),
    ],
)
def test_the_verdict_at_the_end(raid, victory, commands, winners, verdict):
    table = raid(f"turns = 1\n{victory}", *commands)
    assert table.json()["winners"] == []
    assert verdict in table.do("next")
    assert table.json()["winners"] == winners
    table.do("undo")
    assert (table.json()["winners"], table.game.view().verdict) == ([], "")


def test_a_game_without_points_has_noughts(new):
    table = new("ploesti-high", "player 11 Ann", "hits 67 6 by 11")
    assert (table.json()["points"], points(table, 11)) == ({"sides": {"US": 0, "Axis": 0}, "players": {"Ann": 0}}, [0])


@pytest.mark.parametrize("seed", range(3))
def test_the_score_is_the_same_from_the_file_and_adds_up(raid, seed):
    table, random = raid(SHARED), Random(seed)
    for _ in range(60):
        command = random.choice(
            [any_command(table.game, random)] * 5
            + [f"reenter {random.choice([1, 11])}", "exit 12", "side 3 Luftwaffe", "player 2 Bo"]
        )
        with contextlib.suppress(Refusal):
            enter(table.game, command, random)
        view = table.game.view()
        assert view.score.awards == Score(view.timeline, view.score.ended_at).awards
    score = table.game.view().score
    assert score.awards
    assert sum(score.sides.values()) == sum(score.aircraft.values()) == sum(each.points for each in score.awards)
    assert table.reopened().game.view().score.awards == score.awards


def test_the_header_the_players_screen_and_the_key(raid):
    table = raid(SHARED + "needs.RAF = 30", "hits 11 4 by 1", "hits 11 10 by 3", "hits 21 1", "hits 12 2")
    board = Keyboard(table.game)
    assert board.screen().splitlines()[1].strip() == "RAF 24 of 30  Luftwaffe -0.5  Bo 15  Ann 9  Cy 0"
    assert len(board.screen().splitlines()) == 24
    watched = Watcher(table.game, "dark", secrets=False).draw(80, 24)
    assert "RAF 24 of 30  Luftwaffe -0.5  Bo 15" in "".join(span.text for span in watched[3])
    page = " ".join(board.type("s").screen(80, 40).replace("│", "").split())
    assert "Bo: 15 points +10 T1 #2 3 crossed 10 boxes on 11 He 111 +5 T1 #2 3 had a 1/2 share of 11 He 111" in page
    assert "Luftwaffe with no player: -0.5 points" in page
    assert "Nobody has the points for 2 boxes" in page


def test_the_handouts_state_the_scoring_and_the_aim(raid):
    page = sheets_page(raid(SHARED + 'turns = 6\nneeds.RAF = 30\notherwise = "Luftwaffe"').game.view(), "", "Cy")
    for sentence in (
        "Keep RAF from reaching 30 points until the game ends.",
        "The enemy scores 1 point for each box that they cross on any bomber on your side.",
        "Score 10 points for each enemy that you destroy.",
        "Lose 0.5 points for each box crossed on any fighter on your side.",
        "Lose 5 points for each fighter on your side that is lost.",
        "Score 15 points for each bomber on your side that leaves the table without aborting, unless it has an "
        "engine out.",
        "The enemy scores 2 points for each enemy Hurricane that is not lost when the game ends.",
        "A kill is shared equally",
        "The game ends after turn 6.",
        "RAF wins as soon as it has 30 points.",
        "Failing that, at the end Luftwaffe wins.",
    ):
        assert sentence in page
    assert "gives the verdict" not in page


def test_the_write_up_ranks_the_players_by_their_points(raid):
    table = raid("needs.Luftwaffe = 20", "hits 21 6 by 1", "hits 11 13 by 3", "next", "exit 12-13", "end")
    whole = write_up.WriteUp([(table.path, table.game.view())])
    (game,) = json.loads(write_up.as_json(whole))["games"]
    assert [(each["name"], each["points"], each["wins"]) for each in game["players"]] == [
        ("Cy", 30, 1),
        ("Bo", 15, 0),
        ("Ann", 10, 0),
    ]
    assert game["result"] == "Luftwaffe wins, with the 20 points needed. Top player: Cy, with 30."
    assert "The game was decided in turn 2." in game["turning_points"]
    assert "- **Ann**: 10 points, 1 kill" in write_up.as_markdown(whole)
