"""The checks that an import must pass before the importer may be silent.

The other steps take the likeliest reading. The audit looks only at the outcome, and each check yields a doubt for what
is not plainly right: in the rows, in the text around them, and in the lines that no table took.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from tracker.importer import words
from tracker.importer.datatypes import FoundTable, ImportedTable, SourceLine
from tracker.importer.ranges import GLUED_RANGE, follows, is_chain, is_run_together, leading_ranges, whole_range
from tracker.importer.refusals import SIDE_BY_SIDE
from tracker.importer.table_finder import has_paragraphs, is_wrapped_line, surely_continues
from tracker.model.text import counted, quoted

_MOST_LEFTOVERS = 5
_ROW_START = re.compile(r"(?:^|(?<=[^\W\d] )|(?<=[.!)] ))[0-9]+(?:[-–][0-9]+[.:)]?|[:)]) (?=[A-Z][a-z])")
_SECOND_ROLL = re.compile(r"(?i)\b(re-?)?(roll|throw)|\bdie\b|\bdice\b|\b[0-9]?d[0-9]+\b|\b[0-9]d\b")
_LONGEST_SCRAP, _LONGEST_RULE = 3, 100
_SIGNED = re.compile(r"(?<![\w)+−–-])[+−–-][0-9]{1,2}(?![\w/–-])")
_MARK = re.compile(r"[\w)][*†‡]+(?![\w(])|\[[0-9a-z]\]")
_ADDS = re.compile(
    r"(?i)\b(add(ing)?|subtract(ing)?|deduct|plus|minus) ([0-9]|(one|two|three|your|the|its|any)\b)"
    r"|\b(modifie[rd]|drms?\b|dms?[ :]*[+−–-])"
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"[0-9]{1,2}(st|nd|rd|th)?"
_DATE = re.compile(
    rf"(?i)\b({_DAY} {_MONTH}|{_MONTH} {_DAY}),? [0-9]{{4}}\b|\b[0-9]{{1,4}}[/.-][0-9]{{1,2}}[/.-][0-9]{{2,4}}\b"
)
_STATS = re.compile(r"; |: .*\w: |\w: [+-]?[0-9]+$|[a-zA-Z]:? [0-9]+\b.*[a-zA-Z]:? [0-9]+\S*$")
_LINES_UNDER = 8
_LONGEST_ROW = 60
_RANGE = re.compile(r"(?<![\w.+–-])[0-9]{1,3}(?: ?[-–] ?[0-9]{1,3}|\+)?(?![\w–-]|\.[0-9])")
_UNDERSTOOD = words.ANY_ROLL | words.RESULT | words.REMARK | words.LOWER_BOUND | words.UPPER_BOUND


def find_doubts(
    source: list[SourceLine], tables: list[ImportedTable], loose: list[SourceLine], left_out: list[SourceLine]
) -> list[str]:
    """Adds to each table's doubts, and returns those about the rest. The lines in `left_out` have theirs already."""
    row_checks = (_uneven_rows, _undivided_columns, _loose_continuations, _rolls_in_results)
    text_checks = (_odd_title, _scraps_above, _notes_among_rows, _rows_among_notes, _unmatched_marks, _missed_modifiers)
    for imported in tables:
        # The first failure of each check is enough to send the user to the place.
        failures = [next(check(imported), "") for check in (*row_checks, *text_checks)]
        found = imported.found
        found.doubts = [*dict.fromkeys(found.doubts), *_on_new_lines(failures, found.doubts)]
    rest = _on_new_lines([*_unread_tables(tables, loose), *_lost_words(source, tables, [*loose, *left_out])], [])
    if more := rest[_MOST_LEFTOVERS:]:
        rest[_MOST_LEFTOVERS:] = [f"The same goes for {counted(len(more), 'later place')}. Choose with --lines."]
    return rest


def why_no_table(lines: list[SourceLine]) -> str:
    """The likeliest cause, for a source in which no rows were found."""
    causes = [*(line.fault for line in lines if line.fault), *_unread_tables([], lines)]
    if len(grid := [line for line in lines if line.is_wide]) > 2:
        causes.append(grid[0].message(f"this is looked up by {quoted(grid[0].filled[0])}, not by a roll."))
    return (
        causes[0] if causes else "There is no table here. A table is rows like '1-3 Miss', or a list that fits --dice."
    )


