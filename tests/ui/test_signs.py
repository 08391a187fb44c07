"""On Windows 10's console, every sign is one that its font has."""

import asyncio
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.keyboard import Keyboard
from tracker.ui.app import Tracker
from tracker.ui.pages.phones import code_lines
from tracker.ui.session import Session
from tracker.ui.toolkit import signs
from tracker.ui.toolkit.text import Span
from tracker.ui.watch import Watcher

ROOT = Path(__file__).parents[2]
BYTES = bytes(range(256))
IN_THE_FONT = {*BYTES.decode("cp437"), *BYTES.decode("cp1252", "ignore"), *"←↑→↓►◄▲▼○●□"}
"""A part of Windows' glyph list, WGL4."""


def plain(text):
    return signs.with_plain_signs([Span(text)])[0].text


@pytest.mark.parametrize(
    ("platform", "settings", "is_plain"),
    [
        ("win32", {}, True),
        ("win32", {"WT_SESSION": "1"}, False),
        ("win32", {"TERM_PROGRAM": "vscode"}, False),
        ("win32", {"HITBOX_SIGNS": "full"}, False),
        ("darwin", {"TERM": "xterm-256color"}, False),
        ("linux", {"TERM": "linux"}, True),
        ("linux", {"HITBOX_SIGNS": "plain"}, True),
    ],
)
def test_which_terminals_get_plain_signs(monkeypatch, platform, settings, is_plain):
    monkeypatch.setattr(signs, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(signs, "os", SimpleNamespace(environ=settings))
    assert signs.needs_plain_signs() == is_plain


def test_every_sign_that_the_screen_or_a_shipped_game_has_is_in_the_font_or_has_a_stand_in():
    files = [
        each
        for name in ("ui", "views", "games", "engine", "journal")
        for each in (ROOT / "tracker" / name).rglob("*.py")
    ]
    text = "".join(each.read_text(encoding="utf-8") for each in (*files, *(ROOT / "tables").rglob("*.toml")))
    assert set(plain(text)) - IN_THE_FONT == set()


def test_the_watchers_large_digits_are_in_the_font(new):
    table = new("ploesti-high")
    for _ in range(10):
        lines = Watcher(table.do("next") and table.game, "dark", secrets=False).draw(80, 24)
        assert set(plain("".join(span.text for line in lines for span in line))) <= IN_THE_FONT


def test_each_quarter_of_the_damage_looks_different(new):
    table = new("ploesti-high", "hits 11 3", "hits 12 9", "hits 13 15", "hits 14 22")
    row = next(line for line in plain(Keyboard(table.game).screen()).splitlines() if "44th" in line)
    assert [each for each in row if each in "░▒▓█"] == list("░▒▓█")


def test_the_qr_code_is_left_as_it_is():
    code = code_lines("http://192.168.1.4:8417/aaaaaaaaaaaaaaaa/", 24)
    assert code
    assert list(map(signs.with_plain_signs, code)) == code


def test_the_screen_paints_the_stand_ins(new, monkeypatch):
    monkeypatch.setenv("HITBOX_SIGNS", "plain")
    table = new("ploesti-high", "hits 11 24", "hits 12 3")

    async def painted():
        app = Tracker(lambda app: Session(table.game, app.in_background))
        async with app.run_test(size=(80, 24)):
            return "".join(strip.text for strip in app.canvas.render_lines(app.size.region))

    assert {"×", "░"} <= set(asyncio.run(painted())) <= IN_THE_FONT
