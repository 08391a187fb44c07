"""The two sides' secret plans. Each is a secret under its unit's name, until that unit enters."""

from random import Random
from typing import Any

from tracker.model import limits
from tracker.model.altitude import altitude_name, read_altitude
from tracker.model.errors import Refusal
from tracker.model.events import Entry
from tracker.model.state import State
from tracker.model.text import listing, squashed
from tracker.rules.commands.common import require_not_started
from tracker.rules.games.raid.scenario import Scenario
from tracker.rules.play import Play
from tracker.rules.words import Words, match_name

ROUTE = "route"


def plan(scenario: Scenario, play: Play, words: Words) -> None:
    """Several plans, set apart by semicolons, make one action: a whole form."""
    require_not_started(play)
    for clause in words.text("A plan", limits.TEXT_LENGTH).split(";"):
        parts = Words(clause, "plan 44th turn 1 M5' or 'plan flight 3 group 2 H1")
        if parts.take(ROUTE):
            route(scenario, play, parts)
        else:
            _plan_unit(scenario, play, parts)
        parts.end()
    require_own_turns(scenario, [held for unit in scenario.bombers if (held := play.state.secrets.get(unit))])


def require_own_turns(scenario: Scenario, bomber_plans: list[dict[str, int]]) -> None:
    if scenario.one_per_turn and len({each["turn"] for each in bomber_plans}) < len(bomber_plans):
        raise Refusal("Bomber groups enter one a turn in this game, and another group has that turn.")


def _plan_unit(scenario: Scenario, play: Play, words: Words) -> None:
    units, name = [*scenario.bombers, *scenario.flights], words.word("a bomber group or a flight")
    while words and words.peek() not in ("turn", "group", "none") and squashed(name) not in map(squashed, units):
        name += " " + words.word("")
    unit = match_name(name, "bomber group or flight", units)
    _record(play, unit, None if words.take("none") else read_plan(scenario, unit, words))


def timing_of(scenario: Scenario, unit: str) -> str:
    return "turn" if unit in scenario.bombers else "group"


def read_plan(scenario: Scenario, unit: str, words: Words) -> dict[str, int]:
    timing = words.one_of((timing_of(scenario, unit),))
    if timing == "turn":
        when = words.number("the entry turn", 1, scenario.last_entry_turn)
    else:
        when = words.number("the fighter group", 1, scenario.fighter_groups)
    return {timing: when, "altitude": _entry_altitude(scenario, unit, words.word("an altitude like M5"))}


def _entry_altitude(scenario: Scenario, unit: str, text: str) -> int:
    altitude, allowed = read_altitude(text), scenario.entry_altitudes(unit)
    if altitude not in allowed:
        group = scenario.settings.bombers.get(unit)
        who = f"The {unit} ({group.force})" if group and group.force else unit.capitalize()
        raise Refusal(f"{who} must enter from {altitude_name(allowed[0])} to {altitude_name(allowed[-1])}.")
    return altitude


def route(scenario: Scenario, play: Play, words: Words) -> None:
    require_not_started(play)
    _record(play, ROUTE, words.number("the route", 1, scenario.fighter_groups))


def _record(play: Play, key: str, value: Any) -> None:
    planned = {*play.state.facts.get("planned", ()), key} - (set() if value else {key})
    play.remember(None, planned=sorted(planned))
    subject = "The route" if key == ROUTE else f"The plan for {key}"
    cover = f"{subject} is {'recorded' if value else 'withdrawn'}"
    play.keep_secret(key, value, Entry(cover, secret_text=f"{subject}: {describe_plan(value)}" if value else cover))


def describe_plan(value: Any) -> str:
    if isinstance(value, int):
        return str(value)
    when = f"turn {value['turn']}" if "turn" in value else f"group {value['group']}"
    return f"{when} at {altitude_name(value['altitude'])}"


def unplanned(scenario: Scenario, state: State) -> dict[str, list[str]]:
    """What each side has still to fill in. That much is no secret."""
    planned = state.facts.get("planned", ())
    forms = {"US": [*scenario.bombers, ROUTE], "Axis": scenario.flights}
    return {side: missing for side, keys in forms.items() if (missing := [key for key in keys if key not in planned])}


def require_complete(scenario: Scenario, state: State) -> None:
    if missing := unplanned(scenario, state):
        raise Refusal(f"The raid needs a plan for {listing(key for keys in missing.values() for key in keys)}.")
    require_every_group(scenario, [state.secrets[flight]["group"] for flight in scenario.flights])


def require_every_group(scenario: Scenario, groups: list[int]) -> None:
    if len(set(groups)) < scenario.fighter_groups:
        raise Refusal(f"Each of the {scenario.fighter_groups} fighter groups needs at least one flight.")


def random_plans(scenario: Scenario, side: str, random: Random) -> dict[str, Any]:
    """A legal form for one side."""
    if side == "US":
        turns, count = range(1, scenario.last_entry_turn + 1), len(scenario.bombers)
        chosen = random.sample(turns, count) if scenario.one_per_turn else random.choices(turns, k=count)
        units, key = scenario.bombers, "turn"
    else:
        groups = range(1, scenario.fighter_groups + 1)
        chosen = [*groups, *random.choices(groups, k=len(scenario.flights) - len(groups))]
        random.shuffle(chosen)
        units, key = scenario.flights, "group"
    plans: dict[str, Any] = {
        unit: {key: when, "altitude": random.choice(scenario.entry_altitudes(unit))}
        for unit, when in zip(units, chosen, strict=True)
    }
    return plans | ({ROUTE: random.randint(1, scenario.fighter_groups)} if side == "US" else {})


def plan_command(plans: dict[str, Any]) -> str:
    return "plan " + "; ".join(f"{key} {describe_plan(value).replace(' at ', ' ')}" for key, value in plans.items())
