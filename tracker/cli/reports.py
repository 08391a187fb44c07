"""The commands that read a game out."""

import json
from pathlib import Path

import click

from tracker.cli.arguments import PATH, force_flag, game_file, json_flag, open_game, secrets_flag, warn
from tracker.journal.view import viewer_for
from tracker.model.errors import Refusal
from tracker.model.text import clean


@click.command()
@game_file
@json_flag
@secrets_flag
def show(file: Path, as_json: bool, secrets: bool) -> None:
    """Print the state of a game."""
    from tracker.reports.summary import state_json, state_text

    view = open_game(file).view(viewer_for(secrets))
    click.echo(json.dumps(state_json(view)) if as_json else state_text(view))


@click.command()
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
    from tracker.reports.export import export_log
    from tracker.reports.log import Selection

    export_log(open_game(file).view(viewer_for(secrets)), out, Selection(aircraft, player, undone), overwrite=force)
    click.echo(clean(f"Wrote {out}."))


@click.command()
@click.argument("paths", type=PATH, nargs=-1, required=True, metavar="FILE... OUT")
@force_flag
def report(paths: tuple[Path, ...], force: bool) -> None:
    """Write up one game or several, as .md, .html or .json, by OUT's ending.

    Several games are told in the order given, with standings by player.
    """
    from tracker.journal.sequels import in_order
    from tracker.reports.export import export_write_up

    *files, out = paths
    if not files:
        raise Refusal("Give the game and then a name for its write-up, like 'hitbox report raid.jsonl raid.md'.")
    once: dict[Path, Path] = {}
    for file in files:
        if file.resolve() in once:
            warn(f"{file} is given twice, and is told once.")
        once.setdefault(file.resolve(), file)
    games = [(file, open_game(file).view()) for file in in_order(list(once.values()))]
    export_write_up(games, out, overwrite=force)
    click.echo(clean(f"Wrote {out}."))


@click.command()
@game_file
@click.argument("out", type=PATH, metavar="OUT.html")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), help="By default, the printer's.")
@click.option("--player", metavar="NAME", help="Only this player's handout.")
@secrets_flag
@force_flag
def sheets(file: Path, out: Path, paper: str | None, player: str | None, secrets: bool, force: bool) -> None:
    """Write a handout for each player, with his record sheets, and then the tables and rulings."""
    from tracker.reports.export import export_sheets

    view = open_game(file).view(viewer_for(secrets))
    export_sheets(view, out, paper=paper or "", player=player, overwrite=force)
    click.echo(clean(f"Wrote {out}."))


@click.command()
@game_file
@click.argument("question", nargs=-1, required=True, metavar="QUESTION")
@json_flag
@secrets_flag
def odds(file: Path, question: tuple[str, ...], as_json: bool, secrets: bool) -> None:
    """Work out exact chances.

    QUESTION is "fire 25", "crit 25", "shoot 1 2", "shoot 1 2 rear", "landing 1" or, in the raid, "fires".
    """
    from tracker.engine.odds.exact import answer, odds_json, odds_text

    view = open_game(file).view(viewer_for(secrets))
    found = answer(view.rules, view.state, " ".join(question))
    click.echo(json.dumps(odds_json(found)) if as_json else "\n".join(odds_text(found)))
