"""What other programs, drives and endings do to a game that is open."""

import errno
import os
import signal
import stat
import sys
from pathlib import Path
from types import SimpleNamespace

import filelock
import pytest

from tests.keyboard import Keyboard
from tests.terminal import HITBOX, Terminal
from tracker.journal import store
from tracker.journal.creation import create_game
from tracker.journal.game import Game
from tracker.model.errors import Refusal


def swap_one_byte(path, at):
    """As a sync folder does it: the same size, and the same time."""
    was, data = path.stat(), bytearray(path.read_bytes())
    data[at] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns))


def roll_back(path):
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))


MISHAPS = {
    "deleted": Path.unlink,
    "moved": lambda path: path.rename(path.with_suffix(".old")),
    "emptied": lambda path: path.write_bytes(b""),
    "rolled back": roll_back,
    "changed at the start": lambda path: swap_one_byte(path, 60),
    "changed in the middle": lambda path: swap_one_byte(path, path.stat().st_size // 2),
    "changed at the end": lambda path: swap_one_byte(path, -1),
}
mishaps = pytest.mark.parametrize("mishap", MISHAPS.values(), ids=MISHAPS)


@pytest.fixture
def table(new):
    return new("blue-sky", "add 1 b-24", "hits 1 3")


def hits(path):
    return Game(path)._ledger.state.aircraft[1].hits


def rescued(home):
    return [hits(path) for path in sorted(home.glob("games/*.jsonl"))]


def content(path):
    return path.read_bytes() if path.exists() else None


@mishaps
def test_a_changed_file_is_left_alone_and_the_game_is_kept_at_closing(table, mishap, home, capsys):
    mishap(table.path)
    theirs = content(table.path)
    table.do("hits 1 1")
    assert "its file" in table.game.store.problem
    table.game.close()
    table.game.close()
    assert (content(table.path), rescued(home)) == (theirs, [4])
    assert capsys.readouterr().err.count(str(home / "games" / "game-0-rescued.jsonl")) == 1


@mishaps
@pytest.mark.parametrize("key", ["q", "ctrl+c"])
def test_quitting_notices_with_no_action_since(table, mishap, key, home):
    board = Keyboard(table.game)
    mishap(table.path)
    board.session.press(key)
    assert (board.session.has_quit, "NOT SAVED" in board.screen()) == (False, True)
    assert (board.type("y").session.has_quit, rescued(home)) == (True, [3])


def test_a_change_far_into_a_long_file_is_noticed(table):
    table.do(*[f"note {'x' * 1900}"] * 40)
    assert table.game.store.secure()
    swap_one_byte(table.path, 70_000)
    assert not table.game.store.secure()


def test_another_game_is_not_opened_over_an_unsaved_one(table):
    board = Keyboard(table.game).type("G")
    table.path.unlink()
    assert "NOT SAVED" in board.type("w⏎").screen()
    assert board.session.game is table.game


def test_a_deleted_file_is_offered_its_old_place(table):
    board = Keyboard(table.game)
    table.path.unlink()
    assert board.type("qW⏎q").session.has_quit
    assert hits(table.path) == 3


def test_a_file_that_comes_back_takes_what_was_waiting(table, home):
    away = table.path.rename("away")
    table.do("hits 1 1")
    away.rename(table.path)
    table.game.close()
    assert (hits(table.path), rescued(home)) == (4, [])


def test_a_file_that_comes_back_is_saved_again(table):
    away = table.path.rename("away")
    assert not table.game.store.secure()
    away.rename(table.path)
    assert (table.game.store.secure(), table.game.store.problem) == (True, "")


def test_a_second_rescue_does_not_replace_the_first(table, home):
    table.path.unlink()
    table.game.close()
    first = home / "games" / "game-0-rescued.jsonl"
    with Game(first, write=True) as game:
        kept = first.read_bytes()
        game.run("hits 1 1")
        first.write_bytes(kept)
    assert (hits(first), hits(first.with_stem("game-0-rescued-2"))) == (3, 4)


def test_with_no_games_folder_the_copy_goes_beside_the_game(table, home):
    home.write_text("not a folder")
    table.path.unlink()
    table.game.close()
    assert hits(table.path.with_stem("game-0-rescued")) == 3


def test_with_nowhere_to_save_only_a_key_of_its_own_loses_the_game(table, monkeypatch):
    def refuse(*_):
        raise Refusal("No space left.")

    board = Keyboard(table.game)
    table.path.unlink()
    monkeypatch.setattr(store, "write_whole", refuse)
    assert not board.type("qyyy").session.has_quit
    assert board.type("⌫qyL").session.has_quit


def test_a_reader_makes_no_copy(table, home):
    table.game.close()
    with Game(table.path):
        table.path.unlink()
    assert rescued(home) == []


def test_a_torn_line_longer_than_the_next_one_leaves_nothing_behind(table):
    table.do(f"note {'x' * 1500}")
    table.game.close()
    table.path.write_bytes(table.path.read_bytes()[:-100])
    table.reopened().do("hits 1 1")
    assert b"xxx" not in table.path.read_bytes()
    assert (hits(table.path), table.game.store.warning) == (4, "")


def test_a_drive_with_no_locks_saves_warns_once_and_notices_a_second_writer(table, monkeypatch, home):
    def no_locks(*_, **__):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(filelock, "lock_descriptor", no_locks)
    board = Keyboard(table.reopened().game)
    assert "no locks" in board.screen()
    with Game(table.path, write=True) as second:
        assert "no locks" not in board.type("1h1⏎").screen()
        second.run("hits 1 5")
        assert "another program has added" in second.store.problem
    assert (table.game.store.problem, hits(table.path), rescued(home)) == ("", 4, [8])


@pytest.fixture
def synced(monkeypatch):
    """The size of each file as it was synced, or "folder"."""
    sizes = []

    def note(descriptor):
        found = os.fstat(descriptor)
        sizes.append("folder" if stat.S_ISDIR(found.st_mode) else found.st_size)

    monkeypatch.setattr("tracker.files.disk.sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(os, "fsync", note)
    return sizes


def test_an_action_is_synced_whole_before_it_returns(table, synced):
    table.do("hits 1 1")
    assert synced == [table.path.stat().st_size]


def test_a_new_file_is_synced_and_then_its_folder(synced):
    create_game("waagh", path := Path("new.jsonl"))
    assert synced == ([path.stat().st_size] if os.name == "nt" else [path.stat().st_size, "folder"])


@pytest.mark.parametrize(("code", "problem"), [(errno.EIO, "cause"), (errno.EINVAL, "")], ids=["fault", "not offered"])
def test_a_failed_sync_is_not_called_saved_unless_the_drive_has_none(table, synced, monkeypatch, code, problem):
    def fail(_descriptor):
        raise OSError(code, "Cause")

    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", fail)
        table.do("hits 1 1")
    assert table.game.store.problem == problem


@pytest.mark.parametrize("is_offered", [True, False])
def test_macos_syncs_through_the_drives_cache_where_it_can(table, synced, monkeypatch, is_offered):
    def fcntl(_descriptor, command):
        if not is_offered:
            raise OSError(errno.ENOTSUP, "Operation not supported")
        synced.append(command)

    with monkeypatch.context() as patched:
        patched.setattr("tracker.files.disk.sys", SimpleNamespace(platform="darwin"))
        patched.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC="full"))
        table.do("hits 1 1")
    assert synced == ["full" if is_offered else table.path.stat().st_size]


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_in_a_terminal_keeps_a_deleted_game(table, name, home):
    table.game.close()
    with Terminal(*HITBOX, "play", table.path) as terminal:
        terminal.wait_for("saved")
        table.path.unlink()
        terminal.process.send_signal(getattr(signal, name))
        terminal.wait_for_exit()
        assert b"game-0-rescued.jsonl" in terminal.raw or name == "SIGHUP"
    assert rescued(home) == [3]
