"""What the table asks: the mission, the briefing, heights, what a player's aircraft can do, and the odds."""

from collections.abc import Callable
from functools import cache, partial

from tracker.engine.command import Command
from tracker.engine.procedure import procedure_of
from tracker.engine.questions import Hand
from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.model.text import sentence_case
from tracker.ui.entry.desk import Desk
from tracker.ui.pages import files
from tracker.ui.panes import heights, score
from tracker.ui.panes.reference import heading_lines, reference_lines
from tracker.ui.toolkit.mode import Hints, Page
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Line, Span, cut, flow, wrap
from tracker.views.card import Card, by_player


def mission_lines(view: View, width: int) -> list[Line]:
    from tracker.reports.handouts import mission_of

    mission = mission_of(view.rules, view.state)
    lines = wrap([Span(f" {mission.story}")], width, 1)
    for side, aim in mission.aims.items():
        lines += [[], *wrap([Span(f" {side}: ", "bold"), Span(aim)], width, 1)]
    for heading, steps in (
        ("Points and victory", mission.scoring),
        ("Each turn", mission.sequence),
        ("Shooting", mission.shooting),
    ):
        if steps:
            lines += heading_lines(heading)
        for at, step in enumerate(steps, 1):
            lines += wrap([Span(f" {at}. ", "dim"), Span(step)], width, 4)
    return lines


_PLAYER_STEPS = {"left": -1, "shift+tab": -1, "right": 1, "tab": 1}


def show_score(desk: Desk) -> None:
    if desk.view.score:
        desk.open(Reader(desk, "Where each point came from", lambda width: score.awards(desk.view, width), key="s"))
    else:
        desk.open(Reader(desk, "Score and victory", lambda width: score.tally(desk.view, width), key="s"))


def show_write_up(desk: Desk) -> None:
    """Of this game alone. The file can take in the games before it."""
    from tracker.reports.write_up import WriteUp

    whole = WriteUp([(desk.game.store.path, desk.game.view())])
    (game,) = whole.games

    @cache
    def build(width: int) -> list[Line]:
        lines = wrap([Span(f" {game.result}", "bold")], width, 1) + wrap([Span(f" {' '.join(game.summary)}")], width, 1)
        for section in whole.sections(game):
            lines += heading_lines(section.heading)
            told = [" ".join(section.paragraph), *section.items, *(f"{it.name}: {it.text}" for it in section.records)]
            lines += [line for text in told if text for line in wrap([Span(f" {text}")], width, 3)]
        return lines

    accept = ("save it as a file", partial(files.write_up, desk))
    desk.open(Reader(desk, f"Write-up: {whole.title}", build, key="O", accept=accept))


def show_heights(desk: Desk) -> None:
    def build(width: int) -> list[Line]:
        nothing = [Span(" No aircraft that is flying has a height yet. v gives it one.", "dim")]
        return heights.chart(desk.view, width, reader.height) or [nothing]

    desk.open(reader := Reader(desk, "Who is at what height", build, key="H"))


class _Players(Reader):
    def __init__(self, desk: Desk, players: list[tuple[str, list[Card]]], at: int) -> None:
        super().__init__(desk, "", lambda width: _abilities(players[self._at][1], width), key="Y")
        self._players, self._at = players, at

    def press(self, key: str) -> None:
        if key in _PLAYER_STEPS:
            self._at = (self._at + _PLAYER_STEPS[key]) % len(self._players)
            key = "home"
        super().press(key)

    def page(self, width: int, height: int) -> Page:
        name = self._players[self._at][0] or ("The others" if len(self._players) > 1 else "Everyone")
        return super().page(width, height)._replace(title=f"{name}: what each can do now")

    def hints(self) -> Hints:
        following = self._players[(self._at + 1) % len(self._players)][0]
        turning = [("←→", f"next: {cut(following or 'the others', 20).rstrip()}")] if len(self._players) > 1 else []
        return [*turning, *super().hints()]


