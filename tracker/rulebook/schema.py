"""The vocabulary of a rules file, and what follows from it, such as which conditions can be fatal.

docs/vocabulary.md describes each key.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, Literal, TypeVar, cast

from attrs import evolve, field, frozen

from tracker.model.state import FRONT, Aircraft, Gun, Sheet
from tracker.model.structure import strictly
from tracker.model.text import Exact, counted, sentence_case, spelt_as
from tracker.rulebook.attacks import FLAK, Attack, Firing
from tracker.rulebook.campaign import CampaignRules
from tracker.rulebook.handout import Figures, Handout
from tracker.rulebook.scenario import Deed, Points, Side, TurnRoll, Unit, Victory
from tracker.rulebook.tables import Deck, Effect, Guard, Table, Worded

T = TypeVar("T")
RULES_FORMAT = 1
ROLES = ("fighter", "bomber")
AIRCRAFT_TRUTHS = (
    "single-engine",
    "engine-out",
    "three-engines-left",
    "two-engines-left",
    "down-to-one-engine",
    "all-engines-out",
    "no-living-pilot",
    "no-working-pilot",
    "two-living-pilots",
    "two-working-pilots",
    "lowest-level",
    "altitude=ceiling",
)
MOMENT_TRUTHS = ("gunfire", "high-band", "at-glide-floor")
"""Known only while an effect is being applied, so a condition's `when` cannot name them."""
TRACK_STATES = {"parts": ("-damaged", "-destroyed"), "counters": ("-empty",)}
"""The endings that make a guard of a part's or a counter's name."""
COUNTS = ("man", "gun", "casualty", "engine", "engine-out", "hit")
"""What `each` can count, besides marks, counters and parts, whose names come first, and ratings, which come last."""


@frozen(kw_only=True, slots=False, repr=False)
class Mark:
    """Damage that is counted, and takes effect once there is enough of it."""

    text: str = ""
    needs: int | dict[str, int] = 1
    gives: tuple[str, ...] = ()
    then: tuple[Effect, ...] = ()
    ruling: str = ""

    def needed_by(self, role: str) -> int:
        return self.needs if isinstance(self.needs, int) else self.needs.get(role, 1)


@frozen(kw_only=True, slots=False, repr=False)
class Track(Worded):
    """A row of boxes on a sheet: a counter that runs down, or a named part. It takes effect when all are crossed."""

    text: str = ""
    boxes: int | dict[str, int] = 0
    gives: tuple[str, ...] = ()
    then: tuple[Effect, ...] = ()
    ruling: str = ""

    def boxes_for(self, role: str) -> int:
        return self.boxes if isinstance(self.boxes, int) else self.boxes.get(role, 0)

    def left_text(self, name: str, left: int, full: int) -> str:
        return f"{self.wording(name)} {left} of {full} left" if left else f"no {self.wording(name)} left"

    def hits_text(self, name: str, hits: int, boxes: int) -> str:
        return f"{self.wording(name)} {hits}/{boxes}" if hits < boxes else f"{self.wording(name)} destroyed"


@frozen(kw_only=True, slots=False, repr=False)
class CounterRule(Track):
    of: Literal["aircraft", "side"] = "aircraft"


@frozen(kw_only=True, slots=False, repr=False)
class Rating(Worded):
    """A whole number on a type, an aircraft or an airman. It is 0 unless given."""

    text: str = ""
    firing: bool = False
    """It is added to each firing die."""
    ruling: str = ""


@frozen(kw_only=True, slots=False, repr=False)
class EveryRoll:
    """A modifier that a condition puts on all of an aircraft's totals."""

    plus: int = 0
    at_least: int | None = None
    ends_on: int | None = None
    """A die that shows this face ends the condition, and its roll is not modified."""


