"""Finding the tables among the lines: the rows of each, and the title, headers and notes around them."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from attrs import define, evolve, field

from tracker.importer import words
from tracker.importer.datatypes import FoundTable, SourceLine
from tracker.importer.ranges import are_single, follows, spans_dice, whole_range
from tracker.model.bands import Band

_LONGEST_HEAD = 8
_MOST_NOTES = 30
_LONGEST_ROW = 40
_CONTINUED = re.compile(r"cont(inued|'?d|\.)", re.IGNORECASE)
_NOTES = re.compile(r"((foot)?notes|references)\W*", re.IGNORECASE)
_WRAPPED_LENGTH = 45
"""A line shorter than this was not broken for lack of room."""
_LOOK_AHEAD, _LOOK_BEHIND = 14, 8
_ROLL_AGAIN = re.compile(r":$|\b(re-?)?roll\b|\b[0-9]?d[0-9]+\b", re.IGNORECASE)
_SAYS_TO_ROLL = re.compile(
    r"(?i)(on|with|using|make|when|for|each|after)\b(([^(]* (roll|throw)( of)?)?( an?)? die\b|.*die.*:$)"
)


class _Role(Enum):
    """What a line that starts with a range is to the table above it."""

    ROW = auto()
    INSIDE = auto()
    """Part of the row above: its next words, or a row of a small table of its own."""
    PAGE_NUMBER = auto()
    ELSEWHERE = auto()


@define
class _RowRun:
    """The rows of one table, as places in the list of lines."""

    rows: list[int]
    end: int
    """The last line known to belong to it."""
    covered: Band
    roles: dict[int, _Role] = field(factory=dict)


def find_tables(lines: list[SourceLine]) -> tuple[list[FoundTable], list[SourceLine]]:
    """The tables, and the lines that belong to none."""
    tables, loose, start = list[FoundTable](), list[SourceLine](), 0
    for run in _find_runs(lines):
        found, between = _gather_rows(run, lines), lines[start : run.rows[0]]
        between = _take_headers(found, between)
        if tables:
            between = _finish_last_row(tables[-1], between, is_before_a_table=True)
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
        rest = _take_notes(tables[-1], _finish_last_row(tables[-1], rest, is_before_a_table=False))
    for found, later in reversed(list(pairwise(tables))):
        if not words.footnotes(found.notes):
            notes = [
                note for mark, note in words.footnotes(later.notes).items() if mark.isalpha() or note[0].text[0] == "["
            ]
            found.shared = [line for note in notes for line in note] or later.shared
    return tables, loose + rest


def _take_headers(found: FoundTable, between: list[SourceLine]) -> list[SourceLine]:
    """Gives the table its headers from the end of `between`, and returns the lines before them."""
    start, first = len(between), found.first
    while start and len(between) - start < 3 and _could_head(between[start - 1], first):
        start -= 1
        if not first.edge or (between[start].follows_gap and between[start].is_wide and not between[start].kind):
            break
    named = [at for at in range(start, len(between)) if words.is_header(between[at])]
    for line in between[named[-1] + 1 :] if named else []:
        if (cell := line.cell(first.roll_at)) and not words.is_only(cell, words.MAYBE_ROLL):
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
    said = words.words_in(line.text)
    is_several = len(said & words.CHOICE) > 1 or bool(said & words.MAYBE_ROLL)
    is_named = words.is_only(line.text, words.RESULT | words.CHOICE, words.PART | words.MAYBE_ROLL | words.REMARK)
    return not line.text.endswith((".", ":")) and (line.is_wide or is_set_out or (is_named and is_several))


def _take_title(found: FoundTable, between: list[SourceLine], *, is_first: bool) -> list[SourceLine]:
    """Gives the table its title and introduction, and returns the lines before them."""
    at = _title_at(between, is_first)
    if at is None:
        gaps = [at for at, line in enumerate(between) if line.follows_gap]
        start = max(gaps[-1] if gaps else len(between) - 1, len(between) - _LONGEST_HEAD, 0)
        while start and words.mentions_modifiers(between[start - 1].text) and not between[start].follows_gap:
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


def _title_in_header(found: FoundTable) -> SourceLine | None:
    """A title that shares the header's line, as in "D6 | Wing Damage Table" and "2D6 Crew Wounds"."""
    for line in (*found.intro[-2:], *found.headers[-1:]):
        is_general = words.is_only(line.text, words.ROLL, words.RESULT | words.PART | words.CHOICE)
        if not line.is_wide and not is_general and words.is_header(line) and words.dice_in(line.text[:5]):
            found.intro = [each for each in found.intro if each is not line]
            return line
    for line in found.headers[-1:]:
        if len(line.filled) == 2 and words.words_in(line.filled[1]) & words.TABLE:
            return evolve(line, cells=(line.filled[1],))
    return None


