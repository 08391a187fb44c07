"""The vocabulary of attacks. docs/attacks.md describes each key."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from attrs import field, frozen

from tracker.model.bands import OPEN, Band, by_band, covered_by, in_band
from tracker.model.dice import Dice, read_dice
from tracker.model.state import Gun
from tracker.rulebook.tables import Effect, Modifier

GUNNERY, FLAK = "gunnery", "flak"
KINDS = ("pool", "again", "save", "table", "draw", "do", "critical")
MEASURES = ("range", "total")
ANY_RANGE = Band(((1, OPEN),))
ALL_GUNS = "guns"
GUN_THAT_FIRED = "gun-that-fired"
"""What a condition's `silences` can name, besides seats and guns."""
RESERVED = ("dice", "range", "plus", "minus", "anyway", "with", "then", "none")
"""Words of `shoot`, which no gun can have for its name."""


@frozen(kw_only=True, slots=False, repr=False)
class Trigger:
    """Takes dice that have hit out of the count, and does something else for them once the rest are dealt with."""

    doubles: bool = False
    face: str = ""
    band: str = ""
    """The ranges, or totals, of the attack at which the trigger holds."""
    critical: bool = False
    do: tuple[Effect, ...] = ()

    def holds_at(self, measure: int) -> bool:
        return not self.band or in_band(measure, self.band)


@frozen(kw_only=True, slots=False, repr=False)
class Stage:
    """A step of an attack, of one of KINDS. It takes a count from the stage before it, and hands one on."""

    pool: str = ""
    again: str = ""
    save: str = ""
    """`pool`, `again` and `save` each hold what the log calls their dice."""
    table: str = ""
    draw: str = ""
    times: int | dict[str, int] | None = None
    """The cards for each success, perhaps by band of ranges."""
    do: tuple[Effect, ...] = ()
    critical: bool = False
    dice: str = ""
    total: bool = False
    """The gun's dice are added up, and make one try."""
    needs: int | str | dict[str, int] | None = None
    """A word is one of MEASURES, or a rating: the target's, unless it is `on` the attacker."""
    on: Literal["attacker"] | None = None
    at_most: bool = False
    misses_on: str = ""
    modifiers: dict[str, Modifier] = field(factory=dict)
    triggers: tuple[Trigger, ...] = ()
    noun: str = ""
    """What the log calls a success."""

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in KINDS if getattr(self, kind)]

    @cached_property
    def key(self) -> str:
        return self.pool or self.again or self.save

    @cached_property
    def needed_rating(self) -> str:
        return self.needs if isinstance(self.needs, str) and self.needs not in MEASURES else ""

    def cards_at(self, measure: int) -> int:
        return by_band(self.times, measure) if isinstance(self.times, dict) else self.times or 1

    def needed_at(self, measure: int) -> int | None:
        """The number that the dice need at a range, or None if the stage has no band for it."""
        if isinstance(self.needs, dict):
            return next((needed for band, needed in self.needs.items() if in_band(measure, band)), None)
        return self.needs if isinstance(self.needs, int) else measure


@frozen(kw_only=True, slots=False, repr=False)
class Attack:
    text: str = ""
    ruling: str = ""
    stand_in: bool = False
    modifiers: dict[str, Modifier] = field(factory=dict)
    """Added to the first stage's dice."""
    stages: tuple[Stage, ...] = ()

    def effects(self) -> Iterator[Effect]:
        for stage in self.stages:
            if stage.table:
                yield Effect(roll=stage.table)
            if stage.draw:
                yield Effect(draw=stage.draw)
            yield from stage.do
            for trigger in stage.triggers:
                yield from trigger.do

    @cached_property
    def rolled_stages(self) -> list[Stage]:
        return [stage for stage in self.stages if stage.key]

    @cached_property
    def is_only_draws(self) -> bool:
        """It rolls no dice, and always has one success."""
        return bool(self.stages[0].draw)

    def tries(self, dice: Dice | None) -> list[tuple[int, Dice]]:
        """For each kind of a gun's dice: how many tries they make in the first stage, and the dice of each."""
        first = self.stages[0]
        if self.is_only_draws:
            return []
        if first.dice:
            return [(len(dice.sides_of_each) if dice else 1, read_dice(first.dice))]
        assert dice is not None, "a burst with no dice is refused"
        if first.total:
            return [(1, dice)]
        return [(each.number, Dice(1, each.sides, each.modifier, each.in_order)) for each in dice.handfuls]

    def ranges(self, gun: Gun) -> Band:
        """Those that the bands of the gun's dice, of the first stage and of the cards all allow."""
        ranges = ANY_RANGE
        for bands in (gun.dice, self.stages[0].needs, *(stage.times for stage in self.stages)):
            if isinstance(bands, dict):
                ranges &= covered_by(bands)
        return ranges

    def reach(self, gun: Gun) -> int | None:
        """How far a gun with no reach of its own can fire. None if nothing says."""
        ranges = self.ranges(gun)
        if ranges and not ranges.is_open:
            return ranges.highest
        if not gun.dice or self.stages[0].needs not in MEASURES:
            return None
        return max(sum(each.sides_of_each) for _, each in self.tries(read_dice(gun.dice_at(OPEN))))


@frozen(kw_only=True, slots=False, repr=False)
class Firing:
    """What a condition adds to the dice of its aircraft's guns."""

    plus: int = 0
    seat: str = ""
