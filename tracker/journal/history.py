"""What has been played: the actions that stand, those unfinished, undo and redo, and which secrets are out."""

from bisect import bisect_left
from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tracker.engine.command import Command
from tracker.engine.event_log import events_of
from tracker.engine.grammar import Groups
from tracker.engine.play import Change
from tracker.engine.rules import Rules
from tracker.engine.squadron import Kills, squadron_of
from tracker.journal.amendments import read_saved
from tracker.journal.records import ActionRecord, Draft, JsonLine, answers_in
from tracker.model.events import Code, Event
from tracker.model.patches import fold
from tracker.model.state import Squadron, State

if TYPE_CHECKING:
    from tracker.views.score import Score


class UndoStep(NamedTuple):
    """From `start` on, `added` took the place of `removed`. An ordinary action removes nothing."""

    start: int
    removed: list[ActionRecord]
    added: list[ActionRecord]
    firsts: tuple[State, State] | None = None
    """What the game began with before and after, if the step changed that."""


class _Scored(NamedTuple):
    """A score, and what it was worked out from."""

    changes: int
    state: State
    actions: list[ActionRecord]
    score: "Score"


class Look(NamedTuple):
    """A secret was seen and then hidden again. It is in the log, but is no action, and cannot be undone."""

    after: int
    text: str


class Drafts:
    """The actions that are still unfinished."""

    def __init__(self) -> None:
        self._held: dict[int, Draft] = {}
        self.parked_after: dict[int, list[ActionRecord]] = {}
        """For each draft's id, the actions that stood when it was first parked."""
        self.last_id = 0

    def in_turn(self, turn: int) -> list[Draft]:
        return [draft for draft in self._held.values() if draft.turn == turn or not draft.lapses]

    def take(self, record: JsonLine, timeline: list[ActionRecord]) -> None:
        """A record with only an id withdraws that draft."""
        self._held.pop(record["id"], None)
        self.last_id = max(self.last_id, record["id"])
        if "command" in record:
            fields = {name: record[name] for name in Draft._fields if name in record}
            fields["answers"] = answers_in(record["answers"])
            self._held[record["id"]] = Draft(**fields)
        if not record.get("parked"):
            self.parked_after.pop(record["id"], None)
        elif record["id"] not in self.parked_after:
            self.parked_after[record["id"]] = list(timeline)

    def settle(self, action: ActionRecord | None) -> None:
        """Drop those that an action, or an undo or redo, has finished or overtaken."""
        for draft in list(self._held.values()) if self._held else ():
            is_finished = action is not None and action.record.get("draft") == draft.id
            is_done_anew = action is not None and draft.lapses and action.command.lower() == draft.command
            # A player's action comes between two keys, and leaves the referee's open prompt as it is.
            is_abandoned = not draft.parked and not (action and action.record.get("author"))
            if is_finished or is_done_anew or is_abandoned:
                del self._held[draft.id]
                self.parked_after.pop(draft.id, None)


