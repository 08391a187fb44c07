"""Handling words that people wrote."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from fractions import Fraction

from tracker.model.bands import band_of
from tracker.model.errors import Refusal

_BREAKS = re.compile(r"[\t\n\r\v\f\x85\u2028\u2029]+")
# Controls, bidirectional overrides and lone surrogates would act on a terminal or break a file.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,9}")
_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


Exact = Fraction | int
"""Points. Whole ones stay ints, which add many times faster."""


def clean(text: str) -> str:
    """One line of text that is safe to show anywhere."""
    return text if text.isprintable() else _UNSAFE.sub("", _BREAKS.sub(" ", text))


def bounded(text: str, most: int, what: str) -> str:
    if len(text) > most:
        raise Refusal(f"{what} can have at most {most:,} characters, and this has {len(text):,}.")
    return text


def whole_number(word: str) -> int | None:
    return int(word) if _WHOLE_NUMBER.fullmatch(word) else None


def quoted(text: object) -> str:
    """Input repeated in a message, cut to a readable length."""
    shown = clean(str(text))
    return f"'{shown[:40]}…'" if len(shown) > 40 else f"'{shown}'"


def as_argument(path: object) -> str:
    """As it would be typed in a shell."""
    return f'"{path}"' if re.search(r"[\s&'();]", str(path)) else str(path)


def squashed(text: str) -> str:
    """The letters and digits alone, so that "Me 109" and "me-109" compare equal."""
    return "".join(filter(str.isalnum, text.casefold()))


def name_key(name: str) -> str:
    """A player's name without letter case or spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def listing(words: Iterable[object], joiner: str = "and") -> str:
    *others, last = [str(word) for word in words] or ["none"]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def in_words(count: int) -> str:
    """So that a count is not taken for a stand number."""
    return _SMALL[count] if 0 <= count < len(_SMALL) else str(count)


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or lists them if none is near."""
    from difflib import get_close_matches

    names = list(known)
    if near := get_close_matches(word[:60].casefold(), names, n=1, cutoff=0.5):
        return f"Did you mean {quoted(near[0])}?"
    if not names:
        return "There are none."
    return f"Choose from {listing([*names[:24], '…'] if len(names) > 24 else names, 'or')}."


def spelt_as(text: str, known: Iterable[str]) -> str:
    """The known name that differs from the text only in letter case, or else the text."""
    return next((name for name in known if name.casefold() == text.casefold()), text)


def percent(chance: Fraction) -> str:
    """Never rounded to 0% or 100% unless it is."""
    if 0 < chance < Fraction(1, 1000):
        return "<0.1%"
    if Fraction(999, 1000) < chance < 1:
        return ">99.9%"
    return f"{float(chance) * 100:.1f}".removesuffix(".0") + "%"


def two_places(number: Exact) -> int | float:
    """Points as they are shown, in words and in JSON: 24, 7.5 or 3.33. A half is rounded away from 0."""
    hundredths = int(abs(Fraction(number)) * 100 + Fraction(1, 2)) * (-1 if number < 0 else 1)
    return hundredths / 100 if hundredths % 100 else hundredths // 100


def points_text(number: Exact) -> str:
    return f"{two_places(number)} {'point' if abs(number) == 1 else 'points'}"


def spans(numbers: Iterable[int]) -> str:
    """Numbers as runs: 1-3, 5."""
    return str(band_of(numbers))


def match_name(word: str, kind: str, known: Collection[str]) -> str:
    """The known name that the word spells, whatever its case and punctuation."""
    for spelling in (str, str.casefold, squashed):
        for name in known:
            if spelling(word) == spelling(name):
                return name
    raise Refusal(f"There is no {kind} {quoted(word)}. {suggestion(word, known)}")
