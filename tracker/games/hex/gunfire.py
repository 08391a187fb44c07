"""Gunfire: a burst from each gun of one aircraft, or a volley from several."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, Self

from attrs import evolve

from tracker.engine.combat import aiming, attacks, counters
from tracker.engine.combat.attacks import cause_of_attack
from tracker.engine.command import Command
from tracker.engine.dice import rolls
from tracker.engine.grammar import (
    ActorsInOrder,
    After,
    Anyway,
    Numbers,
    Plus,
    ReadBy,
    Target,
    Words,
    said_of,
    say_left_out,
)
from tracker.engine.odds.outcomes import harm_since
from tracker.engine.play import Burst, Cause, Play, Severity
from tracker.engine.questions import Hand
from tracker.engine.rules import Rules
from tracker.games.hex.prospects import Prospect, attack_named, first_aims, harm_done, prospect, try_out
from tracker.games.hex.shot_line import read_handful
from tracker.model import limits
from tracker.model.copies import copy_with
from tracker.model.dice import Dice, read_dice
from tracker.model.errors import Refusal
from tracker.model.state import FRONT, Aircraft, Gun
from tracker.model.text import counted, listing, match_name, whole_number
from tracker.rulebook.attacks import RESERVED, Attack
from tracker.views.card import Card

_MOST_DICE_WALKED = 7
RANGES = Numbers("the range", 1, limits.RANGE)


def _may_be_a_gun(word: str) -> bool:
    return word not in RESERVED and whole_number(word) is None


def guns_of_all(rules: Rules, shooters: Iterable[Aircraft]) -> dict[str, Gun]:
    """Of several guns with one name, the first."""
    guns: dict[str, Gun] = {}
    for shooter in shooters:
        guns = {**guns, **rules.guns_of(shooter), **guns}
    return guns


class _Aimed(NamedTuple):
    """One gun of one aircraft, with the dice that it is to fire."""

    shooter: int
    name: str
    gun: Gun
    range: int


class Gunfire(Command):
    """What the command does. `Shoot` adds the ways of entering it."""

    usage = "shoot 67 25 [GUN[,GUN]] [dice 4d10] range 3[,4] [plus N | minus N] [anyway]"
    summary = "Fire a burst from each gun of one aircraft or several, with all that follows from it"
    handout = "shoot (guns, target, range)"
    odds_title, odds_outcomes = "A burst from {0.shooters} at {0.target}, range {0.range_text}", ("hit", "critical")
    uses_a_go = True
    shooters: ActorsInOrder
    target: Target
    guns: Annotated[
        tuple[str, ...], ReadBy(lambda words: words.listed("the guns", _may_be_a_gun), ",".join, _may_be_a_gun)
    ] = ()
    dice: Annotated[Dice | None, After("dice", ReadBy(lambda words: read_handful(words.word("the dice"))))] = None
    ranges: Annotated[tuple[int, ...], After("range", RANGES)] = ()
    plus: Plus = 0
    anyway: Anyway = False

    @classmethod
    def read(cls, words: Words, **known: Any) -> Self:
        shot = super().read(words, **known)
        if not shot.ranges:
            raise words.refusal("Give the range")
        return shot

    @property
    def range_text(self) -> str:
        return RANGES.write(self.ranges)

    @property
    def spends(self) -> set[tuple[int, str]]:
        return {(number, gun) for number in self.shooters.numbers for gun in self.guns or (FRONT,)}

    def run(self, play: Play) -> None:
        for attack, cause, _ in self.bursts(play):
            with play.step(indent=True):
                attacks.make(play, attack, self.target, cause)

    def bursts(self, play: Play) -> Iterator[tuple[Attack, Cause, int]]:
        """Each gun in turn is spent, for as long as there is something to fire at. With each, how many are to come."""
        rules, volley = play.rules, self._volley(play)
        for at, aimed in enumerate(volley, 1):
            number, name, gun, distance = aimed
            if not rules.can_be_harmed(play[self.target]):
                play.say(number, f"holds its {name} gun's fire, as {self.target} is lost")
                continue
            # A stray burst from an earlier aircraft may have silenced it.
            if number != volley[0].shooter and not self.anyway and (reason := _objection(play, aimed)):
                say_left_out(play, number, reason)
                continue
            play.part = f"{number}'s {name} gun"
            shooter = play[number]
            play.put(copy_with(shooter, fired={**shooter.fired, name: play.state.turn}))
            fitted = rules.book.guns_of(shooter)
            gunner = "".join([f" ({man.name})" for man in shooter.crew if man.name and man.seat == gun.seat])
            which = f" its {name} gun" if name in fitted and (len(fitted) > 1 or gunner) else ""
            play.say(number, f"fires{which}{gunner} at {self.target}, range {distance}")
            if gun.ammunition in rules.book.counters:
                with play.concerning(number, gun.ammunition):
                    counters.spend(play, number, gun.ammunition, 1)
            yield attack_named(rules, gun.attack), self._cause(aimed), len(volley) - at

    def _volley(self, play: Play) -> list[_Aimed]:
        """The guns that fire, in order. Whatever speaks against any of them is said before the first die."""
        rules = play.rules
        volley: list[_Aimed] = []
        ranges = self.shooters.one_each(play.state, self.ranges, "range")
        names = self._names(rules, self.shooters.among(play.state))

        def load(shooter: Aircraft) -> None:
            volley.extend(self._guns_that_fire(play, shooter, names, ranges[shooter.number]))

        shooters = self.shooters.passing(play, load)
        rules.require_target(play.state, play[self.target])
        for shooter in shooters:
            attacks.doubt_friendly_fire(play, shooter.number, self.target)
            _doubt_height(play, shooter, play[self.target], ranges[shooter.number])
            if not rules.book.attacks and (troubles := Card(rules, play.state, shooter).troubles):
                said = listing(each.text for each in troubles.values())
                remark = f"{said}: this game is older than guns, so allow for that yourself"
                play.say(shooter.number, remark, kind="note")
        return volley

    def _names(self, rules: Rules, shooters: Sequence[Aircraft]) -> list[str]:
        fitted = or_a_front_gun(rules, guns_of_all(rules, shooters))
        if not self.guns and FRONT not in fitted:
            raise Refusal(f"Name {self.shooters}'s gun: {listing(fitted, 'or')}.")
        names = [_gun_named(word, fitted) for word in self.guns] or [FRONT]
        if len(set(names)) < len(names):
            raise Refusal("Name each gun once.")
        return names

    def _guns_that_fire(self, play: Play, shooter: Aircraft, names: list[str], distance: int) -> list[_Aimed]:
        """One aircraft must be able to fire them all. In a volley it fires those that it can."""
        number, fitted = shooter.number, or_a_front_gun(play.rules, play.rules.guns_of(shooter))
        cause_of_attack(play, number, self.target)
        chosen = [_Aimed(number, name, self.with_its_dice(fitted[name]), distance) for name in names if name in fitted]
        if not chosen:
            raise Refusal(f"{number} has no {listing(names, 'or')} gun.")
        if not all(play.rules.dice_text(each.gun) for each in chosen):
            lack = f"{number}'s sheet has no dice for that gun"
            raise Refusal(f"{lack}, so give them, like 'dice 3d10'.", plain=f"{lack}.")
        if not (self.shooters.is_one or play.rules.is_active(play.state, shooter)):
            raise Refusal(f"{number} cannot fire: {play.rules.why_not_attacking(play.state, shooter)}.")
        objections = {each.name: reason for each in chosen if (reason := _objection(play, each))}
        if not objections:
            return chosen
        with play.secretly(number):
            if self.shooters.is_one or self.anyway or len(objections) == len(chosen):
                for reason in objections.values():
                    play.object_to(f"{reason}.", anyway=self.anyway)
                return chosen
            for reason in objections.values():
                play.say(number, f"is a gun short: {said_of(number, reason)}")
        return [each for each in chosen if each.name not in objections]

    def _cause(self, aimed: _Aimed) -> Cause:
        dice = read_dice(aimed.gun.dice_at(aimed.range)) if aimed.gun.dice else None
        burst = Burst(aimed.gun.attack, aimed.name, dice, aimed.range, self.plus)
        return Cause(aimed.shooter, gunfire=True, burst=burst)

    def with_its_dice(self, gun: Gun) -> Gun:
        return evolve(gun, dice=str(self.dice)) if self.dice else gun

    def prospect(self, hand: Hand, name: str) -> Prospect:
        """Of the first aircraft that has that gun, at the first range."""
        shooter = next(each for each in hand.selected if name in hand.rules.guns_of(each))
        aimed = _Aimed(shooter.number, name, self.with_its_dice(hand.rules.guns_of(shooter)[name]), self.ranges[0])
        return prospect(hand.rules, hand.state, self.target, self._cause(aimed))

    def trial(self, play: Play) -> set[str]:
        before, outcomes, is_only_draws = play.state, set[str](), True
        for attack, cause, to_come in self.bursts(play):
            try_out(play, attack, self.target, cause, outcomes, to_come)
            is_only_draws = is_only_draws and attack.is_only_draws
        # Only then has all the harm been played out.
        return outcomes | (harm_since if is_only_draws else harm_done)(before, play, self.target)

    def odds_by_formula(self, play: Play) -> dict[str, Fraction] | None:
        """For one big gun, whose hits and critical hits all come of one handful."""
        (attack, cause, _), *others = self.bursts(play)
        assert cause.burst is not None
        assert cause.by is not None
        tries = sum(count for count, _ in attack.tries(cause.burst.dice))
        is_plain = not any(stage.again or stage.triggers or stage.critical for stage in attack.stages[1:])
        if others or tries <= _MOST_DICE_WALKED or not is_plain or rolls.lasting_on(play, cause.by):
            return None
        chances = aiming.chances(first_aims(play, attack, self.target, cause))
        return chances and {"hit": chances[0], "critical": chances[1]}

    def by_range(self, hand: Hand, name: str, most: int) -> list[list[str]]:
        """Rows of what one gun needs at each range, and of its chances, each after its label."""
        rules, fitted = hand.rules, guns_of_all(hand.rules, hand.selected).get(name)
        gun = fitted and self.with_its_dice(fitted)
        if gun is None or not rules.dice_text(gun) or (attack := rules.attack_named(gun.attack)) is None:
            return []
        ranges = range(1, min(rules.reach_of(gun) or most, most) + 1)
        hopes = {str(at): self.replace(ranges=(at,)).prospect(hand, name) for at in ranges}
        if attack.is_only_draws:
            return [["range", *hopes], ["cards", *(str(each.cards) for each in hopes.values())]]
        columns = [(at, each.needs, each.hit, each.critical) for at, each in hopes.items()]
        return [
            [cell if len(cell) < 7 else "-" for cell in row]
            for row in zip(("range", "needs", "hit", "crit"), *columns, strict=True)
        ]


def or_a_front_gun(rules: Rules, guns: Mapping[str, Gun]) -> Mapping[str, Gun]:
    """A sheet with no dice at all can fire one, with dice that the referee gives."""
    return guns if any(map(rules.dice_text, guns.values())) else {FRONT: Gun(), **guns}


def _objection(play: Play, aimed: _Aimed) -> str:
    """What the rules have against it, which `anyway` overrides."""
    shooter, name, gun, distance = aimed
    reason = why_out_of_range(play.rules, gun, distance)
    if silence := play.rules.why_silent(play.state, play[shooter], name):
        reason = f"cannot fire: {silence}"
    return reason and f"{shooter}'s {name} gun {reason}"


@lru_cache(maxsize=256)
def why_out_of_range(rules: Rules, gun: Gun, distance: int) -> str:
    attack, reach = attack_named(rules, gun.attack), rules.reach_of(gun)
    if reach is not None and distance > reach:
        return f"reaches {counted(reach, 'hex', 'hexes')}, not {distance}"
    return "" if distance in attack.ranges(gun) else f"cannot hit at range {distance}"


def _doubt_height(play: Play, shooter: Aircraft, target: Aircraft, distance: int) -> None:
    above = shooter.altitude - target.altitude if shooter.altitude and target.altitude else 0
    if abs(above) > distance:
        where = f"{abs(above)} levels {'above' if above > 0 else 'below'} {target.number}"
        play.warn(Severity.DOUBT, shooter.number, f"is {where}, and the range is only {distance}")


def _gun_named(word: str, guns: Mapping[str, Gun]) -> str:
    """By its own name, or by the seat of the only man who has just that one."""
    if word in guns:
        return word
    seated = [name for name, gun in guns.items() if gun.seat == word]
    return seated[0] if len(seated) == 1 else match_name(word, "gun", guns)


def fire_again(play: Play, number: int, cause: Cause) -> None:
    """Blue Sky's "on target"."""
    if cause.burst is None or cause.by is None:
        play.report(number, "the attacker rolls his firing dice again; the damage so far stands")
    else:
        play.report(number, f"{cause.by} rolls that burst again")
        attacks.make(play, attack_named(play.rules, cause.burst.attack), number, cause)
