"""Finding the runs of lines whose ranges make a table."""

import re
from collections.abc import Iterator

from tracker.importer import words
from tracker.importer.lines import SourceLine
from tracker.importer.ranges import highest, is_one_number, lowest
from tracker.importer.verdicts import Candidate, Is, RowRun

_LONGEST_ROW = 40
_CONTINUED = re.compile(r"cont(inued|'?d|\.)", re.IGNORECASE)
_NOTES = re.compile(r"((foot)?notes|references)\W*", re.IGNORECASE)


def find_runs(lines: list[SourceLine]) -> Iterator[RowRun]:
    at = 0
    while at < len(lines):
        if lines[at].band:
            run, above = _grown(RowRun([at], at, lines[at].band), lines), lines[max(at - 1, 0)]
            rows = [lines[each] for each in run.rows]
            if _NOTES.fullmatch(above.text) and all(is_one_number(row.band) for row in rows):
                at = run.end
            elif _could_be_a_table(rows, above):
                yield run
                at = run.end
        at += 1


def _could_be_a_table(rows: list[SourceLine], above: SourceLine) -> bool:
    """Negative numbers alone are a list of modifiers, and one range alone needs something to announce it."""
    if len(rows) > 1:
        return any(highest(row.band) > 0 for row in rows)
    is_announced = words.is_header(above) or bool(words.dice_in(above.text)) or above is rows[0]
    return is_announced and len(rows[0].band.closed) > 1 and lowest(rows[0].band) <= 2


def _grown(run: RowRun, lines: list[SourceLine]) -> RowRun:
    for at in range(run.rows[0] + 1, len(lines)):
        line = lines[at]
        if at - run.end > _LONGEST_ROW or (line.kind == "heading" and not _CONTINUED.search(line.text)):
            break
        if not line.band:
            continue
        verdict = run.verdicts[at] = Candidate(run, lines, at).verdict()
        if verdict is Is.ELSEWHERE:
            break
        if verdict is Is.ROW:
            run.rows.append(at)
            run.covered |= line.band
        if verdict is not Is.PAGE_NUMBER:
            run.end = at
    return run
