"""What a pilot can ask for: a card, a move, a gun, a snake, a pass or a lap."""

import re
from functools import partial

from attrs import evolve

from tracker.engine.questions import Offer, Option, Question, Step
from tracker.games.waagh import inches, moving, notes, planes, shooting
from tracker.games.waagh.commands import Lap
from tracker.games.waagh.moving import Land, Move
from tracker.games.waagh.notes import Card
from tracker.games.waagh.own import pilot
from tracker.games.waagh.planes import GROUND, PlaneRules, level
from tracker.games.waagh.shooting import Shoot, Snake
from tracker.games.waagh.turns import Pass
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State

LEVEL_KEYS = {0: "l", 1: "u", 2: "U", -1: "d", -2: "D"}
_HEADINGS = {"against": ("a", "Against it"), "along": ("w", "With it"), "across": ("s", "Side on")}


def _move(rules: PlaneRules, state: State, plane: Aircraft) -> Option:
    if level(plane) == GROUND or "taking-off" in plane.conditions:
        return Option("m", "Take off", _heading(state, Move(plane.number, "basic")))
    noted, when = state.secrets.get(notes.card_key(plane), (0, ""))
    options = []
    for name, speed in rules.settings.speeds.items():
        cards = _cards(rules, state, Move(plane.number, name), noted)
        why_not = f"Card {noted} cannot be flown at {name} speed." if noted and str(noted) not in speed.levels else ""
        if noted and name == "basic" and isinstance(cards, Question):
            # The card is known, so the commonest moves take one choice.
            options += [each._replace(label=f"Basic, {each.label.lower()}") for each in cards.options]
        else:
            options.append(Option(name[0], name.capitalize(), cards, f'{inches.speed_text(speed)}"', why_not))
    options.append(Option("g", "Land", _heading(state, Land(plane.number)), "to refit and refuel"))
    card = f": card {noted}" if noted else ""
    if when:
        card += f" at the {when}"
    return Option("m", "Move", Question(f"{plane.title} moves{card}", options))


def _cards(rules: PlaneRules, state: State, move: Move, noted: int) -> Step:
    names, allowed = rules.settings.cards, rules.settings.speeds[move.speed].levels
    cards = [card for card in range(1, len(names) + 1) if str(card) in allowed]
    if noted or len(cards) == 1:
        return _levels(rules, state, evolve(move, card=noted or cards[0]))
    options = [Option(str(card), names[card - 1], _levels(rules, state, evolve(move, card=card))) for card in cards]
    return Question(f"{move.pilot} at {move.speed} speed: which card?", options)


def _levels(rules: PlaneRules, state: State, move: Move) -> Step:
    plane, options = state.aircraft[move.pilot], []
    for change in rules.settings.speeds[move.speed].levels.get(str(move.card), ()):
        target, label = level(plane) + change, moving.describe_levels(change).capitalize()
        outcome = "above its ceiling: a stall" if target > rules.ceiling(plane) else f"level {target}"
        options.append(Option(LEVEL_KEYS.get(change, ""), label, _heading(state, evolve(move, levels=change)), outcome))
    return Question(f"{move.pilot} on card {move.card}: height", options)


def _heading(state: State, move: Move | Land) -> Step:
    if not (wind := planes.wind_from(state)):
        return move
    options = [Option(*_HEADINGS[heading], evolve(move, heading=heading)) for heading in moving.HEADINGS]
    return Question(f"The wind is from the {wind}", options)


def _gun(key: str, gun: str, rules: PlaneRules, state: State, plane: Aircraft) -> Option:
    number = plane.number
    options = [
        Option(
            str(each.number),
            each.title,
            Shoot(number, each.number, gun),
            f"on {shooting.to_hit(rules, plane, each, gun)}+",
        )
        for each in rules.pilots(state)
        if each.number != number
    ]
    title = f"{number}'s {gun} gun, {rules.range_in_force(state, plane)}, fires at"
    question = Question(title, options, partial(Shoot.completed, shooter=number, gun=gun), lists_stands=True)
    return Option(key, f"Fire the {gun} gun", question)


