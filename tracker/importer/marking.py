"""Finding the range that each line starts with."""

import re
from collections.abc import Iterator

from attrs import evolve

from tracker.importer import words
from tracker.importer.across import in_rows
from tracker.importer.lines import SourceLine
from tracker.importer.ranges import (
    follows,
    is_chain,
    is_one_number,
    leading_ranges,
    lowest,
    range_from_date,
    whole_range,
)
from tracker.importer.shapes import upright
from tracker.importer.signed import MODIFIER, with_signs_read
from tracker.model import limits
from tracker.model.bands import Band
from tracker.model.text import quoted

_CITATION = re.compile(r"(.*?[0-9+]) ?(\*+|[†‡]|\([a-z]\)|\[\w{1,2}\])")


def mark_ranges(lines: list[SourceLine]) -> list[SourceLine]:
    lines = with_signs_read(in_rows(lines))
    marked = [line for block in _blocks(lines) for line in _in_cells(upright(block))]
    return _in_text(_with_bracketed_bands(marked))


def _blocks(lines: list[SourceLine]) -> Iterator[list[SourceLine]]:
    """Each holds at most one header, or several one under another."""
    block: list[SourceLine] = []
    has_rows = False
    for line in lines:
        is_header = line.is_wide and (line.kind == "header" or words.is_header(line)) and not whole_range(line.cell(0))
        is_apart = (
            line.follows_gap and (not line.is_wide or len(line.cells) != len(block[-1].cells)) if block else False
        )
        is_introduced = bool(block) and not block[-1].edge and block[-1].text.endswith(":") and _names_columns(line)
        if line.kind == "heading" or (has_rows and (is_header or is_apart or is_introduced)):
            yield block
            block, has_rows = [], False
        block.append(line)
        has_rows = has_rows or (line.is_wide and not is_header and any(map(_cell_range, line.cells)))
    yield block


def _names_columns(line: SourceLine) -> bool:
    return line.is_wide and not any(map(_cell_range, line.cells))


def _cell_range(cell: str) -> Band:
    cited = _CITATION.fullmatch(cell)
    return range_from_date(cell) or whole_range(cited[1] if cited else cell)


def _in_cells(block: list[SourceLine]) -> list[SourceLine]:
    grid = [line for line in block if line.is_wide or (len(line.filled) > 1 and whole_range(line.filled[0]))]
    if not grid:
        return block
    headers = [line for line in grid[:4] if not _cell_range(line.filled[0]) or line.kind == "header"]
    headers = [line for line in headers if not (_cell_range(line.cell(0)))]
    if bounds := _bounds(headers):
        return [_from_bounds(line, *bounds) for line in block]
    at = _roll_column(grid, headers)
    labelled = [band for band, label in (_labelled(line.cell(0)) for line in grid) if band and label]
    if at is None or (at and is_chain(labelled)):
        return _from_labels(block, grid)
    return [_from_cell(line, at) if len(line.cells) > 1 else line for line in block]


def _roll_column(grid: list[SourceLine], headers: list[SourceLine]) -> int | None:
    width = max(len(line.cells) for line in grid)
    counts = [sum(bool(_cell_range(line.cell(at))) for line in grid) for at in range(width)]
    ranged = [at for at in range(width) if counts[at] and counts[at] * 2 >= max(counts) - 2]
    named = [at for at in ranged if any(words.heads_rolls(line.cell(at)) for line in headers)]
    counters = [at for at in ranged if any(words.is_only(line.cell(at), words.COUNTER) for line in headers)]
    chains = [at for at in ranged if is_chain([band for line in grid if (band := _cell_range(line.cell(at)))])]
    if 0 in ranged and (0 in named or not named or (0 not in counters and not set(named) & set(chains))):
        return 0
    for at in (*named, *ranged):
        if at in named or counts[at] * 2 >= len(grid):
            return at
    return None


def _from_cell(line: SourceLine, at: int) -> SourceLine:
    cell = line.cell(at)
    if not (band := _cell_range(cell)):
        return evolve(line, roll_at=at)
    rest = [*line.cells[:at], "", *line.cells[at + 1 :]]
    doubt = f"{band} was recovered from the date {cell}. If that is wrong, type it again as text."
    return evolve(line, band=band, rest=tuple(rest), roll_at=at, doubt=doubt if range_from_date(cell) else line.doubt)


def _bounds(headers: list[SourceLine]) -> tuple[int, int] | None:
    """The columns of a row's lowest and highest rolls, as under Min and Max."""
    for header in headers:
        low, high = (
            [at for at, cell in enumerate(header.cells) if words.is_only(cell, kind, words.ROLL)]
            for kind in (words.LOWER_BOUND, words.UPPER_BOUND)
        )
        if low and high and not any(words.is_only(cell, words.ROLL, words.MAYBE_ROLL) for cell in header.cells):
            return low[0], high[0]
    return None


