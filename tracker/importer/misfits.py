"""Things that look like a table of results by roll, and are not one."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from operator import eq, or_

from tracker.importer import words
from tracker.importer.lines import Cells, Found, NotATable, SourceLine
from tracker.importer.ranges import follows, is_chain, is_one_number, leading_ranges, lowest, whole_range
from tracker.importer.wrapping import refuse_mangled
from tracker.model.bands import Band
from tracker.model.errors import Refusal
from tracker.model.text import quoted

_TO_HIT = re.compile(r"(?i)\b(hits? on|to[- ]hit|needed|required|needs?|saves? on|target number)\b")
GLUED = re.compile(r"[0-9][0-9+–-]*(?=[A-Z][A-Za-z])")
"""A range with no space before its result."""
BREAK = re.compile(r" ?[;•] ?|(?<=:) (?=[0-9])")
"""What divides rows that are on one line."""
_NUMBERS = re.compile(r"(?<![\w.+-])[0-9]+(?: ?[-–] ?[0-9]+)?(?![\w.]\w)")
_LONGEST_HEADER = 20
_SIDE_BY_SIDE = "two tables stand side by side, so put one under the other."


def refuse_misfits(found: Found, cells: Cells) -> None:
    _refuse_numbers_to_hit(found, cells)
    starts = [row[0].band for row in found.rows]
    rolls_again = any(map(words.heads_rolls, cells.headings))
    if rolls_again and any(map(eq, starts, starts[1:])):
        cause = "each result takes two rolls, and a table has one"
        raise Refusal(found.first.says(f"{cause}. Leave the first roll blank where it repeats the row above."))
    has_sub_tables = rolls_again and sum(len(row) > 1 for row in found.rows) * 2 > len(found.rows)
    if (_has_ranges_beside(found, cells) and not has_sub_tables) or _has_every_roll_twice(found):
        raise Refusal(found.first.says(_SIDE_BY_SIDE))
    empty = [
        row[0] for row, own, label in zip(found.rows, cells.rows, cells.labels, strict=True) if not any((*own, label))
    ]
    if len(empty) > 1 and not found.first.edge:
        cause = "the ranges come one after another without their results, as when a PDF is copied column by column"
        raise Refusal(empty[0].says(f"{cause}. Put each result on the line of its range."))


def _refuse_numbers_to_hit(found: Found, cells: Cells) -> None:
    bands = [row[0].band for row in found.rows]
    is_nested = len(bands) > 1 and all(band & bands[0] for band in bands)
    is_second = found.first.roll_at > 0
    if is_second and (is_nested or (_TO_HIT.search(cells.corner) and not is_chain(bands))):
        by = cells.headings[0] if cells.headings[0][:1].isalpha() else ""
    elif not words.heads_rolls(cells.corner) and cells.corner and any(map(_TO_HIT.search, cells.headings)):
        by = cells.corner
    else:
        return
    kind = "numbers to hit" if _TO_HIT.search(" ".join([cells.corner, *cells.headings])) else "figures"
    cause = f"these are {kind} by {by.lower() or 'name'}, not results by roll"
    raise NotATable(found.first.says(f"{cause}, so roll them by hand and import the table of what a hit does."))


def _has_ranges_beside(found: Found, cells: Cells) -> bool:
    for at, heading in enumerate(cells.headings[:-1]):
        bands = [whole_range(row[at]) for row in cells.rows if row[at]]
        is_headed_alike = words.is_only(heading, words.ROLL, words.MAYBE_ROLL) and words.heads_rolls(cells.corner)
        if at and bands and all(bands) and (is_headed_alike or (not heading and is_chain(bands) and len(bands) > 2)):
            return True
    if found.first.edge:
        rolls = [at for at, heading in enumerate(cells.headings) if words.heads_rolls(heading)]
        return any(cells.headings[at - 1] in cells.headings[: at - 1] for at in rolls if at)
    if found.headers and re.search(r"(?i)\b(roll|die|[0-9]?d[0-9]+) (\w+) .*\b\1 \2", found.headers[-1].text):
        return True
    inner = [_range_within(row[0].rest[0]) for row in found.rows]
    firsts = [band for band in inner if band]
    return len(firsts) > 1 and len(firsts) >= len(inner) - 1 and is_chain(firsts) and _starts_a_table(firsts, found)


def _range_within(text: str) -> Band:
    """The first that stands before a capital, as a row's does."""
    for space in re.finditer(r"(?<=[^\W\d]|[.!)]) (?=[0-9])", text[:200]):
        for band, rest in leading_ranges(text[space.end() :]):
            if rest[:1].isupper():
                return band
    return Band()


