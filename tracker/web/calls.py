"""What a page can call, and the JSON that it gets back."""

from collections.abc import Callable

from tracker.engine.questions import Form, Question
from tracker.model.errors import Refusal
from tracker.model.text import spans
from tracker.web import orders
from tracker.web.api import LOG_LINES, Data, asked_json, log_line, rolls_json
from tracker.web.orders import Malformed, Order
from tracker.web.requests import CheckedOrder
from tracker.web.room import Room
from tracker.web.seating import Phone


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
    step, trail = walked = orders.walk(view, order)
    where = {"who": spans(order.stands), "trail": trail, "turn": view.state.turn}
    if isinstance(step, Form):
        lines = [[each.label, each.detail, each.picks] for each in step.lines]
        return where | {"form": {"title": step.title, "advice": step.advice, "lines": lines}}
    if isinstance(step, Question):
        return where | {"question": _question(step)}
    return where | {"ready": _ready(room, phone, room.check(phone, order, walked))}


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


def _ready(room: Room, phone: Phone, checked: CheckedOrder) -> Data:
    room.require_dice_allowed(checked.order)
    room.require_room_for(phone, checked.command)
    view, need, asked, rest = room.view_of(phone), checked.tried.need, {"dice": None}, ""
    if need and room.game.dice == "app":
        rest = "The app rolls the dice once this is accepted." if need.ways else "The rest follows once it is accepted."
    elif need and checked.leaves_the_rest:
        asked |= asked_json(need, view, names_it=(need.number,) != checked.order.stands)
    elif need and need.secret_of:
        rest = "Once this is accepted, the damage is dealt in secret."
    elif need:
        rest = f"Once this is accepted, the other player is asked for {need.label}."
    opened = (entry._replace(text=entry.secret_text) if entry.secret else entry for entry in checked.tried.entries)
    lines = [log_line(entry) for entry in view.visible(each._replace(secret="") for each in opened)][-LOG_LINES:]
    declined = (each for each in room.earlier_than(phone, checked) if each.status == "declined" and each.is_unseen)
    warnings = [f"{each.text} was declined." for each in declined]
    if remark := room.out_of_turn(checked):
        warnings.append(f"This is out of turn: {remark}. The referee is told so, and decides.")
    manner = {"secret": checked.command.holds_secret, "trusted": phone.is_trusted and not remark}
    return {"lines": lines, **asked, "rest": rest, **manner, "warnings": warnings}


def _roll(room: Room, phone_id: str, body: Data) -> Data:
    """His answer to a roll that is asked of him or, with no `dice`, that he leaves it to the referee."""
    phone = _seated(room, phone_id)
    room.roll(phone, body.get("id"), orders.read_words(body.get("dice", [])))
    return {"rolls": rolls_json(room, phone, room.rolls.asked)}


def _ask(room: Room, phone_id: str, body: Data) -> Data:
    phone, order = _seated(room, phone_id), Order.read(body)
    request = room.ask(phone, body.get("id"), body.get("turn"), order, is_held=body.get("held") is True)
    return {"status": request.status, "reason": request.reason}


def _withdraw(room: Room, phone_id: str, body: Data) -> Data:
    room.withdraw(_seated(room, phone_id), body.get("id"))
    return {}


def _release(room: Room, phone_id: str, body: Data) -> Data:
    room.release(_seated(room, phone_id), body.get("id"))
    return {}


def _seen(room: Room, phone_id: str, body: Data) -> Data:
    """`news` has the id and the news of each outcome that he has put away."""
    if not isinstance(body.get("news"), dict):
        raise Malformed
    for id_, news in body["news"].items():
        room.note_seen(_seated(room, phone_id), id_, news)
    return {}


CALLS: dict[str, Callable[[Room, str, Data], Data]] = {
    "join": _join,
    "leave": _leave,
    "walk": _walk,
    "ask": _ask,
    "withdraw": _withdraw,
    "release": _release,
    "roll": _roll,
    "seen": _seen,
}


def answer_call(room: Room, name: str, phone_id: str, body: Data) -> Data:
    """A call that names no game is for the one that is open."""
    if body.get("game", room.seating.game_token) == room.seating.game_token:
        return CALLS[name](room, phone_id, body)
    if name == "ask":
        return {"status": "declined", "reason": "It belongs to another game, not the one that is open."}
    raise Refusal("The laptop has another game open now.")
