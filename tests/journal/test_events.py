"""A game's events add up to its state, and those recovered from its patches agree with those that it recorded."""

from collections import Counter
from contextlib import suppress
from itertools import pairwise
from random import Random

import pytest

from tests.reports.test_write_up import RAID
from tests.table import GAMES, any_command, enter, set_up
from tracker.journal.migrations import recovered_events
from tracker.model.errors import Refusal
from tracker.model.events import Code
from tracker.views.timeline import Timeline, net_changes


@pytest.fixture(params=[(game, seed) for game in GAMES for seed in (1, 2)], ids=str)
def played(new, request):
    name, seed = request.param
    game, random = new(name).game, Random(seed)
    set_up(game, random)
    for _ in range(200):
        handover = f"player {random.choice(list(game.view().state.aircraft))} {random.choice(['Red', 'Blue', ''])}"
        with suppress(Refusal):
            enter(game, handover if random.random() < 0.15 else any_command(game, random), random)
    return game


def net(events):
    """A patch cannot tell of what began and ended within its action."""
    stands = {each.number for each in events}
    changes = {number: net_changes([each for each in events if each.number == number]) for number in stands}
    return {(number, *key): amount for number in stands for key, amount in changes[number].items() if amount}


def marked(events):
    coded = (Code.JOINED, Code.OWNER, Code.EXIT, Code.LOSS, Code.LOSS_WITHDRAWN, Code.NOTE, Code.SEAT)
    return Counter((each.code, each.number, each.name) for each in events if each.code in coded)


def test_recovered_events_agree_with_those_recorded(played):
    view, actions = played.view(), played._ledger.history.actions
    recovered = [each for each in view.events if not each.action]
    for action, logged, ((_, before), (_, after)) in zip(actions, view.log(), pairwise(view.states()), strict=True):
        command = played._ledger.history.command_of(action)
        found = recovered_events(view.rules, action, command, before, after)
        assert (net(found), marked(found)) == (net(action.events), marked(action.events)), logged.command
        for_critical = (Code.TABLE, view.rules.book.critical_table)
        criticals = [
            sorted((each.number, each.turn) for each in events if (each.code, each.name) == for_critical)
            for events in (found, action.events)
        ]
        assert criticals[0] == criticals[1], logged.command
        recovered += found
    losses = [
        sorted(timeline.casualties, key=lambda each: (each.action, each.victim.number))
        for timeline in (Timeline(view.rules, view.state, recovered), view.timeline)
    ]
    assert losses[0] == losses[1]


def test_the_events_add_up_to_the_state(played):
    view = played.view()
    timeline, last = view.timeline, view.log()[-1].id
    for number, aircraft in view.state.aircraft.items():
        changes = net_changes(timeline.play[number])
        assert changes[Code.HIT, ""] == aircraft.hits
        assert {name: changes[Code.MARK, name] for name in aircraft.marks} == aircraft.marks
        assert [changes[Code.ENGINE_OUT, str(engine)] for engine in aircraft.engines_out] == [1] * len(
            aircraft.engines_out
        )
        held = {name for name in view.rules.book.conditions if timeline.spell(number, name)}
        assert held == view.rules.status.conditions(aircraft, view.state.turn).keys()
        assert timeline.owner(number, last) == aircraft.player_id
        told = [
            (each.turn, each.victor and each.victor.number)
            for each in timeline.casualties
            if each.victim.number == number
        ]
        assert told == [(each.turn, each.by) for each in aircraft.losses]


def test_a_kill_has_the_gun_that_made_it_or_began_its_fire(new):
    table = new("ploesti-high", "hits 67 5", "shoot 11 67 tail range 1 with 3 4", "shoot 68 25 range 2 with 7 7 3 11")
    table.do("next with 10")
    view = table.game.view()
    guns = {event.action: event.gun for event in view.events if event.gun}
    kills = [(each.victim.number, each.victor.number, guns[each.attack]) for each in view.timeline.losses]
    assert kills == [(67, 11, "tail"), (25, 68, "front")]


@pytest.mark.parametrize(
    ("commands", "is_untouched"),
    [
        (
            [
                "player 11 Red",
                "name 11 Lucky",
                "alt 11 M4",
                "add 81 me-109",
                "remove 12",
                "note Ready",
                "roll d6 with 1",
            ],
            True,
        ),
        (
            [
                "hits 11 2",
                "hits 11 -2",
                "mark 12 burning",
                "clear 12 burning",
                "engine 13 1 out",
                "engine 13 1 running",
            ],
            True,
        ),
        (["hits 11 1"], False),
        (["crew 11 tail dead"], False),
        (["crew 11 tail panicked"], False),
        (["engine 11 1 out"], False),
        (["mark 11 burning"], False),
        (["shoot 11 67 belly range 9 with 1"], False),
        (["next"], False),
    ],
)
def test_a_game_is_untouched_until_something_happens(new, commands, is_untouched):
    assert new("ploesti-high", *commands).game.view().timeline.is_untouched == is_untouched


def test_a_change_of_seats_is_an_event_and_harms_nobody(new):
    table = new("ploesti-high", "crew 11 tail hits 1", "swap 11 tail navigator", "crew 11 navigator panicked")
    events = [(each.code, each.name, each.amount) for each in table.game.view().timeline.play[11]]
    # The tail is a B-24's tenth seat, and the navigator's its third.
    assert events == [("crew", "tail", 1), ("seat", "navigator", 10), ("seat", "tail", 3), ("panic", "navigator", 1)]


@pytest.mark.parametrize(
    ("game", "commands"),
    [
        ("blue-sky", ["add 11 me-110", "exit 11"]),
        ("ploesti-raid", [*RAID, "exit 11 M5"]),
        ("ploesti-raid", [*RAID, "exit 11 wide"]),
    ],
)
def test_every_way_off_the_table_is_an_exit(new, game, commands):
    assert [each.number for each in new(game, *commands).game.view().events if each.code is Code.EXIT] == [11]
