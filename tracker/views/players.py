"""The players and the sides: who flies what, and how many aircraft each side has lost."""

from collections.abc import Iterable
from typing import NamedTuple

from tracker.engine.rules import Rules
from tracker.model.grouping import grouped
from tracker.model.state import Aircraft, State


def players(state: State, aircraft: Iterable[Aircraft]) -> dict[str, list[Aircraft]]:
    """Those aircraft by the name of their player. Any that have none are left out."""
    return grouped((state.player_of(each), each) for each in aircraft if each.player_id)


class Strength(NamedTuple):
    all: int
    flying: int
    lost: int


def strengths(rules: Rules, state: State) -> dict[str, Strength]:
    """By side. In a game without sides there is one entry, with no name."""
    sides = grouped((each.side, each) for each in state.roster if not each.sheet.is_ground)
    if "" in sides and len(sides) > 1:
        sides["others"] = [*sides.get("others", ()), *sides.pop("")]
    return {
        side: Strength(
            sum(1 + each.reentries for each in members),
            sum(rules.is_flying(state, each) for each in members),
            sum(("lost" in each.conditions) + each.reentries for each in members),
        )
        for side, members in sides.items()
    }
