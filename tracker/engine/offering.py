"""An aircraft's options. Each is judged by trying the real command up to its first die, so no rule is repeated."""

from functools import partial

from tracker.engine.command import Command
from tracker.engine.procedure import procedure_of
from tracker.engine.questions import Option, vetted
from tracker.engine.resolve import resolve
from tracker.engine.rules import Rules
from tracker.model.errors import Refusal
from tracker.model.state import State


def why_refused(rules: Rules, state: State, command: Command) -> str:
    try:
        resolve(rules, state, command, lambda _need: None)
    except Refusal as refusal:
        return str(refusal)
    return ""


def option_for(rules: Rules, state: State, number: int, topic: str) -> Option:
    """`state` is a view's, so that what is offered tells no secret."""
    option = procedure_of(rules).offers[topic](rules, state, state.stand(number))
    then, why_not = vetted(option.then, partial(why_refused, rules, state))
    return option._replace(then=then, why_not=option.why_not or why_not)


def options_for(rules: Rules, state: State, number: int) -> dict[str, Option]:
    return {topic: option_for(rules, state, number, topic) for topic in procedure_of(rules).offers}
