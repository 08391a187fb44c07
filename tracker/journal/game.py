"""An open game, as everything above journal/ sees it: through views, pending actions and typed commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from tracker.engine.command import Command
from tracker.engine.grammar import Words
from tracker.engine.play import SecretRefusal
from tracker.engine.procedure import procedure_of
from tracker.journal.amendments import Amend, Carry, Strike, read_line
from tracker.journal.ledger import Ledger
from tracker.journal.pending import NOT_PREVIEWED, PendingAction
from tracker.journal.records import NEW_DRAFT, Origin
from tracker.journal.view import EVERYONE, REFEREE, View, Viewer
from tracker.model.errors import Refusal
from tracker.model.log import Answer, Entry, Logged

if TYPE_CHECKING:
    from tracker.journal.succession import Earlier

META_COMMANDS = {
    "undo": ("undo", "Take back the last action"),
    "redo": ("redo", "Put it back, with the same dice"),
    "dice": ("dice app|table", "Choose who rolls"),
    "keep": ("keep 25|TYPE [forget]", "Keep those figures for later games"),
}
"""The usage and summary of each command that is no action, and so no step of undo."""


class Waiting(NamedTuple):
    """An unfinished action that the game file holds."""

    id: int
    command: Command
    text: str
    """The command as the viewer may be told of it. `command` itself is never shown."""
    is_parked: bool
    turn: int
    request: str
    """The id of the phone's request that it came from, if it did."""
    answers: tuple[Answer, ...]
    has_read_secrets: bool


class Fate(NamedTuple):
    status: Literal["done", "undone", "unfinished"]
    action: int = 0
    correction: Sequence[Entry] = ()
    """How the action reads now, if a correction has changed that."""


