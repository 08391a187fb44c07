"""Finding the faults in tables, and in the guards, effects and modifiers that they are made of."""

from collections import Counter
from collections.abc import Collection
from itertools import product

from tracker.model import limits
from tracker.model.bands import Band, band_of
from tracker.model.structure import Fault, Where
from tracker.model.text import listing, quoted
from tracker.rulebook.faults import Faults, bad_dice, out_of_range, unknown
from tracker.rulebook.schema import AIRCRAFT_TRUTHS, COUNTS, MOMENT_TRUTHS, ROLES, Rulebook
from tracker.rulebook.tables import VERBS, Cell, Column, Effect, Guard, Modifier, Row, Table, column_word

_VERB_OF_OPTION = {
    "part": "hits",
    "counter": "spend",
    "seat": "crew",
    "result": "roll",
    "column": "roll",
    "plus": "roll",
    "turns": "add",
    "during": "add",
}
_AMOUNTS = {
    "hits": (-limits.BOXES, limits.BOXES),
    "spend": (-limits.BOXES, limits.BOXES),
    "turns": (1, limits.BOXES),
    "engine": (1, limits.BOXES),
    "slow": (1, limits.BOXES),
    "times": (1, limits.REPEATS),
    "plus": (-limits.MODIFIER, limits.MODIFIER),
}


def track_guards(book: Rulebook) -> list[str]:
    """What can be asked about counters and parts, besides their own names."""
    of_parts = [f"{name}-{state}" for name in book.parts for state in ("damaged", "destroyed")]
    return [*of_parts, *(f"{name}-empty" for name in book.counters)]


class EffectChecker:
    def __init__(self, book: Rulebook, calls: Collection[str]) -> None:
        self.book, self._calls = book, calls
        choices = [f"{name}={value}" for name, switch in book.switches.items() for value in switch.values]
        self._lasting = {*book.conditions, *book.marks, *book.aircraft, *ROLES, *AIRCRAFT_TRUTHS, *choices}
        self._lasting.update(book.counters, book.parts, track_guards(book))
        self.rolled_with_plus = {effect.roll for effect in book.all_effects() if effect.plus}
        self._seats = {"pilots", *(seat for sheet in book.aircraft.values() for seat in sheet.crew)}

    def guard(self, where: Where, guard: Guard, *, lasting: bool = False) -> Faults:
        known = self._lasting if lasting else self._lasting.union(MOMENT_TRUTHS)
        for name in filter(None, (guard.if_, guard.unless)):
            yield from unknown(where, "guard", name, known if name in known else sorted(known))

    def modifiers(self, where: Where, modifiers: dict[str, Modifier]) -> Faults:
        if len(modifiers) > limits.MODIFIERS:
            yield Fault(where, f'has more than {limits.MODIFIERS} modifiers. Join some, with ask = "number".')
            return
        for name, modifier in modifiers.items():
            at = (*where, "modifiers", name)
            yield from self.guard(at, modifier)
            yield from self._each(at, modifier.each)
            yield from out_of_range((*at, "plus"), modifier.plus, -limits.MODIFIER, limits.MODIFIER)
            if modifier.each and modifier.ask:
                yield Fault(at, "is either counted, with 'each', or asked, with 'ask'. Take one out.")

    def columns(self, where: Where, columns: dict[str, Column]) -> Faults:
        if len(columns) > limits.COLUMNS:
            yield Fault(where, f"has more than {limits.COLUMNS} columns. Split it.")
            return
        earlier: dict[str, Column] = {}
        for name, column in columns.items():
            at = (*where, "columns", name)
            yield from self.guard(at, column)
            if not name.strip():
                yield Fault(at, 'needs a name, like columns."near".')
            if column.band and not column.numbers:
                yield Fault((*at, "band"), 'is not a range of numbers. Write it like "4", "1-3" or "10+".')
            for other_name, other in earlier.items():
                if column_word(name) == column_word(other_name):
                    yield Fault(at, f"would be typed just like column {quoted(other_name)}. Rename it.")
                elif column.has_guard_of(other) and (shared := column.numbers & other.numbers):
                    yield Fault(at, f"overlaps column {other_name} on {shared}. Give each number to one column.")
            earlier[name] = column

    def effects(self, where: Where, effects: tuple[Effect, ...]) -> Faults:
        for at, effect in enumerate(effects):
            yield from self.guard((*where, at), effect)
            yield from _verb_faults((*where, at), effect)
            yield from self._names((*where, at), effect)

    def _each(self, where: Where, name: str) -> Faults:
        if name:
            book = self.book
            yield from unknown(where, "thing to count", name, [*COUNTS, *book.marks, *book.counters, *book.parts])

    def _names(self, where: Where, effect: Effect) -> Faults:
        book = self.book
        for name in (effect.add, effect.clear):
            if name is not None:
                yield from unknown(where, "mark or condition", name, [*book.marks, *book.conditions])
        if (effect.turns or effect.during) and (effect.add in book.marks or (effect.turns and effect.during)):
            yield Fault(where, "can time only a condition, with either 'turns' or 'during'. Take one out.")
        if effect.seat:
            yield from unknown(where, "seat", effect.seat, sorted(self._seats))
        if effect.part:
            yield from unknown(where, "part", effect.part, book.parts)
        if effect.counter:
            yield from unknown(where, "counter", effect.counter, book.counters)
        yield from self._each(where, effect.each)
        if effect.call is not None:
            yield from unknown(where, "call", effect.call, self._calls)
        if effect.roll is not None:
            yield from unknown(where, "table", effect.roll, book.tables)
        if table := book.tables.get(effect.roll or ""):
            if effect.result is not None and not table.row_at(effect.result):
                yield Fault(where, f"names result {effect.result}, which table {effect.roll} lacks. Pick one it has.")
            if effect.column:
                yield from unknown(where, "column", effect.column, table.columns)


