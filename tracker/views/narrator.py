"""What only one game can say in a write-up. A game's Display names its narrator."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from tracker.model.state import Aircraft, State

if TYPE_CHECKING:
    from tracker.views.timeline import Timeline

_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


class TurningPoint(NamedTuple):
    turn: int
    sentence: str


class Narrator:
    """Its sentences are in the past tense, and each has its full stop.

    The `state` that it is given is today's, with the players who were flying when the winners were settled.
    """

    def __init__(self, timeline: "Timeline") -> None:
        self.timeline, self.rules = timeline, timeline.rules

    def result(self, state: State) -> str:
        """Nothing, while the rules have no verdict. One may be a tally that names no winner."""
        verdict = self.rules.verdict(state)
        return f"{verdict}." if verdict else ""

    def winning(self, state: State) -> list[Aircraft]:
        """Those whose players have won."""
        winners = self.rules.winners(state)
        return [each for each in state.roster if each.number in winners]

    def account(self, state: State) -> list[str]:
        """The figures behind the result."""
        return []

    def turning_points(self, turns: Mapping[int, State]) -> list[TurningPoint]:
        """From the game as it stood at the end of each turn, by the id of that turn's last action."""
        return []

    def points(self, state: State, player_id: str) -> int:
        """A player's, in a game that keeps a score. They rank him before his kills do."""
        return 0

    def honours(self, state: State, player_id: str) -> list[str]:
        """What a player has to his name besides kills, in a few words each."""
        return []


def in_words(count: int) -> str:
    """So that a count is not taken for a stand number."""
    return _SMALL[count] if 0 <= count < len(_SMALL) else str(count)


def so_many(count: int, noun: str, plural: str = "") -> str:
    return f"{in_words(count)} {noun if count == 1 else plural or noun + 's'}"


def was_or_were(count: int) -> str:
    return "was" if count == 1 else "were"


def called(state: State, aircraft: Aircraft) -> str:
    """For example "Red's B-24 no. 25", or "the B-24 “Lucky” (25)"."""
    player = state.player_of(aircraft)
    if not aircraft.sheet.boxes and (aircraft.name or player):
        # With no record sheet it is a pilot more than a machine, and his name is enough.
        pilot = f"{aircraft.name or aircraft.label} ({aircraft.number})"
        return f"{player}'s {pilot}" if player else pilot
    label = aircraft.label.lower() if aircraft.sheet.is_ground and aircraft.label.istitle() else aircraft.label
    if aircraft.name:
        owner = f"{player}'s" if player else "the"
        return f"{owner} {label} “{aircraft.name}” ({aircraft.number})"
    plain = f"{label} no. {aircraft.number}"
    return f"{player}'s {plain}" if player else plain


def opening(state: State, aircraft: Aircraft) -> str:
    """What it is `called`, to begin a sentence. A player's name keeps its own letter case."""
    name = called(state, aircraft)
    return name if aircraft.player_id else name[0].upper() + name[1:]
