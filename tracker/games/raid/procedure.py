"""How the raid is played: units enter as each turn opens."""

from tracker.engine.command import Command
from tracker.engine.play import Play
from tracker.games.hex.procedure import HexProcedure
from tracker.games.raid import entries
from tracker.games.raid.rules import RaidRules
from tracker.model.state import Aircraft, State


class RaidProcedure(HexProcedure):
    rules: RaidRules
    packages = ("tracker.games.raid.actions", *HexProcedure.packages)

    def open_turn(self, play: Play) -> None:
        entries.run_entries(self.rules.scenario, play)

    def bears_on(self, command: Command, state: State, was: Aircraft, now: Aircraft) -> bool:
        is_same_to_clock = was.sheet.role == now.sheet.role and self.rules.truths(state, was) == self.rules.truths(
            state, now
        )
        return not is_same_to_clock or was.own != now.own or super().bears_on(command, state, was, now)


PROCEDURE = RaidProcedure
