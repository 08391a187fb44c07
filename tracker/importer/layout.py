"""Finding the tables among the lines, and sharing out the text around them: titles, headers and notes."""

from itertools import pairwise

from attrs import evolve

from tracker.importer import words
from tracker.importer.lines import Found, SourceLine
from tracker.importer.modifiers import speaks_of_modifiers
from tracker.importer.notes import footnotes
from tracker.importer.runs import find_runs
from tracker.importer.wrapping import finish_last_row, gather_rows, refuse_mangled

_LONGEST_HEAD = 8
_MOST_NOTES = 30


def find_tables(lines: list[SourceLine]) -> tuple[list[Found], list[SourceLine]]:
    """The tables, and the lines that belong to none."""
    tables, loose, start = list[Found](), list[SourceLine](), 0
    for run in find_runs(lines):
        found, between = gather_rows(run, lines), lines[start : run.rows[0]]
        between = _take_headers(found, between)
        if tables:
            between = finish_last_row(tables[-1], between, is_before_a_table=True)
        between = _take_title(found, between, is_first=not tables)
        found.title = found.title or _title_in_header(found)
        if tables:
            between = _take_notes(tables[-1], between)
        found.above = between[-3:]
        loose += between
        tables.append(found)
        start = run.end + 1
    rest = lines[start:]
    if tables:
        rest = _take_notes(tables[-1], finish_last_row(tables[-1], rest, is_before_a_table=False))
    for found, later in reversed(list(pairwise(tables))):
        if not footnotes(found.notes):
            notes = [note for mark, note in footnotes(later.notes).items() if mark.isalpha() or note[0].text[0] == "["]
            found.shared = [line for note in notes for line in note] or later.shared
    return tables, loose + rest


def _take_headers(found: Found, between: list[SourceLine]) -> list[SourceLine]:
    start, first = len(between), found.first
    while start and len(between) - start < 3 and _could_head(between[start - 1], first):
        start -= 1
        if between[start].follows_gap and between[start].is_wide and not between[start].kind:
            break
        if not first.edge:
            break
    named = [at for at in range(start, len(between)) if words.is_header(between[at])]
    for line in between[named[-1] + 1 :] if named else between[-1:] if start < len(between) else []:
        cell = line.cell(first.roll_at)
        refuse_mangled(line, cell)
        if named and cell and not words.is_only(cell, words.MAYBE_ROLL):
            found.notes.append(line)
    found.headers = [line for line in between[start:] if line not in found.notes]
    return between[:start]


def _could_head(line: SourceLine, first: SourceLine) -> bool:
    if line.kind == "heading" or (words.is_note(line) and not line.is_wide):
        return False
    if words.is_header(line) or (line.is_wide and bool(first.edge)):
        return True
    if first.edge:
        return len(line.filled) > 1 or (bool(line.edge) and not line.cell(first.roll_at) and len(line.cells) > 1)
    is_set_out = len(line.spaced.strip().split("  ")) > 1 and "  " in first.spaced.strip()
    is_named = words.is_only(line.text, words.RESULT | words.CHOICE, words.PART | words.MAYBE_ROLL | words.REMARK)
    return not line.text.endswith((".", ":")) and (line.is_wide or is_set_out or (is_named and _is_several(line)))


def _is_several(line: SourceLine) -> bool:
    return len(words.words(line.text) & words.CHOICE) > 1 or bool(words.words(line.text) & words.MAYBE_ROLL)


def _take_title(found: Found, between: list[SourceLine], *, is_first: bool) -> list[SourceLine]:
    """Returns the lines before the title."""
    at = _title_at(between, is_first)
    if at is None:
        gaps = [at for at, line in enumerate(between) if line.follows_gap]
        start = max(gaps[-1] if gaps else len(between) - 1, len(between) - _LONGEST_HEAD, 0)
        while start and speaks_of_modifiers(between[start - 1].text) and not between[start].follows_gap:
            start -= 1
        while not is_first and start < len(between) and not _introduces(between[start]):
            start += 1
        found.intro = between[start:]
        if between and between[-1].follows_gap and len(between[-1].text) <= 100 and not words.is_note(between[-1]):
            found.opening = between[-1].text
        return between[:start]
    found.title, found.intro = between[at], between[at + 1 :]
    if at and between[at - 1].follows_gap and words.is_only(between[at - 1].text, words.ROLL):
        # As when "Roll 2D6" is printed beside the title.
        found.intro.insert(0, between[at - 1])
        return between[: at - 1]
    return between[:at]


def _title_in_header(found: Found) -> SourceLine | None:
    """As in "D6 | Wing Damage Table" and "2D6 Crew Wounds"."""
    for line in (*found.intro[-2:], *found.headers[-1:]):
        is_general = words.is_only(line.text, words.ROLL, words.RESULT | words.PART | words.CHOICE)
        if not line.is_wide and not is_general and words.is_header(line) and words.dice_in(line.text[:5]):
            found.intro = [each for each in found.intro if each is not line]
            return line
    for line in found.headers[-1:]:
        if len(line.filled) == 2 and words.words(line.filled[1]) & {"table", "chart"}:
            return evolve(line, cells=(line.filled[1],))
    return None


def _introduces(line: SourceLine) -> bool:
    is_a_modifier = line.text[0] in "+-−" and speaks_of_modifiers(line.text)
    return line.text.endswith(":") or is_a_modifier or (bool(words.dice_in(line.text)) and not words.is_note(line))


def _title_at(between: list[SourceLine], is_first: bool) -> int | None:
    headings = [at for at, line in enumerate(between) if line.kind == "heading" and not words.is_aside(line)]
    near = range(max(len(between) - _LONGEST_HEAD, headings[-1] + 1 if headings else 0), len(between))
    is_wrapped = [line.text[0].islower() and not line.follows_gap for line in between[1:]] + [False]
    titles = [
        at
        for at in near
        if words.could_be_title(between[at]) and not (is_wrapped[at] and len(between[at].text.split()) > 5)
    ]
    # "Table 12" says less than the line under it.
    titles = [at for at in titles if at + 1 not in titles or words.words(between[at].text) != {"table"}]
    named = [at for at in titles if words.names_a_table(between[at].text)]
    set_off = [at for at in titles if between[at].follows_gap or between[at].text.isupper()]
    if headings:
        # Under one heading, a page may have several tables with a plain line over each.
        last = [at for at in set_off if at == len(between) - 1 and not between[at].edge and at > headings[-1] + 1]
        return (named or last or headings)[-1]
    called = [at for at in named if words.words(between[at].text) & {"table", "chart"}]
    close = [at for at in titles if is_first or at >= len(between) - 3]
    return next((each[-1] for each in (called, named, set_off, close) if each), None)


def _take_notes(found: Found, after: list[SourceLine]) -> list[SourceLine]:
    """Up to the next heading. Returns the rest."""
    ends = (at for at, line in enumerate(after) if line.kind == "heading" and not words.is_aside(line))
    end = min(next(ends, len(after)), _MOST_NOTES)
    found.notes += after[:end]
    return after[end:]
