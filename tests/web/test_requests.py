import re
import shutil

import pytest

from tests.web.party import Handset, wait_until
from tracker.journal.game import Game
from tracker.journal.store import Store

SHOT = ("shoot", "11", "3")
OTHER_GAME = {"status": "declined", "reason": "It belongs to another game, not the one that is open."}


def test_a_phone_is_seated_by_one_key_and_can_watch_without(dogfight):
    party = dogfight()
    phone = Handset(party.link)
    assert {"player:Ann", "side:Axis", "group:44th"} <= {key for key, _, _ in phone.state["seats"]}
    phone.call("join", seat="player:Ann")
    assert "= accepts Phone 1 asks to be Ann" in party.screen()
    assert ("sheets" in phone.state, phone.ask(11, "height", "+")) == (False, "This phone has no seat.")
    party.type("=")
    assert [each["number"] for each in phone.state["sheets"]] == [11]


def test_a_second_phone_for_a_seat_is_pointed_out_and_never_let_in_with_the_rest(dogfight):
    party = dogfight()
    ann, other = party.seat("player:Ann"), Handset(party.link)
    other.call("join", seat="player:Ann")
    assert "has a phone already" in party.screen()
    ann.ask(11, "height", "+")
    party.type("@a")
    assert ("me" in other.state, ann.wait_for("done")["text"]) == (False, "11 · Change height · Climb")
    party.type("d")
    assert "did not give" in other.state["turnedAway"]


def test_a_seat_commands_only_its_own_aircraft_and_only_as_the_rules_offer(dogfight):
    party = dogfight()
    party.do("alt 11 none")
    ann, bruno, before = party.seat("player:Ann", trusted=True), party.seat("player:Bruno"), party.commands
    assert ann.ask(12, "exit")["reason"] == "12 is not one of your aircraft."
    assert "not one of the choices" in ann.ask(11, "hits 67 9")["reason"]
    assert "not one of the choices" in ann.ask(11, "height", "M5 group")["reason"]
    assert "not one of the choices" in bruno.ask(67, "shoot", "11", "3 +5")["reason"]
    assert "not one of the choices" in bruno.ask(67, "shoot", "68", "1")["reason"]
    assert "number that it shows" in bruno.ask(67, *SHOT, dice="roll")["reason"]
    assert party.commands == before


def test_an_accepted_request_is_an_ordinary_action_with_its_author_in_the_log(dogfight):
    party = dogfight()
    ann = party.seat("player:Ann")
    assert ann.ask(11, "height", "+")["status"] == "waiting"
    assert "= accepts Ann: 11 change height, climb" in party.screen()
    assert "11 is at M6 · asked by Ann" in party.type("=")
    assert "asked by Ann" in party.type("l")
    ann.wait_for("done")
    party.type("qu")
    ann.wait_for("undone")
    assert ann.ask(11, "height", "+", id_=ann.last_id)["status"] == "undone"
    assert party.table[11]["altitude"] == "M5"


def test_declining_and_withdrawing_change_nothing(dogfight):
    party = dogfight()
    ann, saved = party.seat("player:Ann"), party.table.path.read_bytes()
    ann.ask(11, "exit")
    party.type("@d⏎")
    assert ann.wait_for("declined")["reason"] == "The referee said no."
    ann.ask(11, "height", "+")
    withdrawn = ann.last_id
    ann.ask(11, "exit")
    ann.call("withdraw", id=withdrawn)
    assert "just been withdrawn" in party.type("=")
    assert party.table.path.read_bytes() == saved


def test_the_app_rolls_nothing_until_a_request_is_accepted(dogfight, monkeypatch):
    party = dogfight(dice="app", seed=1)
    bruno, saved, rolled = party.seat("player:Bruno"), party.table.path.read_bytes(), []
    monkeypatch.setattr("random.Random.randint", lambda *_: rolled.append(1) or 1)
    assert bruno.walk(67, *SHOT)["ready"]["dice"] is None
    assert bruno.ask(67, *SHOT, dice="6")["reason"] == "The app is rolling the dice now."
    assert bruno.ask(67, *SHOT)["status"] == "waiting"
    assert (rolled, party.table.path.read_bytes()) == ([], saved)
    party.type("=")
    assert rolled
    bruno.wait_for("done")


