"""An attack, stage by stage: first all its dice against numbers, then the harm that is left."""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from typing import NamedTuple

from tracker.engine.combat import effects
from tracker.engine.combat.aiming import Aim, aim, roller_of
from tracker.engine.dice import rolls
from tracker.engine.dice.rolls import can_be_counted, roll_pool
from tracker.engine.grammar import OTHER
from tracker.engine.play import Cause, Play, Severity
from tracker.model.dice import Dice, read_dice
from tracker.model.errors import Refusal
from tracker.model.text import counted, in_words
from tracker.rulebook.attacks import Attack, Stage, Trigger
from tracker.rulebook.tables import Effect

Try = tuple[int, ...]
"""The faces of one die, or of several that are added up."""


class Thrown(NamedTuple):
    """What an attack's dice have come to, before any harm is done."""

    left: int
    """The successes that reach its last stages."""
    has_hit: bool = False
    """Some die of its first stage succeeded."""
    triggered: tuple[Trigger, ...] = ()

    @property
    def is_critical(self) -> bool:
        return any(trigger.critical for trigger in self.triggered)

    @property
    def for_odds(self) -> Hashable:
        return self.left, self.has_hit, tuple(map(id, self.triggered)) if self.triggered else ()

    def joined_with(self, more: "Thrown") -> "Thrown":
        return Thrown(self.left + more.left, self.has_hit or more.has_hit, self.triggered + more.triggered)


_NOTHING = Thrown(0)


def make(play: Play, attack: Attack, target: int, cause: Cause) -> None:
    with play.step():
        thrown = throw(play, attack, target, cause)
    if thrown.left or thrown.triggered:
        inflict(play, attack, thrown, target, cause)


def throw(play: Play, attack: Attack, target: int, cause: Cause, *, carry: Hashable = ()) -> Thrown:
    """Each kind of die goes through all the stages in turn. For odds, `carry` is what the caller keeps of others."""
    assert cause.burst is not None, "an attack is told what is fired"
    thrown = Thrown(1, has_hit=True) if attack.is_only_draws else _NOTHING
    with _if_secret(play, attack, target, cause):
        for at, handful in enumerate(attack.tries(cause.burst.dice)):
            more = _throw_handful(play, attack, handful, target, cause, (carry, at, thrown.for_odds))
            thrown = thrown.joined_with(more) if at else more
    return thrown


def _if_secret(play: Play, attack: Attack, target: int, cause: Cause) -> AbstractContextManager[None]:
    """Dice that depend on a secret are its keeper's to roll. Those that would tell one are kept off the log."""
    secrecy = play.rules.secrecy
    if not secrecy.is_on:
        return play.secretly()
    read = [cause.by if each == "attacker" else target for each in sorted(secrecy.read_by(attack))]
    told = [target] if target not in read and secrecy.is_told_by(attack.effects()) else []
    return play.secretly(*read, *told, cover="rolls dice that are not shown", asks_openly=not read)


def _throw_handful(
    play: Play, attack: Attack, handful: tuple[int, Dice], target: int, cause: Cause, carry: Hashable
) -> Thrown:
    count, dice = handful
    thrown, missed, aimed = Thrown(count), 0, None
    for at, stage in enumerate(attack.rolled_stages):
        tries = missed if stage.again else thrown.left
        if not tries:
            missed = 0
            continue
        if not (stage.again and aimed):
            aimed = aim(play, attack, stage, read_dice(stage.dice) if stage.dice else dice, target, cause)
        kept = (carry, at, thrown.for_odds)
        roller, rest = roller_of(stage, target, cause), "" if at else _rest(play, attack, target, cause)
        with play.rolled_by([roller] if stage.save else ()):
            good, plain, triggered, is_whole = _roll(play, aimed, stage, tries, roller, rest, kept)
        if is_whole:
            return Thrown(plain, thrown.has_hit or bool(plain), thrown.triggered)
        count = plain
        if stage.again:
            count += thrown.left
        elif stage.save:
            count = tries - good
        has_hit = thrown.has_hit or (bool(good) and aimed.stage is attack.stages[0])
        thrown, missed = Thrown(count, has_hit, (*thrown.triggered, *triggered)), tries - good
    return thrown


