"""The help: a first page that is enough for a first evening, then every key by job, and the signs."""

from functools import cache
from itertools import accumulate, zip_longest

from tracker.engine.command import Offer, Section
from tracker.ui.entry import game_screen
from tracker.ui.entry.desk import Desk
from tracker.ui.panes.reference import PROMPT_KEYS, heading_lines, pair_lines
from tracker.ui.panes.roster import MORE, sign_spans
from tracker.ui.toolkit.hints import key_label
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Line, Span, fit, flow, wrap
from tracker.views.card import PINNED, SHEET_SIGNS, Sign, condition_signs

_OPENING = " Type an aircraft's number (or click it), and then a key. ⏎ is Enter."
_IN_ANY_GAME = (
    ("t", "Who rolls: the app, or the players. Type their dice as 2 5 9⏎"),
    ("u  y", "Undo; redo"),
    ("l", "The full log, where c corrects any earlier action"),
    ("b  i", "What to read aloud; odds, tables and rulings"),
    ("P  @", "Handouts to print; the game on the players' phones"),
    ("X  O  N", "End the game; read its write-up; go on to a next mission"),
    ("q", "Quit. Every action is saved as you go."),
    ("Ctrl+P", "Find any other job by a word, such as score, crew or export"),
)
_CLOSING = " That is all for a first evening. Every key and sign is listed below."
_FIRST_PAGE, _TWO_COLUMNS = 19, 110
_SELECTING = (
    ("11-16", "Select a run of stands, or with 11,13 a list"),
    ("Esc", "Drop the selection"),
)


def show_help(desk: Desk, offered: dict[str, Offer]) -> None:
    first_evening = [*game_screen.screen_of(desk).first_evening(desk.hand), *_IN_ANY_GAME]

    @cache
    def build(width: int) -> list[Line]:
        lines = wrap([Span(_OPENING, "bold")], width, 1)
        lines += pair_lines(first_evening, max(len(keys) for keys, _ in first_evening), width)
        lines += wrap([Span(_CLOSING, "dim")], width, 1)
        lines += [[]] * (_FIRST_PAGE - len(lines))
        lines += _sections(sorted(offered.values(), key=lambda each: not each.hint), width)
        lines += [*heading_lines("When a die is asked for"), *pair_lines(PROMPT_KEYS, 11, width)]
        lines += [*heading_lines("Signs in the roster"), *([Span(" "), *line] for line in _signs(desk, width - 1))]
        return lines

    desk.open(Reader(desk, "Help", build, key="?"))


def _sections(keys: list[Offer], width: int) -> list[Line]:
    column = width // 2 if width > _TWO_COLUMNS else width
    blocks = []
    for section in Section:
        pairs = [(key_label(each.key), each.title) for each in keys if each.section is section]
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
