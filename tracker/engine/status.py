"""What follows from an aircraft's engines, crew, marks and conditions. None of it is stored."""

from collections.abc import Mapping
from functools import lru_cache
from math import ceil
from operator import attrgetter

from tracker.model.altitude import HIGHEST
from tracker.model.state import PILOT_SEATS, Aircraft, Gun
from tracker.rulebook.attacks import ALL_GUNS, GUN_THAT_FIRED
from tracker.rulebook.schema import ConditionRule, Mark, Rulebook, Track
from tracker.rulebook.tables import Guard

JAMMED, FIRED = "jammed", "fired already this turn"
_DERIVED_FROM = attrgetter(
    "conditions", "marks", "crew", "engines_out", "spent", "part_hits", "altitude", "ceiling", "type", "sheet"
)
"""All of an aircraft that its truths depend on. Most changes, such as a box crossed, leave these alone."""
_REMEMBERED = 2_048
_Known = tuple[Aircraft, int, frozenset[str]]
"""An aircraft, the turn by which all its conditions have begun, and its truths from then on."""


class Status:
    def __init__(self, book: Rulebook, switches: dict[str, str]) -> None:
        self._book = book
        self._switches = {f"{name}={value}" for name, value in switches.items()}
        givers: dict[str, Mark | ConditionRule] = {**book.marks, **book.conditions}
        self._derivations = [(name, guard) for name, rule in book.conditions.items() for guard in rule.when]
        self._derivations += [(given, Guard(if_=name)) for name, rule in givers.items() for given in rule.gives]
        ends: dict[str, Track] = {f"{name}-empty": track for name, track in book.counters.items()}
        ends |= {f"{name}-destroyed": track for name, track in book.parts.items()}
        self._derivations += [(given, Guard(if_=name)) for name, track in ends.items() for given in track.gives]
        self.roll_modifiers = {name: rule.roll_modifier for name, rule in book.conditions.items() if rule.roll_modifier}
        self._known: dict[int, _Known] = {}
        """By the aircraft's `id`, which stays its own while it is held here."""
        self._latest: dict[int, _Known] = {}
        """By stand."""
        self._with_what_follows = lru_cache(maxsize=_REMEMBERED)(self._follow)
        self._conditions_in = lru_cache(maxsize=_REMEMBERED)(self._find_conditions)

    def truths(self, aircraft: Aircraft, turn: int) -> frozenset[str]:
        """Every name that a guard would find true."""
        known = self._known.get(id(aircraft))
        if known and turn >= known[1]:
            return known[2]
        like = self._latest.get(aircraft.number)
        if like and turn >= like[1] and _DERIVED_FROM(like[0]) == _DERIVED_FROM(aircraft):
            known = aircraft, like[1], like[2]
        else:
            settled = max([each.begins for each in aircraft.conditions.values()], default=0)
            known = aircraft, settled, self._derive(aircraft, turn)
        if turn >= known[1]:
            if len(self._known) > _REMEMBERED:
                self._known = {}
            self._known[id(aircraft)] = self._latest[aircraft.number] = known
        return known[2]

    def _derive(self, aircraft: Aircraft, turn: int) -> frozenset[str]:
        role, stored = aircraft.sheet.role, aircraft.conditions
        if "lost" in stored:
            turn = stored["lost"].since
        true = self._switches | _built_in(aircraft) | self._tracks(aircraft)
        true.update([name for name, condition in stored.items() if condition.begins <= turn])
        marks = self._book.marks
        true.update([name for name, n in aircraft.marks.items() if name in marks and n >= marks[name].needed_by(role)])
        return self._with_what_follows(frozenset(true))

    def _follow(self, given: frozenset[str]) -> frozenset[str]:
        true, size = set(given), 0
        while size != len(true):
            size = len(true)
            for name, guard in self._derivations:
                if guard.holds_in(true):
                    true.add(name)
        return frozenset(true)

    def _tracks(self, aircraft: Aircraft) -> set[str]:
        """A counter's or a part's own name is true while there is something left of it."""
        true = set()
        for name in self._book.counters_of(aircraft):
            true.add(name if self.left(aircraft, name) else f"{name}-empty")
        for name, boxes in self._book.parts_of(aircraft).items():
            hits = aircraft.part_hits.get(name, 0)
            true.add(name if hits < boxes else f"{name}-destroyed")
            if hits:
                true.add(f"{name}-damaged")
        return true

    def left(self, aircraft: Aircraft, counter: str) -> int:
        return max(self._book.counters_of(aircraft).get(counter, 0) - aircraft.spent.get(counter, 0), 0)

    def conditions(self, aircraft: Aircraft, turn: int) -> Mapping[str, ConditionRule]:
        return self._conditions_in(self.truths(aircraft, turn))

    def _find_conditions(self, truths: frozenset[str]) -> Mapping[str, ConditionRule]:
        return {name: rule for name, rule in self._book.conditions.items() if name in truths}

    def powered_speed(self, aircraft: Aircraft, turn: int) -> int:
        """With no engine left, the speed that it had on its last one."""
        sheet, speed = aircraft.sheet, aircraft.sheet.speed
        for rule in self.conditions(aircraft, turn).values():
            if rule.speed == "half":
                speed = ceil(speed / 2)
            elif rule.speed == "by-engines":
                speed = ceil(speed * max(aircraft.engines_running, 1) / max(sheet.engines, 1))
            elif rule.speed is not None:
                speed = min(speed, rule.speed)
        return speed

    def speed(self, aircraft: Aircraft, turn: int) -> int:
        return max(self.powered_speed(aircraft, turn) - aircraft.speed_lost, 0)

    def why_silent(self, aircraft: Aircraft, turn: int, name: str, gun: Gun) -> str:
        """What is wrong with a gun or its man. Having fired is not that."""
        for man in aircraft.crew:
            if man.seat == gun.seat and aircraft.state_of(man) != "ok":
                return f"{'its gunner' if man.seat in (name, 'gunner') else man.seat} {aircraft.state_of(man)}"
        for condition, rule in self.conditions(aircraft, turn).items():
            if rule.silences and not {ALL_GUNS, name, gun.seat}.isdisjoint(rule.silences):
                return rule.text or condition
            if GUN_THAT_FIRED in rule.silences:
                held = aircraft.conditions.get(condition)
                if not (held and held.jams) or any(jam.stops(name, turn) for jam in held.jams):
                    return JAMMED
        if gun.rating and aircraft.rating(gun.rating, gun.seat) < 1:
            return f"no {gun.rating}"
        if gun.ammunition in self._book.counters and not self.left(aircraft, gun.ammunition):
            return f"no {self._book.counters[gun.ammunition].wording(gun.ammunition)} left"
        return ""

    def gun_seats(self, aircraft: Aircraft, turn: int, *, silent: bool) -> list[str]:
        """The seat of each gun that is silent, or of each that works."""
        guns = self._book.guns_of(aircraft).items()
        return [gun.seat for name, gun in guns if bool(self.why_silent(aircraft, turn, name, gun)) == silent]


def _built_in(aircraft: Aircraft) -> set[str]:
    fitted, running, damaged = aircraft.sheet.engines, aircraft.engines_running, bool(aircraft.engines_out)
    pilots = [aircraft.state_of(man) for man in aircraft.crew if man.seat in PILOT_SEATS]
    living, working = len(pilots) - pilots.count("dead"), pilots.count("ok")
    truths = {
        aircraft.sheet.role: not aircraft.sheet.is_ground,
        aircraft.type: True,
        "single-engine": fitted == 1,
        "engine-out": damaged,
        "three-engines-left": damaged and running == 3,
        "two-engines-left": damaged and running == 2,
        "down-to-one-engine": fitted > 1 and running <= 1,
        "all-engines-out": damaged and running == 0,
        "no-living-pilot": pilots and not living,
        "no-working-pilot": pilots and not working,
        "two-living-pilots": living > 1,
        "two-working-pilots": working > 1,
        "altitude=ceiling": aircraft.altitude == (aircraft.ceiling or HIGHEST),
        "lowest-level": aircraft.altitude == 1,
    }
    return {name for name, holds in truths.items() if holds}
