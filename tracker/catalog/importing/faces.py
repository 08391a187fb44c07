"""Choosing a found table's dice, and giving each face to one row."""

from collections.abc import Iterator

from tracker.catalog.importing.columns import DIE
from tracker.catalog.importing.layout import FoundTable
from tracker.catalog.importing.lines import Line
from tracker.catalog.importing.ranges import Span
from tracker.catalog.schema import Table
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.text import quoted, spans

_SINGLE_DICE = ("d2", "d3", "d4", "d6", "d8", "d10", "d12", "d20", "d30", "d100")
_SUMMED_DICE = ("2d4", "2d6", "2d8", "2d10", "3d6", "2d12", "4d6")
_DIGIT_PAIRS = (Table(dice="2d6", read="in-order"), Table(dice="2d6", read="lower-first"))


def assign_faces(found: FoundTable) -> tuple[Table, list[list[int]]]:
    """The table's dice, and each row's faces. If no dice fit, the refusal is worded for the closest."""
    if len(found.rows) > limits.TABLE_ROWS:
        raise Refusal(f"it has more than the limit of {limits.TABLE_ROWS:,} rows.")
    candidates = _declared(found)
    if not found.rows[0].spans:
        return _number_in_order(found, candidates)
    candidates = candidates or [*(Table(dice=dice) for dice in (*_SINGLE_DICE, *_SUMMED_DICE)), *_DIGIT_PAIRS]
    closest = min(candidates, key=lambda table: sum(weight for weight, _ in _faults(table, found.rows)))
    if faults := list(_faults(closest, found.rows)):
        raise Refusal(f"read as a {closest.dice}, " + "; ".join(text for _, text in faults[:20]) + ".")
    return closest, [sorted(_faces(closest, row)) for row in found.rows]


def _declared(found: FoundTable) -> list[Table]:
    for text in (*found.headers[:-1], found.title, found.headers[-1]):
        if die := DIE.search(text):
            if die[2] == "66":
                return list(_DIGIT_PAIRS)
            table = Table(dice=f"{die[1] if die[1] != '1' else ''}d{die[2] or 100}{f'+{die[3]}' * bool(die[3])}")
            if len(table.die.totals) > limits.TABLE_ROWS:
                raise Refusal(f"a {table.dice} has more than the limit of {limits.TABLE_ROWS:,} results.")
            as_digits = [Table(dice="d100")] if table.dice == "2d10" else _DIGIT_PAIRS * (table.dice == "2d6")
            return [table, *as_digits]
    return []


def _number_in_order(found: FoundTable, declared: list[Table]) -> tuple[Table, list[list[int]]]:
    count = len(found.rows)
    for table in declared or [Table(dice=dice) for dice in _SINGLE_DICE]:
        if len(table.results()) == count:
            return table, [[face] for face in sorted(table.results())]
    rows = f"its {count} unnumbered rows, from {quoted(found.rows[0].text)} to {quoted(found.rows[-1].text)},"
    if not declared:
        raise Refusal(f"{rows} fit no common die. Number the rows, or name the die in a title above them.")
    missing = sorted(declared[0].results())[count:]
    raise Refusal(f"{rows} do not fit a {declared[0].dice}" + (f": no row for {spans(missing)}." if missing else "."))


def _faces(table: Table, row: Line) -> set[int]:
    results, faces = table.results(), set[int]()
    # The top face of a d10 or d100 is printed as zeros.
    zero = table.die.sides if table.dice in ("d10", "d100") else 0
    for low, high in row.spans or [Span(None, None)]:
        first, last = (
            min(results) if low is None else low,
            max(max(results), low or 0) if high is None else high or zero,
        )
        if low == 0 and zero:
            faces.add(zero)
            first = 1 if high else zero
        written = {*range(first, min(last, max(results) + 10) + 1), first, last}
        faces |= written & results | {first, last} if table.read != "total" else written
    return faces


def _faults(table: Table, rows: list[Line]) -> Iterator[tuple[int, str]]:
    """Each with how badly it fits."""
    results, owners = table.results(), dict[int, Line]()
    for row in rows:
        faces = _faces(table, row)
        where = row.where + (f" (the date {quoted(row.from_date)}: type its range again as text)" * bool(row.from_date))
        if beyond := faces - results:
            # Weighs more than any gap, so that the die is one that has every face written.
            weight = limits.TABLE_ROWS + max(max(beyond) - max(results), 0)
            yield weight, f"{where} has {min(beyond)}{f'-{max(beyond)}' * (len(beyond) > 1)}, which is not on the die"
        if shared := faces & owners.keys():
            yield len(shared), f"there is an overlap on {spans(shared)}, in {owners[min(shared)].where} and {where}"
        owners |= dict.fromkeys(faces, row)
    if gap := results - owners.keys():
        dates = "".join(f" ({row.where} is the date {quoted(row.from_date)})" for row in rows if row.from_date)
        yield len(gap), f"there is a gap: no row for {spans(gap)}{dates}"
