"""A roster from a spreadsheet: its header, its columns, and aircraft types as people write them."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from pathlib import Path

from tracker.files.spreadsheets import Grid, delimited, read_source
from tracker.model import limits
from tracker.model.altitude import altitude_name, read_altitude
from tracker.model.errors import Refusal, Warn, unheard
from tracker.model.limits import SHEET_RANGES
from tracker.model.state import Sheet
from tracker.model.text import listing, match_name, quoted, spans, squashed, suggestion
from tracker.rulebook.scenario import RosterRow
from tracker.rulebook.schema import usual_rating

BLANKS = ("", "-", "–", "—", "n/a", "na", "null", "none", "nan")
# As Excel and LibreOffice write them, in English, German and French.
ERROR = re.compile(r"#(?:N/A|NV|DIV/0!|(?:REF|VALUE|NUM|NULL|SPILL|CALC|BEZUG|WERT|VALEUR)!|(?:NAME|NOM)\?)|Err:5\d\d")
_LABELS = ("name", "group", "player", "side")
MOST_FAULTS_SHOWN = 20


class _Fault(Refusal):
    """A fault in one row. Rows with the same `kind` of fault are reported together."""

    def __init__(self, kind: str, text: str) -> None:
        super().__init__(text)
        self.kind = kind


class UnknownTypes(Refusal):
    """A roster's faults, among which are these types, as it writes them."""

    def __init__(self, faults: str, written: list[str]) -> None:
        super().__init__(faults)
        self.written = written


def read_roster(
    path: Path,
    types: Mapping[str, Sheet],
    encoding: str = "",
    warn: Warn = unheard,
    *,
    ratings: Collection[str] = (),
    unread: Collection[str] = (),
) -> list[RosterRow]:
    """A roster's rows. `warn` hears of each guess, once the whole roster has been read without a fault.

    `ratings` are the game's, each of which can have a column. `unread` are the columns that it has no use for.
    """
    remarks: list[str] = []
    source = read_source(path, encoding, remarks.append)
    grid, header = _find_header(list(delimited(source, path)) if isinstance(source, str) else source, path)
    seats = {seat for sheet in types.values() for seat in sheet.crew}
    columns = _read_columns(grid.rows[header], f"{path}, row {header + 1}", remarks.append, seats)
    columns |= _set_up_columns(grid, header, columns.values(), ratings, unread, remarks.append)
    gaps = [fault for (row, column), fault in grid.gaps.items() if row > header and column in columns.values()]
    if gaps:
        raise Refusal(gaps[0])
    reader = _Reader(path, types, ratings)
    for at, cells in body(grid, header):
        is_too_wide = not grid.sheet and any(cells[len(grid.rows[header]) :])
        reader.take(
            at, {key: cells[place] if place < len(cells) else "" for key, place in columns.items()}, is_too_wide
        )
    faults = reader.faults()
    if grid.fault and not grid.gaps:
        faults.insert(0, grid.fault)
    if reader.unknown_types:
        raise UnknownTypes("\n".join(faults), reader.unknown_types)
    if faults or not reader.rows:
        raise Refusal("\n".join(faults) or f"{path} has a header but no aircraft under it.")
    for remark in (*remarks, *reader.remarks()):
        warn(remark)
    return list(reader.rows.values())


def body(grid: Grid, header: int) -> Iterator[tuple[int, list[str]]]:
    for at, cells in enumerate(grid.rows[header + 1 :], start=header + 2):
        is_rule = all(re.fullmatch(r"[-:= ]*|```\w*", cell) for cell in cells)
        is_comment = bool(cells) and not re.match(r"# \d", cells[0]) and cells[0].startswith("# ")
        if not (is_rule or is_comment or cells == grid.rows[header]):
            yield at, cells


