"""The raid's clock, plans and figures: in words, in JSON, as forms to print and in a write-up."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tracker.games.hex.display import HexDisplay
from tracker.games.raid.actions import plans
from tracker.games.raid.rules import RaidRules
from tracker.games.raid.scenario import ROUTE, Scenario, posting, progress
from tracker.model.altitude import altitude_name
from tracker.model.grouping import grouped
from tracker.model.standing import Honours
from tracker.model.state import Aircraft, State
from tracker.model.structure import unstructure
from tracker.model.text import in_words, listing, spans
from tracker.views.display import Blank, Narrator, TurningPoint, called, so_many, turns_text, was_or_were


class RaidNarrator(Narrator):
    rules: RaidRules

    def result(self, state: State) -> str:
        needed, winners = so_many(self.rules.scenario.to_win, "bomber"), self.rules.winners(state)
        if winners == ["us"]:
            return f"The US won, getting through the {needed} that it needed."
        return f"The Axis won: the US needed to get {needed} through, and had too few left." if winners else ""

    def winning(self, state: State) -> list[Aircraft]:
        winners = self.rules.winners(state)
        return [each for each in state.roster if ("us" if _is_us(each) else "axis") in winners]

    def account(self, state: State) -> list[str]:
        bombers = [each for each in state.roster if each.sheet.role == "bomber"]
        counts = Counter(_fate(self.rules, state, each) for each in bombers)
        counts += Counter(lost=sum(each.reentries for each in bombers))
        wordings = {
            "through": "got through",
            "lost": "{was} lost",
            "aborted": "aborted",
            "removed": "{was} taken off the table",
            "running": "had still to get there",
        }
        if len(counts) == 1 and len(bombers) > 2:
            return [f"All {in_words(counts.total())} bombers {wordings[next(iter(counts))].format(was='were')}."]
        parts = [
            f"{in_words(counts[fate])} {wording.format(was=was_or_were(counts[fate]))}"
            for fate, wording in wordings.items()
            if counts[fate]
        ]
        told = [f"Of {so_many(counts.total(), 'bomber')}, {listing(parts)}."] if bombers else []
        if aborted := [each for each in bombers if _fate(self.rules, state, each) == "aborted"]:
            told.append(f"{'The aborts were' if aborted[1:] else 'The abort was'} {_named(state, aborted)}.")
        return told

    def deciding_blow(self, state: State, action: int) -> str:
        """Only a bomber's fate decides a raid."""
        begun = (each for each in self.timeline.spells if each.begun.action == action and each.begun.name in _FATES)
        bombers = [state.aircraft[number] for number in dict.fromkeys(each.number for each in begun)]
        fates = grouped((_fate(self.rules, state, each), each) for each in bombers if _is_us(each))
        blows = {"through": "got through"}
        if self.rules.winners(state) != ["us"]:
            blows = {"lost": "went down", "aborted": "aborted", "removed": "left the game"}
        return listing(
            [f"{_named(state, fates[fate])} {blow}" for fate, blow in blows.items() if fate in fates] or [""]
        )

    def turning_points(self, turns: Mapping[int, State]) -> list[TurningPoint]:
        return [*self._fighters_arriving(list(turns.values())), *self._last_spare(turns)]

    def _fighters_arriving(self, turns: Sequence[State]) -> Iterator[TurningPoint]:
        arrivals, timeline = dict[int, int](), self.timeline
        for state in turns:
            for wave in progress(state).waves_in:
                arrivals.setdefault(wave, state.turn)
        # A wave may have had all its fighters taken out of the game.
        entered = {
            each.ended.turn
            for each in timeline.spells
            if each.begun.name == "waiting" and each.ended and not _is_us(timeline.state.aircraft[each.number])
            if not ((gone := timeline.spell(each.number, "removed")) and gone.begun.action <= each.ended.action)
        }
        if not (found := sorted(entered.intersection(arrivals.values()))):
            return
        first, *later = found
        more = f", and more came in {turns_text(later)}" if later else ""
        route = progress(turns[-1]).route
        # The route was chosen before the start, so this is told first.
        yield TurningPoint(0, f"The bombers took route {route}. Fighters found them in turn {first}{more}.")

    def _last_spare(self, turns: Mapping[int, State]) -> Iterator[TurningPoint]:
        """Not while a bomber had a fate that was later taken back."""
        slips = [
            range(each.begun.action, each.ended.action)
            for each in self.timeline.spells
            if each.begun.name in _FATES and each.ended and _is_us(self.timeline.state.aircraft[each.number])
        ]
        spares = [(action, state.turn, self.rules.clock(state).spare) for action, state in turns.items()]
        turn = next((turn for at, turn, spare in spares if spare == 0 and not any(at in each for each in slips)), None)
        if turn and spares[0][2] > 0:
            yield TurningPoint(turn, f"By the end of turn {turn} the US had no bomber to spare.")

    def honours(self, state: State, entrant: str) -> Honours:
        """A bomber counts for whoever was flying it when its run ended."""
        flown = (self.timeline.as_flown_when(number, "through", "exited", "lost") for number in state.aircraft)
        bombers = [each for each in flown if each.player_id == entrant and each.sheet.role == "bomber"]
        through = sum("through" in each.conditions for each in bombers)
        return {"through": (through, len(bombers))} if bombers else {}


