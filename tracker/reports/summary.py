"""The game as it stands: for scripts, for reading, and for reading aloud."""

from typing import Any

from tracker.journal.view import View
from tracker.model.state import Aircraft
from tracker.views import describe
from tracker.views.players import by_player


def state_json(view: View) -> dict[str, Any]:
    rules, state = view.rules, view.state
    return {
        "game": view.game,
        "turn": state.turn,
        "ended": rules.is_over(state),
        "winners": rules.winners(state),
        "owed": rules.owing(state),
        "rulings": rules.switches,
        **view.display.game_json(state),
        "aircraft": [_aircraft_json(view, aircraft) for aircraft in state.roster],
    }


def _aircraft_json(view: View, aircraft: Aircraft) -> dict[str, Any]:
    rules, state = view.rules, view.state
    altitude = view.display.altitude_of(state, aircraft)
    shown: dict[str, Any] = {
        "number": aircraft.number,
        "type": aircraft.type,
        "name": aircraft.name,
        "group": aircraft.group,
        "player": state.player_of(aircraft),
        "side": aircraft.side,
        "altitude": rules.altitude_name(altitude) if altitude else None,
        "marks": aircraft.marks,
        "flags": rules.flags(state, aircraft),
        "pinned": list(aircraft.pinned),
        "parts": {each.name: {"hits": each.crossed, "boxes": each.boxes} for each in describe.parts(rules, aircraft)},
        "counters": {each.name: each.boxes - each.crossed for each in describe.counters(rules, aircraft)},
        "guns": [gun._asdict() for gun in describe.guns(rules, state, aircraft)],
        "kills": [loss.victim for loss in state.kills_of(aircraft)],
    }
    return shown | view.display.tally(aircraft) | view.display.aircraft_json(state, aircraft)


def title_line(view: View) -> str:
    turn = f"turn {view.state.turn}" if view.state.turn else ""
    return " · ".join(filter(None, (view.rules.book.title, turn, view.display.headline(view.state))))


def result_line(view: View) -> str:
    """The referee's words on a game that he has ended, and the rules' verdict."""
    return " · ".join(filter(None, (view.state.ended, view.rules.verdict(view.state))))


def aircraft_line(view: View, aircraft: Aircraft) -> str:
    return f"{aircraft.title}: {', '.join(describe.summary(view.rules, view.state, aircraft)) or 'undamaged'}"


def state_text(view: View) -> str:
    lines = [title_line(view), view.display.reminder(view.state)]
    lines += [aircraft_line(view, aircraft) for aircraft in view.rules.line_up(view.state)]
    return "\n".join(filter(None, lines))


def is_untouched(view: View) -> bool:
    """Nothing has happened but setting up, also in a game that is at turn 1 from the moment that it is made."""
    if not view.state.turn:
        return True
    if view.state.turn > view.rules.first_turn or view.rules.is_over(view.state):
        return False
    joined: dict[int, Aircraft] = {}
    for changed, state in view.states():
        for number in changed:
            joined.setdefault(number, state.aircraft[number])
    return all(_marks_of_play(each) == _marks_of_play(joined[each.number]) for each in view.state.roster)


def _marks_of_play(aircraft: Aircraft) -> tuple[object, ...]:
    crew = sorted((man.hits, man.panicked) for man in aircraft.crew if man.hits or man.panicked)
    damage = (aircraft.hits, aircraft.engines_out, aircraft.marks, aircraft.part_hits, aircraft.pinned, crew)
    return *damage, aircraft.fired, aircraft.spent, aircraft.conditions.keys() - {"removed"}


def briefing(view: View, *, advice: bool = True) -> dict[str, list[tuple[Aircraft, str]]]:
    """What each player has to be told, for the aircraft on the table that have something to say."""
    rules, state = view.rules, view.state
    told = {}
    for aircraft in rules.line_up(state):
        timed = (name for name, held in aircraft.conditions.items() if held.until)
        has_left_something = any(rules.book.conditions[name].on_wrecks for name in timed)
        if rules.in_play(state, aircraft) or has_left_something:
            told[aircraft.number] = ", ".join(describe.restrictions(rules, state, aircraft, advice=advice))
    grouped = by_player(state, [state.aircraft[number] for number, text in told.items() if text])
    return {heading: [(each, told[each.number]) for each in members] for heading, members in grouped.items()}
