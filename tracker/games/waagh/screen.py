"""WAAGH! on the screen: the scoreboard, the round of secret cards, and keeping a pilot in hand until he is done."""

import re
from collections.abc import Callable, Sequence
from typing import ClassVar

from tracker.engine import dialogue
from tracker.engine.combat import aiming
from tracker.engine.command import Command, Offer, under_way
from tracker.engine.grammar import gun_letters
from tracker.engine.play import Play
from tracker.engine.procedure import procedure_of
from tracker.engine.questions import Hand
from tracker.games.waagh import damage
from tracker.games.waagh.actions.card import WHEN, NoteCard
from tracker.games.waagh.actions.move import LEVEL_KEYS, Land, Move
from tracker.games.waagh.actions.shoot import GUN_KEYS, Shoot, Snake, can_fire, can_throw, kept_as, shooter_of
from tracker.games.waagh.actions.turns import Next, Pass, Start
from tracker.games.waagh.planes import GROUND, PlaneRules, holds_a_card, in_hand_for, level, pilot, rules_of
from tracker.games.waagh.turns import phase
from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.model.state import FRONT, Aircraft
from tracker.model.text import listing, percent
from tracker.ui.entry.desk import Desk, DeskMode, Ending
from tracker.ui.entry.dice_prompt import perform
from tracker.ui.entry.game_screen import GameScreen, Keys
from tracker.ui.panes.aircraft import stacked, tracks, troubles
from tracker.ui.panes.roster import all_signs, clickable, legend, reminder_lines, signs_of
from tracker.ui.toolkit.menu import confirm
from tracker.ui.toolkit.mode import Hints, Page
from tracker.ui.toolkit.text import Key, Line, Span, cut, fit, frame, restyled, window, with_target, wrap
from tracker.views.card import Card

_SHORT = {"laps": "lap", "repairs": "fix", "score": "pts"}
_HEIGHTS = ("_   ", "▂▃  ", "▂▃▅ ", "▂▃▅█")


def note_all(desk: Desk) -> None:
    rules, state = rules_of(desk.hand), desk.state
    flying = [each for each in rules.pilots(state) if level(each) > GROUND and "stalled" not in each.conditions]
    kept = [each.number for each in flying if holds_a_card(rules, state, each)]
    waiting = [each.number for each in flying if each.number not in kept]
    if not waiting:
        raise Refusal("Everyone who is flying has noted a card. p replaces one." if kept else "Nobody is flying.")
    desk.open(Round(desk, waiting, kept))


class Round(DeskMode):
    """It covers the whole screen, and a pilot's last key wipes his choice from it."""

    def __init__(self, desk: Desk, waiting: list[int], kept: list[int]) -> None:
        super().__init__(desk)
        self._waiting, self._kept, self._card = waiting, kept, 0
        self._names = rules_of(desk.hand).settings.cards

    def press(self, key: str) -> None:
        when = next((each for each in WHEN if each[0] == key), "")
        if key in map(str, range(1, len(self._names) + 1)):
            self._card = int(key)
        elif self._card and (when or key == "enter"):
            card, self._card = self._card, 0
            perform(self.desk, NoteCard(self._waiting[0], card, when))
            self._go_on()
        elif key == " ":
            self._go_on()
        elif key == "backspace" and self._card:
            self._card = 0
        elif key in ("escape", "backspace"):
            self.close()
        elif len(key) == 1:
            raise Refusal(f"Press the card's number, 1 to {len(self._names)}, and then s or e.")

    def _go_on(self) -> None:
        self._waiting, self._card = self._waiting[1:], 0
        if not self._waiting:
            self.close()
            kept = f" Noted before, and kept: {listing(self._kept)}." if self._kept else ""
            self.desk.say(f"The round is over: back to the referee.{kept}")

    def page(self, width: int, height: int) -> Page:
        plane = self.desk.state.aircraft[self._waiting[0]]
        player = f", flown by {self.desk.state.player_of(plane)}" if plane.player_id else ""
        lines: list[Line] = [[], [Span("   For the eyes of "), Span(f"{plane.title}{player}", "title")], []]
        for card, name in enumerate(self._names, 1):
            line = [Span(f"   {'>' if card == self._card else ' '} {card}  ", "key"), Span(name)]
            lines.append(with_target(restyled(line, "chosen") if card == self._card else line, Key(str(card))))
        advice = "Press your card's number."
        if self._card:
            advice = "Now s for the start of your move or e for its end, and pass it on."
        lines += [[], [Span(f"   {advice}", "bold")]]
        foot = f"then {listing(self._waiting[1:])}" if self._waiting[1:] else "the last"
        return Page("Secret cards", lines, foot, is_whole=True)

    def hints(self) -> Hints:
        if self._card:
            return [("s", "at the start"), ("e", "at the end"), ("Enter", "say later"), ("Backspace", "another card")]
        return [(f"1-{len(self._names)}", "a card"), ("Space", "skip this pilot"), ("Esc", "stop the round")]


