"""The one way that a command is resolved: for the screen, scripts, corrections and odds alike."""

from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from typing import NamedTuple

from tracker.engine.combat.counters import share_side_counters
from tracker.engine.command import Command
from tracker.engine.grammar import Groups, Words
from tracker.engine.needs import Need, Supplier
from tracker.engine.play import Change, Play, Severity, Unanswered, marked_with_secrets
from tracker.engine.procedure import procedure_of
from tracker.engine.rules import Rules
from tracker.model.errors import Refusal
from tracker.model.events import Event
from tracker.model.log import Answer, Entry
from tracker.model.state import State
from tracker.model.text import quoted, squashed, suggestion


class Resolution(NamedTuple):
    """How far an action got. With no `need` it is done."""

    state: State
    entries: list[Entry]
    answers: list[Answer]
    need: Need | None
    looked: Set[str] = frozenset()
    """The secrets that it depends on."""
    trail: Sequence[Change | Event] = ()
    objections: Sequence[tuple[Severity, str]] = ()
    dealt: Set[str] = frozenset()
    """The secret damage for which someone has given a card or a die. How far that took it tells of the damage."""


def find_command(rules: Rules, word: str) -> type[Command]:
    kind = procedure_of(rules).commands.get(word.lower())
    if kind is None:
        known = [*procedure_of(rules).commands, "undo", "redo", "amend", "strike", "carry", "dice"]
        raise Refusal(f"There is no command {quoted(word)} in this game. {suggestion(word, known)}")
    return kind


class Reading(NamedTuple):
    command: Command
    answers: list[str]
    """Typed after 'with'."""
    later_answers: list[str]
    """Typed after 'then', in a correction."""


def read_command(rules: Rules, text: str, groups: Groups, stop: Sequence[str] = ("with",)) -> Reading:
    """The one place where text becomes a command.

    With groups called "Red" and "Red 12", "flak Red 12" can only be flak on Red, so a shorter name is tried next.
    """
    word, *rest = text.split(maxsplit=1) or [""]
    kind, arguments = find_command(rules, word), "".join(rest)
    words = Words(arguments, kind.usage, groups, () if kind.free_text else stop)
    try:
        return Reading(kind.read(words), words.answers("with"), words.answers("then"))
    except Refusal:
        begun = [name for name in groups if squashed(arguments).startswith(squashed(name))]
        if len(begun) > 1:
            longest = max(begun, key=lambda name: len(squashed(name)))
            with suppress(Refusal):
                return read_command(rules, text, {name: groups[name] for name in groups if name != longest}, stop)
        raise


def resolve(rules: Rules, state: State, command: Command, supplier: Supplier) -> Resolution:
    """A pure function of its arguments and of the answers supplied."""

    def perform(play: Play) -> None:
        command.numbers(state)
        if not (command.is_aside or command.is_bookkeeping):
            rules.require_not_over(state)
        command.run(play)
        share_side_counters(play)
        verdict = rules.verdict(play.state)
        if verdict and verdict != rules.verdict(state):
            play.say(None, verdict, kind="verdict")

    return attempt(rules, state, perform, supplier)


def attempt(rules: Rules, state: State, procedure: Callable[[Play], object], supplier: Supplier) -> Resolution:
    play, need = Play(procedure_of(rules), state, supplier), None
    try:
        procedure(play)
    except Unanswered as unanswered:
        need = unanswered.need
    except Refusal as refusal:
        raise marked_with_secrets(refusal, play.looked) from None
    return Resolution(
        play.state, play.entries, play.answers, need, play.looked, play.trail, play.objections, play.dealt
    )
