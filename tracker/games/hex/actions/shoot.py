"""Gunfire: a burst from each gun of one aircraft, or a volley from several."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle
from typing import Annotated, Any, NamedTuple, Self

from attrs import evolve

from tracker.engine.combat import aiming, attacks, damage
from tracker.engine.combat.attacks import cause_of_attack
from tracker.engine.command import Command, Offer, Order, under_way
from tracker.engine.dice import rolls
from tracker.engine.grammar import (
    ActorsInOrder,
    After,
    Anyway,
    Numbers,
    Plus,
    ReadBy,
    Stands,
    Target,
    Words,
    gun_letters,
    said_of,
)
from tracker.engine.play import Burst, Cause, Play, Severity
from tracker.engine.questions import Hand, LazyOptions, Option, Question, Step, stand_option
from tracker.engine.rules import Rules
from tracker.games.hex.prospects import Prospect, attack_named, harm_done, prospect, try_out
from tracker.games.hex.shot_line import ShotLine, read_handful, read_shot_line
from tracker.model import limits
from tracker.model.dice import Dice, read_dice
from tracker.model.errors import Refusal
from tracker.model.state import FRONT, Aircraft, Gun
from tracker.model.text import counted, listing, match_name, sentence_case, whole_number
from tracker.rulebook.attacks import RESERVED, Attack
from tracker.views.card import Card, GunState

_MOST_DICE_WALKED = 7
_MOST_RANGES = 20
_RANGES = Numbers("the range", 1, limits.RANGE)


def _may_be_a_gun(word: str) -> bool:
    return word not in RESERVED and whole_number(word) is None


def guns_of_all(rules: Rules, shooters: Iterable[Aircraft]) -> dict[str, Gun]:
    """Of several guns with one name, the first."""
    guns: dict[str, Gun] = {}
    for shooter in shooters:
        guns |= {name: gun for name, gun in rules.guns_of(shooter).items() if name not in guns}
    return guns


class _Aimed(NamedTuple):
    """One gun of one aircraft, with the dice that it is to fire."""

    shooter: int
    name: str
    gun: Gun
    range: int


class Shoot(Command):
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
    ranges: Annotated[tuple[int, ...], After("range", _RANGES)] = ()
    plus: Plus = 0
    anyway: Anyway = False

    @classmethod
    def offers_in(cls, rules: Rules) -> list[Offer]:
        order = Order("shoot", "Shoot", lambda hand: bool(hand.rules.guns_of(hand.aircraft)), takes_several=True)
        first = Offer(
            "g", "Shoot: the target, the range, and a bomber's gun", hint="shoot", when=under_way, order=order
        )
        recalls = (
            Offer(key, each.title, partial(_ask_recalled, each), each.hint, when=under_way)
            for key, each in RECALLS.items()
        )
        return [first, *recalls]

    @classmethod
    def read(cls, words: Words, **known: Any) -> Self:
        shot = super().read(words, **known)
        if not shot.ranges:
            raise words.refusal("Give the range")
        return shot

    @property
    def range_text(self) -> str:
        return _RANGES.write(self.ranges)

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
                play.say(number, f"holds its {name} gun's fire")
                continue
            # A stray burst from an earlier aircraft may have silenced it.
            if number != volley[0].shooter and not self.anyway and (reason := _objection(play, aimed)):
                play.say(number, f"is left out: {said_of(number, reason)}")
                continue
            play.put(evolve(play[number], fired={**play[number].fired, name: play.state.turn}))
            fitted = rules.guns_of(play[number])
            which = f" its {name} gun" if name in fitted and len(fitted) > 1 else ""
            play.say(number, f"fires{which} at {self.target}, range {distance}")
            if gun.ammunition in rules.book.counters:
                damage.spend(play, number, gun.ammunition, 1)
            yield attack_named(rules, gun.attack), self._cause(aimed), len(volley) - at

    def _volley(self, play: Play) -> list[_Aimed]:
        """The guns that fire, in order. Whatever speaks against any of them is said before the first die."""
        rules, volley = play.rules, list[_Aimed]()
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
        fitted = _or_a_front_gun(guns_of_all(rules, shooters))
        if not self.guns and FRONT not in fitted:
            raise Refusal(f"Name {self.shooters}'s gun: {listing(fitted, 'or')}.")
        names = [_gun_named(word, fitted) for word in self.guns] or [FRONT]
        if len(set(names)) < len(names):
            raise Refusal("Name each gun once.")
        return names

    def _guns_that_fire(self, play: Play, shooter: Aircraft, names: list[str], distance: int) -> list[_Aimed]:
        """One aircraft must be able to fire them all. In a volley it fires those that it can."""
        number, fitted = shooter.number, _or_a_front_gun(play.rules.guns_of(shooter))
        cause_of_attack(play, number, self.target)
        chosen = [_Aimed(number, name, self.with_its_dice(fitted[name]), distance) for name in names if name in fitted]
        if not chosen:
            raise Refusal(f"{number} has no {listing(names, 'or')} gun.")
        if not all(each.gun.dice for each in chosen):
            lack = f"{number}'s sheet has no dice for that gun"
            raise Refusal(f"{lack}, so give them, like 'dice 3d10'.", plain=f"{lack}.")
        if not (self.shooters.is_one or play.rules.is_active(play.state, shooter)):
            raise Refusal(f"{number} cannot fire: {play.rules.why_not_attacking(play.state, shooter)}.")
        objections = {each: reason for each in chosen if (reason := _objection(play, each))}
        if self.shooters.is_one or self.anyway or len(objections) == len(chosen):
            for reason in objections.values():
                play.object_to(f"{reason}.", anyway=self.anyway)
            return chosen
        for reason in objections.values():
            play.say(number, f"is a gun short: {said_of(number, reason)}")
        return [each for each in chosen if each not in objections]

    def _cause(self, aimed: _Aimed) -> Cause:
        burst = Burst(aimed.gun.attack, aimed.name, read_dice(aimed.gun.dice), aimed.range, self.plus)
        return Cause(aimed.shooter, gunfire=True, burst=burst)

    def with_its_dice(self, gun: Gun) -> Gun:
        return evolve(gun, dice=str(self.dice)) if self.dice else gun

    def prospect(self, hand: Hand, name: str) -> Prospect:
        """Of the first aircraft that has that gun, at the first range."""
        shooter = next(each for each in hand.selected if name in hand.rules.guns_of(each))
        aimed = _Aimed(shooter.number, name, self.with_its_dice(hand.rules.guns_of(shooter)[name]), self.ranges[0])
        return prospect(hand.rules, hand.state, self.target, self._cause(aimed))

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        """Which guns, at whom, and how far."""
        shot, guns = cls(hand.as_typed, 0), _guns_to_aim(hand)
        if len(guns) == 1:
            first = _at_whom(hand, shot.replace(guns=tuple(guns)))
        else:
            first = _which_guns(hand, lambda chosen: _at_whom(hand, shot.replace(guns=chosen)))
        return _with_a_line(first, hand, shot, ("25 3⏎", "target range"))

    def trial(self, play: Play) -> set[str]:
        before, outcomes = play.state, set[str]()
        for attack, cause, to_come in self.bursts(play):
            try_out(play, attack, self.target, cause, outcomes, to_come)
        return outcomes | harm_done(before, play, self.target)

    def odds_by_formula(self, play: Play) -> dict[str, Fraction] | None:
        """For one big gun, whose hits and critical hits all come of one handful."""
        (attack, cause, _), *others = self.bursts(play)
        assert cause.burst is not None
        assert cause.by is not None
        (first, *rest), (tries, dice) = attack.stages, attack.tries(cause.burst.dice)
        is_plain = not any(stage.again or stage.triggers or stage.critical for stage in rest)
        if others or tries <= _MOST_DICE_WALKED or not is_plain or rolls.lasting_on(play, cause.by):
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
                    rows := cls(hand.selection, target.number).by_range(hand, name, 10)
                ):
                    lines = (f"  {label:<5}" + "".join(f"{cell:>7}" for cell in row) for label, *row in rows)
                    tables.setdefault(tuple(lines), []).append(name)
            for table, names in tables.items():
                yield [f"A burst from {shooter.number}'s {listing(names, 'or')} gun at {target.title}", *table]

    def by_range(self, hand: Hand, name: str, most: int) -> list[list[str]]:
        """Rows of what one gun needs at each range, and of its chances, each after its label."""
        gun = guns_of_all(hand.rules, hand.selected).get(name)
        if gun is None or not (self.dice or gun.dice) or hand.rules.attack_named(gun.attack) is None:
            return []
        reach = hand.rules.reach_of(self.with_its_dice(gun)) or most
        columns = [(str(at), *self.replace(ranges=(at,)).prospect(hand, name)) for at in range(1, min(reach, most) + 1)]
        return [
            [cell if len(cell) < 7 else "-" for cell in row]
            for row in zip(("range", "needs", "hit", "crit"), *columns, strict=True)
        ]


def _or_a_front_gun(guns: dict[str, Gun]) -> dict[str, Gun]:
    """A sheet with no dice at all can fire one, with dice that the referee gives."""
    return guns if any(gun.dice for gun in guns.values()) else {FRONT: Gun()} | guns


def _objection(play: Play, aimed: _Aimed) -> str:
    """What the rules have against it, which `anyway` overrides."""
    rules, subject = play.rules, f"{aimed.shooter}'s {aimed.name} gun"
    attack, reach = attack_named(rules, aimed.gun.attack), rules.reach_of(aimed.gun)
    if reason := rules.why_silent(play.state, play[aimed.shooter], aimed.name):
        return f"{subject} cannot fire: {reason}"
    if reach is not None and aimed.range > reach:
        return f"{subject} reaches {counted(reach, 'hex', 'hexes')}, not {aimed.range}"
    if attack.stages[0].needed_at(aimed.range) is None:
        return f"{subject} cannot hit at range {aimed.range}"
    return ""


def _doubt_height(play: Play, shooter: Aircraft, target: Aircraft, distance: int) -> None:
    above = shooter.altitude - target.altitude if shooter.altitude and target.altitude else 0
    if abs(above) > distance:
        where = f"{abs(above)} levels {'above' if above > 0 else 'below'} {target.number}"
        play.warn(Severity.DOUBT, shooter.number, f"is {where}, and the range is only {distance}")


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
        if self.targets is _attackers and lately and lately[0].shooter in hand.stands:
            # The attacker is still in hand, so it is his target that fires back.
            hand = hand._replace(stands=(lately[0].target,))
        if not (targets := self.targets(hand, lately)):
            raise Refusal(f"{named} {self.lack} in this turn or the last. g names a target.")
        hand.rules.require_target(hand.state, hand.state.aircraft[targets[0]])
        return hand, Shoot(hand.as_typed, targets[0], ranges=_range_known(lately, hand.stands, targets[0]))


RECALLS = {
    "/": Recall(
        "Fire back: at its last attacker, or straight after a shot", _attackers, "has not been fired at", "back"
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
    examples = [example, *letters, ("259", "its dice"), ("+1", "modifier"), ("!", "anyway"), ("4d10", "other dice")]
    return question.replace(
        shorthand=f"{fires(shot.shooters)} at {shot.target or ''}".rstrip(),
        typed=lambda text: _typed_shot(hand, shot, read(text)),
        faces_in=lambda text: read(text).faces,
        examples=examples,
    )


def fires(shooters: Stands) -> str:
    return f"{shooters} {'fires' if shooters.is_one else 'fire'}"


def _typed_shot(hand: Hand, begun: Shoot, line: ShotLine) -> Step:
    if not (line.ranges or begun.ranges):
        raise Refusal(
            "Give the range first, like 3." if begun.target else "Give the target and then the range, like 25 3."
        )
    shot = begun.replace(
        target=begun.target or Words(line.target, Shoot.usage).stand(),
        ranges=_RANGES.read(Words(line.ranges, Shoot.usage)) if line.ranges else begun.ranges,
        guns=line.guns,
        dice=line.dice,
        plus=line.plus,
        anyway=line.anyway,
    )
    if shot.guns or FRONT in _or_a_front_gun(guns_of_all(hand.rules, hand.selected)):
        return shot
    return _which_guns(hand, lambda chosen: shot.replace(guns=chosen), anyway=shot.anyway)


# One question at a time


def _which_guns(
    hand: Hand, then: Callable[[tuple[str, ...]], Step], chosen: tuple[str, ...] | None = None, *, anyway: bool = False
) -> Question:
    """One gun takes one answer. Several are `chosen` one by one."""
    guns, shooters, so_far = gun_states(hand), hand.as_typed, chosen or ()
    keys, ready = gun_letters(guns), tuple(name for name, gun in guns.items() if gun.can_fire)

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
    guns = _or_a_front_gun(guns_of_all(hand.rules, hand.selected))
    reaches = [hand.rules.reach_of(guns[name]) or _MOST_RANGES for name in shot.guns or (FRONT,)]
    return range(1, min((min if shot.shooters.is_one else max)(reaches), _MOST_RANGES) + 1)


def _how_far(hand: Hand, shot: Shoot) -> Question:
    def options() -> list[Option]:
        listed = []
        for distance in _ranges(hand, shot):
            aimed = shot.replace(ranges=(distance,))
            needs = f"needs {aimed.prospect(hand, shot.guns[0])}" if len(shot.guns) == 1 else ""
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