def _verb_faults(where: Where, effect: Effect) -> Faults:
    if len(effect.verbs) > 1:
        yield Fault(where, f"has {listing(effect.verbs)} together. Put each in its own {{ }}.")
    elif not effect.verbs:
        yield Fault(where, f"does nothing. Give it one of {listing(VERBS[:-1], 'or')}.", is_omission=True)
    for option, verb in _VERB_OF_OPTION.items():
        if getattr(effect, option) not in (None, "") and effect.verbs and verb not in effect.verbs:
            yield Fault(where, f"has '{option}', which goes only with '{verb}'. Take it out.")
    if effect.spend is not None and not effect.counter:
        yield Fault(where, 'does not say what it spends. Add that, like counter = "ammunition".')
    if effect.result is not None and effect.plus is not None:
        yield Fault(where, "has 'plus' and 'result', which rolls no dice. Take one out.")
    if effect.times is not None and effect.each:
        yield Fault(where, "is repeated either by 'times' or by 'each'. Take one out.")
    for key, (low, high) in _AMOUNTS.items():
        amount = getattr(effect, key)
        if isinstance(amount, int):
            yield from out_of_range((*where, key), amount, low, high)
        elif isinstance(amount, str) and key != "engine":
            yield from bad_dice((*where, key), amount)


def table_faults(check: EffectChecker, name: str, table: Table) -> Faults:
    where = ("tables", name)
    if len(table.rows) > limits.TABLE_ROWS:
        yield Fault(where, f"has more than {limits.TABLE_ROWS:,} rows. Split it.")
        return
    yield from check.columns(where, table.columns)
    yield from check.modifiers(where, table.modifiers)
    if table.column_by and not table.columns:
        yield Fault((*where, "column_by"), 'has no columns to choose from. Add them, like columns."near" = {}.')
    for row_name, row in table.rows.items():
        yield from _row_faults(check, (*where, "rows", row_name), table, row)
    if faults := list(bad_dice((*where, "dice"), table.dice)):
        yield from faults
    elif table.read != "total" and (table.die.number != 2 or table.die.sides > 9 or table.die.modifier):
        yield Fault((*where, "read"), 'reads two dice as digits. Give dice such as "2d6".')
    elif len(table.die.totals) > limits.TABLE_ROWS:
        yield Fault((*where, "dice"), f"must give at most {limits.TABLE_ROWS:,} results.")
    else:
        yield from _coverage_faults(where, table, bool(table.modifiers) or name in check.rolled_with_plus)


