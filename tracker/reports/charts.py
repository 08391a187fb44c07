"""The figures behind the charts: each aircraft's fate, the damage by turn, and the dice."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from math import ceil
from typing import NamedTuple

from attrs import evolve

from tracker.journal.view import View
from tracker.model.dice import read_dice
from tracker.model.errors import Refusal
from tracker.model.events import Code, Event
from tracker.model.log import Entry, Logged
from tracker.model.state import Aircraft, Crewman
from tracker.reports.log import EVERYTHING, Selection, chosen_aircraft, is_chosen
from tracker.views.card import Card
from tracker.views.deeds import Deeds
from tracker.views.timeline import Casualty, Timeline, net_changes

MOST_COLUMNS = 30
START = 0
"""The turn of what an aircraft brought from an earlier game."""


class Bars(NamedTuple):
    title: str
    bars: dict[str, int]
    fair: float = 0
    """What each bar would be on average with a fair die."""
    tone: str = ""


class Moment(NamedTuple):
    turn: int
    text: str
    symbol: str
    tone: str = ""


class Charts:
    """Of what happened to the selected aircraft. For a player, that is only while they were his."""

    def __init__(self, view: View, timeline: Timeline, log: list[Logged], selection: Selection = EVERYTHING) -> None:
        self._rules, self._timeline, self._log = view.rules, timeline, log
        self._is_chosen = is_chosen(view, selection)
        self._first = next(view.states())[1]
        conditions = view.rules.book.conditions.items()
        self._notable = {name: rule for name, rule in conditions if rule.symbol and name != "removed"}
        self._casualties = {(each.victim.number, each.action): each for each in timeline.casualties}
        self.last_turn = max(view.state.turn, 1)
        self.aircraft = chosen_aircraft(view, selection, ever=True)
        self._hits = {each.number: Deeds(timeline, each.number).hits for each in self.aircraft}
        self.fates = {each.number: list(self._fate(each)) for each in self.aircraft}

    def _fate(self, aircraft: Aircraft) -> Iterator[Moment]:
        """The first damage, and then each engine and each condition that has a symbol."""
        number = aircraft.number
        start = self._first.aircraft.get(number)
        if start and self._is_chosen(number, 0):
            yield from self._brought(start)
        hits, is_damaged, is_lost = (start.hits, bool(self._damage(start)), False) if start else (0, False, False)
        crossed = Counter[int]()
        for hit in self._hits[number]:
            crossed[hit.event.action] += hit.scoring
        for action, run in groupby(self._timeline.play[number], key=lambda event: event.action):
            events = list(run)
            if events[0].code is Code.REENTRY:
                hits, is_damaged, is_lost = 0, False, False
                if self._is_chosen(number, action):
                    yield Moment(events[0].turn, "a fresh aircraft", "›")
                continue
            net, stops_an_engine = net_changes(events), any(each.code is Code.ENGINE_OUT for each in events)
            harm = ""
            if not hits and crossed[action]:
                harm = "first hit"
            elif not (is_damaged or stops_an_engine):
                harm = self._damage(_with_only(aircraft, net))
            hits += crossed[action]
            is_damaged = is_damaged or stops_an_engine or bool(harm)
            is_lost = is_lost + net[Code.BEGUN, "lost"] > 0
            if self._is_chosen(number, action):
                if harm:
                    yield Moment(next(each.turn for each in events if each.amount), harm, "•")
                yield from self._changes(aircraft, events, is_lost)

    def _damage(self, aircraft: Aircraft) -> str:
        return ", ".join(Card(self._rules, self._first, aircraft).damage)

    def _brought(self, aircraft: Aircraft) -> Iterator[Moment]:
        if damage := self._damage(aircraft):
            yield Moment(START, damage, "•")
        for name, rule in self._rules.status.conditions(aircraft, self._first.turn).items():
            if name in aircraft.conditions and rule.wording(name) and not rule.out_of_play:
                yield Moment(START, rule.wording(name), rule.symbol or "•")

    def _changes(self, aircraft: Aircraft, events: list[Event], is_lost: bool) -> Iterator[Moment]:
        """Of one action. A condition is not told beside one of its parts, nor is its end on a wreck."""
        net = net_changes(events)
        changed = {name: rule for name, rule in self._notable.items() if net[Code.BEGUN, name]}
        untold = {"lost", *(rule.part_of for name, rule in changed.items() if net[Code.BEGUN, name] > 0)}
        for event in sorted(events, key=lambda each: (each.code is Code.BEGUN, each.code is Code.ENDED)):
            rule, turn = changed.get(event.name), event.turn
            if event.code is Code.ENGINE_OUT:
                yield Moment(turn, f"engine {event.amount} out", "e")
            elif event.code is Code.ENGINE_RUNNING:
                yield Moment(turn, f"engine {event.amount} running", "›")
            elif event.code is Code.LOSS and (casualty := self._casualties.get((aircraft.number, event.action))):
                yield self._loss(casualty)
            elif event.code is Code.BEGUN and rule and event.name not in untold:
                yield Moment(turn, rule.text or event.name, rule.symbol, "good" if rule.tone == "good" else "")
            elif event.code is Code.ENDED and rule and rule.ended != "" and not is_lost and event.name != "lost":
                yield Moment(turn, rule.ended or f"{rule.text or event.name}: over", "›")

    def _loss(self, loss: Casualty) -> Moment:
        word = "crashed"
        if not loss.is_crash:
            word = "destroyed" if loss.victim.sheet.is_ground else self._rules.book.conditions["lost"].text or "lost"
        if loss.victor:
            word += f" ({'friendly fire from' if loss.is_friendly else 'credited to'} {loss.victor.number})"
        return Moment(loss.turn, word, "✗", "lost")

    def by_turn(self) -> list[Bars]:
        """Those that have anything to show."""
        book, timeline = self._rules.book, self._timeline
        downed = Counter(each.turn for each in timeline.losses if self._is_chosen(each.victim.number, each.action))
        boxes, criticals = Counter[int](), Counter[int]()
        for number in (each.number for each in self.aircraft if not each.sheet.is_ground):
            for hit in self._hits[number]:
                boxes[hit.event.turn] += hit.scoring * self._is_chosen(number, hit.event.action)
            for event in timeline.play[number]:
                if event.code is Code.TABLE and event.name == book.critical_table:
                    criticals[event.turn] += self._is_chosen(number, event.action)
        table, name = book.tables.get(book.critical_table), book.critical_table
        results = f"{(table.purpose or name).capitalize()} rolls" if table else f"Cards drawn from {name}"
        charts = [
            Bars("Aircraft downed, by turn", _binned(downed, self.last_turn), tone="losses"),
            Bars("Boxes crossed", _binned(boxes, self.last_turn)),
            Bars(results, _binned(criticals, self.last_turn)),
        ]
        return [each for each in charts if any(each.bars.values())]

    def dice(self) -> list[Bars]:
        faces: dict[int, Counter[int]] = {}
        for entry in (entry for action in self._log if not action.undone for entry in action.entries):
            for sides, face in zip(_sides(entry), entry.faces, strict=False):
                faces.setdefault(sides, Counter())[face] += 1
        charts = []
        for sides, counts in sorted(faces.items()):
            width, rolled = _bin_width(sides), counts.total()
            mean = sum(face * times for face, times in counts.items()) / rolled
            title = f"d{sides}: {rolled} rolled, average {mean:.1f} (fair: {(sides + 1) / 2:g})"
            charts.append(Bars(title, _binned(counts, sides), rolled * width / sides))
        return charts

    def kills(self) -> list[tuple[str, list[Aircraft]]]:
        """By player where one is named, and otherwise by aircraft."""
        state, victims = self._timeline.state, dict[str, list[Aircraft]]()
        for loss in self._timeline.losses:
            if loss.scorer and self._is_chosen(loss.scorer.number, loss.attack):
                victims.setdefault(state.player_of(loss.scorer) or loss.scorer.title, []).append(loss.victim)
        return sorted(victims.items(), key=lambda item: -len(item[1]))


def _with_only(aircraft: Aircraft, net: Counter[tuple[Code, str]]) -> Aircraft:
    """The aircraft with no damage but those changes to its crew, marks, parts and counters."""
    marks, parts, spent, wounds, panic = (
        {name: amount for (code, name), amount in net.items() if code is wanted and amount > 0}
        for wanted in (Code.MARK, Code.PART, Code.SPENT, Code.CREW, Code.PANIC)
    )
    crew = tuple(Crewman(seat, wounds.get(seat, 0), seat in panic) for seat in aircraft.sheet.crew)
    return evolve(aircraft, hits=0, engines_out=(), crew=crew, marks=marks, part_hits=parts, spent=spent)


def _sides(entry: Entry) -> tuple[int, ...]:
    """Of each die of a roll; none if it has no faces to chart."""
    if not entry.faces:
        return ()
    try:
        dice = read_dice(entry.dice)
    except Refusal:
        return ()
    # A d66 is two d6, except on a table with rows for all of 1-66 and in games of format 1.
    return (66,) if dice.in_order and len(entry.faces) == 1 else dice.sides_of_each


def _bin_width(last: int) -> int:
    return ceil(last / (20 if last > MOST_COLUMNS else MOST_COLUMNS))


def _binned(counts: Counter[int], last: int) -> dict[str, int]:
    """Labelled by where each bin starts."""
    width = _bin_width(last)
    return {str(low): sum(counts[at] for at in range(low, low + width)) for low in range(1, last + 1, width)}
