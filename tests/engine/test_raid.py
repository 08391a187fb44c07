from collections import Counter
from random import Random

import pytest

from tests.table import AXIS_PLAN, US_PLAN, enter, harm, set_up
from tracker.games.raid.actions.plans import random_plan
from tracker.model.errors import Refusal
from tracker.views.display import display_of


def planned(new, route=1, **options):
    return new("ploesti-raid", US_PLAN, AXIS_PLAN, f"route {route}", **options)


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("plan 44th turn 1 M3", "M4 to H2"),
        ("plan 389th turn 1 H3", "M4 to H2"),
        ("plan 376th turn 1 H1", "Ninth Air Force.* M4 to M6"),
        ("plan 44th turn 4 M5", "from 1 to 3"),
        ("plan flight 2 group 1 H1", "L1 to M6"),
        ("plan flight 3 group 4 H1", "from 1 to 3"),
        ("plan flight 9 group 1 H1", "no bomber group or flight"),
        ("route 0", "from 1 to 3"),
        ("start", "needs a plan for 44th"),
        ("next", "not begun"),
        ("hits 11 1", "waiting"),
    ],
)
def test_illegal_set_up(new, command, rule):
    new("ploesti-raid").refuses(command, rule)


def test_every_fighter_group_needs_a_flight(new):
    new("ploesti-raid", US_PLAN, AXIS_PLAN.replace("group 3", "group 1"), "route 1").refuses(
        "start", "at least one flight"
    )


def test_one_group_a_turn(new):
    table = new("ploesti-raid", "plan 44th turn 5 M5", rulings={"bomber-entry": "one-per-turn"})
    table.refuses("plan 93rd turn 5 M5", "one a turn")
    table.do("plan 44th none", "plan 93rd turn 5 M5")


def test_every_bomber_offset(new):
    table = planned(new)
    for face in range(1, 21):
        table.do(f"start with {face} 1 5")
        assert table[16]["entry"] == (
            {"side": "right", "hexes": face} if face <= 10 else {"side": "left", "hexes": face - 10}
        )
        table.do("undo")


def test_every_arrival_and_side_face(new):
    table = planned(new, 2, rulings={"side-roll": "group"})
    for face in range(1, 11):
        table.do(f"start with 1 1 {face}" + " 1" * (face >= 6))
        assert ("waiting" in table.flags(64)) == (face < 6)
        table.do("undo", f"start with 1 1 6 {face}")
        assert table[64]["entry"] == table[68]["entry"] == {"side": "right" if face <= 5 else "left", "rows": [1, 20]}
        table.do("undo")


@pytest.mark.parametrize(("route", "order"), [(1, (61, 64, 69)), (2, (64, 69, 61)), (3, (69, 61, 64))])
def test_the_route_orders_the_groups_from_turns_1_5_and_10(new, route, order):
    table = planned(new, route, rulings={"side-roll": "group"})
    table.do("start with 1 1 5", "next with 1 5", "next with 1 1 5", "next with 5", "next with 5 6 1")
    assert [table[number]["entry"] for number in order] == [None, {"side": "right", "rows": [21, 40]}, None]
    table.do(*["next with 5"] * 4, "next with 6 1 6 1")
    assert [table[number]["entry"]["rows"] for number in order] == [[1, 20], [21, 40], [41, 60]]


@pytest.fixture
def raid(new):
    table = planned(new, rulings={"side-roll": "group"})
    table.do("start with 1 1 6 1", "next with 1", "next with 1 1")
    return table


def test_ceilings(raid):
    for command in ("alt 41 H1", "alt 61 H1", "alt 98th up", "exit 41 H1"):
        raid.refuses(command, "ceiling of M6")
    raid.do("alt 11 up group", "crew 41 pilot dead", "crew 41 copilot dead", "next", "moved with 5 10")
    assert (raid[16]["altitude"], raid[41]["altitude"]) == ("M6", "M6")


@pytest.mark.parametrize(
    ("before", "way", "is_through"),
    [([], "M4", True), (["mark 11 burning"], "H2", True), ([], "M3", False), ([], "wide", False)]
    + [([f"mark 11 {flag}"], "M6", False) for flag in ("aborting", "out-of-control", "lost")],
)
def test_exits(raid, before, way, is_through):
    log = raid.do(*before, f"exit 11 {way}", "next")
    assert ("exited" in raid.flags(11), "through" in raid.flags(11), "an abort" in log) == (
        True,
        is_through,
        not is_through,
    )
    raid.refuses("hits 11 1", "not in play")


