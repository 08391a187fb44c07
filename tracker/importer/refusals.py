"""Telling a table that is rolled on from things that only look like one, and saying why one cannot be read."""

import re
from itertools import accumulate, pairwise
from operator import eq

from tracker.importer import words
from tracker.importer.datatypes import Cells, FoundTable, SourceLine
from tracker.importer.dice import DiceFit
from tracker.importer.ranges import are_single, follows, is_chain, leading_ranges, never_overlap, whole_range
from tracker.model.bands import Band, union
from tracker.model.errors import Refusal
from tracker.model.text import quoted

_TO_HIT = re.compile(r"(?i)\b(hits? on|to[- ]hit|needed|required|needs?|saves? on|target number)\b")
SIDE_BY_SIDE = "two tables stand side by side, so put one under the other."


def refuse_unreadable(found: FoundTable, cells: Cells, faulty: list[SourceLine]) -> None:
    for line in faulty:
        if line.place == found.first.place and found.first.number - 1 <= line.number <= found.rows[-1][-1].number + 1:
            raise Refusal(line.fault)
    _refuse_numbers_to_hit(found, cells)
    rolls_again = any(map(words.heads_rolls, cells.headings))
    if rolls_again and any(map(eq, found.bands, found.bands[1:])):
        cause = "each result takes two rolls, and a table has one"
        raise Refusal(found.first.message(f"{cause}. Leave the first roll blank where it repeats the row above."))
    has_sub_tables = rolls_again and sum(len(row) > 1 for row in found.rows) * 2 > len(found.rows)
    if _has_ranges_beside(found, cells) and not has_sub_tables:
        raise Refusal(found.first.message(SIDE_BY_SIDE))
    _refuse_overlap(found)


def _refuse_numbers_to_hit(found: FoundTable, cells: Cells) -> None:
    is_unheaded, is_aside = not words.heads_rolls(cells.corner), found.first.roll_at and not is_chain(found.bands)
    if is_aside and (_TO_HIT.search(cells.corner) or (is_unheaded and not never_overlap(found.bands))):
        by = found.headers[0].cell(0) if found.headers else ""
    elif is_unheaded and cells.corner and any(map(_TO_HIT.search, cells.headings)):
        by = cells.corner
    else:
        return
    kind = "numbers to hit" if _TO_HIT.search(" ".join([cells.corner, *cells.headings])) else "figures"
    cause = f"these are {kind} by {by.lower() or 'name'}, not results by roll"
    raise Refusal(found.first.message(f"{cause}, so roll them by hand and import the table of what a hit does."))


def _has_ranges_beside(found: FoundTable, cells: Cells) -> bool:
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
    if len(firsts) < len(inner) - 1 or not is_chain(firsts):
        return False
    is_whole = firsts[0].lowest <= 2 and firsts[-1].highest in (6, 10, 12, 20) and not are_single(firsts)
    return is_whole or firsts[0].lowest == found.bands[-1].highest + 1


def _range_within(text: str) -> Band:
    """The first range inside the text that stands before a capital, as a row's does."""
    for space in re.finditer(r"(?<=[^\W\d]|[.!)]) (?=[0-9])", text[:200]):
        for band, rest in leading_ranges(text[space.end() :]):
            if rest[:1].isupper():
                return band
    return Band()


def _refuse_overlap(found: FoundTable) -> None:
    covered, overlaps = Band(), list[tuple[Band, SourceLine]]()
    for line, *_ in found.rows:
        if shared := line.band & covered:
            overlaps.append((shared, line))
        covered |= line.band
    if overlaps:
        shared, other = overlaps[0]
        one = next(row[0] for row in found.rows if row[0].band & shared)
        cause = f"there is an overlap on {shared}, in {one.where} and {other.where}"
        more = f" Rows also overlap on {union(each[0] for each in overlaps[1:])}." if overlaps[1:] else ""
        raise Refusal(other.message(f"{cause} ({quoted(other.text)}).{more} Give each roll to one row."))


def broken_header_cause(found: FoundTable) -> str:
    """The cause, if the header and the first rows have between them as many cells as the next row has."""
    lines = [*found.headers, *(line for row in found.rows for line in row)] if found.headers else []
    for count, (last, row) in zip(accumulate(len(line.filled) for line in lines), pairwise(lines), strict=False):
        if last not in found.headers and row.band and count == len(row.filled) > 2:
            cause = f"the header is broken over {row.place}s {lines[0].number}-{last.number}"
            return lines[0].message(f"{cause}. Put it on one line, with a | between the headings.")
    return ""


def _is_plain_list(found: FoundTable) -> bool:
    """Whether the rows are numbered 1., 2., 3. like any steps or chapters."""
    return all(row[0].band.is_one_number and re.match(r"[0-9]+[.)]", row[0].text) for row in found.rows)


def _looks_rolled(found: FoundTable) -> bool:
    """Whether anything but its counting up says that a table is rolled on."""
    return _is_called_a_table(found) or not are_single(found.bands)


def _is_called_a_table(found: FoundTable) -> bool:
    head = [found.title_text, *(line.text for line in (*found.intro[-2:], *found.headers))]
    return any(words.names_a_table(text) or words.words_in(text) & words.ROLL for text in head)


def is_list_of_steps(found: FoundTable) -> bool:
    return _is_plain_list(found) and not _looks_rolled(found) and len(found.rows) not in (6, 10, 20)


def is_plainly_no_table(found: FoundTable) -> bool:
    """Whether it is text that starts with steps or dates, which can be left out without a word."""
    is_scattered = not any(map(follows, found.bands, found.bands[1:])) and not found.first.edge
    return is_list_of_steps(found) or (is_scattered and not _looks_rolled(found))


def doubt_that_it_is_rolled(found: FoundTable, cells: Cells, fit: DiceFit, *, is_named: bool, has_company: bool) -> str:
    """The doubt about what may be no table, if there is one. `is_named`: the source names its dice."""
    dice, has_words = fit.dice.dice, bool(words.words_in(" ".join(map(" ".join, cells.rows))))
    if cells.corner and not words.heads_rolls(cells.corner):
        is_plain = all(words.is_only(each, words.RESULT | words.PART | words.REMARK) for each in cells.headings)
        gives_results = is_plain and has_words and fit.is_exact
        is_vague = words.is_only(cells.corner, words.MAYBE_ROLL if gives_results else words.MAYBE_ROLL - {"range"})
        if not is_vague and not (gives_results and is_named):
            cause = f"the numbers are headed {quoted(cells.corner)}, and were taken for rolls of a {dice}."
            return found.headers[-1].message(f"{cause} If they are, --dice {dice} says so.")
    elif not is_named and not _is_called_a_table(found) and (not has_words or (has_company and _is_plain_list(found))):
        return found.first.message(f"this was taken for a {dice} table, but nothing says it is rolled.")
    return ""
