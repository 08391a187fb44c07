"""The commands of every game."""

from typing import Annotated

from attrs import evolve, frozen

from tracker.engine import conditions, turn
from tracker.engine.actions import roster
from tracker.engine.combat import damage, effects
from tracker.engine.command import Command, by_word
from tracker.engine.dice.rolls import roll
from tracker.engine.grammar import OTHER, After, Attacker, Number, Plus, Target, Text, Word, match_name
from tracker.engine.play import Cause, Play
from tracker.engine.rules import Rules
from tracker.model import limits
from tracker.model.dice import read_dice
from tracker.model.errors import Refusal
from tracker.model.events import Code, Event
from tracker.model.state import Aircraft
from tracker.model.text import counted


def cause_of_attack(play: Play, by: int | str | None, target: int) -> Cause:
    if by == OTHER:
        return Cause()
    if not isinstance(by, int):
        return Cause(gunfire=True)
    if by == target:
        raise Refusal(f"{target} cannot attack itself.")
    return Cause(by, gunfire=True)


def warn_of_attacker(play: Play, cause: Cause) -> None:
    """The referee is correcting the books, so an attacker who could not have fired is no refusal."""
    if cause.by is not None and (reason := play.rules.why_not_attacking(play.state, play[cause.by])):
        play.say(cause.by, f"could not have fired: {reason}", kind="note")


def object_to(play: Play, reason: str, *, anyway: bool) -> None:
    """Refuse what the rules forbid, unless the referee overrides them."""
    if not anyway:
        raise Refusal(reason)
    play.say(None, f"Anyway, on the referee's word: {reason.removesuffix('.')}", kind="note")


def require_started(play: Play) -> None:
    if not play.state.turn:
        raise Refusal("The game has not begun: 'start' begins it.")


def require_not_started(play: Play) -> None:
    if play.state.turn:
        raise Refusal("The game has begun already.")


def markable(rules: Rules) -> list[str]:
    book = rules.book
    return [*book.marks, *(name for name, rule in book.conditions.items() if rule.by_hand)]


@frozen
class RollTable(Command):
    usage = "table NAME 25 [by 67] [column C] [plus N | minus N]"
    summary = "Roll on any table of the game"
    table: Annotated[str, Word("the table's name")]
    target: Target
    by: Attacker = None
    column: Annotated[str, After("column", Word("the column"))] = ""
    plus: Plus = 0

    def run(self, play: Play) -> None:
        name, cause = (
            match_name(self.table, "table", play.rules.book.tables),
            cause_of_attack(play, self.by, self.target),
        )
        play.rules.require_target(play.state, play[self.target])
        if name == play.rules.book.critical_table and play[self.target].sheet.is_ground:
            raise Refusal(f"{self.target} is a ground stand, which takes hits but no critical hits.")
        if self.by is not None:
            play.say(self.target, f"is hit by {cause.by}" if cause.gunfire else "is hit, but not by gunfire")
        warn_of_attacker(play, cause)
        effects.roll_table(play, name, self.target, cause, column=self.column, plus=self.plus)


@frozen
class Crit(Command):
    usage = "crit 25 [by 67 | by other]"
    summary = "Roll on the game's critical table"
    target: Target
    by: Attacker = None

    def run(self, play: Play) -> None:
        RollTable(play.rules.book.critical_table, self.target, self.by).run(play)


@frozen
class Next(Command):
    usage = "next"
    summary = "Begin the next turn, making every roll that is due"
    once_a_turn = True

    def run(self, play: Play) -> None:
        require_started(play)
        turn.begin_turn(play)


@frozen
class End(Command):
    usage = "end [TEXT]"
    summary = "End the game, in your own words if you wish"
    free_text = True
    text: Annotated[str, Text("The result", limits.TEXT_LENGTH)] = ""

    def run(self, play: Play) -> None:
        require_started(play)
        play.update(ended=self.text, owed=())
        play.say(None, f"The game ends after turn {play.state.turn}")
        play.procedure.close_game(play)
        if self.text:
            play.say(None, self.text, kind="verdict")


