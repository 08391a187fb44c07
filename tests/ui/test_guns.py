"""Shooting, flak and the referee's own guns, from the keys."""

import pytest

from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN
from tracker.views.log_lines import entry_text


def said(board, *size):
    return " ".join(board.screen(*size).split())


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        ("67g25 3⏎4 3 9⏎", "shoot 67 25 range 3 4 3 9"),
        ("25g67 2t⏎5 6⏎", "shoot 25 67 tail range 2 5 6"),
        ("25gob67 2⏎5 6⏎1⏎", "shoot 25 67 top-turret,belly range 2 5 6 1"),
        ("25g67 2 left-waist⏎5⏎", "shoot 25 67 left-waist range 2 5"),
        ("75g25 3r-1⏎6⏎", "shoot 75 25 rear range 3 minus 1 6"),
        ("67g25 7 +2 d6!⏎6⏎", "shoot 67 25 dice d6 range 7 plus 2 anyway 6"),
        ("25F12⏎20⏎", "flak 25 12 20"),
        ("67F5g⏎6⏎7⏎", "flak flight 3 5 6 7"),
        ("25F21-22 5⏎6⏎7⏎", "flak 21-22 5 6 7"),
        ("25Fflight 3 5⏎6⏎7⏎", "flak flight 3 5 6 7"),
        ("21-22F5⏎a6⏎7⏎", "flak 21-22 5 6 7"),
    ],
)
def test_an_entry(new, keys, command):
    assert Keyboard(new("ploesti-high").game).type(keys).commands == [command]


def test_with_app_dice_that_is_the_whole_entry(new):
    board = Keyboard(new("ploesti-high", dice="app", seed=1).game).type("67g25 3⏎31h1⏎")
    assert [each.split()[:3] for each in board.commands] == [["shoot", "67", "25"], ["hits", "31", "1"]]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("67g25⏎", "target and then the range"),
        ("67g25 0⏎", "from 1 to 999"),
        ("67g99 3⏎", "no aircraft 99"),
        ("67g25 11⏎", "reaches 10 hexes"),
        ("67g25 368g26 4⏎", "none of its guns"),
        ("25g67 2t26g68 3t⏎", "not a target and a range"),
        ("25g67 2t59+1⏎", "not a target and a range"),
        ("67g25 3 259⏎", "The app is rolling"),
        ("11-13g67 3,4t⏎", "one for each of the 3, not 2"),
        ("25/", "25 has not been fired at in this turn or the last"),
        ("25;", "25 has not fired"),
        ("25J", "on a side that has not fired"),
        ("25g67 2x⏎", "none of its guns"),
        ("25F⏎", "Give the total"),
        ("25F1226F12⏎", ""),
    ],
)
def test_a_bad_entry_gets_one_sentence_and_changes_nothing(new, keys, message):
    board = Keyboard(new("ploesti-high", dice="app").game).type(keys)
    assert (board.commands, board.session.modes, board.session.message.style) == ([], [], "bad")
    assert message in said(board)


def test_the_prompt_gives_needs_and_chances_and_why_a_gun_cannot_fire(new):
    board = Keyboard(new("ploesti-high", "crew 25 belly dead", "crit 25 with 9").game)
    assert "3d10 4+ hit 97% crit 20%" in said(board.type("67g25 4"))
    shown = said(board.type("⎋25g67 4"))
    assert all(text in shown for text in ("belly its gunner dead", "turrets out", "n nose 1d10 4+ hit 70%", "44th"))
    assert "needs 1-12, hit 60%, critical 5%" in said(board.type("⎋F12"))


@pytest.mark.parametrize("typed", ["25 9999999999", "67 1", "25 3 100d1000", "25 3 d1", "25 3+", "0 0", "25 3 tt!"])
def test_the_prompt_can_show_whatever_is_half_typed(new, typed):
    board = Keyboard(new("ploesti-high").game).type("67g")
    for key in typed:
        assert "67 Me 109 fires" in board.type(key).screen()


def test_the_crew_pane_marks_each_gun(new):
    shots = ("shoot 1 2 tail range 2 with 6 6 13", "next", "shoot 1 2 nose range 9 with 1", "crew 1 belly dead")
    board = Keyboard(new("blue-sky", "add 1 b-24", "add 2 me-110", *shots).game).type("1")
    for text in ("Bombard □□□✓", "Top □□□•", "Belly ✗✗✗~", "Tail □□□J", "Radio □□□ │"):
        assert text in said(board)
    assert "Gunner □□□ 1d6 fired" in said(board.type("g2 9l⏎1⏎2g1 6r⏎1⏎"))


def test_s_changes_adds_and_takes_out_guns(new):
    table = new("ploesti-high")
    Keyboard(table.game).type("75S" + "↓" * 7 + "4d10 reach 8⏎none⏎cannon 2d8 pilot⏎⏎⏎")
    for each in (table, new("ploesti-low")):
        assert [(gun["name"], gun["dice"], gun["reach"]) for gun in each[76]["guns"]] == [
            ("front", "4d10", 8),
            ("cannon", "2d8", 8),
        ]


