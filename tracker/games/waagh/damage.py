"""Harm to a plane: gunfire, the hits of events, damage results, falls and forced landings."""

from typing import NamedTuple

from tracker.engine import conditions
from tracker.engine.combat import attacks
from tracker.engine.combat.attacks import Thrown
from tracker.engine.dice.modifiers import Term
from tracker.engine.dice.rolls import D6, roll, saves
from tracker.engine.play import Burst, Cause, Play
from tracker.games.waagh.planes import (
    GROUND,
    LOW,
    PlaneRules,
    is_cloudy,
    level,
    level_at_start,
    pilot,
    roll_inches,
    rules_of,
    scatter,
)
from tracker.games.waagh.settings import PlaneGun, Settings
from tracker.model.dice import Dice, read_dice
from tracker.model.state import FRONT, Aircraft
from tracker.model.text import counted
from tracker.rulebook.attacks import Attack, Stage
from tracker.rulebook.tables import Modifier


def to_hit(rules: PlaneRules, shooter: Aircraft, target: Aircraft, gun: str) -> int | None:
    """The number needed, or None if that gun cannot bear."""
    if level(target) == GROUND:
        return rules.settings.strafe_on if gun == FRONT and level(shooter) == LOW else None
    needed, apart = rules.settings.guns[gun].hits_on, abs(level(shooter) - level(target))
    return needed[apart] if apart < len(needed) else None


class Volley(NamedTuple):
    """One whose dice are thrown, all but those for damage."""

    attack: Attack
    thrown: Thrown
    target: int
    cause: Cause

    def strike_home(self, play: Play) -> None:
        attacks.inflict(play, self.attack, self.thrown, self.target, self.cause)


def aimed(play: Play, shooter: int, target: int, gun_name: str, shots: int) -> tuple[Attack, Cause]:
    rules, is_strafing = rules_of(play), level(play[target]) == GROUND
    gun, needed = rules.settings.guns[gun_name], to_hit(rules, play[shooter], play[target], gun_name)
    if needed is None:
        # The referee has allowed a shot that is out of reach. It is as hard as the gun's hardest.
        needed = rules.settings.strafe_on if is_strafing else max(gun.hits_on)
    burst = Burst(gun_name, gun_name, Dice(max(shots, 0), 6), 0)
    return volley_attack(rules.settings, gun, needed, is_strafing=is_strafing), Cause(shooter, True, burst=burst)


def volley(play: Play, shooter: int, target: int, gun: str, shots: int) -> Volley:
    attack, cause = aimed(play, shooter, target, gun, shots)
    thrown = attacks.throw(play, attack, target, cause)
    if thrown.has_hit and level(play[target]) == GROUND:
        due = max(play.state.turn + 1, rules_of(play).repair_due(play[target]))
        play.say(target, f"is shot up on the ground: repair rolls start afresh in turn {due}")
        play.remember(target, repair_from=due)
        conditions.add(play, target, "needs-repair")
    return Volley(attack, thrown, target, cause)


def volley_attack(settings: Settings, gun: PlaneGun, needed: int, *, is_strafing: bool) -> Attack:
    """Strafing ends with the dice to hit."""
    stages = [Stage(pool="to hit", needs=gun.hits_on[0])]
    if gun.twin_linked:
        stages.append(Stage(again="twin-linked"))
    if not is_strafing:
        stages += hit_attack(settings, gun.strength).stages
    height = Modifier(text="strafing" if is_strafing else "for height", plus=gun.hits_on[0] - needed)
    return Attack(modifiers={"height": height}, stages=tuple(stages))


_AN_EVENT = Cause(burst=Burst("", "", None, 0))


def strike(play: Play, target: int, strength: int) -> None:
    """An event's hit, which is nobody's gunfire."""
    if level(play[target]) > GROUND:
        play.say(target, f"takes a Strength {strength} hit")
        with play.step(indent=True):
            attacks.make(play, hit_attack(rules_of(play).settings, strength), target, _AN_EVENT)


def engine_trouble(play: Play, number: int, cause: Cause) -> None:
    turn = play.state.turn
    pending = [due for due in pilot(play[number]).trouble if due >= turn]
    play.remember(number, trouble=(*pending, turn + 1))
    conditions.add(play, number, "engine-trouble", cause, begins=turn + 1, until=turn + 1)


def spin(play: Play, number: int, cause: Cause) -> None:
    settings = rules_of(play).settings
    scatter(play, number, settings.spin_inches)
    limit = settings.spin_climbs_up_to
    detail = f"{limit} or less climbs"
    climbs = roll(play, number, D6, "height", outcome=lambda total: total <= limit, detail=detail) <= limit
    play.annotate("climbs" if climbs else "drops")
    force_level(play, number, 1 if climbs else -1, cause)


