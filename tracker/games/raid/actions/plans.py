"""The two sides' secret plans, and the start. A plan is a secret under its unit's name, until that unit enters."""

import re
from functools import partial
from itertools import cycle, islice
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

    @property
    def answer(self) -> str:
        """As it is typed in a form."""
        return f"{self.when} {altitude_name(self.altitude)}" if self.timing else str(self.when)

    def __str__(self) -> str:
        if self.timing:
            return f"{self.key} {self.timing} {self.answer}"
        return f"{self.key} {self.when if self.key == ROUTE else 'none'}"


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

    def read(texts: list[str]) -> "Plan":
        given = zip(keys, texts, strict=False)
        clauses = [_read_line(scenario, key, text) for key, text in given if text or key == keys[len(texts) - 1]]
        require_own_turns(scenario, [each.when for each in clauses if each.timing == "turn"])
        return Plan(tuple(clauses))

    def submit(texts: list[str]) -> "Plan":
        plan = read(texts)
        if side == "Axis":
            require_every_group(scenario, [each.when for each in plan.clauses])
        return plan

    def at_random() -> list[str]:
        return [each.answer for each in random_plan(scenario, side, SystemRandom()).clauses]

    advice = f"Share the flights among all {scenario.fighter_groups} fighter groups."
    if side == "US":
        advice = "When and how high each bomber group enters."
        advice += " No two groups enter in the same turn." * scenario.one_per_turn
    lines = [_form_line(hand, scenario, key) for key in keys]
    return Form(f"The {side} plan", lines, submit, "Seal the plan", advice, read, at_random, secret_of=side)


def _form_line(hand: Hand, scenario: Scenario, key: str) -> FormLine:
    plan, book, most = hand.state.secrets.get(key), hand.rules.book, _latest(scenario, key)
    numbers, timing = [str(each) for each in range(1, most + 1)], timing_of(scenario, key)
    if key == ROUTE:
        detail, route = "the fighter group that you meet first", Pick("Route", numbers, str(plan or ""))
        return FormLine("Route", help=f"1-{most}: {detail}.", picks=[route], detail=detail)
    unit, altitudes = book.roster[key], [altitude_name(each) for each in scenario.entry_altitudes(key)]
    when, altitude = (str(plan[timing]), altitude_name(plan["altitude"])) if plan else ("", "")
    picks = [Pick(timing.capitalize(), numbers, when), Pick("Altitude", altitudes, altitude)]
    asked = f"{'Entry turn' if timing == 'turn' else 'Fighter group'} 1-{most}"
    advice = f"{asked}, then an altitude from {altitudes[0]} to {altitudes[-1]}. For example: 1 M5"
    detail = f"{book.aircraft[unit.type].label} {spans(book.stands_of(key))}"
    return FormLine(sentence_case(key), help=advice, picks=picks, detail=detail)


def _read_line(scenario: Scenario, key: str, text: str) -> Clause:
    if key == ROUTE:
        clause = Clause(ROUTE, when=Route.completing()(text).route)
    elif (found := re.fullmatch(r"([0-9]{1,9})[ ,]*(\S+)", text)) and not found[2].isdigit():
        clause = Clause(key, timing_of(scenario, key), int(found[1]), read_altitude(found[2]))
    else:
        raise Refusal(f"Type the {timing_of(scenario, key)} and then the altitude, like 1 M5.")
    checked(scenario, clause)
    return clause


def _form_offer(side: str) -> Offer:
    order = Order(side, f"The {side} plan", partial(_keeps_the_plan, side), is_for_a_seat=True)
    return Offer("", "", partial(plan_form, side), order=order)


class Plan(Command):
    usage = "plan 44th turn 1 M5 | flight 3 group 2 H1"
    summary = "A unit's secret plan; several can be joined with ';'"
    offers = (
        Offer("p", "Fill in the secret plans", hint="plans", when=before_start, words="orders, route, set up"),
        *map(_form_offer, SIDES),
    )
    holds_secret = True
    clauses: Annotated[tuple[Clause, ...], ReadBy(_read_clauses, lambda clauses: "; ".join(map(str, clauses)))]

    def run(self, play: Play) -> None:
        scenario = scenario_of(play.rules)
        require_not_started(play)
        keys = dict(checked(scenario, clause) for clause in self.clauses)
        _record(play, keys)
        if scenario.one_per_turn and not set(scenario.bombers).isdisjoint(keys):
            others = [play.secret(unit) for unit in scenario.bombers if unit not in keys]
            plans = [*others, *(play.state.secrets[unit] for unit in scenario.bombers if unit in keys)]
            require_own_turns(scenario, [each["turn"] for each in plans if each])

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        scenario, options = scenario_of(hand.rules), []
        missing = unplanned(scenario, hand.state)
        for side in sorted(SIDES, key=lambda side: side not in missing):
            detail = "" if side in missing else "done; filling it in again replaces it"
            options.append(Option(side[0].lower(), f"The {side} form", plan_form(side, hand), detail))
        for side in missing:
            unseen = random_plan(scenario, side, SystemRandom())
            options.append(Option(side[0], f"A random {side} plan, unseen", unseen, "for solo play"))
        return Question("Secret plans", options)


