"""Finding the tables in a list of lines: titles, rows, wrapped lines and debris."""

import re
from typing import NamedTuple

from attrs import define, field

from tracker.catalog.importing.lines import DIE, Line

WRAPPED_LENGTH = 45
"""A line shorter than this was not broken for lack of room."""
_FOOTNOTE = re.compile(r"#\w|[*†‡©]|(notes?|n\.b\.|source|copyright)\b", re.IGNORECASE)
_UNFINISHED = re.compile(
    r"([,:;(–-]|\b(a|an|the|of|on|or|and|to|by|at|for|than|is|takes?|loses?|rolls?|adds?|see|row))$"
)


@define
class Section:
    title: str = ""
    headers: list[str] = field(factory=list)
    lines: list[Line] = field(factory=list)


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
            if _is_numbered(section):
                self.tables.append(FoundTable(section.title, headers, self._numbered_rows(section.lines)))
            elif len(section.lines) > 1 and _is_a_list(section, has_numbers or len(sections) > 1, has_numbers):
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
            if line.spans and not line.text and rows and line.spans[0].low != _next_face(rows) and not line.in_cells:
                self.notes.append(line._replace(text=line.whole))
            elif line.spans and not (rows and _continues(line, previous, rows, lines[at + 1 :])):
                rows.append(line)
                is_in_note = False
            elif is_in_note or (rows[-1].text and _stands_apart(line, previous, at > last_row)):
                self.notes.append(line._replace(text=line.whole))
                is_in_note = not rows or bool(_FOOTNOTE.match(line.whole)) or at > last_row
            else:
                if line.spans and rows[-1].text:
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
    for at, line in enumerate(lines):
        section, later = sections[-1], lines[at + 1 : at + 4]
        upcoming = next((each for each in later if each.kind != "header"), None)
        if line.kind == "header":
            if section.lines and (not _is_numbered(section) or (upcoming and _restarts(upcoming, section))):
                sections.append(Section())
            sections[-1].headers.append(line.whole)
        elif section.title and line.whole.startswith(section.title) and upcoming and not _restarts(upcoming, section):
            continue  # The title again, at the top of a new page.
        elif _is_title(line, later, upcoming, section):
            sections.append(Section(line.text))
        elif line.follows_gap and _restarts(line, section) and not lines[at - 1].whole.endswith(":"):
            sections.append(Section(lines=[line]))
        else:
            section.lines.append(line)
    return sections


def _restarts(line: Line, section: Section) -> bool:
    """Whether the line is the first row of a table, and not one more row of the section's."""
    lows = [each.spans[0].low or 1 for each in section.lines[:40] if each.spans]
    if not line.spans:
        return False
    low = line.spans[0].low or 1
    return not lows or (
        len(lows) > 1 and low <= max(lows[0], 3) and lows[0] <= lows[-1] and low < lows[-1] and low <= lows[0] + 2
    )


def _is_title(line: Line, later: list[Line], upcoming: Line | None, section: Section) -> bool:
    if line.kind == "heading":
        return True
    if line.spans or line.kind or upcoming is None or len(line.text) > 100 or line.text[0].islower():
        return False
    names_a_table = bool(DIE.search(line.text) or re.search(r"\b(table|chart)\b", line.text, re.IGNORECASE))
    is_sentence, is_first = line.text.endswith("."), not section.lines
    if (is_sentence and not line.follows_gap) or (is_sentence and section.title and is_first):
        return False
    if upcoming.spans:
        is_set_off = line.follows_gap or names_a_table or later[0].kind == "header"
        is_after_short_row = (
            not is_first and len(section.lines[-1].whole) < WRAPPED_LENGTH and not line.text.endswith(":")
        )
        is_subtitle = is_first and bool(section.title) and not names_a_table
        return _restarts(upcoming, section) and (is_set_off or is_after_short_row) and not is_subtitle
    if later[0].kind == "header" and not is_sentence:
        return True
    is_lone_first_line = (
        is_first and not section.title and not section.headers and later[0].follows_gap and not later[-1].follows_gap
    )
    return not is_sentence and line.follows_gap and ((names_a_table and len(line.text) < 70) or is_lone_first_line)


def _is_numbered(section: Section) -> bool:
    """A list of results in which some start with a count ("2 crew killed") is not."""
    ranged = [line for line in section.lines if line.spans]
    if len(ranged) == 1:
        return ranged[0].in_cells or ranged[0].spans[0].low != ranged[0].spans[0].high  # type: ignore[index]
    starts_low = any((line.spans[0].low or 1) in (1, 11) for line in ranged if line.spans)
    return len(ranged) > 1 and (
        len(ranged) * 2 > len(section.lines)
        or (starts_low and len(ranged) > 2)
        or ranged[0] is section.lines[0]
        or ranged[0].in_cells
    )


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
    assert line.spans
    if line.in_cells:
        return False
    if not rows[-1].text or line.indent > rows[-1].indent + 2:
        return not rows[-1].text or line.spans[0].low != _next_face(rows) or _starts_later(line, later)
    is_broken_off = bool(_UNFINISHED.search(previous.whole))
    is_lower = line.text[:1].islower() and not any(row.text[:1].islower() for row in rows)
    if line.spans[0].low == _next_face(rows):
        return (is_broken_off or is_lower or rows[-1].in_cells) and _starts_later(line, later)
    is_full = len(previous.whole) >= WRAPPED_LENGTH and not previous.whole.endswith((".", "!"))
    resumes = any(each.spans and each.spans[0].low == _next_face(rows) for each in later[:12])
    is_in_a_sub_table = previous is not rows[-1] and bool(previous.spans) and previous.where != rows[-1].where
    is_wrapped_cell = rows[-1].in_cells and len(previous.whole) >= WRAPPED_LENGTH
    return is_broken_off or is_lower or is_wrapped_cell or (resumes and (is_full or is_in_a_sub_table))


def _starts_later(line: Line, later: list[Line]) -> bool:
    return any(each.spans and line.spans and each.spans[0].low == line.spans[0].low for each in later[:12])


def _stands_apart(line: Line, previous: Line, is_after_last_row: bool) -> bool:
    if line.whole[0].islower() or _UNFINISHED.search(previous.whole):
        return False
    is_short = len(previous.whole) < WRAPPED_LENGTH and line.indent <= previous.indent and not line.in_cells
    return line.follows_gap or bool(_FOOTNOTE.match(line.whole)) or (is_after_last_row and is_short)


def _joined(row: Line, line: Line) -> Line:
    is_split_word = bool(re.search(r"[^\W\d]-$", row.text)) and line.whole[0].islower()
    return row._replace(text=f"{row.text}{'' if is_split_word else ' '}{line.whole}".strip())
