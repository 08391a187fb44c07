"""The mouse works on whatever looks as if it should."""

import asyncio
from random import Random

import pytest
from textual.events import MouseDown

from tests.keyboard import Keyboard
from tests.table import GAMES, set_up
from tracker.files.paths import config_folder
from tracker.ui.app import Tracker
from tracker.ui.session import Session
from tracker.ui.toolkit.hints import hint
from tracker.ui.toolkit.text import Key


def test_a_game_is_started_with_the_mouse_alone():
    board = Keyboard(None).click("Ploesti, low level", "table ", "exceed  ", "[ Start ]")
    game = board.session.game
    assert (game.name, game.dice, game.rules.switches["to-hit"]) == ("ploesti-low", "table", "exceed")
    board.session.close()


def test_a_field_takes_the_typing_and_cancel_closes_its_form():
    board = Keyboard(None).click("Blue Sky special", "Roster sheet").type("mine.csv")
    assert "mine.csv" in next(line for line in board.screen().split("\n") if "Roster sheet" in line)
    assert "New scenario" in board.click("[ Cancel ]").screen()


def test_a_shot_is_aimed_by_clicking_both_aircraft(new):
    board = Keyboard(new("ploesti-high").game).click("67", "shoot", "14", "31").type("3").click("accept")
    assert board.type("1 2 4⏎").commands == ["shoot 67 31 range 3 1 2 4"]
    assert board.click("undo").commands == []


def test_a_bomber_with_several_guns_is_aimed_too(new):
    board = Keyboard(new("ploesti-high").game).click("25", "shoot", "68").type("2").click("tail   ").type("⏎1 9⏎")
    assert board.commands == ["shoot 25 68 tail range 2 1 9"]


def test_an_aircraft_that_a_roll_asks_for_can_be_clicked(new):
    board = Keyboard(new("ploesti-high").game).type("25c18⏎").click("36", "accept").type("2⏎")
    assert board.commands == ["crit 25 18 36 2"]


def test_an_aircraft_is_no_answer_to_another_question(new):
    board = Keyboard(new("ploesti-high").game).type("25h").click("36").type("2⏎")
    assert board.commands == ["hits 25 2"]


def test_a_record_sheet_is_corrected_from_its_own_parts(new):
    board = Keyboard(new("ploesti-high").game).click("25", "Engines 1", "Stop engine 2")
    board.click("Bombard", "bombardier", "Dead", "□□□□□□□□").type("3⏎").click("table dice")
    assert board.commands == ["engine 25 2 out", "crew 25 bombardier dead", "hits 25 3"]
    assert board.session.game.dice == "app"


def test_a_key_in_a_pane_works_only_while_nothing_is_open_over_it(new):
    board = Keyboard(new("ploesti-high").game).type("25rSunny").click("changes stand-in").type("⏎")
    assert board.commands == ["name 25 Sunny"]
    assert board.click("changes stand-in").session.modes


def test_a_click_is_not_skipped_after_a_slip_nor_are_keys_after_a_refused_click(new):
    board = Keyboard(new("ploesti-high").game).type("99h")
    board.click("25", "hits").type("2⏎", pauses=False)
    assert "✗" in board.type("25,31").click("crit").screen()
    board.type("31h1⏎", pauses=False)
    assert board.commands == ["hits 25 2", "hits 31 1"]


def test_the_past_is_corrected_from_a_clicked_line(new):
    table = new("ploesti-high", "hits 25 2", "hits 31 4", "hits 41 1")
    Keyboard(table.game).type("l").click("31 takes", "strike", "correct it")
    assert [table[number]["hits"] for number in (25, 31, 41)] == [2, 0, 1]


def test_a_scenario_is_filled_in_and_saved():
    board = Keyboard(None).click("New scenario").type("Duel")
    board.click("+ some aircraft").type("spitfire⇥x2").click("[ Save ]")
    assert 'numbers = "1-2"' in (config_folder() / "Duel.toml").read_text("utf-8")


def test_an_imported_table_is_unticked():
    board = Keyboard(None).type("i")
    board.session.paste("Wings (d6)\n1-3 Holed\n4-6 Torn off\n\nTail (d6)\n1-2 Bent\n3-6 Lost\n")
    assert "2 [ ]" in board.click("2 [x]").screen()


def test_the_wheel_takes_the_dice_log_back_until_the_next_key(new):
    board = Keyboard(new("ploesti-high", *(f"note line {each}" for each in "abcdefgh")).game)
    for _ in range(30):
        board.screen()
        board.session.wheel("wheel-up", 9, 18)
    assert ("line a" in board.screen(), "line h" in board.screen()) == (True, False)
    board.session.wheel("wheel-down", 9, 18)
    assert "line a" not in board.screen()
    assert "line h" in board.type("2").screen()


def test_the_wheel_stops_at_the_top_of_a_menu(new):
    board = Keyboard(new("ploesti-high").game).type("25e")
    board.session.wheel("wheel-up", 9, 18)
    assert board.type("⏎").commands == ["engine 25 1 out"]


@pytest.mark.parametrize(
    ("label", "keys"),
    [
        ("g", ["g"]),
        ("Esc", ["escape"]),
        ("Ctrl+S", ["ctrl+s"]),
        ("←→", ["left", "right"]),
        ("↑↓ Space", ["up", "down", " "]),
        ("2 5", []),
        ("Type", []),
        ("2d6+1", []),
    ],
)
def test_only_a_key_is_drawn_as_one(label, keys):
    assert [span.target for span in hint(label, "does it") if span.style == "key"] == list(map(Key, keys))


@pytest.mark.parametrize("name", GAMES)
def test_clicks_at_random_find_no_fault(new, name):
    random, game = Random(name), new(name).game
    set_up(game, random)
    board = Keyboard(game).type("⌘")
    for _ in range(250):
        if targets := [span.target for line in board.session.draw(80, 24) for span in line if span.target]:
            board.session.click(random.choice(targets))
        if random.random() < 0.1:
            board.type("⎋⎋⎋⌘")
    assert board.session.game.changes
    board.session.close()


def test_a_double_click_is_one_and_only_the_left_button_counts(new):
    table = new("ploesti-high")

    async def play():
        app = Tracker(lambda app: Session(table.game, lambda work: work()()))
        async with app.run_test(size=(80, 24)):
            x = Keyboard(table.game).screen().split("\n")[-1].index("n next")
            for y, button, time in ((23, 3, 1), (23, 1, 2), (23, 1, 2.2), (23, 1, 2.5)):
                event = MouseDown(None, x, y, 0, 0, button, False, False, False)
                event.time = time
                await app.on_event(event)

    asyncio.run(play())
    assert table.json()["turn"] == 3
