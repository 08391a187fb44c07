"""Starting a game file."""

import os
from collections.abc import Mapping
from pathlib import Path

from attrs import evolve

from tracker.engine.actions.roster import join_from_roster
from tracker.engine.play import Play
from tracker.engine.procedure import procedure_of
from tracker.engine.rules import Rules, choose_switches, read_rules, rules_class, stand_in_campaign
from tracker.files.disk import write_whole
from tracker.journal.game import Game
from tracker.journal.kept_figures import changed, differences
from tracker.journal.records import FORMAT, now, seal
from tracker.journal.starting_sheets import Sheets
from tracker.journal.store import DamagedFile
from tracker.journal.succession import Earlier, with_the_flight, with_the_squadron
from tracker.journal.view import View
from tracker.model import limits
from tracker.model.campaign import Campaign
from tracker.model.errors import Refusal, Warn, unheard
from tracker.model.grouping import grouped
from tracker.model.patches import patch_between
from tracker.model.state import Aircraft, Sheet, Squadron, State
from tracker.model.structure import unstructure
from tracker.model.text import bounded, clean, match_name, name_key, spans
from tracker.rulebook.crew_lists import read_crews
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
    crews: Path | None = None,
    likes: Mapping[str, str] | None = None,
    from_raid: Path | None = None,
    after: Path | None = None,
    campaign: str = "",
    encoding: str = "",
    warn: Warn = unheard,
) -> None:
    """`players` has tonight's name for each of the roster's. `likes` has a similar type for each that it makes up.

    A game flies on `from_raid`, or is the next mission `after` another, in the `campaign` of that name.
    `encoding` is the spreadsheets'. `warn` hears what was guessed in reading them, and which kept figures are used.
    """
    if from_raid and after:
        raise Refusal("A game either flies on from a raid or is a next mission: give --from or --after, not both.")
    if campaign and not after:
        raise Refusal("A campaign is named when its next mission begins: --campaign goes with --after.")
    source, earlier_path = find_rules(game), from_raid or after
    earlier = Game(earlier_path).as_earlier() if earlier_path else None
    book = _with_its_campaign(read_rules(source), earlier)
    rules = rules_class(book)(book, choose_switches(book, rulings or {}))
    header = {"app": "hitbox", "format": FORMAT, "game": clean(source.stem), "at": now(), "dice": dice, "seed": seed}
    # So that no two games have the same first line, by which a game is known.
    header["id"] = os.urandom(8).hex()
    sheets, remarks = Sheets(book, own_aircraft(source), source.name), list[str]()
    if roster:
        rows = _sheet_roster(rules, sheets, roster, likes or {}, encoding, remarks.append)
    else:
        rows = own_roster(book, earlier.view if earlier and from_raid else None)
    start = _Start(rules, sheets, earlier.view if earlier else None, remarks.append)
    if earlier and after:
        rows = start.take_the_squadron(earlier.squadron, rows)
    elif earlier:
        start.play.state = with_the_flight(start.play.state, earlier, rules)
    start.join(_recast(rows, players or {}))
    for sheet in filter(None, (roster, crews)):
        start.name_crews(sheet, encoding, is_roster=sheet is roster)
    state = start.play.state
    if earlier and after:
        state = with_the_squadron(
            start.as_set_up(bounded(clean(campaign).strip(), limits.NAME_LENGTH, "A name")), earlier
        )
    if earlier:
        header |= {"after": earlier.identity, "left_at": earlier.end}
    header |= {"switches": rules.switches, "rules": unstructure(book), "state": patch_between(State(), state)}
    write_whole(path, seal(header, 0)[0])
    for remark in (*remarks, *sheets.remarks()):
        warn(remark)


def _with_its_campaign(book: Rulebook, earlier: Earlier | None) -> Rulebook:
    """A club's own campaign rules go on from game to game, until one has others."""
    if earlier and book.campaign in (None, stand_in_campaign()) and not earlier.view.rules.has_stand_in_campaign:
        return evolve(book, campaign=earlier.view.rules.campaign)
    return book


def own_roster(book: Rulebook, raid: View | None = None) -> list[RosterRow]:
    """The rules file's. After a raid it is only the other sides, and a stand keeps the player that it had."""
    rows = [row for name, unit in book.roster.items() for row in unit.rows(name)]
    if not raid:
        return rows
    state, opposing = raid.state, []
    carried = {each.side.casefold() for each in raid.rules.sequel_aircraft(state) or ()}
    for row in rows if book.sequel_roster else ():
        if (row.side or book.side_of(row.type)).casefold() not in carried:
            was = state.aircraft.get(row.number)
            player = state.player_of(was) if was and was.type == row.type else ""
            opposing.append(row._replace(player=player or row.player))
    return opposing