def test_the_saves_of_a_phone_that_is_away_fall_to_the_referee(orks):
    party = orks()
    grog, _ = party.seat("aircraft:1"), party.seat("aircraft:2")
    assert grog.walk(1, "front", "2")["ready"]["dice"] == {"label": "To hit (4+ each)", "sides": 6, "count": 3}
    assert "will not do" in grog.walk(1, "front", "2", dice="7")
    assert "ramshackle save" in grog.walk(1, "front", "2", dice="6 6 6 6 1 1")["ready"]["rest"]
    assert "more dice than you roll" in grog.walk(1, "front", "2", dice="6 6 6 6 1 1 1")
    grog.ask(1, "front", "2", dice="6 6 6 6 1 1")
    assert "2 ramshackle save" in party.type("=")
    grog.wait_for("unfinished")
    assert "asked by Grog" in party.type("6⏎")
    assert (party.commands[-1], grog.wait_for("done")["reason"]) == ("shoot 1 2 6 6 6 6 1 1 6", "")


def test_a_request_that_the_referee_takes_up_and_cancels_is_declined(orks):
    party = orks()
    grog = party.seat("aircraft:1")
    grog.ask(1, "front", "2")
    party.type("=⎋")
    assert "cancelled" in grog.wait_for("declined")["reason"]


def test_a_trusted_shot_that_needs_anothers_die_is_parked_and_cannot_be_asked_again(orks):
    party = orks()
    grog = party.seat("aircraft:1", trusted=True)
    party.do("pass 1", "pass 2")
    assert grog.ask(1, "front", "2", dice="6 6 6 6 1 1")["status"] == "unfinished"
    assert (party.desk.modes, "Parked: shoot 1 2" in party.screen()) == ([], True)
    assert grog.call("withdraw", id=grog.last_id) == "That is no longer waiting."
    assert "still to finish" in grog.ask(1, "front", "2", dice="6 6 6")["reason"]
    assert "asked by Grog" in party.type(".6⏎")


def test_an_overtaken_request_keeps_its_dice_or_is_declined_with_the_reason(dogfight):
    party = dogfight()
    ann, bruno = party.seat("player:Ann"), party.seat("player:Bruno")
    count = bruno.walk(67, *SHOT)["ready"]["dice"]["count"]
    bruno.ask(67, *SHOT, dice="4 " + "1 " * (count - 1))
    ann.ask(11, "height", "+")
    ann.ask(11, "exit")
    party.type("11h2⏎=")
    assert party.table[11]["hits"] == 3
    party.do("mark 11 no-climb")
    assert "Ann's '11 change height, climb' is declined: 11 cannot climb." in party.type("=")
    assert ann.wait_for("held")["reason"] == "11 · Change height · Climb was declined."


def test_after_a_restart_a_phone_keeps_its_seat_and_a_request_sent_again_counts_once(dogfight, host):
    party = dogfight()
    ann = party.seat("player:Ann", trusted=True)
    for _ in range(2):
        assert ann.ask(11, "height", "+", id_="aaaaaaaa")["status"] == "done"
    key = party.desk.phones.link.key
    party.stop()
    party = host(party.table.reopened())
    ann.link = party.link
    assert (party.desk.phones.link.key, ann.state["me"]["trusted"]) == (key, True)
    assert ann.ask(11, "height", "+", id_="aaaaaaaa")["status"] == "done"
    assert party.commands.count("alt 11 up") == 1


def test_a_request_that_was_being_answered_at_a_kill_goes_on_as_the_same_request(orks, host):
    party = orks()
    grog = party.seat("aircraft:1")
    grog.ask(1, "front", "2", dice="6 6 6 6 1 1")
    party.type("=")
    party.stop()
    party = host(party.table.reopened())
    grog.link = party.link
    assert grog.ask(1, "front", "2", dice="6 6 6 6 1 1", id_=grog.last_id)["status"] == "unfinished"
    again = grog.last_id
    assert "still to finish" in grog.ask(1, "front", "2")["reason"]
    assert "asked by Grog" in party.type("6⏎")
    assert grog.ask(1, "front", "2", id_=again)["status"] == "done"


