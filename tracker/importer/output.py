"""What an import gives: the rules file, and the preview of what was understood."""

from collections.abc import Iterator
from pathlib import Path

import tomlkit

from tracker.files.disk import write_whole
from tracker.importer.datatypes import ImportedTable, SourceLine, Understood
from tracker.model.text import clean, counted, listing
from tracker.rulebook.schema import RULES_FORMAT
from tracker.rulebook.tables import Cell, Modifier, Row, Table

_INTRODUCTION = """\
# A row with `pin = true` is logged and pinned on the aircraft until the referee clears it.
# To have it applied, press t on Hitbox's first screen, or replace that with its effects: do = [{ hits = 2 }]
# `hitbox check` on this file reports any mistake."""
PINNED = "Pinned means only noted on the aircraft, which flies on unharmed."
_MOST_NOTES = 8
_READINGS = {"total": "", "in-order": " read in order", "lower-first": " read lower first"}


def write_rules(understood: Understood, out: Path, *, overwrite: bool = False) -> None:
    title, first = clean(out.stem.replace("-", " ").replace("_", " ")), understood.chosen[0]
    lines = [_INTRODUCTION, f"format = {RULES_FORMAT}", *_pairs(title=title, critical=first)]
    for name, imported in understood.tables.items():
        lines += ["", f"[tables.{name}]", *_table_toml(name, imported.table, is_critical=name == first)]
    if understood.loose:
        lines += ["", "# Text from around the tables, shown with the rulings. Delete what is debris.", "[rulings]"]
        lines += [f"note-{at} = {_value(line.text)}" for at, line in enumerate(understood.loose, 1)]
    write_whole(out, ("\n".join(lines) + "\n").encode(), overwrite=overwrite)


def _value(value: str | int) -> str:
    return tomlkit.item(value).as_string()


def _pairs(**values: str | int | None) -> list[str]:
    """A `key = value` for each value that is set."""
    return [f"{key.rstrip('_')} = {_value(value)}" for key, value in values.items() if value]


def _inline(pairs: list[str]) -> str:
    return f"{{ {', '.join(pairs)} }}" if pairs else "{}"


def _table_toml(name: str, table: Table, *, is_critical: bool) -> Iterator[str]:
    yield from _pairs(title=table.title or name, dice=table.dice, read=None if table.read == "total" else table.read)
    yield from _pairs(purpose="critical" if is_critical else None, ruling=table.ruling, column_by=table.column_by)
    for column_name, column in table.columns.items():
        yield f"columns.{_value(column_name)} = {_inline(_pairs(band=column.band, if_=str(column.if_)))}"
    for key, modifier in table.modifiers.items():
        plus = None if modifier.plus == 1 and modifier.ask == "number" else modifier.plus
        pairs = _pairs(text=modifier.text, plus=plus, each=modifier.each, ask=modifier.ask)
        yield f"modifiers.{key} = {_inline(pairs)}"
    for rolls, row in table.rows.items():
        key = f"rows.{tomlkit.key(rolls).as_string()}"
        if not row.in_:
            yield f"{key} = {_cell_toml(row)}"
        elif row.ruling:
            yield f"{key}.ruling = {_value(row.ruling)}"
        for column_name, cell in row.in_.items():
            yield f"{key}.in.{_value(column_name)} = {_cell_toml(cell)}"


def _cell_toml(cell: Cell) -> str:
    effects = [f"do = [{{ hits = {effect.hits} }}]" for effect in cell.do]
    return _inline([*_pairs(text=cell.text), *effects, *_pairs(pin=cell.pin, ruling=cell.ruling)])


def preview(understood: Understood, width: int = 79) -> list[str]:
    names = [name for name in understood.offered if name in understood.chosen]
    told = [line for name in names for line in _table_preview(name, understood.offered[name], width)]
    return told + list(_notes_preview("Kept as a note, not a row:", understood.loose, width))


