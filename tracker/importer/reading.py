"""From a source's lines to the tables that they mean, with every doubt on the way."""

import re

from attrs import define, field

from tracker.importer.audit import audit
from tracker.importer.cells import read_cells
from tracker.importer.dice import Named, dice_option, named_dice
from tracker.importer.faces import choose_dice
from tracker.importer.layout import find_tables
from tracker.importer.lines import Found, Imported, NotATable, Options, SourceLine
from tracker.importer.lists import number_lists
from tracker.importer.marking import mark_ranges
from tracker.importer.mending import mended
from tracker.importer.misfits import broken_header, refuse_misfits, refuse_overlap, why_no_table
from tracker.importer.modifiers import read_modifiers
from tracker.importer.rows import fill_table
from tracker.importer.signs import as_no_table, doubt_that_it_is_rolled, is_no_loss, is_steps
from tracker.importer.sources import Source, chosen, without_debris
from tracker.importer.stacks import unstack
from tracker.model import limits
from tracker.model.bands import Band, band_of
from tracker.model.errors import Refusal
from tracker.rulebook.tables import Table

_DIE = re.compile(r"(?<![\w.])[0-9]{0,2} ?d(?:(?:[0-9]{1,2}|1000?)\b(?:\+[0-9]{1,2}\b)?|%)", re.IGNORECASE)


@define
class Understood:
    tables: dict[str, Imported] = field(factory=dict)
    loose: list[SourceLine] = field(factory=list)
    """Text that belongs to no table."""
    doubts: list[str] = field(factory=list)


def understand(source: Source, options: Options) -> Understood:
    lines = chosen(source.lines, options.lines)
    try:
        return _understand(source._replace(lines=lines), options)
    except NotATable:
        repaired, doubt = mended(lines)
        if not doubt:
            raise
    try:
        return _understand(source._replace(lines=repaired, doubts=(*source.doubts, doubt)), options)
    except Refusal:
        raise Refusal(why_no_table(without_debris(lines))) from None


def _understand(source: Source, options: Options) -> Understood:
    """A faulty table is refused, but on a page, which is hard to mend, it is left out if there are others."""
    dice = dice_option(options.dice)
    lines = number_lists(mark_ranges(without_debris(unstack(source.lines))), dice)
    tables, loose = find_tables(lines)
    if len(tables) > limits.TABLES:
        raise Refusal(f"There are more than the limit of {limits.TABLES} tables. Choose some with --lines.")
    understood, faults = Understood(loose=loose, doubts=list(source.doubts)), list[tuple[Found, Refusal]]()
    for found in tables:
        try:
            imported = _read(found, options, dice, understood, has_company=len(tables) > 1)
            understood.tables[_name(found, list(understood.tables))] = imported
        except Refusal as refusal:
            faults.append((found, refusal))
    _refuse_faults(understood, faults, lines, source.is_page)
    left_out = [line for found, _ in faults for line in found.lines]
    understood.doubts += audit(without_debris(source.lines), list(understood.tables.values()), loose, left_out)
    understood.doubts += [f"{refusal} It was left out." for found, refusal in faults if not is_no_loss(found)]
    understood.loose += left_out
    if source.is_page:
        understood.loose = []
    return understood


def _refuse_faults(
    understood: Understood, faults: list[tuple[Found, Refusal]], lines: list[SourceLine], is_page: bool
) -> None:
    real = [str(refusal) for _, refusal in faults if not isinstance(refusal, NotATable)]
    if not understood.tables:
        if cause := broken_header(lines):
            raise Refusal(cause)
        others = [str(refusal) for found, refusal in faults if not is_steps(found) or len(faults) == 1]
        raise (Refusal if real else NotATable)("\n".join((real or others)[:10] or [why_no_table(lines)]))
    if real and not is_page:
        spans = Band()
        for each in understood.tables.values():
            spans |= band_of(range(each.found.lines[0].number, each.found.lines[-1].number + 1))
        rest = f"To import only the rest, use --lines {str(spans).replace(' ', '')}."
        raise Refusal("\n".join([*real[:10], rest]))
    if sum(len(each.table.rows) for each in understood.tables.values()) > limits.ROWS_IN_ALL:
        raise Refusal(f"There are more than the limit of {limits.ROWS_IN_ALL:,} rows. Choose some with --lines.")


def _read(found: Found, options: Options, dice: list[Table], so_far: Understood, *, has_company: bool) -> Imported:
    if len(found.rows) > limits.TABLE_ROWS:
        raise Refusal(found.first.says(f"the table has more than the limit of {limits.TABLE_ROWS:,} rows. Split it."))
    if has_company and is_steps(found):
        raise NotATable(found.first.says("this is a numbered list, and no dice are named for it."))
    cells = read_cells(found)
    refuse_misfits(found, cells)
    named = [Named(dice)] if dice else named_dice(found, cells.corner)
    _, is_modified = read_modifiers(found, is_needed=False)
    try:
        refuse_overlap(found)
        fit = choose_dice(found, named, is_modified=is_modified)
    except Refusal as refusal:
        raise as_no_table(refusal, found, cells, named, has_company=has_company) from None
    if not dice:
        is_expected = bool(named) or any(each.table.dice == fit.dice.dice for each in so_far.tables.values())
        doubt_that_it_is_rolled(found, cells, fit, is_expected=is_expected, has_company=has_company)
    for line, *_ in found.rows:
        if line.doubt:
            found.doubt(line, line.doubt)
    table, notes = fill_table(found, cells, fit, options, so_far.loose)
    return Imported(table, found, cells, notes)


def _name(found: Found, taken: list[str]) -> str:
    """Scripts roll tables by these names, so a title must always give the same one."""
    bracketed = (line.text for line in found.headers if line.text.endswith(")"))
    title = found.title_text or found.opening or next(bracketed, "")
    if title.lower() in ("result", "results"):
        title = ""
    parts = [
        part for part in re.findall(r"[a-z][a-z0-9]*", _DIE.sub("", title).lower()) if part not in ("roll", "table")
    ]
    name = "-".join(parts[:3])[:30] or ("table" if taken else "critical")
    return name if name not in taken else f"{name}-{len(taken) + 1}"
