import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tracker.cli.commands import check
from tracker.engine.rules import read_rules
from tracker.model.errors import Refusal

ROWS = 'rows.1-6.text = "x"\n'
TWO = "columns.a = {}\ncolumns.b = {}\n"


def doing(effect):
    return f'rows.1-6 = {{ text = "x", do = [{{ {effect} }}] }}\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROWS + 'rows."7+".text = "y"', "has 7, which a d6 cannot roll. .* give the table a modifier"),
        ('modifiers.m = {}\nrows."5 or less".text = "x"\nrows."7+".text = "y"', "no row for 6"),
        (ROWS + 'modifiers.m = {}\nrows."8+".text = "y"\nrows."9+".text = "z"', r"overlaps row 8\+ on 9\+"),
        (ROWS + 'rows."over 6".text = "y"', "not a range of faces"),
        (ROWS + 'modifiers.m = { each = "engines-out" }', "modifier m: .* Did you mean 'engine-out'"),
        (ROWS + 'modifiers.m = { if = "bomer" }', "Did you mean 'bomber'"),
        (ROWS + 'modifiers.m = { each = "hit", ask = "number" }', "either counted"),
        (ROWS + "modifiers.m = { plus = 1000 }", "must be from -999 to 999"),
        (ROWS + 'column_by = "range"', "no columns to choose from"),
        (ROWS + 'columns.a.band = "close"', "column a, band: is not a range"),
        (ROWS + 'columns.a.band = "1-3"\ncolumns.b.band = "3+"', "column b: overlaps column a on 3"),
        (ROWS + 'columns."Head on" = {}\ncolumns.head-on = {}', "typed just like"),
        (TWO + 'rows.1-6.in.a.text = "x"', "has no cell for b"),
        (TWO + ROWS + 'rows.1-6.in.c.text = "x"', "unknown column 'c'"),
        (TWO + ROWS + "rows.1-6.in.a.pin = true", "column a: needs a 'text'"),
        (TWO + "rows.1-6 = { do = [{ hits = 1 }], in = { a = {}, b = {} } }", "never apply"),
        (TWO + doing('roll = "t", column = "c", if = "burning"'), "unknown column 'c'"),
        ('columns.a = {}\nrows.1-6.in.a = { text = "x", do = [{ roll = "t" }] }', "never end"),
        (TWO + doing("hits = 1") + "rows.1-6.in.a = {}", "key by key"),
        (doing("spend = 1"), "does not say what it spends"),
        (doing('spend = 1, counter = "amo"') + "[counters.ammo]\nboxes = 2", "Did you mean 'ammo'"),
        (doing('hits = 1, part = "wing"'), "unknown part 'wing'"),
        (doing('hits = 1, times = 2, each = "man"'), "either by 'times' or by 'each'"),
        (doing("hits = 1, times = 0"), "times: must be from 1"),
        (doing("hits = 1, plus = 1"), "goes only with 'roll'"),
        (ROWS + "[parts.wing]", "part wing, boxes: is missing"),
        (ROWS + '[parts.wing]\nboxes = 1\ngives = ["lost"]', "cannot give 'lost'"),
        (ROWS + "[parts.wing]\nboxes = 1\n[conditions.wing-damaged]", "same name"),
        (ROWS + "[aircraft.zero]\nparts.wing = 2", "aircraft zero: names an unknown part"),
    ],
)
def test_faults(text, cause):
    Path("club.toml").write_text(f'[tables.t]\ndice = "d6"\n{text}')
    with pytest.raises(Refusal, match=cause):
        read_rules(Path("club.toml"))


def test_an_unknown_procedure():
    Path("club.toml").write_text('procedure = "chess"')
    with pytest.raises(Refusal, match="no procedure 'chess'"):
        read_rules(Path("club.toml"))


def test_check_prints_the_files_own_tables_as_json():
    Path("club.toml").write_text(
        """
        extends = "blue-sky"
        [tables.flak]
        dice = "d4"
        modifiers.calibre.ask = "number"
        columns = { Heavy = {}, Light = {} }
        rows."-1 or less".text = "Dud"
        rows.1-2.in = { Heavy.text = "Hit", Light = {} }
        rows."3+" = { text = "Miss", in.Heavy.text = "Near" }
        [tables.coin]
        dice = "d2"
        rows.1-2.text = "Spin"
        """
    )
    hit, near = ["Hit", ""], ["Near", "Miss"]
    results = {"-1": ["Dud", "Dud"], "1": hit, "2": hit, "3": near, "4": near}
    assert json.loads(CliRunner().invoke(check, ["club.toml", "--json"]).output)["tables"] == [
        {"name": "flak", "dice": "d4", "columns": ["Heavy", "Light"], "results": results},
        {"name": "coin", "dice": "d2", "columns": [], "results": {"1": ["Spin"], "2": ["Spin"]}},
    ]


def test_the_screen_launches_every_game_without_the_checks():
    script = """
import sys
import tracker.cli, tracker.ui.app
from tracker.rulebook.games import GAMES, part_of

for game in GAMES:
    part_of(game.procedure, "rules"), part_of(game.procedure, "screen")
print(any(f"tracker.rulebook.{name}" in sys.modules for name in ("checks", "scenario_checks", "faults")))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["False"], done.stderr
