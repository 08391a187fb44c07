"""Launch, action and idle costs of the real program, beside the smallest Textual app. Linux only.

python -m tests.bench.speed
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

import tracker
from tests.table import Table, enter, odds_of, play_at_random
from tests.terminal import HITBOX, Terminal
from tracker.journal.game import Game
from tracker.reports.export import ENDINGS, export_log
from tracker.reports.log import Selection

SMALLEST = (sys.executable, Path(__file__).with_name("smallest_app.py"))
SIZE, LAUNCHES, PRESSES = (120, 40), 15, 60


def patch_up(table, aircraft):
    number = aircraft.number
    table.do(*[f"clear {number} lost"] * ("lost" in aircraft.conditions), f"hits {number} -200")
    table.do(*(f"engine {number} {engine} running" for engine in aircraft.engines_out))
    table.do(*[f"crew {number} pilot ok"] * (aircraft.state_of(aircraft.crew[0]) != "ok"))


def long_game(path, aircraft, actions, name="ploesti-high"):
    """Busy turns of eight hits and four criticals. The lost are patched up, and so is 11, to be measured on."""
    table, random = Table(path, name), Random(1)
    game = table.game
    table.do("sheet 11 boxes 200", *[f"add 101-{50 + aircraft} b-24"] * (aircraft > 50))
    numbers = [number for number in game._ledger.state.aircraft if number != 11 and not 80 < number < 100]
    while (done := len(game._ledger.history.actions)) < actions:
        target = game._ledger.state.aircraft[random.choice(numbers)]
        if "lost" in target.conditions or not target.engines_running:
            patch_up(table, target)
        else:
            by = f" by {11 if target.number > 60 else 86}" if game.rules.book.is_scored else ""
            commands = [f"hits {target.number} 1{by}"] * 8 + [f"crit {target.number}{by}"] * 4 + ["moved", "next"]
            enter(game, commands[done % len(commands)], random)
    patch_up(table, game._ledger.state.aircraft[11])
    game.close()
    return path


def short_game(path, name):
    table = Table(path, name)
    play_at_random(table.game, 1, 100)
    table.game.close()
    return path


def launch(command, first_paint):
    with Terminal(*command, size=SIZE) as terminal:
        return terminal.wait_for_bytes(first_paint) - terminal.started


def key_to_paint(terminal, before, key, painted):
    terminal.send(before)
    terminal.drain(0.04)
    start, pressed = len(terminal.raw), time.perf_counter()
    terminal.send(key)
    return terminal.wait_for_bytes(painted.encode(), start) - pressed


def cpu_seconds(pid):
    return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def peak_megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1000


def idle_share(terminal):
    terminal.drain(1)
    before = cpu_seconds(terminal.process.pid)
    time.sleep(4)
    return (cpu_seconds(terminal.process.pid) - before) / 4


def in_play(path):
    """The median from Enter to the painted result, beside the smallest app's key to paint; memory; idle CPU."""
    with Terminal(*HITBOX, "play", path, size=SIZE) as ours, Terminal(*SMALLEST, size=SIZE) as floor:
        ours.wait_for_bytes(b"Dice log")
        floor.wait_for_bytes(b"ready")
        ours.drain(1)
        actions, keys = [], []
        for count in range(1, PRESSES + 1):
            actions.append(key_to_paint(ours, "11h1", "⏎", f"{count}/200 boxes"))
            keys.append(key_to_paint(floor, "", "ab"[count % 2], f"pressed-{'ab'[count % 2]}"))
        return median(actions), median(keys), peak_megabytes(ours.process.pid), idle_share(ours)


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def launches(label, path):
    pairs = [(launch((*HITBOX, "play", path), b"Dice log"), launch(SMALLEST, b"ready")) for _ in range(LAUNCHES)]
    ours, floor = (median(times) for times in zip(*pairs, strict=True))
    # Pair by pair, because a shared machine changes speed from one second to the next.
    ratio = median(one / other for one, other in pairs)
    print(f"{label}, {path.stat().st_size / 1e6:.1f} MB:")
    print(f"  launch {ours * 1000:.0f} ms, {ratio:.2f}x the floor's {floor * 1000:.0f} ms")


def screens(games):
    for label, path in games.items():
        launches(label, path)
        action, key, megabytes, idle = in_play(path)
        print(f"  action {action * 1000:.1f} ms, {action / key:.1f}x the floor's {key * 1000:.1f} ms")
        print(f"  memory {megabytes:.0f} MB, idle CPU {idle:.2%}")


def command_line(path):
    commands = (
        (*HITBOX, "do", path, "hits 12 1"),
        (sys.executable, "-c", "import textual"),
        (sys.executable, "-c", "import textual.app"),
    )
    runs = [
        [timed(lambda each=each: subprocess.run(each, check=True, capture_output=True)) for each in commands]
        for _ in range(21)
    ]
    do, textual, app = (median(times) * 1000 for times in zip(*runs, strict=True))
    print(f"hitbox do {do:.0f} ms; import textual {textual:.0f} ms; import textual.app {app:.0f} ms")


