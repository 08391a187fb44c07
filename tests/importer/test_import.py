"""Ranges, dice and the forms in which one plain table is published."""

import datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.importer.imports import imported, read
from tracker.model.errors import Refusal

SIMPLE = [("d6", {"1-3": "Miss", "4-5": "2 hits", "6": "Wing folds"})]


@pytest.mark.parametrize(
    "text",
    [
        "1-3 Miss\n4-5 2 hits\n6 Wing folds",
        "1 – 3  Miss\n4, 5  2 hits\n6  Wing folds\n",
        "1 to 3: Miss\n\n4 or 5: 2 hits\n\n6: Wing folds",
        "1-3 - Miss\n4-5 - 2 hits\n6 - Wing folds",
        "1, 2 & 3. Miss\n4/5. 2 hits\n6. Wing folds",
        "On a 1-3: Miss\nOn a 4-5: 2 hits\nOn a 6: Wing folds",
        "Roll,Result\n1-3,Miss\n4-5,2 hits\n6,Wing folds",
        "Flak\n| d6 | 1-3 | 4-5 | 6 |\n| Result | Miss | 2 hits | Wing folds |",
        "| d6 |\nResult |\n| 1-3 |\nMiss |\n| 4-5 |\n2 hits |\n| 6 |\nWing\nfolds |",
        "{|\n! d6 !! Result\n|-\n| 1-3 || Miss\n|-\n| style='x' | 4-5\n| 2 hits\n|-\n| 6 || [[Wing|Wing folds]]\n|}",
        "+---+---+\n| d6 | Result |\n+===+===+\n| 1-3 | Miss |\n| 4-5 | 2 hits |\n| 6 | Wing |\n| | folds |\n+---+---+",
        "Flak table\nRoll\tResult\n1-3\tMiss\n4-5\t2 hits\n6\tWing folds\n",
        (
            "# Flak\n\nRoll when hit.\n\n| d6 | Result |\n|:--|---|\n| **1–3** | Miss |\n"
            "| 4–5 | 2 hits |\n| 6 | Wing folds |"
        ),
        "Flak (d6)\n1-3\nMiss\n4-5\n2 hits\n6\nWing folds",
        (
            "Flak table\nRoll Result\n1-3 Miss\n\nPage 1 of 2\n\f\nFlak table\n"
            "Roll Result\n4-5 2 hits\n6 Wing\nfolds\n\n2\n"
        ),
        "- 1-3: Miss\n- 4-5: 2 hits\n- 6: Wing folds\n© The club",
        "1943 Flak Table (d6)\n1-3 Miss\n4-5 2 hits\n6 [Wing folds](#wings)",
        "1. Flak (d6)\n1-3 Miss\n4-5 2 hits\n6 Wing folds",
        "Flak | d6 |\n1-3 | 4-5 | 6 |\nMiss | 2 hits | Wing folds |",
        "Roll 1-3 Miss\nRoll 4-5: 2 hits\nRoll 6 Wing folds",
        "Effect | d6 |\nNotes |\n||\nMiss | 1-3 |\nsee 1 |\n||\n2 hits | 4-5 |\nsee 2 |\n||\nWing folds | 6 |\nsee 3 |",
        "DIE\nROLL |\nEffect |\n1-3 |\nMiss |\n4-5 |\n2 hits |\n6 |\nWing folds |\n(-1) |\nIf wet |",
        "|d6|Result|\n|1-3|Miss|\n|4-5|2 hits|\n|6|Wing folds|\nNotes:\n1\nBy day.\n2\nBy night.\n3\nAt sea.",
        "Roll 1d6: 1-3 Miss; 4-5 2 hits; 6 Wing folds",
        "Die | ... | Result |\n6 | | Wing folds |\n4-5 | | 2 hits |\n1-3 | | Miss |",
        "6 Wing folds\n4-5 2 hits\n1-3 Miss",
    ],
)
def test_pasted_text(text):
    assert imported(text) == SIMPLE


@pytest.mark.parametrize(
    "text",
    [
        'Roll,Result\n1-3,Miss\n"4, 5",2 hits\n6,Wing folds',
        "Flak;;\n;;\nResult;Roll;\nMiss;1-3;\n2 hits;4,5;\nWing folds;6;",
        "No,Roll,Result\n1,1-3,_Miss_\n2,4-5,*2 hits*\n3,6,**Wing folds**",
        "Min,Max,Result\n1,3,Miss\n4,5,2 hits\n6,,Wing folds",
        "d6,Result\n03-Jan,Miss\nApr-05,2 hits\n6.0,Wing folds",
        "d6;Result\n01.03.2026;Miss\n5/4/2026;2 hits\n6;Wing folds",
    ],
)
def test_csv(text):
    assert imported(text, "table.csv") == SIMPLE


