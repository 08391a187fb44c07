"""Correcting an aircraft's marks, conditions, named parts and counters."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from attrs import evolve

from tracker.engine import conditions
from tracker.engine.combat import counters, damage
from tracker.engine.command import CORRECTED, Command, Offer, Section
from tracker.engine.grammar import Number, Target, Word
from tracker.engine.play import Play
from tracker.engine.questions import Hand, Option, Question, Step
from tracker.engine.rules import Rules
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.model.text import counted, match_name, squashed
from tracker.rulebook.tables import PINS


def markable(rules: Rules) -> list[str]:
    book = rules.book
    return [*book.marks, *(name for name, rule in book.conditions.items() if rule.by_hand)]


class MarkAs(Command):
    usage = "mark 25 NAME"
    summary = "One more of a mark, or a condition such as burning"
    offers: ClassVar[Sequence[Offer]] = (
        Offer(
            "k",
            "Mark or clear a condition, such as lost, or a pinned result",
            hint="marks",
            section=Section.CORRECT,
            takes_prose=True,
            words="shot down, destroyed, status, bail out, parachute, collision, ram, gun jam, ammo",
        ),
    )
    is_bookkeeping = tells_damage = True
    target: Target
    name: Annotated[str, Word("the mark or condition")]

    def run(self, play: Play) -> None:
        name = match_name(self.name, "mark or condition", markable(play.rules))
        with play.concerning(self.target, name, CORRECTED):
            play.say(self.target, f"is marked {name}")
            conditions.add(play, self.target, name)

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        """Whatever can be cleared, and then whatever can be marked."""
        aircraft, book = hand.aircraft, hand.rules.book

        def option(kind: type[Clear | MarkAs], name: str) -> Option:
            detail = f"{aircraft.marks.get(name, 0)} so far" if name in book.marks else book.conditions[name].text
            detail = "secret" if name in aircraft.hidden else detail * (squashed(detail) != squashed(name))
            return Option("", f"{kind.word()} {name}", kind(aircraft.number, name), detail)

        pins = enumerate(aircraft.pinned, 1)
        options = [Option("", "clear pinned", Clear(aircraft.number, "pin", at), text) for at, text in pins]
        options += [option(Clear, name) for name in (*aircraft.conditions, *aircraft.marks)]
        options += [option(cls, name) for name in markable(hand.rules) if name not in aircraft.conditions]
        return Question(f"{aircraft.title}: marks and conditions", options)


class Clear(Command):
    usage = "clear 25 NAME"
    summary = "One fewer of a mark, or end a condition; 'clear 25 pin [N]' unpins results"
    is_bookkeeping = tells_damage = True
    target: Target
    name: Annotated[str, Word("the mark or condition")]
    pin: Annotated[int, Number("the pinned result", 1, limits.PINS)] = 0

    def run(self, play: Play) -> None:
        aircraft, known = play[self.target], markable(play.rules)
        if self.name.lower() in {"pin", "pins", "pinned", "note", "notes"}.difference(known):
            with play.concerning(self.target, PINS, CORRECTED):
                self._unpin(play, aircraft)
            return
        name = match_name(self.name, "mark or condition", [*known, *aircraft.conditions])
        if self.pin:
            raise Refusal(f"'{self.pin}' is not understood here: marks are cleared one at a time.")
        if name not in aircraft.conditions and name not in aircraft.marks:
            if play.has(aircraft.number, name):
                reason = f"{aircraft.number}'s '{name}' follows from its crew, engines or marks: correct those."
                raise play.refusal_about(self.target, name, reason)
            raise play.refusal_about(self.target, name, f"{aircraft.number} has no '{name}' to clear.")
        with play.concerning(self.target, name, CORRECTED):
            play.say(aircraft.number, CORRECTED)
            conditions.clear(play, aircraft.number, name)
            if not play.entries[0].results:
                play.report(aircraft.number, f"{name} cleared")

    def _unpin(self, play: Play, aircraft: Aircraft) -> None:
        pinned, at = aircraft.pinned, self.pin
        if not pinned:
            raise play.refusal_about(self.target, PINS, f"Nothing is pinned on {aircraft.number}.")
        if at > len(pinned):
            reason = f"{aircraft.number} has only {counted(len(pinned), 'pinned result')}."
            raise play.refusal_about(self.target, PINS, reason)
        play.put(evolve(aircraft, pinned=pinned[: at - 1] + pinned[at:] if at else ()))
        play.say(aircraft.number, f"is cleared of {pinned[at - 1] if at else counted(len(pinned), 'pinned result')}")


class SetPart(Command):
    usage = "part 25 NAME 2"
    summary = "Correct the boxes crossed on a named part"
    offers = (
        Offer(
            "K",
            "Correct a named part or a counter",
            section=Section.CORRECT,
            when=lambda hand: bool(hand.rules.book.parts or hand.rules.book.counters),
            takes_prose=True,
        ),
    )
    is_bookkeeping = tells_damage = True
    target: Target
    name: Annotated[str, Word("the part")]
    hits: Annotated[int, Number("the boxes crossed", 0, limits.BOXES)]

    def run(self, play: Play) -> None:
        name = _fitted(self.name, "part", play.rules.book.parts_of(play[self.target]), self.hits)
        with play.concerning(self.target, name, CORRECTED):
            play.say(self.target, CORRECTED)
            damage.set_part(play, self.target, name, self.hits)

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        """Of a part or of a counter."""
        aircraft, book, options = hand.aircraft, hand.rules.book, list[Option]()

        def offer(kind: type[Command], name: str, label: str, asked: str, now: int, detail: str) -> None:
            typed = kind.completing(target=aircraft.number, name=name)
            suggestion, detail = ("", "secret") if name in aircraft.hidden else (str(now), detail)
            question = Question(f"{aircraft.number} {label}: {asked}", (), typed, (), suggestion)
            options.append(Option("", label, question, detail))

        for name, boxes in book.parts_of(aircraft).items():
            part, hits = book.parts[name], min(aircraft.part_hits.get(name, 0), boxes)
            offer(cls, name, part.wording(name), f"boxes crossed, of {boxes}", hits, part.hits_text(name, hits, boxes))
        for name, full in book.counters_of(aircraft).items():
            counter, left = book.counters[name], hand.rules.counter_left(hand.state, aircraft, name)
            detail = counter.left_text(name, left, full)
            offer(SetCounter, name, counter.wording(name), f"how many left, of {full}", left, detail)
        if not options:
            raise Refusal(f"{aircraft.number} has no named parts or counters.")
        return Question(f"{aircraft.title}: correct which?", options)


class SetCounter(Command):
    usage = "counter 25 NAME 3"
    summary = "Correct how much is left of a counter"
    is_bookkeeping = tells_damage = True
    target: Target
    name: Annotated[str, Word("the counter")]
    left: Annotated[int, Number("the number left", 0, limits.BOXES)]

    def run(self, play: Play) -> None:
        name = _fitted(self.name, "counter", play.rules.book.counters_of(play[self.target]), self.left)
        with play.concerning(self.target, name, CORRECTED):
            play.say(self.target, CORRECTED)
            counters.set_counter(play, self.target, name, self.left)


def _fitted(word: str, kind: str, boxes: dict[str, int], wanted: int) -> str:
    name = match_name(word, kind, boxes)
    if wanted > boxes[name]:
        raise Refusal(f"Its {name} has only {counted(boxes[name], 'box', 'boxes')}.")
    return name