_FATES = {"through": "through", "lost": "lost", "aborting": "aborted", "exited": "aborted", "removed": "removed"}
"""By the condition that settles it. The first that holds counts."""


def _fate(rules: RaidRules, state: State, bomber: Aircraft) -> str:
    truths = rules.truths(state, bomber)
    return next((fate for name, fate in _FATES.items() if name in truths), "running")


def _named(state: State, bombers: list[Aircraft]) -> str:
    stands = spans(each.number for each in bombers).split(", ")
    return called(state, bombers[0]) if len(bombers) == 1 else f"nos. {listing(stands)}"


def _is_us(aircraft: Aircraft) -> bool:
    return aircraft.sheet.role == "bomber"


_TO_WRITE_IN = "________"
_SECRET = "Agree it with your side, and let only the referee see it."


class RaidDisplay(HexDisplay):
    rules: RaidRules
    narrator = RaidNarrator

    def headline(self, state: State) -> str:
        clock, winners = self.rules.clock(state), self.rules.winners(state)
        fighters = [each for each in state.aircraft.values() if each.sheet.role == "fighter"]
        axis = f"Axis {sum('lost' in each.conditions for each in fighters if each.side != 'US')} lost"
        fates = Counter(_fate(self.rules, state, each) for each in state.aircraft.values() if _is_us(each))
        out = f"US {fates['lost']} lost" + "".join(f", {fates[it]} {it}" for it in ("aborted", "removed") if fates[it])
        if not (winners or self.rules.is_over(state)):
            return f"{out}, {max(clock.spare, 0)} to spare, {clock.through} through · {axis}"
        outcome = f"{winners[0].upper()} WINS" if winners else "GAME OVER"
        return f"{outcome}: {out}, {clock.through} through · {axis}"

    def reminder(self, state: State) -> str:
        if state.turn:
            return super().reminder(state)
        missing = plans.unplanned(self.rules.scenario, state)
        return f"Still to plan: {listing(missing)}" if missing else "Both plans are in: ready to start"

    def altitude_of(self, state: State, aircraft: Aircraft) -> int | None:
        plan = state.secrets.get(posting(aircraft).unit)
        return int(plan["altitude"]) if plan else aircraft.altitude

    def notes(self, state: State, aircraft: Aircraft) -> list[str]:
        plan = state.secrets.get(posting(aircraft).unit)
        route = state.secrets.get(ROUTE)
        return [f"secret plan: {plans.describe_plan(plan)}" + (f", route {route}" if route else "")] if plan else []

    def figures(self, flown: Sequence[Aircraft] | None = None) -> list[tuple[str, str]]:
        scenario = self.rules.scenario
        settings, half = scenario.settings, scenario.settings.offset_die // 2
        offsets = f"1-{half} is that many hexes right of centre, and over {half} counts again from 1 to the left"
        waves = "; ".join("from turn {}, hex rows {}-{}".format(wave.turn, *wave.rows) for wave in settings.waves)
        order = "The route's number is the group that comes first, and the others follow in rotation"
        arrival = f"Each turn a group that is due enters with {settings.arrives_on}+ on a d{settings.arrival_die}"
        side = f"A d{settings.side_die} for each {'group' if scenario.side_by_group else 'flight'}"
        return [
            ("Bomber entry", f"A d{settings.offset_die} for each group: {offsets}."),
            ("Fighter entry", f"{arrival}. {order}: {waves}."),
            ("Fighter side", f"{side}: 1-{settings.right_up_to} right of the bombers, otherwise left."),
            ("Exit", f"By the marked gap, at {settings.lowest_exit} or higher."),
            *super().figures(flown),
        ]

    def position(self, state: State) -> list[tuple[str, str]]:
        scenario, so_far = self.rules.scenario, progress(state)
        waiting = {posting(each).unit for each in state.roster if "waiting" in each.conditions}

        def plan(key: str) -> str:
            return plans.describe_plan(state.secrets[key]) if key in state.secrets else _TO_WRITE_IN

        listed = [("Route", f"{so_far.route or plan(ROUTE)}.")]
        if due := [wave.turn for at, wave in enumerate(scenario.settings.waves) if at not in so_far.waves_in]:
            listed.append(("Fighter groups still to enter", f"Those that roll from {turns_text(due)}."))
        if units := [unit for unit in scenario.units if unit in waiting]:
            listed.append(("Plans of those waiting", "; ".join(f"{unit}: {plan(unit)}" for unit in units) + "."))
        return listed

    def blanks(self, state: State, flown: Sequence[Aircraft]) -> list[Blank]:
        scenario, units = self.rules.scenario, {posting(each).unit for each in flown}
        sides = ((scenario.bombers, _us_plan), (scenario.flights, _axis_plan))
        return [blank(scenario, state) for side, blank in sides if units.intersection(side) and not state.turn]

    def game_json(self, state: State) -> dict[str, Any]:
        clock = self.rules.clock(state)
        route = progress(state).route or state.secrets.get(ROUTE)
        return {"route": route, "clock": {"through": clock.through, "lost": clock.out, "to_spare": clock.spare}}

    def aircraft_json(self, state: State, aircraft: Aircraft) -> dict[str, Any]:
        return {"entry": unstructure(posting(aircraft).entry)}


