"""Rows of cells, whatever kind of file they came from."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from tracker.model.text import clean

Place = tuple[int, int]
"""A row and a column, from 0."""
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")


class Grid(NamedTuple):
    sheet: str
    rows: list[list[str]]
    """A date cell reads as 2026-01-03."""
    fault: str = ""
    """Why the rows stop early, or else the first of `gaps`."""
    gaps: Mapping[Place, str] = {}
    """The cells whose values are not known, each with why. A reader that uses only some columns may pass the rest."""


def cell_text(text: str) -> str:
    return " ".join(clean(_COLOUR_CODES.sub("", text)).replace("\u200b", "").split())
