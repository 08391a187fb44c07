"""Entering a shot: on one line, from an earlier shot, or a question at a time."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import NamedTuple

from tracker.engine.command import Offer, Order, under_way
from tracker.engine.grammar import (
    Stands,
    Words,
    gun_letters,
)
from tracker.engine.questions import Hand, LazyOptions, Option, Question, Step, stand_option
from tracker.engine.rules import Rules
from tracker.games.hex.gunfire import RANGES, Gunfire, guns_of_all, or_a_front_gun
from tracker.games.hex.shot_line import ShotLine, read_shot_line
from tracker.model.errors import Refusal
from tracker.model.state import FRONT, Aircraft, Gun
from tracker.model.text import counted, listing, sentence_case
from tracker.views.card import Card, GunState

_MOST_RANGES = 20


class Shoot(Gunfire):
    @classmethod
    def offers_in(cls, rules: Rules) -> list[Offer]:
        order = Order("shoot", "Shoot", lambda hand: bool(hand.rules.guns_of(hand.aircraft)), takes_several=True)
        first = Offer(
            "g",
            "Shoot: the target, the range, and a bomber's gun",
            hint="shoot",
            when=under_way,
            order=order,
            words="fire, attack, guns, burst",
        )
        recalls = (
            Offer(key, each.title, partial(_ask_recalled, each), each.hint, when=under_way)
            for key, each in RECALLS.items()
        )
        return [first, *recalls]

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        """Which guns, at whom, and how far."""
        shot, guns = cls(hand.as_typed, 0), _guns_to_aim(hand)
        if len(guns) == 1:
            first = _at_whom(hand, shot.replace(guns=tuple(guns)))
        else:
            first = _which_guns(hand, lambda chosen: _at_whom(hand, shot.replace(guns=chosen)))
        return _with_a_line(
            first.replace(lists_stands=True) if hand.is_referee else first, hand, shot, ("25 3⏎", "target range")
        )

    @classmethod
    def odds_for(cls, hand: Hand) -> Iterator[list[str]]:
        """A table by range for each gun that can fire. Guns with the same chances share one."""
        shooter, tables = hand.aircraft, dict[tuple[str, ...], list[str]]()
        for target in _targets(hand, friends=False)[:1]:
            for name in hand.rules.guns_of(shooter):
                if not hand.rules.why_silent(hand.state, shooter, name) and (
                    rows := cls(hand.selection, target.number).by_range(hand, name, 10)
                ):
                    lines = (f"  {label:<5}" + "".join(f"{cell:>7}" for cell in row) for label, *row in rows)
                    tables.setdefault(tuple(lines), []).append(name)
            for table, names in tables.items():
                yield [f"A burst from {shooter.number}'s {listing(names, 'or')} gun at {target.title}", *table]


# Shots that were fired lately


class _Fired(NamedTuple):
    shooter: int
    target: int
    range: int
    """0 if it is not known, or they have moved since."""


def _fired_lately(hand: Hand) -> list[_Fired]:
    """Latest first. Hits that were booked with their attacker count too."""
    found, state = [], hand.state
    for turn, command in hand.recent():
        actors, targets = (
            [number for stands in command.named(role) for number in stands.numbers if number in state.aircraft]
            for role in ("actor", "target")
        )
        if isinstance(command, Shoot) and turn == state.turn and targets:
            ranges = dict(zip(actors, cycle(command.ranges))) if len(command.ranges) in (1, len(actors)) else {}
            fired = (each for each in reversed(actors) if turn in state.aircraft[each].fired.values())
            found += [_Fired(each, command.target, ranges.get(each, 0)) for each in fired]
        elif len(targets) == 1 and (isinstance(command, Shoot) or not state.aircraft[targets[0]].sheet.is_ground):
            found += [_Fired(each, targets[0], 0) for each in reversed(actors)]
    return found


def _range_known(lately: list[_Fired], shooters: Sequence[int], target: int) -> tuple[int, ...]:
    """That of this turn's last shot between each and the target, whichever fired it. Nothing, if one has none."""
    known = {frozenset(each[:2]): each.range for each in reversed(lately) if each.range}
    ranges = tuple(known.get(frozenset((shooter, target)), 0) for shooter in shooters)
    return () if not all(ranges) else ranges[:1] if len(set(ranges)) == 1 else ranges


def _attackers(hand: Hand, lately: list[_Fired]) -> list[int]:
    return [each.shooter for each in lately if each.target in hand.stands]


def _own_targets(hand: Hand, lately: list[_Fired]) -> list[int]:
    return [each.target for each in lately if each.shooter in hand.stands]


def _sides_targets(hand: Hand, lately: list[_Fired]) -> list[int]:
    side = hand.selected[0].side
    return [each.target for each in lately if hand.state.aircraft[each.shooter].side == side]


