"""Every word of the source is in the file, and no table is among the lines that were not read as one."""

import re
from collections.abc import Iterator

from tracker.importer import words
from tracker.importer.lines import Imported, SourceLine
from tracker.importer.misfits import GLUED, is_run_together
from tracker.importer.ranges import follows, is_one_number, lowest, whole_range
from tracker.model.text import quoted

_NEAR = 8
_LONGEST_ROW = 60
_RANGE = re.compile(r"(?<![\w.+–-])[0-9]{1,3}(?: ?[-–] ?[0-9]{1,3}|\+)?(?![\w–-]|\.[0-9])")
_UNDERSTOOD = words.ROLL | words.MAYBE_ROLL | words.RESULT | words.REMARK | words.LOWER_BOUND | words.UPPER_BOUND


def lost_words(source: list[SourceLine], tables: list[Imported], notes: list[SourceLine]) -> Iterator[str]:
    kept = _UNDERSTOOD.union(*(_words(line.text) for line in notes))
    kept = kept.union(*(_words(text) for imported in tables for text in _accounted_for(imported)))
    for line in source:
        # A grid's corner only names its rolls or its results.
        text = " ".join(line.cells[1:]) if line.is_wide and _words(" ".join(line.cells[1:])) else line.text
        if (lost := _words(text) - kept) and not words.is_aside(line):
            kept |= lost
            yield line.says(f"{quoted(line.text)} is not in the rules file, or not all of it.")


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{3,}", text.lower()))


def _accounted_for(imported: Imported) -> Iterator[str]:
    """What was written, and what became its dice, its ranges and the order of its cells."""
    table, found, cells = imported.table, imported.found, imported.cells
    yield from (table.title, table.ruling, table.column_by, *table.columns, cells.corner, *cells.headings)
    for row in table.rows.values():
        yield from (text for cell in (row, *row.in_.values()) for text in (cell.text, cell.ruling))
    yield from (line.text for line in found.headers[-1:])
    if words.dice_in(cells.over):
        yield cells.over
    for line, *_ in found.rows:
        yield line.cell(line.roll_at) if line.edge else line.text.removesuffix(line.rest[0])


def unread_tables(tables: list[Imported], loose: list[SourceLine]) -> Iterator[str]:
    """One doubt for each stretch of lines."""
    lines = sorted([*loose, *(line for each in tables for line in each.notes)], key=lambda line: line.number)
    starts = [each.found.first.number for each in tables]
    quiet_until = 0
    for at, line in enumerate(lines):
        end = min((start for start in starts if start > line.number), default=lines[-1].number + 1)
        under = [each for each in lines[at + 1 : at + _NEAR] if each.number < end]
        if sign := _sign_of_a_table(line, under):
            if at >= quiet_until:
                yield line.says(sign)
            quiet_until = at + len(under) + 1


def _sign_of_a_table(line: SourceLine, under: list[SourceLine]) -> str:
    rows = [each for each in under if _could_be_a_row(each)]
    is_a_header = words.is_header(line) and (line.is_wide or bool(words.words(line.text) & words.RESULT))
    if is_a_header and (words.heads_rolls(line.filled[0]) or _holds_ranges(rows)):
        return "no ranges were found under this header, so its table was left out."
    if _announces(line) and len(rows) > 1 and _holds_ranges(rows):
        return f"the rows under {quoted(line.text)} could not be read, so that table was left out."
    if _starts_a_row(line, under):
        return f"{quoted(line.text)} looks like a row, but is in no table."
    if not words.is_note(line) and words.words(line.text) & words.ROLL and is_run_together(line):
        return "this seems to hold a table on one line, and was not read as one."
    return ""


def _announces(line: SourceLine) -> bool:
    is_short = len(line.text) <= _LONGEST_ROW or line.text.endswith(":")
    return is_short and (words.names_a_table(line.text) or words.is_header(line))


def _could_be_a_row(line: SourceLine) -> bool:
    return bool(_RANGE.search(line.text)) and (line.is_wide or len(line.text) <= _LONGEST_ROW)


def _holds_ranges(rows: list[SourceLine]) -> bool:
    """Ranges, or numbers that count up from the foot of a die; and not just figures."""
    bands = [[band for each in _RANGE.findall(line.text) if (band := whole_range(each))] for line in rows]
    spans = sum(not is_one_number(band) for row in bands for band in row)
    firsts = [row[0] for row in bands if row]
    return spans > 1 or (len(firsts) > 2 and lowest(firsts[0]) <= 2 and all(map(follows, firsts[:2], firsts[1:3])))


def _starts_a_row(line: SourceLine, under: list[SourceLine]) -> bool:
    if line.band and not is_one_number(line.band):
        return line.rest[-1][:1].isupper() or any(follows(line.band, each.band) for each in under)
    return bool(GLUED.match(line.text)) and any(GLUED.match(each.text) for each in under[:2])
