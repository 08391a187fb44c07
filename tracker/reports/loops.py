"""Solving a loop, such as a fire that is rolled for every turn, exactly."""

from collections import defaultdict
from fractions import Fraction

Steps = dict[str, dict[str, Fraction]]


def endings(steps: Steps, start: str) -> dict[str, Fraction]:
    """The chance of each ending, where an ending is any place that has no steps of its own.

    Takes the places out one by one, passing on the ways through each:

    >>> endings({"fire": {"fire": Fraction(1, 2), "out": Fraction(1, 6), "lost": Fraction(1, 3)}}, "fire")["lost"]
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
