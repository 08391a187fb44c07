"""Who takes part in a playtest's fight, and with which guns."""

from tracker.engine.rules import Rules
from tracker.model.state import PILOT_SEATS, Aircraft, State


def attacking_guns(rules: Rules, aircraft: Aircraft) -> list[str]:
    """A fighter's are its pilot's, unless he has none. Any other gun only answers."""
    if aircraft.sheet.role not in ("fighter", "battery"):
        return []
    guns = {name: gun for name, gun in rules.guns_of(aircraft).items() if rules.dice_text(gun)}
    return [name for name, gun in guns.items() if gun.seat in PILOT_SEATS] or list(guns)


def is_in_the_fight(rules: Rules, state: State, aircraft: Aircraft) -> bool:
    return rules.is_active(state, aircraft) and "aborting" not in rules.truths(state, aircraft)