class _Reader:
    def __init__(self, path: Path, types: Mapping[str, Sheet], ratings: Collection[str]) -> None:
        self._path, self._types, self._ratings = path, types, ratings
        self.rows: dict[int, RosterRow] = {}
        self._faults: dict[str, tuple[str, list[int]]] = {}
        self._found: dict[str, tuple[str, bool] | None] = {}
        self._rows_with_errors: list[int] = []

    @property
    def unknown_types(self) -> list[str]:
        """Each once, however it is spelt."""
        return list({squashed(written): written for written, found in self._found.items() if not found}.values())

    def take(self, at: int, cells: dict[str, str], is_too_wide: bool) -> None:
        try:
            if is_too_wide:
                advice = "Put quotation marks round text with a comma in it."
                raise _Fault("width", f"It has more cells than the header. {advice}")
            row = self._row(at, cells)
            if row.number in self.rows:
                first = self.rows[row.number].where.rpartition(", ")[2]
                raise _Fault("duplicate", f"Number {row.number} is a duplicate of {first}.")
            self.rows[row.number] = row
        except _Fault as fault:
            self._faults.setdefault(fault.kind, (f"{self._path}, row {at}: {fault}", []))[1].append(at)

    def _row(self, at: int, cells: dict[str, str]) -> RosterRow:
        number, type_name = stand_number(cells["number"]), self._type(cells["type"])
        name, group, player, side = (self._label(at, key, cells.get(key, "")) for key in _LABELS)
        boxes, speed = (_whole_number(cells.get(key, ""), key, *SHEET_RANGES[key]) for key in ("boxes", "speed"))
        row = RosterRow(f"{self._path}, row {at}", number, type_name, name, group, player, boxes, speed, side)
        set_up = {key: self._label(at, key, text) for key, text in cells.items() if key not in _HEADINGS}
        given = {key: _plain(text) for key, text in set_up.items() if text.lower() not in BLANKS}
        enters = _whole_number(re.sub(r"(?i)^t(urn)? ?", "", given.get("enters", "")), "turn of entry", 1, limits.TURN)
        try:
            altitude = altitude_name(read_altitude(given["altitude"].replace(" ", ""))) if "altitude" in given else ""
        except Refusal as refusal:
            raise _Fault("altitude", str(refusal)) from None
        return row._replace(altitude=altitude, enters=enters or 1, ratings=self._ratings_in(given, type_name))

    def _ratings_in(self, given: dict[str, str], type_name: str) -> dict[str, int]:
        listed = [f"{name} {given[_RATING + name]}" for name in self._ratings if _RATING + name in given]
        try:
            return read_ratings(", ".join([given.get("ratings", ""), *listed]), self._ratings, self._types[type_name])
        except Refusal as refusal:
            raise _Fault("ratings", str(refusal)) from None

    def _type(self, written: str) -> str:
        if not written:
            raise _Fault("no type", "It has no type. Give it one, or delete the row.")
        if written not in self._found:
            self._found[written] = find_type(written, self._types)
        if found := self._found[written]:
            return found[0]
        kind = f"type {squashed(written)}"
        is_shown = kind not in self._faults and len(self._faults) < MOST_FAULTS_SHOWN
        raise _Fault(
            kind, f"There is no type {quoted(written)}. {suggestion(written, self._types) if is_shown else ''}"
        )

    def _label(self, at: int, key: str, text: str) -> str:
        if len(text) > limits.NAME_LENGTH:
            raise _Fault(key, f"A {key} can have at most {limits.NAME_LENGTH} characters, and this has {len(text):,}.")
        if ERROR.fullmatch(text):
            self._rows_with_errors.append(at)
            return ""
        return text

    def faults(self) -> list[str]:
        told = [
            f"{text} The same goes for {_rows(others)}." if others else text
            for text, (_, *others) in self._faults.values()
        ]
        return [*told[:MOST_FAULTS_SHOWN], "…and more."] if len(told) > MOST_FAULTS_SHOWN else told

    def remarks(self) -> Iterator[str]:
        guessed = [f"{quoted(text)} as {found[0]}" for text, found in self._found.items() if found and not found[1]]
        if guessed:
            yield f"Read {listing(guessed)}."
        if self._rows_with_errors:
            yield f"A spreadsheet's error, such as #N/A, was read as an empty cell in {_rows(self._rows_with_errors)}."


