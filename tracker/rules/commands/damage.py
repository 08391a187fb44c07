"""Boxes, crews, engines and altitude, for the games whose aircraft have sheets."""

from attrs import evolve

from tracker.model.altitude import HIGHEST, altitude_name, read_altitude
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, Crewman
from tracker.model.text import counted, whole_number
from tracker.rules import conditions, harm, turn
from tracker.rules.commands.common import read_cause, require_started
from tracker.rules.play import Play
from tracker.rules.words import Command, Words, by_word, match_name


def hits(play: Play, words: Words) -> None:
    target = words.aircraft(play.state)
    count = words.number("the number of hits", -999, 999)
    cause = read_cause(play, words, target)
    words.end()
    play.rules.require_target(play.state, target)
    if not count:
        raise Refusal("0 hits would change nothing.")
    source = f" from {cause.by}" if cause.by is not None else ""
    text = f"takes {counted(count, 'hit')}{source}" if count > 0 else f"has {counted(-count, 'hit')} cleared"
    play.say(target.number, text)
    harm.cross_boxes(play, target.number, count, cause)


def moved(play: Play, words: Words) -> None:
    words.end()
    require_started(play)
    play.say(None, "Movement is over" + ("" if play.rules.owing(play.state) else ": no rolls are owed"))
    turn.make_owed_moves(play)


def _crewman(aircraft: Aircraft, words: Words) -> Crewman:
    if aircraft.crew and whole_number(words.peek()) is not None:
        return aircraft.crew[words.number("the seat", 1, len(aircraft.crew)) - 1]
    seats = {man.seat: man for man in aircraft.crew}
    return seats[words.name("seat", seats)]


def crew(play: Play, words: Words) -> None:
    aircraft = words.aircraft(play.state)
    man, boxes = _crewman(aircraft, words), aircraft.sheet.crew_boxes
    state, is_dead = words.one_of(("dead", "panicked", "ok", "hits")), aircraft.state_of(man) == "dead"
    if state == "hits":
        man = evolve(man, hits=words.number("the man's hits", 0, boxes))
    elif state == "dead":
        man = evolve(man, hits=boxes)
    else:
        man = evolve(man, hits=0 if is_dead else man.hits, panicked=state == "panicked")
    words.end()
    harm.set_crewman(play, aircraft.number, man)


def swap(play: Play, words: Words) -> None:
    aircraft = words.aircraft(play.state)
    first, second = _crewman(aircraft, words), _crewman(aircraft, words)
    words.end()
    if first is second:
        raise Refusal("Give two different stations.")

    def seated(man: Crewman, seat: str) -> Crewman:
        home = man.came_from or man.seat
        return evolve(man, seat=seat, came_from="" if home == seat else home)

    moves = {first.seat: seated(second, first.seat), second.seat: seated(first, second.seat)}
    play.say(aircraft.number, f"{first.seat} and {second.seat} change stations")
    conditions.change(play, aircraft.number, crew=tuple(moves.get(man.seat, man) for man in aircraft.crew))


def engine(play: Play, words: Words) -> None:
    aircraft = words.aircraft(play.state)
    if not aircraft.sheet.engines:
        raise Refusal(f"{aircraft.number} has no engines.")
    which, state = words.number("the engine", 1, aircraft.sheet.engines), words.one_of(("out", "running"))
    words.end()
    harm.set_engine(play, aircraft.number, which, running=state == "running")


def require_below_ceiling(aircraft: Aircraft, altitude: int) -> None:
    ceiling = aircraft.ceiling or HIGHEST
    if altitude > ceiling:
        raise Refusal(f"{aircraft.number} cannot fly above its ceiling of {altitude_name(ceiling)}.")


def alt(play: Play, words: Words) -> None:
    chosen, group = [], ""
    if whole_number(words.peek()) is None:
        groups = {aircraft.group for aircraft in play.state.roster} - {""}
        word = words.word("a stand number or a group")
        word += words.word("") if whole_number(words.peek()) is not None else ""
        group = match_name(word, "aircraft or group", sorted(groups))
    else:
        chosen = [words.aircraft(play.state)]
        play.rules.require_in_play(play.state, chosen[0])
    target = words.word("an altitude like M5, or up, down or none")
    if chosen and words.take("group"):
        group = chosen[0].group
    words.end()
    if group:
        chosen = [aircraft for aircraft in play.rules.flying(play.state) if aircraft.group == group]
    if not chosen:
        raise Refusal(f"No aircraft of {group} is flying.")
    for aircraft in chosen:
        altitude = _altitude(aircraft, target)
        play.say(aircraft.number, f"is at {altitude_name(altitude)}" if altitude else "has no altitude on record")
        conditions.change(play, aircraft.number, altitude=altitude)


def _altitude(aircraft: Aircraft, target: str) -> int | None:
    if target == "none":
        return None
    if target not in ("up", "down"):
        altitude = read_altitude(target)
    elif aircraft.altitude is None:
        raise Refusal(f"{aircraft.number}'s altitude is not known yet: give it first, like M5.")
    else:
        altitude = aircraft.altitude + (1 if target == "up" else -1)
    if altitude < 1:
        raise Refusal(f"{aircraft.number} is at L1, the lowest level.")
    require_below_ceiling(aircraft, altitude)
    return altitude


COMMANDS = by_word(
    Command("hits 25 3 [by 67]", "Cross boxes; a negative number clears them", hits),
    Command("moved", "Make the rolls owed after movement", moved),
    Command("crew 25 SEAT dead|panicked|ok|hits N", "Correct a crewman", crew),
    Command("swap 25 SEAT SEAT", "Two crewmen change stations", swap),
    Command("engine 25 3 out|running", "Correct an engine", engine),
    Command("alt 25 M5|up|down|none [group]", "Set the altitude of an aircraft, or of its whole group", alt),
)
