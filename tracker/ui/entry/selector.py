"""Choosing an aircraft by typing its stand number, or several by a run or a list."""

import re
from collections.abc import Collection

JOINERS = ("-", ",")
_LONGEST = 60


class Selector:
    def __init__(self) -> None:
        self.number: int | None = None
        self.unknown = ""
        """Digits that name no aircraft. While there are any, no aircraft is in hand."""
        self.digits = ""
        """What is being typed: a number, or a run or list of them."""
        self.several: tuple[int, ...] = ()
        """The selection, in the order typed. While there is one, no single aircraft is in hand."""
        self.attacker = ""
        """Who is attacking the aircraft in hand: a stand number, or "other"."""
        self.kept_for = ""
        """What the aircraft was kept in hand for, when the go passed to another."""
        self.has_just_acted = False
        """The last entry was a move or a shot, and no aircraft has been picked since."""
        self._attacked: tuple[int | None, int] = (None, 0)

    @property
    def chosen(self) -> tuple[int, ...]:
        """The selection, or else the aircraft in hand."""
        if self.unknown or self.number is None:
            return ()
        return self.several or (self.number,)

    def choose(self, number: int | None, several: tuple[int, ...] = ()) -> None:
        self.number, self.several, self.unknown, self.digits = number, several, "", ""
        self.kept_for, self.has_just_acted = "", False

    def type_digit(self, digit: str, numbers: Collection[int], *, has_paused: bool) -> None:
        """After a pause, a digit that cannot lengthen the number begins a new one."""
        stands, last = [str(number) for number in numbers], re.split("[-,]", self.digits)[-1]
        can_lengthen = any(stand.startswith(last + digit) for stand in stands)
        is_complete = len(last) > 1 and last == self.digits and {len(stand) for stand in stands} == {len(last)}
        if not can_lengthen and (is_complete or (has_paused and last)):
            self.digits = ""
        self.retype(self.digits + digit, numbers)

    def retype(self, digits: str, numbers: Collection[int]) -> None:
        self.digits = self.unknown = digits[:_LONGEST]
        self.kept_for, self.has_just_acted = "", False
        self.several = ()
        # One that is cut short is another list.
        if len(digits) < _LONGEST and (named := _named(digits, numbers)):
            self.number, self.unknown = named[0], ""
            self.several = named if len(named) > 1 else ()

    def set_attacker(self, attacker: str, turn: int) -> None:
        self.attacker, self._attacked = attacker, (self.number, turn)

    def attacker_now(self, turn: int) -> str:
        return self.attacker if self._attacked == (self.number, turn) and len(self.chosen) == 1 else ""

    def finish(self, turn: int) -> None:
        """An action key ends the number, and acting on another aircraft ends the attack."""
        self.digits, self.attacker = "", self.attacker_now(turn)


def _named(text: str, numbers: Collection[int]) -> tuple[int, ...]:
    """A run must go upward between two stands that exist, so that "12-1", meant as hits, names nothing."""
    named: list[int] = []
    for part in text.split(","):
        if not re.fullmatch("[0-9]+(-[0-9]+)?", part):
            return ()
        ends = [int(end) for end in part.split("-")]
        if any(end not in numbers for end in ends) or (len(ends) > 1 and ends[0] >= ends[1]):
            return ()
        named += sorted(number for number in numbers if ends[0] <= number <= ends[-1])
    return tuple(dict.fromkeys(named))


def neighbour(rows: list[list[int]], number: int | None, down: int, right: int) -> int | None:
    order = [each for row in rows for each in row]
    if number is None or number not in order:
        return next(iter(order), None)
    if right:
        return order[(order.index(number) + right) % len(order)]
    at = next(at for at, row in enumerate(rows) if number in row)
    target = rows[(at + down) % len(rows)]
    return target[min(rows[at].index(number), len(target) - 1)]
