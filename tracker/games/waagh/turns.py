"""Turn order, the start of each turn, and whose go it is."""

from itertools import takewhile
from typing import NamedTuple

from tracker.engine import conditions
from tracker.engine.dice.rolls import D6, passes, roll
from tracker.engine.needs import Shortcut
from tracker.engine.play import Cause, Play
from tracker.games.waagh import damage, event_cards, planes
from tracker.games.waagh.planes import PlaneRules, pilot, rules_of, sky
from tracker.model.state import Aircraft, State
from tracker.model.text import counted, listing

NO_SIXES = Shortcut("n", "event dice", "no 6s at all")
_FUELS = ("diesel", "rokkit-fuel")
_REPAIRED = ("needs-repair", "refitting", "guns-jammed", "engine-trouble", "low-fuel", *_FUELS)


class Phase(NamedTuple):
    name: str
    pilot: int | None = None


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
        event_cards.draw(play, number)
    for number in numbers:
        stall = play[number].conditions.get("stalled")
        if stall and stall.since < play.state.turn:
            _try_restart(play, number)
        elif play.has(number, "needs-repair", "refitting") and not play.has(number, "scrap"):
            _try_repair(play, number)
    # Last, so that no card is shown while dice can still be taken back.
    for plane in play.state.roster:
        planes.lapse_card(play, plane.number, play.state.turn - 1)
    play.remember(None, opening=False)


def _roll_for_events(play: Play, numbers: list[int]) -> list[int]:
    """Those who draw a card."""
    drawing = []
    for at, number in enumerate(numbers):
        others = ", ".join(map(str, numbers[at + 1 :]))
        detail = f"then {others}" if others else ""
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
            damage.fall(play, number, Cause())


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
        if not has_had_his_shots(state, plane) and not rules.why_silent(state, plane, "front"):
            return Phase("shooting", plane.number)
    return Phase("end of turn")


def has_had_his_shots(state: State, plane: Aircraft) -> bool:
    return state.turn in (*plane.fired.values(), pilot(plane).passed_shots)


def why_not_his_shot(rules: PlaneRules, state: State, shooter: int) -> str:
    """Everyone moves, and then each shoots in turn order."""
    pilots, now = rules.pilots(state), phase(rules, state)
    if late := [plane.number for plane in pilots if rules.owes_a_move(state, plane)]:
        return f"{listing(late)} {'have' if late[1:] else 'has'} not moved"
    before = [plane.number for plane in takewhile(lambda plane: plane.number != shooter, pilots)]
    if now.pilot in before:
        return f"{now.pilot} shoots first"
    after = (plane.number for plane in pilots[len(before) + 1 :] if state.turn in plane.fired.values())
    return next((f"{number}, who comes later, has fired" for number in after), "")