def _keep_in_hand(desk: Desk, number: int, topic: str, what: str) -> None:
    name, whose_go = phase(rules_of(desk.hand), desk.state)
    desk.selector.choose(number)
    onward = ""
    if whose_go not in (None, number):
        desk.selector.kept_for = topic
        key = "f" if name == "shooting" else "m"
        onward = f". {'z' if topic == FRONT else f'{key} or z'} goes on to {whose_go}"
    desk.say(f"{number} can still {what}{onward}.", "accent")


def _move(desk: Desk, offer: Offer, begin: Callable[[Hand], None]) -> None:
    # Refused, if it must be, before the card is looked at.
    hand = desk.hand
    step, plane = dialogue.begin(hand, offer), hand.aircraft
    if reason := dialogue.why_not(hand, step):
        raise Refusal(reason)

    def take_off() -> None:
        spare_keys = [name[0] for name in rules_of(hand).settings.speeds] + [*LEVEL_KEYS.values()] * pilot(plane).noted
        begin(hand)
        if not desk.modes:
            desk.ending = Ending("m", spare_keys=tuple(spare_keys))

    def turn_the_card_over() -> None:
        seen = desk.game.look(desk.viewer, plane.number, f"{plane.number}'s noted card is turned over")
        begin(hand._replace(state=seen.state))

    go = take_off if isinstance(step, Command) else turn_the_card_over
    if pilot(plane).noted and desk.whose_go not in (None, plane.number):
        confirm(desk, f"It is {desk.whose_go}'s go. Turn {plane.number}'s card over?", "Move out of turn", go)
    else:
        go()


def _guns_page(hand: Hand, typed: str, width: int) -> Page:
    """What each target needs, and the chances against the one that has been typed."""
    rules, state, lines, number = rules_of(hand), hand.state, list[Line](), re.search("[0-9]+", typed)
    for gun, letter in gun_letters(rules.settings.guns).items():
        shooter = shooter_of(hand, gun)
        others = [each for each in rules.pilots(state) if each is not shooter]
        aimed = [each for each in others if number and str(each.number) == number[0]]
        if why_not := rules.why_silent(state, shooter, gun):
            line = [Span(f"   {shooter.number}'s {gun} gun: {why_not}", "dim")]
        else:
            needs = [_needs(hand, shooter, each, gun, with_chances=bool(aimed)) for each in aimed or others]
            text = ", ".join(filter(None, needs)) or "out of its reach"
            line = [
                Span(f" {letter} ", "key", Key(letter)),
                Span(f"{shooter.number}'s {gun} gun: "),
                Span(text, "bold"),
            ]
        lines += wrap(line, width, 3)
    return Page(f"Guns: {rules.range_in_force(state, shooter_of(hand, FRONT))}", lines)


def _needs(hand: Hand, shooter: Aircraft, target: Aircraft, gun: str, *, with_chances: bool) -> str:
    rules = rules_of(hand)
    if (needed := damage.to_hit(rules, shooter, target, gun)) is None:
        return ""
    text, play = f"{target.number} on {needed}+", Play(procedure_of(rules), hand.state, lambda _need: None)
    if not with_chances:
        return text
    attack, cause = damage.aimed(play, shooter.number, target.number, gun, rules.settings.guns[gun].shots)
    hit, harm = aiming.chances_through(play, attack, target.number, cause)
    text += f", hit {percent(hit)}" + (f", damage {percent(harm)}" if level(target) > GROUND else "")
    return f"{text}, before his extra shots" if gun == FRONT and play.has(shooter.number, "slow") else text


def _pilots(view: View) -> list[Card]:
    """In turn order, until the game is over and they are ranked."""
    assert isinstance(view.rules, PlaneRules)
    if view.rules.is_over(view.state):
        return [view.cards[plane.number] for _, plane in view.rules.ranking(view.state)]
    return list(view.cards.values())


