"""Anti-aircraft fire."""

import re
from functools import partial
from typing import Annotated, cast

from tracker.engine.combat import attacks
from tracker.engine.combat.attacks import cause_of_attack, warn_of_attacker
from tracker.engine.command import Command, Offer, under_way
from tracker.engine.grammar import Attacker, Number, Stands, Targets
from tracker.engine.play import Burst, Cause, Play
from tracker.engine.questions import Hand, Question, Step
from tracker.engine.resolve import read_command
from tracker.games.hex.prospects import attack_named, harm_done, try_out
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.rulebook.attacks import FLAK


class Flak(Command):
    usage = "flak 25 12 [by 95]"
    summary = "Anti-aircraft fire at that total, on an aircraft, a run of stands or a group"
    offers = (Offer("F", "Flak on it, its group or a run of stands", hint="flak", when=under_way),)
    odds_title, odds_outcomes = "Flak on {0.targets}, total {0.total}", ("hit", "critical")
    targets: Targets
    total: Annotated[int, Number("the total", 1, limits.RANGE)]
    by: Attacker = None

    def run(self, play: Play) -> None:
        attack = attack_named(play.rules, FLAK)
        for number in self.under_fire(play):
            if play.rules.can_be_harmed(play[number]):
                source = f" from {self.by}" if isinstance(self.by, int) else ""
                play.say(number, f"is under flak{source}, total {self.total}")
                with play.step(indent=True):
                    attacks.make(play, attack, number, self.cause)
        warn_of_attacker(play, self.cause)

    @property
    def cause(self) -> Cause:
        by = self.by if isinstance(self.by, int) else None
        return Cause(by, origin=FLAK, burst=Burst(FLAK, "", None, self.total))

    def under_fire(self, play: Play) -> list[int]:
        if isinstance(self.by, int) and not play[self.by].sheet.is_ground:
            raise Refusal(f"{self.by} is an aircraft, and flak is credited only to a ground stand.")

        def check(aircraft: Aircraft) -> None:
            cause_of_attack(play, self.by, aircraft.number)
            play.rules.require_aircraft(aircraft)
            play.rules.require_target(play.state, aircraft)

        return [aircraft.number for aircraft in self.targets.passing(play, check)]

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        attack_named(hand.rules, FLAK)
        examples = [("12", "total"), ("12g", "its whole group"), ("21-26 12", "those"), ("by 95", "a battery")]
        return Question(f"Flak on {hand.selection}", (), partial(cls.typed, hand), examples)

    @classmethod
    def typed(cls, hand: Hand, text: str) -> "Flak":
        found, group = re.fullmatch(r"([0-9]*) ?(g|group)?( ?by.*)?", text.lower()), hand.selected[0].group
        if not found and " " not in text:
            raise Refusal(f"Give the total of the guns too, like {text} 12.")
        if not found:
            return cast(Flak, read_command(hand.rules, f"flak {text}", hand.state.groups, stop=()).command)
        if found[2] and not group:
            raise Refusal(f"{hand.stands[0]} is in no group. Give the stands first, like 21-26 12.")
        targets = Stands(hand.state.groups[group], group) if found[2] else hand.selection
        return cls.completing(targets=targets)(f"{found[1]} {found[3] or ''}")

    def trial(self, play: Play) -> set[str]:
        before, outcomes, (target, *others) = play.state, set[str](), self.under_fire(play)
        if others:
            raise Refusal("Ask about one aircraft: the odds of flak are for each of them.")
        try_out(play, attack_named(play.rules, FLAK), target, self.cause, outcomes)
        return outcomes | harm_done(before, play, target)