def _on_new_lines(doubts: Iterable[str], known: list[str]) -> list[str]:
    """The doubts about lines that have none yet, one to a line."""
    places, fresh = {doubt.partition(": ")[0] for doubt in known}, []
    for doubt in filter(None, doubts):
        if (place := doubt.partition(": ")[0]) not in places:
            places.add(place)
            fresh.append(doubt)
    return fresh


def _uneven_rows(imported: ImportedTable) -> Iterator[str]:
    """Doubts a row with more or fewer cells than the others, and a heading with nothing under it."""
    found, cells = imported.found, imported.cells
    if len(cells.headings) < 2 or not any(row[0].edge for row in found.rows):
        return
    usual = Counter(_width(row[0]) for row in found.rows).most_common(1)[0][0]
    for (line, *more), own in zip(found.rows, cells.rows, strict=True):
        # A result may lack its last parts, but a column may not lack a cell.
        is_short = _width(line) != usual and bool(imported.table.columns)
        is_long = _width(line) > usual and any(cells.headings) and bool(own[-1]) and not cells.headings[-1]
        # Text copied from a web page has a cell that spans the columns only in the first of them.
        is_copied = "|" in line.spaced and not line.spaced.lstrip().startswith("|")
        if not line.edge or (not more and (is_short or is_long)):
            yield line.message(f"this row has {counted(_width(line), 'cell')}, unlike the others. Check their columns.")
        elif imported.table.columns and more and more[0].kind != "merged":
            yield more[0].message(
                f"{quoted(more[0].text)} was shared among the columns of row {line.band}. Check them."
            )
        elif imported.table.columns and own[0] and not any(own[1:]) and is_copied:
            cause = "only the first column is filled, and the others were read as no result"
            yield line.message(f"{cause}. If it is meant for them all, copy it into each.")
    for at, heading in enumerate(cells.headings):
        if heading and not words.is_only(heading, words.REMARK, words.PART) and not any(row[at] for row in cells.rows):
            yield found.first.message(f"nothing stands under {quoted(heading)}. The headings may be out of place.")


def _width(line: SourceLine) -> int:
    """How many cells a line has, without those that come of lining columns up with several tabs."""
    return len(line.filled if line.edge == "open" and "|" not in line.spaced else line.cells)


def _undivided_columns(imported: ImportedTable) -> Iterator[str]:
    """Doubts rows that were each read as one result, but look like several columns."""
    found, cells = imported.found, imported.cells
    if len(cells.headings) != 1 or found.first.edge:
        return
    rows = [words.phrases(row[0]) for row in cells.rows]
    parts = [part for row in rows for part in row]
    is_terse = all(len(part.split()) <= 2 and part[-1] not in ".,:" for part in parts)
    are_figures = sum(not words.words_in(part) for part in parts) * 2 > len(parts)
    is_repeated = are_figures or len(set(parts)) * 1.5 <= len(parts)
    are_several = is_terse and is_repeated and sum(len(row) > 1 for row in rows) * 4 >= len(rows) * 3
    are_spaced = sum(_has_wide_spaces(row[0]) for row in found.rows) * 2 > len(rows)
    if are_several or are_spaced or _names_several(found):
        cause = "the rows look like several columns with only spaces between them, and each was read as one result"
        line = found.header or found.first
        yield line.message(f"{cause}. To divide them, put a | between the cells and a header above.")


def _has_wide_spaces(line: SourceLine) -> bool:
    """Whether spaces set out a line's result in columns. Two after a full stop are a typist's habit."""
    return any(
        text[-1] not in ".!?:-–" and not whole_range(text) for _, text in line.pieces[:-1] if words.words_in(text)
    )


def _names_several(found: FoundTable) -> bool:
    """Whether the header says more than that these are rolls and results."""
    text = found.header.text if found.header else found.title_text
    names = words.words_in(text) - words.ANY_ROLL - words.FILLER - words.TABLE - {"modified"}
    has_remarks = len(names) > 1 and bool(names & words.REMARK)
    return has_remarks or (bool(found.headers) and (len(names) > 2 or len(names & words.CHOICE) > 1))


