"""Exact chances for an aircraft as it stands. No rule is repeated here."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from attrs import evolve

from tracker.engine import turn
from tracker.engine.command import DETAIL, Command
from tracker.engine.grammar import Words
from tracker.engine.odds.walker import TOO_LARGE, Steps, Walker, ending_chances, fingerprint
from tracker.engine.play import Play, Unanswered
from tracker.engine.procedure import procedure_of
from tracker.engine.rules import Rules
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import clean, counted, listing, percent, quoted, spans
from tracker.rulebook.tables import CARDS

MOST_HAZARD_STATES = 120


class Odds(NamedTuple):
    title: str
    chances: dict[str, Fraction]
    unresolved: Fraction = Fraction(0)
    assumed: tuple[str, ...] = ()
    words: Mapping[str, str] = {}
    """What people are told in place of an event's name."""


def answer(rules: Rules, state: State, question: str) -> Odds:
    kind, _, rest = " ".join(clean(question).lower().split()).partition(" ")
    trials = procedure_of(rules).trials
    if kind not in trials and rules.hazards and kind in ("fire", *rules.hazards):
        words = Words(rest, f"{kind} 25")
        aircraft = words.aircraft(state)
        words.end()
        names = [name for name in rules.hazards_on(state, aircraft) if kind in ("fire", name)]
        if not names:
            raise Refusal(f"{aircraft.number} is not {kind if kind in rules.hazards else rules.hazards[0]}.")
        return fatal(rules, state, aircraft, names[:1])
    if kind == "fires" and not rest and rules.margin(state):
        return fires(
            rules, state, lambda each: fatal(rules, state, each, rules.hazards_on(state, each)).chances["lost"]
        )
    if kind not in trials:
        known = ["fire 25"] if rules.hazards else []
        if rules.margin(state):
            known.append("fires")
        known += [trial.usage for trial in trials.values()]
        raise Refusal(f"There are no odds for {quoted(question)} in this game. Ask {listing(map(repr, known), 'or')}.")
    return odds_of(rules, state, trials[kind].read(Words(rest, trials[kind].usage, state.groups)))


def odds_of(rules: Rules, state: State, command: Command) -> Odds:
    command.numbers(state)
    title = command.odds_title.format(command)
    with suppress(Unanswered):
        if by_formula := command.odds_by_formula(Play(procedure_of(rules), state, lambda _need: None)):
            return Odds(title, by_formula, assumed=tuple(_unseen(state, command.numbers(state))))
    walker, asked = Walker(rules, command.trial), command.odds_outcomes
    endings, unresolved = walker.walk(state)
    chances = defaultdict(Fraction, dict.fromkeys(asked, Fraction(0)))
    for chance, events in endings:
        for event in events:
            chances[event] += chance
    ranked = dict(sorted(chances.items(), key=lambda item: (item[0] not in asked, -item[1], item[0])))
    words_for = {name: rule.text for name, rule in rules.book.conditions.items()}
    return Odds(
        title, ranked, unresolved, (*_unseen(state, command.numbers(state)), *sorted(walker.assumed)), words_for
    )


def _unseen(state: State, numbers: Iterable[int]) -> list[str]:
    """What the odds have to assume of the secrets that their viewer does not know."""
    hidden = [number for number in numbers if state.aircraft[number].hidden - {CARDS}]
    assumed = [f"no secret damage on {spans(hidden)}"] if hidden else []
    if face_down := sum(not card for cards in state.drawn.values() for card, _ in cards):
        assumed.append(f"nothing is known of {counted(face_down, 'card')} face down")
    return assumed


def fatal(rules: Rules, state: State, aircraft: Aircraft, hazards: list[str]) -> Odds:
    """The chance that those hazards, left to run their course, lose the aircraft."""
    number = aircraft.number

    def burn(play: Play) -> State:
        turn.run_one_turn_of(play, number, hazards)
        return play.state

    state = evolve(state, aircraft={number: aircraft})
    walker, start = Walker(rules, burn), fingerprint(state, state)
    places, steps = {start: state}, Steps()
    while unwalked := [place for place in places if place not in steps]:
        if len(places) > MOST_HAZARD_STATES:
            raise Refusal(TOO_LARGE)
        endings, unresolved = walker.walk(places[unwalked[0]])
        onward = steps[unwalked[0]] = defaultdict(Fraction, {"unresolved": unresolved} if unresolved else {})
        for chance, after in endings:
            place = "lost" if "lost" in after.aircraft[number].conditions else "out"
            if any(rules.acts(after, after.aircraft[number], name) for name in hazards):
                place = fingerprint(state, after)
                places.setdefault(place, after)
            onward[place] += chance
    ends = defaultdict(Fraction, ending_chances(steps, start))
    assumed = ("it runs its course, with no new hits", *_unseen(state, [number]), *sorted(walker.assumed))
    title = f"{number}, {listing(rules.book.conditions[name].text or name for name in hazards)}"
    return Odds(title, {"lost": ends["lost"]}, ends["unresolved"], assumed)


def fires(rules: Rules, state: State, chance_of: Callable[[Aircraft], Fraction]) -> Odds:
    """The chance that the fires now burning cost more aircraft than can be spared."""
    margin = rules.margin(state)
    assert margin is not None
    counting, spare, goal = margin
    by_losses = [Fraction(1)]
    for aircraft in counting:
        if rules.hazards_on(state, aircraft):
            chance = chance_of(aircraft)
            pairs = pairwise([Fraction(0), *by_losses, Fraction(0)])
            by_losses = [one_fewer * chance + as_many * (1 - chance) for one_fewer, as_many in pairs]
    chance = sum(by_losses[max(spare + 1, 0) :], Fraction(0))
    assumed = ("each burns to its end on the table", *_unseen(state, (each.number for each in counting)))
    return Odds(
        "The fires now burning", {"out-of-reach": chance}, assumed=assumed, words={"out-of-reach": f"put {goal}"}
    )


def odds_json(odds: Odds) -> dict[str, Any]:
    chances = {event: str(chance) for event, chance in odds.chances.items() if not event.startswith(DETAIL)}
    return {"chances": chances, "unresolved": str(odds.unresolved)}


def odds_text(odds: Odds) -> list[str]:
    lines = [odds.title]
    for event, chance in odds.chances.items():
        filled = max(round(chance * 20), chance > 0)
        bar, meaning = "█" * filled + "░" * (20 - filled), odds.words.get(event) or event.removeprefix(DETAIL)
        lines.append(f"  {bar} {percent(chance):>6}  {meaning}")
    if odds.unresolved:
        lines.append(f"  Left unresolved in a roll-again chain: {float(odds.unresolved) * 100:.2g}%")
    if odds.assumed:
        lines.append(f"  Assuming {'; '.join(odds.assumed)}")
    return lines
