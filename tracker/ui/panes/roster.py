"""The roster. An aircraft is a cell of a few characters, a tile of two lines, or a line of its own, as room allows."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from math import ceil
from typing import NamedTuple

from rich.cells import cell_len

from tracker.journal.view import View
from tracker.model.text import spans
from tracker.ui.toolkit.text import (
    Line,
    Span,
    clipped,
    cut,
    fit,
    flow,
    frame,
    restyled,
    spread,
    tinted,
    width_of,
    window,
    with_target,
    wrap,
)
from tracker.views.card import Card, Sign, by_player

PARKED, MORE = Sign("…", "parked"), Sign("+", "more")
_DAMAGE = " ▁▂▃▄▅▆▇█"
_FOOT, _LEAST_FOOT = 3, 2
_LEAST_TILE, _LEAST_CELL_WITH_HEIGHT = 13, 10
_LONGEST_TITLE, _BESIDE_A_TITLE = 24, 21
_WIDE = 60
"""A line wider than this has its restrictions in words."""


class _Row(NamedTuple):
    label: str
    cards: list[Card]

    @property
    def player(self) -> str:
        """His name, if the whole row is his."""
        players = {card.player for card in self.cards}
        return players.pop() if len(players) == 1 else ""


class _Layout(NamedTuple):
    rows: list[_Row]
    label_width: int = 0
    cell_width: int = 0
    is_list: bool = False
    is_tiled: bool = False


def _layout(view: View, width: int, height: int) -> _Layout:
    cards = list(view.cards.values())
    if len(cards) <= height - _FOOT:
        return _Layout([_Row("", [card]) for card in cards], is_list=True)
    label, least = 6 if width <= _WIDE else 8, len(str(cards[-1].number)) + 4
    most, rows = (width - label) // least, list[_Row]()
    groups = [(name, list(members)) for name, members in groupby(cards, _heading)]
    across = min(max(len(members) for _, members in groups), most)
    # Small groups of one type share a row, and a large group takes several.
    for name, members in groups:
        last = rows[-1].cards if rows else []
        if last and last[0].type == members[0].type and len(last) + len(members) <= across:
            rows[-1] = _Row(members[0].label, last + members)
        else:
            rows += [_Row("" if at else name, members[at : at + across]) for at in range(0, len(members), across)]
    if (len(rows) > height - _LEAST_FOOT and across < most) or len(rows) > len(cards) / 2:
        across, rows = most, [_Row("", cards[at : at + most]) for at in range(0, len(cards), most)]
    cell_width = min((width - label) // across, 24)
    is_tiled = cell_width >= _LEAST_TILE and len(rows) * 2 <= height - _FOOT
    return _Layout(rows, label if rows[0].label else 0, cell_width, is_tiled=is_tiled)


def _heading(card: Card) -> str:
    return card.group or ("Sites" if card.is_ground else card.label)


def stands_by_row(view: View, width: int, height: int) -> list[list[int]]:
    return [[card.number for card in row.cards] for row in _layout(view, width, height).rows]


def pane(view: View, chosen: Sequence[int], outlook: str, width: int, height: int) -> list[Line]:
    inner, room, cards = width - 2, height - 2, list(view.cards.values())
    if not cards:
        return frame("Roster", [[Span(" No aircraft yet. A adds some.", "dim")]], width, height)
    rows, _, _, is_list, is_tiled = layout = _layout(view, inner, room)
    keep = next((at for at, row in enumerate(rows) if any(card.number in chosen for card in row.cards)), 0)
    shown, is_in_words = window(len(rows), keep, room - _LEAST_FOOT), is_list and inner > _WIDE
    if is_list:
        lines, signs = listed(view, cards, chosen, inner), [] if is_in_words else all_signs(view)
    else:
        lines, signs = _grid(view, layout, shown, chosen, inner)
    foot = reminder_lines(view, inner)
    if outlook:
        foot.insert(0, [Span(outlook, "bad")])
    foot = legend(signs, inner, room - len(lines) - len(foot)) + foot
    if is_tiled:
        lines += _unnamed_players(layout, inner, min(room - len(lines) - len(foot), 2))
    spare = room - len(lines) - len(foot)
    told = [[], *_restrictions(cards, inner, spare - 1)] if spare >= 3 and not is_in_words else []
    lines += told + [[]] * (spare - len(told))
    note = "" if is_list or is_tiled or not any(card.hits for card in cards) else "▁▄▇ hits"
    if len(shown) < len(rows):
        note = f"rows {shown[0] + 1}-{shown[-1] + 1} of {len(rows)}"
    return frame("Roster", lines + foot, width, height, foot=note)


def _grid(
    view: View, layout: _Layout, shown: range, chosen: Sequence[int], width: int
) -> tuple[list[Line], list[Sign]]:
    """The rows as cells or tiles, and the signs that they had room for."""
    lines, signs, parked, draw = list[Line](), list[Sign](), _parked(view), _tile if layout.is_tiled else _cell
    for at in shown:
        row = layout.rows[at]
        labels = [(row.label, "bold"), (row.player, "dim")] if layout.is_tiled else [(row.label, "dim")]
        drawn = [[Span(_short(text, layout.label_width), style)] for text, style in labels]
        for card in row.cards:
            pieces, its_signs = draw(card, card.number in chosen, card.number in parked, layout.cell_width)
            signs += its_signs
            for line, piece in zip(drawn, pieces, strict=True):
                line += piece
        lines += [tinted(fit(line, width)) for line in drawn] if layout.is_tiled and not at % 2 else drawn
    return lines, signs


def _unnamed_players(layout: _Layout, width: int, room: int) -> list[Line]:
    """Who flies what, in the rows of tiles whose label cannot say."""
    cards = (
        card for row in layout.rows if not (row.player and layout.label_width) for card in row.cards if card.player
    )
    items = ([Span(f"{name} {spans(card.number for card in his)}", "dim")] for name, his in by_player(cards).items())
    return flow(items, width, " · ", room=room)


def _short(label: str, width: int) -> str:
    """Me 109 closes up, and Avia B534 keeps its first word."""
    spellings = (label, label.replace(" ", ""), label.partition(" ")[0])
    return cut(next((each for each in spellings if len(each) < width), label), width - 1) + " " if width else ""


def _stand(card: Card, is_chosen: bool, with_height: bool) -> Line:
    line = [Span(">" if is_chosen else " ", "key"), Span(str(card.number), "bold" if card.is_active else "dim")]
    return [*line, Span(f" {card.height_unless_gone}", "accent")] if with_height and card.height_unless_gone else line


@lru_cache(maxsize=1024)
def _cell(card: Card, is_chosen: bool, is_parked: bool, width: int) -> tuple[list[Line], list[Sign]]:
    line = _stand(card, is_chosen, width >= _LEAST_CELL_WITH_HEIGHT)
    if card.hits and card.is_active:
        line.append(Span(_DAMAGE[ceil(8 * card.hits / card.boxes)], card.hits_tone))
    signs = _fitted_signs(card, is_parked, width - width_of(line))
    return [clickable(fit(line + sign_spans(signs), width), card, is_chosen)], signs


@lru_cache(maxsize=1024)
def _tile(card: Card, is_chosen: bool, is_parked: bool, width: int) -> tuple[list[Line], list[Sign]]:
    """Above, its number, height and signs. Below, its name or a bar, and its hits."""
    inner, upper = width - 1, _stand(card, is_chosen, with_height=True)
    signs = _fitted_signs(card, is_parked, inner - width_of(upper) - 1)
    upper += [Span(" "), *sign_spans(signs)]
    name, count = Span(f" {card.name}", "dim"), Span(card.hits_text, card.hits_tone)
    if not card.is_active:
        lower = [name]
    elif card.name:
        if width_of([name, count]) >= inner:
            count = count._replace(text="?" if card.hides_hits else str(card.hits or ""))
        lower = spread([name], [Span(" "), count] if count.text else [], inner)
    else:
        figures = len(f"{card.boxes}") * 2 + 1
        lower = spread([Span(" "), *bar(card, max(inner - max(figures, 5) - 2, 2))], [count], inner)
    return [[Span("│", "border"), *clickable(fit(line, inner), card, is_chosen)] for line in (upper, lower)], signs


def listed(view: View, cards: Sequence[Card], chosen: Sequence[int], width: int) -> list[Line]:
    """A line for each aircraft, in columns."""
    longest, parked = max((cell_len(_title(card)) for card in cards), default=0), _parked(view)
    title_width = min(longest, _LONGEST_TITLE, width - _BESIDE_A_TITLE)
    return [_line(card, card.number in chosen, card.number in parked, title_width, width) for card in cards]


def _title(card: Card) -> str:
    return f"{card.label} {card.name}".rstrip()


def _line(card: Card, is_chosen: bool, is_parked: bool, title_width: int, width: int) -> Line:
    line = [
        Span(f"{'>' if is_chosen else ' '}{card.number:>3} ", "bold"),
        Span(cut(_title(card), title_width) + " "),
        *(bar(card, 8) if width > _WIDE else []),
        Span(f"{card.hits_text:>6} ", card.hits_tone),
        Span(f"{card.height_unless_gone:<3}", "accent"),
    ]
    if width > _WIDE:
        harm = card.harm if card.is_active else []
        face_down = [card.cards_text] if card.hides_hits and card.cards_text else []
        line.append(Span(", ".join(dict.fromkeys([*card.restrictions, *harm, *face_down])), card.restrictions_tone))
    else:
        line += sign_spans(_fitted_signs(card, is_parked, width - width_of(line)))
    if not card.is_active:
        line[:-1] = restyled(line[:-1], "dim")
    return clickable(fit(line, width), card, is_chosen)


def bar(card: Card, cells: int) -> Line:
    """The share of its boxes that are crossed. It is empty only with none, and full only with all."""
    if card.hides_hits:
        return [Span("·" * cells, "border")]
    filled = ceil(cells * card.hits / card.boxes)
    if card.hits < card.boxes:
        filled = min(filled, cells - 1)
    return [Span("━" * filled, f"{card.hits_tone} bold"), Span("─" * (cells - filled), "border")]


def clickable(line: Line, card: Card, is_chosen: bool) -> Line:
    return with_target(restyled(line, "chosen") if is_chosen else line, card.number)


def _parked(view: View) -> set[int]:
    return {number for action in view.parked for number in action.stands}


def _fitted_signs(card: Card, is_parked: bool, room: int = 99) -> list[Sign]:
    """If they do not all fit, the last says so."""
    signs = [PARKED, *card.signs] if is_parked else card.signs
    return signs if len(signs) <= room else [*signs[: room - 1], MORE]


def signs_of(view: View, card: Card) -> list[Sign]:
    return _fitted_signs(card, card.number in _parked(view))


def all_signs(view: View) -> list[Sign]:
    return [sign for card in view.cards.values() for sign in signs_of(view, card)]


def sign_spans(signs: list[Sign]) -> Line:
    return [Span(sign.symbol, f"{sign.tone} bold") for sign in signs]


def legend(signs: list[Sign], width: int, room: int) -> list[Line]:
    # A sign that explains itself is the first to go when room is short.
    ranked = sorted(dict.fromkeys(signs), key=lambda sign: (sign.symbol in "✗←✓+'", sign.tone != "bad", sign.symbol))
    return flow(([*sign_spans([sign]), Span(f" {sign.meaning}", "dim")] for sign in ranked), width, room=room)


def reminder_lines(view: View, width: int) -> list[Line]:
    """What the referee has still to do."""
    parked = f"Parked: {', '.join(each.command for each in view.parked)}" if view.parked else ""
    to_do = " · ".join(filter(None, (parked, view.reminder)))
    return clipped(wrap([Span(to_do, "warn bold")], width), width, 2) if to_do else []


def _restrictions(cards: list[Card], width: int, room: int) -> list[Line]:
    worst_first = sorted(
        (card for card in cards if card.is_flying and card.limits), key=lambda card: card.tone != "bad"
    )
    items = (
        [Span(f"{card.number} ", "bold", card.number), Span(", ".join(card.limits), "warn")] for card in worst_first
    )
    return flow(items, width, " · ", room=room)
