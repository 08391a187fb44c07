"""What a phone sends for an action: a path through what the rules offer, and its dice. Never a command's text.

All here works on a seat's own view, so it can tell no other seat's secret, and it never rolls or writes.
"""

import re
from collections import deque
from collections.abc import Set
from itertools import dropwhile
from typing import Any, NamedTuple, cast

from tracker.engine import dialogue
from tracker.engine.command import Command, Offer
from tracker.engine.needs import Given, Need, Remembered
from tracker.engine.procedure import procedure_of
from tracker.engine.questions import Form, Hand, Option, Question, Step
from tracker.engine.resolve import Resolution, resolve
from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.model.log import Answer
from tracker.model.text import clean, quoted
from tracker.web import limits

_ONE_WORD = re.compile(r"[\w.,+-]{1,12}")


class Malformed(Exception):
    """Not what the page sends."""


class Order(NamedTuple):
    stands: tuple[int, ...]
    """One aircraft, several, or none for a form."""
    path: tuple[str, ...]
    """The topic, and then each answer."""
    dice: tuple[str, ...] = ()
    was: tuple[str, ...] = ()
    """What a form held when he opened it."""

    @classmethod
    def read(cls, body: dict[str, Any]) -> "Order":
        stands = body.get("stands", [] if body.get("stand") is None else [body["stand"]])
        if not isinstance(stands, list) or any(type(each) is not int for each in stands):
            raise Malformed
        path, dice, was = map(read_words, (body.get("path"), body.get("dice", []), body.get("was", [])))
        return cls(tuple(dict.fromkeys(stands)), path, dice, was)


