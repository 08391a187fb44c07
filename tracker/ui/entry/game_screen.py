"""How a game is shown, and its keys. Each game's folder has one of these, in screen.py."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import ClassVar

from tracker.engine.command import Command, Offer
from tracker.engine.questions import Form, Hand
from tracker.journal.view import View
from tracker.rulebook.games import part_of
from tracker.ui.entry.desk import Desk
from tracker.ui.panes import aircraft as aircraft_panes
from tracker.ui.panes import roster
from tracker.ui.toolkit.mode import Page
from tracker.ui.toolkit.text import Line, frame
from tracker.views.card import Card
from tracker.views.hazard_odds import HazardOdds

Keys = dict[Offer, Callable[[Desk], object]]
"""Each key as the hints, the help and the palette list it, with what it does."""


class GameScreen:
    """By default, the panes of aircraft that have record sheets."""

    keys: ClassVar[Keys] = {}
    """Those of this game that begin no action."""
    previews: Sequence[tuple[str, Callable[[Hand, str, int], Page]]] = ()
    """By key: a page that its prompt shows, given what has been typed so far and the width."""
    keys_for_several = "g, B, x, F, R, D and v"

    def first_evening(self, hand: Hand) -> list[tuple[str, str]]:
        """For the help's first page: up to eight lines of what to type in this game, and what that does."""
        return []

    def top_height(self, view: View, share: int, body: int) -> int:
        """Of the roster and the panes beside it, given their usual share of the lines between the bars."""
        return min(share, max(len(view.state.aircraft) + 5, 22))

    def prepare(self, desk: Desk, offer: Offer, begin: Callable[[Hand], None]) -> None:
        """An action's key has been pressed. `begin` asks its questions."""
        begin(desk.hand)

    def next_form(self, desk: Desk) -> Form | None:
        """One side has sealed its secret form."""
        return None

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
