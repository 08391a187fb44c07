"""The README's moving picture of one turn, filmed from the real screen: python -m tests.moving_picture"""

import asyncio
import os
import re
import tempfile
from itertools import accumulate
from pathlib import Path

from tests.keyboard import NAMED
from tests.manual import DOCS
from tests.table import Table
from tracker.ui.app import Tracker
from tracker.ui.session import Session

PICTURE = DOCS / "one-turn.svg"
SCENES = (
    # The keys, the caption, and the seconds that it stays.
    ("", "Fifty aircraft over Ploesti", 2),
    ("67g", "67 g: fighter 67 fires", 2),
    ("25 3", "25 3: at bomber 25, from three hexes", 2.5),
    ("⏎4 7 7", "Its player rolls 4, 7 and 7", 2.5),
    ("⏎11", "Doubles are a critical hit, and he rolls 11", 2.5),
    ("⏎25", "Bomber 25 is on fire", 3),
    ("/t", "/ t: its tail gun fires back", 2.5),
    ("⏎5 9⏎", "Two hits on the fighter", 2.5),
    ("n", "n: in the next turn the fire comes due by itself", 3),
    ("2⏎", "A 2 puts it out", 3.5),
)


async def _frames(folder):
    table = Table(folder / "game.jsonl", "ploesti-high")
    table.do("name 25 Sandman", "hits 16 24 by 68", "hits 31 4", "crit 35 with 8 2", "hits 35 13", "hits 76 2", "next")
    app, frames = Tracker(lambda app: Session(table.game, lambda work: work()())), []
    async with app.run_test(size=(80, 24)) as pilot:
        for keys, caption, _ in SCENES:
            await pilot.press(*(NAMED.get(key, key) for key in keys))
            await pilot.pause()
            frames.append(app.export_screenshot(title=caption, simplify=True))
    table.game.close()
    return frames


def film(folder):
    """An SVG that shows each frame in turn. Where it cannot move, it shows the last."""
    frames, ends = asyncio.run(_frames(folder)), list(accumulate(seconds for *_, seconds in SCENES))
    parts = []
    for frame, start, end in zip(frames, [0, *ends], ends, strict=False):
        times = f"0;{start / ends[-1]:.4f};{end / ends[-1]:.4f}"
        timing = f'values="none;inline;none" keyTimes="{times}" calcMode="discrete" dur="{ends[-1]}s"'
        parts.append(f'<g><animate attributeName="display" {timing} repeatCount="indefinite"/>{frame}</g>')
    box = re.search(r'viewBox="[^"]*"', frames[0])[0]
    # Without the web font, so that the picture needs no network.
    body = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", "\n".join(parts), flags=re.DOTALL)
    body = re.sub(r"\n\s+", "\n", body).replace("Fira Code", "DejaVu Sans Mono, Menlo, Consolas")
    return f'<svg xmlns="http://www.w3.org/2000/svg" {box}>\n{body}\n</svg>\n'


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ |= {"HITBOX_HOME": name, "HITBOX_SIGNS": "full"}
        PICTURE.write_text(film(Path(name)), encoding="utf-8")
