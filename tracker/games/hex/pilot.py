"""How a playtest flies a hex game. It only chooses who does what to whom: the commands do the rest."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from tracker.engine.actions.turns import End, Next
from tracker.engine.grammar import Stands
from tracker.games.hex.actions.bomb import Bomb, why_not_bombing
from tracker.games.hex.actions.exit import Exit
from tracker.games.hex.actions.flak import Flak
from tracker.games.hex.actions.shoot import Shoot
from tracker.games.hex.combatants import attacking_guns, is_in_the_fight
from tracker.games.hex.gunfire import why_out_of_range
from tracker.games.hex.shooting_rate import measure_shooting
from tracker.model.errors import Refusal
from tracker.model.grouping import grouped
from tracker.model.state import Aircraft
from tracker.model.text import spans
from tracker.playtest.assumptions import CONCENTRATED, SCATTERED, Assumptions
from tracker.playtest.fight import Fight
from tracker.playtest.pilot import Pilot
from tracker.rulebook.attacks import FLAK
from tracker.rulebook.schema import can_lose_the_aircraft

if TYPE_CHECKING:
    from tracker.journal.view import View

T = TypeVar("T")
MOST_TURNS_TO_BURN = 20
_HELPLESS = frozenset({"out-of-control", "gliding"})
_AIMING = {
    SCATTERED: "Attacks are scattered: each is on an enemy at random.",
    CONCENTRATED: "Attacks are concentrated: each group stays on one enemy, the most damaged that no other has.",
}


class HexPilot(Pilot):
    # Who has what to do

    @cached_property
    def _stands(self) -> list[Aircraft]:
        return [each for each in self.position.state.roster if self.party_of(each)]

    @cached_property
    def _attackers(self) -> dict[int, list[str]]:
        return {each.number: guns for each in self._stands if (guns := attacking_guns(self.rules, each))}

    @cached_property
    def _batteries(self) -> list[int]:
        rated = (each for each in self._stands if each.sheet.role == "battery" and each.rating(FLAK) > 0)
        return [each.number for each in rated] if self.rules.attack_named(FLAK) else []

    @cached_property
    def _defences(self) -> dict[int, list[tuple[int, str]]]:
        """For each aircraft, the guns of its group that can answer an attack."""
        formations = grouped(((self.party_of(each), each.group or each.number), each) for each in self._stands)
        defences: dict[int, list[tuple[int, str]]] = {}
        for members in formations.values():
            guns = [
                (each.number, name)
                for each in members
                for name, gun in self.rules.guns_of(each).items()
                if self.rules.dice_text(gun) and name not in self._attackers.get(each.number, ())
            ]
            defences |= dict.fromkeys((each.number for each in members), guns)
        return defences

    def _enemies(self, party: str, *roles: str) -> list[int]:
        return [each.number for each in self._stands if self.party_of(each) != party and each.sheet.role in roles]

    @cached_property
    def _quarry(self) -> dict[str, list[int]]:
        return {party: self._enemies(party, "bomber", "fighter") for party in self.parties}

    @cached_property
    def _objectives(self) -> dict[str, list[list[int]]]:
        """The targets, and then the batteries for when those are gone."""
        return {party: [self._enemies(party, role) for role in ("target", "battery")] for party in self.parties}

    @cached_property
    def _bombers(self) -> list[int]:
        """Those that have something to bomb."""
        bombers = (each for each in self._stands if each.sheet.role == "bomber")
        return [each.number for each in bombers if any(self._objectives[self.party_of(each)])]

    @cached_property
    def _reinforcements(self) -> list[int]:
        return [each.number for each in self._stands if self.rules.book.turn_of_entry(each)]

    def require_a_fight(self) -> None:
        state = self.position.state
        if not state.aircraft:
            raise Refusal("There are no aircraft to playtest. Give the scenario a roster, or add some to a game.")
        if len(self.parties) < 2:
            raise Refusal("A playtest needs two sides, or with no sides two players. In a game, R gives them.")
        attackers = (self.party_of(state.aircraft[each]) for each in (*self._attackers, *self._batteries))
        if not (any(self._quarry[each] for each in attackers) or (self._bombers and self.rules.book.bombing_table)):
            remedy = "" if self.rules.book.attacks else " This game is older than guns: playtest a new one instead."
            raise Refusal(
                f"Nothing here would attack: no fighter's gun has dice, and there is no flak or bombing.{remedy}"
            )

    @cached_property
    def _reaches(self) -> set[bool]:
        """Whether each attacker's gun reaches each of the ranges."""
        rules, aircraft = self.rules, self.position.state.aircraft
        guns = {rules.guns_of(aircraft[number])[name] for number, names in self._attackers.items() for name in names}
        return {not why_out_of_range(rules, gun, distance) for gun in guns for distance in set(self.assumptions.ranges)}

    def require_in_range(self) -> None:
        if self._reaches == {False} and any(self.assumptions.passes):
            raise Refusal(f"No fighter's gun reaches a range of {spans(self.assumptions.ranges)}. Give a shorter one.")

    # A pass

    def make_pass(self, fight: Fight) -> None:
        random, rate = fight.random, self.assumptions.rate
        for number in random.sample(list(self._attackers), len(self._attackers)):
            if is_in_the_fight(self.rules, fight.state, fight.state.aircraft[number]) and random.random() < rate:
                self._attack(fight, number)
        firing = [each for each in self._batteries if random.random() < rate and self._can_fire_flak(fight, each)]
        for target, batteries in grouped((self._target_for(fight, each), each) for each in firing).items():
            if target and self.rules.is_active(fight.state, fight.state.aircraft[target]):
                fight.do(Flak(Stands.of(target), by=Stands(tuple(random.sample(batteries, len(batteries))))))

    def _can_fire_flak(self, fight: Fight, number: int) -> bool:
        return not self.rules.why_not_attacking(fight.state, fight.state.aircraft[number])

    def _attack(self, fight: Fight, number: int) -> None:
        random, distance = fight.random, fight.random.choice(self.assumptions.ranges)
        guns = tuple(name for name in self._attackers[number] if self._bears(fight, number, name, distance))
        if not (guns and (target := self._target_for(fight, number))):
            return
        fight.range = distance
        fight.do(Shoot(Stands((number,)), target, guns, ranges=(distance,)))
        answers = int(self.assumptions.return_fire + random.random())
        for gunner, name in self._in_any_order(fight, self._defences[target]) if answers else ():
            if not self.rules.is_active(fight.state, fight.state.aircraft[number]):
                break
            if is_in_the_fight(self.rules, fight.state, fight.state.aircraft[gunner]) and self._bears(
                fight, gunner, name, distance
            ):
                fight.do(Shoot(Stands((gunner,)), number, (name,), ranges=(distance,)))
                if not (answers := answers - 1):
                    break
        fight.range = 0

    def _bears(self, fight: Fight, number: int, name: str, distance: int) -> bool:
        rules, aircraft = self.rules, fight.state.aircraft[number]
        if rules.why_silent(fight.state, aircraft, name):
            return False
        return not why_out_of_range(rules, rules.guns_of(aircraft)[name], distance)

    def _target_for(self, fight: Fight, number: int) -> int | None:
        state, attacker = fight.state, fight.state.aircraft[number]
        enemies = (state.aircraft[each] for each in self._in_any_order(fight, self._quarry[self.party_of(attacker)]))
        enemies = (each for each in enemies if is_in_the_fight(self.rules, state, each))
        is_shared = self.assumptions.attacks == CONCENTRATED
        target = self._victim_of(fight, attacker, list(enemies)) if is_shared else next(enemies, None)
        return target.number if target else None

    def _victim_of(self, fight: Fight, attacker: Aircraft, enemies: list[Aircraft]) -> Aircraft | None:
        """Its group stays on one enemy. Those with no group fly as one."""
        group, taken = (self.party_of(attacker), attacker.group), fight.victims

        def appeal(enemy: Aircraft) -> tuple[bool, bool, float]:
            harm = (enemy.hits + sum(enemy.part_hits.values())) / max(enemy.sheet.boxes, 1)
            return enemy.number == taken.get(group), enemy.number not in taken.values(), harm

        if victim := max(enemies, key=appeal, default=None):
            taken[group] = victim.number
        return victim

    @staticmethod
    def _in_any_order(fight: Fight, items: list[T]) -> Iterator[T]:
        """Shuffled only as far as they are taken, since mostly the first will do."""
        left = items.copy()
        while left:
            yield left.pop(fight.random.randrange(len(left)))

    # The end

    def finish(self, fight: Fight) -> None:
        if self.rules.book.bombing_table:
            self._bomb(fight)
        for _ in range(MOST_TURNS_TO_BURN):
            if not (fight.has_turns_left and self._is_unsettled(fight)):
                break
            fight.do(Next())
        self.leave(fight)
        fight.do(End() if fight.has_turns_left else Next())

    def _bomb(self, fight: Fight) -> None:
        rules = self.rules
        for number in self._in_any_order(fight, self._bombers):
            state, bomber = fight.state, fight.state.aircraft[number]
            if why_not_bombing(rules, state, bomber) or {"aborting", "out-of-control"} & rules.truths(state, bomber):
                continue
            objectives = (
                each for it in self._objectives[self.party_of(bomber)] for each in self._in_any_order(fight, it)
            )
            if target := next((each for each in objectives if rules.is_active(state, state.aircraft[each])), None):
                fight.do(Bomb(Stands.of(number), target))

    @cached_property
    def _dangers(self) -> frozenset[str]:
        """The hazards, and the ways of being helpless that can end in a loss."""
        book = self.rules.book
        helpless = (
            name for name in _HELPLESS & book.conditions.keys() if can_lose_the_aircraft(book, book.conditions[name])
        )
        return frozenset({*self.rules.hazards, *helpless})

    def _is_unsettled(self, fight: Fight) -> bool:
        """Reinforcements are waited for too, or whether they came would depend on how long some fire burned."""
        rules, state = self.rules, fight.state
        endangered = (each for each in state.aircraft.values() if self._dangers & rules.truths(state, each))
        is_any_due = any(rules.book.turn_of_entry(state.aircraft[number]) for number in self._reinforcements)
        return is_any_due or any(rules.is_flying(state, each) for each in endangered)

    def is_adrift(self, fight: Fight, aircraft: Aircraft) -> bool:
        return "lost" not in aircraft.conditions and bool(_HELPLESS & self.rules.truths(fight.state, aircraft))

    def leave(self, fight: Fight) -> None:
        able = (
            each for each in self.rules.flying(fight.state) if self.party_of(each) and not self.is_adrift(fight, each)
        )
        if leaving := [each.number for each in able if self._had_better_leave(fight, each)]:
            fight.do(Exit(Stands(tuple(leaving))))

    def _had_better_leave(self, fight: Fight, aircraft: Aircraft) -> bool:
        book, staying = self.rules.book, self.rules.truths(fight.state, aircraft)
        if "aborting" in staying or not book.points:
            return True
        gone = staying | {book.exit_gives}
        return book.worth("exit", gone) + book.worth("survival", gone) >= book.worth("survival", staying)

    # In words

    def method(self) -> list[str]:
        assumed, book = self.assumptions, self.rules.book
        shortfall = " A gun that does not reach so far holds its fire." if False in self._reaches else ""
        sentences = [
            "A pass is one turn. In a random order, each fighter that can fire attacks an enemy at a range of "
            f"{assumed.ranges_text}.{shortfall} Heights and arcs of fire are ignored.",
            _AIMING[assumed.attacks],
        ]
        if assumed.like:
            sentences.append(
                f"As in {assumed.like}, a fighter or battery gets its shot in {assumed.rate:.0%} of the passes."
            )
        if any(self._defences.values()) and assumed.return_fire:
            guns = f"{assumed.return_fire:.3g} {'gun' if assumed.return_fire == 1 else 'guns'}"
            sentences.append(f"Each is answered at that range by {guns} of the target's group, picked at random.")
        else:
            sentences.append("No gun answers." if any(self._defences.values()) else "There are no gunners to answer.")
        if self._batteries:
            sentences.append("Each battery picks its target in the same way, and those with one target add up.")
        if self._bombers and book.bombing_table:
            sentences.append("After the last pass, each bomber that is under control bombs a target at random.")
        elif self._bombers:
            sentences.append("Nothing is bombed, because this game has no table for bombs.")
        if idle := [each.number for each in self.position.state.roster if not self.party_of(each)]:
            sentences.append(
                f"These have no {'side' if self.position.state.sides else 'player'}, and take no part: {spans(idle)}."
            )
        if self._reinforcements:
            sentences.append("Reinforcements join in their own turn, even if the passes are over by then.")
        sentences.append(
            "An aircraft that aborts is out of the fight" + ", and nobody comes back" * book.victory.reenter + ". "
            f"Then fires burn out, for {MOST_TURNS_TO_BURN} turns at most, and {self.leaving_in_words}."
        )
        return sentences

    @property
    def leaving_in_words(self) -> str:
        book = self.rules.book
        may_cost = any(
            book.exit_gives in each.tested or (each.for_ == "exit" and each.worth < 0) for each in book.points.values()
        )
        return "those that can leave do so" + ", unless it would cost them points" * may_cost

    @classmethod
    def shooting_in(cls, view: "View", name: str) -> Assumptions:
        return measure_shooting(view, name)


PILOT = HexPilot
