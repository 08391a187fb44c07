"""The keys that every game has, in groups for its screen to put among its own."""

from functools import partial

from tracker.ui.entry.desk import Desk
from tracker.ui.entry.game_screen import Job, Key, for_job
from tracker.ui.pages.briefing import show_briefing
from tracker.ui.pages.help import palette
from tracker.ui.pages.saving import save_elsewhere
from tracker.ui.toolkit.lazy_import import lazy_imports

with lazy_imports("tracker.ui.entry"):
    from tracker.ui.entry import aircraft, dice_prompt, ending, everyday, selection, tables
with lazy_imports("tracker.ui.pages"):
    from tracker.ui.pages import briefing, exports, help, logbook, odds, phones, saving, start


def is_before_start(desk: Desk) -> bool:
    return not desk.state.turn


def has_started(desk: Desk) -> bool:
    return bool(desk.state.turn)


def is_under_way(desk: Desk) -> bool:
    return has_started(desk) and not desk.game.rules.is_over(desk.state)


def _is_decided(desk: Desk) -> bool:
    return desk.game.rules.is_over(desk.state) or bool(desk.game.rules.winners(desk.state))


def _has_own_tables(desk: Desk) -> bool:
    """Some that nothing else leads to, so that only this key can roll them."""
    return is_under_way(desk) and bool(desk.game.rules.book.loose_tables)


def _has_tracks(desk: Desk) -> bool:
    return bool(desk.game.rules.book.parts or desk.game.rules.book.counters)


RESUME = (
    Key("O", "Write the game up, to post", exports.write_up, "write-up", _is_decided, job=Job.FILES),
    Key(".", "Take up a parked action", dice_prompt.take_up, "resume", lambda desk: bool(desk.view.parked)),
    Key(".", "Take up a parked action", dice_prompt.take_up),
)
CRITICALS = (
    Key("c", "Roll a critical hit or damage result", everyday.crit, "crit", is_under_way),
    Key("C", "A critical hit with a player's own dice", partial(everyday.crit, asks=True), when=is_under_way),
    Key("L", "Roll on any table, picked from a list", tables.pick_table, "table", _has_own_tables, takes_prose=True),
    Key("L", "Roll on any table, picked from a list", tables.pick_table, when=is_under_way, takes_prose=True),
    Key("a", "Name the attacker of the aircraft in hand", everyday.attacker, "attacker", is_under_way),
)
UNDO = (
    *for_job(
        Job.CORRECT,
        Key("u", "Undo", everyday.undo, "undo"),
        Key("y", "Redo", everyday.redo),
    ),
)
END = (Key("X", "End the game", ending.end_game, when=is_under_way),)
AIRCRAFT = (
    *for_job(
        Job.CORRECT,
        Key("k", "Marks, conditions and pinned results", aircraft.marks, "marks", takes_prose=True),
        Key("K", "Correct a named part or a counter", tables.parts_and_counters, when=_has_tracks, takes_prose=True),
    ),
    *for_job(
        Job.ROSTER,
        Key("x", "Remove the model, or put it back", aircraft.remove, when=has_started),
        Key("x", "Take it off the roster", aircraft.remove),
        Key("r", "Name the aircraft", aircraft.rename, takes_prose=True),
        Key("R", "Say who flies it, and its group", aircraft.player, takes_prose=True),
        Key("D", "Say which side it is on", aircraft.side, takes_prose=True),
    ),
    Key("*", "Select its whole group, for x, R, D or v", selection.select_group, job=Job.SELECT),
)
GENERAL = (
    Key("d", "Free roll", everyday.free_roll, "roll"),
    Key("o", "Write a note in the log", everyday.note),
    Key("=", "Accept the next request from a phone", Desk.accept_request),
    Key("t", "Switch between app and table dice", everyday.switch_dice),
    *for_job(
        Job.ASK,
        Key("i", "Odds, tables and rulings", odds.show_odds, "odds"),
        Key("b", "Briefing: what to read aloud", show_briefing, "briefing"),
        Key("H", "Heights: who is at what level", briefing.show_heights),
        Key("Y", "What its player's aircraft can do now", briefing.show_player),
        Key("l", "Full log: search, filter, correct the past", logbook.open_log, "log"),
    ),
    *for_job(
        Job.FILES,
        Key("@", "The players' phones: turn them on, and see who is there", phones.show),
        Key("E", "Export the log", exports.export),
        Key("P", "Handouts and record sheets to print", exports.sheets),
        Key("O", "Write the game up, to post", exports.write_up),
        Key("W", "Go on in another file", save_elsewhere),
        Key("G", "Open or start another game", start.open_start),
        Key("Z", "Show or hide the secrets", everyday.switch_secrets),
        Key("T", "Switch between dark and light", everyday.switch_theme),
        Key(":", "Type a command", everyday.command_line),
        Key("ctrl+p", "Command palette", palette, "palette"),
        Key("q", "Quit (there is nothing to save)", saving.quit_, "quit"),
        Key("?", "Help", help.show_help, "help"),
    ),
)
