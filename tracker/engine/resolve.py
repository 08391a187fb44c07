"""The one way that a command is resolved: for the screen, scripts, corrections and odds alike."""

from collections.abc import Callable, Collection, Set
from typing import NamedTuple

from tracker.engine.command import Command
from tracker.engine.grammar import Words
from tracker.engine.needs import Need, Supplier
from tracker.engine.play import Play, Unanswered, marking_secret_refusals
from tracker.engine.procedure import procedure_of
from tracker.engine.rules import Rules
from tracker.model.errors import Refusal
from tracker.model.log import Answer, Entry
from tracker.model.state import State
from tracker.model.text import quoted, suggestion


class Resolution(NamedTuple):
    """How far an action got. With no `need` it is done."""

    state: State
    entries: list[Entry]
    answers: list[Answer]
    need: Need | None
    looked: Set[str] = frozenset()
    """The secrets that it depends on."""


def find_command(rules: Rules, word: str) -> type[Command]:
    kind = procedure_of(rules).commands.get(word.lower())
    if kind is None:
        known = [*procedure_of(rules).commands, "undo", "redo", "amend", "strike", "dice"]
        raise Refusal(f"There is no command {quoted(word)} in this game. {suggestion(word, known)}")
    return kind


def split_answers(text: str, keyword: str) -> tuple[str, list[str]]:
    """What comes before the keyword, and the answers after it."""
    words = text.split()
    lowered = [word.lower() for word in words]
    if keyword not in lowered:
        return text, []
    at = lowered.index(keyword)
    if at == len(words) - 1:
        raise Refusal(f"Give the answers after '{keyword}', in the order that they are asked.")
    return " ".join(words[:at]), " ".join(words[at + 1 :]).replace(", ", ",").split()


def read_command(rules: Rules, text: str, groups: Collection[str] = ()) -> tuple[Command, list[str]]:
    """The one place where text becomes a command. The answers typed after it come with it."""
    word, *rest = text.split(maxsplit=1) or [""]
    kind = find_command(rules, word)
    arguments, answers = ("".join(rest), []) if kind.free_text else split_answers("".join(rest), "with")
    return kind.read(Words(arguments, kind.usage, groups)), answers


def resolve(rules: Rules, state: State, command: Command, supplier: Supplier) -> Resolution:
    """A pure function of its arguments and of the answers supplied."""

    def perform(play: Play) -> None:
        command.numbers(state)
        if rules.is_over(state) and not (command.is_aside or command.is_bookkeeping):
            raise Refusal("The game is over. Undo its end to play on.")
        command.run(play)
        verdict = rules.verdict(play.state)
        if verdict and verdict != rules.verdict(state):
            play.say(None, verdict, kind="verdict")

    return attempt(rules, state, perform, supplier)


def attempt(rules: Rules, state: State, procedure: Callable[[Play], object], supplier: Supplier) -> Resolution:
    play, need = Play(procedure_of(rules), state, supplier), None
    try:
        with marking_secret_refusals(play.looked):
            procedure(play)
    except Unanswered as unanswered:
        need = unanswered.need
    return Resolution(play.state, play.entries, play.answers, need, play.looked)
