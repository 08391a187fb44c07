import shutil
import tomllib
from pathlib import Path
from random import Random

import pytest

from tests.journal.test_formats import FIXTURES, SAVED
from tests.table import AXIS_PLAN, US_PLAN, play_at_random, set_up
from tracker.engine.rules import read_rules
from tracker.journal.game import Game
from tracker.model.errors import Refusal
from tracker.reports.set_up import export_scenario
from tracker.rulebook import writer
from tracker.rulebook.library import shipped_games

OUT = Path("saved.toml")


def without_its_name(table):
    return {key: value for key, value in table.json(secrets=True).items() if key != "game"}


def saved(new, table):
    export_scenario(table.game.view(), OUT)
    return new(OUT)


@pytest.mark.parametrize("game", shipped_games())
def test_a_shipped_game_that_has_been_played_starts_again_as_it_did(new, game):
    table = new(game)
    fresh = without_its_name(table)
    if fresh["aircraft"]:
        play_at_random(table.game, 1, 8)
    again = without_its_name(saved(new, table))
    for aircraft in (*fresh["aircraft"], *again["aircraft"]):
        aircraft["altitude"] = aircraft["altitude"] if game == "bomber-stream" and aircraft["number"] == 44 else None
    assert again == fresh
    book = read_rules(OUT)
    assert (book.tables, book.points, book.handout) == tuple(
        getattr(table.game.rules.book, key) for key in ("tables", "points", "handout")
    )


SET_UP = (
    "type Wildcat like zero boxes 7 guns front:4d6",
    "add 1-4 wildcat",
    "add 11-13 he-111",
    "add 91 battery",
    'name 12 Say "Ah"',
    "group 1-4 Navy 2",
    "side 1-4 US",
    "side 11-91 Axis",
    "player 1-2 Zoë",
    "player 3-4 Bo",
    "alt 1-4 M3",
    "alt 1-4 M4",
    "sheet he-111 boxes 20 crew pilot,belly",
    "keep he-111",
    "sheet 13 speed 0 guns none",
    "rating 91 flak 4",
    "rating 11 skill 2 for belly",
)


def test_the_referees_own_set_up_plays_the_same_on_another_laptop(new, home):
    table = new("blue-sky", *SET_UP, rulings={"to-hit": "exceed"})
    fresh = without_its_name(table)
    table.do("hits 11 3 by 1", "crit 2 with 6", "add 5 zero", "remove 5", "next", "alt 1 H1", "hits 12 20", "remove 12")
    export_scenario(table.game.view(), OUT)
    shutil.rmtree(home)
    new("blue-sky", "sheet battery boxes 9", "keep battery", "type Wildcat like b-24", "keep wildcat")
    again = without_its_name(new(OUT))
    for gun in (gun for shown in (fresh, again) for aircraft in shown["aircraft"] for gun in aircraft["guns"]):
        del gun["stand_in"]
    assert again == fresh
    assert tomllib.loads(OUT.read_text("utf-8")).keys() == {
        "extends",
        "title",
        "kept_figures",
        "roster",
        "switches",
        "aircraft",
    }


def test_one_that_was_added_later_is_a_reinforcement(new):
    again = saved(new, new("blue-sky", "add 1 zero", "next", "next", "add 2 zero", "alt 2 L4"))
    again.do("next")
    assert (again.flags(2), again[2]["altitude"]) == ({"waiting"}, "L4")
    again.do("next")
    export_scenario(again.game.view(), OUT, overwrite=True)
    assert [(unit.enters, unit.altitude) for unit in read_rules(OUT).roster.values()] == [(1, ""), (3, "L4")]


def test_a_raid_keeps_its_units_and_none_of_its_plans(new):
    Path("few.csv").write_text("number,type,player\n11,b-24,Ann\n12,b-24,Bo\n41,b-24,Bo\n67,me-109,Cy\n")
    table = new("ploesti-raid", roster=Path("few.csv"), rulings={"bombers-to-win": "2"})
    fresh = without_its_name(table)
    table.do(US_PLAN, AXIS_PLAN, "route 2", "start with 1 1 1")
    again = saved(new, table)
    assert without_its_name(again) == fresh
    assert not any(word in OUT.read_text("utf-8") for word in ("M5", "route =", "altitude"))
    set_up(again.game, Random(1))
    assert again.game.view().state.aircraft[41].ceiling == 12


def test_a_clubs_rules_need_their_file_no_more(new):
    Path("club.toml").write_text(
        'extends = "ploesti-low"\nconditions.three-engines = false\ncounters.abort.boxes = 2\n'
        'tables.fire.rows.4 = { text = "Smoke" }\n[tables.bombs]\ndice = "d2"\nrows.1-2.text = "Dud"'
    )
    table = new("club.toml", "add 1 b-24")
    Path("club.toml").unlink()
    book, again = table.game.rules.book, saved(new, table).game.rules.book
    assert (again.tables, again.conditions, again.marks, again.counters) == (
        book.tables,
        book.conditions,
        book.marks,
        book.counters,
    )


@pytest.mark.parametrize("name", SAVED)
def test_a_game_of_an_earlier_release_can_be_saved(new, name):
    view = Game(FIXTURES / f"{name}.jsonl").view()
    export_scenario(view, OUT)
    again = new(OUT).game.view()
    assert [(each.title, each.player) for each in again.cards.values() if each.number in view.cards] == [
        (view.cards[each].title, view.cards[each].player) for each in again.cards
    ]
    assert (again.rules.switches.items() >= view.rules.switches.items(), bool(again.cards)) == (True, True)


def test_refusals(new):
    view = new("blue-sky").game.view()
    with pytest.raises(Refusal, match=r"must end in \.toml"):
        export_scenario(view, Path("saved.txt"))
    OUT.write_text("mine")
    with pytest.raises(Refusal, match="exists already"):
        export_scenario(view, OUT)
    assert OUT.read_text() == "mine"
    renamed = new(FIXTURES / "format-3" / "scenario.toml", "side 11-96 Navy").game.view()
    with pytest.raises(Refusal, match=r"(?s)names the side 'Japan', which no group is on.*M opens its set-up"):
        export_scenario(renamed, Path("other.toml"))


@pytest.mark.parametrize(
    "earlier",
    [
        '# Ours\n[roster]\na = { type = "zero", numbers = "1", side = "US" }  # first\nb = { type = "zero" }\n',
        '# Ours\n[roster.a]\ntype = "zero"  # first\nnumbers = "1"\nside = "US"\n\n[roster.b]\ntype = "zero"\n',
        '# Ours\nroster.a.type = "zero"  # first\nroster.a.side = "US"\nsource = "x"\nroster.b.type = "zero"\n',
        '# Ours\n[roster.a]\ntype = "zero"  # first\n[victory]\nturns = 1\n[roster.b]\ntype = "zero"\n',
        '# Ours\nroster = { a = { type = "zero" }, b = { type = "zero" } }  # first\n',
    ],
)
def test_a_persons_comments_outlast_a_change(earlier):
    units = {
        "a": {"type": "zero", "numbers": "1-2", "ratings": {"skill": 1}},
        "c d": {"type": "p-51", "names": ["é\\"]},
    }
    own = {"roster": units, "title": "New", "victory": {"turns": 3, "needs": {"US": 1}}, "kept_figures": False}
    text = writer.as_toml(own, earlier)
    assert (tomllib.loads(text), "# Ours" in text, "# first" in text) == (own, True, True)
