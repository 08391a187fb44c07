"""How an aircraft is shown at a glance, in any roster."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any, Concatenate, ParamSpec, TypeVar

from tracker.journal.view import View
from tracker.model.state import Aircraft
from tracker.ui.toolkit.text import Line, Span, boxes, clipped, flow, restyled, wrap
from tracker.views.signs import Sign, signs

_PARKED = Sign("…", "parked")
MORE = Sign("+", "more")


def tone_of(view: View, aircraft: Aircraft) -> str:
    rules, state = view.rules, view.state
    held = rules.status.conditions(aircraft, state.turn)
    if not rules.in_play(state, aircraft):
        return next((rules.tone_of(name) for name, rule in held.items() if rule.out_of_play and rule.tone), "dim")
    tones = {rules.tone_of(name) for name in held}
    return next((tone for tone in ("bad", "warn", "good") if tone in tones), "warn")


def signs_of(view: View, aircraft: Aircraft, room: int = 99) -> list[Sign]:
    """If they do not all fit, the last says so."""
    found = signs(view.rules, view.state, aircraft)
    if any(aircraft.number in each.stands for each in view.parked):
        found = [_PARKED, *found]
    return found if len(found) <= room else [*found[: room - 1], MORE]


def symbols_of(view: View, aircraft: Aircraft) -> str:
    return "".join(sign.symbol for sign in signs_of(view, aircraft))


def sign_spans(shown: list[Sign]) -> Line:
    return [Span(sign.symbol, f"{sign.tone} bold") for sign in shown]


def hits_tone(aircraft: Aircraft) -> str:
    return "bad" if aircraft.hits * 2 >= aircraft.sheet.boxes else "warn"


def bar(aircraft: Aircraft, cells: int) -> Line:
    """The share of its boxes that are crossed. It is empty only with none, and full only with all."""
    filled = ceil(cells * aircraft.hits / aircraft.sheet.boxes)
    if aircraft.hits < aircraft.sheet.boxes:
        filled = min(filled, cells - 1)
    return [Span("━" * filled, f"{hits_tone(aircraft)} bold"), Span("─" * (cells - filled), "border")]


def gauge(aircraft: Aircraft, most_cells: int) -> Line:
    """Its boxes one for one, or a bar if they are too many to draw."""
    if aircraft.sheet.boxes > most_cells:
        return bar(aircraft, most_cells)
    return boxes(aircraft.hits, aircraft.sheet.boxes)


def clickable(line: Line, number: int, chosen: Sequence[int]) -> Line:
    return [Span(span.text, span.style, number) for span in (restyled(line, "chosen") if number in chosen else line)]


def legend(view: View, width: int, room: int, shown: list[Sign] | None = None) -> list[Line]:
    """Of the signs that are shown: by default, all that any aircraft has."""
    if shown is None:
        shown = [sign for each in view.state.roster for sign in signs_of(view, each)]
    # What plainly explains itself is the first to go when room is short.
    ranked = sorted(dict.fromkeys(shown), key=lambda sign: (sign.symbol in "✗←✓+'", sign.tone != "bad", sign.symbol))
    items = [[*sign_spans([sign]), Span(f" {sign.meaning}", "dim")] for sign in ranked]
    return flow(items, width, room=room)


def reminder_lines(view: View, width: int) -> list[Line]:
    """What the referee has still to do."""
    parked = f"Parked: {', '.join(each.command for each in view.parked)}" if view.parked else ""
    to_do = " · ".join(filter(None, (parked, view.display.reminder(view.state))))
    return clipped(wrap([Span(to_do, "warn bold")], width), width, 2) if to_do else []


Given = ParamSpec("Given")
Drawn = TypeVar("Drawn")


def kept_while_unchanged(
    draw: Callable[Concatenate[View, Aircraft, Given], Drawn],
) -> Callable[Concatenate[View, Aircraft, Given], Drawn]:
    """For a function that looks at no other aircraft, and whose result nobody alters."""
    known: dict[int, tuple[Aircraft, Any, Drawn]] = {}

    def recall(view: View, aircraft: Aircraft, /, *values: Given.args, **named: Given.kwargs) -> Drawn:
        state = view.state
        setting = (
            view.rules,
            state.turn,
            state.ended,
            state.own,
            state.secrets,
            state.players,
            view.parked,
            values,
            named,
        )
        held = known.get(aircraft.number)
        if held is None or held[0] is not aircraft or held[1] != setting:
            held = known[aircraft.number] = (aircraft, setting, draw(view, aircraft, *values, **named))
        return held[2]

    return recall
