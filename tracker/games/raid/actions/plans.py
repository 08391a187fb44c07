"""The two sides' secret plans, and the start. A plan is a secret under its unit's name, until that unit enters."""

import re
from functools import partial
from random import Random, SystemRandom
from typing import Annotated, Any, NamedTuple

from tracker.engine import turn
from tracker.engine.command import Command, Offer, Order, before_start
from tracker.engine.grammar import Number, ReadBy, Words
from tracker.engine.play import Play, SecretRefusal
from tracker.engine.questions import Form, FormLine, Hand, Option, Pick, Question, Step
from tracker.engine.turn import require_not_started
from tracker.games.raid.rules import scenario_of
from tracker.games.raid.scenario import ROUTE, Scenario, progress
from tracker.model import limits
from tracker.model.altitude import altitude_name, read_altitude
from tracker.model.errors import Refusal
from tracker.model.log import Entry
from tracker.model.state import State
from tracker.model.text import listing, match_name, sentence_case, spans

SIDES = ("US", "Axis")


class Clause(NamedTuple):
    """One unit's plan, or the route. A plan with no `timing` is withdrawn."""

    key: str
    timing: str = ""
    when: int = 0
    altitude: int = 0

    def __str__(self) -> str:
        if self.key == ROUTE:
            return f"{ROUTE} {self.when}"
        if not self.timing:
            return f"{self.key} none"
        return f"{self.key} {self.timing} {self.when} {altitude_name(self.altitude)}"


def _read_clauses(words: Words) -> tuple[Clause, ...]:
    return tuple(map(_read_clause, words.text("A plan", limits.TEXT_LENGTH).split(";")))


def _read_clause(text: str) -> Clause:
    words = Words(text, "plan 44th turn 1 M5' or 'plan flight 3 group 2 H1")
    key = words.word("a bomber group or a flight")
    while key != ROUTE and words and words.peek() not in ("turn", "group", "none"):
        key += " " + words.word("")
    if key == ROUTE:
        clause = Clause(ROUTE, when=words.number("the route", 0, 99))
    elif (timing := words.one_of(("turn", "group", "none"))) == "none":
        clause = Clause(key)
    else:
        when = words.number(f"the {timing}", 0, 99)
        clause = Clause(key, timing, when, read_altitude(words.word("an altitude like M5")))
    words.end()
    return clause


def _keys_of(scenario: Scenario, side: str) -> list[str]:
    return [*scenario.bombers, ROUTE] if side == "US" else scenario.flights


def _keeps_the_plan(side: str, hand: Hand) -> bool:
    keepers = hand.rules.keepers(hand.state, _keys_of(scenario_of(hand.rules), side)[0])
    return before_start(hand) and not (hand.owned or set()).isdisjoint(keepers)


def plan_form(side: str, hand: Hand) -> Form:
    scenario = scenario_of(hand.rules)
    keys = _keys_of(scenario, side)

    def read(texts: list[str]) -> dict[str, Any]:
        plans = {
            key: _read_line(scenario, key, text)
            for key, text in zip(keys, texts, strict=False)
            if text or key == keys[len(texts) - 1]
        }
        require_own_turns(scenario, [plan for key, plan in plans.items() if key in scenario.bombers])
        return plans

    def submit(texts: list[str]) -> "Plan":
        plans = read(texts)
        if side == "Axis":
            require_every_group(scenario, [each["group"] for each in plans.values()])
        return plan_command(plans)

    def at_random() -> list[str]:
        plans = random_plans(scenario, side, SystemRandom())
        return [re.sub(r"turn |group |at ", "", describe_plan(plans[key])) for key in keys]

    advice = f"Share the flights among all {scenario.fighter_groups} fighter groups."
    if side == "US":
        advice = (
            "When and how high each bomber group enters."
            + " No two groups enter in the same turn." * scenario.one_per_turn
        )
    lines = [_form_line(hand, scenario, key) for key in keys]
    return Form(f"The {side} plan", lines, submit, "Seal the plan", advice, read, at_random, secret_of=side)


