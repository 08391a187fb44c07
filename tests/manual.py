"""The parts of the manual that are made from the product: python -m tests.manual"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from tests.table import GAMES, STARTERS, Table
from tracker.engine.rules import read_rules
from tracker.reports.reference import general_rulings, row_rulings
from tracker.rulebook.games import GAMES as SHIPPED
from tracker.rulebook.library import find_rules

DOCS = Path(__file__).parent.parent / "docs"
INTRODUCTION = """# Rulings

What Hitbox does where the published rules are silent or contradict themselves. The same words are under `i` on the
screen, beside their rows, because both come from `tables/`. A switch is chosen when a game starts, on its form or
with `--ruling NAME=VALUE`; the first value is the default. The two scenarios also have all the rulings of the game
that they extend: Ploesti at low level, and Blue Sky. The [starter games](decks.md#four-games-to-start-from) are our
own, so they need none.
"""


def rulings_page():
    found = {}
    for game in GAMES:
        book = read_rules(find_rules(game))
        for name, switch in book.switches.items():
            values = ", ".join(f"`{value}`" for value in switch.values) or f"a number, by default {switch.default}"
            found.setdefault(f"- **Switch `{name}`** ({values}). {switch.text}.", []).append(book.title)
        for topic, text in (*general_rulings(book, {}), *row_rulings(book)):
            found.setdefault(f"- **{topic}.** {text}", []).append(book.title)
    for game in (each for each in SHIPPED if each.is_scenario and each.name not in STARTERS):
        book = read_rules(find_rules(game.name))
        for topic, text in (*general_rulings(book, {}), *row_rulings(book)):
            found.setdefault(f"- **{topic}.** {text}", [book.title])
    sections = {}
    for line, titles in sorted(found.items(), key=lambda item: -len(item[1])):
        sections.setdefault("All games" if len(titles) == len(GAMES) else "; ".join(titles), []).append(line)
    return INTRODUCTION + "".join(f"\n## {title}\n\n" + "\n".join(lines) + "\n" for title, lines in sections.items())


async def screenshot(folder):
    from tracker.ui.app import Tracker
    from tracker.ui.session import Session

    table = Table(folder / "game.jsonl", "ploesti-high")
    table.do("name 25 Sandman", "alt 93rd M5", "hits 16 24 by 67", "hits 31 4", "crit 35 with 10 2", "crit 35 with 10")
    table.do("hits 35 13", "crit 62 with 5", "hits 68 6", "hits 76 2", "hits 25 5", "crit 25 with 17 2", "hits 52 1")
    table.do("crit 25 with 16 8 2", "crit 25 with 15 4", "crit 25 with 7", "crit 25 with 11", "next with 5")
    table.do("hits 12 3 by 67")
    app = Tracker(lambda app: Session(table.game, lambda work: work()()))
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press(*"25c19", "enter", *"14", "enter", *"17")
        await pilot.pause()
        picture = app.export_screenshot(title="hitbox", simplify=True)
    # Without the web font, so that the picture needs no network.
    return re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL).replace("Fira Code", "DejaVu Sans Mono, Menlo")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ["HITBOX_HOME"] = name
        (DOCS / "rulings.md").write_text(rulings_page(), encoding="utf-8")
        (DOCS / "screen.svg").write_text(asyncio.run(screenshot(Path(name))), encoding="utf-8")
