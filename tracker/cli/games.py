"""The commands that write a game file."""

from pathlib import Path

import click

from tracker.cli.commands import PATH, encoding_option, game_file, open_game, secrets_flag, warn
from tracker.journal.view import viewer_for
from tracker.model.errors import Refusal
from tracker.model.text import as_argument, clean, quoted


@click.command()
@click.argument("game")
@game_file
@click.option("--dice", type=click.Choice(["app", "table"], case_sensitive=False), default="app", help="Who rolls.")
@click.option("--seed", type=int, help="Make the app's dice repeatable.")
@click.option("--ruling", "rulings", multiple=True, metavar="NAME=VALUE", help="Set a switch.")
@click.option("--roster", type=PATH, metavar="SHEET", help="Take the aircraft from a CSV, TSV or xlsx file.")
@click.option("--from", "after", type=PATH, metavar="RAID", help="Start with the bombers that got through a raid.")
@encoding_option
def new(
    game: str,
    file: Path,
    dice: str,
    seed: int | None,
    rulings: tuple[str, ...],
    roster: Path | None,
    after: Path | None,
    encoding: str,
) -> None:
    """Create a game file.

    GAME is ploesti-high, ploesti-low, ploesti-raid, blue-sky, waagh, or the path of a rules file.
    """
    from tracker.files import paths
    from tracker.journal.creation import create_game

    if malformed := [ruling for ruling in rulings if "=" not in ruling]:
        raise Refusal(f"Write --ruling as NAME=VALUE, not {quoted(malformed[0])}.")
    chosen = dict(ruling.split("=", 1) for ruling in rulings)
    if paths.IS_WINDOWS:
        file = paths.legal_path(file)
    create_game(
        game, file, dice=dice, seed=seed, rulings=chosen, roster=roster, after=after, encoding=encoding, warn=warn
    )
    click.echo(clean(f"Created {file}. Open it with: hitbox play {as_argument(file)}"))


@click.command()
@game_file
@click.argument("commands", nargs=-1, metavar="[COMMAND]...")
@secrets_flag
@click.option("--dry-run", is_flag=True, help="Print what one amend or strike would change, and save nothing.")
@encoding_option
def do(file: Path, commands: tuple[str, ...], secrets: bool, dry_run: bool, encoding: str) -> None:
    """Run game commands and print their log lines.

    Quote each command: hitbox do game.jsonl "hits 25 3" "crit 25 with 14 17". With none, they are read from
    standard input, one a line. The first refusal stops the run.
    """
    from tracker.cli.standard_input import commands_given
    from tracker.views.log_lines import entry_text, indent

    if dry_run and len(commands) != 1:
        raise Refusal("--dry-run takes one command, an amend or a strike.")
    with open_game(file, write=not dry_run) as game:
        for command in commands_given(commands, encoding):
            if dry_run:
                number, entries = None, game.rehearse(command, viewer_for(secrets))
            else:
                number, entries = game.run(command, viewer_for(secrets))
            if game.store.problem:
                game.store.forget_unsaved()
                raise Refusal(f"Cannot save {file}: {game.store.problem}. The command was not carried out.")
            tag = f"#{number}" if number else ""
            for at, entry in enumerate(entries):
                click.echo(f"{'' if at else tag:<5} {indent(entry)}{entry_text(entry)}")


@click.command()
@game_file
@click.argument("copy", type=PATH)
def recover(file: Path, copy: Path) -> None:
    """Copy the good part of a damaged game file."""
    from tracker.journal import creation

    click.echo(clean(f"Wrote {copy}, which holds the game up to the damage at line {creation.recover(file, copy)}."))
