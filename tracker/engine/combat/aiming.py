"""What the dice of one stage of an attack have to show."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import comb, perm, prod
from typing import NamedTuple

from tracker.engine.dice import modifiers, rolls
from tracker.engine.dice.modifiers import Term
from tracker.engine.play import Cause, Play
from tracker.model.bands import band_of, in_band
from tracker.model.dice import Dice, read_dice
from tracker.rulebook.attacks import Attack, Stage, Trigger

_MOST_THROWS = 10_000


class Aim(NamedTuple):
    stage: Stage
    dice: Dice
    """Of one try."""
    measure: int
    """The range, or flak's total."""
    terms: tuple[Term, ...] = ()
    triggers: tuple[Trigger, ...] = ()
    """Those of the stage that apply to this target."""
    rating: int | None = None
    """What the dice need, where the stage names a rating."""

    @property
    def needed(self) -> int:
        """Outside every band, as when the referee allows a shot anyway, it is the hardest."""
        if self.rating is not None:
            return self.rating
        needed, needs = self.stage.needed_at(self.measure), self.stage.needs
        if needed is not None:
            return needed
        assert isinstance(needs, dict), "only bands can leave a range out"
        return min(needs.values()) if self.stage.at_most else max(needs.values())

    def succeeds(self, natural: int, total: int) -> bool:
        if in_band(natural, self.stage.misses_on):
            return False
        return total <= self.needed if self.stage.at_most else total >= self.needed

    @property
    def good_totals(self) -> list[int]:
        """What the bare dice can come to and succeed."""
        plus = self.dice.modifier + sum(term.plus for term in self.terms)
        return [total for total in self.dice._replace(modifier=0).totals if self.succeeds(total, total + plus)]

    @property
    def wording(self) -> str:
        """Such as "4+" or "1-12"."""
        good = self.good_totals
        if not good:
            return "no roll will do"
        is_open = not self.stage.at_most and good == list(range(good[0], sum(self.dice.sides_of_each) + 1))
        return f"{good[0]}+" if is_open else str(band_of(good))

    def trigger_for(self, faces: Sequence[int], alike: int) -> Trigger | None:
        """The first that a try sets off, when `alike` of the handful's hits, itself included, show the same."""
        is_double = alike > 1 if len(faces) == 1 else len(set(faces)) == 1
        for trigger in self.triggers:
            fits = (is_double or not trigger.doubles) and (not trigger.face or in_band(sum(faces), trigger.face))
            if fits and trigger.holds_at(self.measure):
                return trigger
        return None


def roller_of(stage: Stage, target: int, cause: Cause) -> int:
    return cause.by if cause.by is not None and cause.gunfire and not stage.save else target


def aim(play: Play, attack: Attack, stage: Stage, dice: Dice, target: int, cause: Cause) -> Aim:
    assert cause.burst is not None, "an attack is told what is fired"
    terms = modifiers.work_out(play, stage.modifiers, target, cause) if stage.modifiers else []
    if stage is attack.stages[0]:
        terms = [*modifiers.work_out(play, attack.modifiers, target, cause), *terms, *_firing(play, cause)]
        if cause.burst.plus:
            terms.append(Term(cause.burst.plus, "by the referee"))
    triggers = stage.triggers
    if play[target].sheet.is_ground:
        triggers = tuple(trigger for trigger in triggers if not trigger.critical)
    rating = None
    if stage.needed_rating:
        rated = cause.by if stage.on else target
        rating = 0 if rated is None else modifiers.rating_of(play, stage.needed_rating, rated, cause)
    return Aim(stage, dice, cause.burst.measure, tuple(terms), triggers, rating)


def _firing(play: Play, cause: Cause) -> list[Term]:
    """What the shooter's ratings and conditions do to this gun."""
    if cause.by is None or cause.burst is None or not cause.gunfire:
        return []
    shooter, terms = play[cause.by], []
    seat = modifiers.firing_seat(play, cause.by, cause)
    for name, rating in play.rules.book.ratings.items():
        if rating.firing and (plus := shooter.rating(name, seat)):
            terms.append(Term(plus, rating.wording(name)))
    for name, rule in play.rules.status.conditions(shooter, play.state.turn).items():
        if rule.firing and rule.firing.plus and rule.firing.seat in ("", seat):
            terms.append(Term(rule.firing.plus, rule.text or name))
    return terms


def with_lasting(play: Play, aimed: Aim, roller: int) -> Aim:
    """For showing: with what the roller's conditions put on every roll."""
    lasting = [rolls.term_of(play, name, each) for name, each in rolls.lasting_on(play, roller).items()]
    return aimed._replace(terms=(*aimed.terms, *lasting))


def chances(handfuls: Sequence[tuple[int, Aim]]) -> tuple[Fraction, Fraction] | None:
    """Of a hit and of a critical hit, quickly enough for a prompt. None if the dice can fall too many ways."""
    no_hit = no_critical = Fraction(1)
    for tries, aimed in handfuls:
        if (without := _chances_of_none(aimed, tries)) is None:
            return None
        no_hit, no_critical = no_hit * without[0], no_critical * without[1]
    return 1 - no_hit, 1 - no_critical


def _chances_of_none(aimed: Aim, tries: int) -> tuple[Fraction, Fraction] | None:
    dice, good = aimed.dice, set(aimed.good_totals)
    ways = prod(dice.sides_of_each)
    if ways > _MOST_THROWS:
        return None
    hits = [faces for faces in product(*(range(1, sides + 1) for sides in dice.sides_of_each)) if sum(faces) in good]

    def is_critical(faces: Sequence[int], alike: int) -> bool:
        trigger = aimed.trigger_for(faces, alike)
        return bool(trigger and trigger.critical)

    # No critical hit: each try is harmless however often it comes up, or is so once and comes up only once.
    harmless = [faces for faces in hits if not is_critical(faces, 1)]
    once = sum(is_critical(faces, 2) for faces in harmless)
    freely = ways - len(hits) + len(harmless) - once
    without = sum(comb(tries, count) * perm(once, count) * freely ** (tries - count) for count in range(tries + 1))
    return Fraction(ways - len(hits), ways) ** tries, Fraction(without, ways**tries)


def chances_through(play: Play, attack: Attack, target: int, cause: Cause) -> tuple[Fraction, Fraction]:
    """Of a hit, and of a success left at the end, where each try is one die and there are no triggers."""
    assert cause.burst is not None, "an attack is told what is fired"
    ((tries, dice),) = attack.tries(cause.burst.dice)
    going, missed, succeeds, hit = Fraction(1), Fraction(0), Fraction(0), None
    for at, stage in enumerate(stage for stage in attack.stages if stage.key):
        if stage.again:
            going, missed = going + missed * succeeds, missed * (1 - succeeds)
            continue
        if at and hit is None:
            hit = going
        aimed = aim(play, attack, stage, read_dice(stage.dice) if stage.dice else dice, target, cause)
        aimed = with_lasting(play, aimed, roller_of(stage, target, cause))
        succeeds = Fraction(len(aimed.good_totals), aimed.dice.sides)
        going, missed = going * (1 - succeeds if stage.save else succeeds), going * (1 - succeeds)
    return 1 - (1 - (going if hit is None else hit)) ** tries, 1 - (1 - going) ** tries
