"""Writing the rules file."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import tomlkit

from tracker.files.disk import write_whole
from tracker.importer.lines import Options
from tracker.importer.preview import PINNED, pins_a_result, preview
from tracker.importer.reading import Understood, understand
from tracker.importer.sources import from_file
from tracker.model.errors import Refusal, Warn, unheard
from tracker.model.text import clean, quoted
from tracker.rulebook.schema import RULES_FORMAT
from tracker.rulebook.tables import Cell, Table

_INTRODUCTION = """\
# A row with `pin = true` is logged and pinned on the aircraft until the referee clears it.
# To have it applied instead, replace that with its effects, such as: do = [{ hits = 2 }, { engine = "next" }]
# For a row that destroys the aircraft: do = [{ add = "lost" }]
# `hitbox check` on this file reports any mistake."""
_NO_OPTIONS = Options()


def import_tables(
    source: Path, out: Path, *, overwrite: bool = False, options: Options = _NO_OPTIONS, warn: Warn = unheard
) -> list[str]:
    """Returns what was understood. `warn` hears each doubt."""
    if out.suffix.lower() != ".toml":
        raise Refusal(f"The rules file's name must end in .toml, not {quoted(out.name)}.")
    understood = understand(from_file(source, options.encoding), options)
    write_rules(understood, out, overwrite=overwrite)
    for doubt in understood.doubts:
        warn(doubt)
    first = next(iter(understood.tables))
    told = preview(understood)
    if pins_a_result(understood):
        told += textwrap.wrap(PINNED, 79)
    return [*told, f"Wrote {out}. 'crit' rolls on {first}. Play it with: hitbox new {out} GAME.jsonl"]


def write_rules(understood: Understood, out: Path, *, overwrite: bool = False) -> None:
    title, first = clean(out.stem.replace("-", " ").replace("_", " ")), next(iter(understood.tables))
    lines = [_INTRODUCTION, f"format = {RULES_FORMAT}", *_pairs(title=title, critical=first)]
    for name, imported in understood.tables.items():
        lines += ["", f"[tables.{name}]", *_table_lines(name, imported.table, is_critical=name == first)]
    if understood.loose:
        lines += ["", "# Text from around the tables, shown with the rulings. Delete what is debris.", "[rulings]"]
        lines += [f"note-{at} = {_value(line.text)}" for at, line in enumerate(understood.loose, 1)]
    write_whole(out, ("\n".join(lines) + "\n").encode(), overwrite=overwrite)


def _value(value: str | int) -> str:
    return tomlkit.item(value).as_string()


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9-]*", name) else _value(name)


def _pairs(**values: str | int | None) -> list[str]:
    """Those that are set."""
    return [f"{key.rstrip('_')} = {_value(value)}" for key, value in values.items() if value]


def _inline(pairs: list[str]) -> str:
    return f"{{ {', '.join(pairs)} }}" if pairs else "{}"


def _table_lines(name: str, table: Table, *, is_critical: bool) -> Iterator[str]:
    yield from _pairs(title=table.title or name, dice=table.dice, read=None if table.read == "total" else table.read)
    yield from _pairs(purpose="critical" if is_critical else None, ruling=table.ruling, column_by=table.column_by)
    for column_name, column in table.columns.items():
        yield f"columns.{_value(column_name)} = {_inline(_pairs(band=column.band, if_=column.if_))}"
    for key, modifier in table.modifiers.items():
        plus = None if modifier.plus == 1 and modifier.ask == "number" else modifier.plus
        pairs = _pairs(text=modifier.text, plus=plus, each=modifier.each, ask=modifier.ask)
        yield f"modifiers.{key} = {_inline(pairs)}"
    for rolls, row in table.rows.items():
        if not row.in_:
            yield f"rows.{_key(rolls)} = {_cell(row)}"
        elif row.ruling:
            yield f"rows.{_key(rolls)}.ruling = {_value(row.ruling)}"
        for column_name, cell in row.in_.items():
            yield f"rows.{_key(rolls)}.in.{_value(column_name)} = {_cell(cell)}"


def _cell(cell: Cell) -> str:
    effects = [f"do = [{{ hits = {effect.hits} }}]" for effect in cell.do]
    return _inline([*_pairs(text=cell.text), *effects, *_pairs(pin=cell.pin, ruling=cell.ruling)])
