"""Gunnery and flak."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from attrs import evolve, frozen

from tracker.engine.actions.common import cause_of_attack, object_to, warn_of_attacker
from tracker.engine.combat import attacks, damage
from tracker.engine.command import Command, by_word
from tracker.engine.grammar import (
    Actor,
    After,
    Anyway,
    Argument,
    Attacker,
    Number,
    Plus,
    Target,
    Targets,
    Words,
    match_name,
)
from tracker.engine.play import Burst, Cause, Play
from tracker.engine.rules import Rules
from tracker.model import limits
from tracker.model.dice import Dice, read_dice
from tracker.model.errors import Refusal
from tracker.model.sheet import FRONT, Gun
from tracker.model.state import Aircraft, State
from tracker.model.text import counted, listing, quoted, whole_number
from tracker.rulebook.attack_checks import RESERVED
from tracker.rulebook.attacks import FLAK, Attack
from tracker.views.card import Card


class _Guns(Argument):
    def begins_with(self, word: str) -> bool:
        return word not in RESERVED and whole_number(word) is None

    def read(self, words: Words) -> tuple[str, ...]:
        text = words.word("the guns")
        while text.endswith(",") and words and self.begins_with(words.peek()):
            text += words.word("")
        return tuple(filter(None, text.split(",")))

    def write(self, value: Any) -> str:
        return ",".join(value)


class _Handful(Argument):
    def read(self, words: Words) -> Dice:
        return read_handful(words.word("the dice, like 3d10"))


def read_handful(text: str) -> Dice:
    dice = read_dice(text)
    if dice.in_order:
        raise Refusal("A gun cannot fire a d66: give its dice like 2d6.")
    return dice


@frozen
class Shoot(Command):
    usage = "shoot 67 25 [GUN[,GUN]] [dice 4d10] range 3 [plus N | minus N] [anyway]"
    summary = "Fire a burst from each gun, with all that follows from it"
    uses_a_go = True
    shooter: Actor
    target: Target
    guns: Annotated[tuple[str, ...], _Guns()] = ()
    dice: Annotated[Dice | None, After("dice", _Handful())] = None
    range: Annotated[int, After("range", Number("the range", 1, limits.RANGE))] = 0
    plus: Plus = 0
    anyway: Anyway = False

    @classmethod
    def read(cls, words: Words, **known: Any) -> Self:
        shot = super().read(words, **known)
        if not shot.range:
            raise words.refusal("Give the range")
        return shot

    def run(self, play: Play) -> None:
        for attack, cause in self.bursts(play):
            with play.step(indent=True):
                attacks.make(play, attack, self.target, cause)

    def bursts(self, play: Play) -> Iterator[tuple[Attack, Cause]]:
        """Each gun in turn is spent, for as long as there is something to fire at."""
        rules, shooter = play.rules, play[self.shooter]
        cause_of_attack(play, self.shooter, self.target)
        chosen = self.chosen(rules, shooter)
        objections = [self.objection(rules, play.state, name, gun) for name, gun in chosen.items()]
        for reason in filter(None, objections):
            object_to(play, f"{reason}.", anyway=self.anyway)
        rules.require_target(play.state, play[self.target])
        if not rules.book.attacks and (
            troubles := [each.text for each in Card(rules, play.state, shooter).troubles.values()]
        ):
            remark = f"{listing(troubles)}: this game is older than guns, so allow for that yourself"
            play.say(self.shooter, remark, kind="note")
        for name, gun in chosen.items():
            if not rules.can_be_harmed(play[self.target]):
                play.say(self.shooter, f"holds its {name} gun's fire")
                continue
            play.put(evolve(play[self.shooter], fired={**play[self.shooter].fired, name: play.state.turn}))
            fitted = rules.guns_of(shooter)
            which = f" its {name} gun" if name in fitted and len(fitted) > 1 else ""
            play.say(self.shooter, f"fires{which} at {self.target}, range {self.range}")
            if gun.ammunition in rules.book.counters:
                damage.spend(play, self.shooter, gun.ammunition, 1)
            yield attack_named(rules, gun.attack), self.cause(name, gun)

    def cause(self, name: str, gun: Gun) -> Cause:
        burst = Burst(gun.attack, name, read_dice(gun.dice), self.range, self.plus)
        return Cause(self.shooter, gunfire=True, burst=burst)

    def chosen(self, rules: Rules, shooter: Aircraft) -> dict[str, Gun]:
        """The guns that it names, with the dice that they are to fire."""
        fitted = rules.guns_of(shooter)
        if not any(gun.dice for gun in fitted.values()):
            fitted = {FRONT: Gun()} | fitted
        if not self.guns and FRONT not in fitted:
            raise Refusal(f"Name {self.shooter}'s gun: {listing(fitted, 'or')}.")
        names = [_gun_named(word, fitted) for word in self.guns] or [FRONT]
        if len(set(names)) < len(names):
            raise Refusal("Name each gun once.")
        chosen = {name: evolve(fitted[name], dice=str(self.dice or fitted[name].dice)) for name in names}
        if not all(gun.dice for gun in chosen.values()):
            raise Refusal(f"{self.shooter}'s sheet has no dice for that gun, so give them, like 'dice 3d10'.")
        return chosen

    def objection(self, rules: Rules, state: State, name: str, gun: Gun) -> str:
        """What the rules have against it, which `anyway` overrides."""
        attack, reach = attack_named(rules, gun.attack), rules.reach_of(gun)
        subject = f"{self.shooter}'s {name} gun"
        if reason := rules.why_silent(state, state.aircraft[self.shooter], name):
            return f"{subject} cannot fire: {reason}"
        if reach is not None and self.range > reach:
            return f"{subject} reaches {counted(reach, 'hex', 'hexes')}, not {self.range}"
        if attack.stages[0].needed_at(self.range) is None:
            return f"{subject} cannot hit at range {self.range}"
        return ""


def _gun_named(word: str, guns: dict[str, Gun]) -> str:
    """By its own name, or by the seat of the only man who has just that one."""
    seated = [name for name, gun in guns.items() if gun.seat == word]
    return seated[0] if len(seated) == 1 and word not in guns else match_name(word, "gun", guns)


def attack_named(rules: Rules, name: str) -> Attack:
    attack = rules.attack_named(name)
    if attack is None:
        raise Refusal(f"This game's rules have no attack {quoted(name)}, so enter its results with hits and crit.")
    return attack


def fire_again(play: Play, number: int, cause: Cause) -> None:
    """Blue Sky's "on target"."""
    if cause.burst is None or cause.by is None:
        play.report(number, "the attacker rolls his firing dice again; the damage so far stands")
    else:
        play.report(number, f"{cause.by} rolls that burst again")
        attacks.make(play, attack_named(play.rules, cause.burst.attack), number, cause)


@frozen
class Flak(Command):
    usage = "flak 25 12 [by 95]"
    summary = "Anti-aircraft fire at that total, on an aircraft, a run of stands or a group"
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


COMMANDS = by_word(Shoot, Flak)
