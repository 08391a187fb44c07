"""The hex games on the screen: what the prompts for a burst and for flak show of what has been typed so far."""

from contextlib import suppress
from functools import partial

from tracker.engine.grammar import gun_letters
from tracker.engine.play import Play
from tracker.engine.procedure import procedure_of
from tracker.engine.questions import Hand
from tracker.games.hex.actions.flak import Flak
from tracker.games.hex.actions.shoot import RECALLS, Recall, Shoot, fires, gun_states
from tracker.games.hex.gunfire import guns_of_all
from tracker.games.hex.prospects import prospect
from tracker.games.hex.shot_line import ShotLine, read_shot_line
from tracker.journal.view import View
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import FRONT
from tracker.model.text import spans, whole_number
from tracker.ui.entry.game_screen import GameScreen
from tracker.ui.toolkit.mode import Page
from tracker.ui.toolkit.text import Key, Line, Span, fit, wrap
from tracker.views.card import Card, GunState

_TALL = 40
_COLUMN = 7


def _burst_page(recall: Recall | None, hand: Hand, typed: str, width: int) -> Page:
    hand, shot = recall.begun(hand) if recall else (hand, Shoot(hand.as_typed, 0))
    guns, line, problem = gun_states(hand), ShotLine(), ""
    try:
        line = read_shot_line(typed, guns, has_target=bool(recall))
    except Refusal as refusal:
        problem = "" if typed.endswith(("+", "-", "d")) else str(refusal)
    distance = min(whole_number(line.ranges.partition(",")[0]) or 0, limits.RANGE)
    shot = shot.replace(guns=line.guns, dice=line.dice, plus=line.plus, anyway=line.anyway)
    shot = shot.replace(target=shot.target or whole_number(line.target) or 0)
    shot = shot.replace(ranges=(distance,) if distance else shot.ranges or (0,))
    columns, target = 2 if len(guns) > 1 else 1, hand.state.aircraft.get(shot.target)
    cells = [fit(_gun_line(hand, gun, shot), width // columns) for gun in guns.values()]
    lines = [[span for cell in cells[at : at + columns] for span in cell] for at in range(0, len(cells), columns)]
    if not any(state.dice for state in guns.values()):
        lines.append([Span(" Its sheet has no dice: add them, like 25 3 2d10. S gives it guns for good.", "warn")])
    if problem:
        lines += wrap([Span(f" {problem}", "warn")], width, 1)
    elif target and len(lines) == 1:
        for label, *row in shot.by_range(hand, shot.guns[0] if shot.guns else FRONT, width // _COLUMN - 1):
            figures = (
                Span(f"{text:>{_COLUMN}}", "chosen" if at == shot.ranges[0] else "") for at, text in enumerate(row, 1)
            )
            lines.append([Span(f" {label:<6}", "dim"), *figures])
    title = f"{hand.title} fires" if shot.shooters.is_one else fires(shot.shooters)
    if target:
        title += f" at {target.title} ({Card(hand.rules, hand.state, target).hits_text} boxes)"
    return Page(title, lines, "stand-in guns" if any(gun.stand_in for gun in guns.values()) else "")


def _gun_line(hand: Hand, state: GunState, shot: Shoot) -> Line:
    name, guns = state.name, guns_of_all(hand.rules, hand.selected)
    gun = shot.with_its_dice(guns[name])
    is_chosen, widest = name in (shot.guns or (FRONT,)), max(map(len, guns))
    reach, why_not = hand.rules.reach_of(gun), "" if shot.anyway else state.why_not
    if not (why_not or shot.anyway) and reach is not None and shot.ranges[0] > reach:
        why_not = f"reaches only {reach}"
    if hand.rules.attack_named(gun.attack) is None:
        why_not = f"this game has no {gun.attack}"
    if why_not:
        return [Span(f"   {name:<{widest}} ", "dim"), Span(why_not, "bad" if is_chosen else "dim")]
    dice = hand.rules.dice_text(gun)
    figures = state._replace(dice=dice, reach=reach).figures
    if shot.ranges[0] and dice and shot.target in hand.state.aircraft:
        needs, hit, critical, _ = hope = shot.prospect(hand, name)
        figures = f"{gun.dice_at(shot.ranges[0])} {needs}" if needs else hope.in_short
        figures += f" hit {_short(hit)} crit {_short(critical)}" if hit else ""
    key = Key(gun_letters(guns)[name])
    line = [Span(f" {key.name} ", "key", key), Span(f"{name:<{widest}}", "chosen" if is_chosen else "", key)]
    return [*line, Span(f" {figures}", "bold" if is_chosen else "")]


def _short(chance: str) -> str:
    """To the nearest whole, unless that would promise too much."""
    with suppress(ValueError):
        if 0 < (whole := round(float(chance.removesuffix("%")))) < 100:
            return f"{whole}%"
    return chance


def _flak_page(hand: Hand, typed: str, width: int) -> Page:
    advice = " Add up the guns in range, each 1 more if the aircraft flies straight and level. Or name the batteries."
    lines = wrap([Span(advice, "dim")], width, 1)
    with suppress(Refusal):
        flak = Flak.typed(hand, typed.strip())
        numbers = flak.numbers(hand.state, "target")
        cause, _ = flak.fired(Play(procedure_of(hand.rules), hand.state, lambda _need: None))
        assert cause.burst is not None
        needs = prospect(hand.rules, hand.state, numbers[0], cause)
        lines.append([Span(f" Total {cause.burst.measure} on {spans(numbers)}: {needs}", "bold")])
    return Page("Flak", lines)


class HexScreen(GameScreen):
    previews = (*((key, partial(_burst_page, RECALLS.get(key))) for key in ("g", *RECALLS)), ("F", _flak_page))

    def first_evening(self, hand: Hand) -> list[tuple[str, str]]:
        """With this game's own stand numbers."""
        aircraft = [each for each in hand.state.roster if not each.sheet.is_ground]
        first = next((each for each in aircraft if each.sheet.role == "fighter"), None)
        enemies = (
            each for each in aircraft if first and each is not first and (each.side != first.side or not each.side)
        )
        a, b = first.number if first else 1, next((each.number for each in enemies), 2)
        has_targets, book = len(aircraft) < len(hand.state.aircraft), hand.rules.book
        damage = (f"{b}#", "draw a damage card") if book.decks else (f"{b}c", "roll a critical hit")
        return [
            *[("A", "Add aircraft")] * (len(aircraft) < 2),
            (f"{a}g{b} 3⏎", f"Shoot: {a} fires at {b} from three hexes"),
            (f"{b}h2⏎  {damage[0]}", f"By hand: mark two hits on {b}; {damage[1]}"),
            (f"{b}vM5⏎  {b}x", "Set its height; have it leave the table"),
            *[(f"{b}B  {b}F", "Drop its bombs; fire flak at it")] * has_targets,
            ("m", "Once all have moved: roll for any that are out of control"),
            ("n", "The next turn. Fires and other rolls come due by themselves."),
        ]

    def top_height(self, view: View, share: int, body: int) -> int:
        """A row of ground stands, or a tall window's tiles, must not crowd out the legend."""
        aircraft = view.state.aircraft.values()
        if any(each.sheet.is_ground for each in aircraft):
            share += 1
        if body >= _TALL and len(aircraft) > share:
            share += 2
        return super().top_height(view, share, body)


SCREEN = HexScreen
