"""Walking an action's questions, for a key or a phone. What is open is found by trying the real command."""

from tracker.engine.command import Command, Offer
from tracker.engine.play import Severity
from tracker.engine.questions import Hand, Option, Question, Step, confirmation
from tracker.engine.resolve import Resolution, resolve
from tracker.model.errors import Refusal

ALL_THE_SAME = "!"


def begin(hand: Hand, offer: Offer) -> Step:
    """Its first step, or a refusal if no answer could lead anywhere."""
    assert offer.ask, "the procedure gives each offer its command's `ask`"
    return _ready(hand, offer.ask(hand))


def answer(hand: Hand, question: Question, given: Option | str) -> Step:
    """The next step, given one of its options or what was typed."""
    if isinstance(given, str):
        assert question.typed, "only such a question has a prompt"
        listed = () if question.shorthand else question.options
        if not (found := [option for option in listed if option.key and option.key == given]):
            return _ready(hand, question.typed(given))
        given = found[0]
    if given.why_not:
        raise Refusal(given.why_not)
    return given.then if given.key == ALL_THE_SAME else _ready(hand, given.then)


def marked(hand: Hand, question: Question) -> Question:
    """To be shown: with the reason beside each option that is a dead end."""
    return question.replace(
        options=[each._replace(why_not=each.why_not or why_not(hand, each.then)) for each in question.options]
    )


def _ready(hand: Hand, step: Step) -> Step:
    # The referee's command is left to refuse for itself, and his shorthand can overrule what closes an option.
    is_judged = not hand.is_referee or (isinstance(step, Question) and not step.shorthand)
    if is_judged and (reason := why_not(hand, step)):
        raise Refusal(reason)
    return _with_doubts(hand, step)


def _with_doubts(hand: Hand, step: Step) -> Step:
    if not isinstance(step, Command) or not step.named("actor") or getattr(step, "anyway", False):
        return step
    try:
        doubts = [reason for severity, reason in _tried(hand, step).objections if severity is Severity.DOUBT]
    except Refusal:
        return step
    doubt = f"{doubts[0]} There are {len(doubts) - 1} more doubts." if doubts[2:] else " ".join(doubts)
    return confirmation(doubt, Option(ALL_THE_SAME, "Go on all the same", step, recap=doubt[:-1])) if doubt else step


def why_not(hand: Hand, step: Step) -> str:
    """Why nothing can come of the step, if that is so."""
    if isinstance(step, Command):
        return _why_refused(hand, step)
    if not isinstance(step, Question):
        return ""
    if step.probe:
        return why_not(hand, step.probe)
    reasons = []
    for option in step.options:
        reasons.append(option.why_not or why_not(hand, option.then))
        if not reasons[-1]:
            return ""
    return next(iter(reasons), "")


def _why_refused(hand: Hand, command: Command) -> str:
    try:
        objections = _tried(hand, command).objections
    except Refusal as refusal:
        return str(refusal) if hand.is_referee else refusal.plain
    if hand.owned is None:
        return ""
    actors = command.numbers(hand.state, "actor")
    if not hand.owned >= set(actors) or (command.named() and not actors):
        return "That would command an aircraft that is not yours."
    return next((reason for severity, reason in objections if severity is not Severity.DOUBT), "")


def _tried(hand: Hand, command: Command) -> Resolution:
    return resolve(hand.rules, hand.state, command, lambda _need: None)
