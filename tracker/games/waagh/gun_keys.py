"""The prompt for any gun, with what each target needs and the chances against the one that has been typed."""

import re

from tracker.engine.combat import aiming
from tracker.engine.combat.gun_letters import guns_typed, letters
from tracker.engine.play import Play
from tracker.engine.procedure import procedure_of
from tracker.games.waagh import goes, shooting
from tracker.games.waagh.planes import GROUND, level
from tracker.games.waagh.rounds import rules_on
from tracker.games.waagh.shooting import Shoot
from tracker.model.errors import Refusal
from tracker.model.sheet import FRONT
from tracker.model.state import Aircraft
from tracker.model.text import percent, quoted
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import perform
from tracker.ui.toolkit.mode import Hints, Page
from tracker.ui.toolkit.prompt import Prompt
from tracker.ui.toolkit.text import Line, Span, wrap

_ENTRY = re.compile(r"([^\d!]*)([0-9]{1,9})([^\d!]*)(!?)")


class Aiming(Prompt):
    """As with f and F, the front gun goes on to the next pilot, and the others stay with one who is kept in hand."""

    desk: Desk

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Fire at", self._fire)
        self._rules, self._in_hand = rules_on(desk), desk.aircraft.number

    def _shooter(self, gun: str) -> int:
        return goes.firing(self.desk, gun) or self._in_hand

    def _fire(self, text: str) -> None:
        found = _ENTRY.fullmatch(text.lower().replace("anyway", "!").replace(" ", ""))
        word = found[1] + found[3] if found else ""
        guns = guns_typed(word, self._rules.settings.guns) or [FRONT]
        if not found or len(guns) > 1:
            raise Refusal(f"{quoted(text)} is not a target and perhaps one gun, like 2 or 2r.")
        perform(self.desk, Shoot(self._shooter(guns[0]), int(found[2]), guns[0], bool(found[4])))

    def hints(self) -> Hints:
        return [("2⏎", "front gun at 2"), ("2r⏎", "rear gun"), ("!", "anyway"), ("Esc", "cancel")]

    def page(self, width: int, height: int) -> Page:
        rules, state, lines = self._rules, self.desk.state, list[Line]()
        typed = re.search("[0-9]+", self.typed)
        for gun, letter in letters(rules.settings.guns).items():
            shooter = state.aircraft[self._shooter(gun)]
            others = [each for each in rules.pilots(state) if each is not shooter]
            aimed = [each for each in others if typed and str(each.number) == typed[0]]
            if why_not := rules.why_silent(state, shooter, gun):
                line = [Span(f"   {shooter.number}'s {gun} gun: {why_not}", "dim")]
            else:
                needs = [self._needs(shooter, each, gun, with_chances=bool(aimed)) for each in aimed or others]
                text = ", ".join(filter(None, needs)) or "out of its reach"
                line = [Span(f" {letter} ", "key"), Span(f"{shooter.number}'s {gun} gun: "), Span(text, "bold")]
            lines += wrap(line, width, 3)
        return Page(f"Guns: {rules.range_in_force(state, state.aircraft[self._shooter(FRONT)])}", lines)

    def _needs(self, shooter: Aircraft, target: Aircraft, gun: str, *, with_chances: bool) -> str:
        rules, needed = self._rules, shooting.to_hit(self._rules, shooter, target, gun)
        if needed is None:
            return ""
        text, play = f"{target.number} on {needed}+", Play(procedure_of(rules), self.desk.state, lambda _need: None)
        if not with_chances:
            return text
        attack, cause = shooting.aimed(play, shooter.number, target.number, gun, rules.settings.guns[gun].shots)
        hit, damage = aiming.chances_through(play, attack, target.number, cause)
        text += f", hit {percent(hit)}" + (f", damage {percent(damage)}" if level(target) > GROUND else "")
        return f"{text}, before his extra shots" if gun == FRONT and play.has(shooter.number, "slow") else text


def shoot(desk: Desk) -> None:
    desk.open(Aiming(desk))
