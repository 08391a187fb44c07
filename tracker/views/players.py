"""The players and the sides: who flies what, and how many aircraft each side has lost."""

from collections.abc import Iterable
from typing import NamedTuple

from tracker.engine.rules import Rules
from tracker.model.state import Aircraft, State


def players(state: State, aircraft: Iterable[Aircraft]) -> dict[str, list[Aircraft]]:
    """Those aircraft by the name of their player. Any that have none are left out."""
    found: dict[str, list[Aircraft]] = {}
    for each in aircraft:
        if each.player_id:
            found.setdefault(state.player_of(each), []).append(each)
    return found


class Strength(NamedTuple):
    all: int
    flying: int
    lost: int


def strengths(rules: Rules, state: State) -> dict[str, Strength]:
    """By side. In a game without sides there is one entry, with no name."""
    sides: dict[str, list[Aircraft]] = {}
    for aircraft in state.roster:
        if not aircraft.sheet.is_ground:
            sides.setdefault(aircraft.side, []).append(aircraft)
    if "" in sides and len(sides) > 1:
        sides["others"] = [*sides.get("others", ()), *sides.pop("")]
    return {
        side: Strength(
            len(members),
            sum(rules.is_flying(state, each) for each in members),
            sum("lost" in each.conditions for each in members),
        )
        for side, members in sides.items()
    }
