import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tracker
from tests.table import GAMES, play_at_random
from tests.terminal import HITBOX
from tracker.engine.procedure import procedure_of
from tracker.journal.game import META_COMMANDS, Game
from tracker.model.errors import Refusal


def hitbox(*words, stdin=""):
    return subprocess.run([*HITBOX, *map(str, words)], input=stdin, capture_output=True, encoding="utf-8", check=False)


def test_a_game_from_the_command_line(tmp_path):
    assert hitbox("new", "ploesti-low", "g.jsonl", "--dice", "table", "--ruling", "fire-roll=end").returncode == 0
    assert "11 takes 2 hits" in hitbox("do", "g.jsonl", stdin="\ufeffhits 11 2\r\n\r\nname 11 零戦\r\n").stdout
    stopped = hitbox("do", "g.jsonl", "crit 11 with 12", "crit 11", "hits 11 9")
    assert (stopped.returncode, "needs 11 critical, d20" in stopped.stderr) == (1, True)
    assert "12 now 2/24 hits" in hitbox("do", "g.jsonl", "--dry-run", "amend 1 hits 12 2").stdout
    first = json.loads(hitbox("show", "g.jsonl", "--json").stdout)["aircraft"][0]
    assert (first["hits"], first["name"], first["flags"]) == (2, "零戦", ["burning"])
    assert json.loads(hitbox("odds", "g.jsonl", "fire 11", "--json").stdout) == {
        "chances": {"lost": "142/343"},
        "unresolved": "0",
    }
    assert hitbox("export", "g.jsonl", "log.md").returncode == hitbox("sheets", "g.jsonl", "s.html").returncode == 0
    assert {path.name for path in tmp_path.iterdir()} == {"g.jsonl", "log.md", "s.html"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["show", "missing.jsonl"], "no file missing.jsonl"),
        (["do", ".", "next"], "folder"),
        (["new", "ploesti", "g.jsonl"], "Did you mean"),
        (["new", "waagh", "g.jsonl", "--ruling", "scrap=never"], "fourth-crash or third-crash"),
        (["new", "waagh", "g.jsonl", "--ruling", "scrap"], "NAME=VALUE"),
        (["check", "none.toml"], "no file"),
        ([], "needs a terminal"),
    ],
)
def test_a_refusal_is_one_line_and_creates_nothing(words, cause, tmp_path):
    done = hitbox(*words)
    assert (done.returncode, cause in done.stderr, len(done.stderr.splitlines())) == (1, True, 1)
    assert not list(tmp_path.iterdir())


def test_version_help_and_the_python_api():
    assert tracker.__version__ in hitbox("--version").stdout
    assert "watch" in hitbox("--help").stdout
    assert tracker.__all__ == ["__version__"]


def test_do_imports_nothing_heavy(new):
    table = new("ploesti-high")
    table.game.close()
    command = [sys.executable, "-X", "importtime", *HITBOX[1:], "do", str(table.path), "hits 11 1"]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    }
    assert "click" in imported
    assert not imported & {"textual", "rich", "jinja2", "openpyxl", "tomlkit", "bs4"}


WORDS = "1 2 3 11 12 67 0 -1 99999999999 1-3 3,4 7.5 with then by other none yes roll up down M5 H9 group unit flight"
WORDS += " 44th turn card basic slow turbo wind rear wide tail pilot dead hits out burning lost pin boxes crew ; goffs"
WORDS += " b-24 2d6 vp start forget ² é \x00 crit note"


@pytest.mark.parametrize("name", GAMES)
def test_any_command_is_carried_out_or_refused(new, name):
    table = new(name, dice="app", seed=1)
    play_at_random(table.game, 1, 10)
    verbs = [*procedure_of(table.game.rules).commands, *META_COMMANDS, "amend", "strike", ""]
    command = st.tuples(
        st.sampled_from(verbs),
        st.sampled_from(["1", "2", "11", "67", ""]),
        st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=3), max_size=4),
    )

    @given(st.lists(command, min_size=3, max_size=6))
    def run(commands):
        for verb, subject, words in commands:
            before = table.game._ledger.state
            try:
                table.game.run(" ".join([verb, subject, *words]))
            except Refusal:
                assert table.game._ledger.state == before

    run()
    assert Game(table.path)._ledger.state == table.game._ledger.state


@pytest.fixture
def game(new):
    table = new("ploesti-high")
    table.game.close()
    return table.path


def piped(game, data, *options):
    return subprocess.run([*HITBOX, "do", game, *options], input=data, capture_output=True, check=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_standard_input_as_shells_encode_it(game, encoding):
    done = piped(game, "# für heute\r\nname 11 Müller\r\nname 12 Jäger\r\nhits 11 1\rundo".encode(encoding))
    first, second, *_ = Game(game)._ledger.state.aircraft.values()
    assert (done.returncode, first.name, second.name, first.hits) == (0, "Müller", "Jäger", 0)
    assert done.stderr.count(b"guessed") == len(done.stderr.splitlines()) == (encoding == "cp1252")


def test_standard_input_in_a_named_encoding(game):
    assert piped(game, "name 11 Ploieşti".encode("cp1250"), "--encoding", "windows-1250").stderr == b""
    assert Game(game)._ledger.state.aircraft[11].name == "Ploieşti"


def test_the_end_of_a_long_comment_is_not_run(game):
    assert piped(game, b"#" + b" " * 20_000 + b"hits 11 1\n").returncode == 0
    assert Game(game)._ledger.state.aircraft[11].hits == 0


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
def test_closed_standard_input(game):
    done = subprocess.run(["sh", "-c", '"$@" <&-', "sh", *HITBOX, "do", game], capture_output=True, check=False)
    assert (done.returncode, b"standard input is closed" in done.stderr, len(done.stderr.splitlines())) == (1, True, 1)


def test_a_script_whose_file_is_deleted_keeps_what_it_had_done_and_no_more(game, home):
    pipe = subprocess.PIPE
    with subprocess.Popen([*HITBOX, "do", game], stdin=pipe, stdout=pipe, stderr=pipe) as script:
        script.stdin.write(b"hits 11 2\n")
        script.stdin.flush()
        assert b"11 takes 2 hits" in script.stdout.readline()
        game.unlink()
        assert b"not carried out" in script.communicate(b"hits 11 5\n")[1]
    assert Game(home / "games" / "game-0-rescued.jsonl")._ledger.state.aircraft[11].hits == 2


def test_import_with_force_never_replaces_a_game(game):
    Path("table.txt").write_text("Damage (d6)\n1-3 No effect\n4-6 2 hits\n")
    Path("club.toml").write_bytes(saved := game.read_bytes())
    for out in (game, Path("club.toml")):
        assert (hitbox("import", "table.txt", out, "--force").returncode, out.read_bytes()) == (1, saved)
    assert hitbox("import", "table.txt", "other.toml", "--force").returncode == 0


def test_a_scenario_from_a_roster_with_an_unknown_type():
    Path("r.csv").write_text("number,type,player\n1,Yak-1,Red\n")
    assert '--like "Yak-1=SIMILAR-TYPE"' in hitbox("new", "blue-sky", "g.jsonl", "--roster", "r.csv").stderr
    hitbox("new", "blue-sky", "g.jsonl", "--roster", "r.csv", "--like", "Yak-1=spitfire")
    assert "Wrote ours.toml" in hitbox("scenario", "g.jsonl", "ours.toml").stdout
    hitbox("new", "ours.toml", "h.jsonl", "--player", "red=Ann")
    card = Game(Path("h.jsonl")).view().cards[1]
    assert (card.title, card.player, card.boxes) == ("1 Yak-1", "Ann", 6)
