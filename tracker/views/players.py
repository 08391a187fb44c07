"""Who flies what. A player is the same person however his name was typed."""

import unicodedata
from collections.abc import Iterable

from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.model.text import listing, quoted


def name_key(name: str) -> str:
    """Without letter case or spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def players(aircraft: Iterable[Aircraft]) -> dict[str, list[Aircraft]]:
    """Under the first spelling of each name."""
    spellings: dict[str, str] = {}
    found: dict[str, list[Aircraft]] = {}
    for each in aircraft:
        if each.player:
            found.setdefault(spellings.setdefault(name_key(each.player), each.player), []).append(each)
    return found


def flown_by(player: str, aircraft: Iterable[Aircraft]) -> list[Aircraft]:
    known = players(aircraft)
    for name, flown in known.items():
        if name_key(name) == name_key(player):
            return flown
    remedy = f"Choose from {listing(sorted(known), 'or')}." if known else "No aircraft has been given a player yet."
    raise Refusal(f"There is no player {quoted(player)}. {remedy}")


def on_one_side(one: Aircraft, other: Aircraft | None) -> bool:
    return bool(other and one.side and one.side == other.side)
