"""Bombing a ground stand."""

from collections.abc import Iterable
from typing import Annotated

from tracker.engine import conditions
from tracker.engine.combat import damage, effects
from tracker.engine.command import Command, Offer, Order, under_way
from tracker.engine.grammar import ActorsInOrder, Anyway, Numbers, Stands, Target
from tracker.engine.play import Cause, Play
from tracker.engine.questions import Hand, Option, Question, Step, stand_option
from tracker.engine.rules import Rules
from tracker.games.hex.prospects import harm_done
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import counted, listing, quoted
from tracker.views.card import Card


def _ground_stands(hand: Hand) -> list[Aircraft]:
    return [each for each in hand.state.aircraft.values() if each.sheet.is_ground]


def _can_ever_bomb(hand: Hand) -> bool:
    book = hand.rules.book
    return hand.aircraft.sheet.role == "bomber" and book.bombing_gives in book.conditions and bool(_ground_stands(hand))


def _label(hand: Hand) -> str:
    return f"Drop {'their' if hand.stands[1:] else 'its'} bombs"


class Bomb(Command):
    usage = "bomb 25 91 [4[,0]] [anyway]"
    summary = "One aircraft or several bomb a ground stand: rolled for, or for so many boxes, where 0 is a miss"
    offers = (
        Offer(
            "B",
            "Drop its bombs on a ground stand",
            hint="bomb",
            when=under_way,
            is_hinted=lambda hand: bool(_ground_stands(hand)),
            order=Order("bomb", _label, _can_ever_bomb, takes_several=True),
            words="bombing",
        ),
    )
    handout = "drop your bombs (target)"
    odds_title, odds_outcomes = "The bombs of {0.bombers} on {0.target}", ("hit",)
    bombers: ActorsInOrder
    target: Target
    boxes: Annotated[tuple[int, ...], Numbers("the boxes", 0, limits.BOXES)] = ()
    anyway: Anyway = False

    def run(self, play: Play) -> None:
        rules, target = play.rules, play[self.target]
        if rules.book.bombing_gives not in rules.book.conditions:
            raise Refusal("A game keeps the rules that it began with, and this one's have no bombs. A new game's do.")
        if not (self.boxes or rules.book.bombing_table):
            raise Refusal("This game's rules have no table for bombs, so give the boxes, like 'bomb 25 91 4'.")
        boxes = self.bombers.one_each(play.state, self.boxes, "number of boxes") if self.boxes else {}

        def check(bomber: Aircraft) -> None:
            rules.require_aircraft(bomber)
            if not target.sheet.is_ground:
                raise Refusal(f"{self.target} is an aircraft: bombs fall on a ground stand, like 'add 91 target'.")
            rules.require_in_play(play.state, target)
            reason = why_not_bombing(rules, play.state, bomber)
            if not reason and "lost" in target.conditions:
                reason = f"{self.target} is destroyed already"
            if reason:
                with play.secretly(bomber.number):
                    play.object_to(f"{bomber.number} cannot bomb: {reason}.", anyway=self.anyway)

        for bomber in self.bombers.passing(play, check):
            if play.has(self.target, "lost") and not self.anyway:
                play.say(bomber.number, f"keeps its bombs, as {self.target} is destroyed")
            else:
                self._drop(play, bomber.number, boxes.get(bomber.number))

    def _drop(self, play: Play, bomber: int, boxes: int | None) -> None:
        book, cause = play.rules.book, Cause(bomber, what="bombs")
        play.part = f"{bomber}'s bombs"
        play.say(bomber, f"bombs {play[self.target].title}" + (" and misses" if boxes == 0 else ""))
        conditions.add(play, bomber, book.bombing_gives)
        if play.has(self.target, "lost"):
            return
        if boxes is None:
            with play.step(last=bomber == self.bombers.numbers[-1]):
                effects.roll_table(play, book.bombing_table, self.target, cause)
        elif boxes:
            play.say(self.target, f"takes {counted(boxes, 'hit')} from the bombs of {bomber}")
            damage.cross_boxes(play, self.target, boxes, cause)

    def trial(self, play: Play) -> set[str]:
        before = play.state
        self.run(play)
        harm = harm_done(before, play, self.target)
        return harm | {"hit"} if harm else harm

    @classmethod
    def odds_for(cls, hand: Hand) -> Iterable[Command]:
        standing = [each for each in _ground_stands(hand) if hand.rules.is_active(hand.state, each)]
        return [cls(Stands.of(hand.aircraft.number), each.number) for each in standing[:1]]

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        bomber, ground = hand.as_typed, sorted(_ground_stands(hand), key=lambda each: each.number)
        if not ground:
            raise Refusal("There is no target or battery to bomb: the referee adds them.")
        options = [cls._on(hand, each) for each in ground if hand.rules.is_active(hand.state, each)]
        if not options:
            raise Refusal("There is nothing left to bomb.")

        def typed(text: str) -> Step:
            if " " not in text:
                raise Refusal(f"{bomber} can bomb {listing([each.key for each in options], 'or')}, not {quoted(text)}.")
            return cls.completing(bombers=bomber)(text)

        examples = [(f"{options[0].key} 4", "boxes, with no roll")] if hand.rules.book.bombing_table else []
        return Question(
            f"{bomber} {'bombs' if bomber.is_one else 'bomb'} which stand?", options, typed, examples, lists_stands=True
        )

    @classmethod
    def _on(cls, hand: Hand, target: Aircraft) -> Option:
        bomber, harm = hand.as_typed, f"{Card(hand.rules, hand.state, target).hits_text} boxes"
        if hand.rules.book.bombing_table:
            return stand_option(target, cls(bomber, target.number), harm)
        title, examples = f"Boxes that {bomber}'s bombs cross on {target.title}", [("4", "boxes"), ("0", "a miss")]
        if not bomber.is_one:
            examples = [("4", "boxes for each"), ("4,0,2", "each its own")]
        typed, miss = cls.completing(bombers=bomber, target=target.number), cls(bomber, target.number, (0,))
        return stand_option(target, Question(title, (), typed, examples, probe=miss), harm)


def why_not_bombing(rules: Rules, state: State, aircraft: Aircraft) -> str:
    if aircraft.sheet.role != "bomber":
        return "it is not a bomber"
    if rules.book.bombing_gives in rules.truths(state, aircraft):
        return "its bombs are gone"
    return "" if rules.is_flying(state, aircraft) else rules.why_not_attacking(state, aircraft)
