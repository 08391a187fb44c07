"""The help: the few keys that matter, then the rest by job, the signs and the commands."""

from collections.abc import Callable
from functools import cache, partial
from itertools import accumulate, zip_longest

from tracker.engine.command import Offer, Section
from tracker.ui.entry import game_screen
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.desk_keys import command_line
from tracker.ui.panes.reference import PROMPT_KEYS, heading_lines, pair_lines
from tracker.ui.panes.roster import MORE, sign_spans
from tracker.ui.toolkit.menu import Finder, Item
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Line, Span, fit, flow, wrap
from tracker.views.card import PINNED, SHEET_SIGNS, Sign, condition_signs

_FIRST = 6
_TWO_COLUMNS = 110
_SELECTING = (
    ("11-16", "Select a run of stands, or with 11,13 a list"),
    ("Esc", "Drop the selection"),
)


def show_help(desk: Desk, offered: dict[str, Offer]) -> None:
    screen = game_screen.screen_of(desk)
    first = [offered[key] for key in screen.essentials if key in offered and offered[key].hint][:_FIRST]
    rest = sorted((each for each in offered.values() if each not in first), key=lambda each: not each.hint)

    @cache
    def build(width: int) -> list[Line]:
        opening = f" Type a stand number (or use the arrows or the mouse), then a key: {screen.example}"
        lines = [*wrap([Span(opening)], width, 1), *heading_lines("All you need to begin")]
        lines += pair_lines([(each.key, each.title) for each in first], 6, width)
        lines += _sections(rest, width)
        lines += [*heading_lines("When a die is asked for"), *pair_lines(PROMPT_KEYS, 11, width)]
        lines += [*heading_lines("Signs in the roster"), *([Span(" "), *line] for line in _signs(desk, width - 1))]
        lines += heading_lines("Commands, typed after the : key. One that rolls may end in 'with' and its dice.")
        for usage, summary in desk.game.every_command().items():
            lines += wrap([Span(f" {usage:<30} ", "key"), Span(f" {summary}")], width, 33)
        return lines

    desk.open(Reader(desk, "Help", build, key="?"))


def _sections(keys: list[Offer], width: int) -> list[Line]:
    column = width // 2 if width > _TWO_COLUMNS else width
    blocks = []
    for section in Section:
        pairs = [(each.key, each.title) for each in keys if each.section is section]
        if section is Section.SELECT:
            pairs = [_SELECTING[0], *pairs, *_SELECTING[1:]]
        if pairs:
            blocks.append([*heading_lines(section.value), *pair_lines(pairs, 6, column)])
    lines = [line for block in blocks for line in block]
    if column == width:
        return lines
    breaks = accumulate(map(len, blocks))
    half = min(breaks, key=lambda at: abs(2 * at - len(lines)))
    return [fit(left, column) + right for left, right in zip_longest(lines[:half], lines[half:], fillvalue=Line())]


def _signs(desk: Desk, width: int) -> list[Line]:
    rules = desk.game.rules
    known = list(condition_signs(rules, rules.book.conditions).values())
    if rules.needs_sheets:
        known += [*SHEET_SIGNS, Sign("▁▄▇", "share of its boxes crossed"), MORE]
    return flow(([*sign_spans([sign]), Span(f" {sign.meaning}")] for sign in (*known, PINNED)), width, "   ")


def palette(desk: Desk, offered: dict[str, Offer], press: Callable[[Desk, str], None]) -> None:
    items = [Item(key, offer.title, partial(press, desk, key)) for key, offer in offered.items() if key != "ctrl+p"]
    for usage, summary in desk.game.every_command().items():
        items.append(Item(":", usage, partial(command_line, desk, f"{usage.split()[0]} "), summary))
    desk.open(Finder(desk, "Command palette", items))
