"""WAAGH!'s commands, and those too small for a module of their own."""

from typing import Annotated

from attrs import frozen

from tracker.engine import conditions
from tracker.engine.actions import common
from tracker.engine.command import Command, by_word
from tracker.engine.grammar import Actor, Choice, Number, Target, Targets, Word, Words
from tracker.engine.play import Play
from tracker.games.waagh import cards, moving, notes, shooting, turns
from tracker.games.waagh.planes import GROUND, Score, level, plane_in_play, release_from_ground, rules_of
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft


@frozen
class Event(Command):
    usage = "event 1"
    summary = "Draw an event card for a pilot"
    pilot: Target

    def run(self, play: Play) -> None:
        cards.draw(play, plane_in_play(play, self.pilot).number)


@frozen
class Lap(Command):
    usage = "lap 1"
    summary = "Count a circuit"
    pilot: Actor

    def run(self, play: Play) -> None:
        laps = rules_of(play).score(plane_in_play(play, self.pilot)).laps + 1
        play.remember(self.pilot, laps=laps)
        play.say(self.pilot, f"completes lap {laps}")


@frozen
class SetScore(Command):
    usage = "score 1 vp|laps|repairs 2"
    summary = "Correct the score"
    is_bookkeeping = True
    pilot: Target
    part: Annotated[str, Choice(*Score._fields)]
    value: Annotated[int, Number("the number", 0, 99)]

    def run(self, play: Play) -> None:
        play.remember(self.pilot, **{self.part: self.value})
        play.say(self.pilot, f"has its {self.part} set to {self.value}")


@frozen
class SetLevel(Command):
    usage = "alt 1 3|up|down"
    summary = "Correct a plane's level"
    pilots: Targets
    to: Annotated[str, Word("the level, or up or down")]

    def run(self, play: Play) -> None:
        for plane in self.pilots.passing(play, lambda plane: self._level_for(play, plane)):
            target = self._level_for(play, plane)
            play.say(plane.number, f"is at level {target}")
            if target == GROUND:
                conditions.clear(play, plane.number, "stalled")
            else:
                release_from_ground(play, plane.number)
            play.remember(plane.number, began_at=None)
            conditions.change(play, plane.number, altitude=target)

    def _level_for(self, play: Play, plane: Aircraft) -> int:
        rules, step = rules_of(play), {"up": 1, "down": -1}.get(self.to.lower())
        plane_in_play(play, plane.number)
        if step:
            target = level(plane) + step
        else:
            target = Words(self.to, self.usage).number("the level", GROUND, rules.settings.top_level)
        if not GROUND <= target <= rules.ceiling(plane):
            raise Refusal(f"{plane.number} can be at levels {GROUND} to {rules.ceiling(plane)}, its ceiling.")
        return target


COMMANDS = common.COMMANDS | by_word(
    *(turns.Start, turns.Next, notes.Card, moving.Move, moving.Land, shooting.Shoot, shooting.Snake, turns.Pass),
    *(Event, Lap, SetLevel, SetScore),
)
