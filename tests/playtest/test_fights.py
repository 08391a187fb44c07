"""A playtest's answers against duels that can be worked out by hand, and against the exact odds."""

from fractions import Fraction as F
from functools import partial
from math import sqrt
from pathlib import Path
from random import Random

import pytest

from tests.table import AXIS_PLAN, STARTERS, US_PLAN, odds_of, play_at_random
from tracker.journal.creation import create_game
from tracker.model.errors import Refusal
from tracker.playtest import fight
from tracker.playtest.assumptions import Assumptions
from tracker.playtest.findings import Findings
from tracker.playtest.plan import Playtest, assume, of_a_game, of_a_new_game
from tracker.playtest.tally import play_runs

# One die a gun, and one box an aircraft. A d6 hits if it is at least the range.
TYPES = """
title = "Duel"
[aircraft]
dart = { role = "fighter", engines = 1, speed = 5, boxes = 1, crew = ["pilot"], guns.front.dice = "d6" }
barge = { role = "bomber", engines = 1, speed = 3, boxes = 1, crew = ["pilot", "tail"], guns.tail.dice = "d6" }
[tables.critical]
dice = "d6"
rows.1-6 = { text = "nothing" }
"""
DUEL = """
[roster]
a = { type = "dart", numbers = "1", side = "RAF" }
b = { type = "barge", numbers = "2", side = "Axis" }
"""
KILL_OR_LOSE = """
[points]
kill = { for = "kill", worth = 1 }
[victory]
needs = { RAF = 1 }
otherwise = "Axis"
"""


def scenario(*parts):
    Path("duel.toml").write_text("".join((TYPES, *parts)), encoding="utf-8")
    return "duel.toml"


def played(subject, runs=1200, **assumed):
    subject = of_a_new_game(partial(create_game, subject)) if isinstance(subject, str) else subject
    test = Playtest(subject, Assumptions(**{"passes": (1,), "ranges": (4,), "return_fire": 0} | assumed), runs, seed=1)
    test.add(play_runs(test.pilot, test.seed, range(runs)))
    return test


def curve(subject, runs=1200, **assumed):
    return Findings(played(subject, runs, **assumed)).as_json()["curve"]


def near(chance, runs=1200):
    """Within three and a half standard errors."""
    return pytest.approx(float(chance), abs=3.5 * sqrt(chance * (1 - chance) / runs))


@pytest.fixture
def commands(monkeypatch):
    """Each that the playtest resolves, after its turn."""
    seen, resolve = [], fight.resolve

    def noting(rules, state, command, supplier):
        seen.append((state.turn, str(command)))
        return resolve(rules, state, command, supplier)

    monkeypatch.setattr(fight, "resolve", noting)
    return seen


def test_each_pass_halves_an_unarmed_bombers_chance():
    for passes, point in enumerate(curve(scenario(DUEL, KILL_OR_LOSE), passes=(0, 1, 2, 3))):
        assert (point["passes"], point["wins"]["raf"]) == (passes, near(1 - F(1, 2) ** passes))
        assert point["lost"] == {"RAF": 0, "Axis": point["wins"]["raf"]}
        assert point["wins"]["axis"] == pytest.approx(1 - point["wins"]["raf"])


def test_a_bomber_that_survives_fires_back():
    one, two = curve(scenario(DUEL, KILL_OR_LOSE), passes=(1, 2), return_fire=2)
    assert (one["wins"]["raf"], one["lost"]["RAF"]) == (near(F(1, 2)), near(F(1, 4)))
    # Both miss one time in four, and it all begins again.
    assert (two["wins"]["raf"], two["lost"]["RAF"]) == (near(F(1, 2) * F(5, 4)), near(F(1, 4) * F(5, 4)))


@pytest.mark.parametrize(("guns", "chance"), [(1, F(1, 2)), (2, F(3, 4)), (1.5, F(5, 8)), (9, F(7, 8))])
def test_so_many_guns_of_the_group_answer_and_none_of_another(guns, chance):
    roster = DUEL.replace('"2", side = "Axis"', '"2-4", side = "Axis", figures.boxes = 9')
    late = 'c = { type = "barge", numbers = "5-9", side = "Axis", enters = 2 }'
    assert curve(scenario(roster, late), return_fire=guns)[0]["lost"]["RAF"] == near(chance)


