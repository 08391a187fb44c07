"""The raid's clock, as a write-up tells it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tracker.games.raid.rules import RaidRules
from tracker.games.raid.scenario import progress
from tracker.model.state import Aircraft, State
from tracker.model.text import listing
from tracker.views.narrator import Narrator, TurningPoint, in_words, so_many, was_or_were


class RaidNarrator(Narrator):
    rules: RaidRules

    def result(self, state: State) -> str:
        needed, winners = so_many(self.rules.scenario.to_win, "bomber"), self.rules.winners(state)
        if winners == ["us"]:
            return f"The US won, getting through the {needed} that it needed."
        return f"The Axis won: the US needed to get {needed} through, and had too few left." if winners else ""

    def winning(self, state: State) -> list[Aircraft]:
        winners = self.rules.winners(state)
        return [each for each in state.roster if ("us" if _is_us(each) else "axis") in winners]

    def account(self, state: State) -> list[str]:
        bombers = [each for each in state.roster if each.sheet.role == "bomber"]
        counts = Counter(self._fate(state, each) for each in bombers)
        wordings = {
            "through": "got through",
            "lost": "{was} lost",
            "aborted": "aborted",
            "removed": "{was} taken off the table",
            "running": "had still to get there",
        }
        if len(counts) == 1 and len(bombers) > 2:
            return [f"All {in_words(len(bombers))} bombers {wordings[next(iter(counts))].format(was='were')}."]
        parts = [
            f"{in_words(counts[fate])} {wording.format(was=was_or_were(counts[fate]))}"
            for fate, wording in wordings.items()
            if counts[fate]
        ]
        return [f"Of {so_many(len(bombers), 'bomber')}, {listing(parts)}."] if bombers else []

    def _fate(self, state: State, bomber: Aircraft) -> str:
        truths = self.rules.truths(state, bomber)
        fates = {"through": "through", "lost": "lost", "aborting": "aborted", "exited": "aborted", "removed": "removed"}
        return next((fate for name, fate in fates.items() if name in truths), "running")

    def turning_points(self, turns: Mapping[int, State]) -> list[TurningPoint]:
        states = list(turns.values())
        return [*_fighters_arriving(states), *self._last_spare(states)]

    def _last_spare(self, turns: Sequence[State]) -> Iterator[TurningPoint]:
        spares = [(state.turn, self.rules.clock(state).spare) for state in turns]
        turn = next((turn for turn, spare in spares if spare == 0), None)
        if turn and spares[0][1] > 0:
            yield TurningPoint(turn, f"By the end of turn {turn} the US had no bomber to spare.")

    def honours(self, state: State, player_id: str) -> list[str]:
        """A bomber counts for whoever was flying it when its run ended."""
        flown = (self.timeline.as_flown_when(number, "through", "exited", "lost") for number in state.aircraft)
        bombers = [each for each in flown if each.player_id == player_id and each.sheet.role == "bomber"]
        through = sum("through" in each.conditions for each in bombers)
        return [f"{through} of {len(bombers)} through"] if through else []


def _is_us(aircraft: Aircraft) -> bool:
    return aircraft.sheet.role == "bomber"


def _fighters_arriving(turns: Sequence[State]) -> Iterator[TurningPoint]:
    arrivals: dict[int, int] = {}
    for state in turns:
        for wave in progress(state).waves_in:
            arrivals.setdefault(wave, state.turn)
    if not arrivals:
        return
    first, *later = sorted(set(arrivals.values()))
    more = f", and more came in {'turn' if len(later) == 1 else 'turns'} {listing(later)}" if later else ""
    route = progress(turns[-1]).route
    # The route was chosen before the start, so this is told first.
    yield TurningPoint(0, f"The bombers took route {route}. Fighters found them in turn {first}{more}.")
