"""The log: its lines, the answers that an action was given, and an action as it is shown."""

from typing import NamedTuple


class Entry(NamedTuple):
    """A line of the log. One with `faces` is a roll."""

    text: str = ""
    number: int | None = None
    depth: int = 0
    kind: str = ""
    """Empty, or one of turn, loss, verdict, note and correction."""
    purpose: str = ""
    dice: str = ""
    faces: tuple[int, ...] = ()
    by_app: tuple[bool, ...] = ()
    total: int | None = None
    """None for a handful of dice that are read one by one."""
    results: tuple[str, ...] = ()
    secret: str = ""
    """A key of the state's secrets. While it is there, `text` stands in for `secret_text`, or nothing does."""
    secret_text: str = ""
    working: tuple[str, ...] = ()
    """Of a modified roll: what the dice came to, then each modifier with its reason. `total` is after them all."""
    name: str = ""
    """Read out after the number. A view adds it, and it is never saved, so that it follows a change of name."""
    secret_of: str = ""
    """The keys of the secret damage that the line tells, with spaces between."""
    cover: str = ""
    """What stands in for it while any of them is hidden."""
    result_secrets: tuple[str, ...] = ()
    """The keys for each of its `results`, if any has some."""


class Answer(NamedTuple):
    """A die face or a choice, with the aircraft and key of the need that it met. A choice has no sides."""

    number: int | None
    key: str
    sides: int
    value: str
    by_app: bool


class Logged(NamedTuple):
    id: int
    at: str
    turn: int
    command: str
    entries: list[Entry]
    undone: bool = False
    author: str = ""
    """The player who asked for it. Empty for the referee."""
