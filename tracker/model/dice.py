"""Dice as people write them."""

import re
from functools import lru_cache
from typing import NamedTuple

from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.text import quoted, whole_number

_NOTATION = re.compile(r"([0-9]{0,9}) ?d([0-9]{1,9}|%)(?: ?([+-]) ?([0-9]{1,6}))?")


class Dice(NamedTuple):
    number: int
    sides: int
    modifier: int = 0

    def __str__(self) -> str:
        return f"{self.number if self.number > 1 else ''}d{self.sides}{f'{self.modifier:+}' if self.modifier else ''}"

    @property
    def totals(self) -> range:
        return range(self.number + self.modifier, self.number * self.sides + self.modifier + 1)


@lru_cache(maxsize=256)
def read_dice(text: str) -> Dice:
    found = _NOTATION.fullmatch(text.strip().lower())
    if not found:
        raise Refusal(f"{quoted(text)} is not a roll: write it like d20, 3d6 or 2d6+1.")
    number, sides = int(found[1] or 1), 100 if found[2] == "%" else int(found[2])
    if not 1 <= number <= limits.DICE_IN_A_ROLL:
        raise Refusal(f"A roll has 1 to {limits.DICE_IN_A_ROLL} dice, not {number}.")
    if not 2 <= sides <= limits.DIE_SIDES:
        raise Refusal(f"A die has 2 to {limits.DIE_SIDES:,} sides, not {sides}.")
    return Dice(number, sides, int(found[3] + found[4]) if found[3] else 0)


def read_face(text: str, sides: int) -> int | None:
    """The face as typed, or None if the die has no such face. Ten-sided dice print their top face as zeros."""
    if (text, sides) in (("0", 10), ("00", 100)):
        return sides
    face = whole_number(text)
    return face if face is not None and 1 <= face <= sides else None
