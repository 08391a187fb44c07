"""Firing a gun, and throwing a snake."""

import re
from collections.abc import Callable
from functools import partial
from math import ceil
from typing import Annotated, cast

from attrs import evolve

from tracker.engine.combat.attacks import doubt_friendly_fire
from tracker.engine.command import Command, Offer, Order, under_way
from tracker.engine.dice.rolls import roll, saves
from tracker.engine.grammar import Actor, Anyway, ReadBy, Target, Word, guns_typed
from tracker.engine.play import Cause, Play
from tracker.engine.questions import Hand, Question, Step, stand_option
from tracker.engine.rules import Rules
from tracker.games.waagh import damage
from tracker.games.waagh.damage import Volley, to_hit, volley
from tracker.games.waagh.planes import GROUND, PlaneRules, able, in_hand_for, level, pilot, plane_in_play, rules_of
from tracker.games.waagh.turns import why_not_his_shot
from tracker.model.dice import read_dice
from tracker.model.errors import Refusal
from tracker.model.state import FRONT, Aircraft, State
from tracker.model.text import match_name, quoted

GUN_KEYS = {"front": "f", "rear": "F"}
_SHORTHAND = re.compile(r"([^\d!]*)([0-9]{1,9})([^\d!]*)(!?)")
_DICE_AFTER = re.compile(r"^(\D*[0-9]+\D*?) ([=t]?[0-9][0-9 =t]*)$")


class Shoot(Command):
    usage = "shoot 1 2 [rear] [anyway]"
    summary = "Fire a gun: the front one, unless you name another"
    handout = "fire (gun, target)"
    odds_title, odds_outcomes = "A burst from {0.shooter} at {0.target} with the {0.gun} gun", ("damage",)
    uses_a_go = True
    shooter: Actor
    target: Target
    gun: Annotated[str, ReadBy(lambda words: words.word("the gun"), fits=lambda word: word != "anyway")] = FRONT
    anyway: Anyway = False

    @property
    def spends(self) -> set[tuple[int, str]]:
        return {(self.shooter, self.gun)}

    def run(self, play: Play) -> None:
        fired = open_fire(play, self)
        with play.step(indent=True):
            fired.strike_home(play)

    def out_of_turn(self, rules: Rules, state: State) -> str:
        return why_not_his_shot(cast(PlaneRules, rules), state, self.shooter)

    @classmethod
    def offers_in(cls, rules: Rules) -> list[Offer]:
        """A gun that a club has added has no key of its own."""
        offers = [Offer("g", "Fire any gun, with its chances", when=under_way, words="shoot, attack")]
        for gun in cast(PlaneRules, rules).settings.guns:
            title, hint = f"Fire the {gun} gun", "fire" if gun == FRONT else gun
            ask, order = partial(cls._at_whom, gun), Order(topic_of(gun), title)
            key, is_hinted = GUN_KEYS.get(gun, ""), partial(can_fire, gun)
            offers.append(Offer(key, title, ask, hint, when=under_way, is_hinted=is_hinted, order=order))
        return offers

    @classmethod
    def _at_whom(cls, gun: str, hand: Hand) -> Question:
        rules, plane = rules_of(hand), hand.aircraft
        options = [
            stand_option(each, cls(plane.number, each.number, gun), f"on {to_hit(rules, plane, each, gun)}+")
            for each in _others(hand, plane)
        ]
        title = f"{plane.number}'s {gun} gun, {rules.range_in_force(hand.state, plane)}, fires at"
        typed = cls.completing(shooter=plane.number, gun=gun)
        return _with_dice(Question(title, options, lists_stands=True), typed)

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        def typed(text: str) -> Shoot:
            found = _SHORTHAND.fullmatch(text.lower().replace("anyway", "!").replace(" ", ""))
            guns = guns_typed(found[1] + found[3] if found else "", rules_of(hand).settings.guns) or [FRONT]
            if not found or len(guns) > 1:
                raise Refusal(f"{quoted(text)} is not a target and perhaps one gun, like 2 or 2r.")
            return cls(shooter_of(hand, guns[0]).number, int(found[2]), guns[0], bool(found[4]))

        examples = [("2⏎", "front gun at 2"), ("2r⏎", "rear gun"), ("2 456⏎", "its dice"), ("!", "anyway")]
        title = f"{hand.aircraft.number} fires at"
        return _with_dice(Question(title, examples=examples, shorthand="Fire at", lists_stands=True), typed)

    def trial(self, play: Play) -> set[str]:
        outcome = "strafed" if level(play[self.target]) == GROUND else "damage"
        return {outcome} if open_fire(play, self).thrown.left else set()

    @classmethod
    def odds_for(cls, hand: Hand) -> list[Command]:
        plane, guns = hand.aircraft, rules_of(hand).settings.guns
        return [cls(plane.number, other.number, gun) for other in _others(hand, plane) for gun in guns]


