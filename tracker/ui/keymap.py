"""The keymap: each action's keys, the game's own, and those of the desk, in one list."""

from functools import cache, lru_cache, partial

from tracker.engine.actions.airmen import has_crews
from tracker.engine.command import Offer, Section, under_way
from tracker.engine.procedure import Procedure, procedure_of
from tracker.engine.questions import Hand
from tracker.model.errors import Refusal
from tracker.ui.entry.desk import OPEN_KEY, Desk
from tracker.ui.entry.game_screen import GameScreen, Keys, screen_of
from tracker.ui.toolkit.lazy_import import lazy_imports

with lazy_imports("tracker.ui.entry"):
    from tracker.ui.entry import desk_keys, dice_prompt, questions
with lazy_imports("tracker.ui.pages"):
    from tracker.ui.pages import briefing, campaign, files, help, logbook, palette, phones, playtest, scenario, start


def _is_decided(hand: Hand) -> bool:
    return hand.rules.is_over(hand.state) or bool(hand.rules.winners(hand.state))


def _is_over(hand: Hand) -> bool:
    return hand.rules.is_over(hand.state)


def _is_scored(hand: Hand) -> bool:
    return hand.rules.book.is_scored


def _open_palette(desk: Desk) -> None:
    palette.open_palette(desk, all_keys(desk), keys_now(desk), [*start.jobs(desk), start.guided_game(desk)])


def _in(section: Section, keys: Keys) -> Keys:
    return {offer._replace(section=section): run for offer, run in keys.items()}


_PLAY: Keys = {
    Offer(
        ".", "Take up a parked action", hint="resume", is_hinted=lambda hand: hand.has_parked, words="resume, continue"
    ): dice_prompt.take_up,
    Offer("a", "Name the attacker of the aircraft in hand", hint="attacker", when=under_way): desk_keys.attacker,
    Offer("=", "Accept the next request from a phone"): Desk.accept_request,
    Offer(
        "N",
        "The debrief, and then a next mission",
        hint="next mission",
        when=_is_over,
        if_not_now="The next mission comes after this one. X ends the game.",
        words="next mission, campaign",
    ): campaign.go_on,
    Offer("t", "Switch between app and table dice", words="real dice, manual, who rolls"): desk_keys.switch_dice,
    Offer("*", "Select its whole group, for g, x, R, D or v", section=Section.SELECT): desk_keys.select_group,
    Offer("u", "Undo", hint="undo", section=Section.CORRECT, words="mistake, take back, oops"): desk_keys.undo,
    Offer("y", "Redo", section=Section.CORRECT): desk_keys.redo,
}
_ASK: Keys = {
    Offer(
        "i", "Odds, tables and rulings", hint="odds", words="chance to hit, chance, probability, rules, reference"
    ): briefing.show_odds,
    Offer("%", "Playtest: who is likely to win from here", words="balance, fair, simulate"): playtest.playtest_the_game,
    Offer(
        "b", "Briefing: what to read aloud", hint="briefing", words="mission, aims, objective"
    ): briefing.show_briefing,
    Offer(
        "s",
        "Score and victory: who is winning, and why",
        hint="score",
        is_hinted=_is_scored,
        words="score, victory, points, winner",
    ): briefing.show_score,
    Offer("H", "Heights: who is at what level", words="altitude"): briefing.show_heights,
    Offer("Y", "What its player's aircraft can do now"): briefing.show_player,
    Offer("I", "The careers of its crew", when=has_crews): campaign.show_careers,
    Offer(
        "U",
        "The squadron: who is fit, what is damaged, and the campaign's missions",
        words="campaign, standings, aces, league",
    ): campaign.show_squadron,
    Offer(
        "l",
        "Full log: search, filter, correct the past",
        hint="log",
        words="history, fix, edit, amend, earlier mistake, wrong target",
    ): logbook.open_log,
}
_FILES: Keys = {
    Offer(
        "@",
        "The players' phones: turn them on, and see who is there",
        words="QR code, wifi, projector, big screen, browser, join",
    ): phones.show,
    Offer("E", "Export the log", words="csv, pdf, share"): files.export,
    Offer("P", "Handouts and record sheets to print", words="printout, paper, quick reference"): files.sheets,
    Offer(
        "O",
        "Write the game up, to read and post",
        hint="write-up",
        is_hinted=_is_decided,
        words="write-up, report, story, summary, after-action, AAR, email results",
    ): briefing.show_write_up,
    Offer(
        OPEN_KEY, "Show the file that was last written", words="open it in the browser, view"
    ): files.open_last_written,
    Offer("ctrl+s", "Save: see where every action is kept as you go", words="save"): files.say_where_saved,
    Offer("M", "Save this game's set-up as a scenario, with points and victory"): scenario.save_the_game,
    Offer("W", "Go on in another file", words="save as, copy, backup, move"): files.save_elsewhere,
    Offer("G", "Open or start another game", words="new game, start again, load, resume, menu, home"): start.open_start,
    Offer("Z", "Show or hide the secrets", words="reveal, hidden"): desk_keys.switch_secrets,
    Offer("T", "Switch between dark and light", words="theme, colours, colors"): desk_keys.switch_theme,
    Offer(":", "Type a command"): desk_keys.command_line,
    Offer("ctrl+p", "Find any job by a word"): _open_palette,
    Offer("q", "Quit: nothing is lost", hint="quit", words="exit, close, take a break"): files.quit_,
    Offer("?", "Help", hint="help", words="keys, manual, signs, symbols, legend"): lambda desk: help.show_help(
        desk, keys_now(desk)
    ),
}


@lru_cache(maxsize=4)
def _keys(procedure: Procedure, screen: GameScreen) -> Keys:
    keys: Keys = {offer: partial(questions.begin, offer) for offer in procedure.offers if offer.key}
    keys |= screen.keys | _PLAY | _in(Section.ASK, _ASK) | _in(Section.FILES, _FILES)
    return dict(sorted(keys.items(), key=lambda item: procedure.place_of(item[0].key)))


def all_keys(desk: Desk) -> Keys:
    return _keys(procedure_of(desk.game.rules), screen_of(desk))


def keys_now(desk: Desk) -> dict[str, Offer]:
    """Those that do anything now. One has its `hint` only while it is on the hint line."""
    hand, found = desk.hand, dict[str, Offer]()
    holds = cache(lambda test: test(hand))
    for each in all_keys(desk):
        if each.key not in found and holds(each.when):
            found[each.key] = each._replace(hint="") if each.hint and not holds(each.is_hinted) else each
    return found


def press(desk: Desk, key: str) -> None:
    keys = {offer: run for offer, run in all_keys(desk).items() if offer.key == key}
    if run := next((run for offer, run in keys.items() if offer.when(desk.hand)), None):
        desk.begin_job(key, run)
    elif reason := next((each.if_not_now for each in keys if each.if_not_now), ""):
        raise Refusal(reason)
    elif len(key) == 1:
        when = "now" if desk.state.turn else "before the start"
        if desk.game.rules.is_over(desk.state):
            when = "now that the game is over"
        raise Refusal(f"The key '{key}' does nothing {when}. ? lists the keys.")


def takes_prose(desk: Desk, key: str) -> bool:
    return any(each.takes_prose for each in all_keys(desk) if each.key == key)


def hints(desk: Desk) -> list[tuple[str, str]]:
    return [(key, each.hint) for key, each in keys_now(desk).items() if each.hint]