def _from_bounds(line: SourceLine, low: int, high: int) -> SourceLine:
    if len(line.cells) <= max(low, high):
        return line
    cells = list(line.cells)
    cells[low] = " to ".join(filter(None, (cells[low], cells[high]))) if whole_range(cells[low]) else "Roll"
    del cells[high]
    return _from_cell(evolve(line, cells=tuple(cells)), low - 1 if high < low else low) if line.is_wide else line


def _labelled(cell: str) -> tuple[Band, str]:
    """A range that shares its cell with a name: "WINGS 11-30%", "Wings (3-4)" or "3-4 Wings"."""
    for space in re.finditer(" ", cell[:60]):
        if band := whole_range(cell[space.end() :]):
            return band, cell[: space.start()].rstrip(":")
    return next(iter(leading_ranges(cell)), (Band(), ""))


def _from_labels(block: list[SourceLine], grid: list[SourceLine]) -> list[SourceLine]:
    read = {line: _labelled(line.cell(0)) for line in grid if not words.is_header(line)}
    bands = [band for band, _ in read.values() if band]
    is_named = any(words.is_header(line) for line in grid) or not all(map(is_one_number, bands))
    if not is_chain(bands) or not is_named:
        return block
    return [
        evolve(line, band=read[line][0], rest=(read[line][1], *line.cells[1:])) if line in read else line
        for line in block
    ]


def _with_bracketed_bands(lines: list[SourceLine]) -> list[SourceLine]:
    """A bracketed band on the line under a name, as "(2-5)" under "grazed", is the end of that title."""
    done: list[SourceLine] = []
    for at, line in enumerate(lines):
        if done and _ends_a_title(line, done[-1], lines[max(at - 8, 0) : at + 9]):
            done[-1] = evolve(done[-1], cells=(f"{done[-1].text} {line.text}",), kind="heading")
        else:
            done.append(line)
    return done


def _ends_a_title(line: SourceLine, above: SourceLine, near: list[SourceLine]) -> bool:
    if line.follows_gap or line.is_wide or not line.text.startswith("(") or not whole_range(line.text):
        return False
    is_a_name = len(above.text) < 40 and not above.text.endswith((".", ":")) and not leading_ranges(above.text)
    return is_a_name and any(not each.text.startswith("(") and leading_ranges(each.text) for each in near)


def _in_text(lines: list[SourceLine]) -> list[SourceLine]:
    headings = [found[0][0] for line in lines if line.kind == "heading" and (found := leading_ranges(line.text))]
    headings_are_rows = is_chain(headings[:3]) and not all(map(is_one_number, headings))
    done, later = list[SourceLine](), Band()
    for line in reversed(lines):
        if not line.band and not line.is_wide and (line.kind != "heading" or headings_are_rows):
            line = _from_text(line, later)
        later = line.band or later
        done.append(line)
    return done[::-1]


def _from_text(line: SourceLine, later: Band) -> SourceLine:
    """`later` is the next range down the page."""
    word, _, rest = line.text.partition(" ")
    if rest and (band := range_from_date(word)) and (follows(band, later) or not later):
        doubt = f"{band} was recovered from the date {word}. If that is wrong, type it again as text."
        return evolve(line, band=band, rest=(rest,), doubt=doubt)
    first, *others = re.split(" {2,}", line.spaced.strip())
    is_set_apart = len(others) > 1 and whole_range(first) and line.text.startswith(first)
    readings = [(whole_range(first), line.text[len(first) :].strip())] if is_set_apart else leading_ranges(line.text)
    if not readings or MODIFIER.match(line.text):
        return line
    band, rest = readings[0]
    if band & later:
        # In "2 - 3 men wounded" over a row for 3, the 3 counts the men.
        band, rest = next(
            (each for each in readings if follows(each[0], later) and each[1][:1] in "-0123456789"), readings[0]
        )
    if _is_numbered_title(line, band, rest, later):
        return evolve(line, kind="heading") if line.follows_gap and not words.is_header(line) else line
    doubt = ""
    if (band, rest) != readings[0] and re.match(r"[0-9]+ ?[-–] ?[0-9]", line.text) and " - " not in line.text[:6]:
        doubt = f"{quoted(line.text)} was read as the row for {band}, since the next row is {later}."
    kind = "" if line.kind == "heading" else line.kind
    return evolve(line, band=band, rest=(rest,), edge="", kind=kind, doubt=doubt)


def _is_numbered_title(line: SourceLine, band: Band, rest: str, later: Band) -> bool:
    """ "2. Fire (d6)", "1943 Flak Table" and "2 D6 Result" start with a number, but the rows begin under them."""
    if not later or not is_one_number(band) or not rest or rest[-1] in ".:":
        return False
    if lowest(later) > min(lowest(band), 11) and not (lowest(later) == 11 and "d66" in rest.lower()):
        return False
    is_title = line.follows_gap and (words.names_a_table(rest) or lowest(band) > limits.DIE_SIDES) and len(rest) < 60
    is_header = words.is_header(line) and bool(re.match(r"[1-3] (d6|d10|dice|die)\b", line.text, re.IGNORECASE))
    return (is_title and not re.search(r"\b(on|see|again)\b", rest)) or is_header
