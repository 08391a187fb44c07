"""From a terminal's bytes to the keys that the machine is given."""

import pytest
from textual import events
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual._keyboard_protocol import FUNCTIONAL_KEYS, MODIFIER_FUNCTIONAL_KEYS
from textual._xterm_parser import XTermParser
from textual.keys import Keys

from tests.keyboard import Keyboard
from tracker.ui.toolkit.keyboard import NAMED, keys_of, mend_parser

SHIFT, ALT, CTRL, CAPS_LOCK, NUM_LOCK = 1, 2, 4, 64, 128
MODIFIERS = (0, SHIFT, ALT, CTRL, CTRL | ALT, SHIFT | ALT, 8, CAPS_LOCK, NUM_LOCK)


def read(*reads):
    mend_parser()
    parser, keys = XTermParser(), []
    for event in [each for data in reads for each in parser.feed(data)]:
        if isinstance(event, events.Key):
            keys += keys_of(event.key, event.character)
        elif isinstance(event, events.Paste):
            keys.append(("paste", event.text))
    return keys


def kitty(code, modifiers):
    return f"\x1b[{code[:-1]};{modifiers + 1}{code[-1]}"


def every_sequence():
    yield from (each for each in ANSI_SEQUENCES_KEYS if each != "\x1b")
    codes = [*FUNCTIONAL_KEYS, *(f"{point}u" for point in range(32, 256))]
    yield from (kitty(code, modifiers) for code in codes for modifiers in MODIFIERS)


@pytest.mark.parametrize(
    ("data", "keys"),
    [
        ("\x1b[57412u\x1b[57413u\x1b[57411u\x1b[57409u\x1b[57416u\x1b[57410u\x1b[57415u", "-+*.,/="),
        ("\x1b[57412;129u\x1b[57401;129u\x1b[57414;129u", ["-", "2", "enter"]),
        ("\x1bOm\x1bOr\x1bOM", ["-", "2", "enter"]),
        ("\x1b[57441;2u\x1b[233;2;50u\x1b[57441;2u\x1b[40;2;53u", "25"),
        ("\x1b[13;2u\x1b[127;2u\x1b[32;2u\x1b[9;2u", ["enter", "backspace", " ", "shift+tab"]),
        ("\x1b[45u\x1b[32u\x1b[99;2u\x1b[99;5u\x1b[99;3u", ["-", " ", "C", "ctrl+c"]),
        ("\x1b[1;3D\x1b\x1b[D\x1bb\x1b[1;9D\x1bf\x1b\x7f", [*["left"] * 4, "right", "backspace"]),
        ("\x1b2\x1b\r\x1bh", ["escape", "2", "escape", "enter", "escape", "h"]),
        ("\x1b[25;9x\x1bOz\x1b[97:65;2u1", "1"),
    ],
)
def test_bytes_are_the_keys_that_were_pressed(data, keys):
    assert read(data) == list(keys)


def test_a_paste_stays_a_paste_wherever_it_is_split():
    data = "1\x1b[200~\x1b[32mnext\x1b[0m \x1b]8;;file\x1b\\turn\x1b\x1b[200~\x1b[201~2"
    for at in range(1, len(data)):
        assert read(data[:at], data[at:]) == ["1", ("paste", "next turn"), "2"], at


def test_every_key_in_textuals_tables_is_one_key_or_none():
    for sequence in every_sequence():
        keys = read(sequence)
        assert all(key in NAMED or (len(key) == 1 and key.isprintable()) for key in keys), sequence
        # Only a real Esc, with a key on its heels, is two.
        assert len(keys) <= 1 or (len(sequence) == 2 and keys[0] == "escape"), sequence


def test_only_escape_is_escape():
    names = {each.value for each in Keys} | set(FUNCTIONAL_KEYS.values())
    for name in names:
        for key in (name, f"alt+{name}", f"shift+{name}"):
            assert "escape" not in keys_of(key, None) or name.endswith("escape"), key


def test_a_modifier_or_a_lock_alone_is_no_key():
    silent = {*MODIFIER_FUNCTIONAL_KEYS, "caps_lock", "num_lock", "scroll_lock"}
    codes = [code for code, name in FUNCTIONAL_KEYS.items() if name in silent]
    assert len(codes) == len(silent)
    assert [key for code in codes for modifiers in MODIFIERS for key in read(kitty(code, modifiers))] == []


def test_a_character_sent_by_its_code_alone_is_that_character():
    for point in range(32, 127):
        assert read(f"\x1b[{point}u") == [chr(point)]


def test_no_key_of_the_number_pad_vanishes():
    for point in range(57399, 57417):
        assert [len(read(kitty(f"{point}u", modifiers))) for modifiers in (0, SHIFT, NUM_LOCK)] == [1, 1, 1], point


@pytest.mark.parametrize("before", ["", "25h", "25c", "25w", "25k", "25R", "?", "l", "d", "A⏎", "25v"])
def test_every_key_can_be_pressed_anywhere(new, before):
    table = new("ploesti-high", "hits 25 1")
    for key in sorted({key for sequence in every_sequence() for key in read(sequence)} - set("GWEP")):
        board = Keyboard(table.game).type(f"{before}…")
        board.session.press(key)
        board.type("…⏎⎋⎋⎋")
        assert board.session.modes == [], key