class History:
    def __init__(self, rules: Rules, first: State, groups_meant: Callable[[ActionRecord], Groups] | None) -> None:
        """`groups_meant` works out the groups of an action that was saved in an earlier format."""
        self.rules, self.first, self._groups_meant = rules, first, groups_meant
        self.drafts = Drafts()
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
        self.rewrites = 0
        """Goes up whenever an action that stood is taken back or changed."""
        self._requests: dict[str, ActionRecord] = {}
        self._requests_read = 0
        self._scored: _Scored | None = None
        self._squadron: tuple[int, State, Squadron] | None = None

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

    def find(self, id_: int) -> ActionRecord | None:
        """That action, if it is in the timeline."""
        at = self.place_of(id_)
        return next((each for each in self.timeline[at : at + 1] if each.id == id_), None)

    def state_after(self, actions: list[ActionRecord]) -> State:
        return fold(self.first, (action.patch for action in actions), self.rules.own)

    @cached_property
    def first_events(self) -> list[Event]:
        """What the game began with."""
        return events_of(self.rules, State(), (Change(self.first, number) for number in self.first.aircraft))

    def score(self, state: State) -> "Score":
        """Of the actions that stand. It is kept until they or the state change."""
        kept = self._scored
        if not (kept and kept.changes == self.changes and kept.state is state):
            actions = self.actions
            self._scored = kept = _Scored(self.changes, state, actions, self.score_after(actions, state, kept))
        return kept.score

    def beginning_with(self, first: State) -> "History":
        """A copy, to try a correction of what the game began with."""
        tried = self.frozen()
        tried._begin_with(first)  # noqa: SLF001
        return tried

    def score_after(self, actions: list[ActionRecord], state: State, kept: "_Scored | None" = None) -> "Score":
        """It goes on from a `kept` score if it can, so that an action costs no more late in a game than early."""
        from tracker.views.score import Score
        from tracker.views.timeline import Timeline

        is_over = state.ended is not None
        ended_at = next((action.id for action in reversed(actions) if "ended" in action.patch), 0) if is_over else 0
        if kept and actions[: len(kept.actions)] == kept.actions and _line_up(kept.state) == _line_up(state):
            events = _events_of(actions[len(kept.actions) :])
            if all(event.code is not Code.OWNER for event in events):
                kept.score.timeline.extend(state, events)
                return Score(kept.score.timeline, ended_at, kept.score)
        return Score(Timeline(self.rules, state, self.first_events + _events_of(actions)), ended_at)

    def squadron(self, state: State, kills: Callable[[], Kills]) -> Squadron:
        """It is kept until the actions or the state change, since every phone asks for it."""
        kept = self._squadron
        if not (kept and kept[0] == self.changes and kept[1] is state):
            self._squadron = kept = self.changes, state, squadron_of(self.rules, state, kills())
        return kept[2]

    def command_of(self, action: ActionRecord) -> Command:
        """A saved action's command, with the stands that it meant."""
        groups = action.record.get("groups", {})
        if self._groups_meant and "events" not in action.record:
            groups = self._groups_meant(action)
        return read_saved(self.rules, action.command, groups)

    @property
    def requests(self) -> dict[str, ActionRecord]:
        """The action that each phone's request first became. They are indexed only when asked, which opens quicker."""
        for action in self.ever[self._requests_read :]:
            if action.request:
                self._requests.setdefault(action.request, action)
        self._requests_read = len(self.ever)
        return self._requests

    def add(self, action: ActionRecord) -> None:
        added = [action]
        self._splice(UndoStep(len(self.timeline), [], added), added)

    def correct(
        self, changed: list[ActionRecord], struck: int | None, correction: ActionRecord, first: State | None = None
    ) -> None:
        """With `first`, the game began otherwise."""
        self.corrections += 1
        by_id = {action.id: action for action in changed}
        start = self.place_of(min([*by_id, struck or correction.id]))
        tail = [by_id.get(action.id, action) for action in self.timeline[start:] if action.id != struck]
        step = UndoStep(start, self.timeline[start:], [*tail, correction], (self.first, first) if first else None)
        self._begin_with(first)
        self._splice(step, [*changed, correction])

    def _begin_with(self, first: State | None) -> None:
        if first:
            self.first, self._scored = first, None
            vars(self).pop("first_events", None)

    def _splice(self, step: UndoStep, new: list[ActionRecord]) -> None:
        self.done.append(step)
        self._displaced_redos, self.undone = self.undone, []
        self.ever += new
        self.drafts.settle(new[-1])
        before = self.revealed
        self._replace(step.start, step.added)
        if before or self.revealed:
            open_secrets = self.revealed if before <= self.revealed else before | self.revealed
            for action in new:
                action.open_secrets = open_secrets

    def undo(self) -> None:
        self._displaced_redos = []
        self.undone.append(step := self.done.pop())
        self._begin_with(step.firsts and step.firsts[0])
        self._replace(step.start, step.removed)
        self.drafts.settle(None)

    def retract(self) -> None:
        """Undo a step that was never meant. It cannot be redone, and what could be before it still can."""
        redos = self._displaced_redos
        self.undo()
        self.undone = redos

    def redo(self) -> None:
        self.done.append(step := self.undone.pop())
        self._begin_with(step.firsts and step.firsts[1])
        self._replace(step.start, step.added)
        self.drafts.settle(None)

    def _replace(self, start: int, actions: list[ActionRecord]) -> None:
        follow = actions
        if (self._secrets or self.revealed) and start < len(self.timeline):
            self.revealed = self._secrets = frozenset()
            follow = self.timeline[:start] + actions
        self.rewrites += start < len(self.timeline)
        self.timeline[start:] = actions
        self.changes += 1
        for action in follow:
            if "secrets" in action.patch:
                held = frozenset(action.patch["secrets"])
                self.revealed, self._secrets = (self.revealed | self._secrets) - held, held

    def frozen(self) -> "History":
        """A copy whose actions and looks later play does not change."""
        frozen = copy(self)
        frozen.timeline, frozen.ever, frozen.looks = list(self.timeline), list(self.ever), list(self.looks)
        # Its timeline is extended in place, which another thread must not see.
        frozen._scored = None  # noqa: SLF001
        return frozen


def _events_of(actions: list[ActionRecord]) -> list[Event]:
    return [event for action in actions for event in action.events or ()]


def _line_up(state: State) -> dict[int, str]:
    """Each stand's side, which settles who is an enemy for the whole game."""
    return {number: aircraft.side for number, aircraft in state.aircraft.items()}
