"""Names are labels: an action keeps the stands that it meant, and a player keeps his id."""

import pytest

from tests.keyboard import Keyboard
from tracker.model.events import Code

FLAK_HITS_ALL = "with 10 10 10 10 10 10"


@pytest.mark.parametrize("name", ["Red", "Red 12", "Boys with Toys", "Boys then Toys", 'The "Best" 12'])
def test_a_correction_leaves_what_was_done_to_a_group_whatever_it_is_called(new, name):
    table = new("ploesti-low", "hits 11 1", "group 31-36 Red 12", "group 41-46 Red", "group 31-46 x")
    table.do("undo", f"group 21-26 {name}")
    count = len(table.game.view().state.groups[name])
    table.do(f"flak {name} 18 with{' 10' * count}", "group 21-26 Circus", "amend 1 hits 21 2")
    assert [table.reopened()[number]["hits"] for number in (11, 21, 23)] == [0, 3, 1]


def test_flak_on_a_group_is_not_taken_for_a_longer_name(new):
    table = new("ploesti-low", "hits 21 1", "group 21-26 Red", "group 31-36 Red 12")
    Keyboard(table.game).type("21F12g⏎10 10 10 10 10 10⏎")
    table.do("amend 1 hits 21 2", f"flak Red 12 {FLAK_HITS_ALL}")
    assert [table[number]["hits"] for number in (21, 22, 31)] == [4, 2, 0]


def test_a_group_order_keeps_its_stands_when_the_group_is_corrected(new):
    table = new("ploesti-high", "group 31 Solo", "alt 21-31 M3", "alt 21 up group", "amend 1 group 31 93rd")
    assert [table[number]["altitude"] for number in (26, 31)] == ["M4", "M3"]


def test_an_action_is_corrected_in_the_words_that_it_was_given_in(new):
    table = new("ploesti-low", f"flak 93rd 18 {FLAK_HITS_ALL}", "group 21-26 Circus", "group 31-36 93rd")
    table.do("amend 1 flak 93rd 6")
    assert [table[number]["hits"] for number in (21, 31)] == [0, 0]
    table.do("amend 1 flak Circus 18")
    assert [table[number]["hits"] for number in (21, 31)] == [1, 0]


def test_a_corrected_group_order_goes_to_the_group_of_that_time(new):
    table = new("ploesti-high", "alt 21-31 M3", "alt 21 up group", "group 21,31 1st", "amend 2 alt 21 down group")
    assert [table[number]["altitude"] for number in (21, 26, 31)] == ["M2", "M2", "M3"]


def test_a_parked_action_outlives_its_groups_name(new):
    table = new("ploesti-low")
    Keyboard(table.game).type("21F12g⏎.:group 21-26 Circus⏎").screen()
    Keyboard(table.reopened().game).type(".10 10 10 10 10 10⏎")
    assert [table[number]["hits"] for number in (21, 26)] == [1, 1]


def test_a_draft_that_makes_no_command_can_be_dropped(new):
    table = new("ploesti-low")
    for id_, parked in ((1, True), (2, False)):
        table.game._ledger.write(
            {"is": "draft", "id": id_, "command": "zap", "turn": 1, "answers": [], "parked": parked}
        )
    keyboard = Keyboard(table.reopened().game)
    assert "Parked: zap" in keyboard.screen()
    keyboard.type(".y")
    assert table.game.waiting() == []


def test_a_player_is_one_person_whatever_the_letter_case_and_keeps_his_id(new):
    table = new("ploesti-high", "player 11-12 Red", "player 13 red", "rename RED to Scarlet", "player 14 Red")
    state = table.reopened().game.view().state
    assert [table[number]["player"] for number in (12, 13, 14)] == ["Scarlet", "Scarlet", "Red"]
    table.do("undo", "undo")
    assert table[13]["player"] == "Red"
    assert (
        table.game.view().state.aircraft[13].player_id == state.aircraft[13].player_id != state.aircraft[14].player_id
    )


def test_a_rename_is_refused_with_the_reason(new):
    table = new("ploesti-high", "player 11 Man to Man", "player 12 Blue")
    table.refuses("rename Green to Red", "no player 'Green'. Choose from Blue or Man to Man")
    table.refuses("rename Blue to man to man", "already")
    table.refuses("rename Blue", "rename Red to Scarlet")
    table.do("rename Man to Man to Face to Face")
    assert table[11]["player"] == "Face to Face"


def test_a_correction_of_a_name_reaches_the_actions_that_used_it(new):
    table = new("ploesti-high", "player 11 Red", "rename Red to Scarlet", "player 12 Scarlet", "strike 2")
    assert [table[number]["player"] for number in (11, 12)] == ["Red", "Scarlet"]


def test_the_log_calls_the_author_of_a_request_by_his_name_today(new):
    table = new("ploesti-high", "player 11 Red")
    table.request("Red", "alt 11 M5")
    table.do("rename Red to Scarlet")
    assert [each.author for each in table.game.view().log()] == ["", "Scarlet", ""]


def test_a_burst_and_the_fire_that_it_began_are_events_with_who_did_it(new):
    table = new("ploesti-high", "shoot 67 25 range 2 with 7 7 3 11", "next with 10", "exit 26", "note Phew")
    events = [each for each in table.reopened().game.view().events if each.action and each.code != Code.ENDED]
    told = [(each.code, each.turn, each.number, each.name, each.amount, each.by) for each in events]
    assert told[:2] == [("hit", 1, 25, "", 1, 67), ("table", 1, 25, "critical", 0, 67)]
    assert {("begun", 1, 25, "burning", 0, 67), ("loss", 2, 25, "", 0, 67), ("exit", 2, 26, "", 0, None)} <= set(told)
    assert (events[0].gun, events[-1].text) == ("front", "Phew")
