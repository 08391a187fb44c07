"""The line that the referee types for a shot, such as "25 3t +1 59": target, range, guns, modifier and dice."""

import re
from collections.abc import Collection
from typing import NamedTuple

from tracker.engine.grammar import Words, guns_typed
from tracker.model import limits
from tracker.model.dice import Dice, read_dice
from tracker.model.errors import Refusal
from tracker.model.text import quoted

_PARTS = re.compile(
    r"(?P<dice>[0-9]*d[0-9]+(?:\+[0-9]*d[0-9]+)*)|(?P<number>[0-9]+)|(?P<plus>[+-][0-9]*)|(?P<anyway>!|anyway)"
    r"|(?P<guns>[^\W\d_]+(?:-[^\W\d_]+)*)|(?P<all>\*)|(?P<other>[^\s,])"
)


class ShotLine(NamedTuple):
    target: str = ""
    ranges: str = ""
    """With commas between them."""
    guns: tuple[str, ...] = ()
    dice: Dice | None = None
    """In place of the gun's own."""
    plus: int = 0
    anyway: bool = False
    faces: tuple[str, ...] = ()
    """The dice that were rolled, as they were typed."""
    has_all_guns: bool = False


def read_handful(text: str) -> Dice:
    dice = read_dice(text)
    if dice.in_order:
        raise Refusal("A gun cannot fire a d66: give its dice like 2d6.")
    return dice


def read_shot_line(text: str, guns: Collection[str], *, has_target: bool) -> ShotLine:
    """As much as there is so far. Nothing but ! follows the faces, so a line that runs into the next entry is refused.

    Where the target is known the range may be too, so only a number that comes first is one.
    """
    line, text = ShotLine(), text.lower()
    for found in _PARTS.finditer(text):
        kind, part, before = found.lastgroup, found[0], text[: found.start()].rstrip()
        if kind == "anyway":
            line = line._replace(anyway=True)
        elif kind == "number":
            line = _with_number(line, part, before, has_target=has_target)
        elif kind == "guns" and not line.faces:
            line = line._replace(guns=(*line.guns, *guns_typed(part, guns)))
        elif kind == "all" and (line.ranges or has_target) and not line.faces:
            line = line._replace(has_all_guns=True)
        elif kind == "dice" and not (line.dice or line.faces):
            line = line._replace(dice=read_handful(part))
        elif kind == "plus" and (line.ranges or has_target) and not (line.plus or line.faces):
            plus = Words(part[1:], "25 3 +1").number("the modifier", 0, limits.MODIFIER)
            line = line._replace(plus=-plus if part[0] == "-" else plus)
        else:
            wanted = "a range, guns and dice, like 3t59" if has_target else "a target and a range, like 25 3"
            raise Refusal(f"{quoted(text)} is not {wanted}. A modifier and then the dice can follow: 3 +1 259.")
    return line


def _with_number(line: ShotLine, number: str, before: str, *, has_target: bool) -> ShotLine:
    if not (has_target or line.target):
        return line._replace(target=number)
    if not (line.ranges or (has_target and before)):
        return line._replace(ranges=number)
    if line.ranges and not line.faces and re.search("[0-9],$", before):
        return line._replace(ranges=f"{line.ranges},{number}")
    return line._replace(faces=(*line.faces, number))
