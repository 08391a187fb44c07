"""Finding the tables in a list of lines: titles, rows, wrapped lines and debris."""

import re
from typing import NamedTuple

from attrs import define, field

from tracker.catalog.importing.columns import DIE
from tracker.catalog.importing.lines import Line
from tracker.model import limits

WRAPPED_LENGTH = 45
"""A line shorter than this was not broken for lack of room."""
_LOOK_AHEAD = 12
_FOOTNOTE = re.compile(r"#\w|[*†‡©]|(notes?|n\.b\.|source|copyright)\b", re.IGNORECASE)
_UNFINISHED = re.compile(
    r"([,:;(–-]|\b(a|an|the|of|on|or|and|to|by|at|for|than|is|takes?|loses?|rolls?|adds?|see|row))$"
)


@define
class Section:
    title: str = ""
    headers: list[str] = field(factory=list)
    lines: list[Line] = field(factory=list)
    is_prose: bool = False


class FoundTable(NamedTuple):
    title: str
    headers: list[str]
    rows: list[Line]
    """Wrapped lines are joined. Either all have spans or none has."""


class Layout:
    def __init__(self, lines: list[Line]) -> None:
        self.tables: list[FoundTable] = []
        self.notes: list[Line] = []
        """Text that is no part of a row."""
        self.remarks: list[str] = []
        sections = _sections(lines)
        has_numbers = any(map(_is_numbered, sections))
        inherited = ""
        for section in sections:
            headers = [*section.headers, inherited]
            # "Damage (2d10)" is made of a header's words, but is all the title that the table has.
            section.title = section.title or next(
                (each for each in section.headers if each.endswith(")") and " - " not in each), ""
            )
            if _is_numbered(section):
                self.tables.append(FoundTable(section.title, headers, self._numbered_rows(section.lines)))
            elif (
                len(section.lines) > 1
                and not section.is_prose
                and _is_a_list(section, has_numbers or len(sections) > 1, has_numbers)
            ):
                self.tables.append(FoundTable(section.title, headers, self._unnumbered_rows(section.lines)))
            else:
                self.notes += section.lines
            inherited = "" if section.lines else section.title

    def _numbered_rows(self, lines: list[Line]) -> list[Line]:
        rows: list[Line] = []
        last_row = max(at for at, line in enumerate(lines) if line.spans)
        is_in_note = True
        for at, line in enumerate(lines):
            previous = lines[at - 1]
            if line.spans and not line.text and rows and _lowest(line) != _next_face(rows) and not line.in_cells:
                self.notes.append(line._replace(text=line.whole))
            elif line.spans and not (rows and _continues(line, previous, rows, lines[at + 1 : at + 1 + _LOOK_AHEAD])):
                rows.append(line)
                is_in_note = False
            elif is_in_note or (rows[-1].text and _stands_apart(line, previous, at > last_row)):
                self.notes.append(line._replace(text=line.whole))
                is_in_note = not rows or bool(_FOOTNOTE.match(line.whole)) or at > last_row
            else:
                if line.whole[0].isdigit() and rows[-1].text:
                    self.remarks.append(f"{line.where} starts with a number, but was read as part of the row above")
                rows[-1] = _joined(rows[-1], line)
                is_in_note = False
        return rows

    def _unnumbered_rows(self, lines: list[Line]) -> list[Line]:
        has_bullets, in_cells = any(line.kind == "bullet" for line in lines), any(line.in_cells for line in lines)
        rows: list[Line] = []
        for line in lines:
            if has_bullets:
                starts_row = line.kind == "bullet"
            elif in_cells:
                starts_row = line.in_cells
            else:
                is_lower = line.whole[0].islower() and not lines[0].whole[0].islower()
                starts_row = not rows or not (
                    is_lower or line.indent > rows[0].indent + 1 or _UNFINISHED.search(rows[-1].text)
                )
            if starts_row:
                rows.append(line._replace(spans=None, text=line.whole[2:] if has_bullets else line.whole))
            elif rows and not line.follows_gap:
                rows[-1] = _joined(rows[-1], line)
            else:
                self.notes.append(line._replace(text=line.whole))
        return rows


def _sections(lines: list[Line]) -> list[Section]:
    sections = [Section()]

    def begin_rows() -> None:
        """A table with no title of its own. What came since the last title, unless it was rows, only introduced it."""
        last = sections[-1]
        if last.lines and _is_numbered(last):
            sections.append(Section())
        elif last.lines:
            sections[-1:] = [Section(lines=last.lines, is_prose=bool(last.title)), Section(last.title, last.headers)]

    for at, line in enumerate(lines):
        section, later = sections[-1], lines[at + 1 : at + 4]
        upcoming = next((each for each in later if each.kind != "header"), None)
        restarts = upcoming is not None and _restarts(upcoming, section)
        if line.kind == "header":
            if restarts or not _is_numbered(section):
                begin_rows()
            sections[-1].headers.append(line.whole)
        elif section.title and section.lines and line.whole.startswith(section.title) and not restarts:
            continue  # The title again, at the top of a new page.
        elif line.kind == "heading" or (upcoming and _is_title(line, later, upcoming, section)):
            sections.append(Section(line.whole if line.spans else line.text))
        else:
            if line.follows_gap and _restarts(line, section) and not lines[at - 1].whole.endswith(":"):
                begin_rows()
            sections[-1].lines.append(line)
    return sections


