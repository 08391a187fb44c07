"""Saved web pages."""

import pytest

from tests.importer.imports import read, sure

PLAIN = "<table><tr><th>d6<th>Effect<tr><td>1&ndash;5<td>Miss<tr><td>6<td>{}</table>"


def test_merged_cells_serve_each_place_that_they_cover():
    result = sure(
        "<table><caption>Guns (2d6)</caption><tr><th rowspan=2>Roll<th colspan=2>Arc<tr><th>Front<th>Rear"
        "<tr><td>2-5<td colspan=2>Miss<tr><td>6-8<td>2 hits<td rowspan=2>Engine<br>fire<tr><td>9-12<td>Spar"
        "<tr><td colspan=3>Not at night.</table>",
        "page.html",
    )
    assert result.grid == {"2-5": ["Miss", "Miss"], "6-8": ["2 hits", "Engine fire"], "9-12": ["Spar", "Engine fire"]}
    assert (result.table.title, result.table.column_by, result.table.ruling) == ("Guns (2d6)", "arc", "Not at night.")


def test_a_range_that_spans_rows_gathers_them():
    page = "<table><tr><td>d6<td>Area<td>Effect<tr><td>1-4<td>Skin<td>Holed<tr><td rowspan=2>5-6<td>Gun<td>Jams"
    assert sure(f"{page}<tr><td>Sight<td>Breaks</table>", "page.html").grid["5-6"] == ["Gun - Jams; Sight - Breaks"]


def test_a_page_laid_out_in_tables_with_other_things_on_it():
    tables, doubts, _ = read(
        "<script>var a = '1-6 no'</script><table><tr><td><a>Home</a><br><a>Rules</a><td><h2>Sequence</h2>"
        f"<ol><li>Move<li>Shoot<li>Mend<li>End</ol><h2>Strikes</h2>{PLAIN.format('Fire')}<h2>Aircraft</h2>"
        "<table><tr><th>Type<th>Speed<tr><td>Moth<td>4<tr><td>Gull<td>5</table>"
        "<h2>Weather</h2>Roll a d6:<br>1-2: Clear<br>3-6: Cloud<br><br>Our club, 1999"
        "<h2>Luck (d4)</h2><ol><li>Good<li>Fair<li>Poor<li>Bad</ol></table>",
        "page.htm",
    )
    assert ["under 'Speed'" in doubt and "left out" in doubt for doubt in doubts] == [True]
    assert {name: [row.text for row in table.rows.values()] for name, table in tables.items()} == {
        "strikes": ["Miss", "Fire"],
        "weather": ["Clear", "Cloud"],
        "luck": ["Good", "Fair", "Poor", "Bad"],
    }


@pytest.mark.parametrize(
    "note", ["<p><sup>1</sup> Halve it.", "<h2>Sources</h2><ol class=references><li>Halve it.</ol>"]
)
def test_a_raised_mark_cites_a_footnote_and_is_no_digit(note):
    row = sure(PLAIN.format("Lose 2<sup><a>[1]</a></sup>") + note, "page.html").table.rows["6"]
    assert (row.text, row.ruling) == ("Lose 2 [1]", "[1] Halve it.")


@pytest.mark.parametrize(("declared", "saved"), [("windows-1250", "cp1250"), ("iso-8859-1", "utf-8")])
def test_the_pages_charset(declared, saved):
    page = f'<meta http-equiv="Content-Type" content="text/html; charset={declared}">{PLAIN.format("Ploieşti")}'
    assert sure(page.encode(saved), "page.html").grid["6"] == ["Ploieşti"]


def test_a_faulty_table_on_a_page_is_left_out_with_its_cause():
    result = read(
        f"<h2>Oil</h2>{PLAIN.format('A').replace('<td>6', '<td>5')}<h2>Fuel</h2>{PLAIN.format('B')}", "page.html"
    )
    assert list(result.tables) == ["fuel"]
    assert ["overlap on 5" in doubt and "left out" in doubt for doubt in result.doubts] == [True]


