"""A player's standing: his figures in one game, or summed over several."""

from collections.abc import Iterable
from fractions import Fraction

from attrs import evolve, field, frozen

from tracker.model.text import counted, name_key, points_text

ORDER = "Standings go by games won, then points, kills, ground targets destroyed, and fewest losses."
_COUNTS = ("games", "wins", "kills", "losses", "targets", "points")

Honours = dict[str, tuple[int, int]]
"""Counts that only one game keeps, by their word: "lap" is (2, 0), and "through" is (5, 6) for five out of six."""


@frozen(slots=False)
class Standing:
    name: str
    games: int = 0
    wins: int = 0
    kills: int = 0
    losses: int = 0
    targets: int = 0
    """Ground stands destroyed, which are not kills."""
    points: int | Fraction = 0
    honours: Honours = field(factory=dict)

    def __add__(self, later: "Standing") -> "Standing":
        """It keeps this one's name."""
        honours = dict(self.honours)
        for word, (count, out_of) in later.honours.items():
            before = honours.get(word, (0, 0))
            honours[word] = before[0] + count, before[1] + out_of
        return evolve(self, honours=honours, **{name: getattr(self, name) + getattr(later, name) for name in _COUNTS})

    @property
    def besides(self) -> list[str]:
        """Its honours in words."""
        honours = self.honours.items()
        return [f"{count} of {of} {word}" if of else counted(count, word) for word, (count, of) in honours if count]

    @property
    def text(self) -> str:
        figures = {
            points_text(self.points): self.points,
            counted(self.kills, "kill"): self.kills,
            counted(self.losses, "loss", "losses"): self.losses,
            f"{counted(self.targets, 'ground target')} destroyed": self.targets,
        }
        return ", ".join([*(text for text, figure in figures.items() if figure), *self.besides]) or "no kills or losses"

    @property
    def total_text(self) -> str:
        wins = f", {self.wins} won" if self.wins else ""
        return f"{self.text} ({counted(self.games, 'game')}{wins})"


def ranked(standings: Iterable[Standing], *, by_wins: bool = True) -> list[Standing]:
    """Best first. Within one game a whole side shares the win, so there it comes last."""

    def rank(each: Standing) -> tuple[object, ...]:
        figures = (-each.points, -each.kills, -each.targets)
        return -each.wins * by_wins, *figures, -each.wins, each.losses, name_key(each.name)

    return sorted(standings, key=rank)
