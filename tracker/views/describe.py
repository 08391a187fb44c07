"""An aircraft's state in words, to be read aloud."""

from functools import lru_cache
from typing import NamedTuple

from tracker.engine.rules import Rules
from tracker.model.state import Aircraft, Condition, State
from tracker.model.text import counted, listing
from tracker.rulebook.schema import fitted_guns
from tracker.views.display import display_of


def symbols(rules: Rules, state: State, aircraft: Aircraft) -> str:
    return _symbols(rules, rules.truths(state, aircraft), bool(aircraft.pinned))


@lru_cache(maxsize=1024)
def _symbols(rules: Rules, truths: frozenset[str], is_pinned: bool) -> str:
    """Of an aircraft that is out of the game, only why, and what it has left behind."""
    held = {name: rule for name, rule in rules.book.conditions.items() if name in truths}
    endings = [rule for name, rule in held.items() if name == "lost"] + [
        each for each in held.values() if each.out_of_play
    ]
    if endings:
        # One that is a part of another says more.
        parts = [rule for rule in endings if held.get(rule.part_of) is endings[0]]
        return (parts or endings)[0].symbol + "".join(
            rule.symbol for name, rule in held.items() if rule.on_wrecks and name != "lost"
        )
    return "".join(rule.symbol for rule in held.values()) + ("!" if is_pinned else "")


def conditions(rules: Rules, state: State, aircraft: Aircraft, *, advice: bool = False) -> dict[str, str]:
    """Each condition that is worth saying, with how long it has left. Of a wreck, only what made it one."""
    truths, phrases = rules.truths(state, aircraft), {}
    is_in_play = rules.in_play(state, aircraft)
    names = truths.union(aircraft.conditions)
    for name, rule in [item for item in rules.book.conditions.items() if item[0] in names]:
        stored = aircraft.conditions.get(name)
        is_moot = "lost" in truths and not (rule.on_wrecks or rule.out_of_play or rule.part_of == "lost")
        text = rule.wording(name)
        if text and not is_moot:
            remarks = [
                _time_left(stored, state.turn),
                *(rule.advice if advice and (is_in_play or (stored and stored.until)) else ()),
            ]
            if stored and (jammed := _jammed_guns(stored, state.turn)):
                text = f"{listing(jammed)} {'gun' if len(jammed) == 1 else 'guns'} jammed"
            phrases[name] = text + (f" ({'; '.join(filter(None, remarks))})" if any(remarks) else "")
    return phrases


def _jammed_guns(stored: Condition, turn: int) -> list[str]:
    """None, unless it is known which they are."""
    names = list(dict.fromkeys(jam.gun for jam in stored.jams if jam.until is None or jam.until >= turn))
    return names if all(names) else []


def _time_left(stored: Condition | None, turn: int) -> str:
    if stored is None or stored.until is None:
        return ""
    if stored.begins > turn:
        return "next turn"
    return "this turn" if stored.until <= turn else f"{counted(stored.until - turn, 'more turn')}"


def restrictions(rules: Rules, state: State, aircraft: Aircraft, *, advice: bool = False) -> list[str]:
    """What its player has to allow for."""
    said = list(conditions(rules, state, aircraft, advice=advice).values())
    if not rules.is_flying(state, aircraft):
        return said + display_of(rules).notes(state, aircraft)
    speed = rules.status.speed(aircraft, state.turn)
    unmanned = [man.seat for man in aircraft.crew if aircraft.state_of(man) != "ok"]
    if unmanned:
        armed = {gun.seat for gun in rules.guns_of(aircraft).values()}
        unmanned = [seat for seat in unmanned if seat in armed]
    if speed != aircraft.sheet.speed:
        said.insert(0, f"speed {speed}")
    if unmanned:
        said.append(f"{listing(unmanned)} guns silent")
    return [*said, *display_of(rules).notes(state, aircraft), *aircraft.pinned]


