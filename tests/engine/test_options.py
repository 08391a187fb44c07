"""What the rules offer an aircraft is what they will then do."""

import contextlib
from random import Random

import pytest

from tests.table import GAMES, any_command, enter, propose, set_up
from tracker.engine.command import Command
from tracker.engine.needs import Given
from tracker.engine.offering import options_for
from tracker.journal.view import REFEREE
from tracker.model.errors import Refusal


def commands_in(step):
    if isinstance(step, Command):
        yield step
    else:
        for option in step.open_options:
            yield from commands_in(option.then)


def offered(game, number):
    options = options_for(game.rules, game.view(REFEREE).state, number)
    return {topic: list(map(str, commands_in(each.then))) for topic, each in options.items() if not each.why_not}


@pytest.mark.parametrize("name", GAMES)
def test_nothing_that_is_offered_is_refused(new, name):
    game, random, tried = new(name).game, Random(2), 0
    set_up(game, random)
    with contextlib.suppress(Refusal):
        enter(game, "alt 1-80 M5", random)
    for _ in range(60):
        with contextlib.suppress(Refusal):
            enter(game, any_command(game, random), random)
        for commands in offered(game, random.choice(list(game.view().state.aircraft))).values():
            for command in commands:
                propose(game, command, lambda need: Given(need.options[-1] if need.options else "1"))
                tried += 1
    assert tried


def test_a_pilot_is_offered_the_moves_of_his_card_and_told_why_not_the_rest(new):
    table = new("waagh", "add 1-2 goffs", "start with 2 2 1 1", "next with 1 1", "card 1 5", "alt 2 3")
    found = offered(table.game, 1)
    assert [each for each in found["move"] if "card" in each] == [
        "move 1 basic card 5 up 1",
        "move 1 basic card 5 up 2",
    ]
    assert (found["front"], "rear" in found, "snake" in found) == (["shoot 1 2"], False, False)
    assert "do not carry" in options_for(table.game.rules, table.game.view().state, 1)["snake"].why_not