class Recall(NamedTuple):
    """A key that takes its target from an earlier shot."""

    title: str
    targets: Callable[[Hand, list[_Fired]], list[int]]
    lack: str
    hint: str = ""

    def begun(self, hand: Hand) -> tuple[Hand, Shoot]:
        """Who fires, and the shot with its target and, if that is known, its range."""
        lately, named = _fired_lately(hand), hand.selection
        if self.targets is _attackers and hand.has_just_acted and lately and lately[0].shooter in hand.stands:
            # The attacker is still in hand, so it is his target that fires back.
            hand = hand._replace(stands=(lately[0].target,))
        if not (targets := self.targets(hand, lately)):
            raise Refusal(f"{named} {self.lack} in this turn or the last. g names a target.")
        hand.rules.require_target(hand.state, hand.state.aircraft[targets[0]])
        return hand, Shoot(hand.as_typed, targets[0], ranges=_range_known(lately, hand.stands, targets[0]))


RECALLS = {
    "/": Recall(
        "Return fire: at its last attacker, or straight after a shot", _attackers, "has not been fired at", "fire back"
    ),
    ";": Recall("Fire again at its last target", _own_targets, "has not fired"),
    "J": Recall("Join in: fire at its side's last target", _sides_targets, "is on a side that has not fired"),
}


# The referee's line


def _guns_to_aim(hand: Hand) -> dict[str, Gun]:
    stand, guns = hand.selected[0], guns_of_all(hand.rules, hand.selected)
    if not (guns or hand.is_referee):
        raise Refusal(f"{stand.number} has no guns on its sheet.")
    if stand.sheet.is_ground and not guns:
        raise Refusal(f"{stand.number} has no guns to aim. Flak begins with its target: 25F12 by {stand.number}⏎.")
    return guns


def _ask_recalled(recall: Recall, hand: Hand) -> Question:
    hand, shot = recall.begun(hand)
    example = ("⏎", f"range {shot.range_text}") if shot.ranges else ("3⏎", "range")
    return _with_a_line(Question(""), hand, shot, example)


def _with_a_line(question: Question, hand: Hand, shot: Shoot, example: tuple[str, str]) -> Question:
    guns = _guns_to_aim(hand)
    read = partial(read_shot_line, guns=guns, has_target=bool(shot.target))
    letters = [("a-z", "guns")] if len(guns) > 1 else []
    examples = [
        example,
        *letters,
        ("2 5 9", "then its dice"),
        ("+1", "modifier"),
        ("!", "anyway"),
        ("4d10", "other dice"),
    ]
    return question.replace(
        shorthand=f"{fires(shot.shooters)} at {shot.target or ''}".rstrip(),
        typed=lambda text: _typed_shot(hand, shot, read(text)),
        faces_in=lambda text: read(text).faces,
        examples=examples,
    )


def fires(shooters: Stands) -> str:
    return f"{shooters} {'fires' if shooters.is_one else 'fire'}"


def _ready_guns(hand: Hand) -> tuple[str, ...]:
    return tuple(name for name, gun in gun_states(hand).items() if gun.can_fire)


def _typed_shot(hand: Hand, begun: Shoot, line: ShotLine) -> Step:
    if not (line.ranges or begun.ranges):
        raise Refusal(
            "Give the range first, like 3." if begun.target else "Give the target and then the range, like 25 3."
        )
    shot = begun.replace(
        target=begun.target or Words(line.target, Shoot.usage).stand(),
        ranges=RANGES.read(Words(line.ranges, Shoot.usage)) if line.ranges else begun.ranges,
        guns=_ready_guns(hand) if line.has_all_guns else line.guns,
        dice=line.dice,
        plus=line.plus,
        anyway=line.anyway,
    )
    if shot.guns or FRONT in or_a_front_gun(hand.rules, guns_of_all(hand.rules, hand.selected)):
        return shot
    return _which_guns(hand, lambda chosen: shot.replace(guns=chosen), anyway=shot.anyway)


# One question at a time


def _which_guns(
    hand: Hand, then: Callable[[tuple[str, ...]], Step], chosen: tuple[str, ...] | None = None, *, anyway: bool = False
) -> Question:
    """One gun takes one answer. Several are `chosen` one by one."""
    guns, shooters, so_far = gun_states(hand), hand.as_typed, chosen or ()
    keys, ready = gun_letters(guns), _ready_guns(hand)
    if not (ready or hand.is_referee):
        raise Refusal(
            f"No gun of {shooters} can fire: {listing(dict.fromkeys(each.why_not for each in guns.values()))}."
        )

    def options() -> list[Option]:
        listed = [Option("=", f"Fire the {listing(chosen)}", then(chosen), recap="")] if chosen else []
        for name in (each for each in guns if each not in so_far):
            step = then((name,)) if chosen is None else _which_guns(hand, then, (*chosen, name), anyway=anyway)
            why_not = (
                "" if anyway else guns[name].why_not and f"{shooters}'s {name} gun cannot fire: {guns[name].why_not}."
            )
            listed.append(Option(keys[name], sentence_case(name), step, guns[name].figures, why_not))
        if chosen is None and len(ready) > 1:
            several = _which_guns(hand, then, (), anyway=anyway)
            listed.append(Option("+", "Several guns", several, "at one target", recap=""))
            listed.append(Option("*", "All guns", then(ready), "that can fire"))
        return listed

    # Without a probe, every order of every set of guns would be tried before a dead end was known.
    probe = None if chosen is None else then(chosen or ready[:1])
    return Question(f"{fires(shooters)} which gun{' as well' if chosen else ''}?", LazyOptions(options), probe=probe)


