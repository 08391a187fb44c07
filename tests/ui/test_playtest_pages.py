import re
import tomllib
from functools import partial
from pathlib import Path

import pytest

from tests.keyboard import Keyboard
from tests.playtest.test_fights import DUEL, KILL_OR_LOSE, played, scenario
from tracker.files.paths import config_folder
from tracker.journal.creation import create_game
from tracker.playtest.plan import of_a_new_game
from tracker.playtest.tally import play_runs
from tracker.ui.pages import playtest


@pytest.fixture(autouse=True)
def ended(monkeypatch):
    """The runs are played here, ten at a time. It lists how far each playtest got."""
    reached = []

    def batches(pilot, _seed, runs):
        try:
            for first in range(0, runs, 10):
                yield play_runs(pilot, 1, range(first, min(first + 10, runs)))
        finally:
            reached.append(min(first + 10, runs))

    monkeypatch.setattr(playtest, "batches", batches)
    monkeypatch.setattr(playtest, "RUNS", 1_000)
    return reached


def stepped(keys, monkeypatch):
    """The background does one piece of work for each call of what is returned."""
    waiting = []
    keys.session.background = waiting.append
    monkeypatch.setattr(playtest, "_SECONDS_BETWEEN_PAINTS", -1)
    return lambda: waiting.pop(0)()()


def test_progress_is_shown_and_esc_stops_with_the_answer_so_far(new, monkeypatch, ended):
    table = new(scenario(DUEL, KILL_OR_LOSE))
    keys, saved = Keyboard(table.game), table.path.read_bytes()
    step = stepped(keys, monkeypatch)
    assert "Starting…" in keys.type("%⏎").screen()
    step(), step()
    assert "20 of 1,000 fights. Esc stops here." in keys.screen()
    keys.type("⎋")
    step(), step()
    assert "20 of 1,000 fights, scattered attacks, range 2-5, return fire 2" in keys.screen()
    assert "Chance of winning" in keys.screen()
    assert (keys.type("⎋").session.modes, ended, table.path.read_bytes()) == ([], [30], saved)


def test_a_hit_that_is_called_meanwhile_is_taken_and_ends_the_playtest(new, monkeypatch, ended):
    keys = Keyboard(new(scenario(DUEL, KILL_OR_LOSE)).game)
    step = stepped(keys, monkeypatch)
    keys.type("%⏎2h1⏎")
    step(), step()
    assert (keys.commands, ended) == (["hits 2 1"], [10])


def test_it_uses_no_secret_even_while_they_are_shown(new):
    twins = [Keyboard(new("dawn-duel", f"crit 3 with {card}").game, secrets=True) for card in ("four", "miss")]
    first, second = (re.sub("seed.*", "", each.type("%↑20⏎⏎").screen(80, 60)) for each in twins)
    assert first == second
    assert "No secret is used" in first


def test_a_scenario_is_balanced_from_its_page():
    """At range 3, three fighters cross at least so many of the bomber's boxes: 1, 26/27; 2, 20/27; 3, 8/27."""
    config_folder().mkdir(parents=True)
    roster = DUEL.replace('"1"', '"1,3,4"').replace('"Axis"', '"Axis", figures.boxes = 9')
    path = config_folder() / "duel.toml"
    path.write_text(Path(scenario(roster, '[points]\nhit = { for = "hit", worth = 1 }')).read_text())
    keys = Keyboard(None).type("e⏎⇥⇥⌃↓↓1⏎4⏎0⏎⏎⏎400⏎⏎")
    assert "It favours RAF at 1 pass." in keys.screen()
    assert "RAF 2" in keys.type("e").screen()
    assert "It is near even at 1 pass." in keys.type("⌃⏎").screen()
    keys.type("⎋⎙")
    assert tomllib.loads(path.read_text())["victory"] == {"needs": {"RAF": 2}, "otherwise": "Axis"}


def test_a_scenario_with_a_fault_is_not_played():
    assert "No playtest yet: 1 field to mend" in Keyboard(None).type("n⌃").screen()


def test_the_form_is_changed_and_the_page_is_written(new):
    keys = Keyboard(new(scenario(DUEL, KILL_OR_LOSE)).game).type("%↑x⏎")
    assert "The runs must be a whole number" in keys.screen()
    assert "killing, in 1 pass" in keys.type("10⏎⏎←←←←←←←←").screen(80, 60)
    assert "10 fights, concentrated" in keys.type("c↑↑↑c⏎⏎⏎⏎").screen()
    keys.type("w⏎")
    assert "concentrated attacks" in Path("Duel playtest.html").read_text("utf-8")


def test_the_game_to_be_like_is_picked_from_a_list():
    keys = Keyboard(None).type("S⏎1g3 2⏎%↑10⏎⌕⏎⏎")
    assert "10 fights, like sharp-and-sturdy" in keys.screen()
    keys.session.close()


def test_a_game_that_cannot_be_played_gets_its_sentence(new):
    assert "cannot be playtested" in Keyboard(new("waagh").game).type("%").screen()


def test_the_new_game_form_is_tried_with_its_switches(home):
    keys = Keyboard(None).type("r↑↑20⏎⌃↑2⏎↓↓0↓↓↓↓↓↓⏎")
    assert "The US wins if 20 get through." in keys.screen(80, 60)
    assert not list(home.rglob("*.jsonl"))


@pytest.mark.parametrize("attacks", ["scattered", "concentrated"])
def test_the_raids_form_names_the_number_that_a_playtest_finds_even(attacks):
    """One more or fewer moves the chance by about 30 in 100."""
    said = re.search(rf"(\d+) [a-z ]*{attacks}", Keyboard(None).type("r").screen(200, 45))
    raid = of_a_new_game(partial(create_game, "ploesti-raid", rulings={"bombers-to-win": said[1]}))
    test = played(raid, 80, passes=(4,), ranges=(2, 3, 4, 5), return_fire=2, attacks=attacks)
    assert 0.3 <= test.curve[4].chance("US").value <= 0.75
