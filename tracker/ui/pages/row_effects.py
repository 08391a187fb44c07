"""The page on which a referee goes down a table or a deck, and says what each row does."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from attrs import evolve
from rich.cells import cell_len

from tracker.model.errors import Refusal
from tracker.model.text import clean, sentence_case
from tracker.reports.reference import effects_text
from tracker.rulebook.own_types import type_summary
from tracker.rulebook.suggestions import Suggestion, suggest
from tracker.rulebook.tables import Effect
from tracker.ui.entry.desk import Desk, DeskMode
from tracker.ui.pages.effect_questions import FIRE, Questions, has_idle_fire
from tracker.ui.pages.row_trial import Trial
from tracker.ui.pages.rules_draft import Listing, Result, RulesDraft
from tracker.ui.toolkit.hints import hint
from tracker.ui.toolkit.menu import Finder, Item, Menu, declined
from tracker.ui.toolkit.mode import Hints, Mode, Page
from tracker.ui.toolkit.reader import scroll_step
from tracker.ui.toolkit.text import Line, Span, Spot, clipped, cut, fit, flow, restyled, window, with_target, wrap

_IDLE_FIRE = "A fire rolls nothing in these rules yet: N gives it its roll each turn."
_LONGEST_LABEL = 18


def open_effects(desk: Desk, path: Path, then: Callable[[Path], object]) -> None:
    """`path` is a club's rules file. `then` follows once it is saved, changed or not, and not if the page is left."""
    desk.open(EffectsPage(desk, RulesDraft(path), then))


