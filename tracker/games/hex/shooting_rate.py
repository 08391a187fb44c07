"""How often, and at what ranges, the fighters shot in a game that was really played."""

from collections.abc import Iterator
from math import ceil
from typing import TYPE_CHECKING

from tracker.engine.rules import Rules
from tracker.games.hex.actions.shoot import Shoot
from tracker.games.hex.combatants import attacking_guns, is_in_the_fight
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.playtest.assumptions import Assumptions

if TYPE_CHECKING:
    from tracker.journal.view import View

_POINTS_OF_A_CURVE = 8


def measure_shooting(view: "View", name: str) -> Assumptions:
    """A fighter's chances and attacks are each counted once a turn."""
    rules, states, answers = view.rules, view.states(), 0
    before = next(states)[1]
    chances = set(_chances(rules, before, list(before.aircraft)))
    ranges: dict[tuple[int, int], int] = {}
    for logged, (changed, state) in zip(view.log(), states, strict=True):
        if isinstance(shot := view.command_of(logged), Shoot):
            for number, distance in shot.shooters.one_each(before, shot.ranges, "range").items():
                if number in before.aircraft:
                    fired = _guns_fired(before.aircraft[number], state.aircraft[number])
                    answering = fired.difference(attacking_guns(rules, state.aircraft[number]))
                    answers += len(answering)
                    if fired != answering:
                        ranges.setdefault((state.turn, number), distance)
        chances.update(_chances(rules, state, changed if state.turn == before.turn else list(state.aircraft)))
        before = state
    if not ranges:
        raise Refusal(f"No fighter fired in {name}, so it has no rate or ranges to go by. Only shots count, not hits.")
    # The turn that is under way counts once there has been an attack in it.
    turns = max(before.turn - (not rules.is_over(before)), *(turn for turn, _ in ranges))
    rate = len(ranges) / len({each for each in chances if each[0] <= turns} | ranges.keys())
    passes = {ceil(min(turns, limits.PASSES) * (at + 1) / _POINTS_OF_A_CURVE) for at in range(_POINTS_OF_A_CURVE)}
    drawn = tuple(sorted(ranges.values()))
    return Assumptions(tuple(sorted(passes)), drawn, answers / len(ranges), rate=rate, like=name)


def _guns_fired(was: Aircraft, now: Aircraft) -> set[str]:
    return {gun for gun, turn in now.fired.items() if was.fired.get(gun) != turn}


def _chances(rules: Rules, state: State, stands: list[int]) -> Iterator[tuple[int, int]]:
    """The turn and the stand of each of them that could attack."""
    for aircraft in (state.aircraft[number] for number in stands):
        ready = (gun for gun in attacking_guns(rules, aircraft) if not rules.why_silent(state, aircraft, gun))
        if is_in_the_fight(rules, state, aircraft) and any(ready):
            yield state.turn, aircraft.number
