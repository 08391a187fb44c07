"""The grammar of a command: its words, the stands that it names, and its other arguments."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import cycle
from string import ascii_lowercase
from typing import Annotated, Any, Literal, NamedTuple

from tracker.engine.play import Play
from tracker.model import limits
from tracker.model.bands import read_spans
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import bounded, listing, match_name, quoted, spans, squashed, suggestion, whole_number

Groups = Mapping[str, tuple[int, ...]]
"""The stands of each group, by its name."""


class Words:
    def __init__(self, text: str, usage: str, groups: Groups | None = None, stop: Sequence[str] = ()) -> None:
        """The words end at any of `stop`, unless that is part of a group's name or is in quotation marks."""
        self._rest, self._usage, self.groups, self._stop = text.strip(), usage, groups or {}, stop

    def __bool__(self) -> bool:
        return bool(self.peek())

    def peek(self) -> str:
        word = self._rest.split(maxsplit=1)[0].lower() if self._rest else ""
        return "" if word in self._stop else word

    def word(self, what: str) -> str:
        return self.as_typed(what).lower()

    def as_typed(self, what: str) -> str:
        if not self:
            raise self.refusal(f"Give {what}")
        word, *rest = self._rest.split(maxsplit=1)
        self._rest = "".join(rest)
        return word

    def listed(self, what: str, fits: Callable[[str], bool]) -> tuple[str, ...]:
        """Words with commas between. After a comma and a space the list goes on, if the next word fits."""
        text = self.word(what)
        while text.endswith(",") and self and fits(self.peek().partition(",")[0]):
            text += self.word("")
        return tuple(filter(None, text.split(",")))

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

    def stand(self) -> int:
        word = self.word("a stand number")
        number = whole_number(word)
        if number is None:
            raise Refusal(f"There is no aircraft {quoted(word)}.")
        return number

    def aircraft(self, state: State) -> Aircraft:
        return state.stand(self.stand())

    def phrase(self, what: str) -> str:
        """One word, or several in quotation marks."""
        if found := re.match(r'"([^"]+)"(?: +|$)', self._rest):
            self._rest = self._rest[found.end() :]
            return found[1]
        return self.as_typed(what)

    def group(self) -> "Stands":
        """The longest run of words that names a group."""
        if self._rest.startswith('"'):
            name = match_name(self.phrase("a group"), "aircraft or group", self.groups)
            return Stands(self.groups[name], name)
        parts, known = self._rest.split(), {squashed(name): name for name in self.groups}
        for count in range(min(len(parts), limits.NAME_LENGTH), 0, -1):
            typed = " ".join(parts[:count])
            found = typed if typed in self.groups else squashed(parts[count - 1]) and known.get(squashed(typed))
            if found:
                self._rest = "".join(self._rest.split(maxsplit=count)[count:])
                return Stands(self.groups[found], found)
        word = self.as_typed("a stand number or a group")
        raise Refusal(f"There is no aircraft or group {quoted(word)}. {suggestion(word, self.groups)}")

    def text(self, what: str, most: int = limits.NAME_LENGTH) -> str:
        """All the words that are left, as they were typed."""
        stops = (found for found in re.finditer(r"\S+", self._rest) if found[0].lower() in self._stop)
        end = next((found.start() for found in stops), len(self._rest))
        text, self._rest = self._rest[:end].rstrip(), self._rest[end:]
        return bounded(text, most, what)

    def answers(self, keyword: str) -> list[str]:
        """The dice and choices after that stop word, if it comes next."""
        word, *rest = self._rest.split(maxsplit=1) or [""]
        if word.lower() != keyword or keyword not in self._stop:
            return []
        self._rest, self._stop = "".join(rest), self._stop[self._stop.index(keyword) + 1 :]
        if not self:
            raise Refusal(f"Give the answers after '{keyword}', in the order that they are asked.")
        return " ".join(self.text("A command", limits.COMMAND_LENGTH).split()).replace(", ", ",").split()

    def end(self) -> None:
        if self:
            raise self.refusal(f"{quoted(self.text('A command', limits.COMMAND_LENGTH))} is not understood here")

    def refusal(self, problem: str) -> Refusal:
        return Refusal(f"{problem}: the command is '{self._usage}'.", plain=f"{problem}.")


