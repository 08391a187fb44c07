"""Starting a game file."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from attrs import evolve

from tracker.engine.actions.roster import join, player_called
from tracker.engine.play import Play
from tracker.engine.procedure import procedure_of
from tracker.engine.rules import Rules, choose_switches, read_rules, rules_class
from tracker.files.disk import write_whole
from tracker.journal.game import Game
from tracker.journal.kept_figures import Figures, Kept, changed, differences, in_words, stand_key, stated_figures
from tracker.journal.records import FORMAT, now, seal
from tracker.journal.sequels import Link, identity_of
from tracker.journal.store import DamagedFile
from tracker.journal.view import View
from tracker.model.errors import Refusal, Warn, unheard
from tracker.model.patches import patch_between
from tracker.model.state import Aircraft, Condition, Sheet, State
from tracker.model.structure import unstructure
from tracker.model.text import clean, spelt_as
from tracker.rulebook.library import find_rules, own_aircraft
from tracker.rulebook.roster import RosterRow, read_roster


def create_game(
    game: str,
    path: Path,
    *,
    dice: str = "app",
    seed: int | None = None,
    rulings: Mapping[str, str] | None = None,
    roster: Path | None = None,
    after: Path | None = None,
    encoding: str = "",
    warn: Warn = unheard,
) -> None:
    """`encoding` is the roster's. `warn` hears what was guessed in reading that, and which kept figures are used."""
    source = find_rules(game)
    book = read_rules(source)
    rules = rules_class(book)(book, choose_switches(book, rulings or {}))
    header = {"app": "hitbox", "format": FORMAT, "game": clean(source.stem), "at": now(), "dice": dice, "seed": seed}
    # So that no two games have the same first line, by which a game is known.
    header["id"] = os.urandom(8).hex()
    sheets, earlier = _Sheets(rules, source), Game(after) if after else None
    rows = read_roster(roster, book.aircraft | sheets.own_types, encoding, warn) if roster else []
    state = patch_between(State(), _first_state(rules, rows, earlier.view() if earlier else None, sheets))
    if earlier:
        header |= Link(identity_of(earlier.store.path), earlier.store.end)._asdict()
    write_whole(path, seal({**header, "switches": rules.switches, "rules": unstructure(book), "state": state}, 0)[0])
    for remark in sheets.remarks():
        warn(remark)


class _Sheets:
    """A new game's sheets: the rulebook's, changed by the referee's figures where the rules file states none."""

    def __init__(self, rules: Rules, source: Path) -> None:
        self._rules, self._source, self._kept = rules, source, Kept.load()
        self._entries = own_aircraft(source)
        self.own_types = self._free(self._kept.types)
        self._used: list[str] = []
        self._overruled: list[str] = []

    def _free(self, sheets: dict[str, Sheet]) -> dict[str, Sheet]:
        """The types of the referee's own making that this game can take."""
        is_free = self._rules.book.is_free_for_a_type
        return {name: sheet for name, sheet in sheets.items() if self._rules.needs_sheets and is_free(name)}

    def of_types(self, earlier: View | None) -> dict[str, Sheet]:
        """In a sequel, the figures of the earlier game come before kept ones."""
        carried, sheets = earlier.state.sheets if earlier else {}, {}
        for name, stock in self._rules.book.aircraft.items():
            if earlier and name in carried:
                figures = differences(earlier.rules.book.aircraft.get(name, stock), carried[name])
                sheets[name] = self._changed(stock, name, figures, name)
            elif stock.stand_in and name in self._kept.figures:
                sheets[name] = self._changed(stock, name, self._kept.figures[name], name)
            elif stock.stand_in and name in self._kept.types:
                sheets[name] = self._changed(stock, name, differences(stock, self._kept.types[name]), name)
        return sheets | self.own_types | self._free(carried)

    def of_stand(self, state: State, row: RosterRow) -> Sheet:
        sheet, stock = self._rules.sheet_of(state, row.type), self._rules.book.aircraft.get(row.type)
        figures = self._kept.figures.get(stand_key(row.number, row.type))
        if figures is None or (stock and not stock.stand_in):
            return sheet
        figures = {name: value for name, value in figures.items() if getattr(row, name, None) is None}
        return self._changed(stock or sheet, row.type, figures, f"stand {row.number}")

    def _changed(self, stock: Sheet, type_name: str, figures: Figures, whose: str) -> Sheet:
        stated = stated_figures(self._entries.get(type_name) or {}, figures)
        used = {name: value for name, value in figures.items() if name not in stated}
        if used:
            self._used.append(f"{whose} with {in_words(used)}")
        if stated:
            self._overruled.append(f"{whose} with {in_words({name: figures[name] for name in stated})}")
        return changed(stock, used)

    def remarks(self) -> Iterator[str]:
        if self._used:
            yield f"Your kept figures are used: {'; '.join(self._used)}."
        if self._overruled:
            yield f"{self._source.name} has its own figures, so these are not used: {'; '.join(self._overruled)}."


