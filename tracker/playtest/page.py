"""A playtest's answer as a web page, with its curve as a chart."""

from collections import Counter
from math import ceil
from pathlib import Path
from typing import NamedTuple

from tracker.files.disk import write_whole
from tracker.model.errors import Refusal
from tracker.playtest.assumptions import passes_text
from tracker.playtest.findings import Findings, Series
from tracker.playtest.plan import Playtest
from tracker.playtest.tally import Spread
from tracker.reports.charts import Bars
from tracker.reports.export import page, require_free

_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 465, 15, 255
"""The plot's edges, in the drawing's own units."""
_MOST_BARS, _MOST_LABELS = 8, 16
_HALF_A_BAND = 6


class _Plot(NamedTuple):
    findings: Findings

    def x(self, passes: int) -> float:
        first, last = self.findings.passes[0], self.findings.passes[-1]
        across = (passes - first) / (last - first) if last > first else 0.5
        return round(_LEFT + 2 * _HALF_A_BAND + across * (_RIGHT - _LEFT - 4 * _HALF_A_BAND), 1)

    def y(self, value: float) -> float:
        return round(_BOTTOM - max(value, 0) / self.findings.top * (_BOTTOM - _TOP), 1)

    def line(self, series: Series) -> str:
        return " ".join(f"{self.x(at)},{self.y(each.value)}" for at, each in series.estimates.items())

    def band(self, series: Series) -> str:
        """The outline of the interval. That of a lone point is given some width."""
        sides = (0,) if len(series.estimates) > 1 else (-_HALF_A_BAND, _HALF_A_BAND)
        points = [(self.x(at) + side, each) for at, each in series.estimates.items() for side in sides]
        edge = [*((x, each.high) for x, each in points), *((x, each.low) for x, each in reversed(points))]
        return " ".join(f"{x},{self.y(value)}" for x, value in edge)

    @property
    def levels(self) -> dict[float, str]:
        top = self.findings.top
        if self.findings.has_winners:
            return {self.y(quarter / 4): f"{quarter * 25}%" for quarter in range(5)}
        return {self.y(level): str(level) for level in range(0, int(top) + 1, ceil(top / 5))}

    @property
    def labelled_passes(self) -> list[int]:
        return self.findings.passes[:: ceil(len(self.findings.passes) / _MOST_LABELS)]


def _histogram(title: str, spread: Spread) -> Bars:
    """Each bar is labelled by where it starts."""
    low, high = min(spread.counts), max(spread.counts)
    width, fights = ceil((high - low + 1) / _MOST_BARS), Counter[int]()
    for value, count in spread.counts.items():
        fights[value // width] += count
    return Bars(title, {str(at * width): fights[at] for at in range(low // width, high // width + 1)})


def require_a_page(out: Path, *, overwrite: bool) -> None:
    if out.suffix.lower() != ".html":
        raise Refusal("A playtest's chart is a web page: give a name that ends in .html.")
    if not out.parent.is_dir():
        raise Refusal(f"There is no folder {out.parent}.")
    require_free(out, overwrite)


def playtest_page(playtest: Playtest, passes: int | None = None) -> str:
    findings, source = Findings(playtest), playtest.subject.rules.book.source
    chosen = findings.in_detail(passes)
    return page(
        "playtest.html",
        title=playtest.subject.title,
        findings=findings,
        plot=_Plot(findings),
        edges=(_LEFT, _RIGHT, _BOTTOM),
        chosen=chosen,
        in_detail=passes_text(chosen),
        histograms=[_histogram(title, each[chosen]) for title, each in findings.spreads.items()],
        sources=[source] if source else [],
    )


def write_page(html: str, out: Path, *, overwrite: bool) -> None:
    require_a_page(out, overwrite=overwrite)
    write_whole(out, html.encode(), overwrite=overwrite)
