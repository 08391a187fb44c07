"""A table's results as cells under their headings."""

import re

from tracker.importer import words
from tracker.importer.lines import Cells, Found, SourceLine
from tracker.importer.markup import plain
from tracker.importer.ranges import whole_range
from tracker.importer.spacing import by_spaces, by_words, joined, pieces_of


def read_cells(found: Found) -> Cells:
    if any(row[0].edge for row in found.rows):
        return _from_grid(found)
    texts = [_row_text(row) for row in found.rows]
    header = found.headers[-1] if found.headers else None
    divided = by_spaces(found, header) or (header and by_words(found, header, texts))
    return divided or Cells([""], [[text] for text in texts], [""] * len(texts))


def _row_text(row: list[SourceLine]) -> str:
    first, rest = row[0].rest[0], joined([line.text for line in row[1:]])
    is_a_name = 0 < len(first) < 30 and first[-1].isalnum() and ". " not in first and not words.is_unfinished(first)
    return f"{first} - {rest}" if is_a_name and rest[:1].isupper() else joined([first, rest])


def _from_grid(found: Found) -> Cells:
    roll_at = next(row[0].roll_at for row in found.rows if row[0].edge)
    has_parts = all(words.words(line.text) & words.RESULT for line in found.headers[-1:])
    rows = [_row_cells(row, roll_at, has_parts) for row in found.rows]
    if any(line.edge == "open" and "|" not in line.spaced for line in found.headers[-1:]):
        rows = _without_padding(found, rows, roll_at)
    width = max(map(len, rows))
    rows = [row + [""] * (width - len(row)) for row in rows]
    used = [at for at in range(width) if at != roll_at and any(row[at] for row in rows)]
    tiers = [_header_cells(line, roll_at, used, width) for line in found.headers]
    if tiers and len(tiers[-1]) > width:
        rows = [row + [""] * (len(tiers[-1]) - width) for row in rows]
    headings, over = _headings(tiers, roll_at, len(rows[0]))
    kept = [at for at in range(len(rows[0])) if at != roll_at and (at in used or re.search(r"\w", headings[at]))]
    # The rolls are often printed again down the far side.
    kept = [at for at in kept if not _repeats_the_rolls(found, [row[at] for row in rows], headings[at], at == kept[-1])]
    corner = " ".join(dict.fromkeys(tier[roll_at] for tier in tiers if len(tier) > roll_at)).strip()
    cells = [[row[at] for at in kept] for row in rows]
    return Cells([headings[at] for at in kept], cells, [row[roll_at] for row in rows], corner, over)


def _row_cells(row: list[SourceLine], roll_at: int, has_parts: bool) -> list[str]:
    """`has_parts`: the cells of a line make one result, and so must stay together."""
    cells = list(row[0].rest) if row[0].edge else [*[""] * (roll_at + 1), *row[0].rest]
    for line in row[1:]:
        is_a_sub_row = line.kind == "merged" or any(map(whole_range, line.filled[:-1]))
        if line.edge and not line.cell(roll_at) and is_a_sub_row and has_parts:
            cells[-1] = "; ".join(filter(None, (cells[-1], line.text)))
        elif line.edge and len(line.cells) > 1 and not line.cell(roll_at):
            cells += [""] * (len(line.cells) - len(cells))
            for at, cell in enumerate(line.cells):
                cells[at] = "; ".join(filter(None, (cells[at], cell))) if line.kind else joined([cells[at], cell])
        else:
            # The line break was inside a cell, so the cells after it are the row's next ones.
            cells[-1:] = [joined([cells[-1], line.cells[0]]), *line.cells[1:]]
    return cells


def _without_padding(found: Found, rows: list[list[str]], roll_at: int) -> list[list[str]]:
    """People line columns up with as many tabs as it takes."""
    header = found.headers[-1]
    count = len(header.filled) - (1 if header.cell(roll_at) else 0)
    filled = [len(list(filter(None, row))) for row in rows]
    is_padded = "\t\t" in "\t".join(header.cells).strip()
    fits = max(filled) == count and (is_padded or min(filled) == count)
    if fits and any(row[1:].count("") for row in rows):
        places = [at for at, cell in enumerate(header.cells) if cell and at != roll_at]
        placed = [dict(zip(places, filter(None, row), strict=False)) for row in rows]
        return [[row.get(at, "") for at in range(len(header.cells))] for row in placed]
    return rows


def _header_cells(line: SourceLine, roll_at: int, used: list[int], width: int) -> list[str]:
    cells = list(line.cells) if line.edge else [plain(piece) for _, piece in pieces_of(line)]
    while cells and not cells[-1]:
        cells.pop()
    names_rolls = bool(cells) and (words.heads_rolls(cells[0]) or bool(words.words(line.text) & words.RESULT))
    lacks_its_corner = roll_at == 0 and len(cells) == len(used) > 1 and all(cells) and not names_rolls
    return ["", *cells] if lacks_its_corner else cells + [""] * (width - len(cells))


def _headings(tiers: list[list[str]], roll_at: int, width: int) -> tuple[list[str], str]:
    """Headers of several lines, as one heading for each column and what they all have over them."""
    parts: list[list[str]] = [[] for _ in range(width)]
    over = ""
    for number, tier in enumerate(tiers, 1):
        names = {cell for at, cell in enumerate(tier) if cell and at != roll_at}
        if len(names) == 1 and number < len(tiers) and any(tiers[-1][roll_at + 1 :]):
            over = names.pop()
            continue
        for at, cell in enumerate(tier[:width]):
            # A heading that spans columns is written only in the first.
            spanning = next((each for each in reversed(tier[roll_at + 1 : at + 1]) if each), "")
            name = cell or (spanning if number < len(tiers) and tiers[-1][at : at + 1] != [""] else "")
            if name and name not in parts[at]:
                parts[at].append(name)
    return [" ".join(each).removesuffix(":") for each in parts], over


def _repeats_the_rolls(found: Found, column: list[str], heading: str, is_last: bool) -> bool:
    is_same = all(whole_range(cell) == row[0].band for cell, row in zip(column, found.rows, strict=True))
    return is_same and is_last and words.heads_rolls(heading)