def stand_number(text: str) -> int:
    number = _whole_number(re.sub(r"^# ?(?=\d)", "", text), "number", 1, limits.STAND_NUMBER)
    if number is None:
        raise _Fault("no number", "It has no number. Give it one, or delete the row.")
    return number


def _rows(numbers: list[int]) -> str:
    return f"row {numbers[0]}" if len(set(numbers)) == 1 else f"rows {spans(numbers)}"


def _whole_number(text: str, column: str, low: int, high: int) -> int | None:
    if text.lower() in BLANKS:
        return None
    if re.fullmatch(r"[0-9](?:[.,][0-9]{1,9})?E\+0?[0-3]", text):
        text = f"{Decimal(text.replace(',', '.')).normalize():f}"
    # Three zeros after the mark could be thousands, so only one or two count as decimals.
    found = re.fullmatch(r"""['+]?([0-9]{1,9})(?:[.,]0{1,2})?|="([0-9]{1,9})\"""", unicodedata.normalize("NFKC", text))
    if not found or not low <= int(found[1] or found[2]) <= high:
        raise _Fault(column, f"Its {column} must be a whole number from {low} to {high}, not {quoted(text)}.")
    return int(found[1] or found[2])


_HEADINGS = {
    "number": "no nr num stand standnumber standno",
    "type": "aircrafttype klan",
    "name": "aircraftname",
    "group": "flight unit",
    "player": "",
    "side": "sides",
    "boxes": "hitboxes",
    "speed": "",
}
_LOOSE_HEADINGS = {
    "number": "id n standid standnr base basenumber baseno aircraftnumber aircraftno planenumber planeno acnumber acno"
    " modelnumber modelno nummer numero numéro",
    "type": "aircraft plane aeroplane airplane model ac actype planetype aircraftmodel designation clan typ tipo"
    " aircraftdesignation flugzeug avion",
    "name": "names nickname noseart planename acname callsign nom nombre",
    "player": "playername flownby spieler joueur",
}
"""Taken only if no column has one of the usual headings."""
_UNCLEAR = {"pilot": "'name' or 'player'", "owner": "'player'", "squadron": "'group'", "hits": "'boxes'"}
_EXACT, _USUAL, _LOOSE = range(3)
_MEANINGS = {
    **{word: (column, _LOOSE) for column, words in _LOOSE_HEADINGS.items() for word in words.split()},
    **{word: (column, _USUAL) for column, words in _HEADINGS.items() for word in words.split()},
    **{column: (column, _EXACT) for column in _HEADINGS},
}


def _find_header(grids: list[Grid], path: Path) -> tuple[Grid, int]:
    for loosest in (_USUAL, _LOOSE):
        found = [(grid, at) for grid in grids if (at := _header_row(grid, loosest)) is not None]
        if len(found) > 1 and found[0][0].sheet:
            raise Refusal(f"{path} has rosters on sheets {listing(grid.sheet for grid, _ in found)}. Keep only one.")
        if found:
            return found[0]
    widest = max((row for grid in grids for row in grid.rows[:20]), key=lambda row: len(column_places(row)), default=[])
    if len(present := column_places(widest).keys() & {"number", "type"}) == 1:
        missing, headings = ({"number", "type"} - present).pop(), listing(map(quoted, filter(None, widest[:12])))
        raise Refusal(f"{path} has no header row with a '{missing}' column. Its headings are {headings}.")
    raise Refusal(f"{path} has no header row with the columns 'number' and 'type'.")


def _header_row(grid: Grid, loosest: int) -> int | None:
    return next(
        (at for at, row in enumerate(grid.rows) if {"number", "type"} <= column_places(row, loosest).keys()), None
    )


