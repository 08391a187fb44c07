import errno
import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.journal import records, store
from tracker.journal.creation import create_game, recover
from tracker.journal.game import Game
from tracker.journal.store import DamagedFile
from tracker.model import limits
from tracker.model.errors import Refusal


@pytest.fixture
def saved(new):
    table = new("blue-sky", "add 1 b-24 Zoë", "hits 1 1", "hits 1 2", "hits 1 4")
    table.game.close()
    return table.path


def hits(path):
    return Game(path)._ledger.state.aircraft[1].hits


def test_a_file_cut_at_any_byte_opens_with_every_whole_action_and_goes_on(saved):
    data = saved.read_bytes()
    ends = [at for at, byte in enumerate(data) if byte == ord("\n")]
    for cut in range(ends[2], len(data)):
        saved.write_bytes(data[:cut])
        whole = sum(end <= cut for end in ends[2:])
        with Game(saved, write=True) as game:
            assert game._ledger.state.aircraft[1].hits == [1, 3, 7][whole - 1]
            assert ("dropped" in game.store.warning) == (cut not in ends and cut - 1 not in ends)
            if cut % 7 == 0 or cut in ends:
                game.run("hits 1 8")
                assert (hits(saved), Game(saved).store.warning) == ([9, 11, 15][whole - 1], "")


def test_a_file_cut_in_its_first_line_says_so(saved):
    saved.write_bytes(saved.read_bytes()[:500])
    with pytest.raises(Refusal, match="first line"):
        Game(saved)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda line: line.replace(b'"hits":3', b'"hits":9'),
        lambda line: line[:40] + b"\n",
        lambda line: b"",
        lambda line: b"\0" * len(line),
        lambda line: line[:-1],
    ],
    ids=["digit", "cut", "missing", "zeroed", "run together"],
)
def test_damage_in_the_middle_names_the_line_and_offers_the_good_part(saved, spoil, tmp_path):
    lines = saved.read_bytes().splitlines(keepends=True)
    saved.write_bytes(damaged := b"".join([*lines[:3], spoil(lines[3]), *lines[4:]]))
    with pytest.raises(DamagedFile, match="line 4"):
        Game(saved, write=True)
    assert recover(saved, tmp_path / "copy.jsonl") == 4
    assert (hits(tmp_path / "copy.jsonl"), saved.read_bytes()) == (1, damaged)


def test_a_file_that_went_through_an_editor_opens_and_goes_on(saved):
    saved.write_bytes(b"\xef\xbb\xbf" + saved.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    with Game(saved, write=True) as game:
        game.run("hits 1 1")
    assert hits(saved) == 8


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"app":"hitbox","format":4}\n', "format 4"),
        (b"", "empty"),
        (b'{"a":1}\n', "not a Hitbox game"),
        (b"\xff\xfe{\0", "UTF-16"),
    ],
)
def test_other_files_are_refused_by_name(saved, data, cause):
    saved.write_bytes(data)
    with pytest.raises(Refusal, match=cause):
        Game(saved, write=True)
    assert saved.read_bytes() == data


@given(st.data())
def test_no_change_to_a_file_is_misread(saved, tmp_path, data):
    good, path = saved.read_bytes(), tmp_path / "fuzzed.jsonl"
    at = data.draw(st.integers(0, 60) | st.integers(len(good) - 900, len(good)))
    path.write_bytes(good[:at] + data.draw(st.binary(max_size=4)) + good[at + data.draw(st.integers(0, 300)) :])
    try:
        game = Game(path)
    except Refusal:
        return
    commands = [action.command for action in game._ledger.history.actions]
    assert commands == ["add 1 b-24 Zoë", "hits 1 1", "hits 1 2", "hits 1 4"][: len(commands)]


@pytest.mark.parametrize("record", [{"is": "redo"}, {"is": "action", "id": 9, "patch": {"turn": "x"}}])
def test_a_sealed_line_that_makes_no_sense_is_damage(saved, record):
    checksum = int(saved.read_bytes()[-11:-3], 16)
    saved.write_bytes(saved.read_bytes() + records.seal(record, checksum)[0])
    with pytest.raises(DamagedFile):
        Game(saved)


ACTION = {"is": "action", "id": 9, "at": "", "turn": 1, "command": "next", "answers": [], "events": [], "log": []}
NEWER_ACTIONS = [
    *(
        ACTION | more | {"patch": {}}
        for more in (
            {"log": [{"colour": "red"}]},
            {"events": [{"code": "promoted"}]},
            {"events": [{"code": "hit", "points": 1}]},
            {"answers": [[1, "card", 0, "3", False, "deck"]]},
        )
    ),
    {"is": "action", "id": 9, "mission": 2} | ACTION | {"patch": {}},
    *(
        ACTION | {"patch": patch}
        for patch in (
            {"decks": {}},
            {"aircraft": {"1": {"luck": {}}}},
            {"aircraft": {"1": {"crew": [{"seat": "pilot", "medals": 1}]}}},
            {"sheets": {"sub": {"role": "submarine"}}},
        )
    ),
]


