"""The commands of every game."""

from attrs import evolve

from tracker.model import limits
from tracker.model.dice import read_dice
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.model.text import counted
from tracker.rules import conditions, effects, turn
from tracker.rules.base import Rules
from tracker.rules.commands import roster
from tracker.rules.play import Cause, Play
from tracker.rules.rolls import roll
from tracker.rules.words import Command, Words, by_word


def read_cause(play: Play, words: Words, target: Aircraft) -> Cause:
    if not words.take("by"):
        return Cause(gunfire=True)
    if words.take("other"):
        return Cause()
    attacker = words.aircraft(play.state)
    if attacker is target:
        raise Refusal(f"{target.number} cannot attack itself.")
    play.rules.require_in_play(play.state, attacker)
    return Cause(attacker.number, gunfire=True)


def crit(play: Play, words: Words) -> None:
    target = words.aircraft(play.state)
    cause = read_cause(play, words, target)
    words.end()
    play.rules.require_target(play.state, target)
    if cause.by is not None or not cause.gunfire:
        play.say(target.number, f"is hit by {cause.by}" if cause.gunfire else "is hit, but not by gunfire")
    effects.roll_table(play, play.rules.book.critical_table, target.number, cause)


def next_turn(play: Play, words: Words) -> None:
    words.end()
    require_started(play)
    turn.begin_turn(play)


def require_started(play: Play) -> None:
    if not play.state.turn:
        raise Refusal("The game has not begun: 'start' begins it.")


def require_not_started(play: Play) -> None:
    if play.state.turn:
        raise Refusal("The game has begun already.")


def markable(rules: Rules) -> list[str]:
    book = rules.book
    return [*book.marks, *(name for name, rule in book.conditions.items() if rule.by_hand)]


def mark(play: Play, words: Words) -> None:
    number, name = words.aircraft(play.state).number, words.name("mark or condition", markable(play.rules))
    words.end()
    play.say(number, f"is marked {name}")
    conditions.add(play, number, name)


def clear(play: Play, words: Words) -> None:
    aircraft = words.aircraft(play.state)
    if words.peek() in ("pin", "pins", "pinned", "note", "notes") and words.peek() not in markable(play.rules):
        words.word("")
        _unpin(play, aircraft, words)
        return
    name = words.name("mark or condition", [*markable(play.rules), *aircraft.conditions])
    words.end()
    if name not in aircraft.conditions and name not in aircraft.marks:
        if play.has(aircraft.number, name):
            raise Refusal(f"{aircraft.number}'s '{name}' follows from its crew, engines or marks: correct those.")
        raise Refusal(f"{aircraft.number} has no '{name}' to clear.")
    play.say(aircraft.number, "is corrected")
    conditions.clear(play, aircraft.number, name)
    if not play.entries[0].results:
        play.report(aircraft.number, f"{name} cleared")


def _unpin(play: Play, aircraft: Aircraft, words: Words) -> None:
    pinned = aircraft.pinned
    if not pinned:
        raise Refusal(f"Nothing is pinned on {aircraft.number}.")
    at = words.number("the pinned result", 1, len(pinned)) if words else 0
    play.put(evolve(aircraft, pinned=pinned[: at - 1] + pinned[at:] if at else ()))
    play.say(aircraft.number, f"is cleared of {pinned[at - 1] if at else counted(len(pinned), 'pinned result')}")


def free_roll(play: Play, words: Words) -> None:
    if not words:
        raise words.refusal("Give the dice")
    roll(play, None, read_dice(words.text("A roll")), "free roll")


def note(play: Play, words: Words) -> None:
    if not words:
        raise words.refusal("Give the text")
    play.say(None, words.text("A note", limits.TEXT_LENGTH), kind="note")


COMMANDS = roster.COMMANDS | by_word(
    Command("crit 25 [by 67 | by other]", "Roll on the game's critical table", crit),
    Command("next", "Begin the next turn, making every roll that is due", next_turn),
    Command("mark 25 NAME", "One more of a mark, or a condition such as burning", mark),
    Command("clear 25 NAME", "One fewer of a mark, or end a condition; 'clear 25 pin [N]' unpins results", clear),
    Command("roll 2d6+1", "A free roll", free_roll),
    Command("note TEXT", "A line in the log", note, free_text=True),
)
