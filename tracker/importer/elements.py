"""The cells of a web page's table, and the text inside an element."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from selectolax.lexbor import LexborNode

from tracker.files.spreadsheets import cell_text
from tracker.importer.lines import SourceLine
from tracker.importer.ranges import is_chain, whole_range

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption", "figcaption", "summary"}
PARAGRAPHS = {"p", "ul", "ol", "dl", "blockquote", "hr", "section", "article", "footer", "header", "td", "th"}
BREAKS = {"br", "div", "li", "dt", "dd", "tr", "center", "figure", "main", "aside"}
_WIDEST = 100


def children(node: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in node.iter() if child.tag in tags]


def _rows(table: LexborNode) -> list[list[LexborNode]]:
    groups = [*children(table, "thead"), *children(table, "tbody"), *children(table, "tfoot")]
    return [children(row, "td", "th") for group in groups for row in children(group, "tr")]


def holds_data(table: LexborNode) -> bool:
    """Old pages are laid out in tables too."""
    rows = _rows(table)
    ranged = [row for row in rows if len(row) > 1 and whole_range(cell_text(row[0].text()))]
    if len(ranged) > 1 or any(map(_stacked, rows)):
        return True
    cells = [cell for row in rows for cell in row]
    holds_a_page = any(cell.css_first("table, pre, ol, h1, h2") or len(cell.css("br, p")) > 3 for cell in cells)
    return not holds_a_page and sum(len(row) > 1 for row in rows) > 1


def number_in(node: LexborNode, attribute: str) -> int:
    found = re.match(r" *([0-9]{1,4})", node.attrs.get(attribute) or "")
    return int(found[1]) if found else 1


def grid_lines(table: LexborNode) -> Iterator[SourceLine]:
    """A merged cell's text stands in each place that it covers."""
    hanging: dict[int, tuple[str, int]] = {}
    rows = _rows(table)
    for at, row in enumerate(rows):
        if stacked := _stacked(row):
            yield from stacked
            continue
        placed = {column: text for column, (text, until) in hanging.items() if at < until}
        is_merged = bool(whole_range(placed.get(0, "")))
        above, column = set(placed), 0
        for cell in row:
            while column in placed:
                column += 1
            text = cell_text(inline(cell))
            for covered in range(column, min(column + max(number_in(cell, "colspan"), 1), _WIDEST)):
                placed[covered] = text
                hanging[covered] = (text, at + (number_in(cell, "rowspan") or len(rows)))
        cells = tuple(placed.get(column, "") for column in range(max(placed, default=0) + 1))
        if is_merged:
            own = tuple("" if column in above else text for column, text in enumerate(cells))
            yield SourceLine(0, own, kind="merged", edge="closed")
        elif len(row) == 1 and not above:
            yield SourceLine(0, cells[:1], edge="closed")
        else:
            is_header = all(cell.tag == "th" for cell in row)
            yield SourceLine(0, cells, kind="header" if is_header else "", edge="closed")


def _stacked(row: list[LexborNode]) -> list[SourceLine]:
    """Several rows in one, with a line break between them in every cell."""
    if len(row) < 2 or not row[0].css_first("br, p"):
        return []
    columns = [list(filter(None, map(cell_text, inline(cell, "\f").split("\f")))) for cell in row]
    if not is_chain([whole_range(text) for text in columns[0]]) or len({len(each) for each in columns if each}) > 1:
        return []
    return [SourceLine(0, cells, edge="closed") for cells in zip_longest(*columns, fillvalue="")]


def piece(node: LexborNode) -> str:
    if node.tag == "img":
        return f" {node.attrs.get('alt') or ''} "
    text = node.text()
    # A raised 1 after "2 hits" or "6" must not become part of the number.
    if node.tag == "sup" and (mark := re.fullmatch(r"\W*((?:note )?[0-9]{1,2}|[a-zA-Z])\W*", text)):
        return f" [{mark[1].removeprefix('note ')}] "
    return text


def inline(top: LexborNode, line_break: str = " ") -> str:
    pieces, waiting = [], list[LexborNode | str]([top])
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node.is_text_node or node.tag in ("sup", "img"):
            pieces.append(piece(node))
        else:
            space = line_break if node.tag in BREAKS | PARAGRAPHS | HEADINGS else ""
            waiting += [space, *reversed(list(node.iter(include_text=True))), space]
    return "".join(pieces)
