"""What becomes of a request reaches its phone, however many follow it."""

import pytest

from tests.table import AXIS_PLAN, US_PLAN
from tracker.web import room


def news(phone):
    return [(each["text"], each["status"], each["reason"]) for each in phone.state["requests"] if "news" in each]


def put_away(phone):
    phone.call("seen", news={each["id"]: each["news"] for each in phone.state["requests"] if "news" in each})


def test_every_decline_after_accepting_all_is_sent_until_it_has_been_seen(new, host, monkeypatch):
    monkeypatch.setattr(room, "_FINISHED_KEPT", 2)
    party = host(new("ploesti-high"))
    axis = party.seat("side:Axis")
    fighters = [*range(61, 71), *range(61, 66)]
    for at, fighter in enumerate(fighters):
        axis.ask(fighter, "shoot", "11", str(3 + at // 10), turn=1)
    party.do("mark 11 exploded")
    party.type("@a⏎")
    axis.ask(76, "height", "M5")
    assert [(text[:2], status) for text, status, _ in news(axis)] == [(str(n), "declined") for n in fighters]
    put_away(axis)
    assert news(axis) == []


def test_he_is_told_when_his_action_is_undone_put_back_or_corrected(dogfight):
    party = dogfight()
    bruno = party.seat("player:Bruno", trusted=True)
    bruno.ask(67, "shoot", "11", "3", dice="1 2 2")
    assert news(bruno) == []
    party.do("undo")
    assert [status for _, status, _ in news(bruno)] == ["undone"]
    put_away(bruno)
    party.do("redo")
    assert news(bruno)[0][1:] == ("done", "The referee has put it back as it was.")
    for distance in (4, 5):
        put_away(bruno)
        party.do(f"amend 5 shoot 67 11 range {distance}")
        assert news(bruno)[0][2].startswith(f"The referee has corrected it: 67 fires at 11, range {distance}")
    party.do("strike 5")
    assert news(bruno)[0][1] == "undone"


def test_a_correction_of_something_else_is_no_news(dogfight):
    party = dogfight()
    bruno = party.seat("player:Bruno", trusted=True)
    bruno.ask(67, "shoot", "11", "3", dice="1 2 2")
    party.do("amend 3 alt 11 M6")
    assert news(bruno) == []


def test_an_action_from_before_a_restart_that_is_undone_is_told_to_its_phone_alone(dogfight, restart):
    party = dogfight()
    ann, bruno = party.seat("player:Ann", trusted=True), party.seat("player:Bruno")
    ann.ask(11, "height", "+")
    restart(party, [ann, bruno], "undo")
    assert (news(ann), news(bruno)) == ([("11 is at M6", "undone", "")], [])


def test_a_request_is_declined_as_soon_as_its_turn_is_over(dogfight):
    party = dogfight()
    ann = party.seat("player:Ann")
    ann.ask(11, "height", "+")
    assert "accepts" not in party.do("next")
    assert news(ann)[0][1:] == ("declined", "It was asked in turn 1, and this is turn 2.")


def test_n_names_the_waiting_requests_before_it_ends_their_turn(dogfight):
    party = dogfight()
    ann, bruno = party.seat("player:Ann"), party.seat("player:Bruno")
    ann.ask(11, "height", "+")
    bruno.ask(67, "exit")
    menu = party.type("n").partition("Still waiting: 2 requests")[2].partition("Accept the next")[0]
    assert ("Ann: 11 change height, climb" in menu, "Bruno: 67 leave the table" in menu) == (True, True)
    party.type("=")
    assert party.commands[-1] == "alt 11 up"
    party.type("nn")
    assert party.commands[-1] == "alt 11 up"
    party.type("ny")
    assert (party.commands[-1], news(bruno)[0][1]) == ("next", "declined")


def test_a_plan_is_not_overwritten_unseen_by_another_phone_of_its_side(new, host):
    party = host(new("ploesti-raid"))
    first, second = party.seat("group:flight 1"), party.seat("group:flight 2")
    blank, mine = [""] * 16, [each for group in "12312312" for each in (group, "M4")]
    his = [*mine[:-1], "M5"]
    assert first.ask(None, "Axis", *mine, was=blank)["status"] == "done"
    assert "changed by someone else since you opened it" in second.ask(None, "Axis", *his, was=blank)["reason"]
    assert news(first) == []
    assert second.ask(None, "Axis", *his, was=mine)["status"] == "done"
    assert news(first) == [("The Axis plan", "done", "flight 2 has changed it since, from phone 2.")]


def test_a_plan_cannot_be_changed_behind_a_start_that_has_shown_the_other(new, host):
    party = host(new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1"))
    axis, changed = party.seat("group:flight 1"), [each for group in "12312312" for each in (group, "M4")]
    party.type("n1⏎.")
    assert "too late to change that" in axis.ask(None, "Axis", *changed)["reason"]


def test_a_phone_is_told_no_command_to_type(new, host):
    party = host(new("ploesti-high", "player 11 Ann", "hits 11 2", "amend 2 hits 11 3", "end"))
    ann = party.seat("player:Ann")
    assert ann.walk(11, "exit") == ann.ask(11, "exit")["reason"] == "The game is over."
    heading, change = ann.state["log"][1]["lines"]
    assert (heading["text"], change["number"]) == ("The referee corrects an earlier action", 11)


# An order that rests on an earlier one


@pytest.fixture
def bomb_run(new, host):
    party = host(new("ploesti-refineries", "player 11-12 Ann", dice="app", seed=1))
    ann = party.seat("player:Ann")
    ann.ask(11, "bomb", "81")
    ann.ask(11, "exit", id_="leaving11")
    return party, ann


def statuses(phone):
    return [each["status"] for each in phone.state["requests"]]


def test_leaving_waits_if_the_bombing_is_declined_and_another_aircraft_does_not(bomb_run):
    party, ann = bomb_run
    ann.ask(12, "exit")
    party.type("@da⏎")
    assert statuses(ann) == ["declined", "held", "done"]
    assert ann.state["requests"][1]["reason"] == "11 · Drop its bombs · 81 Target Columbia Aquila was declined."


def test_a_held_order_goes_ahead_on_his_word_and_after_what_he_has_asked_since(bomb_run):
    party, ann = bomb_run
    party.type("@d⏎")
    ann.ask(11, "bomb", "82")
    assert ann.call("release", id="leaving11") == {}
    party.type("@a⏎")
    assert [each.command for each in party.table.game.view().log()[-2:]] == ["bomb 11 82", "exit 11"]


def test_accepting_all_holds_what_rests_on_one_that_can_no_longer_be_done(bomb_run):
    party, ann = bomb_run
    party.do("hits 81 16")
    party.type("@a⏎")
    assert statuses(ann) == ["declined", "held"]
    party.do("next")
    assert statuses(ann) == ["declined", "declined"]


def test_the_referee_cannot_take_them_out_of_order(bomb_run):
    party, ann = bomb_run
    assert "'11 leave the table' comes after '11 drop its bombs" in party.type("@↓=")
    assert statuses(ann) == ["waiting", "waiting"]


def test_leaving_waits_for_the_dice_of_the_bombing(bomb_run):
    party, ann = bomb_run
    party.do("dice table")
    party.type("@a⏎")
    assert statuses(ann) == ["unfinished", "waiting"]
    assert "accepts" not in party.screen()
    assert "dice still to come" in ann.state["requests"][1]["reason"]
    assert "waits for the dice of his earlier order" in party.type("=")
    party.type(".⇥")
    party.type("=")
    assert statuses(ann) == ["done", "done"]


def test_leaving_still_waits_for_those_dice_after_a_restart(bomb_run, restart):
    party, ann = bomb_run
    party.do("dice table")
    party.type("@a⏎")
    party = restart(party, [ann])
    assert [(each["text"], each["status"]) for each in ann.state["requests"]] == [("11 · Bomb", "unfinished")]
    ann.ask(11, "exit", id_="leaving11")
    assert "waits for the dice" in party.type("=")
    party.type(".⇥=")
    assert statuses(ann) == ["done", "done"]


def test_a_held_order_that_is_sent_again_after_a_restart_stays_held(bomb_run, restart):
    party, ann = bomb_run
    restart(party, [ann])
    assert ann.ask(11, "exit", id_="leaving11", held=True)["status"] == "held"
