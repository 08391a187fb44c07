"""What must stay in one piece on paper does, and no page is blank."""

import re
import subprocess
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.engines.drivers import PAPERS
from tests.table import play_at_random
from tracker.reports.export import export_log, export_sheets
from tracker.reports.log import Selection

PLOESTI = ("player 11-16 Ann", "player 21-36 Bea", "player 61-63 Bruno", "player 67-74 Cy")
PLAYERS = {
    "ploesti-high": PLOESTI,
    "ploesti-raid": PLOESTI,
    "bomber-stream": (),
    "waagh": ("add 1-7 goffs", "add 8 evil-sunz", "player 1-7 Ann", "player 8 Bruno"),
}
KEPT_WHOLE = ".card, figure, .fate, .lessons > div, .blank, .key p, .reference .short, .reference .grid"
TAGS = """<style>
[data-tag] { position: relative; }
[data-tag]::before, [data-tag]::after { position: absolute; left: 0; font: 2px/2px serif; color: #ccc; }
[data-tag]::before { top: 0; content: "[top" attr(data-tag) "]"; }
[data-tag]::after { bottom: 0; content: "[foot" attr(data-tag) "]"; }
</style>"""


def read(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def check(browser, kept):
    def check_(page, name, paper, at_the_foot=None):
        """Sheets share most of their words, so each gets a tag at its top and its foot, which takes up no room."""
        document, pdf = BeautifulSoup(page.read_text("utf-8"), "html.parser"), kept(f"{name}-{paper}.pdf")
        blocks = document.select(KEPT_WHOLE)
        for at, block in enumerate(blocks):
            block["data-tag"] = at
        for block in document.select(at_the_foot) if at_the_foot else ():
            block.insert_before(document.new_tag("div", style="break-before: page; height: 245mm", string="Filler"))
        page.write_text(str(document).replace("</head>", f"{TAGS}</head>"), "utf-8")
        browser.print(page.resolve(), pdf, paper)
        assert f"({paper})" in read("pdfinfo", pdf).lower()
        pages = ["".join(text.split()) for text in read("pdftotext", "-raw", pdf, "-").split("\f")[:-1]]
        faults = [f"page {at} is blank" for at, text in enumerate(pages, 1) if not re.sub(r"\[\w+]", "", text)]
        for tag, block in enumerate(blocks):
            top, foot = ([at for at, text in enumerate(pages, 1) if f"[{end}{tag}]" in text] for end in ("top", "foot"))
            if top != foot or len(top) != 1:
                kind = ".".join([block.name, *block.get("class", [])])
                faults.append(f"{kind} {block.get_text(' ', strip=True)[:30]!r} runs from page {top} to {foot}")
        assert blocks
        assert not faults, "\n".join([f"{len(faults)} faults", *faults[:10]])

    return check_


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("game", PLAYERS)
def test_the_handouts(new, check, game, paper):
    export_sheets(new(game, *PLAYERS[game]).game.view(), page := Path("sheets.html"), paper=paper)
    check(page, game, paper)


@pytest.fixture
def log(new):
    table = new("ploesti-high", *PLOESTI)
    play_at_random(table.game, 1, 80)
    export_log(table.reopened().game.view(), page := Path("log.html"), Selection())
    return page


@pytest.mark.parametrize("paper", PAPERS)
def test_the_log(log, check, paper):
    check(log, "log", paper)


def test_charts_that_begin_at_the_foot_of_a_page(log, check):
    check(log, "low-charts", "a4", at_the_foot=".charts")


def test_lessons_keys_and_tables_that_begin_at_the_foot_of_a_page(new, check):
    export_sheets(new("waagh", "add 1 goffs").game.view(), page := Path("sheets.html"), paper="a4")
    check(page, "low-lessons", "a4", at_the_foot=".lessons, .together, :not(.together) > .key, .reference")
