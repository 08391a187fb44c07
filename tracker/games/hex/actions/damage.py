"""Correcting an aircraft's boxes, crew, engines and fire, and the rolls owed after movement."""

from collections.abc import Callable
from functools import partial
from string import ascii_lowercase
from typing import Annotated

from attrs import evolve

from tracker.engine import conditions, turn
from tracker.engine.actions.airmen import crewman
from tracker.engine.actions.marks import Clear, MarkAs
from tracker.engine.combat import damage
from tracker.engine.combat.attacks import cause_of_attack, hit_by, warn_of_attacker
from tracker.engine.command import CORRECTED, Command, Offer, Section, under_way
from tracker.engine.grammar import Attacker, Choice, Number, Target, Word
from tracker.engine.play import Play
from tracker.engine.questions import Hand, Option, Question, Step
from tracker.engine.turn import require_started
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, Crewman
from tracker.model.text import counted
from tracker.rulebook.schema import each_turn
from tracker.rulebook.tables import CREW, ENGINES, HITS

Station = Annotated[str, Word("the seat")]

_NUMBER_KEYS = "1234567890" + ascii_lowercase


class Hits(Command):
    usage = "hits 25 3 [by 67]"
    summary = "Cross boxes; a negative number clears them"
    offers = (
        Offer(
            "h", "Mark hits (a negative number clears them)", hint="hits", when=under_way, words="damage, boxes, repair"
        ),
    )
    tells_damage = True
    target: Target
    count: Annotated[int, Number("the number of hits", -999, 999)]
    by: Attacker = None

    def run(self, play: Play) -> None:
        aircraft, cause = play[self.target], cause_of_attack(play, self.by, self.target)
        play.rules.require_target(play.state, aircraft)
        if not self.count:
            raise Refusal("0 hits would change nothing.")
        if self.count > 0:
            said = f"takes {counted(self.count, 'hit')}" + ("" if cause.by is None else f" from {cause.by}")
        elif aircraft.hits:
            said = f"has {counted(min(-self.count, aircraft.hits), 'hit')} cleared"
        else:
            said = "has no hits to clear"
        with play.concerning(self.target, HITS, hit_by(cause) if self.count > 0 else CORRECTED):
            play.say(self.target, said)
            damage.cross_boxes(play, self.target, self.count, cause)
        warn_of_attacker(play, cause)

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        title = f"Hits on {hand.aircraft.number}" + (f" by {hand.attacker}" if hand.attacker else "")
        return Question(title, (), cls.completing(**cls.in_hand(hand)), [("-1", "clears a box")])


class Moved(Command):
    usage = "moved"
    summary = "Make the rolls owed after movement"
    offers = (
        Offer(
            "m",
            "Aircraft have moved: make the owed rolls",
            hint="moved",
            when=under_way,
            words="movement, out of control",
        ),
    )
    once_a_turn = True

    def run(self, play: Play) -> None:
        require_started(play)
        may_owe = play.rules.secrecy.conditions or play.rules.owing(play.state)
        play.say(None, "Movement is over" + ("" if may_owe else ": no rolls are owed"))
        turn.make_owed_moves(play)


class Crew(Command):
    usage = "crew 25 SEAT dead|panicked|ok|hits N"
    summary = "Correct a crewman"
    offers = (
        Offer(
            "w",
            "Crew: kill, panic, heal, wound or move a man",
            hint="crew",
            section=Section.CORRECT,
            words="pilot, gunner, dead, injured",
        ),
    )
    is_bookkeeping = tells_damage = True
    target: Target
    seat: Station
    state: Annotated[str, Choice("dead", "panicked", "ok", "hits")]
    hits: Annotated[int | None, Number("the man's hits", 0, limits.CREW_BOXES)] = None

    def run(self, play: Play) -> None:
        aircraft = play[self.target]
        man, boxes = crewman(aircraft, self.seat), aircraft.sheet.crew_boxes
        if (self.state == "hits") != (self.hits is not None):
            raise Refusal(f"A number goes with 'hits', and only with that: the command is '{self.usage}'.")
        if self.hits is not None and self.hits > boxes:
            raise Refusal(f"The man's hits must be a whole number from 0 to {boxes}, not '{self.hits}'.")
        if self.hits is not None:
            man = evolve(man, hits=self.hits)
        elif self.state == "dead":
            man = evolve(man, hits=boxes)
        else:
            man = evolve(man, hits=0 if man.hits >= boxes else man.hits, panicked=self.state == "panicked")
        with play.concerning(self.target, CREW, CORRECTED):
            damage.set_crewman(play, self.target, man)

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        aircraft = hand.aircraft
        return _which_man(aircraft, f"{aircraft.title}: which crewman?", partial(cls._ask_about, aircraft))

    @classmethod
    def _ask_about(cls, aircraft: Aircraft, seat: str) -> Question:
        correct = cls.completing(target=aircraft.number, seat=seat)
        wounds = Question(f"Boxes crossed on the {seat}", typed=lambda text: correct(f"hits {text}"))
        swap = _which_man(aircraft, f"The {seat} changes with", partial(Swap, aircraft.number, seat))
        options = [
            Option("o", "All right", correct("ok"), "ends panic, or brings a dead man back unhurt"),
            Option("d", "Dead", correct("dead")),
            Option("p", "Panicked", correct("panicked")),
            Option("h", "Set his hits", wounds),
            Option("s", "Change stations", swap),
        ]
        return Question(f"{aircraft.number} {seat}", options)


