"""With table dice the phones roll it all, and the referee can take over at any point."""

import pytest

from tests.table import AXIS_PLAN, US_PLAN
from tests.web.party import wait_until

PIERCED = "6 6 6 6 1 1"
"""Three hits, of which one gets through the armour. The target's save comes next."""


def asked_of(phone):
    return [(each.get("dice") or each["choice"])["label"] for each in phone.state["rolls"]]


@pytest.fixture
def save_asked(orks):
    party = orks()
    grog, snaggle = party.seat("aircraft:1").wake(), party.seat("aircraft:2").wake()
    grog.ask(1, "front", "2", dice=PIERCED)
    party.type("=")
    return party, grog, snaggle


def test_whoever_asks_rolls_the_critical_and_all_that_follows(dogfight):
    party = dogfight()
    bruno, _ = party.seat("player:Bruno"), party.seat("player:Ann")
    shot = (67, "shoot", "11", "3")
    assert bruno.walk(*shot, dice="7 7 1")["ready"]["dice"] == {"label": "11 critical", "sides": 20, "count": 1}
    assert bruno.walk(*shot, dice="7 7 1 19 4")["ready"]["dice"] is None
    bruno.ask(*shot, dice="7 7 1 19 4")
    party.type("=")
    assert party.commands[-1] == "shoot 67 11 front range 3 7 7 1 19 4"


def test_he_rolls_the_saves_of_a_target_that_has_no_phone(orks):
    assert orks().seat("aircraft:1").walk(1, "front", "2", dice=PIERCED)["ready"]["dice"]["label"].startswith("2 ram")


def test_the_target_rolls_its_save_and_the_attacker_the_critical(save_asked):
    party, grog, snaggle = save_asked
    assert (asked_of(grog), asked_of(snaggle), party.desk.modes) == ([], ["2 ramshackle save (6+)"], [])
    assert "Asked of Snaggle: 2 ramshackle save" in party.screen()
    assert snaggle.roll("1") == {"rolls": []}
    assert asked_of(grog) == ["2 damage"]
    while grog.state["rolls"]:
        grog.roll(" ".join("1" * grog.state["rolls"][0]["dice"]["count"]))
    grog.wait_for("done")
    assert party.commands[-1].startswith(f"shoot 1 2 {PIERCED} 1 1")
    assert "asked by Grog" in party.screen()


def test_a_roll_counts_once_and_only_from_the_phone_that_is_asked(save_asked):
    _, grog, snaggle = save_asked
    id_ = snaggle.state["rolls"][0]["id"]
    assert "no longer asked of you" in grog.call("roll", id=id_, dice=["6"])
    assert "the number that it shows" in snaggle.call("roll", id=id_, dice=["roll"])
    assert "will not do" in snaggle.call("roll", id=id_, dice=["7"])
    assert snaggle.fetch("POST", "roll", f'{{"id":"{id_}","dice":["1","1"]}}'.encode())[0] == 400
    snaggle.call("roll", id=id_, dice=["1"])
    assert "no longer asked of you" in snaggle.call("roll", id=id_, dice=["1"])


def test_the_referee_takes_over(save_asked):
    party, grog, snaggle = save_asked
    party.type(".")
    assert asked_of(snaggle) == []
    party.type("6⏎")
    grog.wait_for("done")


def test_a_save_goes_to_the_attacker_while_the_target_sleeps(save_asked):
    _, grog, snaggle = save_asked
    snaggle.sleep()
    wait_until(lambda: asked_of(grog))
    grog.roll("6")
    grog.wait_for("done")


def test_a_roll_that_is_left_to_the_referee_is_asked_of_nobody(save_asked):
    party, grog, snaggle = save_asked
    snaggle.roll("")
    assert (asked_of(grog), asked_of(snaggle)) == ([], [])
    assert "Snaggle leaves the roll to you: . takes up 'shoot 1 2'." in party.screen()


def test_dice_that_he_left_to_the_referee_are_not_asked_of_him_again(dogfight):
    party = dogfight()
    bruno = party.seat("player:Bruno").wake()
    bruno.ask(67, "shoot", "11", "3")
    assert "67 to hit" in party.type("=")
    assert (asked_of(bruno), len(party.desk.modes)) == ([], 1)


def test_the_last_die_waits_for_a_pause_in_the_referees_typing(save_asked):
    party, grog, snaggle = save_asked
    party.type("1", then_pauses=False)
    snaggle.roll("6")
    assert grog.state["requests"][0]["status"] == "unfinished"
    party.type("")
    grog.wait_for("done")


def test_a_save_is_asked_again_after_a_restart(save_asked, restart):
    party, grog, snaggle = save_asked
    party = restart(party, [grog, snaggle])
    snaggle.wake().roll("6")
    wait_until(lambda: party.commands[-1] == f"shoot 1 2 {PIERCED} 6")


def test_a_bombers_other_guns_fire_while_one_is_unfinished(dogfight):
    ann = dogfight().seat("player:Ann", trusted=True)
    assert ann.ask(11, "shoot", "t", "67", "3", dice="7 7")["status"] == "unfinished"
    assert "still to finish" in ann.ask(11, "shoot", "t", "68", "3", dice="1 2")["reason"]
    assert ann.ask(11, "shoot", "n", "67", "3", dice="1")["status"] == "done"


def test_each_fire_at_the_start_of_a_turn_is_rolled_by_its_player_or_by_the_referee(dogfight):
    party = dogfight()
    ann, bruno = party.seat("player:Ann").wake(), party.seat("player:Bruno").wake()
    party.do("mark 11 burning", "mark 12 burning", "mark 67 burning")
    party.type("n")
    assert (asked_of(ann), asked_of(bruno)) == (["11 fire"], [])
    ann.roll("3")
    party.between_keys(lambda: party.keyboard.type("3⏎", pauses=False))
    assert "A phone has just answered" in party.screen()
    party.type("…4⏎5")
    assert bruno.roll("6") == "The referee is typing that in."
    party.type("⌫")
    bruno.roll("6")
    assert party.commands[-1] == "next 3 4 6"


def test_the_raids_arrivals_are_rolled_by_those_who_arrive_and_tell_no_other_plan(new, host):
    party = host(new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1"))
    first, second, axis = (party.seat(key).wake() for key in ("group:44th", "group:93rd", "side:Axis"))
    party.type("n")
    assert (asked_of(first), asked_of(second), asked_of(axis)) == (["44th entry"], [], [])
    first.roll("1")
    second.roll("1")
    assert [(each["dice"]["label"], each["lines"]) for each in axis.state["rolls"]] == [
        ("The first fighter group (6+)", [])
    ]
    axis.roll("1")
    assert party.commands[-1] == "start 1 1 1"
