"""The guns in the game's settings, as the stages of an attack."""

from tracker.games.waagh.settings import PlaneGun, Settings
from tracker.rulebook.attacks import Attack, Stage
from tracker.rulebook.tables import Modifier


def hit(settings: Settings, strength: int) -> Attack:
    """From the armour die on, which is where an event's hit begins."""
    added = {"strength": Modifier(text="Strength", plus=strength)}
    armour = Stage(pool="armour", dice="d6", needs=settings.armour, modifiers=added, noun="pierce")
    return Attack(stages=(armour, Stage(save="ramshackle save", dice="d6", needs=settings.save), Stage(critical=True)))


def volley(settings: Settings, gun: PlaneGun, needed: int, *, is_strafing: bool) -> Attack:
    """Strafing ends with the dice to hit."""
    stages = [Stage(pool="to hit", needs=gun.hits_on[0])]
    if gun.twin_linked:
        stages.append(Stage(again="twin-linked"))
    if not is_strafing:
        stages += hit(settings, gun.strength).stages
    height = Modifier(text="strafing" if is_strafing else "for height", plus=gun.hits_on[0] - needed)
    return Attack(modifiers={"height": height}, stages=tuple(stages))
