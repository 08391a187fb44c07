"""Two games that differ only in their secrets look the same until the rules reveal them."""

from pathlib import Path
from random import Random

import pytest

from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN, odds_of
from tracker.engine.odds import exact
from tracker.games.raid.actions import plans
from tracker.journal import ledger
from tracker.journal.game import Game
from tracker.journal.records import Origin
from tracker.journal.view import REFEREE, Viewer, viewer_for
from tracker.model.errors import Refusal
from tracker.reports import export, summary, write_up
from tracker.reports.export import ENDINGS
from tracker.reports.log import Selection
from tracker.reports.summary import state_json
from tracker.ui.watch import Watcher
from tracker.views.log_lines import entry_text


@pytest.fixture(autouse=True)
def stopped_clock(monkeypatch):
    monkeypatch.setattr(ledger, "now", lambda: "2026-03-14T19:30:00+00:00")


def everything_shown(table, secrets=False):
    view = table.game.view(viewer_for(secrets))
    shown = [summary.state_json(view), summary.state_text(view), export.sheets_page(view, "")]
    shown += [render(view, Selection(undone=True)) for render in ENDINGS.values()]
    shown += [render(write_up.WriteUp([(Path(), view)])) for render in export.WRITE_UP_ENDINGS.values()]
    shown.append(Watcher(table.game, "dark", secrets=secrets).draw(100, 40))
    for keys in ("", "41", "61", "1", "b", "i", "lu", "p", "uy"):
        shown.append(Keyboard(table.game, secrets=secrets).type(keys).screen(140, 45))
    return shown


@pytest.mark.parametrize("seed", range(3))
def test_raid(new, seed):
    tables = [new("ploesti-raid") for _ in range(2)]
    for at, table in enumerate(tables):
        scenario, random = table.game.rules.scenario, Random(f"{seed} {at}")

        def form(side, scenario=scenario, random=random):
            first, *others = plans.random_plan(scenario, side, random).clauses
            if side == "US":
                first = first._replace(when=1, altitude=11)
                others = [each._replace(when=random.choice((2, 3))) for each in others[:-1]] + others[-1:]
            return str(plans.Plan((first, *others)))

        table.do(form("US"), "undo", form("US"), form("Axis"), form("Axis"), f"amend 2 {form('US')}", "start with 3 5")
        table.do("hits 11 2", "mark 12 burning")
    assert everything_shown(tables[0]) == everything_shown(tables[1])
    assert tables[0].json(secrets=True) != tables[1].json(secrets=True)


def test_waagh_cards(new):
    opening = ("add 1-2 goffs", "start with 1 1 2 2", "next with 1 1")
    one, other = new("waagh", *opening, "card 1 2 start"), new("waagh", *opening, "card 1 4 end")
    assert everything_shown(one) == everything_shown(other)
    assert "secret card 2 start" in summary.state_text(one.game.view(REFEREE))


def heard(table, step):
    """All that one step tells: keys (after a >), a dry run (after a ?), odds (after a %), or a command."""
    try:
        if step.startswith(">"):
            board = Keyboard(table.game)
            return [board.type(key).screen(140, 45) for key in step[1:]]
        if step.startswith("?"):
            return [entry_text(entry) for entry in Game(table.path).rehearse(step[1:])]
        if step.startswith("%"):
            return exact.odds_text(odds_of(table.game, step[1:]))
        return table.do(step)
    except Refusal as refusal:
        return str(refusal)


OTHER_AXIS_PLAN = (
    "plan flight 1 group 3 L2; flight 2 group 1 M5; flight 3 group 1 H2; flight 4 group 2 H4;"
    "flight 5 group 2 L1; flight 6 group 2 H5; flight 7 group 3 M3; flight 8 group 2 M6"
)
RAID_STEPS = [
    "next with 6",
    "next with 1 6 1 1 1 1 1 1 1",
    "next with 1 6 99",
    "hits 61 1",
    "alt flight 1 up",
    "alt 61-80 H1",
    "exit 64 H6",
    "plan 44th turn 1 M5",
    "?amend 4 with 1 1 6",
    "?amend 4 with 1 1 6 then roll roll roll",
    "?amend 4 with 1 1 6 then 99",
    "?amend 5 next",
    "?strike 2",
    "?strike 4",
    "amend 4 with 1 1 6",
    "%crit 61",
    "%fires",
    ">:amend 4 with 1 1 6⏎⎋",
    ">:strike 1⏎⌫",
    ">61i",
    "undo",
    "redo",
    "hits 12 1",
]


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_tried_on_two_raids_is_answered_alike(new, seed):
    opening = ("start with 1 1 5", "hits 11 1", "note one", "note two")
    tables = [
        new("ploesti-raid", US_PLAN, plan, route, *opening)
        for plan, route in ((AXIS_PLAN, "route 1"), (OTHER_AXIS_PLAN, "route 2"))
    ]
    for step in Random(seed).sample(RAID_STEPS, len(RAID_STEPS)):
        assert heard(tables[0], step) == heard(tables[1], step), step
    assert everything_shown(tables[0]) == everything_shown(tables[1])


