"""Anti-aircraft fire."""

import re
from functools import partial
from typing import Annotated, Any, Self, cast

from tracker.engine.combat import attacks
from tracker.engine.combat.attacks import cause_of_attack, warn_of_attacker
from tracker.engine.command import Command, Offer, under_way
from tracker.engine.grammar import OTHER, Argument, Flag, Number, Stands, Targets, Words
from tracker.engine.play import Burst, Cause, Play
from tracker.engine.questions import Hand, Question, Step
from tracker.engine.resolve import read_command
from tracker.games.hex.prospects import attack_named, harm_done, try_out
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.model.text import listing
from tracker.rulebook.attacks import FLAK

_TYPED = re.compile(r"([0-9]*) ?(g|group)?(?: ?by? ?([0-9][0-9,-]*|other))? ?(s|straight)?")
"""At the prompt: the total, the whole group, the batteries, and straight and level."""


class _Batteries(Argument):
    """One stand or several. They keep the order that they were typed in, since the first has the credit."""

    role, first_words = "actor", ("by",)

    def read(self, words: Words) -> Stands | None:
        words.take("by")
        if words.take(OTHER):
            return None
        return Stands.read(words, in_order=True)

    def write(self, value: Stands) -> str:
        return f"by {value if value.group else ','.join(map(str, value.numbers))}"


class Flak(Command):
    usage = "flak 25 [12] [by 95[,96]] [straight]"
    summary = "Anti-aircraft fire on an aircraft, a run of stands or a group: at that total, or at the batteries' worth"
    offers = (
        Offer(
            "F",
            "Flak on it, its group or a run of stands",
            hint="flak",
            when=under_way,
            words="anti-aircraft, AA, battery",
        ),
    )
    odds_title, odds_outcomes = "Flak on {0.targets}, {0.source}", ("hit", "critical")
    targets: Targets
    total: Annotated[int, Number("the total", 1, limits.RANGE)] = 0
    by: Annotated[Stands | None, _Batteries()] = None
    straight: Annotated[bool, Flag("straight")] = False

    @classmethod
    def read(cls, words: Words, **known: Any) -> Self:
        flak = super().read(words, **known)
        if not (flak.total or flak.by):
            raise words.refusal("Give the total, or the batteries that fire")
        if flak.total and flak.straight:
            raise words.refusal("A total that you give has 'straight' in it already, so leave out one of them")
        return flak

    @property
    def source(self) -> str:
        return f"total {self.total}" if self.total else f"from {self.by}"

    def run(self, play: Play) -> None:
        attack, (cause, origin) = attack_named(play.rules, FLAK), self.fired(play)
        for number in self.under_fire(play, cause):
            if play.rules.can_be_harmed(play[number]):
                play.say(number, f"is under flak{origin}")
                with play.step(indent=True):
                    attacks.make(play, attack, number, cause)
        warn_of_attacker(play, cause)

    def fired(self, play: Play) -> tuple[Cause, str]:
        """The round with its total, and the words for where that comes from."""
        total, batteries = self.total, self.by.among(play.state) if self.by else []
        for stand in batteries:
            if not stand.sheet.is_ground:
                raise Refusal(f"{stand.number} is an aircraft, and flak is credited only to a ground stand.")
        if self.by and not total:
            batteries = self.by.passing(play, partial(_require_worth, play))
            total = sum(each.rating(FLAK) + self.straight for each in batteries)
        source = f" from {listing(each.number for each in batteries)}" if batteries else ""
        cause = Cause(batteries[0].number if batteries else None, origin=FLAK, burst=Burst(FLAK, "", None, total))
        return cause, f"{source}{', flying straight and level' * self.straight}, total {total}"

    def under_fire(self, play: Play, cause: Cause) -> list[int]:
        def check(aircraft: Aircraft) -> None:
            cause_of_attack(play, cause.by, aircraft.number)
            play.rules.require_aircraft(aircraft)
            play.rules.require_target(play.state, aircraft)

        return [aircraft.number for aircraft in self.targets.passing(play, check)]

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        attack_named(hand.rules, FLAK)
        examples = [("12", "total"), ("12g", "its group"), ("by 95,96", "their worth"), ("s", "straight")]
        return Question(f"Flak on {hand.selection}", (), partial(cls.typed, hand), examples)

    @classmethod
    def typed(cls, hand: Hand, text: str) -> "Flak":
        found, group = _TYPED.fullmatch(text.lower()), hand.selected[0].group
        if not found and " " not in text:
            raise Refusal(f"Give the total of the guns too, like {text} 12.")
        if not found:
            return cast(Flak, read_command(hand.rules, f"flak {text}", hand.state.groups, stop=()).command)
        if found[2] and not group:
            raise Refusal(f"{hand.stands[0]} is in no group. Give the stands first, like 21-26 12.")
        targets = Stands(hand.state.groups[group], group) if found[2] else hand.selection
        by = f"by {found[3]}" if found[3] else ""
        return cls.completing(targets=targets, straight=bool(found[4]))(f"{found[1]} {by}")

    def trial(self, play: Play) -> set[str]:
        before, outcomes, (cause, _) = play.state, set[str](), self.fired(play)
        target, *others = self.under_fire(play, cause)
        if others:
            raise Refusal("Ask about one aircraft: the odds of flak are for each of them.")
        try_out(play, attack_named(play.rules, FLAK), target, cause, outcomes)
        return outcomes | harm_done(before, play, target)


def _require_worth(play: Play, battery: Aircraft) -> None:
    if reason := play.rules.why_not_attacking(play.state, battery):
        raise Refusal(f"{battery.number} cannot fire: {reason}.")
    if battery.rating(FLAK) < 1:
        remedy = f"Give it one with 'rating {battery.number} flak 4', or give the total."
        is_rated = FLAK in play.rules.book.ratings
        raise Refusal(f"{battery.number} has no worth as flak. {remedy if is_rated else 'Give the total.'}")
