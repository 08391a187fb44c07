"""The raid's secret forms."""

import re
from collections.abc import Callable
from functools import partial
from random import SystemRandom
from typing import Any

from tracker.games.raid import plans
from tracker.games.raid.plans import Clause
from tracker.games.raid.rules import scenario_of
from tracker.games.raid.scenario import ROUTE, Scenario
from tracker.model.altitude import altitude_name, read_altitude
from tracker.model.errors import Refusal
from tracker.model.text import spans
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import perform
from tracker.ui.toolkit.form import Field, Form
from tracker.ui.toolkit.menu import Item, Menu
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Line, Span


def plan(desk: Desk) -> None:
    missing, items = plans.unplanned(scenario_of(desk.game.rules), desk.state), []
    for side in sorted(("US", "Axis"), key=lambda side: side not in missing):
        detail = "" if side in missing else "done; filling it in again replaces it"
        items.append(Item(side[0].lower(), f"The {side} form", partial(_hand_over, desk, side), detail))
    for side in missing:
        items.append(Item(side[0], f"A random {side} plan, unseen", partial(_plan_unseen, desk, side), "for solo play"))
    desk.open(Menu(desk, "Secret plans", items))


def _plan_unseen(desk: Desk, side: str) -> None:
    perform(desk, plans.plan_command(plans.random_plans(scenario_of(desk.game.rules), side, SystemRandom())))


def _blank(desk: Desk, text: str, button: str, then: Callable[[], object]) -> None:
    def build(width: int) -> list[Line]:
        return [*[[]] * 7, [Span(text.center(width), "title")], [], [Span(f"Enter: {button}".center(width), "dim")]]

    desk.open(Reader(desk, "Hand over the laptop", build, accept=(button, then)))


def _hand_over(desk: Desk, side: str) -> None:
    desk.shows_secrets = False
    _blank(desk, f"For the {side} player's eyes only", f"open the {side} form", partial(_form, desk, side))


def _read_field(scenario: Scenario, key: str, text: str) -> Any:
    if key == ROUTE:
        return plans.checked(scenario, Clause(ROUTE, when=plans.Route.completed(text).route))[1]
    found = re.fullmatch(r"([0-9]{1,9})[ ,]*(\S+)", text)
    if not found or found[2].isdigit():
        raise Refusal(f"Type the {'turn' if key in scenario.bombers else 'group'} and then the altitude, like 1 M5.")
    clause = Clause(key, plans.timing_of(scenario, key), int(found[1]), read_altitude(found[2]))
    return plans.checked(scenario, clause)[1]


def _form(desk: Desk, side: str) -> None:
    scenario, book, fields = scenario_of(desk.game.rules), desk.game.rules.book, dict[str, Field]()

    def check(key: str, text: str) -> None:
        value = _read_field(scenario, key, text)
        if key in scenario.bombers:
            earlier = [other for other in scenario.bombers[: scenario.bombers.index(key)] if fields[other].value]
            plans.require_own_turns(
                scenario, [value, *(_read_field(scenario, other, fields[other].value) for other in earlier)]
            )

    for unit in scenario.bombers if side == "US" else scenario.flights:
        allowed, members = scenario.entry_altitudes(unit), book.roster[unit]
        when = (
            f"Entry turn 1-{scenario.last_entry_turn}" if side == "US" else f"Fighter group 1-{scenario.fighter_groups}"
        )
        altitudes = f"{altitude_name(allowed[0])} to {altitude_name(allowed[-1])}"
        advice = f"{when}, then an altitude from {altitudes}. For example: 1 M5"
        label = f"{unit}, {book.aircraft[members.type].label} {spans(members.stands)}"
        fields[unit] = Field(label, help_=advice, check=partial(check, unit))
    if side == "US":
        advice = f"1-{scenario.fighter_groups}: the fighter group that you will meet first."
        fields[ROUTE] = Field("Route", help_=advice, check=partial(check, ROUTE))

    def fill_at_random() -> None:
        for key, value in plans.random_plans(scenario, side, SystemRandom()).items():
            fields[key].editor.reset(re.sub(r"turn |group |at ", "", plans.describe_plan(value)))

    def submit() -> None:
        chosen = {key: _read_field(scenario, key, field.value) for key, field in fields.items()}
        if side == "Axis":
            plans.require_every_group(scenario, [each["group"] for each in chosen.values()])
        perform(desk, plans.plan_command(chosen))
        if waiting := next(iter(plans.unplanned(scenario, desk.state)), ""):
            _hand_over(desk, waiting)
        else:
            desk.say("Both plans are in. w changes a crew's stations, and n starts the raid.")

    shortcuts: dict[str, tuple[str, Callable[[], object]]] = {"*": ("random plan", fill_at_random)}
    desk.open(
        Form(desk, f"The {side} plan (secret)", list(fields.values()), "Seal the plan", submit, shortcuts=shortcuts)
    )