def table_list(understood: Understood) -> Iterator[str]:
    for number, (name, imported) in enumerate(understood.offered.items(), 1):
        tick = "[x]" if name in understood.chosen else "[ ]"
        crit = "  <- crit" if name == understood.chosen[0] else ""
        yield f"{number:>3} {tick} {_summary(name, imported)}{crit}"


def _summary(name: str, imported: ImportedTable) -> str:
    table = imported.table
    return f"{name}: {table.dice}{_READINGS[table.read]}, {counted(len(table.rows), 'row')} ({imported.found.where})"


def pins_a_result(understood: Understood) -> bool:
    tables = (imported.table for imported in understood.tables.values())
    return any(cell.pin for table in tables for rolls in table.rows for cell in table.cells(rolls))


def _shortened(text: str, width: int) -> str:
    """The text without its middle. The end stays because that is where a stray note would be."""
    if len(text) <= width:
        return text
    end = max(width - 3, 2) * 2 // 5 or 1
    return f"{text[: max(width - 3 - end, 1)].rstrip()} … {text[-end:].lstrip()}"


def _table_preview(name: str, imported: ImportedTable, width: int) -> Iterator[str]:
    table = imported.table
    yield f"Table {_summary(name, imported)}"
    if table.title:
        yield f"  Title: {_shortened(table.title, width - 9)}"
    if table.columns:
        yield f"  Columns{f' by {table.column_by}' if table.column_by else ''}: {' | '.join(table.columns)}"
    if table.modifiers:
        yield f"  Modified by: {listing(map(_modifier_preview, table.modifiers.values()))}"
    margin = min(max(map(len, table.rows)), 12) + 2
    for rolls, row in table.rows.items():
        yield from _row_preview(f"{rolls:>{margin}}  ", row, width)
    yield from _notes_preview("  Note:", imported.notes, width)
    yield ""


def _modifier_preview(modifier: Modifier) -> str:
    if modifier.each:
        return f"{modifier.plus:+} for each {modifier.text}"
    if modifier.ask == "yes-no":
        return f"{modifier.plus:+} if {modifier.text} (asked)"
    if modifier.text == "modifier":
        return "a number that is asked for"
    return f"{modifier.plus:+} × {modifier.text} (asked)"


def _meaning(cell: Cell) -> str:
    return "applied" if cell.do else "pinned" if cell.pin else "nothing"


def _labelled(cell: Cell) -> str:
    if cell.do or cell.pin:
        return f"{cell.text} ({_meaning(cell)})"
    return cell.text or "-"


def _row_preview(start: str, row: Row, width: int) -> Iterator[str]:
    indent, room = " " * len(start), width - len(start)
    side_by_side = " | ".join(map(_labelled, row.in_.values()))
    if not row.in_:
        yield f"{start}{_meaning(row):<8} {_shortened(row.text, room - 9)}"
    elif len(side_by_side) <= room:
        yield f"{start}{side_by_side}"
    else:
        for at, (column, cell) in enumerate(row.in_.items()):
            text = _shortened(f"{column}: {cell.text or '-'}", room - 9)
            yield f"{indent if at else start}{_meaning(cell):<8} {text}"
    for ruling in dict.fromkeys(filter(None, (cell.ruling for cell in row.with_cells))):
        yield f"{indent}{'note':<8} {_shortened(ruling, room - 9)}"


def _notes_preview(start: str, lines: list[SourceLine], width: int) -> Iterator[str]:
    for line in lines[:_MOST_NOTES]:
        place = f"{start} {line.where}, "
        yield place + _shortened(line.text, width - len(place))
    if len(lines) > _MOST_NOTES:
        yield f"{start} {counted(len(lines) - _MOST_NOTES, 'more line')}"


def numbered_lines(lines: list[SourceLine], width: int = 79) -> list[str]:
    """The source as the importer counts its lines."""
    return [f"{line.number:>5}  {_shortened(' | '.join(line.filled), width - 7)}" for line in lines if line.text]