class Stands(NamedTuple):
    """One stand, a run or list of them, or those that a group had when the command was read."""

    numbers: tuple[int, ...]
    group: str = ""

    @classmethod
    def of(cls, *numbers: int) -> "Stands":
        return cls(tuple(sorted(set(numbers))))

    @classmethod
    def read(cls, words: Words, *, in_order: bool = False) -> "Stands":
        if whole_number(words.peek()) is not None:
            return cls.of(words.stand())
        if words.peek() in words.groups or not re.fullmatch(r"[0-9][0-9,-]*", words.peek()):
            return words.group()
        word = words.word("")
        numbers = read_spans(word, limits.STAND_NUMBER)
        if not numbers:
            raise Refusal(f"{quoted(word)} is not a run of stands like 75-80, or a list like 11,13.")
        if not in_order:
            return cls.of(*numbers)
        runs = (read_spans(run, limits.STAND_NUMBER) for run in word.split(","))
        return cls(tuple(dict.fromkeys(number for run in runs for number in run)))

    def __str__(self) -> str:
        if not self.group:
            is_rising = list(self.numbers) == sorted(self.numbers)
            return spans(self.numbers).replace(" ", "") if is_rising else ",".join(map(str, self.numbers))
        is_plain = re.fullmatch(r"(?![0-9,-]+\b)\S+( [0-9]+)?", self.group) or '"' in self.group
        return self.group if is_plain else f'"{self.group}"'

    @property
    def is_one(self) -> bool:
        return len(self.numbers) == 1 and not self.group

    def among(self, state: State) -> list[Aircraft]:
        found = [state.aircraft[number] for number in self.numbers if number in state.aircraft]
        if not found:
            raise Refusal(f"There is no aircraft {spans(self.numbers)}.")
        return found

    def passing(self, play: Play, check: Callable[[Aircraft], object] = lambda _aircraft: None) -> list[Aircraft]:
        """Those that `check` does not refuse. The rest are named in the log, unless that is all of them."""
        passed, reasons = [], {}
        for aircraft in self.among(play.state):
            try:
                check(aircraft)
                passed.append(aircraft)
            except Refusal as refusal:
                reasons[aircraft.number] = refusal
        if not passed:
            first, *others = reasons
            rest = f" Nor can it be done for {spans(others)}." if others else ""
            raise Refusal(f"{reasons[first]}{rest}", plain=f"{reasons[first].plain}{rest}")
        if absent := [number for number in self.numbers if number not in play.state.aircraft]:
            play.say(None, f"There is no aircraft {spans(absent)}")
        for number, reason in reasons.items():
            say_left_out(play, number, reason.plain)
        return passed

    def one_each(self, state: State, values: Sequence[int], what: str) -> dict[int, int]:
        """Each stand's value, given one for all or one for each. A run skips the numbers that are no stand."""
        numbers = [number for number in self.numbers if number in state.aircraft or len(values) == len(self.numbers)]
        if len(values) not in (1, len(numbers)):
            each = f", or one for each of the {len(numbers)}" if len(numbers) > 1 else ""
            raise Refusal(f"Give one {what}{each}, not {len(values)}.")
        return dict(zip(numbers, cycle(values)))


def said_of(number: int, reason: str) -> str:
    """A refusal that begins with an aircraft's number, to follow that number in the log."""
    return re.sub(f"^{number} ", "it ", re.sub(f"^{number}'s ", "its ", reason)).rstrip(".")


def say_left_out(play: Play, number: int, reason: str) -> None:
    """The reason may tell of secret damage, so other sides are not given it."""
    with play.secretly(number, cover="is left out"):
        play.say(number, f"is left out: {said_of(number, reason)}")


OTHER = "other"
"""In place of an attacker: it was not gunfire."""


class Argument:
    """How one field of a command is read and written."""

    role: Literal["actor", "target", ""] = ""
    """The part that the aircraft it names play in the command."""
    what = ""
    """What a question for it asks."""
    first_words: Collection[str] = ()
    """If it can be left out, those that show it is there. With none, any word does."""

    def begins_with(self, word: str) -> bool:
        return not self.first_words or word in self.first_words

    def read(self, words: Words) -> Any:
        raise NotImplementedError

    def write(self, value: Any) -> str:
        return str(value)


class ReadBy(Argument):
    """One that only its own command has."""

    def __init__(
        self, read: Callable[[Words], Any], write: Callable[[Any], str] = str, fits: Callable[[str], bool] = bool
    ) -> None:
        self._read, self._write, self._fits = read, write, fits

    def begins_with(self, word: str) -> bool:
        return self._fits(word)

    def read(self, words: Words) -> Any:
        return self._read(words)

    def write(self, value: Any) -> str:
        return self._write(value)


class Stand(Argument):
    def __init__(self, role: Literal["actor", "target"], *, several: bool = False, in_order: bool = False) -> None:
        """Several act by number, unless they are to act `in_order` as they were typed."""
        self.role, self.what, self.several, self._in_order = role, f"the {role}'s stand", several, in_order

    def read(self, words: Words) -> Stands | int:
        return Stands.read(words, in_order=self._in_order) if self.several else words.stand()