def _loose_continuations(imported: ImportedTable) -> Iterator[str]:
    """Doubts a row's further line that no indent, cell or unfinished sentence ties to it."""
    rows = imported.found.rows
    # Where most rows run to several lines, that is how the table is set out, as far as the others go.
    lengths = sorted(map(len, rows[:-1]))
    is_usual = bool(lengths) and lengths[(len(lengths) - 1) // 2] > 1 and imported.found.first.edge != "closed"
    for row in rows:
        for at, line in enumerate(row[1:], 1):
            is_in_a_cell = bool(line.edge and row[0].edge) and not line.follows_gap
            is_firm = is_in_a_cell or surely_continues(line, row[:at])
            is_new_table = words.is_header(line) or words.is_table_title(line)
            is_like_the_others = is_usual and at < lengths[-1] and not is_new_table
            if not line.edge and leading_ranges(line.text) and not _is_led_up_to(line, row[:at]):
                yield line.message(
                    f"{quoted(line.text)} starts with a number, but was read as part of row {row[0].band}."
                )
            elif not is_firm and not is_like_the_others and not leading_ranges(line.text):
                yield line.message(f"{quoted(line.text)} was read as part of row {row[0].band}. It may be a note.")


def _is_led_up_to(line: SourceLine, above: list[SourceLine]) -> bool:
    """Whether the row's text so far explains why its next line starts with a number."""
    is_first_text = len(above) == 1 and not any(above[0].rest)
    is_announced = any(each.text.endswith(":") for each in above) or words.is_unfinished(above[-1].text)
    runs_on = is_wrapped_line(above[-1]) and not leading_ranges(line.text)[0][1][:1].isupper()
    return is_first_text or is_announced or runs_on or line.indent > above[0].indent + 1


def _rolls_in_results(imported: ImportedTable) -> Iterator[str]:
    """Doubts a result that holds ranges, unless it says to roll again."""
    found, cells = imported.found, imported.cells
    for at, heading in enumerate(cells.headings):
        bands = [whole_range(row[at]) for row in cells.rows]
        has_spans = any(follows(one, other) and not one.is_one_number for one, other in pairwise(bands))
        is_whole = is_chain(bands) and (has_spans or words.heads_rolls(heading))
        if is_whole or (has_spans and not words.heads_rolls(cells.corner)):
            column = f"the column {quoted(heading)}" if heading else "another column"
            yield found.first.message(f"{column} holds rolls too, and was read as results. Delete it if it is not.")
    if any(map(words.heads_rolls, cells.headings)):
        return
    for row, own in zip(found.rows, cells.rows, strict=True):
        text = " ".join(own)
        for cell in own:
            if (start := _ROW_START.search(cell)) and not _SECOND_ROLL.search(text):
                inner = quoted(cell[start.start() :])
                yield row[0].message(f"{inner} looks like another row, but was read as part of row {row[0].band}.")


def _odd_title(imported: ImportedTable) -> Iterator[str]:
    """Doubts a title that looks like a date or a list of figures."""
    line = imported.found.title
    if not line or words.words_in(line.text) & words.TABLE:
        return
    text = words.without_dice(re.sub(r"\(.*?\)", "", line.text), "die").strip()
    for pattern, kind in ((_DATE, "a date"), (_STATS, "a line of statistics")):
        if pattern.search(text):
            cause = f"{quoted(line.text)} was taken for the title, but looks like {kind}"
            yield line.message(f"{cause}. Write a title in its place, or leave it out with --lines.")


def _scraps_above(imported: ImportedTable) -> Iterator[str]:
    """Doubts a line between the title and the rows that is neither a sentence nor the header."""
    found = imported.found
    above = [line for line in imported.notes if line.number < found.first.number][-words.NEAR :]
    scraps = [line for line in above if _is_a_scrap(line)]
    has_cells_apart = found.first.edge and any(line.kind == "header" for line in found.headers)
    if scraps and not has_cells_apart and (len(scraps) > 1 or (scraps[0] is above[-1] and not found.headers)):
        cause = f"{quoted(scraps[0].text)} may be a heading or a row, but was kept as a note"
        yield scraps[0].message(f"{cause}. Headings go on one line, with a | between them.")


def _is_a_scrap(line: SourceLine) -> bool:
    """Whether a line is too short for a sentence, and is no note, modifier or name of dice."""
    is_known = words.dice_in(line.text) or words.is_note(line) or words.mentions_modifiers(line.text)
    is_plain = words.is_only(line.text, words.ROLL | words.RESULT, words.MAYBE_ROLL | words.PART)
    is_short = len(line.text.split()) <= _LONGEST_SCRAP or not words.words_in(line.text) or line.is_wide
    return is_short and not is_known and not is_plain and not line.text.endswith((".", ":", "!", "?"))


def _notes_among_rows(imported: ImportedTable) -> Iterator[str]:
    """Doubts a line of the grid that is no header, row or marked note."""
    found = imported.found
    for line in found.notes:
        is_among = line.number < found.rows[-1][0].number and line.edge and line.cell(found.first.roll_at)
        if is_among and not words.is_header(line) and not words.is_note(line):
            yield line.message(f"{quoted(line.text)} stands among the rows but has no range, so it was kept as a note.")


def _rows_among_notes(imported: ImportedTable) -> Iterator[str]:
    """Doubts a note that may be one more row, or the end of the last."""
    found, last = imported.found, imported.found.rows[-1]
    under = [line for line in found.notes if line.number >= last[-1].number][: words.NEAR]
    for line in under:
        if re.match(rf"{last[0].band.highest + 1}(?![0-9.])", line.text) and not line.edge:
            yield line.message(f"{quoted(line.text)} may be the next row, but was kept as a note.")
    if not under:
        return
    line, has_gaps_in_rows = under[0], has_paragraphs(found.rows[:-1]) and not last[0].edge
    if words.is_note(line) or line.kind == "heading" or (line.follows_gap and not has_gaps_in_rows):
        return
    longest = max(len(each.text) for row in found.rows for each in row)
    is_prose = (len(line.text) > 2 * longest and line.kind != "bullet") or words.mentions_modifiers(line.text)
    if last[0].edge and line.edge and (line.is_wide or not line.cell(last[0].roll_at)):
        yield line.message(f"{quoted(line.text)} looks like a row but has no range, so it was kept as a note.")
    elif last[-1].edge != "closed" and not is_prose:
        yield line.message(f"{quoted(line.text)} was kept as a note. If it is part of the last row, indent it.")


def _unmatched_marks(imported: ImportedTable) -> Iterator[str]:
    """Doubts a footnote's mark in a row that has not found its note."""
    found = imported.found
    if not any(line.number > found.first.number for line in imported.notes):
        return
    for rolls, row in imported.table.rows.items():
        for cell in row.with_cells:
            if _MARK.search(cell.text) and not cell.ruling:
                line = next((each[0] for each in found.rows if str(each[0].band) == rolls), found.first)
                yield line.message(f"no note was found for the mark in {quoted(cell.text)}. Start the note with it.")


def _missed_modifiers(imported: ImportedTable) -> Iterator[str]:
    """Doubts text near by that adds to the roll, where the table has no modifier."""
    found = imported.found
    if imported.table.modifiers:
        return
    above = [line for line in found.above if len(line.text) < _LONGEST_RULE]
    above += [line for line in imported.notes if line.number < found.first.number]
    under = [line for line in imported.notes if line.number > found.first.number]
    named = [line for line in (found.title, *found.headers) if line]
    texts = [(line, imported.cells.corner if line.is_wide else line.text) for line in named]
    for line, text in (*texts, *((line, line.text) for line in (*above[-words.NEAR :], *under[: words.NEAR]))):
        if _may_modify(words.without_dice(text, "die"), is_heading=line in named):
            cause = f"{quoted(line.text)} may modify the roll, but nothing is added to it"
            yield line.message(f"{cause}. If it does, give the table a modifier in the rules file.")


def _may_modify(text: str, *, is_heading: bool) -> bool:
    if words.words_in(text) & {"no", "unmodified"} and not _SIGNED.search(text):
        return False
    if is_heading:
        return bool(re.search(r"(?i)modified|(die|roll) ?\+", text))
    is_listed = bool(_SIGNED.search(text)) and len(text.split()) <= 10 and "=" not in text
    rolling = [each for each in text.split(". ") if words.words_in(each) & words.ROLL]
    return is_listed or any(_SIGNED.search(each) or _ADDS.search(each) for each in rolling)


def _lost_words(source: list[SourceLine], tables: list[ImportedTable], notes: list[SourceLine]) -> Iterator[str]:
    """Doubts a line with words that are not in the rules file."""
    kept = _UNDERSTOOD.union(*(_long_words(line.text) for line in notes))
    kept = kept.union(*(_long_words(text) for imported in tables for text in _accounted_for(imported)))
    for line in source:
        # A grid's corner only names its rolls or its results.
        text = " ".join(line.cells[1:]) if line.is_wide and _long_words(" ".join(line.cells[1:])) else line.text
        if (lost := _long_words(text) - kept) and not words.is_notes_heading(line):
            kept |= lost
            yield line.message(f"{quoted(line.text)} is not in the rules file, or not all of it.")


def _long_words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{3,}", text.lower()))


def _accounted_for(imported: ImportedTable) -> Iterator[str]:
    """The text that was written to the file, or that became a table's dice, ranges and headings."""
    table, found, cells = imported.table, imported.found, imported.cells
    yield from (table.title, table.ruling, table.column_by, *table.columns, cells.corner, *cells.headings)
    for row in table.rows.values():
        yield from (text for cell in row.with_cells for text in (cell.text, cell.ruling))
    yield from (line.text for line in found.headers[-1:])
    if words.dice_in(cells.over):
        yield cells.over
    for line, *_ in found.rows:
        yield line.cell(line.roll_at) if line.edge else line.text.removesuffix(line.rest[0])


def _unread_tables(tables: list[ImportedTable], loose: list[SourceLine]) -> Iterator[str]:
    """Doubts each stretch of leftover lines that looks like a table."""
    lines = sorted([*loose, *(line for each in tables for line in each.notes)], key=lambda line: line.number)
    starts = [each.found.first.number for each in tables]
    quiet_until = 0
    for at, line in enumerate(lines):
        end = min((start for start in starts if start > line.number), default=lines[-1].number + 1)
        under = [each for each in lines[at + 1 : at + _LINES_UNDER] if each.number < end]
        if sign := _sign_of_a_table(line, under):
            if at >= quiet_until:
                yield line.message(sign)
            quiet_until = at + len(under) + 1


def _sign_of_a_table(line: SourceLine, under: list[SourceLine]) -> str:
    rows = [each for each in under if _RANGE.search(each.text) and (each.is_wide or len(each.text) <= _LONGEST_ROW)]
    is_a_header = words.is_header(line) and (line.is_wide or bool(words.words_in(line.text) & words.RESULT))
    if is_a_header and sum(words.is_only(cell, words.ROLL) for cell in line.cells) > 1:
        return f"{SIDE_BY_SIDE} They were left out."
    if is_a_header and (words.heads_rolls(line.filled[0]) or _holds_ranges(rows)):
        return "no ranges were found under this header, so its table was left out. Give each row its rolls, like 1-3."
    if GLUED_RANGE.match(line.text) and any(GLUED_RANGE.match(each.text) for each in under[:2]):
        return f"{quoted(line.text)} looks like a row with no space between its range and its result. Put one in."
    if _announces(line) and len(rows) > 1 and _holds_ranges(rows):
        return f"the rows under {quoted(line.text)} could not be read, so that table was left out."
    is_a_span = line.band and not line.band.is_one_number
    if is_a_span and (line.rest[-1][:1].isupper() or any(follows(line.band, each.band) for each in under)):
        return f"{quoted(line.text)} looks like a row, but is in no table."
    counts_up = {"1", "2", "3"} <= set(re.findall(r"\b[0-9](?= [A-Z])", line.text))
    if not words.is_note(line) and words.words_in(line.text) & words.ROLL and (counts_up or is_run_together(line)):
        return "rows seem to be run together on one line here, and were not read. Start a new line at each range."
    return ""


def _announces(line: SourceLine) -> bool:
    is_short = len(line.text) <= _LONGEST_ROW or line.text.endswith(":")
    return is_short and (words.names_a_table(line.text) or words.is_header(line))


def _holds_ranges(rows: list[SourceLine]) -> bool:
    """Whether the lines hold ranges, or numbers that count up from 1 or 2, and not just figures."""
    bands = [[band for each in _RANGE.findall(line.text) if (band := whole_range(each))] for line in rows]
    spans = sum(not band.is_one_number for row in bands for band in row)
    firsts = [row[0] for row in bands if row]
    return spans > 1 or (len(firsts) > 2 and firsts[0].lowest <= 2 and all(map(follows, firsts[:2], firsts[1:3])))
