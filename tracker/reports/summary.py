"""The game as it stands: as JSON for scripts, and as text."""

from typing import Any

from tracker.engine.combat.decks import cards_left
from tracker.engine.squadron import is_debriefed
from tracker.journal.view import View
from tracker.model.state import Aircraft
from tracker.model.text import two_places
from tracker.views.card import Card
from tracker.views.players import players
from tracker.views.score import score_line
from tracker.views.squadron import Career


def state_json(view: View) -> dict[str, Any]:
    rules, state = view.rules, view.state
    return {
        "game": view.game,
        "turn": state.turn,
        "ended": rules.is_over(state),
        "winners": view.winners,
        "points": _points_json(view),
        "owed": rules.owing(state),
        "rulings": rules.switches,
        "decks": {name: {"left": cards_left(rules.book, state, name)} for name in rules.book.decks},
        **view.display.game_json(state),
        "campaign": {
            "name": state.campaign.name,
            "mission": state.campaign.mission,
            "debriefed": is_debriefed(rules, state),
        },
        "airmen": [airman_json(view, each) for each in view.notable_careers if each.man.name],
        "aircraft": [_aircraft_json(view, view.cards[aircraft.number]) for aircraft in state.roster],
    }


def airman_json(view: View, career: Career) -> dict[str, Any]:
    airman, man = career.airman, career.man
    return {
        "name": man.name,
        "state": airman.duty,
        "missions": man.missions,
        "misses": airman.misses,
        "kills": man.kills,
        "ratings": {name: career.ratings.get(name, 0) for name in view.rules.book.ratings},
        "id": man.id,
        "aircraft": career.aircraft.number if career.aircraft and not airman.is_spare else None,
        "seat": man.seat,
        "player": career.player,
        "ace": man.is_ace,
    }


def _points_json(view: View) -> dict[str, dict[str, float]]:
    state, score = view.state, view.score
    sides = score.sides if score else dict.fromkeys(state.sides, 0)
    flying = score.players if score else dict.fromkeys(players(state, state.roster), 0)
    return {
        key: {name: two_places(points) for name, points in totals.items()}
        for key, totals in (("sides", sides), ("players", flying))
    }


def _aircraft_json(view: View, card: Card) -> dict[str, Any]:
    shown: dict[str, Any] = {
        "number": card.number,
        "type": card.type,
        "name": card.name,
        "group": card.group,
        "player": card.player,
        "side": card.side,
        "altitude": card.height or None,
        "marks": card.mark_counts,
        "flags": card.flags,
        "pinned": list(card.pinned),
        "parts": {
            part.name: {"hits": None if part.is_secret else part.crossed, "boxes": part.boxes} for part in card.parts
        },
        "counters": {counter.name: None if counter.is_secret else counter.left for counter in card.counters},
        "cards": [{"deck": deck, "card": name or None} for deck, name in card.aircraft.cards],
        "guns": [gun._asdict() for gun in card.guns],
        "ratings": card.ratings,
        "kills": card.kills,
        "points": two_places(view.score.aircraft[card.number]) if view.score else 0,
        **card.tally,
    }
    if view.rules.needs_sheets:
        shown |= {
            "hits": None if card.hides_hits else card.hits,
            "boxes": card.boxes,
            "speed": None if card.hides_speed else card.speed,
            "engines_out": None if card.hides_engines else list(card.engines_out),
        }
        unseen = {"hits": None, "state": None} if card.hides_crew else {}
        shown["crew"] = [
            {"seat": man.seat, "hits": man.hits, "state": man.state, "ratings": man.ratings, "name": man.name} | unseen
            for man in card.crew
        ]
    return shown | view.display.aircraft_json(view.state, card.aircraft)


def aircraft_line(view: View, aircraft: Aircraft) -> str:
    return f"{aircraft.title}: {', '.join(view.cards[aircraft.number].summary) or 'undamaged'}"


def state_text(view: View) -> str:
    lines = [view.display.title(view.state), score_line(view.score), view.reminder]
    lines += [aircraft_line(view, aircraft) for aircraft in view.rules.line_up(view.state)]
    lines += [f"{each.name}: {each.summary}" for each in view.notable_careers]
    return "\n".join(filter(None, lines))
