"""An entry either does what was typed, or does nothing and says so."""

import os
import re
from random import Random

import pytest

from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN
from tracker.files import preferences

HEX = [
    *("#h2⏎", "#h-1⏎", "#c", "#C14⏎17⏎", "#c14⏎17⏎", "#c18⏎n⏎", "#a@⏎h2⏎", "#w1d", "#w1h2⏎", "#w1s2", "#e1", "#f"),
    *("#vM5⏎", "#+", "#krud⏎", "#rSunny⏎", "#RBlue⏎", "#DItaly⏎"),
    *("#-$vL2⏎a", "#,$RBlue⏎a", "#-$DItaly⏎a", "#*vL3⏎a", "#-$xra", "#-", "#-1"),
    *("#g@ 3⏎", "#g@ 3t+1⏎", "#F12⏎"),
]
SHOTS = ["#g@ 3 129⏎", "#-$g@ 3,4 129129⏎a", "#/3 129⏎", "#;3 129⏎", "#J3 129⏎"]
GUNNERS = ["#g@ 3t19⏎", "#g@ 3⏎t19⏎", "#-$g@ 3,4l19⏎a", "#/t19⏎", "#/⏎t19⏎", "#;b1⏎", "#J3b1⏎"]
WAAGH = [
    "#mb1u",
    "#mb3l",
    "#ms1l113⏎",
    "#p3s⏎",
    "#z",
    "#e",
    "#j",
    "#f@⏎555⏎",
    "#g@r⏎555⏎",
    "#f@ 123⏎",
    "#s@ 4⏎",
    "#a@⏎c5⏎",
    "#h1⏎",
    "#rGrim⏎",
]
PILOTS = ["add 1 snake-bites", "add 2 snake-bites", "add 3 snake-bites", "start with 6 6 4 4 1 1"]
ALOFT = [*PILOTS, "move 1 basic", "move 2 basic", "move 3 basic", "next with 1 1 1"]
SCENES = {
    "high": ("ploesti-high", ["alt 44th M5", "alt 93rd M5"], (25, 12, 67), [*HEX, "#xy", "#-$xa"]),
    "under fire": (
        "ploesti-high",
        [f"shoot {pair} range 9 with 1 2" for pair in ("67 25 dice 2d10", "68 12 dice 2d10", "12,25 67 nose")],
        (25, 12, 67),
        [*GUNNERS, "#h2⏎", "#c14⏎17⏎", "#v+2⏎", "#rSunny⏎"],
    ),
    "dogfight": (
        "blue-sky",
        ["add 1-14 spitfire", "shoot 3,12 6 dice d10 range 9 with 1 1", "shoot 6 3 dice d10 range 9 with 1", "next"],
        (12, 3, 6),
        [*SHOTS, "#h2⏎", "#e1", "#rSunny⏎"],
    ),
    "stands of one and two digits": (
        "blue-sky",
        ["add 1-14 spitfire", "group 12-13 A", "group 3-4 B"],
        (12, 3, 4),
        [*HEX, "#xy"],
    ),
    "low": ("ploesti-low", ["add 91 target"], (11, 21, 61), [*HEX, "#xy", "#*xa", "#B91 4⏎", "#B91⏎", "#zu3", "#Q1⏎"]),
    "stands of one digit": ("blue-sky", ["add 1-3 spitfire"], (2, 1, 3), [*HEX, "#xy"]),
    "raid": (
        "ploesti-raid",
        [US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 1"],
        (11, 22, 13),
        [*HEX, "#xg⏎", "#xw", "#*xg⏎a", "#-$xwa"],
    ),
    "take-off": ("waagh", PILOTS, (1, 2, 3), ["#m", "#mb1u", "#p3s⏎", "#z"]),
    "aloft": ("waagh", ALOFT, (1, 2, 3), WAAGH),
}


def slips_of(entry):
    """With one key dropped, doubled or out of range."""
    for at, key in enumerate(entry):
        for instead in ("", key * 2, "9" if key.isdigit() else "J"):
            yield entry[:at] + instead + entry[at + 1 :]


def lowest_stands(command):
    return re.findall(r"^\w+ (\d+)", command)


@pytest.mark.parametrize("dice", ["app", "table"])
@pytest.mark.parametrize("scene", SCENES)
def test_a_slip_never_hands_the_next_entry_to_the_first_aircraft(new, scene, dice, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _descriptor: None)
    name, commands, (first, second, third), entries = SCENES[scene]
    game, random = new(name, *commands, dice=dice, seed=1).game, Random(1)
    firsts = [each.replace("#", str(first)).replace("$", str(first + 1)).replace("@", str(third)) for each in entries]
    # A stray dash and then a list spell another list, which only its question can show to be wrong.
    whole = [each for each in entries if "," not in each and each not in ("#-", "#-1")]
    seconds = [each.replace("#", str(second)).replace("$", str(second + 1)).replace("@", str(third)) for each in whole]
    count = len(seconds) if os.environ.get("HITBOX_FUZZ") == "long" else 3
    pairs = [(slip, each) for entry in firsts for slip in slips_of(entry) for each in random.sample(seconds, count)]
    roster, group = game.view().state.roster, game.view().state.aircraft[second].group
    steps, faults, done = len(game._ledger.history.done), [], 0
    scene_state = game._ledger.state
    for slip, entry in pairs:
        board = Keyboard(game).type(slip)
        latest = game._ledger.history.last_id
        board.type(entry, pauses=False)
        added = [each.command for each in game._ledger.history.actions if each.id > latest]
        # "12e11" and "3h2⏎" are the very keys of "12e1" and "13h2⏎", so a spare digit may name another aircraft.
        allowed = {str(second), f"{slip[-1]}{second}"} - {str(first)}
        if "*" in entry:
            allowed = {str(min(each.number for each in roster if each.group == group))}
        if any(allowed.isdisjoint(lowest_stands(command)) for command in added):
            faults.append((slip, entry, added))
        if not (added or board.session.message or board.session.modes):
            faults.append((slip, entry, "nothing was done or said"))
        done += bool(added)
        board.type("⎋⎋⎋")
        while len(game._ledger.history.done) > steps:
            game.run("undo")
        while len(game._ledger.history.done) < steps:
            game.run("redo")
        if game._ledger.state != scene_state:
            # The slip undid part of the scene, and the entry took its place.
            game = new(name, *commands, dice=dice, seed=1).game
    assert faults == []
    assert done > len(pairs) // 10


@pytest.mark.parametrize(
    ("keys", "commands", "said"),
    [
        ("61w4d31h2⏎32h2⏎", ["hits 32 2"], "'d31h2' was ignored"),
        ("25e5…31h2⏎", ["hits 31 2"], ""),
        ("25e5", [], "'5' is not a choice, so nothing was done"),
        ("25e31h2⏎", [], "may have belonged to aircraft 31"),
        ("25e331h2⏎", ["engine 25 3 out", "hits 31 2"], ""),
        ("25w1dd", ["crew 25 pilot dead"], "done at the first 'd'"),
        ("25h231a67⏎h2⏎", [], "'h2' was ignored"),
        ("99c14⏎17⏎h2⏎", [], "no aircraft 99"),
        ("99c18⏎n⏎", [], "'18⏎n' was ignored"),
        ("25c1⏎n⏎", ["crit 25 1"], "looks like an answer"),
        ("25c14⏎31c14⏎17⏎", [], "'17' was ignored"),
        ("27rSunny… Side⏎", [], "'Sunny Side' was ignored"),
        ("25rSunny31h2⏎", [], "run on into another entry"),
        ("25rMe 109G14s⏎…⏎", ["name 25 Me 109G14s"], ""),
        ("25f12⏎", [], "looks like flak"),
        ("25f12 by 95⏎", [], "looks like flak"),
        ("25f31h2⏎", ["mark 25 burning", "hits 31 2"], ""),
        ("X31h2⏎", [], "run on into another entry"),
        ("11x", [], "leave the table?"),
        ("11x⏎", [], "Nothing was done"),
        ("11h24⏎x", ["hits 11 24", "remove 11"], ""),
        ("12vM5⏎12-1", ["alt 12 M5"], "go on, like 11-16"),
        ("12-1⏎25h1⏎", ["hits 25 1"], "12h-1⏎"),
        ("12-1h1⏎", [], "12h-1⏎"),
        ("12-25h1⏎", [], "takes one aircraft, and 12-16, 21-25 are selected"),
        ("12-25vM5⏎31h1⏎", [], "nothing was done"),
        ("12-25xy", [], "nothing was done"),
        ("12-13RBlue⏎⏎⏎", [], "Nothing was done"),
        ("16-11xa", [], "'16-11' is not a run"),
        ("11,17xa", [], "'11,17' is not a run"),
        ("11-13-16xa", [], "is not a run"),
        ("17-21xa", [], "no aircraft 17"),
        ("12vM5⏎12…-1⏎", ["alt 12 M5"], "12h-1⏎"),
        ("12vM5⏎12+1⏎", ["alt 12 M5"], "looks like hits"),
        ("12vM5⏎12v-⏎-", ["alt 12 M5", "alt 12 down", "alt 12 down"], ""),
        ("?²", [], "Help"),
        ("d²⏎", [], "✗"),
        ("25c²⏎", [], "✗"),
    ],
)
def test_slips(new, keys, commands, said):
    board = Keyboard(new("ploesti-high").game).type(keys)
    assert board.commands == commands
    assert said in " ".join(board.screen().split())


@pytest.mark.parametrize("keys", ["1mb1u", "1m…b…1…u", "1ms1l"])
def test_the_letters_of_a_move_leave_a_take_off_standing(new, keys):
    assert Keyboard(new("waagh", *PILOTS).game).type(keys).commands[len(PILOTS) :] == ["move 1 basic"]


@pytest.mark.parametrize("refused", ["99h1⏎", "99h1⏎…", "25e5…", "25c99⏎⎋", "J…31"])
def test_the_first_undo_after_a_refusal_takes_back_nothing(new, refused):
    board = Keyboard(new("ploesti-high").game).type(f"25h2⏎{refused}u")
    assert "nothing to take back. A second u undoes 'hits 25 2'" in " ".join(board.screen().split())
    assert board.commands == ["hits 25 2"]
    assert board.type("u").commands == []


def test_undo_is_plain_once_something_has_been_done(new):
    assert Keyboard(new("ploesti-high").game).type("25h2⏎99h1⏎26h1⏎uyyu").commands == ["hits 25 2"]


def test_the_warning_about_undo_keeps_a_secret(new):
    screen = Keyboard(new("ploesti-raid", US_PLAN).game).type("J…u").screen()
    assert ("A second u" in screen, "M5" in screen) == (True, False)


def test_a_refusal_leaves_the_aircraft_in_hand_in_sight(new):
    lines = Keyboard(new("ploesti-high", "name 25 Sandman").game).type("99h1⏎25h1⏎").screen().splitlines()
    assert "no aircraft 99" in " ".join(lines[-4:-2])
    assert lines[-2].startswith(" 25 ")
    assert "Sandman" in lines[-2]


@pytest.mark.parametrize("slip", ["25e31h2⏎", "15+2⏎"])
def test_a_slip_that_is_taken_back_leaves_redo_as_it_was(new, slip):
    table = new("ploesti-high", "alt 44th M5")
    board = Keyboard(table.game).type(f"25h3⏎u{slip}⎋y")
    assert (board.commands[1:], table.reopened()[25]["hits"], table.game.can_redo) == (["hits 25 3"], 3, False)


def test_the_key_that_opens_a_game_is_no_part_of_its_last_entry(new):
    table = new("ploesti-high", "hits 25 2")
    table.game.close()
    preferences.note_opened(table.path)
    board = Keyboard(None).type("11h")
    assert board.commands[:1] == ["hits 25 2"]
    board.session.close()
