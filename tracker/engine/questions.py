"""What the rules offer an aircraft now, as questions that lead to a command. Keys and phones walk the same ones."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from tracker.engine.command import Command
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import quoted


class Option(NamedTuple):
    key: str
    """One key; or, for a question whose answer is typed, what to type."""
    label: str
    then: "Step"
    detail: str = ""
    why_not: str = ""
    """Filled in by `vetted`."""
    applies: bool = True
    """False if it means nothing for this stand in this game. It is left out of a list, and a key still says why."""


class Later(Sequence[Option]):
    """Options too many to make before they are asked for. They are not vetted, so each says its own `why_not`."""

    def __init__(self, make: Callable[[], list[Option]]) -> None:
        self._made = cache(make)

    def __len__(self) -> int:
        return len(self._made())

    def __getitem__(self, at: Any) -> Any:
        return self._made()[at]


class Question(NamedTuple):
    title: str
    options: Sequence[Option] = ()
    typed: "Callable[[str], Step] | None" = None
    """Reads an answer that is none of the options."""
    examples: Sequence[tuple[str, str]] = ()
    suggestion: str = ""
    is_secret: bool = False
    probe: Command | None = None
    """Where a good answer would lead, for one that has no options to judge it by."""
    lists_stands: bool = False
    """Its keys are the numbers of stands, and one that has left the game may be missing from them."""

    @property
    def open_options(self) -> list[Option]:
        return [option for option in self.options if not option.why_not]

    def answered(self, text: str) -> "Step":
        option = next((each for each in self.options if each.key == text), None)
        if option and option.why_not:
            raise Refusal(option.why_not)
        if option:
            return option.then
        if self.typed:
            return self.typed(text)
        raise Refusal(f"{quoted(text)} is not one of the choices.")


Step = Command | Question
Judge = Callable[[Command], str]
"""Why a command would be refused, or nothing."""


def vetted(step: Step, judge: Judge) -> tuple[Step, str]:
    """With each dead end marked, and why nothing can come of it if that is so."""
    if isinstance(step, Command):
        return step, judge(step)
    if isinstance(step.options, Later):
        return step, judge(step.probe) if step.probe else ""
    options = []
    for option in step.options:
        then, why_not = vetted(option.then, judge)
        options.append(option._replace(then=then, why_not=option.why_not or why_not))
    step = step._replace(options=options)
    if step.probe and (why_not := judge(step.probe)):
        return step, why_not
    return step, options[0].why_not if options and not step.open_options else ""


Offer = Callable[[Any, State, Aircraft], Option]
"""Given the rules, one thing that an aircraft might do. Whether it may is found out by trying the command."""


class Pick(NamedTuple):
    name: str
    choices: Sequence[str]
    chosen: str = ""


class FormLine(NamedTuple):
    label: str
    detail: str
    picks: Sequence[Pick]


class OrderForm(NamedTuple):
    title: str
    advice: str
    lines: Sequence[FormLine]
    command: Callable[[list[list[str]]], Command]
    """Given each line's answers."""

    @property
    def is_filled(self) -> bool:
        return all(pick.chosen for line in self.lines for pick in line.picks)

    def answered(self, answers: Sequence[str]) -> Command:
        """One answer for each pick, in order."""
        picks = [(line, pick) for line in self.lines for pick in line.picks]
        if len(answers) != len(picks):
            raise Refusal(f"{self.title} takes {len(picks)} answers.")
        for (line, pick), answer in zip(picks, answers, strict=True):
            if answer not in pick.choices:
                raise Refusal(f"{line.label}: choose its {pick.name.lower()}.")
        given = iter(answers)
        return self.command([[next(given) for _ in line.picks] for line in self.lines])
