"""One unreadable part of a source is left out with a doubt, and the rest is imported."""

import openpyxl
import pytest

from tests.importer.imports import read
from tracker.model import limits
from tracker.model.errors import Refusal

ICING = "## Icing\n\n| d6 | Effect |\n|-|-|\n| 1-4 | Rime |\n| 5-6 | Pitot blocked |\n"
ROWS = {"1-4": ["Rime"], "5-6": ["Pitot blocked"]}
STORES = "|Store|Blast|Cost|\n|Flare|d3|4|\n|Cooper|d6|9|\n|Hale|2d6|4|\n|Dart|d3|2|\n|Mine|3d6|9|"
UNREADABLE = [
    ("## Fog\n|d6|Effect|\n|1-2|Thin|\n|5-6|Thick|", "no row for 3-4"),
    ("## Fog\n|d6|Effect|\n|1-4|Thin|\n|4-6|Thick|", "overlap on 4"),
    ("## Fog\n|d6|Effect|\n|46025|Thin|\n|4-6|Thick|", "'46025' is not a range"),
    ("## Fog\n|Roll|Effect|\n|1-2|Thin|\n|3-4|Thick|\n|5.6|Solid|", "'5.6' is not a range"),
    ("## Fog\n|Roll|Land|Roll|Sea|\n|1-3|A|1-4|B|\n|4-6|C|5-6|D|", "side by side"),
    ("## Fog\nDie   1-3    4-5    6\nLow   Thin   Thick  Solid\nHigh         Thin   Thick", "Put a dash"),
    ("## Fog\nDie |\n0 or less |\n1 | 2+ |\n1-3 | A | B | C |\n4-6 | D | E | F |", "the header is broken"),
    ("## Guns\n|Arc|To hit|\n|Nose|5+|\n|Tail|3+|", "numbers to hit by arc"),
    (f"## Stores\n{STORES}", "figures by"),
    ("## Stores\n|Store|Cost|\n|Flare|4|\n|Cooper|15|\n|Dart|2|", "under 'Cost' fit no common dice"),
    ("## Code\n```tex\n1--3 & 2 & x \\\\\n4--6 & 5 & x \\\\\n7--9 & 8 & x \\\\\n5--7 & 1 & x\n```", "overlap"),
    (f"## Map\n\n[map]: data:image/png;base64,{'A' * limits.COMMAND_LENGTH}", "longer than the limit"),
]


@pytest.mark.parametrize("order", ["{part}\n\n{table}", "{table}\n{part}"])
@pytest.mark.parametrize(("part", "cause"), UNREADABLE, ids=[cause for _, cause in UNREADABLE])
def test_an_unreadable_part_is_left_out_with_its_cause(part, cause, order):
    result = read(order.format(part=part, table=ICING), "rules.md")
    assert (list(result.tables), result.grid) == (["icing"], ROWS)
    assert [cause in doubt and "left out" in doubt for doubt in result.doubts] == [True]


@pytest.mark.parametrize(("part", "cause"), UNREADABLE, ids=[cause for _, cause in UNREADABLE])
def test_with_nothing_else_it_refuses_the_source(part, cause):
    with pytest.raises(Refusal, match=cause):
        read(part, "rules.md")


def test_the_doubt_names_the_lines_that_were_left_out():
    assert read(f"{ICING}\n{UNREADABLE[0][0]}").doubts[0].endswith("The table on lines 8-11 was left out.")


def test_a_table_on_one_line_is_read_beside_a_faulty_one():
    result = read(f"{UNREADABLE[0][0]}\n\nRoll 1d6: 1-3 Rime; 4-5 Glaze; 6 Hail")
    assert result.grid == {"1-3": ["Rime"], "4-5": ["Glaze"], "6": ["Hail"]}
    assert "no row for 3-4" in result.doubts[-1]


def test_the_rolls_within_a_faulty_tables_row_do_not_stand_in_for_it():
    with pytest.raises(Refusal, match="no row for 3-4"):
        read("Fog (d6)\n1-2 Thin\n5-6 Roll again: 1-2 Damp; 3-4 Wet; 5-6 Soaked")


@pytest.mark.parametrize("cell", ["=1+1", "far down"])
def test_an_unreadable_sheet_of_a_workbook(cell):
    book = openpyxl.Workbook()
    for sheet, title in ((book.active, "Fog"), (book.create_sheet(), "Icing")):
        sheet.title = title
        for row in (["d6", "Effect"], ["1-4", "Rime"], ["5-6", "Pitot blocked"]):
            sheet.append(row)
    book["Fog"]["B2" if cell.startswith("=") else f"B{limits.SHEET_ROWS + 1}"] = cell
    book.save("weather.xlsx")
    result = read(None, "weather.xlsx")
    assert (list(result.tables), result.grid) == (["icing"], ROWS)
    cause = "formula with no saved value" if cell.startswith("=") else "sheet Fog, reaches beyond the limit"
    assert cause in result.doubts[-1]


def test_broken_quotation_marks_cost_only_the_table_that_they_are_in():
    text = 'Icing,\nd6,Effect\n1-4,Rime\n5-6,Pitot blocked\n,\nFog,\nRoll,Effect\n1-2,Thin\n3-4,Thick\n5-6,"Solid'
    result = read(text, "weather.csv")
    assert result.grid == ROWS
    assert ["row 10: its quotation marks" in doubt for doubt in result.doubts] == [True]
