"""The aircraft in hand: its crew, and its boxes, engines and fire."""

from collections.abc import Collection

from tracker.journal.view import View
from tracker.model.state import Aircraft
from tracker.model.text import sentence_case
from tracker.ui.panes import crew
from tracker.ui.panes.symbols import gauge
from tracker.ui.toolkit.mode import Page
from tracker.ui.toolkit.text import Line, Span, boxes, flow, frame, spread, width_of, wrap
from tracker.views import describe
from tracker.views.hazard_odds import HazardOdds

_MOST_BOXES = 8


def panes(view: View, aircraft: Aircraft, odds: HazardOdds, width: int, height: int) -> list[Line]:
    inner, book, sheet = width - 2, view.rules.book, aircraft.sheet
    lines = _gauges(view, aircraft, inner) + troubles(
        view, aircraft, odds, inner, advice=inner > 40 or len(sheet.crew) < 6
    )
    counted = [name for name, mark in book.marks_in_use.items() if mark.needed_by(sheet.role) > 1]
    lines += tallies(view, aircraft, counted if inner > 40 else (), inner)
    lower = Page("Engines and fire", lines, "stand-in figures: S" if sheet.stand_in else "")
    return stacked(crew.page(view, aircraft, inner, height), lower, width, height)


def stacked(upper: Page, lower: Page, width: int, height: int) -> list[Line]:
    upper_height = min(max(len(upper.lines), 1) + 2, height - 6)
    foot = "more: i" if len(lower.lines) > height - upper_height - 2 else lower.foot
    return [
        *frame(upper.title, upper.lines, width, upper_height, foot=upper.foot),
        *frame(lower.title, lower.lines, width, height - upper_height, foot=foot),
    ]


def troubles(view: View, aircraft: Aircraft, hazard_odds: HazardOdds, width: int, *, advice: bool) -> list[Line]:
    """Its conditions, and what else its player has to be told."""
    rules, state = view.rules, view.state
    told = describe.conditions(rules, state, aircraft, advice=advice)
    items, hazards = [], rules.hazards_on(state, aircraft)
    for name, text in told.items():
        if name in hazards:
            held = aircraft.conditions.get(name)
            if held and held.since and held.until is None:
                text = f"{rules.book.conditions[name].wording(name).upper()} since turn {held.since}"
            if name == hazards[-1] and (chance := hazard_odds.of(aircraft)):
                text += f" · {chance}" if len(hazards) == 1 else f" · together {chance}"
        elif name == "lost" and aircraft.losses[-1].by is not None:
            text += f", kill to {aircraft.losses[-1].by}"
        tone = rules.tone_of(name)
        items.append([Span(sentence_case(text), "bad bold" if tone == "bad" else tone)])
    items += [[Span(sentence_case(text), "accent")] for text in view.display.notes(state, aircraft)]
    items += [[Span(f"! {text}", "warn")] for text in aircraft.pinned]
    return flow(items, width, " · ") if width < 40 else [line for item in items for line in wrap(item, width, 1)]


def tallies(view: View, aircraft: Aircraft, always: Collection[str], width: int) -> list[Line]:
    """Its marks, parts, counters, kills and player. The marks in `always` are shown even if it has none."""
    rules, state, sheet, marks = view.rules, view.state, aircraft.sheet, []
    for name, mark in rules.book.marks.items():
        count, needed = aircraft.marks.get(name, 0), mark.needed_by(sheet.role)
        if count or name in always:
            marks.append([Span(f"{sentence_case(mark.text or name)} ", "dim"), *boxes(count, max(needed, count))])
    for track in describe.parts(rules, aircraft):
        marks.append([Span(f"{sentence_case(track.label)} ", "dim"), *_track(track, f"{track.crossed}/{track.boxes}")])
    for track in describe.counters(rules, aircraft):
        left = f"{track.boxes - track.crossed} left"
        marks.append([Span(f"{sentence_case(track.label)} ", "dim"), *_track(track, left)])
    kills = [str(loss.victim) for loss in state.kills_of(aircraft)]
    extras = {"Shot down: ": ", ".join(kills), "Player ": state.player_of(aircraft)}
    return flow([*marks, *([Span(label, "dim"), Span(text)] for label, text in extras.items() if text)], width)


def _track(track: describe.Boxes, in_figures: str) -> Line:
    if track.boxes > _MOST_BOXES:
        return [Span(in_figures, "bad" if track.crossed == track.boxes else "")]
    return boxes(track.crossed, track.boxes)


def _gauges(view: View, aircraft: Aircraft, width: int) -> list[Line]:
    rules, state, sheet = view.rules, view.state, aircraft.sheet
    altitude = view.display.altitude_of(state, aircraft)
    figures = [
        Span(f"{aircraft.hits}/{sheet.boxes}", "bold"),
        Span(f" {rules.altitude_name(altitude)}" if altitude else "", "accent"),
    ]
    cells = width - width_of(figures) - 1
    engines = [Span({0: "", 1: "Engine"}.get(sheet.engines, "Engines"), "dim")]
    for engine in range(1, sheet.engines + 1):
        is_out = engine in aircraft.engines_out
        engines.append(Span(f" {engine}{'✗' if is_out else '●'}", "bad" if is_out else "good"))
    speed = rules.status.speed(aircraft, state.turn)
    pace = [Span("speed ", "dim"), Span(str(speed), "bold" if speed == sheet.speed else "warn bold")]
    return [
        spread(gauge(aircraft, cells), figures, width),
        *flow([engines, pace], width, "   "),
    ]
