"""Ranges of rolls as people write them, and as spreadsheets mangle them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tracker.importer.datatypes import SourceLine
from tracker.model.bands import OPEN, Band

_PLAIN = str.maketrans("−–—‐‑‒⚀⚁⚂⚃⚄⚅", "------123456")
_NUMBER = r"-?[0-9]{1,4}(?![0-9])"
_DASH = r"(?:--??|~|\.\.\.?|…|to|through|thru|bis|[aà](?= [0-9]))"
_UP = r"\+|\(?(?:or|and|&) (?:more|higher|greater|above|over|better|up)\b\)?|plus\b"
_DOWN = r"\(?(?:or|and|&) (?:less|lower|below|under|fewer|worse)\b\)?"
_ITEM = re.compile(
    r"(?:(?P<least>≥|>=|=>|at least)|(?P<most>≤|<=|=<|up to)"
    r"|(?P<above>>|over|above|more than|greater than)|(?P<below><|under|below|less than))?"
    rf" ?(?P<low>{_NUMBER})(?: ?%)?(?: ?{_DASH} ?(?P<high>\+?{_NUMBER})(?: ?%)?)?"
    rf"(?: ?(?P<up>{_UP})| ?(?P<down>{_DOWN}))?",
    re.IGNORECASE,
)
_JOIN = re.compile(r" ?(?:,? ?\b(?:or|and|o|y|ou|oder)\b|[,/&;]) ?", re.IGNORECASE)
_AFTER = re.compile(
    r"[*†‡]+:? |[.):\]=]+(?![0-9]) ?(?:- )?| ?(?:->|=>|→|\.{2,}|…+) ?| ?[-:=]{1,2} ?(?![0-9])| [-:=] | |$"
)
_BEFORE = re.compile(
    r"[(\[#]|(?:on |de |from )?(?:an? )?(?:(?:die |dice )?(?:roll|score|result)(?: of| =)? )?(?:an? )?", re.I
)
GLUED_RANGE = re.compile(r"[0-9][0-9+–-]*(?=[A-Z][A-Za-z])")
"""A range with no space before its result."""
ROW_BREAK = re.compile(r" ?[;•] ?|(?<=:) (?=[0-9])")
"""What divides rows that are on one line."""
_NUMBERS = re.compile(r"(?<![\w.+-])[0-9]+(?: ?[-–] ?[0-9]+)?(?![\w.]\w)")
_MONTHS = ("jan", "feb", "mar|mär|mrz", "apr", "may|mai", "jun", "jul", "aug", "sep", "oct|okt", "nov", "dec|dez")
_MONTH_ENDS = "uary?|ruary?|ch|z|il|e|y|i|ust|t|tember|ober|ember"
_LONGEST = 80
COMMON_TOPS = (6, 10, 12, 20, 100)


def are_single(bands: Iterable[Band]) -> bool:
    """Whether each band is one number, as in any numbered list."""
    return all(band.is_one_number for band in bands)


def follows(before: Band, band: Band) -> bool:
    """Whether the band takes up where the other ends: on a d10 0 follows 9, and on a d66 21 or 22 follows 16."""
    if not before or not band:
        return False
    end, start = before.runs[-1][1], band.runs[0][0]
    if end % 10 == 6 and 16 <= end <= 56 and start in (end + 5, (end // 10 + 1) * 11):
        return True
    return start == end + 1 or (end == 9 and band.runs == ((0, 0),))


def is_chain(bands: list[Band]) -> bool:
    return len(bands) > 1 and all(map(follows, bands, bands[1:]))


def spans_dice(bands: list[Band]) -> bool:
    """Whether the bands follow on from the lowest roll of some common dice to the highest."""
    return is_chain(bands) and bands[0].lowest <= 2 and (bands[-1].is_open or bands[-1].highest in COMMON_TOPS)


@lru_cache(maxsize=4096)
def whole_range(cell: str) -> Band:
    """The range in a cell, or an empty band if the cell holds anything else."""
    text = cell.translate(_PLAIN).removeprefix('="').strip("'\"“”[] ").rstrip(".:=* ").removesuffix(".0")
    if re.fullmatch(r"\(?[^()]*\)", text):
        text = text.strip("()")
    if found := re.fullmatch(r"([0-9]+) ?(-|--)", text):
        text = f"{found[1]} or less" if found[2] == "-" else f"{found[1]}+"
    return _band(text) if len(text) <= _LONGEST else Band()


def leading_ranges(line: str) -> list[tuple[Band, str]]:
    """Each way to read the line as a range and the rest, the longest range first: "3 - 4 men" is 3-4 or 3."""
    plain = line.translate(_PLAIN)
    before = _BEFORE.match(plain)
    start, readings = before.end() if before else 0, []
    if not _ITEM.match(plain, start):
        return []
    for end in range(min(len(plain), _LONGEST), start, -1):
        after = _AFTER.match(plain, end)
        if not after or not (band := _band(plain[start:end])):
            continue
        rest, is_bare = line[after.end() :].strip(), after[0] == " "
        if after[0] == " -" and not rest:
            rest = "-"
        counts_hits = re.match(r"hits?\b", rest) or re.fullmatch(r"hits\.?", rest, re.IGNORECASE)
        # "Roll 2 dice" and "Over 200 were lost" are sentences, and the second 2 of "2 - 2 men hurt" is a count.
        is_sentence = plain[0].isalpha() and not re.match(r"(?!Di[ce]|D[0-9])[A-Z]", rest)
        is_a_count = band.is_one_number and bool(re.search(" -", plain[start:end]))
        if not (is_bare and (counts_hits or is_sentence or is_a_count)):
            readings.append((band, rest))
    return readings


def _band(text: str) -> Band:
    band, at = Band(), 0
    while item := _ITEM.match(text, at):
        if not (run := _run(item)):
            break
        band |= Band((run,))
        if item.end() == len(text):
            return band
        if not (join := _JOIN.match(text, item.end())):
            break
        at = join.end()
    return Band()


def _run(item: re.Match[str]) -> tuple[int, int] | None:
    low = high = 100 if item["low"] == "00" and not item["high"] else int(item["low"])
    if item["high"]:
        high = int(item["high"])
        if low > 0 and item["high"].strip("0") == "":
            # The top face of a d10 or d100 is printed as zeros.
            high = 10 ** len(item["high"])
        elif "--" in item[0] and low >= 0:
            high = abs(high)
    if high < low:
        return None
    if item["above"] or item["least"] or item["up"]:
        return (low + 1 if item["above"] else low), OPEN
    if item["below"] or item["most"] or item["down"]:
        return -OPEN, (high - 1 if item["below"] else high)
    return low, high


def range_from_date(cell: str) -> Band:
    """The range that a spreadsheet turned into a date. The smaller of the day and the month came first."""
    text = cell.lower().split(" 00:00")[0].split("t00:00")[0]
    pair: tuple[int, int] | None = None
    if found := re.fullmatch(r"([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})", text):
        year, month, day = map(int, found.groups())
        # "1-50" can only be read as January 1950.
        pair = (month, year % 100) if year < 2000 and day == 1 else (month, day)
    elif found := re.fullmatch(r"([0-9]{1,2})([/.-])([0-9]{1,2})\2(?:[0-9]{2}|[0-9]{4})", text):
        is_three_faces = found[2] == "/" and len(whole_range(text).runs) == 1
        pair = None if is_three_faces else (int(found[1]), int(found[3]))
    elif found := re.fullmatch(
        r"([0-9]{1,2})[-. ]+([^\W\d]{3,9})\.?(?:[- ][0-9]{2,4})?|([^\W\d]{3,9})[-. ]+([0-9]{1,2})", text
    ):
        name = found[2] or found[3]
        months = [at for at, month in enumerate(_MONTHS, 1) if re.fullmatch(rf"(?:{month})(?:{_MONTH_ENDS})?", name)]
        pair = (months[0], int(found[1] or found[4])) if months else None
    return Band(((min(pair), max(pair)),)) if pair else Band()


def glued_rows(lines: list[SourceLine]) -> list[SourceLine]:
    """The lines whose range runs into their result, if there are enough of them for a table."""
    glued = [line for line in lines if GLUED_RANGE.match(line.text)]
    return glued if len(glued) > 2 else []


def is_run_together(line: SourceLine) -> bool:
    """Whether one line of text holds three or more ranges in order, from 1 or 2."""
    everywhere = [whole_range(each) for each in _NUMBERS.findall(line.text)]
    after_breaks = [found[0][0] for piece in ROW_BREAK.split(line.text) if (found := leading_ranges(piece))]
    before_capitals = [whole_range(each) for each in re.findall(f"{_NUMBERS.pattern}(?= [A-Z])", line.text)]
    trios = (
        bands[at : at + 3] for bands in (everywhere, after_breaks, before_capitals) for at in range(len(bands) - 2)
    )
    return not line.is_wide and any(is_chain(trio) and trio[0].lowest <= 2 for trio in trios)


def never_overlap(bands: list[Band]) -> bool:
    return not any(band & other for at, band in enumerate(bands) for other in bands[:at])
