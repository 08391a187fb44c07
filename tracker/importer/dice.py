"""The dice that a source or the user names."""

import re
from typing import NamedTuple

from tracker.importer import words
from tracker.importer.lines import Found, SourceLine
from tracker.model import limits
from tracker.model.dice import Dice, read_dice
from tracker.model.errors import Refusal
from tracker.rulebook.tables import Table

SINGLE_DICE = ("d6", "d10", "d20", "d100", "d8", "d12", "d4", "d3", "d2", "d30")
_DIGIT_PAIRS = (Table(dice="2d6", read="in-order"), Table(dice="2d6", read="lower-first"))
COMMON_DICE = (
    *(Table(dice=dice) for dice in (*SINGLE_DICE, "2d6", "2d10", "3d6", "2d4", "2d8", "2d12", "4d6")),
    *_DIGIT_PAIRS,
)


class Named(NamedTuple):
    """Dice that the source names, as each way that it may mean them."""

    readings: list[Table]
    line: SourceLine | None = None
    is_heading: bool = True
    """In the title or the header, and not merely in a sentence near by."""


def readings_of(said: words.Mention) -> list[Table]:
    if said.sides == 66:
        return list(_DIGIT_PAIRS)
    if not said.sides:
        tables = [Table(dice=str(Dice(said.number, sides))) for sides in (6, 10, 20, 8, 12)]
        return [*tables, *_DIGIT_PAIRS, Table(dice="d100")] if said.number == 2 else tables
    if said.sides < 2 or said.number * (said.sides - 1) >= limits.TABLE_ROWS:
        return []
    table = Table(dice=str(Dice(said.number, said.sides, said.plus)))
    others = {"2d10": [Table(dice="d100")], "2d6": list(_DIGIT_PAIRS)}.get(table.dice, [])
    return [table, *others]


def dice_option(text: str) -> list[Table]:
    if not text:
        return []
    dice = read_dice(text)
    if len(dice.totals) > limits.TABLE_ROWS:
        raise Refusal(f"A {dice} has more than the limit of {limits.TABLE_ROWS:,} results.")
    return (
        list(_DIGIT_PAIRS)
        if dice.in_order
        else readings_of(words.Mention(dice.number, dice.sides, dice.modifier, 0, 0))
    )


def named_dice(found: Found, corner: str) -> list[Named]:
    """The most telling first."""
    header = found.headers[-1] if found.headers else None
    heading = [(corner, header), (found.title_text, found.title)]
    heading += [(line.text, line) for line in found.headers if len(line.filled) < 3]
    named = [Named(readings_of(said), line) for text, line in heading for said in words.dice_in(text)]
    for line in (*reversed(found.intro), *reversed(found.above), *found.notes[:2]):
        for said in reversed(words.dice_in(line.text)):
            is_rolled = re.search(r"(?i)\b(roll|throw|us)\w*\W+(\w+\W+){0,2}$", line.text[: said.start])
            if is_rolled or ((len(line.text) < 25 or line.kind == "heading") and line not in found.notes):
                named.append(Named(readings_of(said), line, is_heading=False))
    return [each for each in named if each.readings]
