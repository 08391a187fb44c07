"""A game's tables and rulings, for the screen and for print."""

from typing import Any, NamedTuple

from tracker.model.text import sentence_case
from tracker.reports import rules_text
from tracker.reports.rules_text import attack_text, attack_title
from tracker.rulebook.schema import Rulebook
from tracker.rulebook.tables import Cell


class Ruling(NamedTuple):
    topic: str
    text: str


class RowLine(NamedTuple):
    column: str
    text: str
    effects: str
    ruling: str


def switch_rulings(book: Rulebook, switches: dict[str, str]) -> list[Ruling]:
    return [Ruling(f"{name} = {value}", book.switches[name].text) for name, value in switches.items()]


def general_rulings(book: Rulebook) -> list[Ruling]:
    """The rulings that belong to no table."""
    rulings = [Ruling(sentence_case(name.replace("-", " ")), text) for name, text in book.rulings.items()]
    for part in (book.aircraft, book.marks, book.parts, book.counters, book.conditions):
        rulings += [
            Ruling(sentence_case(name.replace("-", " ")), rule.ruling) for name, rule in part.items() if rule.ruling
        ]
    return rulings + sheet_notes(book) + attack_notes(book)


def attack_notes(book: Rulebook) -> list[Ruling]:
    return [
        Ruling(attack_title(name, attack), f"{attack_text(book, name, attack)} {attack.ruling}".rstrip())
        for name, attack in book.attacks.items()
    ]


def table_json(book: Rulebook, name: str) -> dict[str, Any]:
    table = book.tables[name]
    results = {str(total): [cell.text for cell in table.cells(row)] for total, row in table.row_names.items()}
    return {"name": name, "dice": table.dice, "columns": list(table.columns), "results": results}


def row_rulings(book: Rulebook) -> list[Ruling]:
    rulings = []
    for name, table in book.tables.items():
        title = table.title or name
        rulings.append(Ruling(title, table.ruling))
        for faces, row in table.rows.items():
            rulings.append(Ruling(f"{title}, row {faces}", row.ruling))
            rulings += [Ruling(f"{title}, row {faces}, {column}", cell.ruling) for column, cell in row.in_.items()]
    return [ruling for ruling in rulings if ruling.text]


def rulings_in_force(book: Rulebook, switches: dict[str, str]) -> list[Ruling]:
    return [*switch_rulings(book, switches), *general_rulings(book), *row_rulings(book)]


def table_notes(book: Rulebook, name: str) -> list[Ruling]:
    """How a table's column is chosen, and what is added to its dice."""
    table, notes = book.tables[name], []
    if table.columns:
        columns = "; ".join(rules_text.column_text(book, *column) for column in table.columns.items())
        notes.append(Ruling(f"Columns by {table.column_by}" if table.column_by else "Columns", columns))
    if table.modifiers:
        modifiers = "; ".join(rules_text.modifier_text(book, *modifier) for modifier in table.modifiers.items())
        notes.append(Ruling("Modifiers", modifiers))
    ruled: dict[str, str] = {column: each.ruling for column, each in table.columns.items()}
    ruled |= {each.wording(modifier): each.ruling for modifier, each in table.modifiers.items()}
    return notes + [Ruling(sentence_case(topic), text) for topic, text in ruled.items() if text]


def sheet_notes(book: Rulebook) -> list[Ruling]:
    """What happens when a part or a counter has no boxes left."""
    notes = []
    for tracks, ending in ((book.parts, "destroyed"), (book.counters, "used up")):
        for name, track in tracks.items():
            gives = (rules_text.thing_text(book, given) for given in track.gives)
            if text := "; ".join(filter(None, (*gives, rules_text.effects_text(book, track.then)))):
                notes.append(Ruling(sentence_case(f"{track.wording(name)} {ending}"), text))
    return notes


def cell_effects(book: Rulebook, cell: Cell) -> str:
    """What a cell of a table does, in words."""
    marker = f"place {cell.marker}" if cell.marker else ""
    return "; ".join(filter(None, (rules_text.effects_text(book, cell.do, cell.text), marker)))


def cell_lines(book: Rulebook, name: str, row: str) -> list[RowLine]:
    """A line for each column of a row."""
    table = book.tables[name]
    cells = zip(table.columns or ("",), table.cells(row), strict=True)
    return [RowLine(column, cell.text or "no effect", cell_effects(book, cell), cell.ruling) for column, cell in cells]


def row_lines(book: Rulebook, name: str, row: str) -> list[RowLine]:
    """A line for each column, or one with no column if the row has no cells."""
    lines = cell_lines(book, name, row)
    return lines if book.tables[name].rows[row].in_ else [lines[0]._replace(column="")]


def row_effects(book: Rulebook, table: str, row: str) -> str:
    """All that follows a row's own text, on one line."""
    said = []
    for column, text, effects, _ in row_lines(book, table, row):
        if not column:
            return effects
        said.append(f"{column}: {text} ({effects})" if effects else f"{column}: {text}")
    return " · ".join(said)
