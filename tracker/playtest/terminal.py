"""A playtest's answer as lines of text, for the command line and the screen."""

from collections.abc import Iterator
from math import ceil, floor

from rich.cells import cell_len

from tracker.playtest.assumptions import passes_text
from tracker.playtest.findings import Findings, Series

Piece = tuple[str, str]
"""Some text, and the name of its style."""
Line = list[Piece]
_Column = list[Line]
"""Its heading, and then a cell for each number of passes."""
_GAP, _LONGEST_HEADING = 2, 24
_LEAST_BAR, _MOST_BAR = 15, 61


def answer_lines(findings: Findings, width: int, passes: int | None = None) -> list[Line]:
    """The tables fit the width, and sentences are left for the caller to wrap. `passes` are those told in detail."""
    chosen = findings.in_detail(passes)
    first: _Column = [
        [("Passes", "dim")],
        *([(f"{'▶' if at == chosen else ' '}{at:>3}", "bold")] for at in findings.passes),
    ]
    spreads = [_column(heading, cells) for heading, cells in findings.spread_texts.items()]
    return [
        [(findings.curve_title, "title")],
        *_table(first, _curve(findings, width - _width(first)), width),
        *([(text, "bold")] for text in (findings.reading, findings.advice(chosen)) if text),
        [],
        [("On average, and where nine fights in ten fall", "title")],
        *_table(first, spreads, width),
        *([(note, "dim")] for note in findings.spread_notes),
        [],
        [(f"What did the killing, in {passes_text(chosen)}", "title")],
        *(
            [[(f"{heading}: ", "bold"), (told, "")] for heading, told in findings.killing(chosen)]
            or [[("Nothing was lost.", "")]]
        ),
        [],
        [("What was assumed", "title")],
        *([(sentence, "")] for sentence in findings.method),
    ]


def _curve(findings: Findings, width: int) -> list[_Column]:
    """Of two sides that share the wins, one bar tells both."""
    columns = [_column(*each) for each in findings.curve_columns]
    figures, others = columns[: len(findings.series)], columns[len(findings.series) :]
    has_one_bar = findings.has_winners and len(figures) == 2
    room = width - sum(_GAP + _width(each) for each in (*figures[:2], *others))
    size = min(max(room // (1 if has_one_bar else 2) - _GAP, _LEAST_BAR), _MOST_BAR)
    # An odd size gives the half-way mark a cell of its own.
    bars = [_bars(findings, each, size - 1 + size % 2) for each in findings.series]
    if has_one_bar:
        return [figures[0], bars[0], figures[1], *others]
    return [_joined(figure, bar) for figure, bar in zip(figures, bars, strict=True)] + others


def _bars(findings: Findings, series: Series, size: int) -> _Column:
    """Solid as far as the interval, and shaded across it."""
    top, half = findings.top, size // 2
    scale = f"{'0':<{half - 1}}{'50%':<{size - half - 3}}100%" if findings.has_winners else f"0{top:>{size - 1}}"
    ground = "·" * half + ("│" if findings.has_winners else "·") + "·" * half
    column: _Column = [[(scale, "dim")]]
    for estimate in series.estimates.values():
        solid = min(max(floor(estimate.low / top * size), 0), size - 1)
        shaded = min(max(ceil(estimate.high / top * size), solid + 1), size)
        column.append([("█" * solid + "▒" * (shaded - solid), "accent"), (ground[shaded:], "dim")])
    return column


def _column(heading: str, cells: dict[int, str]) -> _Column:
    heading = heading if len(heading) <= _LONGEST_HEADING else f"{heading[:10]}…{heading[11 - _LONGEST_HEADING :]}"
    return [[(heading, "dim")], *([(text, "")] for text in cells.values())]


def _cells_of(line: Line) -> int:
    return sum(cell_len(text) for text, _ in line)


def _width(column: _Column) -> int:
    return max(map(_cells_of, column))


def _joined(left: _Column, right: _Column) -> _Column:
    room = _width(left) + _GAP
    return [[*one, (" " * (room - _cells_of(one)), ""), *other] for one, other in zip(left, right, strict=True)]


def _table(first: _Column, columns: list[_Column], width: int) -> Iterator[Line]:
    """Columns that do not fit go into another table below, which has the `first` too."""
    table = first
    for column in columns:
        if table is not first and _width(table) + _GAP + _width(column) > width:
            yield from table
            table = first
        table = _joined(table, column)
    yield from table
