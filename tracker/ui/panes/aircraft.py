"""The panes to the right of the roster: the aircraft in hand, a ground stand, or a selection."""

from collections.abc import Iterator
from itertools import islice
from math import ceil

from tracker.journal.view import View
from tracker.model.text import sentence_case, spans
from tracker.ui.panes import heights, roster
from tracker.ui.panes.log import entry_lines
from tracker.ui.toolkit.hints import hint
from tracker.ui.toolkit.mode import Page
from tracker.ui.toolkit.text import (
    Key,
    Line,
    Span,
    boxes,
    clipped,
    cut,
    fit,
    flow,
    frame,
    spread,
    two_columns,
    width_of,
    with_target,
    wrap,
)
from tracker.views.card import Card, GunState, Man, Track
from tracker.views.log_lines import with_turns

_MOST_BOXES, _LEAST_PANE, _ROOMY_CREWMAN = 8, 4, 30
_ACTIONS_SEARCHED = 150
"""How far back "Lately" looks, so that a long game is drawn as quickly as a short one."""
_SELECTION_KEYS = {"x": "take them off the table", "R": "give them to a player", "D": "put them on a side"}
_SHORT_SEATS = {
    "navigator": "Navig.",
    "bombardier": "Bombard",
    "top-turret": "Top",
    "left-waist": "L waist",
    "right-waist": "R waist",
}
_GUN_MARKS = {
    "ready": Span("•", "good"),
    "fired": Span("✓", "dim"),
    "jammed": Span("J", "warn bold"),
    "silent": Span("~", "warn bold"),
}
"""A man with several guns is given the first of these that fits any of them."""


def record_sheet(card: Card, odds: str, width: int, height: int) -> list[Line]:
    inner = width - 2
    lines = _gauges(card, inner) + troubles(card, odds, inner, advice=inner > 40 or len(card.crew) < 6)
    marks = [mark for mark in card.marks if mark.crossed or (inner > 40 and mark.boxes > 1)]
    lower = Page("Engines and fire", lines + tracks(card, marks, inner), _stand_in_hint(card))
    return stacked(_crew(card, inner, height), lower, width, height)


def _stand_in_hint(card: Card) -> Line:
    return hint("S", "changes stand-in figures", is_on_the_board=True) if card.is_stand_in else []


def stacked(upper: Page, lower: Page, width: int, height: int) -> list[Line]:
    upper_height = min(max(len(upper.lines), 1) + 2, height - 6)
    is_cut = len(lower.lines) > height - upper_height - 2
    foot = hint("i", "shows the rest", is_on_the_board=True) if is_cut else lower.foot
    return [
        *frame(upper.title, upper.lines, width, upper_height, foot=upper.foot),
        *frame(lower.title, lower.lines, width, height - upper_height, foot=foot),
    ]


