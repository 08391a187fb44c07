"""What the rolls, terms and signs on a handout mean for one player's aircraft, worked out from the rules in force."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from attrs import evolve

from tracker.engine.rules import Rules
from tracker.model.altitude import altitude_name
from tracker.model.grouping import grouped
from tracker.model.state import PILOT_SEATS, Aircraft, State
from tracker.model.text import listing, sentence_case, spans
from tracker.reports import reference
from tracker.rulebook.schema import ROLES, each_turn
from tracker.rulebook.tables import Cell, Effect
from tracker.views.card import SHEET_SIGNS

MOST_ROWS = 24
"""A table with more rows is left to the referee."""
LEFT_TO_THE_REFEREE = "The referee has this table, and reads out the result."
Entries = list[tuple[str, str]]


class Result(NamedTuple):
    faces: str
    text: str
    effects: str = ""
    """What it does that its text does not say."""


class Roll(NamedTuple):
    title: str
    results: list[Result]
    remarks: list[str]


def settled_for(rules: Rules, aircraft: Sequence[Aircraft]) -> dict[str, bool]:
    """The guards that have one answer for all of those aircraft, all game long."""
    known = reference.settled_by(rules.book, rules.switches)
    if not aircraft:
        return known
    facts = [{each.type, each.sheet.role, *["single-engine"] * (each.sheet.engines == 1)} for each in aircraft]
    for name in (*rules.book.aircraft, *ROLES, "single-engine"):
        if len(answers := {name in true for true in facts}) == 1:
            known[name] = answers.pop()
    engines = max(each.sheet.engines for each in aircraft)
    pilots = max(sum(seat in PILOT_SEATS for seat in each.sheet.crew) for each in aircraft)
    possible = {"three-engines-left": engines > 3, "two-engines-left": engines > 2, "down-to-one-engine": engines > 1}
    possible |= dict.fromkeys(("two-living-pilots", "two-working-pilots"), pilots > 1)
    return known | {name: False for name, is_possible in possible.items() if not is_possible}


class Glossary:
    """It leaves out what cannot happen to his aircraft. One who has none is told about everyone's."""

    def __init__(self, rules: Rules, state: State, aircraft: Sequence[Aircraft]) -> None:
        self._rules, self._book, self._aircraft = rules, rules.book, aircraft
        self._flown = [each for each in aircraft if not each.sheet.is_ground]
        self._known = settled_for(rules, self._flown or [each for each in state.roster if not each.sheet.is_ground])
        named = {gun.attack for each in state.roster for gun in rules.guns_of(each).values()}
        self._attacks = [attack for name in named if (attack := rules.attack_named(name))]

    # Rolls

    @cached_property
    def _cited(self) -> list[str]:
        """The tables and decks that he can come to roll on, in the order of the rules."""
        book, own_types = self._book, {each.type for each in self._flown}
        waiting = [book.critical_table, *book.decks, self._rules.card_table]
        waiting += [each.table for each in book.each_turn.values()]
        effects = [effect for attack in book.attacks.values() for effect in attack.effects()]
        effects += [effect for effect in book.all_effects() if own_types.intersection(effect.required)]
        for kept in (book.marks_in_use, book.parts, book.counters, book.conditions):
            effects += [effect for rule in kept.values() for effect in rule.then]
        effects += [effect for rule in book.conditions.values() for effect in each_turn(rule)]
        waiting += [effect.source for effect in self._possible(effects)]
        waiting += [book.bombing_table] if self._known.get("bomber", True) else []
        waiting += [book.crashes.table, book.crashes.into] if book.crashes and self._flown else []
        found = set[str]()
        while waiting:
            if (name := waiting.pop()) in book.sources and name not in found:
                found.add(name)
                waiting += [effect.source for effect in self._effects_of(name)]
        return [name for name in book.sources if name in found]

    def _possible(self, effects: Iterable[Effect]) -> list[Effect]:
        return [effect for effect in effects if reference.can_hold(effect, self._known)]

    def _is_printed(self, name: str) -> bool:
        """An event is the referee's to read out. So is a table that is too large to give in a few lines."""
        book = self._book
        has_columns = name in book.tables and book.tables[name].columns
        return not has_columns and len(book.results_of(name)) <= MOST_ROWS and name != self._rules.card_table

    def _effects_of(self, name: str) -> list[Effect]:
        return self._possible(self._book.sources[name].effects()) if self._is_printed(name) else []

    def _is_main(self, name: str) -> bool:
        return self._is_printed(name) and (name == self._book.critical_table or name in self._book.decks)

    def _rows(self, name: str) -> list[Result]:
        rows = []
        for (faces, text), cell in zip(self._book.results_of(name), self._book.sources[name].all_cells(), strict=True):
            effects = [self._on_paper(each) for each in cell.do if not self._goes_without_saying(each, cell, name)]
            rows.append(
                Result(faces, text or "no effect", reference.effects_text(self._book, effects, text, self._known))
            )
        return rows

    def _on_paper(self, effect: Effect) -> Effect:
        """A mark is a box to cross on his sheet."""
        if mark := self._book.marks.get(effect.add or ""):
            return evolve(effect, add=None, note=f"cross one {mark.text or effect.add} box")
        return effect

    def _goes_without_saying(self, effect: Effect, cell: Cell, table: str) -> bool:
        """A roll that the row's text calls for, or a note that only tells the log why another effect applied."""
        if effect.note:
            guards = [(each.required, each.barred) for each in cell.do if not each.note]
            return effect.is_guarded and (effect.required, effect.barred) in guards
        if effect.roll == self._book.critical_table and "critical hit" in cell.text:
            return effect == Effect(roll=effect.roll, times=effect.times)
        return effect == Effect(roll=table) and "roll again" in cell.text

    def results(self) -> dict[str, list[Result]]:
        """The rows of the critical table and of each deck, by title."""
        return {self._heading(name): self._rows(name) for name in self._cited if self._is_main(name)}

    def _heading(self, name: str) -> str:
        book, title = self._book, self._book.table_title(name)
        stages = [stage for attack in self._attacks for stage in attack.stages]
        has_criticals = any(stage.critical or any(each.critical for each in stage.triggers) for stage in stages)
        if name == book.critical_table and has_criticals and "critical" not in title.lower():
            title += ", for a critical hit"
        tested = {guard for effect in book.sources[name].effects() for guard in effect.tested}
        is_narrowed = self._flown and any("=" not in guard for guard in tested & self._known.keys())
        return f"{title} on your aircraft" if is_narrowed else title

    def other_rolls(self) -> list[Roll]:
        return [self._roll(name) for name in self._cited if not self._is_main(name)]

    def _roll(self, name: str) -> Roll:
        """What several rows have in common is said once, after them."""
        title = self._book.table_title(name)
        if not self._is_printed(name):
            return Roll(title, [], [LEFT_TO_THE_REFEREE])
        rows = self._rows(name)
        alike = grouped((row.effects, row.faces) for row in rows if row.effects)
        shared = {effects: faces for effects, faces in alike.items() if faces[1:]}
        remarks = [f"On {listing(faces, 'or')}: {effects}." for effects, faces in shared.items()]
        if modifiers := reference.modifiers_text(self._book, self._book.tables[name].modifiers, self._known):
            remarks.append(f"{sentence_case(modifiers)}.")
        return Roll(title, [row._replace(effects="") if row.effects in shared else row for row in rows], remarks)

    # Signs and terms

    def symbols(self, has_boxes: bool) -> Entries:
        """Only an aircraft with boxes can be lost, or have the signs of a record sheet."""
        conditions = self._book.conditions.items()
        found = [(rule.symbol, self._meaning(name)) for name, rule in conditions if has_boxes or name != "lost"]
        found += [(sign.symbol, sign.meaning) for sign in SHEET_SIGNS if has_boxes]
        return [(symbol, meaning) for symbol, meaning in found if symbol]

    def _meaning(self, name: str) -> str:
        remarks = reference.condition_text(self._book, name, self._known, is_brief=True)
        return (self._book.conditions[name].text or name) + (f": {remarks}" if remarks else "")

    def sheet_notes(self) -> Entries:
        """What the boxes and figures on his record sheets do, and the conditions that have no symbol."""
        book, known = self._book, self._known
        tracks = {name for each in self._aircraft for name in (*book.parts_of(each), *book.counters_of(each))}
        used_up = [(topic, f"{sentence_case(text)}.") for topic, text in reference.sheet_notes(book, known, tracks)]
        notes = [*self._marks(), *used_up, *self._ammunition()]
        added = {effect.add for name in self._cited for effect in self._effects_of(name)}
        unsigned = [name for name, rule in book.conditions.items() if not rule.symbol]
        terms = [name for name in unsigned if name in added or book.conditions[name].when]
        alike = grouped((text, topic) for topic, text in reference.condition_notes(book, known, terms, is_brief=True))
        notes += [(", ".join([first, *map(str.lower, rest)]), text) for text, (first, *rest) in alike.items()]
        return [*notes, *self._ratings(), *self._ceilings()]

    def _marks(self) -> Entries:
        book = self._book
        given = {effect.add for effect in self._possible(book.all_effects())}
        meanings = {name: reference.mark_text(book, name) for name in book.marks_in_use if name in given}
        return [
            (sentence_case(f"{book.marks[name].text or name} boxes"), f"With all crossed: {text}.")
            for name, text in meanings.items()
            if text
        ]

    def _ammunition(self) -> Entries:
        guns = (each for aircraft in self._aircraft for each in self._book.guns_of(aircraft).items())
        fed = {name: gun.ammunition for name, gun in guns if gun.ammunition in self._book.counters}
        return [
            (sentence_case(self._book.counters[counter].wording(counter)), f"Each burst of the {name} crosses a box.")
            for name, counter in fed.items()
        ]

    def _ratings(self) -> Entries:
        notes = []
        for name, rating in self._book.ratings.items():
            seats = ((each, seat) for each in self._aircraft for seat in ("", *each.sheet.crew))
            text = rating.ruling or "Added to each firing die." * rating.firing
            if text and any(each.rating(name, seat) for each, seat in seats):
                notes.append((sentence_case(rating.wording(name)), text))
        return notes

    def _ceilings(self) -> Entries:
        alike = grouped((each.ceiling, each.number) for each in self._flown if each.ceiling)
        told = "; ".join(f"{spans(stands)} cannot climb above {altitude_name(top)}" for top, stands in alike.items())
        return [("Ceiling", f"{told}.")] if told else []