@pytest.mark.parametrize(
    "lines",
    [
        [{"is": "magic"}],
        [{"is": "look", "at": "", "text": "", "by": "Ann"}],
        [{"is": "draft", "id": 1, "command": "next", "turn": 1, "answers": [], "deck": 1}],
        [{"is": "correction", "struck": None, "changed": [], "action": NEWER_ACTIONS[4]}],
        *([action] for action in NEWER_ACTIONS),
        *([action, {"is": "undo", "at": ""}] for action in NEWER_ACTIONS),
    ],
)
def test_a_sealed_line_with_an_unknown_field_or_kind_is_from_a_newer_release(saved, lines):
    for line in lines:
        saved.write_bytes(saved.read_bytes() + records.seal(line, int(saved.read_bytes()[-11:-3], 16))[0])
    with pytest.raises(Refusal, match=f"{saved.name} was written by a newer Hitbox. Upgrade it"):
        Game(saved)


@pytest.mark.parametrize("part", [(), ("rules",), ("state",)])
def test_so_is_a_first_line_with_one(saved, part):
    header = json.loads(saved.read_bytes().splitlines()[0])
    del header["crc"]
    (header[part[0]] if part else header)["squadron"] = {}
    saved.write_bytes(records.seal(header, 0)[0])
    with pytest.raises(Refusal, match="newer Hitbox"):
        Game(saved)


def test_so_is_an_early_action_that_is_read_only_when_it_is_shown(saved):
    for line in [NEWER_ACTIONS[0], *(ACTION | {"id": id_, "patch": {}} for id_ in range(10, 99))]:
        saved.write_bytes(saved.read_bytes() + records.seal(line, int(saved.read_bytes()[-11:-3], 16))[0])
    with pytest.raises(Refusal, match="newer Hitbox"):
        Game(saved).view().log()


def test_a_second_writer_is_refused_while_readers_go_on(saved):
    with Game(saved, write=True):
        with pytest.raises(Refusal, match="another Hitbox"):
            Game(saved, write=True)
        assert hits(saved) == 7
    Game(saved, write=True).close()
    assert not list(saved.parent.glob(".*"))


def test_a_full_disk_leaves_no_half_line_and_the_next_action_saves_both(saved, monkeypatch):
    write = os.write

    def fill_up(descriptor, data):
        write(descriptor, data[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    with Game(saved, write=True) as game:
        before = saved.read_bytes()
        with monkeypatch.context() as patched:
            patched.setattr(os, "write", fill_up)
            game.run("hits 1 1")
        assert (game.store.problem, saved.read_bytes()) == ("no space left on device", before)
        game.run("hits 1 1")
        assert (game.store.problem, hits(saved)) == ("", 9)


def test_a_game_never_grows_past_the_size_that_can_be_opened(saved, monkeypatch):
    with Game(saved, write=True) as game, monkeypatch.context() as patched:
        patched.setattr(limits, "GAME_BYTES", saved.stat().st_size)
        game.run("hits 1 1")
        assert "reached the limit" in game.store.problem
        assert hits(saved) == 7


def test_a_game_in_a_read_only_folder_opens_and_says_that_it_cannot_be_saved(saved, tmp_path, monkeypatch):
    def deny(_path):
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patched:
        patched.setattr(store, "WriterLock", deny)
        game = Game(saved, write=True)
        assert game.store.problem == "permission denied"
        game.run("hits 1 1")
    with game:
        game.store.move_to(tmp_path / "elsewhere.jsonl")
    assert (hits(saved), hits(tmp_path / "elsewhere.jsonl"), game.store.problem) == (7, 8, "")


def test_a_vanished_file_is_saved_whole_in_another_place(saved, tmp_path):
    with Game(saved, write=True) as game:
        saved.unlink()
        game.run("hits 1 1")
        assert game.store.problem
        assert not saved.exists()
        game.store.move_to(tmp_path / "elsewhere.jsonl")
        game.run("undo")
        game.run("undo")
    assert hits(tmp_path / "elsewhere.jsonl") == 3


def test_a_file_changed_by_another_program_is_not_written_over(saved):
    with Game(saved, write=True) as game:
        saved.write_bytes(b"someone else's")
        game.run("hits 1 1")
        assert ("another program" in game.store.problem, saved.read_bytes()) == (True, b"someone else's")


def test_a_new_game_never_replaces_a_file(saved):
    with pytest.raises(Refusal, match="exists already"):
        create_game("waagh", saved)
    assert hits(saved) == 7