def _first_state(rules: Rules, rows: list[RosterRow], earlier: View | None, sheets: _Sheets) -> State:
    book = rules.book
    play = Play(procedure_of(rules), State(turn=rules.first_turn, sheets=sheets.of_types(earlier)), lambda _need: None)
    if earlier:
        play.update(players=earlier.state.players)
        for bomber in _survivors(earlier.rules, earlier.state, rules):
            join(play, bomber)
    if not rows and not earlier:
        units = book.roster
        rows = [RosterRow("", number, unit.type, group=name) for name, unit in units.items() for number in unit.stands]
    for row in rows:
        try:
            aircraft = _enlist(rules, play.state, row, sheets.of_stand(play.state, row))
            join(play, evolve(aircraft, player_id=player_called(play, row.player)))
        except Refusal as refusal:
            raise Refusal(f"{row.where}: {refusal}" if row.where else str(refusal)) from None
    return play.state


def _survivors(earlier: Rules, state: State, sequel: Rules) -> list[Aircraft]:
    """The aircraft that a sequel starts with. They keep the damage that it knows, to mean what it says."""
    book, through = sequel.book, earlier.sequel_aircraft(state)
    if through is None:
        raise Refusal(f"No aircraft go on from a game of {earlier.book.title}, so no game can start from it.")
    if not sequel.first_turn:
        raise Refusal(f"{book.title} cannot follow {earlier.book.title}: it starts with aircraft of its own.")
    if not through:
        raise Refusal("No bomber has got through in that game, so there is none to carry on.")
    kept = {name for name, rule in book.conditions.items() if not rule.out_of_play}
    return [
        evolve(
            aircraft,
            altitude=None,
            ceiling=None,
            marks={name: count for name, count in aircraft.marks.items() if name in book.marks},
            conditions={
                name: Condition(0) for name, held in aircraft.conditions.items() if name in kept and held.until is None
            },
            blame={},
            fired={},
            earlier_kills=tuple(state.kills_of(aircraft)),
            own=None,
        )
        for aircraft in through
    ]


def _enlist(rules: Rules, state: State, row: RosterRow, sheet: Sheet) -> Aircraft:
    if row.boxes is not None or row.speed is not None:
        if not sheet.boxes:
            raise Refusal("Aircraft in this game have no boxes or speed. Leave those columns empty.")
        speed = sheet.speed if row.speed is None else row.speed
        sheet = evolve(sheet, boxes=row.boxes or sheet.boxes, speed=speed, stand_in=False)
    aircraft = rules.enlist(state, row.number, row.type, sheet, row.group)
    side = spelt_as(row.side, [*rules.book.sides, *state.sides]) or aircraft.side
    return evolve(aircraft, name=row.name, side=side)


def recover(damaged: Path, copy: Path) -> int:
    """Copy the part of a file that is whole, and return the number of the line at which it stops."""
    try:
        Game(damaged)
    except DamagedFile as damage:
        if not damage.good_part:
            raise
        write_whole(copy, damage.good_part)
        return damage.line
    raise Refusal(f"{damaged} is not damaged: it opens as it is.")
