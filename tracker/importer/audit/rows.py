"""Each row has the shape of the others, and holds nothing but its own result."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from tracker.importer import words
from tracker.importer.lines import Found, Imported, SourceLine
from tracker.importer.ranges import follows, is_chain, is_one_number, leading_ranges, whole_range
from tracker.importer.spacing import phrases, pieces_of
from tracker.importer.wrapping import is_cut, surely_goes_on
from tracker.model.text import counted, quoted

_ROW_START = re.compile(r"(?:^|(?<=[^\W\d] )|(?<=[.!)] ))[0-9]+(?:[-–][0-9]+[.:)]?|[:)]) (?=[A-Z][a-z])")
_SECOND_ROLL = re.compile(r"(?i)\b(re-?)?(roll|throw)|\bdie\b|\bdice\b|\b[0-9]?d[0-9]+\b|\b[0-9]d\b")


def shapes(imported: Imported) -> Iterator[str]:
    """Every row has as many cells as the others, and every column a heading."""
    found, cells = imported.found, imported.cells
    if len(cells.headings) < 2 or not any(row[0].edge for row in found.rows):
        return
    usual = Counter(_width(row[0]) for row in found.rows).most_common(1)[0][0]
    for (line, *more), own in zip(found.rows, cells.rows, strict=True):
        # A result may lack its last parts, but a column may not lack a cell.
        is_short = _width(line) != usual and bool(imported.table.columns)
        is_long = _width(line) > usual and any(cells.headings) and bool(own[-1]) and not cells.headings[-1]
        if not line.edge or (not more and (is_short or is_long)):
            yield line.says(f"this row has {counted(_width(line), 'cell')}, unlike the others. Check their columns.")
        elif imported.table.columns and more and more[0].kind != "merged":
            yield more[0].says(f"{quoted(more[0].text)} was shared among the columns of row {line.band}. Check them.")
        elif imported.table.columns and own[0] and not any(own[1:]) and _is_copied_from_a_page(line):
            cause = "only the first column is filled, and the others were read as no result"
            yield line.says(f"{cause}. If it is meant for them all, copy it into each.")
    for at, heading in enumerate(cells.headings):
        if heading and not words.is_only(heading, words.REMARK, words.PART) and not any(row[at] for row in cells.rows):
            yield found.first.says(f"nothing stands under {quoted(heading)}. The headings may be out of place.")


def _width(line: SourceLine) -> int:
    """People line columns up with as many tabs as it takes."""
    return len(line.filled if line.edge == "open" and "|" not in line.spaced else line.cells)


def _is_copied_from_a_page(line: SourceLine) -> bool:
    """Such text gives a cell that spanned the columns only in the first."""
    return "|" in line.spaced and not line.spaced.lstrip().startswith("|")


def undivided(imported: Imported) -> Iterator[str]:
    """A row that was read as one result shows no sign of being several."""
    found, cells = imported.found, imported.cells
    if len(cells.headings) != 1 or found.first.edge:
        return
    rows = [phrases(row[0]) for row in cells.rows]
    parts = [part for row in rows for part in row]
    is_terse = all(len(part.split()) <= 2 and part[-1] not in ".,:" for part in parts)
    is_repeated = len(set(parts)) * 1.5 <= len(parts) or sum(not words.words(part) for part in parts) * 2 > len(parts)
    are_several = is_terse and is_repeated and sum(len(row) > 1 for row in rows) * 4 >= len(rows) * 3
    are_spaced = sum(_has_wide_spaces(row[0]) for row in found.rows) * 2 > len(rows)
    if are_several or are_spaced or _names_several(found):
        cause = "the rows look like several columns with only spaces between them, and each was read as one result"
        line = found.headers[-1] if found.headers else found.first
        yield line.says(f"{cause}. To divide them, put a | between the cells and a header above.")


def _has_wide_spaces(line: SourceLine) -> bool:
    """Two spaces after a full stop are only a typist's habit."""
    return any(
        text[-1] not in ".!?:-–" and not whole_range(text) for _, text in pieces_of(line)[:-1] if words.words(text)
    )


def _names_several(found: Found) -> bool:
    """Whether the header says more than that these are rolls and results."""
    text = found.headers[-1].text if found.headers else found.title_text
    names = words.words(text) - words.ROLL - words.MAYBE_ROLL - words.FILLER - {"modified", "table", "chart"}
    has_remarks = len(names) > 1 and bool(names & words.REMARK)
    return has_remarks or (bool(found.headers) and (len(names) > 2 or len(names & words.CHOICE) > 1))


def joins(imported: Imported) -> Iterator[str]:
    """Each further line of a row is tied to it by an indent, a cell, or a sentence that runs on."""
    rows = imported.found.rows
    # Where most rows run to several lines, that is how the table is set out, as far as the others go.
    lengths = sorted(map(len, rows[:-1]))
    is_usual = bool(lengths) and lengths[(len(lengths) - 1) // 2] > 1 and imported.found.first.edge != "closed"
    for row in rows:
        for at, line in enumerate(row[1:], 1):
            is_in_a_cell = bool(line.edge and row[0].edge) and not line.follows_gap
            is_firm = is_in_a_cell or surely_goes_on(line, row[:at])
            is_like_the_others = is_usual and at < lengths[-1] and not _starts_something(line)
            if not line.edge and leading_ranges(line.text) and not _is_led_up_to(line, row[:at]):
                yield line.says(f"{quoted(line.text)} starts with a number, but was read as part of row {row[0].band}.")
            elif not is_firm and not is_like_the_others and not leading_ranges(line.text):
                yield line.says(f"{quoted(line.text)} was read as part of row {row[0].band}. It may be a note.")


def _starts_something(line: SourceLine) -> bool:
    return words.is_header(line) or (words.could_be_title(line) and words.names_a_table(line.text))


def _is_led_up_to(line: SourceLine, above: list[SourceLine]) -> bool:
    """For a line that starts with a number."""
    is_first_text = len(above) == 1 and not any(above[0].rest)
    is_announced = any(each.text.endswith(":") for each in above) or words.is_unfinished(above[-1].text)
    runs_on = is_cut(above[-1]) and not leading_ranges(line.text)[0][1][:1].isupper()
    return is_first_text or is_announced or runs_on or line.indent > above[0].indent + 1


def rolls_within(imported: Imported) -> Iterator[str]:
    """No result holds ranges, unless it says to roll again."""
    found, cells = imported.found, imported.cells
    for at, heading in enumerate(cells.headings):
        bands = [whole_range(row[at]) for row in cells.rows]
        has_spans = any(follows(one, other) and not is_one_number(one) for one, other in pairwise(bands))
        is_whole = is_chain(bands) and (has_spans or words.heads_rolls(heading))
        if is_whole or (has_spans and not words.heads_rolls(cells.corner)):
            column = f"the column {quoted(heading)}" if heading else "another column"
            yield found.first.says(f"{column} holds rolls too, and was read as results. Delete it if it is not.")
    if any(map(words.heads_rolls, cells.headings)):
        return
    for row, own in zip(found.rows, cells.rows, strict=True):
        text = " ".join(own)
        for cell in own:
            if (start := _ROW_START.search(cell)) and not _SECOND_ROLL.search(text):
                inner = quoted(cell[start.start() :])
                yield row[0].says(f"{inner} looks like another row, but was read as part of row {row[0].band}.")