def test_xlsx_with_ranges_that_became_dates():
    book = openpyxl.Workbook()
    for row in (
        ["Roll", "Result"],
        [datetime.date(2026, 1, 3), "Miss"],
        [datetime.date(2026, 5, 4), "2 hits"],
        [6, "Wing folds"],
    ):
        book.active.append(row)
    book.save("table.xlsx")
    assert imported(None, "table.xlsx") == SIMPLE
    assert "row 2: 1-3 was recovered from the date 2026-01-03" in read(None, "table.xlsx").doubts[0]


@pytest.mark.parametrize(
    ("text", "dice", "faces"),
    [
        ("01–40% a\n41–95% b\n96–00 c", "d100", ["1-40", "41-95", "96-100"]),
        ("Hits (2d10 as percentile)\n01-50 A\n51-00 B", "d100", ["1-50", "51-100"]),
        ("1-8 A\n9-0 B", "d10", ["1-8", "9-10"]),
        ("2-6 A\n7 B\n8-12 C", "2d6", ["2-6", "7", "8-12"]),
        ("Wounds (2d6)\n6 or less A\n7+ B", "2d6", ["6 or less", "7+"]),
        ("Roll d20\n1-5 A\n6+ B", "d20", ["1-5", "6+"]),
        ("Wounds (two dice)\n<7 A\n>6 B", "2d6", ["6 or less", "7+"]),
        ("Roll 2D\n2-7 A\n8-12 B", "2d6", ["2-7", "8-12"]),
        ("Roll one ten-sided die:\n0-4 A\n5-9 B", "d10", ["1-4, 10", "5-9"]),
        ("Hits (d6+2)\n3-5 A\n6-8 B", "d6+2", ["3-5", "6-8"]),
        ("Wind\n0-49 A\n50+ B", "d100", ["0-49", "50+"]),
        ("Roll a d10, and roll a d4 as its modifier:\n1-5 A\n6-10 B", "d10", ["1-5", "6-10"]),
        ("Hits (d66)\n11-40 A\n41-66 B", "2d6", ["11-40", "41-66"]),
        ("| 1-3 | A\n|\n| 4-5 | B |\n| 6 | C |", "d6", ["1-3", "4-5", "6"]),
        ("1 & 6 A\n2 & 5 B\n3 C\n4 D", "d6", ["1, 6", "2, 5", "3", "4"]),
        ("1 - 2 men hurt\n2 - Smoke\n3-6 - Fire", "d6", ["1", "2", "3-6"]),
        ("d66 table\n11-36 A\n41-66 B", "2d6", ["11-16, 21-26, 31-36", "41-46, 51-56, 61-66"]),
    ],
)
def test_dice(text, dice, faces):
    assert [(found, list(rows)) for found, rows in imported(text)] == [(dice, faces)]


def test_wrapped_rows_that_start_with_numbers():
    text = (
        "1 Tail hit, and the aircraft takes\n2 hits at once.\n2 Fire. Each turn roll:\n"
        "1-2 out\n3-6 burns on\n3 - 4 hits\n4 Miss"
    )
    rows = {"1": "Tail hit, and the aircraft takes 2 hits at once.", "2": "Fire. Each turn roll: 1-2 out 3-6 burns on"}
    assert imported(text) == [("d4", {**rows, "3": "4 hits", "4": "Miss"})]


@pytest.mark.parametrize(
    "text",
    [
        "Odd Hits Table | ||\n| |\n| Miss | |\n| 2 Hits ||\n| | 3 Hits |\n| Leak | It drips |\n |\n",
        "Odd hits (d4)\nMiss\n2 Hits\n3 Hits\nLeak - It\ndrips",
        "* Miss\n* 2 Hits\n* 3 Hits\n* Leak - It drips",
    ],
)
def test_unnumbered_rows(text):
    assert imported(text) == [("d4", {"1": "Miss", "2": "2 Hits", "3": "3 Hits", "4": "Leak - It drips"})]


def test_headings_name_the_tables():
    text = "## Mishaps\n\nRoll it.\n\n1. Miss\n2. Fire\n\n## Weather\n\n| d4 | Result |\n|-|-|\n| 1-4 | Fog |"
    assert list(read(text).tables) == ["mishaps", "weather"]


@pytest.mark.parametrize(
    "text", ["```csv\nd6,Effect\n1-3,Miss\n4-5,Oil\n6,Fire\n```", "```text\n1-5 Miss\n6 Fire\n```"]
)
def test_a_code_fence_names_no_table(text):
    assert {name: table.ruling for name, table in read(text).tables.items()} == {"critical": ""}


def test_a_header_may_hold_the_title():
    assert list(read("|d6|Keel Damage Table|\n|1-5|A|\n|6|B|").tables) == ["keel-damage"]


