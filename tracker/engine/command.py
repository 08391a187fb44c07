"""A command, read once from its text. It knows whom it concerns, and prints that text again.

A command is an attrs class whose fields are annotated with their `Argument`. Those without a default are read in
order, and the rest in any order after them.
"""

from typing import Any, ClassVar, NamedTuple, Self

import attrs

from tracker.engine.grammar import Argument, Stands, Words
from tracker.engine.play import Play
from tracker.model.state import State


class Command:
    usage: ClassVar[str]
    summary: ClassVar[str]
    free_text: ClassVar[bool] = False
    """It ends in the user's own words, where "with" is just a word."""
    once_a_turn: ClassVar[bool] = False
    """Asking for it again takes up the answers that were given to it earlier in the turn."""
    uses_a_go: ClassVar[bool] = False
    """It spends a move or a shot of the turn in which it is finished."""
    holds_secret: ClassVar[bool] = False
    is_aside: ClassVar[bool] = False
    """It neither reads the game nor changes it."""
    is_bookkeeping: ClassVar[bool] = False
    """It corrects the books and is not play, so it goes on after the game's end."""

    reads_players: ClassVar[bool] = False
    """It looks a player up by his name."""

    def run(self, play: Play) -> None:
        """Refuses, if it must, before it asks for any die. That is how the rules know what to offer."""
        raise NotImplementedError

    @classmethod
    def word(cls) -> str:
        return cls.usage.split()[0]

    @classmethod
    def read(cls, words: Words, **known: Any) -> Self:
        values, parts = {}, _parts(cls)
        for part in parts:
            if part.default is attrs.NOTHING and part.name not in known:
                values[part.name] = part.argument.read(words)
        optional = [part for part in parts if part.default is not attrs.NOTHING]
        while words:
            fitting = next((part for part in optional if part.argument.begins_with(words.peek())), None)
            if fitting is None or fitting.name in values:
                break
            values[fitting.name] = fitting.argument.read(words)
        words.end()
        return cls(**known | values)

    @classmethod
    def completed(cls, text: str, **known: Any) -> Self:
        """From the values that a front end has, and the rest as the user typed it."""
        return cls.read(Words(text, cls.usage), **known)

    def __str__(self) -> str:
        given = [(part, getattr(self, part.name)) for part in _parts(type(self))]
        return " ".join([self.word(), *(part.argument.write(value) for part, value in given if value != part.default)])

    @property
    def public_text(self) -> str:
        """What anyone may be told of it."""
        return f"{self.word()} (secret)" if self.holds_secret else str(self)

    def named(self, role: str = "") -> list[Stands]:
        """The aircraft that it names, in any role or in one."""
        named = []
        for part in _parts(type(self)):
            value = getattr(self, part.name)
            if part.argument.role and role in ("", part.argument.role) and isinstance(value, int | Stands):
                named.append(Stands.of(value) if isinstance(value, int) else value)
        return named

    @property
    def groups(self) -> dict[str, tuple[int, ...]]:
        """Those that it names. They are saved with its text, which then always reads as the same stands."""
        return {stands.group: stands.numbers for stands in self.named() if stands.group}

    def numbers(self, state: State, role: str = "") -> list[int]:
        """Of the aircraft named, those that are in the game. It refuses a name that fits none."""
        return [aircraft.number for stands in self.named(role) for aircraft in stands.among(state)]


class _Part(NamedTuple):
    name: str
    argument: Argument
    default: object


def _parts(kind: Any) -> list[_Part]:
    fields = attrs.fields(kind) if attrs.has(kind) else ()
    annotated = (field for field in fields if hasattr(field.type, "__metadata__"))
    return [_Part(field.name, field.type.__metadata__[0], field.default) for field in annotated]


def by_word(*commands: type[Command]) -> dict[str, type[Command]]:
    return {command.word(): command for command in commands}
