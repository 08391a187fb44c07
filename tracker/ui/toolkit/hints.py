"""Hints: a key beside what it does. A click on one presses that key."""

import re
from collections.abc import Iterable

from tracker.ui.toolkit.text import Key, Line, Span, width_of

_NAMES = {"Enter": "enter", "Esc": "escape", "Backspace": "backspace", "Space": " ", "Tab": "tab"}
_ARROWS = {"↑": "up", "↓": "down", "←": "left", "→": "right"}
_CHORD = "Ctrl+"


def key_label(key: str) -> str:
    """How a key is written on the screen."""
    return _CHORD + key[-1].upper() if key.startswith("ctrl+") else key


def _key_written(label: str) -> str | None:
    if label.startswith(_CHORD):
        return label.lower()
    return _NAMES.get(label) or _ARROWS.get(label) or (label if len(label) == 1 else None)


def hint(label: str, meaning: str, *, is_on_the_board: bool = False) -> Line:
    """`label` is a key, several such as "↑↓ Enter", or an example of what to type, which is not drawn as a key."""
    pieces = re.findall(r" ?(?:[↑↓←→]|[^ ↑↓←→]+)", label)
    keys = [key for piece in pieces if (key := _key_written(piece.strip()))]
    if not keys or len(keys) < len(pieces) or (keys[1:] and label[0] not in _ARROWS):
        return [Span(label, "bold"), Span(f" {meaning}", "dim")]
    spans = [Span(piece, "key", Key(key, is_on_the_board)) for piece, key in zip(pieces, keys, strict=True)]
    return [*spans, Span(f" {meaning}", "dim", spans[-1].target)]


def hint_line(hints: Iterable[tuple[str, str]], width: int) -> Line:
    """As many as fit, and always the first and the last."""
    items = [[Span(" "), *hint(label, meaning), Span(" ")] for label, meaning in hints]
    excess = sum(map(width_of, items)) - width
    while len(items) > 2 and excess > 0:
        excess -= width_of(items.pop(-2))
    return [span for item in items for span in item]
