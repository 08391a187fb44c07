"""One scan lasts the evening: through sequels, other games, moved files and restarts."""

import shutil
import time
from pathlib import Path

import pytest

from tests.table import AXIS_PLAN, US_PLAN
from tests.web.party import Handset
from tracker.web import evening


def standing(phone):
    state = phone.state
    return state["me"]["name"], state["me"]["trusted"], [each["number"] for each in state["sheets"]]


@pytest.fixture
def raid(new, host):
    """Of Ann's bombers only 11 has got through, and none of Bea's."""
    players = ("player 11-12 Ann", "player 21 Bea")
    party = host(new("ploesti-raid", *players, US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 1", "exit 11 M5"))
    return party, party.seat("player:Ann", trusted=True), party.seat("player:Bea")


def test_after_flying_on_each_phone_has_its_own_aircraft_and_its_trust_or_is_told_why_not(raid, new):
    party, ann, bea = raid
    party.do("rename Ann to Zoë")
    party.open_game(new("ploesti-low", from_raid=party.table.path))
    assert standing(ann) == ("Zoë", True, [11])
    assert ann.ask(11, "height", "L2")["status"] == "done"
    assert "This game has no seat for Bea" in bea.state["emptySeat"]
    assert "Bea no aircraft" in party.type("@")


def test_in_a_new_game_a_phone_has_its_seat_as_soon_as_its_name_is_entered(raid, new):
    party, ann, bea = raid
    party.open_game(new("waagh"))
    party.open_game(new("ploesti-high"))
    party.do("player 67 ANN", "player 31 Bea")
    party.do("rename Bea to Cy", "player 32 Bea")
    assert (standing(ann), standing(bea)) == (("ANN", True, [67]), ("Cy", False, [31]))


@pytest.mark.parametrize(
    ("key", "pilots", "stands"),
    [
        ("aircraft:1", ("add 1 goffs Snaggle", "add 2 goffs Grog"), [2]),
        ("aircraft:1", ("add 1 goffs Grog", "add 2 goffs Grog"), []),
    ],
)
def test_a_pilot_is_known_by_his_name_and_not_by_his_stand(orks, new, key, pilots, stands):
    party = orks()
    grog = party.seat(key)
    party.open_game(new("waagh", *pilots))
    assert grog.stands == stands


def test_a_side_and_a_group_go_on_by_their_names(new, host):
    party = host(new("ploesti-high"))
    side, group = party.seat("side:Axis"), party.seat("group:93rd")
    party.open_game(new("ploesti-raid"))
    assert (side.stands, group.stands) == (list(range(61, 81)), list(range(21, 27)))
    assert "The phones of Axis and 93rd keep those seats" in party.screen()


@pytest.mark.parametrize(("hours", "is_known"), [(11, True), (13, False)])
def test_the_next_game_can_follow_a_restart_but_not_on_another_day(raid, new, host, monkeypatch, hours, is_known):
    party, ann, _ = raid
    party.stop()
    monkeypatch.setattr(evening, "time", lambda: time.time() + hours * 3600)
    ann.link = host(new("ploesti-high", "player 67 Ann"), is_same_evening=True).link
    assert ("me" in ann.state) == is_known


def test_a_game_that_was_moved_while_the_phones_were_off_keeps_them(raid, tmp_path):
    party, ann, _ = raid
    party.type(f"@oyW{tmp_path / 'moved.jsonl'}⏎@⏎")
    ann.link = party.link
    assert standing(ann) == ("Ann", True, [11, 12])


def test_back_in_the_first_game_its_seats_stand_with_the_referees_latest_word(raid, new):
    party, ann, bea = raid
    first = party.table
    party.open_game(new("ploesti-high", "player 11 Ann"))
    party.do("rename Ann to Zoë")
    party.type("@t↓x⏎")
    party.open_game(first.reopened())
    assert standing(ann) == ("Ann", False, [11, 12])
    assert "taken this phone out of Bea's seat" in bea.state["turnedAway"]


def test_an_earlier_game_gives_no_phone_back_a_seat_that_it_has_given_up(raid, new):
    party, ann, bea = raid
    first = party.table
    party.open_game(new("ploesti-high"))
    bea.call("leave")
    ann.call("join", seat="side:Axis")
    party.type("=")
    party.open_game(first.reopened())
    assert (ann.state["me"]["name"], "me" in bea.state) == ("Axis", False)


def test_a_phone_that_got_its_seat_by_a_slip_waits_again_after_the_undo(raid, new):
    party, _, bea = raid
    party.open_game(new("ploesti-raid", "player 61 Red", AXIS_PLAN))
    party.do("rename Red to Bea")
    assert bea.stands == [61]
    party.do("undo")
    assert (standing(bea), bea.state["forms"]) == (("Bea", False, []), [])
    party.do("player 21 Bea")
    assert bea.stands == [21]


def test_a_rename_puts_no_waiting_phone_into_a_seat_that_another_holds(raid, new):
    party, ann, bea = raid
    party.open_game(new("ploesti-raid", "player 61 Ann"))
    party.do("rename Ann to Bea")
    assert (ann.stands, bea.stands) == ([61], [])


def test_a_phone_that_waits_or_was_turned_away_still_is_after_a_restart(dogfight, restart):
    party = dogfight()
    refused, waiting = Handset(party.link), Handset(party.link)
    refused.call("join", seat="player:Ann")
    waiting.call("join", seat="player:Bruno")
    party.type("@d⏎")
    party = restart(party, [refused, waiting])
    assert "did not give this phone Ann's seat" in refused.state["turnedAway"]
    assert waiting.state["asking"] == {"name": "Bruno", "number": 2}
    party.type("=")
    assert waiting.stands == [67]


@pytest.mark.parametrize("damage", [('"player"', '"pilot"'), ('"seen_at": ', '"seen_at": [], "x": '), ("[", "")])
def test_a_damaged_record_of_the_evening_only_has_them_ask_again(raid, new, home, damage):
    party, ann, _ = raid
    record = home / "phones" / "evening.json"
    record.write_text(record.read_text().replace(*damage))
    party.open_game(new("ploesti-high", "player 11 Ann"))
    assert "me" not in ann.state


def test_a_saved_evening_opens(new, host, home, monkeypatch):
    monkeypatch.setattr(evening, "time", lambda: 1_800_000_000)
    (home / "phones").mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "evening" / "evening.json", home / "phones")
    party = host(new("ploesti-high", "player 11 Ann"), is_same_evening=True)
    ann, refused = Handset(party.link), Handset(party.link)
    ann.cookie, refused.cookie = (f"hitbox-phone={letter * 26}" for letter in "ab")
    assert (standing(ann), refused.state["turnedAway"]) == (("Ann", True, [11]), "The referee said no.")


def test_a_phone_that_gave_up_its_seat_has_none_in_the_next_game(raid, new):
    party, ann, _ = raid
    ann.call("leave")
    party.open_game(new("ploesti-high", "player 11 Ann"))
    assert ("me" in ann.state, ann.state["turnedAway"]) == (False, "")
