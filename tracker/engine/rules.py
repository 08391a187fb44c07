"""A rulebook with its switches chosen, what it says is true of a state, and loading one."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar

from attrs import evolve

from tracker.engine.status import FIRED, Status
from tracker.model import limits
from tracker.model.altitude import altitude_name
from tracker.model.dice import read_dice
from tracker.model.errors import Refusal
from tracker.model.patches import OwnClasses
from tracker.model.state import PILOT_SEATS, Aircraft, Crewman, Gun, Sheet, State
from tracker.model.structure import Fault, strictly, structure
from tracker.model.text import clean, listing, match_name, quoted, whole_number
from tracker.rulebook.attacks import Attack
from tracker.rulebook.campaign import CampaignRules
from tracker.rulebook.games import part_of
from tracker.rulebook.schema import Rulebook, Switch, find_hazards
from tracker.rulebook.secrecy import Secrecy
from tracker.rulebook.tables import VERBS


@cache
def _attacks_for_format_1() -> dict[str, Attack]:
    """A game saved before there were guns has none of its own."""
    from tracker.rulebook.library import shared

    return shared("attacks", Attack)


@cache
def stand_in_campaign() -> CampaignRules:
    from tracker.rulebook.library import shipped_campaign

    return shipped_campaign()


class Rules:
    first_turn: ClassVar[int] = 1
    own: ClassVar[OwnClasses] = OwnClasses()
    needs_sheets: ClassVar[bool] = True
    """A type of aircraft with no boxes is a fault in its rules file."""
    unread: ClassVar[tuple[str, ...]] = ()
    """The words of a scenario that its own procedure takes the place of."""
    card_table: ClassVar[str] = ""
    """The table of its event cards, whose rows read "Name: what it says"."""
    score_for_a_kill: ClassVar[str] = ""
    score_for_a_loss: ClassVar[str] = ""
    """The parts of its `scores` that a kill adds to and a loss takes from."""

    def __init__(self, book: Rulebook, switches: dict[str, str]) -> None:
        self.book, self.switches = book, switches
        self.status, self.secrecy = Status(book, switches), Secrecy(book)
        self._out_of_play = frozenset(name for name, rule in book.conditions.items() if rule.out_of_play)

    @classmethod
    def find_faults(cls, book: Rulebook) -> Iterator[Fault]:
        if book.settings:
            yield Fault(("settings",), "are not read by this game. Take them out.")

    @classmethod
    def advice(cls, book: Rulebook, condition: str) -> tuple[str, ...]:
        """A condition's reminders, with the figures in force."""
        return book.conditions[condition].advice

    def mark_boxes(self, aircraft: Aircraft, mark: str) -> int:
        return self.book.marks[mark].needed_by(aircraft.sheet.role)

    def truths(self, state: State, aircraft: Aircraft) -> frozenset[str]:
        return self.status.truths(aircraft, state.turn)

    def flags(self, state: State, aircraft: Aircraft) -> list[str]:
        """The conditions that the JSON lists."""
        return sorted(name for name, rule in self.status.conditions(aircraft, state.turn).items() if rule.listed)

    def in_play(self, state: State, aircraft: Aircraft) -> bool:
        return self._out_of_play.isdisjoint(self.status.truths(aircraft, state.turn))

    def is_flying(self, state: State, aircraft: Aircraft) -> bool:
        return not aircraft.sheet.is_ground and self.is_active(state, aircraft)

    def is_active(self, state: State, aircraft: Aircraft) -> bool:
        """An aircraft that is flying, or a ground stand that still stands."""
        return "lost" not in aircraft.conditions and self.in_play(state, aircraft)

    def flying(self, state: State) -> list[Aircraft]:
        return [each for each in state.roster if self.is_flying(state, each)]

    def acts(self, state: State, aircraft: Aircraft, condition: str) -> bool:
        """Whether the condition holds and makes its rolls."""
        truths = self.truths(state, aircraft)
        if condition not in truths or aircraft.sheet.is_ground or not self.in_play(state, aircraft):
            return False
        return "lost" not in truths or self.book.conditions[condition].on_wrecks

    @cached_property
    def hazards(self) -> list[str]:
        return find_hazards(self.book)

    @cached_property
    def scoring_guards(self) -> frozenset[str]:
        """What points depend on, and so what an event has to note of its aircraft."""
        named = {name for points in self.book.points.values() for name in points.tested}
        return frozenset({*named, "aborting", "lost"} if self.book.points else ())

    def hazards_on(self, state: State, aircraft: Aircraft) -> list[str]:
        return [name for name in self.hazards if self.acts(state, aircraft, name)]

    def tone_of(self, condition: str) -> str:
        rule = self.book.conditions[condition]
        if rule.tone:
            return rule.tone
        if rule.out_of_play:
            return "dim"
        return "bad" if condition in self.hazards else "warn"

    def counter_left(self, state: State, aircraft: Aircraft, name: str) -> int:
        """Of a side's counter, an aircraft that is out of the game has only the count at which it left."""
        if (spent := state.side_spent.get(aircraft.side, {}).get(name)) is not None:
            return self.book.counters_of(aircraft).get(name, 0) - spent
        return self.status.left(aircraft, name)

    def owing(self, state: State) -> list[int]:
        return sorted({number for number, name in state.owed if self.acts(state, state.aircraft[number], name)})

    def sheet_of(self, state: State, type_name: str) -> Sheet:
        return self.types(state)[type_name]

    def types(self, state: State) -> dict[str, Sheet]:
        """The rulebook's, with the referee's own figures, and then the types that he has made."""
        return self.book.aircraft | state.sheets

    def require_in_play(self, state: State, aircraft: Aircraft) -> None:
        for name, rule in self.status.conditions(aircraft, state.turn).items():
            if rule.out_of_play:
                raise Refusal(f"{aircraft.number} is not in play ({rule.text or name}).")

    def require_target(self, state: State, aircraft: Aircraft) -> None:
        self.require_in_play(state, aircraft)
        if "lost" in aircraft.conditions:
            raise Refusal(f"{aircraft.number} is lost already, and takes no more hits.")

    def require_aircraft(self, aircraft: Aircraft) -> None:
        if aircraft.sheet.is_ground:
            raise Refusal(f"{aircraft.number} is a ground stand, not an aircraft.")

    def why_not_attacking(self, state: State, aircraft: Aircraft) -> str:
        if aircraft.sheet.role == "target":
            return "a target has no guns"
        for name, rule in self.status.conditions(aircraft, state.turn).items():
            if rule.out_of_play or name == "lost":
                return rule.text or name
        guns = self.book.guns_of(aircraft).items()
        reasons = [self.status.why_silent(aircraft, state.turn, name, gun) for name, gun in guns]
        return f"its guns are silent ({', '.join(dict.fromkeys(reasons))})" if reasons and all(reasons) else ""

    def guns_of(self, aircraft: Aircraft) -> Mapping[str, Gun]:
        """A gun that rolls as many dice as a rating has them counted out."""
        guns = self.book.guns_of(aircraft)
        for gun in guns.values():
            if gun.rating:
                return {
                    name: _with_rated_dice(it, aircraft) if it.rating and it.dice else it for name, it in guns.items()
                }
        return guns

    def gunner(self, state: State, number: int | None, gun: str) -> str:
        """The id of the man whose gun that is, or else of whoever flies the aircraft. Nothing, if it has no crew."""
        aircraft = state.aircraft.get(number or 0)
        if aircraft is None or not aircraft.crew:
            return ""
        seat = (self.book.guns_of(aircraft).get(gun) or Gun()).seat
        pilots = sorted(
            (man for man in aircraft.crew if man.seat in PILOT_SEATS), key=lambda man: aircraft.state_of(man) != "ok"
        )
        men = (*(man for man in aircraft.crew if man.seat == seat), *pilots, *aircraft.crew)
        return state.airman_id(aircraft, men[0])

    @property
    def campaign(self) -> CampaignRules:
        """A game whose rules have none, such as one that is older than campaigns, goes by the stand-ins."""
        return self.book.campaign or stand_in_campaign()

    @property
    def has_stand_in_campaign(self) -> bool:
        return self.campaign == stand_in_campaign()

    def attack_named(self, name: str) -> Attack | None:
        return (self.book.attacks or _attacks_for_format_1()).get(name)

    def can_be_harmed(self, aircraft: Aircraft) -> bool:
        """Whether the rest of an attack on it is still to be rolled."""
        return "lost" not in aircraft.conditions

    def reach_of(self, gun: Gun) -> int | None:
        if gun.reach:
            return gun.reach
        attack = self.attack_named(gun.attack)
        return attack.reach(gun) if attack else None

    def dice_text(self, gun: Gun) -> str:
        """What it fires, in words. Nothing, if each burst has to be given its dice."""
        if (attack := self.attack_named(gun.attack)) and attack.is_only_draws:
            return "cards"
        if isinstance(gun.dice, dict):
            return ", ".join(f"{dice} at {band}" for band, dice in gun.dice.items())
        return gun.dice

    def why_silent(self, state: State, aircraft: Aircraft, gun: str) -> str:
        """Why that gun cannot fire now, or nothing."""
        if aircraft.sheet.role == "target" or not self.is_active(state, aircraft):
            return self.why_not_attacking(state, aircraft)
        reason = self.status.why_silent(aircraft, state.turn, gun, self.book.guns_of(aircraft).get(gun) or Gun())
        return reason or (FIRED if aircraft.fired.get(gun) == state.turn else "")

    def keepers(self, state: State, key: str) -> Collection[int]:
        """The aircraft whose players may see a secret."""
        return ()

    def enlist(self, state: State, number: int, type_name: str, sheet: Sheet, group: str = "") -> Aircraft:
        """A new aircraft, as it joins the game now."""
        crew = tuple(Crewman(seat) for seat in sheet.crew)
        side = self.book.side_of(type_name)
        return Aircraft(number=number, type=type_name, sheet=sheet, group=group, side=side, crew=crew)

    def margin(self, state: State) -> tuple[list[Aircraft], int, str] | None:
        """In a game that is lost by losses: the aircraft that count, how many can be spared, and the goal at stake."""
        return None

    def may_reenter(self, aircraft: Aircraft) -> bool:
        """Whether the scenario lets its player ask for a fresh one."""
        return self.book.victory.reenter and "lost" in aircraft.conditions and not aircraft.sheet.is_ground

    @property
    def needed_units(self) -> Collection[str]:
        """Those that its roster has to name, even if they have no aircraft."""
        return ()

    def unit_of(self, aircraft: Aircraft) -> str:
        """Its group, as a roster would have to give it."""
        return aircraft.group

    def sequel_aircraft(self, state: State) -> list[Aircraft] | None:
        """Those that a later game can start with. None in a game that has no sequel."""
        return None

    def scores(self, aircraft: Aircraft) -> dict[str, int]:
        """The parts of its score, in a game that keeps one. Each change to them is an event."""
        return {}

    def idle_scores(self, state: State) -> list[str]:
        """The parts of a score that this game is not played for, and that nobody has."""
        return []

    def altitude_name(self, altitude: int) -> str:
        return altitude_name(altitude)

    def is_over(self, state: State) -> bool:
        """No more play is allowed."""
        return state.ended is not None

    def require_not_over(self, state: State) -> None:
        if self.is_over(state):
            raise Refusal("The game is over. Undo its end to play on.", plain="The game is over.")

    def winners(self, state: State) -> list[Any]:
        return []

    def verdict(self, state: State) -> str:
        return ""

    def whose_go(self, state: State) -> int | None:
        return None

    def line_up(self, state: State) -> list[Aircraft]:
        return state.roster


