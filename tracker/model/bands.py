"""Runs of whole numbers as tables print them: 4, 1-3, "2, 5", "-3 to -2", "13+" and "-1 or less"."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from attrs import frozen

from tracker.model import limits

T = TypeVar("T")
OPEN = 10**10
"""Stands for an open end. No number that can be typed reaches it."""
_NUMBER = r"\s*(-?[0-9]{1,6})\s*"
_RUN = re.compile(rf"{_NUMBER}(?:(?:-|to){_NUMBER}|(\+|or more|or less)\s*)?")


@frozen
class Band:
    runs: tuple[tuple[int, int], ...] = ()
    """The lowest and highest number of each run, in order."""

    def __contains__(self, number: int) -> bool:
        return any(low <= number <= high for low, high in self.runs)

    def __bool__(self) -> bool:
        return bool(self.runs)

    def __str__(self) -> str:
        return ", ".join(_run_text(low, high) for low, high in self.runs)

    def __and__(self, other: "Band") -> "Band":
        return _joined((max(low, start), min(high, end)) for low, high in self.runs for start, end in other.runs)

    def __or__(self, other: "Band") -> "Band":
        return _joined((*self.runs, *other.runs))

    def __sub__(self, other: "Band") -> "Band":
        starts = [-OPEN, *(high + 1 for _, high in other.runs)]
        ends = [*(low - 1 for low, _ in other.runs), OPEN]
        return self & _joined(zip(starts, ends, strict=True))

    @property
    def ends(self) -> list[int]:
        """The numbers that are written."""
        return sorted({end for run in self.runs for end in run if abs(end) != OPEN})

    @property
    def lowest(self) -> int:
        """The lowest number that is written: 2 in "2 or less"."""
        return self.ends[0]

    @property
    def highest(self) -> int:
        return self.ends[-1]

    @property
    def is_open(self) -> bool:
        return self.runs[0][0] == -OPEN or self.runs[-1][1] == OPEN

    @property
    def is_one_number(self) -> bool:
        return self.runs[0][0] == self.runs[-1][1]

    @property
    def closed(self) -> list[int]:
        """Every number of it, but of an open run only its bound."""
        inner = (range(low, high) for low, high in self.runs if OPEN not in (-low, high))
        return sorted({*self.ends, *(number for run in inner for number in run)})


def band_of(numbers: Iterable[int]) -> Band:
    return _joined((number, number) for number in numbers)


def union(bands: Iterable[Band]) -> Band:
    return _joined(run for band in bands for run in band.runs)


@lru_cache(maxsize=1024)
def read_band(text: str, most: int = limits.TABLE_ROWS) -> Band:
    """Empty if the text is no band, or has more than `most` numbers besides its open ends."""
    runs, size = [], 0
    for part in text.lower().split(","):
        found = _RUN.fullmatch(part)
        if not found:
            return Band()
        low, high = int(found[1]), int(found[2] or found[1])
        size += high - low + 1
        if high < low or size > most:
            return Band()
        if found[3] == "or less":
            low = -OPEN
        elif found[3]:
            high = OPEN
        runs.append((low, high))
    return _joined(runs)


def in_band(number: int, band: str) -> bool:
    return number in read_band(band, OPEN)


def covered_by(bands: Iterable[str]) -> Band:
    return union(read_band(band, OPEN) for band in bands)


def by_band(values: Mapping[str, T], number: int) -> T:
    """That of the number's band or, if it is in none, of the highest."""
    return values[max(values, key=lambda band: (in_band(number, band), read_band(band, OPEN).runs[-1]))]


def read_spans(text: str, most: int) -> list[int]:
    """The numbers of a list such as 1-3,5. Empty if the text is anything else."""
    return read_band(text, most).closed if re.fullmatch(r"[0-9\s,-]+", text) else []


def _joined(runs: Iterable[tuple[int, int]]) -> Band:
    joined: list[tuple[int, int]] = []
    for low, high in sorted(run for run in runs if run[0] <= run[1]):
        if joined and low <= joined[-1][1] + 1:
            joined[-1] = (joined[-1][0], max(high, joined[-1][1]))
        else:
            joined.append((low, high))
    return Band(tuple(joined))


def _run_text(low: int, high: int) -> str:
    if (low, high) == (-OPEN, OPEN):
        return "0 or less, 1+"
    if low == -OPEN:
        return f"{high} or less"
    if high == OPEN:
        return f"{low}+"
    if low == high:
        return str(low)
    return f"{low} to {high}" if low < 0 else f"{low}-{high}"