@frozen(kw_only=True, slots=False, repr=False)
class ConditionRule:
    text: str = ""
    ended: str | None = None
    advice: tuple[str, ...] = ()
    symbol: str = ""
    tone: Literal["good", "warn", "bad", "dim"] | None = None
    hazard: bool | None = None
    marker: str = ""
    ruling: str = ""
    listed: bool = True
    by_hand: bool = True
    secret: bool = False
    when: tuple[Guard, ...] = ()
    gives: tuple[str, ...] = ()
    part_of: str = ""
    speed: int | Literal["half", "by-engines"] | None = None
    silences: tuple[str, ...] = ()
    firing: Firing | None = None
    every_roll: EveryRoll | None = None
    roll_penalty: int = 0
    out_of_play: bool = False
    on_wrecks: bool = False
    then: tuple[Effect, ...] = ()
    start_of_turn: tuple[Effect, ...] = ()
    after_move: tuple[Effect, ...] = ()
    end_of_turn: tuple[Effect, ...] = ()

    def wording(self, name: str) -> str:
        """The condition as it is shown. Empty for one that only works behind the scenes."""
        return self.text or (name if self.listed else "")

    @property
    def roll_modifier(self) -> EveryRoll | None:
        """`roll_penalty` is format 1's way to write one kind of `every_roll`."""
        if self.roll_penalty:
            return EveryRoll(plus=-self.roll_penalty, at_least=1, ends_on=6)
        return self.every_roll


@frozen(kw_only=True, slots=False, repr=False)
class Switch:
    """A ruling chosen when a game starts: one of `values`, the first by default, or a number in `range`."""

    text: str = ""
    values: tuple[str, ...] = ()
    range: tuple[int, int] | None = None
    default: int = 0


@frozen(kw_only=True, slots=False, repr=False)
class Crashes:
    table: str
    """Rolled for each hex of a slide."""
    into: str
    """Rolled for a target that is crashed into."""
    control: str
    """The condition of a controlled landing, which the table's rows can count and end."""
    gives: str
    """The condition of anything that has crashed."""
    landing_gives: str
    """That of one which has come to the end of its slide."""


