"""A scenario's score, folded from its events: each award of points, the totals, and who has won.

Nothing of it is saved, so undo and corrections move it with no more said.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from tracker.model.events import Code, Event
from tracker.model.state import Aircraft
from tracker.model.text import Exact, counted, listing, points_text, spelt_as, two_places
from tracker.rulebook.scenario import Deed
from tracker.rulebook.tables import HITS
from tracker.views.deeds import Deeds, Hit
from tracker.views.timeline import Casualty, Timeline, on_one_side

Totals = dict[str, Exact]


class Award(NamedTuple):
    action: int
    turn: int
    number: int
    """The stand that has the points."""
    player_id: str
    deed: Deed
    subject: int
    """The stand that it happened to."""
    times: Exact
    """The boxes, or the share of a kill."""
    points: Exact


class Account(NamedTuple):
    """The awards for all that has happened to one stand."""

    events: int
    """How many of its events they cover."""
    awards: list[Award]
    uncredited: int


class Score:
    def __init__(self, timeline: Timeline, ended_at: int, earlier: "Score | None" = None) -> None:
        """`ended_at` is the id of the action that ended the game, if one has.

        `earlier` is of the same timeline before it was extended: only stands with new events are folded again.
        """
        self.timeline, self._state, self._book = timeline, timeline.state, timeline.rules.book
        self._is_over, self.ended_at = timeline.rules.is_over(timeline.state), ended_at
        self._secrecy = timeline.rules.secrecy
        goes_on = earlier and not (self._secrecy.is_on and self._is_over)
        self.accounts: dict[int, Account] = dict(earlier.accounts) if earlier and goes_on else {}
        for number, events in timeline.play.items():
            if number not in self.accounts or self.accounts[number].events != len(events):
                self.accounts[number] = self._account(number, events)
        awards = [award for account in self.accounts.values() for award in account.awards]
        self.awards = sorted([*awards, *self._for_survival()], key=attrgetter("action"))
        self.uncredited = sum(account.uncredited for account in self.accounts.values())
        """Boxes that would have scored, had an attacker been named."""
        self.winners, self.settled_at, self._reason = self._settle(self.needs, self._book.victory.otherwise)
        """The sides that have won, the id of the action that settled it, and why."""

    # The awards

    def _account(self, number: int, events: list[Event]) -> Account:
        deeds = Deeds(self.timeline, number)
        awards, hits = list(self._for_hits_and_exit(number, deeds)), deeds.hits
        if self._would_tell_a_secret and not self._state.aircraft[number].sheet.is_ground:
            dated = ((each, self._comes_out_at(number, each.action)) for each in awards)
            awards = [each._replace(action=action) for each, action in dated if action]
            hits = [hit for hit in hits if self._comes_out_at(number, hit.event.action)]
        for loss in (each for each in self.timeline.casualties if each.victim.number == number):
            awards += self._for_loss(loss, deeds.attacks_before.get(loss.action, []))
        return Account(len(events), awards, sum(hit.scoring for hit in hits if self._is_unclaimed(hit)))

    @property
    def _would_tell_a_secret(self) -> bool:
        secrecy = self._secrecy
        return secrecy.is_on and (HITS in secrecy.things or secrecy.reads(self._book.points.values()))

    def _comes_out_at(self, number: int, action: int) -> int:
        """The action that revealed a stand's damage, or 0. Points count from then, so that all have one score."""
        losses = (each.action for each in self.timeline.casualties if each.victim.number == number)
        return next((each for each in losses if each >= action), max(action, self.ended_at) if self._is_over else 0)

    def _award(self, deed: Deed, event: Event, to: int, times: Exact = 1, owner: str | None = None) -> Iterator[Award]:
        if points := self._book.worth(deed, event.guards.split()) * times:
            player_id = self.timeline.owner(to, event.action) if owner is None else owner
            yield Award(event.action, event.turn, to, player_id, deed, event.number or 0, times, points)

    def _is_enemy(self, number: int | None, victim: int) -> bool:
        attacker = self._state.aircraft.get(number or 0)
        return attacker is not None and number != victim and not on_one_side(self._state.aircraft[victim], attacker)

    def _is_unclaimed(self, hit: Hit) -> bool:
        event = hit.event
        is_an_attack = event.by is None and event.cause in ("gunfire", "flak")
        return is_an_attack and self._book.worth("hit", event.guards.split()) > 0

    def _for_hits_and_exit(self, number: int, deeds: Deeds) -> Iterator[Award]:
        for hit in deeds.hits:
            if hit.event.by and self._is_enemy(hit.event.by, number):
                yield from self._award("hit", hit.event, hit.event.by, hit.scoring)
            yield from self._award("hit-taken", hit.event, number, hit.scoring)
        if deeds.exit and {"aborting", "lost"}.isdisjoint(deeds.exit.guards.split()):
            yield from self._award("exit", deeds.exit, number)

    def _for_loss(self, loss: Casualty, attacks: list[Event]) -> Iterator[Award]:
        number = loss.victim.number
        event = Event(Code.LOSS, loss.turn, number, guards=loss.guards, action=loss.action)
        shared = attacks if self._book.victory.kills == "shared" else []
        owners = {each.by: self.timeline.owner(each.by, each.action) for each in shared if each.by}
        owners |= {loss.victor.number: loss.victor.player_id} if loss.victor else {}
        killers = [each for each in owners if self._is_enemy(each, number)]
        for killer in killers:
            yield from self._award("kill", event, killer, Fraction(1, len(killers)), owners[killer])
        yield from self._award("loss", event, number)

    def _for_survival(self) -> Iterator[Award]:
        for each in self._state.roster if self._is_over else ():
            truths = self.timeline.rules.truths(self._state, each)
            if "lost" not in truths and not each.was_left_out:
                end = Event(Code.EXIT, self._state.turn, each.number, guards=" ".join(truths), action=self.ended_at)
                yield from self._award("survival", end, each.number)

    # The totals

    def side_of(self, award: Award) -> str:
        return self._state.aircraft[award.number].side

    @cached_property
    def sides(self) -> Totals:
        """In the order of their first stands."""
        return _totals(self._state.sides, ((self.side_of(each), each.points) for each in self.awards))

    @cached_property
    def by_player_id(self) -> Totals:
        """Best first."""
        flying = [each.player_id for each in self._state.roster if each.player_id]
        totals = _totals(flying, ((each.player_id, each.points) for each in self.awards))
        return dict(sorted(totals.items(), key=lambda item: -item[1]))

    @property
    def players(self) -> Totals:
        return {self._state.players[id_]: points for id_, points in self.by_player_id.items()}

    @cached_property
    def aircraft(self) -> dict[int, Exact]:
        totals: dict[int, Exact] = dict.fromkeys(self._state.aircraft, 0)
        for award in self.awards:
            totals[award.number] += award.points
        return totals

    @cached_property
    def needs(self) -> dict[str, int]:
        return {spelt_as(side, self._state.sides): needed for side, needed in self._book.victory.needs.items()}

    @cached_property
    def board(self) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
        """The sides and the players as they are shown, each with its points. A side's may be "2 of 3"."""
        needed = {side: f" of {points}" for side, points in self.needs.items()}
        return (
            [(side, f"{two_places(points)}{needed.get(side, '')}") for side, points in self.sides.items()],
            [(name, str(two_places(points))) for name, points in self.players.items()],
        )

    def story(self, award: Award) -> str:
        """What earned it, to follow its stand's number."""
        subject = self._state.aircraft[award.subject].title
        boxes = counted(int(award.times), "box", "boxes")
        return {
            "hit": f"crossed {boxes} on {subject}",
            "kill": f"destroyed {subject}" if award.times == 1 else f"had a {award.times} share of {subject}",
            "hit-taken": f"had {boxes} crossed",
            "loss": "was lost",
            "exit": "left the table",
            "survival": "survived",
        }[award.deed]

    # The verdict

    def winners_if(self, needs: dict[str, int], otherwise: str) -> list[str]:
        """Had those been the scenario's terms of victory."""
        return self._settle(needs, otherwise)[0]

    def _settle(self, needs: dict[str, int], otherwise: str) -> tuple[list[str], int, str]:
        if self.timeline.rules.winners(self._state):
            # The game's own verdict, such as the raid's, stands.
            return [], 0, ""
        running: Totals = dict.fromkeys(needs, 0)
        for action, awards in groupby(self.awards if needs else (), lambda each: each.action):
            for award in awards:
                if self.side_of(award) in running:
                    running[self.side_of(award)] += award.points
            if reached := [side for side, points in running.items() if points >= needs[side]]:
                needed = "points" if reached[1:] else counted(needs[reached[0]], "point")
                return reached, action, f", with the {needed} needed"
        if not self._is_over:
            return [], 0, ""
        if otherwise := spelt_as(otherwise, self._state.sides):
            short = [f"{side} did not reach {counted(needed, 'point')}" for side, needed in needs.items()]
            return [otherwise], self.ended_at, f": {listing(short)}" if short else ""
        best = _best(self.sides)
        return best, self.ended_at, _margin(self.sides, best)

    @property
    def winning_players(self) -> list[str]:
        """By id. Only where there are no sides do players win for themselves."""
        return _best(self.by_player_id) if self._is_over and not self.winners and not self.sides else []

    def is_winning(self, aircraft: Aircraft) -> bool:
        return aircraft.side in self.winners or aircraft.player_id in self.winning_players

    @property
    def sides_verdict(self) -> str:
        return _wins(self.winners) + self._reason if self.winners else ""

    @property
    def verdict(self) -> str:
        """Once the game is over, it names the best player too."""
        best = _best(self.players) if self._is_over else []
        if self.winning_players:
            return _wins(best) + _margin(self.players, best)
        if not self.winners or len(best) in (0, len(self.players)):
            return self.sides_verdict
        top = f"Top {'players' if best[1:] else 'player'}: {listing(best)}, with {two_places(self.players[best[0]])}"
        return f"{self.sides_verdict}. {top}"

    def announced_by(self, action: int) -> str:
        """The verdict that the log has after that action, if any."""
        if self._is_over and action == self.ended_at:
            return self.verdict
        return self.sides_verdict if action == self.settled_at else ""


def _totals(names: Iterable[str], points: Iterable[tuple[str, Exact]]) -> Totals:
    totals: Totals = dict.fromkeys(names, 0)
    for name, more in points:
        if name:
            totals[name] = totals.get(name, 0) + more
    return totals


def _best(totals: Totals) -> list[str]:
    most = max(totals.values(), default=0)
    return [name for name, points in totals.items() if points == most]


def _wins(names: list[str]) -> str:
    return f"{listing(names)} {'share the win' if names[1:] else 'wins'}"


def _margin(totals: Totals, best: list[str]) -> str:
    if not best:
        return ""
    others = [points for name, points in totals.items() if name not in best]
    against = f" to {two_places(max(others))}" if others else ""
    return f", with {points_text(totals[best[0]])}{' each' if best[1:] else against}"


def score_line(score: Score | None) -> str:
    """For example "Points: RAF 24, Luftwaffe 15 · Blue 15, Red 9"."""
    if score is None:
        return ""
    return "Points: " + (" · ".join(", ".join(map(" ".join, each)) for each in score.board if each) or "none")
