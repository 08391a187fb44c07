"""Who flies what."""

from collections.abc import Iterable

from tracker.model.state import Aircraft, State
from tracker.views.card import Card


def players(state: State, aircraft: Iterable[Aircraft]) -> dict[str, list[Aircraft]]:
    """Those aircraft by the name of their player. Any that have none are left out."""
    found: dict[str, list[Aircraft]] = {}
    for each in aircraft:
        if each.player_id:
            found.setdefault(state.player_of(each), []).append(each)
    return found


def by_player(cards: Iterable[Card]) -> dict[str, list[Card]]:
    """By player, or by group where no player is named."""
    grouped: dict[str, list[Card]] = {}
    for card in cards:
        grouped.setdefault(card.player or card.group, []).append(card)
    return grouped


def on_one_side(one: Aircraft, other: Aircraft | None) -> bool:
    return bool(other and one.side and one.side == other.side)
