"""The squadron: every man and machine of a campaign, on the table or at base, and what a debrief makes of them.

A `Squadron` holds its men apart from its aircraft. Each man has a claim on one seat, and the first in the list who is
fit flies in it. So a stand-in gives the seat back with no more said.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from math import ceil
from typing import cast

from attrs import evolve

from tracker.engine.rules import Rules
from tracker.model.campaign import Duty, Feat, Overrule
from tracker.model.grouping import grouped
from tracker.model.state import Aircraft, Airman, Crewman, Squadron, State

Kills = Mapping[str, Sequence[Feat | None]]
"""Those of this game, by the id of each man. None is one that the referee took away."""
GONE = ("captured", "killed")


# The squadron as it is


def identified(state: State, aircraft: Aircraft) -> Aircraft:
    """With the ids written out that follow from its stand, so that it and its men can leave that."""
    crew = tuple(man if man.id else evolve(man, id=state.airman_id(aircraft, man)) for man in aircraft.crew)
    return evolve(aircraft, id=state.aircraft_id(aircraft), crew=crew)


def on_the_table(state: State) -> list[Aircraft]:
    return [identified(state, each) for each in state.roster if not each.sheet.is_ground]


def _at_his_post(man: Crewman, post: str) -> Airman:
    """A change of stations lasts for one mission."""
    return Airman(evolve(man, seat=man.came_from, came_from="") if man.came_from else man, post)


def squadron_now(state: State) -> Squadron:
    table = on_the_table(state)
    men = (_at_his_post(man, each.id) for each in table for man in each.crew)
    return Squadron((*(evolve(each, crew=()) for each in table), *state.base.aircraft), (*state.base.men, *men))


def with_kills(man: Crewman, kills: Kills) -> Crewman:
    record = list(man.record)
    for kill in kills.get(man.id, ()):
        if kill:
            record.append(kill)
        elif places := [at for at, each in enumerate(record) if each.kind == "kill"]:
            del record[places[-1]]
    return evolve(man, record=tuple(record)) if man.id in kills else man


def squadron_of(rules: Rules, state: State, kills: Kills) -> Squadron:
    """As it will go on, once the game is debriefed. Until then only the dead have a fate."""
    is_settled, base = is_debriefed(rules, state), state.base
    flights = [*state.flown, *on_the_table(state)]
    # A stand keeps one aircraft of a type, however many have been flown from it.
    places = grouped(((each.number, each.type), each) for each in (*base.aircraft, *flights))
    men = [_rested(each) if is_settled else each for each in base.men]
    for aircraft in flights:
        post = places[aircraft.number, aircraft.type][0].id
        men += (_after_the_flight(rules, state, aircraft, man, post, is_settled) for man in aircraft.crew)
    men = [evolve(each, man=with_kills(each.man, kills)) if each.man.id in kills else each for each in men]
    in_order = sorted(places.values(), key=lambda alike: bool(base.aircraft_with(alike[-1].id)))
    if not is_settled:
        return Squadron(tuple(evolve(alike[-1], id=alike[0].id, crew=()) for alike in in_order), tuple(men))
    squadron = Squadron(tuple(_mended(rules, alike) for alike in in_order), tuple(men))
    for overrule in state.debriefing.overrules:
        squadron = overruled(squadron, overrule, state.campaign.mission)
    return _with_aces(rules, _with_spares(squadron), state.campaign.mission)


# The debrief


def owing_a_roll(state: State) -> Iterator[tuple[Aircraft, Crewman]]:
    """The living men of lost aircraft who have no fate yet, by stand and then by seat."""
    lost = [each for each in (*state.flown, *state.roster) if "lost" in each.conditions]
    for aircraft in sorted(lost, key=lambda each: each.number):
        for man in identified(state, aircraft).crew:
            if aircraft.state_of(man) != "dead" and man.id not in state.debriefing.fates:
                yield aircraft, man


def is_debriefed(rules: Rules, state: State) -> bool:
    """A game without record sheets has nothing to settle."""
    is_done = state.debriefing.is_done or not rules.needs_sheets
    return rules.is_over(state) and is_done and not any(owing_a_roll(state))


def has_flown(rules: Rules, aircraft: Aircraft) -> bool:
    return not aircraft.was_left_out and rules.book.enters_gives not in aircraft.conditions


def _rested(airman: Airman) -> Airman:
    if airman.duty != "resting":
        return airman
    return evolve(airman, duty="resting" if airman.misses > 1 else "fit", misses=airman.misses - 1)


def _after_the_flight(
    rules: Rules, state: State, aircraft: Aircraft, man: Crewman, post: str, is_settled: bool
) -> Airman:
    airman, is_dead = _at_his_post(man, post), aircraft.state_of(man) == "dead"
    if not (is_settled or is_dead):
        return airman
    fate = state.debriefing.fates.get(man.id) if "lost" in aircraft.conditions else None
    fate, misses = "killed" if is_dead else fate, 0
    feats = [Feat(state.campaign.mission, fate, aircraft.title)] if fate else []
    if fate not in GONE:
        misses = man.hits * rules.campaign.rest_per_wound + (rules.campaign.rest_after_loss if fate else 0)
        feats += [Feat(state.campaign.mission, "wounded", aircraft.title)] if man.hits else []
    missions = man.missions + (is_settled and has_flown(rules, aircraft))
    healed = evolve(airman.man, hits=0, panicked=False, missions=missions, record=(*man.record, *feats))
    return Airman(healed, post, cast(Duty, fate) if fate in GONE else "resting" if misses else "fit", misses)


def _mended(rules: Rules, alike: list[Aircraft]) -> Aircraft:
    """The first that was not lost, or else a new one."""
    last = alike[-1]
    kept = {name: getattr(last, name) for name in ("number", "type", "sheet", "group", "player_id", "side")}
    survivor = next((each for each in alike if "lost" not in each.conditions), None)
    if survivor is None:
        return Aircraft(id=alike[0].id, **kept)
    hits = max(survivor.hits - ceil(survivor.sheet.boxes * rules.campaign.repair_percent / 100), 0)
    return Aircraft(id=alike[0].id, name=survivor.name, ratings=survivor.ratings, hits=hits, **kept)


def _with_aces(rules: Rules, squadron: Squadron, mission: int) -> Squadron:
    """An ace's rating is his own, and so stands before his aircraft's. It is not given where it would lower that."""
    needed, posts = rules.campaign.ace_kills, {each.id: each for each in squadron.aircraft}

    def promoted(airman: Airman) -> Airman:
        man = airman.man
        if not man.record or man.is_ace or not 0 < needed <= man.kills:
            return airman
        had = airman.ratings_in(posts.get(airman.post))
        raised = {name: value for name, value in rules.campaign.ace_ratings.items() if value > had.get(name, 0)}
        record = (*man.record, Feat(mission, "ace"))
        return evolve(airman, man=evolve(man, ratings=man.ratings | raised, record=record))

    return evolve(squadron, men=tuple(map(promoted, squadron.men)))


# The referee's word


def overruled(squadron: Squadron, overrule: Overrule, mission: int) -> Squadron:
    """A correction may have taken its man or aircraft away, and then it changes nothing."""
    airman, aircraft = squadron.airman(overrule.man), squadron.aircraft_with(overrule.aircraft)
    if overrule.kind == "duty" and airman:
        changed = _on_duty(airman, cast(Duty, overrule.word), overrule.number, mission)
        return evolve(squadron, men=tuple(changed if each is airman else each for each in squadron.men))
    if overrule.kind == "post" and airman:
        return _posted(squadron, airman, aircraft, overrule.word)
    if aircraft is None:
        return squadron
    if overrule.kind == "away":
        men = (evolve(each, is_spare=True) if each.post == aircraft.id else each for each in squadron.men)
        return Squadron(tuple(each for each in squadron.aircraft if each is not aircraft), tuple(men))
    if overrule.kind == "hits":
        changes = [evolve(aircraft, hits=overrule.number)]
    elif overrule.kind == "player":
        changes = [evolve(aircraft, player_id=overrule.word)]
    else:
        changes = [evolve(aircraft, number=overrule.number)]
        changes += [evolve(other, number=aircraft.number)] if (other := squadron.fitting(changes[0])) else []
    by_id = {each.id: each for each in changes}
    return evolve(squadron, aircraft=tuple(by_id.get(each.id, each) for each in squadron.aircraft))


def _on_duty(airman: Airman, duty: Duty, misses: int, mission: int) -> Airman:
    """A fate of this mission is struck from his record. An older one stands, and he comes back from it."""
    record = list(airman.man.record)
    if duty != airman.duty:
        fates = (airman.duty, "home") if duty in GONE else (airman.duty,)
        struck = [each for each in record if each.kind in fates and each.mission == mission]
        record = [each for each in record if each not in struck]
        if duty in ("captured", "killed"):
            record.append(Feat(mission, duty, struck[0].text if struck else ""))
        elif airman.duty in GONE and not struck:
            record.append(Feat(mission, "returned"))
    return evolve(airman, man=evolve(airman.man, record=tuple(record)), duty=duty, misses=misses)


def _posted(squadron: Squadron, airman: Airman, aircraft: Aircraft | None, seat: str) -> Squadron:
    """The two change places if both have seats. One who is away from the new seat keeps his claim on it."""
    displaced = holders_of(squadron).get((aircraft.id, seat)) if aircraft else None
    if displaced is airman or (aircraft and airman.duty in GONE):
        return squadron
    men = [each for each in squadron.men if each is not displaced]
    at = men.index(airman)
    # The other takes over his very claim, which comes before that of any stand-in.
    if displaced:
        men[at] = (
            evolve(displaced, is_spare=True) if airman.is_spare else _moved(displaced, airman.post, airman.man.seat)
        )
    else:
        del men[at]
    men.append(_moved(airman, aircraft.id, seat) if aircraft else evolve(airman, is_spare=True))
    return evolve(squadron, men=tuple(men))


def _moved(airman: Airman, post: str, seat: str) -> Airman:
    return evolve(airman, man=evolve(airman.man, seat=seat), post=post, is_spare=False)


# From the squadron to the table


def holders_of(squadron: Squadron) -> dict[tuple[str, str], Airman]:
    """Who flies in each seat, by the id of its aircraft and its name."""
    claims = (each for each in reversed(squadron.men) if each.duty == "fit" and not each.is_spare)
    return {(each.post, each.man.seat): each for each in claims}


def manned(state: State, stands: Iterable[int], squadron: Squadron, staying: Set[str] = frozenset()) -> State:
    """With the squadron's aircraft on each of those stands that it fits, and the rest of the squadron at base.

    A new man takes any empty seat. The men whose ids are `staying` give theirs up to nobody who is known.
    """
    holders, table = holders_of(squadron), dict(state.aircraft)
    known = {each.man.id for each in squadron.men}

    def man_for(stand: Aircraft, post: str, man: Crewman) -> Crewman:
        holder, id_ = holders.get((post, man.seat)), state.airman_id(stand, man)
        if holder and (holder.man.id == id_ or id_ not in staying or not holder.man.is_notable):
            return holder.man
        if holder and id_ not in known:
            return Crewman(man.seat, id=man.id)
        if holder and (he := squadron.airman(id_)) and he.duty == "fit" and he not in holders.values():
            return evolve(he.man, seat=man.seat)
        new = Crewman(man.seat) if man.id else man
        while state.airman_id(stand, new) in known:
            new = Crewman(man.seat, id=f"{state.airman_id(stand, new)}+")
        return new

    for stand in (state.aircraft[number] for number in stands):
        if carried := squadron.fitting(stand):
            table[stand.number] = evolve(
                stand,
                id=carried.id,
                name=carried.name or state.campaign.stand_names.get(str(stand.number), ""),
                ratings=stand.ratings | carried.ratings,
                hits=min(carried.hits, max(stand.sheet.boxes - 1, 0)),
                crew=tuple(man_for(stand, carried.id, man) for man in stand.crew),
            )
        elif stand.id:
            table[stand.number] = evolve(stand, id="", hits=0, crew=tuple(Crewman(man.seat) for man in stand.crew))
    state = evolve(state, aircraft=table)
    return evolve(state, base=_at_base(state, squadron))


def _at_base(state: State, squadron: Squadron) -> Squadron:
    flying = {state.aircraft_id(each) for each in state.roster}
    seated = {state.airman_id(each, man) for each in state.roster for man in each.crew}
    men = (each for each in _with_spares(squadron).men if each.man.id not in seated and stays_on(each))
    return Squadron(tuple(each for each in squadron.aircraft if each.id not in flying), tuple(men))


def _with_spares(squadron: Squadron) -> Squadron:
    """A stand-in whose seat has gone back to its owner has no more claim on it."""
    holders, taken, men = holders_of(squadron), set[tuple[str, str]](), []
    for airman in squadron.men:
        seat = airman.post, airman.man.seat
        men.append(evolve(airman, is_spare=True) if seat in taken and airman.duty not in GONE else airman)
        if holders.get(seat) is airman:
            taken.add(seat)
    return evolve(squadron, men=tuple(men))


def stays_on(airman: Airman) -> bool:
    """A next mission forgets a man who has no name, no kill and no seat to come back to."""
    return airman.man.is_notable or not (airman.is_spare or airman.duty in GONE)
