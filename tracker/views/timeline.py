"""A game's timeline, folded from its events: who flew each aircraft when, each spell of a condition, and each loss."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from attrs import define, evolve

from tracker.engine.rules import Rules
from tracker.engine.squadron import Kills, squadron_of
from tracker.model.campaign import Feat
from tracker.model.copies import copy_with
from tracker.model.events import Code, Event
from tracker.model.grouping import grouped
from tracker.model.state import Aircraft, State
from tracker.rulebook.attacks import FLAK

GUNFIRE = "gunfire"


@define
class Spell:
    """One unbroken time for which a condition held."""

    number: int
    begun: Event
    ended: Event | None = None

    @property
    def since(self) -> int | None:
        """The turn in which it began. None if it came from an earlier game."""
        return self.begun.turn if self.begun.action else None


class Casualty(NamedTuple):
    """A loss. Its aircraft have the players who were flying them then."""

    turn: int
    victim: Aircraft
    cause: str
    victor: Aircraft | None
    since: int | None = None
    """The turn in which the condition that ended it began, unless it `is_brought`."""
    row: str = ""
    """The printed row that did it, if one did."""
    is_crash: bool = False
    """It can be repaired and fly again."""
    action: int = 0
    attack: int = 0
    """The action that earned the victor his credit: this one, or the one that began the condition."""
    guards: str = ""
    """Those of its event."""
    card: str = ""
    """The name of the event card that he drew, if that did it. There is then no `row`."""
    is_brought: bool = False
    """It came to this game with the condition that ended it."""
    airman: str = ""
    """The id of the man in the victor who did it."""
    gunner: str = ""
    """His name, where a write-up has looked that up."""
    is_disallowed: bool = False
    """The referee has taken the kill from that man."""

    @property
    def is_friendly(self) -> bool:
        return on_one_side(self.victim, self.victor)

    @property
    def scorer(self) -> Aircraft | None:
        """Who has the honour of it."""
        return None if self.is_friendly or self.is_disallowed else self.victor


class Timeline:
    """Names and sides are today's, because they are often entered late. Only an aircraft's player goes by the time."""

    def __init__(self, rules: Rules, state: State, events: Sequence[Event]) -> None:
        self.rules, self.events = rules, list[Event]()
        self.play: dict[int, list[Event]] = {number: [] for number in state.aircraft}
        """What happened to each aircraft, leaving out how it joined and who was given it."""
        self.spells: list[Spell] = []
        self.casualties: list[Casualty] = []
        """Ground stands too, but no loss that was withdrawn."""
        self.score_steps: dict[tuple[int, str], list[Event]] = {}
        """By stand and part of a game's own score: its changes by one, without those taken back by hand."""
        self.claims: list[Event] = []
        """The kills that the referee gave or took away, unless there was none to take."""
        self.claims_standing: list[Event] = []
        """Those that he gave and has not taken back, and those that took away an earlier game's kill."""
        self._owners = grouped((each.number, each) for each in events if each.code is Code.OWNER and each.number)
        self._latest_spells: dict[tuple[int, str], Spell] = {}
        self._joined: dict[int, int] = {}
        self.extend(state, events)

    def extend(self, state: State, events: Sequence[Event]) -> None:
        """With later events, in which no aircraft joins or changes hands."""
        self.state = state
        self.events += events
        for event in events:
            if event.code is Code.CLAIM and self._follow_claim(event):
                self.claims.append(event)
            if event.number and event.code is not Code.OWNER:
                if self._joined.setdefault(event.number, event.action) != event.action:
                    self.play[event.number].append(event)
                self._follow(event.number, event)

    def _follow(self, number: int, event: Event) -> None:
        if event.code is Code.BEGUN:
            self.spells.append(Spell(number, event))
            self._latest_spells[number, event.name] = self.spells[-1]
        elif event.code is Code.ENDED and (spell := self.spell(number, event.name)):
            spell.ended = event
        elif event.code is Code.LOSS:
            self.casualties.append(self._casualty(number, event))
        elif event.code is Code.LOSS_WITHDRAWN:
            self.casualties.remove([each for each in self.casualties if each.victim.number == number][-1])
        elif event.code is Code.SCORE:
            self._follow_score(number, event)

    def _follow_claim(self, claim: Event) -> bool:
        """Whether it did anything. One that takes a kill away takes the man's latest, however he came by it."""
        if claim.amount > 0:
            self.claims_standing.append(claim)
            return True
        given = [each for each in self.claims_standing if each.airman == claim.airman]
        scored = [each for each in self.losses if each.scorer and each.airman == claim.airman]
        kills: list[Casualty | Event] = [*scored, *(each for each in given if each.amount > 0)]
        latest = max(kills, key=attrgetter("action"), default=None)
        if isinstance(latest, Casualty):
            self.casualties[self.casualties.index(latest)] = latest._replace(is_disallowed=True)
        elif latest:
            self.claims_standing.remove(latest)
        elif len(given) < self._earlier_kills(claim.airman):
            self.claims_standing.append(claim)
        else:
            return False
        return True

    def _earlier_kills(self, id_: str) -> int:
        airman = squadron_of(self.rules, self.state, {}).airman(id_)
        return airman.man.kills if airman else 0

    def _follow_score(self, number: int, event: Event) -> None:
        """Play moves each part of a score one way only, so a step back is the referee's, and cancels the latest."""
        steps = self.score_steps.setdefault((number, event.name), [])
        step = event._replace(amount=1 if event.amount > 0 else -1)
        for _ in range(abs(event.amount)):
            if steps and steps[-1].amount != step.amount:
                self._take_back(number, steps.pop())
            else:
                steps.append(step)

    def _take_back(self, number: int, step: Event) -> None:
        """The credit for a kill goes with its point, and a crash with its cost."""
        for at, each in enumerate(self.casualties):
            if each.action != step.action:
                continue
            if step.name == self.rules.score_for_a_kill and each.victor and each.victor.number == number:
                self.casualties[at] = each._replace(victor=None)
                return
            if step.name == self.rules.score_for_a_loss and each.victim.number == number:
                del self.casualties[at]
                return

    def _casualty(self, number: int, loss: Event) -> Casualty:
        spell = self._latest_spells.get((number, loss.condition))
        # A loss by a condition goes back to the attack that began it.
        attack = spell.begun if spell and spell.begun.by == loss.by else loss
        victim = self.as_flown(number, loss.action)
        victor = self.as_flown(loss.by, attack.action) if loss.by and loss.by in self.state.aircraft else None
        is_flak = victor and victor.sheet.is_ground and loss.cause in (GUNFIRE, "")
        needs_no_row = loss.cause and (spell or 0 < victim.sheet.boxes == victim.hits)
        is_a_card = any(
            (each.code, each.name, each.text, each.action)
            == (Code.TABLE, self.rules.card_table, loss.text, loss.action)
            for each in self.play[number]
        )
        return Casualty(
            loss.turn,
            victim,
            FLAK if is_flak else loss.cause,
            victor,
            since=spell.since if spell else None,
            row="" if needs_no_row or is_a_card else loss.text,
            is_crash=not self.spell(number, "lost"),
            action=loss.action,
            attack=attack.action,
            guards=loss.guards,
            card=loss.text.partition(": ")[0] if is_a_card else "",
            is_brought=bool(spell and not spell.since),
            # An event that is older than airmen has only the gun.
            airman=attack.airman or self.rules.gunner(self.state, loss.by, attack.gun),
        )

    @property
    def losses(self) -> list[Casualty]:
        """Of aircraft."""
        return [each for each in self.casualties if not each.victim.sheet.is_ground]

    @property
    def destroyed(self) -> list[Casualty]:
        """Of ground stands."""
        return [each for each in self.casualties if each.victim.sheet.is_ground]

    @property
    def scorers(self) -> list[Aircraft]:
        """The aircraft of each kill, with those that the referee gave to a man on the table."""
        given = (self.as_flown(it.number, it.action) for it in self.claims_standing if it.number and it.amount > 0)
        return [*(each.scorer for each in self.losses if each.scorer), *given]

    def kills_by_airman(self) -> Kills:
        mission = self.state.campaign.mission
        scored = [
            (each.action, each.airman, Feat(mission, "kill", f"{each.victim.title}, in turn {each.turn}"))
            for each in self.losses
            if each.scorer
        ]
        claimed = [
            (each.action, each.airman, Feat(mission, "kill", each.text) if each.amount > 0 else None)
            for each in self.claims_standing
        ]
        return grouped((airman, kill) for _, airman, kill in sorted([*scored, *claimed], key=itemgetter(0)))

    def spell(self, number: int, condition: str) -> Spell | None:
        """The one that has not ended."""
        spell = self._latest_spells.get((number, condition))
        return spell if spell and not spell.ended else None

    def owner(self, number: int, action: int) -> str:
        """The id of its player just after that action. What came before it had any is its first player's."""
        owners = self._owners.get(number)
        return owners[max(bisect_right(owners, action, key=lambda each: each.action) - 1, 0)].name if owners else ""

    def as_flown(self, number: int, action: int) -> Aircraft:
        """The aircraft as it stands, but with the player that it had then."""
        return copy_with(self.state.aircraft[number], player_id=self.owner(number, action))

    def as_settled(self, settled: tuple[int, State] | None) -> State:
        """The game as it stands, with the players who were flying at the action that settled its winners."""
        if settled is None:
            return self.state
        return evolve(self.state, aircraft={each: self.as_flown(each, settled[0]) for each in self.state.aircraft})

    def as_flown_when(self, number: int, *conditions: str) -> Aircraft:
        """With the player that it had when it first came by one of these, or with today's if it has none of them."""
        begun = [spell.begun.action for name in conditions if (spell := self.spell(number, name))]
        return self.as_flown(number, min(begun)) if begun else self.state.aircraft[number]

    def ever_flown_by(self, player_id: str) -> set[int]:
        return {number for number, owners in self._owners.items() if any(each.name == player_id for each in owners)}

    @cached_property
    def lineup(self) -> list[Aircraft]:
        """Each aircraft once for each player who flew it. One who handed it on before it did anything is left out."""
        active = {
            (number, self.owner(number, event.action))
            for events in self.play.values()
            for event in events
            for number in (event.number, event.by)
            if number
        }
        lineup = []
        for aircraft in self.state.roster:
            number, owners = aircraft.number, self._owners.get(aircraft.number, [])
            earlier = [
                was.name
                for was, handed_on in pairwise(owners)
                if (number, was.name) in active or max(was.turn, 1) < handed_on.turn
            ]
            players = filter(None, dict.fromkeys([*earlier, aircraft.player_id]))
            lineup += [evolve(aircraft, player_id=player_id) for player_id in players]
        return lineup

    @property
    def is_untouched(self) -> bool:
        """Nothing has happened but setting up, also in a game that is at turn 1 from the moment that it is made."""
        state = self.state
        if not state.turn:
            return True
        if state.turn > self.rules.first_turn or self.rules.is_over(state):
            return False
        return not any(map(self._shows_play, state.roster))

    def _shows_play(self, aircraft: Aircraft) -> bool:
        """A slip that was put right by hand leaves no sign, and nor does taking a spare model off the table."""
        events = self.play[aircraft.number]
        changes = net_changes(events)
        del changes[Code.BEGUN, "removed"]
        return (
            bool(aircraft.fired or aircraft.cards)
            or any(changes.values())
            or any(each.code is Code.TABLE for each in events)
        )


def net_changes(events: Sequence[Event]) -> Counter[tuple[Code, str]]:
    """What one aircraft's events add up to, by code and name. An end counts against its beginning."""
    net: Counter[tuple[Code, str]] = Counter()
    for event in events:
        if event.code in (Code.HIT, Code.PART, Code.MARK, Code.SPENT, Code.SCORE, Code.CREW, Code.PANIC):
            net[event.code, event.name] += event.amount
        elif event.code in (Code.BEGUN, Code.ENDED):
            net[Code.BEGUN, event.name] += 1 if event.code is Code.BEGUN else -1
        elif event.code in (Code.ENGINE_OUT, Code.ENGINE_RUNNING):
            net[Code.ENGINE_OUT, str(event.amount)] += 1 if event.code is Code.ENGINE_OUT else -1
    return net


def on_one_side(one: Aircraft, other: Aircraft | None) -> bool:
    return bool(other and one.side and one.side == other.side)