def gun_states(hand: Hand) -> dict[str, GunState]:
    """Of several aircraft's guns with one name, the first that can fire."""
    found: dict[str, GunState] = {}
    for gun in (gun for each in hand.selected for gun in Card(hand.rules, hand.state, each).guns):
        if gun.name not in found or (gun.can_fire and not found[gun.name].can_fire):
            found[gun.name] = gun
    return found


def _targets(hand: Hand, *, friends: bool) -> list[Aircraft]:
    side, state = hand.selected[0].side, hand.state
    others = (each for each in state.roster if each.number not in hand.stands and hand.rules.is_active(state, each))
    return [each for each in others if friends == bool(side and each.side == side)]


def _at_whom(hand: Hand, shot: Shoot, *, friends: bool = False) -> Question:
    """Those that it has traded shots with come first, and once more with the range if that is known."""
    targets = _targets(hand, friends=friends)

    def options() -> list[Option]:
        lately, listed = _fired_lately(hand), list[Option]()
        remarks = dict.fromkeys(_attackers(hand, lately), "Back")
        remarks |= {each: "Again" for each in _own_targets(hand, lately) if each not in remarks}
        for target in sorted(targets, key=lambda each: each.number not in remarks):
            aimed = shot.replace(target=target.number)
            if len(ranges := _range_known(lately, hand.stands, target.number)) == 1:
                words = f"{target.title}, {counted(ranges[0], 'hex', 'hexes')}"
                key, label = f"{target.number}@{ranges[0]}", f"{remarks[target.number]} at {words}"
                listed.append(Option(key, label, aimed.replace(ranges=ranges), recap=words))
            detail = f"{Card(hand.rules, hand.state, target).hits_text} boxes"
            listed.append(
                stand_option(target, _how_far(hand, aimed), detail + _REMARKS[remarks.get(target.number, "")])
            )
        if not friends and _targets(hand, friends=True):
            listed.append(Option("own", "Its own side", _at_whom(hand, shot, friends=True), recap=""))
        return listed or [Option("", "Nobody", shot, why_not="There is nothing to shoot at.")]

    probe = next((shot.replace(target=each.number, ranges=(1,)) for each in targets), None)
    is_one = shot.shooters.is_one and not shot.guns[1:]
    title = f"{shot.shooters}'s {listing(shot.guns)} {'gun fires' if is_one else 'guns fire'} at"
    return Question(title, LazyOptions(options), probe=probe, lists_stands=True)


_REMARKS = {"Back": ", attacker", "Again": ", last target", "": ""}


def _ranges(hand: Hand, shot: Shoot) -> range:
    """One aircraft's guns must all reach. In a volley, any may."""
    guns = or_a_front_gun(hand.rules, guns_of_all(hand.rules, hand.selected))
    reaches = [hand.rules.reach_of(guns[name]) or _MOST_RANGES for name in shot.guns or (FRONT,)]
    return range(1, min((min if shot.shooters.is_one else max)(reaches), _MOST_RANGES) + 1)


def _how_far(hand: Hand, shot: Shoot) -> Question:
    def options() -> list[Option]:
        listed = []
        for distance in _ranges(hand, shot):
            aimed = shot.replace(ranges=(distance,))
            needs = str(aimed.prospect(hand, shot.guns[0])) if len(shot.guns) == 1 else ""
            listed.append(Option(str(distance), counted(distance, "hex", "hexes"), aimed, needs))
        if not shot.shooters.is_one:
            listed.append(Option("each", "A range for each", _how_far_each(hand, shot, {}), recap=""))
        return listed

    title = f"Range from {shot.shooters} to {shot.target}"
    return Question(title, LazyOptions(options), probe=shot.replace(ranges=(1,)))


def _how_far_each(hand: Hand, shot: Shoot, given: dict[int, int]) -> Step:
    """A range of 0 takes that aircraft out of the volley."""
    firing = {number: distance for number, distance in given.items() if distance}
    if len(given) == len(hand.stands):
        return shot.replace(shooters=Stands(tuple(firing)), ranges=tuple(firing.values()))
    number = hand.stands[len(given)]

    def options() -> list[Option]:
        labels = {
            distance: (counted(distance, "hex", "hexes"), f"{number} at {distance}") for distance in _ranges(hand, shot)
        }
        if firing or number != hand.stands[-1]:
            labels[0] = "Holds its fire", f"not {number}"
        return [
            Option(str(distance), label, _how_far_each(hand, shot, given | {number: distance}), recap=recap)
            for distance, (label, recap) in labels.items()
        ]

    return Question(f"Range from {number} to {shot.target}", LazyOptions(options), probe=shot.replace(ranges=(1,)))
