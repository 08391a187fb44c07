"""A table's dice: those that the source or the user names, and those that its rows fit."""

import re
from typing import NamedTuple

from tracker.importer import words
from tracker.importer.datatypes import FoundTable, SourceLine
from tracker.importer.ranges import COMMON_TOPS
from tracker.model import limits
from tracker.model.bands import Band, band_of, union
from tracker.model.dice import Dice, read_dice
from tracker.model.errors import Refusal
from tracker.model.text import quoted
from tracker.rulebook.tables import Table

SINGLE_DICE = ("d6", "d10", "d20", "d100", "d8", "d12", "d4", "d3", "d2", "d30")
_DIGIT_PAIRS = (Table(dice="2d6", read="in-order"), Table(dice="2d6", read="lower-first"))
_COMMON_DICE = (
    *(Table(dice=dice) for dice in (*SINGLE_DICE, "2d6", "2d10", "3d6", "2d4", "2d8", "2d12", "4d6")),
    *_DIGIT_PAIRS,
)
_UNMISTAKABLE = ("d6", "2d6", "d10", "d20", "d100", "3d6", "2d10", "d8", "d12")
_AVERAGING = re.compile(r"\baverag(e|ing) di(c?e)\b|\b[0-9]?d ?av(g|e)?\b", re.IGNORECASE)
_REMEDY = "If that is wrong, name the dice with --dice."


class NamedDice(NamedTuple):
    """Dice that the source names, as each way that it may mean them."""

    readings: list[Table]
    line: SourceLine | None = None
    is_heading: bool = True
    """Whether they are named in the title or the header, and not merely in a sentence near by."""


def readings_of(said: words.DiceMention) -> list[Table]:
    if said.sides == 66:
        return list(_DIGIT_PAIRS)
    if not said.sides:
        tables = [Table(dice=str(Dice(said.number, sides))) for sides in (6, 10, 20, 8, 12)]
        return [*tables, *_DIGIT_PAIRS, Table(dice="d100")] if said.number == 2 else tables
    if said.sides < 2 or said.number * (said.sides - 1) >= limits.TABLE_ROWS:
        return []
    table = Table(dice=str(Dice(said.number, said.sides, said.plus)))
    others = {"2d10": [Table(dice="d100")], "2d6": list(_DIGIT_PAIRS)}.get(table.dice, [])
    return [table, *others]


def dice_option(text: str) -> list[Table]:
    if not text:
        return []
    dice = read_dice(text)
    if len(dice.totals) > limits.TABLE_ROWS:
        raise Refusal(f"A {dice} has more than the limit of {limits.TABLE_ROWS:,} results.")
    if dice.in_order:
        return list(_DIGIT_PAIRS)
    return readings_of(words.DiceMention(dice.number, dice.sides, dice.modifier, 0, 0))


def named_dice(found: FoundTable, corner: str) -> list[NamedDice]:
    """The dice that are named around a table, the most reliable mention first."""
    heading = [(corner, found.header), (found.title_text, found.title)]
    heading += [(line.text, line) for line in found.headers if len(line.filled) < 3]
    named = [NamedDice(readings_of(said), line) for text, line in heading for said in words.dice_in(text)]
    for line in (*reversed(found.intro), *reversed(found.above), *found.notes[:2]):
        for said in reversed(words.dice_in(line.text)):
            is_rolled = re.search(r"(?i)\b(roll|throw|us)\w*\W+(\w+\W+){0,2}$", line.text[: said.start])
            if is_rolled or ((len(line.text) < 25 or line.kind == "heading") and line not in found.notes):
                named.append(NamedDice(readings_of(said), line, is_heading=False))
    return [each for each in named if each.readings]


class DiceFit(NamedTuple):
    dice: Table
    bands: list[Band]
    """The totals that each row takes."""
    gap: Band
    """The totals that have no row."""
    beyond: Band
    """The numbers in the rows that the dice cannot roll."""

    @property
    def is_exact(self) -> bool:
        return not self.gap and not self.beyond


def choose_dice(found: FoundTable, named: list[NamedDice], *, is_modified: bool) -> DiceFit:
    """The named dice that fit the rows, or else a guess. `is_modified`: the source speaks of adding to the roll."""
    bands = found.bands
    for line in (found.title, *found.intro[-2:], *found.headers):
        if line and _AVERAGING.search(line.text):
            found.doubt(line, "averaging dice cannot be named in a rules file. Roll them by hand, and type the total.")
    headings = [each for each in named if each.is_heading]
    fits = [(fit, each) for each in headings or named if (fit := _best_reading(each, bands, is_modified))]
    if fits:
        # A sentence may speak of other rolls, so among sentences the dice that fit exactly come first.
        fit, each = fits[0] if headings else max(fits, key=lambda pair: pair[0].is_exact)
        is_overruled = bool(headings) and each is not headings[0]
        is_one_of_several = not headings and not fit.is_exact and len({other.dice.dice for other, _ in fits}) > 1
        if each.line and (is_overruled or is_one_of_several):
            found.doubt(each.line, f"different dice are named, and the {fit.dice.dice} was taken. {_REMEDY}")
        return fit
    guess = _likeliest(bands, is_modified)
    near = [each for each in named if each.is_heading or each.line in found.intro]
    if near and (headings or not guess or not guess.is_exact):
        raise _named_dice_refusal(found, near[0], guess)
    if not guess:
        raise _no_dice_refusal(found)
    if near and near[0].line:
        said = near[0].readings[0].dice
        found.doubt(near[0].line, f"this names a {said}, but the rows fit a {guess.dice.dice}. {_REMEDY}")
    elif not _is_obvious(guess, bands, is_modified):
        found.doubt(found.first, f"no dice are named, so a {guess.dice.dice} was guessed from the rows. {_REMEDY}")
    return guess


