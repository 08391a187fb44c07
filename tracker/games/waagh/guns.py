"""The guns in the game's settings, as the stages of an attack."""

from typing import NamedTuple

from tracker.engine import conditions
from tracker.engine.combat import attacks
from tracker.engine.combat.attacks import Thrown
from tracker.engine.play import Burst, Cause, Play
from tracker.games.waagh.damage import hit_attack
from tracker.games.waagh.planes import GROUND, LOW, PlaneRules, level, rules_of
from tracker.games.waagh.settings import PlaneGun, Settings
from tracker.model.dice import Dice
from tracker.model.sheet import FRONT
from tracker.model.state import Aircraft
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
