"""What the rules ask for, and the ways of answering."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from itertools import accumulate, product
from random import Random
from typing import NamedTuple

from tracker.model.dice import Dice, read_face
from tracker.model.errors import Refusal
from tracker.model.log import Answer
from tracker.model.text import listing, quoted, spans, whole_number

NONE = "none"
ROLL_FOR_ME = "roll"
COUNT_MARK, THROUGH_MARK, SCATTER_MARK = "=", "t", "s"
HALVED = "/2"
"""After the face of a d6 that was rolled for a d3."""
TWO_WAYS = "A 10 in those dice could be a ten, or a 1 and a ten. Put spaces between them."


class Shortcut(NamedTuple):
    """What a player can say in place of faces: a mark, and after it a count if there is a `most`."""

    mark: str
    key: str
    """Its answer is saved under this, as a choice."""
    meaning: str
    most: int = 0

    def __str__(self) -> str:
        if self.most:
            return f"{self.mark}0 to {self.mark}{self.most} for how many {self.meaning}"
        return f"{self.mark} for {self.meaning}"

    def read(self, text: str) -> str | None:
        """In its standard form, or None if it is something else."""
        mark, count = text[: len(self.mark)].lower(), text[len(self.mark) :]
        if mark != self.mark:
            return None
        if not self.most:
            return None if count else mark
        number = whole_number(count)
        return f"{mark}{number}" if number is not None and 0 <= number <= self.most else None


class Need(NamedTuple):
    """One die face or, when there are no sides, a card or a choice."""

    number: int | None
    key: str
    """Saved with its answer, to match the two again after a correction. It names no stand and no count, and never
    changes once released: reword `wording` instead."""
    sides: int = 0
    place: tuple[int, int] = (1, 1)
    """Which die of how many are thrown together."""
    table: str = ""
    detail: str = ""
    options: tuple[str, ...] = ()
    """The last is the one that odds assume: none, or no."""
    several: bool = False
    outcome: Callable[[tuple[int, ...]], Hashable] | None = None
    """For odds: throws of the dice `together` with equal outcomes play alike, and one with None is thrown again."""
    together: tuple[int, ...] = ()
    """The sides of this die and of those that are added to it, if there are any."""
    point: Hashable = None
    """For odds: two resolutions at the same point, in the same state, go on alike. None if that is not known."""
    wording: str = ""
    """What people are told in place of the key."""
    numbers: range | None = None
    """A choice of any whole number in this range. Its `options` are then only the one that odds assume."""
    shortcuts: tuple[Shortcut, ...] = ()
    takes_initial: bool = False
    """The options start with different letters, and that letter is answer enough."""
    rollers: tuple[int, ...] = ()
    """The aircraft whose players roll it whoever acts, as a target rolls its saves."""
    part: str = ""
    """Which of an action's several bursts or bomb loads it follows from."""
    weights: tuple[int, ...] = ()
    """Of a card: how many of each of the `options` are left in its deck."""
    secret_of: str = ""
    """The keys of the secret damage that it or its answer would tell."""

    @property
    def covered(self) -> "Need":
        """For someone who may answer it, but is not to be shown what it is for or which cards are left."""
        if self.weights:
            return self._replace(weights=(1,) * len(self.weights))
        return self._replace(wording="secret roll" if self.sides else "secret question", detail="", table="")

    @property
    def ways(self) -> int:
        """The equally likely ways that it can come out. A choice has none, so the app cannot make it."""
        return self.sides or sum(self.weights)

    @property
    def still_to_throw(self) -> int:
        """Of its handful, this die and those after it."""
        return self.place[1] - self.place[0] + 1

    @property
    def purpose(self) -> str:
        return self.wording or self.key

    @property
    def label(self) -> str:
        subject = self.purpose
        if self.number is not None:
            # "3 card" would read as a count.
            subject = f"{self.number}'s {subject}" if self.weights else f"{self.number} {subject}"
        subject += f" ({self.detail})" if self.detail else ""
        if not self.sides:
            return subject
        at, count = self.place
        return f"{subject}, {Dice(count, self.sides)}" if at == 1 else f"{subject}, d{self.sides} {at} of {count}"

    @property
    def wanted(self) -> str:
        if self.sides:
            halved = [f"a d6 as 1{HALVED} to 6{HALVED}"] if self.sides == 3 else []
            return ", or ".join([f"a number from 1 to {self.sides}", *halved, *map(str, self.shortcuts)])
        if self.numbers:
            return f"a number from {self.numbers[0]} to {self.numbers[-1]}"
        if self.weights:
            return listing(self.options, "or")
        stands = spans(int(option) for option in self.options if option.isdigit())
        words = [option for option in self.options if not option.isdigit()]
        numbers = stands if stands.isdigit() else f"{'any' if self.several else 'one'} of {stands}"
        return listing([numbers, *words] if stands else words, "or")

    def accept(self, text: str) -> str:
        """The answer in its standard form."""
        for shortcut in self.shortcuts:
            if said := shortcut.read(text):
                return said
        if self.sides:
            if face := read_face(text, self.sides):
                return str(face)
            if self.sides == 3 and text.endswith(HALVED) and (face := read_face(text.removesuffix(HALVED), 6)):
                return f"{face}{HALVED}"
        elif self.weights and (card := text.lower()) in self.options:
            if self.weights[self.options.index(card)]:
                return card
            raise Refusal(f"That will not do for {self.label}: the deck has no such card left.")
        elif self.numbers:
            if (number := whole_number(text)) is not None and number in self.numbers:
                return str(number)
        elif self.takes_initial and (named := [option for option in self.options if option[0] == text.lower()]):
            return named[0]
        elif not self.weights:
            parts = [str(whole_number(part) or part) for part in text.lower().split(",")]
            is_list = self.several and NONE not in parts and len(set(parts)) == len(parts)
            if (len(parts) == 1 or is_list) and set(parts) <= set(self.options):
                return ",".join(parts)
        raise Refusal(f"{quoted(text)} will not do for {self.label}: it takes {self.wanted}.")

    def takes(self, text: str) -> bool:
        try:
            self.accept(text)
        except Refusal:
            return False
        return True

    def answered(self, given: "Given") -> Answer:
        value = self.accept(given.text)
        for shortcut in self.shortcuts:
            if shortcut.read(value):
                return Answer(self.number, shortcut.key, 0, value, given.by_app)
        return Answer(self.number, self.key, self.sides, value, given.by_app)


