"""A file or a paste as lines of cells: text, Markdown, wiki markup, spreadsheets and web pages."""

import codecs
import html
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from attrs import evolve
from selectolax.lexbor import LexborHTMLParser, LexborNode

from tracker.files.disk import read_bytes
from tracker.files.spreadsheets import Grid, cell_text, delimited, read_source
from tracker.files.text import decode
from tracker.importer.datatypes import SourceLine
from tracker.importer.ranges import is_chain, leading_ranges, range_from_date, whole_range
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
_LONGEST_CELL = 12
_TAGS = "b|i|u|em|strong|pre|code|span|font|small|center|p|div|a|img|sub|ref|nowiki|details|summary"
_FENCE = re.compile(r"^```[^\s`]*$")
_MARKS = re.compile(rf"\*\*(?=\S)(.+?)\*\*|__(?=[^\s_])(.+?)__|'{{2,}}|`|</?(?:{_TAGS})(?: [^<>]*)?/?>|\[/?[biu]\]")
_LINKS = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|!?\[([^\[\]]*)\]\([^()]*\)")
_EMPHASIS = re.compile(r"(?<![\w*)\\])([*_])(?=[\w(])([^*_]+)(?<=\S)\1(?![\w*])")
_HEADING = re.compile(r"#{1,6} +([^\s|].*?)[ #]*|={2,6} *([^=]+?) *={2,6}|(?:Table)?: (\w.*)")
_BULLET = re.compile(r"(?:[-*–+] +|[•·▪●○] *)+")
_RULE = re.compile(r"[\s|:+]*[-=]{3,}[-=\s|:+]*|\s*\|[-:| ]*-[-:| ]*")
_WIKI_ATTRIBUTES = re.compile(r"""^\s*(?:[\w-]+ *= *(?:"[^"]*"|'[^']*'|[^\s|]+)\s*)+\|""")
_UNSEEN = "script, style, noscript, template, svg, select, button, [hidden]"
_SITE_CLUTTER = (
    "nav, [role=navigation], [role=contentinfo], .headerlink, #toc",
    # MediaWiki and DokuWiki
    ".mw-editsection, .mw-cite-backlink, .sortkey, .infobox, .navbox, .printfooter, #catlinks, #dw__toc, .docInfo",
    # WordPress, Blogger and phpBB
    "#wp-calendar, .widget_archive, .BlogArchive, .post-footer, .postprofile, .postbody .signature, .codebox > p",
    # The numbers and letters around a Google sheet
    ".row-headers-background, .column-headers-background, .waffle .row-header, .freezebar-cell",
)
_DEEPEST = 200
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption", "figcaption", "summary"}
_PARAGRAPHS = {"p", "ul", "ol", "dl", "blockquote", "hr", "section", "article", "footer", "header", "td", "th"}
_BREAKS = {"br", "div", "li", "dt", "dd", "tr", "center", "figure", "main", "aside"}
_WIDEST = 100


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
        return Source(_html_lines(page), True, tuple(doubts))
    read = read_source(path, encoding, doubts.append)
    if isinstance(read, str):
        return from_paste(read, path)._replace(doubts=tuple(doubts))
    return Source([line for grid in read for line in _grid_lines(grid, is_named=len(read) > 1)])


def from_paste(text: str, path: Path = Path("The text")) -> Source:
    if re.match(r"\s*(<\?xml[^>]*>\s*)?<(!doctype|html|head|body)\b", text, re.IGNORECASE):
        return Source(_html_lines(text), is_page=True)
    if text.count("\n") > limits.SHEET_ROWS:
        raise Refusal(f"{path} has more than the limit of {limits.SHEET_ROWS:,} lines.")
    written, faults = text.split("\n"), []
    for at, line in enumerate(written):
        if len(line) > limits.COMMAND_LENGTH:
            cause = f"Line {at + 1}: {quoted(line)} is longer than the limit of {limits.COMMAND_LENGTH:,} characters."
            faults.append(SourceLine(at + 1, ("",), fault=cause))
            written[at] = ""
    text = "\n".join(written)
    if path.suffix.lower() in (".csv", ".tsv") or _looks_delimited(text):
        grid = max(delimited(text, path), key=_delimiter_score)
        return Source([*_grid_lines(grid, is_named=False), *(evolve(line, place="row") for line in faults)])
    return Source([*_text_with_tables(text), *faults])


