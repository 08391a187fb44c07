"""Tables whose ranges do not start their lines, and text that is easily taken for rows."""

import pytest

from tests.importer.imports import read, sure
from tracker.model.errors import Refusal

LEAK = {"1-3": ["Dry"], "4-5": ["Damp"], "6": ["Awash"]}
STRAFING = {"1-3": ["Miss", "Miss"], "4-5": ["1 hit", "Miss"], "6": ["2 hits", "1 hit"]}


@pytest.mark.parametrize(
    "text",
    [
        "Leak (d6)\nDry 1-3\nDamp 4-5\nAwash 6",
        "Leak (d6)\nDry ..... 1-3\nDamp .... 4-5\nAwash ... 6",
        "Leak (d6)\nDry (1-3)\nDamp (4-5)\nAwash (6)",
        "Die roll   1-3   4-5    6\nResult     Dry   Damp   Awash",
        "Leak (d6)\nDe 1 a 3 - Dry\n4 o 5 - Damp\n6 - Awash",
        "Leak (d6)\n1-3* Dry\n4-5 Damp\n6 Awash\n* Unless aground.",
        "Leak (d6)\n\n1-3 Dry\n\n4-5 Damp\n\n6 Awash\n\nIf aground there is a\n\n1-2 in 6 chance that she holds.",
        "+1 | For each pump lost. |\n-1 | If hove to. |\n1-3 | Dry |\n4-5 | Damp |\n6 | Awash |",
        "1D6\tHold:\t\tNotes:\n1-3\tDry\t\tSail on\n4-5\tDamp\tPump\n6\tAwash\t\t\t",
    ],
)
def test_layouts_that_leave_no_doubt(text):
    assert sure(text).grid == LEAK


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Leak (d6)\n1-3\n4-5\n6\nDry\nDamp\nAwash", "paired in order"),
        ("Leak (d6)\nRoll 1-3 4-5 6\nResult Dry Damp Awash", "counted back"),
        ("Die\n1-3\n4-5\n6\nResult\nDry\nDamp\nAwash", "one to a line"),
        ("Roll a d6 for leaks. 1-3 Dry 4-5 Damp 6 Awash", "run together"),
        ("Roll a d6 for leaks. 1-3 Dry - 4-5 Damp - 6 Awash REPAIRS Each takes a turn.", "run together"),
        ("Roll a d6: 1, 2 or 3 = Dry; 4-5 = Damp, and 6 = Awash", "run together"),
        ("Leak (d6)\n\n1-3 Dry\n\n4-5 Damp\n\n6 Awash\n\n7\n\nREPAIRS", "may be the next row"),
        ("Leak (1 averaging die)\n1-3 Dry\n4-5 Damp\n6 Awash", "averaging dice"),
        ("Die | Result |\n1-3 | Dry |\n4-5 | Damp |\n6 | Awash |\n-1 | Hove to |", "kept as a note"),
        ("Leak (d6)\n1-3 Dry\n4-5 Damp\n6 Awash\n\nFire Table\nOut 1-2 1-3 x\nOn 3-4 4-5 y\nUp 5-6 6 z", "left out"),
    ],
)
def test_layouts_that_are_read_with_a_doubt(text, doubt):
    result = read(text)
    assert result.grid == LEAK
    assert [each for each in result.doubts if doubt in each] == result.doubts != []


@pytest.mark.parametrize(
    "text",
    [
        "Die |\n1-3 |\n4-5 |\n6 |\nLow |\nMiss |\n1 hit |\n2 hits |\nHigh |\nMiss |\nMiss |\n1 hit |",
        "Die | 1-3 | 4-5 | 6 |\nLow | Miss | 1 hit |\n2 hits |\nHigh | Miss | Miss | 1 hit |",
        "Roll 1-3 4-5 6\nLow Miss 1 hit 2 hits\nHigh Miss Miss 1 hit",
        "Strafing (d6)\nHeight | 1-3 | 4-5 | 6 |\nLow | Miss | 1 hit | 2 hits |\nHigh | Miss | Miss | 1 hit |",
    ],
)
def test_rolls_along_the_top_of_several_rows(text):
    result = read(text)
    assert (list(result.table.columns), result.grid) == (["Low", "High"], STRAFING)


