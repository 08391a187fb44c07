"""The vocabulary of tables and decks, and of their effects. docs/tables.md describes each key."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Literal

from attrs import field, frozen

from tracker.model.bands import OPEN, Band, read_band
from tracker.model.dice import Dice, read_dice
from tracker.model.errors import Refusal

VERBS = ("hits", "crew", "engine", "spend", "add", "clear", "roll", "draw", "note", "height", "slow", "call")


HITS, CREW, ENGINES, SPEED, PINS, CARDS = "*hits", "*crew", "*engines", "*speed", "*pins", "*cards"
"""The things on a record sheet that have no name in the rules. The others are parts, marks, counters and conditions."""
Names = str | tuple[str, ...]
"""One name, or a list of them."""


def names_in(given: Names) -> tuple[str, ...]:
    return given if isinstance(given, tuple) else (given,) if given else ()


@frozen(kw_only=True, slots=False, repr=False)
class Guard:
    if_: Names = ""
    unless: Names = ""

    @cached_property
    def required(self) -> tuple[str, ...]:
        return names_in(self.if_)

    @cached_property
    def barred(self) -> tuple[str, ...]:
        return names_in(self.unless)

    @cached_property
    def tested(self) -> tuple[str, ...]:
        return *self.required, *self.barred

    @cached_property
    def is_guarded(self) -> bool:
        return bool(self.if_ or self.unless)

    def holds_in(self, truths: set[str] | frozenset[str]) -> bool:
        return truths.issuperset(self.required) and truths.isdisjoint(self.barred)


@frozen(kw_only=True, slots=False, repr=False)
class Effect(Guard):
    hits: int | str | None = None
    crew: Literal["kill", "wound", "panic"] | None = None
    engine: int | Literal["next"] | None = None
    spend: int | str | None = None
    add: str | None = None
    clear: str | None = None
    roll: str | None = None
    draw: str | None = None
    note: str | None = None
    height: int | None = None
    slow: int | None = None
    call: str | None = None
    part: str = ""
    counter: str = ""
    seat: Names = ""
    result: int | None = None
    column: str = ""
    plus: int | None = None
    turns: int | str | None = None
    during: Literal["this-turn", "next-turn"] | None = None
    on: Literal["attacker", "bystander", "group"] | None = None
    times: int | str | None = None
    each: str = ""

    @cached_property
    def verbs(self) -> list[str]:
        return [verb for verb in VERBS if getattr(self, verb) is not None]

    @cached_property
    def changes(self) -> str:
        """The thing on a record sheet that it changes itself, if any."""
        if self.hits is not None:
            return self.part or HITS
        unnamed = CREW if self.crew else ENGINES if self.engine else SPEED if self.slow else ""
        return unnamed or self.counter or self.add or self.clear or ""

    @cached_property
    def is_plain(self) -> bool:
        """It has only `hits`."""
        return self == Effect(hits=self.hits)

    @cached_property
    def source(self) -> str:
        """The table or deck that it leads to, if any."""
        return self.roll or self.draw or ""


class Worded:
    """An entry that is shown by its `text`, or else by its name."""

    text: str

    def wording(self, name: str) -> str:
        return self.text or name.replace("-", " ")


@frozen(kw_only=True, slots=False, repr=False)
class Modifier(Guard, Worded):
    """Added to a roll: once if its guard holds, once for `each` of something, or as the referee answers."""

    text: str = ""
    plus: int = 1
    each: str = ""
    seat: str = ""
    """Of men, casualties or guns, `each` counts only those in this seat."""
    ask: Literal["number", "yes-no"] | None = None
    on: Literal["attacker"] | None = None
    ruling: str = ""


@frozen(kw_only=True, slots=False, repr=False)
class Column(Guard):
    band: str = ""
    on: Literal["attacker"] | None = None
    ruling: str = ""

    @property
    def numbers(self) -> Band:
        return read_band(self.band, OPEN)

    def has_guard_of(self, other: "Column") -> bool:
        return ({*self.required}, {*self.barred}, self.on) == ({*other.required}, {*other.barred}, other.on)


@frozen(kw_only=True, slots=False, repr=False)
class Cell:
    text: str = ""
    do: tuple[Effect, ...] = ()
    pin: bool = False
    marker: str = ""
    ruling: str = ""


@frozen(kw_only=True, slots=False, repr=False)
class Row(Cell):
    """One result of a table. Its own text and effects serve every column for which it has no cell."""

    in_: dict[str, Cell] = field(factory=dict)

    def cell(self, column: str) -> Cell:
        return self.in_.get(column, self)

    @property
    def with_cells(self) -> tuple[Cell, ...]:
        """The row itself, and each cell that it has."""
        return self, *self.in_.values()


@frozen(kw_only=True, slots=False, repr=False)
class Table:
    dice: str = ""
    read: Literal["total", "in-order", "lower-first"] = "total"
    title: str = ""
    purpose: str = ""
    ruling: str = ""
    column_by: str = ""
    columns: dict[str, Column] = field(factory=dict)
    modifiers: dict[str, Modifier] = field(factory=dict)
    rows: dict[str, Row] = field(factory=dict)
    secret: bool = False

    @cached_property
    def die(self) -> Dice:
        dice = read_dice(self.dice)
        if dice.in_order and not self.modifiers:
            # In format 1 a d66 had 66 sides. A table with a row for each of them still means that.
            sided = Dice(1, 66, dice.modifier)
            if {face for band in self.bands.values() for face in band.closed} == set(sided.totals):
                return sided
        return dice

    @property
    def reads_digits(self) -> bool:
        return self.read != "total" or self.die.in_order

    @cached_property
    def bands(self) -> dict[str, Band]:
        return {name: read_band(name) for name in self.rows}

    @cached_property
    def row_names(self) -> dict[int, str]:
        """The row for each total: an open row at its bound and wherever the dice alone reach it."""
        results, found = set[int](), dict[int, str]()
        # Dice that cannot be read are a fault of their own, which must not cut short the search for others.
        with suppress(Refusal):
            results = self.results()
        for name, band in self.bands.items():
            written = self.written(band) if results else band.closed
            found |= dict.fromkeys([*written, *(result for result in results if result in band)], name)
        return dict(sorted(found.items()))

    def written(self, band: Band) -> list[int]:
        """The totals that a row names. On a d66, 11-26 is a fair way to write 11-16 and 21-26."""
        return band.ends if self.reads_digits else band.closed

    def all_cells(self) -> list[Cell]:
        return [cell for row in self.rows.values() for cell in row.with_cells]

    def effects(self) -> list[Effect]:
        return [effect for cell in self.all_cells() for effect in cell.do]

    def row_at(self, total: int) -> str | None:
        if total in self.row_names:
            return self.row_names[total]
        return next((name for name, band in self.bands.items() if total in band), None)

    def nearest_total(self, total: int, rolled: int) -> int:
        """The modified total if it has a row, or else the first that has one on the way back to the dice."""
        if self.row_at(total):
            return total
        between = [each for each in self.row_names if min(total, rolled) <= each <= max(total, rolled)]
        return min(between or self.row_names, key=lambda each: abs(each - total))

    def cell_at(self, total: int, column: str) -> Cell:
        row = self.row_at(total)
        assert row is not None, "only a total that has a row is applied"
        return self.rows[row].cell(column)

    def cells(self, row: str) -> list[Cell]:
        """A row's cell for each column, in order."""
        return [self.rows[row].cell(column) for column in self.columns or ("",)]

    def result_of(self, faces: Sequence[int]) -> int:
        if self.read == "total":
            return self.die.total(faces)
        return int("".join(map(str, sorted(faces) if self.read == "lower-first" else faces)))

    def results(self) -> set[int]:
        """What the dice alone can give."""
        if not self.reads_digits:
            return set(self.die.totals)
        faces = range(1, self.die.sides + 1)
        return {self.result_of((first, second)) for first in faces for second in faces}


@frozen(kw_only=True, slots=False, repr=False)
class DeckCard(Cell):
    count: int = 1


@frozen(kw_only=True, slots=False, repr=False)
class Deck:
    title: str = ""
    ruling: str = ""
    secret: bool = False
    shuffle: Literal["when-empty", "each-turn", "each-draw"] = "when-empty"
    cards: dict[str, DeckCard] = field(factory=dict)

    @cached_property
    def size(self) -> int:
        return sum(card.count for card in self.cards.values())

    def all_cells(self) -> list[Cell]:
        return list(self.cards.values())

    def effects(self) -> list[Effect]:
        return [effect for card in self.cards.values() for effect in card.do]


def column_word(name: str) -> str:
    """A column's name as one word that can be typed: "Head on" is head-on."""
    return re.sub(r"[\s,]+", "-", name.strip().lower())
