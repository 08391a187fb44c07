"""The squadron in words: a man's duty and career, an aircraft's state, and how two squadrons differ."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from tracker.engine.squadron import GONE, squadron_now
from tracker.model.campaign import Feat
from tracker.model.grouping import grouped
from tracker.model.standing import Standing
from tracker.model.state import Aircraft, Airman, Crewman, Squadron, State
from tracker.model.text import counted, listing, name_key
from tracker.rulebook.tables import HITS


class Career(NamedTuple):
    """All that is shown of a man. The screen, the phones, the handouts and the write-up only draw it."""

    airman: Airman
    aircraft: Aircraft | None
    """None once it has left the squadron."""
    player: str

    @property
    def man(self) -> Crewman:
        return self.airman.man

    @property
    def seat(self) -> str:
        """For example "tail of 25 B-24"."""
        seat = "former " * self.airman.is_spare + self.man.seat
        return f"{seat} of {self.aircraft.title}" if self.aircraft else seat

    @property
    def name(self) -> str:
        return self.man.name or f"The {self.seat}"

    @property
    def duty(self) -> str:
        airman = self.airman
        if airman.duty == "resting":
            return f"resting for {counted(airman.misses, 'mission')}"
        if self.is_gone:
            return f"{airman.duty} in mission {self.gone_in}"
        return "fit, with no seat" if airman.is_spare else "fit"

    @property
    def is_gone(self) -> bool:
        return self.airman.duty in GONE

    @property
    def gone_in(self) -> int:
        return max((each.mission for each in self.man.record if each.kind == self.airman.duty), default=0)

    @property
    def figures(self) -> str:
        """For example "6 missions flown, 5 kills, ace"."""
        man = self.man
        said = [
            f"{counted(man.missions, 'mission')} flown",
            counted(man.kills, "kill") * bool(man.kills),
            "ace" * man.is_ace,
        ]
        return ", ".join(filter(None, [*said, *(f"{name} {value}" for name, value in man.ratings.items())]))

    @property
    def summary(self) -> str:
        """All but his name and record."""
        return f"{self.seat}; {self.duty}; {self.figures}" if self.man.name else f"{self.duty}; {self.figures}"

    @property
    def record(self) -> list[str]:
        """A line for each mission in which something befell him."""
        missions = grouped((each.mission, each) for each in self.man.record)
        return [f"Mission {number}: {'; '.join(map(_told, feats))}" for number, feats in missions.items()]

    @property
    def ratings(self) -> dict[str, int]:
        return self.airman.ratings_in(self.aircraft)


def _told(feat: Feat) -> str:
    flying = f" in {feat.text}" if feat.text else ""
    return {
        "kill": f"shot down {feat.text or 'an aircraft, on the word of the referee'}",
        "ace": "became an ace",
        "wounded": f"was wounded{flying}",
        "home": f"went down{flying}, and got home",
        "captured": f"went down{flying}, and was captured" if flying else "was captured",
        "killed": f"was killed{flying}",
        "returned": "came back",
    }[feat.kind]


def careers_of(state: State, squadron: Squadron) -> list[Career]:
    """In order of stand, and then of the seats on its sheet."""
    posts = {each.id: each for each in squadron.aircraft}

    def place(career: Career) -> tuple[bool, int, int]:
        aircraft, seat = career.aircraft, career.man.seat
        seats = aircraft.sheet.crew if aircraft else ()
        return aircraft is None, aircraft.number if aircraft else 0, seats.index(seat) if seat in seats else len(seats)

    manned = ((each, posts.get(each.post)) for each in squadron.men)
    return sorted((Career(each, post, state.player_of(post) if post else "") for each, post in manned), key=place)


def careers_for(careers: Iterable[Career], state: State, aircraft: Collection[Aircraft]) -> list[Career]:
    """The men of those aircraft, and of any others that their players have at base."""
    players = {each.player_id for each in aircraft} - {""}
    posts = {state.aircraft_id(each) for each in aircraft}
    posts |= {each.id for each in (*state.base.aircraft, *state.flown) if each.player_id in players}
    return [each for each in careers if each.airman.post in posts]


def aces(careers: Iterable[Career], kills_needed: int) -> list[Career]:
    """Most kills first."""
    found = (each for each in careers if each.man.is_ace or 0 < kills_needed <= each.man.kills)
    return sorted(found, key=lambda each: (-each.man.kills, name_key(each.name)))


def roll_of_honour(careers: Iterable[Career]) -> list[Career]:
    """The dead and the prisoners who are known by a name or a kill, in the order that they were lost."""
    return sorted((each for each in careers if each.is_gone and each.man.is_notable), key=lambda each: each.gone_in)


def damage_text(aircraft: Aircraft) -> str:
    if HITS in aircraft.hidden:
        return "damage secret"
    return f"{aircraft.hits} of {aircraft.sheet.boxes} boxes crossed" if aircraft.hits else "undamaged"


# Differences


def squadron_changes(before: State, was: Squadron, after: State, now: Squadron) -> list[str]:
    """A line for each man and aircraft that differs. Men with no name or kill are only counted."""
    old, new = ({each.man.id: each for each in careers_of(*pair)} for pair in ((before, was), (after, now)))
    lines, unnamed = list[str](), 0
    for id_ in new | old:
        career = new.get(id_) or old[id_]
        changes = _changed(*(_about_a_man(each[id_]) if id_ in each else [] for each in (old, new)))
        if any(each[id_].man.is_notable for each in (old, new) if id_ in each):
            lines += [f"{career.name}: {changes}"] if changes else []
        else:
            unnamed += bool(changes)
    for id_, aircraft in {each.id: each for each in (*was.aircraft, *now.aircraft)}.items():
        told = (_about_an_aircraft(state, each.aircraft_with(id_)) for state, each in ((before, was), (after, now)))
        lines += [f"{aircraft.title}: {changes}"] if (changes := _changed(*told)) else []
    return lines + [f"{counted(unnamed, 'man', 'men')} with no name: another fate or seat"] * bool(unnamed)


def start_changes(was: State, now: State) -> list[str]:
    """How two first states of a game differ."""
    old, new = (_whole(each) for each in (was, now))
    lines = squadron_changes(was, old, now, new)
    lines += [
        f"{name} is now called {now.players[id_]}" for id_, name in was.players.items() if now.players[id_] != name
    ]
    lines += _standings_changes(was.campaign.standings, now.campaign.standings)
    flying = was.aircraft.keys() | now.aircraft.keys()
    differing = sorted(number for number in flying if was.aircraft.get(number) != now.aircraft.get(number))
    if differing and was.campaign.is_flying_on:
        lines.append(f"Not as it flew on: {listing(differing)}")
    if was.debriefing.fates != now.debriefing.fates:
        lines.append("The earlier game's own debrief differs, and its dice come before this one's")
    if not lines and (differing or (was.base, was.flown, was.debriefing) != (now.base, now.flown, now.debriefing)):
        lines.append("The squadron's records differ in their details")
    return lines


def _whole(state: State) -> Squadron:
    squadron = squadron_now(state)
    earlier = (Airman(man, each.id) for each in state.flown for man in each.crew)
    return Squadron((*squadron.aircraft, *state.flown), (*squadron.men, *earlier))


def _standings_changes(was: dict[str, Standing], now: dict[str, Standing]) -> Iterator[str]:
    for id_, standing in (was | now).items():
        old, new = (each[id_].total_text if id_ in each else "nothing" for each in (was, now))
        if old != new:
            yield f"{standing.name}'s standing: {new} (was {old})"


def _about_a_man(career: Career) -> list[str]:
    man, scrapes = career.man, {"wounded": "wounded", "home": "down and home"}
    others = [f"{scrapes[each.kind]} in mission {each.mission}" for each in man.record if each.kind in scrapes]
    said = [career.duty, counted(man.missions, "mission"), counted(man.kills, "kill"), "an ace" * man.is_ace]
    named = f"called {man.name}" if man.name else ""
    return list(
        filter(None, [*said, named, f"{man.seat} of {career.aircraft.number}" if career.aircraft else "", *others])
    )


def _about_an_aircraft(state: State, aircraft: Aircraft | None) -> list[str]:
    if aircraft is None:
        return []
    name, player = aircraft.name, state.player_of(aircraft)
    labels = [f"named {name}" if name else "unnamed", f"flown by {player or 'nobody'}", f"on stand {aircraft.number}"]
    return ["lost" if "lost" in aircraft.conditions else damage_text(aircraft), *labels]


def _changed(was: list[str], now: list[str]) -> str:
    """With no phrases, it is not in the squadron."""
    if not (was and now):
        return f"in the squadron after all, {now[0]}" if now else "no longer in the squadron"
    return phrase_changes(was, now)


def phrase_changes(was: list[str], now: list[str]) -> str:
    """For example "now burning (was undamaged)". Nothing, if they say the same."""
    gone, new = [each for each in was if each not in now], [each for each in now if each not in was]
    if not new:
        return f"no longer {', '.join(gone)}" if gone else ""
    return f"now {', '.join(new)}" + (f" (was {', '.join(gone)})" if gone else "")
