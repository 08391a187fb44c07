"""Choosing a column: by the aircraft's own state, by a name, or by the band that a number falls in."""

from collections.abc import Mapping

from tracker.engine.dice.modifiers import applies_to, ask_once
from tracker.engine.needs import Need
from tracker.engine.play import Cause, Play
from tracker.model import limits
from tracker.model.bands import Band
from tracker.model.errors import Refusal
from tracker.model.text import listing, quoted, whole_number
from tracker.rulebook.tables import Column, Table, column_word

_LONGEST_TITLE = 30


def key_of(table: Table, name: str) -> str:
    return table.column_by or f"{name} column"


def choose(play: Play, table_name: str, number: int, cause: Cause, given: str = "") -> str:
    """`given` is a name or a number. Asks only if it has to."""
    table = play.rules.book.tables[table_name]
    columns, title = table.columns, table.title or table_name
    if not columns:
        return ""
    if name := _named(columns, given):
        return name
    possible = _possible(play, columns, number, cause)
    if not given:
        first = next(iter(possible))
        if not possible[first].band and len(possible) == 1:
            return first
        need = _question(possible, key_of(table, table_name), number)
        given = ask_once(play, need._replace(wording=table.column_by or f"column of {_shortened(title)}"))
        if not all(column.band for column in possible.values()):
            return _named(possible, given)
    if name := _banded(possible, given):
        return name
    choices = [f"{name} ({each.band})" if each.band not in ("", name) else name for name, each in possible.items()]
    missing = f"for {table.column_by} {quoted(given)}" if table.column_by else f"{quoted(given)} in {title}"
    raise Refusal(f"There is no column {missing}. Choose from {listing(choices, 'or')}.")


def _shortened(title: str) -> str:
    """The prompt needs room for its answer."""
    title = title.partition(" (")[0].rstrip(":")
    return title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1].rstrip()}…"


def takes(columns: Mapping[str, Column], given: str) -> bool:
    return bool(_named(columns, given) or _banded(columns, given))


def _named(columns: Mapping[str, Column], given: str) -> str:
    """By its whole name, or by a start that is no number and fits no other."""
    words, word = {column_word(name): name for name in columns}, column_word(given)
    if word in words or not word or whole_number(word) is not None:
        return words.get(word, "")
    started = [name for each, name in words.items() if each.startswith(word)]
    return started[0] if len(started) == 1 else ""


def _banded(columns: Mapping[str, Column], given: str) -> str:
    value = whole_number(given)
    return next((name for name, column in columns.items() if value is not None and value in column.numbers), "")


def _possible(play: Play, columns: Mapping[str, Column], number: int, cause: Cause) -> dict[str, Column]:
    """Those whose guards hold; failing them, those that have none; failing them, any."""
    guarded = {name: column for name, column in columns.items() if column.is_guarded}
    held = {name: column for name, column in guarded.items() if applies_to(play, column, number, cause) is not None}
    if held:
        first = next(iter(held.values()))
        return {name: column for name, column in held.items() if column.has_guard_of(first)}
    return {name: column for name, column in columns.items() if name not in guarded} or dict(columns)


def _question(columns: Mapping[str, Column], key: str, number: int) -> Need:
    if not all(column.band for column in columns.values()):
        words = tuple(map(column_word, columns))
        initials = {word[:1] for word in words if word[:1].isalpha()}
        if len(initials) < len(words):
            return Need(number, key, options=words)
        return Need(number, key, detail="a first letter will do", options=words, takes_initial=True)
    numbers = Band()
    for column in columns.values():
        numbers |= column.numbers
    low, high = max(numbers.runs[0][0], -limits.BAND), min(numbers.runs[-1][1], limits.BAND)
    assumed = next(iter(columns.values())).numbers.ends[0]
    bands = ", ".join(column.band for column in columns.values())
    return Need(number, key, detail=bands, options=(str(assumed),), numbers=range(low, high + 1))
