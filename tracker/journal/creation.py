"""Starting a game file."""

import os
from collections.abc import Mapping
from pathlib import Path

from attrs import evolve

from tracker.engine.actions.roster import join, player_called
from tracker.engine.loading import choose_switches, read_rules, rules_class
from tracker.engine.play import Play
from tracker.engine.procedure import procedure_of
from tracker.engine.rules import Rules
from tracker.files.disk import write_whole
from tracker.journal import kept_figures
from tracker.journal.game import Game
from tracker.journal.records import FORMAT, now, seal
from tracker.journal.sequels import identity_of, survivors
from tracker.journal.store import DamagedFile
from tracker.model.errors import Refusal, Warn, unheard
from tracker.model.patches import patch_between
from tracker.model.sheet import Sheet
from tracker.model.state import Aircraft, State
from tracker.model.structure import unstructure
from tracker.model.text import clean, spelt_as
from tracker.rulebook.library import find_rules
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
    """`encoding` is the roster's, and `warn` hears what was guessed in reading it."""
    source = find_rules(game)
    book = read_rules(source)
    rules = rules_class(book)(book, choose_switches(book, rulings or {}))
    header = {"app": "hitbox", "format": FORMAT, "game": clean(source.stem), "at": now(), "dice": dice, "seed": seed}
    # So that no two games have the same first line, by which a game is known.
    header["id"] = os.urandom(8).hex()
    kept = kept_figures.kept()
    rows = read_roster(roster, book.aircraft | _own_types(rules, kept), encoding, warn) if roster else []
    state = patch_between(State(), _first_state(rules, rows, after, kept))
    if after:
        header["after"] = identity_of(after)
    write_whole(path, seal({**header, "switches": rules.switches, "rules": unstructure(book), "state": state}, 0)[0])


def _own_types(rules: Rules, sheets: dict[str, Sheet]) -> dict[str, Sheet]:
    """Those that the referee has made, and that this game can take."""
    made = {name: sheet for name, sheet in sheets.items() if kept_figures.is_a_type(name) and rules.needs_sheets}
    return {name: sheet for name, sheet in made.items() if rules.book.is_free_for_a_type(name)}


def _first_state(rules: Rules, rows: list[RosterRow], after: Path | None, kept: dict[str, Sheet]) -> State:
    book = rules.book
    sheets = {name: kept[name] for name, sheet in book.aircraft.items() if sheet.stand_in and name in kept}
    sheets |= _own_types(rules, kept)
    play = Play(procedure_of(rules), State(turn=rules.first_turn, sheets=sheets), lambda _need: None)
    if after:
        earlier = Game(after).view()
        carried = {name: sheet for name, sheet in earlier.state.sheets.items() if name in book.aircraft}
        play.update(sheets=sheets | carried | _own_types(rules, earlier.state.sheets), players=earlier.state.players)
        for bomber in survivors(earlier.rules, earlier.state, rules):
            join(play, bomber)
    if not rows and not after:
        units = book.roster
        rows = [RosterRow("", number, unit.type, group=name) for name, unit in units.items() for number in unit.stands]
    for row in rows:
        try:
            aircraft = _enlist(rules, play.state, row, kept)
            join(play, evolve(aircraft, player_id=player_called(play, row.player)))
        except Refusal as refusal:
            raise Refusal(f"{row.where}: {refusal}" if row.where else str(refusal)) from None
    return play.state


def _enlist(rules: Rules, state: State, row: RosterRow, kept: dict[str, Sheet]) -> Aircraft:
    sheet = rules.sheet_of(state, row.type)
    if row.type not in rules.book.aircraft or rules.book.aircraft[row.type].stand_in:
        sheet = kept.get(kept_figures.stand_key(row.number, row.type), sheet)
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
