"""A burst as three questions: which gun, at whom, and how far."""

from functools import partial

from attrs import evolve

from tracker.engine.combat.gun_letters import letters
from tracker.engine.questions import Later, Option, Question, Step
from tracker.engine.rules import Rules
from tracker.games.hex import sights
from tracker.games.hex.gun_entry import read_entry
from tracker.games.hex.shooting import Shoot
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import counted, sentence_case
from tracker.views.card import Card

MOST_RANGES = 20


def shoot(rules: Rules, state: State, aircraft: Aircraft) -> Option:
    number, guns, targets = aircraft.number, Card(rules, state, aircraft).guns, _targets(rules, state, aircraft)
    keys, options = letters([gun.name for gun in guns]), []
    for gun in guns:
        why_not = f"{number}'s {gun.name} gun cannot fire: {gun.why_not}." if gun.why_not else ""
        if not targets:
            why_not = why_not or "There is nothing to shoot at."
        at_whom = _at_whom(rules, state, Shoot(number, 0, (gun.name,), range=1), targets)
        options.append(Option(keys[gun.name], sentence_case(gun.name), at_whom, gun.figures, why_not))
    if len(options) == 1:
        return options[0]._replace(key="g", label="Shoot")
    why_not = "" if options else f"{number} has no guns on its sheet."
    return Option("g", "Shoot", Question(f"{number} fires which gun?", options), why_not=why_not, applies=bool(options))


def _targets(rules: Rules, state: State, shooter: Aircraft) -> list[Aircraft]:
    """Not its own side, whose stands can still be typed."""
    others = (each for each in state.roster if each is not shooter and rules.is_active(state, each))
    return [each for each in others if not shooter.side or each.side != shooter.side]


def _at_whom(rules: Rules, state: State, shot: Shoot, targets: list[Aircraft]) -> Question:
    def option(target: Aircraft) -> Option:
        how_far = _how_far(rules, state, evolve(shot, target=target.number))
        return Option(str(target.number), target.title, how_far, f"{target.hits}/{target.sheet.boxes} boxes")

    def typed(text: str) -> Step:
        entry = read_entry(text, ())._replace(guns=shot.guns)
        if len(entry.numbers) != 1:
            return entry.shot(shot.shooter)
        return option(state.stand(entry._replace(numbers=(*entry.numbers, "1")).shot(shot.shooter).target)).then

    title = f"{shot.shooter}'s {shot.guns[0]} gun fires at"
    probe = evolve(shot, target=targets[0].number) if targets else None
    options = Later(lambda: list(map(option, targets)))
    return Question(title, options, typed, [("25", "a stand")], probe=probe, lists_stands=True)


def _how_far(rules: Rules, state: State, shot: Shoot) -> Question:
    def typed(text: str) -> Shoot:
        return read_entry(f"{shot.target} {text}", ())._replace(guns=shot.guns).shot(shot.shooter)

    title, options = f"Range from {shot.shooter} to {shot.target}", Later(partial(_ranges, rules, state, shot))
    return Question(title, options, typed, [("3", "hexes"), ("3 +1", "with a modifier")])


def _ranges(rules: Rules, state: State, shot: Shoot) -> list[Option]:
    try:
        ((name, gun),) = shot.chosen(rules, state.aircraft[shot.shooter]).items()
    except Refusal:
        return []
    options = []
    for distance in range(1, min(rules.reach_of(gun) or MOST_RANGES, MOST_RANGES) + 1):
        aimed = evolve(shot, range=distance)
        detail = f"needs {sights.of_a_burst(rules, state, aimed, name, gun)}"
        objection = aimed.objection(rules, state, name, gun)
        why_not = f"{objection}." if objection else ""
        options.append(Option(str(distance), counted(distance, "hex", "hexes"), aimed, detail, why_not))
    return options
