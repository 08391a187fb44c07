"""A patch: what an action changed in the state, as JSON."""

from collections import defaultdict
from collections.abc import Iterable
from types import NoneType
from typing import Any, NamedTuple

from attrs import evolve

from tracker.model.state import Aircraft, State
from tracker.model.structure import UnknownName, fields_of, strictly, unstructure

Patch = dict[str, Any]
"""New values of fields of the state, as JSON; "aircraft" and "players" list only those that changed."""


class OwnClasses(NamedTuple):
    """The attrs classes of what only one game keeps: about the game, and about each aircraft."""

    game: Any = NoneType
    aircraft: Any = NoneType


def patch_between(before: State, after: State) -> Patch:
    patch = _changed_fields(before, evolve(after, aircraft=before.aircraft))
    aircraft = {
        str(number): _changed_fields(old, new) if old else unstructure(new)
        for number, new in after.aircraft.items()
        if (old := before.aircraft.get(number)) is not new and old != new
    }
    if "players" in patch:
        patch["players"] = {id_: name for id_, name in after.players.items() if before.players.get(id_) != name}
    return {**patch, "aircraft": aircraft} if aircraft else patch


def fold(state: State, patches: Iterable[Patch], own: OwnClasses) -> State:
    """The state after the patches. Only the last value of each field is read, which keeps a long game quick to open."""
    latest: Patch = {}
    latest_aircraft = defaultdict[str, Patch](dict)
    players: Patch = {}
    for patch in patches:
        latest.update(patch)
        if "players" in patch:
            players.update(patch["players"])
        if "aircraft" in patch:
            for key, values in patch["aircraft"].items():
                latest_aircraft[key].update(values)
    latest.pop("aircraft", None)
    if "players" in latest:
        latest["players"] = state.players | players
    aircraft = dict(state.aircraft)
    before: Patch = {}
    fields: dict[str, Any] = {}
    for key, values in latest_aircraft.items():
        # Neighbours mostly have the same sheet and crew, which are slow to read.
        alike = {
            name: fields[name] for name in ("sheet", "crew") if name in before and values.get(name) == before[name]
        }
        others = {name: value for name, value in values.items() if name not in alike}
        old, before, fields = aircraft.get(int(key)), values, _read_fields(Aircraft, others, own.aircraft) | alike
        aircraft[int(key)] = evolve(old, **fields) if old else Aircraft(**fields)
    return evolve(state, aircraft=aircraft, **_read_fields(State, latest, own.game))


def _changed_fields(old: Any, new: Any) -> Patch:
    pairs = ((name, getattr(old, name), getattr(new, name)) for name in fields_of(new.__class__))
    return {name: unstructure(value) for name, was, value in pairs if was is not value and was != value}


def _read_fields(kind: type, values: Patch, own: Any) -> dict[str, Any]:
    known = fields_of(kind)
    if unknown := values.keys() - known.keys():
        raise UnknownName(*unknown)
    return {name: strictly(own | None if name == "own" else known[name].type, value) for name, value in values.items()}
