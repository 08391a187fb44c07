"""The one way that a command is resolved: for the screen, scripts, corrections and odds alike."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.model.errors import Refusal
from tracker.model.events import Answer, Entry
from tracker.model.state import State
from tracker.model.text import quoted, suggestion
from tracker.rules.base import Rules
from tracker.rules.needs import Need, Supplier
from tracker.rules.play import Play, Unanswered
from tracker.rules.words import Command, Words


class Resolution(NamedTuple):
    """How far an action got. With no `need` it is done."""

    state: State
    entries: list[Entry]
    answers: list[Answer]
    need: Need | None


def find_command(rules: Rules, text: str) -> tuple[Command, Words]:
    word, *rest = text.split(maxsplit=1) or [""]
    command = rules.commands.get(word.lower())
    if command is None:
        known = [*rules.commands, "undo", "redo", "amend", "strike", "dice"]
        raise Refusal(f"There is no command {quoted(word)} in this game. {suggestion(word, known)}")
    return command, Words("".join(rest), command.usage)


def split_answers(rules: Rules, text: str) -> tuple[str, list[str]]:
    """A command, and the answers that follow its "with"."""
    words = text.split()
    lowered = [word.lower() for word in words]
    if find_command(rules, text)[0].free_text or "with" not in lowered:
        return text.strip(), []
    at = lowered.index("with")
    if at == len(words) - 1:
        raise Refusal("Give the answers after 'with', in the order that they are asked.")
    return " ".join(words[:at]), " ".join(words[at + 1 :]).replace(", ", ",").split()


def resolve(rules: Rules, state: State, text: str, supplier: Supplier) -> Resolution:
    """A pure function of its arguments and of the answers supplied."""
    command, words = find_command(rules, text)

    def perform(play: Play) -> None:
        command.run(play, words)
        words.end()
        verdict = rules.verdict(play.state)
        if verdict and verdict != rules.verdict(state):
            play.say(None, verdict, kind="verdict")

    return attempt(rules, state, perform, supplier)


def attempt(rules: Rules, state: State, procedure: Callable[[Play], object], supplier: Supplier) -> Resolution:
    play, need = Play(rules, state, supplier), None
    try:
        procedure(play)
    except Unanswered as unanswered:
        need = unanswered.need
    return Resolution(play.state, play.entries, play.answers, need)
