"""What a rulebook keeps secret of an aircraft's damage. It follows from the rules alone, so it tells nothing itself."""

from collections.abc import Iterable, Iterator
from typing import Literal

from tracker.rulebook.attacks import Attack
from tracker.rulebook.schema import TRACK_STATES, Rulebook, each_turn, reached
from tracker.rulebook.tables import CARDS, CREW, ENGINES, HITS, PINS, SPEED, Column, Effect, Guard, Modifier, Table

_BUILT_IN = {
    HITS: ("hit",),
    CREW: ("man", "gun", "casualty", "no-living-pilot", "no-working-pilot", "two-living-pilots", "two-working-pilots"),
    ENGINES: (
        "engine",
        "engine-out",
        "three-engines-left",
        "two-engines-left",
        "down-to-one-engine",
        "all-engines-out",
    ),
    SPEED: ("at-glide-floor",),
}
"""The guards and counts that read each thing on a record sheet."""


class Secrecy:
    """Secrecy spreads to whatever would give a secret away.

    What a secret table can change is secret however it came about, or it could be found by subtraction. A table is
    secret if its rows would tell secret damage, if its roll depends on a secret, or if a secret one leads to it.
    """

    def __init__(self, book: Rulebook) -> None:
        self._book = book
        declared = {name for name, rule in book.conditions.items() if rule.secret}
        declared |= {HITS, CREW, *book.parts, *book.marks} if book.secret_damage else set()
        self.things = frozenset(declared)
        self.sources = frozenset(name for name, source in book.sources.items() if source.secret)
        """The tables and decks whose results are secret."""
        self.is_on = bool(self.things or self.sources)
        self._words: set[str] = set()
        found = None
        while self.is_on and found != (found := (self.things, self.sources)):
            self._spread(declared)

    def _spread(self, declared: set[str]) -> None:
        book = self._book
        endings = ("", *TRACK_STATES["parts"], *TRACK_STATES["counters"])
        self._words = {
            word + end for thing in self.things for word in _BUILT_IN.get(thing, (thing,)) for end in endings
        }
        effects = list(reached(book, self._secret_effects()))
        sources = {effect.source for effect in effects} | {name for name in book.sources if self._tells(name, declared)}
        self.sources |= sources & book.sources.keys()
        things = {effect.changes for effect in effects} - {"", *book.conditions, *book.side_counters}
        # A condition with no words only sets a speed, from the damage that it follows from.
        things |= {name for name, rule in book.conditions.items() if not rule.wording(name) and self.reads(rule.when)}
        if any(cell.pin for name in self.sources for cell in book.sources[name].all_cells()):
            things.add(PINS)
        if ENGINES in things or any(book.conditions[name].speed is not None for name in self.conditions):
            things.add(SPEED)
        self.things |= things | {CARDS}

    def _secret_effects(self) -> Iterator[Effect]:
        book = self._book
        for name in self.sources & book.sources.keys():
            yield from book.sources[name].effects()
        for section in (book.parts, book.marks, book.counters, book.conditions):
            for name in self.things & section.keys():
                yield from section[name].then
        for name in self.conditions:
            yield from each_turn(book.conditions[name])

    def _tells(self, name: str, declared: set[str]) -> bool:
        source = self._book.sources[name]
        if not declared.isdisjoint(each.changes for each in source.effects()) or self.reads(source.effects()):
            return True
        return isinstance(source, Table) and (self._modifies_every_roll or self.reads(_choosers(source)))

    @property
    def conditions(self) -> frozenset[str]:
        return self.things.intersection(self._book.conditions)

    @property
    def _modifies_every_roll(self) -> bool:
        return any(self._book.conditions[name].roll_modifier for name in self.conditions)

    def reads(self, rules: Iterable[Guard]) -> bool:
        """Whether any of them tests or counts something secret."""
        return any(not self._words.isdisjoint((*rule.tested, getattr(rule, "each", ""))) for rule in rules)

    def reads_the_attacker(self, table: Table) -> bool:
        return self.is_on and self.reads(each for each in _choosers(table) if each.on)

    def read_by(self, attack: Attack) -> set[Literal["attacker", "target"]]:
        """Whose secrets its dice depend on."""
        whose: set[Literal["attacker", "target"]] = set()
        if not self.is_on:
            return whose
        for modifiers in (attack.modifiers, *(stage.modifiers for stage in attack.stages)):
            whose.update(each.on or "target" for each in modifiers.values() if self.reads([each]))
        if self._modifies_every_roll or any(self._book.conditions[name].firing for name in self.conditions):
            whose.add("attacker")
        if self._modifies_every_roll and any(stage.save for stage in attack.stages):
            whose.add("target")
        return whose

    def is_told_by(self, effects: Iterable[Effect]) -> bool:
        """Whether they change something secret themselves, so that how often they apply tells it."""
        return self.is_on and not self.things.isdisjoint(each.changes for each in effects)


def _choosers(table: Table) -> list[Modifier | Column]:
    return [*table.modifiers.values(), *table.columns.values()]
