"""Plain signs, for a console that has one small font and cannot borrow from another."""

import os
import sys

from tracker.ui.toolkit.text import Line

# Each stand-in is one cell wide, and is in Windows' glyph list (WGL4), which Consolas and Lucida Console cover.
_STAND_INS = {
    "▁▂▃▄▅▆▇": "░░▒▒▓▓█",
    "✗✓★▶⏎": "×√*►◄",
    "╭╮╰╯━╴╶╵╷": "┌┐└┘■──││",
}
_PLAIN = str.maketrans("".join(_STAND_INS), "".join(_STAND_INS.values()))


def needs_plain_signs() -> bool:
    """Windows' own console and Linux's do. Windows Terminal and editors' terminals name themselves."""
    if (chosen := os.environ.get("HITBOX_SIGNS")) in ("plain", "full"):
        return chosen == "plain"
    is_windows_console = sys.platform == "win32" and not {"WT_SESSION", "TERM_PROGRAM"} & set(os.environ)
    return is_windows_console or os.environ.get("TERM") == "linux"


def with_plain_signs(line: Line) -> Line:
    """The QR code's half blocks are no signs, and stay."""
    return [span if span.style.startswith("code") else span._replace(text=span.text.translate(_PLAIN)) for span in line]
