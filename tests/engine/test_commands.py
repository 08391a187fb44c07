"""A command is read once, knows whom it concerns, and prints a text that reads back the same."""

import contextlib
from random import Random

import pytest

from tests.table import GAMES, any_command, set_up
from tracker.engine.grammar import Stands
from tracker.engine.resolve import read_command
from tracker.model.errors import Refusal
from tracker.reports.export import ENDINGS
from tracker.reports.log import Selection


def read(table, text):
    return read_command(table.game.rules, text, {"Red Section": (11, 12), "flight 1": (61, 62, 63)})[0]


@pytest.mark.parametrize(
    ("game", "typed", "printed"),
    [
        ("ploesti-high", "HITS  25 +2 BY  067", "hits 25 2 by 67"),
        ("ploesti-high", "crit 25 by Other with 3", "crit 25 by other"),
        ("ploesti-high", "note Fly  with me", "note Fly  with me"),
        ("ploesti-high", "player 13,11,12,15 Blue", "player 11-13,15 Blue"),
        ("ploesti-high", "player FLIGHT1 Blue", "player flight 1 Blue"),
        ("ploesti-high", "player red section Blue Two", 'player "Red Section" Blue Two'),
        ("ploesti-high", "sheet b-24 boxes 30  crew a,b", "sheet b-24 boxes 30 crew a,b"),
        ("ploesti-high", "crew 25 tail hits 0", "crew 25 tail hits 0"),
        ("ploesti-raid", "plan 44th turn 1 m5;route 2; Flight 3 none", "plan 44th turn 1 M5; route 2; flight 3 none"),
        ("waagh", "move 1 basic wind along down 1 at end card 3", "move 1 basic card 3 end down 1 wind along"),
        ("waagh", "shoot 1 2 front", "shoot 1 2"),
    ],
)
def test_a_command_prints_its_own_text(new, game, typed, printed):
    table = new(game)
    assert str(read(table, typed)) == printed
    assert read_command(table.game.rules, printed, read(table, typed).groups).command == read(table, typed)


@pytest.mark.parametrize("name", GAMES)
def test_any_command_reads_back_from_its_text(new, name):
    table, random, count = new(name), Random(1), 0
    set_up(table.game, random)
    for _ in range(200):
        with contextlib.suppress(Refusal):
            command = read(table, any_command(table.game, random))
            assert read(table, str(command)) == command
            count += 1
    assert count > 150


def test_a_command_knows_its_actor_and_targets(new):
    hits, shot = read(new("ploesti-high"), "hits 25 2 by 67"), read(new("waagh"), "shoot 1 2 rear")
    assert (hits.named("actor"), hits.named("target")) == ([Stands.of(67)], [Stands.of(25)])
    assert (shot.named("actor"), shot.named("target")) == ([Stands.of(1)], [Stands.of(2)])


def test_an_attack_is_in_the_attackers_log_however_it_was_spaced(new):
    table = new("ploesti-high", "hits 25 2 by  67", "hits 26 1")
    log = ENDINGS[".txt"](table.game.view(), Selection(aircraft=67))
    assert ("25 takes 2 hits from 67" in log, "26 takes" in log) == (True, False)


def test_only_the_hits_that_were_there_are_said_to_be_cleared(new):
    table = new("ploesti-high", "hits 25 1")
    assert "has 1 hit cleared" in table.do("hits 25 -5")
    assert "has no hits to clear" in table.do("hits 25 -5")


def test_runs_lists_and_groups_are_one_action_and_name_those_left_out(new):
    table = new("ploesti-high", "player 75-80 Red", "player flight 1 Blue", "remove 12")
    assert [table[number]["player"] for number in (74, 75, 80, 61, 63, 64)] == ["", "Red", "Red", "Blue", "Blue", ""]
    log = table.do("remove 11-21")
    assert ("12 is left out: it is off the table already" in log, "no aircraft 17-20" in log) == (True, True)
    table.refuses("remove 44th", "11 is off the table already. Nor can it be done for 12-16")
    table.refuses("remove 17-19", "no aircraft 17-19")
    table.refuses("remove 16-11", "not a run")
    table.do("undo")
    assert [number for number in range(11, 17) if table.flags(number)] == [12]


@pytest.mark.parametrize("name", ["1-2", "11,12"])
def test_a_group_whose_name_looks_like_a_run_is_still_that_group(new, name):
    table = new("ploesti-high", f"group 25 {name}", f"alt {name} L2")
    assert (table[25]["altitude"], table[11]["altitude"] == "L2") == ("L2", False)
