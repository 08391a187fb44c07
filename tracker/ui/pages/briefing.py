"""What the table asks: the mission, the briefing, who is at what height, and what a player's aircraft can do."""

from functools import cache

from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.model.text import sentence_case
from tracker.reports import summary
from tracker.ui.entry.desk import Desk
from tracker.ui.panes.heights import ladder
from tracker.ui.panes.reference import heading_lines
from tracker.ui.panes.symbols import hits_tone, tone_of
from tracker.ui.toolkit.mode import Hints, Page
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Line, Span, cut, flow, wrap
from tracker.views.abilities import abilities
from tracker.views.players import by_player


def mission_lines(view: View, width: int) -> list[Line]:
    from tracker.reports.handouts import mission_of

    mission = mission_of(view.rules)
    lines = wrap([Span(f" {mission.story}")], width, 1)
    for side, aim in mission.aims.items():
        lines += [[], *wrap([Span(f" {side}: ", "bold"), Span(aim)], width, 1)]
    for heading, steps in (("Each turn", mission.sequence), ("Shooting", mission.shooting)):
        if steps:
            lines += heading_lines(heading)
        for at, step in enumerate(steps, 1):
            lines += wrap([Span(f" {at}. ", "dim"), Span(step)], width, 4)
    return lines


_TURNING = {"left": -1, "shift+tab": -1, "right": 1, "tab": 1}


class _Heights(Reader):
    desk: Desk

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Who is at what height", self._lines, key="H")
        self._room = 0

    def _lines(self, width: int) -> list[Line]:
        nothing = [Span(" No aircraft that is flying has a height yet. v gives it one.", "dim")]
        return ladder(self.desk.view, width, self._room) or [nothing]

    def page(self, width: int, height: int) -> Page:
        self._room = height
        return super().page(width, height)


def show_heights(desk: Desk) -> None:
    desk.open(_Heights(desk))


class _Players(Reader):
    def __init__(self, desk: Desk, players: list[tuple[str, list[Aircraft]]], at: int) -> None:
        super().__init__(desk, "", lambda width: _fleet(desk.view, players[self._at][1], width), key="Y")
        self._players, self._at = players, at

    def press(self, key: str) -> None:
        if key in _TURNING:
            self._at = (self._at + _TURNING[key]) % len(self._players)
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
    in_hand = desk.selector.several[0] if desk.selector.several else desk.aircraft.number
    players = list(by_player(desk.state, desk.game.rules.line_up(desk.state)).items())
    at = next(at for at, (_, aircraft) in enumerate(players) if any(each.number == in_hand for each in aircraft))
    desk.open(_Players(desk, players, at))


def _fleet(view: View, aircraft: list[Aircraft], width: int) -> list[Line]:
    rules, state = view.rules, view.state
    title_width = min(max(len(each.title) for each in aircraft), 24)
    blocks = []
    for each in sorted(aircraft, key=lambda each: not rules.is_active(state, each)):
        now, head = abilities(rules, state, each), Span(f" {cut(each.title, title_width)}  ", "bold")
        if not rules.is_active(state, each):
            blocks.append(wrap([head._replace(style="dim"), Span(", ".join(now.others), "dim")], width, 4))
            continue
        pace = "warn" if now.is_limited else ""
        facts = [Span(now.speed, pace), Span(now.height, "accent"), Span(now.moves, pace)]
        hits = f"{each.hits}/{each.sheet.boxes}" if each.hits else ""
        line = flow([[fact] for fact in facts if fact.text], 10**6, " · ")
        block = wrap([head, *(line[0] if line else [])], width, 4)
        details = (
            ("", sentence_case("; ".join(now.others)), tone_of(view, each)),
            ("Guns ", now.guns, "good"),
            ("Silent ", now.silent, "warn"),
            ("Hits ", hits, hits_tone(each)),
        )
        items = [[Span(label, "dim"), Span(text, tone)] for label, text, tone in details if text]
        blocks.append(block + [[Span("    "), *line] for line in flow(items, width - 4, "   ")])
    return [line for block in blocks for line in block]


def show_briefing(desk: Desk) -> None:
    view = desk.view
    is_untouched = summary.is_untouched(view)

    @cache
    def build(width: int) -> list[Line]:
        lines = [[Span(f" {text}", "warn")] for text in [view.display.reminder(view.state)] if text]
        for heading, told in summary.briefing(view).items() if view.state.turn else ():
            lines += heading_lines(heading) if heading else [[]]
            for aircraft, text in told:
                lines += wrap(
                    [Span(f" {aircraft.number} {aircraft.name}".rstrip() + ": ", "bold"), Span(f"{text}.")], width, 5
                )
        if is_untouched:
            return [*mission_lines(view, width), [], *lines]
        return lines or [[Span(" No aircraft has anything to report.", "dim")]]

    title = "The mission" if is_untouched else f"Briefing for turn {view.state.turn}"
    desk.open(Reader(desk, title, build, key="b"))