@frozen
class MarkAs(Command):
    usage = "mark 25 NAME"
    summary = "One more of a mark, or a condition such as burning"
    is_bookkeeping = True
    target: Target
    name: Annotated[str, Word("the mark or condition")]

    def run(self, play: Play) -> None:
        name = match_name(self.name, "mark or condition", markable(play.rules))
        play.say(self.target, f"is marked {name}")
        conditions.add(play, self.target, name)


@frozen
class Clear(Command):
    usage = "clear 25 NAME"
    summary = "One fewer of a mark, or end a condition; 'clear 25 pin [N]' unpins results"
    is_bookkeeping = True
    target: Target
    name: Annotated[str, Word("the mark or condition")]
    pin: Annotated[int, Number("the pinned result", 1, limits.PINS)] = 0

    def run(self, play: Play) -> None:
        aircraft, known = play[self.target], markable(play.rules)
        if self.name.lower() in {"pin", "pins", "pinned", "note", "notes"}.difference(known):
            self._unpin(play, aircraft)
            return
        name = match_name(self.name, "mark or condition", [*known, *aircraft.conditions])
        if self.pin:
            raise Refusal(f"'{self.pin}' is not understood here: marks are cleared one at a time.")
        if name not in aircraft.conditions and name not in aircraft.marks:
            if play.has(aircraft.number, name):
                raise Refusal(f"{aircraft.number}'s '{name}' follows from its crew, engines or marks: correct those.")
            raise Refusal(f"{aircraft.number} has no '{name}' to clear.")
        play.say(aircraft.number, "is corrected")
        conditions.clear(play, aircraft.number, name)
        if not play.entries[0].results:
            play.report(aircraft.number, f"{name} cleared")

    def _unpin(self, play: Play, aircraft: Aircraft) -> None:
        pinned, at = aircraft.pinned, self.pin
        if not pinned:
            raise Refusal(f"Nothing is pinned on {aircraft.number}.")
        if at > len(pinned):
            raise Refusal(f"{aircraft.number} has only {counted(len(pinned), 'pinned result')}.")
        play.put(evolve(aircraft, pinned=pinned[: at - 1] + pinned[at:] if at else ()))
        play.say(aircraft.number, f"is cleared of {pinned[at - 1] if at else counted(len(pinned), 'pinned result')}")


@frozen
class SetPart(Command):
    usage = "part 25 NAME 2"
    summary = "Correct the boxes crossed on a named part"
    is_bookkeeping = True
    target: Target
    name: Annotated[str, Word("the part")]
    hits: Annotated[int, Number("the boxes crossed", 0, limits.BOXES)]

    def run(self, play: Play) -> None:
        name = _fitted(self.name, "part", play.rules.book.parts_of(play[self.target]), self.hits)
        play.say(self.target, "is corrected")
        damage.set_part(play, self.target, name, self.hits)


@frozen
class SetCounter(Command):
    usage = "counter 25 NAME 3"
    summary = "Correct how much is left of a counter"
    is_bookkeeping = True
    target: Target
    name: Annotated[str, Word("the counter")]
    left: Annotated[int, Number("the number left", 0, limits.BOXES)]

    def run(self, play: Play) -> None:
        name = _fitted(self.name, "counter", play.rules.book.counters_of(play[self.target]), self.left)
        play.say(self.target, "is corrected")
        damage.set_counter(play, self.target, name, self.left)


def _fitted(word: str, kind: str, boxes: dict[str, int], wanted: int) -> str:
    name = match_name(word, kind, boxes)
    if wanted > boxes[name]:
        raise Refusal(f"Its {name} has only {counted(boxes[name], 'box', 'boxes')}.")
    return name


@frozen
class Roll(Command):
    usage = "roll 2d6+1"
    summary = "A free roll"
    is_aside = True
    dice: Annotated[str, Text("The dice")]

    def run(self, play: Play) -> None:
        roll(play, None, read_dice(self.dice), "free roll")


@frozen
class Note(Command):
    usage = "note TEXT"
    summary = "A line in the log"
    free_text = is_aside = True
    text: Annotated[str, Text("A note", limits.TEXT_LENGTH)]

    def run(self, play: Play) -> None:
        play.say(None, self.text, kind="note")
        play.trail.append(Event(Code.NOTE, play.state.turn, text=self.text))


COMMANDS = roster.COMMANDS | by_word(Crit, RollTable, SetPart, SetCounter, Next, End, MarkAs, Clear, Roll, Note)
