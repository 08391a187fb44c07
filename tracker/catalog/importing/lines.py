"""Any source as a list of lines, each taken for what it looks like."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tracker.catalog.grids import Grid, cell_text, delimited, read_source
from tracker.catalog.importing.ranges import Span, leading_range, range_from_date, whole_range
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.text import quoted

DIE = re.compile(r"(?<![\w.])([0-9]{0,2}) ?d(?:([0-9]{1,4})\b(?:\+([0-9]{1,2})\b)?|%)", re.IGNORECASE)
_ROLL_WORDS = {"roll", "rolls", "die", "dice", "score", "number", "no", "range", "face", "faces", "total", "#", "%"}
_TEXT_WORDS = {"result", "results", "effect", "effects", "outcome", "description", "damage", "event", "notes", "text"}
_OTHER_WORDS = {"name", "marker", "smoke", "details", "location", "hit", "critical", "and", "a", "of", "the", "note"}
_PAGE_MARK = re.compile(
    r"(page|p\.) ?[0-9]+( ?(of|/) ?[0-9]+)?|[-–—] ?[0-9]+ ?[-–—]|\(?continued\)?|https?://\S+", re.IGNORECASE
)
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
    if len(line) > limits.TEXT_LENGTH * 2:
        raise Refusal(f"A line is longer than the limit of {limits.TEXT_LENGTH:,} characters: {quoted(line)}.")
    plain = re.sub(r"\*\*|__|`|<br ?/?>", lambda found: " " * found[0].startswith("<"), line)
    plain = re.sub(r"&(?:amp|nbsp|ndash|mdash|lt|gt|quot);", lambda found: html.unescape(found[0]), plain)
    is_padded_only = "\t" not in plain.strip()
    cells = re.split(r"(?<!\\)[|│]" if is_padded_only else r"\t", plain)
    return [cell_text(cell.replace("\\|", "|")) for cell in cells], len(line.expandtabs()) - len(
        line.expandtabs().lstrip()
    )


def _classify(place: str, rows: list[tuple[list[str], int]]) -> Iterator[Line]:
    follows_gap, roll_column = True, None
    for at, (cells, indent) in enumerate(rows, 1):
        whole = " - ".join(filter(None, cells))
        if not re.search(r"\w", whole) or _PAGE_MARK.fullmatch(whole):
            follows_gap = True
            continue
        line = Line(f"{place} {at}", whole, None, whole, len(cells) > 1, "", indent, follows_gap)
        follows_gap = False
        if not _is_header(cells) and (heading := re.fullmatch(r"#{1,6} (.+?)[ #]*", whole)):
            yield line._replace(text=heading[1], kind="heading")
        elif _is_header(cells):
            columns = [column for column, cell in enumerate(cells) if cell and _is_roll_heading(cell)]
            if len(columns) > 1 and columns[1] - columns[0] > 1:
                raise Refusal(f"{line.where.capitalize()} heads two tables side by side. Put one under the other.")
            roll_column = columns[0] if columns else None
            yield line._replace(kind="header")
        else:
            yield _with_range(line, cells, roll_column)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]+|[#%]", DIE.sub(" die ", text).lower())


def _is_roll_heading(cell: str) -> bool:
    return bool(_words(cell)) and set(_words(cell)) <= _ROLL_WORDS | {"result", "a"} and _words(cell) != ["result"]


def _is_header(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    if re.search(r"[0-9]", DIE.sub("", " ".join(filled))) or filled[-1].endswith("."):
        return False
    words = set(_words(" ".join(filled)))
    if len(filled) > 1 and _is_roll_heading(filled[0]) and all(len(cell.split()) <= 4 for cell in filled):
        return True
    is_result = words in ({"no", "effect"}, {"no", "damage"}, {"damage"}, {"critical", "damage"})
    is_made_of_headings = words <= _ROLL_WORDS | _TEXT_WORDS | _OTHER_WORDS and not words <= _OTHER_WORDS
    return is_made_of_headings and not is_result and bool(not filled[0][0].islower() or DIE.match(filled[0]))


def _with_range(line: Line, cells: list[str], roll_column: int | None) -> Line:
    first = next(column for column, cell in enumerate(cells) if cell)
    for column in dict.fromkeys((roll_column, first)):
        if column is not None and column < len(cells):
            rest = " - ".join(cell for at, cell in enumerate(cells) if cell and at != column)
            if rest and (spans := range_from_date(cells[column])):
                return line._replace(text=rest, spans=spans, from_date=cells[column])
            if spans := whole_range(cells[column]):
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