def _row_faults(check: EffectChecker, where: Where, table: Table, row: Row) -> Faults:
    bare = [column for column in table.columns if column not in row.in_]
    if row.in_ and bare and not row.text:
        yield Fault(where, f"has no cell for {listing(bare)}. Add each, with {{}} for no result, or give it a 'text'.")
    elif bare or not row.in_:
        yield from _text_faults(where, row)
    elif row.do or row.marker:
        yield Fault(where, "has a cell for every column, so its own effects never apply. Move them into the cells.")
    yield from check.effects((*where, "do"), row.do)
    for column, cell in row.in_.items():
        at = (*where, "in", column)
        yield from unknown(where, "column", column, table.columns)
        if cell.text or cell.do or cell.pin or cell.marker:
            yield from _text_faults(at, cell)
        yield from check.effects((*at, "do"), cell.do)


def _text_faults(where: Where, cell: Cell) -> Faults:
    if not 0 < len(cell.text) <= limits.TEXT_LENGTH:
        yield Fault(where, f"needs a 'text' of 1 to {limits.TEXT_LENGTH:,} characters.", is_omission=not cell.text)


def _coverage_faults(where: Where, table: Table, is_modified: bool) -> Faults:
    results, covered, earlier = band_of(table.results()), Band(), dict[str, Band]()
    for name, band in table.bands.items():
        at = (*where, "rows", name)
        if not band:
            yield Fault(at, 'is not a range of faces. Write it like rows.4, rows.1-3, rows."2,5" or rows."13+".')
        if not is_modified and (off_the_dice := _written(table, band) - results):
            remedy = "Change the row or dice, or give the table a modifier."
            yield Fault(at, f"has {off_the_dice}, which a {table.dice} cannot roll. {remedy}")
        if shared := band & covered:
            others = listing(other for other, numbers in earlier.items() if numbers & shared)
            yield Fault(at, f"overlaps row {others} on {shared}. Give each face to one row.")
        earlier[name] = band
        covered |= band
    if gap := results - covered:
        yield Fault(where, f"has a gap: no row for {gap}. Add a row or widen one.")


def _written(table: Table, band: Band) -> Band:
    """On a d66, 11-26 is a fair way to write 11-16 and 21-26."""
    return band_of(band.ends if table.reads_digits else band.closed)


RowKey = tuple[str, str]


def endless_tables(book: Rulebook) -> dict[str, str]:
    """Each table with a row that is sure to roll for ever, and that row ("" when every row does)."""
    found: dict[str, str] = {}
    for role, gunfire in product(ROLES, (True, False)):
        known = {name: name == role for name in ROLES} | {"gunfire": gunfire}
        endless = _endless_rows(book, known)
        counts = Counter(table for table, _ in endless)
        for table, row in endless:
            found.setdefault(table, "" if counts[table] == len(book.tables[table].rows) else row)
    return found


def _endless_rows(book: Rulebook, known: dict[str, bool]) -> list[RowKey]:
    """Strike out the rows that can end, until only those that lead to each other are left."""

    def sure_rolls(cell: Cell) -> list[RowKey]:
        """The row that each leads to, or "" for any row of its table."""
        return [
            (each.roll, "" if each.result is None else book.tables[each.roll].row_at(each.result) or "none")
            for each in cell.do
            if each.roll in book.tables and each.roll and not (each.on or each.each or isinstance(each.times, str))
            if known.get(each.if_, not each.if_) and not known.get(each.unless, bool(each.unless))
        ]

    left = {
        (name, row): [sure_rolls(cell) for cell in table.cells(row)]
        for name, table in book.tables.items()
        for row in table.rows
    }
    # A chain too deep to play counts as endless.
    for _ in range(limits.CHAIN_DEPTH):
        counts = Counter(table for table, _ in left)
        endless = {*left, *((table, "") for table, count in counts.items() if count == len(book.tables[table].rows))}
        left = {key: cells for key, cells in left.items() if not any(map(endless.isdisjoint, cells))}
    return list(left)
