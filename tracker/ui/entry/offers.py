"""Walking what the rules offer, by menus and prompts."""

from collections.abc import Callable
from functools import partial

from tracker.engine.command import Command
from tracker.engine.offering import option_for
from tracker.engine.questions import Step
from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import perform
from tracker.ui.toolkit.menu import Item, Menu
from tracker.ui.toolkit.prompt import Prompt


def offered_step(view: View, number: int, topic: str) -> Step:
    option = option_for(view.rules, view.state, number, topic)
    if option.why_not:
        raise Refusal(option.why_not)
    return option.then


def offer(topic: str, desk: Desk) -> None:
    follow(desk, offered_step(desk.view, desk.aircraft.number, topic))


def follow(desk: Desk, step: Step, run: Callable[[Desk, Command], None] = perform) -> None:
    if isinstance(step, Command):
        run(desk, step)
    elif step.typed:
        advice = [*step.examples, *((each.key, each.detail) for each in step.open_options if each.detail)]

        def accept(text: str) -> None:
            follow(desk, step.answered(text), run)

        desk.open(Prompt(desk, step.title, accept, text=step.suggestion, advice=advice, masked=step.is_secret))
    else:
        items = [
            Item(each.key, each.label, partial(follow, desk, each.then, run), each.detail) for each in step.open_options
        ]
        desk.open(Menu(desk, step.title, items))
