"""Games saved by a release open whole, play on, and can be corrected."""

import json
from pathlib import Path
from random import Random

import pytest

from tests.keyboard import Keyboard
from tests.table import enter
from tracker.journal import records
from tracker.journal.chain import earlier_game
from tracker.journal.game import Game
from tracker.journal.sequels import Shelf
from tracker.journal.view import REFEREE
from tracker.model.errors import Refusal
from tracker.reports.summary import state_json

FIXTURES = Path(__file__).parent.parent / "fixtures"
SAVED = sorted(f"{path.parent.name}/{path.stem}" for path in FIXTURES.glob("format-*/*.jsonl"))


@pytest.fixture
def old(tmp_path):
    games = []

    def open_(name):
        path = tmp_path / f"old-{len(games)}.jsonl"
        path.write_bytes((FIXTURES / f"{name}.jsonl").read_bytes())
        games.append(Game(path, write=True))
        return games[-1]

    yield open_
    for game in games:
        game.close()


def without_additions(now, then):
    """JSON without the keys that have been added since, at any depth. Counts by name, such as marks, stay whole."""
    if isinstance(then, list) and len(now) == len(then):
        return [without_additions(*pair) for pair in zip(now, then, strict=True)]
    if isinstance(then, dict):
        return {key: now[key] if key == "marks" else without_additions(now[key], then[key]) for key in then}
    return now


def assert_as_its_release_showed(game, name):
    """Later releases may only add to the .json beside each fixture."""
    then, now = json.loads((FIXTURES / f"{name}.json").read_text("utf-8")), state_json(game.view(REFEREE))
    for was, aircraft in zip(then.pop("aircraft"), now["aircraft"], strict=True):
        assert without_additions(aircraft, was) == was
    assert without_additions(now, then) == then


@pytest.mark.parametrize("name", SAVED)
def test_it_opens_whole_and_plays_on_without_being_rewritten(old, name):
    game = old(name)
    saved, turn = game.store.path.read_bytes(), game.view().state.turn
    assert_as_its_release_showed(game, name)
    assert [str(each.command) for each in game.waiting() if not each.is_parked] == ["roll 2d6"]
    enter(game, "next", Random(1))
    assert game.view().state.turn == turn + 1
    assert game.store.path.read_bytes().startswith(saved)
    assert Game(game.store.path)._ledger.state == game._ledger.state
    while game.next_undo():
        game.run("undo")
    assert game._ledger.state == game._ledger.history.first


@pytest.mark.parametrize("name", SAVED)
def test_an_amend_that_changes_nothing_asks_for_no_die(old, name):
    game = old(name)
    for action in game._ledger.history.actions:
        if not action.is_correction:
            log = game.run(f"amend {action.id} {action.command}", REFEREE)[1]
            assert [entry.text for entry in log[1:]] == ["Nothing on the table differs now"], action.command
    assert_as_its_release_showed(game, name)
    assert Game(game.store.path)._ledger.state == game._ledger.state


@pytest.mark.parametrize("name", SAVED)
def test_every_action_can_be_played_again_with_the_dice_that_it_has(old, name, monkeypatch):
    monkeypatch.setattr("tracker.journal.corrections.Divergence.__bool__", lambda _: True)
    monkeypatch.setattr("tracker.journal.corrections.Divergence.touches", lambda *_: True)
    game = old(name)
    first = game._ledger.history.actions[0]
    log = game.run(f"amend {first.id} {first.command}", REFEREE)[1]
    assert [entry.text for entry in log[1:]] == ["Nothing on the table differs now"]
    assert_as_its_release_showed(game, name)


def test_format_1s_two_ways_of_keeping_kills_become_losses(old):
    def losses(name):
        return [(loss.victim, loss.turn, loss.by) for loss in old(name).view().state.losses]

    assert losses("format-1/corrected") == [(25, 1, None), (31, 2, 67), (61, 1, None), (62, 1, 22)]
    assert losses("format-1/waagh-cards") == [(2, 2, 1), (3, 3, 1)]


def test_what_a_format_1_correction_dropped_comes_back_and_what_it_struck_does_not(old):
    game = old("format-1/corrected")
    game.run("amend 1 hits 25 2 then 5 5")
    state = game.view().state
    assert ("burning" in state.aircraft[25].conditions, state.aircraft[41].hits) == (True, 0)


def test_dice_set_aside_in_format_1_are_still_there(old):
    assert Keyboard(old("format-1/corrected")).type("⎋n6⏎").commands[-1] == "next 4 6"


def test_the_scripting_pages_upgrade_step_for_card_46(new):
    table = new("waagh", "add 1-2 goffs", "start with 6 6 1 1", "next with 1 1")
    table.refuses("event 1 with 4 6 5 3 6 2 2 1 4", "Nothing asked for '5 3 6 2 2 1 4'")
    log = table.do("event 1 with 4 6", "move 1 basic with 5 3", "move 2 basic with 6 2 2 1 4")
    assert ("+3 methane" in log, "+4 methane" in log) == (True, True)


def test_a_file_played_on_by_a_newer_release_says_so(old):
    game = old("format-1/club")
    game.close()
    data = game.store.path.read_bytes()
    game.store.path.write_bytes(data + records.seal({"is": "format", "format": 4}, int(data[-11:-3], 16))[0])
    with pytest.raises(Refusal, match="format 4"):
        Game(game.store.path)


@pytest.mark.parametrize("folder", ["format-1", "format-2"])
def test_a_clubs_rules_file_of_that_time_starts_the_game_that_it_did(old, new, folder):
    then, now = old(f"{folder}/club").rules.book, new(FIXTURES / folder / "club.toml").game.rules.book
    assert (now.title, now.critical_table) == (then.title, then.critical_table)
    assert now.tables[now.critical_table] == then.tables[then.critical_table]


def test_format_3s_sequel_and_parked_actions_are_as_they_were_left(old):
    folder = FIXTURES / "format-3"
    assert (
        earlier_game(folder / "ploesti-low.jsonl", Shelf(FIXTURES.glob("*/*.jsonl"))) == folder / "ploesti-raid.jsonl"
    )
    assert [each.command for each in old("format-3/waagh").view().parked] == ["move 1 (secret)"]
    low = old("format-3/ploesti-low")
    dice = Random(f"4/{low.changes}")
    assert Keyboard(low).type("⎋. ").commands[-1] == f"roll 2d20 {dice.randint(1, 20)} {dice.randint(1, 20)}"


def test_a_saved_scenario_starts_the_game_that_it_did(old, new):
    saved, fresh = old("format-3/scenario"), new(FIXTURES / "format-3" / "scenario.toml").game
    assert fresh._ledger.state == saved._ledger.history.first
    assert (fresh.rules.book.points, fresh.rules.book.victory) == (saved.rules.book.points, saved.rules.book.victory)
