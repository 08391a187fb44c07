"""The handouts: who gets one, the mission, and where the game stands for the referee."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from attrs import evolve

from tracker.engine.combat.decks import cards_left
from tracker.engine.procedure import procedure_of
from tracker.engine.questions import Hand
from tracker.engine.rules import Rules
from tracker.files.paths import tables_folder
from tracker.journal.view import View
from tracker.model.altitude import altitude_name
from tracker.model.grouping import grouped
from tracker.model.state import Aircraft, Condition, State
from tracker.model.structure import strictly
from tracker.model.text import listing, name_key, sentence_case, spans, spelt_as
from tracker.reports import reference
from tracker.reports.glossary import Entries, Glossary, settled_for
from tracker.rulebook.attacks import FLAK
from tracker.rulebook.games import GAMES
from tracker.rulebook.handout import Handout
from tracker.rulebook.schema import Rulebook, each_turn
from tracker.views.card import Card
from tracker.views.players import players

NO_MISSION = "The referee will tell you the mission, and what it takes to win."
NO_STORY = "The referee will set the scene."
NO_SHOOTING = "Say who fires at whom, and roll the dice that the referee asks for."
SECRETS_LEFT_OUT = "They are left out. Ask the players for them, or write these pages again with secrets shown."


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

    def glossary(self, view: View) -> Glossary:
        return Glossary(view.rules, view.state, self.aircraft)

    def scoring(self, rules: Rules, state: State) -> list[str]:
        """What earns points for his side and for the enemy, and how the game is won."""
        ours = [each for each in state.roster if each.side in self.sides]
        theirs = [each for each in state.roster if each.side not in self.sides]
        known = (settled_for(rules, ours), settled_for(rules, theirs)) if ours and theirs else ()
        return [*reference.scoring(rules.book, *known), *reference.victory(rules.book)]

    def aims_among(self, aims: dict[str, str]) -> list[tuple[str, str]]:
        own = {name_key(side) for side in self.sides}
        return [(side, aim) for side, aim in aims.items() if name_key(side) in own]


def orders(rules: Rules, state: State, aircraft: Sequence[Aircraft]) -> str:
    """What the player of those aircraft can ask for, from each action's own description."""
    procedure, owned = procedure_of(rules), {each.number for each in aircraft}
    hands = [Hand(rules, state, (number,), owned) for number in owned]
    # A wreck has an order of its own, which he needs to know of beforehand.
    wrecks = {each.number: evolve(each, conditions={"lost": Condition(state.turn)}) for each in aircraft}
    if rules.book.victory.reenter:
        hands += [Hand(rules, evolve(state, aircraft=state.aircraft | wrecks), (number,), owned) for number in owned]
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


def flak_roll(rules: Rules, state: State, mission: Mission, holder: Holder) -> Entries:
    """In full for a player who fires it. The others are told enough to fear it, if the game has any."""
    book = rules.book
    has_batteries = any(each.sheet.role == "battery" for each in state.roster)
    if FLAK not in book.attacks or not (has_batteries or FLAK in " ".join(mission.sequence).lower()):
        return []
    if holder.has_battery:
        return [("Flak", reference.attack_text(book, FLAK, reference.settled_by(book, rules.switches)))]
    told = (book.attacks[FLAK].ruling, f"{reference.first_roll(book, FLAK)}.", "The referee gives the damage.")
    return [("Flak", " ".join(filter(None, told)))]


def position(view: View) -> Entries:
    """What the record sheets do not show, or the referee would have to collect them for."""
    book, state, listed = view.rules.book, view.state, view.display.position(view.state)
    for name, deck in book.decks.items():
        if out := Counter(card for card, _ in state.drawn.get(name, ())):
            cards = [f"{deck.cards[card].text if card else 'face down'} x{count}" for card, count in out.items()]
            left = f"{cards_left(book, state, name)} of {deck.size} are left. Take out: {', '.join(cards)}."
            listed.append((sentence_case(deck.title or name), left))
    if view.parked:
        listed.append(("Still to finish", "; ".join(each.command for each in view.parked) + "."))
    alike = grouped((_standing(book, card), card) for card in view.cards.values()) if state.turn else {}
    for text, same in alike.items():
        if text:
            who = spans(each.number for each in same) if same[1:] else same[0].title
            listed.append((who, f"{sentence_case(text)}."))
    return [*listed, ("Secrets", SECRETS_LEFT_OUT)] if view.hidden else listed


def _standing(book: Rulebook, card: Card) -> str:
    if card.fate and not card.tally:
        return ", ".join(card.restrictions) or card.fate
    said = card.summary
    if card.aircraft.ceiling:
        said.append(f"ceiling {altitude_name(card.aircraft.ceiling)}")
    if fired := [gun.name for gun in card.guns if gun.has_fired]:
        said.append(f"{listing(fired)} fired this turn")
    # Whoever caused damage that goes on acting has the kill if it ends in one.
    for name, by in card.aircraft.blame.items():
        if by and name in card.troubles and each_turn(book.conditions[name]):
            said.append(f"{by} has the credit for “{book.conditions[name].wording(name)}”")
    return ", ".join(said)
