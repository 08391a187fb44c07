"""A playtest's answer as figures and sentences. The terminal, the web page and the JSON only draw these."""

from functools import cached_property
from math import ceil, floor
from typing import Any, NamedTuple

from tracker.model.text import spans
from tracker.playtest.assumptions import passes_text
from tracker.playtest.plan import Playtest
from tracker.playtest.tally import Estimate, Even, Spread

_NEAR_EVEN, _FAR_FROM_EVEN, _MANY_TIES = 0.1, 0.3, 0.05
_KILLERS_TOLD = 5
_SPREADS = {"lost": "lost", "points": "points", "destroyed": "ground lost", "adrift": "adrift"}
_NOTES = {
    "ground lost": "Ground lost: targets and batteries destroyed.",
    "adrift": "Adrift: not lost, but out of control or with no engine at the end.",
}


class Series(NamedTuple):
    """A line of the curve, with an estimate for each number of passes."""

    side: str
    estimates: dict[int, Estimate]
    texts: dict[int, str]


def share(value: float) -> str:
    """Never rounded to none or all unless it is."""
    rounded = round(value * 100)
    return "<1%" if value and not rounded else ">99%" if rounded == 100 and value < 1 else f"{rounded}%"


def _some_passes(counts: list[int]) -> str:
    return f"{spans(counts)} passes" if counts[1:] else passes_text(counts[0])


def _chance_text(chance: Estimate) -> str:
    """The interval is rounded outwards, so that it never claims a certainty."""
    return f"{share(chance.value)} ({floor(chance.low * 100)}-{ceil(chance.high * 100)})"


def _mean_text(mean: Estimate) -> str:
    return f"{mean.value:.2f} ±{mean.high - mean.value:.2f}"


def _spread_text(spread: Spread) -> str:
    return f"{spread.mean.value:.1f} ({spread.low:g}{' to ' if spread.low < 0 else '-'}{spread.high:g})"


