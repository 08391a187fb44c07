"""The hex games' commands."""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

from tracker.engine.actions import common
from tracker.engine.actions.roster import SetSide
from tracker.engine.command import Command
from tracker.engine.procedure import Call, Procedure
from tracker.engine.questions import Offer
from tracker.games.hex import commands, gun_offers, mission, offers, sheets, shooting, sights
from tracker.model.state import Aircraft, State
from tracker.rulebook.hazards import each_turn, reached


class HexProcedure(Procedure):
    commands = common.COMMANDS | commands.COMMANDS | mission.COMMANDS | sheets.COMMANDS | shooting.COMMANDS
    offers: Mapping[str, Offer] = {
        "shoot": gun_offers.shoot,
        "height": offers.height,
        "bomb": offers.bomb,
        "exit": offers.leave,
    }
    calls: ClassVar[dict[str, Call]] = {"fire-again": shooting.fire_again}
    trials = sights.TRIALS

    def bears_on(self, command: Command, state: State, was: Aircraft, now: Aircraft) -> bool:
        if isinstance(command, SetSide) and was.side != now.side:
            return True
        if command.once_a_turn:
            return self._turns_reach_attackers or self._is_restless(state, was) or self._is_restless(state, now)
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


PROCEDURE = HexProcedure