def chosen_lines(lines: list[SourceLine], numbers: str) -> list[SourceLine]:
    """The lines, with those that --lines does not name made empty."""
    if not numbers:
        return lines
    if not (wanted := read_band(re.sub(r"-\s*$", "+", numbers.replace("–", "-")), OPEN)):
        raise Refusal(f"{quoted(numbers)} names no lines. Write them like 12-30, or 1-9,20-28.")
    if not any(line.text and line.number in wanted for line in lines):
        last = max((line.number for line in lines if line.text), default=0)
        raise Refusal(f"There is nothing on lines {wanted}: the last is {last}.")
    return [line if line.number in wanted else SourceLine(line.number, ("",)) for line in lines]


def without_debris(lines: list[SourceLine]) -> list[SourceLine]:
    """Drops empty lines, drawn rules and page numbers, and marks the line after them as following a gap."""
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


def _text_with_tables(text: str) -> list[SourceLine]:
    """Text that may hold tables in HTML or in MediaWiki's marks. Their rows are numbered from where they start."""
    lines = _text_lines(text)
    for pattern in (_HTML_TABLE, _WIKI_TABLE):
        for found in pattern.finditer(text):
            first, last = (text.count("\n", 0, at) + 1 for at in found.span())
            rows = _html_lines(found[0] if pattern is _HTML_TABLE else _wiki_as_html(found[0]))
            inner = [evolve(row, number=min(first + at, last)) for at, row in enumerate(rows)]
            before, after = [x for x in lines if x.number < first], [x for x in lines if x.number > last]
            lines = [*before, *inner, SourceLine(last, ("",)), *after]
    return lines


def _looks_delimited(text: str) -> bool:
    """Whether the text is CSV that was pasted, or saved under another name."""
    lines = [line for line in text.split("\n") if line.strip()]
    rows = [line for line in lines if re.match(r'"?[-0-9][^,;|\ta-zA-Z]*[,;]"?[^\s0-9]', line)]
    return len(rows) > 1 and len(rows) * 2 >= len(lines)


def _delimiter_score(grid: Grid) -> tuple[int, int]:
    """The right delimiter gives most rows a range in a cell of its own."""
    split = [row for row in grid.rows if len(row) > 1]
    return sum(any(whole_range(cell) or range_from_date(cell) for cell in row) for row in split), len(split)


def _grid_lines(grid: Grid, *, is_named: bool) -> list[SourceLine]:
    place = f"sheet {grid.sheet}, row" if grid.sheet else "row"
    faults = [SourceLine(row + 1, ("",), place, fault=fault) for (row, _), fault in grid.gaps.items()]
    if grid.fault and not faults:
        faults = [SourceLine(len(grid.rows) + 1, ("",), place, fault=grid.fault)]
        if grid.sheet:
            return faults
    is_text = all(len(list(filter(None, row))) < 2 for row in grid.rows)
    lines = [SourceLine(1, (grid.sheet,), place, "heading")] if is_named else []
    for number, row in enumerate(grid.rows, 1):
        cells = tuple(cell and without_markup(cell) for cell in row)
        if is_text:
            lines.append(SourceLine(number, ("".join(cells),), place))
        else:
            lines.append(SourceLine(number, cells, place, edge="closed"))
    return lines + faults


# Plain text, Markdown and wiki markup.


def without_markup(cell: str) -> str:
    cell = re.sub(r"<br ?/?>|\\\\(?=\s|$)", " ", cell)
    cell = re.sub(r"<sup>\(?(\w{1,2})\)?</sup>|\[\^(\w+)\]", r" [\1\2]", _FENCE.sub("", cell))
    for marks in (_LINKS, _MARKS, _MARKS):
        cell = marks.sub(r"\1\2", cell)
    cell = re.sub(r"\\([|*+.<>_#\[\]-])", r"\1", _EMPHASIS.sub(r"\2", cell))
    return cell_text(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), cell))


