"""The commands that open a game, read it out, or make and check a rules file, and the arguments that they share."""

import gc
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker.journal.view import viewer_for
from tracker.model.errors import Refusal
from tracker.model.text import as_argument, clean, counted, quoted

if TYPE_CHECKING:
    from tracker.journal.game import Game

PATH = click.Path(path_type=Path, readable=False)
game_file = click.argument("file", type=PATH)
secrets_flag = click.option("--secrets", is_flag=True, help="Show what the players may not see yet.")
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force_flag = click.option("--force", is_flag=True, help="Replace OUT if it exists.")
encoding_option = click.option(
    "--encoding", default="", metavar="NAME", help="Of text that is not Unicode, such as windows-1250."
)
rulings_option = click.option("--ruling", "rulings", multiple=True, metavar="NAME=VALUE", help="Set a switch.")
_host_option = click.option("--host", metavar="ADDRESS", help="Which of this computer's addresses the link uses.")
_port_option = click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Its port. 0 picks a free one.")


def warn(text: str) -> None:
    click.echo(clean(text), err=True)


def open_game(file: Path, *, write: bool = False) -> "Game":
    from tracker.journal.game import Game

    game = Game(file, write=write)
    if game.store.warning:
        warn(game.store.warning)
    return game


def _warn_of_drift(game: "Game", *others: "Game") -> None:
    if game.view().state.campaign.games:
        from tracker.journal.chain import Chain, first_undecided

        if drift := first_undecided(Chain(game, others).drifts()):
            warn(f"{drift.text} {drift.remedy}")


def pairs(given: tuple[str, ...], form: str) -> dict[str, str]:
    if malformed := [each for each in given if "=" not in each]:
        raise Refusal(f"Write {form}, not {quoted(malformed[0])}.")
    return dict(each.split("=", 1) for each in given)


def require_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty()):
        raise Refusal("The screen needs a terminal. From a script, use 'hitbox do' and 'hitbox show'.")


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

    from tracker.files.preferences import moved_paths, recent_paths
    from tracker.journal.following import PlayFollower
    from tracker.web.link import Link
    from tracker.web.read_only import serve_read_only

    game, warnings = open_game(file), list[str]()
    link = Link("serve", host, port, warnings.append)
    if new_link:
        link.change_key()
    # Scripts read the link from the first line, whether or not they keep the two streams apart.
    click.echo(link)
    if link.address.doubt and not link.is_fixed:
        warnings.append(f"{link.address.doubt} Join the other screen's network, or name an address with --host.")
    for text in warnings:
        warn(text)
    if sys.stdout.isatty():
        click.echo("Open it in a browser. The traffic is not encrypted. Ctrl+C stops it.")
    with suppress(KeyboardInterrupt):
        asyncio.run(serve_read_only(PlayFollower(game, recent_paths, moved_paths), link, warn))


@click.command()
@game_file
@json_flag
@secrets_flag
def show(file: Path, as_json: bool, secrets: bool) -> None:
    """Print the state of a game."""
    from tracker.reports.summary import state_json, state_text

    game = open_game(file)
    view = game.view(viewer_for(secrets))
    click.echo(json.dumps(state_json(view)) if as_json else state_text(view))
    _warn_of_drift(game)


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
@click.option("--alone", is_flag=True, help="Tell a campaign's mission without those before it.")
@force_flag
def report(paths: tuple[Path, ...], alone: bool, force: bool) -> None:
    """Write up one game or several, as .md, .html or .json, by OUT's ending.

    A campaign's mission is told with all those before it. Other games are told in the order given, with standings.
    """
    from tracker.journal.chain import Chain, in_order
    from tracker.reports.export import export_write_up
    from tracker.reports.write_up import WriteUp

    *files, out = paths
    if not files:
        raise Refusal("Give the game and then a name for its write-up, like 'hitbox report raid.jsonl raid.md'.")
    once: dict[Path, Path] = {}
    for file in files:
        if file.resolve() in once:
            warn(f"{file} is given twice, and is told once.")
        once.setdefault(file.resolve(), file)
    games = {file: open_game(file) for file in in_order(list(once.values()))}
    last = max(games, key=lambda file: len(games[file].view().state.campaign.games))
    chain = Chain(games[last], games.values())
    is_a_campaign = chain.campaign.mission > 1 and not alone
    if is_a_campaign and {last, *(path for _, path in chain.earlier)}.issuperset(games):
        whole = WriteUp.of_campaign(chain)
    else:
        if is_a_campaign:
            warn(f"These are not all of one campaign, so they are told as given. For the campaign, give {last} alone.")
        whole = WriteUp([(file, game.view()) for file, game in games.items()])
    export_write_up(whole, out, overwrite=force)
    for caveat in whole.campaign.caveats if whole.campaign else ():
        warn(caveat)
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


@click.command("import")
@click.argument("source", type=PATH)
@click.argument("out", type=PATH, metavar="OUT.toml", required=False)
@click.option("--dice", default="", metavar="DICE", help="The dice that are rolled, such as 2d6.")
@click.option("--lines", default="", metavar="A-B", help="Read only these lines, such as 12-30 or 1-9,20-28.")
@click.option("--tables", default="", metavar="N,N", help="Take only these, such as 2,3. 'crit' rolls on the first.")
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
    tables: str,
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
        told = import_tables(source, out, overwrite=force, options=options, tables=tables, warn=doubts.append)
    else:
        raise click.UsageError("Missing argument 'OUT.toml'.")
    click.echo("\n".join(map(clean, told)))
    # Last, so that a long preview does not scroll them away.
    for doubt in doubts:
        warn(doubt)