@pytest.mark.parametrize("hiding", [["undo", "undo", "undo", "undo"], ["strike 5"], ["amend 5 with 1 5"]])
def test_what_was_said_while_a_secret_was_out_is_covered_once_it_is_hidden_again(new, hiding):
    tables = []
    for plan in (AXIS_PLAN, AXIS_PLAN.replace("group 1 M4", "group 1 L2")):
        table = new("ploesti-raid", US_PLAN, plan, "route 1", "start with 1 1 5", "next with 1 6 1 1 1", "alt 61 up")
        table.do("amend 6 alt 61 down", "alt 62 up")
        tables.append((table.do(*hiding), table.reopened()))
    assert tables[0][0] == tables[1][0]
    assert everything_shown(tables[0][1]) == everything_shown(tables[1][1])
    assert "now M3" in ENDINGS[".txt"](tables[0][1].game.view(REFEREE), Selection(undone=True))


@pytest.mark.parametrize(
    "step",
    [
        "move 1 turbo with 1",
        "move 1 basic up 2",
        "move 1 slow",
        "move 1 basic with 1",
        "move 1 basic wind along",
        "?amend 5 move 1 turbo with 1",
        "amend 5 move 1 turbo",
        "?strike 1",
        "%shoot 1 2",
        ">:move 1 turbo⏎",
    ],
)
def test_whatever_is_tried_against_two_cards_is_answered_alike(new, step):
    opening = ("add 1-2 goffs", "start with 1 1 2 2", "next with 1 1")
    tables = [new("waagh", *opening, f"card 1 {card}", "note one") for card in (3, 4)]
    assert heard(tables[0], step) == heard(tables[1], step)
    assert everything_shown(tables[0]) == everything_shown(tables[1])


def parked_by_a_phone(table, text):
    """As a trusted phone's request is, when it needs dice that only the referee can give."""
    action = table.game.begin_request(table.game.read(text)[0], Viewer(frozenset({1})), Origin("Grog", "request-1"), ())
    action.advance()
    action.park()


PARKED_STEPS = [">n⎋", ">2", "card 2 1", "lap 2", "undo", "redo", "%shoot 1 2", "move 2 basic card 1 anyway", "end"]


@pytest.mark.parametrize("seed", range(3))
def test_two_parked_moves_that_differ_in_their_card_look_alike_whatever_follows(new, seed):
    tables = []
    for card in (3, 4):
        tables.append(new("waagh", "add 1-2 goffs", "start with 6 6 1 1", "next with 1 1", f"card 1 {card}"))
        parked_by_a_phone(tables[-1], f"move 1 slow card {card}")
    for step in [*Random(seed).sample(PARKED_STEPS, 4), "strike 4"]:
        assert heard(tables[0], step) == heard(tables[1], step), step
        assert Keyboard(tables[0].game).screen() == Keyboard(tables[1].game).screen(), step
    assert everything_shown(tables[0].reopened()) == everything_shown(tables[1].reopened())
    assert [each.text for each in tables[0].game.waiting()] == ["move 1 (secret)"]
    assert [each.text for each in tables[0].game.waiting(REFEREE)] == ["move 1 slow card 3"]


@pytest.mark.parametrize("then", ["", "⎋", "."])
def test_taking_up_a_parked_move_logs_one_look_that_does_not_name_the_card(new, then):
    table = new("waagh", "add 1-2 goffs", "start with 6 6 1 1", "next with 1 1", "card 1 3")
    parked_by_a_phone(table, "move 1 slow card 3")
    screen = Keyboard(table.game).type(f".{then}").screen(140, 45)
    assert ("card 3" in screen) == (not then)
    looks = [entry.text for entry in table.reopened().game.view().log()[-1].entries if entry.kind == "note"]
    assert looks == ["'move 1 (secret)' was taken up, and showed a secret"]


