"""The command that playtests a scenario."""

import json
import sys
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker.cli.commands import PATH, force_flag, json_flag, open_game, pairs, rulings_option, warn
from tracker.model.errors import Refusal
from tracker.model.text import clean
from tracker.playtest.assumptions import ATTACKS, RUNS, SCATTERED, read_runs

if TYPE_CHECKING:
    from tracker.playtest.plan import Playtest, Subject


@click.command()
@click.argument("game")
@click.option("--runs", default=str(RUNS), metavar="N", help=f"How many fights. By default {RUNS}.")
@click.option("--passes", default="", metavar="4|1-8", help="The turns of fighting. By default 1-8.")
@click.option("--range", "ranges", default="", metavar="3|2-5", help="Of each attack, in hexes. By default 2-5.")
@click.option("--return-fire", default="", metavar="N", help="The guns that answer each attack. By default 2.")
@click.option(
    "--attacks",
    type=click.Choice(ATTACKS, case_sensitive=False),
    default=SCATTERED,
    help="Each on an enemy at random, or each group staying on one.",
)
@click.option("--like", type=PATH, metavar="FILE", help="Take the rate and ranges of shooting from that game.")
@rulings_option
@click.option("--seed", type=int, help="Make the answer repeatable.")
@click.option("--cores", type=click.IntRange(min=1), metavar="N", help="Use only so many. The answer is the same.")
@click.option("--html", "out", type=PATH, metavar="OUT.html", help="Also write the answer as a page, with a chart.")
@force_flag
@json_flag
def playtest(
    game: str,
    runs: str,
    passes: str,
    ranges: str,
    return_fire: str,
    attacks: str,
    like: Path | None,
    rulings: tuple[str, ...],
    seed: int | None,
    cores: int | None,
    out: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Play a scenario many times, to see how fair it is.

    GAME is a shipped game's name, a rules file, or a game file, which is left as it is. Ctrl+C stops it with the
    answer so far.
    """
    from tracker.playtest import page, plan
    from tracker.playtest.findings import Findings

    subject = _subject(game, pairs(rulings, "--ruling as NAME=VALUE"))
    assumed = plan.assume(subject, passes=passes, ranges=ranges, return_fire=return_fire, attacks=attacks, like=like)
    test = plan.Playtest(subject, assumed, read_runs(runs), seed)
    if out:
        page.require_a_page(out, overwrite=force)
    _play(test, cores)
    click.echo(json.dumps(Findings(test).as_json()) if as_json else _as_text(test))
    if out:
        page.write_page(page.playtest_page(test), out, overwrite=force)
        warn(f"Wrote {out}.")


def _subject(game: str, rulings: dict[str, str]) -> "Subject":
    from tracker.journal.creation import create_game
    from tracker.playtest import plan
    from tracker.rulebook.library import find_rules

    if not _is_a_game_file(path := find_rules(game)):
        return plan.of_a_new_game(partial(create_game, game, rulings=rulings))
    if rulings:
        raise Refusal("A game keeps the switches that it began with, so --ruling goes only with a scenario.")
    with open_game(path) as played:
        return plan.of_a_game(played)


def _is_a_game_file(path: Path) -> bool:
    """Under any name, a game file begins as JSON does, and a rules file cannot."""
    with suppress(OSError), path.open("rb") as file:
        return path.suffix.lower() == ".jsonl" or file.read(1) == b"{"
    return path.suffix.lower() == ".jsonl"


def _play(test: "Playtest", cores: int | None) -> None:
    from tracker.playtest.pool import batches

    bar = click.progressbar(length=test.runs, show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty())
    with suppress(KeyboardInterrupt), closing(batches(test.pilot, test.seed, test.runs, cores)) as results, bar:
        for batch in results:
            test.add(batch)
            bar.update(test.played - bar.pos)
    if not test.played:
        raise Refusal("It was stopped before any fight had ended.")


def _as_text(test: "Playtest") -> str:
    from shutil import get_terminal_size
    from textwrap import fill

    from tracker.playtest.findings import Findings
    from tracker.playtest.terminal import answer_lines

    findings, width = Findings(test), max(min(get_terminal_size().columns, 120), 80) - 1
    lines = ["".join(text for text, _ in line) for line in answer_lines(findings, width)]
    lines = [f"Playtest of {test.subject.title}", findings.summary, "", *lines]
    return "\n".join(fill(clean(line), width, subsequent_indent="  ") for line in lines)
