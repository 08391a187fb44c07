"""Joining in a browser is exact: one phone for one person, who is always told where he stands."""

import pytest

from tests.web.browsers import new_page, shows, tap
from tests.web.party import wait_until


def phones_of(party):
    return party.between_keys(
        lambda: [(each.name, each.is_seated) for each in party.desk.phones.room.seating.phones.values()]
    )


def test_taps_on_a_slow_network_make_one_phone(dogfight, visit):
    party, held = dogfight(), []
    page = visit(party)
    page.route("**/hello", lambda route: held.append(route), times=1)
    page.get_by_role("button", name="Ann").evaluate("button => { button.click(); button.click(); }")
    shows(page, ".picker", "Asking…")
    wait_until(lambda: page.title() and held)[0].continue_()
    shows(page, ".asking", "Ann")
    assert phones_of(party) == [("Ann", False)]


def test_a_join_whose_answer_is_lost_still_belongs_to_its_phone(dogfight, visit):
    party = dogfight()
    page = visit(party)
    page.route("**/join", lambda route: (route.fetch(), route.abort()))
    tap(page, "Ann")
    shows(page, ".asking", "Ann")
    party.type("=")
    shows(page, ".seat", "Phone 1")
    assert (phones_of(party), page.locator("#mine .problem").inner_text()) == ([("Ann", True)], "")


def test_a_browser_that_keeps_no_cookie_is_told_so_and_queues_no_phone(dogfight, visit):
    party = dogfight()
    page = visit(party)

    def without_its_cookie(route):
        answer = route.fetch()
        page.context.clear_cookies()
        route.fulfill(body=answer.body())

    page.route("**/hello", without_its_cookie)
    for _ in range(2):
        tap(page, "Ann")
        shows(page, ".problem", "This browser keeps no cookie")
    assert phones_of(party) == []


@pytest.mark.parametrize("lack", ["delete window.HTMLDialogElement", "CSS.supports = () => false"])
def test_a_browser_that_is_too_old_gets_one_sentence(dogfight, browser, lack):
    page = new_page(browser)
    page.add_init_script(lack)
    page.goto(dogfight().link)
    assert page.inner_text("body").startswith("This browser is too old for Hitbox, which needs Safari (iOS) 15.5")
    page.context.close()


def test_a_phone_that_is_unseated_is_told_on_whichever_tab_it_is(dogfight, visit):
    party = dogfight()
    ann = visit(party, "Ann")
    tap(ann, "Log")
    party.type("@x⏎")
    shows(ann, ".picker .problem", "The referee has taken this phone out of Ann's seat.")


def test_giving_up_a_seat_offline_says_that_he_still_has_it_and_not_later(dogfight, visit):
    party = dogfight()
    ann = visit(party, "Ann")
    ann.on("dialog", lambda question: question.accept())
    ann.route("**/leave", lambda route: route.abort())
    tap(ann, "Give up the seat")
    shows(ann, "#mine .problem", "You still have the seat.")
    party.type("@x⏎")
    shows(ann, ".picker", "taken this phone out")
    assert "No connection" not in ann.inner_text("#mine")


def test_no_connection_is_no_longer_said_once_there_is_one(dogfight, visit):
    ann = visit(dogfight(), "Ann")
    ann.on("dialog", lambda question: question.accept())
    ann.context.set_offline(True)
    tap(ann, "Give up the seat")
    shows(ann, "#mine .problem", "No connection")
    ann.context.set_offline(False)
    ann.wait_for_selector("#mine .problem", state="hidden")


def test_a_watcher_is_still_watching_after_a_reload_and_a_new_game(dogfight, visit, new):
    party = dogfight()
    page = visit(party)
    tap(page, "Just watch")
    page.reload()
    shows(page, ".tile", "B-24")
    party.open_game(new("bomber-stream"))
    shows(page, ".tile", "B-17")