def test_a_makes_a_new_type_from_a_similar_one_and_later_games_know_it(new):
    board = Keyboard(new("blue-sky").game).type("Awildcat⏎hurr⏎⏎1-2⏎")
    assert board.commands == ["type Wildcat like hurricane", "add 1-2 wildcat"]
    assert "1 Wildcat" in Keyboard(new("blue-sky").game).type("Awild⏎⏎").screen()


def test_a_shot_at_a_friend_needs_anyway(new):
    board = Keyboard(new("ploesti-high").game).type("68g69 9⏎")
    assert (board.commands, "own side" in board.screen()) == ([], True)
    assert board.type("⎋68g69 9!⏎1 2 3⏎").commands == ["shoot 68 69 range 9 anyway 1 2 3"]


def test_the_start_of_a_guns_name_will_do(new):
    assert Keyboard(new("ploesti-high").game).type("25g67 2 left⏎1⏎").commands == ["shoot 25 67 left-waist range 2 1"]


@pytest.mark.parametrize(
    ("keys", "remedy"),
    [("95g", "F12 by 95"), ("F21-26⏎", "like 21-26 12"), ("25F12 by 67⏎", "67 is an aircraft"), ("11-16xy", "a or r")],
)
def test_a_refusal_about_flak_or_a_selection_names_the_remedy(new, keys, remedy):
    board = Keyboard(new("ploesti-low", "add 95 battery").game).type(keys)
    assert (board.commands[1:], remedy in " ".join(board.screen(200, 45).split())) == ([], True)


def test_flak_on_a_group_credits_a_battery(new):
    board = Keyboard(new("ploesti-low", "add 95 battery").game).type("25Fflight 3 5 by 95⏎6⏎7⏎")
    assert board.commands[-1] == "flak flight 3 5 by 95 6 7"


@pytest.mark.parametrize(
    ("keys", "dice"),
    [
        ("67g25 3⏎259⏎", "2 5 9"),
        ("67g25 3⏎205⏎", "2 10 5"),
        ("67g25 3⏎105⏎", "1 10 5"),
        ("67g25 3⏎1053⏎", "10 5 3"),
        ("67g25 3⏎5310⏎", "5 3 10"),
        ("67g25 3⏎10⏎12⏎", "10 1 2"),
        ("67g25 3⏎10 12⏎", "10 1 2"),
        ("67g25 3⏎7721⏎", "7 7 2 1"),
        ("25g67 3t⏎105⏎", "10 5"),
        ("25g67 3t⏎210⏎", "2 10"),
    ],
)
def test_d10s_need_no_spaces(new, keys, dice):
    (command,) = Keyboard(new("ploesti-high").game).type(keys).commands
    assert command.endswith(f"range 3 {dice}")


@pytest.mark.parametrize("keys", ["67g25 3⏎1010⏎", "25g67 3tb⏎105⏎", "67g25 3⏎" + "10" * 30 + "⏎"])
def test_d10s_that_can_be_read_two_ways_are_asked_for_again(new, keys):
    board = Keyboard(new("ploesti-high").game).type(keys)
    assert (board.session.modes[-1].action.answers, "Put spaces" in said(board)) == ([], True)


OPENING = "shoot 67 25 range 3 2 5 9"


@pytest.mark.parametrize(
    ("keys", "commands"),
    [
        ("67g25 3 259⏎", [OPENING]),
        ("67g25 3 2⏎59⏎", [OPENING]),
        ("25g67 2t+1 56⏎", ["shoot 25 67 tail range 2 plus 1 5 6"]),
        ("25g67 2⏎t56⏎", ["shoot 25 67 tail range 2 5 6"]),
        ("25g67 2 561⏎+tb=", ["shoot 25 67 tail,belly range 2 5 6 1"]),
        ("25g67 2⏎31h2⏎", []),
        ("68g69 9 123⏎!", ["shoot 68 69 range 9 1 2 3"]),
        ("11-13g67 3l121⏎a", ["shoot 11-13 67 left-waist range 3 1 2 1"]),
        ("13,11g67 3,9l12⏎a", ["shoot 13,11 67 left-waist range 3,9 1 2"]),
        ("12-25g67 3l⏎31h1⏎", []),
        ("67g25 3 259⏎/t12⏎", [OPENING, "shoot 25 67 tail range 3 1 2"]),
        ("67g25 3 259⏎11h1⏎25/4t12⏎", [OPENING, "hits 11 1", "shoot 25 67 tail range 4 1 2"]),
        ("67g25 3 259⏎/t12⏎25;b1⏎", [OPENING, "shoot 25 67 tail range 3 1 2", "shoot 25 67 belly range 3 1"]),
        ("67g25 3 259⏎/t12⏎68J4 123⏎", [OPENING, "shoot 25 67 tail range 3 1 2", "shoot 68 25 range 4 1 2 3"]),
        ("67g25 3 259⏎n;2 123⏎", [OPENING, "next", "shoot 67 25 range 2 1 2 3"]),
        ("67g25 3 259⏎n;⏎", [OPENING, "next"]),
        ("67g25 3 259⏎nn;2 123⏎", [OPENING, "next", "next"]),
        ("67g25 3 259⏎u25/3t12⏎", []),
        ("67g25 3 259⏎25/t12⏎25/r5⏎", [OPENING, "shoot 25 67 tail range 3 1 2", "shoot 25 67 right-waist range 3 5"]),
        ("67g25 3 259⏎n/3t12⏎", [OPENING, "next"]),
        ("25a67⏎h2⏎/3t12⏎", ["hits 25 2 by 67", "shoot 25 67 tail range 3 1 2"]),
        ("67,68g25 3,4 123123⏎a/t12⏎", ["shoot 67-68 25 range 3,4 1 2 3 1 2 3", "shoot 25 68 tail range 4 1 2"]),
    ],
)
def test_a_shot_in_few_keys(new, keys, commands):
    assert Keyboard(new("ploesti-high").game).type(keys).commands == commands


