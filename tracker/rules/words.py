"""Reading the words of a command."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import bounded, listing, quoted, squashed, suggestion, whole_number
from tracker.rules.play import Play


class Words:
    def __init__(self, text: str, usage: str) -> None:
        self._rest, self._usage = text.strip(), usage

    def __bool__(self) -> bool:
        return bool(self._rest)

    def peek(self) -> str:
        return self._rest.split(maxsplit=1)[0].lower() if self._rest else ""

    def word(self, what: str) -> str:
        if not self._rest:
            raise self.refusal(f"Give {what}")
        word, *rest = self._rest.split(maxsplit=1)
        self._rest = "".join(rest)
        return word.lower()

    def take(self, *expected: str) -> str:
        """The next word if it is one of these, and otherwise nothing."""
        return self.word("") if self.peek() in expected else ""

    def one_of(self, options: Collection[str]) -> str:
        word = self.word(listing(options, "or"))
        if word not in options:
            raise self.refusal(f"{quoted(word)} is not {listing(options, 'or')}")
        return word

    def name(self, kind: str, known: Collection[str]) -> str:
        return match_name(self.word(f"the {kind}"), kind, known)

    def number(self, what: str, low: int, high: int) -> int:
        word = self.word(what)
        number = whole_number(word)
        if number is None or not low <= number <= high:
            raise Refusal(f"{what.capitalize()} must be a whole number from {low} to {high}, not {quoted(word)}.")
        return number

    def aircraft(self, state: State) -> Aircraft:
        word = self.word("a stand number")
        aircraft = state.aircraft.get(whole_number(word) or 0)
        if aircraft is None:
            raise Refusal(f"There is no aircraft {word if whole_number(word) is not None else quoted(word)}.")
        return aircraft

    def text(self, what: str, most: int = limits.NAME_LENGTH) -> str:
        text, self._rest = self._rest, ""
        return bounded(text, most, what)

    def end(self) -> None:
        if self._rest:
            raise self.refusal(f"{quoted(self._rest)} is not understood here")

    def refusal(self, problem: str) -> Refusal:
        return Refusal(f"{problem}: the command is '{self._usage}'.")


class Command(NamedTuple):
    usage: str
    summary: str
    run: Callable[[Play, Words], None]
    """Reads all of its words, up to `Words.end`, before it asks for any die."""
    free_text: bool = False
    """It ends in the user's own words, where "with" is just a word."""


def by_word(*commands: Command) -> dict[str, Command]:
    return {command.usage.split()[0]: command for command in commands}


def match_name(word: str, kind: str, known: Collection[str]) -> str:
    """The known name that the word spells, whatever its case and punctuation."""
    for name in known:
        if word == name:
            return name
    for name in known:
        if squashed(word) == squashed(name):
            return name
    raise Refusal(f"There is no {kind} {quoted(word)}. {suggestion(word, known)}")
