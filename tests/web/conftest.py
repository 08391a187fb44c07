import pytest

from tests.web.browsers import NO_BROWSER, chromium, find_browser, new_page, seated_page
from tests.web.party import Party
from tracker.ui.entry import slips


@pytest.fixture
def host(monkeypatch, home):
    """Turns the phones on for a table. The referee's pauses are the keyboard's, not the clock's."""
    parties = []
    monkeypatch.setattr(slips, "monotonic", lambda: max((each.keyboard._now for each in parties), default=0))

    def start(table, *, is_same_evening=False, **options):
        if not is_same_evening:
            (home / "phones" / "evening.json").unlink(missing_ok=True)
        parties.append(Party(table, **options))
        return parties[-1]

    yield start
    for party in parties:
        party.stop()


@pytest.fixture
def restart(host):
    """Closes the program, gives the commands as `hitbox do` would, and opens the game again for the same phones."""

    def start(party, phones, *commands):
        party.stop()
        party.table.reopened().do(*commands)
        party = host(party.table.reopened(), is_same_evening=True)
        for phone in phones:
            phone.link = party.link
        return party

    return start


@pytest.fixture
def dogfight(new, host):
    """Ann has bomber 11, and Bruno fighter 67."""

    def start(**options):
        return host(new("ploesti-high", "player 11 Ann", "player 67 Bruno", "alt 11 M5", "alt 67 M5", **options))

    return start


@pytest.fixture
def orks(new, host):
    """In turn 2, with nobody moved yet."""

    def start(**options):
        pilots = ("add 1 goffs Grog", "add 2 goffs Snaggle")
        return host(new("waagh", *pilots, "start with 6 6 1 1", "next with 1 1", **options))

    return start


@pytest.fixture(scope="module")
def browser():
    if not find_browser():
        pytest.skip(NO_BROWSER)
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """No page may raise an error, break its own policy, or be wider than its screen."""
    pages, faults = [], []

    def open_(party, name=None, **options):
        pages.append(page := new_page(browser, **options))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Failed to load" in said.text or faults.append(said.text))
        page.goto(party.link)
        page.wait_for_selector(".banner")
        return seated_page(page, party, name) if name else page

    yield open_
    widths = [(page.evaluate("document.documentElement.scrollWidth"), page.viewport_size["width"]) for page in pages]
    for page in pages:
        page.context.close()
    assert faults == []
    assert all(used == room for used, room in widths)
