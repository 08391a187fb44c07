"""How a game is shown, and its keys. Each game's folder has one of these, in screen.py."""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import cache
from typing import NamedTuple

from tracker.engine.command import Command
from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.rulebook.games import part_of
from tracker.ui.entry.desk import Desk
from tracker.ui.panes import aircraft as aircraft_panes
from tracker.ui.panes import roster
from tracker.ui.toolkit.text import Line, frame
from tracker.views.card import Card
from tracker.views.hazard_odds import HazardOdds


class Job(Enum):
    """The help's headings."""

    PLAY = "Play a turn"
    ASK = "Answer the table"
    FLY = "Heights and exits"
    SELECT = "Several at once"
    CORRECT = "Correct the books"
    ROSTER = "Set up the roster"
    FILES = "Files and the screen"


class Key(NamedTuple):
    key: str
    title: str
    run: Callable[[Desk], object]
    hint: str = ""
    when: Callable[[Desk], bool] = lambda _desk: True
    takes_prose: bool = False
    """If it is refused, all up to Enter is ignored, however slowly it is typed."""
    job: Job = Job.PLAY


def for_job(job: Job, *keys: Key) -> tuple[Key, ...]:
    return tuple(each._replace(job=job) for each in keys)


class GameScreen:
    """By default, the panes of aircraft that have record sheets."""

    keys: Sequence[Key] = ()
    """This one list feeds the keys, the hint line, the help and the palette. Where two apply, the first wins."""
    example = ""
    """An entry or two, for the help."""
    essentials = "pAmfznuibq"
    """The help opens with the first six of these keys that are on the hint line now."""

    def top_height(self, view: View, share: int, body: int) -> int:
        """Of the roster and the panes beside it, given their usual share of the lines between the bars."""
        return min(share, max(len(view.state.aircraft) + 5, 22))

    def after(self, desk: Desk, command: Command) -> None:
        """An action has been carried out, and the aircraft whose go it has become is in hand."""

    def rows(self, view: View, width: int, height: int) -> list[list[int]]:
        """The stands as the roster lays them out, for the arrow keys."""
        return roster.stands_by_row(view, width, height)

    def roster(self, view: View, chosen: Sequence[int], outlook: str, width: int, height: int) -> list[Line]:
        return roster.pane(view, chosen, outlook, width, height)

    def details(self, card: Card, odds: str, width: int, height: int) -> list[Line]:
        return aircraft_panes.record_sheet(card, odds, width, height)

    def right_of_roster(
        self, view: View, chosen: Sequence[int], odds: HazardOdds, width: int, height: int
    ) -> list[Line]:
        aircraft = [view.cards[number] for number in chosen if number in view.cards]
        if not aircraft:
            return frame("No aircraft in hand", [], width, height)
        if len(aircraft) > 1:
            return aircraft_panes.selection(view, aircraft, width, height)
        if aircraft[0].is_ground:
            panes = aircraft_panes.ground_stand(aircraft[0], width, height)
        else:
            panes = self.details(aircraft[0], odds.of(aircraft[0].aircraft), width, height)
        return aircraft_panes.with_extras(view, aircraft[0], panes, width)


@cache
def _screen(procedure: str) -> GameScreen:
    screen: GameScreen = part_of(procedure, "screen")()
    return screen


def screen_of(desk: Desk) -> GameScreen:
    return _screen(desk.game.rules.book.procedure)


def offered(desk: Desk) -> dict[str, Key]:
    found: dict[str, Key] = {}
    holds = cache(lambda when: when(desk))
    for each in screen_of(desk).keys:
        if each.key not in found and holds(each.when):
            found[each.key] = each
    return found


def press(desk: Desk, key: str) -> None:
    if found := offered(desk).get(key):
        found.run(desk)
    elif len(key) == 1:
        when = "now" if desk.state.turn else "before the start"
        if desk.game.rules.is_over(desk.state):
            when = "now that the game is over"
        raise Refusal(f"The key '{key}' does nothing {when}. ? lists the keys.")


def takes_prose(desk: Desk, key: str) -> bool:
    return any(each.takes_prose for each in screen_of(desk).keys if each.key == key)


def hints(desk: Desk) -> list[tuple[str, str]]:
    return [(key, each.hint) for key, each in offered(desk).items() if each.hint]
