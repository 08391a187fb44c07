"""What the roster and the panes beside it tell at a glance, and the table's two questions."""

import re

import pytest
from attrs import evolve

from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN
from tracker.ui.panes.aircraft import gauge
from tracker.views.card import Card


@pytest.mark.parametrize(
    ("commands", "cell", "legend"),
    [
        (["hits 14 1"], "14▁ ", "▁▄▇ hits"),
        (["crit 14 with 8 16"], "14e~ ", "e engine out"),
        (["hits 14 1", "crit 14 with 8 16"], "14▁e~ ", "~ guns out"),
        (["hits 14 12", "crit 14 with 8 16", "mark 14 burning"], "14▄F+ ", "+ more"),
        (["mark 14 rudder"], "14' ", "' marks, wounds"),
        (["mark 14 rudder", "mark 14 rudder"], "14m ", "m moves limited"),
        (["crew 14 copilot dead"], "14† ", "† crew down"),
        (["crew 14 tail dead"], "14~ ", "~ guns out"),
        (["exit 14"], "14← ", "← left the table"),
    ],
)
def test_each_trouble_has_its_own_sign(new, commands, cell, legend):
    screen = Keyboard(new("ploesti-high", *commands).game).screen()
    assert (cell in screen, legend in screen) == (True, True)


def test_a_row_of_boxes_is_a_true_count_and_anything_else_is_a_bar(new):
    view = new("blue-sky", "add 1 b-25").game.view()

    def drawn(hits, cells):
        card = Card(view.rules, view.state, evolve(view.state.aircraft[1], hits=hits))
        return "".join(span.text for span in gauge(card, cells))

    assert drawn(5, 16) == "■" * 5 + "□" * 11
    assert [drawn(hits, 8) for hits in (0, 1, 8, 15, 16)] == ["━" * n + "─" * (8 - n) for n in (0, 1, 4, 7, 8)]


def test_a_large_window_has_a_tile_for_each_and_more_beside_a_fighter(new):
    table = new("ploesti-low", "player 67-70 Red", "alt 67-70 L3", "hits 67 2 by 25", "add 91 target Depot")
    lines = Keyboard(table.game).type("67").screen(140, 45).splitlines()
    at = next(at for at, line in enumerate(lines) if ">67 L3" in line)
    assert re.match(r"│Red +│ ━━─── +2/6│", lines[at + 1])
    right = "\n".join(line[92:] for line in lines)
    assert all(text in right for text in ("takes 2 hits from 25", "Red's aircraft", "Heights"))


def test_a_row_is_named_for_a_player_only_if_all_of_it_is_his(new):
    table = new("ploesti-low")
    board = Keyboard(table.game).type("61*RRed⏎a")

    def label_and_roster():
        lines = [line[:92] for line in board.screen(140, 45).splitlines()]
        at = next(at for at, line in enumerate(lines) if re.search("61 .*66 ", line))
        return lines[at + 1][1:9].strip(), "\n".join(lines[1:28])

    label, roster = label_and_roster()
    assert (label, "Red 61-63 " in roster) == ("", True)
    table.do("player 64-66 Blue", "player 11-12 Blue")
    label, roster = label_and_roster()
    assert (label, "Blue 11-12, 64-66 · Red 61-63 " in roster) == ("", True)
    table.do("player 64-66 Red")
    label, roster = label_and_roster()
    assert (label, "Red 61" in roster) == ("Red", False)


def test_fifty_aircraft_and_their_ground_stands_fit_at_80_by_24(new):
    table = new("ploesti-low", "add 91 target Depot", "add 95 battery", "bomb 25 91 12")
    screen = Keyboard(table.game).type("91").screen()
    assert set(map(int, re.findall(r"[ >](\d\d)", screen))) >= set(table.game.view().state.aircraft)
    assert ("Destroyed by 25" in screen, "Engines" in screen) == (True, False)


def test_the_chart_of_heights_has_every_level_at_80_by_24_and_only_what_flies(new):
    levels = [f"{band}{level}" for band in "LMH" for level in range(1, 7)]
    table = new("ploesti-high", *(f"alt {61 + at} {level}" for at, level in enumerate(levels)), "alt 44th M5")
    table.do("player 44th Red", "mark 12 lost", "exit 13", "add 91 target", "remove 21-56", "remove 79-80")
    screen = Keyboard(table.game).type("H").screen()
    assert re.findall(r"^│ (\w\d) ", screen, re.MULTILINE) == levels[::-1]
    assert re.search(r"M5 ┼ Red 11, 14-16 +┼ flight 5 71 ", screen)
    assert "91" not in screen


def test_the_chart_of_heights_tells_no_secret_plan(new):
    assert "has a height yet" in Keyboard(new("ploesti-raid", US_PLAN, AXIS_PLAN).game).type("H").screen()


def test_one_players_aircraft_and_then_the_next_players(new):
    table = new("ploesti-high", "player 13-14 Red", "player 15 Blue", "alt 44th M5", "crit 14 with 8 16")
    table.do("mark 14 rudder", "mark 14 rudder")
    board = Keyboard(table.game).type("14Y")
    screen = board.screen()
    assert "speed 4 · M5 · may climb or dive, not turn" in screen
    assert "Guns nose, left-waist, right-waist, belly " in screen
    assert ("13 B-24" in screen, "15 B-24" in screen) == (True, False)
    assert "Blue: what each can do now" in board.type("→").screen()


@pytest.mark.parametrize(
    ("commands", "moves"),
    [
        ([], "may turn, climb or dive"),
        (["alt 67 L1"], "may turn or climb, not dive"),
        (["mark 67 elevator", "mark 67 rudder"], "straight and level only"),
        (["crew 67 pilot dead"], "the dice fly it"),
        (["mark 67 lost"], ""),
    ],
)
def test_the_moves_allowed(new, commands, moves):
    view = new("ploesti-high", *commands).game.view()
    assert view.cards[67].moves == moves


def test_a_wide_list_tells_of_a_dead_pilot_as_a_narrow_one_does(new):
    board = Keyboard(new("blue-sky", "add 1 b-17", "add 2 zero", "crew 1 pilot dead").game).type("2")
    assert "pilot down" in board.screen(140, 45)


def test_the_header_keeps_the_missions_number_where_the_title_will_not_fit(new):
    first = new("ploesti-high", "end", "debrief")
    second = new("ploesti-high", after=first.path)
    assert Keyboard(second.game).screen(92).startswith(" mission 2 · turn 1")
