"""Noting a manoeuvre card in secret."""

import re
from typing import Annotated

from tracker.engine.command import Command, Offer, Order, under_way
from tracker.engine.grammar import Actor, Choice, Number
from tracker.engine.play import Play, Severity
from tracker.engine.questions import Hand, Option, Question, Step, confirmation, yes
from tracker.games.waagh.planes import PlaneRules, card_key, holds_a_card, pilot, rules_of
from tracker.games.waagh.turns import has_had_his_shots
from tracker.model.errors import Refusal
from tracker.model.log import Entry
from tracker.model.state import Aircraft, State

WHEN = ("start", "end")
CARD_NUMBER = Number("the card", 1, 99)
When = Annotated[str, Choice(*WHEN, filler="at")]


def _has_noted(hand: Hand) -> bool:
    return holds_a_card(rules_of(hand), hand.state, hand.aircraft)


class NoteCard(Command):
    usage = "card 1 3 [start|end]"
    summary = "Note a manoeuvre card in secret"
    offers = (
        Offer(
            "p",
            "Note one pilot's card in secret",
            hint="note card",
            is_hinted=under_way,
            order=Order("card", lambda hand: "Replace the noted card" if _has_noted(hand) else "Note a card"),
        ),
    )
    handout = "note a card"
    holds_secret = True
    pilot: Actor
    card: Annotated[int, CARD_NUMBER]
    when: When = ""

    def run(self, play: Play) -> None:
        rules, plane = rules_of(play), play[self.pilot]
        require_card(play, self.card)
        rules.require_in_play(play.state, plane)
        told = f"notes card {self.card}" + (f" at the {self.when}" if self.when else "")
        if _is_too_late_to_replace(rules, play.state, plane):
            play.warn(Severity.CORRECTION, self.pilot, "cannot change his card once another has been turned over")
        play.remember(self.pilot, noted=True)
        if rules.settings.cards_lapse:
            play.remember(self.pilot, card_for=_turn_noted_for(rules, play.state, plane))
        entry = Entry("notes a manoeuvre card", self.pilot, secret_text=told)
        play.keep_secret(card_key(plane), [self.card, self.when], entry)

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        plane = hand.aircraft

        def typed(text: str) -> NoteCard:
            found = re.fullmatch(r"([1-9]) ?([se]?)[a-z]*", text.lower())
            if not found:
                raise Refusal("Type the card's number, then s for the start of the move or e for its end.")
            return cls(plane.number, int(found[1]), next((when for when in WHEN if when[0] == found[2]), ""))

        options = [
            Option(f"{card}{when[0]}", f"{card}: {name}, at the {when}", cls(plane.number, card, when))
            for card, name in enumerate(rules_of(hand).settings.cards, 1)
            for when in WHEN
        ]
        examples = [("3s", "card 3 at the start"), ("3e", "at the end")]
        question = Question(f"{plane.title}'s secret card", options, typed, examples, text="secret")
        if hand.is_referee and _has_noted(hand):
            return confirmation(
                f"{plane.title} has noted a card. Replace it?", yes("Note another in its place", question)
            )
        return question


def _is_too_late_to_replace(rules: PlaneRules, state: State, plane: Aircraft) -> bool:
    """He holds a card for this turn's move, and has seen another pilot's."""
    is_due = state.turn > 1 and rules.owes_a_move(state, plane) and pilot(plane).card_for <= state.turn
    has_seen = any(state.turn in (pilot(each).moved, pilot(each).passed_move) for each in state.roster)
    return holds_a_card(rules, state, plane) and is_due and has_seen


def _turn_noted_for(rules: PlaneRules, state: State, plane: Aircraft) -> int:
    """This one, if his move is still to come. Turn 1's take-off needs no card."""
    is_shooting = any(has_had_his_shots(state, each) for each in state.roster)
    if state.turn > 1 and rules.owes_a_move(state, plane) and not is_shooting:
        return state.turn
    return max(state.turn + 1, 2)


def require_card(play: Play, card: int) -> None:
    if card > (count := len(rules_of(play).settings.cards)):
        raise Refusal(f"The card must be a whole number from 1 to {count}.")
