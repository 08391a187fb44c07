"""Giving the lines between and after a table's rows to the rows that they go on from."""

import re

from attrs import evolve

from tracker.importer import words
from tracker.importer.lines import Found, SourceLine
from tracker.importer.ranges import whole_range
from tracker.importer.verdicts import WRAPPED_LENGTH, Is, RowRun
from tracker.model.bands import Band
from tracker.model.errors import Refusal
from tracker.model.text import quoted


def gather_rows(run: RowRun, lines: list[SourceLine]) -> Found:
    """As far as the run's end."""
    found, starts = Found([]), set(run.rows)
    repeats = tuple(line.text for line in lines[max(run.rows[0] - 6, 0) : run.rows[0]] if len(line.text) > 7)
    is_in_a_note = False
    for at in range(run.rows[0], run.end + 1):
        line = lines[at]
        if at in starts:
            found.rows.append([line])
            is_in_a_note = False
            continue
        row, plain = found.rows[-1], evolve(line, band=Band())
        is_again = line.text.startswith(repeats) and (line.follows_gap or words.is_header(line) or is_in_a_note)
        if run.verdicts.get(at) is Is.PAGE_NUMBER or line.kind == "heading" or is_again:
            continue
        if line.band:
            row.append(plain)
        elif row[0].edge and line.edge and line.cell(row[0].roll_at) and not _ends_a_cell(line, row):
            refuse_mangled(line, line.cell(row[0].roll_at))
            found.notes.append(line)
        elif is_in_a_note or (words.is_note(line) and line.follows_gap and _has_text(row)):
            found.notes.append(line)
            is_in_a_note = True
        else:
            row.append(line)
    return found


def _has_text(row: list[SourceLine]) -> bool:
    return len(row) > 1 or any(row[0].rest) or row[0].edge == "closed"


def _ends_a_cell(line: SourceLine, row: list[SourceLine]) -> bool:
    return row[0].edge == "open" and row[-1].edge != "closed" and line.edge == "closed" and not line.is_wide


def refuse_mangled(line: SourceLine, cell: str) -> None:
    if line.is_wide and re.fullmatch(r"[0-9][0-9 ./:,%–-]*", cell):
        remedy = "A spreadsheet may have turned it into a date or a decimal: type it again as text, like 1-3."
        raise Refusal(line.says(f"{quoted(cell)} is not a range. {remedy}"))


def is_cut(line: SourceLine) -> bool:
    """Whether it was broken for lack of room."""
    return len(line.text) >= WRAPPED_LENGTH and not line.text.endswith((".", "!"))


def surely_goes_on(line: SourceLine, row: list[SourceLine]) -> bool:
    previous = row[-1]
    if line.kind == "merged" or not _has_text(row) or _ends_a_cell(line, row):
        return True
    if line.edge and row[0].edge:
        is_a_sub_row = any(map(whole_range, line.filled[:-1]))
        is_wrapped = line.text[0].islower() or words.is_unfinished(previous.text)
        return not line.cell(row[0].roll_at) and not line.follows_gap and (is_a_sub_row or is_wrapped)
    if previous.edge == "closed" or (line.kind == "bullet" and row[0].kind != "bullet" and previous.text[-1] != ":"):
        return False
    if line.text.lstrip("(")[:1].islower() and not words.is_note(line):
        return not line.follows_gap or is_cut(previous) or words.is_unfinished(previous.text)
    is_indented = line.indent > row[0].indent + 1 and line.indent >= previous.indent
    is_wrapped = is_cut(previous) and not previous.text.endswith(")") and len(row) > 1
    return not line.follows_gap and (is_indented or words.is_unfinished(previous.text) or is_wrapped)


def finish_last_row(found: Found, after: list[SourceLine], *, is_before_a_table: bool) -> list[SourceLine]:
    """Takes what goes on from the last row, and returns the rest."""
    row, others = found.rows[-1], found.rows[:-1]
    for at, line in enumerate(after):
        is_title = is_before_a_table and words.could_be_title(line) and words.names_a_table(line.text)
        is_note = words.is_note(line) and line.indent <= row[0].indent
        if _has_text(row) and (line.kind == "heading" or is_title or is_note or words.is_header(line)):
            return after[at:]
        is_likely = _is_like_the_others(line, row, others) or _is_cut_short(line, row, others)
        if not surely_goes_on(line, row) and not is_likely:
            if row[0].edge and not line.follows_gap and not is_note:
                refuse_mangled(line, line.cell(row[0].roll_at))
            return after[at:]
        row.append(evolve(line, band=Band()))
    return []


def _is_like_the_others(line: SourceLine, row: list[SourceLine], others: list[list[SourceLine]]) -> bool:
    """Whether every other row has such a line in this place."""
    if not others or any(len(each) <= len(row) for each in others) or (line.edge and line.cell(row[0].roll_at)):
        return False
    return bool(line.edge) == bool(others[-1][1].edge) and (sets_paragraphs_apart(others) or not line.follows_gap)


def sets_paragraphs_apart(rows: list[list[SourceLine]]) -> bool:
    return any(line.follows_gap for row in rows for line in row[1:])


def _is_cut_short(line: SourceLine, row: list[SourceLine], others: list[list[SourceLine]]) -> bool:
    is_wrapped = any(len(each) > 1 for each in others) and row[-1].edge != "closed"
    return is_cut(row[-1]) and is_wrapped and not line.follows_gap