@pytest.mark.parametrize(
    ("assumed", "chance"),
    [
        ({"ranges": (1, 6)}, (1 + F(1, 6)) / 2),
        ({"ranges": (1, 1, 1, 7)}, F(3, 4)),
        ({"ranges": (1,), "rate": 0.25}, F(1, 4)),
    ],
)
def test_the_range_is_drawn_and_a_gun_that_cannot_reach_holds_its_fire(assumed, chance):
    assert curve(scenario(DUEL, KILL_OR_LOSE), **assumed)[0]["wins"]["raf"] == near(chance)


def test_of_two_fighters_neither_shoots_first_and_a_tie_is_split():
    rules = scenario(DUEL.replace("barge", "dart"), KILL_OR_LOSE.partition("[victory]")[0])
    (point,) = curve(rules, return_fire=2)
    assert (point["lost"]["RAF"], point["lost"]["Axis"], point["ties"]) == (near(F(3, 8)), near(F(3, 8)), near(F(1, 4)))
    assert point["wins"]["raf"] == pytest.approx(point["lost"]["Axis"] + point["ties"] / 2)


def test_with_no_sides_the_players_win_for_themselves():
    rules = scenario(DUEL.replace("side", "player"), KILL_OR_LOSE.partition("[victory]")[0])
    assert curve(rules, 5, ranges=(1,))[0]["wins"] == {"raf": 1, "axis": 0}


FIRE = """
[attacks.gunnery]
extends = false
stages = [{ pool = "to hit", needs = "range" }, { do = [{ add = "burning" }] }]
[conditions.burning]
start_of_turn = [{ roll = "fire" }]
[tables.fire]
dice = "d6"
rows.1 = { text = "out", do = [{ clear = "burning" }] }
rows.2-4 = { text = "burns" }
rows.5-6 = { text = "falls", do = [{ add = "lost" }] }
"""


@pytest.mark.parametrize(("turns", "chance"), [("", F(2, 3)), ("turns = 1", 0), ("turns = 2", F(1, 3))])
def test_a_fire_burns_out_unless_the_game_ends_first(turns, chance):
    (point,) = curve(scenario(DUEL, FIRE, KILL_OR_LOSE, turns), ranges=(1,))
    assert point["wins"]["raf"] == near(chance)
    assert point["lost_to"]["Axis"] == ({"burning": 1} if chance else {})


def test_a_burning_b_24_is_lost_as_often_as_the_exact_odds_say(new):
    Path("one.toml").write_text("""
        extends = "ploesti-low"
        roster = { a = { type = "b-24", numbers = "1" }, b = { type = "me-109", numbers = "2" } }
    """)
    table = new("one.toml", "mark 1 burning")
    (point,) = curve(of_a_game(table.game), passes=(0,))
    assert point["lost"]["US"] == near(odds_of(table.game, "fire 1").chances["lost"])


OPEN_DUEL = """
    secret_damage = false
    decks.damage.secret = false
    conditions = { stiff-controls.secret = false, rough-engine.secret = false, burning.start_of_turn = [] }
"""


@pytest.mark.parametrize(("game", "changes", "hits"), [("sharp-and-sturdy", "", 4), ("dawn-duel", OPEN_DUEL, 8)])
def test_a_burst_kills_as_often_as_the_exact_odds_say(new, game, changes, hits):
    """The target has no pilot to fire back with."""
    Path("open.toml").write_text(f'extends = "{game}"\nkeep_roster = true\n{changes}')
    table = new("open.toml", "remove 2", "remove 4", "crew 3 pilot panicked", f"hits 3 {hits}")
    chances = odds_of(table.game, "shoot 1 3 range 2").chances
    lost = chances.get("lost") or chances["~lost by those boxes alone"]
    assert curve(of_a_game(table.game), ranges=(2,))[0]["lost"]["South"] == near(lost)


def test_flak_adds_up_and_bombs_fall_after_it():
    Path("flak.toml").write_text("""
        extends = "ploesti-low"
        points.hit = { for = "hit", if = "target", worth = 1 }
        [roster]
        a = { type = "b-24", numbers = "1", figures.boxes = 1 }
        b = { type = "target", numbers = "2" }
        c = { type = "battery", numbers = "3-4", ratings.flak = 2 }
    """)
    (point,) = curve("flak.toml")
    # A d20 hits on 4 or less. Bombs cross 2, 4 and 6 boxes on three, three and one faces of a d10.
    assert (point["lost"]["US"], point["lost_to"]["US"]) == (near(F(4, 20)), {"flak": 1})
    assert point["points"]["US"] == pytest.approx(0.8 * 2.4, abs=0.2)
    assert point["spread"]["points"]["US"] == [0, 6]