def _with_dice(question: Question, typed: Callable[[str], Step]) -> Question:
    """The dice can follow the target on its line, after a space."""

    def faces_in(text: str) -> list[str]:
        return found[2].split() if (found := _DICE_AFTER.fullmatch(text)) else []

    return question.replace(typed=lambda text: typed(_DICE_AFTER.sub(r"\1", text)), faces_in=faces_in)


def topic_of(gun: str) -> str:
    return gun if gun in GUN_KEYS else f"{gun} gun"


def kept_as(gun: str) -> str:
    """A pilot who is kept in hand for one of his other guns can fire any of them."""
    return FRONT if gun == FRONT else "rear"


def shooter_of(hand: Hand, gun: str) -> Aircraft:
    return in_hand_for(hand, kept_as(gun)).aircraft


def _others(hand: Hand, plane: Aircraft) -> list[Aircraft]:
    return [each for each in rules_of(hand).pilots(hand.state) if each.number != plane.number]


def can_fire(gun: str, hand: Hand) -> bool:
    rules = rules_of(hand)
    ready = (plane for plane in able(hand, kept_as(gun)) if not rules.why_silent(hand.state, plane, gun))
    return any(to_hit(rules, plane, each, gun) is not None for plane in ready for each in _others(hand, plane))


def can_throw(hand: Hand) -> bool:
    pairs = ((plane, each) for plane in able(hand._replace(kept_for=""), "snake") for each in _others(hand, plane))
    return any(not why_no_snake(rules_of(hand), hand.state, *pair) for pair in pairs)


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
        play.object_to(f"{shooter.number}'s {gun} gun cannot fire: {reason}.", anyway=shot.anyway)
    if to_hit(rules, shooter, target, gun) is None:
        reason = f"{shooter.number}'s {gun} gun cannot reach level {level(target)} from level {level(shooter)}."
        play.object_to(reason, anyway=shot.anyway)
    doubt_friendly_fire(play, shooter.number, target.number)
    play.put(evolve(shooter, fired={**shooter.fired, gun: play.state.turn}))
    verb = "strafes" if level(target) == GROUND else f"fires the {gun} gun at"
    play.say(shooter.number, f"{verb} {target.number} ({rules.range_in_force(play.state, shooter)})")
    with play.step(indent=True, last=True):
        shots = rules.settings.guns[gun].shots
        if gun == FRONT and play.has(shooter.number, "slow"):
            shots += roll(play, shooter.number, read_dice(rules.settings.extra_shots), "extra shots")
        return volley(play, shooter.number, target.number, gun, shots)


def why_no_snake(rules: PlaneRules, state: State, thrower: Aircraft, victim: Aircraft) -> str:
    objections = {
        f"{thrower.label} do not carry snakes": not rules.klan(thrower).throws_snakes,
        "he has thrown one this turn": pilot(thrower).threw == state.turn,
        "both planes must be in the air": GROUND in (level(thrower), level(victim)),
        "the target must be on his level or one below": level(thrower) - level(victim) not in (0, 1),
    }
    return next((reason for reason, holds in objections.items() if holds), "")


class Snake(Command):
    usage = "snake 1 2 7.5"
    summary = "Throw a snake that many inches"
    offers = (
        Offer(
            "s",
            "Throw a snake",
            hint="snake",
            when=under_way,
            is_hinted=can_throw,
            order=Order("snake", "Throw a snake", lambda hand: rules_of(hand).klan(hand.aircraft).throws_snakes),
        ),
    )
    handout = "throw a snake (target, inches)"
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
            if lands and not saves(play, victim.number, reach.eaten_on, "eat the snake", "tasty", "he stamps about"):
                damage.spin(play, victim.number, Cause())

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        number, options = hand.aircraft.number, []
        for each in _others(hand, hand.aircraft):
            typed, probe = cls.completing(thrower=number, target=each.number), cls(number, each.number, "1")
            inches = Question(f"Inches to {each.number}", (), typed, [("7.5", "inches")], probe=probe)
            options.append(stand_option(each, inches))
        title, examples = f"{number} throws a snake: target and inches", [("2 7.5", 'at plane 2, 7.5" away')]
        return Question(title, options, cls.completing(thrower=number), examples, lists_stands=True)


class Landing(Command):
    """The odds of a forced landing."""

    usage = "landing 1"
    odds_title, odds_outcomes = "A forced landing by {0.pilot}", ("safe",)
    pilot: Target

    def trial(self, play: Play) -> set[str]:
        plane = play[self.pilot]
        play.rules.require_target(play.state, plane)
        damage.forced_landing(play, plane.number, Cause())
        if play[plane.number].losses != plane.losses:
            return set()
        return {"safe", "still flying"} if level(play[plane.number]) > GROUND else {"safe"}

    @classmethod
    def odds_for(cls, hand: Hand) -> list[Command]:
        return [cls(hand.aircraft.number)]