def _text_lines(text: str) -> list[SourceLine]:
    """A line for each of the text's, even the empty ones, but none for the rules drawn inside a grid."""
    lines: list[SourceLine] = []
    # A star that starts a line marks a footnote if it is the only one, or if a star has cited one.
    is_starred = text.count("\n* ") == 1 and not text.startswith("* ") and not re.search(r"\n\* +\W*[0-9]", text)
    for number, written in enumerate(text.split("\n"), 1):
        if _RULE.fullmatch(written):
            above = lines[-1] if lines else None
            if above and above.is_wide and "|" in written and "+" not in written:
                lines[-1] = evolve(above, kind="header")
            elif above and not above.edge and above.text and set(written.strip()) == {"="} and "  " not in above.spaced:
                lines[-1] = evolve(above, kind="heading")
            if "|" in written or "+" in written:
                continue
            written = ""
        line = _text_line(number, written)
        if is_starred and line.kind == "bullet" and written.lstrip().startswith("* "):
            line = evolve(line, cells=(f"* {line.text}",), kind="")
        is_starred = is_starred or any(cell.endswith("*") for cell in line.cells)
        lines.append(line)
    return _with_broken_cells_joined(lines)


def _with_broken_cells_joined(lines: list[SourceLine]) -> list[SourceLine]:
    """Where a bar closes each row, a row without one goes on to the line that has it."""
    edges = Counter(line.edge for line in lines if line.is_wide and "|" in line.spaced)
    done: list[SourceLine] = []
    open_at = None
    for line in lines if edges["closed"] > edges["open"] else ():
        starts_a_row = whole_range(line.cell(0)) or (line.spaced.lstrip().startswith("|") and line.text)
        if open_at is not None and line.edge and not starts_a_row and len(done) - open_at < _LONGEST_CELL:
            row, *inner = done[open_at:]
            cell = " ".join(filter(None, [row.cells[-1], *(each.text for each in inner), line.cells[0]]))
            line = evolve(row, cells=(*row.cells[:-1], cell, *line.cells[1:]), edge=line.edge)
            del done[open_at:]
        if line.edge or line.kind == "heading":
            open_at = len(done) if line.edge == "open" and "|" in line.spaced else None
        done.append(line)
    return done or lines


def _text_line(number: int, written: str) -> SourceLine:
    written = re.sub(r"^(?:> )+(?![0-9])", "", written)
    bare = written.strip()
    if heading := _HEADING.fullmatch(bare):
        return SourceLine(number, (without_markup(heading[1] or heading[2] or heading[3]),), kind="heading")
    # A link's own bar divides no cells.
    bare = _LINKS.sub(r"\1\2", bare)
    cells = re.split(r"(?<!\\)[|│║┃^]" if bare.startswith("^") else r"(?<!\\)[|│║┃]", bare)
    if len(cells) > 1:
        is_closed = not cells[-1]
        cells = cells[0 if cells[0] else 1 : -1 if is_closed else None] or [""]
        return SourceLine(
            number, tuple(map(without_markup, cells)), edge="closed" if is_closed else "open", spaced=written
        )
    if "\t" in bare and not _BULLET.fullmatch(bare.split("\t")[0] + " "):
        cells = written.split("\t")
        return SourceLine(number, tuple(map(without_markup, cells)), edge="open", spaced=written.expandtabs())
    text, spaced = without_markup(bare), written.expandtabs().rstrip()
    if (bullet := _BULLET.match(text)) and text[bullet.end() :] and not bare.startswith("\\"):
        return SourceLine(number, (text[bullet.end() :],), kind="bullet", spaced=spaced)
    return SourceLine(number, (text,), spaced=spaced)


def _wiki_as_html(text: str) -> str:
    """MediaWiki's tables are HTML's in other marks, merged cells and all."""
    return "".join(_wiki_line(line.strip()) for line in text.split("\n"))


def _wiki_line(line: str) -> str:
    line = _LINKS.sub(r"\1\2", line)
    for mark, tag in (("{|", "<table>"), ("|}", "</table>"), ("|-", "<tr>")):
        if line.startswith(mark):
            return tag
    if line.startswith("|+"):
        return f"<caption>{html.escape(without_markup(line[2:].split('|')[-1]))}</caption>"
    if line.startswith(("|", "!")):
        return "".join(_wiki_cells(line))
    read = _text_line(0, line)
    tag = "h2" if read.kind == "heading" else "p"
    return f"<{tag}>{html.escape(read.text)}</{tag}>"


