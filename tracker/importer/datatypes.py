"""What the importer's steps hand to each other."""

import re
from typing import Literal, NamedTuple

from attrs import define, field, frozen

from tracker.model.bands import Band
from tracker.model.text import sentence_case
from tracker.rulebook.tables import Table


@frozen
class SourceLine:
    """A line of text or a row of a grid. The fields from `band` on are filled in by `row_ranges`."""

    number: int
    cells: tuple[str, ...]
    """Plain text is one cell."""
    place: str = "line"
    kind: Literal["", "heading", "header", "bullet", "merged"] = ""
    """As the source marks it. A merged line shares its range with the line above."""
    edge: Literal["", "open", "closed"] = ""
    """Empty for plain text. Closed if a border ends the last cell, and open if that may go on in the next line."""
    spaced: str = ""
    """Plain text with its spaces, which may set it out in columns."""
    follows_gap: bool = False
    band: Band = field(factory=Band)
    """The range of rolls that it starts with, if any."""
    rest: tuple[str, ...] = ()
    """Its cells without the range."""
    roll_at: int = 0
    """Which cell holds the range."""
    doubt: str = ""
    fault: str = ""
    """Why it cannot be read. A table with such a line among or next to its rows is left out."""

    @property
    def text(self) -> str:
        return " - ".join(self.filled)

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_wide(self) -> bool:
        """Whether it has several cells, and not one that is merged across the grid."""
        return len(set(self.filled)) > 1 or (len(self.filled) > 1 and bool(self.band))

    @property
    def indent(self) -> int:
        return len(self.spaced) - len(self.spaced.lstrip())

    @property
    def pieces(self) -> list[tuple[int, str]]:
        """The parts that runs of spaces divide, each with the column where it starts."""
        return [(piece.start(), piece[0]) for piece in re.finditer(r"\S+(?: \S+)*", self.spaced or self.text)]

    @property
    def where(self) -> str:
        return f"{self.place} {self.number}"

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""

    def message(self, sentence: str) -> str:
        return f"{sentence_case(self.where)}: {sentence}"


@define
class FoundTable:
    """One table's lines, sorted into title, headers, rows and notes."""

    rows: list[list[SourceLine]]
    """The lines of each row. The first has its range."""
    title: SourceLine | None = None
    headers: list[SourceLine] = field(factory=list)
    intro: list[SourceLine] = field(factory=list)
    notes: list[SourceLine] = field(factory=list)
    above: list[SourceLine] = field(factory=list)
    """The few lines before its title, where they belong to no other table."""
    shared: list[SourceLine] = field(factory=list)
    """Lettered or bracketed notes that stand under a later table, where it has none of its own."""
    opening: str = ""
    """The sentence that stands alone over it, which names it if it has no title."""
    doubts: list[str] = field(factory=list)

    @property
    def first(self) -> SourceLine:
        return self.rows[0][0]

    @property
    def bands(self) -> list[Band]:
        return [row[0].band for row in self.rows]

    @property
    def header(self) -> SourceLine | None:
        return self.headers[-1] if self.headers else None

    @property
    def title_text(self) -> str:
        return self.title.text if self.title else ""

    @property
    def lines(self) -> list[SourceLine]:
        head = [self.title] if self.title else []
        body = [line for row in self.rows for line in row]
        return sorted([*head, *self.intro, *self.headers, *body, *self.notes], key=lambda line: line.number)

    @property
    def where(self) -> str:
        return f"{self.first.place}s {self.lines[0].number}-{self.lines[-1].number}"

    def doubt(self, line: SourceLine, sentence: str) -> None:
        self.doubts.append(line.message(sentence))


class Cells(NamedTuple):
    """A table's results as a grid, without its ranges."""

    headings: list[str]
    """The heading of each column, which may be empty."""
    rows: list[list[str]]
    labels: list[str]
    """For each row, the name that shared a cell with its range."""
    corner: str = ""
    """The heading of the ranges."""
    over: str = ""
    """A heading over all the columns."""


@frozen
class ImportedTable:
    table: Table
    found: FoundTable
    cells: Cells
    notes: list[SourceLine]
    """The notes that went to the table as a whole, and not to a row."""
    may_be_no_table: bool


@frozen(kw_only=True)
class Options:
    """What the user says, where the importer cannot tell."""

    dice: str = ""
    lines: str = ""
    columns: bool | None = None
    encoding: str = ""


@frozen
class Understood:
    offered: dict[str, ImportedTable] = field(factory=dict)
    """Every table that was read, in the order that numbers them."""
    chosen: list[str] = field(factory=list)
    """Those to import. `crit` rolls on the first."""
    loose: list[SourceLine] = field(factory=list)
    """Text that belongs to no table."""
    other_doubts: list[str] = field(factory=list)

    @property
    def tables(self) -> dict[str, ImportedTable]:
        return {name: self.offered[name] for name in self.chosen}

    @property
    def doubts(self) -> list[str]:
        return [*(doubt for each in self.tables.values() for doubt in each.found.doubts), *self.other_doubts]
