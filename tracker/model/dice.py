"""Dice as people write them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.text import quoted, whole_number

_HANDFUL = r"([0-9]{0,9}) ?d([0-9]{1,9}|%)"
_NOTATION = re.compile(rf"(?P<dice>{_HANDFUL}(?: ?\+ ?{_HANDFUL})*)(?P<modifier> ?[+-] ?[0-9]{{1,6}})?")


class Dice(NamedTuple):
    number: int
    sides: int
    modifier: int = 0
    in_order: bool = False
    """A d66: two dice read as tens and units."""
    others: tuple[tuple[int, int], ...] = ()
    """Of mixed dice such as 2d6+2d10: the number and sides of each kind after the first."""

    def __str__(self) -> str:
        return _written(self)

    @property
    def handfuls(self) -> list["Dice"]:
        """Each kind of die by itself. They all have the modifier, which in a pool is on each die."""
        if not self.others:
            return [self]
        return [Dice(*each, self.modifier) for each in ((self.number, self.sides), *self.others)]

    @property
    def sides_of_each(self) -> tuple[int, ...]:
        first = (self.sides,) * self.number
        return first + tuple(sides for number, sides in self.others for _ in range(number)) if self.others else first

    def total(self, faces: Sequence[int]) -> int:
        return (faces[0] * 10 + faces[1] if self.in_order else sum(faces)) + self.modifier

    @property
    def totals(self) -> range:
        """From the lowest to the highest."""
        highest = self.sides_of_each
        return range(self.total([1] * len(highest)), self.total(highest) + 1)


@lru_cache(maxsize=256)
def _written(dice: Dice) -> str:
    kinds = (f"{each.number if each.number > 1 else ''}d{each.sides}" for each in dice.handfuls)
    text = "d66" if dice.in_order else "+".join(kinds)
    return f"{text}{dice.modifier:+}" if dice.modifier else text


@lru_cache(maxsize=256)
def read_dice(text: str) -> Dice:
    found = _NOTATION.fullmatch(text.strip().lower())
    if not found:
        raise Refusal(f"{quoted(text)} is not a roll: write it like d20, 3d6 or 2d6+1.")
    counts, kinds = Counter[int](), re.findall(_HANDFUL, found["dice"])
    for number, sides in kinds:
        counts[100 if sides == "%" else int(sides)] += int(number or 1)
    for sides, number in counts.items():
        if not number or counts.total() > limits.DICE_IN_A_ROLL:
            raise Refusal(f"A roll has 1 to {limits.DICE_IN_A_ROLL} dice, not {number and counts.total()}.")
        if not 2 <= sides <= limits.DIE_SIDES:
            raise Refusal(f"A die has 2 to {limits.DIE_SIDES:,} sides, not {sides}.")
    modifier = int(found["modifier"].replace(" ", "")) if found["modifier"] else 0
    if counts == {66: 1}:
        return Dice(2, 6, modifier, in_order=True)
    if 66 in counts and kinds[1:]:
        raise Refusal("A d66 is read as two digits, so it cannot be added to other dice.")
    first, *others = ((number, sides) for sides, number in counts.items())
    return Dice(*first, modifier, others=tuple(others))


@lru_cache(maxsize=256)
def read_face(text: str, sides: int) -> int | None:
    """The face as typed, or None if the die has no such face. Ten-sided dice print their top face as zeros."""
    if (text, sides) in (("0", 10), ("00", 100)):
        return sides
    face = whole_number(text)
    return face if face is not None and 1 <= face <= sides else None
