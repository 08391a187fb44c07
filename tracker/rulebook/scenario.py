"""The vocabulary of a scenario: its roster, what scores, how it is won, and the rolls that it makes each turn.

docs/scenarios.md describes each key.
"""

from fractions import Fraction
from typing import Any, Literal, NamedTuple

from attrs import field, frozen

from tracker.model import limits
from tracker.model.bands import read_spans
from tracker.model.text import Exact
from tracker.rulebook.tables import Guard

NO_STANDS = "none"
"""The `numbers` of a unit that has no aircraft. The raid's plans need every unit to be named."""

Deed = Literal["hit", "kill", "hit-taken", "loss", "exit", "survival"]


class RosterRow(NamedTuple):
    """One aircraft of a new game, from a rules file or a spreadsheet."""

    where: str
    number: int
    type: str
    name: str = ""
    group: str = ""
    player: str = ""
    boxes: int | None = None
    speed: int | None = None
    side: str = ""
    altitude: str = ""
    enters: int = 1
    ratings: dict[str, int] | None = None
    crew_ratings: dict[str, dict[str, int]] | None = None
    figures: dict[str, Any] | None = None
    crew_names: dict[str, str] | None = None


@frozen(kw_only=True, slots=False, repr=False)
class Unit:
    type: str
    numbers: str
    ceiling: str = ""
    group: str | None = None
    """If that is not its own name: another unit's, for a part of that group, or nothing."""
    side: str = ""
    player: str = ""
    altitude: str = ""
    enters: int = 1
    names: tuple[str, ...] = ()
    """In the order of its stands."""
    ratings: dict[str, int] = field(factory=dict)
    crew_ratings: dict[str, dict[str, int]] = field(factory=dict)
    """By seat."""
    crew_names: dict[str, tuple[str, ...]] = field(factory=dict)
    """By seat, in the order of its stands."""
    figures: dict[str, Any] = field(factory=dict)
    """Keys of a type, which these aircraft have in place of their type's."""

    @property
    def stands(self) -> list[int]:
        return read_spans(self.numbers, limits.AIRCRAFT)

    def group_as(self, name: str) -> str:
        return name if self.group is None else self.group

    def rows(self, name: str) -> list[RosterRow]:
        names = dict(zip(self.stands, self.names, strict=False))
        return [
            RosterRow(
                "",
                number,
                self.type,
                name=names.get(number, ""),
                group=self.group_as(name),
                player=self.player,
                side=self.side,
                altitude=self.altitude,
                enters=self.enters,
                ratings=self.ratings,
                crew_ratings=self.crew_ratings,
                figures=self.figures,
                crew_names={seat: each[at] for seat, each in self.crew_names.items() if each[at:]},
            )
            for at, number in enumerate(self.stands)
        ]


@frozen(kw_only=True, slots=False, repr=False)
class Side:
    types: tuple[str, ...] = ()
    """The types that join the side unless the roster says otherwise."""


@frozen(kw_only=True, slots=False, repr=False)
class Points(Guard):
    """The guard looks at the aircraft or ground stand that the deed happens to."""

    for_: Deed
    worth: int | float
    ruling: str = ""

    @property
    def exact_worth(self) -> Exact:
        return self.worth if isinstance(self.worth, int) else Fraction(str(self.worth))


@frozen(kw_only=True, slots=False, repr=False)
class Victory:
    turns: int = 0
    """The last turn, if there is one."""
    kills: Literal["credited", "shared"] = "credited"
    needs: dict[str, int] = field(factory=dict)
    """The points with which a side wins at once."""
    otherwise: str = ""
    """The side that wins at the end if none has."""
    reenter: bool = False
    """A player who is shot down may ask to come back. The referee can always bring him back."""
    ruling: str = ""

    def ends_after(self, turn: int) -> bool:
        return 0 < self.turns <= turn


@frozen(kw_only=True, slots=False, repr=False)
class TurnRoll(Guard):
    """A roll that the game makes for itself. Its `side` and its guard choose the aircraft."""

    table: str
    for_: Literal["group", "aircraft", "game"] = "group"
    side: str = ""
    ruling: str = ""
