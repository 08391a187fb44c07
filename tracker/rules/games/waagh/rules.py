"""WAAGH!'s commands, scoreboard and result."""

from collections.abc import Iterator
from typing import Any, ClassVar

from attrs import evolve

from tracker.catalog.schema import Rulebook
from tracker.model.errors import Refusal
from tracker.model.shapes import Fault
from tracker.model.state import Aircraft, Sheet, State
from tracker.model.text import listing
from tracker.rules import conditions
from tracker.rules.base import Call, Trial
from tracker.rules.commands import common
from tracker.rules.games.waagh import cards, damage, moving, planes, settings, shooting, turns
from tracker.rules.games.waagh.planes import GROUND, PlaneRules, Score, level, require_playing, rules_of
from tracker.rules.play import Cause, Play
from tracker.rules.words import Command, Words, by_word


def _plane_in_play(play: Play, words: Words) -> Aircraft:
    plane = words.aircraft(play.state)
    require_playing(play)
    play.rules.require_in_play(play.state, plane)
    return plane


def _event(play: Play, words: Words) -> None:
    plane = _plane_in_play(play, words)
    words.end()
    cards.draw(play, plane.number)


def _lap(play: Play, words: Words) -> None:
    plane = _plane_in_play(play, words)
    laps = rules_of(play).score(plane).laps + 1
    play.remember(plane.number, laps=laps)
    play.say(plane.number, f"completes lap {laps}")


def _score(play: Play, words: Words) -> None:
    plane, part = words.aircraft(play.state), words.one_of(Score._fields)
    value = words.number("the number", 0, 99)
    play.remember(plane.number, **{part: value})
    play.say(plane.number, f"has its {part} set to {value}")


def _alt(play: Play, words: Words) -> None:
    rules, plane = rules_of(play), _plane_in_play(play, words)
    step = {"up": 1, "down": -1}.get(words.take("up", "down"))
    target = level(plane) + step if step else words.number("the level", GROUND, rules.settings.top_level)
    if not GROUND <= target <= rules.ceiling(plane):
        raise Refusal(f"{plane.number} can be at levels {GROUND} to {rules.ceiling(plane)}, its ceiling.")
    play.say(plane.number, f"is at level {target}")
    for name in ("stalled",) if target == GROUND else ("needs-repair", "refitting"):
        conditions.clear(play, plane.number, name)
    if target > GROUND:
        play.remember(plane.number, repair_from=None)
    conditions.change(play, plane.number, altitude=target)


def _burst_trial(play: Play, words: Words) -> set[str]:
    before = play.state
    _, target, unsaved = shooting.open_fire(play, words)
    was_strafed = level(play[target]) == GROUND and play[target] is not before.aircraft[target]
    return {"damage"} if unsaved else {"strafed"} if was_strafed else set()


def _landing_trial(play: Play, words: Words) -> set[str]:
    plane = words.aircraft(play.state)
    words.end()
    play.rules.require_target(play.state, plane)
    damage.forced_landing(play, plane.number, Cause())
    if play[plane.number].facts.get("crashes") != plane.facts.get("crashes"):
        return set()
    return {"safe", "still flying"} if level(play[plane.number]) > GROUND else {"safe"}


