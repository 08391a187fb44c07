"""How a playtest flies the raid: every unit is in from the start, and the bombers leave by the gap."""

from functools import cached_property

from tracker.engine import turn
from tracker.engine.grammar import Stands
from tracker.engine.play import Play
from tracker.games.hex.pilot import HexPilot
from tracker.games.raid import entries
from tracker.games.raid.actions.exit import RaidExit
from tracker.games.raid.actions.plans import SIDES
from tracker.games.raid.rules import RaidRules
from tracker.model.altitude import HIGHEST, altitude_name, read_altitude
from tracker.model.grouping import grouped
from tracker.model.state import Aircraft
from tracker.model.text import spelt_as
from tracker.playtest.fight import Fight
from tracker.playtest.pilot import Stake, Verdict
from tracker.views.score import Score
from tracker.views.timeline import Timeline


class RaidPilot(HexPilot):
    rules: RaidRules
    has_stakes_in_points = False

    def assemble(self, fight: Fight) -> None:
        scenario = self.rules.scenario

        def bring_in(play: Play) -> None:
            entries.bring_everyone_in(scenario, play, lambda unit: fight.random.choice(scenario.useful_altitudes(unit)))
            if not play.state.turn:
                turn.begin_turn(play)

        fight.arrange(bring_in)

    def leave(self, fight: Fight) -> None:
        by_altitude = grouped(
            (self._exit_altitude(fight, each), each.number) for each in self.rules.flying(fight.state)
        )
        for altitude, stands in by_altitude.items():
            fight.do(RaidExit(Stands(tuple(stands)), is_wide=not altitude, altitude=altitude))

    def _exit_altitude(self, fight: Fight, aircraft: Aircraft) -> str:
        """Nothing for one that does not make the gap."""
        if aircraft.sheet.role != "bomber" or self.is_adrift(fight, aircraft):
            return ""
        lowest = min(read_altitude(self.rules.scenario.settings.lowest_exit), aircraft.ceiling or HIGHEST)
        can_climb = "no-climb" not in self.rules.truths(fight.state, aircraft)
        return altitude_name(lowest if can_climb else min(aircraft.altitude or lowest, lowest))

    @cached_property
    def contenders(self) -> list[str]:
        return list(SIDES)

    @cached_property
    def stakes(self) -> dict[str, Stake]:
        return {SIDES[0]: Stake("the switch bombers-to-win is {}".format, self.rules.scenario.to_win)}

    def verdict(self, fight: Fight, timeline: Timeline) -> Verdict:
        winners = [spelt_as(each, SIDES) for each in self.rules.winners(fight.state)]
        points = Score(timeline, fight.last_action).sides if self.rules.book.points else {}
        through = self.rules.clock(fight.state).through
        return Verdict(winners, points, {SIDES[0]: (through, through)})

    def method(self) -> list[str]:
        return ["Every unit is on the table before the first pass, whatever the plans say.", *super().method()]

    @property
    def leaving_in_words(self) -> str:
        return "each bomber that has an engine and is under control leaves by the gap"

    @property
    def verdict_in_words(self) -> str:
        return f"The US wins if {self.rules.scenario.to_win} get through."


PILOT = RaidPilot
