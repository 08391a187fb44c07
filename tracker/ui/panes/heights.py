"""Who is at what height: a row for each level, and a column for each side."""

from itertools import zip_longest

from tracker.journal.view import View
from tracker.model.grouping import grouped
from tracker.model.text import spans
from tracker.ui.toolkit.text import Line, Span, fit, flow
from tracker.views.card import Card, by_player

_LEAST_COLUMN = 18


def chart(view: View, width: int, room: int, *, names: bool = True) -> list[Line]:
    """Empty levels are drawn too if they fit in `room`, so that the chart is to scale."""
    rules, flying = view.rules, [card for _, card in sorted(view.cards.items()) if card.is_flying]
    levels = grouped((each.altitude or 0, each) for each in flying)
    if not any(levels):
        return []
    sides = list(dict.fromkeys(each.side for each in flying))
    margin = max(len(rules.altitude_name(level)) for level in levels if level) + 2
    if (width - margin) // len(sides) < _LEAST_COLUMN:
        sides = []
    column = (width - margin) // max(len(sides), 1)

    def level_lines(level: int) -> list[Line]:
        here = levels.get(level, [])
        parts = [[each for each in here if each.side == side] for side in sides] or [here]
        columns = [flow(_items(part, names), column - 2) for part in parts]
        label = rules.altitude_name(level) if level else "?"
        lines = []
        for at, row in enumerate(zip_longest(*columns, fillvalue=[]) if here else [[[]] * len(parts)]):
            line = [Span(f" {'' if at else label:<{margin - 1}}", "title" if here else "dim")]
            for cell in row:
                line += [Span("│ " if at else "┼ ", "border"), *fit(cell, column - 2)]
            lines.append(line)
        return lines

    head = [Span(" " * margin), *(span for side in sides for span in fit([Span(f"  {side}", "bold")], column))]
    lines = [head] if len(sides) > 1 else []
    scale = [*range(max(levels), min(filter(None, levels)) - 1, -1), *([0] if 0 in levels else [])]
    drawn = {level: level_lines(level) for level in scale}
    is_roomy = len(lines) + sum(map(len, drawn.values())) <= room
    return lines + [line for level in scale if is_roomy or level in levels for line in drawn[level]]


def _items(cards: list[Card], names: bool) -> list[Line]:
    players = by_player(cards) if names else {"": cards}
    return [
        [Span(f"{name} " if name else "", "dim"), Span(spans(each.number for each in members), "bold")]
        for name, members in players.items()
        if members
    ]
