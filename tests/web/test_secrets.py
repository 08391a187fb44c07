from contextlib import closing

from tests.table import AXIS_PLAN, US_PLAN
from tests.web.party import Handset, merged, next_event, wait_until

US_FORM = ["1", "M5", "1", "H2", "2", "M4", "3", "M6", "3", "M4", "2"]


def all_that_is_sent(party, phone, steps, calls):
    """Each event while the steps are taken, and then the answer to each call."""
    with closing(phone.open("GET", "events")) as stream:
        sent = [next_event(stream)]
        for step in steps:
            step()
            party.screen()
            sent.append(next_event(stream))
    return [*sent, phone.fetch("GET", "state.json"), *(phone.walk(*call) for call in calls)]


def test_two_raids_that_differ_in_the_axis_plan_send_the_us_and_the_watchers_the_same_bytes(new, host):
    sent = []
    for plan in (AXIS_PLAN, AXIS_PLAN.replace("1 group 1 M4", "1 group 3 L1").replace("H6", "M2")):
        party = host(new("ploesti-raid", US_PLAN, "route 2"))
        us, axis = party.seat("side:US"), party.seat("side:Axis")
        commands = (plan, "undo", "redo", "start with 1 1 1", "hits 11 1")
        steps = [lambda each=each, party=party: party.do(each) for each in commands]
        calls = [(None, "Axis"), (11,), (11, "shoot"), (61,)]
        sent.append((all_that_is_sent(party, us, steps, calls), Handset(party.link).raw_state(), axis.raw_state()))
    assert sent[0][:2] == sent[1][:2]
    assert sent[0][2] != sent[1][2]


def test_a_card_and_the_move_asked_on_it_reach_no_other_seat_nor_the_laptop(orks):
    sent, own = [], []
    for card, way in (("3s", ["l"]), ("2e", ["s", "l"])):
        party = orks()
        grog, snaggle = party.seat("aircraft:1"), party.seat("aircraft:2")

        def note_and_ask(grog=grog, card=card, way=way):
            assert grog.ask(1, "card", card)["status"] == "done"
            assert grog.ask(1, "move", *way)["status"] == "waiting"

        events = all_that_is_sent(party, snaggle, [note_and_ask], [(1, "move"), (2,), (2, "front")])
        wait_until(lambda party=party: not party.desk.phones.server.streams)
        sent.append((events, party.screen(), [line[39:] for line in party.type("@").splitlines()[2:]]))
        own.append(grog.state["sheets"][0]["troubles"][0][0])
    assert sent[0] == sent[1]
    assert "Grog: move 1 (secret)" in sent[0][1]
    assert own == ["Secret card 3 start", "Secret card 2 end"]


def test_a_trusted_phones_move_that_is_parked_shows_its_card_to_nobody_else(orks):
    seen = []
    for card in ("3s", "4e"):
        party = orks()
        grog, snaggle = party.seat("aircraft:1", trusted=True), party.seat("aircraft:2")
        assert grog.ask(1, "card", card)["status"] == "done"
        assert grog.ask(1, "move", "s", "l")["status"] == "unfinished"
        seen.append((snaggle.raw_state(), Handset(party.link).raw_state()))
        wait_until(lambda party=party: not party.desk.phones.server.streams)
        seen[-1] += (party.screen(), party.type("n"), party.type("⎋.⎋"))
    assert seen[0] == seen[1]
    assert "Parked: move 1 (secret)" in seen[0][2]
    assert "showed a secret" in seen[0][4]


def test_an_overtaken_move_tells_its_reason_only_to_its_own_phone(orks):
    party = orks()
    grog = party.seat("aircraft:1")
    grog.ask(1, "card", "1s")
    grog.ask(1, "move", "t", "l")
    grog.ask(1, "card", "3s")
    assert "'move 1 (secret)' is declined: the game has moved on." in party.type("=")
    assert "Card 3 cannot be flown at turbo" in grog.state["requests"][1]["reason"]


def test_a_player_fills_in_his_own_sides_plan_with_no_key_and_no_aircraft_in_play(new, host):
    party = host(new("ploesti-raid"))
    bomber, fighter = party.seat("group:44th"), party.seat("group:flight 2")
    assert (bomber.state["forms"], fighter.state["forms"]) == (
        [["US", "The US plan", False]],
        [["Axis", "The Axis plan", False]],
    )
    assert fighter.ask(None, "US", *US_FORM)["reason"] == "You have no such form to fill in now."
    assert "needs at least one flight" in fighter.walk(None, "Axis", *["1", "L1"] * 8)
    assert "44th: choose its altitude" in bomber.walk(None, "US", "1", "L1", *US_FORM[2:])
    assert bomber.ask(None, "US", *US_FORM)["status"] == "done"
    assert party.commands == [f"{US_PLAN}; route 2"]
    assert [pick[2] for line in bomber.walk(None, "US")["form"]["lines"] for pick in line[2]] == US_FORM
    assert "M5" not in party.screen() + party.type("@").replace(party.link, "") + fighter.raw_state().decode()
    party.do(AXIS_PLAN, "start with 1 1 1")
    assert bomber.state["forms"] == []


def test_showing_the_secrets_on_the_laptop_sends_none_to_a_phone(new, host):
    party = host(new("ploesti-raid", US_PLAN))
    before = Handset(party.link).raw_state()
    assert "M5" in party.type("Zy")
    assert Handset(party.link).raw_state() == before
    assert b"M5" not in before


def test_an_unseated_phone_is_sent_no_more_secrets(new, host):
    party = host(new("ploesti-raid", US_PLAN))
    phone = party.seat("side:US")
    with closing(phone.open("GET", "events")) as stream:
        assert b"turn 1 at M5" in next_event(stream)
        party.type("@x")
        after = next_event(stream)
    assert b"M5" not in after
    assert "taken this phone out" in merged(after)["turnedAway"]
    assert phone.walk(None, "US") == "This phone has no seat."


def test_no_key_or_token_is_in_the_game_file_and_no_token_in_the_data_folder(dogfight, home):
    party = dogfight()
    ann = party.seat("player:Ann", trusted=True)
    assert ann.ask(11, "height", "+")["status"] == "done"
    token, saved = ann.cookie.split("=")[1], party.table.path.read_text()
    assert token not in saved + "".join(each.read_text() for each in (home / "phones").iterdir())
    assert party.desk.phones.link.key not in saved
