"""Dividing a table's rows into cells under their headings, whether borders, tabs or only spaces part them."""

import re

from tracker.importer import words
from tracker.importer.datatypes import Cells, FoundTable, SourceLine
from tracker.importer.ranges import whole_range
from tracker.importer.sources import without_markup
from tracker.importer.words import phrases
from tracker.model.text import listing


def read_cells(found: FoundTable) -> Cells:
    if any(row[0].edge for row in found.rows):
        return _from_grid(found)
    texts = [_row_text(row) for row in found.rows]
    divided = _split_at_wide_spaces(found) or (found.header and _split_at_single_spaces(found, found.header, texts))
    return divided or Cells([""], [[text] for text in texts], [""] * len(texts))


def _row_text(row: list[SourceLine]) -> str:
    first, rest = row[0].rest[0], _joined([line.text for line in row[1:]])
    is_a_name = 0 < len(first) < 30 and first[-1].isalnum() and ". " not in first and not words.is_unfinished(first)
    return f"{first} - {rest}" if is_a_name and rest[:1].isupper() else _joined([first, rest])


def _from_grid(found: FoundTable) -> Cells:
    roll_at = next(row[0].roll_at for row in found.rows if row[0].edge)
    has_parts = all(words.words_in(line.text) & words.RESULT for line in found.headers[-1:])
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
    if kept and words.heads_rolls(headings[kept[-1]]) and [whole_range(row[kept[-1]]) for row in rows] == found.bands:
        kept.pop()
    corner = " ".join(dict.fromkeys(tier[roll_at] for tier in tiers if len(tier) > roll_at)).strip()
    cells = [[row[at] for at in kept] for row in rows]
    return Cells([headings[at] for at in kept], cells, [row[roll_at] for row in rows], corner, over)


def _row_cells(row: list[SourceLine], roll_at: int, has_parts: bool) -> list[str]:
    """The cells of a row of several lines. `has_parts`: a line's cells make one result, so they stay together."""
    cells = list(row[0].rest) if row[0].edge else [*[""] * (roll_at + 1), *row[0].rest]
    for line in row[1:]:
        is_a_sub_row = line.kind == "merged" or any(map(whole_range, line.filled[:-1]))
        if line.edge and not line.cell(roll_at) and is_a_sub_row and has_parts:
            cells[-1] = "; ".join(filter(None, (cells[-1], line.text)))
        elif line.edge and len(line.cells) > 1 and not line.cell(roll_at):
            cells += [""] * (len(line.cells) - len(cells))
            for at, cell in enumerate(line.cells):
                cells[at] = "; ".join(filter(None, (cells[at], cell))) if line.kind else _joined([cells[at], cell])
        else:
            # The line break was inside a cell, so the cells after it are the row's next ones.
            cells[-1:] = [_joined([cells[-1], line.cells[0]]), *line.cells[1:]]
    return cells


def _without_padding(found: FoundTable, rows: list[list[str]], roll_at: int) -> list[list[str]]:
    """The rows without the empty cells that come of lining columns up with several tabs."""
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
    cells = list(line.cells) if line.edge else [without_markup(piece) for _, piece in line.pieces]
    while cells and not cells[-1]:
        cells.pop()
    names_rolls = bool(cells) and (words.heads_rolls(cells[0]) or bool(words.words_in(line.text) & words.RESULT))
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


def _joined(parts: list[str]) -> str:
    text = ""
    for part in filter(None, parts):
        is_split_word = bool(re.search(r"[^\W\d]-$", text)) and part[0].islower()
        text += part if is_split_word or not text else f" {part}"
    return text


def _split_at_wide_spaces(found: FoundTable) -> Cells | None:
    """The cells, if the columns are lined up with spaces."""
    header, rows = found.header, [row[0].pieces for row in found.rows]
    if not all(whole_range(without_markup(pieces[0][1])) for pieces in rows):
        return None
    heads = header.pieces if header else [(start, "") for start, _ in rows[0]]
    if header and not words.heads_rolls(heads[0][1]) and heads[0][0] > rows[0][0][0] + len(rows[0][0][1]):
        heads.insert(0, (0, ""))
    if len(heads) < 3 or all(len(pieces) < 3 for pieces in rows):
        return None
    if not header and {len(pieces) for pieces in rows} != {len(heads)}:
        return None
    cells = []
    for row, pieces in zip(found.rows, rows, strict=True):
        own = [without_markup(text) for _, text in pieces[1:]] if len(pieces) == len(heads) else [""] * (len(heads) - 1)
        loose = [] if len(pieces) == len(heads) else pieces[1:]
        for start, text in (*loose, *(piece for line in row[1:] for piece in line.pieces)):
            at = min(range(len(own)), key=lambda at: abs(heads[at + 1][0] - start))
            own[at] = _joined([own[at], without_markup(text)])
            runs_on = at + 2 < len(heads) and start + len(text) > heads[at + 2][0] + 1
            if abs(heads[at + 1][0] - start) > 3 or runs_on:
                found.doubt(row[0], "its cells do not line up with the header, so their columns were guessed.")
        cells.append(own)
    return Cells([without_markup(text) for _, text in heads[1:]], cells, [""] * len(cells), heads[0][1])


def _split_at_single_spaces(found: FoundTable, header: SourceLine, texts: list[str]) -> Cells | None:
    """The cells, if one space divides the columns, as in text copied from a PDF."""
    names = [word for word in re.sub(r"\(\W*\)", " ", words.without_dice(header.text)).split() if word != "-"]
    names = re.sub(r" \+(?= |$)", "+", " ".join(names)).split()
    while names and words.is_only(names[0].split("/")[0], words.ANY_ROLL | {"modified"}):
        names.pop(0)
    said = words.words_in(" ".join(names))
    if (
        len(names) < 2
        or said & (words.RESULT | words.FILLER | words.ROLL)
        or (said and said <= words.PART | words.REMARK)
    ):
        return None
    rows = [text.split() for text in texts]
    is_even = all(len(row) == len(names) for row in rows)
    is_likely = len(names) > 2 or len(said & words.CHOICE) > 1 or not said
    if is_even and (is_likely or {row[0] for row in rows} & {row[1] for row in rows}):
        return Cells(names, rows, [""] * len(rows))
    rows = [phrases(text) for text in texts]
    names = _grouped(names, {len(row) for row in rows})
    if is_likely and all(len(row) == len(names) for row in rows):
        found.doubt(header, f"only single spaces divide the columns {listing(names)}, so their cells were guessed.")
        return Cells(names, rows, [""] * len(rows))
    if is_likely or is_even or said & words.CHOICE:
        cause = f"the header seems to name {len(names)} columns, {listing(names)}, which cannot be told apart"
        found.doubt(header, f"{cause}. Each row was read as one result: put a | between the cells to divide them.")
    return None


def _grouped(names: list[str], widths: set[int]) -> list[str]:
    """The header's words in equal groups, as for "Light Flak Heavy Flak" over rows of two cells."""
    count = min(widths)
    if len(widths) > 1 or count < 2 or len(names) % count:
        return names
    size = len(names) // count
    return [" ".join(names[at : at + size]) for at in range(0, len(names), size)]
