"""One fight of a playtest: the real rules with the app's dice, and no journal."""

from collections.abc import Callable, Hashable
from copy import copy
from random import Random
from typing import NamedTuple

from tracker.engine.command import Command
from tracker.engine.event_log import events_of
from tracker.engine.needs import Given, Need, app_roll
from tracker.engine.play import Play
from tracker.engine.resolve import Resolution, attempt, resolve
from tracker.engine.rules import Rules
from tracker.model.errors import Refusal
from tracker.model.events import Event
from tracker.model.state import State


class Position(NamedTuple):
    """Where each fight begins, as everyone at the table may see it."""

    state: State
    events: tuple[Event, ...]
    """Those that led there, which the score needs."""


class Fight:
    def __init__(self, rules: Rules, position: Position, random: Random) -> None:
        self.rules, self.state, self.events, self.random = rules, position.state, list(position.events), random
        self.last_action = max((event.action for event in self.events), default=0)
        self.range = 0
        """Of the attack that is being made, for a table that asks."""
        self.victims: dict[Hashable, int] = {}
        """The enemy that each group is staying on."""
        self.assumed: set[str] = set()
        """The answers that it gave to what only the table could show."""

    def branch(self, random: Random) -> "Fight":
        """A copy that goes its own way."""
        other = copy(self)
        other.events, other.assumed, other.random = self.events.copy(), self.assumed.copy(), random
        return other

    @property
    def has_turns_left(self) -> bool:
        return not self.rules.book.victory.ends_after(self.state.turn)

    def do(self, command: Command) -> None:
        try:
            self._keep(resolve(self.rules, self.state, command, self._answer))
        except Refusal as refusal:
            raise Refusal(f"The playtest cannot go on, because the rules refuse '{command}': {refusal}") from None

    def arrange(self, procedure: Callable[[Play], object]) -> None:
        """For setting up what no command does."""
        self._keep(attempt(self.rules, self.state, procedure, self._answer))

    def _keep(self, resolution: Resolution) -> None:
        self.last_action += 1
        # Where nothing scores, only the losses are ever asked about.
        if self.rules.book.is_scored or any(entry.kind == "loss" for entry in resolution.entries):
            events = events_of(self.rules, self.state, resolution.trail)
            self.events += [event._replace(action=self.last_action) for event in events]
        self.state = resolution.state

    def _answer(self, need: Need) -> Given:
        if rolled := app_roll(need, self.random):
            return rolled
        if need.key.casefold() == "range" and self.range and need.takes(str(self.range)):
            return Given(str(self.range))
        self.assumed.add(f"{need.purpose}: {need.options[-1]}")
        return Given(need.options[-1])
