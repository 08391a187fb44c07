"""Ranges of faces as people write them, and as spreadsheets mangle them."""

import re
from typing import NamedTuple

_NUMBER = r"[0-9]{1,4}(?![0-9])(?: ?%)?"
_DASH = r"(?:[-–—−‐‑‒~]{1,2}|\.\.\.?|…|to|through|thru)"
_UP = r"\+|or (?:more|higher|above|over|better)\b|and (?:up|above|over)\b"
_DOWN = r"or (?:less|lower|below|under|fewer)\b"
_ITEM = rf"(?:[≥≤]|[<>]=) ?{_NUMBER}|{_NUMBER}(?: ?{_DASH} ?{_NUMBER}| ?(?:{_UP}|{_DOWN}))?"
_JOIN = r" ?(?:,? ?\bor\b|,? ?\band\b|[,/&]) ?"
_RANGE = re.compile(rf"(?:{_ITEM})(?:{_JOIN}(?:{_ITEM})){{0,30}}", re.IGNORECASE)
_AFTER = re.compile(r"[.):\]=]+(?![0-9]) ?(?:[-–—] )?| ?[-–—:=] ?(?![0-9])| [-–—:=] | |$")
_MONTHS = ("jan", "feb", "mar|mär|mrz", "apr", "may|mai", "jun", "jul", "aug", "sep", "oct|okt", "nov", "dec|dez")


class Span(NamedTuple):
    """An open end is None. A face written as 0 or 00 is 0, until the die is known."""

    low: int | None
    high: int | None


def whole_range(cell: str) -> list[Span] | None:
    text = cell.strip("'([ ").rstrip(".):] ").removeprefix('="').removesuffix('"')
    if re.fullmatch(r"[0-9]+\.0", text):
        text = text[:-2]
    return _spans(text) if _RANGE.fullmatch(text) else None


def leading_range(line: str) -> tuple[list[Span], str] | None:
    """The range that a line starts with, and the rest. In "3 - 4 hits" the 4 belongs to the rest."""
    line = line.removeprefix("(").removeprefix("[")
    longest = _RANGE.match(line)
    if not longest:
        return None
    for end in range(longest.end(), 0, -1):
        after = _AFTER.match(line, end)
        if after and _RANGE.fullmatch(line[:end]):
            found, rest = _spans(line[:end]), line[after.end() :].strip()
            counts_hits = re.match(r"hits?\b", rest) or re.fullmatch(r"hits\.?", rest, re.IGNORECASE)
            if found and not (counts_hits and after[0] == " "):
                return found, rest
    return None


def _spans(text: str) -> list[Span] | None:
    found = []
    for item in re.findall(_ITEM, text, re.IGNORECASE):
        low, *high = map(int, re.findall(r"[0-9]+", item))
        if high and 0 < high[0] < low:
            return None
        if re.search(rf"{_UP}|[≥>]", item, re.IGNORECASE):
            found.append(Span(low, None))
        elif re.search(rf"{_DOWN}|[≤<]", item, re.IGNORECASE):
            found.append(Span(None, low))
        else:
            found.append(Span(low, high[0] if high else low))
    return found


def range_from_date(cell: str) -> list[Span] | None:
    """A range rises, so whichever of the day and the month is smaller came first. The caller checks that it fits."""
    text = cell.lower().split(" 00:00")[0].split("t00:00")[0]
    pair: tuple[int, int] | None = None
    if found := re.fullmatch(r"([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})", text):
        year, month, day = map(int, found.groups())
        # "1-50" can only be read as January 1950.
        pair = (month, year % 100) if year < 2000 and day == 1 else (month, day)
    elif found := re.fullmatch(r"([0-9]{1,2})([/.-])([0-9]{1,2})\2(?:[0-9]{2}|[0-9]{4})", text):
        pair = (int(found[1]), int(found[3]))
    elif found := re.fullmatch(
        r"([0-9]{1,2})[-. ]+([^\W\d]{3,9})\.?(?:[- ][0-9]{2,4})?|([^\W\d]{3,9})[-. ]+([0-9]{1,2})", text
    ):
        months = [at for at, name in enumerate(_MONTHS, 1) if re.match(name, found[2] or found[3])]
        pair = (months[0], int(found[1] or found[4])) if months else None
    return [Span(min(pair), max(pair))] if pair else None
