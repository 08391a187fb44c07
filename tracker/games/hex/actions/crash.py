"""Coming down: a crash landing, or a crash into a ground stand."""

from typing import Annotated

from attrs import evolve

from tracker.engine import conditions
from tracker.engine.combat import effects
from tracker.engine.command import Command, Offer, Order, Section, under_way
from tracker.engine.grammar import Actor, After, Flag, Number, Stand
from tracker.engine.play import Cause, Play
from tracker.engine.questions import Hand, Option, Question, Step, stand_option
from tracker.model.errors import Refusal
from tracker.model.text import counted
from tracker.rulebook.schema import Crashes

LONGEST_SLIDE = 3


def _can_crash(hand: Hand) -> bool:
    return hand.rules.book.crashes is not None


class Crash(Command):
    usage = "crash 25 [controlled] [slide 2] | crash 25 into 91"
    summary = "A crash landing, of three hexes or fewer; or a crash into a ground stand"
    offers = (
        Offer(
            "z",
            "Crash-land it, or crash it into a ground stand",
            hint="crash",
            section=Section.FLY,
            when=lambda hand: under_way(hand) and _can_crash(hand),
            order=Order("crash", "Crash-land", lambda hand: _can_crash(hand) and not hand.aircraft.sheet.is_ground),
            words="land, ditch",
        ),
    )
    handout = "crash-land"
    moves_aircraft = True

    aircraft: Actor
    controlled: Annotated[bool, Flag("controlled")] = False
    slide: Annotated[int, After("slide", Number("the hexes of the slide", 1, LONGEST_SLIDE))] = LONGEST_SLIDE
    into: Annotated[int | None, After("into", Stand("target"))] = None

    def run(self, play: Play) -> None:
        rules, crashes, aircraft = play.rules, play.rules.book.crashes, play[self.aircraft]
        if crashes is None:
            raise Refusal("This game's rules have no crash landings. 'mark 25 lost' books the loss.")
        rules.require_aircraft(aircraft)
        if self.into is None:
            self._land(play, crashes)
            return
        if self.controlled or self.slide != LONGEST_SLIDE:
            raise Refusal("Book the slide first, and then the crash into the stand as a command of its own.")
        # One that has just crash-landed may have slid into it.
        apart_from_its_crash = {name: held for name, held in aircraft.conditions.items() if name != crashes.gives}
        rules.require_in_play(play.state, evolve(aircraft, conditions=apart_from_its_crash))
        self._hit(play, crashes, self.into)

    def _land(self, play: Play, crashes: Crashes) -> None:
        number, cause = self.aircraft, Cause(what="crash-landing")
        play.rules.require_in_play(play.state, play[number])
        if play.has(number, "lost"):
            raise Refusal(f"{number} is lost already, so it cannot land. A wreck can crash into a ground stand.")
        if self.controlled and not _has_a_pilot(play, number):
            raise Refusal(f"{number} has no working pilot, so its landing cannot be controlled.")
        play.say(number, f"comes down, and slides {counted(self.slide, 'hex', 'hexes')}")
        if self.controlled:
            conditions.add(play, number, crashes.control)
        for _ in range(self.slide):
            if not play.has(number, "lost"):
                if not _has_a_pilot(play, number):
                    conditions.clear(play, number, crashes.control)
                with play.step(indent=True):
                    effects.roll_table(play, crashes.table, number, cause)
        play.begin_line()
        if not play.has(number, "lost"):
            conditions.add(play, number, crashes.landing_gives, cause)
        conditions.add(play, number, crashes.gives, cause)
        conditions.clear(play, number, crashes.control)

    def _hit(self, play: Play, crashes: Crashes, number: int) -> None:
        stand, cause = play[number], Cause(self.aircraft, what="a crash")
        if not stand.sheet.is_ground:
            raise Refusal(f"{number} is an aircraft, and 'into' takes a target or a battery.")
        play.rules.require_in_play(play.state, stand)
        play.say(self.aircraft, f"crashes into {stand.title}")
        if not play.has(self.aircraft, crashes.gives):
            conditions.add(play, self.aircraft, crashes.gives, Cause(what="crashing"))
        if play.has(number, "lost"):
            return
        if stand.sheet.role == "battery":
            play.say(number, "goes with it")
            conditions.add(play, number, "lost", cause)
        else:
            effects.roll_table(play, crashes.into, number, cause)

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        number = hand.aircraft.number
        ground = [each for each in hand.state.roster if each.sheet.is_ground]
        stands = [stand_option(each, cls(number, into=each.number), each.name or each.label) for each in ground]
        into = Question(
            f"{number} crashes into which stand?",
            stands,
            lambda text: cls.completing(aircraft=number)(f"into {text}"),
            lists_stands=True,
        )
        options = [
            Option(
                "c", "A controlled landing", cls._ask_slide(cls(number, controlled=True)), "it needs a working pilot"
            ),
            Option("u", "An uncontrolled one", cls._ask_slide(cls(number))),
            Option("i", "Into a ground stand", into, why_not="" if ground else "There is no ground stand."),
        ]
        return Question(f"{hand.title}: crash how?", options)

    @staticmethod
    def _ask_slide(crash: "Crash") -> Question:
        lengths = range(LONGEST_SLIDE, 0, -1)
        options = [Option(str(each), counted(each, "hex", "hexes"), crash.replace(slide=each)) for each in lengths]
        return Question("How far can it slide?", options)


def _has_a_pilot(play: Play, number: int) -> bool:
    return not play.has(number, "out-of-control")
