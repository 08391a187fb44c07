"""Beginning a turn, and ending the game."""

from typing import Annotated

from tracker.engine import turn
from tracker.engine.command import Command, Offer, under_way
from tracker.engine.grammar import Text
from tracker.engine.play import Play
from tracker.engine.questions import Hand, Question, Series, Step
from tracker.engine.turn import require_started
from tracker.model import limits


class Next(Command):
    usage = "next"
    summary = "Begin the next turn, making every roll that is due"
    offers = (Offer("n", "Begin the next turn", hint="next", when=under_way, words="next turn, end turn, new round"),)
    once_a_turn = ends_turn = True

    def run(self, play: Play) -> None:
        require_started(play)
        turn.begin_turn(play)


class End(Command):
    usage = "end [TEXT]"
    summary = "End the game, in your own words if you wish"
    offers = (
        Offer(
            "X", "End the game", when=under_way, words="finish, stop, victory, winner, verdict, game over, surrender"
        ),
    )
    free_text = is_prose = True
    text: Annotated[str, Text("The result", limits.TEXT_LENGTH)] = ""

    def run(self, play: Play) -> None:
        require_started(play)
        turn.end_game(play, self.text)

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        """It waits for Enter, since the end shows secrets that no undo can hide again."""

        def answered(text: str) -> Step:
            # It reads as a question of yes or no, and neither is meant as a verdict.
            if text.lower() in ("n", "no"):
                return Series([])
            return cls.completing()("" if text.lower() in ("y", "yes") else text)

        examples = [("Type", "who won first, if you wish")]
        return Question(f"End the game after turn {hand.state.turn}?", (), answered, examples, text="name")