def test_nothing_is_shown_as_done_until_it_is_on_disk(dogfight, monkeypatch):
    party = dogfight()
    ann = party.seat("player:Ann", trusted=True)
    with monkeypatch.context() as patched:
        patched.setattr(Store, "flush", lambda store: setattr(store, "problem", "the disk is full"))
        assert ann.ask(11, "height", "+")["status"] == "unsaved"
    party.type("onote⏎")
    ann.wait_for("done")


def test_a_request_is_never_carried_out_in_a_copy_of_its_game(dogfight, tmp_path):
    party = dogfight()
    first, copy = party.table.path, shutil.copy(party.table.path, tmp_path / "copy.jsonl")
    ann = party.seat("player:Ann")
    game = ann.game
    assert ann.ask(11, "height", "+", game=game)["status"] == "waiting"
    party.table.path = copy
    party.open_game(party.table.reopened())
    assert ann.ask(11, "height", "+", id_=ann.last_id, game=game) == OTHER_GAME
    assert ann.call("join", seat="player:Ann", game=game) == "The laptop has another game open now."
    party.type("@↑t⏎")
    assert ann.ask(11, "height", "+", id_=ann.last_id, game=game) == OTHER_GAME
    assert party.table[11]["altitude"] == "M5"
    party.table.path = first
    party.open_game(party.table.reopened())
    assert ann.ask(11, "height", "+", id_=ann.last_id, game=game)["status"] == "done"


def test_a_set_up_file_that_is_copied_over_a_game_begins_another(dogfight, restart):
    party = dogfight()
    set_up, ann = party.table.path.read_bytes(), party.seat("player:Ann")
    party.do("hits 11 1")
    ann.ask(11, "exit", game=(game := ann.game))
    party.table.game.close()
    party.table.path.write_bytes(set_up)
    restart(party, [ann])
    assert ann.ask(11, "exit", id_=ann.last_id, game=game) == OTHER_GAME


def test_a_game_is_the_same_in_another_file_and_after_a_restart_and_the_file_left_behind_is_not(
    dogfight, restart, tmp_path
):
    party = dogfight()
    ann, left = party.seat("player:Ann", trusted=True), party.table.path
    game, party.table.path = ann.game, tmp_path / "on.jsonl"
    party.type(f"W{party.table.path}⏎")
    assert party.desk.game.store.path.name == "on.jsonl"
    assert ann.ask(11, "height", "+", game=game)["status"] == "done"
    party = restart(party, [ann])
    assert ann.ask(11, "height", "-", game=game)["status"] == "done"
    with Game(left, write=True) as earlier:
        party.between_keys(lambda: party.desk.take_up(earlier))
        assert ann.ask(11, "height", "+", game=game) == OTHER_GAME


def test_another_seats_request_id_tells_nothing_and_blocks_nothing(dogfight, restart):
    party = dogfight()
    ann, bruno = party.seat("player:Ann", trusted=True), party.seat("player:Bruno")
    ann.ask(11, "height", "+", id_="aaaaaaaa")
    assert bruno.ask(67, "height", "+", id_="aaaaaaaa") == {"status": "waiting", "reason": ""}
    bruno.ask(67, "height", "+", id_="aaaaaaaa")
    party.type("=")
    bruno.ask(67, "exit", id_="bbbbbbbb")
    assert ann.call("withdraw", id="bbbbbbbb") == "That is no longer waiting."
    party.type("=")
    party = restart(party, [ann, bruno])
    ann.ask(11, "height", "+", id_="bbbbbbbb")
    assert party.commands[-4:] == ["alt 11 up", "alt 67 up", "exit 67", "alt 11 up"]


def test_a_seats_requests_keep_their_order_and_hold_up_no_other_seat(dogfight):
    party = dogfight()
    party.do("player 12 Ann")
    ann, bruno = party.seat("player:Ann", trusted=True), party.seat("player:Bruno")
    party.type("@↑t⏎11c")
    assert [ann.ask(stand, "exit")["status"] for stand in (11, 12)] == ["waiting", "waiting"]
    assert bruno.ask(67, "exit")["status"] == "done"
    party.type("1⏎")
    ann.wait_for("done")
    assert party.commands[-4:] == ["exit 67", "crit 11 1", "exit 11", "exit 12"]


