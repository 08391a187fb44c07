"""The commands that take over the terminal, or serve the game to browsers."""

import gc
import sys
from contextlib import suppress
from pathlib import Path

import click

from tracker.cli.arguments import game_file, open_game, require_terminal, secrets_flag, warn

_host_option = click.option("--host", metavar="ADDRESS", help="Which of this computer's addresses the link uses.")
_port_option = click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Its port. 0 picks a free one.")


@click.command()
@game_file
@secrets_flag
@click.option("--phones", is_flag=True, help="Turn the players' phones on at once.")
@_host_option
@_port_option
def play(file: Path, secrets: bool, phones: bool, host: str | None, port: int | None) -> None:
    """Open a game on the screen."""
    # Until the first paint, since all that is made before then lasts.
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    with open_game(file, write=True) as game:
        require_terminal()
        from tracker.ui.app import run_tracker

        run_tracker(game, secrets=secrets, phones=phones, host=host, port=port)


@click.command()
@game_file
@secrets_flag
def watch(file: Path, secrets: bool) -> None:
    """Follow a game on a screen for the players."""
    game = open_game(file)
    require_terminal()
    from tracker.ui.app import run_watcher

    run_watcher(game, secrets=secrets)


@click.command()
@game_file
@_host_option
@_port_option
@click.option("--new-link", is_flag=True, help="Shut out everyone who has the old link.")
def serve(file: Path, host: str | None, port: int | None, new_link: bool) -> None:
    """Follow a game in any browser on the network, read-only."""
    import asyncio

    from tracker.web.link import Link
    from tracker.web.server import serve_read_only

    game, warnings = open_game(file), list[str]()
    link = Link("serve", host, port, warnings.append)
    if new_link:
        link.change_key()
    # Scripts read the link from the first line, whether or not they keep the two streams apart.
    click.echo(link)
    if link.address.is_local and not link.is_fixed:
        warnings.append("This computer is on no network, so only its own browser can open that link.")
    for text in warnings:
        warn(text)
    if sys.stdout.isatty():
        click.echo("Open it in a browser. The traffic is not encrypted. Ctrl+C stops it.")
    with suppress(KeyboardInterrupt):
        asyncio.run(serve_read_only(game, link, warn))
