"""Turning a table as it was published into a rules file. `understand` runs these steps in order.

sources       a file or a paste becomes lines of cells
layouts       a table in an unusual layout is rearranged to one roll a line
row_ranges    each line gets the range of rolls that it starts with
table_finder  the lines are shared out among tables, as titles, headers, rows and notes
refusals      what cannot be rolled on is refused, with the cause
dice          the dice are chosen
results       the rows are divided into cells, which become columns and effects, with their footnotes and modifiers
audit         the outcome is checked, and whatever is not plainly right becomes a doubt
output        the rules file and the preview are written

The steps share `datatypes`, and recognise text with `words` and `ranges`. A doubt is a warning that names a line.
"""

import re
import textwrap
from pathlib import Path

from tracker.importer import refusals
from tracker.importer.audit import find_doubts
from tracker.importer.datatypes import FoundTable, ImportedTable, NotATable, Options, SourceLine, Understood
from tracker.importer.dice import NamedDice, choose_dice, dice_option, named_dice
from tracker.importer.layouts import split_run_together, unstack
from tracker.importer.output import PINNED, pins_a_result, preview, write_rules
from tracker.importer.results import build_table, read_cells
from tracker.importer.row_ranges import find_row_ranges, number_lists
from tracker.importer.sources import Source, chosen_lines, from_file, without_debris
from tracker.importer.table_finder import find_tables
from tracker.importer.words import read_modifiers
from tracker.model import limits
from tracker.model.bands import band_of
from tracker.model.errors import Refusal, Warn, unheard
from tracker.model.text import quoted
from tracker.rulebook.tables import Table

_DIE = re.compile(r"(?<![\w.])[0-9]{0,2} ?d(?:(?:[0-9]{1,2}|1000?)\b(?:\+[0-9]{1,2}\b)?|%)", re.IGNORECASE)
_NO_OPTIONS = Options()


def import_tables(
    source: Path, out: Path, *, overwrite: bool = False, options: Options = _NO_OPTIONS, warn: Warn = unheard
) -> list[str]:
    """Writes the rules file, and returns the lines that tell the user what is in it. `warn` hears each doubt."""
    if out.suffix.lower() != ".toml":
        raise Refusal(f"The rules file's name must end in .toml, not {quoted(out.name)}.")
    understood = understand(from_file(source, options.encoding), options)
    write_rules(understood, out, overwrite=overwrite)
    for doubt in understood.doubts:
        warn(doubt)
    first = next(iter(understood.tables))
    told = preview(understood)
    if pins_a_result(understood):
        told += textwrap.wrap(PINNED, 79)
    return [*told, f"Wrote {out}. 'crit' rolls on {first}. Play it with: hitbox new {out} GAME.jsonl"]


def understand(source: Source, options: Options) -> Understood:
    """The tables in a source. If none is found, it tries again with run-together rows divided."""
    lines = chosen_lines(source.lines, options.lines)
    try:
        return _understand(source._replace(lines=lines), options)
    except NotATable:
        repaired, doubt = split_run_together(lines)
        if not doubt:
            raise
    try:
        return _understand(source._replace(lines=repaired, doubts=(*source.doubts, doubt)), options)
    except Refusal:
        raise Refusal(refusals.why_no_table(without_debris(lines))) from None


def _understand(source: Source, options: Options) -> Understood:
    dice = dice_option(options.dice)
    lines = number_lists(find_row_ranges(without_debris(unstack(source.lines))), dice)
    tables, loose = find_tables(lines)
    if len(tables) > limits.TABLES:
        raise Refusal(f"There are more than the limit of {limits.TABLES} tables. Choose some with --lines.")
    understood, faults = Understood(loose=loose, doubts=list(source.doubts)), list[tuple[FoundTable, Refusal]]()
    for found in tables:
        try:
            imported = _read_table(found, options, dice, understood, has_company=len(tables) > 1)
            understood.tables[_table_name(found, list(understood.tables))] = imported
        except Refusal as refusal:
            faults.append((found, refusal))
    _refuse_faults(understood, faults, lines, source.is_page)
    left_out = [line for found, _ in faults for line in found.lines]
    understood.doubts += find_doubts(without_debris(source.lines), list(understood.tables.values()), loose, left_out)
    doubtful = [refusal for found, refusal in faults if not refusals.is_plainly_no_table(found)]
    understood.doubts += [f"{refusal} It was left out." for refusal in doubtful]
    understood.loose = [] if source.is_page else [*loose, *left_out]
    return understood


