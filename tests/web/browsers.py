"""The system's own Chromium, driven by Playwright. Playwright's download is never used."""

import os
import shutil
import sys
from contextlib import contextmanager

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
NO_BROWSER = "no Chromium on PATH: install it, or name one in HITBOX_BROWSER"


def find_browser():
    # Under wine, PATH and HITBOX_BROWSER may hold the Linux one.
    found = [os.environ.get("HITBOX_BROWSER"), *map(shutil.which, NAMES)]
    return next((each for each in found if each and (sys.platform != "win32" or each.lower().endswith(".exe"))), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    # It can look up no name, so it reaches nothing but the test's own server.
    arguments = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=arguments)
        yield browser
        browser.close()


def new_page(browser, size=(360, 720), **options):
    is_phone = size[0] < 500
    viewport = {"width": size[0], "height": size[1]}
    return browser.new_context(viewport=viewport, is_mobile=is_phone, has_touch=is_phone, **options).new_page()


def tap(page, *names):
    """Each button in turn: in the open dialog, if there is one. How many taps that was."""
    for name in names:
        # A click elsewhere stands in for a person's pause, without which this could be taken for a double tap.
        page.evaluate("document.head.click()")
        where = page.locator("dialog[open]" if page.locator("dialog[open]").count() else "body")
        where.get_by_role("button", name=name).first.click()
    return len(names)


def seated_page(page, party, name):
    tap(page, name)
    page.wait_for_selector(".asking")
    party.type("=")
    page.wait_for_selector(".seat")
    return page


def shows(page, selector, text):
    page.locator(selector, has_text=text).first.wait_for()


ILLEGIBLE = """() => {
    const faults = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const node = texts.currentNode, element = node.parentElement, range = document.createRange();
        range.selectNode(node);
        if (!node.data.trim() || !range.getClientRects().length) continue;
        const size = parseFloat(getComputedStyle(element).fontSize), box = range.getBoundingClientRect();
        if (size < (element.matches(".stand") ? 24 : 16)) faults.push(`${size}px: ${node.data}`);
        // A line's box is taller than its letters.
        const slack = size / 5;
        for (const around of [element.closest(".plate, #projector > div > :last-child, #banner"), document.body]) {
            const room = around?.getBoundingClientRect() ?? box;
            const over = [room.left - box.left, box.right - room.right, room.top - box.top, box.bottom - room.bottom];
            if (Math.max(...over) > slack) faults.push(`cut off: ${node.data}`);
        }
    }
    return faults;
}"""
"""Lists a projector's text that is too small, or runs out of its tile, its pane or the screen."""
