"""Textual's key events as the key machine wants them: a character, or a name such as "enter"."""

from contextlib import suppress
from string import printable
from types import SimpleNamespace

_SAME_AS = {"ctrl+h": "backspace", "ctrl+j": "enter", "ctrl+q": "ctrl+c"}
_CONTROL_KEYS = {"\r": "enter", "\t": "tab", "\x7f": "backspace", "\x03": "ctrl+c"}
_SEQUENCE_STARTS = "[]O"


def keys_of(key: str, character: str | None) -> list[str]:
    before = ["escape"] if "alt" in key.split("+") else []
    if character and len(character) == 1 and character.isprintable():
        return [*before, character]
    name = key.replace("alt+", "")
    return [*before, _SAME_AS.get(name, name)]


def keep_escape_apart() -> None:
    """Have Esc and a key that follows at once read as those two keys.

    Left alone, Textual reads Esc 2 as a Mac's ™, and Esc Enter as Enter, which would accept what was meant to be
    cancelled. It has no public way to change that, so this adds to its table, if that is still where it was.
    """
    with suppress(ImportError, TypeError):
        from textual._ansi_sequences import ANSI_SEQUENCES_KEYS

        names = {each: each for each in printable if each.isprintable() and each not in _SEQUENCE_STARTS}
        for character, name in (names | _CONTROL_KEYS).items():
            keys = (SimpleNamespace(value="escape"), SimpleNamespace(value=name))
            ANSI_SEQUENCES_KEYS[f"\x1b{character}"] = keys  # type: ignore[index]
