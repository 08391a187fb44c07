"""Manoeuvre cards that are noted in secret, each for one move."""

from typing import Annotated

from attrs import frozen

from tracker.engine.command import Command
from tracker.engine.grammar import Actor, Choice, Number
from tracker.engine.play import Play
from tracker.games.waagh.own import pilot
from tracker.games.waagh.planes import PlaneRules, rules_of
from tracker.model.errors import Refusal
from tracker.model.log import Entry
from tracker.model.state import Aircraft, State

WHEN = ("start", "end")
CARD_NUMBER = Number("the card", 1, 99)
When = Annotated[str, Choice(*WHEN, filler="at")]


def card_key(plane: Aircraft) -> str:
    """One key for each move, so that a new note does not hide the old ones again."""
    return f"card {plane.number}/{pilot(plane).moves}"


@frozen
class Card(Command):
    usage = "card 1 3 [start|end]"
    summary = "Note a manoeuvre card in secret"
    holds_secret = True
    pilot: Actor
    card: Annotated[int, CARD_NUMBER]
    when: When = ""

    def run(self, play: Play) -> None:
        rules, plane = rules_of(play), play[self.pilot]
        require_card(play, self.card)
        rules.require_in_play(play.state, plane)
        told = f"notes card {self.card}" + (f" at the {self.when}" if self.when else "")
        play.remember(self.pilot, noted=True)
        if rules.settings.cards_lapse:
            play.remember(self.pilot, card_for=_turn_noted_for(rules, play.state, plane))
        entry = Entry("notes a manoeuvre card", self.pilot, secret_text=told)
        play.keep_secret(card_key(plane), [self.card, self.when], entry)


def _turn_noted_for(rules: PlaneRules, state: State, plane: Aircraft) -> int:
    """This one, if his move is still to come. Turn 1's take-off needs no card."""
    is_shooting = any(state.turn in (*each.fired.values(), pilot(each).passed_shots) for each in state.roster)
    if state.turn > 1 and rules.owes_a_move(state, plane) and not is_shooting:
        return state.turn
    return max(state.turn + 1, 2)


def holds_a_card(rules: PlaneRules, state: State, plane: Aircraft) -> bool:
    """One for a move that he may yet make."""
    is_missed = pilot(plane).card_for == state.turn and bool(rules.why_not_moving(state, plane))
    return pilot(plane).noted and not (state.turn and is_missed)


def require_card(play: Play, card: int) -> None:
    if card > (count := len(rules_of(play).settings.cards)):
        raise Refusal(f"The card must be a whole number from 1 to {count}.")


def turn_over(play: Play, number: int) -> tuple[int, str]:
    """His card, or 0, and when he plays it."""
    card, when = play.reveal(card_key(play[number])) or (0, "")
    play.remember(number, moves=pilot(play[number]).moves + 1, noted=False, card_for=0)
    return card, when


def lapse(play: Play, number: int, turn: int) -> None:
    """His move of that turn will not be made, so a card for it is gone."""
    if 0 < pilot(play[number]).card_for <= turn:
        card, _ = turn_over(play, number)
        play.say(number, f"had noted card {card} for turn {turn}: it is gone")
