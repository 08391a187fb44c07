"""Importing a table on the screen: paste or pick it, and review what was understood."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve
from platformdirs import user_downloads_path

from tracker.files.disk import make_folder
from tracker.files.paths import config_folder, legal_name, typed_path, unused_path
from tracker.importer import choose_tables, understand
from tracker.importer.datatypes import Options, Understood
from tracker.importer.output import PINNED, numbered_lines, pins_a_result, preview, table_list, write_rules
from tracker.importer.sources import SUFFIXES, Source, from_file, from_paste
from tracker.model.errors import Refusal
from tracker.model.structure import structure
from tracker.model.text import clean, counted, quoted, whole_number
from tracker.reports.reference import effects_text
from tracker.rulebook.library import with_base
from tracker.rulebook.schema import Rulebook
from tracker.rulebook.suggestions import suggest
from tracker.ui.entry.desk import Desk, DeskMode
from tracker.ui.pages import row_effects
from tracker.ui.toolkit.menu import Item, Menu
from tracker.ui.toolkit.mode import DIGITS, Hints, Page
from tracker.ui.toolkit.prompt import Prompt
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Line, Span, Spot, cut, wrap

StartGame = Callable[[str], None]
"""Starts a game from the rules file that it is given."""
_QUESTIONS = {
    "d": ("dice", "Dice, such as 2d6 (nothing: as published)"),
    "l": ("lines", "Lines to read, such as 4-12 (nothing: all)"),
    "e": ("encoding", "Encoding, such as windows-1250"),
}
_OPTION = re.compile(r"--(?:no-)?(dice|lines|columns|encoding)(?: ([\w,+-]*[0-9]))?")


class Review(Reader):
    desk: Desk
    stays_in_view = True

    def __init__(self, desk: Desk, play: StartGame, load: Callable[[str], Source], name: str) -> None:
        """`load` takes an encoding. Only a file has a `name`."""
        super().__init__(desk, "What was understood", self._lines)
        self._play, self._load, self._name, self._options = play, load, name, Options()
        self._shows_source, self._understood = False, Understood()
        self._read()

    def _read(self, **changes: Any) -> None:
        self._options, before = evolve(self._options, **changes), self._understood
        self._source, self._understood, self._cause = Source([]), Understood(), ""
        try:
            self._source = self._load(self._options.encoding)
            self._understood = understand(self._source, self._options)
        except Refusal as refusal:
            self._cause = str(refusal)
        if self._understood.offered.keys() == before.offered.keys():
            self._understood = evolve(self._understood, chosen=before.chosen)
        self._shows_source, self._suggested = bool(self._cause), _suggestions(self._understood)
        super().press("home")

    def press(self, key: str) -> None:
        if key in ("enter", "t"):
            self._ask_name(gives_effects=key == "t")
        elif key in _QUESTIONS:
            option, question = _QUESTIONS[key]
            self._shows_source = self._shows_source or option == "lines"
            now = getattr(self._options, option)
            self.desk.open(_AskOver(self, question, lambda text: self._read(**{option: text}), now))
        elif key == "c":
            self._read(columns=not any(each.table.columns for each in self._understood.tables.values()))
        elif key == "s":
            self._shows_source = not self._shows_source
            super().press("home")
        elif key == "r" and self._has_choice:
            self._ask_table("crit rolls on table", self._roll_for_crit)
        elif key in DIGITS and self._has_choice:
            self._ask_table("Tick or untick table", self._tick).press(key)
        elif not key.isdigit():
            super().press(key)

    def click(self, spot: Spot) -> None:
        self._choose(spot.row, self._tick)

    @property
    def _has_choice(self) -> bool:
        return len(self._understood.offered) > 1

    def _ask_table(self, label: str, change: Callable[[int, list[int]], list[int]]) -> "_AskNumber":
        """`change` is given the number that is typed and those that are chosen, and gives those to choose."""
        names = list(self._understood.offered)

        def accept(text: str) -> None:
            if not (number := whole_number(text)) or not 0 < number <= len(names):
                raise Refusal(f"There is no table {quoted(text)}. They are numbered 1-{len(names)}.")
            self._choose(number, change)

        self.desk.open(question := _AskNumber(self, label, accept, len(names)))
        return question

    def _choose(self, number: int, change: Callable[[int, list[int]], list[int]]) -> None:
        names = list(self._understood.offered)
        numbers = change(number, [names.index(name) + 1 for name in self._understood.chosen])
        self._understood = choose_tables(self._understood, ",".join(map(str, numbers)))

    @staticmethod
    def _tick(number: int, chosen: list[int]) -> list[int]:
        if chosen == [number]:
            raise Refusal("That is the only table left. Tick another first.")
        return [each for each in chosen if each != number] if number in chosen else [*chosen, number]

    @staticmethod
    def _roll_for_crit(number: int, chosen: list[int]) -> list[int]:
        return [number, *chosen]

    def _ask_name(self, *, gives_effects: bool) -> None:
        if self._cause:
            raise Refusal("There is nothing to play yet. Name the dice with d or the lines with l, or go back.")
        name = self._name or self._understood.chosen[0]
        save = partial(self._save, gives_effects=gives_effects)
        self.desk.open(_AskOver(self, "Keep these rules as", save, _place_for(name).stem))

    def _save(self, name: str, *, gives_effects: bool) -> None:
        if not name:
            raise Refusal("Give the rules a name.")
        path = _place_for(name)
        make_folder(path.parent)
        write_rules(self._understood, path)
        self._play(str(path))
        self.desk.say(clean(f"Saved as {path}, and listed on the first screen from now on."))
        if gives_effects:
            row_effects.open_effects(self.desk, path, lambda saved: self._play(str(saved)))

    def _lines(self, width: int) -> list[Line]:
        alerts = [("✗", text, "bad") for text in self._cause.splitlines()]
        alerts += [("?", text, "warn") for text in self._understood.doubts]
        lines = [
            line
            for sign, text, style in alerts
            for line in wrap([Span(f" {sign} {clean(_OPTION.sub(_as_key, text))}", style)], width, 3)
        ]
        lines = lines or [[Span(f" {counted(len(self._understood.tables), 'table')}, and no doubts.", "good")]]
        if self._has_choice and not self._shows_source:
            lines = [*self._ticks(width), [], *lines]
        if pins_a_result(self._understood) and not self._shows_source:
            lines += wrap([Span(f" {PINNED} "), Span(self._offer(), "title")], width, 1)
        room = width - 2
        told = numbered_lines(self._source.lines, room) if self._shows_source else preview(self._understood, room)
        return [*lines, [], *([Span(f" {clean(text)}", "title" if text.startswith("Table ") else "")] for text in told)]

    def _offer(self) -> str:
        found = [each for name in self._understood.chosen for each in self._suggested[name]]
        if not found:
            return "t says what each row does."
        return f"t says what each row does, with {counted(len(found), 'suggestion')} such as {clean(found[0])}."

    def _ticks(self, width: int) -> list[Line]:
        lines = wrap(
            [Span(" Type a number to untick what is no table. r picks the one that crit rolls.", "title")], width, 1
        )
        tables = zip(table_list(self._understood), self._understood.offered.items(), strict=True)
        for number, (text, (name, table)) in enumerate(tables, 1):
            is_ticked = name in self._understood.chosen
            sign = "?" if is_ticked and table.found.doubts else " "
            row = Span(cut(clean(text), width - 2), "" if is_ticked else "dim", Spot(number))
            lines.append([Span(f" {sign}", "warn"), row])
        return lines

    def hints(self) -> Hints:
        playing = [] if self._cause else [("Enter", "play"), ("t", "effects")]
        playing += [(f"1-{len(self._understood.offered)}", "tick"), ("r", "crit")] if self._has_choice else []
        source = ("s", "result" if self._shows_source else "source")
        return [*playing, ("d", "dice"), ("l", "lines"), ("c", "columns"), source, ("↑↓", "scroll"), ("Esc", "back")]


class _AskOver(Prompt):
    """A question that lets the page behind it scroll."""

    def __init__(self, behind: Review, label: str, accept: Callable[[str], object], text: str) -> None:
        super().__init__(behind.desk, label, accept, text=text, is_prose=True)
        self._behind = behind

    def press(self, key: str) -> None:
        if key in ("up", "down", "pageup", "pagedown", "wheel-up", "wheel-down"):
            self._behind.press(key)
        else:
            super().press(key)


class _AskNumber(_AskOver):
    """A number up to `most`. It needs Enter only while another digit could follow."""

    def __init__(self, behind: Review, label: str, accept: Callable[[str], object], most: int) -> None:
        super().__init__(behind, label, accept, "")
        self._most, self.takes_text = most, False

    def press(self, key: str) -> None:
        super().press(key)
        if key in DIGITS and not 0 < (whole_number(self.typed) or 0) * 10 <= self._most:
            super().press("enter")


def _suggestions(understood: Understood) -> dict[str, list[str]]:
    """For each table, what its pinned rows may do, in words."""
    tables = {name: each.table for name, each in understood.offered.items()}
    book = evolve(structure(Rulebook, with_base({}, "", []), []) or Rulebook(), tables=tables)
    found: dict[str, list[str]] = {name: [] for name in tables}
    for name, table in tables.items():
        for cell in table.all_cells():
            if cell.pin and (guess := suggest(cell.text, book, name)) and guess.effects:
                found[name].append(f"{effects_text(book, guess.effects)} for {quoted(cell.text)}")
    return found


def _as_key(option: re.Match[str]) -> str:
    """The importer words its remedies for the command line."""
    return f"the {option[1][0]} key ({option[2]})" if option[2] else f"the {option[1][0]} key"


def _place_for(name: str) -> Path:
    return unused_path(config_folder() / f"{legal_name(name.removesuffix('.toml'))}.toml")


def open_import(desk: Desk, play: StartGame) -> None:
    desk.open(_Choice(desk, play))


def _recent_files() -> list[Path]:
    changed: dict[Path, float] = {}
    for folder in (Path.cwd(), user_downloads_path()):
        with suppress(OSError):
            changed |= {path: path.stat().st_mtime for path in folder.iterdir() if path.suffix.lower() in SUFFIXES}
    return sorted(changed, key=lambda path: -changed[path])[:9]


def _review_file(desk: Desk, play: StartGame, path: Path) -> None:
    if not path.is_file():
        raise Refusal(f"There is no file {path}.")
    desk.open(Review(desk, play, partial(from_file, path), path.stem))


def _file_named(text: str) -> Path | None:
    """A file that is dropped on a terminal arrives as a paste of its path."""
    with suppress(Refusal, OSError, ValueError):
        if "\n" not in text.strip() and (path := typed_path(text)).is_file():
            return path
    return None


def _review_text(desk: Desk, play: StartGame, text: str) -> None:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if path := _file_named(text):
        _review_file(desk, play, path)
    else:
        desk.open(Review(desk, play, lambda _encoding: from_paste(text), ""))


class _Choice(Menu):
    desk: Desk

    def __init__(self, desk: Desk, play: StartGame) -> None:
        self._play = play
        ask = Prompt(desk, "File", lambda text: _review_file(desk, play, typed_path(text)), is_prose=True)
        items = [
            Item("p", "Paste or type a table", lambda: desk.open(_Typing(desk, play)), "copied from a page or a PDF"),
            Item("f", "Name a file…", partial(desk.open, ask), "a saved web page, text, Markdown, CSV or xlsx"),
        ]
        for at, path in enumerate(_recent_files(), 1):
            run = partial(_review_file, desk, play, path)
            items.append(Item(str(at), clean(path.name), run, clean(str(path.parent)), "Latest files"))
        super().__init__(desk, "Import a table", items)

    def paste(self, text: str) -> None:
        _review_text(self.desk, self._play, text)


class _Typing(DeskMode):
    """Some terminals send a paste as keys, so Enter is only ever a line break."""

    takes_text = True

    def __init__(self, desk: Desk, play: StartGame) -> None:
        super().__init__(desk)
        self._play, self._text = play, ""

    def press(self, key: str) -> None:
        if key == "escape" or (key == "backspace" and not self._text):
            self.close()
        elif key == "right":
            _review_text(self.desk, self._play, self._text)
        elif key == "backspace":
            self._text = self._text[:-1]
        elif key == "ctrl+u":
            self._text = ""
        elif len(key) == 1 or key in ("enter", "tab"):
            self._text += {"enter": "\n", "tab": "\t"}.get(key, key)

    def paste(self, text: str) -> None:
        self._text += text.replace("\r\n", "\n").replace("\r", "\n")
        self.press("right")

    def page(self, width: int, height: int) -> Page:
        written = list(enumerate(self._text.split("\n"), 1))[-height:]
        lines = [[Span(f"{at:>4}  ", "dim"), Span(clean(text.expandtabs()))] for at, text in written]
        lines[-1].append(Span(" ", "cursor"))
        if not self._text:
            lines += [[], [Span("      Paste the table just as it was published, with its title and notes.", "dim")]]
        shown = [piece for line in lines for piece in wrap(line, width, 6)]
        return Page("Paste or type a table", shown[-height:], is_whole=True)

    def hints(self) -> Hints:
        return [("→", "read it"), ("Enter", "new line"), ("Ctrl+U", "clear"), ("Esc", "cancel")]
