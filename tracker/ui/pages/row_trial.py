"""Trying a row on a spare aircraft. The real engine applies it to a state that no game file ever holds."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from random import SystemRandom

from tracker.engine.actions.roster import join_from_roster
from tracker.engine.combat import effects
from tracker.engine.needs import Given, Need, Remembered, app_roll
from tracker.engine.play import Cause, Play
from tracker.engine.resolve import attempt
from tracker.engine.rules import choose_switches, rules_class
from tracker.engine.turn import run_one_turn_of
from tracker.model.errors import Refusal
from tracker.model.log import Answer, Entry
from tracker.model.state import State
from tracker.rulebook.games import part_of
from tracker.rulebook.scenario import RosterRow
from tracker.rulebook.schema import Rulebook
from tracker.ui.pages.rules_draft import Result
from tracker.ui.panes.log import entry_lines
from tracker.ui.toolkit.mode import Hints, Mode, ModeStack, Page
from tracker.ui.toolkit.prompt import Prompt
from tracker.ui.toolkit.reader import scroll_step
from tracker.ui.toolkit.text import Line, Span, fit, frame
from tracker.views.card import Card

_SPARE, _ATTACKER, _BYSTANDER = 1, 2, 3


class Trial(Mode):
    stays_in_view = acts_on_each_key = True

    def __init__(self, desk: ModeStack, book: Rulebook, result: Result, type_name: str) -> None:
        super().__init__(desk)
        self._rules = rules_class(book)(book, choose_switches(book, {}))
        self._result, self._type = result, type_name
        self._state, self._log, self._scrolled = State(), list[Entry](), 0

    def begin(self) -> None:
        """With a fresh aircraft."""
        self._state, self._log = State(turn=1), []
        self._run(self._join)
        self._log = []
        self._try_the_row()

    def _try_the_row(self) -> None:
        """A card is drawn as at the table, where a player names the one that came up."""
        source, name = self._result.listing, self._result.name
        self._run(self._apply, [] if source.table else [Answer(_SPARE, f"{source.name} card", 0, name, False)])

    def _join(self, play: Play) -> None:
        sheet = self._rules.book.aircraft[self._type]
        for number in (_SPARE, _ATTACKER, _BYSTANDER):
            join_from_roster(play, RosterRow("", number, self._type), sheet)

    def _apply(self, play: Play) -> None:
        result, cause = self._result, Cause(_ATTACKER, gunfire=True)
        if table := result.listing.table:
            play.say(_SPARE, f"is given {result.label}: {_opening(result.cell.text or 'no effect')}")
            total = self._rules.book.tables[table].bands[result.name].lowest
            effects.apply_row(play, table, total, _SPARE, cause, column=result.column)
        else:
            play.update(drawn={})
            effects.draw(play, result.listing.name, _SPARE, cause)

    def _pass_a_turn(self, play: Play) -> None:
        turn = play.state.turn + 1
        play.say(None, f"Turn {turn}", kind="turn")
        run_one_turn_of(play, _SPARE, list(self._rules.book.conditions))
        play.update(turn=turn)

    def _run(self, step: Callable[[Play], None], answers: Sequence[Answer] = ()) -> None:
        supplier = Remembered(answers, partial(app_roll, random=SystemRandom()))
        done = attempt(self._rules, self._state, step, supplier)
        if done.need:
            self._ask(done.need, lambda answer: self._run(step, [*done.answers, answer]))
        else:
            self._state, self._scrolled = done.state, 0
            # The referee's whole view.
            self._log += [each._replace(text=each.secret_text) if each.secret else each for each in done.entries]

    def _ask(self, need: Need, then: Callable[[Answer], None]) -> None:
        def accept(text: str) -> None:
            then(need.answered(Given(text)))

        prompt = Prompt(self.desk, need.label, accept, advice=[(need.wanted, "")], is_prose=True)
        prompt.has_unsaved_work = self.has_unsaved_work
        self.desk.open(prompt)

    def press(self, key: str) -> None:
        if (step := scroll_step(key, 10, 10**6)) is not None:
            self._scrolled = max(self._scrolled - step, 0)
        elif key in ("escape", "backspace", "enter", "ctrl+c"):
            self.close()
        elif key == "t":
            self.begin()
        elif key == "a":
            if "lost" in self._state.aircraft[_SPARE].conditions:
                raise Refusal("The spare aircraft is lost, and takes no more hits. t tries a fresh one.")
            self._try_the_row()
        elif key == "n":
            self._run(self._pass_a_turn)
        elif len(key) == 1:
            raise Refusal(f"'{key}' does nothing in a trial. Enter goes back to the table.")

    def page(self, width: int, height: int) -> Page:
        sheet_width = min(36 + (width - 78) // 4, 56)
        room = width - sheet_width
        log = [line for entry in self._log for line in entry_lines(entry, room - 1, Span(" "))]
        self._scrolled = min(self._scrolled, max(len(log) - height, 0))
        shown: list[Line] = log[: len(log) - self._scrolled][-height:]
        card = Card(self._rules, self._state, self._state.aircraft[_SPARE])
        sheet = part_of(self._rules.book.procedure, "screen")().details(card, "", sheet_width, height)
        # Its foot names keys that only a game has.
        sheet[-1:] = frame("", [], sheet_width, 2)[-1:]
        lines = [fit(shown[at] if at < len(shown) else [], room) + line for at, line in enumerate(sheet)]
        foot = f"{_ATTACKER} is the attacker, and {_BYSTANDER} is near by"
        return Page(f"A trial on a spare {card.label}: nothing is kept", lines, foot, is_whole=True)

    def hints(self) -> Hints:
        return [("a", "the row again"), ("n", "next turn"), ("t", "a fresh aircraft"), ("Enter", "back")]


def _opening(text: str) -> str:
    """A long row would push what it did out of view."""
    return textwrap.shorten(text, 80, placeholder="…")