def test_two_dice_along_the_top_of_numbered_rows():
    cells = ["Dice", *range(2, 13), "1-4", *"00000111122", "5-8", *"00111222333"]
    result = read("\n\n".join(map(str, cells)))
    assert (result.table.dice, list(result.table.columns), result.grid["9"]) == ("2d6", ["1-4", "5-8"], ["1", "2"])
    assert "along the top" in result.doubts[0]


def test_headings_of_two_words_over_single_spaces():
    result = read("Roll Low Pass High Pass\n1-3 Miss Miss\n4-5 1 hit Miss\n6 2 hits 1 hit")
    assert (list(result.table.columns), result.grid) == (["Low Pass", "High Pass"], STRAFING)


def test_a_short_row_under_rolls_along_the_top_is_refused():
    with pytest.raises(Refusal, match=r"Line 3: .* Put a dash"):
        read("Die   1-3    4-5    6\nLow   Miss   Holed  Sunk\nHigh         Miss   Holed")


def test_rows_that_run_on_from_zero_with_plus_signs():
    assert list(read("Trim (d6 - load)\n0 or less | Sinks\n+1 | Wallows\n+2 or more | Flies").grid)[1:] == ["1", "2+"]


def test_a_second_roll_within_each_row():
    header = "| D6 | Part | D6 | Effect |\n|-|-|-|-|\n"
    text = header + "| 1-3 | Keel | 1-4 | Dent |\n| | | 5-6 | Gash |\n| 4-6 | Mast | 1-5 | Nick |\n| | | 6 | Gone |"
    assert sure(text).grid["4-6"] == ["Part: Mast - D6: 1-5 - Nick; 6 - Gone"]
    with pytest.raises(Refusal, match="takes two rolls"):
        read(header + "| 1-3 | Keel | 1-4 | Dent |\n| 1-3 | Keel | 5-6 | Gash |\n| 4-6 | Mast | 1-6 | Nick |")


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Knots Arc\n1-2 90\n3-4 45\n5-6 30", "nothing says it is rolled"),
        ("D6 | Small | Large |\n1-2 | Dud | |\n3-6 | Sunk | Holed |", "only the first column"),
    ],
)
def test_what_may_mean_something_else(text, doubt):
    assert doubt in read(text).doubts[0]


@pytest.mark.parametrize(
    ("title", "notes", "asked"),
    [
        ("Leak (d6)", "a) If she is rammed, add 2 to die roll.", [("she is rammed", 2)]),
        ("Leak (d6)", "a) When rammed, the die roll is +2.", [("modifier", 1)]),
        ("Leak (add 2 if rammed)\nRoll a d6.", "", [("rammed", 2)]),
        ("Leak (d6)", "b) Add 2 to the roll for repairs.", []),
    ],
)
def test_a_note_that_no_row_cites_is_about_the_roll(title, notes, asked):
    table = sure(f"{title}\n1-3 Dry\n4-5 Damp (b)\n6 Awash\n\n{notes}").table
    assert [(each.text, each.plus) for each in table.modifiers.values()] == asked


def test_tables_share_the_notes_under_the_last():
    tables = sure("Bow (d6)\n1-5 Dry\n6 Holed (a)\n\nStern (d6)\n1-4 Dry\n5-6 Holed (a)\n\na) Lose a knot.").tables
    assert tables["bow"].rows["6"].ruling == tables["stern"].rows["5-6"].ruling == "a) Lose a knot."


@pytest.mark.parametrize(
    ("top", "second", "dice"),
    [
        ("0", "Stern\n1-4 Dry\n5-6 Holed", "d6"),
        ("0", "Roll 2d6 for the stern\n\n2-9 Dry\n10-12 Holed", "2d6"),
        ("10", "Stern Table\n11-46 Dry\n51-66 Holed", "2d6"),
        ("10", "2. Stern (d66)\n11-46 Dry\n51-66 Holed", "2d6"),
    ],
)
def test_a_table_under_a_d10_table_is_not_more_of_it(top, second, dice):
    tables = sure(f"Bow (d10)\n1-4 Dry\n5-9 Damp\n{top} Holed\n\n{second}").tables
    assert [table.dice for table in tables.values()] == ["d10", dice]