class Boxes(NamedTuple):
    """One of an aircraft's parts or counters."""

    name: str
    label: str
    crossed: int
    boxes: int
    text: str


def parts(rules: Rules, aircraft: Aircraft) -> list[Boxes]:
    found = []
    for name, boxes in rules.book.parts_of(aircraft).items():
        part, hits = rules.book.parts[name], min(aircraft.part_hits.get(name, 0), boxes)
        found.append(Boxes(name, part.wording(name), hits, boxes, part.hits_text(name, hits, boxes)))
    return found


def counters(rules: Rules, aircraft: Aircraft) -> list[Boxes]:
    found = []
    for name, full in rules.book.counters_of(aircraft).items():
        counter, left = rules.book.counters[name], rules.status.left(aircraft, name)
        found.append(Boxes(name, counter.wording(name), full - left, full, counter.left_text(name, left, full)))
    return found


class GunState(NamedTuple):
    name: str
    seat: str
    """Empty where no man fires it."""
    dice: str
    """Empty if each burst has to be given its dice."""
    reach: int | None
    can_fire: bool
    why_not: str
    has_fired: bool
    """This turn."""
    ammunition: int | None
    """The bursts left, if they are counted."""
    stand_in: bool

    @property
    def figures(self) -> str:
        """For example: 3d10, reach 10, 4 left"""
        said = [self.dice or "no dice"]
        if self.reach:
            said.append(f"reach {self.reach}")
        if self.ammunition is not None:
            said.append(f"{self.ammunition} left")
        return ", ".join(said)


def guns(rules: Rules, state: State, aircraft: Aircraft) -> list[GunState]:
    stock, found = rules.book.aircraft.get(aircraft.type), []
    stand_ins = fitted_guns(stock, stock) if stock and stock.stand_in else {}
    for name, gun in rules.guns_of(aircraft).items():
        why_not, left = rules.why_silent(state, aircraft, name), None
        if gun.ammunition in rules.book.counters:
            left = rules.status.left(aircraft, gun.ammunition)
        has_fired, reach = aircraft.fired.get(name) == state.turn, rules.reach_of(gun)
        is_stand_in = stand_ins.get(name) == gun
        found.append(GunState(name, gun.seat, gun.dice, reach, not why_not, why_not, has_fired, left, is_stand_in))
    return found


def damage(rules: Rules, aircraft: Aircraft) -> list[str]:
    """What is crossed off on its sheet."""
    sheet, said = aircraft.sheet, []
    if aircraft.hits:
        said.append(f"{aircraft.hits}/{sheet.boxes} hits")
    if aircraft.engines_out:
        said.append(f"engine {listing(aircraft.engines_out)} out")
    for name, count in aircraft.marks.items():
        mark = rules.book.marks[name]
        said.append(f"{mark.text or name} {count}/{mark.needed_by(sheet.role)}")
    for man in aircraft.crew:
        state = aircraft.state_of(man)
        if state != "ok":
            said.append(f"{man.seat} {state}")
        if state != "dead" and man.hits:
            said.append(f"{man.seat} wounded {man.hits}/{sheet.crew_boxes}")
    return said + [each.text for each in (*parts(rules, aircraft), *counters(rules, aircraft)) if each.crossed]


def summary(rules: Rules, state: State, aircraft: Aircraft, *, brief: bool = False) -> list[str]:
    """When `brief`, nothing for an unharmed aircraft, and of the damage only the hits."""
    altitude, said = display_of(rules).altitude_of(state, aircraft), restrictions(rules, state, aircraft)
    tally = [
        f"{name} {value}" for name, value in display_of(rules).tally(aircraft).items() if not brief or name == "score"
    ]
    crossed = damage(rules, aircraft)
    if brief:
        crossed = crossed[:1] if aircraft.hits else []
    said = [*tally, *crossed, *said]
    return [rules.altitude_name(altitude), *said] if altitude and (said or not brief) else said
