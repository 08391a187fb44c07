"""What a game says about itself beyond its rules file: on the screen, in JSON and in a write-up."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from tracker.engine.rules import Rules
from tracker.model.standing import Honours
from tracker.model.state import Aircraft, State
from tracker.model.text import in_words, listing
from tracker.rulebook.games import part_of
from tracker.rulebook.schema import Rulebook
from tracker.views.players import strengths

if TYPE_CHECKING:
    from tracker.views.timeline import Timeline


class TurningPoint(NamedTuple):
    turn: int
    sentence: str


class Narrator:
    """What only one game can say in a write-up. Its sentences are in the past tense, and each has its full stop.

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

    def deciding_blow(self, state: State, action: int) -> str:
        """Ends the sentence "The game was decided as …", for the action that settled the winners."""
        fallen = [each.victim for each in self.timeline.losses if each.action == action]
        return f"{called(state, fallen[0])} went down" if len(fallen) == 1 else ""

    def entrant(self, aircraft: Aircraft) -> str:
        """Whose standing it counts for: its player's id, or nothing."""
        return aircraft.player_id

    def points(self, state: State, entrant: str) -> int:
        """In a game that keeps a score of its own."""
        return 0

    def honours(self, state: State, entrant: str) -> Honours:
        """What he has to his name besides kills."""
        return {}


def so_many(count: int, noun: str, plural: str = "") -> str:
    return f"{in_words(count)} {noun if count == 1 else plural or noun + 's'}"


def turns_text(turns: Iterable[int]) -> str:
    """For example "turns 7 and 13"."""
    ordered = sorted(set(turns))
    return f"{'turns' if ordered[1:] else 'turn'} {listing(ordered)}"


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

    def title(self, state: State) -> str:
        last = self.rules.book.victory.turns
        turn = f"turn {state.turn}" + (f" of {last}" if last else "") if state.turn else ""
        mission = f", mission {state.campaign.mission}" if state.campaign.mission > 1 else ""
        return " · ".join(filter(None, (self.rules.book.title + mission, turn, self.headline(state))))

    def result(self, state: State) -> str:
        """The referee's words on a game that he has ended, and the rules' verdict."""
        return " · ".join(filter(None, (state.ended, self.rules.verdict(state))))

    def headline(self, state: State) -> str:
        sides = strengths(self.rules, state).items()
        if self.rules.is_over(state):
            return " · ".join(["GAME OVER", *(f"{side} {each.lost} lost".lstrip() for side, each in sides)])
        # The headline has no room for both a side's counters and its strength.
        told = (f"{side} " + (self._counts(state, side) or f"{it.flying} flying, {it.lost} lost") for side, it in sides)
        return " · ".join(map(str.lstrip, told))

    def _counts(self, state: State, side: str) -> str:
        """What is left of each counter that the side shares."""
        book, member = self.rules.book, next((each for each in state.roster if side and each.side == side), None)
        return ", ".join(
            f"{book.counters[name].wording(name)} {self.rules.counter_left(state, member, name)}"
            for name in book.side_counters
            if member
        )

    def reminder(self, state: State) -> str:
        """What the referee has to do next, or else how the game came out."""
        if self.rules.is_over(state):
            return self.result(state)
        owing = self.rules.owing(state)
        return f"Owed after movement: {', '.join(map(str, owing))}" if owing else ""

    def card_context(self, state: State) -> object:
        """All that a card may depend on besides its own aircraft. Cards are made afresh when it changes."""
        shared = state.own, state.secrets, state.players, state.losses, state.side_spent
        return self.rules.is_over(state), state.turn, shared

    def altitude_of(self, state: State, aircraft: Aircraft) -> int | None:
        return aircraft.altitude

    def name_in_log(self, aircraft: Aircraft) -> str:
        return ""

    def notes(self, state: State, aircraft: Aircraft) -> list[str]:
        """What only the procedure knows about an aircraft, in words."""
        return []

    def equipment(self, state: State, aircraft: Aircraft) -> list[tuple[str, str]]:
        """What is shown in place of a crew, for an aircraft that has no sheet."""
        return []

    def tally(self, aircraft: Aircraft) -> dict[str, int]:
        """Its pilot's line on the scoreboard, in a game that keeps one. Its total is under "score"."""
        return {}

    def figures(self, flown: Sequence[Aircraft] | None = None) -> list[tuple[str, str]]:
        """The procedure's own rules and numbers by topic: all of them, or those for the player of these aircraft."""
        return []

    @staticmethod
    def call_text(book: Rulebook, call: str, types: Collection[str]) -> str:
        """What an effect's `call` does to an aircraft of one of those types, in words."""
        return ""

    def position(self, state: State) -> list[tuple[str, str]]:
        """What only the procedure keeps of the game so far, for a referee who has to go on from paper."""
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
