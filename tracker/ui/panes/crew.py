"""An aircraft's crew, and what each man's gun can do."""

from math import ceil

from tracker.engine.status import FIRED, JAMMED
from tracker.journal.view import View
from tracker.model.state import Aircraft, Crewman
from tracker.model.text import sentence_case
from tracker.ui.toolkit.mode import Page
from tracker.ui.toolkit.text import Line, Span, boxes, cut, fit
from tracker.views import describe
from tracker.views.describe import GunState

_SHORT_SEATS = {
    "navigator": "Navig.",
    "bombardier": "Bombard",
    "top-turret": "Top",
    "left-waist": "L waist",
    "right-waist": "R waist",
}
_MARKS = {
    "gun": Span("•", "good"),
    "fired": Span("✓", "dim"),
    JAMMED: Span("J", "warn bold"),
    "silent": Span("~", "warn bold"),
}
"""Of a man with several guns, the first of these that fits any of them is shown."""
_ROOMY = 30


def page(view: View, aircraft: Aircraft, width: int, height: int) -> Page:
    guns, crew = describe.guns(view.rules, view.state, aircraft), aircraft.crew
    columns = 1 if len(crew) <= max(height - 14, 5) else 2
    men = [
        _crewman(aircraft, at, man, [gun for gun in guns if gun.seat == man.seat], width // columns)
        for at, man in enumerate(crew, 1)
    ]
    rows = ceil(len(men) / columns)
    lines = [[span for man in men[row::rows] for span in man] for row in range(rows)]
    lines += [[Span(f" {sentence_case(gun.name)} "), *_in_words([gun])] for gun in guns if not gun.seat]
    shown = {span for man in men for span in man}
    legend = " ".join(f"{mark.text}{state}" for state, mark in _MARKS.items() if mark in shown)
    return Page(f"{aircraft.title} · crew", lines, legend)


def _state(gun: GunState) -> str:
    if gun.can_fire:
        return "gun"
    if gun.why_not == FIRED:
        return "fired"
    return JAMMED if gun.why_not == JAMMED else "silent"


def _in_words(guns: list[GunState]) -> Line:
    line = []
    for gun in guns:
        state = _state(gun)
        text = f"{gun.dice or 'gun'} " + ("" if gun.can_fire else f"{state} ")
        if gun.can_fire and gun.ammunition is not None:
            text += f"x{gun.ammunition} "
        line.append(Span(text, _MARKS[state].style))
    return line


def _crewman(aircraft: Aircraft, at: int, man: Crewman, guns: list[GunState], width: int) -> Line:
    state, count, is_roomy = aircraft.state_of(man), aircraft.sheet.crew_boxes, width > _ROOMY
    name = sentence_case(man.seat.replace("-", " ") if is_roomy else _SHORT_SEATS.get(man.seat, man.seat))
    marks = [Span("✗" * count, "bad")] if state == "dead" else boxes(man.hits, count)
    if state == "panicked":
        marks = [Span("(", "warn bold"), *marks, Span(")", "warn bold")]
    else:
        marks = [Span("*" if man.came_from and not is_roomy else " ", "dim"), *marks, Span(" " if is_roomy else "")]
    longest = max(len(each.seat) for each in aircraft.crew) if is_roomy else width - count - 7
    line = [
        Span(f"{at:>2} ", "dim"),
        Span(cut(name, max(min(longest, 12), 2)), "dim" if state == "dead" else ""),
        *marks,
    ]
    if not is_roomy:
        states = set(map(_state, guns))
        return fit([*line, *[mark for each, mark in _MARKS.items() if each in states][:1]], width)
    if state != "ok":
        line.append(Span(f"{state} ", "warn"))
    line += _in_words(guns)
    if man.came_from:
        line.append(Span(f"from {man.came_from}", "warn"))
    return fit(line, width)
