"""The signs that something is, or is not, meant to be rolled on."""

import re

from tracker.importer import words
from tracker.importer.dice import Named
from tracker.importer.faces import Fit
from tracker.importer.lines import Cells, Found, NotATable
from tracker.importer.ranges import follows, is_one_number
from tracker.model.errors import Refusal
from tracker.model.text import quoted


def _is_plain_list(found: Found) -> bool:
    """Numbered 1., 2., 3. like any steps or chapters."""
    return all(is_one_number(row[0].band) and re.match(r"[0-9]+[.)]", row[0].text) for row in found.rows)


def _is_announced(found: Found) -> bool:
    """Whether anything but its counting up says that it is rolled on."""
    return _is_called_a_table(found) or not all(is_one_number(row[0].band) for row in found.rows)


def _is_called_a_table(found: Found) -> bool:
    head = [found.title_text, *(line.text for line in (*found.intro[-2:], *found.headers))]
    return any(words.names_a_table(text) or words.words(text) & words.ROLL for text in head)


def is_steps(found: Found) -> bool:
    return _is_plain_list(found) and not _is_announced(found) and len(found.rows) not in (6, 10, 20)


def is_no_loss(found: Found) -> bool:
    """Nobody would take it for a table to roll on: a list of steps, of aircraft with their figures, or of dates."""
    bands = [row[0].band for row in found.rows]
    is_beside = found.first.roll_at > 0 and not any(map(words.is_header, found.headers))
    is_scattered = not any(map(follows, bands, bands[1:])) and not _is_called_a_table(found)
    return is_steps(found) or ((is_beside or is_scattered) and all(map(is_one_number, bands)))


def as_no_table(refusal: Refusal, found: Found, cells: Cells, named: list[Named], *, has_company: bool) -> Refusal:
    """Numbers that fit no dice are a fault only in something that was meant to be rolled on."""
    is_rolled = bool(named) or words.heads_rolls(cells.corner) or any(map(words.is_header, found.headers))
    if not is_rolled and _is_looked_up(cells):
        cause = f"this is looked up by {quoted(cells.corner)}, and its numbers fit no dice."
        return NotATable(found.first.says(f"{cause} If it is rolled on, name the dice with --dice."))
    is_a_list = _is_plain_list(found) and not any(each.is_heading for each in named)
    is_unannounced = not is_rolled and not _is_announced(found)
    if (is_a_list and is_unannounced) or (has_company and (is_a_list or is_unannounced)):
        return NotATable(str(refusal))
    return refusal


def _is_looked_up(cells: Cells) -> bool:
    return bool(cells.corner) and not words.is_only(cells.corner, words.MAYBE_ROLL - {"range"})


def doubt_that_it_is_rolled(found: Found, cells: Cells, fit: Fit, *, is_expected: bool, has_company: bool) -> None:
    """`is_expected`: its dice are named, or are those of a table above."""
    if cells.corner and not words.heads_rolls(cells.corner):
        gives_results = all(words.is_only(each, words.RESULT | words.PART | words.REMARK) for each in cells.headings)
        is_vague = not _is_looked_up(cells) or (gives_results and words.is_only(cells.corner, words.MAYBE_ROLL))
        is_one_of_a_set = gives_results and is_expected and fit.is_exact
        if not is_vague and not is_one_of_a_set:
            cause = f"the numbers are headed {quoted(cells.corner)}, and were taken for rolls of a {fit.dice.dice}."
            found.doubt(found.headers[-1], f"{cause} If they are, --dice {fit.dice.dice} says so.")
    elif not is_expected and not _is_called_a_table(found) and not words.words(" ".join(map(" ".join, cells.rows))):
        found.doubt(
            found.first, f"these figures were taken for a {fit.dice.dice} table, but nothing says it is rolled."
        )
    elif has_company and _is_plain_list(found) and not _is_announced(found):
        found.doubt(found.first, f"this numbered list was taken for a {fit.dice.dice} table. --lines leaves it out.")
