"""A type of aircraft of the referee's own making, which begins as a copy of a similar one."""

import re
from collections.abc import Mapping

from attrs import evolve

from tracker.model.errors import Refusal
from tracker.model.state import Sheet
from tracker.model.text import quoted, squashed
from tracker.rulebook.schema import Rulebook, fitted_guns

LONGEST_LABEL = 24


def type_key(book: Rulebook, types: Mapping[str, Sheet], label: str) -> str:
    """What commands call a new type of that name."""
    key = re.sub(r"[\W_]+", "-", label.lower()).strip("-")
    if not re.search(r"[^\W\d_]", key) or len(label) > LONGEST_LABEL or '"' in label:
        raise Refusal(f"A type's name needs a letter, no quotation marks, and at most {LONGEST_LABEL} characters.")
    taken = {squashed(text) for name, sheet in types.items() for text in (name, sheet.label)}
    if squashed(key) in taken or not book.is_free_for_a_type(key):
        raise Refusal(f"{quoted(label)} means something in this game already, so give the type another name.")
    return key


def made_like(book: Rulebook, types: Mapping[str, Sheet], like: str, label: str) -> Sheet:
    model = types[like]
    return evolve(model, label=label, guns=fitted_guns(model, book.aircraft.get(like, model)), gunners=(), ruling="")


def type_summary(sheet: Sheet) -> str:
    figures = f"{sheet.role}, {sheet.boxes} boxes, speed {sheet.speed}"
    if sheet.is_ground:
        figures = f"ground stand, {sheet.boxes} boxes"
    return f"{figures} (stand-in figures)" if sheet.stand_in else figures
