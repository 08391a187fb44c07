"""The referee's own aircraft figures, kept from game to game."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from attrs import define, evolve, field

from tracker.engine.grammar import Words
from tracker.engine.rules import Rules
from tracker.files.disk import make_folder, read_bytes, write_whole
from tracker.files.paths import config_folder
from tracker.model.errors import Refusal
from tracker.model.limits import SHEET_RANGES
from tracker.model.state import Gun, Sheet, State
from tracker.model.structure import fields_of, strictly, unstructure
from tracker.model.text import quoted, whole_number
from tracker.rulebook import library
from tracker.rulebook.checks import own_gun_faults
from tracker.rulebook.schema import fitted_guns

Figures = dict[str, Any]
"""What differs from a rulebook's sheet: a field by its name, or one gun as `guns.NAME`, None if it is taken out."""
_FIELDS = ("role", "boxes", "speed", "engines", "crew", "crew_boxes")
_GUN = "guns."
_FORMAT = 3


@define
class Kept:
    """The file sheets.json."""

    figures: dict[str, Figures] = field(factory=dict)
    """By type, or by `stand_key` for one aircraft."""
    types: dict[str, Sheet] = field(factory=dict)
    """Those of the referee's own making, whole."""

    @classmethod
    def load(cls) -> "Kept":
        if not _path().exists():
            return cls()
        try:
            saved = json.loads(read_bytes(_path()))
            if not isinstance(saved, dict) or not isinstance(saved.get("format"), int):
                kept = cls._from_whole_sheets(strictly(dict[str, Sheet], saved))
            elif saved.pop("format") > _FORMAT:
                raise Refusal(f"{_path()} was written by a newer Hitbox. Upgrade it.")
            else:
                kept = strictly(cls, saved)
                kept.figures = {key: _read_figures(figures) for key, figures in kept.figures.items()}
            for key, sheet in kept.types.items():
                _check(key, every_figure(sheet))
            for key, figures in kept.figures.items():
                _check(key, figures)
        except (ValueError, RecursionError) as error:
            raise Refusal(f"Your kept figures in {_path()} cannot be read, so mend or delete it: {error}") from None
        return kept

    @classmethod
    def _from_whole_sheets(cls, sheets: dict[str, Sheet]) -> "Kept":
        """Formats 1 and 2 kept every figure. The referee changed those that differ from the stand-ins."""
        shipped = library.shared("aircraft", Sheet)
        kept = cls(types={key: sheet for key, sheet in sheets.items() if " " not in key and key not in shipped})
        for key in (key for key in sheets if key not in kept.types):
            stock = (shipped | kept.types).get(key.partition(" ")[0])
            kept.figures[key] = differences(stock, sheets[key]) if stock else every_figure(sheets[key])
        return kept

    def save(self) -> None:
        make_folder(_path().parent)
        write_whole(_path(), json.dumps({"format": _FORMAT, **unstructure(self)}, indent=2).encode(), overwrite=True)


def keep(rules: Rules, state: State, words: Words) -> str:
    """Keep or forget the figures of the stand or type that the words name, and say what later games will do."""
    if whole_number(words.peek()) is not None:
        aircraft = words.aircraft(state)
        key, type_name, sheet = stand_key(aircraft.number, aircraft.type), aircraft.type, aircraft.sheet
    else:
        key = type_name = words.name("type", rules.types(state))
        sheet = rules.sheet_of(state, key)
    forgets = words.take("forget")
    words.end()
    kept, stock = Kept.load(), rules.book.aircraft.get(type_name)
    kept.figures.pop(key, None)
    kept.types.pop(key, None)
    if key == type_name and not stock:
        kept.types |= {} if forgets else {key: sheet}
        said = f"Later games will {'not ' if forgets else ''}know the {key}"
    elif forgets or (sheet.stand_in and key == type_name):
        said = f"Later games start {key} with {'the stand-in' if key == type_name else 'the usual'} figures"
    else:
        kept.figures[key] = differences(stock or rules.sheet_of(state, type_name), sheet)
        said = f"Later games start {key} with {in_words(kept.figures[key]) or 'the usual figures'}"
        said += ", unless their rules file says otherwise"
    kept.save()
    return said


def _path() -> Path:
    return config_folder() / "sheets.json"


def stand_key(number: int, type_name: str) -> str:
    return f"{type_name} {number}"


def _read_figures(saved: Figures) -> Figures:
    if unknown := [name for name in saved if name not in _FIELDS and not name.startswith(_GUN)]:
        raise ValueError(f"there is no figure {quoted(unknown[0])}.")
    kinds = {name: fields_of(Sheet)[name].type for name in _FIELDS}
    return {name: strictly(kinds.get(name, Gun | None), value) for name, value in saved.items()}


def _check(key: str, figures: Figures) -> None:
    for name, value in figures.items():
        if name in SHEET_RANGES and not SHEET_RANGES[name][0] <= value <= SHEET_RANGES[name][1]:
            raise ValueError("{}.{} must be from {} to {}.".format(key, name, *SHEET_RANGES[name]))
        for fault in own_gun_faults((), name.removeprefix(_GUN), value) if isinstance(value, Gun) else ():
            raise ValueError(f"{key}, gun {name.removeprefix(_GUN)}: {fault.problem}")


def every_figure(sheet: Sheet, stock: Sheet | None = None) -> Figures:
    guns = {_GUN + name: gun for name, gun in fitted_guns(sheet, stock or sheet).items()}
    return {name: getattr(sheet, name) for name in _FIELDS} | guns


def differences(stock: Sheet, sheet: Sheet) -> Figures:
    """A gun that went with its seat is no difference of its own."""
    was = every_figure(changed(stock, {"crew": sheet.crew})) | {"crew": stock.crew}
    now = every_figure(sheet, stock)
    return {name: now.get(name) for name in was | now if was.get(name) != now.get(name)}


def changed(stock: Sheet, figures: Figures) -> Sheet:
    sheet = evolve(stock, stand_in=False, **{name: figures[name] for name in _FIELDS if name in figures})
    own = {name.removeprefix(_GUN): gun for name, gun in figures.items() if name.startswith(_GUN)}
    if not own and sheet.crew == stock.crew:
        return sheet
    manned = {name: gun for name, gun in fitted_guns(stock, stock).items() if gun.seat in ("", *sheet.crew)}
    return evolve(sheet, guns={name: gun for name, gun in (manned | own).items() if gun}, gunners=())


def stated_figures(entry: dict[str, Any], figures: Figures) -> Collection[str]:
    """Of those figures, the ones that a type's entry in a club's rules file gives itself, unless as stand-ins."""
    guns = entry.get("guns", {})
    states_every_gun = guns is False or "gunners" in entry

    def is_stated(name: str) -> bool:
        return (states_every_gun or name.removeprefix(_GUN) in guns) if name.startswith(_GUN) else name in entry

    return [] if entry.get("stand_in") else list(filter(is_stated, figures))


def in_words(figures: Figures) -> str:
    """Like "speed 6, no tail gun"."""

    def said(name: str, value: Any) -> str:
        if name.startswith(_GUN):
            gun = f"{name.removeprefix(_GUN)} gun"
            return f"{gun} {value.dice}".rstrip() if value else f"no {gun}"
        return f"a crew of {len(value)}" if name == "crew" else f"{name.replace('_', ' ')} {value}"

    return ", ".join(said(name, value) for name, value in figures.items())