def _refuse_faults(
    understood: Understood, faults: list[tuple[FoundTable, Refusal]], lines: list[SourceLine], is_page: bool
) -> None:
    """One faulty table refuses the source, unless that is a web page with others: a page is hard to edit."""
    real = [str(refusal) for _, refusal in faults if not isinstance(refusal, NotATable)]
    if not understood.tables:
        if cause := refusals.broken_header_cause(lines):
            raise Refusal(cause)
        others = [str(refusal) for found, refusal in faults if not refusals.is_list_of_steps(found) or len(faults) == 1]
        raise (Refusal if real else NotATable)("\n".join((real or others)[:10] or [refusals.why_no_table(lines)]))
    if real and not is_page:
        read = [each.found.lines for each in understood.tables.values()]
        spans = band_of(number for lines in read for number in range(lines[0].number, lines[-1].number + 1))
        rest = f"To import only the rest, use --lines {str(spans).replace(' ', '')}."
        raise Refusal("\n".join([*real[:10], rest]))
    if sum(len(each.table.rows) for each in understood.tables.values()) > limits.ROWS_IN_ALL:
        raise Refusal(f"There are more than the limit of {limits.ROWS_IN_ALL:,} rows. Choose some with --lines.")


def _read_table(
    found: FoundTable, options: Options, dice: list[Table], so_far: Understood, *, has_company: bool
) -> ImportedTable:
    if len(found.rows) > limits.TABLE_ROWS:
        cause = f"the table has more than the limit of {limits.TABLE_ROWS:,} rows"
        raise Refusal(found.first.message(f"{cause}. Split it."))
    if has_company and refusals.is_list_of_steps(found):
        raise NotATable(found.first.message("this is a numbered list, and no dice are named for it."))
    cells = read_cells(found)
    refusals.refuse_unreadable_layout(found, cells)
    named = [NamedDice(dice)] if dice else named_dice(found, cells.corner)
    _, is_modified = read_modifiers(found, is_needed=False)
    try:
        refusals.refuse_overlap(found)
        fit = choose_dice(found, named, is_modified=is_modified)
    except Refusal as refusal:
        raise refusals.softened_refusal(refusal, found, cells, named, has_company=has_company) from None
    if not dice:
        is_expected = bool(named) or any(each.table.dice == fit.dice.dice for each in so_far.tables.values())
        refusals.doubt_that_it_is_rolled(found, cells, fit, is_expected=is_expected, has_company=has_company)
    for line, *_ in found.rows:
        if line.doubt:
            found.doubt(line, line.doubt)
    table, notes = build_table(found, cells, fit, options, so_far.loose)
    return ImportedTable(table, found, cells, notes)


def _table_name(found: FoundTable, taken: list[str]) -> str:
    """The name made from a table's title. Scripts roll tables by name, so a title must always give the same one."""
    bracketed = (line.text for line in found.headers if line.text.endswith(")"))
    title = found.title_text or found.opening or next(bracketed, "")
    if title.lower() in ("result", "results"):
        title = ""
    said = re.findall(r"[a-z][a-z0-9]*", _DIE.sub("", title).lower())
    parts = [word for word in said if word not in ("roll", "table")]
    name = "-".join(parts[:3])[:30] or ("table" if taken else "critical")
    return name if name not in taken else f"{name}-{len(taken) + 1}"
