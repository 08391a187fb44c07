"""The scenario page: opening it for a new scenario, a file or the game under way, playtesting it, and saving it."""

import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracker.engine.rules import read_rules, refuse_faults
from tracker.files.disk import make_folder, write_whole
from tracker.model.errors import Refusal
from tracker.model.structure import Fault, structure
from tracker.model.text import clean, counted, quoted
from tracker.playtest import plan
from tracker.reports.set_up import set_up_of
from tracker.rulebook import library, writer
from tracker.rulebook.faults import describe_fault
from tracker.rulebook.schema import Rulebook
from tracker.ui.entry.desk import Desk
from tracker.ui.pages import playtest
from tracker.ui.pages.new_game import PLAYTEST_KEY, ask_likeness
from tracker.ui.pages.scenario_draft import NEW, Composed, Draft
from tracker.ui.toolkit.grid import Grid
from tracker.ui.toolkit.menu import confirm

Saved = Callable[[Path], object]
"""What follows once it is saved."""


def make_new(desk: Desk, then: Saved) -> None:
    _open(desk, "New scenario", Draft(NEW), "", then)


def copy_shipped(desk: Desk, game: str, then: Saved) -> None:
    own = writer.own_words(book := read_rules(library.find_rules(game)))
    _open(desk, f"A copy of {book.title}", Draft(own | {"title": f"{book.title}, our way"}), "", then)


def change(desk: Desk, path: Path, then: Saved) -> None:
    faults: list[Fault] = []
    structure(Rulebook, library.read_document(path, faults), faults)
    # A value of the wrong kind can be shown in its field. A section or an entry of the wrong kind has no row.
    refuse_faults(path, [fault for fault in faults if fault.problem.startswith(("must be a table", "must be a list"))])
    text = library.text_of(path)
    _open(desk, clean(f"Scenario: {path.name}"), Draft(tomllib.loads(text), path), text, then)


def save_the_game(desk: Desk) -> None:
    own = writer.own_words(set_up_of(desk.game.view(), clean(desk.game.store.path.stem)))
    _open(desk, "This game's set-up as a scenario", Draft(own), "", lambda _path: None)


def _open(desk: Desk, title: str, draft: Draft, earlier: str, then: Saved) -> None:
    """`earlier` is the text of its file."""

    def once_whole(refusal: str, go_on: Callable[[Composed], None]) -> None:
        def make_type(label: str, like: str) -> None:
            draft.make_type(label, like)
            once_whole(refusal, go_on)

        if unknown := draft.unknown_types:
            ask_likeness(desk, unknown[0], draft.types, partial(make_type, unknown[0]))
            return
        composed = draft.compose()
        if composed.faults:
            grid.show(next(iter(composed.faults)))
            raise Refusal(f"{refusal}: {counted(len(composed.faults), 'field')} to mend, marked ✗.")
        go_on(composed)

    def set_victory(side: str, points: int, otherwise: str) -> None:
        for place, text in draft.victory_with(side, points, otherwise).items():
            grid.fill_in(place, text)

    def try_out(composed: Composed) -> None:
        refuse_faults(Path(draft.path.name), composed.other_faults)
        rules = writer.as_toml(composed.own).encode()
        playtest.open_form(desk, plan.of_written_rules(lambda path: write_whole(path, rules)), set_victory)

    def save(composed: Composed) -> None:
        path, (own, _, other_faults) = draft.path, composed
        make_folder(path.parent)
        write_whole(path, writer.as_toml(own, earlier).encode(), overwrite=path == draft.opened_from)
        grid.close()
        if other_faults:
            told = "\n".join(describe_fault(path.name, fault) for fault in other_faults[:3])
            desk.say(f"Saved as {path}, but it cannot be played until that file is mended:\n{told}", "warn")
            return
        then(path)
        desk.say(f"Saved as {path}" + (". The first screen lists it." if path in library.club_files() else ""))

    def check_sides(composed: Composed) -> None:
        if alike := draft.sides_spelt_alike:
            question = clean(f"{' and '.join(map(quoted, alike))} will be two sides. Is that meant?")
            confirm(desk, question, "Yes, save it so", partial(save, composed))
        else:
            save(composed)

    shortcuts = {PLAYTEST_KEY: ("playtest", partial(once_whole, "No playtest yet", try_out))}
    desk.open(grid := Grid(desk, title, draft, partial(once_whole, "Not saved yet", check_sides), shortcuts))
