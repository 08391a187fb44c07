"""How a game is played: its commands, and the points at which its turn differs."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from importlib import import_module
from pkgutil import iter_modules
from typing import ClassVar

from tracker.engine.combat import damage, effects
from tracker.engine.command import Command, Offer, Order
from tracker.engine.play import Cause, Play
from tracker.engine.questions import Hand
from tracker.engine.rules import Rules
from tracker.model.state import Aircraft, State
from tracker.rulebook.games import part_of
from tracker.rulebook.tables import Effect

Call = Callable[[Play, int, Cause], None]


class Procedure:
    packages: ClassVar[tuple[str, ...]] = ("tracker.engine.actions",)
    """Where its actions are. One in an earlier package takes the place of a later one with the same word."""
    key_order: ClassVar[str] = ""
    """Keys in the order of the hints, the help and a phone's list. The rest follow."""
    calls: ClassVar[dict[str, Call]] = {}
    """What its rules file may name with the verb `call`."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @cached_property
    def _actions(self) -> dict[str, type[Command]]:
        found: dict[str, type[Command]] = {}
        for package in self.packages:
            for _, name, _ in iter_modules(import_module(package).__path__, f"{package}."):
                for kind in vars(import_module(name)).values():
                    is_a_command = isinstance(kind, type) and issubclass(kind, Command) and hasattr(kind, "usage")
                    if is_a_command and kind.__module__ == name:
                        found.setdefault(kind.word(), kind)
        return found

    @cached_property
    def commands(self) -> dict[str, type[Command]]:
        """By their first word."""
        return {word: kind for word, kind in self._actions.items() if kind.summary}

    @cached_property
    def trials(self) -> dict[str, type[Command]]:
        """The questions that the odds take, by their first word."""
        return {word: kind for word, kind in self._actions.items() if kind.odds_title}

    @cached_property
    def offers(self) -> dict[Offer, type[Command]]:
        """Every way to begin an action, in order, each with its `ask`."""
        found = [(offer, kind) for kind in self.commands.values() for offer in kind.offers_in(self.rules)]
        found.sort(key=lambda pair: self.place_of(pair[0].key))
        return {offer._replace(ask=offer.ask or kind.ask): kind for offer, kind in found}

    def place_of(self, key: str) -> int:
        return self.key_order.index(key) if key in self.key_order else len(self.key_order)

    def orders(self, hand: Hand) -> dict[Order, Offer]:
        """What a player can ask for: for the aircraft in hand or, with none, for his seat."""
        orders = ((offer.order, offer) for offer in self.offers if offer.order)
        return {order: offer for order, offer in orders if order.is_for_a_seat != bool(hand.stands)}

    def apply(self, play: Play, listed: Sequence[Effect], number: int, cause: Cause) -> None:
        if listed:
            with play.step():
                effects.apply_effects(play, listed, number, cause)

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
