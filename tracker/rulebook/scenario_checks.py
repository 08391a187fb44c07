"""The faults of a scenario: of its roster, points, victory and rolls each turn."""

from collections.abc import Callable, Collection

from tracker.model import limits
from tracker.model.state import Sheet
from tracker.model.structure import Fault, Where, structure, unstructure
from tracker.model.text import listing, quoted, spans, spelt_as
from tracker.rulebook.faults import Faults, bad_altitude, out_of_range, unknown
from tracker.rulebook.scenario import NO_STANDS, TurnRoll, Unit
from tracker.rulebook.schema import (
    ROLES,
    Rulebook,
)
from tracker.rulebook.tables import Guard


class ScenarioChecker:
    def __init__(
        self,
        book: Rulebook,
        guard_faults: Callable[[Where, Guard], Faults],
        sheet_faults: Callable[[Where, Sheet], Faults],
        *,
        has_sheets: bool,
    ) -> None:
        """A scenario's guards and figures are checked like those in the rest of the rulebook."""
        self._book, self._guard, self._sheet, self._has_sheets = book, guard_faults, sheet_faults, has_sheets

    def faults(self) -> Faults:
        yield from self._roster()
        yield from self._scoring()
        yield from self._turn_rolls()

    def _roster(self) -> Faults:
        seen: set[int] = set()
        for name, unit in self._book.roster.items():
            where = ("roster", name)
            yield from unknown((*where, "type"), "type", unit.type, self._book.aircraft)
            is_numbered = unit.stands and all(1 <= number <= limits.STAND_NUMBER for number in unit.stands)
            if not is_numbered and unit.numbers != NO_STANDS:
                yield Fault((*where, "numbers"), f'must be stands from 1 to {limits.STAND_NUMBER}, like "11-16".')
            elif len(unit.names) > len(unit.stands):
                yield Fault((*where, "names"), f"has more names than its {len(unit.stands)} aircraft. Take some out.")
            if twice := seen.intersection(unit.stands):
                yield Fault((*where, "numbers"), f"uses stand {spans(twice)} again. Give each aircraft its own number.")
            seen.update(unit.stands)
            yield from self._unit(where, unit)
        if len(seen) > limits.AIRCRAFT:
            yield Fault(("roster",), f"has more than {limits.AIRCRAFT:,} aircraft. Take some out.")

    def _unit(self, where: Where, unit: Unit) -> Faults:
        book, sheet = self._book, self._book.aircraft.get(unit.type)
        for key in ("ceiling", "altitude"):
            if text := getattr(unit, key):
                yield from bad_altitude((*where, key), text)
        labels = {"side": [unit.side], "player": [unit.player], "group": [unit.group_as(str(where[-1]))]}
        labels |= {
            "names": list(unit.names),
            "crew_names": [name for each in unit.crew_names.values() for name in each],
        }
        for key, texts in labels.items():
            if any(len(text) > limits.NAME_LENGTH for text in texts):
                yield Fault((*where, key), f"can have at most {limits.NAME_LENGTH} characters. Shorten it.")
        yield from out_of_range((*where, "enters"), unit.enters, 1, limits.TURN)
        if 0 < book.victory.turns < unit.enters:
            yield Fault((*where, "enters"), f"is after the last turn, {book.victory.turns}. Change one of them.")
        elif unit.enters > 1 and self._has_sheets and book.enters_gives not in book.conditions:
            yield Fault((*where, "enters"), "needs the condition 'waiting'. Do not drop it.")
        yield from rating_faults(book, (*where, "ratings"), unit.ratings)
        if sheet and sheet.is_ground and unit.altitude:
            yield Fault((*where, "altitude"), "is for a ground stand, which has none. Take it out.")
        if sheet and unit.figures:
            faults: list[Fault] = []
            sheet = structure(Sheet, unstructure(sheet) | unit.figures, faults, (*where, "figures"))
            yield from faults
            if sheet and not faults:
                yield from self._sheet((*where, "figures"), sheet)
        if sheet is None:
            return
        for seat, names in unit.crew_names.items():
            yield from unknown((*where, "crew_names"), "seat", seat, sheet.crew)
            if len(names) > len(unit.stands):
                yield Fault((*where, "crew_names", seat), f"has more names than its {len(unit.stands)} aircraft.")
        for seat, ratings in unit.crew_ratings.items():
            yield from unknown((*where, "crew_ratings"), "seat", seat, sheet.crew)
            yield from rating_faults(book, (*where, "crew_ratings", seat), ratings)

    def _scoring(self) -> Faults:
        book, victory = self._book, self._book.victory
        for section in ("points", "each_turn"):
            if len(getattr(book, section)) > limits.SCENARIO_RULES:
                yield Fault((section,), f"has more than {limits.SCENARIO_RULES} entries. Take some out.")
        for name, points in book.points.items():
            yield from self._field_guards(("points", name), points)
            yield from out_of_range(("points", name, "worth"), points.worth, -limits.POINTS, limits.POINTS)
        yield from out_of_range(("victory", "turns"), victory.turns, 0, limits.TURN)
        for side, needed in victory.needs.items():
            yield from self._side(("victory", "needs"), side)
            yield from out_of_range(("victory", "needs", side), needed, 1, limits.POINTS)
        if victory.needs and not any(each.worth > 0 for each in book.points.values()):
            yield Fault(
                ("victory", "needs"), "can never be reached, since nothing earns points. Add something that does."
            )
        yield from self._side(("victory", "otherwise"), victory.otherwise)

    def _turn_rolls(self) -> Faults:
        for name, turn_roll in self._book.each_turn.items():
            where = ("each_turn", name)
            yield from unknown((*where, "table"), "table", turn_roll.table, self._book.tables)
            yield from self._side((*where, "side"), turn_roll.side)
            yield from self._field_guards(where, turn_roll)
            if self._misses_the_roster(turn_roll):
                whose = f"no {turn_roll.side} group" if turn_roll.side else "no group"
                yield Fault(
                    (*where, "if"), f"fits {whose} in the roster, so it would never be rolled. Change or drop it."
                )

    def _misses_the_roster(self, turn_roll: TurnRoll) -> bool:
        """Only a role or a type can be judged before the game begins."""
        book, kinds = self._book, set[str]()
        for unit in book.roster.values():
            if turn_roll.side.casefold() in ("", (unit.side or book.side_of(unit.type)).casefold()):
                kinds |= {unit.type, str(unit.figures.get("role") or getattr(book.aircraft.get(unit.type), "role", ""))}
        return bool(kinds) and not ({*ROLES, *book.aircraft} - kinds).isdisjoint(turn_roll.required)

    def _side(self, where: Where, side: str) -> Faults:
        """Without a roster, the sides are not known until the game has aircraft."""
        if side and self._book.roster and spelt_as(side, self._book.side_names) not in self._book.side_names:
            choices = f"Choose from {listing(self._book.side_names, 'or')}." if self._book.side_names else ""
            yield Fault(
                where, f"names the side {quoted(side)}, which no group is on. {choices or 'Give each group its side.'}"
            )

    def _field_guards(self, where: Where, guard: Guard) -> Faults:
        yield from self._guard((*where, "if"), Guard(if_=guard.if_))
        yield from self._guard((*where, "unless"), Guard(unless=guard.unless))


def unread_faults(book: Rulebook, unread: Collection[str]) -> Faults:
    """The words of a scenario that this game has no use for."""
    given: list[Where] = [(key,) for key in ("points", "victory", "each_turn") if unstructure(getattr(book, key))]
    given += [("roster", name, key) for name, unit in book.roster.items() for key in unstructure(unit)]
    for where in given:
        if where[-1] in unread:
            yield Fault(where, "is settled by this game's own rules. Take it out.")


def rating_faults(book: Rulebook, where: Where, ratings: dict[str, int]) -> Faults:
    for name, value in ratings.items():
        yield from unknown(where, "rating", name, book.ratings)
        yield from out_of_range((*where, name), value, -limits.RATING, limits.RATING)
