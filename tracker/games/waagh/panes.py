"""The pilots in turn order with their heights and scores, and the plane in hand."""

from collections.abc import Sequence

from tracker.games.waagh.planes import PlaneRules
from tracker.journal.view import View
from tracker.ui.panes.aircraft import stacked, tracks, troubles
from tracker.ui.panes.roster import all_signs, clickable, legend, reminder_lines, signs_of
from tracker.ui.toolkit.mode import Page
from tracker.ui.toolkit.text import Line, Span, cut, fit, frame, window, wrap
from tracker.views.card import Card

_SHORT = {"laps": "lap", "repairs": "fix", "score": "pts"}
_HEIGHTS = ("_   ", "▂▃  ", "▂▃▅ ", "▂▃▅█")


def listed(view: View) -> list[Card]:
    """In turn order, until the game is over and they are ranked."""
    assert isinstance(view.rules, PlaneRules)
    if view.rules.is_over(view.state):
        return [view.cards[plane.number] for _, plane in view.rules.ranking(view.state)]
    return list(view.cards.values())


def scoreboard(view: View, chosen: Sequence[int], width: int, height: int) -> list[Line]:
    pilots, inner, is_wide = listed(view), width - 2, width > 70
    reminder = reminder_lines(view, inner)
    if not pilots:
        return frame("Scoreboard", [[Span(" No pilots yet. A adds one.", "dim")]], width, height)
    shows_laps = view.rules.switches.get("race") == "yes" or any(each.tally.get("laps") for each in pilots)
    columns = {
        name: name if is_wide else _SHORT.get(name, name) for name in pilots[0].tally if name != "laps" or shows_laps
    }
    figures_width = sum(len(heading) + 1 for heading in columns.values())
    name_width = 24 if is_wide else inner - figures_width - 15
    headings = "".join(f" {heading}" for heading in columns.values())
    lines = [[Span(f"     {'pilot':<{name_width}} level {headings}", "dim")]]
    keep = next((at for at, each in enumerate(pilots) if each.number in chosen), 0)
    for each in (pilots[at] for at in window(len(pilots), keep, height - 3 - len(reminder))):
        level, is_chosen = each.altitude or 1, each.number in chosen
        told = "".join(sign.symbol for sign in signs_of(view, each))
        name = f"{each.name} ({each.label})" if each.name and is_wide else each.name or each.label
        line = [
            Span("★" if each.wins else "▶" if each.has_the_go else " ", "good bold"),
            Span(f"{'>' if is_chosen else ' '}{each.number:>2} ", "bold"),
            Span(cut(name, name_width), "" if each.in_play else "dim"),
            Span(f" {level} {_HEIGHTS[min(level, len(_HEIGHTS)) - 1]}", "accent"),
            *(
                Span(f" {each.tally[key]:>{len(heading)}}", "bold" if key == "score" else "")
                for key, heading in columns.items()
            ),
            Span(f" {told}", "warn"),
        ]
        lines.append(clickable(fit(line, inner), each, is_chosen))
        said = ", ".join(each.restrictions)
        if said and is_wide and len(pilots) * 2 + 4 < height:
            lines.append(clickable(fit([Span(f"       {said}", "warn")], inner), each, is_chosen))
    spare = height - 2 - len(lines) - len(reminder)
    key = legend(all_signs(view), inner, spare)
    return frame("Scoreboard", lines + [[]] * (spare - len(key)) + key + reminder, width, height)


def plane(card: Card, odds: str, width: int, height: int) -> list[Line]:
    inner, guns = width - 2, list[Line]()
    for label, text in card.equipment:
        guns += wrap([Span(f"{label} ", "dim"), Span(text)], inner, 1)
    lines = troubles(card, odds, inner, advice=True) + tracks(card, card.marks, inner)
    return stacked(Page(card.title, guns), Page("Engine and repairs", lines), width, height)
