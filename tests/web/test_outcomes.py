"""What becomes of a request reaches its phone, however many follow it."""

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
