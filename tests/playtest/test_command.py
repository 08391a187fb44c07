"""`hitbox playtest`, with its real processes."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from tests.playtest.test_fights import DUEL, KILL_OR_LOSE, played, scenario
from tracker.cli import hitbox
from tracker.journal.creation import create_game
from tracker.model.errors import Refusal
from tracker.playtest.assumptions import Assumptions
from tracker.playtest.findings import Findings
from tracker.playtest.page import playtest_page
from tracker.playtest.plan import Playtest, of_a_new_game
from tracker.playtest.pool import batches
from tracker.playtest.terminal import answer_lines

COMMAND = [sys.executable, "-m", "tracker", "playtest"]


def run(*arguments):
    return CliRunner().invoke(hitbox, ["playtest", *map(str, arguments)], catch_exceptions=False).stdout


def test_a_seed_gives_the_same_answer_on_any_number_of_cores():
    asked = [*COMMAND, "breaking-point", "--runs", "90", "--seed", "7", "--json", "--attacks", "concentrated"]
    one, three = (subprocess.run([*asked, "--cores", each], capture_output=True, check=True) for each in "13")
    assert (one.stdout, one.stderr) == (three.stdout, b"")
    answer = json.loads(one.stdout)
    assert (answer["runs"], [each["passes"] for each in answer["curve"]]) == (90, [*range(1, 9)])


def test_an_answer_so_far_is_that_of_fewer_runs():
    subject = of_a_new_game(partial(create_game, "breaking-point"))
    test = Playtest(subject, Assumptions(), 10**6, seed=1)
    with closing(batches(test.pilot, 1, test.runs, 2)) as results:
        for batch in islice(results, 3):
            test.add(batch)
    assert Findings(test).as_json() == Findings(played(subject, test.played, **Assumptions()._asdict())).as_json()
    assert f"{test.played} of 1,000,000 fights" in Findings(test).summary


def test_a_game_file_under_any_name_is_left_as_it_is_and_the_page_is_written(new):
    table = new(scenario(DUEL, KILL_OR_LOSE, "turns = 3"), "next")
    Path("saved.game").write_bytes(saved := table.path.read_bytes())
    told = " ".join(run("saved.game", "--runs", 4, "--range", 1, "--seed", 3, "--html", "out.html").split())
    assert "4 fights, scattered attacks, range 1, return fire 2, seed 3" in told
    assert "It favours RAF at 1-2 passes." in told
    assert "go on from turn 2" in told
    assert "leaves time for 2 passes" in told
    assert Path("saved.game").read_bytes() == saved
    assert "RAF: 100% (51-100)" in Path("out.html").read_text("utf-8")


def test_a_ruling_sets_a_switch():
    answer = json.loads(run("ploesti-raid", "--ruling", "bombers-to-win=31", "--runs", 1, "--passes", 0, "--json"))
    assert answer["curve"][0]["wins"] == {"us": 0, "axis": 1}


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("waagh", r"^WAAGH! Air Ace cannot be playtested, [^.]+\.$"),
        ("blue-sky", "no aircraft"),
        ("ploesty-raid", "Did you mean 'ploesti-raid'"),
        ("missing.jsonl", "missing.jsonl"),
        ("dawn-duel --passes 8-1", "The passes must be a number or a run from 0 to 50"),
        ("dawn-duel --passes 51", "The passes must"),
        ("dawn-duel --passes 16-20", "leaves time for 15 passes, not 16-20"),
        ("dawn-duel --range 0", "The range must"),
        ("dawn-duel --range 6-9", "No fighter's gun reaches a range of 6-9"),
        ("dawn-duel --return-fire many", "The return fire must"),
        ("dawn-duel --runs 0", "The runs must"),
        ("dawn-duel --html out.txt", "ends in .html"),
        ("dawn-duel --html nowhere/out.html", "no folder nowhere"),
        ("dawn-duel --like missing.jsonl", "missing.jsonl"),
    ],
)
def test_what_cannot_be_played_is_refused_before_any_fight(arguments, reason):
    with pytest.raises(Refusal, match=reason):
        run(*arguments.split())


@pytest.mark.parametrize(
    ("roster", "reason"),
    [
        (DUEL.replace('"Axis"', '"RAF"'), "needs two sides"),
        (DUEL.replace("dart", "barge"), "Nothing here would attack"),
    ],
)
def test_a_scenario_with_no_fight_in_it_is_refused(roster, reason):
    with pytest.raises(Refusal, match=reason):
        run(scenario(roster))


def test_a_name_stays_text_on_the_page_and_the_chart_has_a_point_for_each_pass():
    rules = scenario(DUEL.replace("Axis", "<b>x</b>"), KILL_OR_LOSE.replace("Axis", "<b>x</b>"))
    page = BeautifulSoup(playtest_page(played(rules, 4, passes=(0, 1), ranges=(1,))), "html.parser")
    assert [each.text for each in page.select(".key")] == ["RAF", "<b>x</b>"]
    # From no chance to a certainty, with the axis pointing down.
    assert [each["cy"] for each in page.select(".side-0 circle")] == ["255.0", "15.0"]


@pytest.mark.parametrize("sides", [2, 3, 7])
def test_the_tables_fit_a_narrow_terminal_however_many_sides_there_are(sides):
    units = (f'u{at} = {{ type = "dart", numbers = "{at + 1}", side = "{"飛" * 30}{at}" }}\n' for at in range(sides))
    test = played(scenario("[roster]\n", *units, KILL_OR_LOSE.partition("[victory]")[0]), 9, passes=(1, 2))
    lines = ["".join(text for text, _ in line) for line in answer_lines(Findings(test), 76)]
    rows = [each for each in lines if each.startswith(("Passes", "▶", "   2"))]
    assert max(len(each) + each.count("飛") for each in rows) <= 76
    assert sum(each.count("▒") > 0 for each in rows) >= 2


def workers_of(pid):
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [each for each in children if b"spawn_main" in Path(f"/proc/{each}/cmdline").read_bytes()]


def wait_until(test):
    for _ in range(1200):
        if test():
            return
        time.sleep(0.05)
    pytest.fail("It never came about.")


def has_ended(pid):
    try:
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


@pytest.mark.skipif(sys.platform != "linux", reason="It finds the workers in /proc.")
@pytest.mark.parametrize("way", ["ctrl+c", "kill", "kill a worker"])
def test_however_it_is_stopped_there_is_no_traceback_and_no_worker_is_left(way, request):
    asked = [*COMMAND, "dawn-duel", "--runs", "1000000", "--cores", "2", "--json"]
    process = subprocess.Popen(asked, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True)
    request.addfinalizer(process.kill)
    wait_until(lambda: len(workers_of(process.pid)) == 2)
    workers = workers_of(process.pid)
    if way == "ctrl+c":
        os.killpg(process.pid, signal.SIGINT)
    else:
        # Each has begun its work once it has a second thread.
        wait_until(lambda: all(len(list(Path(f"/proc/{each}/task").iterdir())) > 1 for each in workers))
        os.kill(process.pid if way == "kill" else int(workers[0]), signal.SIGKILL)
    out, errors = process.communicate(timeout=60)
    wait_until(lambda: all(map(has_ended, workers)))
    assert b"Traceback" not in errors
    if way == "ctrl+c":
        assert b"before any fight" in errors or json.loads(out)["runs"] < 10**6
    assert (b"ended from outside" in errors) == (way == "kill a worker")


INTERRUPTED = """
import os, signal, threading, time
from tracker.cli import main

def wait_for(name):
    while not os.path.exists(name):
        time.sleep(0.05)

def press_ctrl_c():
    wait_for("starting")
    os.kill(0, signal.CTRL_C_EVENT if os.name == "nt" else signal.SIGINT)
    os.mkdir("pressed")

if __name__ == "__main__":
    threading.Thread(target=press_ctrl_c, daemon=True).start()
    main()
else:
    # A worker imports this as it starts. Windows delivers the signal a moment after it is sent.
    os.mkdir("starting")
    wait_for("pressed")
    time.sleep(0.5)
"""


def test_ctrl_c_while_a_worker_is_starting_prints_no_traceback():
    Path("interrupted.py").write_text(INTERRUPTED)
    asked = [sys.executable, "interrupted.py", "playtest", "dawn-duel", "--runs", "1000000", "--cores", "1", "--json"]
    # Away from pytest's terminal, all of whose processes would get the signal.
    apart = {"creationflags": subprocess.CREATE_NO_WINDOW} if os.name == "nt" else {"start_new_session": True}
    done = subprocess.run(asked, capture_output=True, timeout=60, **apart)
    assert b"Traceback" not in done.stderr
    assert b"before any fight" in done.stderr or json.loads(done.stdout)["runs"] < 10**6
