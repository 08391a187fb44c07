"""What the importer's steps hand to each other."""

from typing import Literal, NamedTuple

from attrs import define, field, frozen

from tracker.model.bands import Band
from tracker.model.errors import Refusal
from tracker.model.text import sentence_case
from tracker.rulebook.tables import Table


class NotATable(Refusal):
    """Numbers down a side that are no rolls of dice. Beside real tables it is only left out."""


@frozen
class SourceLine:
    number: int
    cells: tuple[str, ...]
    """Plain text is one cell."""
    place: str = "line"
    kind: Literal["", "heading", "header", "bullet", "merged"] = ""
    """As the source marks it. A merged line shares its range with the line above."""
    edge: Literal["", "open", "closed"] = ""
    """Empty for plain text. The last cell of an open line may go on in the next line."""
    spaced: str = ""
    """Plain text with its spaces, which may set it out in columns."""
    follows_gap: bool = False
    band: Band = field(factory=Band)
    """The rolls that it starts with, if it does."""
    rest: tuple[str, ...] = ()
    """Its cells without the range."""
    roll_at: int = 0
    doubt: str = ""

    @property
    def text(self) -> str:
        return " - ".join(self.filled)

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_wide(self) -> bool:
        return len(set(self.filled)) > 1 or (len(self.filled) > 1 and bool(self.band))

    @property
    def indent(self) -> int:
        return len(self.spaced) - len(self.spaced.lstrip())

    @property
    def where(self) -> str:
        return f"{self.place} {self.number}"

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""

    def says(self, sentence: str) -> str:
        return f"{sentence_case(self.where)}: {sentence}"


@define
class Found:
    """One table's lines, each in its part."""

    rows: list[list[SourceLine]]
    """Each starts with the line that has its range."""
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
    def title_text(self) -> str:
        return self.title.text if self.title else ""

    @property
    def lines(self) -> list[SourceLine]:
        head = [self.title] if self.title else []
        body = [line for row in self.rows for line in row]
        return sorted([*head, *self.intro, *self.headers, *body, *self.notes], key=lambda line: line.number)

    def doubt(self, line: SourceLine, sentence: str) -> None:
        self.doubts.append(line.says(sentence))


class Cells(NamedTuple):
    headings: list[str]
    """One for each cell of a row. Empty where there is none."""
    rows: list[list[str]]
    labels: list[str]
    """For each row, the name that shared a cell with its range."""
    corner: str = ""
    """The heading of the ranges."""
    over: str = ""
    """A heading over all the columns."""


@frozen
class Imported:
    table: Table
    found: Found
    cells: Cells
    notes: list[SourceLine]
    """Those that went to the table as a whole, and not to a row."""


@frozen(kw_only=True)
class Options:
    """What the user says, where the importer cannot tell."""

    dice: str = ""
    lines: str = ""
    columns: bool | None = None
    encoding: str = ""
