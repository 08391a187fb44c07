"""What the phones need to know of the referee's screen, which is a layer above them."""

from collections.abc import Sequence
from typing import Protocol

from tracker.engine.command import Command
from tracker.journal.pending import PendingAction
from tracker.web.seating import Phone


class Referee(Protocol):
    def is_disturbed_by(self, command: Command) -> bool:
        """Whether carrying it out just now would upset what the referee is entering."""

    def note_automatic(self, changes_before: int) -> None:
        """A player has changed the game, with no key pressed."""

    def is_here(self, phone: Phone) -> bool:
        """Whether its page is open and awake."""

    def has_taken_up(self, request: str) -> bool: ...

    @property
    def prompted(self) -> PendingAction | None:
        """The action whose dice his prompt is asking for."""

    def answer_prompt(self, words: Sequence[str]) -> None: ...

    def note_left(self, phone: Phone, action: PendingAction) -> None:
        """A player has left to him a roll that was asked of his phone."""