def test_a_parked_move_is_named_in_full_once_its_card_is_out(new):
    table = new("waagh", "add 1-2 goffs", "start with 6 6 1 1", "next with 1 1", "card 1 3", dice="app")
    table.do("dice table")
    parked_by_a_phone(table, "move 1 slow card 3")
    table.do("dice app", "move 1 basic")
    assert [each.command for each in table.game.view().parked] == ["move 1 slow card 3"]


def test_a_card_that_was_noted_twice_and_taken_back_stays_secret(new):
    """The second note changed nothing, so only its log tells that it held a secret."""
    opening = ("add 1-2 goffs", "start with 1 1 2 2", "next with 1 1")
    tables = [new("waagh", *opening, *[f"card 1 {card}"] * 2, "undo", "undo") for card in (3, 4)]
    assert everything_shown(tables[0]) == everything_shown(tables[1])


def test_a_correction_does_not_quote_a_refusal_that_names_a_card(new):
    table = new("waagh", "add 1-2 goffs", "start with 1 1 2 2", "next with 1 1", "card 1 1", "move 1 turbo with 3")
    said = table.do("amend 4 card 1 4") + ENDINGS[".txt"](table.game.view(), Selection(undone=True))
    assert ("not 4" in said, "card 1 4" in said, "card 4" in said) == (False, False, False)


@pytest.mark.parametrize("keys", ["1m⎋", ":move 1 slow⏎⎋", ":move 1 slow⏎.", ":move 1 turbo⏎⎋"])
def test_a_look_at_a_card_is_logged_and_is_no_step_of_undo(new, keys):
    table = new("waagh", "add 1-2 goffs", "start with 2 2 1 1", "next with 1 1", "card 1 4", "lap 2")
    Keyboard(table.game).type(keys)
    assert table.reopened().do("undo") == "Undone: lap 2"
    assert [entry.kind for entry in table.game.view().log()[-1].entries] == ["", "note"]


def test_entering_a_fighter_group_and_stepping_back_is_logged(new):
    table = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 5")
    assert "after showing a secret" in Keyboard(table.game).type("n1⏎6⏎⌫").screen(140, 45)


def test_a_cancelled_correction_does_not_echo_its_plan(new):
    table = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 5")
    for keys in ("⎋", "."):
        screen = (
            Keyboard(table.game).type(f":amend 1 {US_PLAN.replace('389th turn 2', '389th turn 1')}⏎{keys}").screen()
        )
        assert ("amend 1 plan (secret)" in screen, "M6" in screen) == (True, False)


def test_a_player_sees_the_secrets_of_his_own_side_or_plane_only(new):
    def altitudes(game, stand):
        shown = state_json(game.view(Viewer(frozenset({stand}))))
        return [each["altitude"] for each in shown["aircraft"] if each["number"] in (41, 61)], shown["route"]

    raid = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 2").game
    assert (altitudes(raid, 11), altitudes(raid, 80)) == ((["M6", None], 2), ([None, "M4"], None))
    view = new("waagh", "add 1-2 goffs", "card 1 2", "card 2 5").game.view(Viewer(frozenset({2})))
    assert [each.command for each in view.log()[1:]] == ["card (secret)", "card 2 5"]


def test_a_plan_is_revealed_as_its_unit_enters_and_hidden_again_by_undo(new):
    table = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 2", "start with 1 1 5")

    def log():
        return ENDINGS[".txt"](table.game.view(), Selection(undone=True)).split("== Aircraft")[0]

    assert ("93rd: turn 1 at H2" in log(), "M6" in log(), "The route: 2" in log()) == (True, False, False)
    assert (table[41]["altitude"], table.json(secrets=True)["aircraft"][18]["altitude"]) == (None, "M6")
    table.do("next with 1 6 1 1")
    assert ("The route: 2" in log(), "H3" in log(), "H6" in log()) == (True, True, False)
    table.do("undo")
    assert ("route: 2" in log(), "route 2" in log(), "H3" in log()) == (False, False, False)
