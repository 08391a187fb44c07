"""Fitting the header, the panes, the prompt and the hints into the window."""

from typing import Literal

from tracker.journal.view import View
from tracker.model.text import clean
from tracker.ui import keymap
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.game_screen import screen_of
from tracker.ui.entry.slips import Until
from tracker.ui.panes import log, score
from tracker.ui.toolkit.hints import hint, hint_line
from tracker.ui.toolkit.mode import Page
from tracker.ui.toolkit.text import Key, Line, Span, clipped, fit, frame, restyled, spread, width_of, wrap

LEAST_WIDTH, LEAST_HEIGHT = 80, 24
_BARS, _GUIDE_AND_LOG = 3, 8
_FIND = hint("Ctrl+P", "finds any job ")


def too_small(width: int, height: int) -> list[Line]:
    text = f"Hitbox needs a window of {LEAST_WIDTH}x{LEAST_HEIGHT}, and this is {width}x{height}. Keys still work."
    return wrap([Span(text, "warn")], max(width, 8))


def _split(desk: Desk, view: View, width: int, height: int) -> tuple[int, int]:
    """The roster's width and the height of the top row of panes, in the `height` that the score leaves."""
    body = height - _BARS
    side = min(36 + (width - LEAST_WIDTH) // 5, 56)
    top = screen_of(desk).top_height(view, 14 + (body - 21) * 3 // 5, body)
    return width - side, min(top, body - _GUIDE_AND_LOG) if desk.guide else top


def roster_rows(desk: Desk, width: int, height: int) -> list[list[int]]:
    roster_width, top = _split(desk, desk.view, width, height - len(_score_lines(desk.view, width)))
    return screen_of(desk).rows(desk.view, roster_width - 2, top - 2)


def pane_at(desk: Desk, x: int, y: int, width: int, height: int) -> Literal["roster", "log", ""]:
    score_height = len(_score_lines(desk.view, width))
    roster_width, top = _split(desk, desk.view, width, height - score_height)
    if desk.shows_whole_action:
        top = min(top, height - _BARS - log.height_of_latest(desk.view, width))
    if y - score_height > top:
        return "log"
    return "roster" if x < roster_width and y > score_height else ""


def draw(desk: Desk, width: int, height: int) -> list[Line]:
    if desk.phones:
        desk.phones.changed()
    foot = _foot(desk, max(width, 8))
    if width < LEAST_WIDTH or height < LEAST_HEIGHT:
        return [*too_small(width, height), [], *foot]
    room, mode = height - 1 - len(foot), desk.modes[-1] if desk.modes else None
    page = _page(desk, width - 2, room - 2)
    view = (mode and mode.preview()) or (desk.view if desk.has_game else None)
    points = _score_lines(view, width) if view else []
    roster_width, panes_height = _split(desk, view, width, height - len(points)) if view else (0, 0)
    # A page has been laid out for the whole window, so it may take the score's lines too.
    if page and (page.is_whole or len(page.lines) > room - 2 - len(points)):
        points = []
    room -= len(points)
    top = panes_height
    if view is None or (page and (page.is_whole or len(page.lines) > room - top - 2)):
        top = 0
    elif desk.shows_whole_action and not page:
        top = max(min(top, room - log.height_of_latest(view, width)), 0)
    top = min(top, room - 3)
    if page:
        lower = frame(page.title, page.lines, width, room - top, foot=page.foot, lit=True)
    else:
        pending = mode.pending() if mode else []
        lower, desk.log_scroll = log.pane(view or desk.view, pending, width, room - top, desk.log_scroll)
    upper = _panes(desk, view, width, roster_width, panes_height)[:top] if view and top else []
    return [_header(desk, view, width), *points, *upper, *lower, *foot]


def _page(desk: Desk, width: int, height: int) -> Page | None:
    """The top mode's, or one from beneath a prompt. Before there is a game, there are no panes to show instead."""
    shown = (each for each in reversed(desk.modes) if each is desk.modes[-1] or each.stays_in_view or not desk.has_game)
    return next(filter(None, (each.page(width, height) for each in shown)), None)


def _panes(desk: Desk, view: View, width: int, roster_width: int, top: int) -> list[Line]:
    desk.hazard_odds.refresh(view.rules, view.state)
    asked_about = desk.modes[-1].subject() if desk.modes else None
    chosen = (asked_about,) if asked_about else desk.selector.chosen
    left = screen_of(desk).roster(view, chosen, desk.hazard_odds.of_the_game(view.rules, view.state), roster_width, top)
    right = screen_of(desk).right_of_roster(view, chosen, desk.hazard_odds, width - roster_width, top)
    return [a + b for a, b in zip(left, right, strict=True)]


def _header(desk: Desk, view: View | None, width: int) -> Line:
    if view is None:
        return fit(
            restyled([Span(" Hitbox", "title"), Span(" · keeps the books while you referee", "dim")], "bar"),
            width,
            "bar",
        )
    title, _, rest = view.display.title(view.state).partition(" · ")
    saved = Span(" NOT SAVED ", "alarm") if desk.game.store.problem else Span("saved ", "good bar")
    secrets = [Span(" SECRETS ", "alarm")] if desk.shows_secrets else []
    dice = Span(f" {desk.game.dice} dice", "dim bar", Key("t", is_on_the_board=True))
    right = [*secrets, dice, Span(" · ", "dim bar"), saved]
    mission = view.state.campaign.mission
    room = width - len(rest) - width_of(right) - 4
    title = next((each for each in (title, f"mission {mission}" * (mission > 1)) if len(each) <= room), "")
    left = [Span(f" {title}", "title"), Span(f" · {rest}" if title else rest, "bold")]
    return spread(restyled(left, "bar"), right, width, "bar")


def _score_lines(view: View, width: int) -> list[Line]:
    return [fit(restyled(line, "bar"), width, "bar") for line in score.board(view, width, 2)]


def _foot(desk: Desk, width: int) -> list[Line]:
    """The prompt and the hints. A long message borrows lines from the panes above."""
    mode, message = desk.modes[-1] if desk.modes else None, desk.message
    if message is None and desk.has_game and desk.game.store.problem:
        message = Span(f"NOT SAVED: {desk.game.store.problem}. W saves the game in another place.", "bad")
    told = _message_lines(message, width) if message else []
    prompt = mode.prompt(width) if mode else _idle_prompt(desk)
    if desk.phones and not mode:
        prompt = spread(prompt, desk.phones.badge(), width)
    elif not mode and width_of(prompt + _FIND) < width:
        prompt = spread(prompt, _FIND, width)
    if desk.slips.until and desk.slips.until is not Until.NUMBER:
        told += wrap([Span(f"   Keys are ignored {desk.slips.until.value}.", "dim")], width)
    hints = hint_line(mode.hints() if mode else keymap.hints(desk), width)
    waiting = desk.phones.waiting_lines(width) if desk.phones and not (mode and mode.shows_requests) else []
    above = [*(desk.guide.lines(width) if desk.guide else []), *waiting, *told]
    return [*above, prompt, hints] if prompt or not told else [*above, hints]


def _message_lines(message: Span, width: int) -> list[Line]:
    sign = Span(" ✗ " if message.style == "bad" else " ", message.style)
    texts = map(clean, message.text.split("\n"))
    return clipped([line for text in texts for line in wrap([sign, message._replace(text=text)], width, 3)], width, 8)


def _idle_prompt(desk: Desk) -> Line:
    selector, state = desk.selector, desk.state
    if selector.unknown and not selector.digits:
        return [Span(" No aircraft in hand: type a stand number", "dim")]
    if selector.unknown and not selector.unknown.isdecimal():
        return [Span(f" {selector.unknown}", "bold"), Span(" ", "cursor"), Span(" go on, like 11-16 or 11,13", "dim")]
    if selector.several:
        advice = [Span(f"   {screen_of(desk).keys_for_several} act on them all; Esc drops them", "dim")]
        return [Span(f" {len(selector.several)} selected", "bold"), *advice]
    if selector.unknown:
        return [Span(f" {selector.unknown}", "bold"), Span(" ", "cursor"), Span(" no such aircraft yet", "dim")]
    if selector.number not in state.aircraft:
        return [Span(" Type a stand number" if state.aircraft else " Press A to add to the roster", "dim")]
    attacker = selector.attacker_now(state.turn)
    attack = [Span(f" hit by {attacker}", "warn")] if attacker else []
    advice = [] if attack or desk.game.changes > 9 else [Span("   type a stand number, then a key", "dim")]
    return [Span(f" {state.aircraft[selector.number].title}", "bold"), *attack, *advice]
