"""Unfinished actions, as the game file keeps them."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.engine.grammar import Groups
from tracker.journal.records import ActionRecord, JsonLine, answers_in
from tracker.model.log import Answer


class Origin(NamedTuple):
    """Who asked for an action from a phone. It is saved in the action's line, so no request is carried out twice."""

    author: str = ""
    """The name of his seat at the time."""
    request: str = ""
    """The id that his phone gave the request. It opens nothing."""
    player: str = ""
    """His id, if the seat is a player's."""


REFEREES = Origin()


class SeededDice(NamedTuple):
    """Where an action has got to in a seeded game's dice, so that it goes on from there after any interruption."""

    stream: str = ""
    """With the seed, it decides every die. It is chosen when the first is rolled."""
    rolled: Sequence[int] = ()
    """The sides of each die drawn from the stream, including any that was taken back."""


class Draft(NamedTuple):
    id: int
    command: str
    turn: int
    answers: list[Answer]
    parked: bool = False
    """Put aside on purpose. Otherwise it is the one being answered, and is saved only in case the program dies."""
    lapses: bool = False
    """It holds only for its turn, and until the same command is carried out."""
    asks: bool = False
    """Its dice are asked for even when the app rolls."""
    asked_by: str = ""
    """With `request` and `player`, its Origin. Once begun, it is the referee's to finish."""
    request: str = ""
    player: str = ""
    groups: Groups | None = None
    """The stands of any group that the command names. Formats 1 and 2 did not keep them."""
    stream: str = ""
    """With `rolled`, its SeededDice."""
    rolled: Sequence[int] = ()

    @property
    def origin(self) -> Origin:
        return Origin(self.asked_by, self.request, self.player)


class Drafts:
    """Those that are still unfinished."""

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
            is_abandoned = not draft.parked and not (action and action.author)
            if is_finished or is_done_anew or is_abandoned:
                del self._held[draft.id]
                self.parked_after.pop(draft.id, None)