def _wiki_cells(line: str) -> Iterator[str]:
    for cell in re.split(r"\|\||!!", line[1:]):
        attributes = _WIKI_ATTRIBUTES.match(cell)
        spans = re.findall(r"(?:row|col)span *= *\"?[0-9]+", attributes[0]) if attributes else []
        tag = " ".join(["th" if line[0] == "!" else "td", *(span.replace('"', "") for span in spans)])
        yield f"<{tag}>{html.escape(without_markup(_WIKI_ATTRIBUTES.sub('', cell)))}"


# Web pages.


def _html_lines(page: str) -> list[SourceLine]:
    tree = LexborHTMLParser(page)
    hidden = [node for node in tree.css("[style]") if re.search(r"display: *none", node.attrs.sget("style"))]
    for node in (*tree.css(", ".join((_UNSEEN, *_SITE_CLUTTER))), *hidden):
        node.decompose(recursive=False)
    walker = _PageWalker()
    if tree.body:
        walker.walk(tree.body, 0)
    walker.end_line()
    if len(walker.lines) > limits.SHEET_ROWS:
        raise Refusal(f"The page has more than the limit of {limits.SHEET_ROWS:,} lines.")
    return walker.lines


class _PageWalker:
    def __init__(self) -> None:
        self.lines: list[SourceLine] = []
        self.text, self.is_after_gap, self.cells = "", True, 0

    def add(self, line: SourceLine) -> None:
        if line.text:
            self.lines.append(evolve(line, number=len(self.lines) + 1, follows_gap=self.is_after_gap))
        self.is_after_gap = not line.text

    def end_line(self) -> None:
        if self.text.strip():
            line = _text_line(0, self.text.strip(" ").replace("\xa0", " "))
            # A page has its own lists, so a star marks a footnote.
            is_a_footnote = self.text.lstrip().startswith("* ") and not line.edge and not leading_ranges(line.text)
            self.add(evolve(line, cells=(f"* {line.text}",), kind="") if is_a_footnote else line)
        self.text = ""

    def gap(self) -> None:
        self.end_line()
        self.is_after_gap = True

    def walk(self, parent: LexborNode, depth: int) -> None:
        if depth > _DEEPEST:
            self.text += _inner_text(parent)
            return
        number = _number_attribute(parent, "start")
        for node in parent.iter(include_text=True):
            if node.tag in _HEADINGS and not node.css_first("table"):
                self.gap()
                self.add(SourceLine(0, (cell_text(_inner_text(node)),), kind="heading"))
            elif node.tag == "table" and _holds_data(node):
                self.table(node)
            elif node.tag == "pre":
                self.gap()
                for line in _text_lines(node.text()):
                    self.add(line)
            elif node.tag == "div" and node.attrs.get("class") == "fn":
                self.gap()
                self.add(SourceLine(0, (cell_text(_inner_text(node)),)))
            elif node.tag in _PARAGRAPHS:
                self.gap()
                self.walk(node, depth + 1)
                self.gap()
            elif node.tag in _BREAKS:
                if node.tag == "br" and not self.text.strip():
                    self.gap()
                self.end_line()
                if node.tag == "li" and not node.css_first("table"):
                    self.text = f"{_item_mark(parent, node, number)} "
                    number += 1
                if self.text:
                    # A list's item is one line, however many paragraphs and lists it holds.
                    self.text += cell_text(_inner_text(node))
                else:
                    self.walk(node, depth + 1)
                self.end_line()
            elif node.is_text_node or node.tag in ("sup", "img"):
                self.text += re.sub(r"[ \t\r\n]+", " ", _leaf_text(node))
            elif node.is_element_node and "mso-tab-count" in node.attrs.sget("style"):
                # Word writes a tab as spaces.
                self.text += "\t"
            elif node.is_element_node:
                self.walk(node, depth + 1)

    def table(self, table: LexborNode) -> None:
        self.gap()
        for caption in _children(table, "caption"):
            self.add(SourceLine(0, (cell_text(_inner_text(caption)),), kind="heading"))
        for line in _html_table_lines(table):
            self.cells += len(line.cells)
            if self.cells > limits.SHEET_CELLS:
                raise Refusal(f"The page has more than the limit of {limits.SHEET_CELLS:,} cells.")
            self.add(line)
        self.gap()


