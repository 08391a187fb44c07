"""Who is in the game."""

from typing import Any, ClassVar, Self

from attrs import evolve, frozen

from tracker.engine import conditions
from tracker.engine.command import Command, by_word
from tracker.engine.grammar import Name, Stands, Targets, Words, match_name
from tracker.engine.play import Play
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import quoted, read_spans, spans, spelt_as


def join(play: Play, aircraft: Aircraft) -> None:
    if aircraft.number in play.state.aircraft:
        raise Refusal(f"Stand {aircraft.number} is taken by {play[aircraft.number].title}.")
    if len(play.state.aircraft) >= limits.AIRCRAFT:
        raise Refusal(f"A game holds at most {limits.AIRCRAFT:,} aircraft.")
    play.put(aircraft)


@frozen
class Add(Command):
    usage = "add 81[-84] TYPE [NAME]"
    summary = "Add aircraft; 'add unit flight 3' adds a standard unit"
    is_bookkeeping = True
    free_text = True
    stands: tuple[int, ...] = ()
    type: str = ""
    name: str = ""
    unit: str = ""

    @classmethod
    def read(cls, words: Words, **known: Any) -> Self:
        if words.take("unit"):
            return cls(unit=words.text("A unit's name"))
        word = words.word("a stand number")
        numbers = read_spans(word, limits.AIRCRAFT) or []
        if not numbers or not all(1 <= number <= limits.STAND_NUMBER for number in numbers):
            raise Refusal(f"{quoted(word)} is not a stand number from 1 to {limits.STAND_NUMBER}, or a run like 81-84.")
        return cls(tuple(numbers), known.get("type") or words.word("the type"), words.text("A name"))

    def __str__(self) -> str:
        if self.unit:
            return f"add unit {self.unit}"
        return f"add {Stands(self.stands)} {self.type} {self.name}".rstrip()

    def run(self, play: Play) -> None:
        rules, group = play.rules, ""
        if self.stands:
            numbers, type_name = list(self.stands), match_name(self.type, "type", rules.types(play.state))
        else:
            group = match_name(self.unit, "unit", rules.book.roster)
            numbers, type_name = rules.book.roster[group].stands, rules.book.roster[group].type
        sheet = rules.sheet_of(play.state, type_name)
        for number in numbers:
            join(play, evolve(rules.enlist(play.state, number, type_name, sheet, group), name=self.name))
        what = f"{play[numbers[0]].label} {self.name}".strip()
        if len(numbers) == 1:
            play.say(numbers[0], f"joins: {what}")
        else:
            play.say(None, f"{spans(numbers)} join: {what}")


@frozen
class Label(Command):
    """Sets the field of an aircraft that has the command's own word for its name."""

    phrase: ClassVar[str]
    is_bookkeeping = True
    free_text = True
    targets: Targets
    text: Name = ""

    def run(self, play: Play) -> None:
        text = self.spelling(play.state)
        fields: dict[str, Any] = {self.word(): text}
        for aircraft in self.targets.passing(play):
            play.put(evolve(aircraft, **fields))
            play.say(aircraft.number, f"{self.phrase} {text}" if text else f"has no {self.word()} now")

    def spelling(self, state: State) -> str:
        return self.text


class NameAs(Label):
    usage, summary, phrase = "name 25 TEXT", "Name an aircraft", "is named"


class Player(Label):
    usage, summary, phrase = "player 25 TEXT", "Say who flies it", "is flown by"


class Group(Label):
    usage, summary, phrase = "group 25 TEXT", "Say which group it is in", "is in group"


class SetSide(Label):
    usage, summary, phrase = "side 25 TEXT", "Say which side it is on", "is on the side of"

    def spelling(self, state: State) -> str:
        """As the side is spelt already, so that "axis" is no third one."""
        return spelt_as(self.text, state.sides)


@frozen
class Remove(Command):
    usage = "remove 25"
    summary = "Take its model off the table; 'clear 25 removed' puts it back"
    is_bookkeeping = True
    targets: Targets

    def run(self, play: Play) -> None:
        for aircraft in self.targets.passing(play, _require_on_the_table):
            conditions.add(play, aircraft.number, "removed")


def _require_on_the_table(aircraft: Aircraft) -> None:
    if "removed" in aircraft.conditions:
        raise Refusal(f"{aircraft.number} is off the table already.")


COMMANDS = by_word(Add, NameAs, Player, Group, SetSide, Remove)