class Game:
    def __init__(self, path: Path, *, write: bool = False) -> None:
        self._ledger = Ledger(path, write=write)
        self.store, self.rules, self.name = self._ledger.store, self._ledger.rules, self._ledger.name
        self._history = self._ledger.history
        self.identity = self._ledger.identity
        """Tells it from another game that was saved under the same name."""

    def __enter__(self) -> "Game":
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def catch_up(self) -> None:
        """Read what has been added to the file."""
        self._ledger.catch_up()

    @property
    def dice(self) -> str:
        return self._ledger.dice

    @property
    def changes(self) -> int:
        """Goes up with every action, correction, undo and redo."""
        return self._history.changes

    def view(self, viewer: Viewer = EVERYONE) -> View:
        return self._ledger.view(viewer)

    def look(self, viewer: Viewer, number: int, why: str) -> View:
        """A view that also has the secrets which one aircraft keeps. If it shows more than his own, that is logged."""
        view = self.view(viewer._replace(stands=viewer.stands | {number}))
        if view.hidden != self.view(viewer).hidden:
            self._ledger.log_look(why)
        return view

    def read(self, text: str) -> tuple[Command, list[str]]:
        """A command as typed, and the answers typed after it."""
        return read_line(self.rules, text, self._ledger.groups_at)

    def begin(self, command: Command, viewer: Viewer = EVERYONE, *, asks: bool = False) -> PendingAction:
        return PendingAction(self._ledger, self._completed(command), viewer, NEW_DRAFT._replace(asks=asks))

    def as_earlier(self) -> "Earlier":
        """As a game that follows it takes it."""
        from tracker.journal.sequels import identity_of
        from tracker.journal.succession import Earlier

        return Earlier(self.view(REFEREE), self.store.path, identity_of(self.store.path), self.store.end)

    def _completed(self, command: Command) -> Command:
        """A `carry` is given what the earlier game hands on now."""
        if not isinstance(command, Carry):
            return command
        from tracker.journal.sequels import Link, Shelf, nearby
        from tracker.journal.succession import carried_again, left_as_it_is

        view = self.view(REFEREE)
        if not (games := view.state.campaign.games):
            raise Refusal("This game has taken nothing from an earlier one, so there is nothing to carry on.")
        path = Shelf(nearby(self.store.path)).find(Link.to(games[-1]))
        if path is None:
            raise Refusal(f"The game before this one, {games[-1].name}, is not in its folder or among your games.")
        earlier = Game(path).as_earlier()
        return command.replace(first=(left_as_it_is if command.is_declined else carried_again)(view, earlier))

    def begin_request(self, command: Command, viewer: Viewer, origin: Origin, dice: Sequence[Answer]) -> PendingAction:
        """A player's action, with the dice that he has rolled. Left unfinished, it waits for the referee."""
        draft = NEW_DRAFT._replace(asked_by=origin.author, request=origin.request, player=origin.player)
        return PendingAction(self._ledger, command, viewer, draft._replace(answers=list(dice)))

    def fate(self, request: str) -> Fate | None:
        """What became of a request. None if the file knows nothing of it."""
        first = self._history.requests.get(request)
        if first is None:
            return Fate("unfinished") if any(each.request == request for each in self._ledger.drafts) else None
        action = self._history.find(first.id)
        if action is None or action.is_dropped:
            return Fate("undone", first.id)
        if action is first or self.view().visible(action.entries) == self.view().visible(first.entries):
            return Fate("done", first.id)
        return Fate("done", first.id, self.view().logged(action).entries)

    @property
    def rewrites(self) -> int:
        """Goes up whenever an action is undone or corrected."""
        return self._history.rewrites

    def rewritten_requests(self) -> dict[str, Logged]:
        """Each request whose action has since been undone or corrected, with how that first read."""
        found = ((request, self.fate(request)) for request in self._history.requests)
        rewritten = (request for request, fate in found if fate and (fate.status == "undone" or fate.correction))
        return {request: self.view().logged(self._history.requests[request], undone=True) for request in rewritten}

    @property
    def latest_step(self) -> int:
        """The id of the action that an undo would take back, or 0."""
        steps = self._history.done
        return steps[-1].added[-1].id if steps else 0

    @property
    def can_redo(self) -> bool:
        return bool(self._history.undone)

    def waiting(self, viewer: Viewer = EVERYONE) -> list[Waiting]:
        """The unfinished actions, oldest first."""
        view, waiting = self.view(viewer), []
        for draft in self._ledger.drafts:
            it = self._ledger.read_draft(draft)
            saved = (draft.parked, draft.turn, draft.request, tuple(draft.answers))
            waiting.append(Waiting(draft.id, it.command, view.text_of(it), *saved, bool(it.secrets)))
        return waiting

    def resume(self, waiting: Waiting, viewer: Viewer = EVERYONE) -> PendingAction:
        draft = next((each for each in self._ledger.drafts if each.id == waiting.id), None)
        if draft is None:
            raise Refusal(f"'{waiting.text}' is no longer waiting.")
        return PendingAction(self._ledger, self._completed(waiting.command), viewer, draft)

    def next_undo(self, viewer: Viewer = EVERYONE) -> str:
        """The command that an undo would take back, if any."""
        steps = self._history.done
        return self.view(viewer).logged(steps[-1].added[-1]).command if steps else ""

    def retract(self) -> None:
        """Take back an action that a slip of the finger made."""
        self._ledger.step("retract")

    @property
    def _has_sheets(self) -> bool:
        return "sheet" in procedure_of(self.rules).commands

    def every_command(self) -> dict[str, str]:
        """Each usage with its summary."""
        actions = {kind.usage: kind.summary for kind in procedure_of(self.rules).commands.values()}
        metas = dict(each for verb, each in META_COMMANDS.items() if verb != "keep" or self._has_sheets)
        corrections = (Amend, Strike, Carry) if self.view().state.campaign.games else (Amend, Strike)
        return actions | metas | {kind.usage: kind.summary for kind in corrections}

    def run_meta_command(self, text: str, viewer: Viewer = EVERYONE) -> str | None:
        """What it did, in words. None if the text is no meta command."""
        verb, *rest = text.split(maxsplit=1) or [""]
        if (verb := verb.lower()) not in META_COMMANDS:
            return None
        words = Words("".join(rest), META_COMMANDS[verb][0])
        if verb == "keep":
            from tracker.journal.kept_figures import keep

            if not self._has_sheets:
                raise Refusal("This game has no aircraft sheets to keep.")
            return keep(self.rules, self.view().state, words)
        if verb == "dice":
            dice = words.one_of(("app", "table"))
            words.end()
            self._ledger.write({"is": "dice", "dice": dice})
            return "The app rolls the dice" if dice == "app" else "The players roll, and you type their dice"
        words.end()
        action = self._ledger.step(verb)
        return f"{'Undone' if verb == 'undo' else 'Redone'}: {self.view(viewer).logged(action, undone=True).command}"

    def run(self, text: str, viewer: Viewer = EVERYONE) -> tuple[int | None, list[Entry]]:
        """The action's number, if it is one, and its log. It takes the answers typed with it and the app's dice."""
        if said := self.run_meta_command(text, viewer):
            return None, [Entry(said)]
        command, answers = self.read(text)
        action = self.begin(command, viewer)
        action.advance(answers, whole=True)
        done = action.finish()
        return done.id, done.entries

    def rehearse(self, text: str, viewer: Viewer = EVERYONE) -> list[Entry]:
        """What a correction would change. Not even a look is saved, so whatever touches a secret reads alike."""
        command, answers = self.read(text)
        action = self.begin(command, viewer)
        if not action.is_correction:
            raise Refusal("--dry-run takes one command, an amend or a strike, or a carry.")
        try:
            action.advance(answers, whole=True)
        except SecretRefusal:
            return [NOT_PREVIEWED]
        return action.entries()
