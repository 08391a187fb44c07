"""The server, run beside the key machine. Nothing that a phone does takes a key, a prompt or the aircraft in hand."""

import asyncio
from collections.abc import Callable, Sequence
from time import monotonic

from tracker.engine.command import Command
from tracker.journal.pending import PendingAction
from tracker.model.errors import Refusal
from tracker.model.text import counted, listing
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import PARK_KEY, DicePrompt
from tracker.ui.entry.slips import PAUSE_SECONDS, Until
from tracker.ui.toolkit.hints import hint
from tracker.ui.toolkit.text import Key, Line, Span, spread, width_of, with_target
from tracker.web.addresses import Address
from tracker.web.api import PageState
from tracker.web.link import Link
from tracker.web.requests import Request
from tracker.web.room import Room
from tracker.web.seating import Phone
from tracker.web.server import Server

REDO_SECONDS = 10.0
"""A new action ends the chance to redo, so after an undo the players wait this long for the referee's next key."""


def host_of(desk: Desk) -> "Host":
    """The phones' host, which is started if the phones were off."""
    if isinstance(desk.phones, Host):
        return desk.phones
    if desk.redraw is None:
        raise Refusal("The phones need the screen to be running.")
    desk.phones = host = Host(desk, desk.redraw)
    return host


class Host:
    def __init__(self, desk: Desk, redraw: Callable[[], None]) -> None:
        self._desk, self._redraw = desk, redraw
        self.link = Link("play", *desk.listen_at, self._warn)
        self._serve(self._showing())

    def _warn(self, text: str) -> None:
        if not (self._desk.message and self._desk.is_refusing):
            self._desk.say(text, "warn")
        self._redraw()

    def _showing(self) -> PageState:
        self.room = Room(self._desk.game, self, self._warn)
        return PageState(self._desk.game, self._desk.hazard_odds, self.room)

    def _serve(self, showing: PageState) -> None:
        self.server = server = Server(self.link, showing, self._warn, self._redraw)
        self._task = asyncio.create_task(server.run())
        self._task.add_done_callback(lambda _task: server.socket.close())

    def move_to(self, candidates: list[Address]) -> None:
        self.link.move_to(candidates)
        self._task.cancel()
        self._serve(self.server.showing)

    def change_link(self) -> None:
        self.link.change_key()
        self.server.cut_off()

    def turn_off(self) -> None:
        self._task.cancel()
        self._desk.phones = None

    def follow_game(self) -> None:
        # The game that is being left may have moved to another file since the screen was last drawn.
        self.room.seating.follow_game()
        self.server.showing = self._showing()

    def changed(self) -> None:
        self.room.follow_game()
        self.server.changed()

    def is_here(self, phone: Phone) -> bool:
        return any(each.phone_id == phone.id for each in self.server.streams)

    def badge(self) -> Line:
        if self.server.problem:
            return with_target([Span(" @", "key"), Span(" phones cut off ", "bad")], Key("@"))
        seated = self.room.seating.seated
        here = f"{sum(map(self.is_here, seated))} of {counted(len(seated), 'phone')} here" if seated else "phones on"
        return [Span(" "), *hint("@", f"{here} ")]

    def undecided_lines(self) -> list[Line]:
        """One for each request that the end of the turn would decline."""
        held = Span("Held for ", "warn")
        return [[held] * (each.status == "held") + wording(self.room, each) for each in self.room.undecided]

    def waiting_lines(self, width: int) -> list[Line]:
        rows = [*self._roll_rows(), *self._request_rows(width)]
        return [[span._replace(style=f"{span.style} bar") for span in spread(*row, width)] for row in rows]

    def _roll_rows(self) -> list[tuple[Line, Line]]:
        """The phones that are being asked for a roll."""
        rolls = self.room.rolls.asked
        if not rolls:
            return []
        names = listing(dict.fromkeys(each.name for each in rolls[-1].phones), "or")
        more = Span(f" {len(rolls) - 1} more " if rolls[1:] else "", "bold")
        takes_over = [] if self._desk.modes else [Span(" "), *hint(PARK_KEY, "takes over ")]
        return [
            ([Span(" Asked of ", "dim"), Span(f"{names}: ", "bold"), Span(rolls[-1].need.label)], [*takes_over, more])
        ]

    def _request_rows(self, width: int) -> list[tuple[Line, Line]]:
        """The request that = would accept. The way to decline takes a second line rather than cut it."""
        waiting = self.room.queue
        if not waiting:
            return []
        request = wording(self.room, waiting[0])
        more = [Span(f" {len(waiting) - 1} more " if waiting[1:] else "", "bold")]
        accept = [Span(" "), *hint("=", "accepts "), *request]
        decline = [Span(" "), *hint("@", "then d declines ")]
        if self._desk.modes:
            return [([Span(" Waiting · ", "dim"), *request], more)]
        if width_of([*accept, *decline, *more]) <= width:
            return [(accept, [*decline, *more])]
        return [(accept, []), (decline, more)]

    def has_taken_up(self, request: str) -> bool:
        return any(mode.action and mode.action.request == request for mode in self._desk.modes)

    @property
    def _prompt(self) -> DicePrompt | None:
        return next((mode for mode in self._desk.modes[-1:] if isinstance(mode, DicePrompt)), None)

    @property
    def prompted(self) -> PendingAction | None:
        return self._prompt.action if self._prompt else None

    def answer_prompt(self, words: Sequence[str]) -> None:
        assert self._prompt is not None
        if self._prompt.editor.text:
            raise Refusal("The referee is typing that in.")
        self._prompt.advance(words)
        if self._prompt:
            self._desk.slips.interrupt()

    def note_left(self, phone: Phone, action: PendingAction) -> None:
        how = f": {PARK_KEY} takes up '{action.text}'" if action.was_parked else ""
        self._warn(f"{phone.name} leaves the roll to you{how}.")

    def is_disturbed_by(self, command: Command) -> bool:
        desk = self._desk
        if desk.slips.seconds_idle <= (REDO_SECONDS if desk.game.can_redo else PAUSE_SECONDS):
            return True
        state = desk.state
        for action in (mode.action for mode in desk.modes if mode.action):
            # A secret that an open prompt has shown must not be changed behind it.
            if action.is_correction or (command.holds_secret and action.has_read_secrets):
                return True
            if set(action.command.numbers(state)).intersection(command.numbers(state)):
                return True
        return False

    def note_automatic(self, changes_before: int) -> None:
        desk = self._desk
        desk.automatic_actions.add(desk.game.latest_step)
        desk.shows_whole_action = False
        if desk.refused_at_change == changes_before:
            desk.refused_at_change = desk.changes
        for mode in list(desk.modes):
            try:
                mode.catch_up()
            except Refusal as refusal:
                desk.say(str(refusal), "warn")
                # He may be about to type the answer to the old question.
                desk.slips.skip(Until.PROSE_ENDS)

    def require_steady_queue(self) -> None:
        """Refuse just after a withdrawal, when a key meant for that request would land on the next."""
        if monotonic() - self.room.head_withdrawn_at < PAUSE_SECONDS:
            raise Refusal("A request has just been withdrawn, so nothing was done. Look again.")

    def accept_next(self) -> None:
        self.require_steady_queue()
        if not self.room.queue:
            stuck = (each.why_not_yet for each in self.room.undecided if each.status == "held" or each.comes_after)
            self._desk.say(next(stuck, "No request is waiting."), "warn")
            return
        self.accept(self.room.queue[0])

    def accept(self, item: Phone | Request) -> None:
        desk = self._desk
        if isinstance(item, Phone):
            self.room.seating.admit(item)
            desk.say(f"Phone {item.number} is seated as {item.name}.")
        elif self.room.rolls.can_ask(action := self.room.begin(item, desk.viewer)):
            action.park()
        else:
            DicePrompt(desk, action).advance()

    def accept_all(self) -> None:
        """Accept the whole queue, except a second phone for a seat, which would see that seat's secrets."""
        desk, room, whose_go = self._desk, self.room, self._desk.whose_go
        accepted, remarks = 0, []
        for item in room.queue:
            room.follow_game()
            if item not in room.queue:
                continue
            try:
                if isinstance(item, Request):
                    is_done = room.carry_out(item, desk.viewer)
                    if not is_done and all(each.action.request != item.saved_id for each in room.rolls.asked):
                        remarks.append(f"{item.phone.name}'s needs an answer: it is parked, for the key {PARK_KEY}")
                elif room.seating.is_taken(item):
                    raise Refusal(f"{item.name} has a phone already, so phone {item.number} still waits.")
                else:
                    room.seating.admit(item)
                accepted += 1
            except Refusal as refusal:
                remarks.append(str(refusal))
        desk.follow_play(whose_go)
        desk.say(" ".join([f"{counted(accepted, 'request')} accepted.", *remarks]), "warn" if remarks else "good")

    def decline(self, item: Phone | Request) -> None:
        if isinstance(item, Phone):
            self.room.unseat(item, f"The referee did not give this phone {item.name}'s seat.")
        else:
            item.decline("The referee said no.")


def wording(room: Room, item: Phone | Request) -> Line:
    if isinstance(item, Phone):
        taken = [Span(" (who has a phone already)", "warn")] if room.seating.is_taken(item) else []
        return [Span(f"Phone {item.number} asks to be "), Span(item.name, "bold"), *taken]
    assert item.checked
    name, order = Span(f"{item.phone.name}: ", "bold"), Span(item.checked.public_text)
    remark = room.out_of_turn(item.checked)
    return [name, Span("OUT OF TURN ", "warn"), order, Span(f" ({remark})", "warn")] if remark else [name, order]
