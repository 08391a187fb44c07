"""Leaving the table."""

from tracker.engine import conditions
from tracker.engine.actions.marks import Clear
from tracker.engine.actions.roster import Remove
from tracker.engine.command import Command, Offer, Order, Section, after_start
from tracker.engine.grammar import Actors
from tracker.engine.play import Play
from tracker.engine.questions import ALL_KEY, Hand, Option, Question, Step, confirmation, yes
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft


class Exit(Command):
    usage = "exit 25"
    summary = "Leave the table by its edge"
    offers = (
        Offer(
            "x",
            "Exit the table, or remove the model",
            hint="exit",
            section=Section.FLY,
            when=after_start,
            order=Order("exit", "Leave the table", lambda hand: not hand.aircraft.sheet.is_ground, takes_several=True),
            words="leave, escape, fly home, delete",
        ),
    )
    handout = "leave the table"
    moves_aircraft = True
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

    @classmethod
    def ways_out(cls, hand: Hand) -> Question:
        way = yes("Yes, it flies off the edge", cls(hand.selection))
        if len(hand.stands) > 1:
            way = way._replace(key=ALL_KEY, label="Yes, all that are flying go off the edge")
        return confirmation(f"{hand.title}: leave the table?", way)

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        """What is flying is asked how it goes. Anything else can only be taken off the table, or put back."""
        rules, state, first, ways = hand.rules, hand.state, hand.selected[0], cls.ways_out(hand)
        if not hand.is_referee:
            # A phone always ends in a confirmation of its own.
            return ways.options[0].then if ways.is_confirmation else ways
        if not rules.is_over(state) and any(rules.is_flying(state, each) for each in hand.selected):
            return ways.replace(options=[*ways.options, Option("r", "Just remove the model", Remove(hand.selection))])
        if len(hand.stands) == 1 and rules.book.exit_gives in first.conditions and "removed" not in first.conditions:
            return Clear(first.number, rules.book.exit_gives)
        return Remove.ask(hand)