def test_firing_back_names_both_aircraft_and_never_falls_back_on_an_earlier_attacker(new):
    board = Keyboard(new("ploesti-high").game).type("68g25 3 123⏎67g25 3 259⏎/")
    assert all(text in said(board) for text in ("25 B-24 fires at 67 Me 109", "range 3", "2d10 3+"))
    assert "67 is lost already" in said(board.type("⎋67h6⏎25/"))


def test_a_shot_across_more_levels_than_its_range_wants_a_second_key(new):
    board = Keyboard(new("ploesti-high", "alt 67 H2", "alt 25 L1").game).type("67g25 1 123⏎")
    assert (board.commands[2:], "67 is 13 levels above 25, and the range is only 1" in said(board)) == ([], True)
    assert board.type("!").commands[2:] == ["shoot 67 25 range 1 1 2 3"]


def test_a_raids_turn_of_14_shots_and_four_critical_hits_takes_at_most_140_keys(new):
    """Seven fighters attack five bombers, and seven guns answer."""
    shot_by_shot = (
        "64g11 2⏎3 5⏎65g11 2⏎4 4⏎2⏎11g65 2t⏎4 9⏎66g12 3⏎2 6⏎12g66 3t⏎1 7⏎"
        "67g14 3⏎2 5 9⏎68g14 4⏎7 7 1⏎19⏎3⏎14g68 4t⏎5 2⏎13g68 5o⏎8 3⏎"
        "69g16 3⏎8 8 2⏎14⏎12⏎16g69 3t⏎2 10⏎70g15 2⏎6 6 3⏎11⏎15g70 2t⏎1 3⏎15g70 2b⏎6⏎n1 5⏎"
    )
    short = (
        "64,65g11 2 35442⏎a/t49⏎66g12 3 26⏎/t17⏎"
        "67,68g14 3,4 259771 19 3⏎a/t52⏎13J5o83⏎"
        "69g16 3 882 14 12⏎/t20⏎70g15 2 663 11⏎/tb136⏎n1 5⏎"
    )
    arrival = (US_PLAN, AXIS_PLAN, "plan flight 4 group 2 M5", "route 2", "start with 1 1 10 1 1 1", "alt 64-68 M5")
    tables = [new("ploesti-raid", *arrival) for _ in range(2)]
    for table, keys in zip(tables, (shot_by_shot, short), strict=True):
        Keyboard(table.game).type(keys)
        assert sum(" fires " in entry_text(entry) for each in table.game.view().log() for entry in each.entries) == 14
    assert (tables[1].json()["turn"], tables[1].json()["aircraft"]) == (2, tables[0].json()["aircraft"])
    assert len(short) <= 140


@pytest.mark.parametrize("keys", ["61,62g31 3 4⏎a", "64g32 3 1⏎"])
def test_a_stray_number_is_no_die_while_the_app_rolls(new, keys):
    board = Keyboard(new("ploesti-high", dice="app").game).type(keys)
    assert (board.commands, "The app is rolling" in said(board)) == ([], True)


def test_a_volleys_dice_are_shown_before_it_is_confirmed_and_too_many_say_where_it_ends(new):
    board = Keyboard(new("ploesti-high", "hits 21 23").game).type("77,78g21 3 459 678⏎")
    assert "shoot 77-78 21 range 3 with 459 678?" in said(board)
    assert "It ends with: 78 holds its front gun's fire, as 21 is lost" in said(board.type("a"))


def test_a_star_on_the_line_is_every_gun_that_can_fire_and_commas_part_dice(new):
    crew = [f"crew 25 {seat} dead" for seat in ("bombardier", "top-turret", "left-waist", "right-waist")]
    board = Keyboard(new("ploesti-high", *crew).game).type("25g67 9*⏎1⏎2, 5⏎")
    assert board.commands[-1] == "shoot 25 67 belly,tail range 9 1 2 5"
