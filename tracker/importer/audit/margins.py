"""What stands over and under the rows is no heading, row or modifier that was missed."""

import re
from collections.abc import Iterator

from tracker.importer import words
from tracker.importer.lines import Found, Imported, SourceLine
from tracker.importer.modifiers import speaks_of_modifiers
from tracker.importer.ranges import highest
from tracker.importer.wrapping import sets_paragraphs_apart
from tracker.model.text import quoted

_NEAR = 6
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


def title(imported: Imported) -> Iterator[str]:
    """The line that names the table is no date, and no list of figures."""
    line = imported.found.title
    if not line or words.words(line.text) & {"table", "chart"}:
        return
    text = words.without_dice(re.sub(r"\(.*?\)", "", line.text), "die").strip()
    for pattern, kind in ((_DATE, "a date"), (_STATS, "a line of statistics")):
        if pattern.search(text):
            cause = f"{quoted(line.text)} was taken for the title, but looks like {kind}"
            yield line.says(f"{cause}. Write a title in its place, or leave it out with --lines.")


def head(imported: Imported) -> Iterator[str]:
    """Between the title and the rows there are only sentences and the header."""
    found = imported.found
    above = [line for line in imported.notes if line.number < found.first.number][-_NEAR:]
    scraps = [line for line in above if _is_a_scrap(line)]
    has_cells_apart = found.first.edge and any(line.kind == "header" for line in found.headers)
    if scraps and not has_cells_apart and (len(scraps) > 1 or (scraps[0] is above[-1] and not found.headers)):
        cause = f"{quoted(scraps[0].text)} may be a heading or a row, but was kept as a note"
        yield scraps[0].says(f"{cause}. Headings go on one line, with a | between them.")


def _is_a_scrap(line: SourceLine) -> bool:
    """Too short for a sentence, and not one of the things that are written short."""
    is_known = words.dice_in(line.text) or words.is_note(line) or speaks_of_modifiers(line.text)
    is_plain = words.is_only(line.text, words.ROLL | words.RESULT, words.MAYBE_ROLL | words.PART)
    is_short = len(line.text.split()) <= _LONGEST_SCRAP or not words.words(line.text) or line.is_wide
    return is_short and not is_known and not is_plain and not line.text.endswith((".", ":", "!", "?"))


def among(imported: Imported) -> Iterator[str]:
    """Every line of the grid down to its last row is a header, a row or a marked note."""
    found = imported.found
    for line in found.notes:
        is_among = line.number < found.rows[-1][0].number and line.edge and line.cell(found.first.roll_at)
        if is_among and not words.is_header(line) and not words.is_note(line):
            yield line.says(f"{quoted(line.text)} stands among the rows but has no range, so it was kept as a note.")


def foot(imported: Imported) -> Iterator[str]:
    """A gap, a border or a note's mark ends the rows, and nothing among the notes is one more."""
    found, last = imported.found, imported.found.rows[-1]
    under = [line for line in found.notes if line.number >= last[-1].number][:_NEAR]
    for line in under:
        if re.match(rf"{highest(last[0].band) + 1}(?![0-9.])", line.text) and not line.edge:
            yield line.says(f"{quoted(line.text)} may be the next row, but was kept as a note.")
    if under and not _is_set_off(under[0], found):
        yield from _adjoining(under[0], found)


def _is_set_off(line: SourceLine, found: Found) -> bool:
    has_gaps_in_rows = sets_paragraphs_apart(found.rows[:-1]) and not found.rows[-1][0].edge
    return words.is_note(line) or line.kind == "heading" or (line.follows_gap and not has_gaps_in_rows)


def _adjoining(line: SourceLine, found: Found) -> Iterator[str]:
    last = found.rows[-1]
    longest = max(len(each.text) for row in found.rows for each in row)
    is_prose = (len(line.text) > 2 * longest and line.kind != "bullet") or speaks_of_modifiers(line.text)
    if last[0].edge and line.edge and (line.is_wide or not line.cell(last[0].roll_at)):
        yield line.says(f"{quoted(line.text)} looks like a row but has no range, so it was kept as a note.")
    elif last[-1].edge != "closed" and not is_prose:
        yield line.says(f"{quoted(line.text)} was kept as a note. If it is part of the last row, indent it.")


def marks(imported: Imported) -> Iterator[str]:
    """Where there are notes under the rows, a row's mark has found its own."""
    found = imported.found
    if not any(line.number > found.first.number for line in imported.notes):
        return
    for rolls, row in imported.table.rows.items():
        for cell in (row, *row.in_.values()):
            if _MARK.search(cell.text) and not cell.ruling:
                line = next((each[0] for each in found.rows if str(each[0].band) == rolls), found.first)
                yield line.says(f"no note was found for the mark in {quoted(cell.text)}. Start the note with it.")


def modifiers(imported: Imported) -> Iterator[str]:
    """Where nothing is added to the roll, nothing near by says that something is."""
    found = imported.found
    if imported.table.modifiers:
        return
    above = [line for line in found.above if len(line.text) < _LONGEST_RULE]
    above += [line for line in imported.notes if line.number < found.first.number]
    under = [line for line in imported.notes if line.number > found.first.number]
    named = [line for line in (found.title, *found.headers) if line]
    texts = [(line, imported.cells.corner if line.is_wide else line.text) for line in named]
    for line, text in (*texts, *((line, line.text) for line in (*above[-_NEAR:], *under[:_NEAR]))):
        if _may_modify(words.without_dice(text, "die"), is_heading=line in named):
            cause = f"{quoted(line.text)} may modify the roll, but nothing is added to it"
            yield line.says(f"{cause}. If it does, give the table a modifier in the rules file.")


def _may_modify(text: str, *, is_heading: bool) -> bool:
    if words.words(text) & {"no", "unmodified"} and not _SIGNED.search(text):
        return False
    if is_heading:
        return bool(re.search(r"(?i)modified|(die|roll) ?\+", text))
    is_listed = bool(_SIGNED.search(text)) and len(text.split()) <= 10 and "=" not in text
    rolling = [each for each in text.split(". ") if words.words(each) & words.ROLL]
    return is_listed or any(_SIGNED.search(each) or _ADDS.search(each) for each in rolling)