class WaaghRules(PlaneRules):
    first_turn = 0
    has_sheets = False
    commands = common.COMMANDS | by_word(
        Command("start", "Roll for turn order and take off", turns.start),
        Command("next", "Begin the next turn: events, restarts and repairs", turns.next_turn),
        Command("card 1 3 [start|end]", "Note a manoeuvre card in secret", moving.note_card),
        Command(
            "move 1 basic|turbo|slow [card 3] [start|end] [up 1|down 1] [wind against|along|across]",
            "Move, or take off",
            moving.move,
        ),
        Command("land 1", "Land from level 2 to refit", moving.land),
        Command("shoot 1 2 [rear]", "Fire a gun", shooting.shoot),
        Command("snake 1 2 7.5", "Throw a snake that many inches", shooting.snake),
        Command("pass 1", "Let a pilot's move or shots go by", turns.pass_go),
        Command("event 1", "Draw an event card for a pilot", _event),
        Command("lap 1", "Count a circuit", _lap),
        Command("alt 1 3|up|down", "Correct a plane's level", _alt),
        Command("score 1 vp|laps|repairs 2", "Correct the score", _score),
        Command("end", "End the game and name the winner", turns.end),
    )
    calls: ClassVar[dict[str, Call]] = {
        "engine-trouble": damage.engine_trouble,
        "spin": damage.spin,
        "engine-failure": damage.engine_failure,
        "stall": damage.stall,
        "forced-landing": damage.forced_landing,
        "loose-part": cards.loose_part,
        "squig": cards.squig,
        "spray": cards.spray,
        "wind": cards.wind,
        "flames": cards.flames,
        "lightning": cards.lightning,
        "cloud": cards.cloud,
        "methane": cards.methane,
        "chute": cards.chute,
    }

    @classmethod
    def find_faults(cls, book: Rulebook) -> Iterator[Fault]:
        return settings.find_faults(book)

    def enlist(self, state: State, number: int, type_name: str, sheet: Sheet, group: str = "") -> Aircraft:
        if len(self.pilots(state)) >= self.settings.pilots[1]:
            raise Refusal(f"The game takes at most {self.settings.pilots[1]} pilots.")
        return evolve(super().enlist(state, number, type_name, sheet, group), altitude=GROUND)

    def require_target(self, state: State, aircraft: Aircraft) -> None:
        super().require_target(state, aircraft)
        if self.is_over(state):
            raise Refusal("The game is over. Undo its end to play on.")
        if level(aircraft) == GROUND:
            raise Refusal(f"{aircraft.number} is on the ground, where only strafing can harm it.")

    def open_turn(self, play: Play) -> None:
        turns.open_turn(play)

    def has_yet_to_move(self, play: Play, number: int) -> bool:
        return bool(play[number].facts.get("moved") != play.state.turn)

    def roller(self, table: str, number: int, cause: Cause) -> int:
        return cause.by if cause.by is not None and table == self.book.critical_table else number

    def force_height(self, play: Play, number: int, levels: int, cause: Cause) -> None:
        damage.change_level(play, number, levels, cause)

    def trials(self) -> dict[str, Trial]:
        return {
            "shoot": Trial("shoot 1 2 [rear]", "A burst from {0} at {1}", "damage", _burst_trial),
            "landing": Trial("landing 1", "A forced landing by {0}", "safe", _landing_trial),
        }

    def altitude_name(self, altitude: int) -> str:
        return f"level {altitude}"

    def winners(self, state: State) -> list[Any]:
        if not self.is_over(state):
            return []
        scores = {plane.number: self.score(plane) for plane in state.roster}
        # A scrapped model may be taken off the table, and its pilot can still win. One who just left cannot.
        left = {each.number for each in state.roster if "removed" in each.conditions and "scrap" not in each.conditions}
        ranks = {number: (sum(score), score.repairs) for number, score in scores.items() if number not in left}
        return [number for number, rank in ranks.items() if rank == max(ranks.values())]

    def verdict(self, state: State) -> str:
        winners = [state.aircraft[number] for number in self.winners(state)]
        if not winners:
            return ""
        score = self.score(winners[0])
        level_on_score = sum(sum(self.score(plane)) == sum(score) for plane in state.roster) > len(winners)
        outcome = "share the win" if len(winners) > 1 else "wins"
        tie_break = ", on repair points left" if level_on_score else ""
        return f"{listing(plane.title for plane in winners)} {outcome} with {sum(score)}{tie_break}"

    def headline(self, state: State) -> str:
        limit, wind = turns.turn_limit(self), planes.wind_from(state)
        winners = self.winners(state)
        result = f"{listing(winners)} share the win" if len(winners) > 1 else self.verdict(state)
        parts = [result or turns.phase(self, state).name, f"{limit} turns" if limit else ""]
        parts += ["cloud" if planes.is_cloudy(state) else "", f"wind from the {wind}" if wind else ""]
        return " · ".join(filter(None, parts))

    def reminder(self, state: State) -> str:
        name, pilot = turns.phase(self, state)
        if pilot is not None:
            return f"{state.aircraft[pilot].title} to {'shoot' if name == 'shooting' else 'move'}"
        is_last = 0 < turns.turn_limit(self) <= state.turn
        return {
            "set-up": "Add the pilots, then start",
            "events": "Events, restarts and repairs",
            "end of turn": f"Everyone has had a go: next {'ends it' if is_last else 'turn'}",
            "game over": "The game is over",
        }[name]

    def whose_go(self, state: State) -> int | None:
        return turns.phase(self, state).pilot

    def notes(self, state: State, aircraft: Aircraft) -> list[str]:
        notes, due = [], self.repair_due(aircraft)
        if aircraft.marks.get("engine-failure"):
            notes.append(f'ceiling {self.ceiling(aircraft)}, -{planes.inches_lost(aircraft)}" a move')
        if due and self.in_play(state, aircraft):
            turn = max(due, state.turn + 1)
            needed = self.repair_needs(aircraft, turn) if "needs-repair" in aircraft.conditions else 0
            notes.append(f"repairs on {needed}+ in turn {turn}" if needed > 1 else f"ready in turn {turn}")
        if "stalled" in aircraft.conditions:
            notes.append(f"restarts on {self.settings.restart_on}+")
        gas_turn, gas = aircraft.facts.get("methane", (None, 0))
        if gas_turn == state.turn:
            notes.append(f'methane +{gas}" this turn')
        if aircraft.facts.get("noted"):
            card = state.secrets.get(moving.card_key(aircraft))
            notes.append(f"secret card {card[0]} {card[1]}".rstrip() if card else "card noted")
        return notes

    def figures(self) -> list[tuple[str, str]]:
        settings, figures = self.settings, []
        for name, gun in settings.guns.items():
            hits = ", or {}+ a level apart".format(*gun.hits_on[1:]) if gun.hits_on[1:] else " on the same level only"
            again = ", rolling misses again" * gun.twin_linked
            text = f"{gun.shots} shots of Strength {gun.strength}, hitting on {gun.hits_on[0]}+{hits}{again}."
            figures.append((f"{name.capitalize()} gun", text))
        armour = f"A d6 plus Strength must reach {settings.armour}; the victim saves on {settings.save}+."
        figures.append(("Hits", f'Range {settings.range}". {armour}'))
        for name, speed in settings.speeds.items():
            inches = moving.inches_text(speed.inches, 0) + f"+{speed.dice}" * bool(speed.dice)
            cards = "; ".join(
                f"card {card} {', '.join(map(moving.describe_levels, each))}" for card, each in speed.levels.items()
            )
            figures.append((f"{name.capitalize()} speed", f'{inches}": {cards}.'))
        figures.append(
            ("Slow test", f"{settings.slow_test} or less on 2d6, for {settings.extra_shots} more front shots.")
        )
        return figures

    def kills(self, state: State) -> list[tuple[int, int]]:
        return [(by, plane.number) for plane in state.roster for by in plane.facts.get("crashes", []) if by is not None]

    def game_json(self, state: State) -> dict[str, Any]:
        name, pilot = turns.phase(self, state)
        order = [plane.number for plane in self.line_up(state)] if state.turn else []
        return {"order": order, "phase": name, "whose_go": pilot}

    def equipment(self, state: State, aircraft: Aircraft) -> list[tuple[str, str]]:
        guns = [
            (f"{name.capitalize()} gun", self.why_silent(state, aircraft, name) or "ready")
            for name in self.settings.guns
        ]
        if len({text for _, text in guns}) == 1:
            guns = [("Guns", guns[0][1])]
        reach = self.range_in_force(state, aircraft).removeprefix("range ")
        return [*guns, ("Range", reach), ("Klan", aircraft.sheet.ruling)]

    def tally(self, aircraft: Aircraft) -> dict[str, int]:
        score = self.score(aircraft)
        return {**score._asdict(), "score": sum(score)}

    def aircraft_json(self, state: State, aircraft: Aircraft) -> dict[str, Any]:
        return {"altitude": level(aircraft)}
