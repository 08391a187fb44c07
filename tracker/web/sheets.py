"""An aircraft as the page draws it: a tile on the table, or a whole record sheet."""

from typing import Any

from tracker.journal.view import View
from tracker.model.state import Aircraft
from tracker.model.text import sentence_case
from tracker.views import describe
from tracker.views.abilities import abilities

Data = dict[str, Any]


def _words(name: str) -> str:
    return sentence_case(name.replace("-", " "))


def _heading(view: View, aircraft: Aircraft) -> Data:
    rules, state = view.rules, view.state
    altitude = view.display.altitude_of(state, aircraft)
    tones = {rules.tone_of(name) for name in rules.status.conditions(aircraft, state.turn)}
    return {
        "number": aircraft.number,
        "label": aircraft.label,
        "name": aircraft.name,
        "height": rules.altitude_name(altitude) if altitude else "",
        "hits": aircraft.hits,
        "boxes": aircraft.sheet.boxes,
        "lost": "lost" in aircraft.conditions,
        "out": not rules.is_active(state, aircraft),
        "tone": next((tone for tone in ("bad", "warn", "good") if tone in tones), ""),
        "go": rules.whose_go(state) == aircraft.number,
        "wins": aircraft.number in rules.winners(state),
    }


def tile(view: View, aircraft: Aircraft, odds: str) -> Data:
    rules, state = view.rules, view.state
    phrases = describe.conditions(rules, state, aircraft)
    # First, because a crowded projector shows only the beginning.
    hazards = [phrases[name] for name in rules.hazards_on(state, aircraft) if name in phrases]
    said = dict.fromkeys([*hazards, odds, *describe.restrictions(rules, state, aircraft)])
    return _heading(view, aircraft) | {
        "said": sentence_case(", ".join(filter(None, said))),
        "score": view.display.tally(aircraft).get("score"),
    }


def sheet(view: View, aircraft: Aircraft, odds: str) -> Data:
    rules, state, figures = view.rules, view.state, aircraft.sheet
    # A game that words its own equipment has its guns there.
    guns = [] if view.display.equipment(state, aircraft) else describe.guns(rules, state, aircraft)
    return _heading(view, aircraft) | {
        "group": aircraft.group,
        "over": rules.is_over(state),
        "speed": [rules.status.speed(aircraft, state.turn), figures.speed],
        "moves": sentence_case(abilities(rules, state, aircraft).moves),
        "engines": [engine not in aircraft.engines_out for engine in range(1, figures.engines + 1)],
        "crew": [[_words(man.seat), man.hits, figures.crew_boxes, aircraft.state_of(man)] for man in aircraft.crew],
        "guns": [[_words(gun.name), gun.dice, gun.why_not] for gun in guns],
        "troubles": _troubles(view, aircraft, odds),
        "tracks": _tracks(view, aircraft),
        "tally": view.display.tally(aircraft),
        "facts": _facts(view, aircraft),
    }


def _troubles(view: View, aircraft: Aircraft, odds: str) -> list[list[str]]:
    """Each with its tone, and the odds beside the last hazard."""
    rules, state = view.rules, view.state
    hazards = rules.hazards_on(state, aircraft)
    told = [
        [sentence_case(text), rules.tone_of(name), odds if [name] == hazards[-1:] else ""]
        for name, text in describe.conditions(rules, state, aircraft, advice=True).items()
    ]
    told += [[sentence_case(text), "note", ""] for text in view.display.notes(state, aircraft)]
    return told + [[text, "warn", ""] for text in aircraft.pinned]


def _tracks(view: View, aircraft: Aircraft) -> list[list[object]]:
    rules = view.rules
    tracks: list[list[object]] = []
    for name, count in aircraft.marks.items():
        mark = rules.book.marks[name]
        tracks.append([sentence_case(mark.text or name), count, max(mark.needed_by(aircraft.sheet.role), count)])
    listed = (*describe.parts(rules, aircraft), *describe.counters(rules, aircraft))
    return tracks + [[sentence_case(each.label), each.crossed, each.boxes] for each in listed]


def _facts(view: View, aircraft: Aircraft) -> list[tuple[str, str]]:
    kills = ", ".join(str(loss.victim) for loss in view.state.kills_of(aircraft))
    facts = [*view.display.equipment(view.state, aircraft), ("Shot down", kills)]
    return [(label, text) for label, text in facts if text]
