"""A turn of WAAGH! at the keys: the round of cards, whose go it is, and what is offered."""

import contextlib
from random import Random

import pytest

from tests.keyboard import Keyboard
from tests.table import KLANS, any_command, enter, order, set_up
from tracker.engine.procedure import procedure_of
from tracker.engine.questions import Hand
from tracker.journal.view import REFEREE
from tracker.model.errors import Refusal

MOVED = [f"move {number} basic" for number in (1, 2, 3)]


@pytest.fixture
def board(new):
    """Pilots 1, 2 and 3 in that order, at level 2 in turn 2. Only 2 carries snakes."""

    def begin(*commands):
        pilots = ("add 1 goffs Gorbad", "add 2 snake-bites Wurrzag", "add 3 bad-moons")
        return Keyboard(new("waagh", *pilots, "start with 6 6 4 4 1 1", "next with n", *commands).game)

    return begin


def said(keyboard):
    return " ".join(keyboard.screen().split())


def in_hand(keyboard):
    return keyboard.session.selector.number


def hinted(keyboard):
    return set(keyboard.screen().splitlines()[-1].split())


def test_a_round_takes_two_keys_a_pilot_and_shows_the_next_one_nothing(board):
    one, other = board().type("S3s"), board().type("S45e")
    assert one.screen() == other.screen()
    assert ("Wurrzag" in said(one), "Scoreboard" in said(one), "Dice log" in said(one)) == (True, False, False)
    assert one.type("2⌫1e4⏎").commands[-3:] == ["card 1 3 start", "card 2 1 end", "card 3 4"]
    assert "Scoreboard" in said(one)


def test_a_round_leaves_out_the_grounded_and_keeps_what_was_noted(board):
    keyboard = board("card 1 4", "land 2").type("S5s")
    assert keyboard.commands[-3:] == ["card 1 4", "land 2", "card 3 5 start"]
    assert "kept: 1" in said(keyboard)
    assert "Everyone who is flying has noted" in said(keyboard.type("S"))


def test_a_round_asks_again_for_a_card_whose_move_was_lost(board):
    keyboard = board("card 1 4", "event 2 with 5 6 1 s 1 1 1", *MOVED[1:]).type("S2s  ")
    assert keyboard.commands[-1] == "card 1 2 start"


def test_a_slip_in_a_round_notes_nothing(board):
    keyboard = board().type("S6").type("s").type("⏎").type("⎋")
    assert (keyboard.commands[-1], keyboard.session.modes) == ("next n", [])


def test_a_card_is_replaced_only_on_a_yes(board):
    keyboard = board("card 1 4").type("1p3s⏎")
    assert keyboard.commands[-1] == "card 1 4"
    assert keyboard.type("1py3s⏎").commands[-1] == "card 1 3 start"


@pytest.mark.parametrize("keys", ["mu", "mbu"])
def test_a_basic_move_on_a_noted_card_takes_one_choice(board, keys):
    assert board("card 1 3").type(keys).commands[-1] == "move 1 basic card 3 up 1"


def test_a_card_is_turned_over_out_of_turn_only_on_a_yes(board):
    one, other = board("card 3 2").type("3m"), board("card 3 5").type("3m")
    assert one.screen() == other.screen()
    assert "turned over" not in said(one.type("n"))
    assert "moves: card 2" in said(one.type("3my"))


def test_the_rear_gun_follows_the_front_gun(board):
    keyboard = board(*MOVED).type("f2⏎t0⏎")
    assert "1 can still fire his rear gun" in said(keyboard)
    assert keyboard.type("F3⏎t0⏎").commands[-1] == "shoot 1 3 rear t0"
    assert in_hand(keyboard) == 2


@pytest.mark.parametrize(("keys", "command"), [("f3⏎t0⏎", "shoot 2 3 t0"), ("zz", "pass 2")])
def test_the_usual_keys_go_on_to_the_next_pilot(board, keys, command):
    assert board(*MOVED).type("f2⏎t0⏎").type(keys).commands[-2:] == ["shoot 1 2 t0", command]


