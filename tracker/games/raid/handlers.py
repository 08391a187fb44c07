"""The raid's start, its exits, and the way on to the low-level game."""

from functools import partial

from tracker.games.hex.moving import leave
from tracker.games.raid.procedure import Start, ways_out
from tracker.games.raid.rules import scenario_of
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import perform
from tracker.ui.entry.offers import follow
from tracker.ui.entry.selection import perform_on_all
from tracker.ui.pages import start
from tracker.ui.pages.saving import require_saved
from tracker.ui.toolkit.menu import Item


def begin(desk: Desk) -> None:
    perform(desk, Start())


def exit_(desk: Desk) -> None:
    leave(desk, ways_out=_ways_out)


def _ways_out(desk: Desk, aircraft: list[Aircraft]) -> list[Item]:
    options = ways_out(scenario_of(desk.game.rules), aircraft)
    return [
        Item(each.key, each.label, partial(follow, desk, each.then, perform_on_all), each.detail) for each in options
    ]


def start_sequel(desk: Desk) -> None:
    require_saved(desk)
    if not desk.game.rules.sequel_aircraft(desk.state):
        raise Refusal("No bomber is through yet: x exits one.")
    start.new_game(desk, scenario_of(desk.game.rules).settings.next_game, after=desk.game.store.path)
