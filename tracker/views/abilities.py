"""What an aircraft can do now, in words for its player: on the referee's screen, or on his own."""

from typing import NamedTuple

from tracker.engine.rules import Rules
from tracker.model.altitude import HIGHEST
from tracker.model.state import Aircraft, State
from tracker.model.text import listing
from tracker.views import describe
from tracker.views.display import display_of

MOVES = {"no-turn": "turn", "no-climb": "climb", "no-dive": "dive"}
"""Each, under the condition that bars it."""


class Abilities(NamedTuple):
    """Each is empty where it does not apply."""

    speed: str = ""
    height: str = ""
    moves: str = ""
    guns: str = ""
    silent: str = ""
    others: tuple[str, ...] = ()
    """Whatever else holds; of an aircraft that is out of the game, why."""
    is_limited: bool = False
    """In speed or moves."""


def abilities(rules: Rules, state: State, aircraft: Aircraft) -> Abilities:
    display, sheet = display_of(rules), aircraft.sheet
    if sheet.is_ground and "lost" in aircraft.conditions:
        return Abilities(others=("destroyed",))
    if not rules.is_active(state, aircraft):
        return Abilities(others=tuple(describe.restrictions(rules, state, aircraft)))
    held, altitude = describe.conditions(rules, state, aircraft, advice=True), display.altitude_of(state, aircraft)
    has_sheet = bool(sheet.boxes) and not sheet.is_ground
    guns, silent = _guns(rules, state, aircraft)
    others = [text for name, text in held.items() if not (has_sheet and name in MOVES) and f"({text})" not in silent]
    found = Abilities(
        height=rules.altitude_name(altitude) if altitude else "",
        guns=guns,
        silent=silent,
        others=(*others, *display.notes(state, aircraft), *aircraft.pinned),
    )
    if not has_sheet:
        return found
    speed, truths = rules.status.speed(aircraft, state.turn), rules.truths(state, aircraft)
    return found._replace(
        speed=f"speed {speed}",
        moves=_moves(aircraft, truths),
        is_limited=speed < sheet.speed or not truths.isdisjoint((*MOVES, "out-of-control")),
    )


def _moves(aircraft: Aircraft, truths: frozenset[str]) -> str:
    if "out-of-control" in truths:
        return "the dice fly it"
    at_a_limit = {"climb": aircraft.altitude == (aircraft.ceiling or HIGHEST), "dive": aircraft.altitude == 1}
    barred = [move for bar, move in MOVES.items() if bar in truths or at_a_limit.get(move)]
    allowed = [move for move in MOVES.values() if move not in barred]
    if not allowed:
        return "straight and level only"
    return f"may {listing(allowed, 'or')}" + (f", not {listing(barred, 'or')}" if barred else "")


def _guns(rules: Rules, state: State, aircraft: Aircraft) -> tuple[str, str]:
    """Those that can fire, and the rest with the reason."""
    guns = describe.guns(rules, state, aircraft)
    live = [gun.name for gun in guns if gun.can_fire]
    reasons: dict[str, list[str]] = {}
    for gun in guns:
        if not gun.can_fire:
            reasons.setdefault(gun.why_not, []).append(gun.name)
    silent = "; ".join(f"{', '.join(names)} ({reason})" for reason, names in reasons.items())
    return ", ".join(live), silent


def asides(rules: Rules, state: State, aircraft: Aircraft) -> list[str]:
    """Its conditions that restrict nothing, such as having dropped its bombs."""
    return [text for name, text in describe.conditions(rules, state, aircraft).items() if rules.tone_of(name) == "dim"]


def limits(rules: Rules, state: State, aircraft: Aircraft) -> list[str]:
    """Its restrictions without the asides."""
    beside_the_point = asides(rules, state, aircraft)
    return [text for text in describe.restrictions(rules, state, aircraft) if text not in beside_the_point]
