"""What a burst or a round of flak can hope for, before any die is thrown."""

from fractions import Fraction
from typing import NamedTuple

from tracker.engine.combat import aiming, attacks
from tracker.engine.dice import rolls
from tracker.engine.needs import Given
from tracker.engine.play import Cause, Play
from tracker.engine.procedure import DETAIL, Trial, procedure_of
from tracker.engine.rules import Rules
from tracker.games.hex.shooting import Flak, Shoot, attack_named
from tracker.model.errors import Refusal
from tracker.model.sheet import Gun
from tracker.model.state import State
from tracker.model.text import counted, percent
from tracker.rulebook.attacks import FLAK, Attack

_MOST_DICE_WALKED = 7


class Prospect(NamedTuple):
    needs: str
    hit: str
    critical: str
    """These two are empty if the dice can fall too many ways."""

    def __str__(self) -> str:
        return f"{self.needs}, hit {self.hit}, critical {self.critical}" if self.hit else self.needs


def _prospect(rules: Rules, state: State, attack: Attack, target: int, cause: Cause) -> Prospect:
    """Like the odds, it takes no for an answer to whatever a modifier would ask."""
    assert cause.burst is not None
    play, first = Play(procedure_of(rules), state, lambda need: Given(need.options[-1])), attack.stages[0]
    tries, dice = attack.tries(cause.burst.dice)
    aimed = aiming.aim(play, attack, first, dice, target, cause)
    aimed = aiming.with_lasting(play, aimed, aiming.roller_of(first, target, cause))
    chances: tuple[Fraction, ...] = aiming.chances(aimed, tries) or ()
    return Prospect(aimed.wording, *(list(map(percent, chances)) or ["", ""]))


def of_a_burst(rules: Rules, state: State, shot: Shoot, name: str, gun: Gun) -> Prospect:
    return _prospect(rules, state, attack_named(rules, gun.attack), shot.target, shot.cause(name, gun))


def of_flak(rules: Rules, state: State, flak: Flak, target: int) -> Prospect:
    return _prospect(rules, state, attack_named(rules, FLAK), target, flak.cause)


def _try(play: Play, attack: Attack, target: int, cause: Cause, events: set[str], guns_to_come: int = 0) -> None:
    thrown = attacks.throw(play, attack, target, cause, carry=(guns_to_come, *sorted(events)))
    if thrown.has_hit:
        events.add("hit")
    if thrown.is_critical or (thrown.left and any(stage.critical for stage in attack.stages)):
        events.add("critical")
    with play.step():
        # A table matters only if it could end the target before another gun has its chance of a critical hit.
        attacks.inflict(play, attack, thrown, target, cause, tables=guns_to_come > 0 and "critical" not in events)


def _harm(before: State, play: Play, target: int) -> set[str]:
    boxes = play[target].hits - before.aircraft[target].hits
    events = {f"{DETAIL}{counted(boxes, 'box', 'boxes')} at once"} if boxes > 0 else set()
    if "lost" in play[target].conditions:
        events.add(f"{DETAIL}lost by those boxes alone")
    return events


def _shoot_trial(play: Play, shot: Shoot) -> set[str]:
    before, events = play.state, set[str]()
    for at, (attack, cause) in enumerate(shot.bursts(play), 1):
        _try(play, attack, shot.target, cause, events, len(shot.guns) - at)
    return events | _harm(before, play, shot.target)


def _reckon_a_big_burst(play: Play, shot: Shoot) -> dict[str, Fraction] | None:
    """One gun, whose hits and critical hits all come of one handful."""
    (attack, cause), *others = shot.bursts(play)
    assert cause.burst is not None
    (first, *rest), (tries, dice) = attack.stages, attack.tries(cause.burst.dice)
    is_plain = not any(stage.again or stage.triggers or stage.critical for stage in rest)
    if others or tries <= _MOST_DICE_WALKED or not is_plain or rolls.lasting_on(play, shot.shooter):
        return None
    chances = aiming.chances(aiming.aim(play, attack, first, dice, shot.target, cause), tries)
    return chances and {"hit": chances[0], "critical": chances[1]}


def _flak_trial(play: Play, flak: Flak) -> set[str]:
    before, events, (target, *others) = play.state, set[str](), flak.under_fire(play)
    if others:
        raise Refusal("Ask about one aircraft: the odds of flak are for each of them.")
    _try(play, attack_named(play.rules, FLAK), target, flak.cause, events)
    return events | _harm(before, play, target)


TRIALS = {
    "shoot": Trial(
        Shoot,
        "A burst from {0.shooter} at {0.target}, range {0.range}",
        "hit critical",
        _shoot_trial,
        _reckon_a_big_burst,
    ),
    "flak": Trial(Flak, "Flak on {0.targets}, total {0.total}", "hit critical", _flak_trial),
}