def test_those_that_can_leave_do_so_unless_staying_scores_more():
    leaving = '[points]\nhome = { for = "exit", worth = 2 }\n'
    staying = 'held = { for = "survival", if = "fighter", unless = "exited", worth = 3 }'
    assert curve(scenario(DUEL, leaving, staying), 3, passes=(0,))[0]["points"] == {"RAF": 3, "Axis": 2}


def test_one_that_is_out_of_control_cannot_leave_and_one_that_aborts_is_out_of_the_fight(new, commands):
    roster = DUEL.replace('"1"', '"1,3"').replace('"2"', '"2,4"')
    table = new(scenario(roster, '[points]\nhome = { for = "exit", worth = 2 }'))
    table.do("mark 1 aborting", "mark 2 aborting", "sheet 4 boxes 9", "crew 4 pilot dead")
    test = played(of_a_game(table.game), 1, passes=(0,))
    assert Findings(test).spread_texts["Axis adrift"] == {0: "1.0 (1-1)"}
    assert [text for _, text in commands] == ["exit 1-3", "end"]
    played(of_a_game(table.game), 20)
    assert {text for _, text in commands if "shoot" in text} == {"shoot 3 4 front range 4"}


def test_reinforcements_neither_fire_nor_are_fired_at_before_their_turn(commands):
    escort = 'c = { type = "dart", numbers = "3", side = "Axis", enters = 3, figures.boxes = 9 }'
    played(
        scenario(
            DUEL.replace('"Axis"', '"Axis", figures.boxes = 9').replace('"RAF"', '"RAF", figures.boxes = 9'), escort
        ),
        1,
        passes=(3,),
        ranges=(2,),
    )
    shots = sorted((turn, text[6:9]) for turn, text in commands if "shoot" in text)
    assert shots[:2] + shots[3:] == [(1, "1 2"), (2, "1 2"), (3, "3 1")]


def test_reinforcements_that_come_after_the_last_pass_leave_like_the_rest():
    late = DUEL.replace('"Axis"', '"Axis", enters = 4')
    assert curve(scenario(late, '[points]\nhome = { for = "exit", worth = 2 }'), 2)[0]["points"]["Axis"] == 2


def test_an_escort_draws_its_share_of_the_attacks():
    escort = 'c = { type = "dart", numbers = "3", side = "Axis", figures.guns.front = { dice = "d6", reach = 1 } }'
    points = '\n[points]\nbomber = { for = "kill", if = "bomber", worth = 1 }'
    assert curve(scenario(DUEL, escort, points))[0]["points"]["RAF"] == near(F(1, 2) * F(1, 2))


@pytest.mark.parametrize(("attacks", "lost"), [("concentrated", 1), ("scattered", F(1, 3))])
def test_concentrated_attacks_stay_on_one_target(attacks, lost):
    roster = DUEL.replace('"1"', '"1,5"').replace('"2", side = "Axis"', '"2-4", side = "Axis", figures.boxes = 2')
    assert curve(scenario(roster), ranges=(1,), attacks=attacks)[0]["lost"]["Axis"] == near(lost)


def test_a_table_that_asks_for_the_range_is_told_it_and_other_questions_are_owned_up_to():
    by_range = """
    [attacks.gunnery]
    extends = false
    stages = [{ pool = "to hit", needs = 1 }, { table = "burst" }]
    [tables.burst]
    dice = "d6"
    column_by = "range"
    columns = { near.band = "1-2", far.band = "3-6" }
    modifiers.sun = { plus = 1, ask = "yes-no" }
    rows."1+" = { text = "miss", in.far = { text = "hit", do = [{ hits = 1 }] } }
    """
    test = played(scenario(DUEL, by_range), 3)
    assert test.curve[1].spread("lost", "Axis").counts == {1: 3}
    assert test.method[-1].endswith("answered thus: sun: no.")
    with pytest.raises(Refusal, match=r"the rules refuse 'shoot 1 2 front range 4'.*no column"):
        played(scenario(DUEL, by_range.replace('"3-6"', '"5-6"')), 3)


