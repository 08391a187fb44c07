"""The JSON that a page gets: its whole state, with each card as a tile or a record sheet.

The state is made from views alone, and has no clock or counter in it, so two games that differ only in another seat's
secret give the same bytes. What everyone sees is made once for each change, and shared.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tracker.engine.needs import Need
from tracker.journal.game import Game
from tracker.journal.view import View, Viewer
from tracker.model.grouping import grouped
from tracker.model.log import Entry, Logged
from tracker.model.text import sentence_case, spans, two_places
from tracker.views.card import Card
from tracker.views.hazard_odds import HazardOdds
from tracker.views.log_lines import condensed, lead_in, outcome_text, with_turns
from tracker.views.score import Score
from tracker.views.squadron import careers_for
from tracker.web import orders
from tracker.web.requests import Request
from tracker.web.rolls import Roll
from tracker.web.room import Room
from tracker.web.seating import Phone
from tracker.web.seats import Seat

Data = dict[str, Any]
LOG_ACTIONS, LOG_LINES, FINISHED_REQUESTS, LATEST_AWARDS, LINES_BEFORE_A_ROLL = 40, 150, 8, 3, 8


def dumps(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()


def log_line(entry: Entry, turn: int = 0) -> Data:
    data: Data = {"turn": turn, "number": entry.number, "depth": entry.depth, "kind": entry.kind}
    data |= {"lead": lead_in(entry), "text": outcome_text(entry), "purpose": entry.purpose, "faces": entry.faces}
    if entry.total is not None and entry.faces != (entry.total,):
        data["total"] = ", ".join([*entry.working[1:], f"= {entry.total}"]).replace(", =", " =")
    return {key: value for key, value in data.items() if value}


def _without_commands(entries: list[Entry], looks: Sequence[Entry]) -> Iterator[Entry]:
    """A correction, and a look at a secret, quote what the referee typed. A player is told only what came of it."""
    for entry in entries:
        if entry in looks:
            yield entry._replace(text=re.sub(r"^'.*' ", "An action ", entry.text))
        elif entry.kind == "correction" and not entry.depth:
            yield entry._replace(text="The referee corrects an earlier action")
        elif entry.kind != "correction" or not entry.text.startswith("#"):
            yield entry


def _action(logged: Logged, looks: Sequence[Entry]) -> Data:
    entries = condensed(_without_commands(logged.entries, looks))
    lines = [log_line(entry, turn) for turn, entry in with_turns(logged._replace(entries=entries))]
    stands = sorted({entry.number for entry in logged.entries if entry.number is not None})
    return {"id": logged.id, "author": logged.author, "stands": stands, "lines": lines[-LOG_LINES:]}


def _log(view: View) -> list[Data]:
    """The latest actions, newest first."""
    log, lines = list[Data](), 0
    for logged in view.latest_first():
        log.append(_action(logged, view.looks.get(logged.id, ())))
        lines += len(logged.entries)
        if len(log) == LOG_ACTIONS or lines >= LOG_LINES:
            break
    return log


def _request(request: Request) -> Data:
    text = request.text or "An earlier request"
    data = {"id": request.id, "text": text, "status": request.status, "reason": request.reason}
    if request.status == "waiting" and any(each.status == "unfinished" for each in request.comes_after):
        data["reason"] = "it follows an order with dice still to come."
    return data | ({"news": request.news} if request.is_unseen else {})


def asked_json(need: Need, view: View, *, names_it: bool = True) -> Data:
    subject = f"{need.number} {need.purpose}" if names_it and need.number else sentence_case(need.purpose)
    label = need.label if need.weights else subject + (f" ({need.detail})" if need.detail else "")
    if need.sides:
        return {"dice": {"label": label, "sides": need.sides, "count": need.still_to_throw}}
    titles = {str(each.number): each.title for each in view.state.roster}
    card = {"isCard": True} if need.weights else {}
    if need.weights:
        titles = {name: card.text for name, card in view.rules.book.decks[need.table].cards.items()}
    options = [] if need.numbers else [[each, titles.get(each) or sentence_case(each)] for each in need.options]
    return {"choice": {"label": label, "options": options, "several": need.several, "wanted": need.wanted} | card}


def rolls_json(room: Room, phone: Phone, asked: list[Roll]) -> list[Data]:
    def told(roll: Roll) -> Data:
        view, asker = room.view_of(phone), room.seating.author_of(roll.action.request)
        lines = [log_line(entry) for entry in roll.action.entries_for(view.viewer)[-LINES_BEFORE_A_ROLL:]]
        name = asker.name if asker else "" if roll.action.command.once_a_turn else "the referee"
        need = roll.action.need_for(view.viewer) or roll.need
        return {"id": roll.id, "askedBy": name, "lines": lines, **asked_json(need, view)}

    return [told(roll) for roll in asked if phone in roll.phones]


class PageState:
    def __init__(self, game: Game, odds: HazardOdds, room: Room | None) -> None:
        self.game, self.room, self.notice = game, room, ""
        # The laptop may be showing the secrets.
        self._odds = odds.for_another_viewer() if game.rules.secrecy.is_on else odds
        self._seat_odds: dict[Seat, HazardOdds] = {}
        self._parts: dict[str | Seat, bytes] = {}
        self._stamp: object = None
        self._asked: list[Roll] = []

    def refresh(self) -> None:
        """Forget what has gone out of date."""
        view, game = self.game.view(), self.game
        self._odds.refresh(view.rules, view.state)
        self._asked = self.room.rolls.asked if self.room else []
        chances = [self._odds.of(each) for each in view.state.aircraft.values()]
        for phone in self.room.seating.seated if self.room and view.hides_damage else ():
            odds = self._seat_odds.setdefault(phone.seat, self._odds.for_another_viewer())
            state = game.view(Viewer(frozenset(phone.seat.stands))).state
            odds.refresh(view.rules, state)
            chances += map(odds.of, state.aircraft.values())
        stamp = (game.changes, game.dice, chances, self.notice, next(view.latest_first(), None))
        if stamp != self._stamp:
            self._stamp, self._parts = stamp, {}

    def _part(self, name: str | Seat, make: Callable[[], object]) -> bytes:
        if name not in self._parts:
            self._parts[name] = dumps(make())
        return self._parts[name]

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
            seats = ([key, seat.name, spans(seat.stands)] for key, seat in room.seating.seats.items())
            parts.append(self._part("seats", lambda: {"seats": list(seats)}))
            taken = sorted({each.seat.key for each in room.seating.seated if each.seat.stands})
            parts.append(dumps({"taken": taken, "turnedAway": room.seating.why_turned_away(phone_id)}))
        return b"[%s]" % b",".join(parts)

    def _table(self) -> Data:
        view = self.game.view()
        rules, state = view.rules, view.state
        return {
            "title": rules.book.title,
            "turn": state.turn,
            "turns": rules.book.victory.turns,
            "score": view.score and view.score.board,
            "headline": view.display.headline(state),
            "reminder": view.reminder,
            "verdict": view.verdict,
            "outlook": self._odds.of_the_game(view.rules, view.state),
            "notice": self.notice,
            "table": _tiles(view, self._odds),
            "log": _log(view),
        }

    def _seat(self, seat: Seat, view: View) -> Data:
        his = [view.cards[each.number] for each in view.state.roster if each.number in view.viewer.stands]
        odds = self._seat_odds.get(seat, self._odds) if view.hides_damage else self._odds
        drawn = [_sheet(card, odds.of(card.aircraft), view.score) for card in his]
        offered = {"forms": orders.forms_of(view), "together": orders.takes_several(view)}
        own = careers_for(view.notable_careers, view.state, [card.aircraft for card in his])
        careers = [[each.name, each.summary, each.record] for each in own]
        # With secret damage, his own log and tiles take the place of everyone's.
        seen = {"table": _tiles(view, odds), "log": _log(view)} if view.hides_damage else {}
        return {"sheets": drawn, "careers": careers, **offered, "emptySeat": seat.why_empty(view.state), **seen}

    def _own(self, room: Room, phone: Phone) -> Data:
        requests = room.requests_of(phone)
        old = [each for each in requests if not (each.is_open or each.is_unseen)][:-FINISHED_REQUESTS]
        return {
            "me": {"name": phone.name, "number": phone.number, "trusted": phone.is_trusted},
            "requests": [_request(each) for each in requests if each not in old],
            "rolls": rolls_json(room, phone, self._asked),
        }


# Cards


def _words(name: str) -> str:
    return sentence_case(name.replace("-", " "))


def _heading(card: Card) -> Data:
    return {
        "number": card.number,
        "label": card.label,
        "name": card.name,
        "height": card.height,
        "hits": None if card.hides_hits else card.hits,
        "boxes": card.boxes,
        "lost": card.is_lost,
        "out": not card.is_active,
        "tone": card.tone,
        "go": card.has_the_go,
        "wins": card.wins,
    }


def _tiles(view: View, odds: HazardOdds) -> list[tuple[str, list[Data]]]:
    tiles = ((card.group or card.side, _tile(card, odds.of(card.aircraft))) for card in view.cards.values())
    return list(grouped(tiles).items())


def _tile(card: Card, odds: str) -> Data:
    # Hazards come first, because they are what is read at a glance.
    hazards = [card.troubles[name].text for name in card.hazards if name in card.troubles]
    said, trouble = (
        sentence_case(", ".join(filter(None, dict.fromkeys([*hazards, odds, *each]))))
        for each in ([*card.restrictions, card.cards_text * card.hides_hits], card.harm)
    )
    fate = sentence_case(card.fate) or ("" if card.is_active else said)
    return _heading(card) | {"said": said, "trouble": trouble, "fate": fate, "score": card.tally.get("score")}


def _sheet(card: Card, odds: str, score: Score | None) -> Data:
    troubles = [
        [sentence_case(trouble.with_advice), trouble.tone, odds if [name] == card.hazards[-1:] else ""]
        for name, trouble in card.troubles.items()
    ]
    troubles += [[sentence_case(text), "note", ""] for text in card.notes]
    tracks = [*(mark for mark in card.marks if mark.crossed), *card.parts, *card.counters]
    # A game that words its own equipment has its guns there.
    guns, silent = ([], {}) if card.equipment else (card.guns, card.silent_guns)
    facts = [
        *card.equipment,
        ("Cards", card.cards_text),
        ("Ratings", card.ratings_text),
        ("Shot down", card.kills_text),
    ]
    if score and (awards := [each for each in score.awards if each.number == card.number]):
        latest = (f"{two_places(each.points):+} {score.story(each)}" for each in awards[-LATEST_AWARDS:])
        facts += [("Points", str(two_places(score.aircraft[card.number]))), ("Lately", "; ".join(latest))]
    return _heading(card) | {
        "group": card.group,
        "orders": card.takes_orders,
        "speed": [card.speed, card.full_speed],
        "moves": sentence_case(card.moves),
        "engines": [engine not in card.engines_out for engine in card.engines],
        "crew": [[_words(man.seat), man.hits, man.boxes, man.state, man.name] for man in card.crew],
        "guns": [[_words(gun.name), gun.dice] for gun in guns if gun.can_fire],
        "silent": [[", ".join(map(_words, names)), why] for why, names in silent.items()],
        "troubles": troubles + [[text, "warn", ""] for text in card.pinned],
        "tracks": [[sentence_case(track.label), track.crossed, track.boxes] for track in tracks],
        "tally": card.tally,
        "facts": [(label, text) for label, text in facts if text],
    }