def watching(path):
    with Terminal(*HITBOX, "watch", path, size=SIZE) as terminal, Game(path, write=True) as game:
        terminal.wait_for_bytes(b"Latest rolls")
        delays = []
        for count in range(20):
            time.sleep(count / 100)
            started = time.perf_counter()
            game.run(f"note watched-{count}")
            delays.append(terminal.wait_for_bytes(f"watched-{count}".encode()) - started)
        print(f"watch follows within {max(delays) * 1000:.0f} ms, idle CPU {idle_share(terminal):.2%}")
        view = game.view()
        times = {
            ending: timed(lambda ending=ending: export_log(view, path.with_name(f"out{ending}"), Selection()))
            for ending in ENDINGS
        }
        print("exports of 5,000 actions:", ", ".join(f"{ending} {seconds:.2f} s" for ending, seconds in times.items()))


def correcting(path):
    """The first of its actions that is a hit: one more box, and then on another aircraft."""
    with Game(path, write=True) as game:
        first = next(each for each in game.view().log() if each.command.startswith("hits"))
        for command in (first.command.removesuffix("1") + "2", "hits 11 1"):
            size = path.stat().st_size
            seconds = timed(lambda command=command: game.run(f"amend {first.id} {command}"))
            print(f"'{first.command}' of 5,000 to '{command}': {seconds:.2f} s, {path.stat().st_size - size:,} bytes")
            game.run("undo")


def correcting_every_aircraft(path):
    """An early change to 480 bombers' sheets, beside the cost of playing the 1,000 actions that follow it."""
    table, random = Table(path, "ploesti-high", dice="app", seed=1), Random(1)
    table.do("add 101-550 b-24", "sheet b-24 boxes 50")
    bombers = [each.number for each in table.game.view().state.roster if each.type == "b-24"]
    turn = ["hits {} 1"] * 8 + ["flak {} 5"] * 2 + ["name 67 Wolf {}", "next"]
    commands = [turn[at % len(turn)].format(random.choice(bombers)) for at in range(1_000)]
    playing = timed(lambda: table.do(*commands))
    seconds = timed(lambda: table.do("amend 2 sheet b-24 boxes 60"))
    print(f"'sheet b-24 boxes 60' before 1,000 actions: {seconds:.2f} s, {seconds / playing:.1f}x playing them")
    table.game.close()


def playtesting(path):
    """From a key to its paint, while a playtest has every core."""
    with Terminal(*HITBOX, "play", path, size=SIZE) as terminal:
        terminal.wait_for_bytes(b"Dice log")
        terminal.send("%\x1b[A999999⏎⏎")
        terminal.wait_for_bytes(b"Esc stops here")
        steps = [("\x1b[C", "in 5 passes"), ("\x1b[D", "in 4 passes")] * (PRESSES // 2)
        times = [key_to_paint(terminal, "", key, painted) for key, painted in steps]
        print(f"a key during a playtest: {median(times) * 1000:.0f} ms, slowest {max(times) * 1000:.0f} ms")


def chances(folder):
    raid, orks = Table(folder / "odds.jsonl", "ploesti-high"), Table(folder / "orks.jsonl", "waagh")
    raid.do("mark 12 burning")
    orks.do("add 1 goffs", "add 2 goffs", "start with 6 6 1 1", "next with 1 1", "move 1 slow with 1 1 1")
    questions = {"crit 11": raid, "fire 12": raid, "shoot 2 1": orks, "shoot 1 2": orks}
    times = {text: timed(lambda text=text, table=table: odds_of(table.game, text)) for text, table in questions.items()}
    print("odds:", ", ".join(f"{text} {seconds * 1000:.0f} ms" for text, seconds in times.items()))


def main():
    # As an install does. Without it, an editable install may compile every module at every launch.
    compileall.compile_dir(Path(tracker.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["HITBOX_HOME"] = name
        sizes = [(50, 1), (50, 500), (50, 5_000), *[(500, 5_000), (500, 50_000)] * ("--quick" not in sys.argv)]
        games = {f"{a} aircraft, {n:,} actions": long_game(folder / f"{a}-{n}.jsonl", a, n) for a, n in sizes}
        games["with points, 500 actions"] = long_game(folder / "points.jsonl", 50, 500, "ploesti-refineries")
        screens(games)
        for game in ("waagh", "ploesti-raid"):
            launches(game, short_game(folder / f"{game}.jsonl", game))
        command_line(folder / "50-1.jsonl")
        watching(folder / "50-5000.jsonl")
        correcting(folder / "50-5000.jsonl")
        correcting_every_aircraft(folder / "sheets.jsonl")
        chances(folder)
        playtesting(folder / "50-1.jsonl")


if __name__ == "__main__":
    main()
