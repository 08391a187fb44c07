"""Starting a game file."""

import os
from collections.abc import Mapping
from pathlib import Path

from attrs import evolve

from tracker.engine.actions.roster import join, join_from_roster
from tracker.engine.play import Play
from tracker.engine.procedure import procedure_of
from tracker.engine.rules import Rules, choose_switches, read_rules, rules_class
from tracker.files.disk import write_whole
from tracker.journal.game import Game
from tracker.journal.records import FORMAT, now, seal
from tracker.journal.sequels import Link, identity_of
from tracker.journal.starting_sheets import Sheets
from tracker.journal.store import DamagedFile
from tracker.journal.view import View
from tracker.model import limits
from tracker.model.errors import Refusal, Warn, unheard
from tracker.model.grouping import grouped
from tracker.model.patches import patch_between
from tracker.model.state import Aircraft, Condition, Sheet, State
from tracker.model.structure import unstructure
from tracker.model.text import bounded, clean, match_name, name_key
from tracker.rulebook.library import find_rules, own_aircraft
from tracker.rulebook.own_types import LONGEST_LABEL, made_like, type_key
from tracker.rulebook.roster import UnknownTypes, read_roster
from tracker.rulebook.scenario import RosterRow
from tracker.rulebook.schema import Rulebook


def create_game(
    game: str,
    path: Path,
    *,
    dice: str = "app",
    seed: int | None = None,
    rulings: Mapping[str, str] | None = None,
    players: Mapping[str, str] | None = None,
    roster: Path | None = None,
    likes: Mapping[str, str] | None = None,
    after: Path | None = None,
    encoding: str = "",
    warn: Warn = unheard,
) -> None:
    """`players` has tonight's name for each of the roster's. `likes` has a similar type for each that it makes up.

    `encoding` is the roster's. `warn` hears what was guessed in reading that, and which kept figures are used.
    """
    source = find_rules(game)
    book = read_rules(source)
    rules = rules_class(book)(book, choose_switches(book, rulings or {}))
    header = {"app": "hitbox", "format": FORMAT, "game": clean(source.stem), "at": now(), "dice": dice, "seed": seed}
    # So that no two games have the same first line, by which a game is known.
    header["id"] = os.urandom(8).hex()
    sheets, earlier = Sheets(book, own_aircraft(source), source.name), Game(after) if after else None
    view = earlier.view() if earlier else None
    rows = _sheet_roster(rules, sheets, roster, likes or {}, encoding, warn) if roster else own_roster(book, view)
    state = patch_between(State(), _first_state(rules, _recast(rows, players or {}), view, sheets))
    if earlier:
        header |= Link(identity_of(earlier.store.path), earlier.store.end)._asdict()
    write_whole(path, seal({**header, "switches": rules.switches, "rules": unstructure(book), "state": state}, 0)[0])
    for remark in sheets.remarks():
        warn(remark)


def own_roster(book: Rulebook, earlier: View | None) -> list[RosterRow]:
    """The rules file's. In a sequel it is only the other sides, and a stand keeps the player that it had."""
    rows = [row for name, unit in book.roster.items() for row in unit.rows(name)]
    if not earlier:
        return rows
    state, opposing = earlier.state, []
    carried = {each.side.casefold() for each in earlier.rules.sequel_aircraft(state) or ()}
    for row in rows if book.sequel_roster else ():
        if (row.side or book.side_of(row.type)).casefold() not in carried:
            was = state.aircraft.get(row.number)
            player = state.player_of(was) if was and was.type == row.type else ""
            opposing.append(row._replace(player=player or row.player))
    return opposing


def _sheet_roster(
    rules: Rules, sheets: "Sheets", path: Path, likes: Mapping[str, str], encoding: str, warn: Warn
) -> list[RosterRow]:
    book, written, sides = rules.book, dict[str, Sheet](), dict[str, str]()
    if likes and not rules.needs_sheets:
        raise Refusal("This game has no aircraft sheets, so no type can be made from another.")
    for name, similar in likes.items():
        types = book.aircraft | sheets.own_types
        like, label = match_name(similar, "type", types), name.replace('"', "")[:LONGEST_LABEL].strip()
        key = type_key(book, types, label)
        sheets.own_types[key] = made_like(book, types, like, label)
        # The label may have been cut short, and the roster has the whole of it.
        written[key], sides[key] = evolve(sheets.own_types[key], label=name), book.side_of(like)
    types = book.aircraft | sheets.own_types | written
    try:
        rows = read_roster(path, types, encoding, warn, ratings=book.ratings, unread=rules.unread)
    except UnknownTypes as unknown:
        raise unknown if rules.needs_sheets else Refusal(str(unknown)) from None
    return [row._replace(side=row.side or sides.get(row.type, "")) for row in rows]


def players_of(rows: list[RosterRow]) -> dict[str, list[int]]:
    """The stands of each, under his first spelling."""
    flown = grouped((name_key(row.player), row) for row in rows if row.player)
    return {his[0].player: [row.number for row in his] for his in flown.values()}


def _recast(rows: list[RosterRow], players: Mapping[str, str]) -> list[RosterRow]:
    roles, names = players_of(rows), dict[str, str]()
    for word, name in players.items():
        role = match_name(word, "player", roles)
        names[name_key(role)] = bounded(clean(name).strip(), limits.NAME_LENGTH, "A name")
    return [row._replace(player=names.get(name_key(row.player)) or row.player) for row in rows]


def _first_state(rules: Rules, rows: list[RosterRow], earlier: View | None, sheets: Sheets) -> State:
    play = Play(procedure_of(rules), State(turn=rules.first_turn, sheets=sheets.of_types(earlier)), lambda _need: None)
    if earlier:
        play.update(players=earlier.state.players)
        for bomber in _survivors(earlier.rules, earlier.state, rules):
            join(play, bomber)
    for row in rows:
        try:
            if 0 < rules.book.victory.turns < row.enters:
                raise Refusal(
                    f"It enters in turn {row.enters}, and the game ends after turn {rules.book.victory.turns}."
                )
            join_from_roster(play, row, sheets.of_stand(row, rules.sheet_of(play.state, row.type)))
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
            losses=(),
            reentries=0,
            own=None,
        )
        for aircraft in through
    ]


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