def _form_line(hand: Hand, scenario: Scenario, key: str) -> FormLine:
    plan, book = hand.state.secrets.get(key), hand.rules.book
    timing = "route" if key == ROUTE else timing_of(scenario, key)
    most = scenario.last_entry_turn if timing == "turn" else scenario.fighter_groups
    when = Pick(timing.capitalize(), [str(each) for each in range(1, most + 1)])
    if key == ROUTE:
        detail = "the fighter group that you meet first"
        return FormLine(
            "Route", help=f"1-{most}: {detail}.", picks=[when._replace(chosen=str(plan or ""))], detail=detail
        )
    unit, altitudes = book.roster[key], [altitude_name(each) for each in scenario.entry_altitudes(key)]
    picks = [
        when._replace(chosen=str(plan[timing]) if plan else ""),
        Pick("Altitude", altitudes, altitude_name(plan["altitude"]) if plan else ""),
    ]
    asked = f"{'Entry turn' if timing == 'turn' else 'Fighter group'} 1-{most}"
    advice = f"{asked}, then an altitude from {altitudes[0]} to {altitudes[-1]}. For example: 1 M5"
    return FormLine(
        sentence_case(key), help=advice, picks=picks, detail=f"{book.aircraft[unit.type].label} {spans(unit.stands)}"
    )


def _read_line(scenario: Scenario, key: str, text: str) -> Any:
    if key == ROUTE:
        return checked(scenario, Clause(ROUTE, when=Route.completing()(text).route))[1]
    found = re.fullmatch(r"([0-9]{1,9})[ ,]*(\S+)", text)
    if not found or found[2].isdigit():
        raise Refusal(f"Type the {timing_of(scenario, key)} and then the altitude, like 1 M5.")
    return checked(scenario, Clause(key, timing_of(scenario, key), int(found[1]), read_altitude(found[2])))[1]


class Plan(Command):
    usage = "plan 44th turn 1 M5 | flight 3 group 2 H1"
    summary = "A unit's secret plan; several can be joined with ';'"
    offers = (
        Offer("p", "Fill in the secret plans", hint="plans", when=before_start),
        *(
            Offer(
                "",
                "",
                partial(plan_form, side),
                order=Order(side, f"The {side} plan", partial(_keeps_the_plan, side), is_for_a_seat=True),
            )
            for side in SIDES
        ),
    )
    holds_secret = True
    clauses: Annotated[tuple[Clause, ...], ReadBy(_read_clauses, lambda clauses: "; ".join(map(str, clauses)))]

    def run(self, play: Play) -> None:
        scenario = scenario_of(play.rules)
        require_not_started(play)
        keys = set()
        for clause in self.clauses:
            key, value = checked(scenario, clause)
            _record(play, key, value)
            keys.add(key)
        if scenario.one_per_turn and not set(scenario.bombers).isdisjoint(keys):
            others = [play.secret(unit) for unit in scenario.bombers if unit not in keys]
            plans = [*others, *(play.state.secrets[unit] for unit in scenario.bombers if unit in keys)]
            require_own_turns(scenario, list(filter(None, plans)))

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        scenario, options = scenario_of(hand.rules), []
        missing = unplanned(scenario, hand.state)
        for side in sorted(SIDES, key=lambda side: side not in missing):
            detail = "" if side in missing else "done; filling it in again replaces it"
            options.append(Option(side[0].lower(), f"The {side} form", plan_form(side, hand), detail))
        for side in missing:
            unseen = plan_command(random_plans(scenario, side, SystemRandom()))
            options.append(Option(side[0], f"A random {side} plan, unseen", unseen, "for solo play"))
        return Question("Secret plans", options)


