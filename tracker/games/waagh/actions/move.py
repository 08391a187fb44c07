"""Moves, take-offs and voluntary landings, with every bonus and penalty to their inches."""

from typing import Annotated

from tracker.engine import conditions
from tracker.engine.command import Command, Offer, Order, under_way
from tracker.engine.dice.rolls import passes, roll
from tracker.engine.grammar import Actor, After, Anyway, Choice, Signed, Word
from tracker.engine.play import Cause, Play
from tracker.engine.questions import Hand, Option, Question, Step
from tracker.engine.rules import Rules
from tracker.games.waagh import damage, event_cards, planes
from tracker.games.waagh.actions.card import CARD_NUMBER, When, require_card
from tracker.games.waagh.planes import GROUND, LOW, PlaneRules, able, level, pilot, roll_inches, rules_of, sky
from tracker.games.waagh.settings import Speed
from tracker.model.dice import Dice
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import listing, match_name

HEADINGS = ("against", "along", "across")
LEADERSHIP_DICE = Dice(2, 6)
STRAIGHT_CARD = 1
LEVEL_KEYS = {0: "l", 1: "u", 2: "U", -1: "d", -2: "D"}
_HEADINGS = {"against": ("a", "Against it"), "along": ("w", "With it"), "across": ("s", "Side on")}
Heading = Annotated[str, After("wind", Choice(*HEADINGS))]


def _is_taking_off(plane: Aircraft) -> bool:
    return level(plane) == GROUND or "taking-off" in plane.conditions


def _can_move(hand: Hand) -> bool:
    return any(not rules_of(hand).why_not_moving(hand.state, plane) for plane in able(hand, "move"))


class Move(Command):
    usage = "move 1 basic|turbo|slow [card 3] [start|end] [up 1|down 1] [wind against|along|across] [anyway]"
    summary = "Move, or take off"
    offers = (
        Offer(
            "m",
            "Move, take off or land",
            hint="move",
            when=under_way,
            is_hinted=_can_move,
            order=Order("move", lambda hand: "Take off" if _is_taking_off(hand.aircraft) else "Move"),
            words="fly, manoeuvre",
        ),
    )
    handout = "move (speed, level) or land"
    moves_aircraft = True
    uses_a_go = True
    pilot: Actor
    speed: Annotated[str, Word("basic, turbo or slow")]
    card: Annotated[int, After("card", CARD_NUMBER)] = 0
    when: When = ""
    levels: Annotated[int, Signed("up", "down", "the levels", 9)] = 0
    heading: Heading = ""
    anyway: Anyway = False

    def run(self, play: Play) -> None:
        require_card(play, self.card)
        order = self.replace(speed=match_name(self.speed, "speed", rules_of(play).settings.speeds))
        plane = _begin_move(play, self)
        if level(plane) == GROUND or play.has(self.pilot, "taking-off"):
            _take_off(play, plane, order)
        else:
            _manoeuvre(play, plane, order)
        if order.out_of_turn(play.rules, play.state):
            play.say(self.pilot, "has fired this turn, which a plane at turbo speed may not", kind="note")

    def out_of_turn(self, rules: Rules, state: State) -> str:
        has_fired = state.turn in state.aircraft[self.pilot].fired.values()
        return "he has fired already" if self.speed == "turbo" and has_fired else ""

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        """His speed; his card, unless the asker can see the one that he noted; his height; and the wind."""
        rules, state, plane, options = rules_of(hand), hand.state, hand.aircraft, list[Option]()
        if _is_taking_off(plane):
            return _ask_heading(state, cls(plane.number, "basic"))
        noted, when = state.secrets.get(planes.card_key(plane), (0, ""))
        for name, speed in rules.settings.speeds.items():
            cards = _ask_card(rules, state, cls(plane.number, name), noted)
            why_not = (
                f"Card {noted} cannot be flown at {name} speed." if noted and str(noted) not in speed.levels else ""
            )
            if noted and name == "basic" and isinstance(cards, Question):
                # The card is known, so the commonest moves take one choice.
                options += [each._replace(label=f"Basic, {each.label.lower()}") for each in cards.options]
            else:
                options.append(Option(name[0], name.capitalize(), cards, f'{speed_text(speed)}"', why_not))
        options.append(Option("g", "Land", _ask_heading(state, Land(plane.number)), "to refit and refuel"))
        card = (f": card {noted}" if noted else "") + (f" at the {when}" if when else "")
        return Question(f"{plane.title} moves{card}", options, spare_keys="b" if noted else "")


