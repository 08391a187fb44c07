"""Actions in the making: several at once, parked, overtaken, and made by players."""

import pytest

from tests.keyboard import Keyboard
from tests.table import harm, propose
from tracker.engine.needs import Given
from tracker.model.errors import Refusal


def begun(table, text, *arguments):
    command, answers = table.game.read(text)
    action = table.game.begin(command, *arguments)
    action.advance(answers)
    return action


def test_two_made_before_either_is_committed_both_stand(new):
    table = new("ploesti-high", "hits 11 1")
    actions = [begun(table, text) for text in ("crit 25 with 2", "hits 25 3", "amend 1 hits 11 4", "hits 11 2")]
    for action in actions:
        action.finish()
    assert (table.reopened()[25]["hits"], table[11]["hits"], len(table.game.view().log())) == (5, 6, 5)


def test_an_overtaken_action_keeps_its_dice_or_is_refused(new):
    table = new("ploesti-high")
    chain, cockpit = begun(table, "crit 61 with 19 5"), begun(table, "crit 25 with 10 3")
    table.do("hits 61 5", "crew 25 pilot dead")
    with pytest.raises(Refusal, match="lost already"):
        chain.finish()
    cockpit.finish()
    assert table[25]["crew"][1]["state"] == "dead"
    turn = propose(table.game, "next", lambda _need: Given("1"))
    table.do("mark 26 burning")
    with pytest.raises(Refusal, match="needs other dice"):
        table.game._ledger.commit(turn)


def test_an_action_records_who_made_it_through_a_correction(new):
    table = new("ploesti-high", "hits 25 1")
    table.request("Red", "hits 25 2 by 67")
    table.do("amend 1 hits 25 4")
    assert [each.author for each in table.reopened().game.view().log()] == ["", "Red", ""]


def test_a_critical_hit_waits_through_other_entries_a_restart_and_a_new_turn(new):
    table = new("ploesti-high")
    screen = Keyboard(table.game).type("25c19⏎14⏎.31h2⏎").screen()
    assert ("Parked: crit 25" in screen, "25…" in screen, harm(table[25]), table[31]["hits"]) == (True, True, {}, 2)
    board = Keyboard(table.reopened().game)
    assert "Still parked: crit 25" in board.type("n").screen()
    assert board.type("yuy").commands == ["hits 31 2", "next"]
    assert "25 engine, d20" in board.type(".").screen()
    assert board.type("⎋.17⏎").commands[-1] == "crit 25 19 14 17"
    assert table.reopened().game.waiting() == []


def test_several_wait_and_the_aircraft_in_hand_chooses(new):
    board = Keyboard(new("ploesti-high").game).type("25c.26c8⏎.31c.26.1⏎")
    assert board.commands == ["crit 26 8 1"]
    assert board.type(".23⏎n.2⏎").commands[1:] == ["crit 31 3", "crit 25 2"]
    assert "Nothing is parked" in board.type(".").screen()


def test_one_whose_target_has_gone_says_so_and_is_dropped_only_when_asked(new):
    table = new("ploesti-high")
    board = Keyboard(table.game).type("61c19⏎.h5⏎.")
    assert ("61 is lost" in board.screen(), len(table.game.waiting())) == (True, 1)
    assert (board.type("y").commands, table.game.waiting()) == (["hits 61 5"], [])


def test_one_that_a_mistake_stood_in_the_way_of_keeps_its_dice(new):
    board = Keyboard(new("ploesti-high").game).type("25c19⏎.25h30⏎.⎋u.14⏎17⏎")
    assert board.commands == ["crit 25 19 14 17"]


@pytest.mark.parametrize(("answer", "left"), [("⎋", 1), ("x", 0)])
def test_a_shot_parked_last_turn_asks_before_it_spends_this_turns(new, answer, left):
    table = new("ploesti-high")
    board = Keyboard(table.game).type("67g25 3⏎7⏎.ny.")
    assert "was parked in turn 1" in board.screen()
    assert (board.type(answer).commands, len(table.game.waiting())) == (["next"], left)


def test_backspace_through_a_parked_action_cancels_it(new):
    table = new("ploesti-high")
    assert (Keyboard(table.game).type("25c19⏎..⌫⌫").commands, table.reopened().game.waiting()) == ([], [])