def _crew(card: Card, width: int, height: int) -> Page:
    columns = 1 if len(card.crew) <= max(height - 14, 5) else 2
    men = [_crewman(card, at, man, width // columns) for at, man in enumerate(card.crew, 1)]
    rows = ceil(len(men) / columns)
    lines = [[span for man in men[row::rows] for span in man] for row in range(rows)]
    lines += [[Span(f" {sentence_case(gun.name)} "), _gun(gun)] for gun in card.guns if not gun.seat]
    shown = {span for man in men for span in man}
    legend = " ".join(
        f"{mark.text} {status.replace('ready', 'gun')}" for status, mark in _GUN_MARKS.items() if mark in shown
    )
    return Page(f"{card.title} · crew", [_corrected_by("w", line) for line in lines], legend)


def _corrected_by(key: str, line: Line) -> Line:
    return with_target(line, Key(key, is_on_the_board=True))


def _crewman(card: Card, at: int, man: Man, width: int) -> Line:
    guns, is_roomy = [gun for gun in card.guns if gun.seat == man.seat], width > _ROOMY_CREWMAN
    name = sentence_case(man.seat.replace("-", " ") if is_roomy else _SHORT_SEATS.get(man.seat, man.seat))
    if man.name and not is_roomy:
        # His number, and its place in the list, still tell the seat.
        name = man.name if len(man.name) <= width - man.boxes - 7 else man.name.split()[-1]
    wounds = [Span("✗" * man.boxes, "bad")] if man.state == "dead" else boxes(man.hits, man.boxes)
    wounds = _unseen(man.boxes) if card.hides_crew else wounds
    if man.state == "panicked":
        wounds = [Span("(", "warn bold"), *wounds, Span(")", "warn bold")]
    else:
        wounds = [Span("*" if man.came_from and not is_roomy else " ", "dim"), *wounds, Span(" " if is_roomy else "")]
    longest = max(len(each.seat) for each in card.crew) if is_roomy else width - man.boxes - 7
    line = [
        Span(f"{at:>2} ", "dim"),
        Span(cut(name, max(min(longest, 12), 2)), "dim" if man.state == "dead" else ""),
        *wounds,
    ]
    if not is_roomy:
        statuses = {gun.status for gun in guns}
        return fit([*line, *[mark for status, mark in _GUN_MARKS.items() if status in statuses][:1]], width)
    if man.state != "ok":
        line.append(Span(f"{man.state} ", "warn"))
    line += map(_gun, guns)
    if man.name:
        line.append(Span(f"{man.name} ", "dim" if man.state == "dead" else "bold"))
    if man.came_from:
        line.append(Span(f"from {man.came_from}", "warn"))
    return fit(line, width)


def _unseen(count: int) -> Line:
    return [Span("?" * count, "dim")]


def _gun(gun: GunState) -> Span:
    remark = f"{gun.status} " if not gun.can_fire else "" if gun.ammunition is None else f"x{gun.ammunition} "
    return Span(f"{gun.dice or 'gun'} {remark}", _GUN_MARKS[gun.status].style)


def _gauges(card: Card, width: int) -> list[Line]:
    engines = [Span({0: "", 1: "Engine"}.get(len(card.engines), "Engines"), "dim")]
    running, tone = ("?", "dim") if card.hides_engines else ("●", "good")
    engines += [
        Span(f" {at}✗", "bad") if at in card.engines_out else Span(f" {at}{running}", tone) for at in card.engines
    ]
    speed = [Span("speed ", "dim"), Span(card.speed_text, f"{card.speed_tone} bold")]
    return [_hits(card, card.height, width), *flow([_corrected_by("e", engines), speed], width, "   ")]


def _hits(card: Card, height: str, width: int) -> Line:
    figures = [Span(card.hits_text, "bold"), Span(f" {height}" if height else "", "accent")]
    return spread(_corrected_by("h", gauge(card, width - width_of(figures) - 1)), figures, width)


def gauge(card: Card, most_cells: int) -> Line:
    """Its boxes one for one, or a bar if they are too many to draw."""
    if card.boxes > most_cells:
        return roster.bar(card, most_cells)
    return _unseen(card.boxes) if card.hides_hits else boxes(card.hits, card.boxes)


def troubles(card: Card, odds: str, width: int, *, advice: bool) -> list[Line]:
    """Its conditions, with the odds beside the last hazard, and then its notes and pinned results."""
    items = []
    for name, trouble in card.troubles.items():
        text = trouble.since or (trouble.with_advice if advice else trouble.text)
        if odds and [name] == card.hazards[-1:]:
            text += f" · {odds}" if len(card.hazards) == 1 else f" · together {odds}"
        elif name == "lost" and card.lost_to is not None:
            text += f", kill to {card.lost_to}"
        items.append([Span(sentence_case(text), "bad bold" if trouble.tone == "bad" else trouble.tone)])
    items += [[Span(sentence_case(text), "accent")] for text in card.notes]
    items += [[Span(f"! {text}", "warn")] for text in card.pinned]
    return flow(items, width, " · ") if width < 40 else [line for item in items for line in wrap(item, width, 1)]


def tracks(card: Card, marks: list[Track], width: int) -> list[Line]:
    """The marks given, and its parts, counters, kills and player."""
    items = [_track(mark) for mark in marks]
    items += [_track(part, f"{part.crossed}/{part.boxes}") for part in card.parts]
    items += [_track(counter, f"{counter.left} left") for counter in card.counters]
    facts = {
        "Cards: ": card.cards_text,
        "Rated ": card.ratings_text,
        "Shot down: ": card.kills_text,
        "Player ": card.player,
    }
    return flow([*items, *([Span(label, "dim"), Span(text)] for label, text in facts.items() if text)], width)


def _track(track: Track, in_figures: str = "") -> Line:
    label = Span(f"{sentence_case(track.label)} ", "dim")
    if track.is_secret:
        return [label, *_unseen(min(track.boxes, _MOST_BOXES))]
    if in_figures and track.boxes > _MOST_BOXES:
        return [label, Span(in_figures, "" if track.left else "bad")]
    return [label, *boxes(track.crossed, track.boxes)]


def ground_stand(card: Card, width: int, height: int) -> list[Line]:
    destroyed = "Destroyed" if card.lost_to is None else f"Destroyed by {card.lost_to}"
    said = [destroyed if name == "lost" else trouble.text for name, trouble in card.troubles.items()]
    facts = {
        "": ", ".join([*said, *card.pinned]),
        "Rated ": card.ratings_text,
        "Side ": card.side,
        "Player ": card.player,
        "Shot down: ": card.kills_text,
    }
    lines = [_hits(card, "", width - 2)]
    for label, text in facts.items():
        if text:
            lines += wrap([Span(label, "dim"), Span(text, "" if label else "bad bold")], width - 2, 1)
    return frame(card.title, lines, width, height, foot=_stand_in_hint(card))


def selection(view: View, cards: list[Card], width: int, height: int) -> list[Line]:
    lines = roster.listed(view, cards[: height - 2], (), width - 2)
    more = f"and {len(cards) - len(lines)} more" if len(cards) > len(lines) else ""
    if len(lines) + len(_SELECTION_KEYS) < height - 2:
        lines += [[], *([Span("   "), *hint(*each, is_on_the_board=True)] for each in _SELECTION_KEYS.items())]
    return frame(f"Selected: {spans(card.number for card in cards)}", lines, width, height, foot=more)


def with_extras(view: View, card: Card, panes: list[Line], width: int) -> list[Line]:
    """The panes closed up, with more panes about the aircraft in the room that they left empty."""
    *body, bottom = panes
    while body and not "".join(span.text for span in body[-1]).strip("│ "):
        body.pop()
    room, extras = len(panes) - len(body) - 1, list[tuple[str, list[Line]]]()
    for title, lines, can_be_cut in _extras(view, card, width - 2, room - 2) if room >= _LEAST_PANE else ():
        if lines and room >= min(len(lines) + 2, _LEAST_PANE) and (can_be_cut or len(lines) + 2 <= room):
            extras.append((title, clipped(lines, width - 2, room - 2)))
            room -= len(extras[-1][1]) + 2
        if room < 3:
            break
    if not extras:
        return panes
    extras[-1][1].extend([[]] * room)
    return [*body, bottom, *(line for title, lines in extras for line in frame(title, lines, width, len(lines) + 2))]


def _extras(view: View, card: Card, width: int, room: int) -> Iterator[tuple[str, list[Line], bool]]:
    """Each pane's title, its lines, and whether a part of it is worth showing. The most useful comes first."""
    yield "Lately", _lately(view, card.number, width, room if room < 9 else room // 2), True
    mates = [
        each
        for each in view.cards.values()
        if (each.player == card.player if card.player else card.group and each.group == card.group) and each.boxes
    ]
    if len(mates) > 1:
        yield f"{card.player}'s aircraft" if card.player else card.group, roster.listed(view, mates, (), width), True
    yield "Heights", heights.chart(view, width, 0, names=False), False
    book = view.rules.book
    results = book.results_of(book.critical_table)
    if not card.is_ground and all(text for _, text in results):
        items = [[Span(f"{faces:>3} ", "key"), Span(text, "dim")] for faces, text in results]
        yield book.sources[book.critical_table].title or "Critical hits", two_columns(items, width), False


def _lately(view: View, number: int, width: int, room: int) -> list[Line]:
    lines: list[Line] = []
    for action in islice(view.latest_first(), _ACTIONS_SEARCHED):
        if any(entry.number == number for entry in action.entries):
            for turn, entry in reversed([*with_turns(action)]):
                if entry.number == number:
                    told = entry_lines(entry._replace(number=None, depth=0), width, Span(f"T{turn} ", "dim"))
                    if len(told) + len(lines) > room:
                        return lines or told
                    lines[:0] = told
    return lines
