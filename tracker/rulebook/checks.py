"""Finding every fault in a rulebook."""

import re
from collections.abc import Collection
from itertools import islice

from tracker.model import limits
from tracker.model.sheet import Sheet
from tracker.model.structure import Fault, Where
from tracker.model.text import spans, suggestion
from tracker.rulebook.attack_checks import attack_faults, gun_faults
from tracker.rulebook.faults import Faults, bad_altitude, bad_dice, describe_fault, out_of_range, unknown
from tracker.rulebook.handout import handout_faults
from tracker.rulebook.schema import AIRCRAFT_TRUTHS, MOMENT_TRUTHS, ROLES, ConditionRule, Rulebook, Switch, Track
from tracker.rulebook.table_checks import EffectChecker, endless_tables, table_faults, track_guards

__all__ = ["Faults", "bad_altitude", "bad_dice", "describe_fault", "find_faults", "out_of_range", "unknown"]

SHEET_RANGES = {
    "boxes": (1, limits.BOXES),
    "speed": (0, limits.SPEED),
    "engines": (0, limits.ENGINES),
    "crew_boxes": (1, limits.CREW_BOXES),
}
_NAME = re.compile(r"[^\W_][\w.-]{0,39}")


def find_faults(book: Rulebook, calls: Collection[str], *, sheets: bool = True) -> list[Fault]:
    """A rulebook's faults. `calls`: what its procedure offers to the verb `call`. `sheets`: it uses boxes and crews."""
    return list(islice(_Checker(book, calls, sheets).faults(), limits.FAULTS_REPORTED * 2))


