"""What a phone sends for an action: a path through what the rules offer, and its dice. Never a command's text.

All here works on a seat's own view, so it can tell no other seat's secret, and it never rolls or writes.
"""

import re
from collections import deque
from typing import Any, NamedTuple

from tracker.engine.command import Command
from tracker.engine.needs import Given, Need
from tracker.engine.offering import option_for, options_for
from tracker.engine.play import Cause
from tracker.engine.procedure import procedure_of
from tracker.engine.questions import Option, OrderForm, Question, Step
from tracker.engine.resolve import Resolution, resolve
from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.model.text import clean, quoted
from tracker.web import limits

_ONE_WORD = re.compile(r"[\w.,+-]{1,12}")


class Malformed(Exception):
    """Not what the page sends."""


class Order(NamedTuple):
    stand: int | None
    """None for a form."""
    path: tuple[str, ...]
    """The topic, and then each answer."""
    dice: tuple[str, ...] = ()

    @classmethod
    def read(cls, body: dict[str, Any]) -> "Order":
        stand = body.get("stand")
        if stand is not None and type(stand) is not int:
            raise Malformed
        return cls(stand, _words(body.get("path")), _words(body.get("dice", [])))


def _words(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or len(value) > limits.ANSWERS:
        raise Malformed
    if not all(isinstance(each, str) and len(each) <= limits.ANSWER_LENGTH for each in value):
        raise Malformed
    return tuple(map(clean, value))


class Walked(NamedTuple):
    step: Step | OrderForm
    trail: list[str]
    """What was chosen on the way, in words."""


def forms_of(view: View) -> dict[str, OrderForm]:
    return procedure_of(view.rules).forms(view.state, view.viewer.stands)


def answer_for(option: Option) -> str:
    return option.key or option.label


def takes_typing(question: Question) -> bool:
    """Where there are options, a typed answer is the referee's way round them."""
    return bool(question.typed) and not question.options


def walk(view: View, order: Order) -> Walked:
    if order.stand is None:
        return _fill(view, order.path)
    rules, state, number = view.rules, view.state, order.stand
    if number not in view.viewer.stands:
        raise Refusal(f"{number} is not one of your aircraft.")
    if not order.path:
        listed = options_for(rules, state, number).items()
        options = [option._replace(key=topic) for topic, option in listed if option.applies]
        return Walked(Question(state.stand(number).title, options), [])
    topic = order.path[0]
    offered = [option_for(rules, state, number, topic)] if topic in procedure_of(rules).offers else []
    step: Step = Question("", [option._replace(key=topic) for option in offered])
    trail = []
    for answer in order.path:
        if isinstance(step, Command):
            raise Refusal("The game has moved on, and that is no longer offered.")
        step, label = _answered(view, step, answer)
        trail.append(label)
    if isinstance(step, Command):
        actors = step.numbers(state, "actor")
        if not actors or not view.viewer.stands.issuperset(actors):
            raise Refusal("That would command an aircraft that is not yours.")
    return Walked(step, trail)


def _answered(view: View, question: Question, answer: str) -> tuple[Step, str]:
    option = next((each for each in question.options if answer_for(each) == answer), None)
    if option and option.why_not:
        raise Refusal(option.why_not)
    if option:
        return option.then, option.label
    if question.lists_stands:
        _require_still_there(view, answer)
    if not takes_typing(question):
        raise Refusal(f"{quoted(answer)} is not one of the choices now.")
    if not _ONE_WORD.fullmatch(answer):
        raise Refusal("Type one number or word, with no spaces.")
    return question.answered(answer), answer


def _require_still_there(view: View, answer: str) -> None:
    """It reads only a stand's conditions, which the whole table sees."""
    stand = next((each for each in view.state.roster if str(each.number) == answer), None)
    if stand is None:
        return
    if "lost" in stand.conditions:
        raise Refusal(f"{stand.number} is {'destroyed' if stand.sheet.is_ground else 'lost'}.")
    view.rules.require_in_play(view.state, stand)


def _fill(view: View, path: tuple[str, ...]) -> Walked:
    form = forms_of(view).get(path[0]) if path else None
    if form is None:
        raise Refusal("You have no such form to fill in now.")
    return Walked(form.answered(path[1:]) if path[1:] else form, [form.title])


def is_his(view: View, command: Command, need: Need) -> bool:
    """A die that his aircraft rolls. The others, and whatever must be seen on the table, are the referee's."""
    if not need.sides or need.number is None:
        return False
    cause = Cause(next(iter(command.numbers(view.state, "actor")), None))
    return procedure_of(view.rules).roller(need.table, need.number, cause) in view.viewer.stands


def try_out(view: View, command: Command, dice: tuple[str, ...]) -> Resolution:
    """As far as his own dice take it."""
    faces = deque(dice)

    def supply(need: Need) -> Given | None:
        return Given(faces.popleft()) if faces and is_his(view, command, need) else None

    if not all(each.isdecimal() for each in faces):
        raise Refusal("Give each die as the number that it shows.")
    resolution = resolve(view.rules, view.state, command, supply)
    if faces:
        raise Refusal("That is more dice than you roll for this.")
    return resolution
