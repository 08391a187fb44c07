"""Whose aircraft a phone has, through renames, handovers, restarts and upgrades."""

import json
import shutil
from pathlib import Path

import pytest

from tests.table import US_PLAN
from tests.web.party import Handset
from tracker.web import key_store
from tracker.web.seating import record_name

FIXTURES = Path(__file__).parents[1] / "fixtures" / "seats"
THE_93RD = [21, 22, 23, 24, 25, 26]


def seat_of(phone):
    return phone.state["me"]["name"], phone.stands


@pytest.fixture(params=["phones on", "phones off"])
def change(request, restart):
    """Gives commands while the phones are on, or while the program is closed. A seat must come out the same."""

    def do(party, phone, *commands):
        if request.param == "phones off":
            return restart(party, [phone], *commands)
        for command in commands:
            party.do(command)
        return party

    return do


def test_a_players_phone_follows_his_rename_and_whoever_takes_his_old_name_inherits_nothing(dogfight, change):
    party = dogfight()
    ann = party.seat("player:Ann", trusted=True)
    party = change(party, ann, "rename Ann to Zoë", "player 12 Ann")
    assert (seat_of(ann), ann.state["me"]["trusted"]) == (("Zoë", [11]), True)
    other = Handset(party.link)
    other.call("join", seat="player:Ann")
    assert "has a phone already" not in party.screen()
    party.type("=")
    ann.ask(11, "height", "+")
    assert (seat_of(other), other.state["me"]["trusted"], other.state["requests"]) == (("Ann", [12]), False, [])


@pytest.mark.parametrize(
    "corrections",
    [["amend 1 player 11 Cy"], ["strike 1"], ["strike 1", "amend 3 player 62,63 Ann"], ["strike 1", "strike 3"]],
)
def test_a_correction_never_gives_a_phone_the_seat_of_a_later_namesake(new, host, restart, corrections):
    party = host(new("ploesti-high", "player 11 Ann"))
    first = party.seat("player:Ann")
    for command in ("rename Ann to Zoë", "player 62 Ann", "player 62,63 Ann"):
        party.do(command)
    second = party.seat("player:Ann")
    restart(party, [first, second], *corrections)
    assert (first.stands, second.stands) == ([], [62, 63])


def test_a_request_outlasts_its_players_rename_and_the_log_calls_him_by_todays_name(dogfight):
    party = dogfight()
    ann = party.seat("player:Ann")
    ann.ask(11, "height", "+")
    assert "= accepts Zoë: 11 change height" in party.do("rename Ann to Zoë")
    party.type("=")
    ann.wait_for("done")
    party.do("rename Zoë to Cy")
    assert ann.state["log"][1]["author"] == "Cy"


def test_a_name_is_one_seat_however_it_is_typed(new, host):
    party = host(new("ploesti-high", "player 67 Red", "player 68 red"))
    other = Handset(party.link)
    assert [key for key, _, _ in other.state["seats"] if key.startswith("player:")] == ["player:Red"]
    assert seat_of(party.seat("player:red")) == ("Red", [67, 68])
    other.call("join", seat="player:Red")
    assert "has a phone already" in party.screen()


def test_a_seat_by_group_or_side_holds_only_the_aircraft_that_have_no_player(new, host, change):
    party = host(new("ploesti-high", "player 21 Ann"))
    group = party.seat("group:93rd")
    assert group.stands == THE_93RD[1:]
    party = change(party, group, "player 22 Bruno")
    assert (group.stands, group.ask(22, "exit")["reason"]) == (THE_93RD[2:], "22 is not one of your aircraft.")
    assert {21, 22, 23}.intersection(party.seat("side:US").stands) == {23}


def test_an_aircraft_that_is_given_to_a_player_takes_its_secret_card_with_it(orks):
    party = orks()
    grog = party.seat("aircraft:1")
    grog.ask(1, "card", "3s")
    party.do("player 1 Cy")
    assert b"card 3" not in grog.raw_state().lower()
    assert "aircraft:1" not in {key for key, _, _ in grog.state["seats"]}
    assert b"Secret card 3" in party.seat("player:Cy").raw_state()


def test_a_seat_with_nothing_left_loses_its_sides_plan_is_told_and_can_ask_for_another(new, host):
    party = host(new("ploesti-raid", US_PLAN))
    phone = party.seat("group:44th", trusted=True)
    assert phone.call("join", seat="group:93rd") == "This phone has asked for 44th's seat already. Give that up first."
    party.do("player 11-13 Ann", "player 14-16 Bruno")
    assert phone.state["emptySeat"] == "11-16 went to Ann and Bruno. No aircraft is left in this seat."
    assert (b"M5" in phone.raw_state(), phone.state["forms"]) == (False, [])
    assert Handset(party.link).call("join", seat="group:44th") == "The game has no such seat now."
    assert phone.call("join", seat="player:Ann") == {}
    assert "sheets" not in phone.state
    party.type("=")
    assert (seat_of(phone), phone.state["me"]["trusted"]) == (("Ann", [11, 12, 13]), False)


