"""What a write-up says of the crews: after one mission, and over a whole campaign."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from tracker.engine.squadron import is_debriefed, squadron_of
from tracker.journal.chain import Chain
from tracker.journal.view import View
from tracker.model.campaign import FeatKind
from tracker.model.grouping import grouped
from tracker.model.state import Squadron, State
from tracker.model.text import counted, in_words, listing
from tracker.views.display import so_many
from tracker.views.squadron import Career, aces, roll_of_honour

MOST_DEAD_NAMED = 6
_FATES: dict[FeatKind, str] = {
    "killed": "Killed",
    "captured": "Captured",
    "home": "Got home after going down",
    "wounded": "Wounded",
}


def crew_news(view: View, names: Mapping[str, str], *, has_debrief: bool) -> list[str]:
    """The kills that the referee added, and what befell the men. `names` are today's, by id."""
    claims = view.timeline.claims
    is_settled = has_debrief and view.state.debriefing.is_done and is_debriefed(view.rules, view.state)
    dead = [] if is_settled else _dead_aboard(view.state, names)
    if not (claims or is_settled):
        return dead
    # Only of the men who flew, which spares reading all those at base in every mission of a long campaign.
    state = evolve(view.state, base=Squadron())
    squadron, mission = squadron_of(view.rules, state, view.timeline.kills_by_airman()), state.campaign.mission
    seats = {state.airman_id(each, man): (each, man) for each in (*state.flown, *state.roster) for man in each.crew}

    def called(id_: str) -> str:
        aircraft, man = seats.get(id_, (None, None))
        return names.get(id_) or (f"the {man.seat} of {aircraft.title}" if aircraft and man else "a man at base")

    told = []
    for claim in claims:
        deed = "gave a kill to" if claim.amount > 0 else "took a kill from"
        told.append(f"The referee {deed} {called(claim.airman)}{claim.text and f': {claim.text}'}.")
    men = (each.man for each in squadron.men if is_settled)
    feats = grouped((feat.kind, man) for man in men for feat in man.record if feat.mission == mission)
    for kind, heading in _FATES.items():
        if all_ := feats.get(kind):
            known = [called(man.id) for man in all_ if man.kills or man.id in names]
            others = [f"{so_many(len(all_) - len(known), 'man', 'men')} with no name"] * (len(all_) > len(known))
            told.append(f"{heading}: {listing([*known, *others])}.")
    if new_aces := [called(man.id) for man in feats.get("ace", ())]:
        told.append(f"{'New aces' if new_aces[1:] else 'A new ace'}: {listing(new_aces)}.")
    return [*told, *dead]


def _dead_aboard(state: State, names: Mapping[str, str]) -> list[str]:
    """The list of losses does not cover these men, and only a debrief would tell of them."""
    dead = [
        names.get(state.airman_id(each, man)) or f"the {man.seat} of {each.title}"
        for each in state.roster
        if "lost" not in each.conditions
        for man in each.crew
        if each.state_of(man) == "dead"
    ]
    who = listing(dead) if len(dead) <= MOST_DEAD_NAMED else so_many(len(dead), "man", "men")
    return [f"Dead in aircraft that were not lost: {who}."] if dead else []


class CampaignStory:
    """The figures are those that the last game holds, and so are whole even if an earlier file is gone."""

    def __init__(self, chain: Chain, last: View) -> None:
        campaign, self._kills_needed = chain.campaign, last.rules.campaign.ace_kills
        self.name, self.missions, self.missing = campaign.name, campaign.mission, chain.missing
        self.careers = last.notable_careers
        self.aces, self.roll_of_honour = aces(self.careers, self._kills_needed), roll_of_honour(self.careers)
        self.caveats = [
            f"The file of mission {each.mission} ({each.name}) was not found, so its story is not told. Its kills, "
            "losses and standings are counted."
            for each in self.missing
        ]
        self.caveats += [
            f"Mission {each.mission} has had later entries, which cannot be carried on without the next mission's file."
            for each in chain.stranded()
        ]
        self.caveats += [
            f"{each.text} That {'was left as it was' if each.is_declined else 'has not been carried on'}, so what is "
            "told of later missions, and the totals, may not agree with it."
            for each in chain.drifts()
        ]

    def ace_lines(self) -> list[str]:
        lines = [f"{_known_as(each)}: {_tally(each)}{f'; {each.duty}' * each.is_gone}." for each in self.aces]
        best = max((each.man.kills for each in self.careers), default=0)
        if lines or not (best and self._kills_needed):
            return lines
        leaders = [each.man.name or f"the {each.seat}" for each in self.careers if each.man.kills == best]
        who = listing(leaders) if len(leaders) <= 3 else f"{in_words(len(leaders))} men"
        return [f"Nobody has the {so_many(self._kills_needed, 'kill')} yet. The most is {in_words(best)}, by {who}."]

    def honour_lines(self) -> list[str]:
        return [f"{_known_as(each)}: {each.duty}, after {_tally(each)}." for each in self.roll_of_honour]


def _known_as(career: Career) -> str:
    about: Sequence[str] = [career.seat if career.man.name else "", career.player and f"{career.player}'s"]
    return f"{career.name} ({', '.join(filter(None, about))})" if any(about) else career.name


def _tally(career: Career) -> str:
    missions = counted(career.man.missions, "mission")
    return f"{counted(career.man.kills, 'kill')} in {missions}" if career.man.kills else missions
