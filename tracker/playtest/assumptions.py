"""What a playtest takes the fighting to be, since there is no map to show it."""

from collections import Counter
from typing import NamedTuple

from tracker.model import limits
from tracker.model.bands import read_spans
from tracker.model.errors import Refusal
from tracker.model.text import counted, quoted, spans, whole_number

SCATTERED, CONCENTRATED = ATTACKS = ("scattered", "concentrated")
RUNS = 1_000


class Assumptions(NamedTuple):
    passes: tuple[int, ...] = (1, 2, 3, 4, 5, 6, 7, 8)
    """Each is a point of the curve."""
    ranges: tuple[int, ...] = (2, 3, 4, 5)
    """One is drawn for each attack, so one that is listed twice is twice as likely."""
    return_fire: float = 2
    """The guns that answer an attack. A fraction is the chance of one more."""
    attacks: str = SCATTERED
    rate: float = 1
    """The chance that an attacker gets his shot in a pass."""
    like: str = ""
    """The name of the game that the rate is from."""

    @property
    def ranges_text(self) -> str:
        counts = Counter(self.ranges)
        if len(set(counts.values())) == 1:
            return spans(counts)
        return ", ".join(f"{each} ({count / len(self.ranges):.0%})" for each, count in sorted(counts.items()))


def passes_text(count: int) -> str:
    return counted(count, "pass", "passes")


def read_passes(text: str) -> tuple[int, ...]:
    return _read_list(text, "The passes", 0, limits.PASSES, "4 or 1-8")


def read_ranges(text: str) -> tuple[int, ...]:
    return _read_list(text, "The range", 1, limits.RANGE, "3 or 2-5")


def read_return_fire(text: str) -> int:
    return _read_number(text, "The return fire", 0, limits.RETURN_FIRE)


def read_runs(text: str) -> int:
    return _read_number(text.replace(",", "") if text[-4:-3] == "," else text, "The runs", 1, limits.RUNS)


def _read_list(text: str, what: str, low: int, high: int, example: str) -> tuple[int, ...]:
    numbers = read_spans(text, high + 1)
    if not numbers or numbers[0] < low or numbers[-1] > high:
        raise Refusal(f"{what} must be a number or a run from {low} to {high}, like {example}, not {quoted(text)}.")
    return tuple(numbers)


def _read_number(text: str, what: str, low: int, high: int) -> int:
    number = whole_number(text.strip())
    if number is None or not low <= number <= high:
        raise Refusal(f"{what} must be a whole number from {low} to {high:,}, not {quoted(text)}.")
    return number
