"""The full log: scroll, search, filter, and pick an action to correct."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.model.errors import Refusal
from tracker.model.log import Entry, Logged
from tracker.model.text import quoted, whole_number
from tracker.reports.log import Selection, chosen_log
from tracker.ui.entry.desk import Desk, DeskMode
from tracker.ui.entry.dice_prompt import enter
from tracker.ui.panes.log import entry_lines
from tracker.ui.toolkit.mode import DIGITS, Hints, Page
from tracker.ui.toolkit.prompt import Prompt
from tracker.ui.toolkit.reader import scroll_step
from tracker.ui.toolkit.text import Line, Span, Spot, fit, restyled, with_target
from tracker.views.log_lines import entry_text, rolled_by, with_turns


class LogLine(NamedTuple):
    action: Logged
    turn: int
    entry: Entry


def open_log(desk: Desk) -> None:
    desk.open(Logbook(desk))


def _number(text: str) -> int | None:
    if text and whole_number(text) is None:
        raise Refusal(f"{quoted(text)} is not a number.")
    return whole_number(text)


class Logbook(DeskMode):
    is_only_a_view = stays_in_view = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._selection, self._search, self._height = Selection(), "", 19
        self._turn: int | None = None
        self._filter(self._selection, None, "")

    def _filter(self, selection: Selection, turn: int | None, search: str) -> None:
        wanted, log = search.casefold(), chosen_log(self.desk.view, selection)
        found = (
            each for each in log if not wanted or any(wanted in entry_text(entry).casefold() for entry in each.entries)
        )
        self._rows = [
            LogLine(each, at, entry) for each in found for at, entry in with_turns(each) if turn in (None, at)
        ]
        self._selection, self._turn, self._search = selection, turn, search
        self._at = self._last_shown = len(self._rows) - 1

    @property
    def chosen(self) -> Logged | None:
        return self._rows[self._at].action if self._rows else None

    @property
    def is_narrowed(self) -> bool:
        return (self._selection, self._turn, self._search) != (Selection(), None, "")

    def _ask(self, label: str, accept: Callable[[str], None], *, is_prose: bool = False) -> None:
        self.desk.open(Prompt(self.desk, label, accept, advice=[("empty", "shows all")], is_prose=is_prose))

    def press(self, key: str) -> None:
        selection, turn, search = self._selection, self._turn, self._search
        if (step := scroll_step(key, self._height - 1, len(self._rows))) is not None:
            self._at = min(max(self._at + step, 0), len(self._rows) - 1)
        elif key in ("escape", "backspace", "q", "l"):
            self.close()
        elif key == "/":
            self._ask("Search for", lambda text: self._filter(selection, turn, text), is_prose=True)
        elif key == "a":
            self._ask(
                "Only aircraft", lambda text: self._filter(selection._replace(aircraft=_number(text)), turn, search)
            )
        elif key == "t":
            self._ask("Only turn", lambda text: self._filter(selection, _number(text), search))
        elif key == "u":
            self._filter(selection._replace(undone=not selection.undone), turn, search)
        elif key in ("c", "enter", "d", "x") and self.chosen:
            self._correct(self.chosen, key)
        elif key in DIGITS:
            raise Refusal("The log is open: q goes back to the game, and a narrows it to one aircraft.")

    def click(self, spot: Spot) -> None:
        self._at = spot.row

    def _correct(self, action: Logged, key: str) -> None:
        if action.undone:
            raise Refusal("That action was undone, so there is nothing to correct.")

        def run(command: str) -> None:
            enter(self.desk, command)
            self.close()

        if key == "x":
            run(f"strike {action.id}")
            return
        answers = self.desk.view.answers_of(action)
        if self.desk.view.command_of(action) is None or (key == "d" and answers is None):
            raise Refusal("That action holds a secret. To correct it, first show the secrets with Z.")
        text, advice = action.command, [("←→", "edit; its dice stay unless you add 'with …'")]
        if key == "d":
            if not answers:
                raise Refusal("That action rolled no dice.")
            text, advice = f"{text} with {' '.join(answers)}", [("←→", "edit")]
        label = f"#{action.id} should have been"

        def amend(typed: str) -> None:
            run(f"amend {action.id} {typed}")

        self.desk.open(Prompt(self.desk, label, amend, text=text, advice=advice, is_prose=True, edits=True))

    def _lines(self, at: int, width: int) -> list[Line]:
        action, turn, entry = self._rows[at]
        is_first = not at or self._rows[at - 1].action is not action
        label = f"#{action.id} T{turn} {action.at[11:16]}" if is_first else ""
        margin = [
            Span(">" if at == self._at else " ", "key"),
            Span(f"{label:<15} ", "dim"),
            Span("undone: " if action.undone else "", "bad"),
        ]
        lines = entry_lines(entry, width, *margin, author=action.author if is_first else "")
        style = "chosen" if action is self._rows[self._at].action else "dim" if action.undone else ""
        return [with_target(restyled(fit(line, width), style), Spot(at)) for line in lines]

    def page(self, width: int, height: int) -> Page:
        self._height, lines = height, list[Line]()
        self._last_shown = max(min(self._last_shown, self._at + height - 1), self._at, min(height, len(self._rows)) - 1)
        while self._rows:
            at, lines = self._last_shown, []
            while at >= 0 and len(lines) + len(above := self._lines(at, width)) <= height:
                lines[:0], at = above, at - 1
            if at < self._at or self._last_shown == self._at:
                lines = lines or self._lines(self._at, width)
                break
            self._last_shown -= 1
        narrowing = {
            "aircraft": self._selection.aircraft,
            "turn": self._turn,
            "with": self._search and quoted(self._search),
        }
        parts = ["Full log", *(f"{name} {value}" for name, value in narrowing.items() if value not in (None, ""))]
        if self._selection.undone:
            parts.append("undone too")
        title = " · ".join(parts)
        return Page(title, lines or [[Span(" Nothing.", "dim")]], f"{self._at + 1} of {len(self._rows)}", is_whole=True)

    def prompt(self, width: int) -> Line:
        if not self._rows:
            return []
        action, _, entry = self._rows[self._at]
        return [
            Span(f" #{action.id} {action.command}", "bold"),
            Span(f"  rolled by: {rolled_by(entry)}" if entry.faces else "", "dim"),
        ]

    def hints(self) -> Hints:
        filters = [("/", "search"), ("a", "aircraft"), ("t", "turn")]
        return [("c", "correct it"), ("d", "its dice"), ("x", "strike"), *filters, ("u", "undone"), ("Esc", "back")]
