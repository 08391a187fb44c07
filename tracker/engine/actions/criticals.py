"""Rolling on a table: a critical hit, or any other."""

from collections.abc import Iterable
from typing import Annotated

from tracker.engine.actions.cards import Draw
from tracker.engine.combat import effects
from tracker.engine.combat.attacks import begin_result
from tracker.engine.command import Command, Offer, under_way
from tracker.engine.grammar import After, Attacker, Plus, Target, Word
from tracker.engine.odds.outcomes import harm_of
from tracker.engine.play import Play
from tracker.engine.questions import Hand, Option, Question, Series, Step
from tracker.model.errors import Refusal
from tracker.model.text import match_name, whole_number


class RollTable(Command):
    usage = "table NAME 25 [by 67] [column C] [plus N | minus N]"
    summary = "Roll on any table of the game"
    offers = (
        # Hinted where nothing else leads to some table, so that only this key can roll it.
        Offer(
            "L",
            "Roll on any table, picked from a list",
            hint="table",
            when=under_way,
            takes_prose=True,
            is_hinted=lambda hand: bool(hand.rules.book.loose_tables),
        ),
    )
    odds_title = "One roll on {0.table} for {0.target}"
    table: Annotated[str, Word("the table's name")]
    target: Target
    by: Attacker = None
    column: Annotated[str, After("column", Word("the column"))] = ""
    plus: Plus = 0

    def run(self, play: Play) -> None:
        name = match_name(self.table, "table", play.rules.book.tables)
        cause = begin_result(play, name, self.target, self.by)
        effects.roll_table(play, name, self.target, cause, column=self.column, plus=self.plus)

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        aircraft, book = hand.aircraft, hand.rules.book
        hand.rules.require_target(hand.state, aircraft)
        if not book.tables:
            raise Refusal("This game has no tables. # draws a card.")
        rolls = [cls(name, aircraft.number, hand.attacker) for name in book.tables]
        options = [Option("", roll.table, roll.ask_modifier(), book.table_title(roll.table)) for roll in rolls]
        return Question(f"Roll for {aircraft.title} on which table?", options)

    def ask_modifier(self) -> Question:
        def typed(text: str) -> Step:
            # A bare number is far likelier to be the die, typed ahead.
            if text[:1] not in ("+", "-") or whole_number(text) is None:
                return Series([f"{self} with {text}"]) if text else self
            return self.completing(table=self.table, target=self.target, by=self.by)(
                f"{'plus' if text[0] == '+' else 'minus'} {text[1:]}"
            )

        examples = [("+2 -1", "a modifier"), ("4 3", "a player's dice")]
        return Question(f"{self.table} for {self.target}: Enter rolls, or type", (), typed, examples)

    def trial(self, play: Play) -> set[str]:
        return harm_of(play, self.target, self.run)


class Crit(Command):
    usage = "crit 25 [by 67 | by other]"
    summary = "Roll on the game's critical table"
    offers = (
        Offer(
            "c", "Roll a critical hit or damage result", hint="crit", when=under_way, words="crit, special hit, doubles"
        ),
        Offer("C", "A critical hit with a player's own dice", when=under_way, asks_for_dice=True),
    )
    odds_title = "One critical hit on {0.target}"
    target: Target
    by: Attacker = None

    def run(self, play: Play) -> None:
        name = play.rules.book.critical_table
        (Draw if name in play.rules.book.decks else RollTable)(name, self.target, self.by).run(play)

    def trial(self, play: Play) -> set[str]:
        return harm_of(play, self.target, self.run)

    @classmethod
    def odds_for(cls, hand: Hand) -> Iterable[Command]:
        return [cls(hand.aircraft.number)]
