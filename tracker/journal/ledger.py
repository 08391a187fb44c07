"""The whole of a game, secrets included: its file, its history and its state now. Only journal/ may use it."""

from collections.abc import Set
from pathlib import Path
from random import Random, SystemRandom
from typing import TYPE_CHECKING, NamedTuple

from tracker.engine.command import Command
from tracker.engine.grammar import Groups
from tracker.engine.needs import Remembered, Supplier
from tracker.engine.play import SecretRefusal
from tracker.engine.resolve import Resolution, resolve
from tracker.engine.rules import saved_rules
from tracker.journal.amendments import Carry, Correction, Strike, read_saved
from tracker.journal.history import History, Look
from tracker.journal.records import FORMAT, NEW_DRAFT, ActionRecord, Draft, JsonLine, now, require_known
from tracker.journal.store import Store
from tracker.journal.view import Unfinished, View, Viewer
from tracker.model.errors import NewerFile, Refusal, cause_of
from tracker.model.patches import fold, patch_between
from tracker.model.state import State
from tracker.model.structure import UnknownName

if TYPE_CHECKING:
    from tracker.journal.migrations import Migration

_MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, RecursionError)
_CHECKED_ON_OPENING = 40
"""How many of the latest actions are read whole at once. They are those that a screen shows first."""


class Proposal(NamedTuple):
    """What a command would do. Nothing is changed until it is committed."""

    command: Command
    resolution: Resolution
    made_at: int
    """The count of changes to the game that it was made against."""
    changed: list[ActionRecord]
    """The earlier actions that a correction rewrites."""


