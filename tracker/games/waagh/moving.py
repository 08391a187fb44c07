"""Moves, take-offs and voluntary landings."""

from typing import Annotated

from attrs import evolve, frozen

from tracker.engine import conditions
from tracker.engine.actions.common import object_to
from tracker.engine.command import Command
from tracker.engine.dice.rolls import roll
from tracker.engine.grammar import Actor, After, Anyway, Choice, Signed, Word, match_name
from tracker.engine.play import Cause, Play, SecretRefusal
from tracker.games.waagh import cards, inches, notes, planes, results
from tracker.games.waagh.notes import CARD_NUMBER, When
from tracker.games.waagh.own import pilot, sky
from tracker.games.waagh.planes import GROUND, LOW, level, rules_of
from tracker.model.dice import Dice
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.model.text import listing

HEADINGS = ("against", "along", "across")
LEADERSHIP_DICE = Dice(2, 6)
STRAIGHT_CARD = 1
Heading = Annotated[str, After("wind", Choice(*HEADINGS))]


@frozen
class Move(Command):
    usage = "move 1 basic|turbo|slow [card 3] [start|end] [up 1|down 1] [wind against|along|across] [anyway]"
    summary = "Move, or take off"
    uses_a_go = True
    pilot: Actor
    speed: Annotated[str, Word("basic, turbo or slow")]
    card: Annotated[int, After("card", CARD_NUMBER)] = 0
    when: When = ""
    levels: Annotated[int, Signed("up", "down", "the levels", 9)] = 0
    heading: Heading = ""
    anyway: Anyway = False

    def run(self, play: Play) -> None:
        notes.require_card(play, self.card)
        order = evolve(self, speed=match_name(self.speed, "speed", rules_of(play).settings.speeds))
        plane = _begin_move(play, self)
        if level(plane) == GROUND or play.has(self.pilot, "taking-off"):
            _take_off(play, plane, order)
        else:
            _manoeuvre(play, plane, order)


@frozen
class Land(Command):
    usage = "land 1 [wind against|along|across] [anyway]"
    summary = "Land from level 2 to refit"
    uses_a_go = True
    pilot: Actor
    heading: Heading = ""
    anyway: Anyway = False

    def run(self, play: Play) -> None:
        number, plane = self.pilot, _begin_move(play, self)
        is_a_move, due = rules_of(play).settings.landing_is_a_move, play.state.turn + 2
        if level(plane) == GROUND:
            raise Refusal(f"{number} is on the ground already.")
        if level(plane) != LOW or play.has(number, "taking-off"):
            reason = f"{number} can land only from level {LOW}, and not in the turn that it takes off."
            object_to(play, reason, anyway=self.anyway)
        elif (began := planes.level_at_start(play.state, plane)) != LOW:
            reason = f"{number} can land only in a turn that it began at level {LOW}, and it began at {began}."
            object_to(play, reason, anyway=self.anyway)
        noted, _ = notes.turn_over(play, number)
        if is_a_move and noted not in (0, STRAIGHT_CARD):
            _object_in_secret(play, self, f"A landing is on card {STRAIGHT_CARD}, and {number} noted card {noted}.")
        play.say(number, f"lands: card {STRAIGHT_CARD}, straight ahead at basic speed")
        with play.step(indent=True):
            if is_a_move:
                _fly(play, Move(number, "basic", heading=self.heading))
            play.say(number, f"is down, and can take off in turn {due}")
            conditions.clear(play, number, "stalled")
            conditions.change(play, number, altitude=GROUND)
            conditions.add(play, number, "refitting")
            play.remember(number, repair_from=due)


def describe_levels(levels: int) -> str:
    return f"{'up' if levels > 0 else 'down'} {abs(levels)}" if levels else "level"


def _begin_move(play: Play, order: Move | Land) -> Aircraft:
    plane = planes.plane_in_play(play, order.pilot)
    if order.heading and not planes.wind_from(play.state):
        raise Refusal("There is no wind this turn.")
    if reason := rules_of(play).why_not_moving(play.state, plane):
        object_to(play, f"{plane.number} cannot move: {reason}.", anyway=order.anyway)
    play.remember(plane.number, moved=play.state.turn)
    return plane


def _object_in_secret(play: Play, order: Move | Land, reason: str) -> None:
    if not order.anyway:
        raise SecretRefusal(reason, f"{order.pilot} cannot make that move on the card that he noted.")
    object_to(play, reason, anyway=True)


