"""Judging one more line that starts with a range: the next row, more of the row above, or another table's."""

import re
from enum import Enum, auto
from functools import cached_property

from attrs import define, field

from tracker.importer import words
from tracker.importer.lines import SourceLine
from tracker.importer.ranges import follows, highest, is_one_number, lowest, spans_dice
from tracker.model.bands import Band

WRAPPED_LENGTH = 45
"""A line shorter than this was not broken for lack of room."""
_LOOK_AHEAD, _LOOK_BEHIND = 14, 8
_ROLL_AGAIN = re.compile(r":$|\b(re-?)?roll\b|\b[0-9]?d[0-9]+\b", re.IGNORECASE)


class Is(Enum):
    ROW = auto()
    INSIDE = auto()
    """Part of the row above: its next words, or a row of a small table of its own."""
    PAGE_NUMBER = auto()
    ELSEWHERE = auto()


@define
class RowRun:
    """The rows of one table, as places in the list of lines."""

    rows: list[int]
    end: int
    """The last line known to belong to it."""
    covered: Band
    verdicts: dict[int, Is] = field(factory=dict)


def _is_title(line: SourceLine) -> bool:
    return words.could_be_title(line) and (line.follows_gap or words.names_a_table(line.text))


def _is_bare(line: SourceLine) -> bool:
    """A range with its result on other lines."""
    return not line.edge and not any(line.rest)


class Candidate:
    def __init__(self, run: RowRun, lines: list[SourceLine], at: int) -> None:
        self._run, self._lines, self._at = run, lines, at
        self.line, self.previous, self.between = lines[at], lines[at - 1], lines[run.end + 1 : at]
        self.first, self.row = lines[run.rows[0]], lines[run.rows[-1]]
        self.is_next = self._comes_next(self.line.band)

    def verdict(self) -> Is:
        if not self.line.edge and (verdict := self._as_text()):
            return verdict
        if self.line.edge and not self.row.edge and any(each.is_wide and words.is_header(each) for each in self._fresh):
            return Is.ELSEWHERE
        if self.is_next:
            return Is.ELSEWHERE if self._has_a_new_title() else Is.ROW
        if is_one_number(self.line.band) and lowest(self.line.band) < 0 < lowest(self.row.band) - lowest(
            self.first.band
        ):
            # A modifier, under rows that count up.
            return Is.ELSEWHERE
        is_other_kind = bool(self.line.edge) != bool(self.row.edge)
        return Is.ELSEWHERE if is_other_kind or self._starts_anew() else Is.ROW

    def _comes_next(self, band: Band) -> bool:
        first, last = lowest(self.first.band), lowest(self.row.band)
        may_count_down = last < first or (self.row is self.first and first > 3)
        if band & self._run.covered:
            return False
        return follows(self.row.band, band) or (may_count_down and follows(band, self.row.band))

    def _as_text(self) -> Is | None:
        """Plain text can start with a number without being a row."""
        if self.row.edge == "closed":
            return None
        is_its_result = not self.is_next or (_is_bare(self.first) and not _is_bare(self.line))
        if _is_bare(self.row) and self.previous is self.row and is_its_result:
            return Is.INSIDE
        if _is_bare(self.line) and _is_bare(self.row):
            return None
        if _is_bare(self.line) and not self.is_next:
            return self._as_a_lone_number()
        if _is_bare(self.line) and self._is_a_page_number_past_the_dice():
            return Is.PAGE_NUMBER
        if any(words.is_header(each) or (_is_title(each) and not _is_bare(self.row)) for each in self.between):
            return None
        return self._if_in_order() if self.is_next else self._if_out_of_order()

    def _as_a_lone_number(self) -> Is:
        if not self.line.follows_gap and (words.is_unfinished(self.previous.text) or self.line.text.endswith(".")):
            return Is.INSIDE
        return Is.PAGE_NUMBER if is_one_number(self.line.band) and not self._leads_on() else Is.ELSEWHERE

    def _is_a_page_number_past_the_dice(self) -> bool:
        is_alone = all(line.follows_gap for line in self._lines[self._at : self._at + 2])
        return is_alone and is_one_number(self.line.band) and not self._leads_on() and self._is_whole

    def _if_in_order(self) -> Is | None:
        """It is the next row, unless a later line makes a better one."""
        ends_a_sub_table = self._is_in_a_sub_table and highest(self.line.band) == 6 and lowest(self.row.band) > 5
        if ends_a_sub_table and (self._is_indented or not self._resumes):
            return Is.INSIDE
        is_suspect = self._is_surely_inside or self._is_lower_case or bool(self.row.edge)
        return Is.INSIDE if is_suspect and self._resumes else None

    def _if_out_of_order(self) -> Is | None:
        is_set_off = any(each.follows_gap for each in self.between) and not _is_bare(self.row)
        starts_low = lowest(self.line.band) <= min(2, lowest(self.row.band))
        is_announced = starts_low and bool(_ROLL_AGAIN.search(self.previous.text))
        if self._is_after_the_end and not is_announced:
            return Is.ELSEWHERE
        if self._is_surely_inside or (is_announced and self._resumes and not is_set_off):
            return Is.INSIDE
        if self.line.follows_gap or is_set_off:
            return None
        if (is_announced and not self.between) or self._is_lower_case:
            return Is.INSIDE
        is_after_a_full_line = len(self.previous.text) >= WRAPPED_LENGTH and self.previous.text[-1] not in ".!"
        is_unlike_the_rows = bool(self.row.edge) or _is_bare(self.row)
        return Is.INSIDE if self._resumes and (is_after_a_full_line or is_unlike_the_rows) else None

    @property
    def _is_after_the_end(self) -> bool:
        """The rows are one line each and cover their dice, and a paragraph has begun under them."""
        rows = self._run.rows
        if not self.between or not self.between[0].follows_gap or rows[-1] - rows[0] >= len(rows):
            return False
        return self.between[0].text[0].isupper() and self._is_whole

    @property
    def _is_in_a_sub_table(self) -> bool:
        return self._run.end != self._run.rows[-1] and follows(self._lines[self._run.end].band, self.line.band)

    @property
    def _is_indented(self) -> bool:
        """Ranges that are set flush right or centred are indented too, but not past the range above."""
        return self.line.indent >= self.row.indent + max(len(self.row.text.split()[0]), 2)

    @property
    def _is_surely_inside(self) -> bool:
        is_broken_off = words.is_unfinished(self.previous.text) and not self.previous.text.endswith(":")
        return self._is_in_a_sub_table or self._is_indented or is_broken_off

    @cached_property
    def _is_lower_case(self) -> bool:
        """Where the rows are not."""
        rows_are = any(self._lines[at].rest[-1][:1].islower() for at in self._run.rows[:20])
        return self.line.rest[0][:1].islower() and not rows_are and len(self.previous.text) > WRAPPED_LENGTH / 2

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
        low, overlaps = lowest(self.line.band), bool(self.line.band & self._run.covered)
        if any(words.is_header(each) or (_is_title(each) and not _is_bare(self.row)) for each in self.between):
            return bool(self._fresh) or overlaps
        if len(self.between) > 3 and (self.row is self.first or _ROLL_AGAIN.search(self.previous.text)):
            return True
        has_gap = any(each.follows_gap for each in (*self.between, self.line))
        lows = [lowest(self._lines[at].band) for at in (*self._run.rows[:20], self._run.rows[-1])]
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
