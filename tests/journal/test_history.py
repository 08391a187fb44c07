"""Undo, redo, reopening and corrections, in every game."""

import contextlib
import json
from random import Random

import pytest

from tests.table import GAMES, any_command, enter, harm, play_at_random, propose, set_up
from tracker.engine.needs import Given, Remembered
from tracker.engine.resolve import resolve
from tracker.journal.corrections import Divergence
from tracker.journal.game import Game
from tracker.model.errors import Refusal


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", GAMES)
def test_undo_restores_exactly_and_a_reopened_game_equals_the_live_one(new, name, seed):
    table, random = new(name), Random(seed)
    set_up(table.game, random)
    states = [table.game._ledger.state]
    while len(states) < 50:
        with contextlib.suppress(Refusal):
            enter(table.game, any_command(table.game, random), random)
            states.append(table.game._ledger.state)
    log = table.game.view().log()
    assert table.reopened().game._ledger.state == states[-1]
    for state in reversed(states[:-1]):
        table.do("undo")
        assert table.game._ledger.state == state
    table.reopened()
    for state in states[1:]:
        table.do("redo")
        assert table.game._ledger.state == state
    assert table.game.view().log() == log


def test_a_new_action_ends_redo(new):
    new("ploesti-high", "hits 11 1", "undo", "hits 12 1").refuses("redo", "nothing to redo")


def test_a_correction_moves_the_dice_with_the_action_and_is_one_step_of_undo(new):
    table = new("ploesti-high", "crit 25 with 8 16", "hits 25 1", "next")
    before = table.game._ledger.state
    log = table.do("amend 1 crit 35")
    assert (harm(table[25]), harm(table[35])) == ({"hits": 1}, {"engines_out": [3], "flags": "turrets-out"})
    assert "35 now engine 3 out" in log
    assert table.reopened().game.view().log()[-1].entries[0].kind == "correction"
    table.do("undo")
    assert table.game._ledger.state == before


def test_a_later_die_is_never_handed_to_another_aircraft_or_rolled_unasked(new):
    table = new("ploesti-high", "crit 25 with 11", "crit 41 with 11", "next with 9 1", dice="app")
    table.refuses("amend 1 crit 35", "needs 35 fire")
    table.refuses("amend 1 crit 35 then 11", "will not do")
    table.refuses("amend 1 crit 35 then 5 5", "Nothing asked")
    assert "25 fire d10 = 9 no longer applies" in table.do("amend 1 crit 35 then 5")
    assert [table.flags(number) for number in (25, 35, 41)] == [set(), {"burning"}, set()]


def test_an_action_that_no_longer_applies_is_named(new):
    table = new("ploesti-high", "hits 67 1", "hits 67 2", "hits 68 1")
    assert "#2 (hits 67 2) no longer applies: 67 is lost" in table.do("amend 1 hits 67 6")
    assert (table[67]["hits"], table[68]["hits"]) == (6, 1)


def test_correcting_a_correction_puts_back_what_it_dropped(new):
    table = new("ploesti-high", "hits 25 3", "crit 25 with 11", "next with 4", "amend 1 hits 25 30")
    assert (table.flags(25), [each.id for each in table.game.view().log()]) == ({"lost"}, [1, 3, 4])
    log = table.reopened().do("amend 1 hits 25 2")
    assert ("#2 (crit 25) applies again" in log, "#3: 25 fire d10 = 4 applies again" in log) == (True, True)
    assert harm(table.reopened()[25]) == {"hits": 2, "flags": "burning"}


def test_a_struck_action_stays_struck(new):
    table = new("ploesti-high", "hits 25 3", "crit 25 with 11", "amend 1 hits 25 30", "strike 2", "amend 1 hits 25 2")
    assert harm(table[25]) == {"hits": 2}


def test_a_correction_plays_and_writes_only_what_it_touches(new, monkeypatch):
    table, played = new("ploesti-high", "hits 25 3", "mark 41 burning", *["hits 31 1", "next with 5"] * 10), []
    table.do("hits 25 1", "hits 25 -200", "hits 25 1")
    monkeypatch.setattr(
        "tracker.journal.corrections.resolve", lambda *given: played.append(str(given[2])) or resolve(*given)
    )
    table.do("amend 1 hits 25 4")
    assert played == ["hits 25 4", "hits 25 1", "hits 25 -200"]
    assert [each["id"] for each in json.loads(table.path.read_bytes().splitlines()[-1])["changed"]] == [1, 23, 24]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", GAMES)
def test_passing_over_untouched_actions_gives_what_playing_them_all_gives(new, name, seed, monkeypatch):
    table, random = new(name), Random(seed)
    play_at_random(table.game, seed, 120)
    for action in random.sample(table.game._ledger.history.actions[3:], 8):
        outcomes = []
        for plays_all in (False, True):
            with monkeypatch.context() as patched:
                if plays_all:
                    patched.setattr(Divergence, "touches", lambda *_: True)
                found = propose(
                    table.game, f"strike {action.id}", lambda need: Given(need.options[-1] if need.options else "1")
                )
            outcomes.append((found.resolution.state, found.resolution.entries, [each.record for each in found.changed]))
        assert outcomes[0] == outcomes[1]


