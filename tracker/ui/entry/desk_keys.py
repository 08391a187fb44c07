"""What the keys do that begin no action: undo, the attacker, the selection, the command line and the switches."""

from attrs import evolve

from tracker.engine.grammar import Words
from tracker.files import preferences
from tracker.model.errors import Refusal
from tracker.model.text import quoted
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import enter
from tracker.ui.toolkit.menu import confirm
from tracker.ui.toolkit.prompt import Prompt


def _step(desk: Desk, text: str) -> None:
    """Running out of steps is no slip: nothing was typed for it that should be skipped."""
    try:
        enter(desk, text)
    except Refusal as refusal:
        desk.say(str(refusal), "bad")


def undo(desk: Desk) -> None:
    if desk.refused_at_change == desk.changes and (latest := desk.game.next_undo(desk.viewer)):
        desk.refused_at_change, what = None, quoted(latest)
        desk.say(f"That entry was refused, so there is nothing to take back. A second u undoes {what}.", "warn")
    elif desk.game.latest_step in desk.automatic_actions:
        _undo_a_players_action(desk)
    else:
        _step(desk, "undo")


def _undo_a_players_action(desk: Desk) -> None:
    """It came with no key, so the referee may well mean his own last entry."""
    latest = next(desk.view.latest_first())

    def take_back() -> None:
        if desk.game.latest_step != latest.id:
            raise Refusal("Another player's action has come since, so nothing was undone.")
        _step(desk, "undo")

    question = f"The latest action is {latest.author}'s, from a phone. Undo it?"
    confirm(desk, question, f"Undo {quoted(latest.command)} (l corrects an earlier one)", take_back)


def redo(desk: Desk) -> None:
    _step(desk, "redo")


def attacker(desk: Desk) -> None:
    number = desk.hand.aircraft.number

    def name(text: str) -> None:
        desk.selector.set_attacker("", desk.state.turn)
        if text and "other".startswith(text.lower()):
            text = "other"
        elif text:
            words = Words(text, "25a67")
            text = str(words.aircraft(desk.state).number)
            words.end()
        if text == str(number):
            raise Refusal(f"{number} cannot attack itself.")
        desk.selector.set_attacker(text, desk.state.turn)

    advice = [("o", "not gunfire"), ("empty", "nobody named")]
    desk.open(Prompt(desk, f"{number} is attacked by", name, advice=advice, takes_aircraft=True))


def select_group(desk: Desk) -> None:
    aircraft = desk.hand.aircraft
    if not aircraft.group:
        raise Refusal(f"{aircraft.number} is in no group. The key ( gives it one, and 11-16 selects a run.")
    members = desk.state.groups[aircraft.group]
    desk.selector.choose(aircraft.number, members if len(members) > 1 else ())


def command_line(desk: Desk, text: str = "") -> None:
    advice = [("Example:", "crit 25 with 14 17")]
    desk.open(
        Prompt(
            desk,
            ":",
            lambda typed: enter(desk, typed) if typed else None,
            text=text,
            advice=advice,
            is_prose=True,
            edits=True,
        )
    )


def switch_dice(desk: Desk) -> None:
    enter(desk, f"dice {'table' if desk.game.dice == 'app' else 'app'}")


def switch_secrets(desk: Desk) -> None:
    def switch() -> None:
        desk.shows_secrets = not desk.shows_secrets

    if desk.shows_secrets:
        switch()
    else:
        confirm(
            desk,
            "Show the secrets? Turn the screen away from the players",
            "Show them until Z is pressed again",
            switch,
        )


def switch_theme(desk: Desk) -> None:
    chosen = evolve(preferences.load(), is_light=desk.theme == "dark")
    preferences.save(chosen)
    desk.theme = chosen.theme
