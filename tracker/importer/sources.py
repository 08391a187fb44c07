"""Any source as a list of lines."""

import codecs
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from tracker.files.disk import read_bytes
from tracker.files.spreadsheets import Grid, delimited, read_source
from tracker.files.text import decode
from tracker.importer.lines import SourceLine
from tracker.importer.markup import plain, text_lines, wiki_as_html
from tracker.importer.ranges import range_from_date, whole_range
from tracker.model import limits
from tracker.model.bands import OPEN, read_band
from tracker.model.errors import Refusal
from tracker.model.text import quoted

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
SUFFIXES = (".txt", ".md", ".csv", ".tsv", ".xlsx", *_PAGE_SUFFIXES)
_PAGE_MARK = re.compile(
    r"(page|p\.) ?[0-9]+( ?(of|/) ?[0-9]+)?|[-–—] ?[0-9]+ ?[-–—]|\(?continued\)?|https?://\S+", re.IGNORECASE
)
_HTML_TABLE = re.compile(r"<table\b.*?</table>(?!\s*</t[dh]>)", re.IGNORECASE | re.DOTALL)
_WIKI_TABLE = re.compile(r"^\{\|.*?^\|\}", re.MULTILINE | re.DOTALL)


class Source(NamedTuple):
    lines: list[SourceLine]
    is_page: bool = False
    doubts: tuple[str, ...] = ()


def from_file(path: Path, encoding: str = "") -> Source:
    if path.suffix.lower() in (".mht", ".mhtml", ".webarchive"):
        raise Refusal(f"{path} is a web archive. Save the page again as 'HTML only'.")
    doubts: list[str] = []
    if path.suffix.lower() in _PAGE_SUFFIXES:
        data = read_bytes(path)
        page = decode(data, path, encoding, doubts.append, declared=_charset(data))
        return Source(_page(page), True, tuple(doubts))
    read = read_source(path, encoding, doubts.append)
    if isinstance(read, str):
        return from_paste(read, path)._replace(doubts=tuple(doubts))
    return Source([line for grid in read for line in _grid_lines(grid, is_named=len(read) > 1)])


def from_paste(text: str, path: Path = Path("The text")) -> Source:
    if re.match(r"\s*(<\?xml[^>]*>\s*)?<(!doctype|html|head|body)\b", text, re.IGNORECASE):
        return Source(_page(text), is_page=True)
    if text.count("\n") > limits.SHEET_ROWS:
        raise Refusal(f"{path} has more than the limit of {limits.SHEET_ROWS:,} lines.")
    if len(longest := max(text.split("\n"), key=len)) > limits.COMMAND_LENGTH:
        raise Refusal(f"A line is longer than the limit of {limits.COMMAND_LENGTH:,} characters: {quoted(longest)}.")
    if path.suffix.lower() in (".csv", ".tsv") or _looks_delimited(text):
        return Source(_grid_lines(max(delimited(text, path), key=_fit), is_named=False))
    return Source(_mixed(text))


def chosen(lines: list[SourceLine], numbers: str) -> list[SourceLine]:
    """With those that the user did not name made empty."""
    if not numbers:
        return lines
    if not (wanted := read_band(re.sub(r"-\s*$", "+", numbers.replace("–", "-")), OPEN)):
        raise Refusal(f"{quoted(numbers)} names no lines. Write them like 12-30, or 1-9,20-28.")
    if not any(line.text and line.number in wanted for line in lines):
        last = max((line.number for line in lines if line.text), default=0)
        raise Refusal(f"There is nothing on lines {wanted}: the last is {last}.")
    return [line if line.number in wanted else SourceLine(line.number, ("",)) for line in lines]


def without_debris(lines: list[SourceLine]) -> list[SourceLine]:
    """Empty lines, rules and page numbers leave only a gap."""
    kept, is_after_gap = [], True
    for line in lines:
        if not re.search(r"\w", line.text) or _PAGE_MARK.fullmatch(line.text):
            is_after_gap = True
        else:
            kept.append(evolve(line, follows_gap=is_after_gap or line.follows_gap))
            is_after_gap = False
    return kept


def _charset(data: bytes) -> str:
    """The code page that a web page declares. As in a browser, Latin-1 means Windows-1252."""
    from bs4.dammit import EncodingDetector

    declared = EncodingDetector.find_declared_encoding(data, is_html=True, search_entire_document=True)
    with suppress(LookupError, ValueError):
        if not (name := codecs.lookup(declared or "").name).startswith("utf"):
            return "cp1252" if name in ("iso8859-1", "ascii") else name
    return ""


def _page(page: str) -> list[SourceLine]:
    from tracker.importer.pages import page_lines

    lines = page_lines(page)
    if len(lines) > limits.SHEET_ROWS:
        raise Refusal(f"The page has more than the limit of {limits.SHEET_ROWS:,} lines.")
    return lines


def _mixed(text: str) -> list[SourceLine]:
    """Text that may hold tables in HTML or in MediaWiki's marks. Their rows are numbered from where they start."""
    lines = text_lines(text)
    for pattern in (_HTML_TABLE, _WIKI_TABLE):
        for found in pattern.finditer(text):
            first, last = (text.count("\n", 0, at) + 1 for at in found.span())
            rows = _page(found[0] if pattern is _HTML_TABLE else wiki_as_html(found[0]))
            inner = [evolve(row, number=min(first + at, last)) for at, row in enumerate(rows)]
            before, after = [x for x in lines if x.number < first], [x for x in lines if x.number > last]
            lines = [*before, *inner, SourceLine(last, ("",)), *after]
    return lines


def _looks_delimited(text: str) -> bool:
    """CSV that was pasted, or saved under another name."""
    lines = [line for line in text.split("\n") if line.strip()]
    rows = [line for line in lines if re.match(r'"?[-0-9][^,;|\ta-zA-Z]*[,;]"?[^\s0-9]', line)]
    return len(rows) > 1 and len(rows) * 2 >= len(lines)


def _fit(grid: Grid) -> tuple[int, int]:
    """The right delimiter gives most rows a range in a cell of its own."""
    split = [row for row in grid.rows if len(row) > 1]
    return sum(any(whole_range(cell) or range_from_date(cell) for cell in row) for row in split), len(split)


def _grid_lines(grid: Grid, *, is_named: bool) -> list[SourceLine]:
    if grid.fault:
        raise Refusal(grid.fault)
    place = f"sheet {grid.sheet}, row" if grid.sheet else "row"
    is_text = all(len(list(filter(None, row))) < 2 for row in grid.rows)
    lines = [SourceLine(1, (grid.sheet,), place, "heading")] if is_named else []
    for number, row in enumerate(grid.rows, 1):
        cells = tuple(cell and plain(cell) for cell in row)
        if is_text:
            lines.append(SourceLine(number, ("".join(cells),), place))
        else:
            lines.append(SourceLine(number, cells, place, edge="closed"))
    return lines
