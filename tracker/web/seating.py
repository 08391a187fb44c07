"""Which phone holds which seat, and the record that keeps that through a restart."""

from hashlib import sha256
from pathlib import Path
from time import monotonic, time
from typing import Any, cast, get_args

from attrs import define, field

from tracker.journal.game import Game
from tracker.journal.view import View, Viewer
from tracker.model.errors import Refusal, Warn
from tracker.model.state import State
from tracker.model.structure import structure, unstructure
from tracker.model.text import listing, name_key
from tracker.web import evening, key_store, limits
from tracker.web.evening import Attendee
from tracker.web.seats import Kind, Seat, names_of, seats_of, stands_called

TOKEN_LENGTH, GAME_TOKEN_LENGTH = 26, 12
_SEEN_SAVED_SECONDS = 3600
FORMAT = 2
"""Of the record of a game's seats. Format 1 states no number."""


def digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


@define(eq=False)
class Phone:
    id: str
    """The digest of its token, which only the phone itself keeps."""
    number: int
    """Shown on the phone and on the laptop, so that the referee can tell who is asking."""
    seat: Seat
    is_seated: bool = False
    is_trusted: bool = False
    asked_at: float = field(factory=monotonic)
    seen_at: int = 0
    """By the clock, to within an hour."""
    claim: str = ""
    """New each time that it asks for a seat, and the same in every game that the seat is carried into."""
    found_by: tuple[str, int] = ("", 0)
    """The name that it was brought in under, and the action after which this game had a seat of that name."""

    @property
    def name(self) -> str:
        return self.seat.name

    @property
    def attendee(self) -> Attendee:
        standing = self.is_seated, self.is_trusted, self.claim
        return Attendee(self.id, self.seen_at, self.number, self.seat.kind, self.name, *standing)

    @property
    def mark(self) -> str:
        """Ends the id of each of its requests in the game file."""
        return f"-{digest(self.id)[:12]}"


def _upgraded(phone: Any, view: View) -> Any:
    """A phone of format 1, whose seat was only its key, as today's format has it."""
    if not isinstance(phone, dict) or not isinstance(phone.get("seat"), str):
        return phone
    kind, _, name = phone["seat"].partition(":")
    seat = {"kind": kind, "name": phone.get("name")}
    if kind == "player":
        seat["player_id"] = name_key(name)
    elif kind == "aircraft":
        seat["members"] = [int(name) if name.isdecimal() else 0]
    elif kind in ("side", "group"):
        # The last to have that name, for it may have been renamed since.
        for _, state in view.states():
            if members := stands_called(name, names := names_of(state, kind)):
                seat |= {"members": list(members), "strangers": [each for each in names if each not in members]}
    return {key: value for key, value in phone.items() if key != "name"} | {"seat": seat}


def record_name(path: Path) -> str:
    """A game's seats are kept by its path, so a copy of its file is another game."""
    return f"seats-{digest(str(path.resolve()))[:16]}"


