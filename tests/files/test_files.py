import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.keyboard import Keyboard
from tracker.files import paths
from tracker.files.disk import write_whole
from tracker.files.text import decode
from tracker.model.errors import Refusal


@pytest.mark.parametrize(
    ("typed", "legal"),
    [
        ("Raid 19:30", "Raid 19-30"),
        ("Raid 14/3", "Raid 14-3"),
        ('Who\'s "next"?', "Who's 'next'"),
        ("a<b>*|c. ", "ab-c"),
        ("con", "con_"),
        ("LPT1.night", "LPT1_.night"),
        ("Convoy Ploieşti", "Convoy Ploieşti"),
        ("???", "game"),
    ],
)
def test_a_new_game_gets_a_name_that_windows_allows(typed, legal, home):
    board = Keyboard(None).type("w↓↓")
    board.session.paste(typed)
    board.type("↑↑⏎").session.close()
    assert [path.name for path in (home / "games").iterdir()] == [f"{legal}.jsonl"]


def test_windows_is_never_handed_a_name_that_it_would_take_for_a_stream(monkeypatch):
    monkeypatch.setattr("tracker.files.paths.IS_WINDOWS", True)
    with pytest.raises(Refusal, match=r"Call it Raid 19-30\.md"):
        write_whole(Path("Raid 19:30.md"), b"log")


@pytest.mark.parametrize(
    ("is_windows", "dropped", "meant"),
    [
        (False, r"/Users/me/Club\ night/Zoë\'s\ \(2\).jsonl ", "/Users/me/Club night/Zoë's (2).jsonl"),
        (False, r"'/home/me/Club night/it'\''s.jsonl' ", "/home/me/Club night/it's.jsonl"),
        (False, "'/home/me/Club night/a.jsonl' ", "/home/me/Club night/a.jsonl"),
        (False, "file:///home/me/Club%20night/Zo%C3%AB.jsonl", "/home/me/Club night/Zoë.jsonl"),
        (False, "the orks' war.jsonl", "the orks' war.jsonl"),
        (False, "'43 raid.jsonl", "'43 raid.jsonl"),
        (True, r'"C:\Users\me\Club night\a.jsonl" ', r"C:\Users\me\Club night\a.jsonl"),
        (True, r"C:\Games\new.jsonl", r"C:\Games\new.jsonl"),
        (True, r"& 'C:\Club night\it''s.jsonl'", r"C:\Club night\it's.jsonl"),
        (True, r"\\club\share\a.jsonl", r"\\club\share\a.jsonl"),
    ],
)
def test_a_path_as_it_is_dragged_in(is_windows, dropped, meant, monkeypatch):
    monkeypatch.setattr("tracker.files.paths.IS_WINDOWS", is_windows)
    assert paths.typed_path(dropped) == Path(meant)


def test_a_dragged_in_folder_gets_the_export(new, tmp_path):
    (folder := tmp_path / "Club night").mkdir()
    board = Keyboard(new("ploesti-high").game).type("P↓↓")
    board.session.paste(f'"{folder}" ')
    board.type("↑↑⏎")
    assert [path.name for path in folder.iterdir()] == ["game-0-sheets-1.html"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_no_write_replaces_a_game(new, encoding):
    Path("club.toml").write_bytes(game := new("waagh").path.read_text("utf-8").encode(encoding))
    with pytest.raises(Refusal, match="is a game file"):
        write_whole(Path("club.toml"), b"rules", overwrite=True)
    assert Path("club.toml").read_bytes() == game


def test_a_file_that_excel_holds_is_said_to_be_held(monkeypatch, tmp_path):
    def deny(*_):
        raise PermissionError(13, "Access is denied")

    (out := Path("log.csv")).write_text("old")
    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", deny)
    with out.open("r+"), pytest.raises(Refusal, match="open in another program, such as Excel"):
        write_whole(out, b"new", overwrite=True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("log.csv", "old")]


@pytest.mark.parametrize(
    ("data", "encoding", "text", "doubted"),
    [
        ("1,Ploieşti".encode(), "", "1,Ploieşti", None),
        ("1,Ploieşti".encode("cp1250"), "", "1,Ploieºti", "Ploieºti"),
        ("1,Ploieşti".encode("cp1250"), "windows-1250", "1,Ploieşti", None),
        ("Zoë".encode("mac-roman"), "Macintosh", "Zoë", None),
        ("Zoë".encode("utf-16"), "windows-1250", "Zoë", None),
        ("1–3 “hit”".encode("cp1252"), "", "1–3 “hit”", None),
    ],
)
def test_a_guess_is_told_when_it_could_be_wrong(data, encoding, text, doubted):
    heard = []
    assert decode(data, "a.csv", encoding, heard.append) == text
    assert [doubted in each and "--encoding" in each for each in heard] == ([True] if doubted else [])


@pytest.mark.parametrize(
    ("encoding", "cause"), [("klingon", "no encoding"), ("hex", "no encoding"), ("utf-8", "not text")]
)
def test_a_wrong_encoding_is_refused(encoding, cause):
    with pytest.raises(Refusal, match=cause):
        decode(b"Zo\xeb", "a.csv", encoding)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", ["", "1,Ploieşti 零戦\n"])
def test_unicode_is_read_in_silence_with_or_without_its_mark(text, encoding, mark, caplog):
    heard = []
    assert decode((mark + text).encode(encoding), "a.csv", warn=heard.append) == text
    assert (heard, caplog.records) == ([], [])


@pytest.mark.parametrize("data", ["Zoë".encode("utf-8-sig") + b"\xeb", "零戦".encode("utf-16")[:-1]])
def test_damaged_unicode_is_refused_and_not_guessed_at(data):
    with pytest.raises(Refusal, match="is not text in"):
        decode(data, "a.csv")


@pytest.mark.parametrize("guess", [None, "windows-1250", "utf-16", "utf-8"])
@pytest.mark.parametrize("named", ["", "utf-8"])
def test_an_installed_detector_has_no_say(guess, named, monkeypatch):
    monkeypatch.setattr("bs4.dammit.chardet_module", SimpleNamespace(detect=lambda _: {"encoding": guess}))
    assert decode("Zoë".encode("cp1252"), "a.csv") == "Zoë"
    # Windows-1252 has no letter where Windows-1250 has ť.
    with pytest.raises(Refusal, match="is not text in"):
        decode("Piešťany".encode("cp1250"), "a.csv", named)


def test_hitboxs_own_files_are_read_without_the_slow_decoder():
    script = """
import sys
from tracker.rulebook.library import find_rules, read_document
from tracker.files import preferences
from tracker.web import key_store
read_document(find_rules("ploesti-raid"), [])
preferences.save(preferences.Preferences(is_light=True))
key_store.save("game", {"key": "a"}, print)
print(preferences.load().theme, key_store.load("game"), "bs4" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout == "light {'key': 'a'} False\n"
