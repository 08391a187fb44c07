"""Running a typed command on an open game."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.journal import corrections, own_sheets
from tracker.journal.game import Game, Proposal
from tracker.model.errors import Refusal
from tracker.model.events import Entry
from tracker.model.text import whole_number
from tracker.rules.base import Rules
from tracker.rules.needs import ROLL_FOR_ME, Typed
from tracker.rules.words import Words


class Chore(NamedTuple):
    """A command about the game's books, which is not itself a step of undo."""

    usage: str
    summary: str
    run: Callable[[Game, Words], Entry]


def _step(step: Callable[[Game], Entry]) -> Callable[[Game, Words], Entry]:
    def run(game: Game, words: Words) -> Entry:
        words.end()
        return step(game)

    return run


def _dice(game: Game, words: Words) -> Entry:
    dice = words.one_of(("app", "table"))
    words.end()
    game.use_dice(dice)
    return Entry("The app rolls the dice" if dice == "app" else "The players roll, and you type their dice")


def _keep(game: Game, words: Words) -> Entry:
    if not game.rules.has_sheets:
        raise Refusal("This game has no aircraft sheets to keep.")
    if whole_number(words.peek()) is not None:
        aircraft = words.aircraft(game.state)
        key, sheet = own_sheets.stand_key(aircraft.number, aircraft.type), aircraft.sheet
    else:
        key = words.name("type", game.rules.book.aircraft)
        sheet = game.rules.sheet_of(game.state, key)
    forgets = words.take("forget")
    words.end()
    own_sheets.keep(key, None if forgets else sheet)
    return Entry(f"Later games start {key} with {'the stand-in' if forgets else 'these'} figures")


CHORES = {
    "undo": Chore("undo", "Take back the last action", _step(Game.undo)),
    "redo": Chore("redo", "Put it back, with the same dice", _step(Game.redo)),
    "dice": Chore("dice app|table", "Choose who rolls", _dice),
    "keep": Chore("keep 25|TYPE [forget]", "Keep those figures for later games", _keep),
}


def every_command(rules: Rules) -> dict[str, str]:
    """Each usage with its summary."""
    chores = {chore.usage: chore.summary for word, chore in CHORES.items() if word != "keep" or rules.has_sheets}
    return {
        **{command.usage: command.summary for command in rules.commands.values()},
        **chores,
        corrections.AMEND_USAGE: "Correct an earlier action, and play the later ones again with their own dice",
        corrections.STRIKE_USAGE: "Strike an earlier action out",
    }


def run_chore(game: Game, text: str) -> Entry | None:
    word, *rest = text.split(maxsplit=1) or [""]
    chore = CHORES.get(word.lower())
    return chore.run(game, Words("".join(rest), chore.usage)) if chore else None


def rehearse(game: Game, text: str) -> Proposal:
    """The whole action, from the answers typed with it and the app's dice. A correction never rolls unasked."""
    command, words = game.split(text)
    is_correction = corrections.is_correction(command)
    typed = Typed(words, game.random(), app_dice=game.dice == "app" and not is_correction)
    proposal = game.propose(command, typed)
    if need := proposal.resolution.need:
        so_far = "".join(f" {answer.value}" for answer in proposal.resolution.answers)
        how = f"{'then' if is_correction else 'with'}{so_far} …"
        offer = f", or '{ROLL_FOR_ME}' to have it rolled" if need.sides else ""
        raise Refusal(f"This needs {need.label}: end the command in '{how}', giving {need.wanted}{offer}.")
    typed.refuse_leftovers()
    return proposal


def run(game: Game, text: str, *, secrets: bool = False) -> list[Entry]:
    if entry := run_chore(game, text):
        return [entry]
    proposal = rehearse(game, text)
    game.commit(proposal)
    return game.view(secrets=secrets).visible(proposal.resolution.entries)