def _with_rated_dice(gun: Gun, aircraft: Aircraft) -> Gun:
    """With a rating below 1 it is silent, and shows one die."""
    count = max(aircraft.rating(gun.rating, gun.seat), 1)

    def rated(dice: str) -> str:
        return str(read_dice(dice)._replace(number=count))

    if isinstance(gun.dice, dict):
        return evolve(gun, dice={band: rated(dice) for band, dice in gun.dice.items()})
    return evolve(gun, dice=rated(gun.dice))


def rules_class(book: Rulebook) -> type[Rules]:
    kind: type[Rules] = part_of(book.procedure, "rules")
    return kind


def read_rules(path: Path) -> Rulebook:
    """A checked rulebook, or a refusal that lists every fault."""
    from tracker.rulebook.library import read_document

    faults: list[Fault] = []
    book = checked(read_document(path, faults), faults)
    refuse_faults(path, faults)
    return book


def refuse_faults(path: Path, faults: list[Fault]) -> None:
    from tracker.rulebook.faults import describe_fault

    if faults:
        lines = dict.fromkeys(clean(describe_fault(path, fault)) for fault in faults[: limits.FAULTS_REPORTED])
        more = "\n…and more." if len(faults) > limits.FAULTS_REPORTED else ""
        raise Refusal("\n".join(lines) + more)


