"""The one list of games. docs/architecture.md says how to add to it."""

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple

from tracker.model.errors import Refusal
from tracker.model.text import quoted, suggestion


class Shipped(NamedTuple):
    name: str
    """Its rules are in tables/NAME.toml."""
    procedure: str
    """Its code is in tracker/games/PROCEDURE/."""
    key: str
    title: str
    detail: str
    is_scenario: bool = False
    """It has a roster and points, and its rules are another game's or the shared parts' besides."""
    advice: Mapping[str, str] = {}
    """By switch, what the new-game form adds. It is not in the rules file, since a club's copy would inherit it."""


_RAID_ADVICE = {
    "bombers-to-win": "In a playtest of four passes, 28 is even if attacks are concentrated, and 29 if scattered."
}
"""From the curves in docs/playtest.md. A test plays it again."""
GAMES = (
    Shipped("ploesti-high", "hex", "h", "Ploesti, high level", "30 B-24s and 20 fighters"),
    Shipped("ploesti-low", "hex", "l", "Ploesti, low level", "the same aircraft, over the target"),
    Shipped(
        "ploesti-raid", "raid", "r", "Ploesti raid", "the scenario, from secret plans to verdict", advice=_RAID_ADVICE
    ),
    Shipped("ploesti-refineries", "hex", "p", "Ploesti, over the refineries", "five targets, flak and points", True),
    Shipped("blue-sky", "hex", "b", "Blue Sky special hits", "any aircraft you add"),
    Shipped("bomber-stream", "hex", "c", "The convention game", "six players against 16 B-17s", True),
    Shipped("waagh", "waagh", "w", "WAAGH! Air Ace", "2 to 12 ork pilots"),
    # Invented, each for one mechanic. Their keys are capitals, since a club's own files have the small letters.
    Shipped("dawn-duel", "hex", "D", "Dawn Duel", "a starter: secret damage cards", True),
    Shipped("wood-and-wire", "hex", "W", "Wood and Wire", "a starter: chits, wing and tail", True),
    Shipped("sharp-and-sturdy", "hex", "S", "Sharp and Sturdy", "a starter: skill and toughness", True),
    Shipped("breaking-point", "hex", "B", "Breaking Point", "a starter: a squadron's nerve", True),
)


def has_a_pilot(procedure: str) -> bool:
    """Only a game whose folder has one can be playtested."""
    return find_spec(f"tracker.games.{procedure}.pilot") is not None


def part_of(procedure: str, part: Literal["rules", "procedure", "display", "screen", "pilot"]) -> Any:
    """A module of a game's folder. Each is loaded when first used, so a script never imports the screen's."""
    known = dict.fromkeys(game.procedure for game in GAMES)
    if procedure not in known:
        raise Refusal(f"There is no procedure {quoted(procedure)}. {suggestion(procedure, known)}")
    module = "rules" if part == "procedure" else part
    return getattr(import_module(f"tracker.games.{procedure}.{module}"), part.upper())
