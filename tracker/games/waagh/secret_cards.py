"""Manoeuvre cards that are noted in secret, each for one move."""

from tracker.engine.play import Play
from tracker.games.waagh.planes import PlaneRules, pilot
from tracker.model.state import Aircraft, State


def card_key(plane: Aircraft) -> str:
    """One key for each move, so that a new note does not hide the old ones again."""
    return f"card {plane.number}/{pilot(plane).moves}"


def holds_a_card(rules: PlaneRules, state: State, plane: Aircraft) -> bool:
    """One for a move that he may yet make."""
    is_missed = pilot(plane).card_for == state.turn and bool(rules.why_not_moving(state, plane))
    return pilot(plane).noted and not (state.turn and is_missed)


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