def _take_off(play: Play, plane: Aircraft, order: Move) -> None:
    order, climb = evolve(order, card=order.card or STRAIGHT_CARD), LOW - level(plane)
    if order.speed != "basic" or order.card != STRAIGHT_CARD or order.levels not in (0, climb):
        object_to(play, f"A take-off is at basic speed on card {STRAIGHT_CARD}, to level {LOW}.", anyway=order.anyway)
    noted, when = 0, ""
    # Turn 1's take-off needs no card, so one noted by then stays secret for turn 2.
    if play.state.turn > 1 or not pilot(plane).card_for:
        noted, when = notes.turn_over(play, plane.number)
    card = _card_text(play, evolve(order, when=order.when or when), noted, is_straight=True)
    play.say(plane.number, f"takes off: {card}")
    if level(plane) == GROUND:
        planes.release_from_ground(play, plane.number)
        conditions.change(play, plane.number, altitude=LOW)
        conditions.add(play, plane.number, "taking-off", until=play.state.turn)
    with play.step(indent=True):
        _fly(play, evolve(order, levels=order.levels - climb if order.levels else 0))


def _manoeuvre(play: Play, plane: Aircraft, order: Move) -> None:
    if reason := _why_not_that_level(play, plane, order.levels):
        object_to(play, reason, anyway=order.anyway)
    noted, when = notes.turn_over(play, plane.number)
    order = evolve(order, card=order.card or noted or STRAIGHT_CARD, when=order.when or when)
    if reason := _why_not_that_card(play, order):
        _object_in_secret(play, order, reason)
    play.say(plane.number, f"moves {order.speed}: {_card_text(play, order, noted, is_straight=order.speed == 'turbo')}")
    with play.step(indent=True):
        _fly(play, order)


def _why_not_that_level(play: Play, plane: Aircraft, levels: int) -> str:
    settings, target = rules_of(play).settings, level(plane) + levels
    if target <= GROUND:
        return f"A move cannot go down to the ground: 'land {plane.number}' lands from level {LOW}."
    meets_cloud = target == settings.top_level or (target > settings.top_level and settings.cloud_stops_climbs)
    if planes.is_cloudy(play.state) and levels > 0 and meets_cloud:
        return f"Cloud closes level {settings.top_level} this turn."
    return ""


def _why_not_that_card(play: Play, order: Move) -> str:
    allowed = rules_of(play).settings.speeds[order.speed].levels
    if str(order.card) not in allowed:
        return f"At {order.speed} speed the card must be {listing(allowed, 'or')}, not {order.card}."
    if order.levels not in allowed[str(order.card)]:
        options = listing(map(describe_levels, allowed[str(order.card)]), "or")
        return f"Card {order.card} at {order.speed} speed goes {options}, not {describe_levels(order.levels)}."
    return ""


def _card_text(play: Play, order: Move, noted: int, *, is_straight: bool) -> str:
    name = rules_of(play).settings.cards[order.card - 1].lower()
    if is_straight and order.card == STRAIGHT_CARD:
        name = "straight ahead"
    text = f"card {order.card}, {name}"
    if order.when:
        text += f", at the {order.when}"
    if noted not in (0, order.card):
        text += f" (noted {noted})"
    return text


def _fly(play: Play, order: Move) -> None:
    """All of a move's dice."""
    number, eruptions = order.pilot, sky(play.state).eruptions.count(play.state.turn)
    pockets = [gas for _ in range(eruptions) if (gas := cards.roll_for_gas(play, number))]
    speed = _speed_flown(play, number, order.speed)
    inches.work_out(play, number, speed, order.heading, sum(gas.inches for gas in pockets))
    if speed in play.rules.book.conditions:
        play.begin_line()
        conditions.add(play, number, speed, until=play.state.turn)
    if order.levels:
        play.say(number, f"goes {describe_levels(order.levels)}")
        results.change_level(play, number, order.levels, Cause())
    for gas in pockets:
        cards.blast(play, number, gas)
    cards.spray_in_passing(play, number)


def _speed_flown(play: Play, number: int, speed: str) -> str:
    if speed == "slow":
        most = rules_of(play).settings.slow_test
        if roll(play, number, LEADERSHIP_DICE, "slow test", detail=f"{most} or less") > most:
            play.annotate("too excited: basic speed")
            return "basic"
        play.annotate("he holds it back")
    return speed
