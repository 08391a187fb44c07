"""The keymap: each action's keys, the game's own, and those of the desk, in one list."""

from functools import cache, lru_cache, partial

from tracker.engine.command import Section, under_way
from tracker.engine.procedure import Procedure, procedure_of
from tracker.engine.questions import Hand
from tracker.model.errors import Refusal
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.game_screen import GameScreen, Key, screen_of
from tracker.ui.toolkit.lazy_import import lazy_imports

with lazy_imports("tracker.ui.entry"):
    from tracker.ui.entry import desk_keys, dice_prompt, questions
with lazy_imports("tracker.ui.pages"):
    from tracker.ui.pages import briefing, files, help, logbook, phones, start


def _is_decided(hand: Hand) -> bool:
    return hand.rules.is_over(hand.state) or bool(hand.rules.winners(hand.state))


def _in(section: Section, *keys: Key) -> list[Key]:
    return [each._replace(section=section) for each in keys]


_DESK_KEYS = (
    Key(".", "Take up a parked action", dice_prompt.take_up, "resume", is_hinted=lambda hand: hand.has_parked),
    Key("a", "Name the attacker of the aircraft in hand", desk_keys.attacker, "attacker", when=under_way),
    Key("=", "Accept the next request from a phone", Desk.accept_request),
    Key("t", "Switch between app and table dice", desk_keys.switch_dice),
    Key("*", "Select its whole group, for x, R, D or v", desk_keys.select_group, section=Section.SELECT),
    *_in(Section.CORRECT, Key("u", "Undo", desk_keys.undo, "undo"), Key("y", "Redo", desk_keys.redo)),
    *_in(
        Section.ASK,
        Key("i", "Odds, tables and rulings", briefing.show_odds, "odds"),
        Key("b", "Briefing: what to read aloud", briefing.show_briefing, "briefing"),
        Key("H", "Heights: who is at what level", briefing.show_heights),
        Key("Y", "What its player's aircraft can do now", briefing.show_player),
        Key("l", "Full log: search, filter, correct the past", logbook.open_log, "log"),
    ),
    *_in(
        Section.FILES,
        Key("@", "The players' phones: turn them on, and see who is there", phones.show),
        Key("E", "Export the log", files.export),
        Key("P", "Handouts and record sheets to print", files.sheets),
        Key("O", "Write the game up, to post", files.write_up, "write-up", is_hinted=_is_decided),
        Key("W", "Go on in another file", files.save_elsewhere),
        Key("G", "Open or start another game", start.open_start),
        Key("Z", "Show or hide the secrets", desk_keys.switch_secrets),
        Key("T", "Switch between dark and light", desk_keys.switch_theme),
        Key(":", "Type a command", desk_keys.command_line),
        Key("ctrl+p", "Command palette", lambda desk: help.palette(desk, keys_now(desk)), "palette"),
        Key("q", "Quit (there is nothing to save)", files.quit_, "quit"),
        Key("?", "Help", lambda desk: help.show_help(desk, keys_now(desk)), "help"),
    ),
)


@lru_cache(maxsize=4)
def _keys(procedure: Procedure, screen: GameScreen) -> list[Key]:
    of_actions = [
        Key(
            each.key,
            each.title,
            partial(questions.begin, each),
            each.hint,
            each.section,
            each.when,
            each.is_hinted,
            each.takes_prose,
        )
        for each in procedure.offers
        if each.key
    ]
    return sorted([*of_actions, *screen.keys, *_DESK_KEYS], key=lambda each: procedure.place_of(each.key))


def all_keys(desk: Desk) -> list[Key]:
    return _keys(procedure_of(desk.game.rules), screen_of(desk))


def keys_now(desk: Desk) -> dict[str, Key]:
    """Those that do anything now. One has its `hint` only while it is on the hint line."""
    hand, found = desk.hand, dict[str, Key]()
    holds = cache(lambda test: test(hand))
    for each in all_keys(desk):
        if each.key not in found and holds(each.when):
            found[each.key] = each._replace(hint="") if each.hint and not holds(each.is_hinted) else each
    return found


def press(desk: Desk, key: str) -> None:
    if found := keys_now(desk).get(key):
        found.run(desk)
    elif len(key) == 1:
        when = "now" if desk.state.turn else "before the start"
        if desk.game.rules.is_over(desk.state):
            when = "now that the game is over"
        raise Refusal(f"The key '{key}' does nothing {when}. ? lists the keys.")


def takes_prose(desk: Desk, key: str) -> bool:
    return any(each.takes_prose for each in all_keys(desk) if each.key == key)


def hints(desk: Desk) -> list[tuple[str, str]]:
    return [(key, each.hint) for key, each in keys_now(desk).items() if each.hint]
