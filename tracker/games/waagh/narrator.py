"""WAAGH!'s score, as a write-up tells it."""

from collections.abc import Sequence
from itertools import pairwise

from tracker.games.waagh.rules import WaaghRules
from tracker.model.state import Aircraft, State
from tracker.model.text import counted, listing
from tracker.views.narrator import Narrator, TurningPoint, called, opening, so_many


class WaaghNarrator(Narrator):
    rules: WaaghRules

    def _points(self, plane: Aircraft) -> int:
        return sum(self.rules.score(plane))

    def result(self, state: State) -> str:
        winners = self.winning(state)
        if not winners:
            return ""
        points = self._points(winners[0])
        names = listing([opening(state, winners[0]), *(called(state, each) for each in winners[1:])])
        if len(winners) > 1:
            return f"{names} shared the win, with {so_many(points, 'point')} each."
        repairs = self.rules.score(winners[0]).repairs
        level = [self.rules.score(each) for each in state.roster if self._points(each) == points]
        tie_break = ", on repair points left" if any(each.repairs < repairs for each in level) else ""
        return f"{names} won with {so_many(points, 'point')}{tie_break}."

    def account(self, state: State) -> list[str]:
        winners = self.rules.winners(state)
        others = sorted((each for each in state.roster if each.number not in winners), key=self._points, reverse=True)
        scores = listing(
            f"{self._points(each)} for {state.player_of(each) or each.name or called(state, each)}" for each in others
        )
        return [f"The {'other scores were' if winners else 'score stood at'} {scores}."] if others else []

    def _leader(self, state: State) -> int | None:
        best = max(map(self._points, state.roster), default=0)
        leaders = [each.number for each in state.roster if self._points(each) == best]
        return leaders[0] if len(leaders) == 1 < len(state.aircraft) else None

    def turning_points(self, turns: Sequence[State]) -> list[TurningPoint]:
        points, last = [], turns[-1]
        taken = [
            (after.turn, leader)
            for before, after in pairwise(turns)
            if (leader := self._leader(after)) and leader != self._leader(before)
        ]
        if taken and taken[0][1] != taken[-1][1]:
            turn, leader = taken[0]
            points.append(
                TurningPoint(turn, f"{opening(last, last.aircraft[leader])} was the first to lead, in turn {turn}.")
            )
        if taken and self._leader(last):
            turn, leader = taken[-1]
            sentence = f"{opening(last, last.aircraft[leader])} went ahead in turn {turn}, and stayed there."
            if turn == last.turn:
                sentence = f"{opening(last, last.aircraft[leader])} went ahead only in turn {turn}."
            points.append(TurningPoint(turn, sentence))
        for plane in last.roster:
            if scrapped := plane.conditions.get("scrap"):
                points.append(
                    TurningPoint(scrapped.since, f"{opening(last, plane)} was scrapped in turn {scrapped.since}.")
                )
        return points

    def points(self, flown: Sequence[Aircraft]) -> int:
        return sum(map(self._points, flown))

    def honours(self, state: State, flown: Sequence[Aircraft]) -> list[str]:
        if not flown:
            return []
        laps = sum(self.rules.score(each).laps for each in flown)
        points = counted(self.points(flown), "point")
        return [counted(laps, "lap"), f"{points} in all"] if laps else [points]
