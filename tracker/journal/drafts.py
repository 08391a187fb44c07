"""Unfinished actions, as the game file keeps them."""

from typing import NamedTuple

from tracker.journal.records import ActionRecord, JsonLine
from tracker.model.log import Answer


class Draft(NamedTuple):
    id: int
    command: str
    turn: int
    answers: list[Answer]
    parked: bool = False
    """Put aside on purpose. Otherwise it is the one being answered, and is saved only in case the program dies."""
    lapses: bool = False
    """It holds only for its turn, and until the same command is carried out."""
    author: str = ""
    asks: bool = False
    """Its dice are asked for even when the app rolls."""
    asked_by: str = ""
    """The player whose `request` it is. Once begun, it is the referee's to finish."""
    request: str = ""


class Drafts:
    def __init__(self) -> None:
        self._held: dict[int, Draft] = {}
        self.last_id = 0

    def in_turn(self, turn: int) -> list[Draft]:
        return [draft for draft in self._held.values() if draft.turn == turn or not draft.lapses]

    def take(self, record: JsonLine) -> None:
        """A record with only an id withdraws that draft."""
        self._held.pop(record["id"], None)
        self.last_id = max(self.last_id, record["id"])
        if "command" in record:
            fields = {name: record[name] for name in Draft._fields if name in record}
            fields["answers"] = [Answer(*each) for each in record["answers"]]
            self._held[record["id"]] = Draft(**fields)

    def settle(self, action: ActionRecord | None) -> None:
        """Drop those that an action, or an undo or redo, has finished or overtaken."""
        for draft in list(self._held.values()):
            is_finished = action is not None and action.record.get("draft") == draft.id
            is_done_anew = action is not None and draft.lapses and action.command.lower() == draft.command
            is_abandoned = not draft.parked and draft.author == (action.author if action else "")
            if is_finished or is_done_anew or is_abandoned:
                del self._held[draft.id]


class Origin(NamedTuple):
    author: str
    request: str
    """The id that his phone gave the request. It opens nothing."""
