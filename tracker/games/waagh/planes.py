"""A plane and its pilot: what the game keeps of them, and what is true of them."""

from typing import NamedTuple

from attrs import evolve, frozen

from tracker.engine import conditions
from tracker.engine.dice.rolls import direction, immaterial, roll
from tracker.engine.play import Play
from tracker.engine.questions import Hand
from tracker.engine.rules import Rules
from tracker.engine.status import FIRED
from tracker.engine.turn import require_started
from tracker.games.waagh.settings import Klan, Settings
from tracker.model.dice import read_dice
from tracker.model.state import Aircraft, Gun, State
from tracker.rulebook.schema import Rulebook


@frozen(kw_only=True)
class Pilot:
    vp: int = 0
    laps: int = 0
    repairs: int | None = None
    """Repair points left. None until he has used one."""
    repair_from: int | None = None
    """The turn of his first repair roll."""
    trouble: tuple[int, ...] = ()
    """The turn that each engine trouble slows."""
    failures: tuple[int, ...] = ()
    """The inches that each engine failure costs."""
    methane: tuple[int, int] | None = None
    """A turn, and the inches gained in it, where methane is rolled before the moves."""
    began_at: tuple[int, int] | None = None
    """The last turn in which his level changed, and the level at which he began it."""
    noted: bool = False
    card_for: int = 0
    """The turn that his noted card is for, or 0 for whenever he next moves."""
    moves: int = 0
    # The last turn in which he did each of these.
    moved: int = 0
    threw: int = 0
    held_trigger: int = 0
    passed_move: int = 0
    passed_shots: int = 0


@frozen(kw_only=True)
class Sky:
    order: tuple[int, ...] = ()
    wind: tuple[int, str] | None = None
    """A turn, and where its wind is from."""
    cloud: int | None = None
    """The last turn with cloud."""
    eruptions: tuple[int, ...] = ()
    """The turn of each of the latest methane cards."""
    opening: bool = False
    """The turn's first dice are still being typed."""


_NEW_PILOT, _CLEAR_SKY = Pilot(), Sky()


def pilot(plane: Aircraft) -> Pilot:
    return plane.own or _NEW_PILOT


def sky(state: State) -> Sky:
    return state.own or _CLEAR_SKY


GROUND, LOW = 1, 2
NO_MOVE = ("scrap", "removed", "stalled", "restarting", "tangled", "needs-repair", "refitting")


class Score(NamedTuple):
    vp: int
    laps: int
    repairs: int


def _with_slow_climbs(settings: Settings) -> Settings:
    """A card that must change level may then go either way."""
    slow, levels = settings.speeds["slow"], {}
    for card, changes in slow.levels.items():
        climbs = () if 0 in changes else tuple(-change for change in changes if -change not in changes)
        levels[card] = (*climbs, *changes)
    return evolve(settings, speeds={**settings.speeds, "slow": evolve(slow, levels=levels)})


class PlaneRules(Rules):
    """The questions that every part of the game asks."""

    def __init__(self, book: Rulebook, switches: dict[str, str]) -> None:
        super().__init__(book, switches)
        self.settings = book.settings_as(Settings)
        if switches.get("slow-loop") == "may-climb":
            self.settings = _with_slow_climbs(self.settings)

    def klan(self, plane: Aircraft) -> Klan:
        return self.settings.klan(plane.type)

    def line_up(self, state: State) -> list[Aircraft]:
        """In turn order. A pilot who joins late goes last."""
        order = sky(state).order
        return [state.aircraft[number] for number in dict.fromkeys((*order, *sorted(state.aircraft)))]

    def pilots(self, state: State) -> list[Aircraft]:
        return [plane for plane in self.line_up(state) if self.in_play(state, plane)]

    def airborne(self, state: State, *, besides: tuple[int, ...] = ()) -> list[int]:
        return [each.number for each in self.pilots(state) if level(each) > GROUND and each.number not in besides]

    def ceiling(self, plane: Aircraft) -> int:
        ceilings = (self.settings.top_level, *self.settings.ceilings)
        return ceilings[min(plane.marks.get("engine-failure", 0), len(ceilings) - 1)]

    def score(self, plane: Aircraft) -> Score:
        own = pilot(plane)
        return Score(own.vp, own.laps, self.settings.repair_points if own.repairs is None else own.repairs)

    def ranking(self, state: State) -> list[tuple[int, Aircraft]]:
        """Each pilot with his place, best first. One who left has place 0, and comes last."""
        planes = self.line_up(state)
        # A scrapped model may be taken off the table, and its pilot can still win. One who just left cannot.
        left = [each for each in planes if "removed" in each.conditions and "scrap" not in each.conditions]
        marks = {each.number: (sum(self.score(each)), self.score(each).repairs) for each in planes if each not in left}
        places = {number: 1 + sum(other > mark for other in marks.values()) for number, mark in marks.items()}
        ranked = [(places[number], state.aircraft[number]) for number in sorted(places, key=places.__getitem__)]
        return ranked + [(0, each) for each in left]

    def why_not_moving(self, state: State, plane: Aircraft) -> str:
        if state.turn and pilot(plane).moved == state.turn:
            return "moved already this turn"
        held = self.status.conditions(plane, state.turn)
        return next((held[name].text for name in NO_MOVE if name in held), "")

    def can_be_harmed(self, aircraft: Aircraft) -> bool:
        return level(aircraft) > GROUND

    def guns_of(self, aircraft: Aircraft) -> dict[str, Gun]:
        guns, reach = self.settings.guns.items(), self.settings.range
        return {
            name: Gun(dice=f"{gun.shots}d6" if gun.shots > 0 else "", reach=reach, attack=name) for name, gun in guns
        }

    def owes_a_move(self, state: State, plane: Aircraft) -> bool:
        return not self.why_not_moving(state, plane) and pilot(plane).passed_move != state.turn

    def why_silent(self, state: State, plane: Aircraft, gun: str, *, but_for: str = "") -> str:
        if state.turn <= 1:
            return "not before turn 2"
        for name, rule in self.status.conditions(plane, state.turn).items():
            if name != but_for and (rule.silences or rule.out_of_play):
                return rule.text or name
        return FIRED if plane.fired.get(gun) == state.turn else ""

    def range_in_force(self, state: State, plane: Aircraft) -> str:
        in_cloud = is_cloudy(state) and level(plane) == self.settings.top_level - 1
        reach = self.settings.range / (2 if in_cloud else 1)
        others = self.airborne(state, besides=(plane.number,))
        smoking = [str(number) for number in others if "diesel" in state.aircraft[number].conditions]
        smoke = f', {reach / 2:g}" behind {" or ".join(smoking)}' if smoking else ""
        return f'range {reach:g}"{" in cloud" if in_cloud else ""}{smoke}'

    def repair_due(self, plane: Aircraft) -> int:
        """The turn of its first repair roll."""
        held = plane.conditions.get("needs-repair") or plane.conditions.get("refitting")
        return (pilot(plane).repair_from or held.since + 2) if held else 0

    def repair_needs(self, plane: Aircraft, turn: int) -> int:
        return self.klan(plane).first_repair - max(turn - self.repair_due(plane), 0)


