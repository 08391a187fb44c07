"""The seats that a game offers, each of which follows its player or its aircraft through every change."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, get_args

from attrs import evolve, field, frozen

from tracker.model.state import State
from tracker.model.text import listing, name_key, spans

Kind = Literal["player", "aircraft", "side", "group"]
Numbers = tuple[int, ...]


@frozen
class Seat:
    """A player, known by his id; or a side, a group or one aircraft, known by its members. The name is only a label."""

    kind: Kind
    name: str
    player_id: str = ""
    members: Numbers = ()
    stands: Numbers = ()
    """The aircraft that it commands: the player's, or those members that have no player."""
    ever: Numbers = field(default=(), eq=False)
    """Every aircraft that has been a member, so that a side can be renamed a few aircraft at a time."""
    strangers: Numbers = field(default=(), eq=False)
    """The other aircraft that have a side or group. Members that join these are merged, not renamed."""

    @property
    def key(self) -> str:
        """What a phone sends to ask for it."""
        return f"{self.kind}:{self.members[0] if self.kind == 'aircraft' else self.name}"

    @property
    def is_only_a_name(self) -> bool:
        """It was brought from another game, and this one has not had a seat of that name yet."""
        return not (self.player_id or self.members)

    def namesake(self, seats: Iterable["Seat"]) -> "Seat | None":
        """The only one of those with its kind and name."""
        found = [each for each in seats if (each.kind, name_key(each.name)) == (self.kind, name_key(self.name))]
        return found[0] if len(found) == 1 else None

    def updated(self, state: State) -> "Seat":
        if self.kind == "player":
            stands = tuple(each.number for each in state.flown_by(self.player_id))
            return evolve(self, name=state.players.get(self.player_id, self.name), stands=stands)
        seat = self._aircraft_now(state) if self.kind == "aircraft" else self._group_now(state)
        if seat is None:
            # It keeps its members, because an undo may bring them back.
            return evolve(self, stands=())
        return evolve(seat, stands=tuple(each for each in seat.members if not state.aircraft[each].player_id))

    def _aircraft_now(self, state: State) -> "Seat | None":
        aircraft = state.aircraft.get(self.members[0])
        return evolve(self, name=aircraft.name or aircraft.title) if aircraft else None

    def _group_now(self, state: State) -> "Seat | None":
        """A side or group keeps its name while any member does. After that it is where most of them went."""
        names = names_of(state, self.kind)
        went_to = Counter(names.get(each, "") for each in self.members)
        name = self.name if self.name in went_to else max(went_to, key=went_to.__getitem__, default="")
        members = stands_called(name, names)
        if not members or (name != self.name and set(members).intersection(self.strangers)):
            return None
        ever = {*self.ever, *members}
        strangers = tuple(each for each in names if each not in ever)
        return evolve(self, name=name, members=members, ever=tuple(sorted(ever)), strangers=strangers)

    def why_empty(self, state: State) -> str:
        """What its phones are told when it has no aircraft to command."""
        if self.stands:
            return ""
        if self.is_only_a_name:
            return f"This game has no seat for {self.name}. If the referee makes one, it is yours. Or pick another."
        given = [each for each in state.roster if each.number in self.members and each.player_id]
        players = listing(dict.fromkeys(map(state.player_of, given)))
        handover = f"{spans(each.number for each in given)} went to {players}. " if given else ""
        return f"{handover}No aircraft is left in this seat."


def names_of(state: State, kind: str) -> dict[int, str]:
    """The side, or the group, of each aircraft that has one."""
    return {each.number: name for each in state.roster if (name := getattr(each, kind))}


def stands_called(name: str, names: dict[int, str]) -> Numbers:
    return tuple(number for number, each in names.items() if each == name)


def seats_of(state: State) -> dict[str, Seat]:
    """By key, each seat that has an aircraft to command. One aircraft is a seat if it has neither player nor group."""
    seats = [Seat("player", "", id_) for id_ in dict.fromkeys(each.player_id for each in state.roster) if id_]
    alone = (each for each in state.roster if not (each.group or each.sheet.is_ground))
    seats += (Seat("aircraft", "", members=(each.number,)) for each in alone)
    for kind in get_args(Kind)[2:]:
        names = names_of(state, kind)
        seats += (Seat(kind, name, members=stands_called(name, names)) for name in dict.fromkeys(names.values()))
    return {seat.key: seat for each in seats if (seat := each.updated(state)).stands}