class Route(Command):
    usage = "route 2"
    summary = "The secret route"
    holds_secret = True
    route: Annotated[int, Number("the route", 0, 99)]

    def run(self, play: Play) -> None:
        require_not_started(play)
        _record(play, *checked(scenario_of(play.rules), Clause(ROUTE, when=self.route)))


def checked(scenario: Scenario, clause: Clause) -> tuple[str, Any]:
    """The secret's key and its value, if the scenario allows them."""
    if clause.key == ROUTE:
        return ROUTE, _counted("The route", clause.when, scenario.fighter_groups)
    unit = match_name(clause.key, "bomber group or flight", [*scenario.bombers, *scenario.flights])
    if not clause.timing:
        return unit, None
    if clause.timing != timing_of(scenario, unit):
        raise Refusal(f"The plan for {unit} gives a {timing_of(scenario, unit)}, not a {clause.timing}.")
    if clause.timing == "turn":
        when = _counted("The entry turn", clause.when, scenario.last_entry_turn)
    else:
        when = _counted("The fighter group", clause.when, scenario.fighter_groups)
    return unit, {clause.timing: when, "altitude": _entry_altitude(scenario, unit, clause.altitude)}


def _counted(what: str, number: int, most: int) -> int:
    if not 1 <= number <= most:
        raise Refusal(f"{what} must be a whole number from 1 to {most}.")
    return number


def require_own_turns(scenario: Scenario, bomber_plans: list[dict[str, int]]) -> None:
    if scenario.one_per_turn and len({each["turn"] for each in bomber_plans}) < len(bomber_plans):
        reason = "Bomber groups enter one a turn in this game, and another group has that turn."
        raise SecretRefusal(reason, cover=reason)


def timing_of(scenario: Scenario, unit: str) -> str:
    return "turn" if unit in scenario.bombers else "group"


def _entry_altitude(scenario: Scenario, unit: str, altitude: int) -> int:
    allowed = scenario.entry_altitudes(unit)
    if altitude not in allowed:
        group = scenario.settings.bombers.get(unit)
        who = f"The {unit} ({group.force})" if group and group.force else unit.capitalize()
        raise Refusal(f"{who} must enter from {altitude_name(allowed[0])} to {altitude_name(allowed[-1])}.")
    return altitude


def _record(play: Play, key: str, value: Any) -> None:
    planned = {*progress(play.state).planned, key} - (set() if value else {key})
    play.remember(None, planned=tuple(sorted(planned)))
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
    planned = progress(state).planned
    forms = {side: _keys_of(scenario, side) for side in SIDES}
    return {side: missing for side, keys in forms.items() if (missing := [key for key in keys if key not in planned])}


def require_complete(scenario: Scenario, play: Play) -> None:
    if missing := unplanned(scenario, play.state):
        raise Refusal(f"The raid needs a plan for {listing(key for keys in missing.values() for key in keys)}.")
    require_every_group(scenario, [play.secret(flight)["group"] for flight in scenario.flights])


def require_every_group(scenario: Scenario, groups: list[int]) -> None:
    if len(set(groups)) < scenario.fighter_groups:
        reason = f"Each of the {scenario.fighter_groups} fighter groups needs at least one flight."
        raise SecretRefusal(reason, cover=reason)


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


def plan_command(plans: dict[str, Any]) -> Plan:
    clauses = []
    for key, value in plans.items():
        if key == ROUTE:
            clauses.append(Clause(ROUTE, when=value))
        else:
            timing = "turn" if "turn" in value else "group"
            clauses.append(Clause(key, timing, value[timing], value["altitude"]))
    return Plan(tuple(clauses))


class Start(Command):
    usage = "start"
    summary = "Begin turn 1, once both plans are in"
    offers = (Offer("n", "Start the game", hint="start", when=before_start),)
    once_a_turn = True

    def run(self, play: Play) -> None:
        require_not_started(play)
        require_complete(scenario_of(play.rules), play)
        turn.begin_turn(play)