@frozen(kw_only=True, slots=False, repr=False)
class Rulebook:
    format: int = RULES_FORMAT
    title: str = ""
    source: str = ""
    procedure: str = "hex"
    critical: str = ""
    exit_gives: str = ""
    bombing_gives: str = ""
    bombing_table: str = ""
    enters_gives: str = ""
    glide_floor: int = 0
    secret_damage: bool = False
    keep_roster: bool = False
    sequel_roster: bool = False
    """In a game that flies on from another, the roster's other sides join the aircraft that are carried on."""
    kept_figures: bool = True
    """The figures that a referee keeps on his own computer replace its stand-ins."""
    rulings: dict[str, str] = field(factory=dict)
    switches: dict[str, Switch] = field(factory=dict)
    aircraft: dict[str, Sheet] = field(factory=dict)
    roster: dict[str, Unit] = field(factory=dict)
    sides: dict[str, Side] = field(factory=dict)
    points: dict[str, Points] = field(factory=dict)
    victory: Victory = field(factory=Victory)
    each_turn: dict[str, TurnRoll] = field(factory=dict)
    marks: dict[str, Mark] = field(factory=dict)
    counters: dict[str, CounterRule] = field(factory=dict)
    parts: dict[str, Track] = field(factory=dict)
    ratings: dict[str, Rating] = field(factory=dict)
    conditions: dict[str, ConditionRule] = field(factory=dict)
    tables: dict[str, Table] = field(factory=dict)
    decks: dict[str, Deck] = field(factory=dict)
    attacks: dict[str, Attack] = field(factory=dict)
    crashes: Crashes | None = None
    campaign: CampaignRules | None = None
    handout: Handout = field(factory=Handout)
    settings: dict[str, Any] = field(factory=dict)
    """The procedure's own numbers, which it reads and checks itself."""

    @cached_property
    def sources(self) -> dict[str, Table | Deck]:
        """The tables and the decks, which share their names: whatever gives a result by chance."""
        return {**self.tables, **self.decks}

    @cached_property
    def side_counters(self) -> list[str]:
        return [name for name, counter in self.counters.items() if counter.of == "side"]

    @cached_property
    def marks_in_use(self) -> dict[str, Mark]:
        """The marks that some row or card can give."""
        given = {effect.add for source in self.sources.values() for effect in source.effects()}
        return {name: mark for name, mark in self.marks.items() if name in given}

    @cached_property
    def loose_tables(self) -> list[str]:
        """The tables that no effect rolls on, in a game whose procedure rolls none of its own."""
        rolled = {self.critical_table, self.bombing_table, *(effect.roll for effect in self.all_effects())}
        rolled |= {each.table for each in self.each_turn.values()}
        rolled |= {self.crashes.table, self.crashes.into} if self.crashes else set()
        return [] if self.settings else [name for name in self.tables if name not in rolled]

    def all_effects(self) -> Iterator[Effect]:
        for source in self.sources.values():
            yield from source.effects()
        for attack in self.attacks.values():
            yield from attack.effects()
        for mark in self.marks.values():
            yield from mark.then
        for track in (*self.counters.values(), *self.parts.values()):
            yield from track.then
        for rule in self.conditions.values():
            yield from (*rule.then, *each_turn(rule))

    def settings_as(self, kind: type[T]) -> T:
        """The settings in the procedure's own class. They are read once."""
        if kind not in self._read_settings:
            self._read_settings[kind] = strictly(kind, self.settings)
        return cast(T, self._read_settings[kind])

    @cached_property
    def _read_settings(self) -> dict[type, object]:
        return {}

    @property
    def figures(self) -> Figures:
        return Figures({name: switch.values for name, switch in self.switches.items()}, self.settings)

    def table_title(self, name: str) -> str:
        """Of a deck too."""
        if deck := self.decks.get(name):
            return f"{sentence_case(deck.title) or name} ({counted(deck.size, 'card')})"
        table = self.tables[name]
        reading = {"total": "", "in-order": ", as two digits", "lower-first": ", lower digit first"}[table.read]
        return f"{table.title.removesuffix(f' ({table.dice})') or name} ({table.dice}{reading})"

    @cached_property
    def is_scored(self) -> bool:
        return bool(self.points or self.victory.needs or self.victory.otherwise)

    def worth(self, deed: Deed, truths: Iterable[str]) -> Exact:
        """The points for that deed, when it happens to an aircraft of which those things are true."""
        true = set(truths)
        return sum(each.exact_worth for each in self.points.values() if each.for_ == deed and each.holds_in(true))

    @property
    def side_names(self) -> list[str]:
        """Those that its roster and its sides name, each in its first spelling."""
        named = [*(unit.side or self.side_of(unit.type) for unit in self.roster.values()), *self.sides]
        return list(dict.fromkeys(spelt_as(side, [*self.sides, *named]) for side in named if side))

    def stands_of(self, group: str) -> list[int]:
        """In the roster, where a group may be written as several units."""
        return sorted(
            each for name, unit in self.roster.items() if unit.group_as(name) == group for each in unit.stands
        )

    def side_of(self, type_name: str) -> str:
        return next((name for name, side in self.sides.items() if type_name in side.types), "")

    def turn_of_entry(self, aircraft: Aircraft) -> int | None:
        """Of a reinforcement that is still waiting."""
        waiting = aircraft.conditions.get(self.enters_gives)
        return waiting.until + 1 if waiting and waiting.until else None

    def is_free_for_a_type(self, name: str) -> bool:
        """Whether a type can have this name. A guard can test a type, so the name must mean nothing else."""
        things = (self.aircraft, self.marks, self.conditions, self.counters, self.parts)
        states = [track + state for track in (*self.counters, *self.parts) for state in chain(*TRACK_STATES.values())]
        return all(name not in names for names in (*things, states, ROLES, AIRCRAFT_TRUTHS, MOMENT_TRUTHS))

    def counts_a_rating(self, name: str) -> bool:
        """Whether `each = name` means a rating."""
        others = (self.marks, self.counters, self.parts, COUNTS)
        return name in self.ratings and all(name not in names for names in others)

    def guns_of(self, aircraft: Aircraft) -> Mapping[str, Gun]:
        sheet, known = aircraft.sheet, self._fitted_guns.get(aircraft.number)
        if not (known and known[0] is sheet and known[1] == aircraft.type):
            known = sheet, aircraft.type, fitted_guns(sheet, self.aircraft.get(aircraft.type, sheet))
            self._fitted_guns[aircraft.number] = known
        return known[2]

    @cached_property
    def _fitted_guns(self) -> dict[int, tuple[Sheet, str, dict[str, Gun]]]:
        """By stand, the guns of its latest sheet and type."""
        return {}

    def counters_of(self, aircraft: Aircraft) -> dict[str, int]:
        """How much of each counter an aircraft begins with."""
        return self._fitted("counters", aircraft)

    def parts_of(self, aircraft: Aircraft) -> dict[str, int]:
        """The boxes of each part that an aircraft has."""
        return self._fitted("parts", aircraft)

    def _fitted(self, section: str, aircraft: Aircraft) -> dict[str, int]:
        tracks: dict[str, Track] = getattr(self, section)
        if not tracks:
            return {}
        # A sheet kept from another game may lack these tracks, so the type's own figures fill in.
        sheet = aircraft.sheet
        own = getattr(self.aircraft.get(aircraft.type, sheet), section) | getattr(sheet, section)
        boxes = {name: own.get(name, track.boxes_for(sheet.role)) for name, track in tracks.items()}
        return {name: count for name, count in boxes.items() if count}

    @cached_property
    def critical_table(self) -> str:
        """It may be a deck."""
        return self.critical or next(iter(self.sources), "")

    @cached_property
    def critical_effect(self) -> Effect:
        name = self.critical_table
        return Effect(draw=name) if name in self.decks else Effect(roll=name)

    def results_of(self, name: str) -> list[tuple[str, str]]:
        """Each row's faces and text; or each card's count, as "x2", and text."""
        if name in self.decks:
            return [(f"x{card.count}", card.text) for card in self.decks[name].cards.values()]
        return [(faces, row.text) for faces, row in self.tables[name].rows.items()]


