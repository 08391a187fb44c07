import json
import re
import socket
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from tests.table import AXIS_PLAN, US_PLAN
from tests.web.party import Handset, merged, next_event, wait_until

HITBOX = (sys.executable, "-m", "tracker")
LOCAL = ("--host", "127.0.0.1", "--port")


def hitbox(*arguments):
    return subprocess.run([*HITBOX, *map(str, arguments)], capture_output=True, text=True, encoding="utf-8", input="")


@contextmanager
def serving(path):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*HITBOX, "serve", str(path), *LOCAL, "0"], text=True, **pipes) as process:
        try:
            yield Handset(process.stdout.readline().strip())
        finally:
            process.kill()


def test_serve_follows_the_file_and_only_reads(new):
    table = new("ploesti-raid", "route 2")
    with serving(table.path) as browser, closing(browser.open("GET", "events")) as stream:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\w{16}/", browser.link)
        assert "seats" not in merged(next_event(stream))
        table.do("name 11 Zoë")
        assert browser.fetch("GET", "state.json")[1] == hitbox("show", table.path, "--json").stdout
        assert merged(next_event(stream))["table"][0][1][0]["name"] == "Zoë"
        assert browser.fetch("POST", "join", json.dumps({"seat": "side:US"}))[0] == 405
        table.game.close()
        table.path.unlink()
        assert "cannot be read" in browser.state["notice"]


def test_serves_page_goes_on_to_the_sequel_and_its_json_stays_that_of_the_named_file(new):
    raid = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 1", "exit 11 M5")
    with serving(raid.path) as browser:
        new("ploesti-low", from_raid=raid.path)
        wait_until(lambda: browser.state["title"] == "Ploesti, low level")
        assert browser.fetch("GET", "state.json")[1] == hitbox("show", raid.path, "--json").stdout
        raid.do("hits 12 2")
        assert browser.fetch("GET", "state.json")[1] == hitbox("show", raid.path, "--json").stdout


def test_serve_says_that_its_port_is_in_use(new):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        done = hitbox("serve", new("waagh").path, *LOCAL, port)
    assert (done.returncode, done.stderr) == (
        1,
        f"Port {port} is in use by another program: give another with --port.\n",
    )


def test_a_game_without_phones_imports_nothing_of_theirs(new):
    table = new("ploesti-high")
    table.game.close()
    script = f"""
import asyncio, sys
from pathlib import Path
import tracker.cli
from tracker.journal.game import Game
from tracker.ui import app

async def play(tracker):
    async with tracker.run_test() as pilot:
        await pilot.press(*"25h2", "enter", "=", "escape", "?")
    print(len(tracker.scene.view.log()))

app._run = lambda tracker: asyncio.run(play(tracker))
app.run_tracker(Game(Path({str(table.path)!r}), write=True))
theirs = ("aiohttp", "segno", "ifaddr", "tracker.web", "tracker.ui.entry.phone_host")
print([name for name in sys.modules if name.startswith(theirs)])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, input="")
    assert done.stdout.split() == ["1", "[]"], done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
def test_a_kill_with_requests_in_flight_loses_none_that_was_done_and_repeats_none(tmp_path):
    from tests.web.kills import kill_with_requests_in_flight

    counts = kill_with_requests_in_flight(tmp_path, seed=1, kills=2)
    assert counts["shown as done"] > 0
    assert (counts["lost"], counts["applied twice"], counts["never applied"]) == (0, 0, 0)
