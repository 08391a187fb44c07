"""Bombing a ground stand."""

from collections.abc import Iterable
from typing import Annotated

from tracker.engine import conditions
from tracker.engine.combat import damage, effects
from tracker.engine.command import Command, Offer, Order, under_way
from tracker.engine.grammar import Actor, Anyway, Number, Target
from tracker.engine.play import Cause, Play
from tracker.engine.questions import Hand, Option, Question, Step, stand_option
from tracker.engine.rules import Rules
from tracker.games.hex.prospects import harm_done
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import counted, listing, quoted


def _ground_stands(hand: Hand) -> list[Aircraft]:
    return [each for each in hand.state.aircraft.values() if each.sheet.is_ground]


def _can_ever_bomb(hand: Hand) -> bool:
    book = hand.rules.book
    return hand.aircraft.sheet.role == "bomber" and book.bombing_gives in book.conditions and bool(_ground_stands(hand))


class Bomb(Command):
    usage = "bomb 25 91 [4] [anyway]"
    summary = "Drop its bombs on a ground stand: rolled for, or for so many boxes, where 0 is a miss"
    offers = (
        Offer(
            "B",
            "Drop its bombs on a ground stand",
            hint="bomb",
            when=under_way,
            is_hinted=lambda hand: bool(_ground_stands(hand)),
            order=Order("bomb", "Drop its bombs", _can_ever_bomb),
        ),
    )
    handout = "drop your bombs (target)"
    odds_title, odds_outcomes = "The bombs of {0.bomber} on {0.target}", ("hit",)
    bomber: Actor
    target: Target
    boxes: Annotated[int | None, Number("the boxes", 0, limits.BOXES)] = None
    anyway: Anyway = False

    def run(self, play: Play) -> None:
        rules, target = play.rules, play[self.target]
        if rules.book.bombing_gives not in rules.book.conditions:
            raise Refusal("A game keeps the rules that it began with, and this one's have no bombs. A new game's do.")
        if self.boxes is None and not rules.book.bombing_table:
            raise Refusal("This game's rules have no table for bombs, so give the boxes, like 'bomb 25 91 4'.")
        rules.require_aircraft(play[self.bomber])
        if not target.sheet.is_ground:
            raise Refusal(f"{self.target} is an aircraft: bombs fall on a ground stand, like 'add 91 target'.")
        rules.require_in_play(play.state, target)
        reason = _why_not_bombing(rules, play.state, play[self.bomber])
        if not reason and "lost" in target.conditions:
            reason = f"{self.target} is destroyed already"
        if reason:
            play.object_to(f"{self.bomber} cannot bomb: {reason}.", anyway=self.anyway)
        play.say(self.bomber, f"bombs {target.title}" + (" and misses" if self.boxes == 0 else ""))
        conditions.add(play, self.bomber, rules.book.bombing_gives)
        cause = Cause(self.bomber, what="bombs")
        if "lost" in target.conditions:
            return
        if self.boxes is None:
            effects.roll_table(play, rules.book.bombing_table, self.target, cause)
        elif self.boxes:
            play.say(self.target, f"takes {counted(self.boxes, 'hit')} from the bombs of {self.bomber}")
            damage.cross_boxes(play, self.target, self.boxes, cause)

    def trial(self, play: Play) -> set[str]:
        before = play.state
        self.run(play)
        harm = harm_done(before, play, self.target)
        return harm | {"hit"} if harm else harm

    @classmethod
    def odds_for(cls, hand: Hand) -> Iterable[Command]:
        standing = [each for each in _ground_stands(hand) if hand.rules.is_active(hand.state, each)]
        return [cls(hand.aircraft.number, each.number) for each in standing[:1]]

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        bomber, ground = hand.aircraft.number, sorted(_ground_stands(hand), key=lambda each: each.number)
        if not ground:
            raise Refusal("There is no target or battery to bomb: the referee adds them.")
        options = [cls._on(hand, each) for each in ground if hand.rules.is_active(hand.state, each)]
        if not options:
            raise Refusal("There is nothing left to bomb.")

        def typed(text: str) -> Step:
            if " " not in text:
                raise Refusal(f"{bomber} can bomb {listing([each.key for each in options], 'or')}, not {quoted(text)}.")
            return cls.completing(bomber=bomber)(text)

        examples = [(f"{options[0].key} 4", "boxes, with no roll")] if hand.rules.book.bombing_table else []
        return Question(f"{bomber} bombs which stand?", options, typed, examples, lists_stands=True)

    @classmethod
    def _on(cls, hand: Hand, target: Aircraft) -> Option:
        bomber = hand.aircraft.number
        if hand.rules.book.bombing_table:
            return stand_option(target, cls(bomber, target.number), target.name or target.label)
        title, examples = f"Boxes that {bomber}'s bombs cross on {target.title}", [("4", "boxes"), ("0", "a miss")]
        typed, miss = cls.completing(bomber=bomber, target=target.number), cls(bomber, target.number, 0)
        return stand_option(target, Question(title, (), typed, examples, probe=miss), target.name or target.label)


def _why_not_bombing(rules: Rules, state: State, aircraft: Aircraft) -> str:
    if aircraft.sheet.role != "bomber":
        return "it is not a bomber"
    if rules.book.bombing_gives in rules.truths(state, aircraft):
        return "its bombs are gone"
    return "" if rules.is_flying(state, aircraft) else rules.why_not_attacking(state, aircraft)
