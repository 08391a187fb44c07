"""Airmen's names from a spreadsheet: a column for each seat, or a row for each man."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from tracker.files.spreadsheets import Grid, delimited, read_source
from tracker.model import limits
from tracker.model.errors import Refusal, Warn
from tracker.model.text import listing, quoted, spans, squashed
from tracker.rulebook.roster import BLANKS, ERROR, body, column_places, heading_key, stand_number

Crews = dict[int, dict[str, str]]
"""By stand, and then by seat."""
_ENDINGS = re.compile(r"(gunner|gun|operator|op|man)?s?(name)?$")
_OTHER_WORDS = {
    "ballturret": "belly",
    "ball": "belly",
    "bellyturret": "belly",
    "tailturret": "tail",
    "top": "top-turret",
    "engineer": "top-turret",
    "flightengineer": "top-turret",
    "bombaimer": "bombardier",
    "wireless": "radio",
    "rear": "gunner",
    "secondpilot": "copilot",
}
_SEAT_HEADINGS = ("seat", "station", "position", "role")
_NAME_HEADINGS = ("airman", "crewman", "man", "crewname", "name")


def seat_named(text: str, seats: Collection[str]) -> str:
    """The seat that a heading such as "Tail gunner" or "Co-pilot" means, or nothing."""
    known, word = {squashed(seat): seat for seat in seats}, heading_key(text)
    for each in (word, word.removesuffix("name"), _ENDINGS.sub("", word, count=1)):
        if seat := known.get(each) or (_OTHER_WORDS[each] if _OTHER_WORDS.get(each) in seats else ""):
            return seat
    return ""


def read_crews(path: Path, seats: Mapping[int, Sequence[str]], encoding: str, warn: Warn, *, is_roster: bool) -> Crews:
    """`seats` are those of each stand. A file that `is_roster` has been read as one, and need not name anybody."""
    source = read_source(path, encoding, (lambda _remark: None) if is_roster else warn)
    grids = list(delimited(source, path)) if isinstance(source, str) else source
    every_seat = {seat for crew in seats.values() for seat in crew}
    found = ((grid, at) for grid in grids for at, row in enumerate(grid.rows) if _is_header(row, every_seat, is_roster))
    grid, header = next(found, (None, 0))
    if grid is None and is_roster:
        return {}
    if grid is None:
        raise Refusal(
            f"{path} has no header row with a 'number' column, and either a column for each seat, such as 'pilot', or"
            " the columns 'seat' and 'name'."
        )
    reader = _Reader(path, seats)
    for at, number, seat, name in _cells(grid, header, every_seat, is_roster, warn):
        reader.take(at, number, seat, name)
    if not (reader.crews or is_roster):
        raise Refusal(f"{path} has a header, but no name of a man in this game under it.")
    for remark in reader.remarks():
        warn(remark)
    return reader.crews


def _seat_columns(headings: list[str], seats: Collection[str]) -> dict[int, str]:
    return {at: seat for at, heading in enumerate(headings) if heading and (seat := seat_named(heading, seats))}


def _by_man_columns(headings: list[str]) -> tuple[int, int] | None:
    """Where the seat and the name are, in a sheet with a row for each man."""
    words = [heading_key(heading) for heading in headings]
    seat, name = ([words.index(each) for each in known if each in words] for known in (_SEAT_HEADINGS, _NAME_HEADINGS))
    return (seat[0], name[0]) if seat and name else None


def _is_header(row: list[str], seats: Collection[str], is_roster: bool) -> bool:
    has_names = _seat_columns(row, seats) or (not is_roster and _by_man_columns(row))
    return bool(has_names) and _number_column(row) is not None


def _number_column(headings: list[str]) -> int | None:
    """With no other, "Aircraft" is the number."""
    places = column_places(headings)
    aircraft = (at for at, heading in enumerate(headings) if heading_key(heading) in ("aircraft", "plane", "ac"))
    return places.get("number", next(aircraft, None))


def _cells(
    grid: Grid, header: int, seats: Collection[str], is_roster: bool, warn: Warn
) -> Iterator[tuple[int, str, str, str]]:
    """The row, stand, seat and name of each man, as they are written."""
    headings = grid.rows[header]
    rows = [(at, [*cells, *[""] * (len(headings) - len(cells))]) for at, cells in body(grid, header)]
    number, by_man = _number_column(headings) or 0, None if is_roster else _by_man_columns(headings)
    columns = {} if by_man else _columns_of_names(headings, [cells for _, cells in rows], seats, is_roster, warn)
    read = {number, *columns, *(by_man or ())}
    gaps = (fault for (row, column), fault in grid.gaps.items() if row > header and column in read)
    if fault := next(gaps, "" if grid.gaps else grid.fault):
        raise Refusal(fault)
    stand = ""
    for at, cells in rows:
        if not grid.sheet and any(cells[len(headings) :]):
            raise Refusal(f"Row {at} has more cells than the header. Put quotation marks round a name with a comma.")
        # A crew's stand is often written once, beside its first man.
        stand = cells[number] or (stand if by_man else "")
        if by_man:
            yield at, stand, cells[by_man[0]], cells[by_man[1]]
        yield from ((at, stand, seat, cells[place]) for place, seat in columns.items())


def _columns_of_names(
    headings: list[str], rows: list[list[str]], seats: Collection[str], is_roster: bool, warn: Warn
) -> dict[int, str]:
    """A roster's "Tail" may be a tail number, and its "Radio" a frequency. So a column of figures is left alone."""
    columns = dict[int, str]()
    for at, seat in _seat_columns(headings, seats).items():
        values = [cells[at] for cells in rows if cells[at].lower() not in BLANKS]
        if seat in columns.values():
            if not is_roster:
                raise Refusal(f"There are two columns for the {seat}. Keep one.")
            warn(f"The column {quoted(headings[at])} was not read: an earlier one means the same.")
        elif values and all(re.search("[0-9]", each) for each in values) and is_roster:
            warn(f"The column {quoted(headings[at])} was not read as airmen's names: it has {quoted(values[0])}.")
        elif values:
            columns[at] = seat
    if columns and is_roster:
        warn(f"Airmen's names were read from {listing(quoted(headings[at]) for at in columns)}.")
    elif not is_roster:
        known = {*columns, *_seat_columns(headings, seats), *column_places(headings).values(), _number_column(headings)}
        if others := [quoted(heading) for at, heading in enumerate(headings) if heading and at not in known]:
            warn(f"No seat in this game is called {listing(others, 'or')}, so nothing was read there.")
    return columns


