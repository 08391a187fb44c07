"""The players' screen, which only reads: everyone's restrictions, then hits and losses, and the latest rolls."""

from collections.abc import Callable, Iterable
from itertools import groupby, zip_longest
from time import monotonic
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.renderables.digits import Digits

from tracker.files import preferences
from tracker.journal.following import PlayFollower
from tracker.journal.game import Game
from tracker.journal.view import View, viewer_for
from tracker.model.grouping import grouped
from tracker.model.text import spans
from tracker.ui.panes import log, score
from tracker.ui.toolkit.hints import hint_line
from tracker.ui.toolkit.mode import Scene
from tracker.ui.toolkit.text import Key, Line, Span, Target, cut, fit, flow, frame, wrap
from tracker.views.card import Card, by_player

PAGE_SECONDS = 8
_LONGEST_NAME, _LEAST_COLUMN = 12, 66
_TURNING = {" ": 1, "right": 1, "down": 1, "pagedown": 1, "left": -1, "up": -1, "pageup": -1}


class Watcher(Scene):
    def __init__(self, game: Game, theme: str, *, secrets: bool) -> None:
        self.theme, self._secrets = theme, secrets
        self._follower = PlayFollower(game, preferences.recent_paths, preferences.moved_paths)
        self._page, self._pages, self._turned_at, self._is_held = 0, 1, monotonic(), False

    def poll(self) -> bool:
        """Whether there is something new to draw."""
        is_due = self._pages > 1 and not self._is_held and monotonic() - self._turned_at >= PAGE_SECONDS
        if is_due:
            self._turn(1)
        return self._follower.poll() or is_due

    def _turn(self, step: int) -> None:
        self._page, self._turned_at = (self._page + step) % self._pages, monotonic()

    def press(self, key: str) -> None:
        self.has_quit = key in ("q", "ctrl+c")
        if key == "T":
            self.theme = "light" if self.theme == "dark" else "dark"
        elif key == "p":
            self._is_held = not self._is_held
        elif key in _TURNING:
            self._turn(_TURNING[key])

    def click(self, target: Target) -> None:
        if isinstance(target, Key):
            self.press(target.name)

    def wheel(self, key: str, x: int, y: int) -> None:
        self.press(key.removeprefix("wheel-"))

    def recover(self, problem: str) -> None:
        self._follower.shown.problem = problem

    def draw(self, width: int, height: int) -> list[Line]:
        width, height = max(width, 30), max(height, 14)
        view = self._follower.shown.game.view(viewer_for(self._secrets))
        banner = self._banner(view) + score.board(view, width, 3)
        body = height - len(banner)
        most = body - max(body // 4, 5)
        pages = _aircraft_pages(view, width - 2, most - 2)
        if len(pages) != self._pages:
            self._pages, self._page = len(pages), min(self._page, len(pages) - 1)
            self._turn(0)
        room = most if len(pages) > 1 else min(max(len(pages[0]) + 2, body // 2), most)
        turning = hint_line([("Space", "turns"), ("p", "goes on" if self._is_held else "holds")], width)
        paging = [Span(f"page {self._page + 1} of {len(pages)} ", "dim"), *turning]
        keys = hint_line([("q", "quits"), ("T", "dark or light")], width)
        latest = log.latest_lines(view, [], width - 2, body - room - 2)
        return [
            *banner,
            *frame("Aircraft", pages[self._page], width, room, foot=paging if len(pages) > 1 else ""),
            *frame("Latest rolls", latest, width, body - room, foot=keys),
        ]

    def _banner(self, view: View) -> list[Line]:
        rules, state = view.rules, view.state
        pieces = Digits(str(state.turn)).render(Style())
        large = "".join(piece.text for piece in pieces if isinstance(piece, Segment)).splitlines()
        problem = self._follower.shown.problem
        reminder = Span(problem, "bad") if problem else Span(view.reminder, "warn")
        beside = (Span(rules.book.title, "title"), Span(view.display.headline(state), "bold"), reminder)
        labels = ("      ", " TURN ", "      ")
        return [
            [Span(label, "dim"), Span(f"{digits}   ", "title"), text]
            for label, digits, text in zip(labels, large, beside, strict=False)
        ]


class _Block(NamedTuple):
    """Lines that stay on one page if they can."""

    section: str
    lines: list[Line]


def _aircraft_pages(view: View, width: int, height: int) -> list[list[Line]]:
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
    cards = view.cards.values()
    if any(card.tally for card in cards):
        return [_Block("Pilots", wrap(_pilot(card), width, 4)) for card in cards]
    players = by_player(cards)
    if "" in players and len(players) > 1:
        players["others"] = [*players.get("others", ()), *players.pop("")]
    margin = min(max(map(cell_len, players), default=0), _LONGEST_NAME)
    blocks = []
    for section, news_of, nothing in (
        ("Restrictions", _restrictions, "None for "),
        ("Hits, and who is out", _hits_or_fate, ""),
    ):
        spared = []
        for name, his in players.items():
            if items := _items(his, news_of):
                blocks.append(_Block(section, _labelled(name, items, margin, width)))
            elif name and any(card.is_flying for card in his):
                spared.append(name)
        if spared and nothing and blocks:
            line = [Span(f" {nothing}", "dim"), Span(", ".join(spared), "good")]
            blocks.append(_Block(section, wrap(line, width, 3)))
    return blocks or [_Block("Restrictions", [[Span(" No damage yet.", "dim")]])]


def _pilot(card: Card) -> Line:
    """In a game with a scoreboard, each pilot has one line with all of his news."""
    who = f"{card.number} {card.name or card.label}" + (f" ({card.player})" if card.player else "")
    told = filter(None, (card.height, f"score {card.tally['score']}", *card.restrictions))
    return [Span(f" {who}: ", "bold"), Span(", ".join(told), card.restrictions_tone)]


def _labelled(name: str, items: list[Line], margin: int, width: int) -> list[Line]:
    gap = "  " if margin else ""
    lines = flow(items, width - margin - len(gap) - 1, "   ")
    return [[Span(f" {cut('' if at else name, margin)}{gap}", "accent"), *line] for at, line in enumerate(lines)]


def _items(cards: list[Card], news_of: Callable[[Card], Span]) -> list[Line]:
    """Aircraft with the same news share an item, and the worst news leads."""
    alike = grouped((news, card) for card in cards if (news := news_of(card)).text)
    items = []
    for news, sharers in sorted(alike.items(), key=lambda item: item[0].style != "bad"):
        who = spans(card.number for card in sharers)
        if len(sharers) == 1 and sharers[0].name:
            who += f" {sharers[0].name}"
        items.append([Span(f"{who}: ", "bold"), news])
    return items


def _restrictions(card: Card) -> Span:
    if not card.is_active:
        return Span(", ".join(card.timed_troubles), "warn")
    return Span(", ".join(card.limits), card.restrictions_tone)


def _hits_or_fate(card: Card) -> Span:
    if card.fate:
        return Span(card.fate, "bad" if card.is_lost else card.restrictions_tone)
    hits = [card.hits_text] if card.hits else [card.cards_text or "secret"] if card.hides_hits else []
    return Span(", ".join([*hits, *card.asides]), "dim")
