"""Secret damage on the players' phones."""

from random import Random

import pytest

from tests.hidden_damage import play_secretly, public_story, start
from tests.web.browsers import shows, tap
from tests.web.party import Handset
from tests.web.test_secrets import all_that_is_sent


def lines(phone):
    return [line.get("text") for line in phone.state["log"][0]["lines"]]


def tile(phone, number):
    return next(each for _, tiles in phone.state["table"] for each in tiles if each["number"] == number)


@pytest.mark.parametrize("seed", range(2))
def test_twin_games_send_the_other_side_and_the_watchers_the_same_bytes(new, host, seed):
    sent = []
    for twin in range(2):
        party, secret = host(start(new)), Random(f"{seed} {twin}")
        ann, bruno = party.seat("player:Ann"), party.seat("player:Bruno")

        def step(command, dice, party=party, secret=secret):
            return lambda: party.between_keys(lambda: play_secretly(party.table, command, Random(dice), secret))

        steps = [step(*each) for each in public_story(Random(seed), 10)]
        calls = [(3,), (3, "shoot"), (3, "shoot", "f"), (3, "shoot", "r", "1"), (3, "shoot", "f", "1", "1"), (1,)]
        sent.append((all_that_is_sent(party, bruno, steps, calls), Handset(party.link).raw_state(), ann.raw_state()))
    assert sent[0][:2] == sent[1][:2]
    assert sent[0][2] != sent[1][2]


def test_the_targets_phone_is_asked_for_his_cards_and_the_shooters_never(new, host):
    party = host(new("dawn-duel"))
    amber, jade = party.seat("player:Amber").wake(), party.seat("player:Jade", trusted=True).wake()
    assert "dealt in secret" in jade.walk(3, "shoot", "1", "2")["ready"]["rest"]
    assert "more dice than you roll" in jade.ask(3, "shoot", "1", "2", dice="tank")["reason"]
    assert jade.ask(3, "shoot", "1", "2")["status"] == "unfinished"
    assert ["four", "4 hits"] in amber.state["rolls"][0]["choice"]["options"]
    for answer in ("four", "crew", "1"):
        assert jade.state["rolls"] == []
        (asked,) = amber.state["rolls"]
        assert "no longer asked" in jade.call("roll", id=asked["id"], dice=[answer])
        assert "4 hits" not in party.screen(140, 45).split("Dice log")[1]
        amber.call("roll", id=asked["id"], dice=[answer])
    jade.wait_for("done")
    assert asked["dice"]["label"] == "1 wound"
    assert lines(jade)[1:] == ["draws a card from the damage deck"] * 2
    assert lines(amber)[1] == "draws a card from the damage deck: 4 hits → 4/11 boxes"
    assert [tile(each, 1)["hits"] for each in (amber, jade, Handset(party.link))] == [4, None, None]
    assert dict(amber.state["sheets"][0]["facts"])["Cards"] == "4 hits, A man is hit"


def test_with_the_targets_phone_away_his_cards_fall_to_the_referee(new, host):
    party = host(new("dawn-duel"))
    jade = party.seat("player:Jade").wake()
    jade.ask(3, "shoot", "1", "4")
    assert "1's card from the damage deck?" in party.type("=")
    assert jade.state["rolls"] == []
    party.type("two⏎")
    assert party.commands == ["shoot 3 1 front range 4 two"]


def test_a_card_that_the_referee_calls_for_is_asked_of_its_owner_even_while_the_laptop_shows_secrets(new, host):
    party = host(new("dawn-duel"))
    amber, jade = party.seat("player:Amber").wake(), party.seat("player:Jade").wake()
    party.type("Zy1c")
    (asked,) = amber.state["rolls"]
    assert (asked["askedBy"], jade.state["rolls"]) == ("the referee", [])
    amber.call("roll", id=asked["id"], dice=["two"])
    assert (party.commands, tile(jade, 1)["hits"]) == (["crit 1 two"], None)


def test_only_its_own_side_has_the_odds_of_a_fire(new, host):
    rules = 'secret_damage = true\nextends = "ploesti-high"\naircraft.crate = { boxes = 9, crew = ["gunner"] }'
    party = host(start(new, "mark 1 burning", rules=rules))
    ann, bruno = party.seat("player:Ann"), party.seat("player:Bruno")
    # Two faces of the d10 put it out, and two lose it.
    assert ("50% fatal" in tile(ann, 1)["said"], tile(bruno, 1)["said"]) == (True, "Burning")


def test_the_deck_game_in_two_browsers_neither_of_which_sees_the_others_damage(new, host, visit):
    party = host(new("dawn-duel"))
    amber, jade, wall = visit(party, "Amber"), visit(party, "Jade"), visit(party, size=(1280, 720))

    def whole(page):
        return page.evaluate("document.body.textContent")

    for shooter, target, stand, cards in ((jade, amber, 1, ("4 hits", "Control wires")), (amber, jade, 4, ("2 hits",))):
        tap(shooter, "Orders", "Shoot", f"{stand} Scout", "2 hexes" if cards[1:] else "4 hexes", "Ask the referee")
        shows(shooter, ".request", "Waiting")
        party.type("=")
        shows(target, ".request.roll", "card from the damage deck")
        tap(target, "Draw", *(each for card in cards for each in (card, "Send")))
        shows(shooter, ".request", "Done")
    shows(amber, "body", "Controls stiff")
    shows(jade, "body", "2/11")
    assert ("5/11" in whole(amber), "?/11" in whole(amber), "2/11" in whole(amber)) == (True, True, False)
    for text in (whole(jade), whole(wall), party.screen()):
        assert not any(secret in text for secret in ("5/11", "4 hits", "ontrols stiff", "wires"))
    party.do("end")
    shows(wall, "body", "5/11")
