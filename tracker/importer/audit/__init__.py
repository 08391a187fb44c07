"""What must hold before the importer may be silent.

The readers take the likeliest reading. The audit does not ask how they came by it: it looks at the outcome, and doubts
all that is not plainly right.

rows       each row has the shape of the others, and holds nothing but its own result
margins    what stands over and under the rows is no heading, row or modifier that was missed
leftovers  every word is in the file, and no table is among the rest
"""

from collections.abc import Iterable

from tracker.importer.audit import leftovers, margins, rows
from tracker.importer.lines import Imported, SourceLine
from tracker.model.text import counted

_CHECKS = (
    *(rows.shapes, rows.undivided, rows.joins, rows.rolls_within),
    *(margins.title, margins.head, margins.among, margins.foot, margins.marks, margins.modifiers),
)
_MOST_LEFTOVERS = 5


def audit(
    source: list[SourceLine], tables: list[Imported], loose: list[SourceLine], left_out: list[SourceLine]
) -> list[str]:
    """With the readers' own doubts. `left_out` has been spoken of already."""
    doubts: list[str] = []
    for imported in tables:
        # The first failure of each check is enough to send the user to the place.
        failures = [next(check(imported), "") for check in _CHECKS]
        doubts += [*dict.fromkeys(imported.found.doubts), *_on_new_lines(failures, imported.found.doubts)]
    rest = _on_new_lines(
        [*leftovers.unread_tables(tables, loose), *leftovers.lost_words(source, tables, [*loose, *left_out])], doubts
    )
    if more := rest[_MOST_LEFTOVERS:]:
        rest[_MOST_LEFTOVERS:] = [f"The same goes for {counted(len(more), 'later place')}. Choose with --lines."]
    return doubts + rest


def _on_new_lines(doubts: Iterable[str], known: list[str]) -> list[str]:
    """One doubt to a line."""
    places, fresh = {doubt.partition(": ")[0] for doubt in known}, []
    for doubt in filter(None, doubts):
        if (place := doubt.partition(": ")[0]) not in places:
            places.add(place)
            fresh.append(doubt)
    return fresh
