"""Tables whose ranges do not start their lines, in text that has no cells, put back into rows of cells."""

import re
from itertools import groupby

from attrs import evolve

from tracker.importer import words
from tracker.importer.lines import SourceLine
from tracker.importer.ranges import follows, is_one_number, leading_ranges, spans_dice, whole_range
from tracker.importer.spacing import phrases, pieces_of
from tracker.model.bands import Band
from tracker.model.errors import Refusal

_WIDEST, _LONGEST_CELL = 30, 40
_RANGE_LAST = re.compile(r"(\D.{0,60}?)[ .:=…]+(\(?[0-9][0-9 ,+–-]*%?\)?)")


def stacked_across(cells: list[SourceLine], start: int) -> list[list[SourceLine]]:
    """One cell to a line: a header that is the rolls themselves, and rows that start with one name or two."""
    if not words.is_only(cells[start].text, words.ROLL, words.MAYBE_ROLL | {"modified"}):
        return []
    end = _end_of_rolls(cells, start + 1)
    if end == start + 1:
        return []
    body = max((_named_rows(cells, end, names, end - start - 1) for names in (1, 2)), key=len)
    if not body or (len(body) == 1 and not words.is_only(body[0][0].text, words.RESULT | words.PART)):
        return []
    doubt = "the cells are one to a line, so where each row ends was guessed from the rolls."
    return [[evolve(cells[start], doubt=doubt), *cells[start + 1 : end]], *body]


def _end_of_rolls(cells: list[SourceLine], start: int) -> int:
    """`start` itself, unless ranges that cover some dice stand there one after another."""
    bands: list[Band] = []
    for cell in cells[start : start + _WIDEST]:
        if not (band := whole_range(cell.text)) or (bands and not follows(bands[-1], band)):
            break
        bands.append(band)
    return start + len(bands) if len(bands) > 2 and spans_dice(bands) else start


def _named_rows(cells: list[SourceLine], start: int, names: int, results: int) -> list[list[SourceLine]]:
    rows: list[list[SourceLine]] = []
    for first in range(start, len(cells) - names - results + 1, names + results):
        row = cells[first : first + names + results]
        if not all(map(_is_a_cell, row)) or (rows and not _is_next_name(row[names - 1].text, rows, names - 1)):
            break
        rows.append(row)
    return rows


def _is_a_cell(line: SourceLine) -> bool:
    return len(line.text) <= _LONGEST_CELL and not words.heads_rolls(line.text) and line.kind != "heading"


def _is_next_name(name: str, above: list[list[SourceLine]], at: int) -> bool:
    if before := whole_range(above[-1][at].text):
        return follows(before, whole_range(name))
    return all(name != cell.text for row in above for cell in row) and not whole_range(name)


def in_rows(lines: list[SourceLine]) -> list[SourceLine]:
    return _with_ranges_first(_spaced_across(_with_results_paired(lines)))


def _with_results_paired(lines: list[SourceLine]) -> list[SourceLine]:
    """Where all the ranges come first, and then just as many short results."""
    done, at = list[SourceLine](), 0
    while at < len(lines):
        end = _end_of_rolls(lines, at)
        results, after = _short_results(lines, end, end - at)
        if not results:
            done += lines[at : max(end, at + 1)]
            at = max(end, at + 1)
            continue
        rows = [
            evolve(line, cells=(line.text, result), edge="closed", follows_gap=False)
            for line, result in zip(lines[at:end], results, strict=True)
        ]
        doubt = "the ranges come first and their results after them, so they were paired in order."
        done += [evolve(rows[0], doubt=doubt), *rows[1:-1], evolve(rows[-1], number=lines[after - 1].number)]
        at = after
    return done


def _short_results(lines: list[SourceLine], start: int, count: int) -> tuple[list[str], int]:
    """And where they end. None, unless that is plain to see."""
    results: list[str] = []
    at = start
    while count and at < len(lines) and _is_a_cell(lines[at]) and not lines[at].is_wide:
        line = lines[at]
        if whole_range(line.text) or words.is_note(line) or words.names_a_table(line.text):
            break
        if results and words.is_unfinished(results[-1]):
            results[-1] += f" {line.text}"
        else:
            results.append(line.text)
        at += 1
    return (results, at) if len(results) == count else ([], start)


def _spaced_across(lines: list[SourceLine]) -> list[SourceLine]:
    """A line such as "Roll 1-2 3-5 6", and those under it that have a name and as many results."""
    done, width = list[SourceLine](), 0
    for line in lines:
        if width and (cells := _last_cells(line, width)):
            done.append(evolve(line, cells=cells, edge="closed"))
            continue
        if width and not line.follows_gap and not line.edge and len(pieces_of(line)) > 2:
            raise Refusal(
                line.says(f"there are {width} rolls above, but fewer results. Put a dash in each empty cell.")
            )
        header = _rolls_in(line, lines[len(done) + 1 : len(done) + 2])
        width = len(header.cells) - 1 if header else 0
        done.append(header or line)
    return done


def _rolls_in(line: SourceLine, under: list[SourceLine]) -> SourceLine | None:
    found = None if line.edge else re.fullmatch(r"((?:\S+ ){1,3}?)((?:[0-9][0-9,+–-]* ){2,}[0-9][0-9,+–-]*)", line.text)
    if not found or not under or not words.heads_rolls(found[1].strip()):
        return None
    rolls = found[2].split()
    if not spans_dice([whole_range(each) for each in rolls]) or not _last_cells(under[0], len(rolls)):
        return None
    if leading_ranges(under[0].text) and (rolls[0], rolls[-1][:2]) != ("2", "12"):
        return None
    is_set_out = len(pieces_of(under[0])) > len(rolls)
    doubt = "" if is_set_out else "only single spaces divide the cells, so they were counted back from each line's end."
    return evolve(line, cells=(found[1].strip(), *rolls), edge="closed", doubt=doubt)


def _last_cells(line: SourceLine, count: int) -> tuple[str, ...]:
    """A name, and that many cells after it."""
    if line.edge or line.kind or line.text.endswith(".") or words.is_note(line):
        return ()
    for parts in ([text for _, text in pieces_of(line)], phrases(line.text)):
        if count < len(parts) <= count + 2:
            return (" ".join(parts[:-count]), *parts[-count:])
    return ()


def _with_ranges_first(lines: list[SourceLine]) -> list[SourceLine]:
    """Where each result stands before its range, as in "Engine 2-4"."""
    done: list[SourceLine] = []
    for is_ranged, group in groupby(lines, lambda line: bool(_range_last(line)[0])):
        stretch = list(group)
        read = [_range_last(line) for line in stretch] if is_ranged else []
        bands = [whole_range(rolls) for rolls, _ in read]
        if spans_dice(bands) and not all(map(is_one_number, bands)):
            stretch = [
                evolve(line, cells=(f"{rolls}: {result}",), spaced="")
                for line, (rolls, result) in zip(stretch, read, strict=True)
            ]
        done += stretch
    return done


def _range_last(line: SourceLine) -> tuple[str, str]:
    found = None if line.edge or line.kind == "heading" else _RANGE_LAST.fullmatch(line.text)
    return (found[2].strip("()"), found[1].rstrip(" -")) if found and whole_range(found[2]) else ("", "")
