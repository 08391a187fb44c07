"""Tables that were copied with one cell to a line, put back into rows."""

from itertools import groupby

from attrs import evolve

from tracker.importer.across import stacked_across
from tracker.importer.lines import SourceLine
from tracker.importer.ranges import follows, whole_range
from tracker.importer.words import ROLL, dice_in, heads_rolls, is_only, names_a_table

_WIDEST = 30


def unstack(lines: list[SourceLine]) -> list[SourceLine]:
    """`lines` still has its empty lines."""
    done: list[SourceLine] = []
    gathered = _with_last_cells_restored(_with_loose_cells_gathered(lines))
    for is_row, group in groupby(gathered, lambda line: len(line.cells) > 1 and bool(line.text)):
        stretch = list(group)
        done += stretch if is_row else _unstacked(stretch)
    return done


def _is_loose(line: SourceLine) -> bool:
    return line.edge == "closed" and len(line.cells) == 1 and bool(line.text) and "|" in line.spaced


def _with_last_cells_restored(lines: list[SourceLine]) -> list[SourceLine]:
    """Where a row is one cell short of the full row above it, and a lone cell follows."""
    done: list[SourceLine] = []
    for line in lines:
        if len(done) > 1 and _is_loose(line) and not names_a_table(line.text) and _is_one_short(*done[-2:]):
            done[-1] = evolve(done[-1], cells=(*done[-1].cells, line.text))
        else:
            done.append(line)
    return done


def _is_one_short(above: SourceLine, row: SourceLine) -> bool:
    return row.edge == "closed" and all((*above.cells, *row.cells)) and len(above.cells) - 1 == len(row.cells) > 2


def _with_loose_cells_gathered(lines: list[SourceLine]) -> list[SourceLine]:
    """Where most rows start on one line and go on with one cell to a line."""
    starts = [at for at, line in enumerate(lines[:-1]) if line.is_wide and any(map(whole_range, line.cells))]
    if sum(_is_loose(lines[at + 1]) for at in starts) < max(len(starts) * 0.6, 3):
        return lines
    done: list[SourceLine] = []
    for line in lines:
        if done and done[-1].is_wide and done[-1].edge == "closed" and _is_loose(line):
            done[-1] = evolve(done[-1], cells=(*done[-1].cells, line.text))
        else:
            done.append(line)
    return done


def _unstacked(stretch: list[SourceLine]) -> list[SourceLine]:
    ranged = [at for at, line in enumerate(stretch) if whole_range(line.text)]
    has_bars = sum(any(line.spaced.rstrip().endswith("|") for line in stretch[at : at + 2]) for at in ranged) > 1
    lines = _joined_at_bars(stretch) if has_bars else stretch
    places = [at for at, line in enumerate(lines) if line.text]
    cells, at = [lines[place] for place in places], 0
    done, copied = list[SourceLine](), 0
    while at < len(cells):
        rows = stacked_across(cells, at) or _rolls_down(cells, at, has_bars)
        if not rows:
            at += 1
            continue
        done += lines[copied : places[at]]
        for row in rows:
            # A row may have two names, side by side.
            names = len(row) - len(rows[0]) + 1
            texts = (" / ".join(cell.text for cell in row[:names]), *(cell.text for cell in row[names:]))
            done.append(evolve(row[0], cells=texts, edge="closed", kind=""))
        at += sum(map(len, rows))
        copied = places[at - 1] + 1
    return done + lines[copied:]


def _joined_at_bars(stretch: list[SourceLine]) -> list[SourceLine]:
    """Where a bar ends each cell, the lines up to it are that cell."""
    lines, waiting, has_begun = list[SourceLine](), list[SourceLine](), False
    for line in stretch:
        has_begun = has_begun or bool(whole_range(line.text)) or is_only(line.text, ROLL)
        if line.edge != "closed" and has_begun:
            waiting.append(line)
        elif line.edge != "closed":
            lines.append(line)
        else:
            starts_a_row = line.spaced.lstrip().startswith("|") and bool(line.text)
            if starts_a_row or whole_range(line.text) or heads_rolls(line.text):
                # "DIE" over "ROLL" is one cell.
                own = [each for each in waiting[-1:] if heads_rolls(line.text) and is_only(each.text, ROLL)]
                lines, waiting = lines + waiting[: len(waiting) - len(own)], own
            parts = [part for part in (*waiting, line) if part.text] or [line]
            lines.append(evolve(parts[0], cells=(" ".join(part.text for part in parts),), edge="", spaced=""))
            waiting, has_begun = [], has_begun or bool(line.text)
    return lines + waiting


def _rolls_down(cells: list[SourceLine], start: int, has_bars: bool) -> list[list[SourceLine]]:
    width, count = _shape(cells, start, has_bars)
    return [cells[start + row * width : start + (row + 1) * width] for row in range(count)]


def _shape(cells: list[SourceLine], start: int, has_bars: bool) -> tuple[int, int]:
    """How many cells make a row and how many rows there are, if a header or a first range is at `start`."""
    widths = range(2 if has_bars else 3, _WIDEST)
    if heads_rolls(cells[start].text):
        widths = range(widths.start, _room_for_a_header(cells, start))
        shapes = [(width, count + 1) for width in widths if (count := _rows(cells, start + width, width)) > 1]
    elif has_bars and whole_range(cells[start].text):
        alone = [
            width
            for width in widths
            if not any(whole_range(each.text) for each in cells[max(start - width, 0) : start])
        ]
        shapes = [(width, count) for width in alone if (count := _rows(cells, start, width)) > 2]
    else:
        shapes = []
    return max(shapes, key=lambda shape: shape[1], default=(0, 0))


def _room_for_a_header(cells: list[SourceLine], start: int) -> int:
    """A title that names the dice is no header if the real one follows."""
    for width, cell in enumerate(cells[start + 1 : start + _WIDEST], 2):
        if cell.text != cells[start].text and is_only(cell.text, ROLL) and not dice_in(cell.text):
            return width
    return _WIDEST


def _rows(cells: list[SourceLine], start: int, width: int) -> int:
    """How many rows of that width have ranges that follow on, or 0 if the ranges go on at another width."""
    if start + width > len(cells):
        return 0
    last, end = whole_range(cells[start].text), start + width
    while end + width <= len(cells) and follows(last, whole_range(cells[end].text)):
        last, end = whole_range(cells[end].text), end + width
    for cell in cells[end : end + _WIDEST // 3]:
        if heads_rolls(cell.text):
            break
        if follows(last, whole_range(cell.text)):
            return 0
    return (end - start) // width