def test_several_tables_and_what_gets_an_effect(new):
    imported(
        'Hits table\n1 Miss.\n2 1 hit\n3 3 Hits!\n4 2 hits and a "fire" \\ [x]\n'
        "\nFire table\n1-5 Out\n6 Boom\n#A Never both."
    )
    table = new("out.toml", "add 1 b-24", *(f"crit 1 with {face}" for face in (1, 2, 3, 4)))
    assert (table[1]["hits"], table[1]["pinned"]) == (4, ['2 hits and a "fire" \\ [x]'])
    assert table.game.rules.book.tables["fire"].rows["6"].text == "Boom"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1-2 A\n5-6 B", "no row for 3-4"),
        ("1-2 A\n3-5 B", "no row for 6"),
        ("1-3 A\n3-6 B", "overlap on 3, in line 1 and line 2"),
        ("1 A\n2 B\n2 C\n3 D\n4 E", "overlap on 2"),
        ("1 A\n2 B\n2 c\n3 D\n4 E", "overlap on 2"),
        ("Hits (d6)\n2-7 A\n8-12 B", "no row for 1. .* --dice 2d6"),
        ("Hits (2d6)\n1-3 A\n4-6 B", "no row for 7-12. .* --dice d6"),
        ("Oil (d6)\n1-5 A\n\nFuel (d6)\n1-2 A\n5-6 B", "(?s)no row for 6.*no row for 3-4"),
        ("|Knots|Arc|\n|10-20|Wide|\n|25-40|Narrow|", "the numbers under 'Knots' fit no common dice"),
        ("|Arc|To hit|\n|Nose|5+|\n|Tail|3+|", "numbers to hit by arc, not results by roll"),
        ("|Range|Hits on|\n|1-2|3+|\n|3-6|5+|", "numbers to hit by range"),
        ("|Type|Role|\n|Moth|Trainer|\n|Gull|Scout|", "looked up by 'Type'"),
        ("|Roll|Wing|Roll|Tail|\n|1-3|A|1-4|B|\n|4-6|C|5-6|D|", "side by side"),
        ("1 Oil 4 Fuel\n2 Wing 5 Tail\n3 Gun 6 Pilot", "side by side"),
        ("Roll 1d6 and see 1-2 3-4 5-6 miss smoke fire", "run together on one line"),
        ("1Oil leak\n22 guns jam\n3Wing holed\n4-6Fire", "no space between"),
        ("Hits\n1-2\n3-4\n5-6\nOil leaks from\nthe tank\nWing holed near\nits root\nGun", "column by column"),
        ("Roll\tResult\n46025\tA\n4-6\tB", "date"),
        ("Roll\tResult\n1\tA\n2.3\tB\n4\tC", "'2.3' is not a range"),
        ("Hits (d6)\nMiss\nFire\nSmoke", "no row for 4-6"),
        ("Roll\tResult\tRoll\tResult\n1\tA\t2\tB", "side by side"),
        ("Just a sentence.", "no table"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(Refusal, match=cause):
        imported(text)
    assert not Path("out.toml").exists()


PIECES = [
    "1",
    "2",
    "3",
    "4-6",
    "6+",
    "0",
    "00",
    "9999",
    "1-",
    " ",
    "\n",
    "\n",
    "\n\n",
    "\t",
    "|",
    ",",
    '"',
    "Miss",
    "2 hits",
    "d6",
    "2d6",
    "d1",
    "99d999",
]
PIECES += ["Table", "Roll", "Result", "# ", "- ", "3-Jan", "or", "a", ":", ".", "²", "1-3 A\n4-6 B\n"]
PIECES += [
    "-1",
    " or less",
    "|1-3|a|b|\n",
    "|4-6|c||\n",
    "|Roll|x|x|\n",
    "  ",
    "(2-5)",
    "<table><tr>",
    "<td rowspan=2>",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["table.txt", "table.csv", "table.html"]))
def test_any_text_is_refused_or_becomes_a_file_with_no_faults(pieces, name):
    try:
        understood = read("".join(pieces), name)
    except Refusal:
        return
    assert understood.tables


@pytest.mark.parametrize("title", ["Strain", "Strain (2d10)", "Strain (d%)"])
@pytest.mark.parametrize("last", ["131-140", "131+"])
def test_percentile_rows_past_100_take_a_modifier(title, last):
    rows = "".join(f"{low:02}-{low + 9} Rivet {low}\n" for low in range(1, 131, 10))
    table = read(f"{title}\n{rows}{last} Spar").table
    assert (table.dice, [each.ask for each in table.modifiers.values()]) == ("d100", ["number"])
    assert (table.rows["91-100"].text, table.rows[last].text) == ("Rivet 91", "Spar")


def test_a_d66_with_a_row_past_its_end_is_still_a_d66():
    rows = "".join(f"{tens}1-{tens}6 Rivet\n" for tens in range(1, 8))
    assert read(f"Strain\n{rows}\nAdd 10 to the roll in a dive.").table.read == "in-order"
