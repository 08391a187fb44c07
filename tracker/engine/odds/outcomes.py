"""What a roll, a card or a burst did to an aircraft, named as the odds count it."""

from collections.abc import Callable
from functools import partial

from tracker.engine.command import DETAIL
from tracker.engine.play import Play
from tracker.model.copies import copy_with
from tracker.model.state import State


def harm_of(play: Play, number: int, act: Callable[[Play], object]) -> set[str]:
    play.conclusion = conclusion = partial(harm_since, play.state, number=number)
    act(play)
    return conclusion(play)


def harm_since(before: State, play: Play, number: int) -> set[str]:
    """The flags that the aircraft has gained, and the details of its other damage."""
    rules, old, new = play.rules, before.aircraft[number], play[number]
    if old is new or old == copy_with(new, cards=old.cards):
        return {f"{DETAIL}no harm"}
    flags = set(rules.flags(play.state, new)) - set(rules.flags(before, old))
    stored = (name for name in new.conditions.keys() - old.conditions.keys() if name not in flags)
    details = {rules.book.conditions[name].text or name: True for name in stored} | {
        "boxes crossed": new.hits > old.hits,
        "an engine out": new.engines_out != old.engines_out,
        "a crewman hit": new.crew != old.crew,
        **{f"{name} mark": count > old.marks.get(name, 0) for name, count in new.marks.items()},
        **{f"{name} hit": hits > old.part_hits.get(name, 0) for name, hits in new.part_hits.items()},
        **{f"{name} spent": spent > old.spent.get(name, 0) for name, spent in new.spent.items()},
        "a pinned result": new.pinned != old.pinned,
    }
    return flags | {DETAIL + text for text, happened in details.items() if happened}