@pytest.mark.parametrize(("key", "stand"), [("player:Ann", 11), ("group:93rd", 21), ("side:Axis", 61)])
@pytest.mark.parametrize("then", ["", "="])
def test_a_waiting_request_for_an_aircraft_that_has_changed_hands_is_declined(dogfight, key, stand, then):
    party = dogfight()
    phone = party.seat(key)
    phone.ask(stand, "exit")
    assert "accepts" not in party.type(f":player {stand} Bruno⏎{then}")
    assert phone.wait_for("declined")["reason"] == f"{stand} changed hands."
    assert party.commands[-1] == f"player {stand} Bruno"


@pytest.mark.parametrize(
    ("commands", "name", "stands"),
    [
        (["group 21-26 Circus"], "Circus", THE_93RD),
        (["group 21-26 Circus", "undo"], "93rd", THE_93RD),
        (["group 21-26 Circus", "group 31-36 93rd"], "Circus", THE_93RD),
        (["group 21-26 Circus", "group 31-36 93rd", "group 21-26 389th"], "389th", THE_93RD),
        (["group 21-23 Circus", "group 24-26 Circus"], "Circus", THE_93RD),
        (["group 21-26 Circus", "add 81 b-24", "group 81 Circus"], "Circus", [*THE_93RD, 81]),
        (["group 21-24 Scouts"], "93rd", [25, 26]),
        (["group 31 93rd"], "93rd", [*THE_93RD, 31]),
        (["group 21-26 44th"], "93rd", []),
        (["group 21-26 44th", "group 31-36 93rd"], "93rd", []),
        (["group 21-26 44th", "undo"], "93rd", THE_93RD),
    ],
    ids=lambda value: "; ".join(value) if value and isinstance(value, list) and isinstance(value[0], str) else "",
)
def test_a_groups_seat_follows_a_rename_and_never_takes_over_another_group(dogfight, change, commands, name, stands):
    party = dogfight()
    phone = party.seat("group:93rd")
    change(party, phone, *commands)
    assert seat_of(phone) == (name, stands)


def test_a_sides_seat_follows_a_rename_and_its_undoing(orks, change):
    party = orks()
    party.do("side 1 Reds", "side 2 Blues")
    phone = party.seat("side:Reds")
    party = change(party, phone, "side 1 Greens", "side 2 Reds")
    assert seat_of(phone) == ("Greens", [1])
    change(party, phone, "undo", "undo")
    assert seat_of(phone) == ("Reds", [1])


def test_a_new_group_with_the_old_name_is_another_seat(dogfight):
    party = dogfight()
    first = party.seat("group:93rd")
    first.ask(21, "exit")
    party.do("group 21-26 Circus", "group 31-36 93rd")
    other = Handset(party.link)
    assert other.state["taken"] == ["group:Circus"]
    other.call("join", seat="group:93rd")
    party.type("@a⏎")
    assert (other.stands, other.state["requests"]) == ([31, 32, 33, 34, 35, 36], [])
    first.wait_for("done")


@pytest.fixture
def saved_game(new):
    """The game for which the fixtures' seats were saved, with a record of them in the data folder."""

    def open_(record, *commands):
        table = new("ploesti-high")
        table.game.close()
        shutil.copy(FIXTURES / "game.jsonl", table.path)
        key_store.save(record_name(table.path), record, pytest.fail)
        table.reopened().do(*commands)
        return table

    return open_


def saved_phones(party):
    """Each one's token is a letter, repeated."""
    phones = [Handset(party.link) for _ in "abcdef"]
    for phone, letter in zip(phones, "abcdef", strict=True):
        phone.cookie = f"hitbox-phone={letter * 26}"
    return phones


def record(name):
    return json.loads((FIXTURES / f"{name}.json").read_bytes())


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_saved_seats_open_with_their_trust_and_a_request_sent_again_counts_once(saved_game, host, restart, name):
    party = host(saved_game(record(name)))
    phones = ann, red, *_ = saved_phones(party)
    for _ in range(2):
        assert [(*each.state["me"].values(), each.stands[:2]) for each in phones] == [
            ("Ann", 1, True, [11]),
            ("Red", 2, False, [67, 68]),
            ("Red", 3, False, [67, 68]),
            ("93rd", 4, True, [21, 22]),
            ("Axis", 5, False, [61, 62]),
            ("81 B-24", 6, False, [81]),
        ]
        assert ann.ask(11, "height", "+", id_="aaaaaaaa")["status"] == "done"
        assert red.ask(67, "exit", id_="aaaaaaaa")["status"] == "waiting"
        assert party.commands.count("alt 11 up") == 1
        party = restart(party, phones)


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_saved_seats_follow_what_was_renamed_before_they_were_opened(saved_game, host, name):
    party = host(saved_game(record(name), "rename Ann to Zoë", "player 12 Ann", "group 21-26 Circus"))
    phones = saved_phones(party)
    assert (seat_of(phones[0]), seat_of(phones[3])) == (("Zoë", [11]), ("Circus", THE_93RD))


@pytest.mark.parametrize("name", ["format-1", "format-2"])
@pytest.mark.parametrize("seat", [None, 3, "", "aircraft:x", "group:gone", {}, {"kind": "aircraft", "name": "81"}])
def test_a_damaged_seat_gives_no_aircraft_and_costs_no_other_phone_its_own(saved_game, host, name, seat):
    damaged = record(name)
    damaged["phones"][1]["seat"] = seat
    ann, red, *_ = saved_phones(host(saved_game(damaged)))
    assert (ann.stands, red.state.get("sheets", [])) == ([11], [])
