import gc
import os
import signal
import sys
from functools import cache
from itertools import count
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

from tests.table import Table
from tracker.engine.rules import read_rules
from tracker.files.paths import tables_folder
from tracker.journal import creation
from tracker.playtest.tally import play_runs
from tracker.ui.pages import playtest

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=3000)
settings.load_profile(os.environ.get("HITBOX_FUZZ", "quick"))

# Many tests start the program, which would otherwise compile all of its source each time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

if sys.platform == "win32":
    import _winapi

    # Calling it ends the process under wine 8. Without it, shutil.copy2 and copytree do the copying themselves.
    vars(_winapi).pop("CopyFile2", None)
else:
    # Under nohup or & these are ignored, which the programs that tests signal would inherit. A handler they do not.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


def pytest_xdist_auto_num_workers():
    """One more than the cores, since the browser's and the terminal's tests mostly wait."""
    return min((os.cpu_count() or 1) + 1, 6)


def pytest_collection_finish():
    """As the program does. Otherwise every test module is searched for garbage again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def shipped_rules_are_read_once():
    """Reading and checking them is most of what starting a game costs. A club's file is read afresh."""
    shipped = cache(read_rules)
    with patch.object(
        creation, "read_rules", lambda path: (shipped if path.parent == tables_folder() else read_rules)(path)
    ):
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own games or settings, or opens a port to the network."""
    monkeypatch.setenv("HITBOX_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HITBOX_HOST", "127.0.0.1")
    monkeypatch.setenv("HITBOX_SIGNS", "full")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def short_playtests(monkeypatch):
    """Tests that press keys at random begin some. Those of the real program in a terminal are left as they are."""
    monkeypatch.setattr(playtest, "RUNS", 1)
    monkeypatch.setattr(playtest, "batches", lambda pilot, seed, _: (play_runs(pilot, seed, range(1)) for _ in "1"))


@pytest.fixture
def new(tmp_path):
    tables, numbers = [], count()

    def start(game, *commands, **options):
        tables.append(Table(tmp_path / f"game-{next(numbers)}.jsonl", game, **options))
        tables[-1].do(*commands)
        return tables[-1]

    yield start
    for table in tables:
        table.game.close()
