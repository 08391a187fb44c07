"""Narrowing a log to some aircraft."""

from collections.abc import Iterator
from typing import NamedTuple

from tracker.engine.resolve import read_command
from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.model.log import Entry, Logged
from tracker.model.state import Aircraft


class Selection(NamedTuple):
    aircraft: int | None = None
    player: str | None = None
    undone: bool = False

    @property
    def is_narrowed(self) -> bool:
        return self.aircraft is not None or self.player is not None


def chosen_aircraft(view: View, selection: Selection) -> list[Aircraft]:
    chosen = view.rules.line_up(view.state)
    if selection.player is not None:
        player_id = view.state.require_player(selection.player)
        chosen = [each for each in chosen if each.player_id == player_id]
    if selection.aircraft is not None:
        chosen = [each for each in chosen if each.number == selection.aircraft]
        if not chosen:
            whose = " of that player" if selection.player else ""
            raise Refusal(f"There is no aircraft {selection.aircraft}{whose}.")
    return chosen


def chosen_log(view: View, selection: Selection) -> list[Logged]:
    log = view.log(undone=selection.undone)
    if not selection.is_narrowed:
        return log
    chosen = chosen_aircraft(view, selection)
    numbers, groups = {each.number for each in chosen}, tuple({f"{each.group} " for each in chosen if each.group})
    narrowed = (action._replace(entries=list(_concerning(view, action, numbers, groups))) for action in log)
    return [action for action in narrowed if action.entries]


def _is_party(view: View, action: Logged, numbers: set[int]) -> bool:
    """Whether one of them made the action's attack, or was shot at."""
    try:
        command = read_command(view.rules, action.command, view.state.groups).command
    except Refusal:
        return False
    if not (command.named("actor") and command.named("target")):
        return False
    return any(numbers.intersection(stands.numbers) for stands in command.named())


def _concerning(view: View, action: Logged, numbers: set[int], groups: tuple[str, ...]) -> Iterator[Entry]:
    """Each chain that touches the aircraft, whole, and all of an attack that it made or suffered."""
    is_party = _is_party(view, action, numbers)
    chains: list[list[Entry]] = []
    for entry in action.entries:
        if entry.depth and chains:
            chains[-1].append(entry)
        else:
            chains.append([entry])
    for chain in chains:
        if is_party or any(entry.number in numbers or entry.purpose.startswith(groups) for entry in chain):
            yield from chain
        elif chain[0].kind in ("turn", "verdict"):
            yield chain[0]
