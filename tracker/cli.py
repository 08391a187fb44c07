"""The command line. Each command imports what it needs, so that none pays for the others."""

import gc
import io
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker import __version__
from tracker.model import limits
from tracker.model.errors import Refusal, cause_of
from tracker.model.text import clean, quoted

if TYPE_CHECKING:
    from tracker.journal.game import Game

PATH = click.Path(path_type=Path, readable=False)
game_file = click.argument("file", type=PATH)
secrets_flag = click.option("--secrets", is_flag=True, help="Show what the players may not see yet.")
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force_flag = click.option("--force", is_flag=True, help="Replace OUT if it exists.")


def _open(file: Path, *, write: bool = False) -> "Game":
    from tracker.journal.game import Game

    game = Game(file, write=write)
    if game.store.warning:
        click.echo(clean(game.store.warning), err=True)
    return game


def _require_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty()):
        raise Refusal("The screen needs a terminal. From a script, use 'hitbox do' and 'hitbox show'.")


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hitbox")
@click.pass_context
def hitbox(context: click.Context) -> None:
    """Keep the books of a tabletop air-combat game. With no command, resume a game or start one."""
    if context.invoked_subcommand is None:
        _require_terminal()
        from tracker.ui.app import run_tracker

        run_tracker(None)


@hitbox.command()
@game_file
@secrets_flag
def play(file: Path, secrets: bool) -> None:
    """Open a game on the screen."""
    with _open(file, write=True) as game:
        _require_terminal()
        from tracker.ui.app import run_tracker

        run_tracker(game, secrets=secrets)


@hitbox.command()
@click.argument("game")
@game_file
@click.option("--dice", type=click.Choice(["app", "table"], case_sensitive=False), default="app", help="Who rolls.")
@click.option("--seed", type=int, help="Make the app's dice repeatable.")
@click.option("--ruling", "rulings", multiple=True, metavar="NAME=VALUE", help="Set a switch.")
@click.option("--roster", type=PATH, metavar="SHEET", help="Take the aircraft from a CSV, TSV or xlsx file.")
@click.option("--from", "after", type=PATH, metavar="RAID", help="Start with the bombers that got through a raid.")
def new(
    game: str,
    file: Path,
    dice: str,
    seed: int | None,
    rulings: tuple[str, ...],
    roster: Path | None,
    after: Path | None,
) -> None:
    """Create a game file.

    GAME is ploesti-high, ploesti-low, ploesti-raid, blue-sky, waagh, or the path of a rules file.
    """
    from tracker.journal.creation import create_game

    if malformed := [ruling for ruling in rulings if "=" not in ruling]:
        raise Refusal(f"Write --ruling as NAME=VALUE, not {quoted(malformed[0])}.")
    chosen = dict(ruling.split("=", 1) for ruling in rulings)
    create_game(game, file, dice=dice, seed=seed, rulings=chosen, roster=roster, after=after)
    click.echo(clean(f"Created {file}. Open it with: hitbox play {file}"))


@hitbox.command()
@game_file
@click.argument("commands", nargs=-1, metavar="[COMMAND]...")
@secrets_flag
@click.option("--dry-run", is_flag=True, help="Print what one amend or strike would change, and save nothing.")
def do(file: Path, commands: tuple[str, ...], secrets: bool, dry_run: bool) -> None:
    """Run game commands and print their log lines.

    Quote each command: hitbox do game.jsonl "hits 25 3" "crit 25 with 14 17". With none, they are read from
    standard input, one a line. The first refusal stops the run.
    """
    from tracker.journal import corrections, scripting
    from tracker.reports.lines import entry_text, indent

    if dry_run and not (len(commands) == 1 and corrections.is_correction(commands[0])):
        raise Refusal("--dry-run takes one command, an amend or a strike.")
    with _open(file, write=not dry_run) as game:
        for command in commands or _standard_input():
            last_id = game.history.last_id
            if dry_run:
                done = scripting.rehearse(game, command).resolution
                entries = game.view(secrets=secrets, state=done.state).visible(done.entries)
            else:
                entries = scripting.run(game, command, secrets=secrets)
            if game.store.problem:
                raise Refusal(f"Cannot save {file}: {game.store.problem}. The command was not carried out.")
            tag = f"#{game.history.last_id}" if game.history.last_id > last_id else ""
            for at, entry in enumerate(entries):
                click.echo(f"{'' if at else tag:<5} {indent(entry)}{entry_text(entry)}")


def _standard_input() -> Iterable[str]:
    while line := sys.stdin.readline(limits.COMMAND_LENGTH + 1):
        if clean(line).strip() and not line.lstrip().startswith("#"):
            yield line if len(line) > limits.COMMAND_LENGTH else clean(line)


