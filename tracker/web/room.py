"""One game's requests: what a phone may ask for, and what the referee may do about that."""

import re
from collections.abc import Sequence
from time import monotonic

from tracker.engine.command import Command
from tracker.engine.questions import Question
from tracker.journal.game import Game
from tracker.journal.pending import PendingAction
from tracker.journal.view import View, Viewer
from tracker.model.errors import Refusal, Warn
from tracker.model.text import name_key, spans
from tracker.views.log_lines import entry_text
from tracker.web import limits, orders
from tracker.web.orders import Malformed, Order, Walked
from tracker.web.referee import Referee
from tracker.web.requests import CheckedOrder, Request, actors_of
from tracker.web.rolls import Rolls
from tracker.web.seating import Phone, Seating
from tracker.web.seats import Seat

_ID = re.compile(r"[a-z0-9]{8,24}")
_FINISHED_KEPT = 40
"""Of a seat's finished requests that it has seen. The game file remembers all that were carried out."""


class Room:
    def __init__(self, game: Game, referee: Referee, warn: Warn) -> None:
        self.game, self._referee, self.seating = game, referee, Seating(game, warn)
        self.requests: list[Request] = []
        self.rolls = Rolls(game, self.seating, referee)
        self._rewrites_followed = 0
        self.head_withdrawn_at = float("-inf")
        """When the first in the queue last left it without a key of the referee's."""
        for begun in game.waiting():
            self._recall(begun.request, f"{spans(actors_of(begun.command))} · {begun.command.word().title()}")

    def view_of(self, phone: Phone) -> View:
        return self.game.view(self.seating.viewer_of(phone))

    def requests_of(self, phone: Phone) -> list[Request]:
        return [each for each in self.requests if each.phone.seat == phone.seat]

    @property
    def undecided(self) -> list[Request]:
        """The requests that are neither accepted nor turned down."""
        return [each for each in self.requests if each.status in ("waiting", "held")]

    def _waiting(self) -> list[Request]:
        """Without those that come after an action whose dice are still to be rolled."""
        waiting: list[Request] = []
        for request in self.requests:
            if request.status == "waiting" and all(each in waiting for each in request.comes_after):
                waiting.append(request)
        return waiting

    def out_of_turn(self, order: CheckedOrder) -> str:
        return order.command.out_of_turn(self.game.rules, self.game.view().state)

    def needs_no_key(self, request: Request) -> bool:
        order = request.checked
        assert order is not None
        return order.command.holds_secret or (request.phone.is_trusted and not self.out_of_turn(order))

    @property
    def queue(self) -> list[Phone | Request]:
        """The phones and requests that wait for the referee's key, oldest first."""
        waiting: list[Phone | Request] = [*self.seating.asking]
        waiting += (each for each in self._waiting() if not self.needs_no_key(each))
        return sorted(waiting, key=lambda each: each.asked_at)

    @property
    def automatic(self) -> list[Request]:
        """The requests that need no key, and wait only for the referee to finish an entry."""
        return [each for each in self._waiting() if self.needs_no_key(each) and not each.comes_after]

    def check(self, phone: Phone, order: Order, walked: Walked | None = None) -> CheckedOrder:
        view = self.view_of(phone)
        command, trail = walked or orders.walk(view, order)
        if isinstance(command, Question) and command.is_confirmation:
            raise Refusal(f"{command.title} Ask again if that is right.")
        if not isinstance(command, Command):
            raise Refusal("The game has moved on, and that needs another answer now.")
        rivals = {number for each in self.seating.seated for number in each.seat.stands} - view.viewer.stands
        tried, thrown = orders.try_out(view, command, order.dice, rivals)
        is_resealed = any(tried.state.secrets.get(key, was) != was for key, was in view.state.secrets.items())
        if command.holds_secret and is_resealed and any(each.has_read_secrets for each in self.game.waiting()):
            raise Refusal("It is too late to change that: the referee has begun to open the secrets.")
        leaves_the_rest = self.game.dice == "table" and bool(tried.need and orders.is_his(tried.need, rivals))
        return CheckedOrder(order, command, trail, tried, thrown, view.state.turn, leaves_the_rest)

    def require_dice_allowed(self, order: Order) -> None:
        if order.dice and self.game.dice == "app":
            raise Refusal("The app is rolling the dice now.")

    def require_room_for(self, phone: Phone, command: Command) -> None:
        # One that is unfinished has its dice, and asking again would be a second try at them.
        for begun in (each.command for each in self.game.waiting()):
            if begun.spends & command.spends:
                raise Refusal("The last order like that is still to finish: it has dice to come.")
        still_open = [each for each in self.requests if each.is_open]
        if not command.holds_secret and any(each.checked and each.checked.command == command for each in still_open):
            raise Refusal("That has been asked for already, and is waiting.")
        if sum(each.phone.seat == phone.seat for each in still_open) >= limits.WAITING_REQUESTS:
            raise Refusal(f"You have {limits.WAITING_REQUESTS} requests waiting already.")

    def ask(self, phone: Phone, id_: object, turn: object, order: Order, *, is_held: bool = False) -> Request:
        """Take a request. One that is sent again with the same id counts once, and says if it was held."""
        if not isinstance(id_, str) or not _ID.fullmatch(id_) or type(turn) is not int:
            raise Malformed
        if known := next((each for each in self.requests_of(phone) if each.id == id_), None):
            known.follow(self.game)
            return known
        request = Request(id_, self._saved_id(phone, id_), phone)
        if self.game.fate(request.saved_id):
            request.status = "unfinished"
        else:
            try:
                self._require_turn(turn)
                self.require_dice_allowed(order)
                checked = self.check(phone, order)
                self.require_room_for(phone, checked.command)
                shown = checked.trail[:1] if checked.command.holds_secret else checked.trail
                request.checked, request.text = checked, " · ".join(filter(None, (spans(order.stands), *shown)))
                request.rests_on = [each for each in self.earlier_than(phone, checked) if each.is_under_way]
                if is_held:
                    request.hold()
            except Refusal as refusal:
                request.decline(refusal.plain)
        self._remember(request)
        self.settle()
        if request in self.undecided:
            # Its phone may send it again, so the record must tell this game from an earlier copy of its file.
            self.seating.save()
        return request

    def earlier_than(self, phone: Phone, order: CheckedOrder) -> list[Request]:
        """The seat's requests that the order would rest on."""
        begun = {each.request: each for each in self.game.waiting()}
        known = ((each, each.checked or begun.get(each.saved_id)) for each in self.requests_of(phone))
        return [request for request, earlier in known if earlier and order.rests_on(earlier)]

    def _remember(self, request: Request) -> None:
        finished = [each for each in self.requests_of(request.phone) if not each.is_open]
        forgotten = [each for each in finished if not each.is_unseen][:-_FINISHED_KEPT]
        forgotten += [each for each in finished if each.is_unseen][: 1 - limits.UNSEEN_OUTCOMES]
        self.requests = [each for each in (*self.requests, request) if each not in forgotten]

    def _recall_rewritten(self) -> None:
        """Bring back the requests, forgotten or from before a restart, whose actions have been undone or corrected."""
        if self._rewrites_followed == self.game.rewrites:
            return
        self._rewrites_followed = self.game.rewrites
        for saved_id, first in self.game.rewritten_requests().items():
            self._recall(saved_id, "".join(map(entry_text, first.entries[:1])))

    def _recall(self, saved_id: str, text: str) -> None:
        """Take up a request that only the game file knows of."""
        if (phone := self.seating.author_of(saved_id)) and all(each.saved_id != saved_id for each in self.requests):
            request = Request(saved_id.removesuffix(phone.mark), saved_id, phone, text, status="unfinished")
            request.follow(self.game)
            self._remember(request)

    def note_seen(self, phone: Phone, id_: object, news: object) -> None:
        for request in self.requests:
            if request.phone is phone and (request.id, request.news) == (id_, news):
                request.seen = request.news

    def _saved_id(self, phone: Phone, id_: str) -> str:
        """Marked as this phone's, so that another which sends the same id neither learns its fate nor blocks it.

        Game format 2 kept the bare id, which is its author's.
        """
        if fate := self.game.fate(id_):
            authors = (each.author for each in self.game.view().log(undone=True) if each.id == fate.action)
            if name_key(phone.name) in map(name_key, authors):
                return id_
        return id_ + phone.mark

    def _require_turn(self, turn: int) -> None:
        if turn != (now := self.game.view().state.turn):
            raise Refusal(f"It was asked {f'in turn {turn}' if turn else 'before the start'}, and this is turn {now}.")

    def _require_not_overtaken(self, request: Request) -> None:
        """By the end of its turn, or by its aircraft's leaving the seat."""
        assert request.checked is not None
        self._require_turn(request.checked.turn)
        his = self.seating.viewer_of(request.phone).stands
        if gone := [each for each in request.checked.actors if each not in his]:
            raise Refusal(f"{spans(gone)} changed hands.")

    def follow_game(self) -> None:
        """Bring each request up to date with the game."""
        self.seating.follow_game()
        self._recall_rewritten()
        for request in self.requests:
            if request.status in ("waiting", "held"):
                try:
                    self._require_not_overtaken(request)
                except Refusal as refusal:
                    request.decline(refusal.plain)
            request.follow(self.game)
        waiting = self._waiting()
        for request in (each for each in self.undecided if each not in waiting):
            # It will join the queue at the back, and not under the referee's finger.
            request.asked_at = monotonic()

    def withdraw(self, phone: Phone, id_: object) -> None:
        request = self._find(phone, id_, "waiting", "held", "withdrawn")
        self._note_leaving(request)
        request.status = "withdrawn"

    def release(self, phone: Phone, id_: object) -> None:
        """Its player wants a held request all the same. It goes after any that he has asked for in the meantime."""
        request = self._find(phone, id_, "held")
        assert request.checked is not None
        request.rests_on = [each for each in self.earlier_than(phone, request.checked) if each.is_under_way]
        request.status, request.reason, request.asked_at = "waiting", "", monotonic()
        self.requests.sort(key=lambda each: each is request)

    def _find(self, phone: Phone, id_: object, *statuses: str) -> Request:
        request = next((each for each in self.requests_of(phone) if each.id == id_), None)
        if request is None or request.status not in statuses:
            raise Refusal("That is no longer waiting.")
        return request

    def leave(self, phone: Phone) -> None:
        self._note_leaving(phone, *(each for each in self.requests if each.phone is phone))
        self.unseat(phone, "")

    def _note_leaving(self, *items: Phone | Request) -> None:
        if any(each in items for each in self.queue[:1]):
            self.head_withdrawn_at = monotonic()

    def unseat(self, phone: Phone, why: str) -> None:
        self.seating.remove(phone, why)
        for request in self.undecided:
            if request.phone is phone:
                request.decline("Its phone has left the seat.")

    def begin(self, request: Request, viewer: Viewer) -> PendingAction:
        """Accept a request. It is walked again against the game as it is now, and only now does the app roll.

        If it will no longer do it is declined, and the refusal is one that the whole table may see.
        """
        was = request.checked
        assert was is not None
        assert request.status == "waiting"
        if request.comes_after:
            raise Refusal(request.why_not_yet)
        try:
            self._require_not_overtaken(request)
            if self.check(request.phone, was.order._replace(dice=())).command != was.command:
                raise Refusal("The game has moved on, and that would now do something else.")
            dice = orders.dice_that_stand(self.view_of(request.phone), was.command, was.thrown)
            action = self.game.begin_request(was.command, viewer, request.origin, dice)
            action.advance()
        except Refusal as refusal:
            request.decline(refusal.plain)
            told = "the game has moved on." if was.is_secret else str(refusal)
            raise Refusal(f"{request.phone.name}'s '{was.public_text}' is declined: {told}") from None
        request.status = "unfinished"
        if action.need and was.leaves_the_rest:
            self.rolls.leave_to_the_referee(action)
        return action

    def carry_out(self, request: Request, viewer: Viewer) -> bool:
        """Accept a request with no prompt, parking it if it needs an answer. True if it is done."""
        action = self.begin(request, viewer)
        if action.need:
            action.park()
            return False
        action.finish()
        for earlier in self.requests:
            if earlier.is_replaced_by(request):
                earlier.reason = f"{request.phone.name} has changed it since, from phone {request.phone.number}."
        return True

    def roll(self, phone: Phone, id_: object, words: Sequence[str]) -> None:
        """With no words, he leaves it to the referee."""
        roll = self.rolls.find(phone, id_)
        if words:
            self.rolls.answer(roll, words)
            self.settle()
        else:
            self.rolls.leave_to_the_referee(roll.action)
            self._referee.note_left(phone, roll.action)

    def settle(self) -> None:
        """Carry out what needs no key."""
        self.rolls.finish_complete()
        self.follow_game()
        kept_waiting: set[Seat] = set()
        for request in self.undecided:
            assert request.checked is not None
            if request not in self.automatic:
                continue
            # A seat's requests keep their order.
            if request.phone.seat in kept_waiting or self._referee.is_disturbed_by(request.checked.command):
                kept_waiting.add(request.phone.seat)
                continue
            changes = self.game.changes
            try:
                is_done = self.carry_out(request, self.view_of(request.phone).viewer)
            except Refusal:
                is_done = False
            if is_done:
                self._referee.note_automatic(changes)
            self.follow_game()
