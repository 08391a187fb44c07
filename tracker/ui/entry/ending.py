"""The key that ends any game."""

from functools import partial

from tracker.engine.actions.common import End
from tracker.ui.entry.aircraft import name_check
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import perform
from tracker.ui.toolkit.menu import Item, Menu, declined
from tracker.ui.toolkit.prompt import Prompt


def end_game(desk: Desk) -> None:
    check = name_check(desk, "")

    def accept(text: str) -> None:
        check(text)
        perform(desk, End.completed(text))

    words = Prompt(desk, "The result, in your words", accept, is_prose=True)
    items = [
        declined(desk),
        Item("y", "End it", partial(perform, desk, End()), "u takes it back"),
        Item("w", "End it, and say who won", partial(desk.open, words), "in your own words"),
    ]
    desk.open(Menu(desk, f"End the game after turn {desk.state.turn}?", items))