def _best_reading(named: NamedDice, bands: list[Band], is_modified: bool) -> DiceFit | None:
    """The best sense of a name: "one die" over rows from 1 to 8 is a d8, unless something is added to it."""
    whole = [fit for table in named.readings if not (fit := _fit(table, bands)).gap]
    if not whole or whole[0].is_exact:
        return next(iter(whole), None)
    exact = (fit for fit in whole if fit.is_exact and (not is_modified or fit.dice.dice in ("d10", "d20", "d100")))
    return next(exact, whole[-1] if whole[-1].dice.dice == "d100" and bands[-1].highest >= 100 else whole[0])


def _no_dice_refusal(found: FoundTable) -> Refusal:
    closest = min((fit for table in _COMMON_DICE if (fit := _fit(table, found.bands)).gap), key=_distance, default=None)
    heading = found.header.cell(found.first.roll_at) if found.header and found.header.is_wide else ""
    is_looked_up = bool(heading) and not words.words_in(heading) & words.ANY_ROLL - {"range"}
    if is_looked_up or not closest or _distance(closest) > len(closest.dice.results()):
        cause = f"the numbers {f'under {quoted(heading)}' if heading else 'from here on'} fit no common dice"
        return Refusal(found.first.message(f"{cause}. If they are rolled, name the dice with --dice."))
    return Refusal(_gap_message(found, closest, "Add the missing row, or name the dice with --dice."))


def _fit(dice: Table, bands: list[Band]) -> DiceFit:
    results, written = band_of(dice.results()), union(bands)
    top = dice.die.sides
    if dice.dice in ("d10", "d100") and 0 in written.closed and top not in written:
        # The top face is printed as zeros.
        zero = band_of([0])
        bands = [band - zero | band_of([top]) if 0 in band.closed else band for band in bands]
        written = union(bands)
    beyond = band_of(total for band in bands for total in dice.written(band)) - results
    if dice.reads_digits and not beyond:
        bands = [band & results for band in bands]
    return DiceFit(dice, bands, results - written, beyond)


def _distance(fit: DiceFit) -> int:
    return len(fit.gap.closed) + 3 * len(fit.beyond.closed)


def _likeliest(bands: list[Band], is_modified: bool) -> DiceFit | None:
    whole = [fit for table in _COMMON_DICE if not (fit := _fit(table, bands)).gap]
    written = union(bands)
    if exact := [fit for fit in whole if fit.is_exact]:
        snug = [fit for fit in exact if max(fit.dice.results()) == max(band.highest for band in bands)]
        if written.is_open:
            # Rows from 2 to 8+ are a 2d6's, though a 2d4 stops just there.
            snug = [fit for fit in snug if fit.dice.dice in _UNMISTAKABLE]
        return (snug or sorted(exact, key=lambda fit: (fit.dice.dice not in ("d6", "2d6"), max(fit.dice.results()))))[0]
    # A hole among the rows is a missing row, and not a smaller die with a modifier.
    usual = [fit for fit in whole if fit.dice.dice in ("d6", "2d6", "d10", "2d10", "3d6", "d20", "d100")]
    if len(written.runs) == 1 and written.runs[0][0] < 10:
        # Rows for 7, 17 and 27 are no d66's, however well the rest fit.
        usual = [fit for fit in usual if not fit.dice.reads_digits]
    is_stretched = is_modified or written.is_open or written.ends[0] < 1
    # Rows that stop one short of a common die are that die's, with the last row lost.
    is_likely = is_stretched or (len(written.runs) == 1 and written.highest + 1 not in COMMON_TOPS)
    return min(usual, key=_distance) if usual and is_likely else None


def _is_obvious(fit: DiceFit, bands: list[Band], is_modified: bool) -> bool:
    """Whether anybody would read these rows as these dice."""
    if fit.dice.reads_digits or not fit.is_exact:
        return fit.is_exact
    if not is_modified and not any(band.is_open for band in bands):
        return fit.dice.dice in _UNMISTAKABLE
    results, ends = fit.dice.results(), {end for band in bands for end in band.ends}
    has_both_ends = max(results) in ends and (min(results) in ends or fit.dice.dice == "d6")
    return fit.dice.dice in ("d6", "2d6", "d100") and has_both_ends


def _gap_message(found: FoundTable, fit: DiceFit, remedy: str) -> str:
    start = fit.gap.ends[0]
    after = [row[0] for row, band in zip(found.rows, fit.bands, strict=True) if band.highest < start]
    line = after[-1] if after else found.first
    return line.message(f"read as a {fit.dice.dice}, there is a gap: no row for {fit.gap}. {remedy}")


def _named_dice_refusal(found: FoundTable, named: NamedDice, guess: DiceFit | None) -> Refusal:
    fit = min((_fit(table, found.bands) for table in named.readings), key=_distance)
    other = guess.dice.dice if guess and guess.is_exact else ""
    remedy = f"use --dice {other}, which the rows fit" if other in _UNMISTAKABLE else "widen one"
    return Refusal(_gap_message(found, fit, f"Add the missing row, or {remedy}."))