def test_html_inside_markdown():
    assert sure(f"## Strikes\n\n{PLAIN.format('<b>Fire</b>')}\n", "page.md").grid == {"1-5": ["Miss"], "6": ["Fire"]}


def test_comments_and_words_conditional_marks():
    page = f"<body><!-- start --><![if !supportLists]><h2>Strikes</h2><![endif]>{PLAIN.format('Fire<!-- x -->')}"
    assert sure(page, "page.html").grid == {"1-5": ["Miss"], "6": ["Fire"]}


def test_words_tabs_divide_cells():
    tab = "<span style='mso-tab-count:1'>&nbsp; </span>"
    rows = [("D6", "Land", "Sea"), ("1-2", "Badly hurt", "Lost"), ("3-6", "Safe", "Picked up")]
    page = "".join(f"<p class=MsoNormal>{tab.join(row)}<o:p></o:p></p>" for row in rows)
    assert sure(page, "page.htm").grid == {"1-2": ["Badly hurt", "Lost"], "3-6": ["Safe", "Picked up"]}


def test_a_sheets_row_numbers_are_no_rolls():
    rows = [("Roll", "Result"), ("1-2", "Miss"), ("3", "Oil"), ("4", "Gun"), ("5", "Spar"), ("6", "Fire")]
    page = "<table class=waffle><tr><th class=row-header>" + "<th class=column-headers-background>A" * 2
    for number, (rolls, result) in enumerate(rows, 1):
        page += f"<tr><th class=row-headers-background>{number}<td>{rolls}<td>{result}"
    assert sure(page, "page.html").grid == {rolls: [result] for rolls, result in rows[1:]}


def test_rows_that_only_line_breaks_divide():
    page = "<table><tr><td>Die<br>Roll<td>Result<tr><td>1-4<br>5<br>6<td>Dud<br>Holed<br>{}</table>"
    assert sure(page.format("Sunk"), "page.htm").grid == {"1-4": ["Dud"], "5": ["Holed"], "6": ["Sunk"]}
    assert "left out" in read(PLAIN.format("Fire") + page.format("Sunk<br>at once"), "page.htm").doubts[0]


@pytest.mark.parametrize(
    ("cell", "note"),
    [
        ("Fire*", "<p>* Halve it."),
        ("Fire<sup>1)</sup>", f"<h2>Oil</h2>{PLAIN.format('A')}<div class=fn><sup>1)</sup><div>Halve it.</div></div>"),
    ],
)
def test_a_pages_footnotes(cell, note):
    assert sure(PLAIN.format(cell) + note, "page.html").tables["critical"].rows["6"].ruling.endswith("Halve it.")


def test_a_sites_margins_raise_no_doubt():
    box = "<table class=infobox><tr><th>Players<td>2-6<tr><th>Ages<td>12+</table>"
    archive = "<h2>Archives</h2><ul><li>2019 (12)<li>2018 (7)</ul>"
    assert list(sure(f"{box}<h2>Strikes</h2>{PLAIN.format('Fire')}{archive}", "page.html").tables) == ["strikes"]


@pytest.mark.parametrize(
    "line", ["On a throw of 1d6", "With one die:", "Make a d6 roll", "When a shell bursts, roll d6 on this table:"]
)
def test_a_line_that_says_what_to_roll_is_no_title(line):
    tables = sure(f"<h2>Rudder Trouble</h2><p>{line}</p>{PLAIN.format('Jams')}", "page.html").tables
    assert {name: table.ruling for name, table in tables.items()} == {"rudder-trouble": line}


@pytest.mark.parametrize(("line", "name"), [("After the crash (d6)", "after-the-crash"), ("On fire d6", "on-fire")])
def test_a_title_with_its_dice_is_still_nearer_than_the_heading(line, name):
    assert list(sure(f"<h2>Mishaps</h2><p>{line}</p>{PLAIN.format('Jams')}", "page.html").tables) == [name]
