"""The command line. Each command imports what it needs, so that none pays for the others."""

import gc
import io
import sys

import click

from tracker import __version__
from tracker.cli import games, reports, rules_files, screens
from tracker.cli.arguments import require_terminal
from tracker.cli.signals import keep_games_when_ended
from tracker.model.errors import Refusal, cause_of
from tracker.model.text import clean

COMMANDS = [
    command
    for module in (screens, games, reports, rules_files)
    for command in vars(module).values()
    if isinstance(command, click.Command)
]


@click.group(commands=COMMANDS, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hitbox")
@click.pass_context
def hitbox(context: click.Context) -> None:
    """Keep the books of a tabletop air-combat game. With no command, resume a game or start one."""
    if context.invoked_subcommand is None:
        require_terminal()
        from tracker.ui.app import run_tracker

        run_tracker(None)


def main() -> None:
    # A pipe on Windows would otherwise use the local code page, which cannot hold every name.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Starting up makes only lasting objects, and the default of 700 would search them for garbage again and again.
    gc.set_threshold(50_000)
    keep_games_when_ended()
    try:
        hitbox(prog_name="hitbox", windows_expand_args=False)
    except (Refusal, OSError) as error:
        message = f"{error.filename or 'Output'}: {cause_of(error)}." if isinstance(error, OSError) else str(error)
        click.echo("\n".join(map(clean, message.split("\n"))), err=True)
        sys.exit(1)
    finally:
        # Nor is there any point in collecting on the way out.
        gc.freeze()
