"""A scenario as it is being set up: the rows of the page, and the rules file that they make."""

import re
from contextlib import suppress
from copy import deepcopy
from difflib import get_close_matches
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from tracker.engine.rules import checked, rules_class
from tracker.files.paths import config_folder, legal_name, unused_path
from tracker.journal.starting_sheets import Sheets
from tracker.model import limits
from tracker.model.bands import read_spans
from tracker.model.errors import Refusal
from tracker.model.state import Sheet
from tracker.model.structure import Fault, structure, unstructure
from tracker.model.text import listing, quoted, sentence_case, spans, spelt_as
from tracker.rulebook import library, writer
from tracker.rulebook.library import Document
from tracker.rulebook.own_types import made_like, type_key
from tracker.rulebook.roster import find_type, read_ratings
from tracker.rulebook.schema import ROLES, Rulebook
from tracker.ui.pages import scenario_fields as fields
from tracker.ui.toolkit.grid import Part, Place, Row

FORMATION = "formation"
_BORROWED = {"tables": (FORMATION, "slip"), "counters": ("climb",)}
"""What any scenario can take from the convention game, to have its formations fly themselves."""
NEW = {
    "extends": "blue-sky",
    "points": {"hit": {"for": "hit", "worth": 1}, "kill": {"for": "kill", "worth": 10}},
}


class _Source(NamedTuple):
    """What a row was when the page was opened."""

    name: str
    entry: Document
    cells: dict[str, str]


_NO_SOURCE = _Source("", {}, {})


class Composed(NamedTuple):
    own: Document
    faults: dict[Place, str]
    other_faults: list[Fault]
    """In parts of the file that the page has no field for."""


