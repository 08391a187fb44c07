"""The command line. Each command imports what it needs, so that none pays for the others."""

import gc
import io
import signal
import sys
from contextlib import suppress

import click

from tracker import __version__
from tracker.cli import commands
from tracker.cli.playtest import playtest
from tracker.model.errors import Refusal, cause_of
from tracker.model.text import clean

COMMANDS = [*(each for each in vars(commands).values() if isinstance(each, click.Command)), playtest]
_CLOSE_EVENT = 2
"""Of Windows' console events, this and those above it end the process."""
_handlers: list[object] = []


@click.group(commands=COMMANDS, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hitbox")
@click.pass_context
def hitbox(context: click.Context) -> None:
    """Keep the books of a tabletop air-combat game. With no command, resume a game or start one."""
    if context.invoked_subcommand is None:
        commands.require_terminal()
        from tracker.ui.app import run_tracker

        run_tracker(None)


def main() -> None:
    # A pipe on Windows would otherwise use the local code page, which cannot hold every name.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Starting up makes only lasting objects, and the default of 700 would search them for garbage again and again.
    gc.set_threshold(50_000)
    _keep_games_when_ended()
    try:
        hitbox(prog_name="hitbox", windows_expand_args=False)
    except (Refusal, OSError) as error:
        message = f"{error.filename or 'Output'}: {cause_of(error)}." if isinstance(error, OSError) else str(error)
        click.echo("\n".join(map(clean, message.split("\n"))), err=True)
        sys.exit(1)
    finally:
        # Nor is there any point in collecting on the way out.
        gc.freeze()


def _keep_games_when_ended() -> None:
    """Closes the games when the window is closed or the computer shuts down, without waiting for the screen."""
    if sys.platform == "win32":
        import ctypes

        # Windows ends the process as soon as this returns, so a Python signal handler would come too late.
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(_on_console_event)
        _handlers.append(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    else:
        for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGQUIT):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, _on_signal)


def _on_console_event(event: int) -> bool:
    if event >= _CLOSE_EVENT:
        _close_games()
    return False


def _on_signal(number: int, _frame: object) -> None:
    # A closed terminal sends two, one from the system and one from the shell.
    signal.signal(number, signal.SIG_IGN)
    with suppress(Exception):
        _close_games()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _close_games() -> None:
    from tracker.journal.store import WRITERS

    for store in list(WRITERS):
        store.close()
