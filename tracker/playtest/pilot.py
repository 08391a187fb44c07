"""The pilot of a playtest, who flies every aircraft. A game's folder has his orders, in its own pilot.py."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from math import ceil
from random import Random
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from tracker.engine.actions.turns import Next
from tracker.engine.rules import Rules
from tracker.model.state import Aircraft
from tracker.model.text import Exact, counted, listing, spelt_as
from tracker.playtest.assumptions import Assumptions
from tracker.playtest.fight import Fight, Position
from tracker.views.score import Score
from tracker.views.timeline import Timeline

if TYPE_CHECKING:
    from tracker.journal.view import View

ANY_NUMBER = 10**9
"""The margin of a side that would win whatever it needed."""


class Verdict(NamedTuple):
    winners: list[str]
    points: dict[str, Exact]
    margins: dict[str, tuple[int, int]]
    """For each side that has a `Stake`: the highest numbers with which it would have won alone, and at least tied."""


class Stake(NamedTuple):
    """A number in the terms of victory that could be changed to make a scenario even."""

    terms: Callable[[int], str]
    """In words, for any number."""
    present: int = 0
    otherwise: str = ""
    """The side that has to win at the end, if the scenario does not say so yet."""


class Pilot:
    has_stakes_in_points: ClassVar[bool] = True
    """The number that would make it even is one of the `needs` in its `[victory]`."""

    def __init__(self, rules: Rules, position: Position, assumptions: Assumptions) -> None:
        self.rules, self.position, self.assumptions = rules, position, assumptions
        self._by_side = bool(position.state.sides)

    def party_of(self, aircraft: Aircraft) -> str:
        """Its side or, in a game with no sides, its player. One with neither takes no part."""
        return aircraft.side if self._by_side else self.position.state.player_of(aircraft)

    @cached_property
    def parties(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self.party_of, self.position.state.roster))))

    # What a game's own pilot has to say

    def require_a_fight(self) -> None:
        """Refuses a position in which nobody could attack."""
        raise NotImplementedError

    def require_in_range(self) -> None:
        """Refuses ranges at which nobody could attack."""

    def method(self) -> list[str]:
        """What he does, in sentences for the referee."""
        raise NotImplementedError

    @classmethod
    def shooting_in(cls, view: "View", name: str) -> Assumptions:
        """As it was in a game that was really played."""
        raise NotImplementedError

    def assemble(self, fight: Fight) -> None:
        """Before the first pass."""

    def make_pass(self, fight: Fight) -> None:
        raise NotImplementedError

    def finish(self, fight: Fight) -> None:
        """From the last pass to the end of the game."""
        raise NotImplementedError

    def is_adrift(self, fight: Fight, aircraft: Aircraft) -> bool:
        """At the end it is not lost, but could not fly away."""
        raise NotImplementedError

    # A fight

    def endings(self, seed: int, run: int) -> Iterator[tuple[int, Fight]]:
        """One fight, ended after each number of passes. An ending has its own dice, and so changes no other."""
        fight = Fight(self.rules, self.position, Random(f"{seed} {run}"))
        self.assemble(fight)
        for made in range(max(self.assumptions.passes) + 1):
            if made > 1:
                fight.do(Next())
            if made:
                self.make_pass(fight)
            if made in self.assumptions.passes:
                self.finish(ending := fight.branch(Random(f"{seed} {run} {made}")))
                yield made, ending

    # Its verdict

    @cached_property
    def contenders(self) -> list[str]:
        """Those that can win. There are none in a game with no rule for that."""
        victory = self.rules.book.victory
        named = (spelt_as(side, self.parties) for side in (*victory.needs, victory.otherwise) if side)
        return list(dict.fromkeys([*self.parties, *named])) if self.rules.book.is_scored else []

    @cached_property
    def stakes(self) -> dict[str, Stake]:
        """By side, in a game of two. Where no side needs a number of points, either could be given one."""
        victory, sides = self.rules.book.victory, self.contenders
        if len(sides) != 2 or not self._by_side:
            return {}
        others = {side: other for side, other in (sides, sides[::-1]) if side != spelt_as(victory.otherwise, sides)}
        for name, needed in victory.needs.items():
            if (side := spelt_as(name, sides)) in others:
                return {side: Stake(partial(_needs_in_words, side, ""), needed)}
        return {side: Stake(partial(_needs_in_words, side, other), otherwise=other) for side, other in others.items()}

    def verdict(self, fight: Fight, timeline: Timeline) -> Verdict:
        if not self.rules.book.is_scored:
            return Verdict([], {}, {})
        score = Score(timeline, fight.last_action)
        winners = score.winners or [fight.state.players[id_] for id_ in score.winning_players]
        margins = {side: _margins(score, side, stake) for side, stake in self.stakes.items()}
        return Verdict(winners, score.sides if self._by_side else score.players, margins)

    @property
    def verdict_in_words(self) -> str:
        if not self.contenders:
            return ""
        absent = [side for side in self.contenders if side not in self.parties]
        doubt = f" Its terms of victory name {listing(absent)}, but no aircraft is on that side." * bool(absent)
        return f"The scenario's own scoring names the winner, and a tie is split.{doubt}"


def _needs_in_words(side: str, otherwise: str, points: int) -> str:
    return f"{side} wins at once with {counted(points, 'point')}" + f", and otherwise {otherwise}" * bool(otherwise)


def _margins(score: Score, side: str, stake: Stake) -> tuple[int, int]:
    otherwise = stake.otherwise or score.timeline.rules.book.victory.otherwise

    @cache
    def halves_lost(needed: int) -> int:
        winners = score.winners_if(score.needs | {side: needed}, otherwise)
        return len(winners) - 1 if side in winners else 2

    most = ceil(sum(each.points for each in score.awards if each.points > 0 and score.side_of(each) == side))
    alone, tied = (bisect_left(range(1, most + 2), halves, key=halves_lost) for halves in (1, 2))
    return ANY_NUMBER if alone > most else alone, ANY_NUMBER if tied > most else tied
