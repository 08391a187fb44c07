"""The phones of tonight's table, whichever game is open, so that one scan lasts from game to game."""

from time import time

from attrs import frozen

from tracker.model.errors import Warn
from tracker.model.structure import structure, unstructure
from tracker.web import key_store

EVENING_SECONDS = 12 * 3600
"""Next week's sides will have other players, so a phone that has been away for this long is not carried on."""
_MOST_WITHOUT_A_SEAT = 100


@frozen
class Attendee:
    """One phone: who it was in the last game or, with no `kind` of seat, why it has none."""

    id: str
    seen_at: int
    number: int = 0
    kind: str = ""
    name: str = ""
    is_seated: bool = False
    is_trusted: bool = False
    claim: str = ""
    turned_away: str = ""


def load() -> list[Attendee]:
    listed = structure(tuple[Attendee, ...], key_store.load("evening").get("phones"), []) or ()
    return [each for each in listed if time() - each.seen_at < EVENING_SECONDS]


def save(attendees: list[Attendee], warn: Warn) -> None:
    forgotten = [each for each in attendees if not each.kind][:-_MOST_WITHOUT_A_SEAT]
    key_store.save("evening", {"phones": unstructure([each for each in attendees if each not in forgotten])}, warn)