def _card(rules: PlaneRules, state: State, plane: Aircraft) -> Option:
    def read(text: str) -> Card:
        found = re.fullmatch(r"([1-9]) ?([se]?)[a-z]*", text.lower())
        if not found:
            raise Refusal("Type the card's number, then s for the start of the move or e for its end.")
        return Card(plane.number, int(found[1]), next((when for when in notes.WHEN if when[0] == found[2]), ""))

    examples = [("3s", "card 3 at the start"), ("3e", "at the end")]
    options = [
        Option(f"{card}{when[0]}", f"{card}: {name}, at the {when}", Card(plane.number, card, when))
        for card, name in enumerate(rules.settings.cards, 1)
        for when in notes.WHEN
    ]
    question = Question(f"{plane.title}'s secret card", options, read, examples, is_secret=True)
    label = "Replace the noted card" if notes.holds_a_card(rules, state, plane) else "Note a card"
    return Option("p", label, question, why_not="The game is over." if rules.is_over(state) else "")


def _snake(rules: PlaneRules, state: State, plane: Aircraft) -> Option:
    number, options = plane.number, []
    for each in rules.pilots(state):
        if each.number != number:
            read = partial(Snake.completed, thrower=number, target=each.number)
            probe = Snake(number, each.number, "1")
            distance = Question(f"Inches to {each.number}", (), read, [("7.5", "inches")], probe=probe)
            options.append(Option(str(each.number), each.title, distance))
    title, examples = f"{number} throws a snake: target and inches", [("2 7.5", 'at plane 2, 7.5" away')]
    question = Question(title, options, partial(Snake.completed, thrower=number), examples, lists_stands=True)
    return Option("s", "Throw a snake", question, applies=rules.klan(plane).throws_snakes)


def _pass(rules: PlaneRules, state: State, plane: Aircraft) -> Option:
    if rules.owes_a_move(state, plane):
        return Option("z", "Pass the move", Pass(plane.number), "it was made off the record")
    why_not = "" if _can_hold_fire(rules, state, plane) else f"{plane.number} has nothing left to pass this turn."
    return Option("z", "Hold fire", Pass(plane.number), why_not=why_not)


def _can_hold_fire(rules: PlaneRules, state: State, plane: Aircraft) -> bool:
    is_armed = any(not rules.why_silent(state, plane, gun) for gun in rules.settings.guns)
    return is_armed and pilot(plane).passed_shots != state.turn


def _lap(rules: PlaneRules, _state: State, plane: Aircraft) -> Option:
    why_not = "" if rules.switches.get("race") == "yes" else "This game is not a race."
    return Option("j", "Count a lap", Lap(plane.number), why_not=why_not, applies=not why_not)


def is_open(rules: PlaneRules, state: State, plane: Aircraft, topic: str) -> bool:
    """Whether a move, a pass, a snake or a gun is on offer. It tries no command, so it can be asked at every key."""
    if not state.turn or rules.is_over(state) or not rules.in_play(state, plane):
        return False
    others = [each for each in rules.pilots(state) if each.number != plane.number]
    if topic == "move":
        return not rules.why_not_moving(state, plane)
    if topic == "pass":
        return not _pass(rules, state, plane).why_not
    if topic == "snake":
        return any(not shooting.why_no_snake(rules, state, plane, each) for each in others)
    is_in_reach = any(shooting.to_hit(rules, plane, each, topic) is not None for each in others)
    return is_in_reach and not rules.why_silent(state, plane, topic)


def topic_of(gun: str) -> str:
    return gun if gun in ("front", "rear") else f"{gun} gun"


def offers_in(rules: PlaneRules) -> dict[str, Offer]:
    """With any gun that a club has added."""
    added = {topic_of(gun): partial(_gun, "g", gun) for gun in rules.settings.guns if topic_of(gun) not in OFFERS}
    return OFFERS | added


OFFERS: dict[str, Offer] = {
    "card": _card,
    "move": _move,
    "front": partial(_gun, "f", "front"),
    "rear": partial(_gun, "F", "rear"),
    "snake": _snake,
    "pass": _pass,
    "lap": _lap,
}
