"""Carrying a correction of an earlier mission into the later ones, each in its turn on the screen."""

from functools import partial
from pathlib import Path

from tracker.journal.amendments import Carry
from tracker.journal.chain import Drift, Whereabouts, first_undecided, whereabouts
from tracker.model.errors import Refusal
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import DicePrompt
from tracker.ui.pages.new_game import resume
from tracker.ui.panes.reference import heading_lines
from tracker.ui.toolkit.menu import Item, Menu, declined
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Line, Span, wrap


def offer_to_carry(desk: Desk, where: Whereabouts) -> None:
    if not where.drifts:
        raise Refusal("Every mission began as the one before it ended, so there is nothing to carry on.")
    drift = first_undecided(where.drifts) or where.drifts[0]
    home = where.latest.path if where.latest else desk.game.store.path

    def build(width: int) -> list[Line]:
        lines = [line for text in drift.changes for line in wrap([Span(f" {text}")], width, 3)]
        return [*heading_lines(f"{drift.later.capitalize()} would begin with these changes"), *lines]

    def choose() -> None:
        carry = Item(
            "c", "Carry it on", partial(_carry, desk, drift, Carry(), home), "each later mission is shown first"
        )
        leave = Item(
            "l", "Leave them as they were played", partial(_carry, desk, drift, Carry(True), home), "and ask no more"
        )
        items = [declined(desk)._replace(label="Not now"), carry, *[leave] * (not drift.is_declined)]
        desk.open(Menu(desk, "Carry the correction into the later missions?", items))

    desk.open(Reader(desk, f"Mission {drift.earlier.mission} has changed", build, accept=("go on", choose)))


def _carry(desk: Desk, drift: Drift, command: Carry, home: Path) -> None:
    """Each game is opened and corrected in turn, as far as the change reaches. It ends in the latest."""

    def go_further(*, is_done: bool) -> None:
        resume(desk, home)
        if not is_done:
            desk.say(f"{drift.later.capitalize()} was left as it is for now. U and then c offers it again.", "warn")
        elif later := first_undecided(whereabouts(desk.game).drifts):
            _carry(desk, later, Carry(), home)
        else:
            desk.say(f"The correction is {'left where it was' if command.is_declined else 'carried on'}.")

    desk.modes.clear()
    resume(desk, drift.path)
    parked = next((each for each in desk.game.waiting() if str(each.command) == str(command)), None)
    action = desk.game.resume(parked, desk.viewer) if parked else desk.game.begin(command, desk.viewer)
    DicePrompt(desk, action, then=go_further).advance()
