"""Counters that run down: an aircraft's own, and those that a side shares.

A side's count is in the state. Each of its aircraft in play has a copy, since guards read only the aircraft.
"""

from tracker.engine import conditions
from tracker.engine.combat.damage import with_count
from tracker.engine.play import NO_CAUSE, Cause, Play
from tracker.model.grouping import grouped


def spend(play: Play, number: int, name: str, amount: int, cause: Cause = NO_CAUSE) -> None:
    """A negative amount gives some back."""
    set_counter(play, number, name, play.rules.counter_left(play.state, play[number], name) - amount, cause)


def set_counter(play: Play, number: int, name: str, left: int, cause: Cause = NO_CAUSE) -> None:
    rules, aircraft = play.rules, play[number]
    counter, full = rules.book.counters[name], rules.book.counters_of(aircraft).get(name, 0)
    left, had = min(max(left, 0), full), rules.counter_left(play.state, aircraft, name)
    if not full:
        play.report(number, f"has no {counter.wording(name)}")
        return
    sharers, said = [number], counter.left_text(name, left, full)
    if counter.of == "side" and (side := aircraft.side):
        _note_for_side(play, side, name, full - left)
        sharers = [each.number for each in rules.flying(play.state) if each.side == side]
        # The attacker has done nothing to the others.
        said, cause = f"{side}: {said}", Cause(what=counter.wording(name))
    play.report(number, said, about=name)
    for each in sharers:
        conditions.change(play, each, cause, spent=with_count(play[each].spent, name, full - left))
    for each in sharers if had and not left else ():
        play.procedure.apply(play, counter.then, each, cause)


def _note_for_side(play: Play, side: str, name: str, spent: int) -> None:
    counts = play.state.side_spent
    play.update(side_spent={**counts, side: {**counts.get(side, {}), name: spent}})


def share_side_counters(play: Play) -> None:
    """Give its side's count to each aircraft that has just joined, entered or changed sides."""
    for name in play.rules.book.side_counters:
        for side, members in grouped((each.side, each) for each in play.rules.flying(play.state) if each.side).items():
            # A side that has only been renamed brings its count along.
            counts, brought = play.state.side_spent.get(side, {}), min(each.spent.get(name, 0) for each in members)
            if (spent := counts.get(name, brought)) and name not in counts:
                _note_for_side(play, side, name, spent)
            for each in members:
                if each.spent.get(name, 0) != spent:
                    play.begin_line()
                    conditions.change(play, each.number, spent=with_count(play[each.number].spent, name, spent))