def _rest(play: Play, attack: Attack, target: int, cause: Cause) -> str:
    """The stages that a player may roll and count along with a gun's first, if nothing hangs on their faces."""
    rolled = attack.rolled_stages
    if len(rolled) == 1 or not cause.gunfire or attack.stages[-1].key or any(stage.triggers for stage in rolled):
        return ""
    if cause.burst is None or not can_be_counted(play, target):
        return ""
    return f"the {cause.burst.gun} gun's armour and saves"


def _roll(
    play: Play, aimed: Aim, stage: Stage, tries: int, roller: int, rest: str, carry: Hashable
) -> tuple[int, int, list[Trigger], bool]:
    """The successes, those that set off no trigger, the triggers, and whether he counted the whole attack."""
    noun, needed = stage.noun or ("saved" if stage.save else "hit"), aimed.needed
    if aimed.dice.sides_of_each[1:] or aimed.stage.at_most or aimed.stage.misses_on:
        good = _one_by_one(play, aimed, stage.key, tries, roller, noun)
    else:
        pool = roll_pool(
            play,
            roller,
            Dice(tries, aimed.dice.sides, aimed.dice.modifier),
            needed,
            stage.key,
            noun,
            terms=aimed.terms,
            faces_matter=bool(aimed.triggers),
            pattern=partial(_pattern, aimed),
            rest=rest,
            carry=carry,
        )
        if not aimed.triggers:
            return pool.successes, pool.successes, [], pool.is_whole
        good = list(zip(pool.good_faces))
    plain, triggered = _sort(aimed, good)
    for faces, trigger in triggered:
        if trigger.doubles:
            alike = f"{in_words(good.count(faces))} {faces[0]}s" if len(faces) == 1 else f"double {faces[0]}"
            play.report(roller, f"{alike}: one critical hit instead" if trigger.critical else alike)
    return len(good), plain, [trigger for _, trigger in triggered], False


def _one_by_one(play: Play, aimed: Aim, key: str, tries: int, roller: int, noun: str) -> list[Try]:
    """Tries that are no plain handful: dice that are added up, or that must come out low."""
    good = []

    def outcome(faces: Try, total: int) -> Hashable:
        if not aimed.succeeds(sum(faces), total):
            return False
        return id(aimed.trigger_for(faces, 1)), faces if tries > 1 and aimed.triggers else ()

    for _ in range(tries):
        total = rolls.roll(play, roller, aimed.dice, key, terms=aimed.terms, by_faces=outcome, detail=aimed.wording)
        faces = play.entries[play.last_roll].faces
        is_good = aimed.succeeds(sum(faces), total)
        failure = f"not {noun}" if aimed.stage.save else "miss"
        play.annotate(f"{noun if is_good else failure} ({aimed.wording})")
        if is_good:
            good.append(faces)
    return good


def _sort(aimed: Aim, good: Sequence[Try]) -> tuple[int, list[tuple[Try, Trigger]]]:
    """How many set off nothing, and what the rest set off. Dice that make doubles together set it off once."""
    plain = 0
    triggered: list[tuple[Try, Trigger]] = []
    for faces in dict.fromkeys(good):
        alike = good.count(faces)
        trigger = aimed.trigger_for(faces, alike)
        if trigger is None:
            plain += alike
        else:
            triggered += [(faces, trigger)] * (1 if trigger.doubles and len(faces) == 1 else alike)
    return plain, triggered


def _pattern(aimed: Aim, faces: Sequence[int]) -> Hashable:
    """For odds: handfuls with the same pattern go on alike. One pair is as good as another."""
    if any(trigger.face for trigger in aimed.triggers):
        return tuple(sorted(faces))
    return len(faces), tuple(sorted(min(alike, 2) for alike in Counter(faces).values()))