class Land(Command):
    usage = "land 1 [wind against|along|across] [anyway]"
    summary = "Land from level 2 to refit"
    moves_aircraft = True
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
            play.object_to(reason, anyway=self.anyway)
        elif (began := planes.level_at_start(play.state, plane)) != LOW:
            reason = f"{number} can land only in a turn that it began at level {LOW}, and it began at {began}."
            play.object_to(reason, anyway=self.anyway)
        noted, _ = planes.turn_card_over(play, number)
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


def _ask_card(rules: PlaneRules, state: State, move: Move, noted: int) -> Step:
    names, allowed = rules.settings.cards, rules.settings.speeds[move.speed].levels
    cards = [card for card in range(1, len(names) + 1) if str(card) in allowed]
    if noted or len(cards) == 1:
        return _ask_levels(rules, state, move.replace(card=noted or cards[0]))
    options = [Option(str(card), names[card - 1], _ask_levels(rules, state, move.replace(card=card))) for card in cards]
    return Question(f"{move.pilot} at {move.speed} speed: which card?", options)


def _ask_levels(rules: PlaneRules, state: State, move: Move) -> Step:
    plane, options = state.aircraft[move.pilot], []
    for change in rules.settings.speeds[move.speed].levels.get(str(move.card), ()):
        target, label = level(plane) + change, describe_levels(change).capitalize()
        outcome = "above its ceiling: a stall" if target > rules.ceiling(plane) else f"level {target}"
        options.append(
            Option(LEVEL_KEYS.get(change, ""), label, _ask_heading(state, move.replace(levels=change)), outcome)
        )
    return Question(f"{move.pilot} on card {move.card}: height", options)


def _ask_heading(state: State, move: Move | Land) -> Step:
    if not (wind := planes.wind_from(state)):
        return move
    options = [Option(*_HEADINGS[heading], move.replace(heading=heading)) for heading in HEADINGS]
    return Question(f"The wind is from the {wind}", options)


def describe_levels(levels: int) -> str:
    return f"{'up' if levels > 0 else 'down'} {abs(levels)}" if levels else "level"


def _begin_move(play: Play, order: Move | Land) -> Aircraft:
    plane = planes.plane_in_play(play, order.pilot)
    if order.heading and not planes.wind_from(play.state):
        raise Refusal("There is no wind this turn.")
    if reason := rules_of(play).why_not_moving(play.state, plane):
        play.object_to(f"{plane.number} cannot move: {reason}.", anyway=order.anyway)
    play.remember(plane.number, moved=play.state.turn)
    return plane


def _object_in_secret(play: Play, order: Move | Land, reason: str) -> None:
    play.object_to(reason, anyway=order.anyway, cover=f"{order.pilot} cannot make that move on the card that he noted.")


def _take_off(play: Play, plane: Aircraft, order: Move) -> None:
    order, climb = order.replace(card=order.card or STRAIGHT_CARD), LOW - level(plane)
    if order.speed != "basic" or order.card != STRAIGHT_CARD or order.levels not in (0, climb):
        play.object_to(f"A take-off is at basic speed on card {STRAIGHT_CARD}, to level {LOW}.", anyway=order.anyway)
    noted, when = 0, ""
    # Turn 1's take-off needs no card, so one noted by then stays secret for turn 2.
    if play.state.turn > 1 or not pilot(plane).card_for:
        noted, when = planes.turn_card_over(play, plane.number)
    card = _card_text(play, order.replace(when=order.when or when), noted, is_straight=True)
    play.say(plane.number, f"takes off: {card}")
    if level(plane) == GROUND:
        planes.release_from_ground(play, plane.number)
        conditions.change(play, plane.number, altitude=LOW)
        conditions.add(play, plane.number, "taking-off", until=play.state.turn)
    with play.step(indent=True):
        _fly(play, order.replace(levels=order.levels - climb if order.levels else 0))