def test_a_pilot_named_by_number_is_never_taken_for_the_next(board):
    assert "fired already" in said(board(*MOVED).type("f2⏎t0⏎1f"))


def test_nobody_is_kept_for_a_rear_gun_that_cannot_bear(board):
    assert in_hand(board(*MOVED, "alt 1 3").type("f2⏎t0⏎")) == 2


def test_the_snake_is_offered_at_the_end_of_the_move(board):
    keyboard = board(MOVED[0]).type("mb1l")
    assert "2 can still throw a snake" in said(keyboard)
    assert keyboard.type("s1 9⏎111⏎").commands[-1] == "snake 2 1 9 1 1 1"
    assert in_hand(keyboard) == 3
    assert board(MOVED[0]).type("mb1lmb1l").commands[-1] == "move 3 basic card 1"


def test_the_hints_are_what_the_pilot_can_do(board):
    assert {"move", "fire", "rear", "snake"} & hinted(board("alt 1 4")) == {"move"}
    assert {"move", "fire", "rear", "snake"} & hinted(board(*MOVED).type("2")) == {"fire", "rear", "snake"}


def test_the_quick_answer_for_the_hints_agrees_with_the_offers(new):
    game, random = new("waagh", *(f"add {at} {klan}" for at, klan in enumerate(KLANS, 1))).game, Random(4)
    set_up(game, random)
    for _ in range(120):
        with contextlib.suppress(Refusal):
            enter(game, any_command(game, random), random)
        state = game.view(REFEREE).state
        plane = random.choice(state.roster)
        hand = Hand(game.rules, state, (plane.number,))
        open_topics = [each.key for each in order(game, plane.number, "").open_options]
        for each, offer in procedure_of(game.rules).orders(hand).items():
            if each.topic in ("move", "front", "rear", "snake", "pass"):
                assert (offer.when(hand) and offer.is_hinted(hand)) == (each.topic in open_topics), each.topic


def test_every_card_can_be_chosen_without_typing(board):
    game = board().session.game
    options = order(game, 1, "card").open_options
    assert [str(each.then) for each in options] == [f"card 1 {n} {at}" for n in "12345" for at in ("start", "end")]


def test_next_turn_names_those_who_have_not_moved(board):
    keyboard = board(MOVED[1]).type("n")
    assert "1 and 3 have not moved" in said(keyboard)
    assert keyboard.type("n").commands[-1] == MOVED[1]
    assert keyboard.type("ny123⏎").commands[-1] == "next 1 2 3"


def test_a_new_turn_puts_the_first_pilot_in_hand(board):
    assert in_hand(board(*MOVED).type("3jnn⏎")) == 1


def test_a_second_pass_is_not_logged(board):
    keyboard = board(*MOVED).type("zzzz")
    assert keyboard.commands[-4:] == [MOVED[2], "pass 1", "pass 2", "pass 3"]
    assert "nothing left to pass" in said(keyboard)


def test_the_final_scoreboard_is_ranked(board):
    rows = board("lap 3", "lap 3", "lap 2", "end").screen().splitlines()[3:6]
    assert [row[3:5].strip() for row in rows] == ["3", "2", "1"]


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        ("1f2 123 111⏎", "shoot 1 2 1 2 3 1 1 1"),
        ("1f2 t0⏎", "shoot 1 2 t0"),
        ("1v+1⏎", "alt 1 up"),
        ("1v+⏎1v+2⏎", "alt 1 up"),
        ("1g2r 123⏎", "shoot 1 2 rear 1 2 3"),
        ("1gr 2⏎123⏎", "shoot 1 2 rear 1 2 3"),
    ],
)
def test_the_dice_can_follow_the_target_on_its_line(new, keys, command):
    table = new("waagh", "add 1-2 goffs", "start with 6 6 1 1", "next with 1 1")
    assert Keyboard(table.game).type(keys).commands[-1] == command
