"""Any source as a list of lines, each taken for what it looks like."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tracker.catalog.grids import Grid, cell_text, delimited, read_source
from tracker.catalog.importing.columns import Columns, is_header, read_header
from tracker.catalog.importing.ranges import Span, leading_range, range_from_date, whole_range
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.text import quoted

_PAGE_MARK = re.compile(
    r"(page|p\.) ?[0-9]+( ?(of|/) ?[0-9]+)?|[-–—] ?[0-9]+ ?[-–—]|\(?continued\)?|https?://\S+", re.IGNORECASE
)
_MARKUP = re.compile(r"\*\*|__|`|</?(?:b|i|em|strong)>|^[*_](?=\w)(.*)[*_]$|\[([^\[\]]*)\]\([^()]*\)")
_BULLET = re.compile(r"[-*•·▪–] ")


class Line(NamedTuple):
    where: str
    text: str
    """Without its range."""
    spans: list[Span] | None = None
    whole: str = ""
    """With its range."""
    in_cells: bool = False
    kind: str = ""
    """Empty, or one of heading, header and bullet."""
    indent: int = 0
    follows_gap: bool = False
    from_date: str = ""


def read_lines(path: Path) -> list[Line]:
    source = read_source(path)
    if isinstance(source, str):
        if source.count("\n") > limits.SHEET_ROWS:
            raise Refusal(f"{path} has more than the limit of {limits.SHEET_ROWS:,} lines.")
        grid = _as_delimited(source, path)
        if grid is None:
            return list(_classify("line", [_split(line) for line in source.split("\n")]))
        source = [grid]
    lines = []
    for grid in source:
        if grid.fault:
            raise Refusal(grid.fault)
        place = f"sheet {grid.sheet}, row" if grid.sheet else "row"
        lines += [Line(f"sheet {grid.sheet}", grid.sheet, kind="heading")] * (len(source) > 1)
        lines += _classify(place, [([*row, ""], 0) for row in grid.rows])
    return lines


def _as_delimited(text: str, path: Path) -> Grid | None:
    """The reading in which most rows have a range in a cell of its own."""
    if path.suffix.lower() not in (".csv", ".tsv"):
        return None

    def fit(grid: Grid) -> tuple[int, int]:
        split = [row for row in grid.rows if len(row) > 1]
        ranged = [row for row in split if any(whole_range(cell) or range_from_date(cell) for cell in row)]
        return len(ranged), len(split)

    return max(delimited(text, path), key=fit)


def _split(line: str) -> tuple[list[str], int]:
    """Its cells, and how far it is indented."""
    cells = line.split("\t") if "\t" in line.strip() else re.split(r"(?<!\\)[|│]", line)
    spaced = line.expandtabs()
    return [cell_text(cell.replace("\\|", "|")) for cell in cells], len(spaced) - len(spaced.lstrip())


def _without_markup(cell: str) -> str:
    if len(cell) > limits.TEXT_LENGTH * 2:
        raise Refusal(f"A line is longer than the limit of {limits.TEXT_LENGTH:,} characters: {quoted(cell)}.")
    cell = re.sub(r"<br ?/?>", " ", _MARKUP.sub(lambda found: found[1] or found[2] or "", cell))
    return cell_text(re.sub(r"&(?:amp|nbsp|ndash|mdash|lt|gt|quot);", lambda found: html.unescape(found[0]), cell))


def _classify(place: str, rows: list[tuple[list[str], int]]) -> Iterator[Line]:
    follows_gap, columns = True, Columns()
    for at, (marked_up, indent) in enumerate(rows, 1):
        cells = [cell and _without_markup(cell) for cell in marked_up]
        whole = " - ".join(filter(None, cells))
        if not re.search(r"\w", whole) or _PAGE_MARK.fullmatch(whole):
            follows_gap = True
            continue
        line = Line(f"{place} {at}", whole, None, whole, len(cells) > 1, "", indent, follows_gap)
        follows_gap = False
        if heading := re.fullmatch(r"#{1,6} (\w.*?)[ #]*", whole):
            columns = Columns()
            yield line._replace(text=heading[1], kind="heading")
        elif is_header(cells):
            columns = read_header(cells, line.where)
            yield line._replace(kind="header")
        else:
            yield _with_range(line, cells, columns)


def _with_range(line: Line, cells: list[str], header: Columns) -> Line:
    first = next(column for column, cell in enumerate(cells) if cell)
    for columns in (header, Columns((first,))):
        cell, rest = columns.range_cell(cells), columns.result(cells)
        if rest and (spans := range_from_date(cell)):
            return line._replace(text=rest, spans=spans, from_date=cell)
        if spans := whole_range(cell):
            return line._replace(text=rest, spans=spans)
    if len(list(filter(None, cells))) > 1 and re.fullmatch(r"[0-9][0-9 ./:,%–-]*", cells[first]):
        hint = "A spreadsheet may have turned it into a date or a decimal: type it again as text, like 1-3."
        raise Refusal(f"{line.where.capitalize()}: {quoted(cells[first])} is not a range. {hint}")
    bare = _BULLET.sub("", line.text, count=1) if _BULLET.match(line.text) else line.text
    line = line._replace(text=bare, kind="bullet" if bare != line.text else "")
    word, _, rest = bare.partition(" ")
    if rest and (spans := range_from_date(word)):
        return line._replace(text=rest, spans=spans, from_date=word)
    if ranged := leading_range(bare):
        return line._replace(spans=ranged[0], text=ranged[1], in_cells=False)
    return line