class Given(NamedTuple):
    text: str
    by_app: bool = False


Supplier = Callable[[Need], Given | None]
"""Answers a need, or returns None to stop the resolution there."""


def app_roll(need: Need, random: Random) -> Given | None:
    if not (ways := need.ways):
        return None
    way = random.randint(1, ways)
    return _rolled(need.options[bisect_left(list(accumulate(need.weights)), way)] if need.weights else way)


@lru_cache(maxsize=1_024)
def _rolled(face_or_card: int | str) -> Given:
    return Given(str(face_or_card), by_app=True)


class RunTogether(str):
    """A word in which dice of one digit may be run together: 435 is three of them, and a d10's 0 is ten."""


_MOST_TENS = 5


def ways_to_read(words: Iterable[str]) -> list[tuple[bool, ...]]:
    """A 10 in a run of d10s is one die or two. Each way says, for each in turn, whether it is one."""
    count = sum(word.count("10") for word in words if isinstance(word, RunTogether) and word != "10")
    if count > _MOST_TENS:
        raise Refusal(TWO_WAYS)
    return list(product((True, False), repeat=count))


class Typed:
    """Answers typed in the order asked. When they run out the app rolls, if it may."""

    def __init__(self, words: Iterable[str], random: Random, *, app_dice: bool, tens: Iterable[bool] = ()) -> None:
        """`tens` is one of the `ways_to_read` them."""
        self.words, self.random, self.app_dice = deque(words), random, app_dice
        self._tens, self._is_in_a_run = deque(tens), False

    def __call__(self, need: Need) -> Given | None:
        if not self.words:
            return app_roll(need, self.random) if self.app_dice else None
        word = self.words.popleft()
        is_a_run = isinstance(word, RunTogether) and 0 < need.sides <= 10 and word.isdecimal()
        length = self._first_die(word, need.sides) if is_a_run else len(word)
        self._is_in_a_run = length < len(word)
        if self._is_in_a_run:
            self.words.appendleft(RunTogether(word[length:]))
        return (word.lower() == ROLL_FOR_ME and app_roll(need, self.random)) or Given(word[:length])

    def _first_die(self, run: str, sides: int) -> int:
        """How many of its digits that takes. A 10 by itself is always ten."""
        if sides != 10 or not run.startswith("10"):
            return 1
        is_by_itself = run == "10" and not self._is_in_a_run
        return 2 if is_by_itself or not self._tens or self._tens.popleft() else 1

    def refuse_leftovers(self, last_line: str = "") -> None:
        """The action's `last_line` tells why it needed fewer than he thought."""
        if self.words:
            ending = f" It ends with: {last_line}." if last_line else ""
            raise Refusal(f"Nothing asked for {quoted(' '.join(self.words))}, so nothing was done.{ending}")


class Remembered:
    """Answers given before, each only for the aircraft and key that it was given for."""

    def __init__(self, answers: Iterable[Answer], otherwise: Supplier) -> None:
        self._otherwise = otherwise
        self._held: dict[tuple[int | None, str, int], deque[tuple[int, Answer]]] = {}
        self._gone: list[tuple[int, Answer]] = []
        """Cards that were no longer in their deck. Each is asked for again, and those after it keep their places."""
        for at, answer in enumerate(answers):
            self._held.setdefault(answer[:3], deque()).append((at, answer))

    def __call__(self, need: Need) -> Given | None:
        keys = [(need.number, need.key, need.sides), *((need.number, each.key, 0) for each in need.shortcuts)]
        fitting = [held for key in keys if (held := self._held.get(key)) and need.takes(held[0][1].value)]
        if not fitting:
            if need.weights and (held := self._held.get(keys[0])):
                self._gone.append(held.popleft())
            return self._otherwise(need)
        _, answer = min(fitting).popleft()
        return Given(answer.value, answer.by_app)

    @property
    def unused(self) -> list[Answer]:
        return [answer for _, answer in sorted(each for held in (*self._held.values(), self._gone) for each in held)]
