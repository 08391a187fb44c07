"""The hex games' keys for height and for leaving the table. Each takes a selection too."""

from collections.abc import Callable
from functools import partial

from tracker.engine.actions.common import Clear
from tracker.engine.actions.roster import Remove
from tracker.engine.grammar import Words
from tracker.games.hex.commands import Alt
from tracker.games.hex.mission import Exit
from tracker.model.state import Aircraft
from tracker.ui.entry import aircraft as roster_keys
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import perform
from tracker.ui.entry.selection import ALL_KEY, perform_on_all, selected, stands_of, title_of
from tracker.ui.toolkit.menu import Item, Menu, confirm, declined
from tracker.ui.toolkit.prompt import Prompt

_STEPS = {"+": "up", "-": "down"}

WaysOut = Callable[[Desk, list[Aircraft]], list[Item]]


def altitude(desk: Desk, step: str = "", *, whole_group: bool = False) -> None:
    aircraft = [desk.aircraft] if whole_group else selected(desk)
    first, stands = aircraft[0], stands_of(aircraft)

    def set_to(text: str) -> None:
        words = Words(_STEPS.get(text, text), Alt.usage, desk.state.groups)
        act = perform if whole_group else perform_on_all
        act(desk, Alt.read(words, actors=stands, whole_group=whole_group))

    if step and any(each.altitude for each in aircraft):
        set_to(step)
        return
    if stands.is_one:
        desk.game.rules.require_in_play(desk.state, first)
        desk.game.rules.require_aircraft(first)
    who = first.group if whole_group and first.group else stands
    advice = [("M5", "band and level"), ("+ -", "up, down"), ("none", "unknown")]
    desk.open(Prompt(desk, f"Altitude of {who}", set_to, advice=advice))


def _by_any_edge(desk: Desk, aircraft: list[Aircraft]) -> list[Item]:
    leave = partial(perform, desk, Exit(stands_of(aircraft)))
    if len(aircraft) == 1:
        return [declined(desk), Item("y", "Yes, it flies off the edge", leave)]
    return [declined(desk), Item(ALL_KEY, "Yes, all that are flying go off the edge", leave)]


def leave(desk: Desk, ways_out: WaysOut = _by_any_edge) -> None:
    """What is flying is asked how it goes. Anything else can only be taken off the table, or put back."""
    aircraft, rules = selected(desk), desk.game.rules
    first, has_left = aircraft[0], rules.book.exit_gives
    if not rules.is_over(desk.state) and any(rules.is_flying(desk.state, each) for each in aircraft):
        remove = Item("r", "Just remove the model", partial(perform_on_all, desk, Remove(stands_of(aircraft))))
        desk.open(Menu(desk, f"{title_of(aircraft)}: leave the table?", [*ways_out(desk, aircraft), remove]))
    elif len(aircraft) == 1 and has_left in first.conditions and "removed" not in first.conditions:
        bring_back = partial(perform, desk, Clear(first.number, has_left))
        confirm(desk, f"{first.title} has left the table. Put it back?", "Put it back", bring_back)
    else:
        roster_keys.remove(desk)
