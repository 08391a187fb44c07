"""What the rules offer an aircraft is what they will then do."""

import contextlib
from random import Random

import pytest

from tests.table import GAMES, any_command, enter, propose, set_up
from tracker.engine import dialogue
from tracker.engine.command import Command
from tracker.engine.needs import Given
from tracker.engine.procedure import procedure_of
from tracker.engine.questions import Hand
from tracker.journal.view import REFEREE
from tracker.model.errors import Refusal


def commands_in(hand, step, choose):
    if isinstance(step, Command):
        yield step
    else:
        for option in choose(dialogue.marked(hand, step).open_options):
            yield from commands_in(hand, dialogue.answer(hand, step, option), choose)


def offered(game, number, choose=list):
    """To a player who has every aircraft."""
    state = game.view(REFEREE).state
    hand = Hand(game.rules, state, (number,), state.aircraft.keys())
    for offer in procedure_of(game.rules).orders(hand).values():
        try:
            first = dialogue.begin(hand, offer)
        except Refusal:
            continue
        yield from map(str, commands_in(hand, first, choose))


@pytest.mark.parametrize("name", GAMES)
def test_nothing_that_is_offered_is_refused(new, name):
    game, random, tried = new(name).game, Random(2), 0
    set_up(game, random)
    with contextlib.suppress(Refusal):
        enter(game, "alt 1-80 M5", random)

    def choose(options):
        """Guns, targets and ranges multiply, so a hex game's longer lists are sampled, and every way is met in time."""
        return options if name == "waagh" or len(options) < 3 else random.sample(options, random.choice((1, 2)))

    for _ in range(60):
        with contextlib.suppress(Refusal):
            enter(game, any_command(game, random), random)
        for command in offered(game, random.choice(list(game.view().state.aircraft)), choose):
            propose(game, command, lambda need: Given(need.options[-1] if need.options else "1"))
            tried += 1
    assert tried > 100


def test_a_pilot_is_offered_the_moves_of_his_card_and_told_why_not_the_rest(new):
    table = new("waagh", "add 1-2 goffs", "start with 2 2 1 1", "next with 1 1", "card 1 5", "alt 2 3")
    found = [each for each in offered(table.game, 1) if not each.startswith("card")]
    assert [each for each in found if "card" in each] == ["move 1 basic card 5 up 1", "move 1 basic card 5 up 2"]
    assert [each for each in found if each.startswith(("shoot", "snake"))] == ["shoot 1 2"]
    table.refuses("snake 1 2 3", "do not carry")
