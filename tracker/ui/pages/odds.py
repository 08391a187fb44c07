"""Pages to read: the palette, the briefing, odds, tables and rulings."""

from collections.abc import Callable
from functools import cache

from tracker.engine.procedure import procedure_of
from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.ui.entry.desk import Desk
from tracker.ui.panes.reference import reference_lines
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Line, Span, cut, wrap


def _questions(view: View, number: int) -> list[str]:
    """Those that cannot be answered now are left out when they are tried."""
    questions = [*(f"{name} {number}" for name in view.rules.hazards), f"crit {number}", "fires"]
    guns = view.rules.guns_of(view.state.aircraft[number])
    for word, trial in procedure_of(view.rules).trials.items():
        others = [each.number for each in view.rules.flying(view.state) if each.number != number]
        takes_target = " 1 2" in trial.usage
        questions += (
            [f"{word} {number} {other} {gun}" for other in others for gun in guns]
            if takes_target
            else [f"{word} {number}"]
        )
    return questions


def show_odds(desk: Desk) -> None:
    from tracker.engine.odds import exact
    from tracker.engine.odds.walker import TOO_LARGE

    view = desk.view
    aircraft = desk.aircraft if view.state.aircraft else None
    told: list[str] = []
    questions = _questions(view, aircraft.number) if aircraft else []
    tables = cache(lambda width: reference_lines(view, view.rules.book.critical_table, width))

    def work() -> Callable[[], None]:
        """One question at a time, so that the first answer is not kept waiting and closing the page ends the work."""
        try:
            found = exact.odds_text(exact.answer(view.rules, view.state, questions[0]))
        except Refusal as refusal:
            found = [f"Odds for {questions[0]}", f"  {refusal}"] if str(refusal) == TOO_LARGE else []

        def show() -> None:
            told.extend(found)
            del questions[0]
            if questions and reader in desk.modes:
                desk.background(work)

        return show

    def build(width: int) -> list[Line]:
        lines = []
        if aircraft:
            card = view.cards[aircraft.number]
            said = card.damage + card.restrictions_with_advice
            lines = wrap([Span(f" {aircraft.title}: ", "bold"), Span(", ".join(said) or "undamaged", "warn")], width, 1)
        lines += [[Span(cut(f" {text}", width), "" if text.startswith(" ") else "title")] for text in told]
        if questions:
            lines.append([Span(" Working out the odds…", "dim")])
        return lines + tables(width)

    desk.open(reader := Reader(desk, "Odds, tables and rulings", build, key="i"))
    if questions:
        desk.background(work)
