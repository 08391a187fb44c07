"""A burst in few keys: "25 3", with a letter for each gun, and perhaps "+1", "4d10" and "!"."""

import re
from collections.abc import Collection
from typing import NamedTuple

from tracker.engine.combat.gun_letters import guns_typed
from tracker.engine.grammar import Words
from tracker.games.hex.shooting import Shoot, read_handful
from tracker.model import limits
from tracker.model.dice import Dice
from tracker.model.errors import Refusal
from tracker.model.text import quoted

_PART = re.compile(
    r"(?P<dice>[0-9]*d[0-9]+)|(?P<number>[0-9]+)|(?P<plus>[+-][0-9]*)|(?P<anyway>!|anyway)"
    r"|(?P<guns>[^\W\d_]+(?:-[^\W\d_]+)*)|(?P<other>[^\s,])"
)


class PartEntry(NamedTuple):
    """As much of an entry as there is so far."""

    numbers: tuple[str, ...] = ()
    guns: tuple[str, ...] = ()
    dice: Dice | None = None
    plus: int = 0
    anyway: bool = False

    def shot(self, shooter: int) -> Shoot:
        if len(self.numbers) != 2:
            raise Refusal("Give the target and then the range, like 25 3.")
        words = Words(" ".join(self.numbers), Shoot.usage)
        target, distance = words.stand(), words.number("the range", 1, limits.RANGE)
        return Shoot(shooter, target, self.guns, self.dice, distance, self.plus, self.anyway)


def read_entry(text: str, guns: Collection[str]) -> PartEntry:
    typed = PartEntry()
    for found in _PART.finditer(text.lower()):
        kind, part = found.lastgroup, found[0]
        if kind == "number" and len(typed.numbers) < 2:
            typed = typed._replace(numbers=(*typed.numbers, part))
        elif kind == "guns":
            typed = typed._replace(guns=(*typed.guns, *guns_typed(part, guns)))
        elif kind == "dice" and not typed.dice:
            typed = typed._replace(dice=read_handful(part))
        elif kind == "plus" and not typed.plus and len(typed.numbers) == 2:
            plus = Words(part[1:], "25 3 +1").number("the modifier", 0, limits.MODIFIER)
            typed = typed._replace(plus=-plus if part[0] == "-" else plus)
        elif kind == "anyway":
            typed = typed._replace(anyway=True)
        else:
            raise Refusal(f"{quoted(text)} is not a target and a range, like 25 3, or 25 3 +1 with a modifier.")
    return typed
