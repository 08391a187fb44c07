"""Finding the games that flew on from one game, such as a raid's low-level game, and the way back."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from attrs import evolve

from tracker.engine.rules import Rules
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, Condition, State

_LONGEST_HEADER = 8_000_000


def _first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.readline(_LONGEST_HEADER).strip()


def identity_of(path: Path) -> str:
    """It survives a move or a copy, and tells nothing of where the game is kept."""
    return sha256(_first_line(path)).hexdigest()[:16]


def comes_after(path: Path) -> str:
    """The identity of the game that it flew on from, if any."""
    with suppress(OSError, ValueError, RecursionError, AttributeError):
        return str(json.loads(_first_line(path)).get("after", ""))
    return ""


def earlier_game(path: Path, candidates: Iterable[Path]) -> Path | None:
    """The one that it flew on from. Of several copies, the longest."""
    wanted, sizes = comes_after(path), {}
    for candidate in candidates if wanted else ():
        with suppress(OSError):
            if candidate.is_file() and identity_of(candidate) == wanted:
                sizes[candidate] = candidate.stat().st_size
    return max(sizes, key=sizes.__getitem__, default=None)


def in_order(paths: Sequence[Path]) -> list[Path]:
    """As given, except that no game comes before the one that it flew on from."""
    ordered = (each for path in paths for each in (earlier_game(path, paths), path) if each)
    return list(dict.fromkeys(ordered))


class Sequels:
    def __init__(self, first: Path) -> None:
        self._first, self._identity = first, identity_of(first)
        self._follows: dict[tuple[Path, int], bool] = {}

    def latest(self, candidates: Iterable[Path]) -> Path:
        """Of the first game and those that flew on from it, the one that was played last."""
        changed: dict[Path, int] = {}
        for path in (self._first, *candidates):
            with suppress(OSError):
                stamp = path.stat().st_mtime_ns
                if path == self._first or self._is_sequel(path, stamp):
                    changed[path] = stamp
        return max(changed, key=lambda path: (changed[path], path != self._first), default=self._first)

    def _is_sequel(self, path: Path, stamp: int) -> bool:
        if (path, stamp) not in self._follows:
            self._follows[path, stamp] = comes_after(path) == self._identity
        return self._follows[path, stamp]


def survivors(earlier: Rules, state: State, onward: Rules) -> list[Aircraft]:
    """With the damage that the next game knows; its own table says what that means now."""
    book, through = onward.book, earlier.sequel_aircraft(state)
    if not onward.first_turn:
        raise Refusal(f"{book.title} cannot follow a raid.")
    if not through:
        raise Refusal("No bomber has got through in that game, so there is none to carry on.")
    kept = {name for name, rule in book.conditions.items() if not rule.out_of_play}
    return [
        evolve(
            aircraft,
            altitude=None,
            ceiling=None,
            marks={name: count for name, count in aircraft.marks.items() if name in book.marks},
            conditions={
                name: Condition(0) for name, held in aircraft.conditions.items() if name in kept and held.until is None
            },
            blame={},
            fired={},
            earlier_kills=tuple(state.kills_of(aircraft)),
            own=None,
        )
        for aircraft in through
    ]
