"""The commands that make and check a rules file."""

import json
from pathlib import Path

import click

from tracker.cli.arguments import PATH, encoding_option, force_flag, warn
from tracker.model.text import clean


@click.command("import")
@click.argument("source", type=PATH)
@click.argument("out", type=PATH, metavar="OUT.toml", required=False)
@click.option("--dice", default="", metavar="DICE", help="The dice that are rolled, such as 2d6.")
@click.option("--lines", default="", metavar="A-B", help="Read only these lines, such as 12-30 or 1-9,20-28.")
@click.option(
    "--columns/--no-columns",
    default=None,
    help="Whether a row's cells are columns to choose between, or the parts of one result.",
)
@click.option("--show-lines", is_flag=True, help="Print SOURCE with the numbers of its lines, and write nothing.")
@encoding_option
@force_flag
def import_(
    source: Path,
    out: Path | None,
    dice: str,
    lines: str,
    columns: bool | None,
    show_lines: bool,
    encoding: str,
    force: bool,
) -> None:
    """Turn a published table into a rules file.

    SOURCE is a saved web page, pasted text, Markdown, CSV or xlsx. What was understood is printed, and every doubt
    goes to standard error.
    """
    from tracker.importer import import_tables
    from tracker.importer.datatypes import Options
    from tracker.importer.output import numbered_lines
    from tracker.importer.sources import from_file

    doubts: list[str] = []
    if show_lines:
        told = numbered_lines(from_file(source, encoding).lines)
    elif out:
        options = Options(dice=dice, lines=lines, columns=columns, encoding=encoding)
        told = import_tables(source, out, overwrite=force, options=options, warn=doubts.append)
    else:
        raise click.UsageError("Missing argument 'OUT.toml'.")
    click.echo("\n".join(map(clean, told)))
    # Last, so that a long preview does not scroll them away.
    for doubt in doubts:
        warn(doubt)


@click.command()
@click.argument("rules")
@click.option("--json", "as_json", is_flag=True, help="Print the file's own tables as they were understood.")
def check(rules: str, as_json: bool) -> None:
    """Report every fault in a rules file."""
    from tracker.engine.rules import read_rules
    from tracker.reports.reference import table_json
    from tracker.rulebook.library import find_rules, own_tables

    path = find_rules(rules)
    book = read_rules(path)
    if as_json:
        click.echo(json.dumps({"tables": [table_json(book, name) for name in own_tables(path)]}, indent=2))
        return
    tables = ", ".join(f"{name} ({table.dice})" for name, table in book.tables.items())
    click.echo(clean(f"{rules} has no faults. Tables: {tables}. 'crit' rolls on {book.critical_table}."))