class By(Argument):
    role, first_words = "actor", ("by",)

    def read(self, words: Words) -> int | str:
        words.take("by")
        return words.take(OTHER) or words.stand()

    def write(self, value: Any) -> str:
        return f"by {value}"


class Number(Argument):
    def __init__(self, what: str, low: int, high: int) -> None:
        self.what, self._low, self._high = what, low, high

    def begins_with(self, word: str) -> bool:
        return whole_number(word) is not None

    def read(self, words: Words) -> int:
        return words.number(self.what, self._low, self._high)


class Numbers(Number):
    """One, or one for each aircraft with commas between."""

    def begins_with(self, word: str) -> bool:
        return super().begins_with(word.partition(",")[0])

    def read(self, words: Words) -> Any:
        parts = words.listed(self.what, super().begins_with)
        return tuple(Number.read(self, Words(part, "")) for part in parts or ",")

    def write(self, value: Any) -> str:
        return ",".join(map(str, value))


class Signed(Argument):
    """A number after one of two words, such as "up 1" or "down 1"."""

    def __init__(self, positive: str, negative: str, what: str, most: int) -> None:
        self.first_words = self._signs = positive, negative
        self.what, self._most = what, most

    def read(self, words: Words) -> int:
        sign = 1 if words.one_of(self._signs) == self._signs[0] else -1
        return sign * words.number(self.what, 0, self._most)

    def write(self, value: Any) -> str:
        return f"{self._signs[0] if value > 0 else self._signs[1]} {abs(value)}"


class Choice(Argument):
    def __init__(self, *options: str, filler: str = "") -> None:
        """The `filler` is a word that may come first and means nothing."""
        self.choices, self.what, self._filler = options, listing(options, "or"), filler
        self.first_words = (*options, filler)

    def read(self, words: Words) -> str:
        if self._filler:
            words.take(self._filler)
        return words.one_of(self.choices)


class Flag(Argument):
    def __init__(self, word: str) -> None:
        self._word, self.first_words = word, (word,)

    def read(self, words: Words) -> bool:
        return bool(words.take(self._word))

    def write(self, value: Any) -> str:
        return self._word


class Word(Argument):
    """A name that only the game can judge, when the command is run."""

    def __init__(self, what: str) -> None:
        self.what = what

    def read(self, words: Words) -> str:
        return words.phrase(self.what)

    def write(self, value: Any) -> str:
        return f'"{value}"' if " " in value else str(value)


class Text(Argument):
    """All that is left of the line."""

    def __init__(self, what: str, most: int = limits.NAME_LENGTH) -> None:
        self.what, self._most = what, most

    def read(self, words: Words) -> str:
        if not words:
            raise words.refusal(f"Give {self.what.lower()}")
        return words.text(self.what, self._most)


class After(Argument):
    """Another argument, after a word of its own."""

    def __init__(self, keyword: str, inner: Argument) -> None:
        self._keyword, self._inner, self.first_words, self.role = keyword, inner, (keyword,), inner.role

    def read(self, words: Words) -> Any:
        words.one_of(self.first_words)
        return self._inner.read(words)

    def write(self, value: Any) -> str:
        return f"{self._keyword} {self._inner.write(value)}"


Actor = Annotated[int, Stand("actor")]
Actors = Annotated[Stands, Stand("actor", several=True)]
ActorsInOrder = Annotated[Stands, Stand("actor", several=True, in_order=True)]
Target = Annotated[int, Stand("target")]
Targets = Annotated[Stands, Stand("target", several=True)]
Attacker = Annotated[int | str | None, By()]
Name = Annotated[str, Text("A name")]
Plus = Annotated[int, Signed("plus", "minus", "the modifier", 999)]
Anyway = Annotated[bool, Flag("anyway")]


def gun_letters(guns: Collection[str]) -> dict[str, str]:
    """The first of its name that no other has taken: the usual guns choose first, and then the shorter names.

    A d would read as dice.
    """
    taken: dict[str, str] = {}
    for name in sorted(guns, key=lambda name: (name not in ("front", "rear"), len(name))):
        free = (each for each in name.lower() + ascii_lowercase if each.isalpha())
        taken[name] = next((each for each in free if each not in ("d", *taken.values())), name)
    return {name: taken[name] for name in guns}


def guns_typed(word: str, guns: Collection[str]) -> list[str]:
    """A gun's name or the start of it, or the letters of several."""
    by_letter = {letter: name for name, letter in gun_letters(guns).items()}
    if word in guns:
        return [word]
    if not set(word) <= set(by_letter):
        if len(begun := [name for name in guns if name.startswith(word)]) == 1:
            return begun
        choices = listing((f"{letter} {name}" for letter, name in by_letter.items()), "or")
        raise Refusal(f"{quoted(word)} is none of its guns" + (f": type {choices}." if choices else "."))
    return [by_letter[letter] for letter in word]
