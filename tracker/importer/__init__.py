"""Turning a table as it was published into a rules file. `understand` runs these steps in order.

sources       a file or a paste becomes lines of cells
layouts       a table in an unusual layout is rearranged to one roll a line
row_ranges    each line gets the range of rolls that it starts with
table_finder  the lines are shared out among tables, as titles, headers, rows and notes
refusals      what cannot be rolled on is left out, with the cause
dice          the dice are chosen
results       the rows are divided into cells, which become columns and effects, with their footnotes and modifiers
audit         the outcome is checked, and whatever is not plainly right becomes a doubt
output        the rules file and the preview are written

The steps share `datatypes`, and recognise text with `words` and `ranges`. A doubt is a warning that names a line.
"""

import re
import textwrap
from contextlib import suppress
from itertools import chain
from pathlib import Path

from tracker.importer import refusals
from tracker.importer.audit import find_doubts
from tracker.importer.datatypes import FoundTable, ImportedTable, Options, SourceLine, Understood
from tracker.importer.dice import NamedDice, choose_dice, dice_option, named_dice
from tracker.importer.layouts import split_run_together, unstack
from tracker.importer.output import PINNED, pins_a_result, preview, write_rules
from tracker.importer.results import build_table, read_cells
from tracker.importer.row_ranges import find_row_ranges, number_lists
from tracker.importer.sources import Source, chosen_lines, from_file, without_debris
from tracker.importer.table_finder import find_tables
from tracker.importer.words import read_modifiers
from tracker.model import limits
from tracker.model.errors import Refusal, Warn, unheard
from tracker.model.text import quoted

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
    """The tables in a source. What cannot be read is left out, and refuses the source only if nothing else is there."""
    source, dice = source._replace(lines=chosen_lines(source.lines, options.lines)), dice_option(options.dice)
    lines = number_lists(find_row_ranges(without_debris(unstack(source.lines))), dice)
    tables, loose = find_tables(lines)
    if len(tables) > limits.TABLES:
        raise Refusal(f"There are more than the limit of {limits.TABLES} tables. Choose some with --lines.")
    unread = [line for line in source.lines if line.fault]
    faulty = [*unread, *(line for line in lines if line.fault)]
    read, failed = list[ImportedTable](), list[tuple[FoundTable, str]]()
    for found in tables:
        try:
            read.append(_read_table(found, options, faulty, loose, has_company=len(tables) > 1))
        except Refusal as refusal:
            failed.append((found, str(refusal)))
    meant = [(found, cause) for found, cause in failed if not refusals.is_plainly_no_table(found)]
    if not read:
        rows = {line.number for found, _ in meant if found.rows[1:] for line in chain(found.headers, *found.rows)}
        repaired, doubt = split_run_together(source.lines, rows)
        if doubt and doubt not in source.doubts:
            with suppress(Refusal):
                return understand(source._replace(lines=repaired, doubts=(*source.doubts, doubt)), options)
        causes = [cause for _, cause in (meant or failed if rows or not doubt else ())]
        causes = list(dict.fromkeys([*(line.fault for line in unread), *causes]))[:10]
        raise Refusal(refusals.broken_header_cause(lines) or "\n".join(causes) or refusals.why_no_table(lines))
    if sum(len(each.table.rows) for each in read) > limits.ROWS_IN_ALL:
        raise Refusal(f"There are more than the limit of {limits.ROWS_IN_ALL:,} rows. Choose some with --lines.")
    left_out = [line for found, _ in failed for line in found.lines]
    doubts = [*source.doubts, *find_doubts(without_debris(source.lines), read, loose, left_out)]
    doubts += [f"{cause} The table on {found.where} was left out." for found, cause in meant]
    doubts += [
        f"{line.fault} It was left out." for line in unread[:10] if all(line.fault != cause for _, cause in meant)
    ]
    named: dict[str, ImportedTable] = {}
    for each in read:
        named[_table_name(each.found, list(named))] = each
    return Understood(named, [] if source.is_page else [*loose, *left_out], doubts)


def _read_table(
    found: FoundTable, options: Options, faulty: list[SourceLine], loose: list[SourceLine], *, has_company: bool
) -> ImportedTable:
    if len(found.rows) > limits.TABLE_ROWS:
        cause = f"the table has more than the limit of {limits.TABLE_ROWS:,} rows"
        raise Refusal(found.first.message(f"{cause}. Split it."))
    if has_company and refusals.is_list_of_steps(found):
        raise Refusal(found.first.message("this is a numbered list, and no dice are named for it."))
    cells = read_cells(found)
    refusals.refuse_unreadable(found, cells, faulty)
    named = [NamedDice(dice_option(options.dice))] if options.dice else named_dice(found, cells.corner)
    fit = choose_dice(found, named, is_modified=read_modifiers(found, is_needed=False)[1])
    doubt = refusals.doubt_that_it_is_rolled(found, cells, fit, is_named=bool(named), has_company=has_company)
    if doubt and not options.dice:
        found.doubts.append(doubt)
    for line, *_ in found.rows:
        if line.doubt:
            found.doubt(line, line.doubt)
    table, notes = build_table(found, cells, fit, options, loose)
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