def usual_rating(ratings: Collection[str], sheet: Sheet) -> str:
    """The one that a bare number means for that type."""
    usual = FLAK if sheet.role == "battery" else "skill"
    return usual if usual in ratings else next(iter(ratings), usual)


_USUAL_NAMES = {"pilot": FRONT, "bombardier": "nose", "gunner": "rear"}


def fitted_guns(sheet: Sheet, stock: Sheet) -> dict[str, Gun]:
    """A sheet's guns, each with its seat, or with none on a stand that has no crew.

    A seat that is only listed in `gunners` has the guns of the `stock` type there, or else one with no dice.
    """
    guns = dict(sheet.guns)
    for seat in sheet.gunners:
        if all(gun.seat_as(name) != seat for name, gun in guns.items()):
            known = {name: gun for name, gun in stock.guns.items() if gun.seat_as(name) == seat}
            guns = guns | (known or {_USUAL_NAMES.get(seat, seat): Gun(seat=seat)}) | guns
    if not sheet.crew:
        return {name: evolve(gun, seat="") for name, gun in sheet.guns.items()}
    seated = {name: _seated(name, gun) for name, gun in guns.items()}
    return {name: gun for name, gun in seated.items() if gun.seat in sheet.crew}


@lru_cache(maxsize=256)
def _seated(name: str, gun: Gun) -> Gun:
    return evolve(gun, seat=gun.seat_as(name))


def drop_unmanned(base: dict[str, Any], own: dict[str, Any]) -> None:
    """A rules file that gives a shipped type its own `crew` or `gunners` inherits only the guns of those seats."""
    types = own.get("aircraft")
    for type_name, sheet in types.items() if isinstance(types, dict) else ():
        guns = base.get("aircraft", {}).get(type_name, {}).get("guns", {})
        for key in ("crew", "gunners"):
            if isinstance(sheet, dict) and isinstance(seats := sheet.get(key), list):
                for name in [name for name, gun in guns.items() if Gun(**gun).seat_as(name) not in seats]:
                    del guns[name]


def each_turn(rule: ConditionRule) -> tuple[Effect, ...]:
    return *rule.start_of_turn, *rule.after_move, *rule.end_of_turn


def reached(book: Rulebook, effects: Iterable[Effect]) -> Iterator[Effect]:
    """The effects, and all that they could lead to at once."""
    waiting, followed = list(effects), set[tuple[str, str]]()
    while waiting:
        yield (effect := waiting.pop())
        leads = {("source", effect.source), ("name", effect.add or effect.part or effect.counter)} - followed
        followed |= leads
        for kind, name in leads:
            if kind == "source" and name in book.sources:
                waiting += book.sources[name].effects()
            elif kind == "name":
                for section in (book.marks, book.conditions, book.parts, book.counters):
                    waiting += section[name].then if name in section else ()


def find_hazards(book: Rulebook) -> list[str]:
    return [name for name, rule in book.conditions.items() if _is_hazard(book, rule)]


def _is_hazard(book: Rulebook, rule: ConditionRule) -> bool:
    """Whether a condition can be fatal. One that follows from other damage, as a glide does, must say so."""
    if rule.hazard is not None:
        return rule.hazard
    return not (rule.when or rule.on_wrecks) and can_lose_the_aircraft(book, rule)


def can_lose_the_aircraft(book: Rulebook, rule: ConditionRule) -> bool:
    """By what the condition does each turn."""
    return any(not effect.on and _can_be_fatal(effect) for effect in reached(book, each_turn(rule)))


def _can_be_fatal(effect: Effect) -> bool:
    crosses_boxes = effect.hits is not None and not effect.part and not str(effect.hits).startswith("-")
    return crosses_boxes or effect.add == "lost"
