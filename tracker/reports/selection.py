"""A selection: the log narrowed to one aircraft, or to what a player's aircraft did while they were his."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.model.events import Code
from tracker.model.log import Entry, Logged
from tracker.model.state import Aircraft


class Selection(NamedTuple):
    aircraft: int | None = None
    player: str | None = None
    undone: bool = False

    @property
    def is_narrowed(self) -> bool:
        return self.aircraft is not None or self.player is not None


EVERYTHING = Selection()


def is_chosen(view: View, selection: Selection) -> Callable[[int, int], bool]:
    """A test of whether a stand was in the selection at an action."""
    player_id = None if selection.player is None else view.state.require_player(selection.player)
    return lambda number, action: (
        selection.aircraft in (None, number) and (not player_id or view.timeline.owner(number, action) == player_id)
    )


def chosen_aircraft(view: View, selection: Selection, *, ever: bool = False) -> list[Aircraft]:
    """A player's are those that he flies now, or with `ever` also those that he has handed on."""
    player_id = None if selection.player is None else view.state.require_player(selection.player)
    stands = view.timeline.ever_flown_by(player_id) if player_id else set(view.state.aircraft)
    if selection.aircraft is not None:
        if selection.aircraft not in stands:
            raise Refusal(f"There is no aircraft {selection.aircraft}{' of that player' if player_id else ''}.")
        stands = {selection.aircraft}
    chosen = (each for each in view.rules.line_up(view.state) if each.number in stands)
    return [each for each in chosen if ever or player_id in (None, each.player_id)]


def chosen_log(view: View, selection: Selection) -> list[Logged]:
    log = view.log(undone=selection.undone)
    if not selection.is_narrowed:
        return log
    stands = {each.number for each in chosen_aircraft(view, selection, ever=True)}
    was_chosen = is_chosen(view, selection)
    entrances = {
        event.action
        for event in view.events
        if (event.code, event.name) == (Code.ENDED, "waiting")
        and event.number
        and was_chosen(event.number, event.action)
    }
    narrowed = []
    for action in log:
        parties = _parties(view, action)
        mentioned = stands.intersection([*parties, *(entry.number for entry in action.entries)])
        numbers = {number for number in mentioned if was_chosen(number, action.id)}
        if numbers.intersection(parties):
            narrowed.append(action)
        elif entries := list(_concerning(action, numbers, enters=action.id in entrances)):
            narrowed.append(action._replace(entries=entries))
    return narrowed


def _parties(view: View, action: Logged) -> list[int]:
    """Those who made the action's attack, and its targets. Nobody, if it is no attack."""
    command = view.command_of(action)
    if not (command and command.named("actor") and command.named("target")):
        return []
    return [number for stands in command.named() for number in stands.numbers]


def _concerning(action: Logged, numbers: set[int], *, enters: bool) -> Iterator[Entry]:
    """Each chain of lines that touches the aircraft. If one of them `enters` play, so do the rolls for whole units."""
    chains: list[list[Entry]] = []
    for entry in action.entries:
        if entry.depth and chains:
            chains[-1].append(entry)
        else:
            chains.append([entry])
    for chain in chains:
        if any(entry.number in numbers for entry in chain) or (enters and chain[0].number is None):
            yield from chain
        elif chain[0].kind in ("turn", "verdict"):
            yield chain[0]