def read_words(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or len(value) > limits.ANSWERS:
        raise Malformed
    if not all(isinstance(each, str) and len(each) <= limits.ANSWER_LENGTH for each in value):
        raise Malformed
    return tuple(map(clean, value))


class Walked(NamedTuple):
    step: Step
    trail: list[str]
    """What was chosen on the way, in words."""


def _hand(view: View, stands: tuple[int, ...] = ()) -> Hand:
    return Hand(view.rules, view.state, stands, view.viewer.stands, recent=view.recent_commands)


def _orders(hand: Hand) -> dict[str, tuple[str, Offer]]:
    """Those that apply, by topic, each with its label. What is sealed comes first, as it does in a turn."""
    procedure = procedure_of(hand.rules)
    listed = sorted(procedure.orders(hand).items(), key=lambda item: not procedure.offers[item[1]].holds_secret)
    return {
        order.topic: (order.label if isinstance(order.label, str) else order.label(hand), offer)
        for order, offer in listed
        if order.is_for(hand)
    }


def takes_several(view: View) -> bool:
    """Whether the game has any order for several aircraft at once."""
    return any(offer.order and offer.order.takes_several for offer in procedure_of(view.rules).offers)


def forms_of(view: View) -> list[tuple[str, str, bool]]:
    """The seat's own: each one's topic and title, and whether it is filled in."""
    hand = _hand(view)
    forms = {topic: cast(Form, dialogue.begin(hand, offer)) for topic, (_, offer) in _orders(hand).items()}
    return [
        (topic, form.title, all(pick.chosen for line in form.lines for pick in line.picks))
        for topic, form in forms.items()
    ]


def answer_for(option: Option) -> str:
    return option.key or option.label


def takes_typing(question: Question) -> bool:
    """Where there are options, a typed answer is the referee's way round them."""
    return bool(question.typed) and not question.options


def walk(view: View, order: Order) -> Walked:
    if strangers := [each for each in order.stands if each not in view.viewer.stands]:
        raise Refusal(f"{strangers[0]} is not one of your aircraft.")
    hand, answers = _hand(view, order.stands), list(order.path[1:])
    offered = _orders(hand)
    if order.stands and not order.path:
        return Walked(Question(hand.title, [_listed(hand, topic, *each) for topic, each in offered.items()]), [])
    topic = next(iter(order.path), "")
    if topic not in offered:
        raise Refusal(
            f"{quoted(topic)} is not one of the choices now."
            if hand.stands
            else "You have no such form to fill in now."
        )
    step, trail = dialogue.begin(hand, offered[topic][1]), [offered[topic][0]]
    if isinstance(step, Form) and answers:
        return Walked(_filled(step, answers, order.was), trail)
    for answer in answers:
        if isinstance(step, Command) and answer == dialogue.ALL_THE_SAME:
            # The doubt that he set aside has gone since.
            continue
        if not isinstance(step, Question):
            raise Refusal("The game has moved on, and that is no longer offered.")
        given = _chosen(view, step, answer)
        said = given if isinstance(given, str) else given.label if given.recap is None else given.recap
        trail += [said] if said else []
        step = dialogue.answer(hand, step, given)
    return Walked(dialogue.marked(hand, step) if isinstance(step, Question) else step, trail)


def _listed(hand: Hand, topic: str, label: str, offer: Offer) -> Option:
    try:
        return Option(topic, label, dialogue.begin(hand, offer))
    except Refusal as refusal:
        return Option(topic, label, Step(), why_not=refusal.plain)


def _chosen(view: View, question: Question, answer: str) -> Option | str:
    if option := next((each for each in question.options if answer_for(each) == answer), None):
        return option
    if question.lists_stands:
        _require_still_there(view, answer)
    if not takes_typing(question):
        raise Refusal(f"{quoted(answer)} is not one of the choices now.")
    if not _ONE_WORD.fullmatch(answer):
        raise Refusal("Type one number or word, with no spaces.")
    return answer


def _require_still_there(view: View, answer: str) -> None:
    """It reads only a stand's conditions, which the whole table sees."""
    stand = next((each for each in view.state.roster if str(each.number) == answer), None)
    if stand is None:
        return
    if "lost" in stand.conditions:
        raise Refusal(f"{stand.number} is {'destroyed' if stand.sheet.is_ground else 'lost'}.")
    view.rules.require_in_play(view.state, stand)


def _filled(form: Form, answers: list[str], was: tuple[str, ...]) -> Step:
    """One answer for each pick, in order."""
    picks = [(line, pick) for line in form.lines for pick in line.picks]
    if len(answers) != len(picks):
        raise Refusal(f"{form.title} takes {len(picks)} answers.")
    if was and [pick.chosen for _, pick in picks] not in (list(was), answers):
        raise Refusal(f"{form.title} has been changed by someone else since you opened it. Open it again to see.")
    for (line, pick), answer in zip(picks, answers, strict=True):
        if answer not in pick.choices:
            raise Refusal(f"{line.label}: choose its {pick.name.lower()}.")
    given = iter(answers)
    return form.submit([" ".join(next(given) for _ in line.picks) for line in form.lines])


def require_face(need: Need, word: str) -> None:
    """A count, or a die that the app is to roll, is for the referee to give."""
    if need.weights and word not in need.options:
        raise Refusal("Give the card that was drawn.")
    if need.sides and not word.isdecimal():
        raise Refusal("Give each die as the number that it shows.")


def is_his(need: Need, rivals: Set[int]) -> bool:
    """Whoever asks rolls it all, up to a secret, or a roll that belongs to one of the aircraft of the other phones."""
    return not need.secret_of and rivals.isdisjoint(need.rollers)


Thrown = dict[str, list[Answer]]
"""His dice and choices, by the `part` of the action that they were for."""


def try_out(view: View, command: Command, dice: tuple[str, ...], rivals: Set[int]) -> tuple[Resolution, Thrown]:
    """As far as his own dice and choices take it."""
    words, thrown = deque(dice), Thrown()

    def supply(need: Need) -> Given | None:
        if not (words and is_his(need, rivals)):
            return None
        require_face(need, words[0])
        given = Given(words.popleft())
        thrown.setdefault(need.part, []).append(need.answered(given))
        return given

    resolution = resolve(view.rules, view.state, command, supply)
    if words:
        raise Refusal("That is more dice than you roll for this.")
    return resolution, thrown


def dice_that_stand(view: View, command: Command, thrown: Thrown) -> list[Answer]:
    """In the game as it is now. Those of a gun that has fallen silent must not pass to the next."""
    held = {part: Remembered(answers, lambda _need: None) for part, answers in thrown.items()}
    tried = resolve(view.rules, view.state, command, lambda need: held[need.part](need) if need.part in held else None)
    to_come = dropwhile(lambda part: not tried.need or part != tried.need.part, held)
    return [*tried.answers, *(answer for part in to_come for answer in held[part].unused)]
