"""How a game is played: its commands, and the points at which its turn differs."""

from collections.abc import Callable, Mapping, Sequence, Set
from fractions import Fraction
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from tracker.engine.combat import damage, effects
from tracker.engine.command import Command
from tracker.engine.play import Cause, Play
from tracker.engine.questions import Offer, OrderForm
from tracker.engine.rules import Rules
from tracker.model.state import Aircraft, State
from tracker.rulebook.games import part_of
from tracker.rulebook.schema import Effect

Call = Callable[[Play, int, Cause], None]
DETAIL = "~"
"""Marks an event of a trial that people are shown, but that is no flag."""


class Trial(NamedTuple):
    command: type[Command]
    title: str
    """With the command as {0}."""
    asked: str
    """The events, with spaces between, whose chances come first and are reported even when they are nil."""
    run: Callable[[Play, Any], set[str]]
    """Plays the real rules, and names the events that happened."""
    reckon: Callable[[Play, Any], dict[str, Fraction] | None] = lambda _play, _command: None
    """The chances by formula, for a question too large to walk."""

    @property
    def usage(self) -> str:
        return self.command.usage


class Procedure:
    commands: ClassVar[dict[str, type[Command]]] = {}
    offers: Mapping[str, Offer] = {}
    """What a player can ask for, by topic."""
    calls: ClassVar[dict[str, Call]] = {}
    """What its rules file may name with the verb `call`."""
    trials: ClassVar[dict[str, Trial]] = {}
    """The odds questions that it adds, by their first word."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def apply(self, play: Play, listed: Sequence[Effect], number: int, cause: Cause) -> None:
        if listed:
            with play.step():
                effects.apply_effects(play, listed, number, cause)

    def forms(self, state: State, stands: Set[int]) -> dict[str, OrderForm]:
        """What the player of those aircraft can fill in now, in play or not. `state` is his own view's."""
        return {}

    def open_turn(self, play: Play) -> None:
        """What comes before each aircraft's own start-of-turn rolls."""

    def close_game(self, play: Play) -> None:
        """What is told once the game has ended."""

    def has_yet_to_move(self, play: Play, number: int) -> bool:
        return play.before_movement

    def roller(self, table: str, number: int, cause: Cause) -> int:
        """Whose dice they are when a table is rolled against an aircraft."""
        return number

    def force_height(self, play: Play, number: int, levels: int, cause: Cause) -> None:
        damage.force_height(play, number, levels, cause)

    def bears_on(self, command: Command, state: State, was: Aircraft, now: Aircraft) -> bool:
        """Whether a command could go differently because an aircraft that it never touched has been corrected.

        A correction plays again only the later actions of which this may be so.
        """
        return True


@lru_cache(maxsize=8)
def procedure_of(rules: Rules) -> Procedure:
    procedure: Procedure = part_of(rules.book.procedure, "procedure")(rules)
    return procedure
