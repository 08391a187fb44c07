"""The roster: a grid of stands, or a list when every aircraft can have a line."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from tracker.journal.view import View
from tracker.model.state import Aircraft
from tracker.ui.panes import cells
from tracker.ui.panes.symbols import kept_while_unchanged, legend, reminder_lines, signs_of, tone_of
from tracker.ui.toolkit.text import Line, Span, cut, fit, flow, frame, window
from tracker.views.abilities import limits
from tracker.views.signs import Sign

_FOOT = 3
_LEAST_FOOT = 2
_TILE = 13


class Rank(NamedTuple):
    label: str
    aircraft: list[Aircraft]


def _is_list(view: View, height: int) -> bool:
    return len(view.state.aircraft) <= height - _FOOT


def _heading(aircraft: Aircraft) -> str:
    return aircraft.group or ("Sites" if aircraft.sheet.is_ground else aircraft.label)


def _rows(view: View, width: int, height: int) -> tuple[list[Rank], int, int]:
    """The rows, and the widths of a row's label and of a cell."""
    aircraft = view.rules.line_up(view.state)
    if _is_list(view, height):
        return [Rank("", [each]) for each in aircraft], 0, width
    label, least = 6 if width <= cells.WITH_WORDS else 8, len(str(aircraft[-1].number)) + 4
    most, rows = (width - label) // least, list[Rank]()
    groups = [(name, list(members)) for name, members in groupby(aircraft, _heading)]
    across = min(max(len(members) for _, members in groups), most)
    for name, members in groups:
        last = rows[-1].aircraft if rows else []
        if last and last[0].type == members[0].type and len(last) + len(members) <= across:
            rows[-1] = Rank(members[0].label, last + members)
        else:
            rows += [Rank("" if at else name, members[at : at + across]) for at in range(0, len(members), across)]
    if (len(rows) > height - _LEAST_FOOT and across < most) or len(rows) > len(aircraft) / 2:
        across, rows = most, [Rank("", aircraft[at : at + most]) for at in range(0, len(aircraft), most)]
    return rows, label if rows[0].label else 0, min((width - label) // across, 24)


def stands_by_row(view: View, width: int, height: int) -> list[list[int]]:
    return [[each.number for each in rank.aircraft] for rank in _rows(view, width, height)[0]]


def pane(view: View, chosen: Sequence[int], outlook: str, width: int, height: int) -> list[Line]:
    inner, room = width - 2, height - 2
    if not view.state.aircraft:
        return frame("Roster", [[Span(" No aircraft yet. A adds some.", "dim")]], width, height)
    rows, label_width, cell_width = _rows(view, inner, room)
    is_list, is_tiled = _is_list(view, room), cell_width >= _TILE and len(rows) * 2 <= room - _FOOT
    keep = next((at for at, row in enumerate(rows) if any(each.number in chosen for each in row.aircraft)), 0)
    shown, lines, used = window(len(rows), keep, room - _LEAST_FOOT), list[Line](), list[Sign]()
    if is_list:
        lines = cells.listed(view, [rank.aircraft[0] for rank in rows], chosen, inner)
        if inner <= cells.WITH_WORDS:
            used = [sign for each in view.state.roster for sign in signs_of(view, each)]
    elif is_tiled:
        for at in shown:
            tiles = _tiles(view, rows[at], chosen, label_width, cell_width, used)
            lines += tiles if at % 2 else [_tinted(fit(line, inner)) for line in tiles]
    else:
        lines = [_cells(view, rows[at], chosen, label_width, cell_width, used) for at in shown]
    foot = reminder_lines(view, inner)
    if outlook:
        foot.insert(0, [Span(outlook, "bad")])
    foot = legend(view, inner, room - len(lines) - len(foot), used) + foot
    spare = room - len(lines) - len(foot)
    told: list[Line] = []
    if spare >= 3 and not (is_list and inner > cells.WITH_WORDS):
        told = [[], *_restrictions(view, inner, spare - 1)]
    lines += told + [[]] * (spare - len(told))
    note = "" if is_list or is_tiled or not any(each.hits for each in view.state.roster) else "▁▄▇ hits"
    if len(shown) < len(rows):
        note = f"rows {shown[0] + 1}-{shown[-1] + 1} of {len(rows)}"
    return frame("Roster", lines + foot, width, height, foot=note)


def _cells(view: View, rank: Rank, chosen: Sequence[int], label: int, width: int, used: list[Sign]) -> Line:
    line = [Span(_short(rank.label, label), "dim")]
    for each in rank.aircraft:
        spans, shown = cells.cell(view, each, _if_chosen(each, chosen), width)
        line += spans
        used += shown
    return line


def _tiles(view: View, rank: Rank, chosen: Sequence[int], label: int, width: int, used: list[Sign]) -> list[Line]:
    # A row is named for a player only if all of it is his.
    owners = {view.state.player_of(each) for each in rank.aircraft}
    players = owners.pop() if len(owners) == 1 else ""
    upper, lower = [Span(_short(rank.label, label), "bold")], [Span(_short(players, label), "dim")]
    for each in rank.aircraft:
        (above, below), shown = cells.tile(view, each, _if_chosen(each, chosen), width)
        upper, lower = upper + above, lower + below
        used += shown
    return [upper, lower]


def _if_chosen(aircraft: Aircraft, chosen: Sequence[int]) -> tuple[int, ...]:
    return (aircraft.number,) if aircraft.number in chosen else ()


def _tinted(line: Line) -> Line:
    """Under any background that a span has already."""
    return [span._replace(style=f"bar {span.style}") for span in line]


def _short(label: str, width: int) -> str:
    """Me 109 closes up, and Avia B534 keeps its first word."""
    spellings = (label, label.replace(" ", ""), label.partition(" ")[0])
    return cut(next((each for each in spellings if len(each) < width), label), width - 1) + " " if width else ""


def _restrictions(view: View, width: int, room: int) -> list[Line]:
    worst_first = sorted((_restriction(view, each) for each in view.state.roster), key=lambda told: not told[0])
    return flow((line for _, line in worst_first if line), width, " · ", room=room)


@kept_while_unchanged
def _restriction(view: View, aircraft: Aircraft) -> tuple[bool, Line]:
    """Whether it is grave, and its words."""
    said = limits(view.rules, view.state, aircraft) if view.rules.is_flying(view.state, aircraft) else []
    line = [Span(f"{aircraft.number} ", "bold", aircraft.number), Span(", ".join(said), "warn")]
    return tone_of(view, aircraft) == "bad", line if said else []
