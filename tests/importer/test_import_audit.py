"""What must hold before the importer may be silent."""

import pytest

from tests.importer.imports import read, sure

ROWS = "1-3 Miss\n4-5 Oil\n6 Fire\n"
GRID = "|d6|Effect|\n|1-3|Miss|\n|4-6|Fire|\n"
BEFORE = "We have used this since 1998, in games of 2-6 players. Roll once for each hit that gets through."
AFTER = "A pilot may dive 2-3 levels to put a fire out. See chapter 4 for the rest, and have fun!"


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("|d6|Bow|Beam|Stern|\n|1-2|A|B|C|\n|3-4|A|C|\n|5-6|C|B|A|", "Line 3: this row has 3 cells"),
        ("|d6|Bow|Stern|\n|1-3|Gun|Fuel|\n||jams||\n|4-6|Fuel|Gun|", "Line 3: 'jams' was shared"),
        ("|d6|Bow|Beam|Stern|\n|1-3|A|B||\n|4-6|B|A||", "Line 2: nothing stands under 'Stern'"),
        ("|d6|Hull|Crew|Guns|\n|1-3|1|0|0|\n|4-6|2|1|1|", "use --no-columns"),
        ("Hits (d6)\n1-3 Oil leak    Lose speed\n4-5 Gun\n6 Spar gone    Dive at once", "several columns"),
        (
            "Wrecks\n2D6 Extra Smoke Markers Result\n2-7 1 It drifts away.\n8-12 3 It blows up.",
            "Line 2: the rows look like",
        ),
        ("Hits (d6)\n1-3 Oil 4-5 Smoke\n4-6 Fire", "Line 2: '4-5 Smoke' looks like another row"),
        ("|1|1-2|Miss|\n|2|3-4|Oil|\n|3|5|Gun|\n|4|6|Fire|\n|5|-|Notes|\n|6|-|Ours|", "holds rolls too"),
        (f"Hits table\nBy day\nBy night\n{ROWS}", "may be a heading or a row"),
        (f"Hits (d6)\n{ROWS}\nVeteran +1\nGreen -1", "Line 6: 'Veteran +1' may modify the roll"),
        (f"Hits (d6)\n{ROWS.replace('Oil', 'Oil*')}\nOnly by day.", "Line 3: no note was found"),
        (f"{GRID}\n## Fire table\nSmall 1-4 5-6\nLarge 1-2 3-6", "Line 5: the rows under 'Fire table'"),
        (f"{GRID}\n## Fires\n1-4Out\n5-6Spreads", "Line 6: '1-4Out' looks like a row"),
        (
            "||Height of the target when the guns open fire|\n|d6|Low|High|\n|1-3|A|B|\n|4-6|B|A|",
            "Line 1: 'Height of the target when the guns open …' is not in the rules file",
        ),
    ],
)
def test_what_is_not_plainly_right_is_doubted(text, doubt):
    assert doubt in " ".join(read(text).doubts)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", f"Hits\n\n{BEFORE}\n\nD6 Effect\n{ROWS}\n{AFTER}"),
        ("a.md", f"# Hits\n\n{BEFORE}\n\n{GRID}\n{AFTER}\n\n## Credits\n\n1. Our club\n2. Its guests\n"),
        ("a.csv", f'Hits,\n"{BEFORE}",\nd6,Effect\n1-3,Miss\n4-6,Fire\n,\n"{AFTER}",'),
        (
            "a.html",
            f"<h1>Hits</h1><p>{BEFORE}<table><tr><th>d6<th>Effect<tr><td>1-3<td>Miss<tr><td>4-6<td>Fire</table><p>{AFTER}",
        ),
    ],
)
def test_a_clean_table_in_ordinary_prose_is_silent(name, text):
    result = sure(text, name)
    assert (list(result.tables), result.table.dice, result.grid["1-3"]) == (["hits"], "d6", ["Miss"])


def test_doubts_stay_few():
    ragged = "".join(f"|{face}|A|B|{'C|' if face % 3 else ''}\n" for face in range(1, 21))
    assert len(read(f"|d20|Bow|Beam|Stern|\n{ragged}").doubts) == 1
    unread = "\n## More\n|Roll|Effect|\n|Odd|C|\n|Even|D|\n" + "Some words about it.\n" * 8
    doubts = read(GRID + unread * 9).doubts
    assert (len(doubts), "4 later places" in doubts[-1]) == (6, True)


def test_a_numbered_step_is_no_row_of_the_grid_under_it():
    assert read("1. Draw a mission.\n\nMissions\n|Type|2d6|\n|Patrol|2-7|\n|Escort|8-12|").grid == {
        "2-7": ["Patrol"],
        "8-12": ["Escort"],
    }
