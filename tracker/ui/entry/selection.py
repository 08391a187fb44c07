"""For the keys that act on the aircraft in hand and on a selection alike."""

from functools import partial

from tracker.engine.command import Command
from tracker.engine.grammar import Stands
from tracker.engine.offering import why_refused
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.model.text import spans
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import perform
from tracker.ui.toolkit.menu import Item, Menu

ALL_KEY = "a"
"""No entry for one aircraft ends in it, so none that strays onto a selection is carried out."""


def selected(desk: Desk) -> list[Aircraft]:
    return [desk.state.aircraft[number] for number in desk.selector.several] or [desk.aircraft]


def stands_of(aircraft: list[Aircraft]) -> Stands:
    return Stands.of(*(each.number for each in aircraft))


def title_of(aircraft: list[Aircraft]) -> str:
    return aircraft[0].title if len(aircraft) == 1 else spans(each.number for each in aircraft)


def select_group(desk: Desk) -> None:
    aircraft = desk.aircraft
    if not aircraft.group:
        raise Refusal(f"{aircraft.number} is in no group. R gives it one, and 11-16 selects a run.")
    members = tuple(each.number for each in desk.state.roster if each.group == aircraft.group)
    desk.selector.choose(aircraft.number, members if len(members) > 1 else ())


def perform_on_all(desk: Desk, command: Command) -> None:
    """For several aircraft it asks first: "12-", meant as a dive, and then "25vM5⏎" would spell a run."""
    count = len(command.numbers(desk.state))
    if count < 2:
        perform(desk, command)
        return
    if reason := why_refused(desk.game.rules, desk.state, command):
        raise Refusal(reason)

    def decline() -> None:
        raise Refusal(f"Nothing was done: '{command}' needed the key {ALL_KEY}.")

    yes = Item(ALL_KEY, f"Yes, all {count}", partial(perform, desk, command), "any that cannot is left out, and named")
    desk.open(Menu(desk, f"{command}?", [Item("n", "No", decline), yes]))
