"""Forty missions of 50 aircraft, against forty separate games of the same play: python -m tests.bench.campaign

With the folder of another checkout as its argument, the separate games are made and reported by that one.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MISSIONS, ACTIONS, RUNS = 40, 150, 5
HERE = Path(__file__).parent.parent.parent

# It runs in either checkout, so it uses only what both have.
PLAY = """
import sys
from pathlib import Path
from random import Random
from tests.table import Table, enter, play_at_random
folder, is_linked, earlier = Path(sys.argv[1]), sys.argv[2] == "linked", None
for at in range(int(sys.argv[3])):
    table = Table(folder / f"{at:02}.jsonl", "ploesti-high", **({"after": earlier} if earlier else {}))
    for stands in ("11-16", "21-26", "31-36", "41-46", "51-56", "61-70", "71-80") * (not earlier):
        table.do(f"player {stands} Player {stands[0]}")
    if is_linked:
        roster = table.game.view().state.roster
        seats = [(each.number, man.seat) for each in roster for man in each.crew if not man.name]
        names = "; ".join(f"{number} {seat} Man {at}-{count}" for count, (number, seat) in enumerate(seats))
        table.do(*[f"airman {names}"] * bool(names))
    play_at_random(table.game, at, int(sys.argv[4]))
    table.do("end")
    if is_linked:
        enter(table.game, "debrief", Random(at))
        earlier = table.path
    table.game.close()
"""


OPEN = """
import sys
from pathlib import Path
from tracker.journal.game import Game
for each in sys.argv[1:]:
    Game(Path(each))
"""


def seconds(checkout, *arguments):
    began = time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], cwd=checkout, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def main(folder, baseline):
    os.environ["HITBOX_HOME"] = str(folder / "home")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name, checkout in (("linked", HERE), ("separate", baseline)):
        (folder / name).mkdir()
        seconds(checkout, "-c", PLAY, folder / name, name, MISSIONS, ACTIONS)
    linked, separate = (sorted((folder / name).glob("*.jsonl")) for name in ("linked", "separate"))
    jobs = {"open all": (["-c", OPEN, *linked], ["-c", OPEN, *separate])}
    for ending in ("md", "html"):
        report, out = ["-m", "tracker", "report", "--force"], folder / f"out.{ending}"
        jobs[f"report as {ending}"] = ([*report, linked[-1], out], [*report, *separate, out])
    jobs["show the last"] = (["-m", "tracker", "show", linked[-1]], ["-m", "tracker", "show", separate[-1]])
    for name, (ours, theirs) in jobs.items():
        pairs = [(seconds(HERE, *ours), seconds(baseline, *theirs)) for _ in range(RUNS)]
        campaign, games = (statistics.median(each) for each in zip(*pairs, strict=True))
        print(f"{name}: {campaign:.2f} s against {games:.2f} s, {statistics.median(a / b for a, b in pairs):.2f}x")
    print(f"The last file: {linked[-1].stat().st_size // 1000} KB against {separate[-1].stat().st_size // 1000}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), Path(sys.argv[1]) if sys.argv[1:] else HERE)
