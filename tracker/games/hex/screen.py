"""The hex games' keys."""

from collections.abc import Sequence
from functools import partial

from tracker.journal.view import View
from tracker.ui import keymap
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.game_screen import GameScreen, Job, Key, for_job
from tracker.ui.keymap import has_started, is_under_way
from tracker.ui.toolkit.lazy_import import lazy_imports

with lazy_imports("tracker.games.hex"):
    from tracker.games.hex import gun_keys, handlers, moving, sheet_keys

with lazy_imports("tracker.ui.entry"):
    from tracker.ui.entry import offers

_TALL = 40


def _has_ground_stands(desk: Desk) -> bool:
    return is_under_way(desk) and any(each.sheet.is_ground for each in desk.state.aircraft.values())


EVERY_TURN = (
    *keymap.RESUME,
    Key("A", "Add aircraft", sheet_keys.add_aircraft, "add", lambda desk: not desk.state.aircraft),
    Key("g", "Shoot: the target, the range, and a bomber's gun", gun_keys.shoot, "shoot", is_under_way),
    Key("h", "Mark hits (a negative number clears them)", handlers.hits, "hits", is_under_way),
    *keymap.CRITICALS,
    Key("n", "Begin the next turn", handlers.next_turn, "next", is_under_way),
    Key("m", "Aircraft have moved: make the owed rolls", handlers.moved, "moved", is_under_way),
)
NOW_AND_THEN = (
    *keymap.UNDO,
    Key("B", "Drop its bombs on a ground stand", partial(offers.offer, "bomb"), "bomb", _has_ground_stands),
    Key("B", "Drop its bombs on a ground stand", partial(offers.offer, "bomb"), when=is_under_way),
    Key("x", "Exit the table, or remove the model", moving.leave, "exit", has_started, job=Job.FLY),
    *keymap.END,
    Key("F", "Flak on it, its group or a run of stands", gun_keys.flak, "flak", is_under_way),
    *for_job(
        Job.CORRECT,
        Key("w", "Crew: kill, panic, heal, wound or move a man", handlers.crew, "crew"),
        Key("e", "Stop or restart an engine", handlers.engine, "engine"),
        Key("f", "Mark it as burning, or put the fire out", handlers.fire, "burning"),
    ),
    *for_job(
        Job.FLY,
        Key("+", "Up a level", partial(moving.altitude, step="up")),
        Key("-", "Down a level (after a stand number, v-⏎)", partial(moving.altitude, step="down")),
        Key("v", "Set the altitude", moving.altitude),
        Key(">", "The whole group up a level", partial(moving.altitude, step="up", whole_group=True)),
        Key("<", "The whole group down a level", partial(moving.altitude, step="down", whole_group=True)),
        Key("V", "Set the whole group's altitude", partial(moving.altitude, whole_group=True)),
    ),
    *keymap.AIRCRAFT,
    *for_job(
        Job.ROSTER,
        Key("A", "Add aircraft", sheet_keys.add_aircraft),
        Key("S", "Replace its stand-in figures and guns with your own", sheet_keys.edit),
    ),
)


class HexScreen(GameScreen):
    keys: Sequence[Key] = (*EVERY_TURN, *NOW_AND_THEN, *keymap.GENERAL)
    example = "67g25 3⏎ fires 67 at 25 from 3 hexes, 25h2⏎ marks two hits, and 25c rolls a critical."
    essentials = "pAghcnmubiq"

    def top_height(self, view: View, share: int, body: int) -> int:
        """A row of ground stands, or a tall window's tiles, must not crowd out the legend."""
        aircraft = view.state.aircraft.values()
        if any(each.sheet.is_ground for each in aircraft):
            share += 1
        if body >= _TALL and len(aircraft) > share:
            share += 2
        return super().top_height(view, share, body)


SCREEN = HexScreen
