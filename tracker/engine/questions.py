"""The questions that lead to a command. The screen and the phones only draw them, and dialogue.py walks them."""

from collections.abc import Callable, Iterable, Sequence, Set
from functools import cache
from threading import Lock
from typing import Any, ClassVar, Literal, NamedTuple, Self, cast, dataclass_transform

from attrs import Attribute, evolve, fields, frozen

from tracker.engine.grammar import Stands
from tracker.engine.rules import Rules
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import spans

_MAKING_A_CLASS = Lock()
ALL_KEY = "a"
"""Confirms an action on a selection. No entry for one aircraft ends in it, so a stray one is never carried out."""


class Hand(NamedTuple):
    """Who begins an action, and for which aircraft. `state` is what he may see, so no question tells a secret."""

    rules: Rules
    state: State
    stands: tuple[int, ...] = ()
    """The aircraft in hand, or a selection."""
    owned: Set[int] | None = None
    """A player's aircraft. The referee commands them all."""
    unknown: str = ""
    """Digits that were typed for a stand, and name none."""
    attacker: int | str | None = None
    kept_for: str = ""
    """What the aircraft was kept in hand for, when the go passed to another."""
    has_parked: bool = False
    has_just_acted: bool = False
    """It is only still in hand from the last entry, which was a move or a shot."""
    recent: Callable[[], Iterable[tuple[int, Any]]] = tuple
    """The commands of this turn and the last, latest first, each after its turn."""

    @property
    def is_referee(self) -> bool:
        return self.owned is None

    @property
    def selected(self) -> list[Aircraft]:
        if self.unknown:
            raise Refusal(f"There is no aircraft {self.unknown}.")
        if not self.state.aircraft:
            raise Refusal("There is no aircraft yet: A adds some.")
        if not self.stands:
            raise Refusal("Type a stand number first.")
        return [self.state.stand(number) for number in self.stands]

    @property
    def aircraft(self) -> Aircraft:
        if len(self.stands) > 1:
            raise Refusal(f"That key takes one aircraft, and {spans(self.stands)} are selected.")
        return self.selected[0]

    @property
    def selection(self) -> Stands:
        return Stands.of(*(each.number for each in self.selected))

    @property
    def as_typed(self) -> Stands:
        """The selection, for an action in which its order matters."""
        return Stands(tuple(each.number for each in self.selected))

    @property
    def title(self) -> str:
        return spans(self.stands) if len(self.stands) > 1 else self.aircraft.title


@dataclass_transform(frozen_default=True)
class Step:
    """Where an answer leads: a Command, a Question, a Form or a Series.

    Each subclass becomes a frozen attrs class when it is first used. The first paint needs only the keys of some forty
    of them, and would otherwise wait for all their methods to be compiled.
    """

    _is_made: ClassVar[bool]

    def __new__(cls, *_values: Any, **_named: Any) -> Self:
        if "_is_made" not in vars(cls):
            cls.fields()
        return super().__new__(cls)

    @classmethod
    def fields(cls) -> Sequence["Attribute[Any]"]:
        with _MAKING_A_CLASS:
            for kind in reversed(cls.__mro__[:-1]):
                if "__attrs_attrs__" not in vars(kind):
                    frozen(slots=False)(kind)
            cls._is_made = True
        return tuple(fields(cast(Any, cls)))

    def replace(self, **changes: Any) -> Self:
        return cast(Self, evolve(cast(Any, self), **changes))


class Option(NamedTuple):
    key: str
    """One key; what to type, if the answer is typed; or nothing, in a list that is searched."""
    label: str
    then: Step
    detail: str = ""
    why_not: str = ""
    """Need not be given where the command would be refused: the dialogue tries it."""
    recap: str | None = None
    """What a request says of it, if not its label."""


def stand_option(aircraft: Aircraft, then: Step, detail: str = "") -> Option:
    return Option(str(aircraft.number), aircraft.title, then, detail)


class LazyOptions(Sequence[Option]):
    """Options too many to make before they are shown."""

    def __init__(self, make: Callable[[], list[Option]]) -> None:
        self._made = cache(make)

    def __len__(self) -> int:
        return len(self._made())

    def __getitem__(self, at: Any) -> Any:
        return self._made()[at]


class Question(Step):
    """The screen takes a `typed` answer where there can be one. A phone offers the `options` where there are any."""

    title: str
    options: Sequence[Option] = ()
    typed: Callable[[str], Step] | None = None
    """Reads an answer that is none of the options. It may answer the questions after this one too."""
    examples: Sequence[tuple[str, str]] = ()
    suggestion: str = ""
    probe: Step | None = None
    """Where a good answer would lead, for a question that is not to be judged by its options."""
    shorthand: str = ""
    """The prompt at which the referee answers this and all that follows in one line, such as "25 3t"."""
    faces_in: Callable[[str], Sequence[str]] | None = None
    """The dice at the end of a typed answer, where they can follow it on the same line."""
    text: Literal["", "prose", "name", "secret"] = ""
    """What is typed, if not a short answer. Prose and names stay to be mended when refused; a secret is masked."""
    is_confirmation: bool = False
    """It can be answered with no."""
    lists_stands: bool = False
    """Its answer begins with a stand's number. One that has left the game may be missing from its options."""
    spare_keys: str = ""
    """Keys that are often pressed here out of habit, and do nothing."""

    @property
    def open_options(self) -> list[Option]:
        return [option for option in self.options if not option.why_not]


def confirmation(title: str, *options: Option) -> Question:
    return Question(title, options, is_confirmation=True)


def yes(label: str, then: Step, detail: str = "") -> Option:
    return Option("y", label, then, detail)


class Pick(NamedTuple):
    name: str
    choices: Sequence[str]
    chosen: str = ""


class FormLine(NamedTuple):
    """Its answer is one text: typed, chosen from its `options`, or its `picks` with spaces between."""

    label: str
    text: str = ""
    help: str = ""
    options: Sequence[str] = ()
    picks: Sequence[Pick] = ()
    detail: str = ""
    is_name: bool = False


class Form(Step):
    """Questions that are answered together."""

    title: str
    lines: Sequence[FormLine]
    submit: Callable[[list[str]], Step]
    button: str
    advice: str = ""
    check: Callable[[list[str]], object] = lambda _texts: None
    """Given the lines so far, it refuses the last."""
    random: Callable[[], list[str]] | None = None
    secret_of: str = ""
    """The side for whose eyes alone it is."""
    is_ready: bool = False
    """It will do as it is, so the screen opens it at the button."""


class Series(Step):
    """Steps in order. A text is a line for the command line, such as `keep b-24`, which is no action."""

    steps: Sequence[Step | str]