class Findings:
    """Of the fights played so far. There has to be at least one."""

    def __init__(self, playtest: Playtest) -> None:
        self._playtest, self._pilot, self._curve = playtest, playtest.pilot, playtest.curve
        self.passes, self.method = list(self._curve), playtest.method
        self.has_winners = bool(self._pilot.contenders)

    @property
    def summary(self) -> str:
        playtest, assumed = self._playtest, self._pilot.assumptions
        fights = f"{playtest.played:,}" + f" of {playtest.runs:,}" * (playtest.played < playtest.runs)
        terms = [
            f"{fights} {'fight' if playtest.runs == 1 else 'fights'}",
            f"like {assumed.like}" if assumed.like else "",
            f"{assumed.attacks} attacks",
            f"range {spans(assumed.ranges)}",
            f"return fire {assumed.return_fire:.3g}",
            f"seed {playtest.seed}",
        ]
        return ", ".join(filter(None, terms))

    # The curve

    @property
    def curve_title(self) -> str:
        return f"{'Chance of winning' if self.has_winners else 'Aircraft lost on average'}, with its 95% interval"

    @cached_property
    def series(self) -> list[Series]:
        found = []
        for side in self._pilot.contenders:
            chances = {passes: tally.chance(side) for passes, tally in self._curve.items()}
            found.append(Series(side, chances, {at: _chance_text(each) for at, each in chances.items()}))
        for side in () if self.has_winners else self._pilot.parties:
            means = {passes: tally.spread("lost", side).mean for passes, tally in self._curve.items()}
            found.append(Series(side, means, {at: _mean_text(each) for at, each in means.items()}))
        return found

    @property
    def curve_columns(self) -> list[tuple[str, dict[int, str]]]:
        """Its figures as a table, with the number that would make each row even."""
        columns = [(each.side, each.texts) for each in self.series]
        if any(tally.shared >= _MANY_TIES for tally in self._curve.values()):
            columns.append(("Ties", {passes: share(tally.shared) for passes, tally in self._curve.items()}))
        if any(evens := [self.even(passes) for passes in self.passes]):
            texts = (f"{each.number} ({share(each.chance)})" if each else "-" for each in evens)
            columns.append((f"{self.staker} even at", dict(zip(self.passes, texts, strict=True))))
        return columns

    @cached_property
    def top(self) -> float:
        """The end of the curve's scale."""
        highest = max(each.high for series in self.series for each in series.estimates.values())
        return 1 if self.has_winners else int(highest) + 1

    @cached_property
    def focus(self) -> int:
        """The number of passes that is told in detail, unless another is chosen."""
        choices = self._near_even or self.passes
        return choices[(len(choices) - 1) // 2]

    @cached_property
    def _near_even(self) -> list[int]:
        """Fights that are mostly ties are not even, but undecided."""
        decided = (passes for passes, tally in self._curve.items() if self.has_winners and tally.shared <= 0.5)
        return [passes for passes in decided if self._unevenness(passes) <= _NEAR_EVEN]

    def in_detail(self, chosen: int | None) -> int:
        return self.focus if chosen is None else chosen

    def _unevenness(self, passes: int) -> float:
        return max(each.estimates[passes].value for each in self.series) - 1 / len(self.series)

    @property
    def reading(self) -> str:
        """What the curve comes to, in a sentence."""
        if not self.has_winners:
            return "This game has no rule for who wins, so there are only its losses."
        if verdict := self._playtest.subject.verdict:
            return f"This game is decided already. {verdict}."
        uneven = [passes for passes in self.passes if self._unevenness(passes) > _NEAR_EVEN]
        if near := self._near_even:
            tied = [passes for passes in self.passes if passes not in (*near, *uneven)]
            ties = f" At {spans(tied)}, most fights are ties." if tied else ""
            return f"It is near even at {_some_passes(near)}.{ties}"
        if not uneven:
            return "Most of the fights were ties: there was too little fighting to settle them."
        leaders = [max(self.series, key=lambda each: each.estimates[passes].value).side for passes in uneven]
        if len(set(leaders)) > 1:
            turn = next(at for at, side in enumerate(leaders) if side != leaders[0])
            between = f"{uneven[turn - 1]} and {passes_text(uneven[turn])}"
            return f"It tips from {leaders[0]} to {leaders[turn]} between {between}."
        return f"It favours {leaders[0]} at {_some_passes(uneven)}."

    # The victory number

    @cached_property
    def staker(self) -> str:
        """The side whose number it is. Where either could be given one, it is the side whose number does more."""

        def shortfall(side: str) -> float:
            evens = (tally.even(side, self._pilot.stakes[side].present) for tally in self._curve.values())
            return sum(abs(each.chance - 0.5) if each else 0.5 for each in evens)

        return min(self._pilot.stakes, key=shortfall, default="")

    def even(self, passes: int) -> Even | None:
        """Only where it would do some good. A scenario that is near even without such a number is offered none."""
        if not self.staker or self._playtest.subject.verdict:
            return None
        stake = self._pilot.stakes[self.staker]
        even = self._curve[passes].even(self.staker, stake.present)
        if even is None or (miss := abs(even.chance - 0.5)) > _FAR_FROM_EVEN:
            return None
        return even if stake.present or self._unevenness(passes) > max(miss, _NEAR_EVEN) else None

    def advice(self, passes: int) -> str:
        at, even = f"At {passes_text(passes)}", self.even(passes)
        if not even:
            is_hopeless = self.staker and not self._playtest.subject.verdict and self._unevenness(passes) > _NEAR_EVEN
            return f"{at} no victory number would even it." if is_hopeless else ""
        stake = self._pilot.stakes[self.staker]
        if even.number == stake.present:
            return f"{at} no victory number is nearer to even than the present {even.number}."
        return (
            f"{at} it is nearest to even if {stake.terms(even.number)}. {self.staker} then wins {share(even.chance)}."
        )

    # Losses and points

    @cached_property
    def spreads(self) -> dict[str, dict[int, Spread]]:
        """By their headings. Those that would always show as nil are left out, but for the aircraft lost."""
        found = {}
        for what, words in _SPREADS.items():
            for side in self._pilot.parties:
                spreads = {passes: tally.spread(what, side) for passes, tally in self._curve.items()}
                if what == "lost" or any(round(each.mean.value, 1) for each in spreads.values()):
                    found[f"{side} {words}"] = spreads
        return found

    @property
    def spread_texts(self) -> dict[str, dict[int, str]]:
        return {name: {at: _spread_text(it) for at, it in each.items()} for name, each in self.spreads.items()}

    @property
    def spread_notes(self) -> list[str]:
        return [
            note for words, note in _NOTES.items() if any(f"{it} {words}" in self.spreads for it in self._pilot.parties)
        ]

    def killing(self, passes: int) -> list[tuple[str, str]]:
        """A heading and its list, for each side that lost any."""
        tally, told = self._curve[passes], []
        for side in self._pilot.parties:
            for what, words in (("victors", "shot down by"), ("causes", "lost to")):
                if killers := list(tally.killers(what, side).items()):
                    first, rest = killers[:_KILLERS_TOLD], sum(part for _, part in killers[_KILLERS_TOLD:])
                    parts = [f"{name} {share(part)}" for name, part in (*first, *[("others", rest)] * bool(rest))]
                    told.append((f"{side} {words}", "; ".join(parts)))
        return told

    # For scripts

    def as_json(self) -> dict[str, Any]:
        playtest, assumed = self._playtest, self._pilot.assumptions
        return {
            "runs": playtest.played,
            "seed": playtest.seed,
            "assumed": {
                "attacks": assumed.attacks,
                "ranges": list(assumed.ranges),
                "return_fire": assumed.return_fire,
                "rate": assumed.rate,
                "method": self.method,
            },
            "curve": [self._point_json(passes) for passes in self.passes],
        }

    def _point_json(self, passes: int) -> dict[str, Any]:
        tally, parties, even = self._curve[passes], self._pilot.parties, self.even(passes)
        chances = {side.lower(): tally.chance(side) for side in self._pilot.contenders}
        kinds = ("lost", "points") if self._pilot.rules.book.points else ("lost",)
        spreads = {what: {side: tally.spread(what, side) for side in parties} for what in kinds}
        return {
            "passes": passes,
            "wins": {side: each.value for side, each in chances.items()},
            "intervals": {side: [each.low, each.high] for side, each in chances.items()},
            "ties": tally.shared,
            "lost": {side: each.mean.value for side, each in spreads["lost"].items()},
            "points": {side: each.mean.value for side, each in spreads.get("points", {}).items()},
            "spread": {what: {side: [it.low, it.high] for side, it in spreads[what].items()} for what in kinds},
            "lost_to": {side: tally.killers("causes", side) for side in parties},
            "even": even and {"side": self.staker.lower(), "needs": even.number, "wins": even.chance},
        }
