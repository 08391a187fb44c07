"""Guns and snakes."""

import re
from math import ceil
from typing import Annotated, NamedTuple

from attrs import evolve, frozen

from tracker.engine import conditions
from tracker.engine.actions.common import object_to
from tracker.engine.combat import attacks
from tracker.engine.combat.attacks import Thrown
from tracker.engine.command import Command
from tracker.engine.dice.rolls import passes, roll
from tracker.engine.grammar import Actor, Anyway, Argument, Target, Word, Words, match_name
from tracker.engine.play import Burst, Cause, Play
from tracker.games.waagh import results, volleys
from tracker.games.waagh.own import pilot
from tracker.games.waagh.planes import GROUND, LOW, PlaneRules, level, plane_in_play, rules_of
from tracker.model.dice import Dice, read_dice
from tracker.model.errors import Refusal
from tracker.model.sheet import FRONT
from tracker.model.state import Aircraft, State
from tracker.model.text import quoted
from tracker.rulebook.attacks import Attack


def to_hit(rules: PlaneRules, shooter: Aircraft, target: Aircraft, gun: str) -> int | None:
    """The number needed, or None if that gun cannot bear."""
    if level(target) == GROUND:
        return rules.settings.strafe_on if gun == FRONT and level(shooter) == LOW else None
    needed, apart = rules.settings.guns[gun].hits_on, abs(level(shooter) - level(target))
    return needed[apart] if apart < len(needed) else None


class Volley(NamedTuple):
    """One whose dice are thrown, all but those for damage."""

    attack: Attack
    thrown: Thrown
    target: int
    cause: Cause

    def strike_home(self, play: Play) -> None:
        attacks.inflict(play, self.attack, self.thrown, self.target, self.cause)


class _Gun(Argument):
    def begins_with(self, word: str) -> bool:
        return word != "anyway"

    def read(self, words: Words) -> str:
        return words.word("the gun")


@frozen
class Shoot(Command):
    usage = "shoot 1 2 [rear] [anyway]"
    summary = "Fire a gun: the front one, unless you name another"
    uses_a_go = True
    shooter: Actor
    target: Target
    gun: Annotated[str, _Gun()] = FRONT
    anyway: Anyway = False

    def run(self, play: Play) -> None:
        fired = open_fire(play, self)
        with play.step(indent=True):
            fired.strike_home(play)


def _two_planes(play: Play, attacker: int, target: int) -> tuple[Aircraft, Aircraft]:
    first, second = plane_in_play(play, attacker), plane_in_play(play, target)
    if first is second:
        raise Refusal(f"{first.number} cannot attack itself.")
    return first, second


def open_fire(play: Play, shot: Shoot) -> Volley:
    rules = rules_of(play)
    gun = match_name(shot.gun, "gun", rules.settings.guns)
    shooter, target = _two_planes(play, shot.shooter, shot.target)
    if reason := rules.why_silent(play.state, shooter, gun):
        object_to(play, f"{shooter.number}'s {gun} gun cannot fire: {reason}.", anyway=shot.anyway)
    if to_hit(rules, shooter, target, gun) is None:
        reason = f"{shooter.number}'s {gun} gun cannot reach level {level(target)} from level {level(shooter)}."
        object_to(play, reason, anyway=shot.anyway)
    play.put(evolve(shooter, fired={**shooter.fired, gun: play.state.turn}))
    verb = "strafes" if level(target) == GROUND else f"fires the {gun} gun at"
    play.say(shooter.number, f"{verb} {target.number} ({rules.range_in_force(play.state, shooter)})")
    with play.step(indent=True, last=True):
        shots = rules.settings.guns[gun].shots
        if gun == FRONT and play.has(shooter.number, "slow"):
            shots += roll(play, shooter.number, read_dice(rules.settings.extra_shots), "extra shots")
        return volley(play, shooter.number, target.number, gun, shots)


def aimed(play: Play, shooter: int, target: int, gun_name: str, shots: int) -> tuple[Attack, Cause]:
    rules, is_strafing = rules_of(play), level(play[target]) == GROUND
    gun, needed = rules.settings.guns[gun_name], to_hit(rules, play[shooter], play[target], gun_name)
    if needed is None:
        # The referee has allowed a shot that is out of reach. It is as hard as the gun's hardest.
        needed = rules.settings.strafe_on if is_strafing else max(gun.hits_on)
    burst = Burst(gun_name, gun_name, Dice(max(shots, 0), 6), 0)
    return volleys.volley(rules.settings, gun, needed, is_strafing=is_strafing), Cause(shooter, True, burst=burst)


def volley(play: Play, shooter: int, target: int, gun: str, shots: int) -> Volley:
    attack, cause = aimed(play, shooter, target, gun, shots)
    thrown = attacks.throw(play, attack, target, cause)
    if thrown.has_hit and level(play[target]) == GROUND:
        due = max(play.state.turn + 1, rules_of(play).repair_due(play[target]))
        play.say(target, f"is shot up on the ground: repair rolls start afresh in turn {due}")
        play.remember(target, repair_from=due)
        conditions.add(play, target, "needs-repair")
    return Volley(attack, thrown, target, cause)


def why_no_snake(rules: PlaneRules, state: State, thrower: Aircraft, victim: Aircraft) -> str:
    objections = {
        f"{thrower.label} do not carry snakes": not rules.klan(thrower).throws_snakes,
        "he has thrown one this turn": pilot(thrower).threw == state.turn,
        "both planes must be in the air": GROUND in (level(thrower), level(victim)),
        "the target must be on his level or one below": level(thrower) - level(victim) not in (0, 1),
    }
    return next((reason for reason, holds in objections.items() if holds), "")


@frozen
class Snake(Command):
    usage = "snake 1 2 7.5"
    summary = "Throw a snake that many inches"
    uses_a_go = True
    thrower: Actor
    target: Target
    inches: Annotated[str, Word("the distance in inches")]

    def run(self, play: Play) -> None:
        rules = rules_of(play)
        thrower, victim = _two_planes(play, self.thrower, self.target)
        text, reach = self.inches.removesuffix('"'), rules.settings.snake
        if not re.fullmatch(r"[0-9]{1,4}([.,][0-9]{1,4})?", text):
            raise Refusal(f"{quoted(text)} is not a distance in inches, like 7.5.")
        distance = ceil(float(text.replace(",", ".")))
        objection = why_no_snake(rules, play.state, thrower, victim)
        if objection or distance > reach.range:
            objection = objection or f'a snake flies at most {reach.range}"'
            raise Refusal(f"{thrower.number} cannot throw a snake: {objection}.")
        play.remember(thrower.number, threw=play.state.turn)
        lands = roll(play, thrower.number, read_dice(reach.dice), "snake", detail=f"{distance}+") >= distance
        play.annotate(f"into {victim.number}'s cockpit" if lands else f'falls short of {distance}"')
        with play.step(indent=True):
            if lands and not passes(play, victim.number, reach.eaten_on, "eat the snake", "tasty", "he stamps about"):
                results.spin(play, victim.number, Cause())
