"""Key presses: Textual's events as the key machine wants them, and mends to how it reads a terminal's bytes."""

import re
from collections.abc import Iterable
from functools import cache
from string import printable, punctuation
from weakref import WeakKeyDictionary

from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.events import Key
from textual.keys import Keys, _character_to_key
from textual.message import Message

_EDITING = ("enter", "escape", "backspace", "delete", "tab")
_MOVING = ("left", "right", "up", "down", "home", "end", "pageup", "pagedown")
_CHORDS = ("shift+tab", "ctrl+c", "ctrl+d", "ctrl+f", "ctrl+g", "ctrl+o", "ctrl+p", "ctrl+s", "ctrl+t", "ctrl+u")
NAMED = (*_EDITING, *_MOVING, *_CHORDS)

_SAME_AS = {
    "ctrl+h": "backspace",
    "ctrl+i": "tab",
    "ctrl+j": "enter",
    "ctrl+m": "enter",
    "ctrl+left_square_bracket": "escape",
    "ctrl+q": "ctrl+c",
}
_NUMBER_PAD = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "decimal": ".",
    "separator": ",",
    "equal": "=",
}
_SIGNS = {_character_to_key(sign): sign for sign in f"{punctuation} "}


def keys_of(key: str, character: str | None) -> list[str]:
    """Nothing for a key that means nothing here, so that Shift or Caps Lock cannot end a number."""
    *modifiers, name = key.split("+")
    if character and len(character) == 1 and character.isprintable():
        # Alt comes with a character only where the terminal sent Esc and then that character.
        return ["escape", character] if "alt" in modifiers else [character]
    if key in _CHORDS or key in _SAME_AS:
        return [_SAME_AS.get(key, key)]
    if name in NAMED:
        return [name]
    if name in _NUMBER_PAD:
        return [_NUMBER_PAD[name]]
    typed = name if len(name) == 1 else _SIGNS.get(name)
    if typed and typed.isprintable() and not modifiers:
        return [typed]
    if typed and modifiers == ["shift"] and (typed.isalnum() or typed == " "):
        return [typed.upper()[0]]
    return []


_AFTER_ESCAPE = {each: each for each in printable if each.isprintable() and each not in "[]O"} | {
    "\r": "enter",
    "\t": "tab",
    "\x03": "ctrl+c",
}
_OPTION_KEYS = {"\x1bb": "left", "\x1bf": "right", "\x1b\x7f": "backspace", "\x1b\x08": "backspace"}
"""What a Mac's terminals send for Option with an arrow or Delete."""
_ALT_ARROW = re.compile(r"\x1b(\x1b[\[O][A-D])")
# M and m are left out: they end what the mouse sends.
_WHOLE_KEY = re.compile(r"\x1b\[[0-9;:]*[A-LN-Za-ln-z~^@$]|\x1bO[A-Za-z]")
_ESCAPE_CODE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|[()][0-9A-Z])?")


class _Pastes:
    """Takes the escape codes out of pasted text, at the first of which Textual would begin to read keys."""

    def __init__(self) -> None:
        self._pasted: str | None = None
        self._latest = ""
        """The end of what was let through, since a paste's opening mark may come in two reads."""

    def sift(self, data: str) -> str:
        passed = ""
        while data:
            if self._pasted is None:
                before, mark, rest = (self._latest + data).partition(BRACKETED_PASTE_START)
                passed += _ALT_ARROW.sub(r"\1", (before + mark)[len(self._latest) :])
                self._latest, data = before[-len(BRACKETED_PASTE_START) :], rest
                if mark:
                    self._pasted, self._latest = "", ""
            else:
                self._pasted, mark, data = (self._pasted + data).partition(BRACKETED_PASTE_END)
                if mark:
                    passed += _ESCAPE_CODE.sub("", self._pasted) + mark
                    self._pasted = None
        return passed


@cache
def mend_parser() -> None:
    """Once, for every parser that Textual's drivers make."""
    feed, read_keys = XTermParser.feed, XTermParser._sequence_to_key_events
    pastes: WeakKeyDictionary[XTermParser, _Pastes] = WeakKeyDictionary()

    def feed_sifted(self: XTermParser, data: str) -> Iterable[Message]:
        sifted = pastes.setdefault(self, _Pastes()).sift(data)
        # To Textual, nothing at all is the end of input.
        return feed(self, sifted) if sifted or not data else ()

    def read_whole_keys(self: XTermParser, sequence: str, alt: bool = False) -> Iterable[Key]:
        if sequence in _OPTION_KEYS:
            return [Key(_OPTION_KEYS[sequence], None)]
        if sequence.startswith("\x1b") and sequence[1:] in _AFTER_ESCAPE:
            # Textual reads Esc 2 as a Mac's ™, and Esc Enter as Enter, which accepts what was meant to be cancelled.
            return [Key("escape", None), Key(_AFTER_ESCAPE[sequence[1:]], None)]
        try:
            keys = list(read_keys(self, sequence, alt))
        except (ValueError, OverflowError):
            keys = []
        if not keys and _WHOLE_KEY.fullmatch(sequence):
            # Textual would spell out a key that it does not know, and its digits and letters would run.
            return [Key(Keys.Ignore, sequence)]
        return keys

    XTermParser.feed = feed_sifted  # type: ignore[method-assign]
    XTermParser._sequence_to_key_events = read_whole_keys  # type: ignore[method-assign]
