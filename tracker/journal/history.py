"""The actions that stand, and the steps of undo and redo."""

from typing import NamedTuple

from tracker.journal.records import Action


class Step(NamedTuple):
    """From `start` on, `added` took the place of `removed`. An ordinary action removes nothing."""

    start: int
    removed: list[Action]
    added: list[Action]


class History:
    def __init__(self) -> None:
        self.actions: list[Action] = []
        self.ever: list[Action] = []
        """Every action in the order written, whether or not it stands."""
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self.changes = self.last_id = 0

    def splice(self, start: int, added: list[Action]) -> None:
        self.done.append(Step(start, self.actions[start:], added))
        self.undone.clear()
        self.ever += added
        self.last_id = max(self.last_id, added[-1].id)
        self._replace(start, added)

    def undo(self) -> None:
        self.undone.append(step := self.done.pop())
        self._replace(step.start, step.removed)

    def redo(self) -> None:
        self.done.append(step := self.undone.pop())
        self._replace(step.start, step.added)

    def _replace(self, start: int, actions: list[Action]) -> None:
        self.actions[start:] = actions
        self.changes += 1
