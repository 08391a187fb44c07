"""The handouts: who gets one, the mission, and the key to its symbols and boxes."""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import evolve

from tracker.engine.procedure import procedure_of
from tracker.engine.questions import Hand
from tracker.engine.rules import Rules
from tracker.files.paths import tables_folder
from tracker.journal.view import View
from tracker.model.grouping import grouped
from tracker.model.state import Aircraft, State
from tracker.model.structure import strictly
from tracker.model.text import name_key, sentence_case, spans, spelt_as
from tracker.reports import reference
from tracker.rulebook.attacks import ALL_GUNS
from tracker.rulebook.games import GAMES
from tracker.rulebook.handout import Handout
from tracker.rulebook.schema import ConditionRule, Rulebook, each_turn
from tracker.views.card import SHEET_SIGNS
from tracker.views.players import players

NO_MISSION = "The referee will tell you the mission, and what it takes to win."
NO_STORY = "The referee will set the scene."
NO_SHOOTING = "Say who fires at whom, and roll the dice that the referee asks for."
MOST_ROWS = 24
"""A critical table with more rows is left off the handouts."""


class Mission(NamedTuple):
    story: str
    aims: dict[str, str]
    sequence: list[str]
    shooting: list[str]
    flak: list[str]
    scoring: list[str]
    """What earns points, and how the game is won."""


def mission_of(rules: Rules, state: State) -> Mission:
    book, figures = rules.book, rules.book.figures
    handout = book.handout if book.handout != Handout() else figures.fitting(_shipped_handout(book))
    aims = {side: figures.worded((aim,), rules.switches)[0] for side, aim in handout.aims.items()}
    for side in state.sides if book.is_scored else ():
        aims.setdefault(spelt_as(side, aims), reference.aim_of(book, side))
    return Mission(
        " ".join(figures.worded(handout.mission, rules.switches)) or (NO_STORY if book.is_scored else NO_MISSION),
        aims,
        [*_arrivals(book, state), *reference.turn_rolls(book), *figures.worded(handout.sequence, rules.switches)],
        [*(figures.worded(handout.shooting, rules.switches) or [NO_SHOOTING]), *reference.secret_damage(book)],
        figures.worded(handout.flak, rules.switches),
        [*reference.scoring(book), *reference.victory(book)],
    )


def _arrivals(book: Rulebook, state: State) -> list[str]:
    """The reinforcements that are still to come."""
    by_turn = grouped((turn, each.number) for each in state.roster if (turn := book.turn_of_entry(each)))
    told = (f"{spans(stands)} in turn {turn}" for turn, stands in sorted(by_turn.items()))
    return [f"Reinforcements enter: {'; '.join(told)}."] if by_turn else []


def _shipped_handout(book: Rulebook) -> Handout:
    """For a game saved before rules files had a handout: that of the shipped game which is most like it."""
    from tracker.rulebook.library import DEFAULT_BASE, read_document

    kin = [game for game in GAMES if game.procedure == book.procedure]
    name = next((game.name for game in kin if game.title == book.title or len(kin) == 1), DEFAULT_BASE)
    shipped = read_document(tables_folder() / f"{name}.toml", [])
    handout: Handout = strictly(Handout, shipped["handout"])
    has_its_attacks = book.attacks.keys() >= shipped.get("attacks", {}).keys()
    return handout if has_its_attacks else evolve(handout, shooting=(), flak=())


class Holder(NamedTuple):
    """Whom a handout is for."""

    name: str
    aircraft: list[Aircraft]

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(each.side for each in self.aircraft if each.side))

    @property
    def has_battery(self) -> bool:
        return any(each.sheet.role == "battery" for each in self.aircraft)

    @property
    def is_all_on_the_ground(self) -> bool:
        return bool(self.aircraft) and all(each.sheet.is_ground for each in self.aircraft)

    def aims_among(self, aims: dict[str, str]) -> list[tuple[str, str]]:
        own = {name_key(side) for side in self.sides}
        return [(side, aim) for side, aim in aims.items() if name_key(side) in own]


