"""What a game says about itself, in words and in JSON, beyond what its rules file gives."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from tracker.engine.rules import Rules
from tracker.model.state import Aircraft, State
from tracker.rulebook.games import part_of
from tracker.views.narrator import Narrator
from tracker.views.scores import strengths


class Blank(NamedTuple):
    """A form on a handout, for a player to fill in."""

    title: str
    advice: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    """The cells that each row begins with. The rest are left empty."""
    question: str = ""
    """One more thing to write in, under the rows."""


class Display:
    narrator: ClassVar[type[Narrator]] = Narrator

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def headline(self, state: State) -> str:
        sides = strengths(self.rules, state).items()
        if self.rules.is_over(state):
            return " · ".join(["GAME OVER", *(f"{side} {each.lost} lost".lstrip() for side, each in sides)])
        return " · ".join(f"{side} {each.flying} flying, {each.lost} lost".lstrip() for side, each in sides)

    def reminder(self, state: State) -> str:
        """What the referee has to do next, or else how the game came out."""
        if self.rules.is_over(state):
            return " · ".join(filter(None, (state.ended, self.rules.verdict(state))))
        owing = self.rules.owing(state)
        return f"Owed after movement: {', '.join(map(str, owing))}" if owing else ""

    def card_context(self, state: State) -> object:
        """All that a card may depend on besides its own aircraft. Cards are made afresh when it changes."""
        return self.rules.is_over(state), state.turn, state.own, state.secrets, state.players, state.losses

    def altitude_of(self, state: State, aircraft: Aircraft) -> int | None:
        return aircraft.altitude

    def notes(self, state: State, aircraft: Aircraft) -> list[str]:
        """What only the procedure knows about an aircraft, in words."""
        return []

    def equipment(self, state: State, aircraft: Aircraft) -> list[tuple[str, str]]:
        """What is shown in place of a crew, for an aircraft that has no sheet."""
        return []

    def tally(self, aircraft: Aircraft) -> dict[str, int]:
        """Its pilot's line on the scoreboard, in a game that keeps one."""
        return {}

    def figures(self) -> list[tuple[str, str]]:
        """The procedure's own numbers by topic, for a quick reference."""
        return []

    def blanks(self, state: State, flown: Sequence[Aircraft]) -> list[Blank]:
        """The forms that the player of these aircraft has to fill in."""
        return []

    def game_json(self, state: State) -> dict[str, Any]:
        return {}

    def aircraft_json(self, state: State, aircraft: Aircraft) -> dict[str, Any]:
        return {}


@lru_cache(maxsize=8)
def display_of(rules: Rules) -> Display:
    display: Display = part_of(rules.book.procedure, "display")(rules)
    return display
