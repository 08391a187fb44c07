"""Turn order, the start of each turn, and whose go it is."""

from collections import Counter
from typing import NamedTuple

from attrs import frozen

from tracker.engine import conditions, turn
from tracker.engine.actions.common import End, require_not_started
from tracker.engine.command import Command
from tracker.engine.dice.rolls import D6, passes, roll
from tracker.engine.grammar import Actor
from tracker.engine.needs import Shortcut
from tracker.engine.play import Cause, Play
from tracker.games.waagh import cards, notes, results
from tracker.games.waagh.own import pilot, sky
from tracker.games.waagh.planes import LOW, PlaneRules, plane_in_play, require_playing, rules_of
from tracker.model.dice import Dice
from tracker.model.errors import Refusal
from tracker.model.state import State
from tracker.model.text import counted

ORDER_DICE = Dice(2, 6)
NO_SIXES = Shortcut("n", "event dice", "no 6s at all")
_FUELS = ("diesel", "rokkit-fuel")
_REPAIRED = ("needs-repair", "refitting", "guns-jammed", "engine-trouble", "low-fuel", *_FUELS)


class Phase(NamedTuple):
    name: str
    pilot: int | None = None


@frozen
class Start(Command):
    usage = "start"
    summary = "Roll for turn order and take off"
    once_a_turn = True

    def run(self, play: Play) -> None:
        require_not_started(play)
        rules = rules_of(play)
        numbers, (fewest, most) = [plane.number for plane in rules.pilots(play.state)], rules.settings.pilots
        if not fewest <= len(numbers) <= most:
            raise Refusal(f"The game takes {fewest} to {most} pilots, and has {len(numbers)}.")
        rolls: dict[int, tuple[int, ...]] = dict.fromkeys(numbers, ())
        while tied := [number for number in numbers if Counter(rolls.values())[rolls[number]] > 1]:
            for number in tied:
                rolls[number] += (roll(play, number, ORDER_DICE, "roll-off" if rolls[number] else "turn order"),)
        order = sorted(numbers, key=rolls.__getitem__, reverse=True)
        play.remember(None, order=tuple(order))
        play.say(None, f"Turn order: {', '.join(map(str, order))}")
        turn.begin_turn(play)
        for number in order:
            play.say(number, "leaves the ground")
            conditions.change(play, number, altitude=LOW)
            conditions.add(play, number, "taking-off", until=play.state.turn)


@frozen
class Next(Command):
    usage = "next"
    summary = "Begin the next turn: events, restarts and repairs"
    once_a_turn = True

    def run(self, play: Play) -> None:
        require_playing(play)
        if 0 < turn_limit(rules_of(play)) <= play.state.turn:
            End().run(play)
        else:
            turn.begin_turn(play)


def turn_limit(rules: PlaneRules) -> int:
    return int(rules.switches.get("turn-limit", 0))


def close_game(play: Play) -> None:
    rules = rules_of(play)
    with play.step(indent=True):
        for place, plane in rules.ranking(play.state):
            score = rules.score(plane)
            parts = f"{score.vp} VP, {counted(score.laps, 'lap')}, {counted(score.repairs, 'repair point')}"
            if place:
                play.say(None, f"Place {place}: {plane.title}, with {sum(score)} ({parts})")


def open_turn(play: Play) -> None:
    if play.state.turn == 1:
        return
    # Seen only while the turn's dice are being typed.
    play.remember(None, opening=True)
    numbers = [plane.number for plane in rules_of(play).pilots(play.state)]
    for number in _roll_for_events(play, numbers):
        cards.draw(play, number)
    for number in numbers:
        stall = play[number].conditions.get("stalled")
        if stall and stall.since < play.state.turn:
            _try_restart(play, number)
        elif play.has(number, "needs-repair", "refitting") and not play.has(number, "scrap"):
            _try_repair(play, number)
    # Last, so that no card is shown while dice can still be taken back.
    for plane in play.state.roster:
        notes.lapse(play, plane.number, play.state.turn - 1)
    play.remember(None, opening=False)


def _roll_for_events(play: Play, numbers: list[int]) -> list[int]:
    """Those who draw a card."""
    drawing = []
    for at, number in enumerate(numbers):
        others = ", ".join(map(str, numbers[at + 1 :]))
        detail = f"then {others} on the same line" if others else ""
        shortcut = None if at else NO_SIXES
        face = roll(play, number, D6, "event die", read=sum, can_end=True, detail=detail, shortcut=shortcut)
        if not face:
            play.say(None, "Nobody rolled a 6 for an event")
            break
        play.annotate("draws a card" if face == D6.sides else "no event")
        if face == D6.sides:
            drawing.append(number)
    return drawing


def _try_restart(play: Play, number: int) -> None:
    if passes(play, number, rules_of(play).settings.restart_on, "restart", "it catches", "it keeps falling"):
        conditions.clear(play, number, "stalled")
        conditions.add(play, number, "restarting", until=play.state.turn)
    else:
        with play.step(indent=True):
            results.fall(play, number, Cause())


def _try_repair(play: Play, number: int) -> None:
    rules, plane = rules_of(play), play[number]
    if play.state.turn < rules.repair_due(plane):
        return
    needed = rules.repair_needs(plane, play.state.turn)
    if "needs-repair" not in plane.conditions or needed <= 1:
        play.say(number, "is ready to take off")
    elif not passes(play, number, needed, "repair", "dat's fixed dat", "still in bits"):
        return
    play.remember(number, repair_from=None, failures=(), trouble=())
    landed = min(held.since for name, held in plane.conditions.items() if name in ("needs-repair", "refitting"))
    # Fuel that a card put in on the ground is still there for the take-off.
    kept = {
        name: held
        for name, held in play[number].conditions.items()
        if name not in _REPAIRED or (name in _FUELS and held.since > landed)
    }
    conditions.change(play, number, marks={}, conditions=kept)


def phase(rules: PlaneRules, state: State) -> Phase:
    """Worked out from what each pilot has done, so that acting out of order never derails it."""
    if not state.turn:
        return Phase("set-up")
    if rules.is_over(state):
        return Phase("game over")
    if sky(state).opening:
        return Phase("events")
    pilots = rules.pilots(state)
    for plane in pilots:
        if rules.owes_a_move(state, plane):
            return Phase("take-off" if state.turn == 1 else "movement", plane.number)
    for plane in pilots:
        has_had_go = state.turn in (*plane.fired.values(), pilot(plane).passed_shots)
        if not has_had_go and not rules.why_silent(state, plane, "front"):
            return Phase("shooting", plane.number)
    return Phase("end of turn")


@frozen
class Pass(Command):
    usage = "pass 1"
    summary = "Let a pilot's move or shots go by"
    pilot: Actor

    def run(self, play: Play) -> None:
        rules, plane = rules_of(play), plane_in_play(play, self.pilot)
        if rules.owes_a_move(play.state, plane):
            play.remember(plane.number, passed_move=play.state.turn)
            play.say(plane.number, "has moved, off the record")
            notes.lapse(play, plane.number, play.state.turn)
        elif pilot(plane).passed_shots == play.state.turn:
            play.say(plane.number, "has nothing left to pass")
        else:
            play.remember(plane.number, passed_shots=play.state.turn)
            play.say(plane.number, "holds fire")