class Ledger:
    def __init__(self, path: Path, *, write: bool = False) -> None:
        self.store, self.is_writer = Store(path), write
        self._format: int | None = None
        """Of the lines read or written last."""
        self._migration: Migration | None = None
        self._unfinished: dict[tuple[int, str], Unfinished] = {}
        try:
            if write:
                self._lock()
            self.catch_up()
        except BaseException:
            self.store.close()
            raise

    def _lock(self) -> None:
        try:
            if self.store.path.is_file():
                self.store.lock()
        except OSError as error:
            # The game can still be looked at, and saved somewhere else.
            self.store.problem = cause_of(error)

    def catch_up(self) -> None:
        """Read what has been added to the file."""
        try:
            for record in self.store.read():
                if self._format is None:
                    self._take_header(record)
                elif self._migration and self._format < FORMAT:
                    for upgraded in self._migration.upgraded(record, self._format, self.history):
                        self._take(upgraded)
                else:
                    require_known(record)
                    self._take(record)
            self.state = self.history.state_after(self.history.timeline)
            if redos := [action.patch for step in reversed(self.history.undone) for action in step.added]:
                fold(self.state, redos, self.rules.own)  # So that a redo cannot meet what this release does not know.
            for action in self.history.ever[-_CHECKED_ON_OPENING:] if self._format == FORMAT else ():
                action.read_whole()
        except (UnknownName, NewerFile):
            raise NewerFile(str(self.store.path)) from None
        except _MALFORMED:
            raise self.store.damage_here() from None

    def _take_header(self, record: JsonLine) -> None:
        self._format = record["format"]
        if record["format"] < FORMAT:
            from tracker.journal.migrations import Migration

            self._migration = Migration(record)
        else:
            require_known(record)
        self.name, self.dice = str(record["game"]), str(record["dice"])
        self.identity = str(record.get("id") or record.get("at", ""))
        self.seed = record["seed"]
        self._salt = SystemRandom().random() if self.seed is None else self.seed
        self.rules = saved_rules(record["rules"], record["switches"])
        first = fold(State(), [record["state"]], self.rules.own)
        self.history = History(self.rules, first, self._migration.groups_meant if self._migration else None)

    def _take(self, record: JsonLine) -> None:
        match record["is"]:
            case "action":
                self.history.add(ActionRecord(record))
            case "correction":
                action = ActionRecord(record["action"])
                first = fold(State(), [record["state"]], self.rules.own) if "state" in record else None
                changed = [ActionRecord(each) for each in record["changed"]]
                self.history.correct(changed, record["struck"], action, first)
            case "undo":
                self.history.undo()
            case "retract":
                self.history.retract()
            case "redo":
                self.history.redo()
            case "draft":
                self.history.drafts.take(record, self.history.timeline)
            case "look":
                self.history.looks.append(Look(self.history.last_id, str(record["text"])))
            case "dice":
                self.dice = record["dice"]
            case "format":
                self.store.require_known(record["format"])
                self._format = record["format"]
            case _:
                raise NewerFile

    def write(self, record: JsonLine) -> None:
        if self._format != FORMAT:
            self._format = FORMAT
            self.store.append({"is": "format", "format": FORMAT})
        self.store.append(record)
        self._take(record)

    @property
    def drafts(self) -> list[Draft]:
        return self.history.drafts.in_turn(self.state.turn)

    def view(self, viewer: Viewer, state: State | None = None) -> View:
        parked = [self.read_draft(draft) for draft in self.drafts if draft.parked]
        return View(self.name, self.history, state or self.state, viewer, parked)

    def groups_at(self, action_id: int | None) -> Groups:
        """The groups that a typed command can name. In a correction, a name means what it did for that action."""
        if action_id is None:
            return self.state.groups
        at = self.history.place_of(action_id)
        own = [self.history.command_of(each).groups for each in self.history.timeline[at : at + 1]]
        then = self.history.state_after(self.history.timeline[:at]).groups
        # The order matters too: "alt 21 up group" takes the first group that has 21 in it.
        meanings = [*own, then, self.state.groups]
        return {name: next(each[name] for each in meanings if name in each) for groups in meanings for name in groups}

    def read_draft(self, draft: Draft) -> Unfinished:
        """Against the game as it was when the draft was parked, since groups and secrets may have changed since."""
        if (draft.id, draft.command) not in self._unfinished:
            past = self.history.drafts.parked_after.get(draft.id, self.history.timeline)
            state = self.state if past == self.history.timeline else self.history.state_after(past)
            command = read_saved(self.rules, draft.command, state.groups if draft.groups is None else draft.groups)
            self._unfinished[draft.id, draft.command] = Unfinished(command, self._secrets_read(state, command, draft))
        return self._unfinished[draft.id, draft.command]

    def _secrets_read(self, state: State, command: Command, draft: Draft) -> Set[str]:
        if not state.secrets or isinstance(command, Correction):
            return frozenset()
        try:
            return resolve(self.rules, state, command, Remembered(draft.answers, lambda _need: None)).looked
        except Refusal as refusal:
            return refusal.keys if isinstance(refusal, SecretRefusal) else frozenset()

    def propose(self, command: Command, supplier: Supplier) -> Proposal:
        if not isinstance(command, Correction):
            return Proposal(command, resolve(self.rules, self.state, command, supplier), self.history.changes, [])
        from tracker.journal.corrections import correct

        # A die that the correction itself asks to have rolled is the same each time that it is proposed.
        random = Random(f"{self._salt}/{self.history.corrections}/{command}")
        done, changed = correct(self.history, self.state, command, supplier, random)
        return Proposal(command, done, self.history.changes, changed)

    def commit(self, proposal: Proposal, draft: Draft = NEW_DRAFT) -> ActionRecord:
        """Save a proposal. If the game has changed since, it is resolved again with its dice, or refused."""
        if proposal.made_at != self.history.changes:
            proposal = self.propose(proposal.command, Remembered(proposal.resolution.answers, lambda _need: None))
        command, done = proposal.command, proposal.resolution
        if done.need:
            raise Refusal("The game has moved on, and that action now needs other dice.")
        is_correction = isinstance(command, Correction)
        # A correction's own action changes nothing: the actions that it rewrites do.
        before = done.state if is_correction else self.state
        source = {"author": draft.asked_by, "request": draft.request, "player": draft.player, "draft": draft.id}
        action = ActionRecord.of(self.rules, before, command, done, id_=self.history.last_id + 1, at=now(), **source)
        if is_correction:
            struck = command.action if isinstance(command, Strike) else None
            changed = [each.record for each in proposal.changed]
            first = command.first if isinstance(command, Carry) else None
            start = {"state": patch_between(State(), first)} if first else {}
            self.write({"is": "correction", "struck": struck, **start, "changed": changed, "action": action.record})
        else:
            self.write(action.record)
        self.state = done.state
        return self.history.timeline[-1]

    def step(self, kind: str) -> ActionRecord:
        """Undo, retract or redo, and return the action."""
        steps = self.history.undone if kind == "redo" else self.history.done
        if not steps:
            raise Refusal(f"There is nothing to {kind}.")
        action = steps[-1].added[-1]
        self.write({"is": kind, "at": now()})
        self.state = self.history.state_after(self.history.timeline)
        return action

    def log_look(self, text: str) -> None:
        self.write({"is": "look", "at": now(), "text": text})
