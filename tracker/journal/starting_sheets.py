"""The sheets that a new game starts with."""

from collections.abc import Iterator

from tracker.engine.rules import rules_class
from tracker.journal.kept_figures import Figures, Kept, changed, differences, in_words, stand_key, stated_figures
from tracker.journal.view import View
from tracker.model.state import Sheet
from tracker.rulebook.library import Document
from tracker.rulebook.scenario import RosterRow
from tracker.rulebook.schema import Rulebook


class Sheets:
    """A new game's sheets: the rulebook's, changed by the referee's figures where the rules file states none."""

    def __init__(self, book: Rulebook, entries: Document, file_name: str) -> None:
        """`entries` are what the rules file itself says of each type."""
        self._book, self._entries, self._file_name, self._kept = book, entries, file_name, Kept.load()
        if not book.kept_figures:
            self._kept.figures.clear()
        self.own_types = self._free(self._kept.types)
        self._used: list[str] = []
        self._overruled: list[str] = []

    def _free(self, sheets: dict[str, Sheet]) -> dict[str, Sheet]:
        """The types of the referee's own making that this game can take."""
        is_free = self._book.is_free_for_a_type
        return {name: sheet for name, sheet in sheets.items() if rules_class(self._book).needs_sheets and is_free(name)}

    def of_types(self, earlier: View | None) -> dict[str, Sheet]:
        """In a sequel, the figures of the earlier game come before kept ones."""
        carried, sheets = earlier.state.sheets if earlier else {}, {}
        for name, stock in self._book.aircraft.items():
            if earlier and name in carried:
                figures = differences(earlier.rules.book.aircraft.get(name, stock), carried[name])
                sheets[name] = self._changed(stock, name, figures, name, is_kept=False)
            elif stock.stand_in and name in self._kept.figures:
                sheets[name] = self._changed(stock, name, self._kept.figures[name], name)
            elif stock.stand_in and name in self._kept.types and self._book.kept_figures:
                sheets[name] = self._changed(stock, name, differences(stock, self._kept.types[name]), name)
        return sheets | self.own_types | self._free(carried)

    def of_stand(self, row: RosterRow, sheet: Sheet) -> Sheet:
        """`sheet` is its type's."""
        stock = self._book.aircraft.get(row.type)
        figures = self._kept.figures.get(stand_key(row.number, row.type))
        if figures is None or (stock and not stock.stand_in):
            return sheet
        figures = {name: value for name, value in figures.items() if getattr(row, name, None) is None}
        return self._changed(stock or sheet, row.type, figures, f"stand {row.number}")

    def _changed(self, stock: Sheet, type_name: str, figures: Figures, whose: str, *, is_kept: bool = True) -> Sheet:
        stated = stated_figures(self._entries.get(type_name) or {}, figures)
        used = {name: value for name, value in figures.items() if name not in stated}
        if used and is_kept:
            self._used.append(f"{whose} with {in_words(used)}")
        if stated:
            self._overruled.append(f"{whose} with {in_words({name: figures[name] for name in stated})}")
        return changed(stock, used)

    def remarks(self) -> Iterator[str]:
        if self._used:
            yield f"Your kept figures are used: {'; '.join(self._used)}."
        if self._overruled:
            yield f"{self._file_name} has its own figures, so these are not used: {'; '.join(self._overruled)}."
