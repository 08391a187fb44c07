"""The write-up of a game or several, with its Markdown and JSON. docs/write-up.md describes each."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tracker.journal.chain import Chain, earlier_game
from tracker.journal.sequels import Shelf
from tracker.journal.view import View
from tracker.model.grouping import grouped
from tracker.model.standing import ORDER, Standing, ranked
from tracker.model.state import Aircraft, State
from tracker.model.text import name_key, two_places
from tracker.reports.campaign import CampaignStory
from tracker.reports.log import escaped, turn_heading
from tracker.reports.narrative import Narrative, loss_list, loss_sentence, top_scorers
from tracker.reports.summary import airman_json
from tracker.views.display import so_many
from tracker.views.standings import campaign_standings
from tracker.views.timeline import Casualty

REPORT_FORMAT = 1
MOST_TITLES = 2


class Section(NamedTuple):
    heading: str
    paragraph: Sequence[str] = ()
    items: Sequence[str] = ()
    records: Sequence[Standing] = ()


class WriteUp:
    def __init__(self, games: Sequence[tuple[Path, View]], campaign: CampaignStory | None = None) -> None:
        """No game comes before the one that it follows."""
        views, self.campaign, self.order = [view for _, view in games], campaign, ORDER
        self._follows = [None, *range(len(games) - 1)] if campaign else _followed([path for path, _ in games])
        """For each game, the place in the list of the one that it follows."""
        players = _names_today([dict(view.state.players) for view in views], self._follows)
        airmen = [view.state.airmen_names for view in views]
        airmen[-1] |= {each.man.id: each.man.name for each in views[-1].notable_careers if each.man.name}
        airmen = _names_today(airmen, self._follows)
        # A game that flies on has the debrief for both.
        flown_on = {at for at, view in zip(self._follows, views, strict=True) if view.state.campaign.is_flying_on}
        self.games = [
            Narrative(view, players[at], airmen[at], has_debrief=at not in flown_on) for at, view in enumerate(views)
        ]
        last = self.games[-1]
        if campaign:
            self.standings = ranked(campaign_standings(last.timeline, last.standings).values())
        else:
            self.standings = _standings(self.games)
        self.is_series = len(self.games) > 1 or campaign is not None

    @classmethod
    def of_campaign(cls, chain: Chain) -> "WriteUp":
        found = [path for _, path in chain.earlier if path]
        games = [(path, chain.open(path).view()) for path in (*found, chain.last.store.path)]
        return cls(games, CampaignStory(chain, games[-1][1]))

    @property
    def title(self) -> str:
        if self.campaign:
            return f"{self.campaign.name}: {so_many(self.campaign.missions, 'mission')}"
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
        remarks, heading = [game.date * (game.date != self.dates)], f"Game {at + 1}: {game.title}"
        if self.campaign:
            place = game.state.campaign
            heading = f"Mission {place.mission}{', flying on' * place.is_flying_on}: {game.title}"
        elif (earlier := self._follows[at]) is not None:
            remarks.append(f"after game {earlier + 1}")
        return f"{heading} ({', '.join(filter(None, remarks))})" if any(remarks) else heading

    def opening_sections(self) -> list[Section]:
        """A campaign's, before its missions are told one by one."""
        if not self.campaign:
            return []
        # A result that names no winner is a count of the losses already.
        tolls = (game.toll * bool(game.view.winners or not game.is_finished) for game in self.games)
        results = (re.sub(r"(?<![.!?])”$", "”.", game.result) for game in self.games)
        story = [
            f"{self.heading(game)}. {result} {toll}".rstrip()
            for game, result, toll in zip(self.games, results, tolls, strict=True)
        ]
        sections = [
            Section("The story so far", self.campaign.caveats, story),
            Section("The aces", items=self.campaign.ace_lines()),
            Section("The roll of honour", items=self.campaign.honour_lines()),
        ]
        return [each for each in sections if each.items]

    def sections(self, game: Narrative) -> list[Section]:
        """In a series, the standings take the place of each game's honours."""
        has_points = bool(game.score) and any(each.points for each in game.records)
        is_shown = not self.is_series and bool(game.losses or game.turning_points or game.is_finished or has_points)
        sections = [
            Section("Turning points", game.turning_points),
            Section("Losses", items=loss_list(game.state, game.losses)),
            Section("Honours", top_scorers(game.timeline), records=game.records if is_shown else ()),
            Section("The crews", game.crew_news),
            Section("The referee's notes", items=[f"{turn_heading(turn)}: {text}" for turn, text in game.notes]),
        ]
        return [each for each in sections if each.paragraph or each.items or each.records]