def _introduces(line: SourceLine) -> bool:
    is_a_modifier = line.text[0] in "+-−" and words.mentions_modifiers(line.text)
    return line.text.endswith(":") or is_a_modifier or (bool(words.dice_in(line.text)) and not words.is_note(line))


def _title_at(between: list[SourceLine], is_first: bool) -> int | None:
    headings = [at for at, line in enumerate(between) if line.kind == "heading" and not words.is_notes_heading(line)]
    near = range(max(len(between) - _LONGEST_HEAD, headings[-1] + 1 if headings else 0), len(between))
    is_wrapped = [line.text[0].islower() and not line.follows_gap for line in between[1:]] + [False]
    titles = [
        at
        for at in near
        if words.could_be_title(between[at]) and not (is_wrapped[at] and len(between[at].text.split()) > 5)
    ]
    titles = [at for at in titles if not _SAYS_TO_ROLL.match(words.without_dice(between[at].text, "die"))]
    # "Table 12" says less than the line under it.
    titles = [at for at in titles if at + 1 not in titles or words.words_in(between[at].text) != {"table"}]
    named = [at for at in titles if words.names_a_table(between[at].text)]
    set_off = [at for at in titles if between[at].follows_gap or between[at].text.isupper()]
    if headings:
        # Under one heading, a page may have several tables with a plain line over each.
        last = [at for at in set_off if at == len(between) - 1 and not between[at].edge and at > headings[-1] + 1]
        return (named or last or headings)[-1]
    called = [at for at in named if words.words_in(between[at].text) & words.TABLE]
    close = [at for at in titles if is_first or at >= len(between) - 3]
    return next((each[-1] for each in (called, named, set_off, close) if each), None)


def _take_notes(found: FoundTable, after: list[SourceLine]) -> list[SourceLine]:
    """Gives the table the lines up to the next heading as notes, and returns the rest."""
    ends = (at for at, line in enumerate(after) if line.kind == "heading" and not words.is_notes_heading(line))
    end = min(next(ends, len(after)), _MOST_NOTES)
    found.notes += after[:end]
    return after[end:]


# Which of the lines that start with a range are one table's rows.


def _find_runs(lines: list[SourceLine]) -> Iterator[_RowRun]:
    at = 0
    while at < len(lines):
        if lines[at].band:
            run, above = _extend_run(_RowRun([at], at, lines[at].band), lines), lines[max(at - 1, 0)]
            rows = [lines[each] for each in run.rows]
            if _NOTES.fullmatch(above.text) and are_single(row.band for row in rows):
                at = run.end
            elif _could_be_a_table(rows, above):
                yield run
                at = run.end
        at += 1


def _could_be_a_table(rows: list[SourceLine], above: SourceLine) -> bool:
    """Negative numbers alone are a list of modifiers, and one range alone needs something to announce it."""
    if len(rows) > 1 or above.fault:
        return any(row.band.highest > 0 for row in rows)
    is_announced = words.is_header(above) or bool(words.dice_in(above.text)) or above is rows[0]
    return is_announced and len(rows[0].band.closed) > 1 and rows[0].band.lowest <= 2


