"""The write-up of a game or several, with its Markdown and JSON. docs/exports.md describes each."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tracker.journal.sequels import earlier_game
from tracker.journal.view import View
from tracker.model.grouping import grouped
from tracker.model.standing import ORDER, Standing, ranked
from tracker.model.state import Aircraft, State
from tracker.model.text import name_key, two_places
from tracker.reports.log import escaped, turn_heading
from tracker.reports.narrative import Narrative, loss_list, loss_sentence, top_scorers
from tracker.views.display import so_many
from tracker.views.timeline import Casualty

REPORT_FORMAT = 1
MOST_TITLES = 2


class Section(NamedTuple):
    heading: str
    paragraph: Sequence[str] = ()
    items: Sequence[str] = ()
    records: Sequence[Standing] = ()


class WriteUp:
    def __init__(self, games: Sequence[tuple[Path, View]]) -> None:
        """No game comes before the one that it flew on from."""
        names = _names_today(games)
        self.games = [Narrative(view, names[path]) for path, view in games]
        self.standings, self.order = _standings(self.games), ORDER
        places = {path: at for at, (path, _) in enumerate(games, 1)}
        self._follows = [places.get(earlier_game(path, places) or Path()) for path in places]
        """For each game, the place of the one that it flew on from."""
        self.is_series = len(self.games) > 1

    @property
    def title(self) -> str:
        titles = [each.title for each in self.games]
        if len(set(titles)) == 1 and self.is_series:
            return f"{titles[0]}: {so_many(len(titles), 'game')}"
        return ", then ".join(titles) if len(titles) <= MOST_TITLES else f"A season of {so_many(len(titles), 'game')}"

    @property
    def dates(self) -> str:
        dates = sorted({each.date for each in self.games} - {""})
        return f"{dates[0]} to {dates[-1]}" if len(dates) > 1 else "".join(dates)

    def heading(self, game: Narrative) -> str:
        """Of one in a series. Its number tells it from another of the same day."""
        at = self.games.index(game)
        follows = self._follows[at : at + 1]
        remarks = [game.date * (game.date != self.dates), *(f"after game {each}" for each in follows if each)]
        heading = f"Game {at + 1}: {game.title}"
        return f"{heading} ({', '.join(filter(None, remarks))})" if any(remarks) else heading

    def sections(self, game: Narrative) -> list[Section]:
        """In a series, the standings take the place of each game's honours."""
        has_points = bool(game.score) and any(each.points for each in game.records)
        is_shown = not self.is_series and bool(game.losses or game.turning_points or game.is_finished or has_points)
        sections = [
            Section("Turning points", game.turning_points),
            Section("Losses", items=loss_list(game.state, game.losses)),
            Section("Honours", top_scorers(game.state, game.losses), records=game.records if is_shown else ()),
            Section("The referee's notes", items=[f"{turn_heading(turn)}: {text}" for turn, text in game.notes]),
        ]
        return [each for each in sections if each.paragraph or each.items or each.records]


def _names_today(games: Sequence[tuple[Path, View]]) -> dict[Path, dict[str, str]]:
    """Each game's players by id. A game that flew on from another kept its ids, so a rename there reaches back."""
    names = {path: dict(view.state.players) for path, view in games}
    for path in reversed(names):
        if earlier := earlier_game(path, names):
            for player_id, name in names[earlier].items():
                if name_key(later := names[path].get(player_id, name)) != name_key(name):
                    names[earlier][player_id] = later
    return names


def _standings(games: Sequence[Narrative]) -> list[Standing]:
    """Summed for players of the same name, which is all that games that are not sequels have in common."""
    by_name = grouped((name_key(each.name), each) for game in games for each in game.records)
    return ranked((sum(later, first) for first, *later in by_name.values()), by_wins=len(games) > 1)


def as_markdown(whole: WriteUp) -> str:
    blocks = [f"# {escaped(whole.title)}", whole.dates and f"*{whole.dates}*"]
    for game in whole.games:
        if whole.is_series:
            blocks.append(f"## {escaped(whole.heading(game))}")
        blocks += [f"**{escaped(game.result)}**", escaped(" ".join(game.summary))]
        for section in whole.sections(game):
            blocks += [
                f"{'###' if whole.is_series else '##'} {section.heading}",
                escaped(" ".join(section.paragraph)),
                "\n".join(f"- {escaped(item)}" for item in section.items),
                "\n".join(f"- **{escaped(each.name)}**: {escaped(each.text)}" for each in section.records),
            ]
    if whole.is_series and whole.standings:
        lines = (f"- **{escaped(each.name)}**: {each.total_text}" for each in whole.standings)
        blocks += ["## Standings", ORDER, "\n".join(lines)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _aircraft_json(state: State, aircraft: Aircraft) -> dict[str, Any]:
    return {
        "number": aircraft.number,
        "type": aircraft.type,
        "name": aircraft.name,
        "player": state.player_of(aircraft),
    }


def _loss_json(state: State, loss: Casualty) -> dict[str, Any]:
    return {
        "turn": loss.turn,
        "aircraft": _aircraft_json(state, loss.victim),
        "cause": loss.cause or None,
        "by": _aircraft_json(state, loss.victor) if loss.victor else None,
        "friendly": loss.is_friendly,
        "text": loss_sentence(state, loss),
    }


def _record_json(record: Standing) -> dict[str, Any]:
    figures = {key: getattr(record, key) for key in ("name", "games", "wins", "kills", "losses", "targets")}
    return figures | {"points": two_places(record.points)}


def _game_json(game: Narrative) -> dict[str, Any]:
    return {
        "game": game.view.game,
        "title": game.title,
        "date": game.date or None,
        "turn": game.view.state.turn,
        "finished": game.is_finished,
        "result": game.result,
        "summary": game.summary,
        "turning_points": game.turning_points,
        "losses": [_loss_json(game.state, each) for each in game.losses],
        "players": [_record_json(each) for each in game.records],
        "notes": [{"turn": turn, "text": text} for turn, text in game.notes],
    }


def as_json(whole: WriteUp) -> str:
    games, players = [_game_json(each) for each in whole.games], [_record_json(each) for each in whole.standings]
    document = {"report_format": REPORT_FORMAT, "title": whole.title, "games": games, "players": players}
    return json.dumps(document, ensure_ascii=False) + "\n"
