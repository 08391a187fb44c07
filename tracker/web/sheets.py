"""An aircraft's card as data for the page, which draws it as a tile on the table or as a whole record sheet."""

from typing import Any

from tracker.model.text import sentence_case
from tracker.views.card import Card

Data = dict[str, Any]


def _words(name: str) -> str:
    return sentence_case(name.replace("-", " "))


def _heading(card: Card) -> Data:
    return {
        "number": card.number,
        "label": card.label,
        "name": card.name,
        "height": card.height,
        "hits": card.hits,
        "boxes": card.boxes,
        "lost": card.is_lost,
        "out": not card.is_active,
        "tone": card.tone,
        "go": card.has_the_go,
        "wins": card.wins,
    }


def tile(card: Card, odds: str) -> Data:
    # Hazards come first, because a crowded projector shows only the beginning.
    hazards = [card.troubles[name].text for name in card.hazards if name in card.troubles]
    said = dict.fromkeys([*hazards, odds, *card.restrictions])
    return _heading(card) | {"said": sentence_case(", ".join(filter(None, said))), "score": card.tally.get("score")}


def sheet(card: Card, odds: str) -> Data:
    troubles = [
        [sentence_case(trouble.with_advice), trouble.tone, odds if [name] == card.hazards[-1:] else ""]
        for name, trouble in card.troubles.items()
    ]
    troubles += [[sentence_case(text), "note", ""] for text in card.notes]
    tracks = [*(mark for mark in card.marks if mark.crossed), *card.parts, *card.counters]
    # A game that words its own equipment has its guns there.
    guns, silent = ([], {}) if card.equipment else (card.guns, card.silent_guns)
    facts = [*card.equipment, ("Shot down", ", ".join(map(str, card.kills)))]
    return _heading(card) | {
        "group": card.group,
        "over": card.game_is_over,
        "speed": [card.speed, card.full_speed],
        "moves": sentence_case(card.moves),
        "engines": [engine not in card.engines_out for engine in card.engines],
        "crew": [[_words(man.seat), man.hits, man.boxes, man.state] for man in card.crew],
        "guns": [[_words(gun.name), gun.dice] for gun in guns if gun.can_fire],
        "silent": [[", ".join(map(_words, names)), why] for why, names in silent.items()],
        "troubles": troubles + [[text, "warn", ""] for text in card.pinned],
        "tracks": [[sentence_case(track.label), track.crossed, track.boxes] for track in tracks],
        "tally": card.tally,
        "facts": [(label, text) for label, text in facts if text],
    }
