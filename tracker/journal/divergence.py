"""How a corrected game differs from the game as it was, so that a correction plays again only what that touches."""

from attrs import evolve

from tracker.engine.command import Command
from tracker.engine.procedure import procedure_of
from tracker.engine.rules import Rules
from tracker.journal.records import ActionRecord
from tracker.model.patches import Patch, fold, patch_between
from tracker.model.state import State

_NOT_READ_BY_NAME = {"owed", "sheets"}
"""Parts of the state that a command which names its aircraft never reads."""


class Divergence:
    def __init__(self, rules: Rules, state: State) -> None:
        self._rules = rules
        self._was = self._now = state
        """Both wait for the patches in `_passed`, none of which touches what differs."""
        self._passed: list[Patch] = []
        self._aircraft: set[int] = set()
        self._fields: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._aircraft or self._fields)

    @property
    def state(self) -> State:
        """The corrected game, so far."""
        if self._passed:
            self._now, self._passed = fold(self._now, self._passed, self._rules.own), []
            aircraft = {number: each for number, each in self._now.aircraft.items() if number not in self._aircraft}
            aircraft |= {number: self._was.aircraft[number] for number in self._aircraft & self._was.aircraft.keys()}
            self._was = evolve(self._was if self._fields else self._now, aircraft=aircraft)
        return self._now

    def touches(self, action: ActionRecord, command: Command) -> bool:
        if command.is_aside:
            return "turn" in self._fields
        named = command.named()
        fields = self._fields if command.reads_players else self._fields - {"players"}
        if fields and not (named and fields <= _NOT_READ_BY_NAME and action.patch.keys() <= {"aircraft"}):
            return True
        involved = {number for stands in named for number in stands.numbers}
        involved.update(map(int, action.patch.get("aircraft", ())))
        involved.update(entry.get("number") for entry in action.record["log"])
        chosen = (part for _, _, sides, value, _ in action.record["answers"] if not sides for part in value.split(","))
        involved.update(int(part) for part in chosen if part.isdigit())
        if involved & self._aircraft:
            return True
        for number in self._aircraft:
            was, now = self._was.aircraft.get(number), self._now.aircraft.get(number)
            if was is None or now is None or procedure_of(self._rules).bears_on(command, self._now, was, now):
                return True
        return False

    def pass_over(self, action: ActionRecord) -> None:
        self._passed.append(action.patch)

    def follow(self, action: ActionRecord, outcome: State) -> None:
        """Where the action once led to its patch, the corrected game has come to `outcome`."""
        was = self._was = fold(self._was, [action.patch], self._rules.own)
        self._now, differences = outcome, patch_between(was, outcome)
        self._aircraft = set(map(int, differences.pop("aircraft", ()))) | (
            was.aircraft.keys() - outcome.aircraft.keys()
        )
        self._fields = set(differences)