def _manoeuvre(play: Play, plane: Aircraft, order: Move) -> None:
    if reason := _why_not_that_level(play, plane, order.levels):
        play.object_to(reason, anyway=order.anyway)
    noted, when = planes.turn_card_over(play, plane.number)
    order = order.replace(card=order.card or noted or STRAIGHT_CARD, when=order.when or when)
    if reason := _why_not_that_card(play, order):
        _object_in_secret(play, order, reason)
    play.say(plane.number, f"moves {order.speed}: {_card_text(play, order, noted, is_straight=order.speed == 'turbo')}")
    with play.step(indent=True):
        _fly(play, order)


def _why_not_that_level(play: Play, plane: Aircraft, levels: int) -> str:
    settings, target = rules_of(play).settings, level(plane) + levels
    if target <= GROUND:
        return f"A move cannot go down to the ground: land from level {LOW} instead."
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
    pockets = [gas for _ in range(eruptions) if (gas := event_cards.roll_for_gas(play, number))]
    speed = _speed_flown(play, number, order.speed)
    _fly_the_inches(play, number, speed, order.heading, sum(gas.inches for gas in pockets))
    if speed in play.rules.book.conditions:
        play.begin_line()
        conditions.add(play, number, speed, until=play.state.turn)
    if order.levels:
        play.say(number, f"goes {describe_levels(order.levels)}")
        damage.change_level(play, number, order.levels, Cause())
    for gas in pockets:
        event_cards.blast(play, number, gas)
    event_cards.spray_in_passing(play, number)


def _speed_flown(play: Play, number: int, speed: str) -> str:
    if speed == "slow":
        most = rules_of(play).settings.slow_test
        if roll(play, number, LEADERSHIP_DICE, "slow test", detail=f"{most} or less") > most:
            play.annotate("too excited: basic speed")
            return "basic"
        play.annotate("he holds it back")
    return speed


def _fly_the_inches(play: Play, number: int, speed_name: str, heading: str, methane: int) -> None:
    rules, plane, turn = rules_of(play), play[number], play.state.turn
    speed, klan, changes = rules.settings.speeds[speed_name], rules.klan(plane), list[tuple[int, str]]()

    def rolled(dice: str, sign: int, reason: str) -> None:
        changes.append((sign * roll_inches(play, number, dice, reason, "+" if sign > 0 else "-"), reason))

    if speed.dice:
        rolled(speed.dice, 1, speed_name)
    if klan.boost_on and passes(play, number, klan.boost_on, "speed freek", "red ones go faster", "no faster"):
        rolled(klan.boost_inches, 1, plane.label)
    for change in rules.settings.move_changes:
        if play.has(number, change.condition):
            times = pilot(plane).trouble.count(turn) if change.condition == "engine-trouble" else 1
            for _ in range(max(times, 1)):
                rolled(change.dice, change.sign, rules.book.conditions[change.condition].text)
    methane += planes.methane_inches(play.state, plane)
    changes += [(-planes.inches_lost(plane), "engine failure"), (methane, "methane")]
    wind, drift = planes.wind_from(play.state), ""
    if heading == "across":
        drift = f', then drifts {roll_inches(play, number, rules.settings.wind_inches, "drift")}" away from the {wind}'
    elif heading:
        rolled(rules.settings.wind_inches, 1 if heading == "along" else -1, "wind")
    elif wind:
        drift = f"; the wind from the {wind} is still to be allowed for"
    adjustment = sum(inches for inches, _ in changes)
    parts = "".join(f" {inches:+} {reason}" for inches, reason in changes if inches)
    working = f" ({_inches_text(speed.inches, 0)}{parts})" if parts else ""
    play.say(number, f'flies {_inches_text(speed.inches, adjustment)}"{working} plus the card{drift}')


def speed_text(speed: Speed) -> str:
    inches = _inches_text(speed.inches, 0)
    return f"{inches}+{speed.dice}" if speed.dice else inches


def _inches_text(inches: tuple[int, int], adjustment: int) -> str:
    low, high = (max(end + adjustment, 0) for end in inches)
    return str(low) if low == high else f"{low}-{high}"
