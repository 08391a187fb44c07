"""Honours: what each player has to his name, in one game and over several."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tracker.model.state import Aircraft, State
from tracker.model.text import counted, listing, name_key
from tracker.views.narrator import Narrator, called, so_many
from tracker.views.timeline import Casualty, Timeline


class PlayerRecord(NamedTuple):
    name: str
    games: int
    wins: int
    kills: int
    losses: int
    targets: int
    """Ground stands destroyed, which are not kills."""
    besides: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        figures = [counted(self.kills, "kill")] if self.kills else []
        if self.losses:
            figures.append(counted(self.losses, "loss", "losses"))
        if self.targets:
            figures.append(f"{counted(self.targets, 'ground target')} destroyed")
        return ", ".join([*figures, *self.besides]) or "no kills or losses"

    @property
    def total_text(self) -> str:
        wins = f", {self.wins} won" if self.wins else ""
        return f"{self.text} ({counted(self.games, 'game')}{wins})"


def _rank(record: PlayerRecord) -> tuple[int, int, int, int, str]:
    return -record.kills, -record.targets, -record.wins, record.losses, name_key(record.name)


def _count(player_id: str, aircraft: Iterable[Aircraft | None]) -> int:
    return sum(1 for each in aircraft if each and each.player_id == player_id)


def records(timeline: Timeline, narrator: Narrator, final: State) -> list[PlayerRecord]:
    """One game's, best first. `final` has the players who were flying when the winners were settled."""
    involved = (each for loss in timeline.casualties for each in (loss.victim, loss.victor) if each)
    losses, winning, found = timeline.losses, narrator.winning(final), []
    for player_id in dict.fromkeys(
        each.player_id for each in (*timeline.lineup, *involved, *winning) if each.player_id
    ):
        record = PlayerRecord(
            final.players[player_id],
            games=1,
            wins=min(_count(player_id, winning), 1),
            kills=_count(player_id, (each.scorer for each in losses)),
            losses=_count(player_id, (each.victim for each in losses)),
            targets=_count(player_id, (each.scorer for each in timeline.destroyed)),
            besides=tuple(narrator.honours(final, player_id)),
        )
        found.append((narrator.points(final, player_id), record))
    return [record for _, record in sorted(found, key=lambda each: (-each[0], _rank(each[1])))]


def standings(games: Iterable[Sequence[PlayerRecord]]) -> list[PlayerRecord]:
    """Summed over several games, for players of the same name."""
    totals: dict[str, PlayerRecord] = {}
    for record in (each for game in games for each in game):
        so_far = totals.get(name_key(record.name), PlayerRecord(record.name, 0, 0, 0, 0, 0))
        totals[name_key(record.name)] = PlayerRecord(
            so_far.name,
            so_far.games + record.games,
            so_far.wins + record.wins,
            so_far.kills + record.kills,
            so_far.losses + record.losses,
            so_far.targets + record.targets,
        )
    return sorted(totals.values(), key=_rank)


def top_scorers(state: State, losses: Sequence[Casualty]) -> list[str]:
    """The aircraft with the most kills under one player, if that is more than one kill and few share it."""
    tally = Counter(called(state, each.scorer) for each in losses if each.scorer)
    most = max(tally.values(), default=0)
    best = [name for name, kills in tally.items() if kills == most]
    if most < 2 or len(best) > 3:
        return []
    names, kills = listing(best), so_many(most, "kill")
    return [
        f"Top scorer was {names}, with {kills}." if len(best) == 1 else f"Top scorers were {names}, with {kills} each."
    ]