class Draft:
    def __init__(self, own: Document, path: Path | None = None) -> None:
        """`own` is what a club's file says, and `path` where that file is."""
        self._own, self.opened_from = own, path
        merged = library.with_base(own, path.stem if path else "", [])
        self._book = structure(Rulebook, merged, []) or Rulebook()
        self._kept = Sheets(self._book, own.get("aircraft") or {}, "").of_types(None)
        """The referee's own figures and types. Those that the roster uses go into the file."""
        self._sources: dict[Row, _Source] = {}
        mission = own.get("handout", {}).get("mission", [])
        story = " ".join(str(each.get("text", "") if isinstance(each, dict) else each) for each in mission)
        heading = {"title": merged["title"], "extends": own.get("extends", ""), "file": path.stem if path else ""}
        self._heading, self._briefing = self._row("", {}, heading), self._row("", {}, {"mission": story})
        unread = rules_class(self._book).unread
        self._sections = {
            section: Part(
                [column for column in columns if column.key not in unread],
                self._rows_of(section, merged),
                fields.NEW_ROWS.get(section, ""),
            )
            for section, columns in fields.SECTIONS.items()
            if section not in unread
        }
        self.parts = [Part(fields.HEADING, [self._heading]), Part(fields.BRIEFING, [self._briefing])]
        self.parts += self._sections.values()

    # From the file to the page

    def _row(self, name: str, entry: Document, cells: Document) -> Row:
        row = Row({key: fields.text_of(value) for key, value in cells.items()})
        self._sources[row] = _Source(name, entry, dict(row.cells))
        return row

    def _rows_of(self, section: str, merged: Document) -> list[Row]:
        entries = merged.get(section, {}) if section in fields.NEW_ROWS else {"": merged.get(section, {})}
        rows = []
        for name, entry in entries.items():
            cells = {column.key: entry.get(column.key) for column in fields.SECTIONS[section]}
            if section == "roster":
                sheet = self.types.get(str(cells["type"]))
                cells |= {"group": entry.get("group", name), "type": (sheet and sheet.label) or cells["type"]}
            elif section == "each_turn":
                cells["results"] = self._results_of(str(cells["table"]))
            rows.append(self._row(name, entry, cells))
        return rows

    def _results_of(self, table: str) -> str:
        if table == FORMATION and table not in self._book.tables:
            return fields.results_text(_convention_game()["tables"][table])
        return fields.results_text(unstructure(self._book.tables[table])) if table in self._book.tables else ""

    def _is_untouched(self, row: Row, key: str) -> bool:
        return row in self._sources and row[key] == self._sources[row].cells.get(key, "").strip()

    def _section_of(self, row: Row) -> str:
        return next((section for section, part in self._sections.items() if row in part.rows), "")

    def _filled(self, section: str) -> list[Row]:
        return [row for row in self._sections[section].rows if not row.is_blank] if section in self._sections else []

    # Types

    @property
    def types(self) -> dict[str, Sheet]:
        return self._book.aircraft | self._kept

    def _type_of(self, row: Row) -> str:
        found = find_type(row["type"], self.types)
        return found[0] if found else ""

    def _types_like(self, row: Row) -> list[str]:
        return fields.fitting(row["type"], self._options(row, "type"))

    @property
    def unknown_types(self) -> list[str]:
        """Those that could be made from a similar one."""
        names = (row["type"] for row in self._filled("roster") if not (self._type_of(row) or self._types_like(row)))
        return list(names) if rules_class(self._book).needs_sheets else []

    @property
    def sides_spelt_alike(self) -> list[str]:
        """Two that may be one side and a slip of the finger, if there are any."""
        sides = dict.fromkeys(filter(None, (row["side"] for row in self._filled("roster"))))
        alike = (pair for pair in combinations(sides, 2) if get_close_matches(pair[0], pair[1:], cutoff=0.82))
        return list(next(alike, ()))

    def make_type(self, label: str, like: str) -> None:
        self._kept[type_key(self._book, self.types, label)] = made_like(self._book, self.types, like, label)

    # Help with typing

    def _options(self, row: Row, key: str) -> list[str]:
        book, section = self._book, self._section_of(row)
        if key == "extends":
            return writer.plain_games(book.procedure)
        if key == "type":
            return [sheet.label or name for name, sheet in self.types.items()]
        if key in ("if", "unless"):
            flown = dict.fromkeys(filter(None, map(self._type_of, self._filled("roster"))))
            return [*ROLES, *flown, *book.conditions, *book.marks]
        if key == "table":
            return list(dict.fromkeys([FORMATION, *book.tables]))
        if key == "otherwise" or (section, key) == ("each_turn", "side"):
            sides = (each["side"] or book.side_of(self._type_of(each)) for each in self._filled("roster"))
            return list(dict.fromkeys(filter(None, sides)))
        return list(fields.WORDS.get((section, key), ()))

    def choices(self, place: Place) -> list[str]:
        row, key = place
        found = fields.fitting(row[key], options := self._options(row, key))
        return options if [row[key]] == found else found

    def tidy(self, place: Place) -> None:
        row, key = place
        if not row[key] or self._is_untouched(row, key):
            return
        if key == "type":
            known, fitting = self._type_of(row), self._types_like(row)
            if known or len(fitting) == 1:
                row.cells[key] = (self.types[known].label or known) if known else fitting[0]
        elif key == "side" and self._section_of(row) == "roster":
            row.cells[key] = spelt_as(row[key], (each[key] for each in self._filled("roster") if each is not row))
        elif key == "numbers":
            row.cells[key] = self._stands(row)
        elif key == "altitude":
            row.cells[key] = row[key].upper()
        elif key == "ratings":
            with suppress(Refusal):
                row.cells[key] = fields.text_of(self._read(row, key))
        else:
            row.cells[key] = next(iter(fields.fitting(row[key], self._options(row, key))), row[key])
        self._fill_in_beside(row, key)

    def _stands(self, row: Row) -> str:
        count = re.fullmatch(r"(?i)x ?([0-9]{1,3})|([0-9]{1,3}) ?x", row["numbers"])
        if not count or not int(count[1] or count[2]):
            return re.sub(r"(?i)(?<=[0-9]) ?(to|–) ?(?=[0-9])", "-", row["numbers"])
        first = 1 + max(
            (n for each in self._filled("roster") for n in read_spans(each["numbers"], limits.AIRCRAFT)), default=0
        )
        return spans(range(first, first + int(count[1] or count[2])))

    def _fill_in_beside(self, row: Row, key: str) -> None:
        rows = self._sections["roster"].rows
        if key == "type" and row not in self._sources and rows.index(row):
            row.cells.setdefault("side", rows[rows.index(row) - 1]["side"])
        elif key == "table":
            row.cells["results"] = self._results_of(row[key]) or row["results"]
            row.cells.setdefault("for", "group" if row[key] == FORMATION else "game")
            row.cells.setdefault("if", "bomber" if row[key] == FORMATION else "")

    def victory_with(self, side: str, points: int, otherwise: str) -> dict[Place, str]:
        """The fields that change if that side is to need so many points. Another side keeps its own."""
        row = self._sections["victory"].rows[0]
        needs = self._read(row, "needs") if row["needs"] else {}
        changed = {(row, "otherwise"): otherwise} if otherwise else {}
        return changed | {(row, "needs"): fields.text_of(needs | {spelt_as(side, needs): points})}

    # From the page to the file

    def _read(self, row: Row, key: str) -> Any:
        text = row[key]
        if key == "type":
            return self._type_of(row) or self._refuse_type(row)
        if key == "ratings":
            return read_ratings(text, self._book.ratings, self.types.get(self._type_of(row), Sheet()))
        if key in ("if", "unless") and "," in text:
            return [name.strip() for name in text.split(",") if name.strip()]
        return fields.READERS.get(key, str)(text)

    def _refuse_type(self, row: Row) -> NoReturn:
        text = row["type"]
        if fitting := self._types_like(row):
            raise Refusal(f"{quoted(text)} could be {listing(fitting, 'or')}. Type more of it.")
        if text not in self.unknown_types:
            raise Refusal(f"There is no type {quoted(text)}. Empty the field to see the list.")
        type_key(self._book, self.types, text)  # It refuses a name that no new type can have.
        raise Refusal(f"There is no type {quoted(text)} yet. Saving asks which is most like it.")

    def _entry(self, section: str, row: Row, faults: dict[Place, str]) -> Document:
        """What it has no field for stays as it was. So does a list of names, whose text may not say it all."""
        entry = dict(self._sources.get(row, _NO_SOURCE).entry)
        for column in self._sections[section].columns:
            key = column.key
            if key in ("group", "results") or (key == "names" and self._is_untouched(row, key)):
                continue
            if row[key]:
                try:
                    entry[key] = self._read(row, key)
                except Refusal as refusal:
                    faults[row, key] = str(refusal)
                    entry[key] = row[key]
            elif key in fields.REQUIRED or (section, key) == ("points", "for"):
                faults[row, key] = "This row needs it. Fill it in, or take the row out with Ctrl+D."
            else:
                entry.pop(key, None)
        return entry

    def _entries(self, section: str, faults: dict[Place, str]) -> dict[str, tuple[Row, Document]]:
        """By their names in the file. A row keeps its name, and so its place and comments, whatever its group is."""
        rows, found = self._filled(section), dict[str, tuple[Row, Document]]()
        kept = {row: self._sources[row].name for row in rows if row in self._sources}
        for row in rows:
            wanted = row["group"] or row["type"] or row["table"] or row["for"] or "group"
            name = kept.get(row) or writer.unused_name(wanted, {*kept.values(), *found})
            entry = self._entry(section, row, faults)
            if not self._is_untouched(row, "group") and (row["group"] or row in kept):
                entry.pop("group", None)
                entry |= {"group": row["group"]} if row["group"] != name else {}
            found[name] = row, entry
        return found

    def _rules(self, faults: dict[Place, str]) -> Document:
        """The file without the sections that the page has rows for."""
        own = deepcopy({key: value for key, value in self._own.items() if key not in self._sections})
        own |= {"title": self._heading["title"], "extends": self._heading["extends"], "kept_figures": False}
        if not own["title"]:
            faults[self._heading, "title"] = "Give the scenario a title."
        if not own["extends"]:
            del own["extends"]
        if not self._is_untouched(self._briefing, "mission"):
            own.setdefault("handout", {})["mission"] = list(filter(None, [self._briefing["mission"]]))
        for name in filter(self._kept.__contains__, map(self._type_of, self._filled("roster"))):
            own.setdefault("aircraft", {})[name] = {"extends": False} | unstructure(self._kept[name])
        return own

    def _add_tables(self, own: Document, inherited: Document, faults: dict[Place, str]) -> None:
        """Those that the rolls of each turn name, and that the rules do not have."""
        for row in filter(lambda row: row["table"], self._filled("each_turn")):
            name, known = row["table"], inherited.get("tables", {}).get(row["table"])
            if name == FORMATION and not known:
                for section, names in _BORROWED.items():
                    for each in names:
                        own.setdefault(section, {}).setdefault(each, _convention_game()[section][each])
                known = own["tables"][name]
            try:
                if known and row["results"] not in ("", fields.results_text(known).strip()):
                    self._require_rewritable(name)
                elif known:
                    continue
                own.setdefault("tables", {})[name] = fields.read_results(name, row["results"])
            except Refusal as refusal:
                faults[row, "results"] = str(refusal)

    def _require_rewritable(self, name: str) -> None:
        """Only a table that says no more than its results could have been typed here."""
        table = self._own.get("tables", {}).get(name)
        with suppress(Refusal):
            if table and table == fields.read_results(name, fields.results_text(table)):
                return
        raise Refusal(f"The table {name} has effects that would be lost. Empty this field, or name a new table.")

    def compose(self) -> Composed:
        faults, found = dict[Place, str](), list[Fault]()
        own, rows = self._rules(faults), dict[tuple[str, str], Row]()
        wanted = dict[str, Document]()
        for row in self._filled("victory"):
            wanted["victory"] = self._entry("victory", row, faults)
        for section in self._sections.keys() & fields.NEW_ROWS.keys():
            entries = self._entries(section, faults)
            wanted[section] = {name: entry for name, (_, entry) in entries.items()}
            rows |= {(section, name): row for name, (row, _) in entries.items()}
        inherited = library.with_base(own, "", [])
        self._add_tables(own, inherited, faults)
        for section in self._sections:
            if changes := writer.differences(inherited.get(section, {}), wanted.get(section, {}), (section,)):
                own[section] = changes
        self._book = structure(Rulebook, inherited, []) or self._book
        checked(library.with_base(own, "", found), found)
        if self.path != self.opened_from and self.path.exists():
            faults[self._heading, "file"] = (
                f"There is a scenario called {quoted(self.path.stem)} already. Choose another name."
            )
        return self._placed(own, found, rows, faults)

    def _placed(
        self, own: Document, found: list[Fault], rows: dict[tuple[str, str], Row], faults: dict[Place, str]
    ) -> Composed:
        """Each fault at its field. One that follows from a field that could not be read is not told."""
        unreadable, others = {row for row, _ in faults}, []
        for fault in found:
            place = self._place_of(fault, rows)
            if place is None:
                others.append(fault)
            elif place[0] not in unreadable or place[0] is self._heading:
                faults.setdefault(place, _worded(fault, place))
        order = [(row, column.key) for part in self.parts for row in part.rows for column in part.columns]
        return Composed(own, {place: faults[place] for place in order if place in faults}, others)

    def _place_of(self, fault: Fault, rows: dict[tuple[str, str], Row]) -> Place | None:
        section, name, key = (*map(str, fault.where), "", "", "")[:3]
        if section == "extends" or (not section and self._heading["extends"] != self._own.get("extends", "")):
            return self._heading, "extends"
        if (section, name) == ("handout", "mission"):
            return self._briefing, "mission"
        if section == "tables" and name not in self._own.get("tables", {}):
            return next(((row, "results") for row in self._filled("each_turn") if row["table"] == name), None)
        if section == "victory" and section in self._sections:
            row, key = self._sections[section].rows[0], name
        elif (section, name) in rows:
            row = rows[section, name]
        else:
            return None
        keys = [column.key for column in self._sections[section].columns]
        return row, key if key in keys else keys[0]

    def faults(self) -> dict[Place, str]:
        return self.compose().faults

    @property
    def path(self) -> Path:
        name = self._heading["file"].removesuffix(".toml")
        if self.opened_from and name == self.opened_from.stem:
            return self.opened_from
        wanted = config_folder() / f"{legal_name((name or self._heading['title'])[: limits.NAME_LENGTH])}.toml"
        return wanted if name else unused_path(wanted)


def _worded(fault: Fault, place: Place) -> str:
    """A rules file's fault follows the name of its key."""
    if not fault.problem[:1].islower():
        return fault.problem
    key = next((str(each) for each in reversed(fault.where[2:]) if each != place[1]), "")
    return f"{sentence_case(key) or 'This'} {fault.problem}"


@cache
def _convention_game() -> Document:
    return library.read_document(library.find_rules("bomber-stream"), [])