def inflict(play: Play, attack: Attack, thrown: Thrown, target: int, cause: Cause, *, tables: bool = True) -> None:
    """The last stages for each success that is left, and then the triggers. It ends when the target is down.

    Odds leave out its `tables` where those cannot change the answer.
    """
    source = "" if cause.by is None else f" from {cause.by}"
    harms: list[tuple[Stage | Trigger, int]] = [
        *((stage, thrown.left) for stage in attack.stages if thrown.left and not stage.key),
        *((trigger, 1) for trigger in thrown.triggered),
    ]
    cover = hit_by(cause)
    for harm, count in harms:
        listed = list(harm.do)
        if isinstance(harm, Stage) and harm.table:
            listed = [Effect(roll=harm.table)]
        elif isinstance(harm, Stage) and harm.draw:
            assert cause.burst is not None, "an attack is told what is fired"
            cards = count * harm.cards_at(cause.burst.measure)
            listed, count = [Effect(draw=harm.draw, times=cards)], min(cards, 1)
        elif harm.critical and not play[target].sheet.is_ground:
            listed.append(play.rules.book.critical_effect)
        if not tables:
            listed = [effect for effect in listed if not effect.source]
        if boxes := _plain_boxes(listed) * count:
            listed, count = [_crossing(boxes)], 1
        for _ in range(count):
            if not listed or not play.rules.can_be_harmed(play[target]):
                break
            if not listed[0].source:
                is_secret = play.rules.secrecy.is_told_by(listed)
                with play.secretly(target if is_secret else None, cover=cover):
                    play.say(target, f"takes {counted(boxes, 'hit') if boxes else 'a hit'}{source}")
                cover = "" if is_secret else cover
            with play.step():
                effects.apply_effects(play, listed, target, cause)


def hit_by(cause: Cause) -> str:
    """All that others are told of secret hits."""
    return "is hit" if cause.by is None else f"is hit by {cause.by}"


def _plain_boxes(listed: list[Effect]) -> int:
    """The boxes that the effects cross, if that is all they do: three such hits are one line of the log."""
    if len(listed) == 1 and isinstance(boxes := listed[0].hits, int) and listed[0].is_plain:
        return max(boxes, 0)
    return 0


@lru_cache(maxsize=256)
def _crossing(boxes: int) -> Effect:
    return Effect(hits=boxes)


def cause_of_attack(play: Play, by: int | str | None, target: int) -> Cause:
    if by == OTHER:
        return Cause()
    if not isinstance(by, int):
        return Cause(gunfire=True)
    if by == target:
        raise Refusal(f"{target} cannot attack itself.")
    return Cause(by, gunfire=True)


def begin_result(play: Play, name: str, target: int, by: int | str | None) -> Cause:
    """Before a table or deck that the referee calls for himself: the refusals, and who the attacker is."""
    cause = cause_of_attack(play, by, target)
    play.rules.require_target(play.state, play[target])
    if name == play.rules.book.critical_table and play[target].sheet.is_ground:
        raise Refusal(f"{target} is a ground stand, which takes hits but no critical hits.")
    if by is not None:
        play.say(target, hit_by(cause) if cause.gunfire else "is hit, but not by gunfire")
    warn_of_attacker(play, cause)
    return cause


def warn_of_attacker(play: Play, cause: Cause) -> None:
    """The referee is correcting the books, so an attacker who could not have fired is no refusal."""
    if cause.by is not None and (reason := play.rules.why_not_attacking(play.state, play[cause.by])):
        with play.secretly(cause.by):
            play.warn(Severity.CORRECTION, cause.by, f"could not have fired: {reason}")


def doubt_friendly_fire(play: Play, shooter: int, target: int) -> None:
    if play[shooter].side and play[shooter].side == play[target].side:
        play.warn(Severity.DOUBT, target, f"is on {shooter}'s own side")
