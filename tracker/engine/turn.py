"""The turn: what runs out, and the rolls that come due."""

from tracker.engine import conditions
from tracker.engine.combat import decks
from tracker.engine.play import NO_CAUSE, Cause, Change, Play
from tracker.engine.turn_rolls import make_turn_rolls
from tracker.model.errors import Refusal


def begin_turn(play: Play) -> None:
    make_owed_moves(play)
    ending = play.state.turn
    for number, name in _due(play, "end_of_turn"):
        stored = play[number].conditions.get(name)
        if stored is None or stored.since < ending:
            _act(play, number, name, "end_of_turn")
    if play.rules.book.victory.ends_after(ending):
        end_game(play)
        return
    play.say(None, f"Turn {ending + 1}", kind="turn")
    decks.shuffle_for_a_turn(play)
    _advance_clock(play)
    due = _due(play, "start_of_turn")
    play.before_movement = True
    play.procedure.open_turn(play)
    make_turn_rolls(play)
    for number, name in due:
        _act(play, number, name, "start_of_turn")
    play.before_movement = False
    play.update(owed=tuple(_due(play, "after_move")))


def end_game(play: Play, words: str = "") -> None:
    play.update(ended=words, owed=())
    play.say(None, f"The game ends after turn {play.state.turn}")
    play.procedure.close_game(play)
    if words:
        play.say(None, words, kind="verdict")


def make_owed_moves(play: Play) -> None:
    for number, name in play.state.owed:
        _act(play, number, name, "after_move")
    play.update(owed=())


def _advance_clock(play: Play) -> None:
    """End the conditions whose last turn this was, and begin those that were waiting for the next."""
    rules, ending, first = play.rules, play.state.turn, len(play.trail)
    for number in _timed(play):
        for name, held in play[number].conditions.items():
            is_frozen = "lost" in play[number].conditions and not rules.book.conditions[name].on_wrecks
            if held.until is not None and held.until <= ending and not is_frozen:
                play.begin_line()
                conditions.clear(play, number, name)
    # They held for all of the old turn, so their ends belong to the new one, where the log has them.
    play.trail[first:] = [step._replace(turn=ending + 1) for step in play.trail[first:]]
    were = {number: rules.truths(play.state, play[number]) for number in _timed(play)}
    play.update(turn=ending + 1)
    for number, was in were.items():
        play.begin_line()
        play.trail.append(Change(play.state, number))
        conditions.settle(play, play[number], was, NO_CAUSE)


def _timed(play: Play) -> list[int]:
    """The stands with a condition that waits for a turn, or runs out in one."""
    roster = (each for each in play.state.roster if each.conditions)
    return [each.number for each in roster if any(it.begins or it.until is not None for it in each.conditions.values())]


def _due(play: Play, moment: str) -> list[tuple[int, str]]:
    rules, state = play.rules, play.state
    acting = [name for name, rule in rules.book.conditions.items() if getattr(rule, moment)]
    having = (each for each in state.roster if not rules.truths(state, each).isdisjoint(acting))
    return [(aircraft.number, name) for aircraft in having for name in acting if rules.acts(state, aircraft, name)]


def _act(play: Play, number: int, name: str, moment: str) -> None:
    if not play.rules.acts(play.state, play[number], name):
        return
    rule, heading = play.rules.book.conditions[name], len(play.entries)
    cause = Cause(
        play[number].blame.get(name), what=rule.text or name, origin=play[number].origins.get(name, ""), condition=name
    )
    with play.concerning(number, name):
        play.say(number, rule.text or name)
        play.procedure.apply(play, getattr(rule, moment), number, cause)
    # A roll says what it is for. The heading is for a card, and for what happens without either.
    if not (play.entries[heading].results or any(effect.draw for effect in getattr(rule, moment))):
        del play.entries[heading]


def run_one_turn_of(play: Play, number: int, names: list[str]) -> None:
    """All that some conditions do to one aircraft in a turn. The clock moves only if it can end one of them."""
    if any(held.until is not None for name, held in play[number].conditions.items() if name in names):
        _advance_clock(play)
    for moment in ("start_of_turn", "after_move", "end_of_turn"):
        for name in names:
            _act(play, number, name, moment)


def require_started(play: Play) -> None:
    if not play.state.turn:
        raise Refusal("The game has not begun: 'start' begins it.", plain="The game has not begun.")


def require_not_started(play: Play) -> None:
    if play.state.turn:
        raise Refusal("The game has begun already.")
