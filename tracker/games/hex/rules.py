"""The shared rules are the hex games' own, with a reckoning once the referee ends the game."""

from tracker.engine.rules import Rules
from tracker.model.state import State
from tracker.model.text import counted, sentence_case
from tracker.views.scores import strengths


class HexRules(Rules):
    def verdict(self, state: State) -> str:
        """The figures alone: these games print no victory conditions."""
        if not self.is_over(state):
            return ""
        told = []
        if targets := [each for each in state.roster if each.sheet.role == "target"]:
            destroyed = sum("lost" in each.conditions for each in targets)
            told.append(f"{destroyed} of {counted(len(targets), 'target')} destroyed")
        for side, strength in strengths(self, state).items():
            told.append(f"{side} lost {strength.lost} of {strength.all} aircraft".lstrip())
        return sentence_case("; ".join(told))


RULES = HexRules
