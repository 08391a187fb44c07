"""Which game file follows which. A sequel starts with the aircraft of an earlier game, such as the raid."""

import codecs
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

_LONGEST_HEADER = 8_000_000


class Link(NamedTuple):
    """Which game a sequel follows, as its first line says. It tells nothing of where that game is kept."""

    after: str
    """A hash of the earlier game's first line, which all copies of that game share."""
    left_at: Any = None
    """How many lines that game had, and the last one's checksum. Formats 1 and 2 did not keep them."""

    def leads_to(self, path: Path) -> bool:
        """Whether that file holds the earlier game, as far as it had been played."""
        with suppress(OSError, TypeError, ValueError, StopIteration):
            # Formats 1 and 2 hashed a byte order mark with the line.
            if not path.is_file() or self.after not in (identity_of(path), identity_of(path, codecs.BOM_UTF8)):
                return False
            if not self.left_at:
                return True
            count, checksum = self.left_at
            with path.open("rb") as file:
                line = next(islice(filter(_bare, file), count - 1, None))
            return _bare(line).endswith(f'"{checksum}"}}'.encode())
        return False


def _bare(line: bytes) -> bytes:
    """Without what an editor may have added, which the game opens in spite of."""
    return line.removeprefix(codecs.BOM_UTF8).strip()


def _first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        lines = iter(lambda: file.readline(_LONGEST_HEADER), b"")
        return next(filter(None, map(_bare, lines)), b"")


def identity_of(path: Path, prefix: bytes = b"") -> str:
    return sha256(prefix + _first_line(path)).hexdigest()[:16]


def comes_after(path: Path) -> Link | None:
    with suppress(OSError, ValueError, RecursionError, TypeError, KeyError):
        header = json.loads(_first_line(path))
        return Link(header["after"], header.get("left_at"))
    return None


def earlier_game(path: Path, candidates: Iterable[Path]) -> Path | None:
    """The game that this one is a sequel of. Of several copies, the longest."""
    link, sizes = comes_after(path), {}
    for candidate in filter(link.leads_to, candidates) if link else ():
        with suppress(OSError):
            sizes[candidate] = candidate.stat().st_size
    return max(sizes, key=sizes.__getitem__, default=None)


def in_order(paths: Sequence[Path]) -> list[Path]:
    """As given, except that no sequel comes before its earlier game."""
    ordered = (each for path in paths for each in (earlier_game(path, paths), path) if each)
    return list(dict.fromkeys(ordered))
