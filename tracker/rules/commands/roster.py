"""Who is in the game."""

from collections.abc import Callable
from typing import Any

from attrs import evolve

from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.model.text import quoted, read_spans, spans
from tracker.rules import conditions
from tracker.rules.play import Play
from tracker.rules.words import Command, Words, by_word, match_name


def join(play: Play, aircraft: Aircraft) -> None:
    if aircraft.number in play.state.aircraft:
        raise Refusal(f"Stand {aircraft.number} is taken by {play[aircraft.number].title}.")
    if len(play.state.aircraft) >= limits.AIRCRAFT:
        raise Refusal(f"A game holds at most {limits.AIRCRAFT:,} aircraft.")
    play.put(aircraft)


def add(play: Play, words: Words) -> None:
    rules, group, name = play.rules, "", ""
    if words.take("unit"):
        group = match_name(words.text("A unit's name"), "unit", rules.book.roster)
        numbers, type_name = rules.book.roster[group].stands, rules.book.roster[group].type
    else:
        word = words.word("a stand number")
        numbers = read_spans(word, limits.AIRCRAFT) or []
        if not numbers or not all(1 <= number <= limits.STAND_NUMBER for number in numbers):
            raise Refusal(f"{quoted(word)} is not a stand number from 1 to {limits.STAND_NUMBER}, or a run like 81-84.")
        type_name, name = words.name("type", rules.book.aircraft), words.text("A name")
    sheet = rules.sheet_of(play.state, type_name)
    for number in numbers:
        join(play, evolve(rules.enlist(play.state, number, type_name, sheet, group), name=name))
    what = f"{play[numbers[0]].label} {name}".strip()
    if len(numbers) == 1:
        play.say(numbers[0], f"joins: {what}")
    else:
        play.say(None, f"{spans(numbers)} join: {what}")


def _labeller(field: str, phrase: str) -> Callable[[Play, Words], None]:
    def label(play: Play, words: Words) -> None:
        aircraft, text = words.aircraft(play.state), words.text("A name")
        fields: dict[str, Any] = {field: text}
        play.put(evolve(aircraft, **fields))
        play.say(aircraft.number, f"{phrase} {text}" if text else f"has no {field} now")

    return label


def remove(play: Play, words: Words) -> None:
    aircraft = words.aircraft(play.state)
    if "removed" in aircraft.conditions:
        raise Refusal(f"{aircraft.number} is off the table already.")
    conditions.add(play, aircraft.number, "removed")


COMMANDS = by_word(
    Command("add 81[-84] TYPE [NAME]", "Add aircraft; 'add unit flight 3' adds a standard unit", add, free_text=True),
    Command("name 25 TEXT", "Name an aircraft", _labeller("name", "is named"), free_text=True),
    Command("player 25 TEXT", "Say who flies it", _labeller("player", "is flown by"), free_text=True),
    Command("group 25 TEXT", "Say which group it is in", _labeller("group", "is in group"), free_text=True),
    Command("remove 25", "Take its model off the table; 'clear 25 removed' puts it back", remove),
)
