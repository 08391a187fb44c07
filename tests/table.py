"""A game to test against, and a player who enters whatever comes into his head."""

import contextlib
import re
from random import Random

import pytest

from tracker.engine.needs import Given, app_roll
from tracker.engine.odds import exact
from tracker.engine.procedure import procedure_of
from tracker.games.raid.actions import plans
from tracker.journal.creation import create_game
from tracker.journal.game import Game
from tracker.journal.records import Origin
from tracker.journal.view import Viewer, viewer_for
from tracker.model.errors import Refusal
from tracker.reports.summary import state_json
from tracker.views.log_lines import entry_text
from tracker.web import orders

GAMES = ("ploesti-high", "ploesti-low", "ploesti-raid", "blue-sky", "waagh")
STARTERS = ("dawn-duel", "wood-and-wire", "sharp-and-sturdy", "breaking-point")
KLANS = ("goffs", "deff-skulz", "evil-sunz", "blood-axes", "bad-moons", "snake-bites")
US_PLAN = "plan 44th turn 1 M5; 93rd turn 1 H2; 389th turn 2 M4; 98th turn 3 M6; 376th turn 3 M4"
AXIS_PLAN = (
    "plan flight 1 group 1 M4; flight 2 group 2 L3; flight 3 group 2 H3; flight 4 group 3 H1;"
    "flight 5 group 3 M2; flight 6 group 1 L6; flight 7 group 1 M1; flight 8 group 3 H6"
)


class Table:
    def __init__(self, path, game, **options):
        create_game(str(game), path, **{"dice": "table", **options})
        self.path, self.game = path, Game(path, write=True)

    def do(self, *commands):
        """The log lines, as one text."""
        return "\n".join(entry_text(entry) for each in commands for entry in self.game.run(each)[1])

    def request(self, author, text):
        """As an accepted request from his phone."""
        origin = Origin(author, f"request-{self.game.changes}", self.game.view().state.player_named(author))
        action = self.game.begin_request(self.game.read(text)[0], viewer_for(False), origin, ())
        action.advance()
        action.finish()

    def refuses(self, command, match):
        saved, state = self.path.read_bytes(), self.game._ledger.state
        with pytest.raises(Refusal, match=match):
            self.game.run(command)
        assert self.game._ledger.state == state
        added = self.path.read_bytes().removeprefix(saved)
        assert not added or (state.secrets and re.fullmatch(rb'\{"is":"look".*\n', added))

    def json(self, secrets=False):
        return state_json(self.game.view(viewer_for(secrets)))

    def __getitem__(self, number):
        return next(each for each in self.json()["aircraft"] if each["number"] == number)

    def flags(self, number):
        return set(self[number]["flags"])

    def reopened(self):
        self.game.close()
        self.game = Game(self.path, write=True)
        return self


def set_up(game, random):
    """Bring any new game to turn 1, with aircraft in it."""
    rules = game.rules
    if "plan" in procedure_of(rules).commands:
        for side in ("US", "Axis"):
            enter(game, str(plans.random_plan(rules.scenario, side, random)), random)
    elif not game._ledger.state.aircraft:
        for number in range(1, random.randint(3, 7)):
            enter(game, f"add {number} {random.choice(list(rules.book.aircraft))}", random)
    if not game._ledger.state.turn:
        enter(game, "start", random)


def odds_of(game, question):
    return exact.answer(game.rules, game.view().state, question)


def order(game, number, topic, *answers):
    """The step that a player of that aircraft comes to with those answers, as on his phone."""
    view = game.view(Viewer(frozenset(game.view().state.aircraft)))
    return orders.walk(view, orders.Order(() if number is None else (number,), (topic, *answers) if topic else ())).step


def propose(game, text, supplier):
    return game._ledger.propose(game.read(text)[0], supplier)


def enter(game, command, random):
    def answer(need):
        return Given((app_roll(need, random) or Given(random.choice(need.options))).text)

    game._ledger.commit(propose(game, command, answer))


def any_command(game, random):
    """Often one that will be refused."""
    one, other = (random.choice(list(game._ledger.state.aircraft)) for _ in range(2))
    name = random.choice([*game.rules.book.marks, *game.rules.book.conditions])
    if "hits" in procedure_of(game.rules).commands:
        commands = [f"crit {one}", f"crit {one} by {other}", f"hits {one} {random.randint(-1, 4)} by {other}"] * 4
        gun, distance = random.choice(["", "", "rear", "tail,belly"]), random.randint(1, 8)
        commands += [f"shoot {one} {other} {gun} range {distance}"] * 4 + [f"flak {one} {distance * 4}"]
        commands += ["next", "next", "moved", f"alt {one} {random.choice(['L2', 'M5', 'H1'])}", f"crit {one} by other"]
        commands += [f"engine {one} 1 {random.choice(['out', 'running'])}", f"crew {one} pilot ok", f"exit {one} M5"]
    else:
        move = f"move {one} {random.choice(['basic', 'basic', 'turbo', 'slow'])} card {random.choice('11135')}"
        commands = [move + random.choice(["", " up 1", " down 1", " up 2"]), f"move {one} basic"] * 2
        commands += [f"shoot {one} {other}"] * 4 + [f"shoot {one} {other} rear", f"snake {one} {other} 6.5"]
        commands += ["next"] * 3 + [f"event {one}", f"land {one}", f"lap {one}", f"card {one} 1 end", f"pass {one}"]
    return random.choice([*commands, f"clear {one} {name}"])


def play_at_random(game, seed, actions):
    random = Random(seed)
    set_up(game, random)
    for _ in range(actions):
        with contextlib.suppress(Refusal):
            enter(game, any_command(game, random), random)


def harm(shown):
    """All that is wrong with an aircraft, so that a test also sees whatever else a row did."""
    found = {key: shown[key] for key in ("hits", "engines_out", "marks") if shown[key]}
    crew = {man["seat"]: (man["state"], man["hits"]) for man in shown["crew"] if man["hits"] or man["state"] != "ok"}
    return found | ({"flags": " ".join(shown["flags"])} if shown["flags"] else {}) | crew
