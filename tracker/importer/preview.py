"""Saying what was understood."""

from collections.abc import Iterator

from tracker.importer.lines import Imported, SourceLine
from tracker.importer.reading import Understood
from tracker.model.text import counted, listing
from tracker.rulebook.tables import Cell, Modifier, Row

PINNED = (
    "Pinned means only noted on the aircraft, which flies on unharmed: to have a row applied, write it as '2 hits', "
    "or give it effects in the rules file, whose first lines show how."
)
_MOST_NOTES = 8
_READINGS = {"total": "", "in-order": " read in order", "lower-first": " read lower first"}


def preview(understood: Understood, width: int = 79) -> list[str]:
    told = [line for name, imported in understood.tables.items() for line in _table(name, imported, width)]
    return told + list(_notes("Kept as a note, not a row:", understood.loose, width))


def pins_a_result(understood: Understood) -> bool:
    tables = (imported.table for imported in understood.tables.values())
    return any(cell.pin for table in tables for rolls in table.rows for cell in table.cells(rolls))


def both_ends(text: str, width: int) -> str:
    """The end is shown because that is where a stray note would be."""
    if len(text) <= width:
        return text
    end = max(width - 3, 2) * 2 // 5 or 1
    return f"{text[: max(width - 3 - end, 1)].rstrip()} … {text[-end:].lstrip()}"


def _table(name: str, imported: Imported, width: int) -> Iterator[str]:
    table, found = imported.table, imported.found
    lines = f"{found.first.place}s {found.lines[0].number}-{found.lines[-1].number}"
    yield f"Table {name}: {table.dice}{_READINGS[table.read]}, {counted(len(table.rows), 'row')} ({lines})"
    if table.title:
        yield f"  Title: {both_ends(table.title, width - 9)}"
    if table.columns:
        yield f"  Columns{f' by {table.column_by}' if table.column_by else ''}: {' | '.join(table.columns)}"
    if table.modifiers:
        yield f"  Modified by: {listing(map(_modifier, table.modifiers.values()))}"
    margin = min(max(map(len, table.rows)), 12) + 2
    for rolls, row in table.rows.items():
        yield from _row(f"{rolls:>{margin}}  ", row, width)
    yield from _notes("  Note:", imported.notes, width)
    yield ""


def _modifier(modifier: Modifier) -> str:
    if modifier.each:
        return f"{modifier.plus:+} for each {modifier.text}"
    if modifier.ask == "yes-no":
        return f"{modifier.plus:+} if {modifier.text} (asked)"
    if modifier.text == "modifier":
        return "a number that is asked for"
    return f"{modifier.plus:+} × {modifier.text} (asked)"


def _meaning(cell: Cell) -> str:
    if cell.do:
        return "applied"
    return "pinned" if cell.pin else "nothing"


def _labelled(cell: Cell) -> str:
    if cell.do or cell.pin:
        return f"{cell.text} ({_meaning(cell)})"
    return cell.text or "-"


def _row(start: str, row: Row, width: int) -> Iterator[str]:
    indent, room = " " * len(start), width - len(start)
    side_by_side = " | ".join(map(_labelled, row.in_.values()))
    if not row.in_:
        yield f"{start}{_meaning(row):<8} {both_ends(row.text, room - 9)}"
    elif len(side_by_side) <= room:
        yield f"{start}{side_by_side}"
    else:
        for at, (column, cell) in enumerate(row.in_.items()):
            text = both_ends(f"{column}: {cell.text or '-'}", room - 9)
            yield f"{indent if at else start}{_meaning(cell):<8} {text}"
    for ruling in dict.fromkeys(filter(None, (cell.ruling for cell in (row, *row.in_.values())))):
        yield f"{indent}{'note':<8} {both_ends(ruling, room - 9)}"


def _notes(start: str, lines: list[SourceLine], width: int) -> Iterator[str]:
    for line in lines[:_MOST_NOTES]:
        place = f"{start} {line.where}, "
        yield place + both_ends(line.text, width - len(place))
    if len(lines) > _MOST_NOTES:
        yield f"{start} {counted(len(lines) - _MOST_NOTES, 'more line')}"


def numbered(lines: list[SourceLine], width: int = 79) -> list[str]:
    """The source as the importer counts its lines."""
    return [f"{line.number:>5}  {both_ends(' | '.join(line.filled), width - 7)}" for line in lines if line.text]