class WaaghScreen(GameScreen):
    keys: ClassVar[Keys] = {
        Offer("S", "Pass the laptop round for secret cards", hint="cards", when=under_way): note_all
    }
    previews = (("g", _guns_page),)
    keys_for_several = "R, D and v"

    def first_evening(self, hand: Hand) -> list[tuple[str, str]]:
        return [
            ("A", "Add a pilot"),
            ("S", "Before each turn but the first, pass the laptop round for cards"),
            ("n", "Start the game, or the next turn. ▶ then marks whose go it is."),
            ("m", "Move that pilot, or land. In turn 1 his move is the take-off."),
            ("f2⏎  F2⏎", "Fire the front gun at pilot 2; fire the rear gun"),
            ("s2 7⏎", "Throw a snake at pilot 2, seven inches away"),
            ("z", "Pass this pilot's move or shots"),
        ]

    def prepare(self, desk: Desk, offer: Offer, begin: Callable[[Hand], None]) -> None:
        topic, was_kept = offer.order.topic if offer.order else "", bool(desk.selector.kept_for)
        if topic in ("move", "pass", *GUN_KEYS) and (hand := in_hand_for(desk.hand, topic)).stands != desk.hand.stands:
            desk.selector.choose(hand.aircraft.number)
        if topic == "move":
            _move(desk, offer, begin)
        elif not (topic == "pass" and was_kept):
            begin(desk.hand)

    def after(self, desk: Desk, command: Command) -> None:
        if not isinstance(command, Start | Next | Pass | Move | Land | Shoot | Snake):
            return
        if desk.whose_go is not None:
            desk.selector.choose(desk.whose_go)
        hand = Hand(desk.game.rules, desk.state, tuple(command.numbers(desk.state, "actor")))
        if isinstance(command, Shoot):
            named = gun_letters(rules_of(hand).settings.guns)
            for gun in [gun for gun in named if can_fire(gun, hand)][:1]:
                keys = GUN_KEYS.get(gun, f"g, the target and {named[gun]}")
                _keep_in_hand(desk, command.shooter, kept_as(gun), f"fire his {gun} gun: {keys}")
        elif isinstance(command, Move) and "taking-off" not in hand.aircraft.conditions and can_throw(hand):
            _keep_in_hand(desk, command.pilot, "snake", "throw a snake: s")

    def top_height(self, view: View, share: int, body: int) -> int:
        """Every pilot is shown, on two lines each if there is room."""
        count = len(view.state.aircraft)
        return max(min(share, max(count * 2 + 6, 14)), min(count + 4, body - 5))

    def rows(self, view: View, width: int, height: int) -> list[list[int]]:
        return [[plane.number] for plane in _pilots(view)]

    def roster(self, view: View, chosen: Sequence[int], outlook: str, width: int, height: int) -> list[Line]:
        """The scoreboard: the pilots with their heights and scores."""
        pilots, inner, is_wide = _pilots(view), width - 2, width > 70
        reminder = reminder_lines(view, inner)
        if not pilots:
            return frame("Scoreboard", [[Span(" No pilots yet. A adds one.", "dim")]], width, height)
        idle = view.rules.idle_scores(view.state)
        columns = {name: name if is_wide else _SHORT.get(name, name) for name in pilots[0].tally if name not in idle}
        figures_width = sum(len(heading) + 1 for heading in columns.values())
        name_width = 24 if is_wide else inner - figures_width - 15
        headings = "".join(f" {heading}" for heading in columns.values())
        lines = [[Span(f"     {'pilot':<{name_width}} level {headings}", "dim")]]
        keep = next((at for at, each in enumerate(pilots) if each.number in chosen), 0)
        for each in (pilots[at] for at in window(len(pilots), keep, height - 3 - len(reminder))):
            level, is_chosen = each.altitude or 1, each.number in chosen
            told = "".join(sign.symbol for sign in signs_of(view, each))
            name = f"{each.name} ({each.label})" if each.name and is_wide else each.name or each.label
            line = [
                Span("★" if each.wins else "▶" if each.has_the_go else " ", "good bold"),
                Span(f"{'>' if is_chosen else ' '}{each.number:>2} ", "bold"),
                Span(cut(name, name_width), "" if each.in_play else "dim"),
                Span(f" {level} {_HEIGHTS[min(level, len(_HEIGHTS)) - 1]}", "accent"),
                *(
                    Span(f" {each.tally[key]:>{len(heading)}}", "bold" if key == "score" else "")
                    for key, heading in columns.items()
                ),
                Span(f" {told}", "warn"),
            ]
            lines.append(clickable(fit(line, inner), each, is_chosen))
            said = ", ".join(each.restrictions)
            if said and is_wide and len(pilots) * 2 + 4 < height:
                lines.append(clickable(fit([Span(f"       {said}", "warn")], inner), each, is_chosen))
        spare = height - 2 - len(lines) - len(reminder)
        key = legend(all_signs(view), inner, spare)
        return frame("Scoreboard", lines + [[]] * (spare - len(key)) + key + reminder, width, height)

    def details(self, card: Card, odds: str, width: int, height: int) -> list[Line]:
        inner, guns = width - 2, list[Line]()
        for label, text in card.equipment:
            guns += wrap([Span(f"{label} ", "dim"), Span(text)], inner, 1)
        lines = troubles(card, odds, inner, advice=True) + tracks(card, card.marks, inner)
        return stacked(Page(card.title, guns), Page("Engine and repairs", lines), width, height)


SCREEN = WaaghScreen