def force_level(play: Play, number: int, levels: int, cause: Cause) -> None:
    """A change that the pilot did not choose. A climb stops under cloud."""
    settings, now = rules_of(play).settings, level(play[number])
    if settings.cloud_stops_climbs and is_cloudy(play.state) and levels > 0:
        levels = min(levels, max(settings.top_level - 1 - now, 0))
        if not levels:
            play.report(number, f"stays at level {now}, under the cloud")
            return
    change_level(play, number, levels, cause)


def change_level(play: Play, number: int, levels: int, cause: Cause) -> None:
    target = level(play[number]) + levels
    if target > rules_of(play).ceiling(play[number]):
        play.report(number, "above its ceiling")
        stall(play, number, cause)
    elif target <= GROUND:
        if not _shrugs(play, number):
            _land(play, number, cause, LOW)
    else:
        play.report(number, f"level {target}")
        if rules_of(play).settings.landing_is_a_move:
            play.remember(number, began_at=(play.state.turn, level_at_start(play.state, play[number])))
        conditions.change(play, number, altitude=target)


def engine_failure(play: Play, number: int, cause: Cause) -> None:
    rules = rules_of(play)
    earlier = play[number].marks.get("engine-failure", 0)
    if earlier >= len(rules.settings.ceilings):
        play.report(number, "one too many")
        if not _shrugs(play, number):
            conditions.add(play, number, "engine-failure", cause)
            _land(play, number, cause, level(play[number]))
        return
    conditions.add(play, number, "engine-failure", cause)
    inches = roll_inches(play, number, rules.settings.failure_inches, "speed lost for good", "-")
    play.remember(number, failures=(*pilot(play[number]).failures[:earlier], inches))
    ceiling = rules.ceiling(play[number])
    play.say(number, f"has a ceiling of {ceiling}")
    if level(play[number]) > ceiling:
        change_level(play, number, ceiling - level(play[number]), cause)


def stall(play: Play, number: int, cause: Cause) -> None:
    if not play.has(number, "stalled"):
        conditions.add(play, number, "stalled", cause)
    fall(play, number, cause)


def fall(play: Play, number: int, cause: Cause) -> None:
    scatter(play, number, rules_of(play).settings.stall_inches)
    play.say(number, "falls")
    change_level(play, number, -1, cause)


def forced_landing(play: Play, number: int, cause: Cause) -> None:
    if not _shrugs(play, number):
        _land(play, number, cause, level(play[number]))


def _shrugs(play: Play, number: int) -> bool:
    needed = rules_of(play).klan(play[number]).shrugs_on
    if needed and saves(play, number, needed, "too fikk to notice", "flies on", "he noticed"):
        conditions.clear(play, number, "stalled")
        return True
    return False


def _land(play: Play, number: int, cause: Cause, height: int) -> None:
    rules, plane = rules_of(play), play[number]
    klan = rules.klan(plane)
    # Whoever began the fall has the kill. If nobody did, it is his who ends it.
    shooter = plane.blame.get("stalled", cause.by)
    most, dice = klan.safe_landing, read_dice(rules.settings.landing_dice)
    terms, detail = [Term(height, "for its level")], f"{most - height} or less is safe"
    total = roll(play, number, dice, "landing", terms=terms, outcome=lambda total: total <= most, detail=detail)
    play.annotate(f"a safe landing, on {most} or less" if total <= most else f"a CRASH, over {most}")
    conditions.clear(play, number, "stalled")
    conditions.change(play, number, altitude=GROUND)
    conditions.add(play, number, "needs-repair")
    play.remember(number, repair_from=play.state.turn + 2)
    if total > most:
        _crash(play, number, shooter)


def _crash(play: Play, number: int, shooter: int | None) -> None:
    rules = rules_of(play)
    left = rules.score(play[number]).repairs - 1
    play.remember(number, repairs=max(left, 0))
    conditions.record_loss(play, number, Cause(shooter, gunfire=shooter is not None))
    play.report(number, f"{counted(max(left, 0), 'repair point')} left", kind="loss")
    if left < (1 if rules.switches.get("scrap") == "third-crash" else 0):
        conditions.add(play, number, "scrap")
    if shooter is not None:
        play.remember(shooter, vp=rules.score(play[shooter]).vp + 1)
        play.say(shooter, f"scores a victory point for downing {number}")


def hit_attack(settings: Settings, strength: int) -> Attack:
    """From the armour die on, which is where an event's hit begins."""
    added = {"strength": Modifier(text="Strength", plus=strength)}
    armour = Stage(pool="armour", dice="d6", needs=settings.armour, modifiers=added, noun="pierce")
    return Attack(stages=(armour, Stage(save="ramshackle save", dice="d6", needs=settings.save), Stage(critical=True)))