def _lowest(line: Line) -> int:
    return (line.spans[0].low or 1) if line.spans else 0


def _restarts(line: Line, section: Section) -> bool:
    """Whether the line is the first row of a table, and not one more row of the section's."""
    lows = [_lowest(each) for each in section.lines[:40] if each.spans]
    if not line.spans or not lows:
        return bool(line.spans)
    return lows[0] <= lows[-1] and _lowest(line) < lows[-1] and _lowest(line) <= min(max(lows[0], 3), lows[0] + 2)


def _is_title(line: Line, later: list[Line], upcoming: Line, section: Section) -> bool:
    names_a_table = bool(DIE.search(line.text) or re.search(r"\b(table|chart)\b", line.text, re.IGNORECASE))
    is_sentence, is_first = line.text.endswith("."), not section.lines
    if line.kind or len(line.text) > 100 or line.text[:1].islower():
        return False
    if line.spans:
        # "2. Fire (d6)" and "1943 Flak Table" start with a number, but the rows begin again under them.
        is_above_first_row = line.follows_gap and not line.in_cells and 0 < _lowest(upcoming) <= _lowest(line)
        return is_above_first_row and not is_sentence and (names_a_table or _lowest(line) > limits.DIE_SIDES)
    if is_sentence and (not line.follows_gap or (is_first and section.title)):
        return False
    if upcoming.spans:
        is_set_off = line.follows_gap or names_a_table or later[0].kind == "header"
        follows_short_row = not is_first and len(section.lines[-1].whole) < WRAPPED_LENGTH and line.text[-1] != ":"
        is_subtitle = is_first and bool(section.title) and not names_a_table
        return _restarts(upcoming, section) and (is_set_off or follows_short_row) and not is_subtitle
    stands_alone = later[0].follows_gap and not later[-1].follows_gap
    opens_the_source = is_first and not section.title and not section.headers and stands_alone
    heads_a_list = line.follows_gap and ((names_a_table and len(line.text) < 70) or opens_the_source)
    return not is_sentence and (later[0].kind == "header" or heads_a_list)


def _is_numbered(section: Section) -> bool:
    """A list of results in which some start with a count ("2 crew killed") is not."""
    ranged = [line for line in section.lines if line.spans]
    if len(ranged) < 2:
        return any(line.in_cells or any(low != high for low, high in line.spans or ()) for line in ranged)
    counts_up = len(ranged) > 2 and any(_lowest(line) in (1, 11) for line in ranged)
    return len(ranged) * 2 > len(section.lines) or counts_up or ranged[0] is section.lines[0] or ranged[0].in_cells


def _is_a_list(section: Section, has_company: bool, has_numbers: bool) -> bool:
    """Among other tables, lines without numbers are prose unless something shows that they are rows."""
    is_announced = bool(section.headers or DIE.search(section.title))
    is_laid_out = any(line.kind == "bullet" or line.in_cells for line in section.lines)
    if has_numbers:
        return is_announced and (is_laid_out or len(section.lines) > 2)
    return is_announced or is_laid_out or bool(section.title) or not has_company


def _next_face(rows: list[Line]) -> int:
    return ((rows[-1].spans or [])[-1].high or 0) + 1


def _continues(line: Line, previous: Line, rows: list[Line], later: list[Line]) -> bool:
    """Whether a line that starts with a number is only the rest of the row above."""
    if line.in_cells:
        return False
    if not rows[-1].text or line.indent > rows[-1].indent + 2:
        return not rows[-1].text or _lowest(line) != _next_face(rows) or _starts_later(line, later)
    is_broken_off = bool(_UNFINISHED.search(previous.whole))
    is_lower = line.text[:1].islower() and not any(row.text[:1].islower() for row in rows)
    is_lower = is_lower and len(previous.whole) > WRAPPED_LENGTH / 2
    is_in_a_sub_table = bool(previous.spans) and previous.where != rows[-1].where
    if _lowest(line) == _next_face(rows):
        goes_on_counting = is_in_a_sub_table and _lowest(line) == _next_face([previous])
        return (is_broken_off or is_lower or goes_on_counting or rows[-1].in_cells) and _starts_later(line, later)
    is_full = len(previous.whole) >= WRAPPED_LENGTH and not previous.whole.endswith((".", "!"))
    resumes = any(_lowest(each) == _next_face(rows) for each in later)
    is_wrapped_cell = rows[-1].in_cells and len(previous.whole) >= WRAPPED_LENGTH
    return is_broken_off or is_lower or is_wrapped_cell or (resumes and (is_full or is_in_a_sub_table))


def _starts_later(line: Line, later: list[Line]) -> bool:
    return any(_lowest(each) == _lowest(line) for each in later)


def _stands_apart(line: Line, previous: Line, is_after_last_row: bool) -> bool:
    if line.whole[0].islower() or _UNFINISHED.search(previous.whole):
        return False
    is_short = len(previous.whole) < WRAPPED_LENGTH and line.indent <= previous.indent and not line.in_cells
    return line.follows_gap or bool(_FOOTNOTE.match(line.whole)) or (is_after_last_row and is_short)


def _joined(row: Line, line: Line) -> Line:
    is_split_word = bool(re.search(r"[^\W\d]-$", row.text)) and line.whole[0].islower()
    return row._replace(text=f"{row.text}{'' if is_split_word else ' '}{line.whole}".strip())
