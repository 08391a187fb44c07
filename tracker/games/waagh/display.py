"""WAAGH!'s phases, scoreboard, planes and quick reference, in words and JSON."""

from collections.abc import Sequence
from typing import Any

from tracker.games.waagh import planes, turns
from tracker.games.waagh.actions.move import describe_levels, speed_text
from tracker.games.waagh.narrator import WaaghNarrator
from tracker.games.waagh.planes import card_key, level, pilot, sky
from tracker.games.waagh.rules import WaaghRules
from tracker.model.state import Aircraft, State
from tracker.model.text import listing, spans
from tracker.views.display import Blank, Display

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
        return [*guns, ("Range", reach), ("Klan", aircraft.sheet.ruling)]

    def tally(self, aircraft: Aircraft) -> dict[str, int]:
        score = self.rules.score(aircraft)
        return {**score._asdict(), "score": sum(score)}

    def figures(self) -> list[tuple[str, str]]:
        settings, listed = self.rules.settings, []
        for name, gun in settings.guns.items():
            hits = ", or {}+ a level apart".format(*gun.hits_on[1:]) if gun.hits_on[1:] else " on the same level only"
            again = ", rolling misses again" if gun.twin_linked else ""
            text = f"{gun.shots} shots of Strength {gun.strength}, hitting on {gun.hits_on[0]}+{hits}{again}."
            listed.append((f"{name.capitalize()} gun", text))
        armour = f"A d6 plus Strength must reach {settings.armour}; the victim saves on {settings.save}+."
        listed.append(("Hits", f'Range {settings.range}". {armour}'))
        for name, speed in settings.speeds.items():
            alike: dict[str, list[int]] = {}
            for card, levels in speed.levels.items():
                alike.setdefault(listing(map(describe_levels, levels), "or"), []).append(int(card))
            cards = "; ".join(f"on card {spans(numbers)}, {changes}" for changes, numbers in alike.items())
            listed.append((f"{name.capitalize()} speed", f'{speed_text(speed)}": {cards}.'))
        listed.append(
            ("Slow test", f"{settings.slow_test} or less on 2d6, for {settings.extra_shots} more front shots.")
        )
        return listed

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
