"""Walking every way that the real rules can go, with exact chances."""

from collections import Counter
from collections.abc import Callable, Hashable
from fractions import Fraction
from itertools import product
from typing import Generic, NamedTuple, TypeVar

from tracker.model.errors import Refusal
from tracker.model.state import State
from tracker.rules.base import Rules
from tracker.rules.needs import NONE, Given, Need
from tracker.rules.play import Play
from tracker.rules.resolve import attempt

T = TypeVar("T")
CUT_OFF = Fraction(1, 1000)
MOST_WORK = 12_000
"""In dice replayed. It bounds the time of an answer, and is the same on every machine."""
TOO_LARGE = "These tables can go too many ways to work out exactly."


class _Fork(NamedTuple):
    chance: Fraction
    faces: tuple[int, ...]
    need: Need
    tables_rolled: frozenset[str]


class Walker(Generic[T]):
    """`trial` plays the rules and says how things ended. One walker has one budget, however many walks it makes."""

    def __init__(self, rules: Rules, trial: Callable[[Play], T]) -> None:
        self._rules, self._trial, self._work = rules, trial, 0
        self.assumed: set[str] = set()

    def walk(self, state: State) -> tuple[list[tuple[Fraction, T]], Fraction]:
        """Each ending with its chance, and the chance that was cut off in a roll-again chain."""
        self._state = state
        self._endings: list[tuple[Fraction, T]] = []
        self._forks: dict[Hashable, _Fork] = {}
        self._again: dict[Hashable, _Fork] = {}
        self._follow(Fraction(1), (), frozenset())
        while True:
            while self._forks:
                self._branch(self._forks.pop(next(iter(self._forks))))
            left = sum((fork.chance for fork in self._again.values()), Fraction(0))
            if left < CUT_OFF:
                return self._endings, left
            self._forks, self._again = self._again, {}

    def _branch(self, fork: _Fork) -> None:
        need = fork.need
        self._spend(need.sides**need.together // 20)
        throws: dict[Hashable, tuple[int, ...]] = {}
        ways: Counter[Hashable] = Counter()
        for faces in product(range(1, need.sides + 1), repeat=need.together):
            outcome = need.outcome(faces) if need.outcome else faces
            if outcome is not None:
                throws.setdefault(outcome, faces)
                ways[outcome] += 1
        for outcome, faces in throws.items():
            chance = fork.chance * Fraction(ways[outcome], ways.total())
            self._follow(chance, fork.faces + faces, fork.tables_rolled | {need.table})

    def _follow(self, chance: Fraction, faces: tuple[int, ...], tables_rolled: frozenset[str]) -> None:
        self._spend(len(faces) + 1)
        remaining = iter(faces)

        def supply(need: Need) -> Given | None:
            if not need.sides:
                self.assumed.add(f"{need.purpose}: {need.options[-1]}")
                return Given(NONE if NONE in need.options else need.options[-1])
            face = next(remaining, None)
            return None if face is None else Given(str(face))

        reached = attempt(
            self._rules, self._state, lambda play: self._endings.append((chance, self._trial(play))), supply
        )
        if need := reached.need:
            forks = self._again if need.table and need.table in tables_rolled else self._forks
            key = faces if need.point is None else (need.point, fingerprint(self._state, reached.state))
            twin = forks.get(key)
            forks[key] = (
                twin._replace(chance=twin.chance + chance) if twin else _Fork(chance, faces, need, tables_rolled)
            )

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MOST_WORK:
            raise Refusal(TOO_LARGE)


def fingerprint(origin: State, state: State) -> str:
    """Equal for two states that grew from `origin` only if they are equal."""
    changed = [each for number, each in state.aircraft.items() if each != origin.aircraft.get(number)]
    return repr((state.turn, state.facts, changed))
