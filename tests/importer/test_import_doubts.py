"""What stands around a table, what the importer is unsure of, and how the user settles it."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.importer.imports import read, sure
from tracker.cli import hitbox
from tracker.model.errors import Refusal


@pytest.mark.parametrize(
    ("mark", "note"),
    [(" (b)", "Notes:\na) Unused.\nb) Only by night."), ("*", "* Only by night."), ("[^2]", "\n[^2]: Only by night.")],
)
def test_a_footnote_goes_to_the_row_that_cites_it(mark, note):
    rows = sure(f"Glare (d6)\n1-5 Dazzled{mark}\n6 4 hits\n{note}").table.rows
    assert rows["1-5"].ruling.endswith("Only by night.")
    assert (rows["6"].text, rows["6"].ruling, rows["6"].do[0].hits) == ("4 hits", "", 4)


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (
            "Oil |\nRoll | Effect |\n1-5 | A |\n6 | 4 hits |\nFuel & Air |\nDie | Effect |\n1-2 | C |\n3-6 | D |",
            "Fuel & Air",
        ),
        ("Oil\n1-5 A\n6 4 hits\nFuel\n1-2 C\n3-6 D", "Fuel"),
        (
            "Oil\n1-5 A\n6 4 hits\nNow turn to the next table and see\nwhat else.\n\nFUEL\nRoll 2d6\n2-6 C\n7-12 D",
            "FUEL",
        ),
        ("dented\n(1-4)\nRoll 1D:\n1-5 A\n6 4 hits\nbent\n(5-9)\nIt groans. Roll 1D:\n1-2 C\n3-6 D", "bent (5-9)"),
    ],
)
def test_the_next_title_is_no_part_of_the_last_row(text, titles):
    first, second = sure(text).tables.values()
    assert [[row.text for row in table.rows.values()] for table in (first, second)] == [["A", "4 hits"], ["C", "D"]]
    assert second.title == titles


def test_a_mark_on_the_range_cites_for_the_whole_row():
    row = sure("|d6|Bow|Stern|\n|1-5|A|B|\n|6†|B|A|\n† Only by night.").table.rows["6"]
    assert (row.ruling, [cell.text for cell in row.in_.values()]) == ("† Only by night.", ["B", "A"])


def test_a_roll_within_a_row_stays_in_it():
    grid = sure("Nose (2D)\n2-9 Skin\n10 Roll 1D:\n1-3 Sight\n4-6 Gun\n11-12 Air. Roll:\n1-5 Leak\n6 Fire").grid
    assert grid == {"2-9": ["Skin"], "10": ["Roll 1D: 1-3 Sight 4-6 Gun"], "11-12": ["Air. Roll: 1-5 Leak 6 Fire"]}


@pytest.mark.parametrize("result", ["- 2 men hurt", "-2 speed"])
def test_a_count_that_equals_its_roll_is_kept(result):
    assert sure(f"1 Miss\n2 {result}\n3-6 Oil").grid["2"] == [result.removeprefix("- ")]


@pytest.mark.parametrize(
    "text",
    [
        "1-5 A\n6 xx\n\nxx = Not by night.",
        "Roll\tLight\tHeavy\n1-5\tA\tA\n6\tA\t-\n* Not by night.",
        "1-5 Oil\nleak\n6 -\n\nNot by night.",
    ],
)
def test_a_note_under_an_empty_result_stays_a_note(text):
    assert sure(text).table.ruling.endswith("Not by night.")


def test_rows_of_a_name_and_a_paragraph():
    grid = sure("Hits (d6)\n\n1-4: Oil\nIt smokes.\n\n5-6: Spar\nIt creaks.\n\nWe like this one.").grid
    assert grid == {"1-4": ["Oil - It smokes."], "5-6": ["Spar - It creaks."]}


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Hits (d6)\n1-5 Oil leak\n6 Fire\nPlace smoke", "Line 4: 'Place smoke' was kept as a note"),
        ("Hits (d6)\n1-2 Oil\nSEVERE\n3-4 Fire\n5-6 Spar", "Line 3: 'SEVERE' was read as part of row 1-2"),
        ("Hits (d6)\n1-5 A\n6-7 B", "Line 3: a d6 cannot roll 7"),
        ("Hits (d6 - list)\n-2 A\n-1 B\n1-6 C", "no row for 0"),
        ("1-5 A\n6-9 B\n10+ C", "Line 1: no dice are named, so a d10"),
        ("1-3 A\n4-6 B\n\n7-8Fire", "Line 4: '7-8Fire' may be the next row"),
        ("|d6|Effect|\n|1-5|A|\n|6||\nAgreed in May.", "Line 3: row 6 is empty"),
        ("1–3Oil leak\n4Wing holed\n5-6Fire", "Line 1: the ranges run into their results"),
        ("Roll 1d6: 1-2 miss; 3-4 smoke; 5-6 fire.", "Line 1: the rows were run together"),
        (
            "1-5 Oil\n6 Fire\n  • Oil. It spreads over the screen.",
            "Line 3: 'Oil. It spreads over the screen.' was kept",
        ),
        ("1-2 A\n3-4 B", "a d4 was guessed"),
        ("|2d6|Effect|\n|2-12|A|\n|Doubles|B|", "Line 3: 'Doubles - B' looks like a row"),
        ("|Range|Dice|\n|1-2|4|\n|3-6|2|", "Line 1: the numbers are headed 'Range'"),
        ("|d6|d12|Effect|\n|1-3|1-4|A|\n|4-6|5-12|B|", "the column 'd12' holds rolls too"),
        ("Roll Bow Beam Stern\n1-3 Fore Gun Hull Aft Gun\n4-6 Hull Hull Screw", "Line 1: the header seems to name 3"),
        ("Roll Bow Stern\n1-3 Left Gun Hull\n4-6 Hull No effect", "Line 1: only single spaces"),
        ("1-2 Hull Hull Gun\n3-4 Hull Gun Gun\n5-6 Gun Gun Hull", "look like several columns"),
        ("Oil\nFuel\nSpar\nGun\nTail\nPilot", "numbered in order as a d6"),
        ("Hits (d6)\n1-5 A\n6 B\n\n## More\n|Roll|Effect|\n|Odd|C|\n|Even|D|", "Line 6: no ranges were found"),
    ],
)
def test_a_guess_is_never_silent(text, doubt):
    assert doubt in " ".join(read(text).doubts)


def test_naming_the_dice_settles_them():
    table = sure("1-5 A\n6-9 B\n10+ C", dice="d6").table
    assert (table.dice, [each.ask for each in table.modifiers.values()]) == ("d6", ["number"])
    with pytest.raises(Refusal, match="is not a roll"):
        read("1-6 A", dice="six")


def test_naming_the_lines():
    text = "Broken\n1-2 A\n5-6 B\n\nWhole\n1-2 C\n3-6 D\nPlace smoke"
    assert sure(text, lines="5-7").grid == {"1-2": ["C"], "3-6": ["D"]}
    for lines, cause in (("last", "names no lines"), ("20-30", "the last is 8")):
        with pytest.raises(Refusal, match=cause):
            read(text, lines=lines)


def test_the_preview_shows_both_ends_of_a_long_row():
    told = sure(f"Hits (d6)\n1-5 The start {'and more ' * 30}and the end\n6 Miss").told
    assert any("The start" in line and line.endswith("and the end") and len(line) < 80 for line in told)


def test_doubts_go_to_standard_error_and_options_settle_them():
    Path("hits.txt").write_bytes("1-2 Ploieşti\n3-4 Oil".encode("cp1250"))
    unsure = CliRunner().invoke(hitbox, ["import", "hits.txt", "a.toml"])
    assert (unsure.exit_code, "--dice" in unsure.stderr, "--encoding" in unsure.stderr) == (0, True, True)
    settled = CliRunner().invoke(hitbox, ["import", "hits.txt", "b.toml", "--dice", "d4", "--encoding", "cp1250"])
    assert (settled.exit_code, settled.stderr, "Ploieşti" in settled.stdout) == (0, "", True)
    assert "    2  3-4 Oil" in CliRunner().invoke(hitbox, ["import", "hits.txt", "--show-lines"]).stdout


@pytest.mark.parametrize(
    ("text", "is_explained"),
    [
        ("Hits (d6)\n1-5 Miss\n6 Destroyed", True),
        ("D6 | Light | Heavy\n1-5 | - | 1 hit\n6 | 2 hits | Destroyed", True),
        ("Hits (d6)\n1-5 Miss\n6 2 hits", False),
    ],
)
def test_pinned_is_explained_where_a_result_is_pinned(text, is_explained):
    assert ("Pinned means only noted" in " ".join(sure(text).told)) == is_explained


def test_each_cell_of_a_table_with_columns_is_labelled():
    told = "\n".join(sure(f"D6 | Light | Heavy\n1-5 | 1 hit | Fire\n6 | 2 hits | Wing{' torn' * 20}").told)
    assert "1 hit (applied) | Fire (pinned)" in told
    assert "applied  Light: 2 hits" in told
    assert "pinned   Heavy: Wing" in told


def test_hits_in_words_are_applied_only_when_they_are_the_whole_result():
    rows = sure("Hits (d6)\n1-2 One hit\n3-4 Three hits.\n5-6 One hit on the pilot").table.rows.values()
    assert [([effect.hits for effect in row.do], row.pin) for row in rows] == [([1], False), ([3], False), ([], True)]


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Monday, 3 March 2014", "a date"),
        ("Posted June 5th, 2019", "a date"),
        ("Updated 2019-06-05", "a date"),
        ("Speed 4 Turn 2 Hits 12", "statistics"),
        ("Armour: 3", "statistics"),
        ("Crew two; Guns none", "statistics"),
    ],
)
def test_a_date_or_a_line_of_statistics_is_doubted_as_a_title(title, kind):
    (doubt,) = read(f"{title}\nD6 | Result\n1-5 | Miss\n6 | Fire").doubts
    assert doubt.startswith("Line 1:")
    assert kind in doubt


@pytest.mark.parametrize("title", ["Bf 109 damage", "Weather, August 1943", "Table 3: Flak 88", "Flak: 2d6"])
def test_a_title_may_hold_numbers(title):
    assert sure(f"{title}\nRoll | Result\n2-7 | Miss\n8-12 | Fire", dice="2d6").table.title == title


def test_a_broken_header_is_named_as_the_cause_and_the_remedy_works():
    header, rows = "Die Roll |\n-2 or less |\n-1 | 0 | 1 or more |\n", "1-3 | A | B | C | D |\n4-6 | E | F | G | H |"
    with pytest.raises(Refusal, match="Line 1: the header is broken over lines 1-3"):
        read(header + rows)
    assert len(read(header.replace("\n", " ", 2) + rows).table.columns) == 4


def test_rows_on_one_line_with_counts_between_them_are_named_as_the_cause():
    with pytest.raises(Refusal, match="run together on one line"):
        read("Hull hits\nRoll once. 1 LEAK Lose 1 Fuel. 2 FIRE Lose 1 Crew. 3 HOLED Lose 2 Spars. 4 SUNK Lose 1 Ship.")