def heading_key(heading: str) -> str:
    return squashed(re.sub(r"\(.*\)", "", unicodedata.normalize("NFKC", heading[:80])).replace("#", "number"))


def column_places(headings: list[str], loosest: int = _LOOSE) -> dict[str, int]:
    """Where each column is. Of two headings for one, the nearer to its own name wins."""
    words = [heading_key(heading) if heading else "" for heading in headings]
    columns: dict[str, int] = {}
    for rank, at in sorted((_MEANINGS[word][1], at) for at, word in enumerate(words) if word in _MEANINGS):
        if rank <= loosest:
            columns.setdefault(_MEANINGS[words[at]][0], at)
    # Beside a type, and with no other number, "Aircraft" is the number.
    for at, word in enumerate(words):
        if loosest == _LOOSE and word in ("aircraft", "plane", "ac") and at != columns["type"]:
            columns.setdefault("number", at)
    return columns


def _read_columns(headings: list[str], where: str, warn: Warn, seats: Collection[str]) -> dict[str, int]:
    """Where each column is. Others are ignored, unless one looks like a misspelling whose values would be lost."""
    from difflib import get_close_matches

    columns = column_places(headings)
    taken = {squashed(headings[at]): column for column, at in columns.items()}
    missing = _HEADINGS.keys() - columns.keys()
    for at, heading in enumerate(headings):
        word = heading_key(heading)
        if at in columns.values() or not word or word in seats:
            continue
        if squashed(heading) in taken:
            raise Refusal(f"{where}: there are two '{taken[squashed(heading)]}' columns. Keep one.")
        if word not in _MEANINGS and (near := get_close_matches(word, missing, n=1, cutoff=0.8)):
            raise Refusal(f"{where}: the column {quoted(heading)} is unknown. Did you mean '{near[0]}'?")
        if any(column in _UNCLEAR.get(word, "") for column in missing):
            warn(f"The column {quoted(heading)} was not read. If it should be, call it {_UNCLEAR[word]}.")
    return columns


_RATING = "rating "
_NUMBER = r"[+-]?[0-9]+([.,]0+)?"
_SET_UP = {
    "altitude": ("altitude alt height", r"[^\W\d] ?[0-9]+"),
    "enters": ("enters entry entryturn turnofentry arrives", r"(t(urn)? ?)?[0-9]{1,3}([.,]0+)?"),
    "ratings": ("ratings rating", rf"([^\W\d].*)?{_NUMBER}"),
}
"""The headings of each column, and what a value that is meant for it looks like."""


def _plain(text: str) -> str:
    """Without a typographer's minus, or the apostrophe that keeps a spreadsheet from running a signed number."""
    return re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)).removeprefix("'")


def _set_up_columns(
    grid: Grid, header: int, taken: Collection[int], ratings: Collection[str], unread: Collection[str], warn: Warn
) -> dict[str, int]:
    """Where the heights, turns of entry and ratings are.

    A club's sheet may use such a heading for something else, like "15,000 ft" or "veteran". That column is left alone.
    """
    kinds = _SET_UP | {_RATING + name: (squashed(name), _NUMBER) for name in ratings}
    rows, columns = [cells for _, cells in body(grid, header)], dict[str, int]()
    for at, heading in enumerate(grid.rows[header]):
        key = next((key for key, (words, _) in kinds.items() if heading_key(heading) in words.split()), "")
        values = [cells[at] for cells in rows if at < len(cells) and cells[at].lower() not in BLANKS] if key else []
        if at in taken or not values:
            continue
        if key in unread or key in columns or (key == "ratings" and not ratings):
            reason = "an earlier one means the same" if key in columns else "this game has no use for it"
            warn(f"The column {quoted(heading)} was not read: {reason}.")
        elif any(re.fullmatch(kinds[key][1], _plain(each), re.IGNORECASE) for each in values):
            columns[key] = at
        else:
            example = {"altitude": "M4", "enters": "3", "ratings": "skill 1"}.get(key, "1")
            reason = f"it has {quoted(values[0])}, where Hitbox takes the like of {example}"
            warn(f"The column {quoted(heading)} was not read: {reason}.")
    return columns


