"""The whole state of a page, as bytes. It is made from views alone, and has no clock or counter in it, so two games
that differ only in another seat's secret give the same bytes.

What everyone sees is made once for each change, and shared.
"""

import json
from collections.abc import Callable

from tracker.journal.game import Game
from tracker.journal.view import View
from tracker.model.log import Entry, Logged
from tracker.model.text import spans
from tracker.reports.summary import state_json
from tracker.views.hazard_odds import HazardOdds
from tracker.views.log_lines import condensed, outcome_text, with_turns
from tracker.web import orders, sheets
from tracker.web.room import Request, Room
from tracker.web.seats import Phone, Seat
from tracker.web.sheets import Data

LOG_ACTIONS, LOG_LINES, FINISHED_REQUESTS = 40, 150, 8


def dumps(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()


def line(entry: Entry, turn: int = 0) -> Data:
    data: Data = {"turn": turn, "number": entry.number, "depth": entry.depth, "kind": entry.kind}
    data |= {"text": outcome_text(entry), "purpose": entry.purpose, "faces": entry.faces}
    if entry.total is not None and entry.faces != (entry.total,):
        data["total"] = ", ".join([*entry.working[1:], f"= {entry.total}"]).replace(", =", " =")
    return {key: value for key, value in data.items() if value}


def _action(logged: Logged) -> Data:
    lines = [line(entry, turn) for turn, entry in with_turns(logged._replace(entries=condensed(logged.entries)))]
    stands = sorted({entry.number for entry in logged.entries if entry.number is not None})
    return {"id": logged.id, "author": logged.author, "stands": stands, "lines": lines[-LOG_LINES:]}


def _log(view: View) -> list[Data]:
    """The latest actions, newest first."""
    log, lines = list[Data](), 0
    for logged in view.latest_first():
        log.append(_action(logged))
        lines += len(logged.entries)
        if len(log) == LOG_ACTIONS or lines >= LOG_LINES:
            break
    return log


def _request(request: Request) -> Data:
    text = request.text or "An earlier request"
    return {"id": request.id, "text": text, "status": request.status, "reason": request.reason}


def _seats(room: Room) -> Data:
    return {"seats": [[key, seat.name, spans(seat.stands)] for key, seat in room.seating.seats.items()]}


class PageState:
    def __init__(self, game: Game, odds: HazardOdds, room: Room | None) -> None:
        self.game, self.room, self._odds, self.notice = game, room, odds, ""
        self._parts: dict[str | Seat, bytes] = {}
        self._stamp: object = None

    def refresh(self) -> None:
        """Forget what has gone out of date."""
        view, game = self.game.view(), self.game
        self._odds.refresh(view.rules, view.state)
        chances = [self._odds.of(each) for each in view.state.aircraft.values()]
        stamp = (game.changes, game.dice, chances, self.notice, next(view.latest_first(), None))
        if stamp != self._stamp:
            self._stamp, self._parts = stamp, {}

    def _part(self, name: str | Seat, make: Callable[[], object]) -> bytes:
        if name not in self._parts:
            self._parts[name] = dumps(make())
        return self._parts[name]

    def state_json(self) -> bytes:
        """The game, byte for byte as `show --json` prints it."""
        if "json" not in self._parts:
            self._parts["json"] = json.dumps(state_json(self.game.view())).encode() + b"\n"
        return self._parts["json"]

    def page(self, phone_id: str) -> bytes:
        """A phone's state, as a list of parts that the page merges."""
        parts, room = [self._part("table", self._table)], self.room
        phone = room.seating.phones.get(phone_id) if room else None
        if room and phone and phone.is_seated:
            parts.append(self._part(phone.seat, lambda: self._seat(phone.seat, room.view_of(phone))))
            parts.append(dumps(self._own(room, phone)))
        elif room and phone:
            parts.append(dumps({"asking": {"name": phone.name, "number": phone.number}}))
        if room and not (phone and phone.seat.stands):
            parts.append(self._part("seats", lambda: _seats(room)))
            taken = sorted({each.seat.key for each in room.seating.seated if each.seat.stands})
            parts.append(dumps({"taken": taken, "turnedAway": room.seating.turned_away.get(phone_id, "")}))
        return b"[%s]" % b",".join(parts)

    def _table(self) -> Data:
        view = self.game.view()
        rules, state = view.rules, view.state
        groups: dict[str, list[Data]] = {}
        for card in view.cards.values():
            groups.setdefault(card.group or card.side, []).append(sheets.tile(card, self._odds.of(card.aircraft)))
        return {
            "title": rules.book.title,
            "turn": state.turn,
            "headline": view.display.headline(state),
            "reminder": view.display.reminder(state),
            "verdict": rules.verdict(state),
            "outlook": self._odds.of_the_game(view.rules, view.state),
            "notice": self.notice,
            "table": list(groups.items()),
            "log": _log(view),
        }

    def _seat(self, seat: Seat, view: View) -> Data:
        his = [view.cards[each.number] for each in view.state.roster if each.number in view.viewer.stands]
        drawn = [sheets.sheet(card, self._odds.of(card.aircraft)) for card in his]
        return {"sheets": drawn, "forms": orders.forms_of(view), "emptySeat": seat.why_empty(view.state)}

    def _own(self, room: Room, phone: Phone) -> Data:
        requests = room.requests_of(phone)
        old = [each for each in requests if not each.is_open][:-FINISHED_REQUESTS]
        return {
            "me": {"name": phone.name, "number": phone.number, "trusted": phone.is_trusted},
            "requests": [_request(each) for each in requests if each not in old],
        }
