"""A club's rules file while its rows are being given effects: each change is checked, and can be undone."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

from tomlkit.exceptions import TOMLKitError

from tracker.engine.rules import checked, read_rules
from tracker.files.disk import write_whole
from tracker.files.paths import tables_folder, unused_path
from tracker.model import limits
from tracker.model.errors import Refusal, Warn, unheard
from tracker.model.structure import Fault, unstructure
from tracker.model.text import bounded, clean, listing, quoted, sentence_case, squashed
from tracker.rulebook import library, writer
from tracker.rulebook.faults import describe_fault
from tracker.rulebook.library import Document
from tracker.rulebook.schema import Rulebook
from tracker.rulebook.tables import Cell


class Listing(NamedTuple):
    """A table or a deck."""

    section: str
    name: str

    @property
    def table(self) -> str:
        """Its name, unless it is a deck."""
        return self.name if self.section == "tables" else ""


class Result(NamedTuple):
    """Something that can have effects: a row, one of its cells, or a card."""

    where: tuple[str, ...]
    """Its keys in the file, such as tables, flak, rows, 1-3."""
    label: str
    cell: Cell
    column: str = ""
    """One that it serves."""

    @property
    def listing(self) -> Listing:
        return Listing(*self.where[:2])

    @property
    def name(self) -> str:
        """Of its row or card."""
        return self.where[3]


class _Version(NamedTuple):
    own: Document
    """What the file itself says."""
    book: Rulebook
    faults: list[Fault]


class RulesDraft:
    def __init__(self, path: Path) -> None:
        if tables_folder() in path.resolve().parents:
            raise Refusal(f"{path.name} comes with Hitbox. On the first screen, e makes a copy that you can change.")
        book = read_rules(path)
        self.path, self._text = path, library.text_of(path)
        self._saved = self._now = _Version(tomllib.loads(self._text), book, [])
        self._earlier: list[tuple[_Version, Result]] = []

    @property
    def book(self) -> Rulebook:
        return self._now.book

    @property
    def is_changed(self) -> bool:
        return self._now.own != self._saved.own

    # What there is to go down

    def is_own(self, each: Listing) -> bool:
        return each.name in map(clean, self._now.own.get(each.section, {}))

    @property
    def own_types(self) -> list[str]:
        """Those that it names itself, and those of its roster."""
        return [*self._now.own.get("aircraft", {}), *(unit.type for unit in self.book.roster.values())]

    @property
    def listings(self) -> list[Listing]:
        """The club's own come first."""
        found = [Listing(section, name) for section in ("tables", "decks") for name in getattr(self.book, section)]
        return sorted(found, key=lambda each: not self.is_own(each))

    def results(self, each: Listing) -> list[Result]:
        if not each.table:
            cards = self.book.decks[each.name].cards.items()
            return [Result((*each, "cards", name), f"{name} x{card.count}", card) for name, card in cards]
        table, found = self.book.tables[each.name], []
        for name, row in table.rows.items():
            where, served = (*each, "rows", name), [column for column in table.columns if column not in row.in_]
            found += [
                Result((*where, "in", column), f"{name} {column}", cell, column) for column, cell in row.in_.items()
            ]
            if served or not row.in_:
                label = f"{name} {listing(served)}" if row.in_ else name
                found.append(Result(where, label, row, next(iter(served), "")))
        return found

    def fault_at(self, result: Result) -> str:
        """A fault of a whole table is told at each of its rows."""
        found = (each for each in self._now.faults if result.where[: len(each.where)] == each.where)
        return next((f"This {'row' if each.where[2:] else 'table'} {each.problem}" for each in found), "")

    @property
    def first_faulty(self) -> Result | None:
        results = (result for each in self.listings for result in self.results(each))
        return next(filter(self.fault_at, results), None) if self._now.faults else None

    # Changes

    @contextmanager
    def change(self, at: Result) -> Iterator[None]:
        """One step to undo, made whole or not at all. `at` is where the referee was."""
        before, steps = self._now, len(self._earlier)
        try:
            yield
        except Refusal:
            self._now = before
            raise
        finally:
            # Any change within it is part of this one.
            del self._earlier[steps:]
        if self._now.own != before.own:
            self._earlier.append((before, at))

    def undo(self) -> Result:
        if not self._earlier:
            raise Refusal("There is nothing to undo.")
        self._now, at = self._earlier.pop()
        return at

    def set_cell(self, result: Result, cell: Cell) -> None:
        own, (section, name, key, row) = deepcopy(self._now.own), result.where[:4]
        rows = self._entry(own, section, name).setdefault(key, {})
        inherited = self._inherited(own, section, name).get(key, {})
        if row not in map(clean, rows) and result.listing.table:
            # A row takes the place of the inherited one whole, so it needs all that the other said.
            rows[row] = _child(self._merged(own), section, name, key, row)
        written, wanted = _child(rows, *result.where[3:]), unstructure(cell)
        # An effect reads best with its verb first, and its guard last.
        for effect in wanted.get("do", ()):
            effect.update({guard: effect.pop(guard) for guard in ("if", "unless") if guard in effect})
        for field, empty in (("text", ""), ("do", []), ("pin", False)):
            # A card merges with the inherited one key by key, so there an empty value has to be written out.
            if field in wanted or (not result.listing.table and field in inherited.get(row, {})):
                written[field] = wanted.get(field, empty)
            else:
                written.pop(field, None)
        self._adopt(own)

    def set_card(self, deck: str, name: str, keys: Document | None) -> None:
        """Some keys of a card, which is made if there is none. With no keys it is taken out."""
        own = deepcopy(self._now.own)
        cards = self._entry(own, "decks", deck).setdefault("cards", {})
        if keys:
            cards[name] = (cards.get(name) or {}) | keys
        elif name in self._inherited(own, "decks", deck).get("cards", {}):
            cards[name] = False
        else:
            del cards[name]
        self._adopt(own)
        if fault := next((each for each in self._now.faults if each.where == ("decks", deck, "cards", name)), None):
            raise Refusal(f"The card {fault.problem}")

    def set_keys(self, section: str, name: str, keys: Document) -> None:
        """Of a part, counter, mark, condition or table, which is made if there is none."""
        own = deepcopy(self._now.own)
        self._entry(own, section, name).update(keys)
        if section == "tables" and self.book.critical_table in self.book.decks:
            # A file's first table would otherwise take the place of its deck.
            own["critical"] = self.book.critical_table
        self._adopt(own)

    def new_name(self, words: str, section: str = "") -> str:
        """What the file calls a new thing. A table's is made free, and any other has to be."""
        name = re.sub(r"[\W_]+", "-", bounded(words, limits.NAME_LENGTH // 2, "A name").lower()).strip("-")
        if not re.search(r"[^\W\d_]", name):
            raise Refusal("Give it a name with a letter in it, like fuel leak.")
        if section == "tables":
            taken = [each.replace("-", " ") for each in (*self.book.tables, *self.book.decks)]
            return writer.unused_name(name.replace("-", " "), taken).replace(" ", "-")
        if not self.book.is_free_for_a_type(name):
            raise Refusal(f"{quoted(words)} means something in these rules already. Choose another name.")
        return name

    def condition_called(self, words: str) -> str:
        """The name of the one that there is already, or nothing."""
        called = {squashed(each): name for name, rule in self.book.conditions.items() for each in (rule.text, name)}
        called = {"fire": called.get("burning", "")} | called
        return called.get(squashed(words), "") if squashed(words) else ""

    def _merged(self, own: Document) -> Document:
        return library.with_base(own, self.path.stem, [])

    def _inherited(self, own: Document, section: str, name: str) -> Document:
        """An entry as the shipped game has it, if the file builds on that."""
        if own[section].get(name, {}).get("extends") is False:
            return {}
        base = self._merged({key: own[key] for key in ("extends",) if key in own})
        found: Document = base.get(section, {}).get(name, {})
        return found

    def _entry(self, own: Document, section: str, name: str) -> Document:
        entries = own.setdefault(section, {})
        if name not in map(clean, entries) or entries.get(name) is False:
            is_inherited, is_dropped = name in getattr(self.book, section), name in entries
            entries[name] = {"extends": is_inherited} if is_inherited or is_dropped else {}
        return _child(entries, name)

    def _adopt(self, own: Document) -> None:
        """Only a fault of a whole row or table can stand, since a change to another row may mend it."""
        faults: list[Fault] = []
        book = checked(library.with_base(own, self.path.stem, faults), faults)
        was = self.book
        for section in ("tables", "decks", "marks", "conditions"):
            if gone := getattr(was, section).keys() - getattr(book, section).keys():
                name = min(gone)
                raise Refusal(f"{name} is the shipped game's, kept apart from yours of that name, so it cannot change.")
        for fault in faults:
            is_of_a_row = fault.where[:1] in (("tables",), ("decks",)) and len(fault.where) in (2, 4)
            if not (is_of_a_row and fault.where[1] in getattr(was, str(fault.where[0]))) or fault.is_omission:
                raise Refusal(sentence_case(describe_fault("", fault).removeprefix(": ")))
        self._now = _Version(own, book, faults)

    def save(self, warn: Warn = unheard) -> Path:
        """Where it was saved. If that is beside the file, and not in it, `warn` hears why."""
        assert not self._now.faults, "the page shows a fault in place of saving"
        if not self.is_changed:
            return self.path
        text, obstacle = self._in_its_own_layout(), ""
        if not text:
            text, obstacle = writer.as_toml(self._now.own), "is laid out in a way that could not be kept"
        elif self.path.exists() and library.text_of(self.path) != self._text:
            obstacle = "was changed by something else meanwhile"
        if not obstacle:
            write_whole(self.path.resolve(), text.encode(), overwrite=True)
            return self.path
        write_whole(copy := unused_path(self.path), text.encode())
        warn(f"{self.path.name} {obstacle}, so it was left as it is.")
        return copy

    def _in_its_own_layout(self) -> str:
        """Nothing, if it would not read back the same: among dotted keys, tomlkit can misplace a heading."""
        with suppress(ValueError, TOMLKitError):
            if tomllib.loads(text := writer.as_toml(self._now.own, self._text)) == self._now.own:
                return text
        return ""


def _child(document: Document, *keys: str) -> Document:
    """By its keys as a rulebook has them, which is without any control characters."""
    for key in keys:
        document = document.setdefault(next((each for each in document if clean(each) == key), key), {})
    return document
