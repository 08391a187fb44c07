"""How far a plane flies, with every bonus and penalty."""

from tracker.engine.dice.rolls import passes
from tracker.engine.play import Play
from tracker.games.waagh import planes
from tracker.games.waagh.own import pilot
from tracker.games.waagh.planes import roll_inches, rules_of
from tracker.games.waagh.settings import Speed


def work_out(play: Play, number: int, speed_name: str, heading: str, methane: int) -> None:
    rules, plane, turn = rules_of(play), play[number], play.state.turn
    speed, klan, changes = rules.settings.speeds[speed_name], rules.klan(plane), list[tuple[int, str]]()

    def rolled(dice: str, sign: int, reason: str) -> None:
        changes.append((sign * roll_inches(play, number, dice, reason, "+" if sign > 0 else "-"), reason))

    if speed.dice:
        rolled(speed.dice, 1, speed_name)
    if klan.boost_on and passes(play, number, klan.boost_on, "speed freek", "red ones go faster", "no faster"):
        rolled(klan.boost_inches, 1, plane.label)
    for change in rules.settings.move_changes:
        if play.has(number, change.condition):
            times = pilot(plane).trouble.count(turn) if change.condition == "engine-trouble" else 1
            for _ in range(max(times, 1)):
                rolled(change.dice, change.sign, rules.book.conditions[change.condition].text)
    methane += planes.methane_inches(play.state, plane)
    changes += [(-planes.inches_lost(plane), "engine failure"), (methane, "methane")]
    wind, drift = planes.wind_from(play.state), ""
    if heading == "across":
        drift = f', then drifts {roll_inches(play, number, rules.settings.wind_inches, "drift")}" away from the {wind}'
    elif heading:
        rolled(rules.settings.wind_inches, 1 if heading == "along" else -1, "wind")
    elif wind:
        drift = f"; the wind from the {wind} is still to be allowed for"
    adjustment = sum(inches for inches, _ in changes)
    parts = "".join(f" {inches:+} {reason}" for inches, reason in changes if inches)
    working = f" ({_inches_text(speed.inches, 0)}{parts})" if parts else ""
    play.say(number, f'flies {_inches_text(speed.inches, adjustment)}"{working} plus the card{drift}')


def speed_text(speed: Speed) -> str:
    inches = _inches_text(speed.inches, 0)
    return f"{inches}+{speed.dice}" if speed.dice else inches


def _inches_text(inches: tuple[int, int], adjustment: int) -> str:
    low, high = (max(end + adjustment, 0) for end in inches)
    return str(low) if low == high else f"{low}-{high}"