def next_roster(book: Rulebook, rows: list[RosterRow], earlier: View) -> list[RosterRow]:
    """A next mission's. An aircraft of the squadron keeps its player, and with no roster all of them fly."""
    carried = {(each.number, each.type): each for each in reversed(earlier.squadron.aircraft)}
    if not rows:
        fit = (each for each in earlier.squadron.aircraft if _can_fly_in(book, each))
        by_stand = {each.number: each for each in reversed([*fit])}
        rows = [RosterRow("", each.number, each.type, group=each.group) for _, each in sorted(by_stand.items())]

    def of_the_squadron(row: RosterRow, aircraft: Aircraft) -> RosterRow:
        # Tonight's spreadsheet knows who has come. A rules file's players are only parts to be cast.
        player = (row.where and row.player) or earlier.state.player_of(aircraft) or row.player
        side = row.side or (book.side_of(row.type) if book.roster else "") or aircraft.side
        return row._replace(player=player, side=side, crew_names=None)

    return [of_the_squadron(row, each) if (each := carried.get((row.number, row.type))) else row for row in rows]


def _can_fly_in(book: Rulebook, aircraft: Aircraft) -> bool:
    """A type that the game does not know comes with the aircraft, if both games have record sheets."""
    if aircraft.type in book.aircraft:
        return bool(book.aircraft[aircraft.type].boxes) == bool(aircraft.sheet.boxes)
    return rules_class(book).needs_sheets and bool(aircraft.sheet.boxes) and book.is_free_for_a_type(aircraft.type)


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


class _Start:
    """A game's first state, in the making."""

    def __init__(self, rules: Rules, sheets: Sheets, earlier: View | None, warn: Warn) -> None:
        self._rules, self._sheets, self._earlier, self._warn = rules, sheets, earlier, warn
        players = earlier.state.players if earlier else {}
        first = State(turn=rules.first_turn, sheets=sheets.of_types(earlier), players=players)
        self.play, self._squadron = Play(procedure_of(rules), first, lambda _need: None), Squadron()
        self._takes_all = False

    def take_the_squadron(self, squadron: Squadron, rows: list[RosterRow]) -> list[RosterRow]:
        """The rows of a next mission."""
        assert self._earlier, "a squadron comes from an earlier game"
        self._squadron, self._takes_all, state = squadron, not rows, self.play.state
        rows, known = next_roster(self._rules.book, rows, self._earlier), self._rules.types(state)
        types = self._earlier.rules.types(self._earlier.state)
        unknown = {row.type for row in rows} - known.keys()
        brought = {each.type: types.get(each.type, each.sheet) for each in squadron.aircraft if each.type in unknown}
        self.play.update(sheets=state.sheets | brought)
        return rows

    def join(self, rows: list[RosterRow]) -> None:
        turns = self._rules.book.victory.turns
        for row in rows:
            try:
                if 0 < turns < row.enters:
                    raise Refusal(f"It enters in turn {row.enters}, and the game ends after turn {turns}.")
                join_from_roster(self.play, row, self._sheet_of(row))
            except Refusal as refusal:
                if not self._takes_all:
                    raise Refusal(f"{row.where}: {refusal}" if row.where else str(refusal)) from None
                self._warn(f"{row.number} stays at base: {refusal}")

    def _sheet_of(self, row: RosterRow) -> Sheet:
        """An aircraft of the squadron keeps the figures that are its own."""
        sheet = self._sheets.of_stand(row, self._rules.sheet_of(self.play.state, row.type))
        carried = self._squadron.fitting(Aircraft(number=row.number, type=row.type, sheet=sheet))
        if not (carried and self._earlier):
            return sheet
        own = differences(self._earlier.rules.types(self._earlier.state).get(row.type, carried.sheet), carried.sheet)
        return changed(sheet, own) if own else sheet

    def name_crews(self, path: Path, encoding: str, *, is_roster: bool) -> None:
        """The men of an aircraft that is carried on are who they were."""
        state = self.play.state
        seats = {each.number: each.sheet.crew for each in state.roster}
        try:
            crews = read_crews(path, seats, encoding, self._warn, is_roster=is_roster)
        except Refusal as refusal:
            if not is_roster:
                raise
            # A roster is good without its names.
            self._warn(f"No airmen's names were read. {refusal}")
            return
        carried = [each.number for each in state.roster if each.id or self._squadron.fitting(each)]
        if kept := crews.keys() & carried:
            self._warn(f"The crews of {spans(kept)} are carried on as they are, so their names were not taken.")
        for aircraft in (state.aircraft[number] for number in crews.keys() - kept):
            crew = (evolve(man, name=crews[aircraft.number].get(man.seat, man.name)) for man in aircraft.crew)
            self.play.put(evolve(aircraft, crew=tuple(crew)))

    def as_set_up(self, campaign: str) -> State:
        """With a note of what this game says for itself, which a correction to the earlier one must leave alone."""
        state, fitting = self.play.state, self._squadron.fitting
        names = {str(each.number): each.name for each in state.roster if each.name and not each.sheet.is_ground}
        recast = [each.number for each in state.roster if (it := fitting(each)) and it.player_id != each.player_id]
        left = (each for each in self._squadron.aircraft if not any(fitting(it) is each for it in state.roster))
        if by_type := grouped((each.label, each.number) for each in left):
            stands = "; ".join(f"{label} {spans(numbers)}" for label, numbers in by_type.items())
            self._warn(f"This game has no stand of their number and type, so these stay at base: {stands}.")
        return evolve(state, campaign=Campaign(name=campaign, stand_names=names, recast=tuple(recast)))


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
