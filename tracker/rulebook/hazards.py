"""Which conditions can be fatal, worked out from what they do each turn."""

from collections.abc import Iterable, Iterator

from tracker.rulebook.schema import ConditionRule, Effect, Rulebook


def each_turn(rule: ConditionRule) -> tuple[Effect, ...]:
    return *rule.start_of_turn, *rule.after_move, *rule.end_of_turn


def reached(book: Rulebook, effects: Iterable[Effect]) -> Iterator[Effect]:
    """The effects, and all that they could lead to at once."""
    waiting, followed = list(effects), set[tuple[str, str]]()
    while waiting:
        yield (effect := waiting.pop())
        leads = {("roll", effect.roll or ""), ("name", effect.add or effect.part or effect.counter)} - followed
        followed |= leads
        for kind, name in leads:
            if kind == "roll" and name in book.tables:
                rows = book.tables[name].rows.values()
                waiting += [each for row in rows for cell in (row, *row.in_.values()) for each in cell.do]
            elif kind == "name":
                for section in (book.marks, book.conditions, book.parts, book.counters):
                    waiting += section[name].then if name in section else ()


def find_hazards(book: Rulebook) -> list[str]:
    return [name for name, rule in book.conditions.items() if _is_hazard(book, rule)]


def _is_hazard(book: Rulebook, rule: ConditionRule) -> bool:
    """Whether a condition can be fatal. One that follows from other damage, as a glide does, must say so."""
    if rule.hazard is not None:
        return rule.hazard
    if rule.when or rule.on_wrecks:
        return False
    return any(not effect.on and _can_be_fatal(effect) for effect in reached(book, each_turn(rule)))


def _can_be_fatal(effect: Effect) -> bool:
    crosses_boxes = effect.hits is not None and not effect.part and not str(effect.hits).startswith("-")
    return crosses_boxes or effect.add == "lost"
