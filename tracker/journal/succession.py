"""What a game takes over from the one before it: the squadron of a next mission, or the flight that goes on."""

from collections.abc import Iterable, Set
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from tracker.engine.rules import Rules
from tracker.engine.squadron import is_debriefed, manned, on_the_table, with_kills
from tracker.journal.view import View
from tracker.model.campaign import Campaign, EarlierGame
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, Condition, Squadron, State
from tracker.model.text import clean
from tracker.views.standings import campaign_standings


class Earlier(NamedTuple):
    """The game that another follows, as far as it has been played."""

    view: View
    path: Path
    identity: str
    end: tuple[int, str]

    @property
    def link(self) -> EarlierGame:
        view = self.view
        return EarlierGame(
            view.state.campaign.mission, view.rules.book.title, clean(self.path.stem), self.identity, self.end
        )

    @property
    def squadron(self) -> Squadron:
        rules, state, name = self.view.rules, self.view.state, self.path.name
        if not rules.is_over(state):
            raise Refusal(
                f"{name} is not over. A next mission starts from a game that has had its 'end' and 'debrief'."
            )
        if not is_debriefed(rules, state):
            raise Refusal(f"{name} has men or aircraft still to be settled: it needs its 'debrief' first.")
        return self.view.squadron

    def campaign(self, own: Campaign, *, is_flying_on: bool) -> Campaign:
        """As the later game has it. `own` has what was chosen for that game."""
        before = self.view.state.campaign
        return evolve(
            own,
            name=own.name or before.name or clean(self.path.stem),
            mission=before.mission + (not is_flying_on),
            games=(*before.games, self.link),
            standings=campaign_standings(self.view.timeline, self.view.standings),
        )


def with_the_squadron(first: State, earlier: Earlier, staying: Set[str] = frozenset()) -> State:
    """A next mission's first state, from its own roster or from its first state as it was."""
    squadron, campaign = earlier.squadron, earlier.campaign(first.campaign, is_flying_on=False)
    state = evolve(first, campaign=campaign, players=first.players | earlier.view.state.players)
    stands = [each.number for each in state.roster if not each.sheet.is_ground]
    state = manned(state, stands, squadron, staying)
    players = {
        each.number: evolve(each, player_id=carried.player_id)
        for each in state.roster
        if each.number not in campaign.recast and (carried := squadron.fitting(each))
    }
    return evolve(state, aircraft=state.aircraft | players)


def with_the_flight(first: State, earlier: Earlier, rules: Rules) -> State:
    """The first state of a game that flies on. The rest of the squadron waits for the debrief that follows it."""
    view, kills = earlier.view, earlier.view.timeline.kills_by_airman()
    state, going_on = view.state, _going_on(view, rules)

    def so_far(aircraft: Iterable[Aircraft]) -> list[Aircraft]:
        return [evolve(each, crew=tuple(with_kills(man, kills) for man in each.crew), own=None) for each in aircraft]

    table = so_far(on_the_table(state))
    flight = {each.number: _flying_on(each, state, rules) for each in table if each.number in going_on}
    joined_here = {each.number: each for each in first.roster if not each.id}
    if taken := flight.keys() & joined_here.keys():
        raise Refusal(f"Stand {min(taken)} is taken by {joined_here[min(taken)].title}.")
    men = tuple(evolve(each, man=with_kills(each.man, kills)) for each in state.base.men)
    return evolve(
        first,
        aircraft=flight | joined_here,
        players=first.players | state.players,
        campaign=earlier.campaign(first.campaign, is_flying_on=True),
        base=evolve(state.base, men=men),
        flown=(*so_far(state.flown), *(each for each in table if each.number not in going_on)),
        debriefing=evolve(state.debriefing, is_done=False),
    )


def _going_on(earlier: View, sequel: Rules) -> set[int]:
    title, through = earlier.rules.book.title, earlier.rules.sequel_aircraft(earlier.state)
    if through is None:
        raise Refusal(f"No aircraft go on from a game of {title} in the same flight. --after begins a next mission.")
    if not sequel.first_turn:
        raise Refusal(f"{sequel.book.title} cannot follow {title}: it starts with aircraft of its own.")
    if not through:
        raise Refusal("No bomber has got through in that game, so there is none to carry on.")
    return {each.number for each in through}


def _flying_on(aircraft: Aircraft, state: State, sequel: Rules) -> Aircraft:
    """It keeps the damage that the sequel knows, to mean what the sequel says."""
    book = sequel.book
    kept = {name for name, rule in book.conditions.items() if not rule.out_of_play}
    lasting = (name for name, held in aircraft.conditions.items() if name in kept and held.until is None)
    return evolve(
        aircraft,
        altitude=None,
        ceiling=None,
        marks={name: count for name, count in aircraft.marks.items() if name in book.marks},
        conditions=dict.fromkeys(lasting, Condition(0)),
        blame={},
        fired={},
        cards=(),
        earlier_kills=tuple(state.kills_of(aircraft)),
        losses=(),
        reentries=0,
    )


def left_as_it_is(later: View, earlier: Earlier) -> State:
    """The first state with only its link brought up to date, to show that the correction has been seen."""
    campaign = later.first.campaign
    return evolve(later.first, campaign=evolve(campaign, games=(*campaign.games[:-1], earlier.link)))


def carried_again(later: View, earlier: Earlier) -> State:
    """The first state that a game would have, had it begun from the earlier one as that stands now."""
    first = later.first
    if first.campaign.is_flying_on:
        return with_the_flight(first, earlier, later.rules)
    # A man who was named in this game really flew in it. Were his seat given back, its owner would get his name.
    began = {first.airman_id(each, man): man.name for each in first.roster for man in each.crew}
    men = (each.man for each in later.squadron.men)
    return with_the_squadron(first, earlier, {man.id for man in men if began.get(man.id, man.name) != man.name})
