"""The real program, in a pseudo-terminal."""

import os
import re
import signal

import pytest

from tests.kills import kill_during_play
from tests.terminal import HITBOX, Terminal
from tracker.journal.game import Game

termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminals of this kind")


@pytest.fixture
def path(new):
    table = new("ploesti-high")
    table.game.close()
    return table.path


def commands(path):
    return [
        " ".join([each.command, *(answer.value for answer in each.answers)])
        for each in Game(path)._ledger.history.actions
    ]


def test_a_burst_of_keys_in_a_single_write(path):
    with Terminal(*HITBOX, "play", path) as terminal:
        terminal.wait_for("Dice log")
        terminal.send("25c17⏎3⏎31h2⏎12rAnn [/b]⏎l/hit⏎q" + "41h1⏎u" * 20 + "42c11⏎n1⏎q")
        assert terminal.wait_for_exit() == 0
    assert commands(path) == ["crit 25 17 3", "hits 31 2", "name 12 Ann [/b]", "crit 42 11", "next 1"]


def test_escape_with_a_key_on_its_heels_and_a_paste(path):
    with Terminal(*HITBOX, "play", path) as terminal:
        terminal.wait_for("Dice log")
        terminal.send("11c\x1b25h1⏎c\x1bh2⏎o\x1b31h3⏎c\x1bkburning⏎h9\x1b⏎o\x1b[200~qq\r£\x1b[201~⏎")
        terminal.wait_for("T1  qq")
    assert commands(path) == ["hits 25 1", "hits 25 2", "hits 31 3", "mark 31 burning", "note qq £"]


@pytest.mark.parametrize("ending", ["ctrl-c", "terminate"])
def test_being_stopped_loses_nothing_and_restores_the_terminal(path, ending):
    with Terminal(*HITBOX, "play", path) as terminal:
        terminal.wait_for("Dice log")
        terminal.send("25h2⏎c19⏎")
        terminal.wait_for("4/24")
        terminal.send("\x03") if ending == "ctrl-c" else terminal.process.send_signal(signal.SIGTERM)
        terminal.wait_for_exit()
        assert termios.tcgetattr(terminal.slave) == terminal.modes_before
        assert b"\x1b[?1049l" in terminal.raw
        assert b"Traceback" not in terminal.raw
    assert (commands(path), str(Game(path).waiting()[0].command)) == (["hits 25 2"], "crit 25")


def test_a_closed_terminal_ends_the_program_and_frees_the_game(path):
    with Terminal(*HITBOX, "play", path) as terminal:
        terminal.wait_for("Dice log")
        terminal.send("25h2⏎")
        terminal.wait_for("takes 2 hits")
        os.close(terminal.master)
        terminal.master = -1
        terminal.process.send_signal(signal.SIGHUP)
        terminal.process.wait(30)
    with Game(path, write=True) as game:
        assert game._ledger.state.aircraft[25].hits == 2


def test_a_playtest_runs_in_other_processes_while_the_keys_work_and_ends_with_the_program(path):
    with Terminal(*HITBOX, "play", path) as terminal:
        terminal.wait_for("Dice log")
        terminal.send("%\x1b[A999999⏎⏎")
        terminal.wait_for("of 999,999 fights. Esc stops here.")
        terminal.send("25h2⏎")
        terminal.wait_for("takes 2 hits")
        terminal.send("%⏎")
        terminal.wait_for("Esc stops here.")
        terminal.send("\x03")
        assert terminal.wait_for_exit() == 0
        assert b"Traceback" not in terminal.raw
    assert commands(path) == ["hits 25 2"]


def test_watch_follows_the_referee(new):
    table = new("ploesti-high")
    with Terminal(*HITBOX, "watch", table.path) as terminal:
        terminal.wait_for("No damage yet")
        table.do("crit 25 with 11")
        terminal.wait_for("25: burning")
        table.do("undo")
        terminal.wait_for("No damage yet")


@pytest.mark.parametrize("seed", range(4))
def test_every_painted_action_survives_a_kill(path, seed):
    painted, saved = kill_during_play(path, seed)
    assert painted
    assert painted <= saved


@pytest.mark.parametrize("no_color", [False, True])
def test_no_color_leaves_only_greys(path, monkeypatch, no_color):
    monkeypatch.delenv("NO_COLOR", raising=False)
    if no_color:
        monkeypatch.setenv("NO_COLOR", "1")
    with Terminal(*HITBOX, "play", path) as terminal:
        terminal.wait_for("Dice log")
        colours = re.findall(rb"[34]8;2;(\d+);(\d+);(\d+)", terminal.raw)
    assert any(len(set(colour)) > 1 for colour in colours) is not no_color