def test_dice_can_be_changed_and_actions_struck_and_corrected_again(new):
    table = new("ploesti-high", "crit 11 with 2", "hits 11 1", "amend 1 with 19 3", "strike 2")
    assert table[11]["hits"] == 5
    table.do("amend 1 crit 12")
    assert (table[11]["hits"], table[12]["hits"]) == (0, 5)
    table.refuses("strike 2", "no action 2")
    table.refuses("strike 3", "itself a correction")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("name", GAMES)
def test_a_corrected_game_equals_the_game_in_which_the_right_thing_was_entered(new, name, seed):
    """Each die is a function of its action, aircraft and purpose, as if lying on the table for either game to read."""

    def dice_of(action):
        streams = {}

        def answer(need):
            random = streams.setdefault(need[:3], Random(f"{seed} {action} {need[:3]}"))
            return Given(str(random.randint(1, need.sides)) if need.sides else need.options[-1])

        return answer

    wrong, right, random = new(name).game, new(name).game, Random(seed)
    for game in (wrong, right):
        set_up(game, Random(seed))
    entered = []
    while len(entered) < 30:
        with contextlib.suppress(Refusal):
            command = any_command(wrong, random)
            wrong._ledger.commit(propose(wrong, command, dice_of(len(entered))))
            entered.append((wrong._ledger.history.last_id, command))
    mistake, new_answers, typed = random.randrange(20), [], ""
    for at, (_, command) in enumerate(entered):
        while at == mistake and not typed:
            with contextlib.suppress(Refusal):
                command = any_command(right, random)
                own = propose(right, command, dice_of(at)).resolution.answers
                typed = command + " with " * bool(own) + " ".join(answer.value for answer in own)
        with contextlib.suppress(Refusal):
            right._ledger.commit(proposal := propose(right, command, dice_of(at)))
            had = next(each for each in wrong._ledger.history.actions if each.id == entered[at][0]).answers
            for answer in proposal.resolution.answers if at > mistake else ():
                had.remove(answer) if answer in had else new_answers.append(answer)
    wrong._ledger.commit(
        propose(wrong, f"amend {entered[mistake][0]} {typed}", Remembered(new_answers, lambda need: None))
    )
    assert wrong._ledger.state == right._ledger.state
    assert Game(wrong.store.path)._ledger.state == right._ledger.state


def test_a_game_keeps_the_rules_it_began_with(new, tmp_path):
    rules = tmp_path / "club.toml"
    rules.write_text('[tables.t]\ndice = "d2"\nrows.1-2 = { text = "ouch", do = [{ hits = 3 }] }')
    table = new(rules, "add 1 b-24")
    rules.unlink()
    table.reopened().do("crit 1 with 2")
    assert table[1]["hits"] == 3


def test_random_play_reaches_losses(new):
    table = new("ploesti-low")
    play_at_random(table.game, 1, 200)
    assert any("lost" in each["flags"] for each in table.json()["aircraft"])


def verdicts(table):
    return [entry.text for each in table.game.view().log() for entry in each.entries if entry.kind == "verdict"]


@pytest.mark.parametrize("afterwards", [["side 65 Red"], ["mark 65 lost", "clear 65 lost"]])
def test_a_correction_leaves_no_stale_verdict(new, afterwards):
    corrected = new("ploesti-high", "hits 64 1", "end", *afterwards, "amend 1 hits 64 23")
    right = new("ploesti-high", "hits 64 23", "end", *afterwards)
    assert verdicts(corrected) == verdicts(right)
    assert "Axis lost 1 of" in verdicts(corrected)[-1]


def test_a_correction_reaches_an_aircraft_that_was_only_chosen(new, tmp_path):
    """The debris did nothing to 2, so only the answer tells that 2 had a part in it."""
    rules = tmp_path / "club.toml"
    rules.write_text(
        '[tables.t]\ndice = "d2"\nrows.1-2 = { text = "debris", do = [{ on = "bystander", clear = "no-turn" }] }'
    )
    table = new(rules, "add 1-3 b-24", "mark 3 no-turn", "crit 1 with 1 2", "amend 2 mark 2 no-turn")
    assert (table.flags(2), table.flags(3)) == (set(), set())


def test_a_correction_of_many_aircraft_gives_what_the_right_entry_gives(new):
    play = ("add 101-140 b-24", "crit 101 with 11", "hits 67 2", "next with 5", "hits 12 20", "hits 140 20")
    corrected = new("ploesti-high", "sheet b-24 boxes 60", *play, "amend 1 sheet b-24 boxes 20")
    assert corrected.reopened().json() == new("ploesti-high", "sheet b-24 boxes 20", *play).json()
    assert (corrected.flags(12), corrected.flags(140), corrected[67]["hits"]) == ({"lost"}, {"lost"}, 2)


def test_an_action_that_cannot_be_read_is_never_dropped_by_a_correction(new):
    table = new("ploesti-high", "hits 11 1", "hits 12 1", "hits 13 1")
    ledger = table.game._ledger
    ledger.write({**ledger.history.actions[1].record, "id": 4, "command": "zap 12"})
    table.reopened().do("amend 1 hits 11 2")
    table.refuses("amend 2 hits 12 2", "Action 4 would be played again")
    assert [each.id for each in table.game.view().log()] == [1, 2, 3, 4, 5]
