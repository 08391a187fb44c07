"""What a burst or a round of flak can hope for, before any die is thrown."""

from fractions import Fraction
from typing import NamedTuple

from tracker.engine.combat import aiming, attacks
from tracker.engine.command import DETAIL
from tracker.engine.needs import Given
from tracker.engine.play import Cause, Play
from tracker.engine.procedure import procedure_of
from tracker.engine.rules import Rules
from tracker.model.errors import Refusal
from tracker.model.state import State
from tracker.model.text import counted, percent, quoted
from tracker.rulebook.attacks import Attack


class Prospect(NamedTuple):
    needs: str
    hit: str
    critical: str
    """These two are empty if the dice can fall too many ways, and all three if there are no dice."""
    cards: int = 0
    """Of an attack that is only draws."""

    def __str__(self) -> str:
        return f"needs {self.needs}, hit {self.hit}, critical {self.critical}" if self.hit else self.in_short

    @property
    def in_short(self) -> str:
        return counted(self.cards, "card") if not self.needs else f"needs {self.needs}"


def prospect(rules: Rules, state: State, target: int, cause: Cause) -> Prospect:
    """Like the odds, it takes no for an answer to whatever a modifier would ask."""
    assert cause.burst is not None
    attack = attack_named(rules, cause.burst.attack)
    if attack.is_only_draws:
        return Prospect("", "", "", sum(stage.cards_at(cause.burst.measure) for stage in attack.stages if stage.draw))
    handfuls = first_aims(Play(procedure_of(rules), state, lambda need: Given(need.options[-1])), attack, target, cause)
    chances: tuple[Fraction, ...] = aiming.chances(handfuls) or ()
    hit, critical = map(percent, chances) if chances else ("", "")
    needs = next((aimed for _, aimed in handfuls if aimed.good_totals), handfuls[0][1]).wording
    return Prospect(needs, hit, critical)


def first_aims(play: Play, attack: Attack, target: int, cause: Cause) -> list[tuple[int, aiming.Aim]]:
    """For each kind of die: its tries in the first stage, and what they need."""
    assert cause.burst is not None
    first = attack.stages[0]
    roller = aiming.roller_of(first, target, cause)
    return [
        (tries, aiming.with_lasting(play, aiming.aim(play, attack, first, dice, target, cause), roller))
        for tries, dice in attack.tries(cause.burst.dice)
    ]


def try_out(play: Play, attack: Attack, target: int, cause: Cause, outcomes: set[str], guns_to_come: int = 0) -> None:
    """For odds: adds "hit" and "critical" to the outcomes, if they come about."""
    thrown = attacks.throw(play, attack, target, cause, carry=(guns_to_come, *sorted(outcomes)))
    if thrown.has_hit:
        outcomes.add("hit")
    if thrown.is_critical or (thrown.left and any(stage.critical for stage in attack.stages)):
        outcomes.add("critical")
    with play.step():
        # A table matters only if it could end the target before another gun has its chance of a critical hit.
        tables = attack.is_only_draws or (guns_to_come > 0 and "critical" not in outcomes)
        attacks.inflict(play, attack, thrown, target, cause, tables=tables)


def harm_done(before: State, play: Play, target: int) -> set[str]:
    boxes = play[target].hits - before.aircraft[target].hits
    outcomes = {f"{DETAIL}{counted(boxes, 'box', 'boxes')} at once"} if boxes > 0 else set()
    if "lost" in play[target].conditions:
        outcomes.add(f"{DETAIL}lost by those boxes alone")
    return outcomes


def attack_named(rules: Rules, name: str) -> Attack:
    attack = rules.attack_named(name)
    if attack is None:
        lack = f"This game's rules have no attack {quoted(name)}"
        raise Refusal(f"{lack}, so enter its results with hits and crit.", plain=f"{lack}, so tell the referee.")
    return attack
