"""The chance that an aircraft's hazards are fatal, worked out in a thread so that no key waits for it."""

from collections.abc import Callable
from fractions import Fraction

from tracker.engine.rules import Rules
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import percent
from tracker.rulebook.tables import HITS

Background = Callable[[Callable[[], Callable[[], None]]], None]
"""Runs the work in another thread, and then calls the function that it returns on the main one."""


class HazardOdds:
    def __init__(self, background: Background) -> None:
        self._background, self._is_working = background, False
        self._known: dict[int, tuple[Aircraft, Fraction | None]] = {}
        self._drawn: object = {}
        """The cards that were out. A hazard may draw some."""

    def for_another_viewer(self) -> "HazardOdds":
        """With secret damage, each knows other things, and so has other odds."""
        return HazardOdds(self._background)

    def refresh(self, rules: Rules, state: State) -> None:
        """Start on the aircraft that have changed. Until that is done they have no odds."""
        if state.drawn != self._drawn and not self._is_working:
            self._drawn, self._known = state.drawn, {}
        stale = [each for each in _in_danger(rules, state) if self._known.get(each.number, (None,))[0] != each]
        if not stale or self._is_working:
            return

        def work() -> Callable[[], None]:
            found = {each.number: (each, _fatal(rules, state, each)) for each in stale}

            def keep() -> None:
                self._known |= found
                self._is_working = False

            return keep

        self._is_working = True
        self._background(work)

    def _chance(self, aircraft: Aircraft) -> Fraction | None:
        known = self._known.get(aircraft.number)
        return known[1] if known and known[0] == aircraft else None

    def of(self, aircraft: Aircraft) -> str:
        chance = self._chance(aircraft)
        return "" if chance is None else f"{percent(chance)} fatal"

    def of_the_game(self, rules: Rules, state: State) -> str:
        margin = rules.margin(state)
        if not margin:
            return ""
        in_danger = _in_danger(rules, state)
        if not in_danger or rules.winners(state) or None in map(self._chance, in_danger):
            return ""
        from tracker.engine.odds.exact import fires

        chance = fires(rules, state, lambda each: self._chance(each) or Fraction(0)).chances["out-of-reach"]
        return f"Fires alone put {margin[2]}: {percent(chance)}" if chance else ""


def _in_danger(rules: Rules, state: State) -> list[Aircraft]:
    marked = (each for each in state.aircraft.values() if each.conditions or each.marks or each.part_hits or each.spent)
    return [each for each in marked if HITS not in each.hidden and rules.hazards_on(state, each)]


def _fatal(rules: Rules, state: State, aircraft: Aircraft) -> Fraction | None:
    from tracker.engine.odds.exact import fatal

    try:
        return fatal(rules, state, aircraft, rules.hazards_on(state, aircraft)).chances["lost"]
    except Refusal:
        return None
