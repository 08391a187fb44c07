"""Giving each footnote to the rows that cite it."""

import re

from tracker.importer import words
from tracker.importer.lines import SourceLine

_RAISED = str.maketrans("¹²³⁴⁵⁶⁷⁸⁹", "123456789")
_START = re.compile(
    r"(?:note )?(?:[(\[](\w{1,2})[)\]]:?|#([A-Z])\b[ :-]*|([a-zA-Z]|[0-9]{1,2})[.):] |(\*+|[†‡§¹²³⁴⁵⁶⁷⁸⁹]))\s*", re.I
)
_CITED = re.compile(
    r"[(\[](\w{1,2}(?:, ?\w{1,2})*)[)\]]|#([A-Z])\b|(\*+|[†‡§¹²³⁴⁵⁶⁷⁸⁹])|\b[Nn]ote (\w{1,2})\b",
)


def footnotes(lines: list[SourceLine]) -> dict[str, list[SourceLine]]:
    """By their marks, each with the lines that it runs to."""
    found: dict[str, list[SourceLine]] = {}
    current: list[SourceLine] = []
    for line in lines:
        start = _START.match(re.sub(r"(?i)^(foot)?notes?: *", "", line.text))
        if start and (mark := _mark(start)) not in found:
            current = found[mark] = [line]
        elif current and not start and not line.follows_gap and _goes_on(current[-1], line):
            current.append(line)
        else:
            current = []
    return found


def _goes_on(previous: SourceLine, line: SourceLine) -> bool:
    return not line.edge and not words.is_note(line) and (line.text[0].islower() or not previous.text.endswith("."))


def _mark(found: re.Match[str]) -> str:
    return next(filter(None, found.groups())).translate(_RAISED).lower()


def cited_in(text: str) -> list[str]:
    return [mark.strip() for found in _CITED.finditer(text) for mark in _mark(found).split(",")]
