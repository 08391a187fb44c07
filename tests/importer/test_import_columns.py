"""Columns, the parts of a result, remarks and modifiers."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.importer.imports import read, sure
from tracker.cli import hitbox

FLAK = {"1-3": ["Miss", "Miss"], "4-5": ["Miss", "2 hits"], "6": ["2 hits", "Tail gone"]}


@pytest.mark.parametrize(
    "text",
    [
        "| d6 | Light | Heavy |\n|-|-|-|\n| 1-3 | Miss | Miss |\n| 4-5 | Miss | 2 hits |\n| 6 | 2 hits | Tail gone |",
        "Light\tHeavy\n1-3\tMiss\tMiss\n4-5\tMiss\t2 hits\n6\t2 hits\tTail gone",
        "Roll\t\tLight\t\tHeavy\n1-3\tMiss\tMiss\n4-5\t\tMiss\t2 hits\n6\t\t2 hits\t\tTail gone",
        "Roll  Light   Heavy\n1-3   Miss    Miss\n4-5   Miss    2 hits\n6     2 hits  Tail\n              gone",
        "Roll\nLight\nHeavy\n1-3\nMiss\nMiss\n4-5\nMiss\n2 hits\n6\n2 hits\nTail gone",
        "Die | Light | Heavy |\n1-3 | Miss | Miss |\n4-5 | Miss | 2 hits |\n6 | 2\nhits | Tail\ngone |",
        "Die|Light|Heavy|Die\n1-3|Miss|Miss|1-3\n4-5|Miss|2 hits|4-5\n6|2 hits|Tail gone|6",
        "|Roll|1-3|4-5|6|\n|Light|Miss|Miss|2 hits|\n|Heavy|Miss|2 hits|Tail gone|",
        "|Outcome|Light|Heavy|\n|Miss|1-5|1-3|\n|2 hits|6|4-5|\n|Tail gone|-|6|",
        "|Guns|Miss|2 hits|Tail gone|\n|Light|1-5|6|-|\n|Heavy|1-3|4-5|6|",
    ],
)
def test_columns_however_they_are_set_out(text):
    result = sure(text)
    assert (result.table.dice, list(result.table.columns), result.grid) == ("d6", ["Light", "Heavy"], FLAK)


def test_numbers_over_columns_are_bands_and_a_dash_is_no_result(new):
    result = sure("| | Range | | |\n| 2d6 | 1-2 | 3-5 | 6+ |\n| 2-8 | 1 hit | – | - |\n| 9-12 | 3 hits | 2 hits | - |")
    assert (result.table.column_by, result.grid) == (
        "range",
        {"2-8": ["1 hit", "", ""], "9-12": ["3 hits", "2 hits", ""]},
    )
    assert [column.band for column in result.table.columns.values()] == ["1-2", "3-5", "6+"]
    assert new("out.toml", "add 1 b-24", "table critical 1 column 4 with 5 6")[1]["hits"] == 2


def test_numbers_over_columns_with_one_cell_to_a_line():
    result = sure("Roll 1d6\nDie |\n1 |\n2 |\n1-4 |\n0 |\n1 |\n5-6 |\n1 |\n2 |")
    assert (list(result.table.columns), result.grid) == (["1", "2"], {"1-4": ["0", "1"], "5-6": ["1", "2"]})


def test_odds_over_columns_are_names_and_not_bands():
    columns = sure("Die|1-2|1-1|2-1\n1-3|A|A|B\n4-6|A|B|B").table.columns
    assert {name: column.band for name, column in columns.items()} == {"1-2": "", "1-1": "", "2-1": ""}


def test_the_aircraft_chooses_between_fighter_and_bomber(new):
    sure("Roll,Fighter,Bomber\n1-5,3 hits,\n6,Miss,4 hits", "table.csv")
    table = new("out.toml", "add 1 me-109", "add 2 b-24", "crit 1 with 2", "crit 2 with 2", "crit 2 with 6")
    assert (table[1]["hits"], table[2]["hits"]) == (3, 4)


def test_a_name_beside_the_range_stays_with_its_results():
    result = sure(
        "^ ^ Depth (roll 1 d3) ^^^\n^ d100 ^ 1 ^ 2 ^ 3 ^\n^ Keel 01-40% | a | b | c |\n^ Deck 41-00% | d | e | f |"
    )
    assert (result.table.dice, list(result.table.columns)) == ("d100", ["1", "2", "3"])
    assert result.grid["41-100"] == ["Deck - d", "Deck - e", "Deck - f"]


def test_single_words_under_as_many_headings_are_columns():
    result = sure("Roll Low Level High\n2-7 Hit Miss Miss\n8-12 Hit Hit Miss")
    assert result.grid == {"2-7": ["Hit", "Miss", "Miss"], "8-12": ["Hit", "Hit", "Miss"]}


def test_results_that_look_like_dice_are_results():
    grid = sure("Roll (d6) 1-1 2-1 3-1\n1-5 AE D1 D2\n6 D2 D2 D3\n\nModifiers\n-1 Rough ground\n-2 Fog").grid
    assert grid == {"1-5": ["AE", "D1", "D2"], "6": ["D2", "D2", "D3"]}


def test_the_parts_of_one_result_are_joined():
    result = sure("|d6|Location|Effect|Repair|\n|1-4|Oil|Smoke|4+|\n|5-6|Spar|No dives|-|")
    assert result.grid == {"1-4": ["Oil - Smoke - Repair: 4+"], "5-6": ["Spar - No dives"]}


def test_remarks_do_not_keep_a_result_from_being_applied():
    rows = sure("d6;Effect;Comment\n1-4;Miss;see p. 4\n5-6;3 hits;agreed", "table.csv").table.rows.values()
    assert [(row.text, row.ruling, row.pin) for row in rows] == [
        ("Miss", "see p. 4", False),
        ("3 hits", "agreed", False),
    ]
    assert [effect.hits for row in rows for effect in row.do] == [3]


def test_the_user_can_say_whether_cells_are_columns():
    text = "|d6|Alpha|Bravo|\n|1-4|a|b|\n|5-6|c|d|"
    assert "--no-columns" in read(text).doubts[0]
    assert sure(text, columns=True).grid["5-6"] == ["c", "d"]
    assert sure(text, columns=False).grid["5-6"] == ["Alpha: c - Bravo: d"]


def test_a_long_table_printed_in_halves():
    result = sure("|d6|Effect|d6|Effect|\n|1|a|4|d|\n|2|b|5-6|e|\n|3|c|||")
    assert result.grid == {"1": ["a"], "2": ["b"], "3": ["c"], "4": ["d"], "5-6": ["e"]}


def test_a_modifier_for_each_engine_out_is_applied_without_asking(new):
    result = sure("Belly landing\nRoll a d6, minus 2 per engine lost.\n\n−1 or less  5 hits\n0  3 hits\n1-6  Miss")
    assert list(result.grid) == ["-1 or less", "0", "1-6"]
    assert new("out.toml", "add 1 b-24", "engine 1 2 out", "crit 1 with 2")[1]["hits"] == 3


@pytest.mark.parametrize(
    ("text", "dice", "modifiers"),
    [
        ("Shell (d10 + weight)\n1-9 A\n10-13 B\n14+ C", "d10", [("weight", 1, "number")]),
        ("Shell (d6 - armour)\n0 or less A\n1-6 B", "d6", [("armour", -1, "number")]),
        ("Chase (2 dice)\n1-5 A\n6-12 B\nA novice takes 1 off the roll.", "2d6", [("modifier", 1, "number")]),
        (
            "Fire (d6)\n0-3 A\n4-7 B\n\nModifiers:\n+1 if diving\n-1 if wet",
            "d6",
            [("diving", 1, "yes-no"), ("wet", -1, "yes-no")],
        ),
        ("Fire (d6)\n1-3 A*\n4-6 B\n* Add 2 if it burns.", "d6", []),
        ("Fire\nRoll 2d6 and add them up, with no modifiers.\n2-7 A\n8-12 B", "2d6", []),
        ("Fire (d6)\n1-3 A\n4-6 B\n\nA burning ship must add a smoke marker before any other roll.", "d6", []),
    ],
)
def test_modifiers(text, dice, modifiers):
    table = sure(text).table
    assert (table.dice, [(each.text, each.plus, each.ask) for each in table.modifiers.values()]) == (dice, modifiers)


def test_a_column_answered_by_its_first_letter_is_saved_whole_under_its_unchanged_key():
    sure("Airship Hits\nD6 | Short range | Long range\n1-4 | Miss | Miss\n5-6 | 3 hits | 1 hit")
    for words in (["new", "out.toml", "g.jsonl"], ["do", "g.jsonl", "add 1 b-24", "crit 1 with l 6"]):
        assert CliRunner().invoke(hitbox, words).exit_code == 0
    last = Path("g.jsonl").read_text("utf-8").splitlines()[-1]
    assert '"airship-hits column"' in last
    assert '"long-range"' in last


@pytest.mark.parametrize("blank", ["-", "None"])
def test_a_row_of_statistics_is_not_silently_columns(blank):
    text = f"|d6|Vessel|Guns|Fire|Knots|\n|1-4|Empty sea{f'|{blank}' * 3}|\n|5|Trawler|d3|d3|9|\n|6|Sloop|2d6|d6|16|"
    assert ["use --no-columns" in doubt for doubt in read(text).doubts] == [True]
    assert sure(text, columns=False).grid["6"] == ["Vessel: Sloop - Guns: 2d6 - Fire: d6 - Knots: 16"]
