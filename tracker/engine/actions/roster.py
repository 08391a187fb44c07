"""Who is in the game."""

import re
from typing import Annotated, Any, ClassVar, Self

from attrs import evolve, frozen

from tracker.engine import conditions
from tracker.engine.command import Command, by_word
from tracker.engine.grammar import Name, Stands, Targets, Text, Words, match_name
from tracker.engine.play import Play
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import bounded, name_key, quoted, read_spans, spans, spelt_as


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


def player_called(play: Play, name: str) -> str:
    """The id of the player of that name, who joins the game if he is new."""
    if (known := play.state.player_named(name)) or not name_key(name):
        return known
    # An id follows from the first name, so that a correction which plays this again gives the same one.
    id_ = name_key(name)
    while id_ in play.state.players:
        id_ += "+"
    play.update(players={**play.state.players, id_: name})
    return id_


@frozen
class SetPlayer(Command):
    usage, summary = "player 25 TEXT", "Say who flies it, or hand it to someone else"
    is_bookkeeping = free_text = reads_players = True
    targets: Targets
    text: Name = ""

    def run(self, play: Play) -> None:
        id_ = player_called(play, self.text)
        if id_ and all(each.number in self.targets.numbers for each in play.state.flown_by(id_)):
            # Said of all his aircraft, it also mends how his name is spelt.
            play.update(players={**play.state.players, id_: self.text})
        for aircraft in self.targets.passing(play):
            play.put(evolve(aircraft, player_id=id_))
            play.say(aircraft.number, f"is flown by {play.state.players[id_]}" if id_ else "has no player now")


@frozen
class Rename(Command):
    usage, summary = "rename Red to Scarlet", "The same player under another name"
    is_bookkeeping = free_text = reads_players = True
    names: Annotated[str, Text("The player's name, 'to', and his new one", limits.COMMAND_LENGTH)]

    def run(self, play: Play) -> None:
        state, joints = play.state, list(re.finditer(r"(?i)(?<=\S) +to(?= +\S)", self.names))
        if not joints:
            raise Refusal(f"Give his name, 'to', and his new one: the command is '{self.usage}'.")
        # Either name may have a "to" in it.
        joint = next((each for each in reversed(joints) if state.player_named(self.names[: each.start()])), joints[0])
        old, new = self.names[: joint.start()], bounded(self.names[joint.end() :].strip(), limits.NAME_LENGTH, "A name")
        id_ = state.require_player(old)
        if state.player_named(new) not in ("", id_):
            raise Refusal(f"There is a player called {quoted(new)} already. 'player 25 {new}' hands him an aircraft.")
        play.update(players={**state.players, id_: new})
        play.say(None, f"{state.players[id_]} is now called {new}")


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


COMMANDS = by_word(Add, NameAs, SetPlayer, Rename, Group, SetSide, Remove)
