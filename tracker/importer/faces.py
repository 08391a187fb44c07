"""Choosing a table's dice, and giving each of their totals to one row."""

import re
from functools import reduce
from operator import or_
from typing import NamedTuple

from tracker.importer.dice import COMMON_DICE, Named
from tracker.importer.lines import Found, NotATable
from tracker.importer.ranges import is_open
from tracker.model.bands import Band, band_of
from tracker.model.errors import Refusal
from tracker.rulebook.tables import Table

_UNMISTAKABLE = ("d6", "2d6", "d10", "d20", "d100", "3d6", "2d10", "d8", "d12")
_AVERAGING = re.compile(r"\baverag(e|ing) di(c?e)\b|\b[0-9]?d ?av(g|e)?\b", re.IGNORECASE)
_REMEDY = "If that is wrong, name the dice with --dice."


class Fit(NamedTuple):
    dice: Table
    bands: list[Band]
    """For each row."""
    gap: Band
    beyond: Band

    @property
    def is_exact(self) -> bool:
        return not self.gap and not self.beyond


def choose_dice(found: Found, named: list[Named], *, is_modified: bool) -> Fit:
    """`is_modified`: the source speaks of adding to the roll."""
    bands = [row[0].band for row in found.rows]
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
        raise _against_the_name(found, near[0], guess)
    if not guess:
        raise _nothing_fits(found, bands)
    if near and near[0].line:
        said = near[0].readings[0].dice
        found.doubt(near[0].line, f"this names a {said}, but the rows fit a {guess.dice.dice}. {_REMEDY}")
    elif not _is_plain(guess, bands, is_modified):
        found.doubt(found.first, f"no dice are named, so a {guess.dice.dice} was guessed from the rows. {_REMEDY}")
    return guess


def _best_reading(named: Named, bands: list[Band], is_modified: bool) -> Fit | None:
    """ "One die" over rows from 1 to 8 is a d8, unless something is added to it."""
    whole = [fit for table in named.readings if not (fit := _fit(table, bands)).gap]
    if not whole or whole[0].is_exact:
        return next(iter(whole), None)
    exact = (fit for fit in whole if fit.is_exact and (not is_modified or fit.dice.dice in ("d10", "d20", "d100")))
    return next(exact, whole[0])


def _nothing_fits(found: Found, bands: list[Band]) -> Refusal:
    closest = min((fit for table in COMMON_DICE if (fit := _fit(table, bands)).gap), key=_distance, default=None)
    if not closest or _distance(closest) > len(closest.dice.results()):
        return NotATable(found.first.says("the numbers from here on fit no common dice. Name them with --dice."))
    return Refusal(_gap(found, closest, "Add the missing row, or name the dice with --dice."))


def _fit(dice: Table, bands: list[Band]) -> Fit:
    results, written = band_of(dice.results()), reduce(or_, bands)
    top = dice.die.sides
    if dice.dice in ("d10", "d100") and 0 in written.closed and top not in written:
        # The top face is printed as zeros.
        zero = band_of([0])
        bands = [band - zero | band_of([top]) if 0 in band.closed else band for band in bands]
        written = reduce(or_, bands)
    if dice.reads_digits:
        ends = band_of(end for band in bands for end in band.ends)
        beyond = ends - results
        return Fit(dice, bands if beyond else [band & results for band in bands], results - written, beyond)
    return Fit(dice, bands, results - written, band_of(face for band in bands for face in band.closed) - results)


def _distance(fit: Fit) -> int:
    return len(fit.gap.closed) + 3 * len(fit.beyond.closed)


def _likeliest(bands: list[Band], is_modified: bool) -> Fit | None:
    whole = [fit for table in COMMON_DICE if not (fit := _fit(table, bands)).gap]
    written = reduce(or_, bands)
    if exact := [fit for fit in whole if fit.is_exact]:
        snug = [fit for fit in exact if max(fit.dice.results()) == max(band.ends[-1] for band in bands)]
        if is_open(written):
            # Rows from 2 to 8+ are a 2d6's, though a 2d4 stops just there.
            snug = [fit for fit in snug if fit.dice.dice in _UNMISTAKABLE]
        return (snug or sorted(exact, key=lambda fit: (fit.dice.dice not in ("d6", "2d6"), max(fit.dice.results()))))[0]
    # A hole among the rows is a missing row, and not a smaller die with a modifier.
    usual = [fit for fit in whole if fit.dice.dice in ("d6", "2d6", "d10", "2d10", "3d6", "d20", "d100")]
    is_stretched = is_modified or is_open(written) or written.ends[0] < 1
    return (
        min(usual, key=_distance)
        if usual and (is_stretched or (len(written.runs) == 1 and _is_rare(written)))
        else None
    )


def _is_rare(written: Band) -> bool:
    """Whether it is too far from every die to be one with its last row lost."""
    return not any(0 < top - max(written.ends) <= 1 for top in (6, 10, 12, 20, 100))


def _is_plain(fit: Fit, bands: list[Band], is_modified: bool) -> bool:
    """Whether anybody would read these rows as these dice."""
    if fit.dice.reads_digits or not fit.is_exact:
        return fit.is_exact
    if not is_modified and not any(map(is_open, bands)):
        return fit.dice.dice in _UNMISTAKABLE
    results, ends = fit.dice.results(), {end for band in bands for end in band.ends}
    has_both_ends = max(results) in ends and (min(results) in ends or fit.dice.dice == "d6")
    return fit.dice.dice in ("d6", "2d6", "d100") and has_both_ends


def _gap(found: Found, fit: Fit, remedy: str) -> str:
    start = fit.gap.ends[0]
    after = [row[0] for row, band in zip(found.rows, fit.bands, strict=True) if max(band.ends) < start]
    line = after[-1] if after else found.first
    return line.says(f"read as a {fit.dice.dice}, there is a gap: no row for {fit.gap}. {remedy}")


def _against_the_name(found: Found, named: Named, guess: Fit | None) -> Refusal:
    fit = min((_fit(table, [row[0].band for row in found.rows]) for table in named.readings), key=_distance)
    if guess and guess.is_exact and guess.dice.dice in _UNMISTAKABLE:
        return Refusal(_gap(found, fit, f"Add the missing row, or use --dice {guess.dice.dice}, which the rows fit."))
    is_a_fragment = len(fit.gap.closed) * 4 > len(fit.dice.results()) * 3
    return (NotATable if is_a_fragment else Refusal)(_gap(found, fit, "Add the missing row, or widen one."))
