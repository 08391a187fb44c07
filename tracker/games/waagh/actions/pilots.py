"""Adding a pilot, and correcting his score or level."""

from functools import partial
from typing import Annotated

from tracker.engine import conditions
from tracker.engine.actions.roster import Add, free_stand
from tracker.engine.command import Command, Offer, Section, before_start
from tracker.engine.grammar import Choice, Number, Target, Targets, Word, Words
from tracker.engine.play import Play
from tracker.engine.questions import Hand, Option, Question, Step
from tracker.games.waagh.planes import GROUND, Score, level, plane_in_play, release_from_ground, rules_of
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.model.text import quoted


class SetScore(Command):
    usage = "score 1 vp|laps|repairs 2"
    summary = "Correct the score"
    offers = (Offer("w", "Correct the score", section=Section.CORRECT, words="points"),)
    is_bookkeeping = True
    pilot: Target
    part: Annotated[str, Choice(*Score._fields)]
    value: Annotated[int, Number("the number", 0, 99)]

    def run(self, play: Play) -> None:
        play.remember(self.pilot, **{self.part: self.value})
        play.say(self.pilot, f"has its {self.part} set to {self.value}")

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        plane, options = hand.aircraft, []
        for part, value in rules_of(hand).score(plane)._asdict().items():
            question = Question(f"{plane.number}'s {part}", typed=cls.completing(pilot=plane.number, part=part))
            options.append(Option(part[0], part, question, f"now {value}"))
        return Question(f"{plane.title}: correct", options)


def _ask_level(step: str, hand: Hand) -> Step:
    stands = hand.selection

    def typed(text: str) -> Step:
        text = text[0] if text in ("+1", "-1") else text
        if text.startswith(("+", "-")) and text[1:]:
            raise Refusal(f"Give the level itself, like 3, or + or - for one level, not {quoted(text)}.")
        return SetLevel.completing(pilots=stands)({"+": "up", "-": "down"}.get(text, text))

    examples = [("3", "a level"), ("+ -", "up, down")]
    return typed(step) if step else Question(f"Level of {stands}", (), typed, examples, probe=typed(str(GROUND)))


class SetLevel(Command):
    usage = "alt 1 3|up|down"
    summary = "Correct a plane's level"
    offers = (
        Offer("+", "Up a level", partial(_ask_level, "+"), section=Section.CORRECT, words="climb"),
        Offer(
            "-",
            "Down a level (after a stand number, v-⏎)",
            partial(_ask_level, "-"),
            section=Section.CORRECT,
            words="dive",
        ),
        Offer("v", "Set the level", partial(_ask_level, ""), section=Section.CORRECT, words="height, altitude"),
    )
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


class AddPilot(Add):
    offers = (
        Offer(
            "A",
            "Add a pilot",
            hint="add",
            section=Section.ROSTER,
            is_hinted=before_start,
            words="new plane, player, klan, roster",
        ),
    )

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        def ask_name(klan: str) -> Question:
            title = f"Name of pilot {free_stand(hand.state)} ({hand.rules.book.aircraft[klan].label or klan})"
            examples = [("7 Name", "gives him stand 7 instead")]
            return Question(title, (), partial(cls.typed, hand.state, klan), examples, text="prose")

        return Question("Add which?", cls.choices(hand, lambda sheet: sheet.ruling, ask_name))
