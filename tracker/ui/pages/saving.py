"""Leaving a game, which is never done without the game being somewhere."""

import os
from functools import partial
from pathlib import Path

from tracker.files.paths import destination, unused_path
from tracker.model.errors import Refusal
from tracker.model.text import clean
from tracker.ui import preferences
from tracker.ui.entry.desk import Desk
from tracker.ui.toolkit.menu import Item, Menu
from tracker.ui.toolkit.prompt import Prompt


def require_saved(desk: Desk) -> None:
    if desk.has_game and not desk.game.store.secure():
        raise Refusal(f"This game is NOT SAVED: {desk.game.store.problem}. W saves it in another place.")


def quit_(desk: Desk) -> None:
    if not desk.has_game or desk.game.store.secure():
        desk.has_quit = True
    else:
        _ask(desk, Item("y", "Save a copy among your games, and quit", partial(_rescue_and_quit, desk)))


def _ask(desk: Desk, way_out: Item) -> None:

    desk.modes.clear()
    desk.message = None
    stay, choose = Item("n", "No", lambda: None), Item("W", "Choose where to save it", partial(save_elsewhere, desk))
    desk.open(Menu(desk, "This game is not in its file. Quit?", [stay, way_out, choose]))


def _rescue_and_quit(desk: Desk) -> None:
    try:
        desk.game.store.rescue()
    except Refusal as refusal:
        _ask(desk, Item("L", "Quit and lose what is not saved", partial(_give_up, desk)))
        desk.say(str(refusal), "bad")
    else:
        desk.has_quit = True


def _give_up(desk: Desk) -> None:
    desk.game.store.give_up()
    desk.has_quit = True


def save_elsewhere(desk: Desk) -> None:
    store = desk.game.store

    def move(text: str) -> None:
        store.move_to(destination(text, store.path.name))
        preferences.note_opened(store.path)
        desk.say(f"The whole game is in {store.path}, and goes on there. {store.warning}".rstrip())

    was_deleted = os.access(store.path.parent, os.W_OK) and not os.path.lexists(store.path)
    offered = store.path if was_deleted else unused_path(Path.home() / store.path.name)
    desk.open(Prompt(desk, "Go on in the new file", move, text=clean(str(offered)), is_prose=True))