def rules_of(holder: Play | Hand) -> PlaneRules:
    assert isinstance(holder.rules, PlaneRules)
    return holder.rules


def in_hand_for(hand: Hand, topic: str) -> Hand:
    """With the pilot whose go it is, if the one in hand was only kept there for something else."""
    whose_go = hand.rules.whose_go(hand.state) if hand.kept_for not in ("", topic) else None
    return hand if whose_go is None else hand._replace(stands=(whose_go,), kept_for="")


def able(hand: Hand, topic: str) -> list[Aircraft]:
    """For the hints: the pilot whom that key would be for, if he is in play."""
    planes = (hand.state.aircraft[number] for number in in_hand_for(hand, topic).stands[:1])
    return [plane for plane in planes if hand.rules.in_play(hand.state, plane)]


def level(plane: Aircraft) -> int:
    return plane.altitude or GROUND


def level_at_start(state: State, plane: Aircraft) -> int:
    turn, began_at = pilot(plane).began_at or (None, 0)
    return began_at if turn == state.turn else level(plane)


def inches_lost(plane: Aircraft) -> int:
    return sum(pilot(plane).failures[: plane.marks.get("engine-failure", 0)])


def methane_inches(state: State, plane: Aircraft) -> int:
    turn, inches = pilot(plane).methane or (None, 0)
    return inches if turn == state.turn else 0


def is_cloudy(state: State) -> bool:
    return sky(state).cloud == state.turn


def wind_from(state: State) -> str:
    turn, quarter = sky(state).wind or (None, "")
    return quarter if turn == state.turn else ""


def require_playing(play: Play) -> None:
    require_started(play)
    play.rules.require_not_over(play.state)


def plane_in_play(play: Play, number: int) -> Aircraft:
    plane = play[number]
    require_playing(play)
    play.rules.require_in_play(play.state, plane)
    return plane


def release_from_ground(play: Play, number: int) -> None:
    """For a plane that the referee puts in the air before it is ready."""
    for name in ("needs-repair", "refitting"):
        conditions.clear(play, number, name)
    play.remember(number, repair_from=None)


def roll_inches(play: Play, number: int, dice: str, purpose: str, sign: str = "") -> int:
    inches = roll(play, number, read_dice(dice), purpose, outcome=immaterial)
    play.annotate(f'{sign}{inches}"')
    return inches


def scatter(play: Play, number: int, dice: str) -> None:
    way = direction(play, number)
    inches = roll_inches(play, number, dice, "distance")
    play.annotate(f'{inches}" {way}')


def card_key(plane: Aircraft) -> str:
    """One key for each move, so that a new note does not hide the old ones again."""
    return f"card {plane.number}/{pilot(plane).moves}"


def holds_a_card(rules: PlaneRules, state: State, plane: Aircraft) -> bool:
    """One for a move that he may yet make."""
    is_missed = pilot(plane).card_for == state.turn and bool(rules.why_not_moving(state, plane))
    return pilot(plane).noted and not (state.turn and is_missed)


def turn_card_over(play: Play, number: int) -> tuple[int, str]:
    """His card, or 0, and when he plays it."""
    card, when = play.reveal(card_key(play[number])) or (0, "")
    play.remember(number, moves=pilot(play[number]).moves + 1, noted=False, card_for=0)
    return card, when


def lapse_card(play: Play, number: int, turn: int) -> None:
    """His move of that turn will not be made, so a card for it is gone."""
    if 0 < pilot(play[number]).card_for <= turn:
        card, _ = turn_card_over(play, number)
        play.say(number, f"had noted card {card} for turn {turn}: it is gone")
