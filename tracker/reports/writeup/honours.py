"""What each player has to his name, in one game and over several."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tracker.model.state import Aircraft
from tracker.model.text import counted, listing, name_key
from tracker.reports.writeup.chronicle import Chronicle, Downing
from tracker.views.narrator import Narrator, called, so_many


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


def _ranked(records: Iterable[PlayerRecord]) -> list[PlayerRecord]:
    return sorted(records, key=lambda each: (-each.kills, -each.targets, -each.wins, each.losses, name_key(each.name)))


def _count(player: str, aircraft: Iterable[Aircraft | None]) -> int:
    return sum(1 for each in aircraft if each and each.player_id == player)


def records(game: Chronicle, narrator: Narrator) -> list[PlayerRecord]:
    """Also of a player who has handed his aircraft on, if he had a kill or a loss by then."""
    involved = [each for loss in (*game.losses, *game.destroyed) for each in (loss.victim, loss.victor) if each]
    roster, winning = game.state.roster, narrator.winning(game.state)
    flown = {each.player_id: game.state.flown_by(each.player_id) for each in (*roster, *involved) if each.player_id}
    ranked = _ranked(
        PlayerRecord(
            game.state.players[name],
            games=1,
            wins=min(_count(name, winning), 1),
            kills=_count(name, (each.scorer for each in game.losses)),
            losses=_count(name, (each.victim for each in game.losses)),
            targets=_count(name, (each.scorer for each in game.destroyed)),
            besides=tuple(narrator.honours(game.state, flown[name])),
        )
        for name in flown
    )
    return sorted(ranked, key=lambda each: -narrator.points(flown[game.state.player_named(each.name)]))


def standings(games: Iterable[Sequence[PlayerRecord]]) -> list[PlayerRecord]:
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
    return _ranked(totals.values())


def top_scorers(losses: Sequence[Downing]) -> list[str]:
    """The aircraft with the most kills, if that is more than one kill and few share it."""
    victors = [each.scorer for each in losses if each.scorer]
    numbers = [each.number for each in victors]
    most = max(map(numbers.count, numbers), default=0)
    best = {each.number: each for each in victors if numbers.count(each.number) == most}
    if most < 2 or len(best) > 3:
        return []
    names, kills = listing(called(losses[0].state, each) for each in best.values()), so_many(most, "kill")
    return [
        f"Top scorer was {names}, with {kills}." if len(best) == 1 else f"Top scorers were {names}, with {kills} each."
    ]