def test_the_victory_number_that_makes_it_even():
    """Three fighters cross 0, 1, 2 or 3 boxes in the ratio 1:3:3:1, so two or more is an even chance."""
    roster = DUEL.replace('"1"', '"1,3,4"').replace('"Axis"', '"Axis", figures.boxes = 9')
    for victory in (KILL_OR_LOSE, KILL_OR_LOSE.partition("[victory]")[0]):
        findings = Findings(played(scenario(roster, victory.replace('"kill"', '"hit"'))))
        assert findings.as_json()["curve"][0]["even"] == {"side": "raf", "needs": 2, "wins": near(F(1, 2))}
        assert ("RAF wins at once with 2 points, and otherwise Axis." in findings.advice(1)) == ("needs" not in victory)


def test_a_tie_counts_half_towards_the_victory_number_too():
    """The RAF wins with the kill, one time in six. Otherwise nobody has a point, whatever it needs."""
    (point,) = curve(scenario(DUEL, KILL_OR_LOSE.replace('otherwise = "Axis"', "")), ranges=(6,))
    assert point["even"]["wins"] == point["wins"]["raf"] == near(F(1, 6) + F(5, 12))


def test_a_victory_number_is_one_that_can_be_scored_and_the_present_one_if_that_is_as_good():
    tens = KILL_OR_LOSE.replace("worth = 1", "worth = 10")
    assert Findings(played(scenario(DUEL, tens.replace("RAF = 1", "RAF = 20")), 50)).even(1).number == 10
    assert "than the present 7" in Findings(played(scenario(DUEL, tens.replace("RAF = 1", "RAF = 7")), 50)).advice(1)


def test_the_spread_of_points_keeps_their_fractions():
    findings = Findings(played(scenario(DUEL, '[points]\nloss = { for = "loss", worth = -2.5 }'), 50))
    assert findings.spread_texts["Axis points"][1].endswith("(-2.5 to 0)")


def test_wilsons_interval():
    """Of 10 in 10 it begins at 10 / (10 + 1.96²)."""
    (point,) = curve(scenario(DUEL, KILL_OR_LOSE), 10, ranges=(1,))
    assert point["intervals"] == {"raf": pytest.approx([10 / 13.8416, 1]), "axis": pytest.approx([0, 3.8416 / 13.8416])}


def test_the_interval_holds_the_truth_about_nineteen_times_in_twenty():
    test = played(scenario(DUEL, KILL_OR_LOSE), 1)
    chances = [play_runs(test.pilot, seed, range(30))[1].chance("RAF") for seed in range(100)]
    assert 89 <= sum(each.low <= 0.5 <= each.high for each in chances) < 100


def test_a_point_of_the_curve_is_the_same_whatever_others_are_asked_for():
    assert (
        curve("breaking-point", 20, passes=(3,))[0]["lost"] == curve("breaking-point", 20, passes=(1, 3, 5))[1]["lost"]
    )


def test_with_no_victory_rule_there_are_only_losses():
    findings = Findings(played(scenario(DUEL), 5, ranges=(1,)))
    assert findings.as_json()["curve"][0].items() >= {"wins": {}, "points": {}, "even": None}.items()
    assert "no rule for who wins" in findings.reading


def test_fights_that_are_mostly_ties_are_not_called_even():
    assert "too little fighting" in Findings(played("wood-and-wire", 20)).reading


# The raid


def test_an_unopposed_raid_gets_all_thirty_through():
    findings = Findings(test := played("ploesti-raid", 2, passes=(0,)))
    assert (findings.as_json()["curve"][0]["wins"], test.curve[0].even("US")) == ({"us": 1, "axis": 0}, (30, 1))
    assert findings.advice(0) == "At 0 passes no victory number would even it."


def test_a_raid_under_way_counts_what_has_happened_and_reads_no_plan(new):
    answers = []
    for route, axis_plan in ((1, AXIS_PLAN), (2, AXIS_PLAN.replace("H3", "L1").replace("group 2", "group 1", 1))):
        table = new("ploesti-raid", US_PLAN, axis_plan, f"route {route}", "start with 1 1 1")
        table.do("hits 11 24", "exit 12 wide", "exit 13 M5", "crew 14 pilot dead", "crew 14 copilot dead", "alt 15 L1")
        table.do("alt 16 L1", "mark 16 no-climb")
        saved = table.path.read_bytes()
        answers.append(Findings(test := played(of_a_game(table.game), 3, passes=(0, 2))).as_json()["curve"])
        assert table.path.read_bytes() == saved
    assert answers[0] == answers[1]
    assert (answers[0][0]["wins"]["axis"], answers[0][0]["lost"]["US"], test.curve[0].even("US").number) == (1, 1, 26)


