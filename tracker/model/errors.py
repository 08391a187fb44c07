"""The one error that reaches a user, and the warning that stops nothing."""

from collections.abc import Callable

Warn = Callable[[str], object]
"""Hears a sentence about something that was guessed or left out."""


class Refusal(Exception):
    """Something that cannot be done, worded for the referee. Nothing has changed."""

    def __init__(self, reason: str, *, plain: str = "") -> None:
        """`plain` is the reason for a player's phone, where this one tells the referee what to type."""
        super().__init__(reason)
        self.plain = plain or reason


class NewerFile(Refusal):
    """A game's line is as it was written, but has a field or a kind that this release does not know."""

    def __init__(self, what: str = "This game") -> None:
        super().__init__(f"{what} was written by a newer Hitbox. Upgrade it.")


def unheard(_warning: str) -> None:
    """The `Warn` of a caller with nobody to tell."""


def cause_of(error: OSError) -> str:
    """The system's reason, without its error number and path."""
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:]
