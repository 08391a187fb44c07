"""The raid's keys."""

from tracker.games.hex.screen import EVERY_TURN, NOW_AND_THEN, HexScreen
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.game_screen import Job, Key
from tracker.ui.keymap import GENERAL, UNDO, has_started, is_before_start
from tracker.ui.toolkit.lazy_import import lazy_imports

with lazy_imports("tracker.games.raid"):
    from tracker.games.raid import forms, handlers


def _all_bombers_are_gone(desk: Desk) -> bool:
    rules = desk.game.rules
    return bool(rules.sequel_aircraft(desk.state)) and all(
        each.sheet.role != "bomber" for each in rules.flying(desk.state)
    )


class RaidScreen(HexScreen):
    keys = (
        Key("N", "On to the target: the low-level game", handlers.start_sequel, "low level", _all_bombers_are_gone),
        Key("p", "Fill in the secret plans", forms.plan, "plans", is_before_start),
        Key("n", "Start the game", handlers.begin, "start", is_before_start),
        *EVERY_TURN,
        *UNDO,
        Key("x", "Exit the table, or remove the model", handlers.exit_, "exit", has_started, job=Job.FLY),
        *NOW_AND_THEN,
        Key("N", "On to the target: the low-level game", handlers.start_sequel),
        *GENERAL,
    )


SCREEN = RaidScreen
