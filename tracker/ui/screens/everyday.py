"""The keys of every turn."""

from collections.abc import Callable

from attrs import evolve

from tracker.model.errors import Refusal
from tracker.rules.words import Words
from tracker.ui import preferences
from tracker.ui.desk import Desk
from tracker.ui.modes.ask import Ask
from tracker.ui.modes.menu import confirm
from tracker.ui.modes.resolving import perform

Run = Callable[[Desk], None]


def command(text: str) -> Run:
    return lambda desk: perform(desk, text)


def on_aircraft(template: str) -> Run:
    return lambda desk: perform(desk, template.format(desk.aircraft.number))


def _by(desk: Desk) -> str:
    attacker = desk.selector.attacker_now(desk.game.state.turn)
    return f" by {attacker}" if attacker else ""


def hits(desk: Desk) -> None:
    number, by = desk.aircraft.number, _by(desk)

    def mark(text: str) -> None:
        perform(desk, f"hits {number} {text}{'' if 'by' in text else by}")

    desk.open(Ask(desk, f"Hits on {number}{by}", mark, advice=[("-1", "clears a box")]))


def crit(desk: Desk, *, asks: bool = False) -> None:
    # Even if it is refused, a die may have been typed after it.
    desk.has_just_rolled = True
    perform(desk, f"crit {desk.aircraft.number}{_by(desk)}", asks=asks)


def crit_typed(desk: Desk) -> None:
    crit(desk, asks=True)


def attacker(desk: Desk) -> None:
    number, game = desk.aircraft.number, desk.game

    def name(text: str) -> None:
        desk.selector.set_attacker("", game.state.turn)
        if text and "other".startswith(text.lower()):
            text = "other"
        elif text:
            words = Words(text, "25a67")
            text = str(words.aircraft(game.state).number)
            words.end()
        if text == str(number):
            raise Refusal(f"{number} cannot attack itself.")
        desk.selector.set_attacker(text, game.state.turn)

    desk.open(Ask(desk, f"{number} is attacked by", name, advice=[("o", "not gunfire"), ("empty", "nobody named")]))


def altitude(step: str, *, whole_group: bool = False) -> Run:
    def run(desk: Desk) -> None:
        aircraft, scope = desk.aircraft, " group" * whole_group
        who = aircraft.group if whole_group and aircraft.group else aircraft.number

        def set_to(text: str) -> None:
            perform(desk, f"alt {aircraft.number} {text}{scope}")

        if step and aircraft.altitude is not None:
            set_to(step)
        else:
            desk.game.rules.require_in_play(desk.game.state, aircraft)
            example = [("M5", "band and level"), ("none", "unknown")] * desk.game.rules.has_sheets
            desk.open(Ask(desk, f"Altitude of {who}", set_to, advice=example))

    return run


def rename(desk: Desk) -> None:
    number, name = desk.aircraft.number, desk.aircraft.name
    desk.open(
        Ask(desk, f"Name of {number}", lambda text: perform(desk, f"name {number} {text}"), text=name, is_prose=True)
    )


def free_roll(desk: Desk) -> None:
    def roll(text: str) -> None:
        perform(desk, f"roll {'d' * text.isdigit()}{text}")

    desk.open(Ask(desk, "Roll", roll, text="d6", advice=[("2d6+1", "any dice"), ("20", "a d20")]))


def note(desk: Desk) -> None:
    desk.open(Ask(desk, "Note", lambda text: perform(desk, f"note {text}") if text else None, is_prose=True))


def command_line(desk: Desk, text: str = "") -> None:
    advice = [("Example:", "crit 25 with 14 17")]
    desk.open(
        Ask(
            desk,
            ":",
            lambda typed: perform(desk, typed) if typed else None,
            text=text,
            advice=advice,
            is_prose=True,
            edits=True,
        )
    )


def switch_dice(desk: Desk) -> None:
    perform(desk, f"dice {'table' if desk.game.dice == 'app' else 'app'}")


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