@hitbox.command()
@game_file
@json_flag
@secrets_flag
def show(file: Path, as_json: bool, secrets: bool) -> None:
    """Print the state of a game."""
    from tracker.reports.standing import state_json, state_text

    view = _open(file).view(secrets=secrets)
    click.echo(json.dumps(state_json(view)) if as_json else state_text(view))


@hitbox.command()
@game_file
@click.argument("out", type=PATH)
@click.option("--aircraft", type=int, metavar="NUMBER", help="Only this aircraft's log.")
@click.option("--player", metavar="NAME", help="Only this player's log.")
@click.option("--undone", is_flag=True, help="Include the actions that were taken back.")
@secrets_flag
@force_flag
def export(
    file: Path, out: Path, aircraft: int | None, player: str | None, undone: bool, secrets: bool, force: bool
) -> None:
    """Write the log as .html, .md, .txt, .csv or .json, by OUT's ending."""
    from tracker.reports.export import Selection, export_log

    export_log(_open(file).view(secrets=secrets), out, Selection(aircraft, player, undone), overwrite=force)
    click.echo(clean(f"Wrote {out}."))


@hitbox.command()
@game_file
@click.argument("out", type=PATH, metavar="OUT.html")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), help="By default, the printer's.")
@secrets_flag
@force_flag
def sheets(file: Path, out: Path, paper: str | None, secrets: bool, force: bool) -> None:
    """Write printable record sheets, with the tables and rulings."""
    from tracker.reports.export import export_sheets

    export_sheets(_open(file).view(secrets=secrets), out, paper=paper or "", overwrite=force)
    click.echo(clean(f"Wrote {out}."))


@hitbox.command()
@game_file
@secrets_flag
def watch(file: Path, secrets: bool) -> None:
    """Follow a game on a screen for the players."""
    game = _open(file)
    _require_terminal()
    from tracker.ui.app import run_watcher

    run_watcher(game, secrets=secrets)


@hitbox.command()
@game_file
@click.argument("question", nargs=-1, required=True, metavar="QUESTION")
@json_flag
@secrets_flag
def odds(file: Path, question: tuple[str, ...], as_json: bool, secrets: bool) -> None:
    """Work out exact chances.

    QUESTION is "fire 25", "crit 25", "shoot 1 2", "shoot 1 2 rear", "landing 1" or, in the raid, "fires".
    """
    from tracker.reports.odds import answer, odds_json, odds_text

    found = answer(_open(file).view(secrets=secrets), " ".join(question))
    click.echo(json.dumps(odds_json(found)) if as_json else "\n".join(odds_text(found)))


@hitbox.command("import")
@click.argument("source", type=PATH)
@click.argument("out", type=PATH, metavar="OUT.toml")
@force_flag
def import_(source: Path, out: Path, force: bool) -> None:
    """Turn a published table into a rules file.

    SOURCE is pasted text, Markdown, CSV or xlsx.
    """
    from tracker.catalog.importing.writing import import_tables

    click.echo("\n".join(map(clean, import_tables(source, out, overwrite=force))))


@hitbox.command()
@click.argument("rules")
def check(rules: str) -> None:
    """Report every fault in a rules file."""
    from tracker.catalog.library import find_rules
    from tracker.rules.loading import read_rules

    book = read_rules(find_rules(rules))
    tables = ", ".join(f"{name} ({table.dice})" for name, table in book.tables.items())
    click.echo(clean(f"{rules} has no faults. Tables: {tables}. 'crit' rolls on {book.critical_table}."))


@hitbox.command()
@game_file
@click.argument("copy", type=PATH)
def recover(file: Path, copy: Path) -> None:
    """Copy the good part of a damaged game file."""
    from tracker.journal import creation

    click.echo(clean(f"Wrote {copy}, which holds the game up to the damage at line {creation.recover(file, copy)}."))


def main() -> None:
    # A pipe on Windows would otherwise use the local code page, which cannot hold every name.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Starting up makes only lasting objects, and the default of 700 would search them for garbage again and again.
    gc.set_threshold(50_000)
    try:
        hitbox(prog_name="hitbox", windows_expand_args=False)
    except (Refusal, OSError) as error:
        message = f"{error.filename or 'Output'}: {cause_of(error)}." if isinstance(error, OSError) else str(error)
        click.echo("\n".join(map(clean, message.split("\n"))), err=True)
        sys.exit(1)
    finally:
        # Nor is there any point in collecting on the way out.
        gc.freeze()