class _Checker:
    def __init__(self, book: Rulebook, calls: Collection[str], has_sheets: bool) -> None:
        self.book, self.has_sheets, self.check = book, has_sheets, EffectChecker(book, calls)

    def faults(self) -> Faults:
        book = self.book
        yield from self._names()
        yield from out_of_range(("glide_floor",), book.glide_floor, 0, limits.SPEED)
        yield from self._roster()
        yield from handout_faults(book.handout, book.figures)
        for name, switch in book.switches.items():
            yield from self._switch(("switches", name), switch)
        for name, sheet in book.aircraft.items():
            yield from self._sheet(("aircraft", name), sheet)
        yield from self._marks()
        for section in ("counters", "parts"):
            for name, track in getattr(book, section).items():
                yield from self._track(section, name, track)
        for name, rule in book.conditions.items():
            yield from self._condition(("conditions", name), rule)
        for name, attack in book.attacks.items():
            yield from attack_faults(self.check, name, attack)
        if not 1 <= len(book.tables) <= limits.TABLES:
            yield Fault((), f"has {len(book.tables)} tables. Give it 1 to {limits.TABLES}, like [tables.critical].")
            return
        if sum(len(table.rows) for table in book.tables.values()) > limits.ROWS_IN_ALL:
            yield Fault((), f"has more than the limit of {limits.ROWS_IN_ALL:,} rows in all. Split it.")
            return
        yield from unknown(("critical",), "table", book.critical_table, book.tables)
        for name, table in book.tables.items():
            yield from table_faults(self.check, name, table)
        for name, row in endless_tables(book).items():
            where = ("tables", name, "rows", row) if row else ("tables", name)
            yield Fault(where, "starts a chain that can never end. Let some row finish without another roll.")

    def _names(self) -> Faults:
        book = self.book
        taken = dict.fromkeys((*ROLES, *AIRCRAFT_TRUTHS, *MOMENT_TRUTHS), "the built-in facts")
        taken |= dict.fromkeys(track_guards(book), "the guards of the counters and parts")
        for part in ("aircraft", "marks", "conditions", "counters", "parts", "switches"):
            for name in getattr(book, part):
                if not _NAME.fullmatch(name) or name != name.lower() or name.isdigit():
                    yield Fault((part, name), "needs a name in lower case with no spaces, like 'fuel-leak'.")
                elif part != "switches" and taken.setdefault(name, part) != part:
                    yield Fault((part, name), f"has the same name as one of {taken[name]}. Rename it.")
        for name in ("lost", "removed"):
            if name not in book.conditions:
                yield Fault(("conditions", name), "is needed by every game. Do not drop it.")

    def _roster(self) -> Faults:
        seen: set[int] = set()
        for name, unit in self.book.roster.items():
            where = ("roster", name)
            yield from unknown(where, "type", unit.type, self.book.aircraft)
            if not unit.stands or not all(1 <= number <= limits.STAND_NUMBER for number in unit.stands):
                yield Fault(where, f'needs stand numbers from 1 to {limits.STAND_NUMBER}, like numbers = "11-16".')
            if twice := seen.intersection(unit.stands):
                yield Fault(where, f"uses stand {spans(twice)} again. Give each aircraft its own number.")
            seen.update(unit.stands)
            if unit.ceiling:
                yield from bad_altitude((*where, "ceiling"), unit.ceiling)

    def _switch(self, where: Where, switch: Switch) -> Faults:
        if bool(switch.values) == bool(switch.range):
            yield Fault(where, "needs either 'values' or 'range'. Give one of them.")
        elif switch.range:
            yield from out_of_range((*where, "default"), switch.default, *switch.range)

    def _sheet(self, where: Where, sheet: Sheet) -> Faults:
        others = [name for name in self.book.aircraft if name != where[-1]]
        if not (sheet.label or sheet.speed or sheet.crew):
            problem = "is a new type with no label, speed or crew. Give it those, or mend its name."
            yield Fault(where, f"{problem} {suggestion(str(where[-1]), others)}")
        for kind, section in (("counter", "counters"), ("part", "parts")):
            for name, boxes in getattr(sheet, section).items():
                yield from unknown(where, kind, name, getattr(self.book, section))
                yield from out_of_range((*where, section, name), boxes, 0, limits.BOXES)
        if not self.has_sheets:
            return
        yield from gun_faults(self.book, where, sheet)
        for figure, (low, high) in SHEET_RANGES.items():
            yield from out_of_range((*where, figure), getattr(sheet, figure), low, high)
        if len(set(sheet.crew)) < len(sheet.crew) or len(sheet.crew) > limits.SEATS:
            yield Fault((*where, "crew"), f"must name at most {limits.SEATS} seats, each once.")
        if any(not _NAME.fullmatch(seat) or seat != seat.lower() for seat in sheet.crew):
            yield Fault((*where, "crew"), "needs names in lower case with no spaces, like 'top-turret'.")

    def _marks(self) -> Faults:
        for name, mark in self.book.marks.items():
            where = ("marks", name)
            for role in mark.needs if isinstance(mark.needs, dict) else ():
                yield from unknown((*where, "needs"), "role", role, ROLES)
            for needed in {mark.needed_by(role) for role in ROLES}:
                yield from out_of_range((*where, "needs"), needed, 1, 20)
            for given in mark.gives:
                yield from self._given((*where, "gives"), given)
            yield from self.check.effects((*where, "then"), mark.then)

    def _track(self, section: str, name: str, track: Track) -> Faults:
        where = (section, name)
        for role in track.boxes if isinstance(track.boxes, dict) else ():
            yield from unknown((*where, "boxes"), "role", role, ROLES)
        for boxes in {track.boxes_for(role) for role in ROLES}:
            yield from out_of_range((*where, "boxes"), boxes, 0, limits.BOXES)
        if not track.boxes and not any(getattr(sheet, section).get(name) for sheet in self.book.aircraft.values()):
            yield Fault((*where, "boxes"), "is missing, so no aircraft has it. Add it, like boxes = 3.", True)
        for given in track.gives:
            yield from self._given((*where, "gives"), given)
        yield from self.check.effects((*where, "then"), track.then)

    def _given(self, where: Where, name: str) -> Faults:
        yield from unknown(where, "condition", name, self.book.conditions)
        if name in ("lost", "removed"):
            yield Fault(where, f"cannot give '{name}', which is for good. Write then = [{{ add = \"{name}\" }}].")

    def _condition(self, where: Where, rule: ConditionRule) -> Faults:
        for given in rule.gives:
            yield from self._given((*where, "gives"), given)
        if rule.part_of:
            yield from unknown((*where, "part_of"), "condition", rule.part_of, self.book.conditions)
        for at, guard in enumerate(rule.when):
            yield from self._given((*where, "when"), str(where[-1]))
            yield from self.check.guard((*where, "when", at), guard, lasting=True)
        if len(rule.symbol) > 1:
            yield Fault((*where, "symbol"), "must be a single character.")
        if isinstance(rule.speed, int):
            yield from out_of_range((*where, "speed"), rule.speed, 0, limits.SPEED)
        yield from out_of_range((*where, "roll_penalty"), rule.roll_penalty, 0, limits.DIE_SIDES)
        if rule.firing:
            yield from out_of_range((*where, "firing"), rule.firing.plus, -limits.MODIFIER, limits.MODIFIER)
        if rule.every_roll:
            yield from out_of_range((*where, "every_roll"), rule.every_roll.plus, -limits.MODIFIER, limits.MODIFIER)
        for moment in ("then", "start_of_turn", "after_move", "end_of_turn"):
            yield from self.check.effects((*where, moment), getattr(rule, moment))
