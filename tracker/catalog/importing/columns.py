"""Recognising a table's header, and reading the cells under it."""

import re
from typing import NamedTuple

from tracker.model.errors import Refusal

DIE = re.compile(r"(?<![\w.])([0-9]{0,2}) ?d(?:([0-9]{1,2}|1000?)\b(?:\+([0-9]{1,2})\b)?|%)", re.IGNORECASE)
_ROLL = {"roll", "rolls", "die", "dice", "score", "range", "face", "faces", "total", "%"}
_COUNTER = {"number", "no", "#"}
_BOUNDS = {"min", "from", "low"}, {"max", "to", "high"}
_RESULT = {"result", "results", "effect", "effects", "outcome", "description", "damage", "event", "notes", "text"}
_FILLER = {"name", "marker", "smoke", "details", "location", "hit", "critical", "and", "a", "of", "the", "note"}
_RESULTS_THAT_LOOK_LIKE_HEADERS = ({"no", "effect"}, {"no", "damage"}, {"damage"}, {"critical", "damage"})


class Columns(NamedTuple):
    roll: tuple[int, ...] = ()
    """The column of the range, or the two of its lowest and highest faces."""
    skipped: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()
    """The heading of each column whose cells would make no sense without it, such as Fighter and Bomber."""

    def range_cell(self, cells: list[str]) -> str:
        return "-".join(cells[at] for at in self.roll if at < len(cells) and cells[at])

    def result(self, cells: list[str]) -> str:
        labels = dict(enumerate(self.labels))
        kept = ((labels.get(at), cell) for at, cell in enumerate(cells) if at not in (*self.roll, *self.skipped))
        return " - ".join(f"{label}: {cell}" if label else cell for label, cell in kept if cell)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+|[#%]", DIE.sub(" die ", text).lower()))


def _heads(cell: str, kind: set[str]) -> bool:
    return bool(_words(cell) & kind) and _words(cell) <= kind | _ROLL | _COUNTER | {"result", "a"}


def is_header(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    words = _words(" ".join(filled))
    if re.search(r"[0-9]", DIE.sub("", " ".join(filled))) or filled[-1].endswith("."):
        return False
    if len(filled) > 1 and _heads(filled[0], _ROLL | _COUNTER | _BOUNDS[0]):
        return all(len(cell.split()) <= 4 for cell in filled)
    is_all_headings = words <= _ROLL | _COUNTER | _RESULT | _FILLER and not words <= _FILLER
    starts_a_line = not filled[0][0].islower() or bool(DIE.match(filled[0]))
    return is_all_headings and starts_a_line and words not in _RESULTS_THAT_LOOK_LIKE_HEADERS


def read_header(cells: list[str], where: str) -> Columns:
    def headed(kind: set[str]) -> tuple[int, ...]:
        return tuple(at for at, cell in enumerate(cells) if _heads(cell, kind))

    rolls, counters, bounds = headed(_ROLL), headed(_COUNTER), headed(_BOUNDS[0])[:1] + headed(_BOUNDS[1])[:1]
    if len(bounds) < 2 and len(rolls) > 1:
        raise Refusal(f"The header in {where} has two columns of rolls, as if side by side. Keep one in each table.")
    roll = bounds if len(bounds) == 2 else rolls or counters[:1]
    others = [at for at, cell in enumerate(cells) if cell and at not in (*roll, *counters)]
    needs_label = [len(others) > 1 and not _words(cell) <= _RESULT | _FILLER for cell in cells]
    return Columns(roll, counters, tuple(cell * needed for cell, needed in zip(cells, needs_label, strict=True)))