def test_open_rows_from_two_are_two_common_dice():
    assert read("2-6 Dry\n7 Damp\n8+ Awash").table.dice == "2d6"


def test_an_unnumbered_list_under_a_bare_title():
    table = read("Damage\nKeel\nMast\nLess 1 on all rolls\nHelm\nPump\nBoat").table
    assert (table.title, table.dice, table.rows["4"].text) == ("Damage", "d6", "Helm")


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("The Bilge and Keel Table", "the-bilge-and"),
        ("Keel Chart", "keel-chart"),
        ("K-2 Leaks (heavy)", "k-leaks-heavy"),
        ("Results", "critical"),
        ("Leak Table.", "leak"),
        ("1D6 Keel Leaks", "keel-leaks"),
        ("What the sea does to a boat that is aground", "what-the-sea"),
        ("Leaks\n# | Event", "leaks"),
    ],
)
def test_a_title_gives_the_name_that_it_gave_in_the_release(title, name):
    assert list(read(f"{title}\n1-3 | Dry\n4-5 | Damp\n6 | Awash").tables) == [name]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Dégâts à l'hélice", "degats-a-l"),
        ("Große Schäden", "grosse-schaden"),
        ("Uszkodzenia skrzydła", "uszkodzenia-skrzydla"),
        ("Avari\u0301a de ban\u0303o", "avaria-de-bano"),
    ],
)
def test_an_accent_does_not_break_a_name(title, name):
    assert list(read(f"{title}\n1-3 | Dry\n4-5 | Damp\n6 | Awash").tables) == [name]


@pytest.mark.parametrize(
    ("titles", "names"),
    [
        (["Salvo Table 0", "Salvo Table 1", "Salvo Table 2"], ["salvo", "salvo-1", "salvo-2"]),
        (["Salvo 1", "Salvo 2", "Salvo 3"], ["salvo", "salvo-2", "salvo-3"]),
        (["Salvo 3 (d6)", "Salvo 12 (d6)", "Salvo 2 (d6)"], ["salvo", "salvo-12", "salvo-2"]),
        (["Table 9: Salvo", "Table 10: Salvo"], ["salvo", "salvo-10"]),
        (["Table 2", "Table 3", "Table 4"], ["critical", "table", "table-4"]),
        (["Salvo 1", "Salvo", "Salvo 2", "Salvo 2"], ["salvo", "salvo-3", "salvo-2", "salvo-4"]),
        (["Ju 87 damage", "Ju 88 damage"], ["ju-damage", "ju-damage-2"]),
        (["Salvo (1-4)", "Salvo (5-9)"], ["salvo", "salvo-2"]),
    ],
)
def test_a_number_in_a_name_is_never_that_of_another_title(titles, names):
    tables = sure("".join(f"## {title}\n|d6|Effect|\n|1-4|Wide|\n|5-6|Near|\n\n" for title in titles)).tables
    assert {name: table.title for name, table in tables.items()} == dict(zip(names, titles, strict=True))


def test_a_wrapped_paragraph_that_mentions_a_die_is_no_table():
    prose = "Each tender pumps D4 inches from every\nflooded hold that it lies beside\nbefore any ship has moved.\n"
    prose += "Holds that are afire\nstay as they are."
    assert sure(f"## Leak (d6)\n1-3 Dry\n4-5 Damp\n6 Awash\n\n## Pumping\n\n{prose}").grid == LEAK


def test_a_list_in_lower_case_is_still_numbered():
    assert sure("Leak (d4)\ndry\ndamp\nwet\nawash").grid == {"1": ["dry"], "2": ["damp"], "3": ["wet"], "4": ["awash"]}


def test_a_roman_number_in_a_title_is_that_of_its_name():
    text = "".join(f"Ship hull fire area {each} (d6)\n1-3 Miss\n4-6 In {each}\n\n" for each in ("II", "I", "III"))
    said = {name: table.rows["4-6"].text for name, table in read(text).tables.items()}
    assert said == {"ship-hull-fire": "In II", "ship-hull-fire-1": "In I", "ship-hull-fire-3": "In III"}


def test_a_line_that_leads_into_the_rows_with_their_dice_is_no_title():
    assert list(read("Cold weather\nWith a total on 2D6 of:\n2-7 Ice\n8-12 Snow").tables) == ["cold-weather"]
