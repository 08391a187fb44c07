"""Running a typed command on an open game."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.engine.grammar import Words
from tracker.engine.play import SecretRefusal
from tracker.engine.procedure import procedure_of
from tracker.engine.rules import Rules
from tracker.journal.amendments import Amend, Strike
from tracker.journal.game import Game
from tracker.journal.pending import NOT_PREVIEWED
from tracker.journal.view import EVERYONE, Viewer
from tracker.model.errors import Refusal
from tracker.model.log import Entry
from tracker.model.text import whole_number


class MetaCommand(NamedTuple):
    """A command that is no action, and so no step of undo."""

    usage: str
    summary: str
    run: Callable[[Game, Words, Viewer], Entry]


def _undo(game: Game, words: Words, viewer: Viewer) -> Entry:
    words.end()
    return Entry(f"Undone: {game.undo(viewer)}")


def _redo(game: Game, words: Words, viewer: Viewer) -> Entry:
    words.end()
    return Entry(f"Redone: {game.redo(viewer)}")


def _dice(game: Game, words: Words, _viewer: Viewer) -> Entry:
    dice = words.one_of(("app", "table"))
    words.end()
    game.use_dice(dice)
    return Entry("The app rolls the dice" if dice == "app" else "The players roll, and you type their dice")


def _keep(game: Game, words: Words, _viewer: Viewer) -> Entry:
    from tracker.journal.kept_figures import Kept, differences, in_words, stand_key

    rules, state = game.rules, game.view().state
    if "sheet" not in procedure_of(rules).commands:
        raise Refusal("This game has no aircraft sheets to keep.")
    if whole_number(words.peek()) is not None:
        aircraft = words.aircraft(state)
        key, type_name, sheet = stand_key(aircraft.number, aircraft.type), aircraft.type, aircraft.sheet
    else:
        key = type_name = words.name("type", rules.types(state))
        sheet = rules.sheet_of(state, key)
    forgets = words.take("forget")
    words.end()
    kept, stock = Kept.load(), rules.book.aircraft.get(type_name)
    kept.figures.pop(key, None)
    kept.types.pop(key, None)
    if key == type_name and not stock:
        kept.types |= {} if forgets else {key: sheet}
        said = f"Later games will {'not ' if forgets else ''}know the {key}"
    elif forgets or (sheet.stand_in and key == type_name):
        said = f"Later games start {key} with {'the stand-in' if key == type_name else 'the usual'} figures"
    else:
        kept.figures[key] = differences(stock or rules.sheet_of(state, type_name), sheet)
        said = f"Later games start {key} with {in_words(kept.figures[key]) or 'the usual figures'}"
        said += ", unless their rules file says otherwise"
    kept.save()
    return Entry(said)


META_COMMANDS = {
    "undo": MetaCommand("undo", "Take back the last action", _undo),
    "redo": MetaCommand("redo", "Put it back, with the same dice", _redo),
    "dice": MetaCommand("dice app|table", "Choose who rolls", _dice),
    "keep": MetaCommand("keep 25|TYPE [forget]", "Keep those figures for later games", _keep),
}


def every_command(rules: Rules) -> dict[str, str]:
    """Each usage with its summary."""
    chores = {
        chore.usage: chore.summary
        for word, chore in META_COMMANDS.items()
        if word != "keep" or "sheet" in procedure_of(rules).commands
    }
    return {
        **{command.usage: command.summary for command in procedure_of(rules).commands.values()},
        **chores,
        **{command.usage: command.summary for command in (Amend, Strike)},
    }


def run_meta_command(game: Game, text: str, viewer: Viewer = EVERYONE) -> Entry | None:
    word, *rest = text.split(maxsplit=1) or [""]
    meta = META_COMMANDS.get(word.lower())
    return meta.run(game, Words("".join(rest), meta.usage), viewer) if meta else None


def rehearse(game: Game, text: str, viewer: Viewer = EVERYONE) -> list[Entry]:
    """What a correction would change. Nothing is saved, not even a look, so whatever touches a secret reads alike."""
    command, answers = game.read(text)
    action = game.begin(command, viewer)
    if not action.is_correction:
        raise Refusal("--dry-run takes one command, an amend or a strike.")
    try:
        action.advance(answers, whole=True)
    except SecretRefusal:
        return [NOT_PREVIEWED]
    return action.entries()


def run(game: Game, text: str, viewer: Viewer = EVERYONE) -> tuple[int | None, list[Entry]]:
    """The action's number, if it is one, and its log. It takes the answers typed with it and the app's dice."""
    if entry := run_meta_command(game, text, viewer):
        return None, [entry]
    command, answers = game.read(text)
    action = game.begin(command, viewer)
    action.advance(answers, whole=True)
    done = action.finish()
    return done.id, done.entries
