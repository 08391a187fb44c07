"""The faults that any value of a rules file can have, and the wording of a fault with its place."""

from collections.abc import Collection, Iterator

from tracker.model.altitude import read_altitude
from tracker.model.dice import read_dice
from tracker.model.errors import Refusal
from tracker.model.structure import Fault, Where
from tracker.model.text import quoted, suggestion

Faults = Iterator[Fault]
_SINGULAR = {
    "tables": "table",
    "decks": "deck",
    "cards": "card",
    "rows": "row",
    "columns": "column",
    "in": "column",
    "modifiers": "modifier",
    "conditions": "condition",
    "attacks": "attack",
    "guns": "gun",
    "marks": "mark",
    "counters": "counter",
    "parts": "part",
    "switches": "switch",
    "ratings": "rating",
}
_COUNTED = {"do": "effect", "stages": "stage", "triggers": "trigger"}


def describe_fault(file: object, fault: Fault) -> str:
    """A fault with its place, as in: club.toml: table fire, row 1-3, effect 1: has an unknown key…"""
    places, where = [], list(fault.where)
    while where:
        key = where.pop(0)
        if where and isinstance(where[0], int):
            places.append(f"{_COUNTED.get(str(key), key)} {int(where.pop(0)) + 1}")
        elif where and key in (*_SINGULAR, "aircraft", "roster", "points", "each_turn"):
            places.append(f"{_SINGULAR.get(str(key), key)} {where.pop(0)}")
        else:
            places.append(str(key))
    return f"{file}: {', '.join(places) or 'the file'}: {fault.problem}"


def unknown(where: Where, kind: str, name: str, known: Collection[str]) -> Faults:
    if name not in known:
        yield Fault(where, f"names an unknown {kind} {quoted(name)}. {suggestion(name, known)}")


def out_of_range(where: Where, value: float, low: int, high: int) -> Faults:
    if not low <= value <= high:
        yield Fault(where, f"must be from {low} to {high:,}, not {value}.", is_omission=not value)


def bad_dice(where: Where, text: str) -> Faults:
    try:
        read_dice(text)
    except Refusal as refusal:
        yield Fault(where, str(refusal) if text else 'is missing. Add it, like dice = "d10".', is_omission=not text)


def bad_altitude(where: Where, text: str) -> Faults:
    try:
        read_altitude(text)
    except Refusal as refusal:
        yield Fault(where, str(refusal))
