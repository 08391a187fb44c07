"""The actions that stand, the steps of undo and redo, and which secrets are out."""

from bisect import bisect_left
from typing import NamedTuple

from tracker.journal.records import ActionRecord


class UndoStep(NamedTuple):
    """From `start` on, `added` took the place of `removed`. An ordinary action removes nothing."""

    start: int
    removed: list[ActionRecord]
    added: list[ActionRecord]


class Look(NamedTuple):
    """A secret was seen and then hidden again. It is in the log, but is no action, and cannot be undone."""

    after: int
    text: str


class History:
    def __init__(self) -> None:
        self.timeline: list[ActionRecord] = []
        """In order of id, with the actions that a correction has dropped."""
        self.ever: list[ActionRecord] = []
        """Every action in the order written, whether or not it stands."""
        self.done: list[UndoStep] = []
        self.undone: list[UndoStep] = []
        self._displaced_redos: list[UndoStep] = []
        """The redos that the latest step put an end to. Retracting that step brings them back."""
        self.looks: list[Look] = []
        self.revealed: frozenset[str] = frozenset()
        """The keys of the secrets that a standing action has made known."""
        self._secrets: frozenset[str] = frozenset()
        self.changes = self.corrections = 0

    @property
    def last_id(self) -> int:
        """Ids only go up, so that of an action which was undone is never used again."""
        return self.ever[-1].id if self.ever else 0

    @property
    def actions(self) -> list[ActionRecord]:
        return [action for action in self.timeline if not action.is_dropped]

    def place_of(self, id_: int) -> int:
        """Where that action is in the timeline, or would be."""
        return bisect_left(self.timeline, id_, key=lambda action: action.id)

    def add(self, action: ActionRecord) -> None:
        added = [action]
        self._splice(UndoStep(len(self.timeline), [], added), added)

    def correct(self, changed: list[ActionRecord], struck: int | None, correction: ActionRecord) -> None:
        self.corrections += 1
        by_id = {action.id: action for action in changed}
        start = self.place_of(min([*by_id, struck or correction.id]))
        tail = [by_id.get(action.id, action) for action in self.timeline[start:] if action.id != struck]
        self._splice(UndoStep(start, self.timeline[start:], [*tail, correction]), [*changed, correction])

    def _splice(self, step: UndoStep, new: list[ActionRecord]) -> None:
        self.done.append(step)
        self._displaced_redos, self.undone = self.undone, []
        self.ever += new
        before = self.revealed
        self._replace(step.start, step.added)
        if before or self.revealed:
            open_secrets = self.revealed if before <= self.revealed else before | self.revealed
            for action in new:
                action.open_secrets = open_secrets

    def undo(self) -> None:
        self._displaced_redos = []
        self.undone.append(step := self.done.pop())
        self._replace(step.start, step.removed)

    def retract(self) -> None:
        """Undo a step that was never meant. It cannot be redone, and what could be before it still can."""
        redos = self._displaced_redos
        self.undo()
        self.undone = redos

    def redo(self) -> None:
        self.done.append(step := self.undone.pop())
        self._replace(step.start, step.added)

    def _replace(self, start: int, actions: list[ActionRecord]) -> None:
        follow = actions
        if (self._secrets or self.revealed) and start < len(self.timeline):
            self.revealed = self._secrets = frozenset()
            follow = self.timeline[:start] + actions
        self.timeline[start:] = actions
        self.changes += 1
        for action in follow:
            if "secrets" in action.patch:
                held = frozenset(action.patch["secrets"])
                self.revealed, self._secrets = (self.revealed | self._secrets) - held, held

    def copy(self) -> "History":
        """A history that later play does not change, without its steps of undo."""
        copy = History()
        copy.timeline, copy.ever, copy.looks = list(self.timeline), list(self.ever), list(self.looks)
        copy.revealed = self.revealed
        return copy
