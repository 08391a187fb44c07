"""Each side's secret plan, as a form to print."""

from collections.abc import Sequence

from tracker.games.raid.own import posting
from tracker.games.raid.scenario import Scenario
from tracker.model.altitude import altitude_name
from tracker.model.state import Aircraft, State
from tracker.model.text import listing, spans
from tracker.views.display import Blank

_SECRET = "Agree it with your side, and let only the referee see it."


def blank_plans(scenario: Scenario, state: State, flown: Sequence[Aircraft]) -> list[Blank]:
    units, forms = {posting(each).unit for each in flown}, []
    if state.turn:
        return []
    if units.intersection(scenario.bombers):
        forms.append(_bombers(scenario, state))
    if units.intersection(scenario.flights):
        forms.append(_fighters(scenario, state))
    return forms


def _bombers(scenario: Scenario, state: State) -> Blank:
    sharing = "No two groups may enter in the same turn." if scenario.one_per_turn else "Groups may share a turn."
    return Blank(
        "The US plan",
        f"{_SECRET} {sharing}",
        ("Group", "Aircraft", "May enter at", f"Turn (1-{scenario.last_entry_turn})", "Altitude"),
        [_row(scenario, state, unit) for unit in scenario.bombers],
        f"Route (1-{scenario.fighter_groups}), which is the number of the fighter group that comes first",
    )


def _fighters(scenario: Scenario, state: State) -> Blank:
    turns = listing(wave.turn for wave in scenario.settings.waves)
    timing = f"The groups begin rolling to enter in turns {turns}, and the bombers' secret route decides their order."
    return Blank(
        "The Axis plan",
        f"{_SECRET} Every group needs a flight. {timing}",
        ("Flight", "Aircraft", "May enter at", f"Group (1-{scenario.fighter_groups})", "Altitude"),
        [_row(scenario, state, unit) for unit in scenario.flights],
    )


def _row(scenario: Scenario, state: State, unit: str) -> tuple[str, str, str]:
    members = [each for each in state.roster if posting(each).unit == unit and "removed" not in each.conditions]
    allowed, labels = scenario.entry_altitudes(unit), dict.fromkeys(each.label for each in members)
    aircraft = f"{listing(labels)}: {spans(each.number for each in members)}" if members else "none"
    return unit, aircraft, f"{altitude_name(allowed[0])} to {altitude_name(allowed[-1])}"
