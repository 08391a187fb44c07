"""The scenario: its numbers, as a rules file gives them under [settings], and what it keeps of its units."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from tracker.model import limits
from tracker.model.altitude import HIGHEST, read_altitude
from tracker.model.state import Aircraft, State
from tracker.model.structure import Fault, strictly, structure
from tracker.rulebook.scenario import Unit
from tracker.rulebook.schema import Rulebook

ROUTE = "route"
"""The key of that secret. A unit's plan is kept under its name."""


@frozen
class Wave:
    turn: int
    rows: tuple[int, int]


@frozen
class BomberGroup:
    lowest: str
    highest: str
    force: str = ""


@frozen
class Settings:
    last_entry_turn: int
    offset_die: int
    arrival_die: int
    arrives_on: int
    side_die: int
    right_up_to: int
    lowest_exit: str
    next_game: str
    waves: tuple[Wave, ...]
    bombers: dict[str, BomberGroup]


class Scenario:
    def __init__(self, book: Rulebook, switches: dict[str, str]) -> None:
        self.settings: Settings = strictly(Settings, book.settings)
        self.bombers = list(self.settings.bombers)
        self.units = _whole_units(book)
        self.flights = [unit for unit in self.units if unit not in self.settings.bombers]
        self.one_per_turn = switches.get("bomber-entry") == "one-per-turn"
        self.side_by_group = switches.get("side-roll") == "group"
        self.to_win = int(switches["bombers-to-win"])
        self.last_entry_turn = len(self.bombers) if self.one_per_turn else self.settings.last_entry_turn
        self.fighter_groups = len(self.settings.waves)
        self.ceilings = {name: read_altitude(unit.ceiling) for name, unit in book.roster.items() if unit.ceiling}

    def entry_altitudes(self, unit: str) -> range:
        group, ceiling = self.settings.bombers.get(unit), self.ceilings.get(unit, HIGHEST)
        if group is None:
            return range(1, ceiling + 1)
        return range(read_altitude(group.lowest), min(read_altitude(group.highest), ceiling) + 1)

    def useful_altitudes(self, unit: str) -> Sequence[int]:
        """Those of its entry altitudes at which bombers can enter too, or else the nearest to them."""
        allowed, bombers = (
            self.entry_altitudes(unit),
            {at for each in self.bombers for at in self.entry_altitudes(each)},
        )
        return [at for at in allowed if at in bombers] or allowed[-1:]


def _whole_units(book: Rulebook) -> dict[str, Unit]:
    """Those that get a plan. The rest are parts of them."""
    return {name: unit for name, unit in book.roster.items() if unit.group is None}


def find_faults(book: Rulebook) -> Iterator[Fault]:
    from tracker.rulebook.faults import bad_altitude, out_of_range, unknown

    faults: list[Fault] = []
    settings = structure(Settings, book.settings, faults, ("settings",))
    yield from faults
    for name in ("waiting", "exited", "through"):
        yield from unknown(("conditions",), "condition that the raid needs:", name, book.conditions)
    if not getattr(book.switches.get("bombers-to-win"), "range", None):
        yield Fault(("switches",), "must keep bombers-to-win, with its range.")
    if settings is None:
        return
    for die in ("offset_die", "arrival_die", "side_die"):
        yield from out_of_range(("settings", die), getattr(settings, die), 2, limits.DIE_SIDES)
    yield from out_of_range(("settings", "arrives_on"), settings.arrives_on, 1, settings.arrival_die)
    yield from out_of_range(("settings", "last_entry_turn"), settings.last_entry_turn, 1, 99)
    yield from bad_altitude(("settings", "lowest_exit"), settings.lowest_exit)
    units = _whole_units(book)
    for name, unit in book.roster.items():
        yield from unknown(("roster", name, "group"), "bomber group or flight", unit.group_as(name), units)
    flights = len(units.keys() - settings.bombers.keys())
    if not 1 <= len(settings.waves) <= flights:
        yield Fault(("settings", "waves"), f"must number from 1 to the {flights} flights in the roster.")
    for name, group in settings.bombers.items():
        where, ceiling = ("settings", "bombers", name), getattr(book.roster.get(name), "ceiling", "") or group.highest
        yield from unknown(where, "roster unit", name, units)
        unreadable = [fault for text in (group.lowest, group.highest, ceiling) for fault in bad_altitude(where, text)]
        yield from unreadable
        if not unreadable and read_altitude(group.lowest) > min(map(read_altitude, (group.highest, ceiling))):
            yield Fault(where, "has its lowest altitude above its highest or its ceiling. Lower it.")


@frozen
class Arrival:
    """Where a unit came onto the table: bombers so many hexes off centre, fighters in a band of hex rows."""

    side: str
    hexes: int | None = None
    rows: tuple[int, int] | None = None


@frozen
class Posting:
    unit: str = ""
    """The unit that it waits with."""
    entry: Arrival | None = None


@frozen
class Progress:
    planned: tuple[str, ...] = ()
    """The parts of the forms that are filled in. That much is no secret."""
    route: int | None = None
    """Once it is revealed."""
    waves_in: tuple[int, ...] = ()


def posting(aircraft: Aircraft) -> Posting:
    return aircraft.own or Posting()


def progress(state: State) -> Progress:
    return state.own or Progress()