class _Reader:
    def __init__(self, path: Path, seats: Mapping[int, Sequence[str]]) -> None:
        self._path, self._seats = path, seats
        self.crews: Crews = {}
        self._absent: list[int] = []
        self._seatless: list[str] = []
        self._errors: list[int] = []

    def take(self, at: int, stand: str, seat_text: str, name: str) -> None:
        where = f"{self._path}, row {at}"
        if ERROR.fullmatch(name):
            self._errors.append(at)
        if name.lower() in BLANKS or ERROR.fullmatch(name):
            return
        try:
            number = stand_number(stand)
        except Refusal as refusal:
            raise Refusal(f"{where}: {refusal}") from None
        if len(name) > limits.NAME_LENGTH:
            raise Refusal(f"{where}: A name can have at most {limits.NAME_LENGTH} characters.")
        if number not in self._seats:
            self._absent.append(number)
        elif not (seat := seat_named(seat_text, self._seats[number])):
            self._seatless.append(f"{number} has no seat {quoted(seat_text)} for {quoted(name)}")
        elif self.crews.setdefault(number, {}).setdefault(seat, name) != name:
            raise Refusal(f"{where}: The {seat} of {number} has two names. Keep one.")

    def remarks(self) -> Iterator[str]:
        if self._absent:
            yield f"There is no aircraft {spans(self._absent)} in this game, so those names were left out."
        if self._seatless:
            more = f", and {len(self._seatless) - 1} more men have none" if self._seatless[1:] else ""
            yield f"{self._seatless[0]}{more}."
        if self._errors:
            yield f"A spreadsheet's error, such as #N/A, was read as no name in row {spans(self._errors)}."
