import asyncio
import os
import re
from random import Random

import pytest
from rich.cells import cell_len
from textual.events import MouseDown

from tests.keyboard import NAMED, Keyboard
from tests.table import AXIS_PLAN, GAMES, US_PLAN, set_up
from tracker.journal.game import Game
from tracker.ui import keymap
from tracker.ui.app import Tracker
from tracker.ui.session import Session
from tracker.ui.toolkit.text import width_of
from tracker.ui.watch import Watcher


def test_all_fifty_aircraft_fit_at_80_by_24(new):
    table = new("ploesti-high")
    roster = "".join(line[:44] for line in Keyboard(table.game).screen().splitlines()[2:14])
    assert set(map(int, re.findall(r"[ >](\d\d)\b", roster))) >= set(table.game._ledger.state.aircraft)


def test_the_panes_read_without_colour(new):
    table = new(
        "ploesti-high", "name 25 [/b]零戦", "hits 25 7", "crit 25 with 8 16", "crit 25 with 11", "crit 25 with 7"
    )
    table.do("crew 25 copilot panicked", "crew 25 bombardier dead", "crew 25 radio hits 2", "hits 16 24")
    board = Keyboard(table.game).type("25")
    for expected in (
        "[/b]零戦",
        ">25▃F",
        "16✗",
        "(□□□)",
        "✗✗✗~",
        "■■□",
        "7/24",
        "3✗",
        "speed 4",
        "50% fatal",
        "Rudder ■□",
    ):
        assert expected in board.screen()
    assert "speed 4, burning, top and tail turrets out" in board.screen(140, 45)
    assert "needs a window of 80x24" in board.screen(60, 20)


def test_a_choice_among_many_aircraft_still_has_its_hint(new):
    assert "Type a stand number, or n for none" in Keyboard(new("ploesti-high").game).type("25c18⏎").screen()


def test_timed_conditions_show_what_is_left(new):
    assert "2 more turns" in Keyboard(new("blue-sky", "add 1 zero", "crit 1 with 14 2").game).screen()


def test_the_briefing_and_the_rulings(new):
    table = new("ploesti-high", "player 25 Blue", "crit 25 with 8 16", "crit 25 with 11", "hits 26 1")
    briefing = Keyboard(table.game).type("b").screen()
    assert ("Blue" in briefing, "25: speed 4, burning, top and tail turrets out." in briefing, "26" in briefing) == (
        True,
        True,
        False,
    )
    assert "misprint" in Keyboard(table.game).type("25ci").screen(140, 60)


def test_the_raid_shows_what_the_fires_put_at_stake(new):
    table = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 1", rulings={"bombers-to-win": "29"})
    table.do("mark 11 burning", "mark 12 burning")
    assert "29 out of reach: 25%" in Keyboard(table.game).screen()
    table.do("undo")
    assert "out of reach" not in Keyboard(table.game).screen()


def test_a_long_action_is_shown_whole(new):
    table = new("ploesti-high", *(f"mark {number} burning" for number in (11, 12, 13, 14, 15, 16, 21, 22)))
    assert Keyboard(table.game).type("n" + "5⏎1⏎" * 4).screen().count(" fire d10 = ") == 8


def test_the_watcher_follows_play_and_undo_and_is_otherwise_idle(new):
    table = new("ploesti-high")
    watcher = Watcher(Game(table.path), "dark", secrets=False)

    def shown():
        return "".join(span.text for line in watcher.draw(80, 24) for span in line)

    table.do("crit 25 with 11")
    assert (watcher.poll(), watcher.poll(), "25: burning" in shown()) == (True, False, True)
    table.do("undo")
    assert (watcher.poll(), "burning" in shown()) == (True, False)
    table.path.unlink()
    assert (watcher.poll(), "no file" in shown()) == (True, True)


def test_a_click_selects_and_a_fault_in_hitbox_loses_nothing(new, monkeypatch):
    table = new("ploesti-high")

    async def play():
        app = Tracker(lambda app: Session(table.game, app.in_background))
        async with app.run_test(size=(80, 24)) as pilot:
            app.post_message(MouseDown(None, 15, 3, 0, 0, 1, False, False, False))
            await pilot.press("h", "1", "enter")
            with monkeypatch.context() as patched:
                patched.setattr(keymap, "press", lambda *_: 1 / 0)
                await pilot.press("n")
            assert "ZeroDivisionError" in app.scene.message.text
            await pilot.press("h", "1", "enter")
            await pilot.resize_terminal(140, 45)
            await pilot.pause()
            assert app.canvas.render_lines(app.size.region)[44].cell_length == 140

    asyncio.run(play())
    assert Game(table.path)._ledger.state.aircraft[22].hits == 2


@pytest.mark.parametrize("seed", range(40 if os.environ.get("HITBOX_FUZZ") == "long" else 2))
@pytest.mark.parametrize("name", GAMES)
def test_random_keys_never_break_the_screen_or_the_file(new, name, seed, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    table, random = new(name, dice=("app", "table")[seed % 2]), Random(seed)
    set_up(table.game, random)
    if "target" in table.game.rules.book.aircraft:
        table.do("add 91 target", "add 95 battery")
    board = Keyboard(table.game)
    # Nothing that could make a typed file name leave the test's folder.
    keys = [
        *(each.key for each in keymap.all_keys(board.session)),
        *NAMED.values(),
        *"1234561234560⏎⏎⏎⏎⏎⏎⏎⏎⎋⎋ ,*é零[",
        "end",
        "pageup",
    ]
    for count in range(900):
        key = random.choice(keys)
        board.session.press(NAMED.get(key, key))
        size = random.choice([(80, 24), (140, 45), (101, 29), (20, 5)])
        if count % 3 == 0:
            lines = board.session.draw(*size)
            assert size == (20, 5) or (len(lines) == size[1] and {width_of(line) for line in lines[:-10]} == {size[0]})
    assert max(map(cell_len, board.screen().splitlines())) == 80
    assert Game(board.session.game.store.path)._ledger.state == board.session.game._ledger.state
    board.session.close()