def _followed(paths: list[Path]) -> list[int | None]:
    shelf = Shelf(paths)
    return [paths.index(earlier) if (earlier := earlier_game(path, shelf)) else None for path in paths]


def _names_today(names: list[dict[str, str]], follows: Sequence[int | None]) -> list[dict[str, str]]:
    """Each game's, by id. A game that follows another keeps its ids, so a new name there reaches back."""
    for later, earlier in reversed(list(zip(names, follows, strict=True))):
        if earlier is not None:
            known = names[earlier]
            # A name that is only spelt another way stays as that game had it.
            known |= later | {id_: was for id_, was in known.items() if name_key(later.get(id_, was)) == name_key(was)}
    return names


def _standings(games: Sequence[Narrative]) -> list[Standing]:
    """Summed for players of the same name, which is all that games that are not sequels have in common."""
    by_name = grouped((name_key(each.name), each) for game in games for each in game.records)
    return ranked((sum(later, first) for first, *later in by_name.values()), by_wins=len(games) > 1)


def as_markdown(whole: WriteUp) -> str:
    blocks = [f"# {escaped(whole.title)}", whole.dates and f"*{whole.dates}*"]
    standings = []
    if whole.is_series and whole.standings:
        lines = (f"- **{escaped(each.name)}**: {each.total_text}" for each in whole.standings)
        standings = ["## Standings", ORDER, "\n".join(lines)]
    for section in whole.opening_sections():
        blocks += _markdown_of(section, "##")
    blocks += standings if whole.campaign else []
    for game in whole.games:
        if whole.is_series:
            blocks.append(f"## {escaped(whole.heading(game))}")
        blocks += [f"**{escaped(game.result)}**", escaped(" ".join(game.summary))]
        for section in whole.sections(game):
            blocks += _markdown_of(section, "###" if whole.is_series else "##")
    blocks += [] if whole.campaign else standings
    return "\n\n".join(filter(None, blocks)) + "\n"


def _markdown_of(section: Section, level: str) -> list[str]:
    return [
        f"{level} {section.heading}",
        escaped(" ".join(section.paragraph)),
        "\n".join(f"- {escaped(item)}" for item in section.items),
        "\n".join(f"- **{escaped(each.name)}**: {escaped(each.text)}" for each in section.records),
    ]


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
        "airman": loss.gunner if loss.scorer and loss.gunner else None,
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
        "mission": game.state.campaign.mission,
        "crews": game.crew_news,
    }


def _campaign_json(campaign: CampaignStory, last: View) -> dict[str, Any]:
    return {
        "name": campaign.name,
        "missions": campaign.missions,
        "aces": [airman_json(last, each) for each in campaign.aces],
        "roll_of_honour": [airman_json(last, each) for each in campaign.roll_of_honour],
        "caveats": campaign.caveats,
    }


def as_json(whole: WriteUp) -> str:
    games, players = [_game_json(each) for each in whole.games], [_record_json(each) for each in whole.standings]
    document = {"report_format": REPORT_FORMAT, "title": whole.title, "games": games, "players": players}
    document["campaign"] = whole.campaign and _campaign_json(whole.campaign, whole.games[-1].view)
    return json.dumps(document, ensure_ascii=False) + "\n"
