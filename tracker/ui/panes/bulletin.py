"""Every player's news for the players' screen: all the restrictions, and only then the scratches and losses."""

from collections.abc import Iterable
from itertools import groupby, zip_longest
from typing import NamedTuple

from rich.cells import cell_len

from tracker.journal.view import View
from tracker.model.state import Aircraft
from tracker.model.text import spans
from tracker.ui.panes.symbols import tone_of
from tracker.ui.toolkit.text import Line, Span, cut, fit, flow, wrap
from tracker.views import describe
from tracker.views.abilities import asides, limits
from tracker.views.players import by_player

_LONGEST_NAME = 12
_LEAST_COLUMN = 66


class _Block(NamedTuple):
    """Lines that stay on one page if they can."""

    section: str
    lines: list[Line]


class _News(NamedTuple):
    text: str
    tone: str


def pages(view: View, width: int, height: int) -> list[list[Line]]:
    """In one column if that fits on a page, or else in as many as there is room for."""
    columns = _columns(_blocks(view, width), height)
    across = width // _LEAST_COLUMN
    if len(columns) < 2 or across < 2:
        return columns
    each = width // across
    columns = _columns(_blocks(view, each - 1), height)
    return [_side_by_side(columns[at : at + across], each) for at in range(0, len(columns), across)]


def _side_by_side(columns: list[list[Line]], width: int) -> list[Line]:
    return [[span for line in row for span in fit(line, width)] for row in zip_longest(*columns, fillvalue=[])]


def _columns(blocks: list[_Block], height: int) -> list[list[Line]]:
    """Each section starts a column of its own, unless that would take more of them."""
    apart = [column for _, run in groupby(blocks, lambda block: block.section) for column in _packed(run, height)]
    return min(apart, _packed(blocks, height), key=len)


def _packed(blocks: Iterable[_Block], height: int) -> list[list[Line]]:
    columns: list[list[Line]] = [[]]
    section = ""
    for block in blocks:
        heading = [[Span(f" {block.section}", "title")]]
        for at in range(0, len(block.lines), height - 1):
            lines = block.lines[at : at + height - 1]
            needed = lines if block.section == section else heading + lines
            if len(columns[-1]) + len(needed) > height:
                columns.append(heading + lines)
            else:
                columns[-1] += needed
            section = block.section
    return columns


def _blocks(view: View, width: int) -> list[_Block]:
    line_up = view.rules.line_up(view.state)
    if any(view.display.tally(each) for each in line_up):
        return [_Block("Pilots", wrap(_pilot(view, each), width, 4)) for each in line_up]
    players = by_player(view.state, line_up)
    if "" in players and len(players) > 1:
        players["others"] = [*players.get("others", ()), *players.pop("")]
    margin = min(max(map(cell_len, players), default=0), _LONGEST_NAME)
    blocks = []
    for section, tell, nothing in (
        ("Restrictions", _restrictions, "None for "),
        ("Hits, and who is out", _scratches, ""),
    ):
        spared = []
        for name, aircraft in players.items():
            if items := _items({each.number: tell(view, each) for each in aircraft}, aircraft):
                blocks.append(_Block(section, _labelled(name, items, margin, width)))
            elif name and any(view.rules.is_flying(view.state, each) for each in aircraft):
                spared.append(name)
        if spared and nothing and blocks:
            line = [Span(f" {nothing}", "dim"), Span(", ".join(spared), "good")]
            blocks.append(_Block(section, wrap(line, width, 3)))
    return blocks or [_Block("Restrictions", [[Span(" No damage yet.", "dim")]])]


def _pilot(view: View, plane: Aircraft) -> Line:
    """In a game with a scoreboard, each has a line with all of his news."""
    told = describe.summary(view.rules, view.state, plane, brief=True)
    who = f"{plane.number} {plane.name or plane.label}" + (
        f" ({view.state.player_of(plane)})" if plane.player_id else ""
    )
    return [Span(f" {who}: ", "bold"), Span(", ".join(told), tone_of(view, plane))]


def _labelled(name: str, items: list[Line], margin: int, width: int) -> list[Line]:
    gap = "  " if margin else ""
    lines = flow(items, width - margin - len(gap) - 1, "   ")
    return [[Span(f" {cut('' if at else name, margin)}{gap}", "accent"), *line] for at, line in enumerate(lines)]


def _items(told: dict[int, _News], aircraft: list[Aircraft]) -> list[Line]:
    """Aircraft with the same news share an item, and the worst news leads."""
    alike: dict[_News, list[Aircraft]] = {}
    for each in aircraft:
        if told[each.number].text:
            alike.setdefault(told[each.number], []).append(each)
    items = []
    for news, sharers in sorted(alike.items(), key=lambda item: item[0].tone != "bad"):
        who = spans(each.number for each in sharers)
        if len(sharers) == 1 and sharers[0].name:
            who += f" {sharers[0].name}"
        items.append([Span(f"{who}: ", "bold"), Span(news.text, news.tone)])
    return items


def _restrictions(view: View, aircraft: Aircraft) -> _News:
    rules, state = view.rules, view.state
    if not rules.is_active(state, aircraft):
        timed = [name for name, held in aircraft.conditions.items() if held.until]
        held = describe.conditions(rules, state, aircraft)
        return _News(", ".join(held[name] for name in timed if name in held), "warn")
    return _News(", ".join(limits(rules, state, aircraft)), tone_of(view, aircraft))


def _scratches(view: View, aircraft: Aircraft) -> _News:
    rules, state = view.rules, view.state
    if "lost" in aircraft.conditions:
        return _News("destroyed" if aircraft.sheet.is_ground else "lost", "bad")
    if not rules.in_play(state, aircraft):
        held = describe.conditions(rules, state, aircraft)
        endings = [name for name in held if rules.book.conditions[name].out_of_play]
        return _News(held[endings[-1]] if endings else "out of play", tone_of(view, aircraft))
    hits = [f"{aircraft.hits}/{aircraft.sheet.boxes}"] if aircraft.hits else []
    return _News(", ".join([*hits, *asides(rules, state, aircraft)]), "dim")
