"""One order for several of a player's aircraft."""

import pytest

from tests.table import AXIS_PLAN, US_PLAN

GROUP = range(11, 17)


@pytest.fixture
def refineries(new, host):
    party = host(new("ploesti-refineries", "player 11-16,61 Ann", "alt 11-16 L2", "alt 67 L4", seed=1))
    return party, party.seat("player:Ann", trusted=True)


def topics(step):
    return [topic for topic, *_ in step["question"]["options"]]


def test_a_group_is_offered_only_what_several_can_do_at_once(refineries):
    _, ann = refineries
    assert ann.state["together"]
    assert sorted(topics(ann.walk(GROUP))) == ["bomb", "exit", "height", "shoot"]
    assert "bomb" in topics(ann.walk([61, 11]))
    assert ann.walk([11, 21]) == "21 is not one of your aircraft."


def test_a_group_climbs_fires_bombs_and_leaves_in_four_requests(refineries):
    party, ann = refineries
    party.do("dice app")
    for path in (("height", "+2"), ("shoot", "+", "t", "n", "=", "67", "3"), ("bomb", "81"), ("exit",)):
        assert ann.ask(GROUP, *path)["status"] == "done"
    done = [each.command for each in party.table.game.view().log()[-4:]]
    assert done == ["alt 11-16 up 2", "shoot 11-16 67 tail,nose range 3", "bomb 11-16 81", "exit 11-16"]
    assert ann.state["requests"][0]["text"] == "11-16 · Change height · Climb 2"


def test_a_group_leaves_the_raid_by_the_gap_each_at_its_own_height(new, host):
    party = host(new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 1", "alt 12 L1"))
    party.seat("group:44th", trusted=True).ask(GROUP, "exit", "g")
    assert "through" in party.table.flags(11)
    assert "through" not in party.table.flags(12)


def test_pilots_take_no_orders_together(orks):
    assert not orks().seat("aircraft:1").state["together"]


def test_a_doubt_about_heights_is_judged_again_when_the_shot_is_accepted(dogfight):
    party = dogfight()
    bruno = party.seat("player:Bruno")
    bruno.ask(67, "shoot", "11", "1", dice="1 2 3")
    party.do("alt 67 H1")
    party.type("=")
    reason = "67 is 2 levels above 11, and the range is only 1. Ask again if that is right."
    assert bruno.wait_for("declined")["reason"] == reason
    bruno.ask(67, "height", "-2")
    bruno.ask(67, "shoot", "11", "1", "!", dice="1 2 3")
    party.type("==")
    bruno.wait_for("done")


def test_the_dice_of_a_gun_that_has_fallen_silent_do_not_pass_to_the_next(refineries):
    party, _ = refineries
    ann = party.seat("player:Ann")
    ann.ask([11, 12], "shoot", "+", "t", "n", "=", "67", "3", dice="1 2 3 4 5 1")
    party.do("crew 11 tail dead")
    party.type("=")
    assert party.commands[-1] == "shoot 11-12 67 tail,nose range 3 3 4 5 1"


def test_the_die_of_a_bomber_that_is_left_out_does_not_pass_to_the_next(refineries):
    party, _ = refineries
    party.seat("player:Ann").ask([11, 12], "bomb", "81", dice="10 1")
    party.do("exit 11")
    party.type("=")
    assert party.commands[-1] == "bomb 11-12 81 1"


def test_a_shot_of_a_bomber_that_has_left_is_declined_without_naming_another_gun(dogfight):
    party = dogfight()
    ann = party.seat("player:Ann")
    ann.ask(11, "shoot", "t", "67", "3", dice="1 2")
    party.do("exit 11")
    party.type("=")
    assert ann.wait_for("declined")["reason"] == "No gun of 11 can fire: left the table."
