"""Which game file follows which, from their first lines alone: a raid's low-level game, or a next mission."""

import codecs
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from tracker.files import preferences
from tracker.model.campaign import Campaign, EarlierGame
from tracker.model.grouping import grouped
from tracker.model.structure import strictly

_LONGEST_HEADER = 8_000_000
_UNREADABLE = (OSError, ValueError, RecursionError, TypeError, KeyError, StopIteration)


class Link(NamedTuple):
    """Which game a sequel follows, as its first line says. It tells nothing of where that game is kept."""

    after: str
    """A hash of the earlier game's first line, which all copies of that game share."""
    left_at: Any = None
    """How many lines that game had, and the last one's checksum. Formats 1 and 2 did not keep them."""
    name: str = ""
    """That of its file at the time, if it is known."""

    @classmethod
    def to(cls, game: EarlierGame) -> "Link":
        return cls(game.identity, game.left_at, game.name)

    def leads_to(self, path: Path) -> bool:
        """Whether that file holds the earlier game, as far as it had been played."""
        return self.after in _identities(path) and self._lines_since(path) is not None

    def ends(self, path: Path) -> bool:
        """Whether nothing has been added to the earlier game, which that file holds."""
        return bool(self.left_at) and self._lines_since(path) == 0

    def _lines_since(self, path: Path) -> int | None:
        """0, or 1 for any more. None if the file does not come that far."""
        if not self.left_at:
            return 1
        with suppress(*_UNREADABLE), path.open("rb") as file:
            count, checksum = self.left_at
            line, *more = islice(filter(_bare, file), count - 1, count + 1)
            return len(more) if _bare(line).endswith(f'"{checksum}"}}'.encode()) else None
        return None


def _bare(line: bytes) -> bytes:
    """Without what an editor may have added, which the game opens in spite of."""
    return line.removeprefix(codecs.BOM_UTF8).strip()


def _first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        lines = iter(lambda: file.readline(_LONGEST_HEADER), b"")
        return next(filter(None, map(_bare, lines)), b"")


def _hashed(line: bytes) -> str:
    return sha256(line).hexdigest()[:16]


def identity_of(path: Path) -> str:
    return _hashed(_first_line(path))


def _identities(path: Path) -> tuple[str, ...]:
    """Formats 1 and 2 hashed a byte order mark with the line."""
    with suppress(OSError):
        if path.is_file():
            line = _first_line(path)
            return _hashed(line), _hashed(codecs.BOM_UTF8 + line)
    return ()


def _sequels_header(path: Path) -> dict[str, Any]:
    """Empty for a game that follows none."""
    with suppress(*_UNREADABLE):
        if b'"after":' in (line := _first_line(path)):
            return dict(json.loads(line))
    return {}


def comes_after(path: Path) -> Link | None:
    header = _sequels_header(path)
    with suppress(*_UNREADABLE):
        games = header["state"].get("campaign", {}).get("games", [{}])
        return Link(header["after"], header.get("left_at"), games[-1].get("name", ""))
    return None


def campaign_of(path: Path) -> Campaign:
    """Without its standings."""
    with suppress(*_UNREADABLE):
        campaign: Campaign = strictly(Campaign, _sequels_header(path)["state"]["campaign"] | {"standings": {}})
        return campaign
    return Campaign()


def nearby(path: Path) -> list[Path]:
    """Where the other games of a chain are looked for: in its folder, and among those that the first screen lists."""
    return [*path.parent.glob("*.jsonl"), *(each for each, _ in preferences.saved_games()), *preferences.moved_paths()]


class Latest(NamedTuple):
    """A game that no other follows in its campaign."""

    path: Path
    campaign: Campaign
    earlier: list[Path]
    """Those of the games before it that are found."""


class Shelf:
    """Some game files, among which links are followed. Each is read once for its identity."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = list({path.resolve(): path for path in reversed([*paths])}.values())[::-1]

    @cached_property
    def _by_identity(self) -> dict[str, list[Path]]:
        return grouped((identity, path) for path in self._paths for identity in _identities(path))

    @cached_property
    def _moved(self) -> list[Path]:
        return preferences.moved_paths()

    def copies(self, link: Link) -> list[Path]:
        """Those that the link leads to, longest first. A mere copy under another name comes after the rest."""
        found = {}
        for path in filter(link.leads_to, self._by_identity.get(link.after, ())):
            with suppress(OSError):
                was_moved = path.resolve() in self._moved
                found[path] = not (was_moved or path.stem == link.name), -path.stat().st_size, not was_moved
        return sorted(found, key=found.__getitem__)

    def find(self, link: Link) -> Path | None:
        return next(iter(self.copies(link)), None)

    def latest_games(self) -> list[Latest]:
        """Of each campaign that has come to a second mission, furthest first. A game on the side is one of its own."""
        campaigns = {path: campaign for path in self._paths if (campaign := campaign_of(path)).mission > 1}
        found, followed = list[Latest](), set[Path]()
        for path in sorted(campaigns, key=lambda each: -len(campaigns[each].games)):
            if path not in followed:
                earlier = [each for link in campaigns[path].games if (each := self.find(Link.to(link)))]
                found.append(Latest(path, campaigns[path], earlier))
                followed.update(earlier)
        return found

    def latest_after(self, path: Path) -> Latest | None:
        """The furthest game that counts this one among those before it."""
        return next((each for each in self.latest_games() if path.resolve() in map(Path.resolve, each.earlier)), None)
