"""Secret damage, taken out of a state, a log and events for someone who may not see it. `View` says who that is.

Two games that differ only in what is hidden must come out of here alike, in shape as well as in words.
"""

from collections.abc import Callable, Iterable, Set
from functools import lru_cache
from typing import Any

from attrs import evolve

from tracker.engine.rules import Rules
from tracker.model.events import Code, Event
from tracker.model.log import Entry
from tracker.model.state import Aircraft, Condition, State
from tracker.rulebook.tables import CREW, ENGINES, HITS, PINS, SPEED

ALL_DAMAGE = "damage"
"""The key of what could tell any aircraft's damage, as a correction can. No player sees it before the game ends."""
_THINGS_OF_EVENTS = {
    Code.HIT: HITS,
    Code.CREW: CREW,
    Code.PANIC: CREW,
    Code.ENGINE_OUT: ENGINES,
    Code.ENGINE_RUNNING: ENGINES,
}
_NAMED_EVENTS = (Code.PART, Code.MARK, Code.SPENT, Code.BEGUN, Code.ENDED)


def hidden_damage(rules: Rules, state: State, stands: Set[int] = frozenset()) -> frozenset[str]:
    """The keys of the damage that the player of those stands may not see."""
    if not rules.secrecy.is_on or rules.is_over(state):
        return frozenset()
    sides = {each.side for number, each in state.aircraft.items() if number in stands and each.side}
    # One slip in a side or a player must not show anyone his enemy's whole side.
    sides = set() if len(sides) > 1 else sides
    others = (each for number, each in state.aircraft.items() if number not in stands and each.side not in sides)
    kept = (each for each in others if not ("lost" in each.conditions or each.sheet.is_ground))
    return frozenset({ALL_DAMAGE, *(each.damage_key for each in kept)})


def masked_state(rules: Rules, state: State, hidden: Set[str]) -> State:
    if ALL_DAMAGE not in hidden:
        return state
    secrecy, latest = rules.secrecy, _latest_masks(rules)

    def mask(aircraft: Aircraft) -> Aircraft:
        known = latest.get(aircraft.number)
        if not (known and known[0] is aircraft and known[1] == state.turn):
            known = latest[aircraft.number] = aircraft, state.turn, _masked(rules, aircraft, state.turn)
        return known[2]

    aircraft = {number: mask(each) if each.damage_key in hidden else each for number, each in state.aircraft.items()}
    drawn = {
        deck: tuple(("" if deck in secrecy.sources and key in hidden else card, key) for card, key in cards)
        for deck, cards in state.drawn.items()
    }
    owed = tuple((number, name) for number, name in state.owed if name not in aircraft[number].hidden)
    return evolve(state, aircraft=aircraft, drawn=drawn, owed=owed)


@lru_cache(maxsize=8)
def _latest_masks(_rules: Rules) -> dict[int, tuple[Aircraft, int, Aircraft]]:
    """An aircraft that has not changed keeps its mask, and so its card."""
    return {}


def _masked(rules: Rules, aircraft: Aircraft, turn: int) -> Aircraft:
    """With no secret damage. The open conditions that follow from that damage are stored in its place."""
    things, sources = rules.secrecy.things, rules.secrecy.sources
    conditions = dict.fromkeys(rules.status.conditions(aircraft, turn), Condition(0)) | aircraft.conditions
    by_name = {name: getattr(aircraft, name) for name in ("marks", "part_hits", "spent", "blame", "origins")}
    by_name["conditions"] = {name: conditions[name] for name in rules.book.conditions if name in conditions}
    changes: dict[str, Any] = {
        field: {name: value for name, value in held.items() if name not in things} for field, held in by_name.items()
    }
    unhurt = tuple(evolve(man, hits=0, panicked=False) for man in aircraft.crew)
    blanks = {
        HITS: ("hits", 0),
        CREW: ("crew", unhurt),
        ENGINES: ("engines_out", ()),
        SPEED: ("speed_lost", 0),
        PINS: ("pinned", ()),
    }
    changes.update(blank for thing, blank in blanks.items() if thing in things)
    cards = tuple((deck, "" if deck in sources else card) for deck, card in aircraft.cards)
    return evolve(aircraft, cards=cards, hidden=things, **changes)


def masked_entries(entries: Iterable[Entry], hides: Callable[[str], bool]) -> list[Entry]:
    """A hidden line gives way to its cover, or else hands its open results to the line before it."""
    shown: list[Entry] = []
    hidden_depth: int | None = None
    for entry in entries:
        if not (entry.secret_of or entry.result_secrets):
            shown.append(entry)
            hidden_depth = None
            continue
        keys = entry.result_secrets or [""] * len(entry.results)
        results = tuple(result for result, key in zip(entry.results, keys, strict=True) if not hides(key))
        if not hides(entry.secret_of):
            shown.append(entry._replace(results=results, secret_of="", cover="", result_secrets=()))
            hidden_depth = None
            continue
        # How deep it lies would tell how long the secret chain is.
        hidden_depth = entry.depth if hidden_depth is None else min(entry.depth, hidden_depth)
        if entry.kind == "correction" and entry.cover:
            shown.append(Entry(entry.cover, entry.number, entry.depth, entry.kind))
        elif entry.cover:
            shown.append(Entry(entry.cover, entry.number, hidden_depth, entry.kind, results=results))
        elif results and shown and shown[-1].number == entry.number:
            shown[-1] = shown[-1]._replace(results=shown[-1].results + results, kind=entry.kind or shown[-1].kind)
        elif results:
            shown.append(Entry(results[0], entry.number, hidden_depth, entry.kind, results=results[1:]))
    return shown


def masked_events(rules: Rules, state: State, events: list[Event]) -> list[Event]:
    """`state` is masked already. What befell an earlier airframe on the same stand came out when it was lost."""
    fresh_from = {event.number: at for at, event in enumerate(events) if event.code is Code.REENTRY}
    shown = []
    for at, event in enumerate(events):
        aircraft = state.aircraft.get(event.number or 0)
        if not (aircraft and aircraft.hidden) or at < fresh_from.get(event.number, 0):
            shown.append(event)
        elif not _is_secret(rules, event):
            told = event._replace(cause="", condition="") if event.condition in aircraft.hidden else event
            shown.append(told._replace(text=event.text if event.code in (Code.TABLE, Code.CLAIM) else "", guards=""))
    return shown


def _is_secret(rules: Rules, event: Event) -> bool:
    if event.code is Code.TABLE:
        return event.name in rules.secrecy.sources
    return (event.name if event.code in _NAMED_EVENTS else _THINGS_OF_EVENTS.get(event.code)) in rules.secrecy.things
