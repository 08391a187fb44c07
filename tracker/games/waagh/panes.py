"""The pilots in turn order with their heights and scores, and the plane in hand."""

from collections.abc import Sequence

from tracker.games.waagh.planes import PlaneRules
from tracker.journal.view import View
from tracker.model.state import Aircraft
from tracker.ui.panes.aircraft import stacked, tallies, troubles
from tracker.ui.panes.symbols import clickable, legend, reminder_lines, symbols_of
from tracker.ui.toolkit.mode import Page
from tracker.ui.toolkit.text import Line, Span, cut, fit, frame, window, wrap
from tracker.views import describe
from tracker.views.hazard_odds import HazardOdds

_SHORT = {"laps": "lap", "repairs": "fix", "score": "pts"}
_HEIGHTS = ("_   ", "▂▃  ", "▂▃▅ ", "▂▃▅█")


def listed(view: View) -> list[Aircraft]:
    """In turn order, until the game is over and they are ranked."""
    assert isinstance(view.rules, PlaneRules)
    if view.rules.is_over(view.state):
        return [plane for _, plane in view.rules.ranking(view.state)]
    return view.rules.line_up(view.state)


def scoreboard(view: View, chosen: Sequence[int], width: int, height: int) -> list[Line]:
    rules, state, inner = view.rules, view.state, width - 2
    reminder = reminder_lines(view, inner)
    pilots, whose_go, is_wide = listed(view), rules.whose_go(state), width > 70
    if not pilots:
        return frame("Scoreboard", [[Span(" No pilots yet. A adds one.", "dim")]], width, height)
    shows_laps = rules.switches.get("race") == "yes" or any(view.display.tally(each).get("laps") for each in pilots)
    columns = {
        name: name if is_wide else _SHORT.get(name, name)
        for name in view.display.tally(pilots[0])
        if name != "laps" or shows_laps
    }
    figures_width = sum(len(heading) + 1 for heading in columns.values())
    name_width = 24 if is_wide else inner - figures_width - 15
    headings = "".join(f" {heading}" for heading in columns.values())
    lines = [[Span(f"     {'pilot':<{name_width}} level {headings}", "dim")]]
    keep = next((at for at, each in enumerate(pilots) if each.number in chosen), 0)
    for each in (pilots[at] for at in window(len(pilots), keep, height - 3 - len(reminder))):
        level, tally = each.altitude or 1, view.display.tally(each)
        told = symbols_of(view, each)
        name = f"{each.name} ({each.label})" if each.name and is_wide else each.name or each.label
        line = [
            Span("★" if each.number in rules.winners(state) else "▶" if each.number == whose_go else " ", "good bold"),
            Span(f"{'>' if each.number in chosen else ' '}{each.number:>2} ", "bold"),
            Span(cut(name, name_width), "" if rules.in_play(state, each) else "dim"),
            Span(f" {level} {_HEIGHTS[min(level, len(_HEIGHTS)) - 1]}", "accent"),
            *(
                Span(f" {tally[key]:>{len(heading)}}", "bold" if key == "score" else "")
                for key, heading in columns.items()
            ),
            Span(f" {told}", "warn"),
        ]
        lines.append(clickable(fit(line, inner), each.number, chosen))
        said = ", ".join(describe.restrictions(rules, state, each))
        if said and is_wide and len(pilots) * 2 + 4 < height:
            lines.append(clickable(fit([Span(f"       {said}", "warn")], inner), each.number, chosen))
    spare = height - 2 - len(lines) - len(reminder)
    key = legend(view, inner, spare)
    return frame("Scoreboard", lines + [[]] * (spare - len(key)) + key + reminder, width, height)


def plane(view: View, aircraft: Aircraft, odds: HazardOdds, width: int, height: int) -> list[Line]:
    inner, guns = width - 2, list[Line]()
    for label, text in view.display.equipment(view.state, aircraft):
        guns += wrap([Span(f"{label} ", "dim"), Span(text)], inner, 1)
    lines = troubles(view, aircraft, odds, inner, advice=True) + tallies(view, aircraft, view.rules.book.marks, inner)
    return stacked(Page(aircraft.title, guns), Page("Engine and repairs", lines), width, height)
