"""The dice and choices of an action under way, asked of the phones that they fall to.

The action stays the referee's all along: parked, or open at his prompt. So he can take over at any time, and a phone
that is away or slow holds nothing up.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from tracker.engine.needs import Need
from tracker.journal.game import Game, Waiting
from tracker.journal.pending import PendingAction
from tracker.journal.view import EVERYONE, Viewer
from tracker.model.errors import Refusal
from tracker.web import orders
from tracker.web.referee import Referee
from tracker.web.seating import Phone, Seating, digest


class Roll(NamedTuple):
    """One handful of dice, one card or one choice."""

    id: str
    action: PendingAction
    need: Need
    phones: list[Phone]
    """Any of them may answer."""
    parked: Waiting | None = None
    """None for the referee's open prompt."""


def _id_of(action: PendingAction, turn: int) -> str:
    """It changes with every answer, so one that is sent twice, or by two phones, counts once."""
    assert action.need is not None
    # How many answers there have been in all could tell of secret rolls.
    alike = sum(each[:2] == action.need[:2] for each in action.answers)
    return digest(f"{action.request} {turn} {alike} {action.need.key} {action.need.label}")[:12]


class Rolls:
    def __init__(self, game: Game, seating: Seating, referee: Referee) -> None:
        self._game, self._seating, self._referee = game, seating, referee
        self._left: set[str] = set()
        """The rolls that a player has left to the referee."""
        self._peeked: dict[tuple[int, Waiting], PendingAction | None] = {}
        self.complete: set[str] = set()
        """The requests that a phone has given their last answer, and that wait for a pause in the referee's typing."""

    @property
    def asked(self) -> list[Roll]:
        rolls = [self._roll(action, waiting) for waiting, action in self._parked()]
        action = self._referee.prompted
        if action and (action.command.once_a_turn or (action.need and action.need.secret_of)):
            rolls.append(self._roll(action))
        return [roll for roll in rolls if roll and roll.id not in self._left]

    def _parked(self) -> Iterator[tuple[Waiting, PendingAction]]:
        """The requests that are parked and can go on, without any that the referee has taken up."""
        game, known = self._game, self._peeked
        keys = [(game.changes, each) for each in game.waiting() if each.is_parked and each.request]
        self._peeked = {key: known[key] if key in known else self._peek(key[1]) for key in keys}
        for (_, waiting), action in self._peeked.items():
            if action and not self._referee.has_taken_up(waiting.request):
                yield waiting, action

    def _peek(self, waiting: Waiting) -> PendingAction | None:
        with suppress(Refusal):
            return self._game.resume(waiting).peek()
        return None

    def _roll(self, action: PendingAction, parked: Waiting | None = None) -> Roll | None:
        """It falls to the aircraft whose own roll it is and, with none of their phones here, to whoever asked."""
        need, here = action.need, [each for each in self._seating.seated if self._referee.is_here(each)]
        if need is None or (need.ways and self._game.dice == "app"):
            return None
        stands = need.rollers or (() if action.request else (need.number,))
        if need.secret_of:
            here = [each for each in here if not self._game.view(self._seating.viewer_of(each)).hides(need.secret_of)]
        phones = [each for each in here if not set(stands).isdisjoint(each.seat.stands)]
        asker = self._seating.author_of(action.request)
        phones = phones or [each for each in here if asker and each.seat == asker.seat]
        return Roll(_id_of(action, self._game.view().state.turn), action, need, phones, parked) if phones else None

    def can_ask(self, action: PendingAction) -> bool:
        """Whether a phone would be asked for what it needs, if it were parked."""
        roll = self._roll(action)
        return bool(roll and roll.id not in self._left)

    def leave_to_the_referee(self, action: PendingAction) -> None:
        self._left.add(_id_of(action, self._game.view().state.turn))

    def find(self, phone: Phone, id_: object) -> Roll:
        roll = next((each for each in self.asked if each.id == id_ and phone in each.phones), None)
        if roll is None:
            raise Refusal("That is no longer asked of you.")
        return roll

    def answer(self, roll: Roll, words: Sequence[str]) -> None:
        if len(words) != roll.need.still_to_throw:
            raise orders.Malformed
        for word in words:
            orders.require_face(roll.need, word)
        if roll.parked is None:
            self._referee.answer_prompt(words)
            return
        action = self._game.resume(roll.parked, self._viewer_for(roll.parked))
        action.advance(words)
        action.park()
        if action.need is None:
            self.complete.add(action.request)

    def finish_complete(self) -> None:
        ready = [waiting for waiting, _ in self._parked() if waiting.request in self.complete]
        self.complete = set()
        for waiting in ready:
            if self._referee.is_disturbed_by(waiting.command):
                self.complete.add(waiting.request)
                continue
            changes, action = self._game.changes, self._game.resume(waiting, self._viewer_for(waiting))
            # If another action has come first, it stays parked, for its new dice or for the referee.
            with suppress(Refusal):
                action.advance()
                if action.need is None:
                    action.finish()
                    self._referee.note_automatic(changes)

    def _viewer_for(self, waiting: Waiting) -> Viewer:
        asker = self._seating.author_of(waiting.request)
        return self._seating.viewer_of(asker) if asker else EVERYONE
