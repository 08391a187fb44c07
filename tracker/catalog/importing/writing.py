"""Writing the rules file, and saying what was understood."""

import re
from pathlib import Path

import tomlkit

from tracker.catalog.files import write_whole
from tracker.catalog.importing.columns import DIE
from tracker.catalog.importing.faces import assign_faces
from tracker.catalog.importing.layout import FoundTable, Layout
from tracker.catalog.importing.lines import read_lines
from tracker.catalog.schema import RULES_FORMAT
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.text import bounded, clean, counted, quoted, spans

_INTRODUCTION = """\
# A row with `pin = true` is logged and pinned on the aircraft until the referee clears it.
# To have it applied instead, replace that with its effects, such as: do = [{ hits = 2 }, { engine = "next" }]
# `hitbox check` on this file reports any mistake."""


def import_tables(source: Path, out: Path, *, overwrite: bool = False) -> list[str]:
    if out.suffix.lower() != ".toml":
        raise Refusal(f"The rules file's name must end in .toml, not {quoted(out.name)}.")
    layout = Layout(read_lines(source))
    if not 1 <= len(layout.tables) <= limits.TABLES:
        found = "no table" if not layout.tables else f"more than the limit of {limits.TABLES} tables"
        raise Refusal(f"{source} holds {found}. A table is rows like '1-3 Miss', one under another.")
    names = _names(layout.tables)
    title = _text(clean(out.stem.replace("-", " ").replace("_", " ")))
    lines = [_INTRODUCTION, f"format = {RULES_FORMAT}", f"title = {title}", f"critical = {_text(names[0])}"]
    told, faults = list[str](), []
    for name, found_table in zip(names, layout.tables, strict=True):
        try:
            lines += _table_lines(name, found_table, told, is_first=name == names[0])
        except Refusal as refusal:
            faults.append(f"{source}: table {quoted(found_table.title or name)}: {refusal}")
    if faults:
        raise Refusal("\n".join(faults))
    if layout.notes:
        lines += [
            "",
            "# Text from around the tables. It is shown with the rulings; delete what is debris.",
            "[rulings]",
        ]
        lines += [f"note-{at} = {_text(note.text)}" for at, note in enumerate(layout.notes, 1)]
    write_whole(out, ("\n".join(lines) + "\n").encode(), overwrite=overwrite)
    told += [f"Check: {remark}." for remark in layout.remarks]
    told += [f"Kept as a note, not a row: {note.where}, {quoted(note.text)}" for note in layout.notes]
    return [*told, f"Wrote {out}. 'crit' rolls on {names[0]}. Play it with: hitbox new {out} GAME.jsonl"]


def _text(value: str) -> str:
    return tomlkit.string(value).as_string()


def _names(tables: list[FoundTable]) -> list[str]:
    names: list[str] = []
    for table in tables:
        words = [
            word
            for word in re.findall(r"[a-z][a-z0-9]*", DIE.sub("", table.title).lower())
            if word not in ("roll", "table")
        ]
        name = "-".join(words[:3])[:30] or ("table" if names else "critical")
        names.append(name if name not in names else f"{name}-{len(names) + 1}")
    return names


def _table_lines(name: str, found: FoundTable, told: list[str], *, is_first: bool) -> list[str]:
    table, faces = assign_faces(found)
    lines = ["", f"[tables.{name}]", f"title = {_text(found.title or name)}", f"dice = {_text(table.dice)}"]
    lines += [f"read = {_text(table.read)}"] * (table.read != "total") + ['purpose = "critical"'] * is_first
    numbering = "" if found.rows[0].spans else ", numbered in order"
    told.append(f"Table {name}: {table.dice}, {counted(len(found.rows), 'row')}{numbering}")
    for own, row in sorted(zip(faces, found.rows, strict=True), key=lambda pair: pair[0]):
        if not row.text:
            raise Refusal(f"{row.where} has a range but no result.")
        key, text = spans(own), bounded(row.text, limits.TEXT_LENGTH, f"the result on {row.where}")
        effect, meaning = _effect(text)
        lines.append(f"rows.{_text(key) if ',' in key else key} = {{ text = {_text(text)}{effect} }}")
        date = f" (recovered from the date {row.from_date})" * bool(row.from_date)
        told.append(f"  {key:>7}  {meaning:<8} {text[:57] + '…' if len(text) > 58 else text}{date}")
    return lines


def _effect(text: str) -> tuple[str, str]:
    if re.fullmatch(r"miss[.!]?", text, re.IGNORECASE):
        return "", "nothing"
    hits = re.fullmatch(r"([0-9]{1,3}) hits?[.!]?", text, re.IGNORECASE)
    if hits and int(hits[1]) <= limits.BOXES:
        return f", do = [{{ hits = {int(hits[1])} }}]", counted(int(hits[1]), "hit")
    return ", pin = true", "pinned"
