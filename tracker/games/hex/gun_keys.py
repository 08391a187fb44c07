"""The prompts for a burst and for flak, which show the chances of what has been typed so far."""

import re
from contextlib import suppress
from typing import cast

from attrs import evolve

from tracker.engine.combat.gun_letters import letters
from tracker.engine.grammar import Stands
from tracker.games.hex import sights
from tracker.games.hex.gun_entry import PartEntry, read_entry
from tracker.games.hex.shooting import Flak, Shoot, attack_named
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.sheet import FRONT, Gun
from tracker.model.state import Aircraft
from tracker.model.text import spans, whole_number
from tracker.rulebook.attacks import FLAK
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import perform
from tracker.ui.entry.selection import perform_on_all, selected, stands_of
from tracker.ui.toolkit.mode import Hints, Page
from tracker.ui.toolkit.prompt import Prompt
from tracker.ui.toolkit.text import Line, Span, fit, wrap
from tracker.views.card import Card, GunState

_COLUMN = 7


class Aiming(Prompt):
    desk: Desk

    def __init__(self, desk: Desk, shooter: Aircraft) -> None:
        super().__init__(desk, f"{shooter.number} fires at", self._fire)
        self._shooter, self._rules = shooter, desk.game.rules
        self._guns = self._rules.guns_of(shooter)

    def _fire(self, text: str) -> None:
        entry = read_entry(text, self._guns)
        shot = entry.shot(self._shooter.number)
        if not entry.guns and self._must_name_guns:
            ready = [gun.name for gun in Card(self._rules, self.desk.state, self._shooter).guns if gun.can_fire]
            choices = ", ".join(f"{letters(self._guns)[name]} {name}" for name in ready or self._guns)
            raise Refusal(f"Add the letter of {self._shooter.number}'s gun: {choices}.")
        if self._is_a_friend(shot.target) and not entry.anyway:
            raise Refusal(f"{shot.target} is on {shot.shooter}'s own side. Add ! to fire all the same.")
        perform(self.desk, shot)

    def _is_a_friend(self, number: int) -> bool:
        target, shooter = self.desk.state.aircraft.get(number), self._shooter
        return target is not None and number != shooter.number and bool(shooter.side) and target.side == shooter.side

    @property
    def _must_name_guns(self) -> bool:
        return FRONT not in self._guns and any(gun.dice for gun in self._guns.values())

    def hints(self) -> Hints:
        letter = [("a-z", "guns")] if len(self._guns) > 1 else []
        return [
            ("25 3⏎", "target range"),
            *letter,
            ("+1", "modifier"),
            ("4d10", "dice"),
            ("!", "anyway"),
            ("Esc", "cancel"),
        ]

    def page(self, width: int, height: int) -> Page:
        entry, problem = PartEntry(), ""
        try:
            entry = read_entry(self.typed, self._guns)
        except Refusal as refusal:
            problem = "" if self.typed.endswith(("+", "-", "d")) else str(refusal)
        number, distance = (whole_number(each) or 0 for each in (*entry.numbers, "", "")[:2])
        target, shooter = self.desk.state.aircraft.get(number), self._shooter
        shot = Shoot(shooter.number, number, entry.guns, entry.dice, min(distance, limits.RANGE), entry.plus)
        guns = Card(self._rules, self.desk.state, self._shooter).guns
        columns = 2 if len(guns) > 1 else 1
        cells = [fit(self._gun(gun, entry, shot), width // columns) for gun in guns]
        lines = [[span for cell in cells[at : at + columns] for span in cell] for at in range(0, len(cells), columns)]
        if not any(gun.dice for gun in guns):
            lines.append([Span(" Its sheet has no dice: add them, like 25 3 2d10. S gives it guns for good.", "warn")])
        if problem:
            lines += wrap([Span(f" {problem}", "warn")], width, 1)
        elif target and len(lines) == 1:
            lines += self._by_range(shot, width)
        title = f"{shooter.title} fires"
        if target:
            title += f" at {target.title} ({target.hits}/{target.sheet.boxes} boxes)"
        return Page(title, lines, "stand-in guns: S" if any(gun.stand_in for gun in guns) else "")

    def _loaded(self, name: str, shot: Shoot) -> Gun:
        return evolve(self._guns[name], dice=str(shot.dice or self._guns[name].dice))

    def _gun(self, state: GunState, entry: PartEntry, shot: Shoot) -> Line:
        name, gun = state.name, self._loaded(state.name, shot)
        is_chosen, widest = name in (entry.guns or (FRONT,)), max(map(len, self._guns))
        reach, why_not = self._rules.reach_of(gun), "" if entry.anyway else state.why_not
        if not (why_not or entry.anyway) and reach is not None and shot.range > reach:
            why_not = f"reaches only {reach}"
        if self._rules.attack_named(gun.attack) is None:
            why_not = f"this game has no {gun.attack}"
        if why_not:
            return [Span(f"   {name:<{widest}} ", "dim"), Span(why_not, "bad" if is_chosen else "dim")]
        figures = state._replace(dice=gun.dice, reach=reach).figures
        if shot.range and gun.dice and shot.target in self.desk.state.aircraft:
            needs, hit, critical = sights.of_a_burst(self._rules, self.desk.state, shot, name, gun)
            figures = f"{gun.dice} {needs}" + (f" hit {_short(hit)} crit {_short(critical)}" if hit else "")
        line = [Span(f" {letters(self._guns)[name]} ", "key"), Span(f"{name:<{widest}}", "chosen" if is_chosen else "")]
        return [*line, Span(f" {figures}", "bold" if is_chosen else "")]

    def _by_range(self, shot: Shoot, width: int) -> list[Line]:
        """What one gun needs at each range."""
        name = shot.guns[0] if shot.guns else FRONT
        if name not in self._guns:
            return []
        gun = self._loaded(name, shot)
        if not gun.dice or self._rules.attack_named(gun.attack) is None:
            return []
        lines = [[Span(f" {label:<6}", "dim")] for label in ("range", "needs", "hit", "crit")]
        most = (width - _COLUMN) // _COLUMN
        for distance in range(1, min(self._rules.reach_of(gun) or most, most) + 1):
            prospect = sights.of_a_burst(self._rules, self.desk.state, evolve(shot, range=distance), name, gun)
            for line, text in zip(lines, (str(distance), *prospect), strict=True):
                shown = text if len(text) < _COLUMN else "-"
                line.append(Span(f"{shown:>{_COLUMN}}", "chosen" if distance == shot.range else ""))
        return lines


def _short(chance: str) -> str:
    """To the nearest whole, unless that would promise too much."""
    with suppress(ValueError):
        if 0 < (whole := round(float(chance.removesuffix("%")))) < 100:
            return f"{whole}%"
    return chance


def shoot(desk: Desk) -> None:
    stand = desk.aircraft
    if stand.sheet.is_ground and not desk.game.rules.guns_of(stand):
        raise Refusal(f"{stand.number} has no guns to aim. Flak begins with its target: 25F12 by {stand.number}⏎.")
    desk.open(Aiming(desk, stand))


class UnderFlak(Prompt):
    desk: Desk

    def __init__(self, desk: Desk, aircraft: list[Aircraft]) -> None:
        advice = [("12", "total"), ("12g", "its whole group"), ("21-26 12", "those"), ("by 95", "a battery")]
        super().__init__(desk, f"Flak on {stands_of(aircraft)}", self._fire, advice=advice)
        self._aircraft = aircraft

    def _fire(self, text: str) -> None:
        act = perform_on_all if len(self._aircraft) > 1 else perform
        act(self.desk, self._read(text))

    def _read(self, text: str) -> Flak:
        found, first = re.fullmatch(r"([0-9]*) ?(g|group)?( ?by.*)?", text.lower()), self._aircraft[0]
        if not found and " " not in text:
            raise Refusal(f"Give the total of the guns too, like {text} 12.")
        if not found:
            return cast(Flak, self.desk.game.read(f"flak {text}")[0])
        if found[2] and not first.group:
            raise Refusal(f"{first.number} is in no group. Give the stands first, like 21-26 12.")
        targets = Stands(self.desk.state.groups[first.group], first.group) if found[2] else stands_of(self._aircraft)
        return Flak.completed(f"{found[1]} {found[3] or ''}", targets=targets)

    def hints(self) -> Hints:
        return super().hints()[1:]

    def page(self, width: int, height: int) -> Page:
        advice = " Add up the guns in range, each 1 more if the aircraft flies straight and level."
        lines, state = wrap([Span(advice, "dim")], width, 1), self.desk.state
        with suppress(Refusal):
            flak = self._read(self.typed.strip())
            numbers = flak.numbers(state, "target")
            prospect = sights.of_flak(self.desk.game.rules, state, flak, numbers[0])
            lines.append([Span(f" Total {flak.total} on {spans(numbers)}: needs {prospect}", "bold")])
        return Page("Flak", lines)


def flak(desk: Desk) -> None:
    attack_named(desk.game.rules, FLAK)
    desk.open(UnderFlak(desk, selected(desk)))
