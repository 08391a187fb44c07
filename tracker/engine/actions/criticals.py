"""Rolling on a table: a critical hit, or any other."""

from collections.abc import Iterable
from typing import Annotated

from tracker.engine.combat import effects
from tracker.engine.combat.attacks import cause_of_attack, warn_of_attacker
from tracker.engine.command import DETAIL, Command, Offer, under_way
from tracker.engine.grammar import After, Attacker, Plus, Target, Word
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

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        aircraft, book = hand.aircraft, hand.rules.book
        hand.rules.require_target(hand.state, aircraft)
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
        rules, before = play.rules, play.state
        self.run(play)
        old, new = before.aircraft[self.target], play[self.target]
        if old is new:
            return {f"{DETAIL}no harm"}
        flags = set(rules.flags(play.state, new)) - set(rules.flags(before, old))
        stored = (name for name in new.conditions.keys() - old.conditions.keys() if name not in flags)
        details = {rules.book.conditions[name].text or name: True for name in stored} | {
            "boxes crossed": new.hits > old.hits,
            "an engine out": new.engines_out != old.engines_out,
            "a crewman hit": new.crew != old.crew,
            **{f"{name} mark": count > old.marks.get(name, 0) for name, count in new.marks.items()},
            **{f"{name} hit": hits > old.part_hits.get(name, 0) for name, hits in new.part_hits.items()},
            **{f"{name} spent": spent > old.spent.get(name, 0) for name, spent in new.spent.items()},
            "a pinned result": new.pinned != old.pinned,
        }
        return flags | {DETAIL + text for text, happened in details.items() if happened}


class Crit(Command):
    usage = "crit 25 [by 67 | by other]"
    summary = "Roll on the game's critical table"
    offers = (
        Offer("c", "Roll a critical hit or damage result", hint="crit", when=under_way),
        Offer("C", "A critical hit with a player's own dice", when=under_way, asks_for_dice=True),
    )
    odds_title = "One critical hit on {0.target}"
    target: Target
    by: Attacker = None

    def run(self, play: Play) -> None:
        RollTable(play.rules.book.critical_table, self.target, self.by).run(play)

    def trial(self, play: Play) -> set[str]:
        return RollTable(play.rules.book.critical_table, self.target, self.by).trial(play)

    @classmethod
    def odds_for(cls, hand: Hand) -> Iterable[Command]:
        return [cls(hand.aircraft.number)]
