"""Pages to read: the palette, the briefing, odds, tables and rulings."""

from collections.abc import Callable
from functools import cache

from tracker.engine.command import Command
from tracker.engine.procedure import procedure_of
from tracker.engine.questions import Hand
from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.ui.entry.desk import Desk
from tracker.ui.panes.reference import reference_lines
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Line, Span, cut, wrap


def _questions(hand: Hand) -> list[Command | str | list[str]]:
    """Those that cannot be answered now are left out when they are tried."""
    trials = sorted(procedure_of(hand.rules).trials.values(), key=lambda kind: kind.word() != "shoot")
    hazards = [f"{name} {hand.aircraft.number}" for name in hand.rules.hazards]
    return [*hazards, "fires", *(each for kind in trials for each in kind.odds_for(hand))]


def _answer(view: View, question: Command | str | list[str]) -> list[str]:
    from tracker.engine.odds import exact, walker

    try:
        if isinstance(question, list):
            return question
        if isinstance(question, Command):
            return exact.odds_text(exact.odds_of(view.rules, view.state, question))
        return exact.odds_text(exact.answer(view.rules, view.state, question))
    except Refusal as refusal:
        return [f"Odds for {question}", f"  {refusal}"] if str(refusal) == walker.TOO_LARGE else []


def show_odds(desk: Desk) -> None:
    view = desk.view
    aircraft = desk.hand.aircraft if view.state.aircraft else None
    told: list[str] = []
    questions = _questions(desk.hand) if aircraft else []
    tables = cache(lambda width: reference_lines(view, view.rules.book.critical_table, width))

    def work() -> Callable[[], None]:
        """One question at a time, so that the first answer is not kept waiting and closing the page ends the work."""
        found = _answer(view, questions[0])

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