def _which_man(aircraft: Aircraft, title: str, then: Callable[[str], Step]) -> Question:
    if not aircraft.crew:
        raise Refusal(f"{aircraft.number} has no crew on its sheet.")
    options = [
        Option(key, man.title, then(man.seat), "secret" if CREW in aircraft.hidden else _health(aircraft, man))
        for key, man in zip(_NUMBER_KEYS, aircraft.crew, strict=False)
    ]
    return Question(title, options)


def _health(aircraft: Aircraft, man: Crewman) -> str:
    return f"{aircraft.state_of(man)}, {counted(man.hits, 'hit')}"


class Swap(Command):
    usage = "swap 25 SEAT SEAT"
    summary = "Two crewmen change stations"
    target: Target
    first: Station
    second: Station

    def run(self, play: Play) -> None:
        aircraft = play[self.target]
        first, second = crewman(aircraft, self.first), crewman(aircraft, self.second)
        if first is second:
            raise Refusal("Give two different stations.")
        moves = {first.seat: _seated(second, first.seat), second.seat: _seated(first, second.seat)}
        play.say(self.target, f"{first.title} and {second.title} change stations")
        conditions.change(play, self.target, crew=tuple(moves.get(man.seat, man) for man in aircraft.crew))


def _seated(man: Crewman, seat: str) -> Crewman:
    home = man.came_from or man.seat
    return evolve(man, seat=seat, came_from="" if home == seat else home)


class Engine(Command):
    usage = "engine 25 3 out|running"
    summary = "Correct an engine"
    offers = (Offer("e", "Stop or restart an engine", hint="engine", section=Section.CORRECT),)
    is_bookkeeping = tells_damage = True
    target: Target
    engine: Annotated[int, Number("the engine", 1, limits.ENGINES)]
    state: Annotated[str, Choice("out", "running")]

    def run(self, play: Play) -> None:
        fitted = play[self.target].sheet.engines
        if self.engine > fitted:
            raise Refusal(f"The engine must be from 1 to {fitted}." if fitted else f"{self.target} has no engines.")
        with play.concerning(self.target, ENGINES, CORRECTED):
            damage.set_engine(play, self.target, self.engine, running=self.state == "running")

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        aircraft, options = hand.aircraft, []
        for key, which in zip(_NUMBER_KEYS, range(1, aircraft.sheet.engines + 1), strict=False):
            verb, state = ("Restart", "running") if which in aircraft.engines_out else ("Stop", "out")
            detail = "it may be out already: Z shows the secrets" if ENGINES in aircraft.hidden else ""
            options.append(Option(key, f"{verb} engine {which}", cls(aircraft.number, which, state), detail))
        if not options:
            raise Refusal(f"{aircraft.number} has no engines.")
        return Question(f"{aircraft.title}: engines", options)


def _ask_about_fire(hand: Hand) -> Step:
    """A club's fire may have a name of its own: it is the first hazard that does anything."""
    aircraft, rules = hand.aircraft, hand.rules
    hazards = sorted(rules.hazards, key=lambda name: not each_turn(rules.book.conditions[name]))
    if not hazards:
        raise Refusal("Nothing burns in this game. k marks any other condition.")
    name = next((each for each in hazards if each in aircraft.conditions), hazards[0])
    return (Clear if name in aircraft.conditions else MarkAs)(aircraft.number, name)


class MarkOrBurn(MarkAs):
    offers = (
        *MarkAs.offers,
        Offer(
            "f",
            "Mark it as burning, or put the fire out",
            _ask_about_fire,
            "burning",
            Section.CORRECT,
            words="fire, extinguish",
        ),
    )