def test_the_clock_and_the_verdict(raid):
    raid.do("hits 11 24", "mark 12 aborting", "exit 12 wide", "exit 13 M5", "exit 61 wide")
    assert (
        display_of(raid.game.rules).headline(raid.game._ledger.state)
        == "US 1 lost, 1 aborted, 1 to spare, 1 through · Axis 0 lost"
    )
    assert "wins" not in raid.do("exit 14 M1")
    assert "The Axis wins" in raid.do("mark 15 aborting")
    assert "wins" not in raid.do("hits 16 24")


def test_whole_raids_reach_both_verdicts(new):
    verdicts = set()
    for seed in range(8):
        game, random = (table := new("ploesti-raid")).game, Random(seed)
        set_up(game, random)
        for _ in range(12):
            enter(game, "next", random)
            for _ in range(seed * (game._ledger.state.turn > 3)):
                enter(game, f"crit {random.choice(game.rules.flying(game._ledger.state)).number}", random)
        table.do(*(f"exit {each.number} M5" for each in game.rules.flying(game._ledger.state) if each.type == "b-24"))
        through = sum("through" in each["flags"] for each in table.json()["aircraft"])
        assert table.json()["winners"] == (["us"] if through >= 27 else ["axis"])
        verdicts.update(table.json()["winners"])
    assert verdicts == {"us", "axis"}


def test_on_to_the_target(new, raid):
    with pytest.raises(Refusal, match="No bomber"):
        new("ploesti-low", from_raid=raid.path)
    raid.do(
        "name 11 Sandman", "hits 11 5", "crit 11 with 6", "crit 11 with 6", "crit 11 with 12 1", "crit 11 with 8 16"
    )
    raid.do("crit 11 with 17 9", "exit 11 M5", "exit 12 wide")
    low = new("ploesti-low", "add unit flight 3", from_raid=raid.path)
    assert [each["number"] for each in low.json()["aircraft"]] == [11, 67, 68]
    assert (low[11]["name"], low[11]["altitude"]) == ("Sandman", None)
    carried = {"hits": 5, "engines_out": [3], "marks": {"elevator": 2}, "belly": ("panicked", 0)}
    assert harm(low[11]) == {**carried, "flags": "burning no-climb turrets-out"}
    low.do("next with 3")
    assert "burning" not in low.flags(11)


def test_kill_credit_goes_on_to_the_target(new, raid):
    raid.do("hits 61 5 by 11", "exit 11 M5")
    low = new("ploesti-low", "add unit flight 1", "hits 62 5 by 11", from_raid=raid.path)
    assert (low[11]["kills"], low.flags(61)) == ([61, 62], set())


def test_a_club_changes_the_order_of_battle_without_python(new, tmp_path):
    (tmp_path / "small.toml").write_text(
        'extends = "ploesti-raid"\nswitches.bombers-to-win.default = 2\n'
        '[roster]\n44th.numbers = "1-2"\n93rd = false\n[settings]\nbombers.93rd = false\narrives_on = 10\n'
    )
    table = new("small.toml", US_PLAN.replace("93rd turn 1 H2;", ""), AXIS_PLAN, "route 1", "start with 1 9")
    table.do("exit 1 M4", "exit 2 M4")
    assert table.json()["winners"] == ["us"]


@pytest.mark.parametrize("seed", range(20))
def test_a_random_axis_plan_meets_the_bombers_and_shares_out_its_flights(new, seed):
    """The bombers enter from M4 to H2, which are levels 10 to 14. The Avias' ceiling is M6."""
    table = new("ploesti-raid")
    plan = random_plan(table.game.rules.scenario, "Axis", Random(seed))
    assert all(10 <= each.altitude <= (12 if each.key in ("flight 1", "flight 2") else 14) for each in plan.clauses)
    assert sorted(Counter(each.when for each in plan.clauses).values()) == [2, 3, 3]
    table.do(str(plan))


def test_a_flight_that_cannot_reach_the_bombers_is_planned_at_its_ceiling(new, tmp_path):
    (rules := tmp_path / "low.toml").write_text('extends = "ploesti-raid"\nroster."flight 1".ceiling = "M1"')
    assert random_plan(new(rules).game.rules.scenario, "Axis", Random(1)).clauses[0].altitude == 7