def orders(rules: Rules, state: State, aircraft: Sequence[Aircraft]) -> str:
    """What the player of those aircraft can ask for, from each action's own description."""
    procedure, owned = procedure_of(rules), {each.number for each in aircraft}
    hands = [Hand(rules, state, (number,), owned) for number in owned]
    offered = {offer for hand in hands for order, offer in procedure.orders(hand).items() if order.is_for(hand)}
    lines = (kind.handout for offer, kind in procedure.offers.items() if offer in offered)
    return "; ".join(dict.fromkeys(filter(None, lines)))


def holders(view: View, player: str | None = None) -> list[Holder]:
    """Each player. Aircraft that have none go by pilot in a game that scores pilots, and otherwise by side."""
    roster = view.state.roster
    if player is not None:
        player_id = view.state.require_player(player)
        return [Holder(view.state.players[player_id], view.state.flown_by(player_id))]
    named, others = players(view.state, roster), dict[str, list[Aircraft]]()
    for each in roster:
        if not each.player_id and not _is_the_referees(each):
            others.setdefault(each.title if view.cards[each.number].tally else each.side, []).append(each)
    found = [Holder(name, flown) for name, flown in named.items()]
    for name, flown in others.items():
        is_the_rest = bool(named) and name == flown[0].side
        found.append(Holder(f"{name or 'Aircraft'} with no player" if is_the_rest else name, flown))
    return found or [Holder("", [])]


def _is_the_referees(aircraft: Aircraft) -> bool:
    """A target does nothing, so it needs no player."""
    return aircraft.sheet.role == "target" and not aircraft.player_id


def kept_by_the_referee(state: State) -> list[Aircraft]:
    return [each for each in state.roster if _is_the_referees(each)]


def symbols(rules: Rules, has_boxes: bool) -> list[tuple[str, str]]:
    found = [(rule.symbol, _meaning(rules, name, rule)) for name, rule in rules.book.conditions.items() if rule.symbol]
    if has_boxes:
        found += [(sign.symbol, sign.meaning) for sign in SHEET_SIGNS]
    return found


def _meaning(rules: Rules, name: str, rule: ConditionRule) -> str:
    given = [rules.book.conditions[each].wording(each) for each in rule.gives]
    remarks = [*filter(None, given), *rule.advice]
    if name == "removed":
        remarks.append("the referee took its model away")
    if name == rules.book.exit_gives:
        remarks.append("it flew off by an edge")
    if ALL_GUNS in rule.silences and not rule.advice:
        remarks.append("cannot shoot")
    if sources := [effect for effect in each_turn(rule) if effect.source]:
        remarks.append("rolled for each turn" if sources[0].roll else "draws a card each turn")
    return (rule.text or name) + (f": {'; '.join(remarks)}" if remarks else "")


def marks(rules: Rules, aircraft: Sequence[Aircraft]) -> list[tuple[str, str]]:
    """What a full row of each kind of mark means."""
    book, found = rules.book, []
    if all(each.sheet.is_ground for each in aircraft):
        return []
    for name, mark in book.marks_in_use.items():
        given = [book.conditions[each].wording(each) for each in mark.gives]
        if meaning := ", ".join(filter(None, (*given, reference.effects_text(book, mark.then)))):
            found.append((sentence_case(mark.text or name), meaning))
    return found


def results(book: Rulebook) -> dict[str, list[tuple[str, str]]]:
    """Of the critical table and of each deck, by title, without any that is too large to give in a few lines."""
    names = [name for name in (book.critical_table, *book.decks) if name in book.decks or not book.tables[name].columns]
    return {
        book.table_title(name): [(faces, text or "no effect") for faces, text in book.results_of(name)]
        for name in names
        if len(book.results_of(name)) <= MOST_ROWS
    }
