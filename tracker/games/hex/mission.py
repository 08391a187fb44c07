"""Bombing a ground stand, and the way home."""

from typing import Annotated

from attrs import frozen

from tracker.engine import conditions
from tracker.engine.combat import damage
from tracker.engine.command import Command, by_word
from tracker.engine.grammar import Actor, Actors, Anyway, Number, Target
from tracker.engine.play import Cause, Play
from tracker.engine.rules import Rules
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import counted


@frozen
class Exit(Command):
    usage = "exit 25"
    summary = "Leave the table by its edge"
    actors: Actors

    def run(self, play: Play) -> None:
        def check(aircraft: Aircraft) -> None:
            play.rules.require_in_play(play.state, aircraft)
            play.rules.require_aircraft(aircraft)
            if "lost" in aircraft.conditions:
                raise Refusal(f"{aircraft.number} is lost.")

        book = play.rules.book
        # The rules in a game of format 1 have only the one way off the table.
        gone = book.exit_gives if book.exit_gives in book.conditions else "removed"
        for aircraft in self.actors.passing(play, check):
            play.say(aircraft.number, "exits")
            conditions.add(play, aircraft.number, gone)


@frozen
class Bomb(Command):
    usage = "bomb 25 91 4 [anyway]"
    summary = "Drop its bombs on a ground stand, for so many boxes; 0 is a miss"
    bomber: Actor
    target: Target
    boxes: Annotated[int, Number("the boxes", 0, limits.BOXES)]
    anyway: Anyway = False

    def run(self, play: Play) -> None:
        rules, target = play.rules, play[self.target]
        require_bombing_rules(rules)
        rules.require_aircraft(play[self.bomber])
        if not target.sheet.is_ground:
            raise Refusal(f"{self.target} is an aircraft: bombs fall on a ground stand, like 'add 91 target'.")
        rules.require_in_play(play.state, target)
        reason = why_not_bombing(rules, play.state, play[self.bomber])
        if not reason and "lost" in target.conditions:
            reason = f"{self.target} is destroyed already"
        if reason and not self.anyway:
            raise Refusal(f"{self.bomber} cannot bomb: {reason}. Add 'anyway' to book it all the same.")
        play.say(self.bomber, f"bombs {target.title}" + ("" if self.boxes else " and misses"))
        conditions.add(play, self.bomber, rules.book.bombing_gives)
        if self.boxes and "lost" not in target.conditions:
            play.say(self.target, f"takes {counted(self.boxes, 'hit')} from the bombs of {self.bomber}")
            damage.cross_boxes(play, self.target, self.boxes, Cause(self.bomber, what="bombs"))
        if reason:
            play.say(self.bomber, f"bombs on the referee's word: {reason}", kind="note")


def require_bombing_rules(rules: Rules) -> None:
    if rules.book.bombing_gives not in rules.book.conditions:
        raise Refusal("A game keeps the rules that it began with, and this one's have no bombs. A new game's do.")


def why_not_bombing(rules: Rules, state: State, aircraft: Aircraft) -> str:
    if aircraft.sheet.role != "bomber":
        return "it is not a bomber"
    if rules.book.bombing_gives in rules.truths(state, aircraft):
        return "its bombs are gone"
    return "" if rules.is_flying(state, aircraft) else rules.why_not_attacking(state, aircraft)


COMMANDS = by_word(Exit, Bomb)
