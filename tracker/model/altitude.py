"""Altitude in the hex games: three bands of six levels, held as 1 (L1) to 18 (H6)."""

import re

from tracker.model.errors import Refusal
from tracker.model.text import quoted

BANDS = "LMH"
LEVELS = 6
HIGHEST = len(BANDS) * LEVELS


def altitude_name(altitude: int) -> str:
    band, level = divmod(altitude - 1, LEVELS)
    return f"{BANDS[band]}{level + 1}"


def read_altitude(text: str) -> int:
    found = re.fullmatch(r"([LMH])([1-6])", text.upper())
    if not found:
        raise Refusal(f"{quoted(text)} is not an altitude: give the band (L, M or H) and the level (1-6), like M5.")
    return BANDS.index(found[1]) * LEVELS + int(found[2])


def in_high_band(altitude: int) -> bool:
    return altitude > HIGHEST - LEVELS
