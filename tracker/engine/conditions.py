"""Changing an aircraft: marks, conditions, and whatever follows from any change."""

from math import ceil
from typing import Any

from attrs import evolve

from tracker.engine.play import NO_CAUSE, Cause, Play
from tracker.model.copies import copy_with
from tracker.model.state import Aircraft, Condition, Jam, Loss
from tracker.model.text import listing
from tracker.rulebook.attacks import FLAK, GUN_THAT_FIRED
from tracker.rulebook.schema import ConditionRule, Mark
from tracker.rulebook.tables import SPEED


def change(play: Play, number: int, cause: Cause = NO_CAUSE, **fields: Any) -> None:
    before = play[number]
    was = play.rules.truths(play.state, before)
    play.put(copy_with(before, **fields), cause)
    settle(play, before, was, cause)


def settle(play: Play, before: Aircraft, was: frozenset[str], cause: Cause) -> None:
    """Report what has begun and ended, and apply what each new condition brings with it."""
    book, number, status, turn = play.rules.book, before.number, play.rules.status, play.state.turn
    speed_before = status.speed(before, turn)
    now = status.truths(play[number], turn)
    gained: dict[str, Mark | ConditionRule] = {}
    if now != was:
        new, gone = now - was, was - now
        gained = {name: rule for name, rule in (book.marks | book.conditions).items() if name in new}
        _assign_blame(play, number, [name for name in gained if name != "lost"], gone, cause)
        if "lost" in new:
            record_loss(play, number, cause)
        elif "lost" in gone:
            play.put(evolve(play[number], losses=play[number].losses[:-1]))
        for name, rule in book.conditions.items():
            if name in new:
                _report_beginning(play, number, name, rule, speed_before)
            elif name in gone and rule.wording(name) and rule.ended != "" and ("lost" not in now or rule.on_wrecks):
                play.report(number, rule.ended or f"{rule.wording(name)}: over", about=name)
    if (speed := status.speed(play[number], turn)) != speed_before:
        play.report(number, f"speed {speed}", about=SPEED)
    for name, brought in gained.items():
        with play.concerning(number, name):
            play.procedure.apply(play, brought.then, number, cause)


def record_loss(play: Play, number: int, cause: Cause) -> None:
    loss = Loss(victim=number, turn=play.state.turn, cause=cause.name, by=None if cause.by == number else cause.by)
    play.put(copy_with(play[number], losses=(*play[number].losses, loss)), cause)


def _report_beginning(play: Play, number: int, name: str, rule: ConditionRule, speed_before: int) -> None:
    aircraft = play[number]
    if name == "lost":
        by, is_flak = aircraft.losses[-1].by, aircraft.losses[-1].cause == FLAK
        fate, credit = ("DESTROYED", " by") if aircraft.sheet.is_ground else ("LOST", ", kill to")
        if is_flak:
            fate += " to flak"
        play.report(number, fate if by is None else f"{fate}{credit} {by}", kind="loss", about=name)
    elif text := rule.wording(name):
        if held := aircraft.conditions.get(name):
            text = _jam_text(held.jams, play.state.turn) or text
        advice = "; ".join(play.rules.advice(play.rules.book, name))
        play.report(number, f"{text} ({advice})" if advice else text, about=name)
    if rule.speed == "half" and aircraft.speed_lost:
        # It is the speed of the moment that halves, not the sheet's.
        powered = play.rules.status.powered_speed(aircraft, play.state.turn)
        play.put(evolve(aircraft, speed_lost=max(powered - ceil(speed_before / 2), 0)))


def _jam_text(jams: tuple[Jam, ...], turn: int) -> str:
    """Nothing, unless it is known which guns are jammed in that turn."""
    guns = list(dict.fromkeys(jam.gun for jam in jams if jam.stops(jam.gun, turn)))
    return f"has its {listing(guns)} {'guns' if guns[1:] else 'gun'} jammed" if guns and all(guns) else ""


def _assign_blame(play: Play, number: int, gained: list[str], gone: frozenset[str], cause: Cause) -> None:
    blame = {name: by for name, by in play[number].blame.items() if name not in gone}
    if cause.by is not None and cause.by != number:
        blame |= dict.fromkeys(gained, cause.by)
    origins = {name: origin for name, origin in play[number].origins.items() if name not in gone}
    if cause.origin:
        origins |= dict.fromkeys(gained, cause.origin)
    if (blame, origins) != (play[number].blame, play[number].origins):
        play.put(copy_with(play[number], blame=blame, origins=origins))


def add(
    play: Play, number: int, name: str, cause: Cause = NO_CAUSE, *, begins: int = 0, until: int | None = None
) -> None:
    """One more of a mark, or a condition. Of two spells of a condition, the earlier start and the later end stand."""
    aircraft = play[number]
    if name in play.rules.book.marks:
        _count(play, number, name, +1, cause)
        return
    rule, old = play.rules.book.conditions[name], aircraft.conditions.get(name)
    condition = Condition(play.state.turn, begins, until)
    if old:
        later_end = None if old.until is None or until is None else max(old.until, until)
        condition = Condition(old.since, min(old.begins, begins), later_end)
        if name not in (*aircraft.blame, *aircraft.origins, "lost"):
            _assign_blame(play, number, [name], frozenset(), cause)
    gun = cause.burst.gun if cause.burst and cause.by == number else ""
    if GUN_THAT_FIRED in rule.silences:
        condition = evolve(condition, jams=(*(old.jams if old else ()), Jam(gun, begins, until)))
    if begins > play.state.turn:
        text = _jam_text(condition.jams[-1:], begins) or rule.text or name
        play.report(number, f"{text} in turn {begins}", about=name)
    elif old and rule.text:
        play.report(number, f"{rule.text} already")
    change(play, number, cause, conditions={**aircraft.conditions, name: condition})
    if condition.until is not None and begins <= play.state.turn < condition.until:
        play.report(number, f"until the end of turn {condition.until}", about=name)
    if rule.marker and not old:
        play.report(number, f"place {rule.marker}", about=name)


def clear(play: Play, number: int, name: str) -> None:
    """One fewer of a mark, or the end of a condition and of its parts."""
    aircraft, rules = play[number], play.rules.book.conditions
    if aircraft.marks.get(name):
        _count(play, number, name, -1, NO_CAUSE)
    elif name in aircraft.conditions:
        ending = [held for held in aircraft.conditions if name in (held, rules[held].part_of)]
        change(
            play, number, conditions={held: kept for held, kept in aircraft.conditions.items() if held not in ending}
        )
        for marker in filter(None, (rules[held].marker for held in ending)):
            play.report(number, f"take off {marker}", about=name)


def _count(play: Play, number: int, name: str, step: int, cause: Cause) -> None:
    aircraft, mark = play[number], play.rules.book.marks[name]
    count, needed = aircraft.marks.get(name, 0) + step, play.rules.mark_boxes(aircraft, name)
    if needed > 1 or count != 1 or not (mark.gives or mark.then):
        play.report(number, f"{mark.text or name} mark {count} of {needed}")
    marks = {held: times for held, times in {**aircraft.marks, name: count}.items() if times}
    change(play, number, cause, marks=marks)
