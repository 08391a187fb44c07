"""WAAGH!'s score, as a write-up tells it."""

from collections.abc import Mapping
from itertools import pairwise

from tracker.games.waagh.rules import WaaghRules
from tracker.model.events import Code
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

    def _last_score(self, up_to: int) -> int:
        """The id of the last action, up to that one, that changed anyone's score."""
        scores = (each.action for each in self.timeline.events if each.code is Code.SCORE and each.action <= up_to)
        return max(scores, default=up_to)

    def turning_points(self, turns: Mapping[int, State]) -> list[TurningPoint]:
        points, last = [], self.timeline.state
        taken = [
            (after.turn, leader, opening(last, self.timeline.as_flown(leader, self._last_score(action))))
            for (_, before), (action, after) in pairwise(turns.items())
            if (leader := self._leader(after)) and leader != self._leader(before)
        ]
        if taken and taken[0][1] != taken[-1][1]:
            turn, _, name = taken[0]
            points.append(TurningPoint(turn, f"{name} was the first to lead, in turn {turn}."))
        if taken and self._leader(last):
            turn, _, name = taken[-1]
            when = f"only in turn {turn}" if turn == last.turn else f"in turn {turn}, and stayed there"
            points.append(TurningPoint(turn, f"{name} went ahead {when}."))
        for number in sorted(last.aircraft):
            if scrapped := self.timeline.spell(number, "scrap"):
                turn, name = scrapped.begun.turn, opening(last, self.timeline.as_flown_when(number, "scrap"))
                points.append(TurningPoint(turn, f"{name} was scrapped in turn {turn}."))
        return points

    def _scored(self, player_id: str, *parts: str) -> int:
        timeline = self.timeline
        return sum(
            event.amount
            for number, events in timeline.play.items()
            for event in events
            if event.code is Code.SCORE and event.name in parts and timeline.owner(number, event.action) == player_id
        )

    def points(self, state: State, player_id: str) -> int:
        """What he scored, and the repair points left on the planes that he finished with."""
        repairs = sum(self.rules.score(each).repairs for each in state.flown_by(player_id))
        return self._scored(player_id, "vp", "laps") + repairs

    def honours(self, state: State, player_id: str) -> list[str]:
        laps, points = self._scored(player_id, "laps"), counted(self.points(state, player_id), "point")
        return [counted(laps, "lap"), f"{points} in all"] if laps else [points]
