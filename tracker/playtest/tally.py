"""What the fights of a playtest came to. It holds counts alone, so it does not grow with the runs."""

from collections import Counter
from fractions import Fraction
from math import sqrt
from typing import Any, NamedTuple

from tracker.model.text import two_places
from tracker.playtest.fight import Fight
from tracker.playtest.pilot import ANY_NUMBER, Pilot
from tracker.views.timeline import GUNFIRE, Casualty, Timeline

_Z = 1.96
"""Standard deviations to each side, for 95%."""


class Estimate(NamedTuple):
    """A share or a mean, with its 95% interval."""

    value: float
    low: float
    high: float


class Spread(NamedTuple):
    mean: Estimate
    low: float
    high: float
    """Nine fights in ten fall between these two."""
    counts: dict[int, int]
    """Of the fights, by the nearest whole number."""


class Even(NamedTuple):
    number: int
    chance: float


class Tally:
    """Of one number of passes. Two add up exactly, in whichever order."""

    def __init__(self) -> None:
        self.runs = 0
        self._counts: dict[tuple[str, str], Counter[Any]] = {}
        """By what is counted, and for which side."""

    def _of(self, what: str, side: str = "") -> Counter[Any]:
        return self._counts.setdefault((what, side), Counter())

    def _total(self, what: str, side: str) -> float:
        return float(sum(value * count for value, count in self._of(what, side).items()))

    def add_fight(self, pilot: Pilot, fight: Fight) -> None:
        timeline = Timeline(pilot.rules, fight.state, fight.events)
        verdict = pilot.verdict(fight, timeline)
        self.runs += 1
        for side in verdict.winners:
            self._of("wins", side)[Fraction(1, len(verdict.winners))] += 1
        self._of("winners")[len(verdict.winners)] += 1
        for side, points in verdict.points.items():
            # In hundredths, as they are shown: exact shares of kills could make any number of totals.
            self._of("points", side)[round(points * 100)] += 1
        for side, margins in verdict.margins.items():
            # Each stands for half a win.
            self._of("margin", side).update(margins)
        adrift = [each for each in fight.state.aircraft.values() if pilot.is_adrift(fight, each)]
        for what, stands in (
            ("lost", [each.victim for each in timeline.losses]),
            ("destroyed", [each.victim for each in timeline.destroyed]),
            ("adrift", adrift),
        ):
            counts = Counter(map(pilot.party_of, stands))
            for side in pilot.parties:
                self._of(what, side)[counts[side]] += 1
        for loss in timeline.losses:
            self._of("causes", pilot.party_of(loss.victim))[_cause_of(loss)] += 1
            self._of("victors", pilot.party_of(loss.victim))[
                loss.victor.label if loss.victor else "no named attacker"
            ] += 1
        self._of("assumed").update(fight.assumed)

    def __add__(self, other: "Tally") -> "Tally":
        both = Tally()
        both.runs = self.runs + other.runs
        for key, counts in (*self._counts.items(), *other._counts.items()):
            both._of(*key).update(counts)
        return both

    def chance(self, side: str) -> Estimate:
        """With Wilson's interval, which is never empty, even at 0% and 100%."""
        runs, share = self.runs, self._total("wins", side) / self.runs
        middle, scale = share + _Z**2 / (2 * runs), 1 + _Z**2 / runs
        reach = _Z * sqrt(max(share * (1 - share), 0) / runs + _Z**2 / (4 * runs**2))
        return Estimate(share, max((middle - reach) / scale, 0), min((middle + reach) / scale, 1))

    @property
    def shared(self) -> float:
        return sum(count for winners, count in self._of("winners").items() if winners > 1) / self.runs

    def spread(self, what: str, side: str) -> Spread:
        """Of the aircraft `lost` or `adrift`, the ground stands `destroyed`, or the `points`."""
        scale, counts = 100 if what == "points" else 1, self._of(what, side) or Counter({0: self.runs})
        mean = self._total(what, side) / scale / self.runs
        squares = sum((value / scale - mean) ** 2 * count for value, count in sorted(counts.items()))
        # Where every fight came out alike, as many as 3 in that many others still might not.
        reach = _Z * sqrt(squares / (self.runs - 1) / self.runs) if len(counts) > 1 else 3 / self.runs
        whole = Counter[int]()
        for value, count in sorted(counts.items()):
            whole[round(value / scale)] += count
        tail = self.runs // 20
        low, high = (
            two_places(Fraction(_after(sorted(counts, reverse=it), counts, tail), scale)) for it in (False, True)
        )
        return Spread(Estimate(mean, mean - reach, mean + reach), low, high, dict(whole))

    def even(self, side: str, present: int = 0) -> Even | None:
        """The number for its stake that brings its chance nearest to a half. Of equals, the `present` one is best."""
        margins = self._of("margin", side)
        reached = sorted(margins.keys() - {ANY_NUMBER})
        beyond = [each + 1 for each in reached[-1:] if ANY_NUMBER in margins]
        numbers = filter(None, (present, *reached, *beyond))
        wins = {number: sum(count for each, count in margins.items() if each >= number) for number in numbers}
        number = min(wins, key=lambda each: abs(wins[each] - self.runs), default=0)
        return Even(number, wins[number] / 2 / self.runs) if number else None

    def killers(self, what: str, side: str) -> dict[str, float]:
        """The share of its losses, largest first, by their `causes` or by the types of their `victors`."""
        counts = self._of(what, side)
        return {name: count / counts.total() for name, count in sorted(counts.items(), key=lambda it: (-it[1], it[0]))}

    @property
    def assumed(self) -> list[str]:
        return sorted(self._of("assumed"))


def _after(values: list[int], counts: Counter[int], skipped: int) -> int:
    """The value that comes first once so many fights have been skipped."""
    for value in values:
        if (skipped := skipped - counts[value]) < 0:
            break
    return value


def _cause_of(loss: Casualty) -> str:
    if loss.row:
        return loss.row
    return "last box crossed" if loss.cause == GUNFIRE else loss.cause or "not known"


Curve = dict[int, Tally]
"""By the number of passes."""


def play_runs(pilot: Pilot, seed: int, runs: range) -> Curve:
    curve = {passes: Tally() for passes in pilot.assumptions.passes}
    for run in runs:
        for passes, fight in pilot.endings(seed, run):
            curve[passes].add_fight(pilot, fight)
    return curve