# A game under way


def test_secret_damage_is_not_used(new):
    twins = [new("dawn-duel", f"shoot 1 3 range 2 with {cards}") for cards in ("four four", "miss wires")]
    first, second = (Findings(played(of_a_game(each.game), 40, passes=(3,))).as_json() for each in twins)
    assert first == second
    assert "No secret is used" in " ".join(first["assumed"]["method"])


def test_the_points_so_far_count_and_a_gun_that_has_fired_waits(new):
    table = new(scenario(DUEL.replace('"2"', '"2-3"'), KILL_OR_LOSE.replace("= 1 }\no", "= 2 }\no")))
    table.do("shoot 1 2 range 1 with 6")
    one, two = curve(of_a_game(table.game), 5, passes=(1, 2), ranges=(1,))
    assert (one["points"]["RAF"], one["wins"]["raf"], two["points"]["RAF"], two["wins"]["raf"]) == (1, 0, 2, 1)


def test_a_game_that_is_won_is_said_to_be_so(new):
    findings = Findings(played(of_a_game(new(scenario(DUEL, KILL_OR_LOSE), "hits 2 1 by 1").game), 2))
    assert (findings.reading, findings.advice(1)) == (
        "This game is decided already. RAF wins, with the 1 point needed.",
        "",
    )


def test_a_side_that_is_named_to_win_and_has_no_aircraft_is_pointed_out(new):
    table = new(scenario(DUEL, KILL_OR_LOSE), "side 1 Crimson")
    assert "name RAF, but no aircraft is on that side" in " ".join(played(of_a_game(table.game), 1).method)
    table.do("end")
    with pytest.raises(Refusal, match=r"only its set-up could be playtested.*'RAF'.*M opens"):
        of_a_game(table.game)


def test_a_game_that_is_over_is_tried_from_its_set_up(new):
    table = new(scenario(DUEL, KILL_OR_LOSE), "hits 2 1 by 1", "end")
    test = played(of_a_game(table.game), 2, passes=(0,))
    assert (test.curve[0].chance("Axis").value, "from its set-up" in test.method[0]) == (1, True)


@pytest.mark.parametrize("game", ["ploesti-low", "ploesti-raid", "ploesti-refineries", "bomber-stream", *STARTERS])
def test_the_rules_never_refuse_the_pilot_whatever_has_been_played(new, game):
    random = Random(game)
    for seed in range(3):
        play_at_random((table := new(game)).game, seed, 30 * seed + 15)
        subject = of_a_game(table.game)
        attacks = random.choice(["scattered", "concentrated"])
        assumed = assume(subject, passes="0-2", ranges="1-7", return_fire="3", attacks=attacks, like=None)
        findings = Findings(played(subject, 2, **assumed._asdict()))
        for point in findings.as_json()["curve"]:
            assert sum(point["wins"].values()) == pytest.approx(int(findings.has_winners))


# Like a game that was played


def like(table, **typed):
    subject = of_a_new_game(partial(create_game, "ploesti-high"))
    return assume(
        subject, **{"passes": "", "ranges": "", "return_fire": ""} | typed, attacks="scattered", like=table.path
    )


def test_the_rate_and_ranges_come_from_the_shots_that_stand(new):
    roster = DUEL.replace('"1", side = "RAF"', '"1,3", side = "RAF", figures.boxes = 9')
    table = new(scenario(roster.replace('"Axis"', '"Axis", figures.boxes = 9')), dice="app")
    table.do("shoot 1,3 2 range 2,5", "shoot 2 1 tail range 2", "next", "shoot 1 2 range 6", "undo", "next")
    table.do("hits 3 9", "next", "shoot 1 2 range 2", "next")
    # Both could have fired in turns 1 to 3, and one in turn 4. Turn 5 has yet to be played.
    assert like(table) == Assumptions((1, 2, 3, 4), (2, 2, 5), 1 / 3, rate=3 / 7, like="game-0")
    table.do("next", "next")
    assert like(table)[::4] == ((1, 2, 3, 4, 5, 6), 3 / 9)
    assert like(table, passes="9", ranges="3", return_fire="0")[:3] == ((9,), (3,), 0)


@pytest.mark.parametrize(("game", "reason"), [("ploesti-high", "No fighter fired in game-0"), ("waagh", "too unlike")])
def test_a_game_with_no_shots_to_go_by_is_refused(new, game, reason):
    with pytest.raises(Refusal, match=reason):
        like(new(game))
