"""Each side's secret plan, as a form for the players who keep it."""

from collections.abc import Set
from functools import partial
from typing import Any

from tracker.engine.questions import FormLine, OrderForm, Pick
from tracker.games.raid import plans
from tracker.games.raid.rules import RaidRules
from tracker.games.raid.scenario import ROUTE, Scenario
from tracker.model.altitude import altitude_name, read_altitude
from tracker.model.state import State
from tracker.model.text import sentence_case, spans


def plan_forms(rules: RaidRules, state: State, stands: Set[int]) -> dict[str, OrderForm]:
    scenario, forms = rules.scenario, dict[str, OrderForm]()
    if state.turn:
        return forms
    turns = " No two groups enter in the same turn." if scenario.one_per_turn else ""
    sides = {
        "US": ([*scenario.bombers, ROUTE], f"When and how high each bomber group enters.{turns}"),
        "Axis": (scenario.flights, f"Share the flights among all {scenario.fighter_groups} fighter groups."),
    }
    for side, (keys, advice) in sides.items():
        if not stands.isdisjoint(rules.keepers(state, keys[0])):
            lines = [_line(rules, state, key) for key in keys]
            forms[side] = OrderForm(f"The {side} plan", advice, lines, partial(_command, scenario, keys))
    return forms


def _up_to(most: int) -> list[str]:
    return [str(number) for number in range(1, most + 1)]


def _line(rules: RaidRules, state: State, key: str) -> FormLine:
    scenario, plan = rules.scenario, state.secrets.get(key)
    if key == ROUTE:
        route = Pick("Route", _up_to(scenario.fighter_groups), str(plan or ""))
        return FormLine("Route", "the fighter group that you meet first", [route])
    timing, unit = plans.timing_of(scenario, key), rules.book.roster[key]
    most = scenario.last_entry_turn if timing == "turn" else scenario.fighter_groups
    altitudes = [altitude_name(each) for each in scenario.entry_altitudes(key)]
    picks = [
        Pick(sentence_case(timing), _up_to(most), str(plan[timing]) if plan else ""),
        Pick("Altitude", altitudes, altitude_name(plan["altitude"]) if plan else ""),
    ]
    return FormLine(sentence_case(key), f"{rules.book.aircraft[unit.type].label} {spans(unit.stands)}", picks)


def _command(scenario: Scenario, keys: list[str], answers: list[list[str]]) -> plans.Plan:
    chosen: dict[str, Any] = {}
    for key, (when, *altitude) in zip(keys, answers, strict=True):
        if key == ROUTE:
            chosen[key] = int(when)
        else:
            chosen[key] = {plans.timing_of(scenario, key): int(when), "altitude": read_altitude(altitude[0])}
    if ROUTE not in chosen:
        plans.require_every_group(scenario, [each["group"] for each in chosen.values()])
    return plans.plan_command(chosen)
