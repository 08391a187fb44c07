"""Coming back after being shot down."""

from attrs import evolve

from tracker.engine.command import Command, Offer, Order, Section, under_way
from tracker.engine.grammar import Actors
from tracker.engine.play import Play
from tracker.engine.questions import Hand
from tracker.engine.squadron import identified
from tracker.model.altitude import altitude_name, read_altitude
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, Crewman


def _may_come_back(hand: Hand) -> bool:
    return hand.rules.may_reenter(hand.aircraft)


def _is_invited(hand: Hand) -> bool:
    return any(hand.rules.may_reenter(hand.state.aircraft[number]) for number in hand.stands)


class Reenter(Command):
    usage = "reenter 67"
    summary = "A fresh aircraft and crew on a lost one's stand, for the same player"
    offers = (
        Offer(
            "j",
            "Rejoin the fight in a fresh aircraft",
            hint="rejoin",
            section=Section.FLY,
            when=under_way,
            is_hinted=_is_invited,
            order=Order("reenter", "Come back in a fresh aircraft", _may_come_back),
            words="respawn, come back",
        ),
    )
    handout = "come back in a fresh aircraft"
    actors: Actors

    def run(self, play: Play) -> None:
        def check(aircraft: Aircraft) -> None:
            play.rules.require_aircraft(aircraft)
            if "lost" not in aircraft.conditions:
                raise Refusal(f"{aircraft.number} is not lost, so its stand is not free for a fresh aircraft.")

        units = play.rules.book.roster.values()
        for wreck in self.actors.passing(play, check):
            height = next((each.altitude for each in units if wreck.number in each.stands), "")
            fresh = _fresh(wreck, read_altitude(height) if height else None)
            play.put(fresh)
            # Its crew have still to be debriefed.
            play.update(flown=(*play.state.flown, evolve(identified(play.state, wreck), own=None)))
            play.update(owed=tuple(each for each in play.state.owed if each[0] != wreck.number))
            where = f", at {altitude_name(fresh.altitude)}" if fresh.altitude else ""
            play.say(wreck.number, f"comes back as a fresh {wreck.label}{where}")


def _fresh(wreck: Aircraft, altitude: int | None) -> Aircraft:
    """It keeps the stand's labels, figures, ratings and record, and none of the damage."""
    kept = ("number", "type", "sheet", "name", "group", "player_id", "side", "ratings", "ceiling", "own")
    fresh = Aircraft(**{name: getattr(wreck, name) for name in (*kept, "losses", "earlier_kills", "id")})
    crew = tuple(Crewman(seat) for seat in wreck.sheet.crew)
    return evolve(fresh, crew=crew, altitude=altitude, reentries=wreck.reentries + 1)
