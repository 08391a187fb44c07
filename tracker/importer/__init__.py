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
import unicodedata
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from attrs import evolve

from tracker.importer import refusals
from tracker.importer.audit import find_doubts, why_no_table
from tracker.importer.datatypes import FoundTable, ImportedTable, Options, SourceLine, Understood
from tracker.importer.dice import NamedDice, choose_dice, dice_option, named_dice
from tracker.importer.layouts import split_run_together, unstack
from tracker.importer.output import PINNED, pins_a_result, preview, table_list, write_rules
from tracker.importer.results import build_table, read_cells
from tracker.importer.row_ranges import find_row_ranges, number_lists
from tracker.importer.sources import Source, chosen_lines, from_file, without_debris
from tracker.importer.table_finder import find_tables
from tracker.importer.words import read_modifiers
from tracker.model import limits
from tracker.model.bands import read_spans
from tracker.model.errors import Refusal, Warn, unheard
from tracker.model.text import quoted

_DIE = re.compile(r"(?<![\w.])[0-9]{0,2} ?d(?:(?:[0-9]{1,2}|1000?)\b(?:\+[0-9]{1,2}\b)?|%)", re.IGNORECASE)
_TITLE_NUMBER = re.compile(r"(?<![\w.–-])(?:[0-9]|(?<=table |chart )[0-9]+|[0-9]{2}$)(?![\w–-]|\.[0-9])")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi")
_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"})
_NO_OPTIONS = Options()


def import_tables(
    source: Path,
    out: Path,
    *,
    overwrite: bool = False,
    options: Options = _NO_OPTIONS,
    tables: str = "",
    warn: Warn = unheard,
) -> list[str]:
    """Writes the rules file, and returns the lines that tell the user what is in it. `warn` hears each doubt."""
    if out.suffix.lower() != ".toml":
        raise Refusal(f"The rules file's name must end in .toml, not {quoted(out.name)}.")
    understood = understand(from_file(source, options.encoding), options)
    if tables:
        understood = choose_tables(understood, tables)
    write_rules(understood, out, overwrite=overwrite)
    for doubt in understood.doubts:
        warn(doubt)
    told, first = preview(understood), understood.chosen[0]
    if len(understood.offered) > 1:
        told += ["To choose among these, give --tables their numbers:", *table_list(understood), ""]
    if pins_a_result(understood):
        told += [PINNED, "To have such rows applied, run hitbox and press t."]
    return [*told, f"Wrote {out}. 'crit' rolls on {first}. Play it with: hitbox new {out} GAME.jsonl"]


def understand(source: Source, options: Options) -> Understood:
    """The tables in a source. What cannot be read is left out, and refuses the source only if nothing else is there."""
    source, dice = source._replace(lines=chosen_lines(source.lines, options.lines)), dice_option(options.dice)
    lines = number_lists(find_row_ranges(without_debris(unstack(source.lines))), dice)
    tables, loose = find_tables(lines)
    if len(tables) > limits.TABLES:
        raise Refusal(f"There are more than the limit of {limits.TABLES} tables. Choose some with --lines.")
    faulty = [line for line in (*source.lines, *lines) if line.fault]
    read, failed = list[ImportedTable](), list[tuple[FoundTable, str]]()
    for found in tables:
        try:
            read.append(_read_table(found, options, faulty, loose, has_company=len(tables) > 1))
        except Refusal as refusal:
            failed.append((found, refusals.broken_header_cause(found) or str(refusal)))
    unread = [line.fault for line in source.lines if line.fault and all(line.fault != cause for _, cause in failed)][
        :10
    ]
    meant = [(found, cause) for found, cause in failed if not refusals.is_plainly_no_table(found)]
    if not read:
        # Rolls within a faulty table's row must not stand in for that table.
        rows = {line.number for found, _ in meant if found.rows[1:] for line in chain(found.headers, *found.rows)}
        repaired, doubt = split_run_together(source.lines, rows)
        if doubt and doubt not in source.doubts:
            with suppress(Refusal):
                return understand(source._replace(lines=repaired, doubts=(*source.doubts, doubt)), options)
        causes = [cause for _, cause in (meant or failed)[:10] if rows or not doubt]
        raise Refusal("\n".join([*unread, *causes]) or why_no_table(lines))
    if sum(len(each.table.rows) for each in read) > limits.ROWS_IN_ALL:
        raise Refusal(f"There are more than the limit of {limits.ROWS_IN_ALL:,} rows. Choose some with --lines.")
    left_out = [line for found, _ in failed for line in found.lines]
    doubts = [*source.doubts, *find_doubts(without_debris(source.lines), read, loose, left_out)]
    doubts += [f"{cause} The table on {found.where} was left out." for found, cause in meant]
    doubts += [f"{cause} It was left out." for cause in unread]
    named = dict(zip(_table_names([each.found for each in read]), read, strict=True))
    chosen = sorted(named, key=lambda name: named[name].may_be_no_table)
    return Understood(named, chosen, [] if source.is_page else [*loose, *left_out], doubts)


def choose_tables(understood: Understood, numbers: str) -> Understood:
    """Takes only the tables numbered as in "3,1-2", in that order."""
    names, parts = list(understood.offered), [read_spans(part, limits.TABLES) for part in numbers.split(",")]
    if not all(parts) or not all(0 < number <= len(names) for number in chain(*parts)):
        cause = f"{quoted(numbers)} is not a list of these tables' numbers, with commas between:"
        raise Refusal("\n".join([cause, *table_list(understood)]))
    return evolve(understood, chosen=[names[number - 1] for number in dict.fromkeys(chain(*parts))])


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
    return ImportedTable(table, found, cells, notes, bool(doubt) and not any(each.is_heading for each in named))


def _table_names(tables: list[FoundTable]) -> list[str]:
    """Names made from the titles. Scripts roll tables by name, so a source must always give the same ones."""
    wanted, names = [_names_from_title(found, is_first=not at) for at, found in enumerate(tables)], [""]
    claimed = {numbered for _, numbered in wanted}
    for name, numbered in wanted:
        by_place = (each for place in count(len(names)) if (each := f"{name}-{place}") not in claimed)
        names.append(next(each for each in chain((name, numbered), by_place) if each not in names))
    return names[1:]


def _names_from_title(found: FoundTable, *, is_first: bool) -> tuple[str, str]:
    """A table's name, and that with any number in its title, for when an earlier table has the name."""
    bracketed = (line.text for line in found.headers if line.text.endswith(")"))
    title = _DIE.sub("", found.title_text or found.opening or next(bracketed, "")).casefold().translate(_LETTERS)
    title = re.sub(r"[\u0300-\u036f]|^results?$", "", unicodedata.normalize("NFD", title)).strip(" ():")
    parts = [word for word in re.findall(r"[a-z][a-z0-9]*", title) if word not in ("roll", "table")]
    name, number = "-".join(parts[:3])[:30], _TITLE_NUMBER.search(title)
    roman = _ROMAN.index(parts[-1]) + 1 if parts and parts[-1] in _ROMAN else 0
    numbered = f"{name or 'table'}-{int(number[0]) if number else roman}" if number or roman else ""
    return name or ("critical" if is_first else "table"), numbered
