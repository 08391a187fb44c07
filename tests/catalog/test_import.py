import datetime
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.catalog.importing.writing import import_tables
from tracker.model.errors import Refusal
from tracker.rules.loading import read_rules


def imported(text, name="table.txt"):
    """Each table as its dice and rows, as the written file reads back."""
    if text is not None:
        Path(name).write_text(text, "utf-8")
    import_tables(Path(name), Path("out.toml"), overwrite=True)
    tables = read_rules(Path("out.toml")).tables.values()
    return [(table.dice, {faces: row.text for faces, row in table.rows.items()}) for table in tables]


SIMPLE = [("d6", {"1-3": "Miss", "4-5": "2 hits", "6": "Wing folds"})]


@pytest.mark.parametrize(
    "text",
    [
        "1-3 Miss\n4-5 2 hits\n6 Wing folds",
        "1 – 3  Miss\n4, 5  2 hits\n6+  Wing folds\n",
        "1 to 3: Miss\n\n4 or 5: 2 hits\n\n6: Wing folds",
        "1-3 - Miss\n4-5 - 2 hits\n6 - Wing folds",
        "3 or less. Miss\n4/5. 2 hits\n6 or more. Wing folds",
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
    assert "recovered from the date 2026-01-03" in "".join(import_tables(Path("table.xlsx"), Path("again.toml")))


@pytest.mark.parametrize(
    ("text", "dice", "faces"),
    [
        ("01–40% a\n41–95% b\n96–00 c", "d100", ["1-40", "41-95", "96-100"]),
        ("Hits (2d10 as percentile)\n01-50 A\n51-00 B", "d100", ["1-50", "51-100"]),
        ("1-8 A\n9-0 B", "d10", ["1-8", "9-10"]),
        ("2-6 A\n7 B\n8-12 C", "2d6", ["2-6", "7", "8-12"]),
        ("Wounds (2d6)\n6 or less A\n7+ B", "2d6", ["2-6", "7-12"]),
        ("Roll d20\n1-5 A\n6+ B", "d20", ["1-5", "6-20"]),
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


def test_columns_for_different_aircraft_keep_their_headings():
    rows = {"1-5": "Fighter: 3 hits", "6": "Fighter: Miss - Bomber: 4 hits"}
    assert imported("Roll,Fighter,Bomber\n1-5,3 hits,\n6,Miss,4 hits", "table.csv") == [("d6", rows)]


def test_headings_name_the_tables():
    imported("## Mishaps\n\nRoll it.\n\n1. Miss\n2. Fire\n\n## Weather\n\n| d4 | Result |\n|-|-|\n| 1-4 | Fog |")
    assert list(read_rules(Path("out.toml")).tables) == ["mishaps", "weather"]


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
        ("Hits (d6)\n1-5 A\n6-7 B", "7, which is not on the die"),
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


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["table.txt", "table.csv"]))
def test_any_text_is_refused_or_becomes_a_file_with_no_faults(pieces, name):
    Path(name).write_text("".join(pieces), "utf-8")
    try:
        import_tables(Path(name), Path("out.toml"), overwrite=True)
    except Refusal:
        return
    assert read_rules(Path("out.toml")).tables
