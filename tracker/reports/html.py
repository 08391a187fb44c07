"""The after-action report and the handouts, as self-contained web pages."""

from typing import Any

from tracker.journal.view import View
from tracker.reports import handouts, log_formats, reference, summary
from tracker.reports.charts import Charts
from tracker.reports.handouts import mission_of
from tracker.reports.selection import Selection, chosen_aircraft, chosen_log
from tracker.views import log_lines
from tracker.views.log_lines import by_turn
from tracker.views.players import by_player


def render(template: str, **values: Any) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("tracker.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = {
        "by_player": by_player,
        "formats": log_formats,
        "lines": log_lines,
        "reference": reference,
    }
    environment.globals.update(helpers | values)
    return environment.get_template(template).render()


def _render(template: str, view: View, **values: Any) -> str:
    """A page about one game."""
    book = view.rules.book
    sources = [book.source] if book.source else []
    return render(
        template,
        rules=view.rules,
        display=view.display,
        book=book,
        state=view.state,
        cards_of=lambda aircraft: [view.cards[each.number] for each in aircraft],
        sources=sources,
        **values,
    )


def report(view: View, selection: Selection) -> str:
    aircraft, log = chosen_aircraft(view, selection), chosen_log(view, selection)
    charts = Charts(view, view.timeline, log, selection)
    if selection.player:
        subject = view.state.players[view.state.require_player(selection.player)]
    else:
        subject = aircraft[0].title if selection.is_narrowed else ""
    told = {"result": summary.result_line(view), "charts": charts, "subject": subject}
    return _render("report.html", view, aircraft=aircraft, log=log, turns=by_turn(log), **told)


def sheets(view: View, paper: str, player: str | None = None) -> str:
    """A handout for each player, and then the referee's tables; or one player's handout alone."""
    return _render(
        "sheets.html",
        view,
        handouts=handouts,
        holders=handouts.holders(view, player),
        mission=mission_of(view.rules),
        is_under_way=not view.timeline.is_untouched,
        with_tables=player is None,
        paper=paper.lower(),
    )
