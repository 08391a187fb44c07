"""Lines that start with a signed number: rows on either side of 0, or modifiers."""

import re

from attrs import evolve

from tracker.importer.lines import SourceLine
from tracker.importer.ranges import follows, leading_ranges, whole_range
from tracker.model.bands import Band

MODIFIER = re.compile(r"[-−–+][0-9#]+:? (if|for|per|when|to|vs)\b", re.IGNORECASE)


def with_signs_read(lines: list[SourceLine]) -> list[SourceLine]:
    return [_as_text_if_a_modifier(line) for line in _without_plus_signs(lines)]


def _without_plus_signs(lines: list[SourceLine]) -> list[SourceLine]:
    """Where the rows run on from 0 to +1 and +2. Anywhere else those are modifiers."""
    done, last = list[SourceLine](), Band()
    for line in lines:
        first = line.cell(0).removeprefix("+")
        band = whole_range(first) or next((band for band, _ in leading_ranges(first)), Band())
        goes_on = first != line.cell(0) and follows(last, band)
        done.append(evolve(line, cells=(first, *line.cells[1:]), spaced="") if goes_on else line)
        last = band if goes_on or 0 in band else Band()
    return done


def _as_text_if_a_modifier(line: SourceLine) -> SourceLine:
    """Modifiers are often printed in the same grid as the rows."""
    text = " ".join(line.filled)
    is_a_modifier = len(line.filled) == 2 and MODIFIER.match(text) and not text.lower().split()[1].startswith("to")
    return evolve(line, cells=(text,), edge="") if is_a_modifier else line
