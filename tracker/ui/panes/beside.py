"""Beside the roster: a selection, a ground stand, and what fills a tall window under the aircraft in hand."""

from collections.abc import Iterator
from itertools import islice

from tracker.journal.view import View
from tracker.model.state import Aircraft
from tracker.model.text import spans
from tracker.ui.panes import cells
from tracker.ui.panes.heights import ladder
from tracker.ui.panes.log import entry_lines
from tracker.ui.panes.symbols import gauge
from tracker.ui.toolkit.text import Line, Span, clipped, frame, spread, two_columns, wrap
from tracker.views import describe
from tracker.views.log_lines import with_turns

_ACTIONS_SEARCHED = 150
"""So that a long game is drawn as quickly as a short one."""
_LEAST_PANE = 4
_FOR_ALL = {"x": "take them off the table", "R": "give them to a player", "D": "put them on a side"}


def selection(view: View, aircraft: list[Aircraft], width: int, height: int) -> list[Line]:
    lines = cells.listed(view, aircraft[: height - 2], (), width - 2)
    more = f"and {len(aircraft) - len(lines)} more" if len(aircraft) > len(lines) else ""
    if len(lines) + len(_FOR_ALL) < height - 2:
        lines += [[], *([Span(f" {key:>3} ", "key"), Span(text, "dim")] for key, text in _FOR_ALL.items())]
    return frame(f"Selected: {spans(each.number for each in aircraft)}", lines, width, height, foot=more)


def ground_stand(view: View, stand: Aircraft, width: int, height: int) -> list[Line]:
    inner, count = width - 2, Span(f"{stand.hits}/{stand.sheet.boxes}", "bold")
    lines = [spread(gauge(stand, inner - len(count.text) - 1), [count], inner)]
    said = describe.conditions(view.rules, view.state, stand)
    if "lost" in said:
        by = stand.losses[-1].by
        said["lost"] = "Destroyed" if by is None else f"Destroyed by {by}"
    facts = {
        "": ", ".join([*said.values(), *stand.pinned]),
        "Side ": stand.side,
        "Player ": view.state.player_of(stand),
        "Shot down: ": ", ".join(str(loss.victim) for loss in view.state.kills_of(stand)),
    }
    for label, text in facts.items():
        if text:
            lines += wrap([Span(label, "dim"), Span(text, "" if label else "bad bold")], inner, 1)
    foot = "stand-in boxes: S" if stand.sheet.stand_in else ""
    return frame(stand.title, lines, width, height, foot=foot)


def filled(view: View, aircraft: Aircraft, panes: list[Line], width: int) -> list[Line]:
    """The panes closed up, with more about the aircraft in the room that they left empty."""
    *body, bottom = panes
    while body and not "".join(span.text for span in body[-1]).strip("│ "):
        body.pop()
    room, extras = len(panes) - len(body) - 1, list[tuple[str, list[Line]]]()
    for title, lines, is_divisible in _extras(view, aircraft, width - 2, room - 2) if room >= _LEAST_PANE else ():
        if lines and room >= min(len(lines) + 2, _LEAST_PANE) and (is_divisible or len(lines) + 2 <= room):
            extras.append((title, clipped(lines, width - 2, room - 2)))
            room -= len(extras[-1][1]) + 2
        if room < 3:
            break
    if not extras:
        return panes
    extras[-1][1].extend([[]] * room)
    return [*body, bottom, *(line for title, lines in extras for line in frame(title, lines, width, len(lines) + 2))]


def _extras(view: View, aircraft: Aircraft, width: int, room: int) -> Iterator[tuple[str, list[Line], bool]]:
    """In order of use, each with whether a part of it is worth showing."""
    yield "Lately", _lately(view, aircraft.number, width, room if room < 9 else room // 2), True
    player, group = aircraft.player_id, aircraft.group
    mates = [
        each
        for each in view.state.roster
        if (each.player_id == player if player else group and each.group == group) and each.sheet.boxes
    ]
    if len(mates) > 1:
        title = f"{view.state.player_of(aircraft)}'s aircraft" if player else group
        yield title, cells.listed(view, mates, (), width), True
    yield "Heights", ladder(view, width, 0, names=False), False
    book = view.rules.book
    rows = book.tables[book.critical_table].rows
    if not aircraft.sheet.is_ground and all(row.text for row in rows.values()):
        items = [[Span(f"{faces:>3} ", "key"), Span(row.text, "dim")] for faces, row in rows.items()]
        yield book.tables[book.critical_table].title or "Critical hits", two_columns(items, width), False


def _lately(view: View, number: int, width: int, room: int) -> list[Line]:
    lines: list[Line] = []
    for action in islice(view.latest_first(), _ACTIONS_SEARCHED):
        if any(entry.number == number for entry in action.entries):
            for turn, entry in reversed([*with_turns(action)]):
                if entry.number == number:
                    told = entry_lines(entry._replace(number=None, depth=0), [Span(f"T{turn} ", "dim")], width)
                    if len(told) + len(lines) > room:
                        return lines or told
                    lines[:0] = told
    return lines
