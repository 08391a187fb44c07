"""Text as lines of cells, without the marks of Markdown and wikis."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from attrs import evolve

from tracker.files.spreadsheets import cell_text
from tracker.importer.lines import SourceLine
from tracker.importer.ranges import whole_range

_LONGEST_CELL = 12
_TAGS = "b|i|u|em|strong|pre|code|span|font|small|center|p|div|a|img|sub|ref|nowiki|details|summary"
_MARKS = re.compile(rf"\*\*(?=\S)(.+?)\*\*|__(?=[^\s_])(.+?)__|'{{2,}}|`|</?(?:{_TAGS})(?: [^<>]*)?/?>|\[/?[biu]\]")
_LINKS = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|!?\[([^\[\]]*)\]\([^()]*\)")
_EMPHASIS = re.compile(r"(?<![\w*)\\])([*_])(?=[\w(])([^*_]+)(?<=\S)\1(?![\w*])")
_HEADING = re.compile(r"#{1,6} +([^\s|].*?)[ #]*|={2,6} *([^=]+?) *={2,6}|(?:Table)?: (\w.*)")
_BULLET = re.compile(r"(?:[-*–+] +|[•·▪●○] *)+")
_RULE = re.compile(r"[\s|:+]*[-=]{3,}[-=\s|:+]*|\s*\|[-:| ]*-[-:| ]*")
_WIKI_ATTRIBUTES = re.compile(r"""^\s*(?:[\w-]+ *= *(?:"[^"]*"|'[^']*'|[^\s|]+)\s*)+\|""")


def plain(cell: str) -> str:
    cell = re.sub(r"<br ?/?>|\\\\(?=\s|$)", " ", cell)
    cell = re.sub(r"<sup>\(?(\w{1,2})\)?</sup>|\[\^(\w+)\]", lambda mark: f" [{mark[1] or mark[2]}]", cell)
    for marks in (_LINKS, _MARKS, _MARKS):
        cell = marks.sub(lambda found: found[1] or found[2] or "", cell)
    cell = re.sub(r"\\([|*+.<>_#\[\]-])", r"\1", _EMPHASIS.sub(r"\2", cell))
    return cell_text(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), cell))


def text_lines(text: str) -> list[SourceLine]:
    """Empty lines are kept, and the rules that are drawn inside a grid are not."""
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
        line = text_line(number, written)
        if is_starred and line.kind == "bullet" and written.lstrip().startswith("* "):
            line = evolve(line, cells=(f"* {line.text}",), kind="")
        is_starred = is_starred or any(cell.endswith("*") for cell in line.cells)
        lines.append(line)
    return _with_broken_cells_mended(lines)


def _with_broken_cells_mended(lines: list[SourceLine]) -> list[SourceLine]:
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


def text_line(number: int, written: str) -> SourceLine:
    written = re.sub(r"^(?:> )+(?![0-9])", "", written)
    bare = written.strip()
    if heading := _HEADING.fullmatch(bare):
        return SourceLine(number, (plain(heading[1] or heading[2] or heading[3]),), kind="heading")
    # A link's own bar divides no cells.
    bare = _LINKS.sub(lambda link: link[1] or link[2] or "", bare)
    cells = re.split(r"(?<!\\)[|│║┃^]" if bare.startswith("^") else r"(?<!\\)[|│║┃]", bare)
    if len(cells) > 1:
        is_closed = not cells[-1]
        cells = cells[0 if cells[0] else 1 : -1 if is_closed else None] or [""]
        return SourceLine(number, tuple(map(plain, cells)), edge="closed" if is_closed else "open", spaced=written)
    if "\t" in bare and not _BULLET.fullmatch(bare.split("\t")[0] + " "):
        return SourceLine(number, tuple(map(plain, written.split("\t"))), edge="open", spaced=written.expandtabs())
    text, spaced = plain(bare), written.expandtabs().rstrip()
    if (bullet := _BULLET.match(text)) and text[bullet.end() :] and not bare.startswith("\\"):
        return SourceLine(number, (text[bullet.end() :],), kind="bullet", spaced=spaced)
    return SourceLine(number, (text,), spaced=spaced)


def wiki_as_html(text: str) -> str:
    """MediaWiki's tables are HTML's in other marks, merged cells and all."""
    return "".join(_wiki_line(line.strip()) for line in text.split("\n"))


def _wiki_line(line: str) -> str:
    line = _LINKS.sub(lambda link: link[1] or link[2] or "", line)
    for mark, tag in (("{|", "<table>"), ("|}", "</table>"), ("|-", "<tr>")):
        if line.startswith(mark):
            return tag
    if line.startswith("|+"):
        return f"<caption>{html.escape(plain(line[2:].split('|')[-1]))}</caption>"
    if line.startswith(("|", "!")):
        return "".join(_wiki_cells(line))
    read = text_line(0, line)
    tag = "h2" if read.kind == "heading" else "p"
    return f"<{tag}>{html.escape(read.text)}</{tag}>"


def _wiki_cells(line: str) -> Iterator[str]:
    for cell in re.split(r"\|\||!!", line[1:]):
        attributes = _WIKI_ATTRIBUTES.match(cell)
        spans = re.findall(r"(?:row|col)span *= *\"?[0-9]+", attributes[0]) if attributes else []
        tag = " ".join(["th" if line[0] == "!" else "td", *(span.replace('"', "") for span in spans)])
        yield f"<{tag}>{html.escape(plain(_WIKI_ATTRIBUTES.sub('', cell)))}"
