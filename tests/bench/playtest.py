"""A playtest's speed against an earlier checkout's engine, and its memory: python -m tests.bench.playtest CHECKOUT

The earlier engine has no playtest, so it is given the very commands and dice of fights that this one chose. It pays
for no choosing, no rolling, no leaving and no tally, and the playtest pays for them all and for starting its processes.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from unittest.mock import patch

from tracker.journal.creation import create_game
from tracker.playtest import fight
from tracker.playtest.assumptions import Assumptions
from tracker.playtest.plan import of_a_new_game

HERE = Path(__file__).parent.parent.parent
RECORDED, RUNS, ROUNDS = 100, 1_000, 7

# It runs in either checkout.
REPLAY = """
import gc, json, sys, time
from pathlib import Path
from tracker.journal.creation import create_game
from tracker.journal.game import Game
try:
    from tracker.engine.needs import Given
    from tracker.engine.odds import exact
    from tracker.engine.resolve import resolve
    odds = lambda: exact.answer(game.rules, game.view().state, "crit 25")
except ImportError:
    from tracker.reports.odds import answer
    from tracker.rules.needs import Given
    from tracker.rules.resolve import resolve
    odds = lambda: answer(game.view(), "crit 25")
gc.set_threshold(50_000)
path = Path(sys.argv[2])
path.unlink(missing_ok=True)
create_game("ploesti-high", path)
game, fights, spent, shots = Game(path), json.loads(Path(sys.argv[1]).read_text()), {"shoot": 0, "next": 0}, 0
for actions, hits in fights:
    state = game.view().state
    for text, answers in actions:
        command, given = game.read(text)[0], iter([Given(each, True) for each in answers])
        began = time.perf_counter()
        state = resolve(game.rules, state, command, lambda need: next(given)).state
        spent[text.split()[0]] += time.perf_counter() - began
        shots += text != "next"
    assert sum(each.hits for each in state.roster) == hits, "the two engines differ"
began = time.perf_counter()
odds()
print(json.dumps([spent["shoot"] / shots, sum(spent.values()) / len(fights), time.perf_counter() - began]))
"""


def recorded_fights():
    pilot = of_a_new_game(partial(create_game, "ploesti-high")).pilot(Assumptions(passes=(4,)))
    fights, resolve = [], fight.resolve

    def recording(rules, state, command, supplier):
        done = resolve(rules, state, command, supplier)
        if command.word() in ("shoot", "next"):
            actions.append((str(command), [each.value for each in done.answers]))
        return done

    with patch.object(fight, "resolve", recording):
        for run in range(RECORDED):
            actions = []
            ((_, ending),) = pilot.endings(1, run)
            fights.append((actions, sum(each.hits for each in ending.state.roster)))
    return fights


def playtest(*arguments):
    """Its seconds, and the sum in MB of the peak sizes of its processes."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "tracker", "playtest", "--json", "--seed", "1", *map(str, arguments)]
    process, peaks = subprocess.Popen(command, cwd=HERE, stdout=subprocess.DEVNULL), {}
    while process.poll() is None:
        with suppress(OSError, TypeError):
            for pid in (process.pid, *Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()):
                peaks[pid] = int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
    assert process.returncode == 0
    return time.perf_counter() - began, sum(peaks.values()) / 1024


def main(folder, baseline):
    os.environ["HITBOX_HOME"] = str(folder / "home")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    fights = recorded_fights()
    (folder / "fights.json").write_text(json.dumps(fights))
    print(f"A fight has {statistics.mean(len(actions) for actions, _ in fights):.0f} actions.")

    def replay(checkout):
        command = [sys.executable, "-c", REPLAY, folder / "fights.json", folder / "game.jsonl"]
        return json.loads(subprocess.run(command, cwd=checkout, check=True, stdout=subprocess.PIPE).stdout)

    rounds = []
    for _ in range(ROUNDS):
        then, now = replay(baseline), replay(HERE)
        pooled = playtest("ploesti-high", "--passes", 4, "--runs", RUNS, "--cores", 2)[0] / RUNS
        rounds.append([*zip(then, now, strict=True), (then[1], pooled)])
    names = ("a shot", "a fight in the engine", "a critical hit's odds", "a fight of a playtest on two cores")
    for name, pairs in zip(names, zip(*rounds, strict=True), strict=True):
        then, now = (statistics.median(each) * 1000 for each in zip(*pairs, strict=True))
        ratios = sorted(before / after for before, after in pairs)
        spread = f"{statistics.median(ratios):.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(f"{name}: {then:.2f} ms then, {now:.2f} ms now, {spread}")
    for game, passes, few, many in (("ploesti-refineries", 2, 200, 4_000), ("breaking-point", 4, 2_000, 40_000)):
        sizes = [playtest(game, "--passes", passes, "--runs", runs)[1] for runs in (few, many)]
        print(f"{game}: {sizes[0]:.1f} MB at {few:,} runs, {sizes[1]:.1f} MB at {many:,}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), Path(sys.argv[1]))
