"""Adding aircraft, and the form for a type's figures and guns."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from tracker.engine.grammar import Words
from tracker.games.hex import gun_figures
from tracker.games.hex.sheets import FIGURES, NewType, SetSheet, figure_text, read_figures, type_key
from tracker.model.errors import Refusal
from tracker.model.sheet import Gun, Sheet
from tracker.rulebook.schema import fitted_guns
from tracker.ui.entry import aircraft as roster_keys
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import enter, perform
from tracker.ui.toolkit.form import Field, Form
from tracker.ui.toolkit.menu import Finder, Item
from tracker.ui.toolkit.prompt import Prompt

_ADVICE = {
    "crew-boxes": "The boxes of each man, and so the die for a wound.",
    "crew": "The seats in die order, with commas between. The pilot and copilot fly it.",
}
_OF_A_GUN = f"Its dice, and if need be its seat and its reach in hexes: {gun_figures.EXAMPLE}."


class _FigureFields:
    """The fields of a sheet, with one for each gun and one for a gun more."""

    def __init__(self, sheet: Sheet, guns: Mapping[str, Gun]) -> None:
        names = [name for name in FIGURES if not name.startswith("gun")]
        self._was = {name: figure_text(getattr(sheet, name.replace("-", "_"))) for name in names}
        self._had = gun_figures.guns_text(guns)
        self._plain = {
            name: Field(
                name.replace("-", " ").capitalize(),
                text,
                _ADVICE.get(name, ""),
                options=tuple(dict.fromkeys(("fighter", "bomber", text))) if name == "role" else (),
            )
            for name, text in self._was.items()
        }
        advice = f"{_OF_A_GUN} Type none to take it out."
        self._guns = {
            name: Field(f"Gun: {name}", " ".join(gun_figures.gun_words(name, gun)), advice)
            for name, gun in guns.items()
        }
        self._more = Field("More guns", help_=f"A name and then the same: rear {gun_figures.EXAMPLE}, and so on.")

    @property
    def fields(self) -> list[Field]:
        return [*self._plain.values(), *self._guns.values(), self._more]

    def changed(self) -> dict[str, Any]:
        typed = {name: ",".join(field.value.replace(",", " ").split()) or "none" for name, field in self._plain.items()}
        listed = [f"{name} {text}" for name, text in typed.items() if text != self._was[name]]
        figures = read_figures(Words(" ".join(listed), SetSheet.usage)) if listed else {}
        guns: dict[str, Gun] = {}
        kept = [f"{name} {field.value}" for name, field in self._guns.items() if field.value not in ("", "none")]
        for text in filter(str.strip, [*(each.replace(",", " ") for each in kept), *self._more.value.split(",")]):
            words = Words(text, f"rear {gun_figures.EXAMPLE}")
            if (name := words.word("")) in guns:
                raise Refusal(f"It has a {name} gun already: change that, or give this one another name.")
            guns[name] = gun_figures.read_gun(name, words)
        if gun_figures.guns_text(guns) != self._had:
            figures["guns"] = guns
        return figures


def _open(desk: Desk, title: str, fields: list[Field], act: Callable[[], str], **options: Any) -> None:
    """`act` says whose figures they are."""
    keeps = Field("Keep for later games", options=("yes", "no"))

    def submit() -> None:
        subject = act()
        if keeps.value == "yes":
            enter(desk, f"keep {subject}")

    desk.open(Form(desk, title, [*fields, keeps], "Use these", submit, **options))


def edit(desk: Desk) -> None:
    aircraft = desk.aircraft
    figures = _FigureFields(aircraft.sheet, desk.game.rules.guns_of(aircraft))
    scope = Field("For", options=(f"every {aircraft.label}", f"only {aircraft.number}"))

    def act() -> str:
        subject = aircraft.type if scope.value.startswith("every") else str(aircraft.number)
        perform(desk, SetSheet(subject, figures.changed() or {"boxes": aircraft.sheet.boxes}))
        return subject

    _open(desk, f"Your own figures: {aircraft.title}", [scope, *figures.fields], act)


def add_aircraft(desk: Desk) -> None:
    def new_type(label: str) -> Item:
        return Item("", f"New type: {label}", partial(_choose_likeness, desk, label), "made from a similar one")

    roster_keys.choose_type(desk, _summary, _ask_numbers, new_type)


def _summary(sheet: Sheet) -> str:
    figures = f"{sheet.role}, {sheet.boxes} boxes, speed {sheet.speed}"
    if sheet.is_ground:
        figures = f"ground stand, {sheet.boxes} boxes"
    return f"{figures} (stand-in figures)" if sheet.stand_in else figures


def _ask_numbers(desk: Desk, type_name: str) -> None:
    free, label = roster_keys.free_stand(desk), desk.game.rules.sheet_of(desk.state, type_name).label or type_name
    advice = [(f"{free}-{free + 3}", "adds four"), (f"{free} Name", "names it")]
    add = partial(roster_keys.add, desk, type_name)
    desk.open(Prompt(desk, f"Stand numbers for the {label}", add, text=str(free), advice=advice, is_prose=True))


def _choose_likeness(desk: Desk, label: str) -> None:
    type_key(desk.game.rules, desk.state, label)
    label = label.title() if label.islower() else label
    items = [
        Item("", sheet.label or name, partial(_new_type, desk, label, name), _summary(sheet))
        for name, sheet in desk.game.rules.types(desk.state).items()
    ]
    desk.open(Finder(desk, f"There is no {label} yet. Which type is most like it?", items))


def _new_type(desk: Desk, label: str, like: str) -> None:
    rules = desk.game.rules
    sheet, name = rules.sheet_of(desk.state, like), Field("Name", label)
    figures = _FigureFields(sheet, fitted_guns(sheet, rules.book.aircraft.get(like, sheet)))

    def act() -> str:
        key = type_key(rules, desk.state, name.value)
        perform(desk, NewType(name.value, like, figures.changed() or None))
        _ask_numbers(desk, key)
        return key

    _open(desk, f"A new type, from the {sheet.label or like}", [name, *figures.fields], act, on_button=True)
