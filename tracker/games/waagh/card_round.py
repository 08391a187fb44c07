"""Passing the laptop round for everyone's secret card."""

from tracker.games.waagh.actions.card import WHEN, NoteCard
from tracker.games.waagh.planes import GROUND, level, rules_of
from tracker.games.waagh.secret_cards import holds_a_card
from tracker.model.errors import Refusal
from tracker.model.text import listing
from tracker.ui.entry.desk import Desk, DeskMode
from tracker.ui.entry.dice_prompt import perform
from tracker.ui.toolkit.mode import Hints, Page
from tracker.ui.toolkit.text import Line, Span, restyled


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
            lines.append(restyled(line, "chosen") if card == self._card else line)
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
