"""What goes in the log and changes nothing: a free roll, and a note."""

from typing import Annotated

from tracker.engine.command import Command, Offer
from tracker.engine.dice.rolls import roll
from tracker.engine.grammar import Text
from tracker.engine.play import Play
from tracker.engine.questions import Hand, Question, Series, Step
from tracker.model import limits
from tracker.model.dice import read_dice
from tracker.model.events import Code, Event


class Roll(Command):
    usage = "roll 2d6+1"
    summary = "A free roll"
    offers = (Offer("d", "Free roll", hint="roll", words="roll a die, roll dice, throw"),)
    is_aside = True
    dice: Annotated[str, Text("The dice")]

    def run(self, play: Play) -> None:
        roll(play, None, read_dice(self.dice), "free roll")

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        examples = [("2d6+1", "any dice"), ("20", "a d20")]
        return Question("Roll", (), lambda text: cls(f"d{text}" if text.isdecimal() else text), examples, "d6")


class Note(Command):
    usage = "note TEXT"
    summary = "A line in the log"
    offers = (Offer("o", "Write a note in the log", words="note, comment"),)
    free_text = is_prose = is_aside = True
    text: Annotated[str, Text("A note", limits.TEXT_LENGTH)]

    def run(self, play: Play) -> None:
        play.say(None, self.text, kind="note")
        play.trail.append(Event(Code.NOTE, play.state.turn, text=self.text))

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        return Question("Note", typed=lambda text: cls.completing()(text) if text else Series([]), text="prose")
