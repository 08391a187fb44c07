"""A burst of gunfire."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, Self

from attrs import evolve

from tracker.engine.combat import aiming, attacks, damage
from tracker.engine.combat.attacks import cause_of_attack
from tracker.engine.command import Command, Offer, Order, under_way
from tracker.engine.dice import rolls
from tracker.engine.grammar import Actor, After, Anyway, Number, Plus, ReadBy, Target, Words, gun_letters, guns_typed
from tracker.engine.play import Burst, Cause, Play
from tracker.engine.questions import Hand, LazyOptions, Option, Question, Step, stand_option
from tracker.engine.rules import Rules
from tracker.games.hex.prospects import Prospect, attack_named, harm_done, prospect, try_out
from tracker.model import limits
from tracker.model.dice import Dice, read_dice
from tracker.model.errors import Refusal
from tracker.model.state import FRONT, Aircraft, Gun, State
from tracker.model.text import counted, listing, match_name, quoted, sentence_case, whole_number
from tracker.rulebook.attacks import RESERVED, Attack
from tracker.views.card import Card

_MOST_DICE_WALKED = 7
_MOST_RANGES = 20
_SHORTHAND = re.compile(
    r"(?P<dice>[0-9]*d[0-9]+)|(?P<number>[0-9]+)|(?P<plus>[+-][0-9]*)|(?P<anyway>!|anyway)"
    r"|(?P<guns>[^\W\d_]+(?:-[^\W\d_]+)*)|(?P<other>[^\s,])"
)


def _may_be_a_gun(word: str) -> bool:
    return word not in RESERVED and whole_number(word) is None


def _read_guns(words: Words) -> tuple[str, ...]:
    text = words.word("the guns")
    while text.endswith(",") and words and _may_be_a_gun(words.peek()):
        text += words.word("")
    return tuple(filter(None, text.split(",")))


def read_handful(text: str) -> Dice:
    dice = read_dice(text)
    if dice.in_order:
        raise Refusal("A gun cannot fire a d66: give its dice like 2d6.")
    return dice


class Shoot(Command):
    usage = "shoot 67 25 [GUN[,GUN]] [dice 4d10] range 3 [plus N | minus N] [anyway]"
    summary = "Fire a burst from each gun, with all that follows from it"
    offers = (
        Offer(
            "g",
            "Shoot: the target, the range, and a bomber's gun",
            hint="shoot",
            when=under_way,
            order=Order("shoot", "Shoot", lambda hand: bool(hand.rules.guns_of(hand.aircraft))),
        ),
    )
    handout = "shoot (guns, target, range)"
    odds_title, odds_outcomes = "A burst from {0.shooter} at {0.target}, range {0.range}", ("hit", "critical")
    uses_a_go = True
    shooter: Actor
    target: Target
    guns: Annotated[tuple[str, ...], ReadBy(_read_guns, ",".join, _may_be_a_gun)] = ()
    dice: Annotated[Dice | None, After("dice", ReadBy(lambda words: read_handful(words.word("the dice"))))] = None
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
            play.object_to(f"{reason}.", anyway=self.anyway)
        rules.require_target(play.state, play[self.target])
        attacks.doubt_friendly_fire(play, self.shooter, self.target)
        if not rules.book.attacks and (troubles := Card(rules, play.state, shooter).troubles):
            said = listing(each.text for each in troubles.values())
            remark = f"{said}: this game is older than guns, so allow for that yourself"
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
        chosen = {name: self.with_its_dice(fitted[name]) for name in names}
        if not all(gun.dice for gun in chosen.values()):
            raise Refusal(f"{self.shooter}'s sheet has no dice for that gun, so give them, like 'dice 3d10'.")
        return chosen

    def with_its_dice(self, gun: Gun) -> Gun:
        return evolve(gun, dice=str(self.dice)) if self.dice else gun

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

    def prospect(self, hand: Hand, name: str) -> Prospect:
        """Of one of its guns."""
        gun = self.with_its_dice(hand.rules.guns_of(hand.aircraft)[name])
        return prospect(hand.rules, hand.state, self.target, self.cause(name, gun))

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        """Which guns, at whom, and how far."""
        stand, guns = hand.aircraft, hand.rules.guns_of(hand.aircraft)
        if stand.sheet.is_ground and not guns:
            raise Refusal(f"{stand.number} has no guns to aim. Flak begins with its target: 25F12 by {stand.number}⏎.")
        if not (guns or hand.is_referee):
            raise Refusal(f"{stand.number} has no guns on its sheet.")
        first = _at_whom(hand, cls(stand.number, 0, tuple(guns))) if len(guns) == 1 else _which_guns(hand)
        letters = [("a-z", "guns")] if len(guns) > 1 else []
        examples = [("25 3⏎", "target range"), *letters, ("+1", "modifier"), ("4d10", "dice"), ("!", "anyway")]
        typed = partial(_shorthand_shot, hand)
        return first.replace(shorthand=f"{stand.number} fires at", typed=typed, examples=examples)

    def trial(self, play: Play) -> set[str]:
        before, outcomes = play.state, set[str]()
        for at, (attack, cause) in enumerate(self.bursts(play), 1):
            try_out(play, attack, self.target, cause, outcomes, len(self.guns) - at)
        return outcomes | harm_done(before, play, self.target)

    def odds_by_formula(self, play: Play) -> dict[str, Fraction] | None:
        """For one big gun, whose hits and critical hits all come of one handful."""
        (attack, cause), *others = self.bursts(play)
        assert cause.burst is not None
        (first, *rest), (tries, dice) = attack.stages, attack.tries(cause.burst.dice)
        is_plain = not any(stage.again or stage.triggers or stage.critical for stage in rest)
        if others or tries <= _MOST_DICE_WALKED or not is_plain or rolls.lasting_on(play, self.shooter):
            return None
        chances = aiming.chances(aiming.aim(play, attack, first, dice, self.target, cause), tries)
        return chances and {"hit": chances[0], "critical": chances[1]}

    @classmethod
    def odds_for(cls, hand: Hand) -> Iterator[list[str]]:
        """A table by range for each gun that can fire. Guns with the same chances share one."""
        shooter, tables = hand.aircraft, dict[tuple[str, ...], list[str]]()
        for target in _targets(hand, friends=False)[:1]:
            for name in hand.rules.guns_of(shooter):
                if not hand.rules.why_silent(hand.state, shooter, name) and (
                    rows := cls(shooter.number, target.number).by_range(hand, name, 10)
                ):
                    lines = (f"  {label:<5}" + "".join(f"{cell:>7}" for cell in row) for label, *row in rows)
                    tables.setdefault(tuple(lines), []).append(name)
            for table, names in tables.items():
                yield [f"A burst from {shooter.number}'s {listing(names, 'or')} gun at {target.title}", *table]

    def by_range(self, hand: Hand, name: str, most: int) -> list[list[str]]:
        """Rows of what one gun needs at each range, and of its chances, each after its label."""
        gun = hand.rules.guns_of(hand.aircraft).get(name)
        if gun is None or not (self.dice or gun.dice) or hand.rules.attack_named(gun.attack) is None:
            return []
        reach = hand.rules.reach_of(self.with_its_dice(gun)) or most
        columns = [(str(at), *self.replace(range=at).prospect(hand, name)) for at in range(1, min(reach, most) + 1)]
        return [
            [cell if len(cell) < 7 else "-" for cell in row]
            for row in zip(("range", "needs", "hit", "crit"), *columns, strict=True)
        ]


def _which_guns(hand: Hand, chosen: tuple[str, ...] | None = None) -> Question:
    """One gun takes one answer. Several are `chosen` one by one."""
    number, guns = hand.aircraft.number, Card(hand.rules, hand.state, hand.aircraft).guns
    keys, shot = gun_letters([gun.name for gun in guns]), Shoot(number, 0, chosen or ())

    def options() -> list[Option]:
        listed = [Option("=", f"Fire the {listing(chosen)}", _at_whom(hand, shot), recap="")] if chosen else []
        for gun in (each for each in guns if each.name not in shot.guns):
            more = (*shot.guns, gun.name)
            then = _at_whom(hand, shot.replace(guns=more)) if chosen is None else _which_guns(hand, more)
            why_not = gun.why_not and f"{number}'s {gun.name} gun cannot fire: {gun.why_not}."
            listed.append(Option(keys[gun.name], sentence_case(gun.name), then, gun.figures, why_not))
        if chosen is None and sum(gun.can_fire for gun in guns) > 1:
            listed.append(Option("+", "Several guns", _which_guns(hand, ()), "at one target", recap=""))
        return listed

    # Without a probe, every order of every set of guns would be tried before a dead end was known.
    ready = shot.guns or tuple(gun.name for gun in guns if gun.can_fire)[:1]
    probe = None if chosen is None else _at_whom(hand, shot.replace(guns=ready))
    return Question(f"{number} fires which gun{' as well' if chosen else ''}?", LazyOptions(options), probe=probe)


def _targets(hand: Hand, *, friends: bool) -> list[Aircraft]:
    shooter = hand.aircraft
    others = (each for each in hand.state.roster if each is not shooter and hand.rules.is_active(hand.state, each))
    return [each for each in others if friends == bool(shooter.side and each.side == shooter.side)]


def _at_whom(hand: Hand, shot: Shoot, *, friends: bool = False) -> Question:
    targets = _targets(hand, friends=friends)

    def options() -> list[Option]:
        listed = [_target_option(hand, shot.replace(target=each.number), each) for each in targets]
        if not friends and _targets(hand, friends=True):
            listed.append(Option("own", "Its own side", _at_whom(hand, shot, friends=True), recap=""))
        return listed or [Option("", "Nobody", shot, why_not="There is nothing to shoot at.")]

    probe = next((shot.replace(target=each.number, range=1) for each in targets), None)
    title = f"{shot.shooter}'s {listing(shot.guns)} {'guns fire' if shot.guns[1:] else 'gun fires'} at"
    return Question(title, LazyOptions(options), probe=probe, lists_stands=True)


def _target_option(hand: Hand, shot: Shoot, target: Aircraft) -> Option:
    """Choosing the target leads to the question of its range."""

    def options() -> list[Option]:
        reaches = [hand.rules.reach_of(gun) or _MOST_RANGES for gun in shot.chosen(hand.rules, hand.aircraft).values()]
        shots = [shot.replace(range=distance) for distance in range(1, min(*reaches, _MOST_RANGES) + 1)]
        return [
            Option(str(each.range), counted(each.range, "hex", "hexes"), each, _needs(hand, each)) for each in shots
        ]

    how_far = Question(f"Range from {shot.shooter} to {shot.target}", LazyOptions(options), probe=shot.replace(range=1))
    return stand_option(target, how_far, f"{Card(hand.rules, hand.state, target).hits_text} boxes")


def _needs(hand: Hand, shot: Shoot) -> str:
    return f"needs {shot.prospect(hand, shot.guns[0])}" if len(shot.guns) == 1 else ""


def read_shorthand(hand: Hand, text: str) -> tuple[Shoot, list[str]]:
    """As much of a line like "25 3t +1 4d10!" as there is so far, and its target and range as they were typed."""
    shot, numbers = Shoot(hand.aircraft.number, 0), list[str]()
    for found in _SHORTHAND.finditer(text.lower()):
        kind, part = found.lastgroup, found[0]
        if kind == "number" and len(numbers) < 2:
            numbers.append(part)
        elif kind == "guns":
            shot = shot.replace(guns=(*shot.guns, *guns_typed(part, hand.rules.guns_of(hand.aircraft))))
        elif kind == "dice" and not shot.dice:
            shot = shot.replace(dice=read_handful(part))
        elif kind == "plus" and not shot.plus and len(numbers) == 2:
            plus = Words(part[1:], "25 3 +1").number("the modifier", 0, limits.MODIFIER)
            shot = shot.replace(plus=-plus if part[0] == "-" else plus)
        elif kind == "anyway":
            shot = shot.replace(anyway=True)
        else:
            raise Refusal(f"{quoted(text)} is not a target and a range, like 25 3, or 25 3 +1 with a modifier.")
    return shot, numbers


def _shorthand_shot(hand: Hand, text: str) -> Shoot:
    (shot, numbers), guns = read_shorthand(hand, text), hand.rules.guns_of(hand.aircraft)
    if len(numbers) != 2:
        raise Refusal("Give the target and then the range, like 25 3.")
    words = Words(" ".join(numbers), Shoot.usage)
    shot = shot.replace(target=words.stand(), range=words.number("the range", 1, limits.RANGE))
    if not shot.guns and FRONT not in guns and any(gun.dice for gun in guns.values()):
        ready = [name for name in guns if not hand.rules.why_silent(hand.state, hand.aircraft, name)]
        choices = ", ".join(f"{gun_letters(guns)[name]} {name}" for name in ready or guns)
        raise Refusal(f"Add the letter of {shot.shooter}'s gun: {choices}.")
    return shot


def _gun_named(word: str, guns: dict[str, Gun]) -> str:
    """By its own name, or by the seat of the only man who has just that one."""
    seated = [name for name, gun in guns.items() if gun.seat == word]
    return seated[0] if len(seated) == 1 and word not in guns else match_name(word, "gun", guns)


def fire_again(play: Play, number: int, cause: Cause) -> None:
    """Blue Sky's "on target"."""
    if cause.burst is None or cause.by is None:
        play.report(number, "the attacker rolls his firing dice again; the damage so far stands")
    else:
        play.report(number, f"{cause.by} rolls that burst again")
        attacks.make(play, attack_named(play.rules, cause.burst.attack), number, cause)
