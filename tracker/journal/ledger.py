"""A game's books, secrets and all: its file, its history and its state now. Only journal/ may use it."""

from functools import cached_property
from pathlib import Path
from random import Random, SystemRandom
from typing import NamedTuple

from tracker.engine.command import Command
from tracker.engine.grammar import Groups
from tracker.engine.loading import saved_rules
from tracker.engine.needs import Remembered, Supplier
from tracker.engine.resolve import Resolution, resolve
from tracker.journal import migrations
from tracker.journal.amendments import Amend, Strike, read_saved
from tracker.journal.drafts import REFEREES, Draft, Drafts, Origin
from tracker.journal.history import History, Look
from tracker.journal.records import FORMAT, ActionRecord, JsonLine, now
from tracker.journal.store import Store
from tracker.journal.view import View, Viewer
from tracker.model.errors import Refusal, cause_of
from tracker.model.patches import fold
from tracker.model.state import State

_MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, RecursionError)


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
        self.store, self.history, self.drafts = Store(path), History(), Drafts()
        self.is_writer = write
        self._header: JsonLine = {}
        self._salt = SystemRandom().random()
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
                if not self._header:
                    self._take_header(record)
                else:
                    for upgraded in self._migration.upgraded(record, self.history):
                        self._take(upgraded)
            self._refold()
        except _MALFORMED:
            raise self.store.damage_here() from None

    def _take_header(self, record: JsonLine) -> None:
        self._migration = migrations.Migration(record)
        self._header, self.name, self.dice = record, str(record["game"]), str(record["dice"])
        self.created = str(record.get("at", ""))
        self.rules = saved_rules(record["rules"], record["switches"])
        self.first = fold(State(), [record["state"]], self.rules.own)

    def _take(self, record: JsonLine) -> None:
        match record["is"]:
            case "action":
                self.history.add(action := ActionRecord(record))
                self.drafts.settle(action)
            case "correction":
                action = ActionRecord(record["action"])
                self.history.correct([ActionRecord(each) for each in record["changed"]], record["struck"], action)
                self.drafts.settle(action)
            case "undo":
                self.history.undo()
                self.drafts.settle(None)
            case "retract":
                self.history.retract()
                self.drafts.settle(None)
            case "redo":
                self.history.redo()
                self.drafts.settle(None)
            case "draft":
                self.drafts.take(record)
            case "look":
                self.history.looks.append(Look(self.history.last_id, str(record["text"])))
            case "dice":
                self.dice = record["dice"]
            case "format":
                self.store.require_known(record["format"])
                self._migration.format = record["format"]
            case unknown:
                raise ValueError(unknown)

    def _refold(self) -> None:
        self.state = fold(self.first, (action.patch for action in self.history.timeline), self.rules.own)

    def write(self, record: JsonLine) -> None:
        if self._migration.format < FORMAT:
            self._migration.format = FORMAT
            self.store.append({"is": "format", "format": FORMAT})
        self.store.append(record)
        self._take(record)

    def view(self, viewer: Viewer, state: State | None = None) -> View:
        parked = [self.read_draft(draft) for draft in self.drafts.in_turn(self.state.turn) if draft.parked]
        return View(
            self.name, self.rules, self.first, state or self.state, self.history, viewer, parked, self.command_of
        )

    def groups_at(self, action_id: int | None) -> Groups:
        """The groups that a typed command can name. In a correction, a name means what it did for that action."""
        if action_id is None:
            return self.state.groups
        at = self.history.place_of(action_id)
        own = [self.command_of(each).groups for each in self.history.timeline[at : at + 1]]
        then = fold(self.first, (each.patch for each in self.history.timeline[:at]), self.rules.own).groups
        return self.state.groups | then | next(iter(own), {})

    def command_of(self, action: ActionRecord) -> Command:
        """A saved action's, with the stands that it meant."""
        groups = action.record.get("groups", {})
        if "events" not in action.record:
            groups = migrations.groups_meant(action, self._groups_ever)
        return read_saved(self.rules, action.command, groups)

    @cached_property
    def _groups_ever(self) -> dict[str, set[int]]:
        return migrations.groups_ever([self._header["state"], *(each.patch for each in self.history.ever)])

    def read_draft(self, draft: Draft) -> Command:
        return read_saved(
            self.rules, draft.command, draft.groups if draft.after is None else self.groups_at(draft.after + 1)
        )

    def random(self) -> Random:
        """The dice of the next action. In a seeded game they depend only on the seed and on how far play has come."""
        seed = self._header["seed"]
        return SystemRandom() if seed is None else Random(f"{seed}/{self.history.changes}")

    def propose(self, command: Command, supplier: Supplier) -> Proposal:
        if not isinstance(command, Amend | Strike):
            return Proposal(command, resolve(self.rules, self.state, command, supplier), self.history.changes, [])
        from tracker.journal.corrections import Past, correct

        # A die that the correction itself asks to have rolled is the same each time that it is proposed.
        random = Random(f"{self._salt}/{command}")
        done, changed = correct(
            Past(self.rules, self.first, self.state, self.history, self.command_of), command, supplier, random
        )
        return Proposal(command, done, self.history.changes, changed)

    def commit(self, proposal: Proposal, origin: Origin = REFEREES, draft: int = 0) -> ActionRecord:
        """One that the game has overtaken is resolved again with its dice, and refused if those will not do."""
        if proposal.made_at != self.history.changes:
            proposal = self.propose(proposal.command, Remembered(proposal.resolution.answers, lambda _need: None))
        command, done = proposal.command, proposal.resolution
        if done.need:
            raise Refusal(f"The game has moved on, and '{command.public_text}' now needs other dice.")
        is_correction = isinstance(command, Amend | Strike)
        # A correction's own action changes nothing: the actions that it rewrites do.
        before = done.state if is_correction else self.state
        source = {**origin._asdict(), "draft": draft}
        action = ActionRecord.of(self.rules, before, command, done, id_=self.history.last_id + 1, at=now(), **source)
        if is_correction:
            struck = command.action if isinstance(command, Strike) else None
            changed = [each.record for each in proposal.changed]
            self.write({"is": "correction", "struck": struck, "changed": changed, "action": action.record})
        else:
            self.write(action.record)
        self.state = done.state
        return self.history.timeline[-1]

    def step(self, kind: str) -> ActionRecord:
        """Undo, retract or redo, and tell what."""
        steps = self.history.undone if kind == "redo" else self.history.done
        if not steps:
            raise Refusal(f"There is nothing to {kind}.")
        action = steps[-1].added[-1]
        self.write({"is": kind, "at": now()})
        self._refold()
        return action

    def log_look(self, text: str) -> None:
        self.write({"is": "look", "at": now(), "text": text})