def _extend_run(run: _RowRun, lines: list[SourceLine]) -> _RowRun:
    for at in range(run.rows[0] + 1, len(lines)):
        line = lines[at]
        if at - run.end > _LONGEST_ROW or (line.kind == "heading" and not _CONTINUED.search(line.text)):
            break
        if not line.band:
            continue
        role = run.roles[at] = _RangeLine(run, lines, at).role()
        if role is _Role.ELSEWHERE:
            break
        if role is _Role.ROW:
            run.rows.append(at)
            run.covered |= line.band
        if role is not _Role.PAGE_NUMBER:
            run.end = at
    return run


def _is_title(line: SourceLine) -> bool:
    return words.could_be_title(line) and (line.follows_gap or words.names_a_table(line.text))


def _is_bare(line: SourceLine) -> bool:
    """Whether the line is only a range, with its result on other lines."""
    return not line.edge and not any(line.rest)


class _RangeLine:
    """A line that starts with a range, seen against the run of rows above it. `role` says what it is."""

    def __init__(self, run: _RowRun, lines: list[SourceLine], at: int) -> None:
        self._run, self._lines, self._at = run, lines, at
        self.line, self.previous, self.between = lines[at], lines[at - 1], lines[run.end + 1 : at]
        self.first, self.row = lines[run.rows[0]], lines[run.rows[-1]]
        self.is_next = self._comes_next(self.line.band)

    def role(self) -> _Role:
        if not self.line.edge and (role := self._as_text()):
            return role
        if self.line.edge and not self.row.edge and any(each.is_wide and words.is_header(each) for each in self._fresh):
            return _Role.ELSEWHERE
        if self.is_next:
            return _Role.ELSEWHERE if self._has_a_new_title() else _Role.ROW
        counts_up = self.row.band.lowest > self.first.band.lowest
        if counts_up and self.line.band.is_one_number and self.line.band.lowest < 0:
            # A modifier, under rows that count up.
            return _Role.ELSEWHERE
        is_other_kind = bool(self.line.edge) != bool(self.row.edge)
        return _Role.ELSEWHERE if is_other_kind or self._starts_anew() else _Role.ROW

    def _comes_next(self, band: Band) -> bool:
        first, last = self.first.band.lowest, self.row.band.lowest
        may_count_down = last < first or (self.row is self.first and first > 3)
        if band & self._run.covered:
            return False
        return follows(self.row.band, band) or (may_count_down and follows(band, self.row.band))

    def _as_text(self) -> _Role | None:
        """The role of plain text that starts with a number but is no row, or None if it may be one."""
        if self.row.edge == "closed":
            return None
        is_its_result = not self.is_next or (_is_bare(self.first) and not _is_bare(self.line))
        if _is_bare(self.row) and self.previous is self.row and is_its_result:
            return _Role.INSIDE
        if _is_bare(self.line) and _is_bare(self.row):
            return None
        if _is_bare(self.line) and not self.is_next:
            return self._as_a_lone_number()
        if _is_bare(self.line) and self._is_a_page_number_past_the_dice():
            return _Role.PAGE_NUMBER
        if self._has_a_heading_between:
            return None
        return self._if_in_order() if self.is_next else self._if_out_of_order()

    def _as_a_lone_number(self) -> _Role:
        if not self.line.follows_gap and (words.is_unfinished(self.previous.text) or self.line.text.endswith(".")):
            return _Role.INSIDE
        return _Role.PAGE_NUMBER if self.line.band.is_one_number and not self._leads_on() else _Role.ELSEWHERE

    def _is_a_page_number_past_the_dice(self) -> bool:
        is_alone = all(line.follows_gap for line in self._lines[self._at : self._at + 2])
        return is_alone and self.line.band.is_one_number and not self._leads_on() and self._is_whole

    def _if_in_order(self) -> _Role | None:
        """A range that follows on is the next row (None), unless a later line makes a better one."""
        ends_a_sub_table = self._is_in_a_sub_table and self.line.band.highest == 6 and self.row.band.lowest > 5
        if ends_a_sub_table and (self._is_indented or not self._resumes):
            return _Role.INSIDE
        is_suspect = self._is_surely_inside or self._is_lower_case or bool(self.row.edge)
        return _Role.INSIDE if is_suspect and self._resumes else None

    def _if_out_of_order(self) -> _Role | None:
        is_set_off = any(each.follows_gap for each in self.between) and not _is_bare(self.row)
        starts_low = self.line.band.lowest <= min(2, self.row.band.lowest)
        is_announced = starts_low and bool(_ROLL_AGAIN.search(self.previous.text))
        if self._is_after_the_end and not is_announced:
            return _Role.ELSEWHERE
        if self._is_surely_inside or (is_announced and self._resumes and not is_set_off):
            return _Role.INSIDE
        if self.line.follows_gap or is_set_off:
            return None
        if (is_announced and not self.between) or self._is_lower_case:
            return _Role.INSIDE
        is_after_a_full_line = len(self.previous.text) >= _WRAPPED_LENGTH and self.previous.text[-1] not in ".!"
        is_unlike_the_rows = bool(self.row.edge) or _is_bare(self.row)
        return _Role.INSIDE if self._resumes and (is_after_a_full_line or is_unlike_the_rows) else None

    @property
    def _has_a_heading_between(self) -> bool:
        return any(words.is_header(each) or (_is_title(each) and not _is_bare(self.row)) for each in self.between)

    @property
    def _is_after_the_end(self) -> bool:
        """Whether the rows are one line each and cover their dice, and a paragraph has begun under them."""
        rows = self._run.rows
        if not self.between or not self.between[0].follows_gap or rows[-1] - rows[0] >= len(rows):
            return False
        return self.between[0].text[0].isupper() and self._is_whole

    @property
    def _is_in_a_sub_table(self) -> bool:
        return self._run.end != self._run.rows[-1] and follows(self._lines[self._run.end].band, self.line.band)

    @property
    def _is_indented(self) -> bool:
        """Whether the line is indented past the range above, which one set flush right or centred is not."""
        return self.line.indent >= self.row.indent + max(len(self.row.text.split()[0]), 2)

    @property
    def _is_surely_inside(self) -> bool:
        is_broken_off = words.is_unfinished(self.previous.text) and not self.previous.text.endswith(":")
        return self._is_in_a_sub_table or self._is_indented or is_broken_off

    @cached_property
    def _is_lower_case(self) -> bool:
        """Whether the line's text starts in lower case, where the rows' does not."""
        rows_are = any(self._lines[at].rest[-1][:1].islower() for at in self._run.rows[:20])
        return self.line.rest[0][:1].islower() and not rows_are and len(self.previous.text) > _WRAPPED_LENGTH / 2

    @cached_property
    def _resumes(self) -> bool:
        """Whether a later line could be the next row."""
        for later in self._lines[self._at + 1 : self._at + _LOOK_AHEAD]:
            if later.kind == "heading" or words.is_header(later) or (_is_title(later) and later.follows_gap):
                break
            if self._comes_next(later.band):
                return True
        return False

    def _leads_on(self) -> bool:
        """Whether the next range follows on from this one."""
        later = (each.band for each in self._lines[self._at + 1 : self._at + _LOOK_AHEAD] if each.band)
        return follows(self.line.band, next(later, Band()))

    @cached_property
    def _fresh(self) -> list[SourceLine]:
        """The lines between, but for the table's own title and header again at the top of a new page."""
        start = self._run.rows[0]
        head = tuple(line.text for line in self._lines[max(start - _LOOK_BEHIND, 0) : start])
        return [line for line in self.between if not line.text.startswith(head)]

    def _has_a_new_title(self) -> bool:
        titles = [line.text for line in self._fresh if words.could_be_title(line) and line.follows_gap]
        is_announced = any(map(words.names_a_table, titles)) or (
            bool(titles) and any(map(words.is_header, self._fresh))
        )
        return any(map(words.dice_in, titles)) or (is_announced and self._is_whole)

    @property
    def _is_whole(self) -> bool:
        return spans_dice([self._lines[at].band for at in self._run.rows])

    def _starts_anew(self) -> bool:
        """Whether a range that is out of order is a new table's, and not a fault in this one."""
        low, overlaps = self.line.band.lowest, bool(self.line.band & self._run.covered)
        if self._has_a_heading_between:
            return bool(self._fresh) or overlaps
        if len(self.between) > 3 and (self.row is self.first or _ROLL_AGAIN.search(self.previous.text)):
            return True
        has_gap = any(each.follows_gap for each in (*self.between, self.line))
        lows = [self._lines[at].band.lowest for at in (*self._run.rows[:20], self._run.rows[-1])]
        if self.row is self.first:
            return has_gap and (overlaps or len(self.between) > 1 or low < lows[0] - 6)
        if lows[0] == 1:
            # 0 is then the top face of a d10.
            lows = [each or 10 for each in lows]
        goes_back = lows == sorted(lows) and low < lows[-1]
        if goes_back and low <= max(lows[0], 3):
            return bool(self.between) or has_gap or (low == lows[0] and self._leads_on())
        is_far_beyond = low > 2 * abs(lows[-1]) + 60
        return has_gap and (len(self.between) > 2 or goes_back or is_far_beyond)


