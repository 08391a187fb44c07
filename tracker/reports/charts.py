"""The figures behind the charts: each aircraft's fate, the damage by turn, and the dice."""

from collections import Counter
from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from tracker.journal.view import View
from tracker.model.dice import read_dice
from tracker.model.errors import Refusal
from tracker.model.log import Entry, Logged
from tracker.model.state import Aircraft, Loss, State
from tracker.views.card import Card
from tracker.views.log_lines import with_turns
from tracker.views.players import on_one_side, players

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


class Story:
    def __init__(self, view: View, aircraft: list[Aircraft], log: list[Logged]) -> None:
        self._view, self._rules, self._numbers = view, view.rules, {each.number for each in aircraft}
        self._entries = [pair for action in log if not action.undone for pair in with_turns(action)]
        self._boxes: Counter[int] = Counter()
        conditions = view.rules.book.conditions.items()
        self._notable = {name: rule for name, rule in conditions if rule.symbol and name != "removed"}
        self.last_turn = max(view.state.turn, 1)
        self.fates: dict[int, list[Moment]] = {each.number: [] for each in aircraft}
        self._follow()

    def _follow(self) -> None:
        last: dict[int, tuple[Aircraft, frozenset[str]]] = {}
        for changed, state in self._view.states():
            for number in self._numbers.intersection(changed):
                now = state.aircraft[number]
                truths = self._rules.truths(state, now).union(now.conditions)
                if number in last:
                    was, were = last[number]
                    if not now.sheet.is_ground:
                        self._boxes[state.turn] += now.hits - was.hits
                    self.fates[number] += self._harm(state, was, now)
                    self.fates[number] += self._changes(state, now, were, truths)
                else:
                    self.fates[number] += self._brought(state, now, truths)
                last[number] = (now, truths)

    def _brought(self, state: State, aircraft: Aircraft, truths: frozenset[str]) -> Iterator[Moment]:
        if damage := Card(self._rules, state, aircraft).damage:
            yield Moment(START, ", ".join(damage), "•")
        for name, rule in self._rules.book.conditions.items():
            if name in aircraft.conditions and name in truths and rule.wording(name) and not rule.out_of_play:
                yield Moment(START, rule.wording(name), rule.symbol or "•")

    def _harm(self, state: State, was: Aircraft, now: Aircraft) -> Iterator[Moment]:
        stopped = [each for each in now.engines_out if each not in was.engines_out]
        if now.hits and not was.hits:
            yield Moment(state.turn, "first hit", "•")
        elif (
            not stopped
            and not Card(self._rules, state, was).damage
            and (damage := Card(self._rules, state, now).damage)
        ):
            yield Moment(state.turn, ", ".join(damage), "•")
        for engine in stopped:
            yield Moment(state.turn, f"engine {engine} out", "e")
        for engine in was.engines_out:
            if engine not in now.engines_out:
                yield Moment(state.turn, f"engine {engine} running", "›")
        for loss in now.losses[len(was.losses) :]:
            if "lost" not in now.conditions:
                yield self._downed("crashed", loss)

    def _changes(self, state: State, now: Aircraft, were: frozenset[str], truths: frozenset[str]) -> Iterator[Moment]:
        """Of its conditions. Those that end because it is lost need no telling."""
        for name, rule in self._notable.items():
            if name in were - truths and "lost" not in truths and rule.ended != "":
                yield Moment(state.turn, rule.ended or f"{rule.text or name}: over", "›")
        begun = {name: rule for name, rule in self._notable.items() if name in truths - were}
        parts = {rule.part_of for rule in begun.values()}
        for name, rule in begun.items():
            if name == "lost" and now.losses:
                yield self._downed("destroyed" if now.sheet.is_ground else rule.text or name, now.losses[-1])
            elif name not in parts:
                yield Moment(state.turn, rule.text or name, rule.symbol, "good" if rule.tone == "good" else "")

    def by_turn(self) -> list[Bars]:
        """Those that have anything to show."""
        book, state = self._rules.book, self._view.state
        purpose = book.tables[book.critical_table].purpose or book.critical_table
        own = [(turn, entry) for turn, entry in self._entries if entry.number in self._numbers]
        downed = Counter(loss.turn for loss in state.losses if loss.victim in self._numbers)
        criticals = Counter(turn for turn, entry in own if entry.purpose == purpose)
        charts = [
            Bars("Aircraft downed, by turn", _binned(downed, self.last_turn), tone="losses"),
            Bars("Boxes crossed", _binned(self._boxes, self.last_turn)),
            Bars(f"{purpose.capitalize()} rolls", _binned(criticals, self.last_turn)),
        ]
        return [each for each in charts if any(each.bars.values())]

    def dice(self) -> list[Bars]:
        faces: dict[int, Counter[int]] = {}
        for _, entry in self._entries:
            if sides := _sides(entry):
                faces.setdefault(sides, Counter()).update(entry.faces)
        charts = []
        for sides, counts in sorted(faces.items()):
            width, rolled = _bin_width(sides), counts.total()
            mean = sum(face * times for face, times in counts.items()) / rolled
            title = f"d{sides}: {rolled} rolled, average {mean:.1f} (fair: {(sides + 1) / 2:g})"
            charts.append(Bars(title, _binned(counts, sides), rolled * width / sides))
        return charts

    def kills(self) -> list[tuple[str, list[Aircraft]]]:
        """By player where one is named, and otherwise by aircraft."""
        state, victims = self._view.state, dict[str, list[Aircraft]]()
        names = {each.number: name for name, flown in players(state, state.roster).items() for each in flown}
        for loss in state.losses:
            if loss.by is not None and loss.by in self._numbers and not self._is_friendly(loss):
                name = names.get(loss.by, state.aircraft[loss.by].title)
                victims.setdefault(name, []).append(state.aircraft[loss.victim])
        return sorted(victims.items(), key=lambda item: -len(item[1]))

    def _is_friendly(self, loss: Loss) -> bool:
        aircraft = self._view.state.aircraft
        return loss.by is not None and on_one_side(aircraft[loss.victim], aircraft.get(loss.by))

    def _downed(self, word: str, loss: Loss) -> Moment:
        credit = "friendly fire from" if self._is_friendly(loss) else "credited to"
        return Moment(loss.turn, word if loss.by is None else f"{word} ({credit} {loss.by})", "✗", "lost")


def _sides(entry: Entry) -> int:
    """Of each die of a roll; 0 if it has no faces to chart."""
    if not entry.faces:
        return 0
    try:
        dice = read_dice(entry.dice)
    except Refusal:
        return 0
    # A d66 is two d6, except on a table with rows for all of 1-66 and in games of format 1.
    return 66 if dice.in_order and len(entry.faces) == 1 else dice.sides


def _bin_width(last: int) -> int:
    return ceil(last / (20 if last > MOST_COLUMNS else MOST_COLUMNS))


def _binned(counts: Counter[int], last: int) -> dict[str, int]:
    """Labelled by where each bin starts."""
    width = _bin_width(last)
    return {str(low): max(sum(counts[at] for at in range(low, low + width)), 0) for low in range(1, last + 1, width)}
