"""Importing a text, and reading back the rules file with every check."""

from pathlib import Path
from typing import NamedTuple

from tracker.engine.rules import read_rules
from tracker.importer import import_tables
from tracker.importer.datatypes import Options
from tracker.model.errors import Refusal


class Read(NamedTuple):
    tables: dict
    doubts: list
    told: list

    @property
    def table(self):
        (only,) = self.tables.values()
        return only

    @property
    def grid(self):
        return {rolls: [cell.text for cell in self.table.cells(rolls)] for rolls in self.table.rows}


def read(text, name="table.txt", tables="", **options):
    if text is not None:
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    doubts = []
    told = import_tables(
        Path(name), Path("out.toml"), overwrite=True, options=Options(**options), tables=tables, warn=doubts.append
    )
    try:
        return Read(read_rules(Path("out.toml")).tables, doubts, told)
    except Refusal as refusal:
        raise AssertionError(f"The written file has faults: {refusal}") from None


def sure(text, name="table.txt", **options):
    result = read(text, name, **options)
    assert result.doubts == []
    return result


def imported(text, name="table.txt"):
    """Each table as its dice and rows."""
    tables = read(text, name).tables.values()
    return [(table.dice, {faces: row.text for faces, row in table.rows.items()}) for table in tables]