class Seating:
    def __init__(self, game: Game, warn: Warn) -> None:
        self._game, self._warn, self._path = game, warn, game.store.path
        kept = key_store.load(record_name(self._path))
        if kept.get("game") != game.identity or not isinstance(kept.get("phones"), list):
            kept = {"phones": []}
        listed = kept["phones"] if "format" in kept else [_upgraded(each, game.view()) for each in kept["phones"]]
        phones = structure(tuple[Phone, ...], listed, []) or ()
        self._phones = {each.id: each for each in phones}
        # A file with fewer changes than were seen is an earlier copy, put back to be played again.
        is_same = key_store.is_key(kept.get("token"), GAME_TOKEN_LENGTH) and kept.get("changes") in range(
            game.changes + 1
        )
        self.game_token: str = kept["token"] if is_same else key_store.new_key(GAME_TOKEN_LENGTH)
        """What a phone's calls name this game by. It is random, so it tells nothing of the game."""
        self._seatless: dict[str, Attendee] = {}
        attendees = evening.load()
        self._last_number = max([0, *(each.number for each in phones), *(each.number for each in attendees)])
        for attendee in attendees:
            self._bring_in(attendee)
        self._seats, self._changes_seen = dict[str, Seat](), -1
        self._labels_seen: object = None
        self.follow_game()
        brought = (each for each in self.seated if each not in phones and each.seat.stands)
        if sides := [each.name for each in brought if each.seat.kind in ("side", "group")]:
            seats = listing(dict.fromkeys(sides))
            warn(f"The phones of {seats} keep those seats, and see their secrets. If sides change, @ x unseats.")

    def _bring_in(self, attendee: Attendee) -> None:
        """A seat that it already has in this game stands, unless it has lost it or asked for another since."""
        id_, number, known = attendee.id, attendee.number, self._phones.get(attendee.id)
        if known and attendee.kind and known.claim == attendee.claim:
            known.seen_at, known.is_trusted = attendee.seen_at, attendee.is_trusted
            return
        self._phones.pop(id_, None)
        if attendee.kind not in get_args(Kind):
            self._seatless[id_] = attendee
        else:
            if any(each.number == number for each in self._phones.values()):
                self._last_number = number = self._last_number + 1
            seat = Seat(cast(Kind, attendee.kind), attendee.name)
            standing = attendee.is_seated, attendee.is_trusted
            self._phones[id_] = Phone(id_, number, seat, *standing, seen_at=attendee.seen_at, claim=attendee.claim)

    def why_turned_away(self, id_: str) -> str:
        """Why a phone lost its seat, or was not given one."""
        return self._seatless[id_].turned_away if id_ in self._seatless else ""

    def note_here(self, id_: str) -> None:
        if (phone := self.phones.get(id_)) and time() - phone.seen_at > _SEEN_SAVED_SECONDS:
            phone.seen_at = int(time())
            self.save()

    @property
    def seats(self) -> dict[str, Seat]:
        self.follow_game()
        return self._seats

    @property
    def phones(self) -> dict[str, Phone]:
        self.follow_game()
        return self._phones

    def author_of(self, request: str) -> Phone | None:
        """The seated phone that made a request, by its id in the game file."""
        return next((each for each in self.seated if request.endswith(each.mark)), None)

    def viewer_of(self, phone: Phone) -> Viewer:
        self.follow_game()
        return Viewer(frozenset(phone.seat.stands))

    def follow_game(self) -> None:
        """Keep up with renames, with aircraft that change hands, and with a game that goes on in another file."""
        game = self._game
        if self._path != game.store.path:
            left, self._path = self._path, game.store.path
            if self.seated:
                # The file that is left behind is another game from now on.
                self._write(left, key_store.new_key(GAME_TOKEN_LENGTH))
                self.save()
        if self._changes_seen == game.changes:
            return
        self._changes_seen, state = game.changes, game.view().state
        labels = state.players, [(each.title, each.player_id, each.side, each.group) for each in state.roster]
        if labels != self._labels_seen:
            is_opening, self._labels_seen, self._seats = self._labels_seen is None, labels, seats_of(state)
            self._move_phones(state, is_opening=is_opening)
            if self._phones:
                self.save()

    def _move_phones(self, state: State, *, is_opening: bool) -> None:
        """One that has only a name gets the seat of that name. A slip must not give it another's, nor for good."""
        step = self._game.latest_step
        for phone in self._phones.values():
            name, found_at = phone.found_by
            if step < found_at:
                phone.seat, phone.found_by = Seat(phone.seat.kind, name), ("", 0)
            elif not phone.seat.is_only_a_name:
                phone.seat = phone.seat.updated(state)
        held = [] if is_opening else [each.seat for each in self._phones.values() if each.is_seated]
        free = [seat for seat in self._seats.values() if seat not in held]
        for phone in self._phones.values():
            if phone.seat.is_only_a_name and (seat := phone.seat.namesake(free)):
                phone.found_by, phone.seat = (phone.name, 0 if is_opening else step), seat

    @property
    def seated(self) -> list[Phone]:
        return [each for each in self.phones.values() if each.is_seated]

    @property
    def asking(self) -> list[Phone]:
        return [each for each in self.phones.values() if not each.is_seated]

    def is_taken(self, phone: Phone) -> bool:
        return any(each.seat == phone.seat and each is not phone for each in self.seated)

    def ask(self, id_: str, key: str) -> None:
        """A phone whose seat has no aircraft left gives it up by asking for another."""
        kind, _, name = key.partition(":")
        if kind == "player":
            state = self._game.view().state
            key = f"player:{state.players.get(state.player_named(name), '')}"
        seat, old = self.seats.get(key), self.phones.get(id_)
        if seat is None:
            raise Refusal("The game has no such seat now.")
        if old and old.seat == seat:
            return
        if old and old.seat.stands:
            raise Refusal(f"This phone has asked for {old.name}'s seat already. Give that up first.")
        if len(self.asking) >= limits.WAITING_JOINS:
            raise Refusal(f"{limits.WAITING_JOINS} phones are waiting for the referee already.")
        if old:
            self.remove(old)
        self._last_number += 1
        self._phones[id_] = Phone(id_, self._last_number, seat, seen_at=int(time()), claim=key_store.new_key(8))
        self._seatless.pop(id_, None)
        self.save()

    def admit(self, phone: Phone) -> None:
        phone.is_seated = True
        self.save()

    def switch_trust(self, phone: Phone) -> None:
        phone.is_trusted = not phone.is_trusted
        self.save()

    def remove(self, phone: Phone, why: str = "") -> None:
        del self._phones[phone.id]
        self._seatless[phone.id] = Attendee(phone.id, int(time()), turned_away=why)
        self.save()

    def save(self) -> None:
        self.follow_game()
        self._write(self._path, self.game_token)
        evening.save([*(each.attendee for each in self._phones.values()), *self._seatless.values()], self._warn)

    def _write(self, path: Path, token: str) -> None:
        game = {"format": FORMAT, "game": self._game.identity, "token": token, "changes": self._game.changes}
        key_store.save(record_name(path), game | {"phones": unstructure(self.seated)}, self._warn)
