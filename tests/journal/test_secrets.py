"""Two games that differ only in their secrets look the same until the rules reveal them."""

from random import Random

import pytest

from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN
from tracker.journal import game
from tracker.reports import pages, standing
from tracker.reports.export import ENDINGS, Selection
from tracker.rules.games.raid import plans
from tracker.ui.watch import Watcher


@pytest.fixture(autouse=True)
def stopped_clock(monkeypatch):
    monkeypatch.setattr(game, "now", lambda: "2026-03-14T19:30:00+00:00")


def everything_shown(table, secrets=False):
    view = table.game.view(secrets=secrets)
    shown = [standing.state_json(view), standing.state_text(view), pages.sheets(view, "")]
    shown += [render(view, Selection(undone=True)) for render in ENDINGS.values()]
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
            chosen = plans.random_plans(scenario, side, random)
            late = {
                unit: {**chosen[unit], "turn": random.choice((2, 3))} for unit in scenario.bombers if unit in chosen
            }
            return plans.plan_command(chosen | late | ({"44th": {"turn": 1, "altitude": 11}} if late else {}))

        table.do(form("US"), "undo", form("US"), form("Axis"), form("Axis"), f"amend 2 {form('US')}", "start with 3 5")
        table.do("hits 11 2", "mark 12 burning")
    assert everything_shown(tables[0]) == everything_shown(tables[1])
    assert tables[0].json(secrets=True) != tables[1].json(secrets=True)


def test_waagh_cards(new):
    opening = ("add 1-2 goffs", "start with 1 1 2 2", "next with 1 1")
    one, other = new("waagh", *opening, "card 1 2 start"), new("waagh", *opening, "card 1 4 end")
    assert everything_shown(one) == everything_shown(other)
    assert "secret card 2 start" in standing.state_text(one.game.view(secrets=True))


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