@click.command()
@game_file
@click.argument("out", type=PATH, metavar="OUT.toml")
@force_flag
def scenario(file: Path, out: Path, force: bool) -> None:
    """Write a game's set-up as a rules file, with no damage and no secrets."""
    from tracker.reports.set_up import export_scenario

    export_scenario(open_game(file).view(), out, overwrite=force)
    click.echo(clean(f"Wrote {out}. Play it with: hitbox new {as_argument(out)} FILE"))


@click.command()
@click.argument("rules")
@click.option("--json", "as_json", is_flag=True, help="Print the file's own tables as they were understood.")
def check(rules: str, as_json: bool) -> None:
    """Report every fault in a rules file."""
    from tracker.engine.rules import read_rules
    from tracker.reports.reference import deck_json, table_json
    from tracker.rulebook.library import find_rules, own_tables

    path = find_rules(rules)
    book = read_rules(path)
    if as_json:
        understood = {"tables": [table_json(book, name) for name in own_tables(path)]}
        understood |= {"decks": [deck_json(book, name) for name in own_tables(path, "decks")]} if book.decks else {}
        click.echo(json.dumps(understood, indent=2))
        return
    sources = {
        "Tables": [f"{name} ({table.dice})" for name, table in book.tables.items()],
        "Decks": [f"{name} ({counted(deck.size, 'card')})" for name, deck in book.decks.items()],
    }
    listed = " ".join(f"{kind}: {', '.join(names)}." for kind, names in sources.items() if names)
    verb = "draws from" if book.critical_table in book.decks else "rolls on"
    click.echo(clean(f"{rules} has no faults. {listed} 'crit' {verb} {book.critical_table}."))


@click.command()
@click.argument("game")
@game_file
@click.option("--dice", type=click.Choice(["app", "table"], case_sensitive=False), default="app", help="Who rolls.")
@click.option("--seed", type=int, help="Make the app's dice repeatable.")
@rulings_option
@click.option("--player", "players", multiple=True, metavar="ROLE=NAME", help="Tonight's name for one of its players.")
@click.option("--roster", type=PATH, metavar="SHEET", help="Take the aircraft from a CSV, TSV or xlsx file.")
@click.option("--like", "likes", multiple=True, metavar="NEW=TYPE", help="Make one of the roster's types from another.")
@click.option("--crews", type=PATH, metavar="SHEET", help="Take the airmen's names from a spreadsheet.")
@click.option("--after", type=PATH, metavar="EARLIER", help="Be the next mission of that game's squadron.")
@click.option("--campaign", default="", metavar="NAME", help="With --after, the campaign's name from now on.")
@click.option("--from", "from_raid", type=PATH, metavar="RAID", help="Start with the bombers that got through a raid.")
@encoding_option
def new(
    game: str,
    file: Path,
    dice: str,
    seed: int | None,
    rulings: tuple[str, ...],
    players: tuple[str, ...],
    roster: Path | None,
    likes: tuple[str, ...],
    crews: Path | None,
    after: Path | None,
    campaign: str,
    from_raid: Path | None,
    encoding: str,
) -> None:
    """Create a game file.

    GAME is ploesti-high, ploesti-low, ploesti-raid, ploesti-refineries, blue-sky, bomber-stream, waagh; one of the
    starters dawn-duel, wood-and-wire, sharp-and-sturdy and breaking-point; or the path of a rules file.
    """
    from tracker.files import paths
    from tracker.journal.creation import create_game
    from tracker.journal.game import Game
    from tracker.rulebook.roster import UnknownTypes

    if paths.IS_WINDOWS:
        file = paths.legal_path(file)
    try:
        create_game(
            game,
            file,
            dice=dice,
            seed=seed,
            rulings=pairs(rulings, "--ruling as NAME=VALUE"),
            players=pairs(players, "--player as ROLE=NAME"),
            roster=roster,
            likes=pairs(likes, "--like as NEW=TYPE"),
            crews=crews,
            from_raid=from_raid,
            after=after,
            campaign=campaign,
            encoding=encoding,
            warn=warn,
        )
    except UnknownTypes as unknown:
        remedy = f'To make a new type from a similar one, add for each: --like "{unknown.written[0]}=SIMILAR-TYPE"'
        raise Refusal(f"{unknown}\n{remedy}") from None
    if after:
        _warn_of_drift(Game(file), Game(after))
    click.echo(clean(f"Created {file}. Open it with: hitbox play {as_argument(file)}"))


@click.command()
@game_file
@click.argument("commands", nargs=-1, metavar="[COMMAND]...")
@secrets_flag
@click.option("--dry-run", is_flag=True, help="Print what one correction would change, and save nothing.")
@encoding_option
def do(file: Path, commands: tuple[str, ...], secrets: bool, dry_run: bool, encoding: str) -> None:
    """Run game commands and print their log lines.

    Quote each command: hitbox do game.jsonl "hits 25 3" "crit 25 with 14 17". With none, they are read from
    standard input, one a line. The first refusal stops the run.
    """
    from tracker.cli.standard_input import commands_given
    from tracker.views.log_lines import entry_text, indent

    if dry_run and len(commands) != 1:
        raise Refusal("--dry-run takes one command, an amend or a strike, or a carry.")
    with open_game(file, write=not dry_run) as game:
        for command in commands_given(commands, encoding, warn):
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
