"""WAAGH!'s phases, scoreboard, planes and quick reference: in words, in JSON and in a write-up."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from tracker.games.waagh import planes, quick_reference, turns
from tracker.games.waagh.planes import Score, card_key, level, pilot, sky
from tracker.games.waagh.rules import WaaghRules
from tracker.model.events import Event
from tracker.model.standing import Honours
from tracker.model.state import Aircraft, State
from tracker.model.text import listing
from tracker.rulebook.schema import Rulebook
from tracker.views.display import Blank, Display, Narrator, TurningPoint, called, opening, so_many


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
            f"{self._points(each)} for {state.player_of(each) or each.name or called(state, each)}"
            + " (who had left)" * ("removed" in each.conditions)
            for each in others
        )
        return [f"The {'other scores were' if winners else 'score stood at'} {scores}."] if others else []

    def _steps(self, number: int, *parts: str) -> list[Event]:
        return [step for part in parts for step in self.timeline.score_steps.get((number, part), ())]

    def _leader(self, state: State, action: int) -> int | None:
        """After that action, without any points that were later taken back."""
        scores = {
            number: sum(step.amount for step in self._steps(number, *Score._fields) if step.action <= action)
            for number in state.aircraft
        }
        leaders = [number for number, score in scores.items() if score == max(scores.values())]
        return leaders[0] if len(leaders) == 1 < len(scores) else None

    def _last_score(self, up_to: int) -> int:
        """The id of the last action, up to that one, that changed anyone's score."""
        steps = (step for each in self.timeline.score_steps.values() for step in each)
        return max((step.action for step in steps if step.action <= up_to), default=up_to)

    def turning_points(self, turns: Mapping[int, State]) -> list[TurningPoint]:
        points, last = [], self.timeline.state
        leaders = [self._leader(state, action) for action, state in turns.items()]
        taken = [
            (state.turn, leader, opening(last, self.timeline.as_flown(leader, self._last_score(action))))
            for (action, state), before, leader in zip(turns.items(), [None, *leaders], leaders, strict=False)
            if leader and leader != before and state.turn
        ]
        if taken and taken[0][1] != taken[-1][1]:
            turn, _, name = taken[0]
            points.append(TurningPoint(turn, f"{name} was the first to lead, in turn {turn}."))
        if taken and leaders[-1]:
            turn, _, name = taken[-1]
            when = f"only in turn {turn}" if turn == last.turn else f"in turn {turn}, and stayed there"
            points.append(TurningPoint(turn, f"{name} went ahead {when}."))
        for number in sorted(last.aircraft):
            if scrapped := self.timeline.spell(number, "scrap"):
                turn, name = scrapped.begun.turn, opening(last, self.timeline.as_flown_when(number, "scrap"))
                points.append(TurningPoint(turn, f"{name} was scrapped in turn {turn}."))
        return points

    def entrant(self, aircraft: Aircraft) -> str:
        """A pilot who has no player stands for himself."""
        return aircraft.player_id or f"pilot {self.timeline.state.aircraft_id(aircraft)}"

    def _scored(self, entrant: str, *parts: str) -> int:
        timeline = self.timeline
        steps = ((number, step) for number in timeline.play for step in self._steps(number, *parts))
        return sum(
            step.amount for number, step in steps if self.entrant(timeline.as_flown(number, step.action)) == entrant
        )

    def points(self, state: State, entrant: str) -> int:
        """What he scored, and the repair points left on the planes that he finished with."""
        repairs = sum(self.rules.score(each).repairs for each in state.roster if self.entrant(each) == entrant)
        return self._scored(entrant, "vp", "laps") + repairs

    def honours(self, state: State, entrant: str) -> Honours:
        laps = self._scored(entrant, "laps")
        return {"lap": (laps, 0)} if laps else {}


CARDS_NOTED = 12
"""The turns that a handout has room for."""


