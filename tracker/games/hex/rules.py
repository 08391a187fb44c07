"""The hex games: the shared rules, with a reckoning once the referee ends the game, and their procedure."""

from functools import cached_property
from typing import ClassVar

from tracker.engine.actions.roster import SetSide
from tracker.engine.command import Command
from tracker.engine.play import Cause
from tracker.engine.procedure import Call, Procedure
from tracker.engine.rules import Rules
from tracker.games.hex.gunfire import fire_again
from tracker.model.state import Aircraft, State
from tracker.model.text import counted, sentence_case
from tracker.rulebook.schema import each_turn, reached
from tracker.views.players import strengths


class HexRules(Rules):
    def verdict(self, state: State) -> str:
        """The figures alone: these games print no victory conditions. A scenario's verdict follows from its score."""
        if not self.is_over(state) or self.book.is_scored:
            return ""
        told = []
        if targets := [each for each in state.roster if each.sheet.role == "target"]:
            destroyed = sum("lost" in each.conditions for each in targets)
            told.append(f"{destroyed} of {counted(len(targets), 'target')} destroyed")
        for side, strength in strengths(self, state).items():
            told.append(f"{side} lost {strength.lost} of {strength.all} aircraft".lstrip())
        return sentence_case("; ".join(told))


class HexProcedure(Procedure):
    packages: ClassVar[tuple[str, ...]] = ("tracker.games.hex.actions", *Procedure.packages)
    key_order = "NpO.jAgvVhcC#LnsuBzxFma/;JyXwef+-><kK"
    calls: ClassVar[dict[str, Call]] = {"fire-again": fire_again}

    def roller(self, table: str, number: int, cause: Cause) -> int:
        book = self.rules.book
        is_the_attackers = table in (book.bombing_table, book.crashes and book.crashes.into)
        return cause.by if is_the_attackers and cause.by is not None else number

    def bears_on(self, command: Command, state: State, was: Aircraft, now: Aircraft) -> bool:
        if self.rules.book.side_counters or (isinstance(command, SetSide) and was.side != now.side):
            return True
        if command.once_a_turn:
            is_any_affected = bool(self.rules.book.each_turn) or self._turns_reach_attackers
            return is_any_affected or self._is_restless(state, was) or self._is_restless(state, now)
        return not command.named()

    def _is_restless(self, state: State, aircraft: Aircraft) -> bool:
        """Something runs out on it, or acts on it each turn."""
        if any(held.until for held in aircraft.conditions.values()):
            return True
        return any(
            each_turn(rule) and self.rules.acts(state, aircraft, name)
            for name, rule in self.rules.book.conditions.items()
        )

    @cached_property
    def _turns_reach_attackers(self) -> bool:
        effects = [effect for rule in self.rules.book.conditions.values() for effect in each_turn(rule)]
        return any(effect.on == "attacker" for effect in reached(self.rules.book, effects))


RULES, PROCEDURE = HexRules, HexProcedure
