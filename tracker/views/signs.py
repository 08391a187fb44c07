"""One character for each thing that is wrong with an aircraft, the worst first."""

from typing import NamedTuple

from tracker.engine.rules import Rules
from tracker.model.state import Aircraft, State
from tracker.views import describe
from tracker.views.abilities import MOVES


class Sign(NamedTuple):
    symbol: str
    meaning: str
    tone: str = "warn"


ENGINE = Sign("e", "engine out")
GUNS = Sign("~", "guns out")
MOVEMENT = Sign("m", "moves limited")
CREW = Sign("†", "crew down")
PINNED = Sign("!", "pinned")
SCRATCHED = Sign("'", "marks, wounds", "dim")
SHEET_SIGNS = (ENGINE, GUNS, MOVEMENT, CREW, SCRATCHED)
"""Those that no condition gives."""
_TONES = ("bad", "warn", "good", "dim")


def signs(rules: Rules, state: State, aircraft: Aircraft) -> list[Sign]:
    held = rules.status.conditions(aircraft, state.turn)
    found = [Sign(rule.symbol, rule.text or name, rules.tone_of(name)) for name, rule in held.items() if rule.symbol]
    if not rules.is_active(state, aircraft):
        shown = describe.symbols(rules, state, aircraft)
        return sorted((sign for sign in found if sign.symbol in shown), key=lambda sign: shown.index(sign.symbol))
    if aircraft.sheet.boxes:
        found += _of_its_sheet(rules, state, aircraft)
    if aircraft.pinned:
        found.append(PINNED)
    found.sort(key=lambda sign: _TONES.index(sign.tone))
    is_marked = aircraft.marks or aircraft.part_hits or any(man.hits for man in aircraft.crew)
    # Any other trouble with no symbol of its own must not look like none.
    is_troubled = any(rule.wording(name) and not rule.symbol for name, rule in held.items())
    if aircraft.sheet.boxes and (is_marked or is_troubled) and all(sign.tone == "dim" for sign in found):
        found.append(SCRATCHED)
    return found


def _of_its_sheet(rules: Rules, state: State, aircraft: Aircraft) -> list[Sign]:
    truths, silent = rules.truths(state, aircraft), rules.status.silent_guns(aircraft, state.turn)
    is_slowed = rules.status.speed(aircraft, state.turn) < aircraft.sheet.speed and not aircraft.engines_out
    holds = {
        ENGINE: bool(aircraft.engines_out),
        GUNS: bool(silent),
        MOVEMENT: is_slowed or not truths.isdisjoint(MOVES),
        CREW: any(aircraft.state_of(man) != "ok" and man.seat not in silent for man in aircraft.crew),
    }
    return [sign for sign, is_so in holds.items() if is_so]