def _item_mark(parent: LexborNode, item: LexborNode, number: int) -> str:
    if parent.tag != "ol" or any(len(band.closed) > 1 for band, _ in leading_ranges(cell_text(item.text()))):
        return "-"
    if parent.attrs.get("type") in ("a", "A") and 1 <= number <= 26:
        return f"{chr(ord('a') + number - 1)})"
    if "references" in parent.attrs.sget("class") or re.match("fn|cite_note", item.id or ""):
        return f"[{number}]"
    return f"{_number_attribute(item, 'value') if 'value' in item.attrs else number}."


def _children(node: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in node.iter() if child.tag in tags]


def _html_rows(table: LexborNode) -> list[list[LexborNode]]:
    groups = [*_children(table, "thead"), *_children(table, "tbody"), *_children(table, "tfoot")]
    return [_children(row, "td", "th") for group in groups for row in _children(group, "tr")]


def _holds_data(table: LexborNode) -> bool:
    """Whether a <table> is a grid of cells. Old pages use tables for their layout too."""
    rows = _html_rows(table)
    ranged = [row for row in rows if len(row) > 1 and whole_range(cell_text(row[0].text()))]
    if len(ranged) > 1 or any(map(_stacked_rows, rows)):
        return True
    cells = [cell for row in rows for cell in row]
    holds_a_page = any(cell.css_first("table, pre, ol, h1, h2") or len(cell.css("br, p")) > 3 for cell in cells)
    return not holds_a_page and sum(len(row) > 1 for row in rows) > 1


def _number_attribute(node: LexborNode, attribute: str) -> int:
    found = re.match(r" *([0-9]{1,4})", node.attrs.get(attribute) or "")
    return int(found[1]) if found else 1


def _html_table_lines(table: LexborNode) -> Iterator[SourceLine]:
    """A line for each row of a <table>. A merged cell's text stands in each place that it covers."""
    hanging: dict[int, tuple[str, int]] = {}
    rows = _html_rows(table)
    for at, row in enumerate(rows):
        if stacked := _stacked_rows(row):
            yield from stacked
            continue
        placed = {column: text for column, (text, until) in hanging.items() if at < until}
        is_merged = bool(whole_range(placed.get(0, "")))
        above, column = set(placed), 0
        for cell in row:
            while column in placed:
                column += 1
            text = cell_text(_inner_text(cell))
            for covered in range(column, min(column + max(_number_attribute(cell, "colspan"), 1), _WIDEST)):
                placed[covered] = text
                hanging[covered] = (text, at + (_number_attribute(cell, "rowspan") or len(rows)))
        cells = tuple(placed.get(column, "") for column in range(max(placed, default=0) + 1))
        if is_merged:
            own = tuple("" if column in above else text for column, text in enumerate(cells))
            yield SourceLine(0, own, kind="merged", edge="closed")
        elif len(row) == 1 and not above:
            yield SourceLine(0, cells[:1], edge="closed")
        else:
            is_header = all(cell.tag == "th" for cell in row)
            yield SourceLine(0, cells, kind="header" if is_header else "", edge="closed")


def _stacked_rows(row: list[LexborNode]) -> list[SourceLine]:
    """The rows that share one <tr>, with a line break between them in every cell."""
    if len(row) < 2 or not row[0].css_first("br, p"):
        return []
    columns = [list(filter(None, map(cell_text, _inner_text(cell, "\f").split("\f")))) for cell in row]
    if not is_chain([whole_range(text) for text in columns[0]]) or len({len(each) for each in columns if each}) > 1:
        return []
    return [SourceLine(0, cells, edge="closed") for cells in zip_longest(*columns, fillvalue="")]


def _leaf_text(node: LexborNode) -> str:
    if node.tag == "img":
        return f" {node.attrs.get('alt') or ''} "
    text = node.text()
    # A raised 1 after "2 hits" or "6" must not become part of the number.
    if node.tag == "sup" and (mark := re.fullmatch(r"\W*((?:note )?[0-9]{1,2}|[a-zA-Z])\W*", text)):
        return f" [{mark[1].removeprefix('note ')}] "
    return text


def _inner_text(top: LexborNode, line_break: str = " ") -> str:
    pieces, waiting = [], list[LexborNode | str]([top])
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node.is_text_node or node.tag in ("sup", "img"):
            pieces.append(_leaf_text(node))
        else:
            space = line_break if node.tag in _BREAKS | _PARAGRAPHS | _HEADINGS else ""
            waiting += [space, *reversed(list(node.iter(include_text=True))), space]
    return "".join(pieces)
