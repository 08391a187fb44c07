"""Writing the log, the handouts or a write-up to a file. Each can be a self-contained web page."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tracker.files.disk import write_whole
from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.model.text import counted, listing, quoted, two_places
from tracker.reports import handouts, log, reference, write_up
from tracker.reports.charts import Charts
from tracker.reports.log import Selection, chosen_aircraft, chosen_log, turn_heading
from tracker.views.card import by_player
from tracker.views.log_lines import by_turn, entry_text
from tracker.views.score import score_line
from tracker.views.squadron import careers_for

if TYPE_CHECKING:
    import jinja2


@cache
def _templates() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("tracker.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (by_player, by_turn, counted, entry_text, score_line, turn_heading, two_places)
    environment.globals.update({each.__name__: each for each in helpers}, reference=reference)
    return environment


def page(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


def _game_page(template: str, view: View, **values: Any) -> str:
    """A page about one game."""
    book = view.rules.book
    sources = [book.source] if book.source else []
    return page(
        template,
        view=view,
        rules=view.rules,
        display=view.display,
        book=book,
        state=view.state,
        cards_of=lambda aircraft: [view.cards[each.number] for each in aircraft],
        sources=sources,
        **values,
    )


def _report_page(view: View, selection: Selection) -> str:
    aircraft, actions = chosen_aircraft(view, selection), chosen_log(view, selection)
    charts = Charts(view, view.timeline, actions, selection)
    if selection.player:
        subject = view.state.players[view.state.require_player(selection.player)]
    else:
        subject = aircraft[0].title if selection.is_narrowed else ""
    return _game_page("report.html", view, aircraft=aircraft, log=actions, charts=charts, subject=subject)


def sheets_page(view: View, paper: str, player: str | None = None) -> str:
    """A handout for each player, and then the referee's tables; or one player's handout alone."""
    return _game_page(
        "sheets.html",
        view,
        handouts=handouts,
        holders=handouts.holders(view, player),
        mission=handouts.mission_of(view.rules, view.state),
        careers=view.notable_careers,
        careers_for=careers_for,
        is_under_way=not view.timeline.is_untouched,
        with_tables=player is None,
        paper=paper.lower(),
    )


def _write_up_page(whole: write_up.WriteUp) -> str:
    charts = [Charts(game.view, game.timeline, game.log) for game in whole.games]
    sources = dict.fromkeys(filter(None, (game.view.rules.book.source for game in whole.games)))
    return page("write-up.html", whole=whole, charts_by_game=charts, sources=list(sources))


ENDINGS: dict[str, Callable[[View, Selection], str]] = {
    ".html": _report_page,
    ".md": log.as_markdown,
    ".txt": log.as_text,
    ".csv": log.as_csv,
    ".json": log.as_json,
}
WRITE_UP_ENDINGS = {".md": write_up.as_markdown, ".html": _write_up_page, ".json": write_up.as_json}


def export_log(view: View, out: Path, selection: Selection, *, overwrite: bool = False) -> None:
    require_free(out, overwrite)
    render = ENDINGS.get(out.suffix.lower())
    if render is None:
        raise Refusal(f"An export's name must end in {listing(ENDINGS, 'or')}, not {quoted(out.suffix or out.name)}.")
    write_whole(out, render(view, selection).encode(), overwrite=overwrite)


def export_sheets(
    view: View, out: Path, *, paper: str = "", player: str | None = None, overwrite: bool = False
) -> None:
    require_free(out, overwrite)
    if out.suffix.lower() != ".html":
        raise Refusal("Record sheets are a web page: give a name that ends in .html, and print it from a browser.")
    write_whole(out, sheets_page(view, paper, player).encode(), overwrite=overwrite)


def export_write_up(whole: write_up.WriteUp, out: Path, *, overwrite: bool = False) -> None:
    render = WRITE_UP_ENDINGS.get(out.suffix.lower())
    if render is None:
        problem = f"must end in {listing(WRITE_UP_ENDINGS, 'or')}, not {quoted(out.suffix or out.name)}"
        raise Refusal(f"The last name is the write-up's, and {problem}.")
    require_free(out, overwrite)
    write_whole(out, render(whole).encode(), overwrite=overwrite)


def require_free(out: Path, overwrite: bool) -> None:
    if out.is_file() and not overwrite:
        raise Refusal(f"{out} exists already. Choose another name, or ask to replace it (--force).")
