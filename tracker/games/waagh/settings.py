"""The game's numbers, as a rules file gives them under [settings]."""

from collections.abc import Iterator
from typing import Any

from attrs import evolve, frozen

from tracker.model.structure import Fault, Where, structure, unstructure
from tracker.rulebook.schema import Rulebook

NEEDED_CONDITIONS = (
    *("scrap", "grounded", "needs-repair", "refitting", "stalled", "restarting", "tangled", "guns-jammed"),
    *("engine-trouble", "diesel", "low-fuel", "out-of-shots", "turbo", "slow", "taking-off"),
)
_DICE_KEYS = ("dice", "inches", "shots")


@frozen
class PlaneGun:
    shots: int
    strength: int
    hits_on: tuple[int, ...]
    twin_linked: bool = False


@frozen
class Speed:
    inches: tuple[int, int]
    levels: dict[str, tuple[int, ...]]
    dice: str = ""


@frozen
class Klan:
    safe_landing: int = 0
    first_repair: int = 0
    shrugs_on: int = 0
    boost_on: int = 0
    boost_inches: str = "d6"
    throws_snakes: bool = False


@frozen
class Bolt:
    on: int
    strength: int


@frozen
class Pocket:
    on: int
    inches: str
    blast: Bolt | None = None


@frozen
class SnakeThrow:
    range: int
    dice: str
    eaten_on: int


@frozen
class MoveChange:
    condition: str
    dice: str
    sign: int


@frozen
class Settings:
    pilots: tuple[int, int]
    top_level: int
    repair_points: int
    armour: int
    save: int
    range: int
    strafe_on: int
    extra_shots: str
    slow_test: int
    restart_on: int
    ceilings: tuple[int, ...]
    spin_inches: str
    spin_climbs_up_to: int
    stall_inches: str
    failure_inches: str
    landing_dice: str
    cards_for_grounded: tuple[int, ...]
    wind: tuple[str, str, str, str, str, str]
    wind_inches: str
    loose_part_strength: int
    flame_strength: int
    spray_shots: str
    lightning: tuple[Bolt, ...]
    methane: tuple[Pocket, ...]
    snake: SnakeThrow
    cards: tuple[str, ...]
    move_changes: tuple[MoveChange, ...]
    guns: dict[str, PlaneGun]
    speeds: dict[str, Speed]
    klans: dict[str, Klan]
    # A game saved before one of these rulings lacks it, and plays on without: it would undo that game's past.
    landing_is_a_move: bool = False
    cloud_stops_climbs: bool = False
    cards_lapse: bool = False

    @property
    def failure_boxes(self) -> int:
        """The last forces a landing."""
        return len(self.ceilings) + 1

    def inches_for(self, condition: str) -> str:
        """What it does to a move, like -2d6, or nothing."""
        changes = (each for each in self.move_changes if each.condition == condition)
        return " ".join(f"{'+' if each.sign > 0 else '-'}{each.dice}" for each in changes)

    def klan(self, name: str) -> Klan:
        return evolve(self.klans["any"], **unstructure(self.klans.get(name, Klan())))


def find_faults(book: Rulebook) -> Iterator[Fault]:
    from tracker.rulebook.faults import unknown

    faults: list[Fault] = []
    settings = structure(Settings, book.settings, faults, ("settings",))
    yield from faults
    yield from _bad_values(("settings",), book.settings)
    needed: dict[str, tuple[Any, tuple[str, ...]]] = {
        "conditions": (book.conditions, NEEDED_CONDITIONS),
        "marks": (book.marks, ("engine-failure",)),
        "tables": (book.tables, ("events",)),
    }
    if settings:
        needed["guns"], needed["klans"] = (settings.guns, ("front", "rear")), (settings.klans, ("any",))
        needed["speeds"] = (settings.speeds, ("basic", "turbo", "slow"))
        for change in settings.move_changes:
            yield from unknown(("settings", "move_changes"), "condition", change.condition, book.conditions)
        if not (settings.lightning and settings.cards and all(gun.hits_on for gun in settings.guns.values())):
            yield Fault(("settings",), "need at least one step of lightning, one card, and a hits_on for each gun.")
    for part, (present, names) in needed.items():
        yield from (
            Fault((part, name), "is needed by this game. Do not drop it.") for name in names if name not in present
        )
    if book.critical_table in book.tables and len(book.tables[book.critical_table].row_names) < 2:
        yield Fault(("critical",), "must name a table with at least two results.")


def _bad_values(where: Where, value: Any) -> Iterator[Fault]:
    from tracker.rulebook.faults import bad_dice, out_of_range

    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _bad_values((*where, key), item)
    elif isinstance(value, str) and str(where[-1]).endswith(_DICE_KEYS):
        yield from bad_dice(where, value)
    elif isinstance(value, int):
        yield from out_of_range(where, value, -10, 100)
