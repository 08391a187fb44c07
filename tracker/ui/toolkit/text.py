"""Lines of styled text, and their colours. Nothing is ever parsed as markup, so a user's text stays text."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.style import Style


class Key(NamedTuple):
    name: str
    is_on_the_board: bool = False
    """It is drawn in a pane, and would mean something else to a prompt or menu that is open over that."""


class Spot(NamedTuple):
    """A place on a page, which only that page's mode understands."""

    row: int
    column: int | None = None


Target = int | Key | Spot
"""What a click on a span means: an aircraft, a key to press, or a place on the page that is open."""


class Span(NamedTuple):
    text: str
    style: str = ""
    """Names that `style_of` knows, with spaces between."""
    target: Target | None = None


Line = list[Span]


def with_target(line: Line, target: Target) -> Line:
    return [Span(span.text, span.style, target) for span in line]


def target_at(line: Line, x: int) -> Target | None:
    for span in line:
        x -= cell_len(span.text)
        if x < 0:
            return span.target
    return None


def width_of(line: Line) -> int:
    return cell_len("".join([span.text for span in line]))


def fit(line: Line, width: int, style: str = "") -> Line:
    """Exactly that wide: padded, or cut with an ellipsis."""
    spare = width - width_of(line)
    if spare >= 0:
        return [*line, Span(" " * spare, style)] if spare else line
    fitted, room = Line(), width - 1
    for span in line:
        if cell_len(span.text) > room:
            return [*fitted, span._replace(text=set_cell_size(span.text, room) + "…")] if width > 0 else []
        fitted.append(span)
        room -= cell_len(span.text)
    return fitted


def cut(text: str, width: int) -> str:
    return "".join(span.text for span in fit([Span(text)], width))


def spread(left: Line, right: Line, width: int, style: str = "") -> Line:
    return fit([*fit(left, max(width - width_of(right), 0), style), *right], width)


def restyled(line: Line, style: str) -> Line:
    return [Span(span.text, f"{span.style} {style}", span.target) for span in line]


def tinted(line: Line) -> Line:
    """On the bars' colour, which goes under any background that a span has already."""
    return [Span(span.text, f"bar {span.style}", span.target) for span in line]


def wrap(line: Line, width: int, hang: int = 0) -> list[Line]:
    if width_of(line) <= width:
        return [line]
    return [list(each) for each in _broken(tuple(line), width, hang)]


@lru_cache(maxsize=256)
def _broken(line: tuple[Span, ...], width: int, hang: int) -> list[Line]:
    hang = min(hang, width // 2)
    lines: list[Line] = [[]]
    used = 0
    for span in line:
        for word in re.findall(r"\S+|\s+", span.text):
            for piece in [word] if cell_len(word) <= width - hang else chop_cells(word, max(width - hang, 2)):
                if used + cell_len(piece) > width:
                    lines.append([Span(" " * hang)])
                    used = hang
                if not (piece.isspace() and len(lines) > 1 and used == hang):
                    lines[-1].append(Span(piece, span.style, span.target))
                    used += cell_len(piece)
    return lines if len(lines[-1]) > 1 else lines[:-1]


def clipped(lines: list[Line], width: int, room: int) -> list[Line]:
    """With an ellipsis at the end if some did not fit."""
    if len(lines) <= room or room < 1:
        return lines[: max(room, 0)]
    last = [*lines[room - 1], Span(" …", "dim")]
    return [*lines[: room - 1], fit(last, min(width_of(last), width))]


def quotation(text: str, width: int, room: int) -> list[Line]:
    """The words that a question is about, and an empty line after them."""
    return [*clipped(wrap([Span(f" {text}", "italic")], width, 1), width, room), []] if text else []


def flow(items: Iterable[Line], width: int, gap: str = "  ", *, room: int = 1_000) -> list[Line]:
    """Items side by side, on as few lines as they fit on. Only one too wide for a line is broken."""
    lines: list[Line] = []
    used = 0
    for item in items:
        used += len(gap) + width_of(item)
        if lines and used <= width:
            lines[-1] = [*lines[-1], Span(gap, "dim"), *item]
        else:
            lines += wrap(item, width, 1)
            used = width_of(lines[-1]) if lines else 0
        if len(lines) > room:
            break
    return clipped(lines, width, room)


def two_columns(lines: list[Line], width: int) -> list[Line]:
    half = (len(lines) + 1) // 2
    return [fit(left, width // 2) + right for left, right in zip(lines[:half], [*lines[half:], []], strict=False)]


def window(count: int, keep: int, room: int) -> range:
    """Which of `count` rows to show so that row `keep` is among them."""
    first = min(max(keep - room // 2, 0), max(count - room, 0))
    return range(first, min(first + room, count))


def frame(
    title: str, lines: Sequence[Line], width: int, height: int, *, foot: str | Line = "", lit: bool = False
) -> list[Line]:
    border, inner = "accent" if lit else "border", width - 2

    def edge(corners: str, text: str | Line, style: str, at_right: bool) -> Line:
        label = [Span(f" {text} ", style)] if isinstance(text, str) else [Span(" "), *text, Span(" ")]
        label = fit(label, min(width_of(label), inner - 1)) if text else []
        rule = "─" * (inner - width_of(label) - 1)
        before, after = (rule, "─") if at_right else ("─", rule)
        return [Span(corners[0] + before, border), *label, Span(after + corners[1], border)]

    side = Span("│", border)
    rows = [[side, *fit(lines[at] if at < len(lines) else [], inner), side] for at in range(height - 2)]
    return [edge("╭╮", title, "title", False), *rows, edge("╰╯", foot, "dim", True)]


def boxes(crossed: int, count: int, style: str = "bad") -> Line:
    return [Span("■" * crossed, style), Span("□" * (count - crossed), "dim")]


# Colour only repeats a symbol or a word. Text keeps a contrast of 4.5:1 on every background, in 256 colours too.
_COLOURS = {
    "dark": {
        "paper": "#14181d", "ink": "#dde2e8", "dim": "#9ba5b1", "border": "#46515e", "bar": "#262b33",
        "accent": "#7fb4e8", "good": "#7ccb9a", "warn": "#edc063", "bad": "#ff8577", "chosen": "#222f5e",
    },
    "light": {
        "paper": "#faf8f2", "ink": "#20262e", "dim": "#565c64", "border": "#a9b0b8", "bar": "#e1e4e6",
        "accent": "#1f4f8c", "good": "#17622c", "warn": "#704a00", "bad": "#a82418", "chosen": "#cfe0f2",
    },
}  # fmt: skip


@cache
def style_of(theme: str, names: str) -> Style:
    colours = _COLOURS[theme]
    named = {
        "title": Style(color=colours["accent"], bold=True),
        "key": Style(color=colours["accent"], bold=True),
        "bold": Style(bold=True),
        "italic": Style(italic=True),
        "strike": Style(strike=True),
        "cursor": Style(reverse=True),
        "bar": Style(bgcolor=colours["bar"]),
        "chosen": Style(bgcolor=colours["chosen"], bold=True),
        "code": Style(color="#000000", bgcolor="#ffffff"),
        "code-dark": Style(color="#ffffff", bgcolor="#000000"),
        "typed": Style(color=colours["paper"], bgcolor=colours["warn"], bold=True),
        "alarm": Style(color=colours["paper"], bgcolor=colours["bad"], bold=True),
    }
    base = Style(color=colours["ink"], bgcolor=colours["paper"])
    return Style.combine([base, *(named.get(name) or Style(color=colours[name]) for name in names.split())])
