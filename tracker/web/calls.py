"""The calls that a page makes, from their JSON to the JSON of their answers."""

from collections.abc import Callable

from tracker.engine.command import Command
from tracker.engine.questions import Form, Question
from tracker.model.errors import Refusal
from tracker.model.text import sentence_case
from tracker.web import orders
from tracker.web.orders import Malformed, Order
from tracker.web.page_state import line
from tracker.web.room import Room
from tracker.web.seats import Phone
from tracker.web.sheets import Data


def _seated(room: Room, phone_id: str) -> Phone:
    phone = room.seating.phones.get(phone_id)
    if phone is None or not phone.is_seated:
        raise Refusal("This phone has no seat.")
    return phone


def _join(room: Room, phone_id: str, body: Data) -> Data:
    if not isinstance(body.get("seat"), str):
        raise Malformed
    room.seating.ask(phone_id, body["seat"])
    return {}


def _leave(room: Room, phone_id: str, _body: Data) -> Data:
    if phone := room.seating.phones.get(phone_id):
        room.leave(phone)
    return {}


def _walk(room: Room, phone_id: str, body: Data) -> Data:
    """The next question on a path. It changes nothing."""
    phone, order = _seated(room, phone_id), Order.read(body)
    view = room.view_of(phone)
    step, trail = orders.walk(view, order)
    where = {"trail": trail, "turn": view.state.turn}
    if isinstance(step, Form):
        return where | {
            "form": {
                "title": step.title,
                "advice": step.advice,
                "lines": [[each.label, each.detail, each.picks] for each in step.lines],
            }
        }
    if isinstance(step, Question):
        return where | {"question": _question(step)}
    assert isinstance(step, Command), "a player's order leads to one command"
    return where | {"ready": _ready(room, phone, order, step)}


def _question(question: Question) -> Data:
    shown = [text for text, _ in question.examples]
    return {
        "title": question.title,
        "options": [[orders.answer_for(each), each.label, each.detail, each.why_not] for each in question.options],
        "typed": orders.takes_typing(question),
        "suggestion": question.suggestion,
        "examples": question.examples,
        "numeric": bool(shown) and all(text[:1].isdecimal() and text[-1:].isdecimal() for text in shown),
    }


def _ready(room: Room, phone: Phone, order: Order, command: Command) -> Data:
    room.require_dice_allowed(order)
    room.require_room_for(phone, command)
    view = room.view_of(phone)
    tried = orders.try_out(view, command, order.dice)
    need, dice, rest = tried.need, None, ""
    if need and room.game.dice == "app":
        rest = "The app rolls the dice once this is accepted." if need.sides else "The referee settles the rest."
    elif need and orders.is_his(view, command, need):
        at, count = need.place
        label = sentence_case(need.purpose) + (f" ({need.detail})" if need.detail else "")
        dice = {"label": label, "sides": need.sides, "count": count - at + 1}
    elif need:
        rest = f"The referee takes it from here: {need.label}."
    lines = [line(entry._replace(text=entry.secret_text) if entry.secret else entry) for entry in tried.entries]
    return {"lines": lines, "dice": dice, "rest": rest, "secret": command.holds_secret}


def _ask(room: Room, phone_id: str, body: Data) -> Data:
    request = room.ask(_seated(room, phone_id), body.get("id"), body.get("turn"), Order.read(body))
    return {"status": request.status, "reason": request.reason}


def _withdraw(room: Room, phone_id: str, body: Data) -> Data:
    room.withdraw(_seated(room, phone_id), body.get("id"))
    return {}


CALLS: dict[str, Callable[[Room, str, Data], Data]] = {
    "join": _join,
    "leave": _leave,
    "walk": _walk,
    "ask": _ask,
    "withdraw": _withdraw,
}


def answer_call(room: Room, name: str, phone_id: str, body: Data) -> Data:
    """A call that names no game is for the one that is open."""
    if body.get("game", room.seating.game_token) == room.seating.game_token:
        return CALLS[name](room, phone_id, body)
    if name == "ask":
        return {"status": "declined", "reason": "It belongs to another game, not the one that is open."}
    raise Refusal("The laptop has another game open now.")
