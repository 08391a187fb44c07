"""Several fields, filled in and then acted on together."""

from collections.abc import Callable, Sequence

from tracker.model.errors import Refusal
from tracker.ui.toolkit.menu import STEPS, stepped
from tracker.ui.toolkit.mode import Hints, Mode, ModeStack, Page, Shortcuts, shortcut_hints
from tracker.ui.toolkit.prompt import Editor
from tracker.ui.toolkit.text import Line, Span, Spot, cut, fit, quotation, restyled, width_of, window, with_target, wrap

LONGEST_LABEL = 30


class Field:
    """Text, or one of `options`. `check` refuses a bad value as the field is left.

    Its help is shown while it has the focus, or always if its label `needs_explaining`.
    """

    def __init__(
        self,
        label: str,
        value: str = "",
        help_: str = "",
        *,
        options: Sequence[str] = (),
        check: Callable[[str], object] | None = None,
        needs_explaining: bool = False,
        if_empty: Callable[[], str] = lambda: "–",
    ) -> None:
        self.needs_explaining, self._if_empty = needs_explaining, if_empty
        self.label, self.help, self.options, self.check = label, help_, options, check
        self.editor = Editor(value or next(iter(options), ""))

    @property
    def value(self) -> str:
        return self.editor.text.strip()

    def press(self, key: str) -> None:
        if not self.options:
            self.editor.press(key)
        elif step := {"left": -1, "right": 1, " ": 1}.get(key):
            self.editor.reset(self.options[(self.options.index(self.value) + step) % len(self.options)])
        elif len(key) == 1:
            self.editor.reset(
                next((option for option in self.options if option.lower().startswith(key.lower())), self.value)
            )

    def line(self, row: int, width: int, *, has_focus: bool) -> Line:
        if not self.options:
            at_rest = Span(self.value, "bold") if self.value else Span(self._if_empty(), "dim")
            return with_target(fit(self.editor.line(width) if has_focus else [at_rest], width), Spot(row))
        return [
            Span(f"[{option}]", "bold accent", Spot(row, at))
            if option == self.value
            else Span(f" {option} ", "dim", Spot(row, at))
            for at, option in enumerate(self.options)
        ]


class Form(Mode):
    takes_text = True

    def __init__(
        self,
        desk: ModeStack,
        title: str,
        fields: list[Field],
        button: str,
        submit: Callable[[], object],
        *,
        on_button: bool = False,
        stays: bool = False,
        shortcuts: Shortcuts | None = None,
        about: str = "",
    ) -> None:
        """A refusal from `submit` leaves the form as it was filled in. One that `stays` never closes itself."""
        super().__init__(desk)
        self._title, self._fields, self._buttons, self._submit = title, fields, (button, "Cancel"), submit
        self._at, self._shortcuts, self._stays = len(fields) if on_button else 0, shortcuts or {}, stays
        self._about = about

    @property
    def _field(self) -> Field | None:
        return self._fields[self._at] if self._at < len(self._fields) else None

    def press(self, key: str) -> None:
        field, is_on_cancel = self._field, key == "enter" and self._at > len(self._fields)
        if key in self._shortcuts:
            self._shortcuts[key][1]()
            self._at = len(self._fields)
        elif key in ("escape", "ctrl+c") or is_on_cancel or (key == "backspace" and not field):
            self.close()
        elif key == "enter" and not field:
            self._finish()
        elif key == "enter" or key in STEPS:
            if field and (field.value or key == "enter"):
                self._check(field)
            self._at = stepped(self._at, "tab" if key == "enter" else key, len(self._fields) + 2)
        elif field:
            field.press(key)
        elif len(key) == 1:
            raise Refusal("There is nothing to type here: Enter presses the button, and ↑ goes back to the fields.")

    def click(self, spot: Spot) -> None:
        """The field that is left is checked by the button, so that a bad value never holds the mouse."""
        self._at = spot.row
        if not (field := self._field):
            self.press("enter")
        elif spot.column is not None:
            field.editor.reset(field.options[spot.column])

    def _check(self, field: Field) -> None:
        field.editor.reset(field.value)
        if field.check:
            field.check(field.value)

    def _finish(self) -> None:
        for at, field in enumerate(self._fields):
            self._at = at
            self._check(field)
        self._at = len(self._fields)
        self._submit()
        if not self._stays:
            self.close()

    @property
    def typed(self) -> str:
        return self._field.value if self._field else ""

    def paste(self, text: str) -> None:
        if self._field and not self._field.options:
            self._field.editor.insert(text.strip())

    def page(self, width: int, height: int) -> Page:
        label_width, rows = min(max(len(field.label) for field in self._fields), LONGEST_LABEL) + 2, list[list[Line]]()
        for at, field in enumerate(self._fields):
            head = [
                Span(" > " if at == self._at else "   ", "key"),
                Span(cut(field.label, label_width), "title" if at == self._at else ""),
            ]
            value = field.line(at, width - width_of(head), has_focus=at == self._at)
            rows.append([with_target(head, Spot(at)) + value])
            if field.needs_explaining and field.help:
                rows[-1] += wrap([Span(f"     {field.help}", "dim")], width, 5)[:3]
        for at, button in enumerate(self._buttons, len(self._fields)):
            line = fit(
                [Span(" > " if at == self._at else "   ", "key"), Span(f"[ {button} ]", "bold")], len(button) + 8
            )
            rows.append([with_target(restyled(line, "chosen" if at == self._at else ""), Spot(at))])
        advice, focus = list[Line](), self._field
        if focus and not focus.needs_explaining:
            advice = [[], *wrap([Span(f"   {focus.help}", "dim")], width, 3)[:3]]
        lead = quotation(self._about, width, height // 3) or [[]]
        lines, keep = [*lead, *(line for row in rows for line in row)], len(lead) + sum(map(len, rows[: self._at]))
        return Page(
            self._title, [*(lines[at] for at in window(len(lines), keep, height - len(advice))), *advice], is_whole=True
        )

    def hints(self) -> Hints:
        field, shortcuts = self._field, shortcut_hints(self._shortcuts)
        choosing = [("←→", "choose")] if field and field.options else []
        enter = "next" if field else self._buttons[self._at - len(self._fields)].lower()
        return [("Enter", enter), *choosing, ("↑↓", "move"), *shortcuts, ("Esc", "cancel")]