class WaaghDisplay(Display):
    rules: WaaghRules
    narrator = WaaghNarrator

    def headline(self, state: State) -> str:
        limit, wind = turns.turn_limit(self.rules), planes.wind_from(state)
        winners = self.rules.winners(state)
        result = f"{listing(winners)} share the win" if len(winners) > 1 else self.rules.verdict(state)
        parts = [result or turns.phase(self.rules, state).name, f"{limit} turns" if limit else ""]
        parts += ["cloud" if planes.is_cloudy(state) else "", f"wind from the {wind}" if wind else ""]
        if state.turn in sky(state).eruptions:
            parts.append("methane")
        return " · ".join(filter(None, parts))

    def reminder(self, state: State) -> str:
        name, whose_go = turns.phase(self.rules, state)
        if whose_go is not None:
            return f"{state.aircraft[whose_go].title} to {'shoot' if name == 'shooting' else 'move'}"
        is_last = 0 < turns.turn_limit(self.rules) <= state.turn
        return {
            "set-up": "Add the pilots, then start",
            "events": "Events, restarts and repairs",
            "end of turn": f"Everyone has had a go: next {'ends it' if is_last else 'turn'}",
            "game over": "The game is over",
        }[name]

    def card_context(self, state: State) -> object:
        """Whose go it is, who wins and whose smoke shortens a range all depend on the other planes."""
        return state

    def name_in_log(self, aircraft: Aircraft) -> str:
        return aircraft.name

    def notes(self, state: State, aircraft: Aircraft) -> list[str]:
        notes, due = [], self.rules.repair_due(aircraft)
        if aircraft.marks.get("engine-failure"):
            notes.append(f'ceiling {self.rules.ceiling(aircraft)}, -{planes.inches_lost(aircraft)}" a move')
        if due and self.rules.in_play(state, aircraft):
            turn = max(due, state.turn + 1)
            needed = self.rules.repair_needs(aircraft, turn) if "needs-repair" in aircraft.conditions else 0
            notes.append(f"repairs on {needed}+ in turn {turn}" if needed > 1 else f"ready in turn {turn}")
        if "stalled" in aircraft.conditions:
            notes.append(f"restarts on {self.rules.settings.restart_on}+")
        if gas := planes.methane_inches(state, aircraft):
            notes.append(f'methane +{gas}" this turn')
        if pilot(aircraft).noted:
            card = state.secrets.get(card_key(aircraft))
            notes.append(f"secret card {card[0]} {card[1]}".rstrip() if card else "card noted")
        return notes

    def equipment(self, state: State, aircraft: Aircraft) -> list[tuple[str, str]]:
        guns = [
            (f"{name.capitalize()} gun", self.rules.why_silent(state, aircraft, name) or "ready")
            for name in self.rules.settings.guns
        ]
        if len({text for _, text in guns}) == 1:
            guns = [("Guns", guns[0][1])]
        reach = self.rules.range_in_force(state, aircraft).removeprefix("range ")
        klan = quick_reference.klan_rule(self.rules.settings, self.rules.klan(aircraft))
        return [*guns, ("Range", reach), ("Klan", next(iter(klan), aircraft.sheet.ruling))]

    def tally(self, aircraft: Aircraft) -> dict[str, int]:
        score = self.rules.score(aircraft)
        return {**score._asdict(), "score": sum(score)}

    def figures(self, flown: Sequence[Aircraft] | None = None) -> list[tuple[str, str]]:
        rules, settings = self.rules, self.rules.settings
        sheets = {each.type: each.sheet for each in flown} if flown else rules.book.aircraft
        # A ruling stands in for a rule that neither settings nor tables give. The referee has them all elsewhere.
        in_tables = {name for effect in rules.book.all_effects() for name in effect.required}
        rulings = {name: sheet.ruling for name, sheet in sheets.items() if flown and name not in in_tables}
        klans = (
            (
                sheet.label or name,
                " ".join(quick_reference.klan_rule(settings, settings.klan(name))) or rulings.get(name),
            )
            for name, sheet in sheets.items()
        )
        return [
            *((label, rule) for label, rule in klans if rule),
            *quick_reference.guns(settings),
            *quick_reference.speeds(settings),
            *(quick_reference.lasting_changes(rules) if flown is None else ()),
            *quick_reference.up_and_down(rules, sheets),
        ]

    @staticmethod
    def call_text(book: Rulebook, call: str, types: Collection[str]) -> str:
        return quick_reference.call_text(book, call, types)

    def position(self, state: State) -> list[tuple[str, str]]:
        rules, turn, playing = self.rules, state.turn, self.rules.pilots(state)
        if not turn or rules.is_over(state):
            return []
        stands = {
            "Turn order": [each.number for each in playing],
            "Still to move": [each.number for each in playing if rules.owes_a_move(state, each)],
            "Holding fire this turn": [each.number for each in playing if pilot(each).passed_shots == turn],
            "Snake thrown this turn": [each.number for each in playing if pilot(each).threw == turn],
        }
        troubles = [
            f"{each.number} has {pilot(each).trouble.count(due)} for turn {due}"
            for each in playing
            for due in (turn, turn + 1)
            if due in pilot(each).trouble and "engine-trouble" in each.conditions
        ]
        listed = {topic: ", ".join(map(str, numbers)) for topic, numbers in stands.items()}
        listed["Engine troubles, each rolled"] = "; ".join(troubles)
        stalled = (each for each in playing if "stalled" in each.conditions and each.blame.get("stalled"))
        listed["Stalled by gunfire"] = "; ".join(f"{each.number} by {each.blame['stalled']}" for each in stalled)
        return [(topic, f"{text}.") for topic, text in listed.items() if text]

    def blanks(self, state: State, flown: Sequence[Aircraft]) -> list[Blank]:
        first = max(state.turn + 1, 2)
        last = min(first + CARDS_NOTED - 1, turns.turn_limit(self.rules) or first + CARDS_NOTED)
        columns = ["Turn", *map(str, range(first, last + 1))]
        advice = "Note each card before its turn, and whether you will play it at the start of your move or the end."
        return [Blank("Your cards", advice, columns, [["Card"], ["Start or end"]])] if first <= last else []

    def game_json(self, state: State) -> dict[str, Any]:
        name, whose_go = turns.phase(self.rules, state)
        order = [plane.number for plane in self.rules.line_up(state)] if state.turn else []
        return {"order": order, "phase": name, "whose_go": whose_go}

    def aircraft_json(self, state: State, aircraft: Aircraft) -> dict[str, Any]:
        return {"altitude": level(aircraft)}


DISPLAY = WaaghDisplay
