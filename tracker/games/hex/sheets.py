"""Replacing the stand-in figures with the referee's own."""

import re
from typing import Annotated, Any

from attrs import evolve, frozen

from tracker.engine import conditions
from tracker.engine.command import Command, by_word
from tracker.engine.grammar import After, Argument, Word, Words, match_name
from tracker.engine.play import Play
from tracker.engine.rules import Rules
from tracker.games.hex.gun_figures import guns_text, read_guns, require_sound
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.sheet import Sheet
from tracker.model.state import Aircraft, Crewman, State
from tracker.model.text import counted, quoted, squashed, whole_number
from tracker.rulebook.checks import SHEET_RANGES
from tracker.rulebook.schema import ROLES, Rulebook, fitted_guns

FIGURES = ("boxes", "speed", "engines", "crew-boxes", "role", "crew", "guns", "gunners")
_LONGEST_TYPE = 24


class _Figures(Argument):
    def read(self, words: Words) -> dict[str, Any]:
        return read_figures(words)

    def write(self, value: Any) -> str:
        return " ".join(f"{name.replace('_', '-')} {figure_text(figure)}" for name, figure in value.items())


@frozen
class SetSheet(Command):
    usage = "sheet 25|TYPE FIGURE VALUE..."
    summary = f"Your own figures for an aircraft or a type: {', '.join(FIGURES)}"
    is_bookkeeping = True
    subject: Annotated[str, Word("a stand number or a type")]
    figures: Annotated[dict[str, Any], _Figures()]

    def run(self, play: Play) -> None:
        _set_figures(play, whole_number(self.subject), self.subject, self.figures)


@frozen
class NewType(Command):
    usage = "type NAME like TYPE [FIGURE VALUE...]"
    summary = "A new type of aircraft, made from a similar one"
    is_bookkeeping = True
    label: Annotated[str, Word("the new type's name")]
    like: Annotated[str, After("like", Word("the similar type"))]
    figures: Annotated[dict[str, Any] | None, _Figures()] = None

    def run(self, play: Play) -> None:
        rules, state = play.rules, play.state
        key, like = type_key(rules, state, self.label), match_name(self.like, "type", rules.types(state))
        model = rules.sheet_of(state, like)
        guns = fitted_guns(model, rules.book.aircraft.get(like, model))
        sheet = evolve(model, label=self.label, guns=guns, gunners=(), ruling="")
        play.update(sheets={**state.sheets, key: _changed(rules.book, sheet, self.figures or {})})
        differences = f", but with {_listed(self.figures)}" if self.figures else ""
        play.say(None, f"The {self.label} is a new type, like the {model.label or like}{differences}")


def type_key(rules: Rules, state: State, label: str) -> str:
    """What commands call a new type of that name."""
    key = re.sub(r"[\W_]+", "-", label.lower()).strip("-")
    if not re.search(r"[^\W\d_]", key) or len(label) > _LONGEST_TYPE or '"' in label:
        raise Refusal(f"A type's name needs a letter, no quotation marks, and at most {_LONGEST_TYPE} characters.")
    taken = {squashed(text) for name, sheet in rules.types(state).items() for text in (name, sheet.label)}
    if squashed(key) in taken or not rules.book.is_free_for_a_type(key):
        raise Refusal(f"{quoted(label)} means something in this game already, so give the type another name.")
    return key


def _listed(figures: dict[str, Any]) -> str:
    said = {name.replace("_", " "): figure_text(value) for name, value in figures.items()}
    if "guns" in said:
        said["guns"] = said["guns"].replace(":", " ").replace(",", "; ")
    return ", ".join(f"{name} {text}" for name, text in said.items())


def _set_figures(play: Play, subject: int | None, name: str, figures: dict[str, Any]) -> None:
    state, rules = play.state, play.rules
    if subject is not None:
        type_name, chosen = "", [state.stand(subject)]
    else:
        type_name = match_name(name, "type", rules.types(state))
        chosen = [aircraft for aircraft in state.roster if aircraft.type == type_name]
    listed = _listed(figures)
    if type_name:
        own = _changed(rules.book, rules.sheet_of(state, type_name), figures)
        play.update(sheets={**state.sheets, type_name: own})
        play.say(None, f"Every {own.label or type_name} now has {listed}")
    else:
        play.say(subject, f"now has {listed}")
    for aircraft in chosen:
        _refit(play, aircraft, _changed(rules.book, aircraft.sheet, figures))
    # Thirty bombers need not each repeat the figure that was just given.
    play.entries = [each for each in play.entries if each.results or each.text != f"speed {figures.get('speed')}"]


def _changed(book: Rulebook, sheet: Sheet, figures: dict[str, Any]) -> Sheet:
    """A gun goes when its seat does."""
    for seats in (figures[name] for name in ("crew", "gunners") if name in figures):
        sheet = evolve(sheet, guns={name: gun for name, gun in sheet.guns.items() if gun.seat_as(name) in seats})
    if "guns" in figures:
        sheet = evolve(sheet, gunners=())
    sheet = evolve(sheet, stand_in=False, **figures)
    if "guns" in figures:
        require_sound(book, sheet)
    return sheet


def figure_text(value: object) -> str:
    if isinstance(value, dict):
        return guns_text(value)
    return (",".join(value) or "none") if isinstance(value, tuple) else str(value)


def read_figures(words: Words) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    while words or not figures:
        name = words.one_of(FIGURES).replace("-", "_")
        if name in SHEET_RANGES:
            figures[name] = words.number(name.replace("_", " "), *SHEET_RANGES[name])
        elif name == "role":
            figures[name] = words.one_of(ROLES)
        elif name == "guns":
            figures[name] = read_guns(words.word("the guns, like front:3d10,rear:1d6:gunner"))
        else:
            figures[name] = _read_seats(words.word("the seats, like pilot,gunner"))
    return figures


def _read_seats(text: str) -> tuple[str, ...]:
    seats = () if text == "none" else tuple(text.split(","))
    is_named = all(re.fullmatch(r"[^\W\d_][\w-]{0,23}", seat) for seat in seats)
    if not is_named or len(set(seats)) < len(seats) or len(seats) > limits.SEATS:
        raise Refusal(f"List up to {limits.SEATS} different seats with commas and no spaces, like pilot,top-turret.")
    return seats


def _refit(play: Play, aircraft: Aircraft, new: Sheet) -> None:
    """Keep the damage: new figures neither heal nor kill."""
    if aircraft.hits >= new.boxes and "lost" not in aircraft.conditions:
        raise Refusal(f"{aircraft.number} has {aircraft.hits} hits, so it needs more than {new.boxes} boxes.")
    men = {}
    for man in aircraft.crew:
        is_dead = aircraft.state_of(man) == "dead"
        if not is_dead and man.hits >= new.crew_boxes and man.seat in new.crew:
            wounds = counted(man.hits, "hit")
            raise Refusal(f"{aircraft.number}'s {man.seat} has {wounds}, so he needs more than {new.crew_boxes} boxes.")
        men[man.seat] = evolve(man, hits=new.crew_boxes) if is_dead else man
    conditions.change(
        play,
        aircraft.number,
        sheet=new,
        hits=min(aircraft.hits, new.boxes),
        crew=tuple(men.get(seat, Crewman(seat)) for seat in new.crew),
        engines_out=tuple(engine for engine in aircraft.engines_out if engine <= new.engines),
    )


COMMANDS = by_word(SetSheet, NewType)
