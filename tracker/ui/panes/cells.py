"""One aircraft in a roster: a few characters, a tile of two lines, or a line of its own."""

from collections.abc import Sequence
from math import ceil

from rich.cells import cell_len

from tracker.journal.view import View
from tracker.model.state import Aircraft
from tracker.ui.panes.symbols import bar, clickable, hits_tone, kept_while_unchanged, sign_spans, signs_of, tone_of
from tracker.ui.toolkit.text import Line, Span, cut, fit, restyled, spread, width_of
from tracker.views import describe
from tracker.views.signs import Sign

_DAMAGE = " ▁▂▃▄▅▆▇█"
_WITH_HEIGHT = 10
_LONGEST_TITLE, _BESIDE_A_TITLE = 24, 21
WITH_WORDS = 60
"""A line wider than this has its restrictions in words."""


def _stand(view: View, aircraft: Aircraft, chosen: Sequence[int]) -> Line:
    style = "bold" if view.rules.is_active(view.state, aircraft) else "dim"
    return [Span(">" if aircraft.number in chosen else " ", "key"), Span(str(aircraft.number), style)]


def _height(view: View, aircraft: Aircraft) -> str:
    altitude = view.display.altitude_of(view.state, aircraft)
    is_gone = "lost" in aircraft.conditions or (aircraft.altitude and not view.rules.in_play(view.state, aircraft))
    return view.rules.altitude_name(altitude) if altitude and not is_gone else ""


def _count(aircraft: Aircraft) -> Span:
    return Span(f"{aircraft.hits}/{aircraft.sheet.boxes}", hits_tone(aircraft) if aircraft.hits else "dim")


@kept_while_unchanged
def cell(view: View, aircraft: Aircraft, chosen: Sequence[int], width: int) -> tuple[Line, list[Sign]]:
    """With the signs that it had room for."""
    line = _stand(view, aircraft, chosen)
    if width >= _WITH_HEIGHT and (height := _height(view, aircraft)):
        line.append(Span(f" {height}", "accent"))
    if aircraft.hits and view.rules.is_active(view.state, aircraft):
        line.append(Span(_DAMAGE[ceil(8 * aircraft.hits / aircraft.sheet.boxes)], hits_tone(aircraft)))
    shown = signs_of(view, aircraft, width - width_of(line))
    return clickable(fit(line + sign_spans(shown), width), aircraft.number, chosen), shown


@kept_while_unchanged
def tile(view: View, aircraft: Aircraft, chosen: Sequence[int], width: int) -> tuple[list[Line], list[Sign]]:
    """Above, its number, height and signs. Below, its name or a bar, and its hits."""
    inner, upper = width - 1, _stand(view, aircraft, chosen)
    if height := _height(view, aircraft):
        upper.append(Span(f" {height}", "accent"))
    shown = signs_of(view, aircraft, inner - width_of(upper) - 1)
    upper += [Span(" "), *sign_spans(shown)]
    if not view.rules.is_active(view.state, aircraft):
        lower = [Span(f" {aircraft.name}", "dim")]
    elif aircraft.name:
        name, count = Span(f" {aircraft.name}", "dim"), _count(aircraft)
        if width_of([name, count]) >= inner:
            count = count._replace(text=str(aircraft.hits or ""))
        lower = spread([name], [Span(" "), count] if count.text else [], inner)
    else:
        figures = len(f"{aircraft.sheet.boxes}") * 2 + 1
        lower = spread([Span(" "), *bar(aircraft, max(inner - max(figures, 5) - 2, 2))], [_count(aircraft)], inner)
    lines = [clickable(fit(line, inner), aircraft.number, chosen) for line in (upper, lower)]
    return [[Span("│", "border"), *line] for line in lines], shown


def listed(view: View, several: Sequence[Aircraft], chosen: Sequence[int], width: int) -> list[Line]:
    """A line each, in columns."""
    longest = max((cell_len(_title(each)) for each in several), default=0)
    title_width = min(longest, _LONGEST_TITLE, width - _BESIDE_A_TITLE)
    return [_line(view, each, chosen, title_width, width) for each in several]


def _title(aircraft: Aircraft) -> str:
    return f"{aircraft.label} {aircraft.name}".rstrip()


def _line(view: View, aircraft: Aircraft, chosen: Sequence[int], title_width: int, width: int) -> Line:
    is_wide = width > WITH_WORDS
    count = _count(aircraft) if aircraft.sheet.boxes else Span("")
    line = [
        Span(f"{'>' if aircraft.number in chosen else ' '}{aircraft.number:>3} ", "bold"),
        Span(cut(_title(aircraft), title_width) + " "),
        *(bar(aircraft, 8) if is_wide else []),
        count._replace(text=f"{count.text:>6} "),
        Span(f"{_height(view, aircraft):<3}", "accent"),
    ]
    if is_wide:
        line.append(Span(", ".join(describe.restrictions(view.rules, view.state, aircraft)), tone_of(view, aircraft)))
    else:
        line += sign_spans(signs_of(view, aircraft, width - width_of(line)))
    if not view.rules.is_active(view.state, aircraft):
        line[:-1] = restyled(line[:-1], "dim")
    return clickable(fit(line, width), aircraft.number, chosen)
