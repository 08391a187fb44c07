"""Bomber groups and fighter groups coming onto the table."""

from collections.abc import Callable, Collection

from attrs import evolve

from tracker.engine.dice.rolls import roll
from tracker.engine.play import Play
from tracker.games.raid.scenario import ROUTE, Arrival, Scenario, Wave, posting, progress
from tracker.model.altitude import altitude_name
from tracker.model.dice import Dice
from tracker.model.text import counted, spans

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def run_entries(scenario: Scenario, play: Play) -> None:
    for unit in scenario.bombers:
        if (plan := play.secret(unit)) and plan["turn"] <= play.state.turn:
            with play.rolled_by(_stands_of(play, [unit])):
                _enter_bombers(scenario, play, unit)
    for at, wave in enumerate(scenario.settings.waves):
        if wave.turn <= play.state.turn and at not in progress(play.state).waves_in:
            with play.rolled_by(_stands_of(play, scenario.flights)):
                _roll_for_wave(scenario, play, at, wave)


def _stands_of(play: Play, units: Collection[str]) -> list[int]:
    return [aircraft.number for aircraft in play.state.roster if posting(aircraft).unit in units]


def _enter_bombers(scenario: Scenario, play: Play, unit: str) -> None:
    sides = scenario.settings.offset_die
    face = roll(play, None, Dice(1, sides), f"{unit} entry")
    side, hexes = ("right", face) if face <= sides // 2 else ("left", face - sides // 2)
    play.annotate(_deploy(play, unit, Arrival(side, hexes)))


def _roll_for_wave(scenario: Scenario, play: Play, at: int, wave: Wave) -> None:
    settings = scenario.settings
    name = f"the {_ORDINALS[at]} fighter group" if at < len(_ORDINALS) else f"fighter wave {at + 1}"
    if roll(play, None, Dice(1, settings.arrival_die), name, detail=f"{settings.arrives_on}+") < settings.arrives_on:
        play.annotate("not yet")
        return
    route = progress(play.state).route or play.reveal(ROUTE)
    play.remember(None, route=route, waves_in=(*progress(play.state).waves_in, at))
    label = (route - 1 + at) % scenario.fighter_groups + 1
    play.annotate(f"group {label} enters (route {route})")
    with play.step(indent=True):
        shared = _roll_side(scenario, play, f"side for {name}") if scenario.side_by_group else ""
        for flight in scenario.flights:
            if (play.secret(flight) or {}).get("group") != label:
                continue
            if shared:
                play.say(None, f"{flight}: {_deploy(play, flight, Arrival(shared, rows=wave.rows))}")
            else:
                with play.rolled_by(_stands_of(play, [flight])):
                    side = _roll_side(scenario, play, f"{flight} side")
                play.annotate(_deploy(play, flight, Arrival(side, rows=wave.rows)))


def _roll_side(scenario: Scenario, play: Play, purpose: str) -> str:
    face = roll(play, None, Dice(1, scenario.settings.side_die), purpose)
    side = "right" if face <= scenario.settings.right_up_to else "left"
    play.annotate(side)
    return side


def _deploy(play: Play, unit: str, entry: Arrival) -> str:
    """Bring a unit into play, and say where its models go."""
    return _place(play, unit, play.reveal(unit)["altitude"], entry)


def bring_everyone_in(scenario: Scenario, play: Play, altitude_of: Callable[[str], int]) -> None:
    """For a playtest: each unit that still waits enters at once, whatever its plan was."""
    for unit in scenario.units:
        if any(play.has(number, "waiting") for number in _stands_of(play, [unit])):
            _place(play, unit, altitude_of(unit), Arrival("left"))
    play.remember(None, waves_in=tuple(range(scenario.fighter_groups)))


def _place(play: Play, unit: str, altitude: int, entry: Arrival) -> str:
    members = [play[number] for number in _stands_of(play, [unit])]
    for aircraft in members:
        conditions = {name: held for name, held in aircraft.conditions.items() if name != "waiting"}
        play.put(evolve(aircraft, altitude=altitude, conditions=conditions))
        play.remember(aircraft.number, entry=entry)
    members = [each for each in members if "removed" not in each.conditions]
    if not members:
        return "it has no aircraft"
    return f"place {spans(each.number for each in members)} at {altitude_name(altitude)}, {describe_entry(entry)}"


def describe_entry(entry: Arrival) -> str:
    if entry.rows:
        return f"{entry.side} of the bombers, hex rows {entry.rows[0]}-{entry.rows[1]}"
    return f"{counted(entry.hexes or 0, 'hex', 'hexes')} {entry.side} of centre"