# Which row the lines between and after those belong to.


def _gather_rows(run: _RowRun, lines: list[SourceLine]) -> FoundTable:
    """The run's rows, each with the lines that continue it, and the notes that stand among them."""
    found, starts = FoundTable([]), set(run.rows)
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
        if run.roles.get(at) is _Role.PAGE_NUMBER or line.kind == "heading" or is_again:
            continue
        if line.band:
            row.append(plain)
        elif row[0].edge and line.edge and line.cell(row[0].roll_at) and not _ends_a_cell(line, row):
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


def is_wrapped_line(line: SourceLine) -> bool:
    """Whether a line was broken for lack of room."""
    return len(line.text) >= _WRAPPED_LENGTH and not line.text.endswith((".", "!"))


def surely_continues(line: SourceLine, row: list[SourceLine]) -> bool:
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
        return not line.follows_gap or is_wrapped_line(previous) or words.is_unfinished(previous.text)
    is_indented = line.indent > row[0].indent + 1 and line.indent >= previous.indent
    is_wrapped = is_wrapped_line(previous) and not previous.text.endswith(")") and len(row) > 1
    return not line.follows_gap and (is_indented or words.is_unfinished(previous.text) or is_wrapped)


def _finish_last_row(found: FoundTable, after: list[SourceLine], *, is_before_a_table: bool) -> list[SourceLine]:
    """Gives the last row the lines that continue it, and returns the rest."""
    row, others = found.rows[-1], found.rows[:-1]
    for at, line in enumerate(after):
        is_title = is_before_a_table and words.is_table_title(line)
        is_note = words.is_note(line) and line.indent <= row[0].indent
        if _has_text(row) and (line.kind == "heading" or is_title or is_note or words.is_header(line)):
            return after[at:]
        may_wrap = any(len(each) > 1 for each in others) and row[-1].edge != "closed" and not line.follows_gap
        is_likely = _is_like_the_others(line, row, others) or (may_wrap and is_wrapped_line(row[-1]))
        if not surely_continues(line, row) and not is_likely:
            return after[at:]
        row.append(evolve(line, band=Band()))
    return []


def _is_like_the_others(line: SourceLine, row: list[SourceLine], others: list[list[SourceLine]]) -> bool:
    """Whether every other row has such a line in this place."""
    if not others or any(len(each) <= len(row) for each in others) or (line.edge and line.cell(row[0].roll_at)):
        return False
    return bool(line.edge) == bool(others[-1][1].edge) and (has_paragraphs(others) or not line.follows_gap)


def has_paragraphs(rows: list[list[SourceLine]]) -> bool:
    return any(line.follows_gap for row in rows for line in row[1:])