def show_player(desk: Desk) -> None:
    """The player of the aircraft in hand, or its group if it has none."""
    if not desk.state.aircraft:
        raise Refusal("There is no aircraft yet: A adds some.")
    in_hand = desk.selector.several[0] if desk.selector.several else desk.hand.aircraft.number
    players = list(by_player(desk.view.cards.values()).items())
    at = next(at for at, (_, cards) in enumerate(players) if any(card.number == in_hand for card in cards))
    desk.open(_Players(desk, players, at))


def _abilities(cards: list[Card], width: int) -> list[Line]:
    """What each aircraft can do now. Those that are out of the game come last."""
    title_width, lines = min(max(len(card.title) for card in cards), 24), []
    for card in sorted(cards, key=lambda card: not card.is_active):
        title = f" {cut(card.title, title_width)}  "
        if not card.is_active:
            why = card.fate if card.is_ground and card.is_lost else ", ".join(card.restrictions)
            lines += wrap([Span(title, "dim"), Span(why, "dim")], width, 4)
            continue
        speed = f"speed {card.speed_text}" if card.moves else ""
        facts = [Span(speed, card.moves_tone), Span(card.height, "accent"), Span(card.moves, card.moves_tone)]
        joined = [span for fact in facts if fact.text for span in (Span(" · ", "dim"), fact)][1:]
        lines += wrap([Span(title, "bold"), *joined], width, 4)
        details = (
            ("", sentence_case("; ".join(card.other_limits)), card.restrictions_tone),
            ("Guns ", ", ".join(gun.name for gun in card.guns if gun.can_fire), "good"),
            ("Silent ", "; ".join(f"{', '.join(guns)} ({why})" for why, guns in card.silent_guns.items()), "warn"),
            ("Hits ", card.hits_text if card.hits or card.hides_hits else "", card.hits_tone),
        )
        items = [[Span(label, "dim"), Span(text, tone)] for label, text, tone in details if text]
        lines += [[Span("    "), *line] for line in flow(items, width - 4, "   ")]
    return lines


def show_briefing(desk: Desk) -> None:
    view = desk.view
    is_untouched = view.timeline.is_untouched

    @cache
    def build(width: int) -> list[Line]:
        lines = [[Span(f" {text}", "warn")] for text in [view.reminder] if text]
        to_brief = [card for card in view.cards.values() if card.briefing] if view.state.turn else []
        for heading, cards in by_player(to_brief).items():
            lines += heading_lines(heading) if heading else [[]]
            for card in cards:
                who = Span(f" {card.number} {card.name}".rstrip() + ": ", "bold")
                lines += wrap([who, Span(f"{', '.join(card.briefing)}.")], width, 5)
        if is_untouched:
            return [*mission_lines(view, width), [], *lines]
        return lines or [[Span(" No aircraft has anything to report.", "dim")]]

    title = "The mission" if is_untouched else f"Briefing for turn {view.state.turn}"
    desk.open(Reader(desk, title, build, key="b"))


def _odds_questions(hand: Hand) -> list[Command | str | list[str]]:
    """Those that cannot be answered now are left out when they are tried."""
    trials = sorted(procedure_of(hand.rules).trials.values(), key=lambda kind: kind.word() != "shoot")
    hazards = [f"{name} {hand.aircraft.number}" for name in hand.rules.hazards]
    return [*hazards, "fires", *(each for kind in trials for each in kind.odds_for(hand))]


def _odds_text(view: View, question: Command | str | list[str]) -> list[str]:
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
    questions = _odds_questions(desk.hand) if aircraft else []
    tables = cache(lambda width: reference_lines(view, view.rules.book.critical_table, width))

    def work() -> Callable[[], None]:
        """One question at a time, so that the first answer is not kept waiting and closing the page ends the work."""
        found = _odds_text(view, questions[0])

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
            said = card.secret_note + card.damage + card.restrictions_with_advice
            lines = wrap([Span(f" {aircraft.title}: ", "bold"), Span(", ".join(said) or "undamaged", "warn")], width, 1)
        lines += [[Span(cut(f" {text}", width), "" if text.startswith(" ") else "title")] for text in told]
        if questions:
            lines.append([Span(" Working out the odds…", "dim")])
        return lines + tables(width)

    desk.open(reader := Reader(desk, "Odds, tables and rulings", build, key="i"))
    if questions:
        desk.background(work)