def read_ratings(text: str, known: Collection[str], sheet: Sheet) -> dict[str, int]:
    """From "skill 1, flak 4". A number alone is the type's usual rating."""
    ratings: dict[str, int] = {}
    for part in filter(None, map(str.strip, re.split(r";|,(?!0)", text))):
        found = re.fullmatch(r"([^\W\d][\w.-]*?)?[ :=]*([+-]?[0-9]{1,2})(?:[.,]0{1,2})?", part)
        if not found:
            raise Refusal(f"{quoted(part)} is not a rating with a whole number from -99 to 99, like 'skill 1'.")
        name = match_name(found[1] or usual_rating(known, sheet), "rating", known)
        if ratings.setdefault(name, int(found[2])) != int(found[2]):
            raise Refusal(f"Its {name} is given twice, as {ratings[name]} and as {int(found[2])}. Keep one.")
    return ratings


_MAKERS = (
    "avia|avro|boeing|bristol|consolidated|curtiss|de havilland|douglas|fiat|grumman|handley page|hawker|lockheed"
    "|macchi|martin|mitsubishi|nakajima|north american|republic|supermarine|vickers|vought"
)
_SPELLINGS = {
    _MAKERS: "",
    "messerschmitt(?: me| bf)?|bf": "me",
    "junkers(?: ju)?": "ju",
    "heinkel(?: he)?": "he",
    "dornier(?: do)?": "do",
    "focke wulf(?: fw)?": "fw",
    "savoia(?: marchetti)?(?: sm| s m| s)?|s m": "sm",
}
_NICKNAMES = {
    "liberator": "b 24",
    "(?:flying )?fortress": "b 17",
    "mitchell": "b 25",
    "lightning": "p 38",
    "thunderbolt": "p 47",
    "mustang": "p 51",
    "stuka": "ju 87",
    "sparviero": "sm 79",
    "a 6 m(?: [0-9])?|zeke": "zero",
}
# A letter or a numeral, perhaps numbered in turn: D, G-6, Mk Vb. Not "x3", which is a count.
_VARIANT = re.compile(r"(?!x [0-9])(?:(?:mk|mark) ?)?(?:(?:[a-z]|[ivx]+[a-e]?|[0-9]{1,2}|bis|trop)(?: |$))*")


def find_type(written: str, types: Mapping[str, Sheet]) -> tuple[str, bool] | None:
    """The one type that is meant, and whether it is written as the rules write it."""
    spellings = {text: name for name, sheet in types.items() for text in (sheet.label or name, name)}
    exact = {squashed(text): name for text, name in spellings.items()}
    if squashed(written) in exact:
        return exact[squashed(written)], True
    words = _type_words(written)
    named = {
        name: found
        for text, name in spellings.items()
        if (own := _type_words(text)) and (found := re.search(rf"\b{own}\b(?: {own}\b)*", words))
    }
    if not named:
        return None
    # A club's "Spitfire V" is nearer than its "Spitfire". Any type that is named apart from the nearest is a doubt.
    name = max(named, key=lambda each: len(named[each][0]))
    nearest = named.pop(name)
    is_alone = all(other.end() <= nearest.end() and other.span() != nearest.span() for other in named.values())
    rest = words[nearest.end() :].replace(nearest[0], "").split()
    return (name, False) if is_alone and not nearest.start() and _VARIANT.fullmatch(" ".join(rest)) else None


def _type_words(text: str) -> str:
    """Runs of letters and of digits, with one spelling for each maker and each aircraft."""
    words = " ".join(re.findall(r"[^\W\d_]+|\d+", unicodedata.normalize("NFKC", text[:100]).casefold()))
    for pattern, usual in (_SPELLINGS | _NICKNAMES).items():
        words = re.sub(rf"\b(?:{pattern})\b", usual, words)
    return " ".join(words.split())