class EffectsPage(DeskMode):
    stays_in_view = acts_on_each_key = True

    def __init__(self, desk: Desk, draft: RulesDraft, then: Callable[[Path], object]) -> None:
        super().__init__(desk)
        self.draft, self._then = draft, then
        self._questions, self._spare_type = Questions(self), ""
        self._came_from: dict[Listing, Result] = {}
        """For a table that was made here, the row to go back to from its last."""
        results = [result for each in draft.listings if draft.is_own(each) for result in draft.results(each)]
        first = next((each for each in results if each.cell.pin), None) or draft.results(draft.listings[0])[0]
        self._go(first)
        self._effect_keys, self._other_keys = self._keys()

    def _keys(self) -> tuple[list[Item], list[Item]]:
        """Each has a word for the legend, and a longer account for the list of all keys."""
        ask = self._questions
        effects = [
            Item("h", "boxes", ask.boxes, "a number of them, or dice"),
            Item("p", "part", ask.part, "hits on a named part, such as a wing"),
            Item("e", "engine", ask.engine, "it stops"),
            Item("c", "crewman", ask.crewman, "killed, wounded or panicked"),
            Item("f", "fire", partial(self.add, Effect(add=FIRE))),
            Item("r", "roll", ask.roll, "on this table again, another, or a new one"),
            Item("d", "draw", ask.draw, "a card from a deck"),
            Item("m", "condition", ask.mark, "or a mark, or a new condition"),
            Item("z", "it ends", ask.ending, "the end of a condition, or one mark fewer"),
            Item("o", "counter", ask.counter, "uses some up"),
            Item("v", "height", ask.height, "a forced dive or climb"),
            Item("s", "speed", ask.speed, "a lasting loss"),
            Item("x", "lost", partial(self.add, Effect(add="lost")), "the aircraft is destroyed"),
            Item("n", "nothing", partial(self._set, (), pin=False), "no effects, and no pin"),
        ]
        others = [
            Item("i", "only if…", ask.qualify, "for whom, how long or how often; ←→ pick the effect"),
            Item("-", "take off", self._take_off, "one effect; ←→ pick it"),
            Item("k", "pin", self._toggle_pin, "the row's words stay on the aircraft until cleared; or unpin"),
            Item("w", "words", ask.words, "change them, and how many there are of a card"),
            Item("+", "card", ask.new_card, "add one to this deck"),
            Item("t", "try", self._choose_a_spare, "the row on a spare aircraft"),
            Item("N", "new condition", ask.condition, "with the roll that it has each turn"),
            Item("/", "tables", self._choose_a_listing, "go to another table or deck; Tab goes to the next"),
            Item("u", "undo", lambda: self._go(self.draft.undo())),
        ]
        return effects, others

    # Where the referee is

    @property
    def has_unsaved_work(self) -> bool:  # type: ignore[override]
        return self.draft.is_changed

    @property
    def _results(self) -> list[Result]:
        return self.draft.results(self._listing)

    @property
    def result(self) -> Result:
        return self._results[self._at]

    @property
    def effect(self) -> Effect:
        """The one that a key qualifies or takes off."""
        if not (effects := self.result.cell.do):
            taking = " Space takes the suggestion, to change it." if self._suggestion(self.result) else ""
            raise Refusal(f"This row has no effect yet.{taking}")
        return effects[self._picked]

    def _go(self, result: Result) -> None:
        self._listing = result.listing
        self._move_to([each.where for each in self._results].index(result.where))

    def _move_to(self, at: int) -> None:
        self._at = min(max(at, 0), len(self._results) - 1)
        self._picked = len(self.result.cell.do) - 1

    def show(self, name: str) -> None:
        """That row or card or, if it has gone, its neighbour."""
        self._move_to(next((at for at, each in enumerate(self._results) if each.name == name), self._at))

    def visit(self, listing: Listing) -> None:
        self._came_from[listing] = self.result
        self._go(self.draft.results(listing)[0])

    def _go_on(self) -> None:
        origin = self._came_from.get(self._listing)
        if self._at + 1 < len(self._results):
            self._move_to(self._at + 1)
        elif origin and origin.listing in self.draft.listings:
            self._go(self._came_from.pop(self._listing))
        elif not self.desk.message:
            others = ", and Tab goes to the next table" if self.draft.listings[1:] else ""
            self.desk.say(f"That was the last row. Ctrl+S saves{others}.")

    def _choose_a_listing(self) -> None:
        draft, items = self.draft, []
        for each in draft.listings:
            detail = _progress(results := draft.results(each)) + ("" if draft.is_own(each) else ", inherited")
            items.append(Item("", draft.book.table_title(each.name), partial(self._go, results[0]), detail))
        self.ask(Finder(self.desk, "Which table or deck?", items))

    # Keys

    def press(self, key: str) -> None:
        keys = [*self._effect_keys, *self._other_keys]
        if item := next((each for each in keys if each.key == {"delete": "-"}.get(key, key)), None):
            item.run()
        elif key in ("enter", "a", " "):
            self._accept(key)
        elif (step := scroll_step(key, 10, 10**6)) is not None:
            self._move_to(self._at + step)
        elif key in ("left", "right") and self.result.cell.do:
            self._picked = (self._picked + (1 if key == "right" else -1)) % len(self.result.cell.do)
        elif key in ("tab", "shift+tab"):
            listings = self.draft.listings
            at = listings.index(self._listing) + (1 if key == "tab" else -1)
            self._go(self.draft.results(listings[at % len(listings)])[0])
        elif key == "?":
            self.ask(Menu(self.desk, "What the row does", keys))
        elif key == "ctrl+s":
            self._save()
        elif key in ("escape", "ctrl+c"):
            self._ask_to_leave()
        elif len(key) == 1:
            raise Refusal(f"'{key}' does nothing here. ? lists the keys.")

    def click(self, spot: Spot) -> None:
        self._move_to(spot.row)
        if spot.column is not None:
            self._picked = spot.column

    def ask(self, mode: Mode) -> None:
        """Ctrl+C then closes the question, where it would have quit."""
        mode.has_unsaved_work = self.has_unsaved_work
        self.desk.open(mode)

    # Changing the row

    def _suggestion(self, result: Result) -> Suggestion | None:
        """Only for a row that is pinned and no more."""
        is_open = result.cell.pin and not result.cell.do
        return suggest(result.cell.text, self.draft.book, result.listing.table) if is_open else None

    def _accept(self, key: str) -> None:
        """Enter keeps the pin if some of the words are not covered. Space stays on the row, to change it."""
        if found := self._suggestion(self.result):
            self._set(found.effects, pin=key == "enter" and bool(found.unread))
        elif key != "enter":
            raise Refusal("There is no suggestion for this row. Enter goes on to the next.")
        if key != " ":
            self._go_on()

    def _set(self, effects: tuple[Effect, ...], *, pin: bool, picked: int | None = None) -> None:
        result = self.result
        # An empty cell may stay so only while it does nothing.
        text = result.cell.text or sentence_case(effects_text(self.draft.book, effects))
        with self.draft.change(result):
            self.draft.set_cell(result, evolve(result.cell, text=text, do=effects, pin=pin))
        self._picked = len(effects) - 1 if picked is None else picked
        if has_idle_fire(self.draft.book, set(effects) - set(result.cell.do)):
            self.desk.say(_IDLE_FIRE, "warn")

    def add(self, effect: Effect) -> None:
        """A row's first effect takes the place of its pin."""
        cell = self.result.cell
        self._set((*cell.do, effect), pin=cell.pin and bool(cell.do))

    def replace(self, effect: Effect) -> None:
        cell, at = self.result.cell, self._picked
        self._set((*cell.do[:at], effect, *cell.do[at + 1 :]), pin=cell.pin, picked=at)

    def _take_off(self) -> None:
        """Without its last effect a row is pinned again, so that it is not forgotten."""
        cell, effect = self.result.cell, self.effect
        left = tuple(each for each in cell.do if each is not effect)
        self._set(left, pin=cell.pin or not left)

    def _toggle_pin(self) -> None:
        cell = self.result.cell
        if not cell.text:
            raise Refusal("This cell has no words to pin.")
        self._set(cell.do, pin=not cell.pin, picked=self._picked)

    def _choose_a_spare(self) -> None:
        def begin(name: str) -> None:
            self._spare_type, trial = name, Trial(self.desk, self.draft.book, self.result, name)
            self.ask(trial)
            trial.begin()

        own = self.draft.own_types
        types = sorted(
            self.draft.book.aircraft.items(), key=lambda each: (each[0] != self._spare_type, each[0] not in own)
        )
        items = [Item("", sheet.label or name, partial(begin, name), type_summary(sheet)) for name, sheet in types]
        self.ask(Finder(self.desk, "Try the row on which type?", items))

    # Leaving

    def _save(self) -> None:
        if faulty := self.draft.first_faulty:
            self._go(faulty)
            raise Refusal("Not saved yet: mend the row marked ✗, or undo with u.")
        book = self.draft.book
        if not has_idle_fire(book, book.all_effects()):
            self._write()
            return
        items = [
            Item("N", "Give the fire its roll", self._questions.condition),
            Item("s", "Save as it is", self._write, "a fire is then only marked, until you put it out"),
        ]
        self.ask(Menu(self.desk, "A row starts a fire, and a fire rolls nothing yet.", items))

    def _write(self) -> None:
        draft, warnings = self.draft, list[str]()
        path = draft.save(warnings.append)
        self.close()
        told = [f"Saved as {path}." if draft.is_changed else f"Nothing was changed in {path}.", *warnings]
        if draft.is_changed:
            told.append("New games will use it: a game under way keeps its own copy of the rules.")
        self._then(path)
        self.desk.say(clean(" ".join(told)), "warn" if warnings else "good")

    def _ask_to_leave(self) -> None:
        if not self.has_unsaved_work:
            self.close()
            return
        items = [
            declined(self.desk),
            Item("s", "Save first", self._save),
            Item("y", "Yes, lose the changes", self.close),
        ]
        self.desk.open(Menu(self.desk, "Leave without saving?", items))

    # Drawing

    def page(self, width: int, height: int) -> Page:
        results, keys = self._results, (self._effect_keys, self._other_keys)
        legend = [
            [Span(" "), *line]
            for items in keys
            for line in flow((hint(each.key, each.label) for each in items), width - 1)
        ]
        # The list keeps its height from row to row, so that the eye can stay in one place.
        room = max(min(len(results), (height - len(legend)) * 3 // 5 - 2), 1)
        label_width = min(max(cell_len(each.label) for each in results), _LONGEST_LABEL)
        lines = [self._row_line(results[at], label_width, width, at) for at in window(len(results), self._at, room)]
        lines.append([Span("─" * width, "border")])
        spare = height - len(lines) - len(legend)
        lines += [*self._details(width, spare), *[[]] * spare][:spare]
        title = f"{clean(self.draft.path.name)}: {self.draft.book.table_title(self._listing.name)}"
        foot = f"{self._at + 1} of {len(results)} · {_progress(results)}" + " · not saved" * self.has_unsaved_work
        return Page(title, lines + legend, foot, is_whole=True)

    def _does(self, effects: Sequence[Effect]) -> str:
        """A call to a game's own procedure may have no words."""
        return effects_text(self.draft.book, effects) or ("the game's own rule" if effects else "nothing")

    def _row_line(self, result: Result, label_width: int, width: int, at: int) -> Line:
        cell = result.cell
        if self.draft.fault_at(result):
            verdict = Span(f"✗ {self._does(cell.do)}", "bad")
        elif found := self._suggestion(result):
            verdict = Span(f"? {self._does(found.effects)}?", "accent italic")
        elif cell.pin:
            verdict = Span(f"! pinned; {self._does(cell.do)}" if cell.do else "! pinned", "warn")
        else:
            verdict = Span(f"✓ {self._does(cell.do)}", "good" if cell.do else "dim")
        label = Span(f"{'>' if at == self._at else ' '}{cut(result.label, label_width)} ", "key")
        line = fit([label, Span(cut(cell.text, (width - label_width) // 2) + " "), verdict], width)
        return with_target(restyled(line, "chosen") if at == self._at else line, Spot(at))

    def _details(self, width: int, room: int) -> list[Line]:
        """The row's words give way to what is said of them."""
        result, book = self.result, self.draft.book
        cell, told = result.cell, list[Line]()
        if found := self._suggestion(result):
            told.append([Span(" Suggested: ", "title"), Span(self._does(found.effects), "bold")])
            if found.unread:
                unread = [Span(" Not covered: ", "warn bold"), Span(" · ".join(found.unread), "warn")]
                told += clipped(wrap(unread, width, 3), width, max(room // 4, 1))
        else:
            said = [
                [Span(self._does([each]), "chosen" if at == self._picked else "bold", Spot(self._at, at))]
                for at, each in enumerate(cell.do)
            ]
            said += [[Span("pinned for you to apply", "warn")]] * cell.pin
            label = [Span(" Does:", "title")]
            told += flow([label + [Span(" ")] + (said or [[Span("nothing")]])[0], *said[1:]], width, "; ", room=3)
        if fault := self.draft.fault_at(result):
            told += wrap([Span(f" ✗ {fault}", "bad")], width, 3)
        elif has_idle_fire(book, cell.do):
            told += wrap([Span(f" {_IDLE_FIRE}", "warn")], width, 1)
        words = [Span(f" {result.label} ", "key"), Span(cell.text), Span(cell.ruling and f" ({cell.ruling})", "dim")]
        return clipped(wrap(words, width, 1), width, max(room - len(told), 1)) + told

    def hints(self) -> Hints:
        found, accepting = self._suggestion(self.result), [("Enter", "next row")]
        if found:
            whole = [("Enter", "accept, keep pin"), ("a", "accept, no pin")] if found.unread else [("Enter", "accept")]
            accepting = [*whole, ("Space", "amend")]
        return [*accepting, ("Ctrl+S", "save"), ("↑↓", "skip" if found else "move"), ("?", "keys"), ("Esc", "leave")]


def _progress(results: list[Result]) -> str:
    pinned = sum(each.cell.pin for each in results)
    return f"{pinned} pinned" if pinned else "all applied"
