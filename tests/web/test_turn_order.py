"""WAAGH! goes cards, moves, then shots, and a phone gets round none of that unseen."""

import re

import pytest

MISS = "1 1 1 1 1 1"
MOVED = ("pass 1", "pass 2")


def test_a_card_can_be_replaced_only_until_another_is_turned_over(orks):
    party = orks()
    snaggle = party.seat("aircraft:2")
    assert [snaggle.ask(2, "card", card)["status"] for card in ("1s", "2s")] == ["done", "done"]
    party.do("card 1 1", "move 1 basic")
    assert snaggle.ask(2, "card", "3s")["reason"] == "2 cannot change his card once another has been turned over."
    assert "cannot change his card" in party.table.do("card 2 3")
    party.do("move 2 basic")
    assert [snaggle.ask(2, "card", card)["status"] for card in ("1s", "2s")] == ["done", "done"]


def test_a_pilot_who_has_noted_no_card_still_can(orks):
    party = orks()
    party.do("move 1 basic")
    assert party.seat("aircraft:2").ask(2, "card", "3s")["status"] == "done"


@pytest.mark.parametrize(
    ("before", "shooter", "remark"),
    [
        ((), 1, "1 and 2 have not moved"),
        (("pass 1",), 1, "2 has not moved"),
        (MOVED, 2, "1 shoots first"),
        ((*MOVED, f"shoot 2 1 with {MISS}"), 1, "2, who comes later, has fired"),
    ],
)
def test_a_shot_out_of_turn_waits_for_the_referee_even_from_a_trusted_phone(orks, before, shooter, remark):
    party = orks()
    phone, shot = party.seat(f"aircraft:{shooter}", trusted=True), (shooter, "front", str(3 - shooter))
    party.do(*before)
    assert remark in phone.walk(*shot, dice=MISS)["ready"]["warnings"][0]
    assert phone.ask(*shot, dice=MISS)["status"] == "waiting"
    assert re.search(rf"OUT OF TURN {shooter} fire the front gun.*\({remark}\)", party.screen(140, 45))
    party.type("=")
    phone.wait_for("done")


def test_a_shot_in_its_turn_needs_no_key(orks):
    party = orks()
    party.do(*MOVED)
    grog = party.seat("aircraft:1", trusted=True)
    assert grog.ask(1, "front", "2", dice=MISS)["status"] == "done"
    assert grog.walk(1, "rear", "2")["ready"]["warnings"] == []


@pytest.mark.parametrize(("move", "is_warned"), [("turbo with 3", True), ("basic", False)])
def test_a_turbo_move_after_a_shot_is_made_with_a_warning(orks, move, is_warned):
    table = orks().table
    table.do(f"shoot 1 2 with {MISS}")
    assert ("has fired this turn" in table.do(f"move 1 {move}")) == is_warned