def test_changing_the_link_shuts_out_the_old_one_and_keeps_the_seats(dogfight):
    party = dogfight()
    ann = party.seat("player:Ann")
    party.type("@cy")
    assert ann.fetch("GET", "state.json")[0] == 403
    ann.link = party.link
    assert ann.state["me"]["name"] == "Ann"


def test_a_key_never_lands_on_what_took_the_place_of_the_chosen_request(dogfight):
    party = dogfight()
    ann = party.seat("player:Ann")
    ann.ask(11, "exit")
    ann.ask(11, "height", "+")
    party.type("@↓")
    ann.call("withdraw", id=ann.last_id)
    assert "The one that you chose has gone" in party.type("=")
    assert ann.state["requests"][0]["status"] == "waiting"


def test_accepting_all_carries_out_what_it_can_and_says_what_it_could_not(orks):
    party = orks()
    grog, snaggle = party.seat("aircraft:1"), party.seat("aircraft:2")
    grog.ask(1, "move", "b", "1", "l")
    grog.ask(1, "move", "b", "1", "u")
    snaggle.ask(2, "front", "1")
    assert "2 requests accepted." in party.type("@a")
    grog.wait_for("declined")
    snaggle.wait_for("unfinished")
    wait_until(lambda: grog.state["requests"][0]["status"] == "done")


@pytest.mark.parametrize(("since", "reason"), [("hits 67 6", "67 is lost."), ("exit 67", "67 is not in play (")])
def test_a_shot_at_a_target_that_has_gone_is_told_what_became_of_it(dogfight, since, reason):
    party = dogfight()
    ann = party.seat("player:Ann")
    ann.ask(11, "shoot", "t", "67", "3")
    party.do(since)
    party.type("=")
    assert f"is declined: {reason}" in party.screen(140, 45)
    assert ann.wait_for("declined")["reason"].startswith(reason)
    assert ann.walk(11, "shoot", "t", "67").startswith(reason)


def test_bombs_meant_for_a_target_that_has_gone_are_told_so(new, host):
    party = host(new("ploesti-high", "add 91-92 target"))
    phone = party.seat("group:44th")
    assert "no spaces" in phone.walk(11, "bomb", "91", "4 anyway")
    phone.ask(11, "bomb", "91", "4")
    party.do("hits 91 999")
    assert "is declined: 91 is destroyed." in party.type("=")


def test_the_waiting_line_is_in_plain_words_with_the_way_to_decline_and_whole_in_80_columns(dogfight):
    party = dogfight()
    ann, bruno = party.seat("player:Ann"), party.seat("player:Bruno")
    ann.ask(11, "exit")
    assert re.search("= accepts Ann: 11 leave the table +@ then d declines", party.screen(80, 24))
    bruno.ask(67, *SHOT, dice="4 1 1")
    party.type("@d⏎")
    ann.ask(11, "height", "+")
    shown = "= accepts Bruno: 67 shoot, 11 B-24, 3 hexes, rolled 4 1 1 *\n @ then d declines +1 more"
    assert re.search(shown, party.screen(80, 24))
    assert "declines" not in party.type("11h")


def orders_for(phone, stand):
    return {topic: why_not for topic, _, _, why_not in phone.walk(stand)["question"]["options"]}


def test_bombing_is_listed_only_for_a_bomber_in_a_game_with_a_ground_stand(dogfight):
    party = dogfight()
    ann, bruno = party.seat("player:Ann"), party.seat("player:Bruno")
    assert list(orders_for(ann, 11)) == ["shoot", "height", "exit"]
    party.do("add 91 target", "player 91 Bruno")
    assert orders_for(ann, 11)["bomb"] == ""
    assert (list(orders_for(bruno, 67)), orders_for(bruno, 91)) == (["shoot", "height", "exit"], {})
    party.do("bomb 11 91 1")
    assert "its bombs are gone" in orders_for(ann, 11)["bomb"]


def test_a_goff_outside_a_race_is_offered_no_snake_and_no_lap(orks):
    assert list(orders_for(orks().seat("aircraft:1"), 1)) == ["card", "move", "front", "rear", "pass"]