def _us_plan(scenario: Scenario, state: State) -> Blank:
    sharing = "No two groups may enter in the same turn." if scenario.one_per_turn else "Groups may share a turn."
    return Blank(
        "The US plan",
        f"{_SECRET} {sharing}",
        ("Group", "Aircraft", "May enter at", f"Turn (1-{scenario.last_entry_turn})", "Altitude"),
        [_row(scenario, state, unit) for unit in scenario.bombers],
        f"Route (1-{scenario.fighter_groups}), which is the number of the fighter group that comes first",
    )


def _axis_plan(scenario: Scenario, state: State) -> Blank:
    turns = listing(wave.turn for wave in scenario.settings.waves)
    timing = f"The groups begin rolling to enter in turns {turns}, and the bombers' secret route decides their order."
    return Blank(
        "The Axis plan",
        f"{_SECRET} Every group needs a flight. {timing}",
        ("Flight", "Aircraft", "May enter at", f"Group (1-{scenario.fighter_groups})", "Altitude"),
        [_row(scenario, state, unit) for unit in scenario.flights],
    )


def _row(scenario: Scenario, state: State, unit: str) -> tuple[str, str, str]:
    members = [each for each in state.roster if posting(each).unit == unit and "removed" not in each.conditions]
    allowed, labels = scenario.entry_altitudes(unit), dict.fromkeys(each.label for each in members)
    aircraft = f"{listing(labels)}: {spans(each.number for each in members)}" if members else "none"
    return unit, aircraft, f"{altitude_name(allowed[0])} to {altitude_name(allowed[-1])}"


DISPLAY = RaidDisplay
