"""Runs, lists and groups from the keys, and the keys that bring a game to its end."""

import pytest

from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN
from tracker.reports.export import ENDINGS
from tracker.reports.log import Selection


@pytest.mark.parametrize(
    ("keys", "commands"),
    [
        ("73-80RRed⏎a", ["player 73-80 Red"]),
        ("73RRed⏎", ["player 73 Red"]),
        ("73(Reserve⏎", ["group 73 Reserve"]),
        ("73-74(Reserve⏎a", ["group 73-74 Reserve"]),
        ("11,13,21-22vL2⏎a+a", ["alt 11,13,21-22 L2", "alt 11,13,21-22 up"]),
        ("62*DBulgaria⏎a", ["side 61-63 Bulgaria"]),
        ("11-56xa", ["exit 11-16,21-26,31-36,41-46,51-56"]),
        ("11-…1…3⏎xra", ["remove 11-13"]),
        ("11-14⌫3xa", ["exit 11-13"]),
        ("11-16⎋h1⏎", ["hits 11 1"]),
        ("11-16 25h1⏎", ["hits 25 1"]),
        ("11-16…25h1⏎", ["hits 25 1"]),
        ("11xyx", ["exit 11", "clear 11 exited"]),
        ("Atarget⏎91 Refinery⏎25B91 4⏎26B91 0⏎", ["add 91 target Refinery", "bomb 25 91 4", "bomb 26 91 0"]),
        ("Atarget⏎91⏎25B26⏎", ["add 91 target"]),
        ("X⎋X⏎", ["end"]),
        ("Xn⏎XNo⏎", []),
        ("Xy⏎", ["end"]),
        ("XA draw⏎", ["end A draw"]),
    ],
)
def test_keys_are_commands(new, keys, commands):
    assert Keyboard(new("ploesti-low").game).type(keys).commands == commands


@pytest.mark.parametrize("key", "hcwefkarSV")
def test_a_key_for_one_aircraft_refuses_a_selection(new, key):
    board = Keyboard(new("ploesti-low").game).type(f"11*{key}")
    assert (board.commands, board.session.modes) == ([], [])
    assert "That key takes one aircraft, and 11-16 are selected." in board.screen()


def test_the_selection_reads_without_colour_and_goes_with_its_aircraft(new):
    board = Keyboard(new("blue-sky", "add 1-20 zero", "add 21-22 zero").game).type("19-22")
    assert [number for number in range(10, 23) if f">{number}" in board.screen()] == [19, 20, 21, 22]
    assert "selected" not in board.type("u").screen()


def test_every_bomber_leaves_the_raid_in_one_entry_and_a_few_lines(new):
    table = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 1", "next with 1 1", "next with 1 1 1")
    table.do("mark 11 lost")
    screen = Keyboard(table.game).type("11-56xg⏎a").screen()
    assert table.json()["clock"] == {"through": 29, "lost": 1, "to_spare": 2}
    assert ("Each of 12-16 exits at M5" in screen, screen.count("exits")) == (True, 5)
    assert "14 exits at M5" in ENDINGS[".txt"](table.game.view(), Selection(aircraft=14))


def test_several_pilots_change_level_at_once(new):
    table = new("waagh", "add 1-3 snake-bites", "start with 6 6 4 4 1 1")
    assert Keyboard(table.game).type("1,3v3⏎a").commands[-1] == "alt 1,3 3"
