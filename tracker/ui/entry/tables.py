"""Rolling on any table, and correcting named parts and counters."""

from functools import partial

from tracker.engine.actions.common import RollTable, SetCounter, SetPart
from tracker.model.errors import Refusal
from tracker.model.text import whole_number
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import perform
from tracker.ui.entry.everyday import attacker_named
from tracker.ui.toolkit.menu import Finder, Item
from tracker.ui.toolkit.prompt import Prompt
from tracker.views.card import Track


def pick_table(desk: Desk) -> None:
    from tracker.reports.reference import table_title

    aircraft, book = desk.aircraft, desk.game.rules.book
    desk.game.rules.require_target(desk.state, aircraft)
    items = [Item("", name, partial(_ask_modifier, desk, name), table_title(book, name)) for name in book.tables]
    desk.open(Finder(desk, f"Roll for {aircraft.title} on which table?", items))


def _ask_modifier(desk: Desk, table: str) -> None:
    number, by = desk.aircraft.number, attacker_named(desk)

    def roll(text: str) -> None:
        # A bare number is far likelier to be the die, typed ahead.
        plus = whole_number(text) if text[:1] in ("+", "-") else None
        if text and plus is None:
            perform(desk, RollTable(table, number, by), text.split())
        else:
            perform(desk, RollTable.completed(_signed(plus or 0), table=table, target=number, by=by))

    advice = [("+2 -1", "a modifier"), ("4 3", "a player's dice")]
    desk.open(Prompt(desk, f"{table} for {number}: Enter rolls, or type", roll, advice=advice))


def _signed(plus: int) -> str:
    return f"plus {plus}" if plus >= 0 else f"minus {-plus}"


def parts_and_counters(desk: Desk) -> None:
    aircraft = desk.view.cards[desk.aircraft.number]

    def ask(kind: type[SetPart | SetCounter], track: Track, label: str, now: int) -> None:
        def accept(text: str) -> None:
            perform(desk, kind.completed(text, target=aircraft.number, name=track.name))

        desk.open(Prompt(desk, f"{aircraft.number} {track.label}: {label}, of {track.boxes}", accept, text=str(now)))

    items = [
        Item("", each.label, partial(ask, SetPart, each, "boxes crossed", each.crossed), each.text)
        for each in aircraft.parts
    ]
    items += [
        Item("", each.label, partial(ask, SetCounter, each, "how many left", each.left), each.text)
        for each in aircraft.counters
    ]
    if not items:
        raise Refusal(f"{aircraft.number} has no named parts or counters.")
    desk.open(Finder(desk, f"{aircraft.title}: correct which?", items))
