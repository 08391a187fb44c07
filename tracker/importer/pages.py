"""A saved web page as lines of cells, numbered as they come."""

import re

from attrs import evolve
from selectolax.lexbor import LexborHTMLParser, LexborNode

from tracker.files.spreadsheets import cell_text
from tracker.importer.elements import (
    BREAKS,
    HEADINGS,
    PARAGRAPHS,
    children,
    grid_lines,
    holds_data,
    inline,
    number_in,
    piece,
)
from tracker.importer.lines import SourceLine
from tracker.importer.markup import text_line, text_lines
from tracker.importer.ranges import leading_ranges
from tracker.model import limits
from tracker.model.errors import Refusal

_UNSEEN = "script, style, noscript, template, svg, select, button, [hidden]"
_FURNITURE = (
    "nav, [role=navigation], [role=contentinfo], .headerlink, #toc",
    # MediaWiki and DokuWiki
    ".mw-editsection, .mw-cite-backlink, .sortkey, .infobox, .navbox, .printfooter, #catlinks, #dw__toc, .docInfo",
    # WordPress, Blogger and phpBB
    "#wp-calendar, .widget_archive, .BlogArchive, .post-footer, .postprofile, .postbody .signature, .codebox > p",
    # The numbers and letters around a Google sheet
    ".row-headers-background, .column-headers-background, .waffle .row-header, .freezebar-cell",
)
_DEEPEST = 200


def page_lines(page: str) -> list[SourceLine]:
    tree = LexborHTMLParser(page)
    hidden = [node for node in tree.css("[style]") if re.search(r"display: *none", node.attrs.sget("style"))]
    for node in (*tree.css(", ".join((_UNSEEN, *_FURNITURE))), *hidden):
        node.decompose(recursive=False)
    walker = _PageWalker()
    if tree.body:
        walker.walk(tree.body, 0)
    walker.end_line()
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
            line = text_line(0, self.text.strip(" ").replace("\xa0", " "))
            # A page has its own lists, so a star marks a footnote.
            is_a_footnote = self.text.lstrip().startswith("* ") and not line.edge and not leading_ranges(line.text)
            self.add(evolve(line, cells=(f"* {line.text}",), kind="") if is_a_footnote else line)
        self.text = ""

    def gap(self) -> None:
        self.end_line()
        self.is_after_gap = True

    def walk(self, parent: LexborNode, depth: int) -> None:
        if depth > _DEEPEST:
            self.text += inline(parent)
            return
        number = number_in(parent, "start")
        for node in parent.iter(include_text=True):
            if node.tag in HEADINGS and not node.css_first("table"):
                self.gap()
                self.add(SourceLine(0, (cell_text(inline(node)),), kind="heading"))
            elif node.tag == "table" and holds_data(node):
                self.table(node)
            elif node.tag == "pre":
                self.gap()
                for line in text_lines(node.text()):
                    self.add(line)
            elif node.tag == "div" and node.attrs.get("class") == "fn":
                self.gap()
                self.add(SourceLine(0, (cell_text(inline(node)),)))
            elif node.tag in PARAGRAPHS:
                self.gap()
                self.walk(node, depth + 1)
                self.gap()
            elif node.tag in BREAKS:
                if node.tag == "br" and not self.text.strip():
                    self.gap()
                self.end_line()
                if node.tag == "li" and not node.css_first("table"):
                    self.text = f"{_item_mark(parent, node, number)} "
                    number += 1
                self.item_or_walk(node, depth)
                self.end_line()
            elif node.is_text_node or node.tag in ("sup", "img"):
                self.text += re.sub(r"[ \t\r\n]+", " ", piece(node))
            elif node.is_element_node and "mso-tab-count" in node.attrs.sget("style"):
                # Word writes a tab as spaces.
                self.text += "\t"
            elif node.is_element_node:
                self.walk(node, depth + 1)

    def item_or_walk(self, node: LexborNode, depth: int) -> None:
        """A list's item is one line, however many paragraphs and lists it holds."""
        if self.text:
            self.text += cell_text(inline(node))
        else:
            self.walk(node, depth + 1)

    def table(self, table: LexborNode) -> None:
        self.gap()
        for caption in children(table, "caption"):
            self.add(SourceLine(0, (cell_text(inline(caption)),), kind="heading"))
        for line in grid_lines(table):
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
    return f"{number_in(item, 'value') if 'value' in item.attrs else number}."
