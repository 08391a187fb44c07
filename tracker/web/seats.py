"""The seats that a game has, and the phones that hold them."""

from hashlib import sha256
from time import monotonic
from typing import NamedTuple

from attrs import define, field

from tracker.journal.game import Game
from tracker.journal.view import Viewer
from tracker.model.errors import Refusal, Warn
from tracker.model.state import Aircraft, State
from tracker.model.structure import structure, unstructure
from tracker.web import key_store, limits

TOKEN_LENGTH = 26
KINDS = ("player", "aircraft", "side", "group")


class Seat(NamedTuple):
    name: str
    stands: list[int]


def _keys_of(state: State, aircraft: Aircraft) -> dict[str, str]:
    names = {"player": state.player_of(aircraft), "side": aircraft.side, "group": aircraft.group}
    keys = {f"{kind}:{name}": name for kind, name in names.items() if name}
    if not (aircraft.player_id or aircraft.group or aircraft.sheet.is_ground):
        keys[f"aircraft:{aircraft.number}"] = aircraft.name or aircraft.title
    return keys


def _seats_of(state: State) -> dict[str, Seat]:
    """Each player, side and group, and each aircraft that has neither player nor group. A key begins with its kind."""
    seats: dict[str, Seat] = {}
    for aircraft in state.roster:
        for key, name in _keys_of(state, aircraft).items():
            seats.setdefault(key, Seat(name, [])).stands.append(aircraft.number)
    return dict(sorted(seats.items(), key=lambda item: KINDS.index(item[0].partition(":")[0])))


def digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


@define(eq=False)
class Phone:
    id: str
    """The digest of its token, which only the phone itself keeps."""
    number: int
    """Shown on the phone and on the laptop, so that the referee can tell who is asking."""
    seat: str
    name: str
    is_seated: bool = False
    is_trusted: bool = False
    asked_at: float = field(factory=monotonic)


class Seating:
    def __init__(self, game: Game, warn: Warn) -> None:
        self._game, self._warn, self._path = game, warn, game.store.path
        kept = key_store.load(self._file)
        listed = kept.get("phones") if kept.get("game") == game.identity else []
        self.phones: dict[str, Phone] = {each.id: each for each in structure(tuple[Phone, ...], listed, []) or ()}
        self.turned_away: dict[str, str] = {}
        """What a phone that has no seat now is told about that."""
        self._last_number = max((each.number for each in self.phones.values()), default=0)
        self._seats, self._seats_at = dict[str, Seat](), -1

    @property
    def seats(self) -> dict[str, Seat]:
        if self._seats_at != self._game.changes:
            self._seats, self._seats_at = _seats_of(self._game.view().state), self._game.changes
        return self._seats

    def viewer_of(self, phone: Phone) -> Viewer:
        kind, _, number = phone.seat.partition(":")
        if kind == "aircraft":
            # It stays his when the referee names its player.
            return Viewer(frozenset(each for each in self._game.view().state.aircraft if str(each) == number))
        return Viewer(frozenset(self.seats[phone.seat].stands if phone.seat in self.seats else ()))

    @property
    def _file(self) -> str:
        return f"seats-{digest(str(self._path.resolve()))[:16]}"

    @property
    def seated(self) -> list[Phone]:
        return [each for each in self.phones.values() if each.is_seated]

    @property
    def asking(self) -> list[Phone]:
        return [each for each in self.phones.values() if not each.is_seated]

    def is_taken(self, phone: Phone) -> bool:
        return any(each.seat == phone.seat and each is not phone for each in self.seated)

    def ask(self, id_: str, key: str) -> None:
        seat, old = self.seats.get(key), self.phones.get(id_)
        if seat is None:
            raise Refusal("The game has no such seat now.")
        if old and old.seat == key:
            return
        if old:
            raise Refusal(f"This phone has asked for {old.name}'s seat already. Give that up first.")
        if len(self.asking) >= limits.WAITING_JOINS:
            raise Refusal(f"{limits.WAITING_JOINS} phones are waiting for the referee already.")
        self._last_number += 1
        self.phones[id_] = Phone(id_, self._last_number, key, seat.name)
        self.turned_away.pop(id_, None)

    def admit(self, phone: Phone) -> None:
        phone.is_seated = True
        self._save()

    def switch_trust(self, phone: Phone) -> None:
        phone.is_trusted = not phone.is_trusted
        self._save()

    def remove(self, phone: Phone, why: str = "") -> None:
        del self.phones[phone.id]
        if why:
            self.turned_away[phone.id] = why
        if phone.is_seated:
            self._save()

    def follow_file(self) -> None:
        """The seats go with a game that goes on under another name."""
        if self._path != self._game.store.path:
            self._path = self._game.store.path
            self._save()

    def _save(self) -> None:
        kept = {"game": self._game.identity, "phones": [unstructure(each) for each in self.seated]}
        key_store.save(self._file, kept, self._warn)
