"""Walking every way that the real rules can go, with exact chances."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from typing import Any, Generic, NamedTuple, TypeVar

from tracker.engine.needs import Given, Need
from tracker.engine.play import Play, Progress
from tracker.engine.resolve import attempt
from tracker.engine.rules import Rules
from tracker.model.errors import Refusal
from tracker.model.state import State

T = TypeVar("T")
CUT_OFF = Fraction(1, 1000)
MOST_WORK = 12_000
"""In dice replayed. It bounds the time of an answer, and is the same on every machine."""
TOO_LARGE = "These tables can go too many ways to work out exactly."


Faces = tuple[int | str, ...]
"""Of dice, and the names of cards."""
Rolled = frozenset[tuple[str, int]]
"""Tables, each with how deep in a chain of results it was rolled."""


class _Start(NamedTuple):
    """Where the rules are played from: the beginning or, to save playing a long chain again, its latest roll."""

    state: State
    trial: Callable[[Play], Any]


class _Fork(NamedTuple):
    """A point at which dice are thrown, and one way of getting there."""

    start: _Start
    faces: Faces
    need: Need
    tables_rolled: Rolled
    depth: int


Spread = dict[Hashable, Fraction]
"""Chances by ending (its index), or by the key of a fork that rolls a table again."""


class Walker(Generic[T]):
    """`trial` plays the rules and says how things ended. One walker has one budget, however many walks it makes."""

    def __init__(self, rules: Rules, trial: Callable[[Play], T]) -> None:
        self._rules, self._trial, self._work = rules, trial, 0
        self.assumed: set[str] = set()

    def walk(self, state: State) -> tuple[list[tuple[Fraction, T]], Fraction]:
        """Each ending with its chance, and the chance that was cut off in a roll-again chain."""
        self._state = state
        self._endings: list[T] = []
        self._again: dict[Hashable, _Fork] = {}
        self._walked: dict[Hashable, Spread] = {}
        reached = defaultdict(Fraction, self._follow(_Start(state, self._trial), (), frozenset()))
        while True:
            chains = {key: reached.pop(key) for key in list(reached) if key in self._again}
            if (left := sum(chains.values(), Fraction(0))) < CUT_OFF:
                return [(reached[at], ending) for at, ending in enumerate(self._endings)], left
            for key, chance in chains.items():
                _add(reached, self._branch(key, self._again[key]), chance)

    def _branch(self, key: Hashable, fork: _Fork) -> Spread:
        """Each fork is walked once, by however many ways it is reached."""
        if key not in self._walked:
            ways, spread = self._ways_of(fork.need), defaultdict[Hashable, Fraction](Fraction)
            for faces, count in ways.items():
                rolled = fork.tables_rolled | {(fork.need.table, fork.depth)}
                onward = self._follow(fork.start, fork.faces + faces, rolled)
                _add(spread, onward, Fraction(count, ways.total()))
            self._walked[key] = spread
        self._spend(len(self._walked[key]) // 10)
        return self._walked[key]

    def _ways_of(self, need: Need) -> Counter[Faces]:
        """One throw or card for each way to go on, with how many go that way."""
        if need.weights:
            return Counter({(card,): left for card, left in zip(need.options, need.weights, strict=True) if left})
        throws, ways = dict[Hashable, Faces](), Counter[Faces]()
        dice = need.together or (need.sides,)
        self._spend(prod(dice) // 20)
        for faces in product(*(range(1, sides + 1) for sides in dice)):
            outcome = need.outcome(faces) if need.outcome else faces
            if outcome is not None:
                ways[throws.setdefault(outcome, faces)] += 1
        return ways

    def _follow(self, start: _Start, faces: Faces, tables_rolled: Rolled) -> Spread:
        self._spend(len(faces) + 1)
        remaining, plays, stops = iter(faces), list[Play](), list[Progress]()

        def run(play: Play) -> None:
            plays.append(play)
            self._endings.append(start.trial(play))

        def supply(need: Need) -> Given | None:
            if not need.ways:
                self.assumed.add(f"{need.purpose}: {need.options[-1]}")
                return Given(need.options[-1])
            if (face := next(remaining, None)) is None:
                stops.append(plays[0].progress)
                return None
            plays[0].onward = None
            return Given(str(face))

        reached = attempt(self._rules, start.state, run, supply)
        need = reached.need
        if need is None:
            return {len(self._endings) - 1: Fraction(1)}
        key = (start.trial, faces) if need.point is None else (need.point, fingerprint(self._state, reached.state))
        depth = stops[0].depth
        fork = _Fork(start, faces, need, tables_rolled, depth)
        if (onward := plays[0].onward) and (conclusion := plays[0].conclusion):
            fork = fork._replace(start=_Start(reached.state, partial(_resume, onward, conclusion, stops[0])), faces=())
        # A table that leads back to itself can go on for ever. One that is only rolled several times cannot.
        if need.table and any(table == need.table and above < depth for table, above in tables_rolled):
            self._again.setdefault(key, fork)
            return {key: Fraction(1)}
        return self._branch(key, fork)

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MOST_WORK:
            raise Refusal(TOO_LARGE)


def _resume(onward: Callable[[Play], None], conclusion: Callable[[Play], T], progress: Progress, play: Play) -> T:
    play.go_on_from(progress)
    play.conclusion = conclusion
    onward(play)
    return conclusion(play)


def _add(total: Spread, part: Spread, weight: Fraction) -> None:
    for key, chance in part.items():
        total[key] += chance * weight


def fingerprint(origin: State, state: State) -> str:
    """Equal for two states that grew from `origin` only if they are equal."""
    changed = [
        each
        for number, each in state.aircraft.items()
        if each is not (was := origin.aircraft.get(number)) and each != was
    ]
    drawn = {deck: sorted(card for card, _ in cards) for deck, cards in state.drawn.items()}
    return repr((state.turn, state.own, changed, drawn, state.side_spent))


Steps = dict[str, dict[str, Fraction]]


def ending_chances(steps: Steps, start: str) -> dict[str, Fraction]:
    """The chance of each ending, where an ending is any place that has no steps of its own.

    Takes the places out one by one, passing on the ways through each:

    >>> fire = {"fire": Fraction(1, 2), "out": Fraction(1, 6), "lost": Fraction(1, 3)}
    >>> ending_chances({"fire": fire}, "fire")["lost"]
    Fraction(2, 3)
    """
    left = {place: defaultdict(Fraction, onward) for place, onward in steps.items()}
    origin = defaultdict(Fraction, {start: Fraction(1)})
    while left:
        place, onward = left.popitem()
        leaves = 1 - onward.pop(place, Fraction(0))
        for other in (*left.values(), origin):
            if arrives := other.pop(place, None):
                for target, chance in onward.items():
                    other[target] += arrives * chance / leaves
    return dict(origin)