class Route(Command):
    usage = "route 2"
    summary = "The secret route"
    holds_secret = True
    route: Annotated[int, Number("the route", 0, 99)]

    def run(self, play: Play) -> None:
        require_not_started(play)
        _record(play, dict([checked(scenario_of(play.rules), Clause(ROUTE, when=self.route))]))


def checked(scenario: Scenario, clause: Clause) -> tuple[str, Any]:
    """The secret's key and its value, if the scenario allows them."""
    if clause.key == ROUTE:
        return ROUTE, _within("The route", clause.when, scenario.fighter_groups)
    unit = match_name(clause.key, "bomber group or flight", [*scenario.bombers, *scenario.flights])
    if not clause.timing:
        return unit, None
    if clause.timing != timing_of(scenario, unit):
        raise Refusal(f"The plan for {unit} gives a {timing_of(scenario, unit)}, not a {clause.timing}.")
    what = "The entry turn" if clause.timing == "turn" else "The fighter group"
    when, allowed = _within(what, clause.when, _latest(scenario, unit)), scenario.entry_altitudes(unit)
    if clause.altitude not in allowed:
        group = scenario.settings.bombers.get(unit)
        who = f"The {unit} ({group.force})" if group and group.force else unit.capitalize()
        raise Refusal(f"{who} must enter from {altitude_name(allowed[0])} to {altitude_name(allowed[-1])}.")
    return unit, {clause.timing: when, "altitude": clause.altitude}


def _latest(scenario: Scenario, key: str) -> int:
    """The last turn, fighter group or route that can be chosen for it."""
    return scenario.last_entry_turn if key in scenario.bombers else scenario.fighter_groups


def _within(what: str, number: int, most: int) -> int:
    if not 1 <= number <= most:
        raise Refusal(f"{what} must be a whole number from 1 to {most}.")
    return number


def require_own_turns(scenario: Scenario, turns: list[int]) -> None:
    if scenario.one_per_turn and len(set(turns)) < len(turns):
        reason = "Bomber groups enter one a turn in this game, and another group has that turn."
        raise SecretRefusal(reason, cover=reason)


def timing_of(scenario: Scenario, unit: str) -> str:
    return "turn" if unit in scenario.bombers else "group"


def _record(play: Play, plans: dict[str, Any]) -> None:
    """Several are one line of the log, until each is revealed."""
    made = [key for key, value in plans.items() if value]
    planned = {*progress(play.state).planned} - plans.keys() | {*made}
    play.remember(None, planned=tuple(sorted(planned)))
    if made[1:]:
        play.say(None, f"Plans are recorded for {listing(f'the {key}' if key == ROUTE else key for key in made)}")
    for key, value in plans.items():
        subject = "The route" if key == ROUTE else f"The plan for {key}"
        cover = f"{subject} is withdrawn" if not value else "" if made[1:] else f"{subject} is recorded"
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


def random_plan(scenario: Scenario, side: str, random: Random) -> Plan:
    """A sensible form for one side. The flights are shared evenly among the fighter groups."""
    groups = range(1, scenario.fighter_groups + 1)
    if side == "US":
        units, turns = scenario.bombers, range(1, scenario.last_entry_turn + 1)
        chosen = random.sample(turns, len(units)) if scenario.one_per_turn else random.choices(turns, k=len(units))
    else:
        units = scenario.flights
        chosen = list(islice(cycle(random.sample(groups, len(groups))), len(units)))
        random.shuffle(chosen)
    clauses = [
        Clause(unit, timing_of(scenario, unit), when, random.choice(scenario.useful_altitudes(unit)))
        for unit, when in zip(units, chosen, strict=True)
    ]
    return Plan((*clauses, Clause(ROUTE, when=random.choice(groups))) if side == "US" else tuple(clauses))


class Start(Command):
    usage = "start"
    summary = "Begin turn 1, once both plans are in"
    offers = (Offer("n", "Start the game", hint="start", when=before_start, words="begin, take off"),)
    once_a_turn = True

    def run(self, play: Play) -> None:
        require_not_started(play)
        require_complete(scenario_of(play.rules), play)
        turn.begin_turn(play)