def _starts_a_table(bands: list[Band], found: Found) -> bool:
    goes_on = lowest(bands[0]) == found.rows[-1][0].band.ends[-1] + 1
    return goes_on or (
        lowest(bands[0]) <= 2 and bands[-1].ends[-1] in (6, 10, 12, 20) and not all(map(is_one_number, bands))
    )


def _has_every_roll_twice(found: Found) -> bool:
    counts = Counter(face for row in found.rows for face in row[0].band.closed)
    return len(counts) > 3 and set(counts.values()) == {2}


def refuse_overlap(found: Found) -> None:
    if overlaps := list(_overlaps(found)):
        shared, one, other = overlaps[0]
        cause = f"there is an overlap on {shared}, in {one.where} and {other.where}"
        more = f" Rows also overlap on {reduce(or_, (each[0] for each in overlaps[1:]))}." if overlaps[1:] else ""
        raise Refusal(other.says(f"{cause} ({quoted(other.text)}).{more} Give each roll to one row."))


def _overlaps(found: Found) -> Iterator[tuple[Band, SourceLine, SourceLine]]:
    covered = Band()
    for at, (line, *_) in enumerate(found.rows):
        if shared := line.band & covered:
            yield shared, next(row[0] for row in found.rows[:at] if row[0].band & shared), line
        covered |= line.band


def why_no_table(lines: list[SourceLine]) -> str:
    """For a source in which no rows were found."""
    glued = [line for line in lines if GLUED.match(line.text)]
    if len(glued) > 2:
        cause = f"the ranges run into their results with no space between, as in {quoted(glued[0].text)}"
        return glued[0].says(f"{cause}. Import the page saved as HTML, or put spaces in.")
    for line in lines:
        if is_run_together(line) and not words.words(line.text):
            cause = "these numbers head a grid whose cells only spaces divide, and whose rows start with no range"
            return line.says(f"{cause}. Start each row with its rolls, and put a | between the cells.")
        if is_run_together(line) or _counts_up_among_other_numbers(line):
            cause = "a table's rows are run together on one line"
            return line.says(f"{cause}. Start a new line at each range, with its result after it.")
    for line in lines:
        refuse_mangled(line, "" if line.band else line.cell(0))
    for line in lines:
        if line.is_wide and sum(words.is_only(cell, words.ROLL) for cell in line.cells) > 1:
            return line.says(_SIDE_BY_SIDE)
        if line.is_wide and words.is_header(line):
            return line.says("no ranges such as 1-3 stand under this header. Give each row its rolls, in numbers.")
    grid = [line for line in lines if line.is_wide]
    if len(grid) > 2:
        return grid[0].says(
            f"this is looked up by {quoted(grid[0].filled[0])}, not by a roll, so there is nothing to import."
        )
    return "There is no table here. A table is rows like '1-3 Miss', one under another."


def _counts_up_among_other_numbers(line: SourceLine) -> bool:
    """As in "1 Leak, lose 1 Fuel. 2 Fire, lose 1 Crew. 3 ...", where the rows cannot safely be divided."""
    chain: list[Band] = []
    for band in _before_capitals(line):
        if band and (follows(chain[-1], band) if chain else lowest(band) <= 2):
            chain.append(band)
    return len(chain) > 2 and not line.is_wide


def _before_capitals(line: SourceLine) -> list[Band]:
    return [whole_range(each) for each in re.findall(f"{_NUMBERS.pattern}(?= [A-Z])", line.text)]


def broken_header(lines: list[SourceLine]) -> str:
    """The fault, if the lines over a grid's first row have between them just as many cells as it has."""
    for at, line in enumerate(lines):
        if line.band or not words.heads_rolls(line.cell(0)):
            continue
        count = len(line.filled)
        for last, row in pairwise(lines[at + 1 : at + _LONGEST_HEADER]):
            count += len(last.filled)
            if count == len(row.filled) and count > 2 and whole_range(row.cell(0)):
                cause = f"the header is broken over {line.place}s {line.number}-{last.number}"
                return line.says(f"{cause}. Put it on one line, with a | between the headings.")
    return ""


def is_run_together(line: SourceLine) -> bool:
    """Whether it holds three or more ranges in order, from 1 or 2."""
    everywhere = [whole_range(each) for each in _NUMBERS.findall(line.text)]
    after_breaks = [found[0][0] for piece in BREAK.split(line.text) if (found := leading_ranges(piece))]
    before_capitals = _before_capitals(line)
    trios = (
        bands[at : at + 3] for bands in (everywhere, after_breaks, before_capitals) for at in range(len(bands) - 2)
    )
    return not line.is_wide and any(is_chain(trio) and lowest(trio[0]) <= 2 for trio in trios)
