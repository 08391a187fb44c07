"""Finding the faults in guns and attacks."""

import re

from tracker.model import limits
from tracker.model.bands import OPEN, Band, read_band
from tracker.model.dice import read_dice
from tracker.model.sheet import Gun, Sheet
from tracker.model.structure import Fault, Where
from tracker.model.text import listing
from tracker.rulebook.attacks import GUNNERY, KINDS, Attack, Stage, Trigger
from tracker.rulebook.faults import Faults, bad_dice, out_of_range, unknown
from tracker.rulebook.schema import Rulebook
from tracker.rulebook.table_checks import EffectChecker

RESERVED = ("dice", "range", "plus", "minus", "anyway", "with", "then", "none")
"""Words of `shoot`, which no gun can have for its name."""
_OF_DICE = ("dice", "total", "needs", "at_most", "misses_on", "modifiers", "triggers")


def own_gun_faults(where: Where, name: str, gun: Gun) -> Faults:
    """The faults of a gun that can be seen without a rulebook."""
    if not re.fullmatch(r"[^\W\d_][\w-]{0,23}", name) or name != name.lower() or name in RESERVED:
        yield Fault(
            where, f"needs a name in lower case with no spaces, like 'top-turret', and not {listing(RESERVED, 'or')}."
        )
    if gun.dice:
        yield from _pool_dice_faults((*where, "dice"), gun.dice)
    yield from out_of_range((*where, "reach"), gun.reach, 0, limits.RANGE)


def gun_faults(book: Rulebook, where: Where, sheet: Sheet) -> Faults:
    yield from out_of_range((*where, "the number of guns"), len(sheet.guns), 0, limits.GUNS)
    for name, gun in sheet.guns.items():
        at = (*where, "guns", name)
        yield from own_gun_faults(at, name, gun)
        if sheet.crew and gun.seat_as(name) not in sheet.crew:
            yield Fault(at, f"has nobody to fire it. Give it a seat: {listing(sheet.crew, 'or')}.")
        yield from unknown(at, "attack", gun.attack, book.attacks or [GUNNERY])
        if gun.ammunition:
            yield from unknown(at, "counter", gun.ammunition, book.counters)
        counter = book.counters.get(gun.ammunition)
        if counter and not sheet.counters.get(gun.ammunition, counter.boxes_for(sheet.role)):
            yield Fault(at, f"could never fire: this type has no {gun.ammunition}. Give it some, under 'counters'.")


def attack_faults(check: EffectChecker, name: str, attack: Attack) -> Faults:
    where = ("attacks", name)
    yield from check.modifiers(where, attack.modifiers)
    if not attack.stages or not attack.stages[0].pool or len(attack.stages) > limits.STAGES:
        yield Fault(where, f'needs 1 to {limits.STAGES} stages, the first like {{ pool = "to hit", needs = "range" }}.')
        return
    if name == "flak" and not attack.stages[0].dice:
        yield Fault((*where, "stages", 0), 'has no gun to take its dice from. Add them, like dice = "d20".')
    for at, stage in enumerate(attack.stages):
        yield from _stage_faults(check, (*where, "stages", at), stage, attack.stages[max(at - 1, 0)])


def _stage_faults(check: EffectChecker, where: Where, stage: Stage, before: Stage) -> Faults:
    if len(stage.kinds) != 1:
        yield Fault(where, f"must have exactly one of {listing(KINDS, 'or')}.")
        return
    if stage.key and not before.key:
        yield Fault(where, "comes after the harm is done. Put it before any 'table', 'do' or 'critical'.")
    elif stage.again and before.save:
        yield Fault(where, "has no misses to roll again. Put it straight after its pool.")
    if stage.pool or stage.save:
        yield from _stage_dice_faults(check, where, stage)
    elif stray := [key for key in _OF_DICE if getattr(stage, key)]:
        yield Fault(where, f"has '{stray[0]}', which goes only with 'pool' or 'save'. Take it out.")
    if stage.table:
        yield from unknown(where, "table", stage.table, check.book.tables)
    yield from check.effects((*where, "do"), stage.do)


def _stage_dice_faults(check: EffectChecker, where: Where, stage: Stage) -> Faults:
    if stage.needs is None or stage.needs == {}:
        yield Fault(where, 'does not say what its dice need. Add that, like needs = 4 or needs = "range".', True)
    covered = Band()
    for band in stage.needs if isinstance(stage.needs, dict) else ():
        yield from _band_faults((*where, "needs"), band)
        if shared := covered & read_band(band, OPEN):
            yield Fault((*where, "needs"), f"gives two numbers for {shared}. Give each range to one band.")
        covered |= read_band(band, OPEN)
    if stage.dice:
        yield from _pool_dice_faults((*where, "dice"), stage.dice)
    if stage.total and (stage.dice or where[-1]):
        yield Fault(where, "has 'total', which adds up a gun's own dice in the first stage. Take it out.")
    if stage.misses_on:
        yield from _band_faults((*where, "misses_on"), stage.misses_on)
    yield from check.modifiers(where, stage.modifiers)
    if stage.save and stage.triggers:
        yield Fault(where, "has 'triggers', which go only with 'pool'. Take them out.")
    for at, trigger in enumerate(stage.triggers):
        yield from _trigger_faults(check, (*where, "triggers", at), trigger)


def _trigger_faults(check: EffectChecker, where: Where, trigger: Trigger) -> Faults:
    if not (trigger.doubles or trigger.face):
        yield Fault(where, 'does not say what sets it off. Add doubles = true, or a face like face = "1".')
    for key in ("face", "band"):
        if text := getattr(trigger, key):
            yield from _band_faults((*where, key), text)
    yield from check.effects((*where, "do"), trigger.do)


def _band_faults(where: Where, text: str) -> Faults:
    if not read_band(text, OPEN):
        yield Fault(where, f'has "{text}", which is not a range of numbers. Write it like "4", "1-3" or "10+".')


def _pool_dice_faults(where: Where, text: str) -> Faults:
    if faults := list(bad_dice(where, text)):
        yield from faults
    elif read_dice(text).in_order:
        yield Fault(where, 'cannot be a d66. Give dice such as "2d6".')
