"""A chain of games: putting them in order, finding a campaign's, and where a correction has not been carried on."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tracker.journal.game import Game
from tracker.journal.sequels import Latest, Link, Shelf, campaign_of, comes_after, nearby
from tracker.journal.succession import carried_again
from tracker.journal.view import REFEREE
from tracker.model.campaign import EarlierGame
from tracker.model.errors import Refusal
from tracker.model.text import as_argument
from tracker.views.squadron import start_changes

_MOST_TOLD = 3


def earlier_game(path: Path, shelf: Shelf) -> Path | None:
    """The game that this one follows."""
    link = comes_after(path)
    copies = shelf.copies(link) if link else []
    if copies[1:] and link and not link.left_at:
        # Formats 1 and 2 cannot tell copies of one set-up file apart, but their bombers can.
        copies.sort(key=lambda each: not _has_its_bombers(path, each))
    return next(iter(copies), None)


def _has_its_bombers(path: Path, raid: Path) -> bool:
    with suppress(Refusal):
        earlier, first = Game(raid).view(), Game(path).view().first
        through = earlier.rules.sequel_aircraft(earlier.state) or ()
        stands = {each.number for each in through}
        brought = {(each.number, each.hits) for each in first.roster if each.number in stands or each.hits}
        return bool(through) and brought == {(each.number, each.hits) for each in through}
    return False


def flown_on_from(path: Path) -> Path | None:
    """A game that goes on with this one's flight."""
    sequels = (each for each in nearby(path) if (link := comes_after(each)) and link.leads_to(path))
    return next((each for each in sequels if campaign_of(each).is_flying_on), None)


def in_order(paths: Sequence[Path]) -> list[Path]:
    """As given, except that no game comes before one that it follows."""
    shelf, ordered = Shelf(paths), dict[Path, None]()
    for path in paths:
        line: list[Path] = []
        each: Path | None = path
        while each and each not in ordered:
            line.append(each)
            each = earlier_game(each, shelf)
        ordered |= dict.fromkeys(reversed(line))
    return list(ordered)


class Drift(NamedTuple):
    """A game that did not begin as it would now, because the one before it has been corrected."""

    earlier: EarlierGame
    path: Path
    mission: int
    changes: list[str]
    is_declined: bool
    """The referee has seen that, and left it."""

    @property
    def later(self) -> str:
        return f"mission {self.mission}" if self.mission > self.earlier.mission else "the game that flew on from it"

    @property
    def text(self) -> str:
        more = f"; and {len(self.changes) - _MOST_TOLD} more" if self.changes[_MOST_TOLD:] else ""
        told = "; ".join(each.rstrip(".") for each in self.changes[:_MOST_TOLD])
        return f"Mission {self.earlier.mission} has changed since {self.later} began. {told}{more}."

    @property
    def remedy(self) -> str:
        file = as_argument(self.path)
        return f"'hitbox do {file} carry' carries that on, and \"carry none\" leaves it. Later missions follow in turn."


def first_undecided(drifts: Iterable[Drift]) -> Drift | None:
    """The one to put to the referee: later ones may go when it is carried on."""
    return next((each for each in drifts if not each.is_declined), None)


class Chain:
    """A game, and those of its campaign before it. Only they count: nothing leads from them to a game on the side."""

    def __init__(self, game: Game, others: Iterable[Game] = ()) -> None:
        """The `others` are open already, and are looked among wherever they are kept."""
        self.last, path = game, game.store.path
        self.campaign = game.view().state.campaign
        self._opened = {each.store.path: each for each in (*others, game)}
        shelf = Shelf([*self._opened, *nearby(path)] if self.campaign.games else ())
        self.earlier = [(each, shelf.find(Link.to(each))) for each in self.campaign.games]
        """Each with its file, if that is found."""

    def open(self, path: Path) -> Game:
        if path not in self._opened:
            self._opened[path] = Game(path)
        return self._opened[path]

    @property
    def missing(self) -> list[EarlierGame]:
        return [each for each, path in self.earlier if path is None]

    def stranded(self) -> list[EarlierGame]:
        """Those that may have been corrected since the next game began, whose file is gone."""
        pairs = pairwise(self.earlier)
        return [link for (link, path), (_, later) in pairs if path and not later and not Link.to(link).ends(path)]

    def drifts(self) -> list[Drift]:
        """In order. A file that has no new line is not opened."""
        paths, found = [*(path for _, path in self.earlier), self.last.store.path], []
        has_grown = [bool(path and not Link.to(link).ends(path)) for link, path in self.earlier]
        for at, (link, path) in enumerate(self.earlier):
            # The later game's new line may have undone a carry.
            if path and (later := paths[at + 1]) and any(has_grown[at : at + 2]):
                with suppress(Refusal):
                    found += self._drift(link, path, later)
        return found

    def _drift(self, link: EarlierGame, path: Path, later: Path) -> list[Drift]:
        view, earlier = self.open(later).view(REFEREE), self.open(path).as_earlier()
        try:
            changes = start_changes(view.first, carried_again(view, earlier))
        except Refusal as refusal:
            changes = [str(refusal)]
        is_declined = view.first.campaign.games[-1].left_at == earlier.end
        return [Drift(link, later, view.state.campaign.mission, changes, is_declined)] if changes else []


class Whereabouts(NamedTuple):
    """A game's place in its campaign."""

    latest: Latest | None
    """The furthest game that has gone on from it, if any has."""
    games: list[tuple[EarlierGame, Path | None]]
    """All of the campaign's, with the files that are found."""
    drifts: list[Drift]


def whereabouts(game: Game) -> Whereabouts:
    path = game.store.path
    latest = Shelf(nearby(path)).latest_after(path)
    try:
        last = Game(latest.path) if latest else game
    except Refusal:
        latest, last = None, game
    chain, own = Chain(last, [game]), last.as_earlier()
    return Whereabouts(latest, [*chain.earlier, (own.link, own.path)], chain.drifts())
