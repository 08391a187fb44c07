"""The HTML log's contents, links and folds. tests/web/test_log_page.py uses them in a browser."""

import pytest
from bs4 import BeautifulSoup

from tests.reports.test_exports import exported
from tests.table import AXIS_PLAN, GAMES, US_PLAN, play_at_random


def read(table, **selection):
    """Every page needs nothing outside itself, and each link leads to one place, which no fold hides."""
    page = BeautifulSoup(exported(table, ".html", **selection), "html.parser")
    ids = [each["id"] for each in page.select("[id]")]
    assert len(ids) == len(set(ids))
    reachable = {f"#{each['id']}" for each in page.select("[id]:not(.folded *, details *)")}
    assert {"#log", "#rulings"} <= set(targets(page, "body")) <= reachable
    assert targets(page, "nav .turns") == [f"#{each['id']}" for each in page.select(".passage")]
    assert not page.select("script, link, [src]")
    return page


def targets(page, where):
    return [link["href"] for link in page.select(f"{where} a")]


def summaries(page, selector):
    return [" ".join(each.text.split()) for each in page.select(f"{selector} > summary")]


@pytest.mark.parametrize("game", GAMES)
def test_every_game_and_selection_has_sound_links(new, game):
    table = new(game, dice="app", seed=3)
    assert not read(table).select(".action")
    play_at_random(table.game, 2, 60)
    number = table.json()["aircraft"][0]["number"]
    table.do(f"player {number} Ann", "note A slip", "undo")
    for selection in ({}, {"aircraft": number}, {"player": "Ann"}, {"undone": True}):
        assert f"#turn-{table.json()['turn']}" in targets(read(table, **selection), "nav")


def test_each_turn_leads_to_its_neighbours_and_the_contents(new):
    page = read(new("ploesti-high", "hits 11 1", "next", "hits 12 2", "next"))
    assert [targets(page, f"#turn-{turn}") for turn in (1, 2, 3)] == [
        ["#contents", "#turn-2"],
        ["#turn-1", "#contents", "#turn-3"],
        ["#turn-2", "#contents"],
    ]
    assert ["12 takes 2 hits" in turn.text for turn in page.select(".passage")] == [False, True, False]


def test_a_turn_that_is_left_out_has_no_link(new):
    table = new("ploesti-high", "hits 12 1", "next", "next", "undo")
    assert targets(read(table), "nav .turns") == ["#turn-1", "#turn-2"]
    assert targets(read(table, undone=True), "nav .turns") == ["#turn-1", "#turn-2", "#turn-3"]
    assert targets(read(table, aircraft=11), "#turn-2") == ["#contents"]


def test_each_fold_says_what_it_holds(new):
    raid = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 10", dice="app")
    raid.do("hits 11 24 by 61")
    page = read(raid)
    assert summaries(page, ".fold:not([open])")[2:] == [
        "Final record sheets 50 sheets",
        "Kills 1 credited",
        "The dice how often each face came up",
        "Before the start 3 actions of set-up",
        f"Rulings in force {len(page.select('#rulings + .folded .reference p'))} rulings",
    ]
    assert (len(page.select("#sheets + .folded .card")), len(page.select("#set-up + .folded .action"))) == (50, 3)
    assert summaries(read(new("ploesti-high", "hits 11 1"), aircraft=11), ".fold")[:4] == [
        "Losses and damage by turn 1 chart",
        "What became of each aircraft 1 of 1 with something to report",
        "Final record sheets 1 sheet",
        "Kills none credited",
    ]


def test_the_set_up_is_open_while_it_is_the_whole_log(new):
    assert summaries(read(new("ploesti-raid", US_PLAN)), "[open]") == ["Before the start 1 action of set-up"]


def test_only_a_long_scoreboard_is_folded(new):
    table = new("waagh", "add 1-8 goffs")
    assert summaries(read(table), "#scoreboard[open]") == ["Scoreboard 8 pilots"]
    table.do("add 9 goffs")
    assert summaries(read(table), "#scoreboard:not([open])") == ["Scoreboard 9 pilots"]


def test_more_than_fifty_turns_are_listed_in_fifties(new):
    table = new("blue-sky", "add 1 me-110", *["next"] * 49)
    assert summaries(read(table), ".batch") == []
    table.do("next")
    assert summaries(read(table), ".batch") == ["Turns 1 to 50", "Turn 51"]
