"""A game's set-up as a scenario: its rules, figures, roster and scoring, with no damage and no secrets."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from tracker.engine.rules import checked
from tracker.files.disk import write_whole
from tracker.journal.view import View
from tracker.model import limits
from tracker.model.altitude import altitude_name
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, Sheet
from tracker.model.structure import Fault, fields_of, unstructure
from tracker.model.text import clean, quoted, spans
from tracker.reports.export import require_free
from tracker.rulebook import library, writer
from tracker.rulebook.faults import describe_fault
from tracker.rulebook.games import GAMES
from tracker.rulebook.scenario import NO_STANDS, Unit
from tracker.rulebook.schema import Rulebook, Switch, fitted_guns


def export_scenario(view: View, out: Path, *, overwrite: bool = False) -> None:
    if out.suffix.lower() != ".toml":
        raise Refusal(
            f"A scenario is a rules file, so its name must end in .toml, not {quoted(out.suffix or out.name)}."
        )
    require_free(out, overwrite)
    own = writer.own_words(set_up_of(view, clean(out.stem)))
    faults: list[Fault] = []
    checked(library.with_base(own, "", faults), faults)
    if faults:
        told = "\n".join(describe_fault("The set-up", fault) for fault in faults[: limits.FAULTS_REPORTED])
        raise Refusal(f"{told}\nNothing was written. In the game, M opens its set-up to be mended and saved.")
    write_whole(out, writer.as_toml(own).encode(), overwrite=overwrite)


def set_up_of(view: View, title: str) -> Rulebook:
    """The `title` is for a game that has only a shipped game's."""
    book = view.rules.book
    types = {name: _self_contained(book, name, sheet) for name, sheet in view.state.sheets.items()}
    return evolve(
        book,
        title=title if any(book.title == game.title for game in GAMES) else book.title,
        aircraft=book.aircraft | types,
        roster=_roster(view, book.aircraft | types),
        switches={name: _chosen(switch, view.rules.switches[name]) for name, switch in book.switches.items()},
        kept_figures=False,
    )


def _self_contained(book: Rulebook, type_name: str, sheet: Sheet) -> Sheet:
    """With the guns that its `gunners` borrow from the type, whose own sheet may be replaced."""
    if not sheet.gunners or sheet == book.aircraft.get(type_name):
        return sheet
    return evolve(sheet, guns=fitted_guns(sheet, book.aircraft.get(type_name, sheet)), gunners=())


def _chosen(switch: Switch, value: str) -> Switch:
    if switch.range:
        return evolve(switch, default=int(value))
    return evolve(switch, values=tuple(dict.fromkeys((value, *switch.values))))


class _Start(NamedTuple):
    turn: int
    altitude: int | None = None
    settled_in: int | None = None
    """The turn in which it was first in play with a height."""


def _starts(view: View) -> dict[int, _Start]:
    """When each aircraft came in, and the last height that it was given in the turn when it first had one."""
    book, starts = view.rules.book, dict[int, _Start]()
    commands = ["alt", *(each.command.split()[0] for each in view.log())]
    for command, (changed, state) in zip(commands, view.states(), strict=True):
        for aircraft in (state.aircraft[number] for number in changed):
            turn = book.turn_of_entry(aircraft) or max(state.turn, 1)
            start = starts.setdefault(aircraft.number, _Start(turn))
            if aircraft.altitude and (start.settled_in is None or (command == "alt" and start.settled_in == turn)):
                starts[aircraft.number] = start._replace(altitude=aircraft.altitude, settled_in=turn)
    return starts


def _roster(view: View, types: dict[str, Sheet]) -> dict[str, Unit]:
    """A unit for each run of aircraft that are alike. A group's first unit has its name."""
    rules, starts, parts = view.rules, _starts(view), list[tuple[Unit, list[Aircraft]]]()
    for aircraft in (each for each in view.state.roster if not each.was_left_out):
        unit = _unit(view, aircraft, types[aircraft.type], starts[aircraft.number])
        if all(unit != other for other, _ in parts):
            parts.append((unit, []))
        next(members for other, members in parts if other == unit).append(aircraft)
    needed = ((name, rules.book.roster[name]) for name in rules.needed_units)
    roster = {name: Unit(type=unit.type, numbers=NO_STANDS, ceiling=unit.ceiling) for name, unit in needed}
    groups, named = {unit.group or "" for unit, _ in parts}, set[str]()
    for unit, members in parts:
        crews = [{man.came_from or man.seat: man.name for man in each.crew} for each in members]
        crew_names = {seat: names for seat in crews[0] if (names := _listed(each.get(seat, "") for each in crews))}
        numbers, names = spans(each.number for each in members), _listed(each.name for each in members)
        unit = evolve(unit, numbers=numbers, names=names, crew_names=crew_names)
        if unit.group and unit.group not in named:
            named.add(unit.group)
            roster[unit.group] = evolve(unit, group=None, ceiling=getattr(roster.get(unit.group), "ceiling", ""))
        else:
            roster[writer.unused_name(unit.group or members[0].label, {*roster, *groups})] = unit
    return roster


def _listed(names: Iterable[str]) -> tuple[str, ...]:
    """Without the empty ones at the end."""
    listed = list(names)
    while listed and not listed[-1]:
        listed.pop()
    return tuple(listed)


def _unit(view: View, aircraft: Aircraft, stock: Sheet, start: _Start) -> Unit:
    """Without its stands and names."""
    rules, sheet = view.rules, _self_contained(view.rules.book, aircraft.type, aircraft.sheet)
    return Unit(
        type=aircraft.type,
        numbers="",
        group=rules.unit_of(aircraft),
        side=aircraft.side,
        player=view.state.player_of(aircraft),
        altitude=altitude_name(start.altitude) if start.altitude and "altitude" not in rules.unread else "",
        enters=1 if "enters" in rules.unread else start.turn,
        ratings=aircraft.ratings,
        crew_ratings={man.came_from or man.seat: man.ratings for man in aircraft.crew if man.ratings},
        figures={
            key: unstructure(getattr(sheet, key))
            for key in fields_of(Sheet)
            if getattr(sheet, key) != getattr(stock, key)
        },
    )
