"""Finding roll-again chains that can never end."""

from collections import Counter
from itertools import product

from tracker.catalog.schema import ROLES, Row, Rulebook
from tracker.model import limits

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

    def sure_rolls(row: Row) -> list[RowKey]:
        """The row that each leads to, or "" for any row of its table."""
        return [
            (each.roll, "" if each.result is None else book.tables[each.roll].row_names.get(each.result, "none"))
            for each in row.do
            if each.roll in book.tables and each.roll and not each.on
            if known.get(each.if_, not each.if_) and not known.get(each.unless, bool(each.unless))
        ]

    left = {(table, name): sure_rolls(row) for table in book.tables for name, row in book.tables[table].rows.items()}
    # A chain too deep to play counts as endless.
    for _ in range(limits.CHAIN_DEPTH):
        counts = Counter(table for table, _ in left)
        endless = {*left, *((table, "") for table, count in counts.items() if count == len(book.tables[table].rows))}
        left = {key: rolls for key, rolls in left.items() if not endless.isdisjoint(rolls)}
    return list(left)
