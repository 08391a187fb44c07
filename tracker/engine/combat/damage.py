"""Harm to an aircraft: boxes, engines, crew, speed, height and named parts."""

from attrs import evolve

from tracker.engine import conditions
from tracker.engine.dice.rolls import roll
from tracker.engine.play import NO_CAUSE, ON_THE_TABLE, Cause, Play
from tracker.model.altitude import HIGHEST
from tracker.model.copies import copy_with
from tracker.model.dice import Dice
from tracker.model.state import PILOT_SEATS, Crewman
from tracker.rulebook.tables import Names, names_in


def cross_boxes(play: Play, number: int, count: int, cause: Cause) -> None:
    """No condition follows from boxes but by the last of them, so there is nothing else to settle."""
    aircraft = play[number]
    boxes = aircraft.sheet.boxes
    hits = min(max(aircraft.hits + count, 0), boxes)
    play.report(number, f"{hits}/{boxes} boxes")
    play.put(copy_with(aircraft, hits=hits), cause)
    if count > 0 and hits == boxes:
        conditions.add(play, number, "lost", cause)


def hit_engine(play: Play, number: int, named: int | None, cause: Cause) -> None:
    aircraft = play[number]
    fitted = range(1, aircraft.sheet.engines + 1)
    order = (named, *aircraft.sheet.engine_order, *fitted) if named else fitted
    engine = next((engine for engine in order if engine in fitted and engine not in aircraft.engines_out), None)
    if engine is None:
        play.report(number, "no engine left to stop")
    else:
        set_engine(play, number, engine, running=False, cause=cause)


def set_engine(play: Play, number: int, engine: int, *, running: bool, cause: Cause = NO_CAUSE) -> None:
    aircraft = play[number]
    out = set(aircraft.engines_out) - {engine} if running else {*aircraft.engines_out, engine}
    glide_ends = running and not aircraft.engines_running
    play.report(number, f"engine {engine} {'running' if running else 'out'}")
    speed_lost = 0 if glide_ends else aircraft.speed_lost
    conditions.change(play, number, cause, engines_out=tuple(sorted(out)), speed_lost=speed_lost)


def slow(play: Play, number: int, amount: int, cause: Cause) -> None:
    spare = play.rules.status.speed(play[number], play.state.turn) - play.rules.book.glide_floor
    if spare > 0:
        play.report(number, "slows")
        conditions.change(play, number, cause, speed_lost=play[number].speed_lost + min(amount, spare))


def force_height(play: Play, number: int, levels: int, cause: Cause) -> None:
    aircraft = play[number]
    move = f"{'up' if levels > 0 else 'down'} {abs(levels)}"
    if aircraft.altitude is None:
        play.report(number, f"{move} {'level' if abs(levels) == 1 else 'levels'}", about=ON_THE_TABLE)
    elif aircraft.altitude + levels < 1:
        play.report(number, "hits the ground", about=ON_THE_TABLE)
        conditions.add(play, number, "lost", cause)
    else:
        altitude = min(aircraft.altitude + levels, aircraft.ceiling or HIGHEST)
        where = play.rules.altitude_name(altitude)
        said = f"{move} to {where}" if altitude == aircraft.altitude + levels else f"at its ceiling, {where}"
        play.report(number, said, about=ON_THE_TABLE)
        conditions.change(play, number, cause, altitude=altitude)


def hit_crew(play: Play, number: int, harm: str, seat: Names, cause: Cause) -> None:
    """Kill, wound or panic the man in a seat, the first pilot who can be, or a random man of a list or of the crew."""
    aircraft = play[number]
    affected = ("ok",) if harm == "panic" else ("ok", "panicked")
    seats = [each for name in names_in(seat) for each in (PILOT_SEATS if name == "pilots" else (name,))]
    crew = [man for man in aircraft.crew if not seats or man.seat in seats]
    if isinstance(seat, tuple) and seats:
        crew.sort(key=lambda man: seats.index(man.seat))
    able = [man for man in crew if aircraft.state_of(man) in affected]
    if not able:
        play.report(number, "no one there to harm")
        return
    is_named = bool(seat) and isinstance(seat, str)
    man = able[0] if is_named or len(able) == 1 else _random_man(play, number, crew, able)
    boxes = aircraft.sheet.crew_boxes
    if harm == "panic":
        man = evolve(man, panicked=True)
    elif harm == "wound" and boxes > 1:
        man = evolve(man, hits=min(man.hits + roll(play, number, Dice(1, boxes), "wound"), boxes))
    else:
        man = evolve(man, hits=boxes)
    set_crewman(play, number, man, cause)


def _random_man(play: Play, number: int, crew: list[Crewman], able: list[Crewman]) -> Crewman:
    die = Dice(1, len(crew))
    while True:
        face = roll(play, number, die, "crewman", read=sum, outcome=lambda at: at if crew[at - 1] in able else None)
        man = crew[face - 1]
        if man in able:
            return man
        play.annotate(f"{man.title} is {play[number].state_of(man)}, roll again")


def set_crewman(play: Play, number: int, man: Crewman, cause: Cause = NO_CAUSE) -> None:
    aircraft = play[number]
    state = aircraft.state_of(man)
    fate = {"dead": "killed", "panicked": "panicked", "ok": "wounded" if man.hits else "fit"}[state]
    wounds = f" ({man.hits}/{aircraft.sheet.crew_boxes})" if man.hits and state != "dead" else ""
    is_gunner = any(gun.seat == man.seat for gun in play.rules.guns_of(aircraft).values())
    guns = ", his guns silent" if state != "ok" and is_gunner else ""
    play.report(number, f"{man.title} {fate}{wounds}{guns}")
    crew = tuple(man if other.seat == man.seat else other for other in aircraft.crew)
    conditions.change(play, number, cause, crew=crew)


def hit_part(play: Play, number: int, name: str, hits: int, cause: Cause = NO_CAUSE) -> None:
    """A negative number mends it. Hits beyond its last box go nowhere."""
    set_part(play, number, name, play[number].part_hits.get(name, 0) + hits, cause)


def set_part(play: Play, number: int, name: str, hits: int, cause: Cause = NO_CAUSE) -> None:
    aircraft, book = play[number], play.rules.book
    part, boxes = book.parts[name], book.parts_of(aircraft).get(name, 0)
    hits, had = min(max(hits, 0), boxes), aircraft.part_hits.get(name, 0)
    if not boxes:
        play.report(number, f"has no {part.wording(name)}")
        return
    play.report(number, part.hits_text(name, hits, boxes) + (" already" if had == hits == boxes else ""))
    conditions.change(play, number, cause, part_hits=with_count(aircraft.part_hits, name, hits))
    if had < hits == boxes:
        play.procedure.apply(play, part.then, number, cause)


def with_count(crossed: dict[str, int], name: str, count: int) -> dict[str, int]:
    """In one order and without noughts, so that equal sheets are equal for the odds."""
    return {each: boxes for each, boxes in sorted({**crossed, name: count}.items()) if boxes}