def checked(document: dict[str, Any], faults: list[Fault]) -> Rulebook:
    """As much of a whole document as can be read. Its faults are added to `faults`."""
    from tracker.rulebook.checks import find_faults
    from tracker.rulebook.scenario_checks import unread_faults

    book = structure(Rulebook, document, faults)
    assert book is not None, "a document is always a table"
    kind, misread = rules_class(book), {fault.where for fault in faults}
    # A value that could not be read is missing from the book. That is not a second fault.
    misread |= {where[:-1] for where in misread if where and where[-1] in (*VERBS, "text")}
    calls = part_of(book.procedure, "procedure").calls
    found = (*find_faults(book, calls, sheets=kind.needs_sheets), *kind.find_faults(book))
    faults += [fault for fault in found if not (fault.is_omission and fault.where in misread)]
    faults += unread_faults(book, kind.unread)
    return book


def saved_rules(document: dict[str, Any], switches: dict[str, str]) -> Rules:
    """The rules in a game file, which were checked when the game began."""
    book = strictly(Rulebook, document)
    return rules_class(book)(book, switches)


def choose_switches(book: Rulebook, chosen: Mapping[str, str]) -> dict[str, str]:
    switches = {name: default_of(switch) for name, switch in book.switches.items()}
    for word, text in chosen.items():
        name, value = match_name(word, "switch", book.switches), text.strip().lower()
        switch, number = book.switches[name], whole_number(value)
        if switch.range and number is not None and switch.range[0] <= number <= switch.range[1]:
            switches[name] = str(number)
        elif value in switch.values:
            switches[name] = value
        else:
            allowed = "a number from {} to {}".format(*switch.range) if switch.range else listing(switch.values, "or")
            raise Refusal(f"The switch {name} can be {allowed}, not {quoted(text)}.")
    return switches


def default_of(switch: Switch) -> str:
    return switch.values[0] if switch.values else str(switch.default)
