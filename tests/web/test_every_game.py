"""A player who taps whatever is offered, in every shipped game and every game saved by the release."""

import json
import re
import shutil
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from tests.table import GAMES, enter, play_at_random
from tests.web.party import merged
from tracker.journal.game import Game
from tracker.journal.view import EVERYONE
from tracker.model.errors import Refusal
from tracker.views.hazard_odds import HazardOdds
from tracker.web.api import PageState
from tracker.web.calls import CALLS
from tracker.web.room import Room

SAVED = sorted((Path(__file__).parents[1] / "fixtures" / "format-1").glob("*.jsonl"))
ROSTERS = {"blue-sky": ("add 1-4 spitfire", "add 5-6 b-24", "add 9 target")}
IDLE = SimpleNamespace(
    is_disturbed_by=lambda _command: False,
    note_automatic=lambda _changes: None,
    is_here=lambda _phone: True,
    has_taken_up=lambda _request: False,
    prompted=None,
)


def seat_everyone(game):
    room = Room(game, IDLE, pytest.fail)
    for key in room.seating.seats:
        room.seating.ask(key, key)
        room.seating.admit(room.seating.phones[key])
        room.seating.switch_trust(room.seating.phones[key])
    return room, PageState(game, HazardOdds(lambda _work: None), room)


def quotes_a_command(room, told):
    verbs = "|".join(usage.split()[0] for usage in room.game.every_command())
    return re.search(rf"the command is|Undo|(\W'|#\d+ \()({verbs}|with|anyway)\b", told)


def tap_at_random(room, key, stands, random):
    """An order that the page would let him send, if there is one."""
    order = {"stands": stands, "path": [], "dice": []}
    while True:
        step = CALLS["walk"](room, key, order)
        assert not quotes_a_command(room, json.dumps(step))
        if question := step.get("question"):
            answers = [answer for answer, _, _, why_not in question["options"] if not why_not]
            if question["typed"]:
                answers = [question["suggestion"] or question["examples"][0][0]] * 3 + ["x"]
            if not answers:
                return None
            order["path"].append(random.choice(answers))
        elif words := answer_at_random(step["ready"], random):
            order["dice"] += words
        else:
            return order | {"turn": step["turn"]}


def answer_at_random(asked, random):
    if dice := asked.get("dice"):
        return [str(random.randint(1, dice["sides"])) for _ in range(dice["count"])]
    return [random.choice(asked["choice"]["options"] or ["1"])[0]] if "choice" in asked else []


def roll_what_is_asked(room, showing, random):
    while room.rolls.asked:
        showing.refresh()
        key = room.rolls.asked[0].phones[0].id
        roll = merged(showing.page(key))["rolls"][0]
        CALLS["roll"](room, key, {"id": roll["id"], "dice": answer_at_random(roll, random)})


def play_by_phone(game, random, taps):
    """How many requests were carried out."""
    room, showing = seat_everyone(game)
    for at in range(taps):
        key = random.choice(list(room.seating.seats))
        stands = random.choices(room.seating.seats[key].stands, k=random.choice((1, 1, 3)))
        try:
            order = tap_at_random(room, key, stands, random)
        except Refusal as refusal:
            assert not quotes_a_command(room, refusal.plain)  # noqa: PT017
            continue
        if order:
            assert CALLS["ask"](room, key, order | {"id": f"{at:08}"})["status"] != "declined"
        for out_of_turn in room.queue:
            room.carry_out(out_of_turn, EVERYONE)
        room.settle()
        roll_what_is_asked(room, showing, random)
        assert not any(each.request for each in game.waiting())
        showing.refresh()
        fresh = PageState(game, HazardOdds(lambda _work: None), room)
        assert json.loads(showing.page(key)) == json.loads(fresh.page(key))
        assert not quotes_a_command(room, showing.page(key).decode())
        if at % 8 == 7 and game.view().state.turn and not game.rules.is_over(game.view().state):
            enter(game, "next", random)
    return sum(bool(each.author) for each in game.view().log())


@pytest.mark.parametrize("name", GAMES)
def test_what_is_offered_is_carried_out_and_no_page_is_ever_out_of_date(new, name):
    game = new(name, *ROSTERS.get(name, ())).game
    play_at_random(game, seed=3, actions=12)
    assert play_by_phone(game, Random(1), taps=30) > 3


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.stem)
def test_a_game_saved_by_the_release_can_be_played_by_phone(saved, tmp_path):
    with Game(Path(shutil.copy(saved, tmp_path)), write=True) as game:
        is_over = game.rules.is_over(game.view().state)
        assert bool(play_by_phone(game, Random(1), taps=16)) != is_over
