"""Finding roll-again chains that can never end."""

from itertools import product

from tracker.catalog.schema import ROLES, Effect, Row, Rulebook

RowKey = tuple[str, str]


def endless_tables(book: Rulebook) -> dict[str, str]:
    """Each table with a row that is sure to roll for ever, and that row ("" when every row does)."""
    found: dict[str, str] = {}
    for role, gunfire in product(ROLES, (True, False)):
        known = {name: name == role for name in ROLES} | {"gunfire": gunfire}
        endless = _endless_rows(book, known)
        for table, row in endless:
            every_row = all((table, name) in endless for name in book.tables[table].rows)
            found.setdefault(table, "" if every_row else row)
    return found


def _endless_rows(book: Rulebook, known: dict[str, bool]) -> dict[RowKey, Row]:
    """Strike out the rows that can end, until only those that lead to each other are left."""
    left = {(table, name): row for table in book.tables for name, row in book.tables[table].rows.items()}

    def never_ends(effect: Effect) -> bool:
        is_sure = known.get(effect.if_, not effect.if_) and not known.get(effect.unless, bool(effect.unless))
        if effect.roll is None or effect.roll not in book.tables or effect.on or not is_sure:
            return False
        table = book.tables[effect.roll]
        rows = table.rows if effect.result is None else [table.row_names.get(effect.result, "")]
        return bool(rows) and all((effect.roll, name) in left for name in rows)

    while ending := [key for key, row in left.items() if not any(map(never_ends, row.do))]:
        for key in ending:
            del left[key]
    return left
