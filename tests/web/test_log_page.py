"""The exported log, opened from its file with scripts off, as in a mail's preview."""

from pathlib import Path

import pytest

from tests.table import AXIS_PLAN, US_PLAN
from tests.web.browsers import new_page
from tracker.reports.export import export_log
from tracker.reports.log import Selection

WIDTH, HEIGHT, FINGER = 320, 844, 44


@pytest.fixture
def open_log(browser):
    page = new_page(browser, (WIDTH, HEIGHT), java_script_enabled=False)

    def open_(table, fragment=""):
        export_log(table.game.view(), out := Path("log.html"), Selection())
        page.goto(out.resolve().as_uri() + fragment)
        return page

    yield open_
    page.context.close()


@pytest.fixture
def raid(new):
    """In turn 4. Turns 2 and 3 are each longer than a screen."""
    notes = [f"note {'Flak ahead. ' * 15}"] * 10
    table = new("ploesti-raid", f"player 11-16 {'W' * 30}", US_PLAN, AXIS_PLAN, "route 1", dice="app", seed=1)
    table.do("start with 1 1 10", "hits 11 24 by 61", "next", *notes, "next", *notes, "next")
    return table


def top(page, selector):
    return page.locator(selector).first.bounding_box()["y"]


def is_on_screen(page, selector):
    return 0 <= top(page, selector) < HEIGHT - FINGER


def assert_fits_a_phone(page):
    for summary in page.locator("summary").all():
        summary.tap()
    assert page.locator("details:not([open])").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == WIDTH
    sides = "(all) => all.flatMap((each) => [each.offsetWidth, each.offsetHeight])"
    assert min(page.locator("a, summary").evaluate_all(sides)) >= FINGER


def test_a_raid_is_read_turn_by_turn(raid, open_log):
    page = open_log(raid)
    assert is_on_screen(page, "nav .turns")
    assert top(page, "#turn-1 .action") < 1.5 * HEIGHT
    page.locator("nav").get_by_label("Turn 2").tap()
    assert is_on_screen(page, "#turn-2 .action")

    page.evaluate("scrollBy(0, 500)")
    assert (is_on_screen(page, "#turn-2 .action"), is_on_screen(page, "#turn-2 a")) == (False, True)
    page.locator("#turn-2").get_by_label("Turn 3").tap()
    assert is_on_screen(page, "#turn-3 .action")
    page.locator("#turn-3").get_by_text("Contents").tap()
    assert is_on_screen(page, "nav .turns")
    page.get_by_role("link", name="Rulings in force").tap()
    assert is_on_screen(page, "#rulings")


def test_a_fold_opens_and_closes_with_a_way_back_from_its_middle(raid, open_log):
    page = open_log(raid)
    sheet = page.locator("#aircraft-31")
    assert not sheet.is_visible()
    page.tap("#sheets summary")
    sheet.scroll_into_view_if_needed()
    assert 0 < top(page, "#sheets + .folded .back") <= HEIGHT - FINGER
    page.tap("#sheets + .folded .back a")
    assert is_on_screen(page, "nav .turns")
    page.tap("#sheets summary")
    assert not sheet.is_visible()
    assert_fits_a_phone(page)


def test_an_address_can_name_a_folded_sheet(raid, open_log):
    assert open_log(raid, "#aircraft-31").locator("#aircraft-31").is_visible()


def test_paper_has_what_is_folded_and_no_links(raid, open_log):
    page = open_log(raid)
    folded = [".card", ".fate", "figure", ".reference p", "#set-up + .folded .action", "#kills + .folded td"]
    assert [page.locator(f"{each}:visible").count() for each in folded] == [0] * len(folded)
    page.emulate_media(media="print")
    for each in folded:
        assert page.locator(f"{each}:visible").count() == page.locator(each).count() > 0
    assert page.locator("a:visible").count() == 0


def test_any_of_500_turns_is_two_taps_away(new, open_log):
    page = open_log(new("blue-sky", "add 1 me-110", *["next"] * 499))
    assert page.locator("nav").bounding_box()["height"] < HEIGHT
    page.get_by_text("Turns 451 to 500").tap()
    page.tap("nav [href='#turn-470']")
    assert is_on_screen(page, "#turn-470 .action")
    page.get_by_text("Turns 451 to 500").tap()
    assert_fits_a_phone(page)
