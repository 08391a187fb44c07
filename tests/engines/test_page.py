"""The page works in each engine. Its finer points are tested in tests/web, in Chromium alone."""

import pytest

from tests.web.browsers import ILLEGIBLE
from tracker.web import server

PHONE, PROJECTOR = (360, 720), (1280, 720)
NOTE_FAULTS = b"""
sessionStorage.faults ??= "";
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
  addEventListener(type, (event) => (sessionStorage.faults += `${event.message ?? event.reason ?? event.blockedURI};`));
}
"""


@pytest.fixture
def visit(browser, monkeypatch):
    """No page may raise an error or break its own policy."""
    # Not every driver reports errors, so the page's scripts begin by noting them where they outlast a reload.
    files = server._page_files()
    for name, (script, kind) in files.items():
        if name.endswith(".js"):
            monkeypatch.setitem(files, name, (NOTE_FAULTS + script, kind))

    def open_(party, size):
        browser.resize(*size)
        browser.driver.get(party.link)
        return browser

    yield open_
    faults = browser.evaluate("sessionStorage.faults")
    browser.driver.delete_all_cookies()
    browser.driver.get("about:blank")
    assert faults == ""


@pytest.fixture
def sees(browser, kept):
    def sees_(selector, text, picture):
        browser.shows(selector, text)
        browser.driver.save_screenshot(kept(f"{picture}.png"))
        assert browser.too_wide() == []

    return sees_


def test_a_phone_takes_a_seat_shoots_steps_back_and_keeps_its_seat_through_a_reload(dogfight, visit, sees):
    party = dogfight()
    phone = visit(party, PHONE)
    sees("body", "Who are you?", "phone-1-seats")
    phone.tap("Bruno")
    sees("body", "Waiting for the referee", "phone-2-asking")
    party.type("=")
    sees(".sheet", "Me 109", "phone-3-seated")

    phone.tap("Orders", "Shoot", "12 B-24")
    phone.shows("dialog button", "3 hexes")
    phone.driver.back()
    sees("dialog button", "13 B-24", "phone-4-back")
    phone.tap("11 B-24", "3 hexes", "5", "1")
    sees("dialog", "Roll 3d10", "phone-5-dice")
    phone.tap("2", "Ask the referee")
    sees(".request", "Waiting", "phone-6-waiting")
    party.type("=")
    sees(".request", "Done", "phone-7-done")
    assert (party.commands[-1], party.table[11]["hits"]) == ("shoot 67 11 front range 3 5 1 2", 1)

    phone.driver.refresh()
    sees(".sheet", "Me 109", "phone-8-reloaded")
    phone.tap("Table")
    sees("#table", "B-24", "phone-9-table")


def test_a_projector_shows_50_aircraft_legibly_on_one_page(dogfight, visit, sees):
    party = dogfight()
    party.do("next", "hits 12 5 by 67", "hits 68 6 by 11", "engine 21 2 out", "mark 13 burning", "crew 31 tail dead")
    wall = visit(party, PROJECTOR)
    sees("body", "Burning", "projector")
    assert wall.evaluate(f"({ILLEGIBLE})()") == []
    assert wall.evaluate("document.querySelectorAll('.row:not([hidden]) .plate').length") == 50
