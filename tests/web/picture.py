"""Rewrites docs/phones.png and docs/projector.png from the real page: python -m tests.web.picture"""

import os
import re
import tempfile
from base64 import b64encode
from pathlib import Path
from unittest.mock import patch

from tests.manual import DOCS
from tests.table import AXIS_PLAN, US_PLAN, Table
from tests.web.browsers import chromium, new_page, seated_page, tap
from tests.web.party import Party
from tracker.ui.entry import slips

FRAMES = """
body { margin: 0; display: flex; gap: 16px; width: max-content }
img { border: 1px solid #888; border-radius: 14px }
"""


def pictures(browser, party):
    ann, bruno = new_page(browser), new_page(browser, color_scheme="dark")
    for page, name in ((ann, "Ann"), (bruno, "Bruno")):
        page.goto(party.link)
        seated_page(page, party, name)
    ann.wait_for_selector(".member:has-text('fatal')")
    tap(ann, "Order all", "Change height", "Dive", "Ask the referee")
    ann.wait_for_selector(".request.waiting")
    yield ann.screenshot()
    tap(ann, re.compile("^11"))
    yield ann.screenshot()
    tap(bruno, "Orders", "Shoot", "11 B-24", "2 hexes", "5")
    yield bruno.screenshot()
    tap(ann, "Withdraw", "Table")
    ann.wait_for_selector(".request", state="detached")
    yield ann.screenshot()


def picture_the_projector(browser, party, table):
    table.do("alt 11-80 M5", "next", "next", "hits 16 24 by 62", "hits 64 5 by 21", "hits 22 14", "engine 33 1 out")
    table.do(*(f"hits {number} {number % 4 + 1}" for number in (12, 13, 24, 31, 42, 45, 53, 69, 72, 77)))
    table.do("shoot 67 25 range 3 with 7 7 4 11")
    party.open_game(table)
    wall = new_page(browser, (1280, 720))
    wall.goto(party.link)
    wall.wait_for_selector(".trouble:has-text('fatal')")
    wall.screenshot(path=DOCS / "projector.png")


def main(folder):
    table = Table(folder / "raid.jsonl", "ploesti-raid")
    table.do(
        "player 44th Ann", "player 61-63 Bruno", "name 11 Sandman", "name 13 Suzy Q", US_PLAN, "route 1", AXIS_PLAN
    )
    table.do("start with 1 1 10 1 1 1", "hits 11 7 by 61", "engine 11 2 out", "crew 11 tail dead", "hits 14 3")
    table.do("mark 11 burning", "hits 16 24 by 62", "hits 22 5", "engine 22 1 out")
    party = Party(table)
    with chromium() as browser:
        images = "".join(
            f'<img src="data:image/png;base64,{b64encode(each).decode()}">' for each in pictures(browser, party)
        )
        page = browser.new_page()
        page.set_content(f"<!doctype html><style>{FRAMES}</style>{images}")
        page.locator("body").screenshot(path=DOCS / "phones.png", omit_background=True)
        picture_the_projector(browser, party, Table(folder / "high.jsonl", "ploesti-high"))
    party.stop()
    party.table.game.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, patch.object(slips, "monotonic", lambda: 1e9):
        os.environ["HITBOX_HOME"] = name
        main(Path(name))
