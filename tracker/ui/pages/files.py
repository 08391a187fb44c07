"""The pages that write files: exports, handouts and write-ups, and saving a game that has lost its file."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracker.files import preferences
from tracker.files.paths import destination, unused_path
from tracker.journal.chain import Chain, earlier_game
from tracker.journal.game import Game
from tracker.journal.sequels import Shelf, comes_after, nearby
from tracker.journal.view import viewer_for
from tracker.model.errors import Refusal
from tracker.model.text import clean, whole_number
from tracker.reports.export import ENDINGS, export_log, export_sheets, export_write_up
from tracker.reports.log import Selection, chosen_aircraft
from tracker.reports.write_up import WriteUp
from tracker.ui.entry.desk import OPEN_KEY, Desk
from tracker.ui.toolkit.form import Field, Form
from tracker.ui.toolkit.hints import key_label
from tracker.ui.toolkit.menu import Item, Menu, confirm
from tracker.ui.toolkit.prompt import Prompt

NO_YES = ("no", "yes")
_Writing = tuple[Path, Callable[..., None]]
"""The file, with its ending, and what writes it once it is given `overwrite`."""


def open_file_form(
    desk: Desk, title: str, button: str, name: str, fields: list[Field], prepare: Callable[[Path], _Writing]
) -> None:
    """A form that writes a file in the background."""
    where = Field("File", clean(name), f"In {clean(str(Path.cwd()))}, unless you give a folder. The ending is added.")

    def submit() -> None:
        out, write = prepare(destination(where.value, name))
        if out.exists():
            confirm(desk, f"{clean(out.name)} exists already", "Replace it", partial(begin, out, write, overwrite=True))
        else:
            begin(out, write, overwrite=False)

    def begin(out: Path, write: Callable[..., None], *, overwrite: bool) -> None:
        def done() -> None:
            desk.last_written = out.absolute()
            desk.say(f"Wrote {desk.last_written} · {key_label(OPEN_KEY)} opens it")

        def work() -> Callable[[], None]:
            try:
                write(overwrite=overwrite)
            except Refusal as refusal:
                return partial(desk.say, str(refusal), "bad")
            return done

        form.close()
        desk.say(f"Writing {out}…", "dim")
        desk.background(work)

    desk.open(form := Form(desk, title, [where, *fields], button, submit, on_button=True, stays=True))


def open_last_written(desk: Desk) -> None:
    if desk.last_written is None:
        raise Refusal("Nothing has been written yet. P makes the handouts, O the write-up, and E exports the log.")
    open_in_a_browser(desk, desk.last_written.as_uri())


def open_in_a_browser(desk: Desk, address: str) -> None:
    def work() -> Callable[[], None]:
        import webbrowser

        said = "It is open in your browser." if webbrowser.open(address) else f"Open {address} in a browser."
        return partial(desk.say, said)

    desk.background(work)


def _with_ending(out: Path, kind: Field) -> Path:
    return out if out.suffix.lower()[1:] in kind.options else Path(f"{out}.{kind.value}")


def with_html_ending(out: Path) -> Path:
    return Path(str(out).removesuffix(".html") + ".html")


def export(desk: Desk) -> None:
    kind = Field("Format", help_="html is the illustrated report.", options=[ending[1:] for ending in ENDINGS])
    only = Field("For one stand or player", help_="A stand number or a player's name.", if_empty=lambda: "all")
    undone, secrets = Field("Undone actions too", options=NO_YES), Field("Show secrets", options=NO_YES)

    def prepare(out: Path) -> _Writing:
        out, number = _with_ending(out, kind), whole_number(only.value)
        selection = Selection(number, only.value if only.value and number is None else None, undone.value == "yes")
        view = desk.game.view(viewer_for(secrets.value == "yes")).frozen()
        chosen_aircraft(view, selection)  # It refuses an unknown stand or player while the form is still open.
        return out, partial(export_log, view, out, selection)

    name = f"{desk.game.store.path.stem}-turn-{desk.state.turn}"
    open_file_form(desk, "Export the log", "Export", name, [only, undone, secrets, kind], prepare)


def sheets(desk: Desk) -> None:
    paper = Field("Paper", help_="Open the file in a browser and print it.", options=("A4", "Letter"))
    only = Field("For one player", help_="His name, for his handout alone.", if_empty=lambda: "all, and the referee")
    secrets = Field("Show secrets", options=NO_YES)

    def prepare(out: Path) -> _Writing:
        out = with_html_ending(out)
        view = desk.game.view(viewer_for(secrets.value == "yes")).frozen()
        player = view.state.players[view.state.require_player(only.value)] if only.value else None
        return out, partial(export_sheets, view, out, paper=paper.value, player=player)

    name = f"{desk.game.store.path.stem}-sheets-{desk.state.turn}"
    open_file_form(desk, "Handouts and record sheets", "Write them", name, [only, secrets, paper], prepare)


def write_up(desk: Desk) -> None:
    path = desk.game.store.path
    is_a_campaign = desk.state.campaign.mission > 1
    earlier = None if is_a_campaign else earlier_game(path, Shelf(nearby(path)))
    both = Field("With the earlier game", help_=clean(f"This one flew on from {earlier}."), options=("yes", "no"))
    if is_a_campaign:
        both = Field("The whole campaign", help_="With its aces, roll of honour and standings.", options=("yes", "no"))
    kind = Field("Format", help_="html has the charts, and md is for a forum.", options=("html", "md", "json"))

    def prepare(out: Path) -> _Writing:
        out, games = _with_ending(out, kind), [(path, desk.game.view().frozen())]
        is_whole = both.value == "yes"
        if is_a_campaign and is_whole:
            require_saved(desk)

        def write(*, overwrite: bool) -> None:
            before = [(earlier, Game(earlier).view())] if earlier and is_whole else []
            whole = WriteUp.of_campaign(Chain(Game(path))) if is_a_campaign and is_whole else WriteUp(before + games)
            export_write_up(whole, out, overwrite=overwrite)

        return out, write

    fields = [both] if earlier or is_a_campaign else []
    open_file_form(desk, "Write the game up", "Write it", f"{path.stem}-write-up", [*fields, kind], prepare)
    if comes_after(path) and not fields:
        desk.say("The game that this flew on from was not found. 'hitbox report' can be given both files.", "warn")


def require_saved(desk: Desk) -> None:
    if desk.has_game and not desk.game.store.secure():
        raise Refusal(f"This game is NOT SAVED: {desk.game.store.problem}. W saves it in another place.")


def say_where_saved(desk: Desk) -> None:
    require_saved(desk)
    desk.say(f"Every action is saved as you go, in {desk.game.store.path}. W goes on in another file.")


def quit_(desk: Desk) -> None:
    if not desk.has_game or desk.game.store.secure():
        desk.has_quit = True
    else:
        _ask_before_quitting(desk, Item("y", "Save a copy among your games, and quit", partial(_rescue_and_quit, desk)))


def _ask_before_quitting(desk: Desk, way_out: Item) -> None:
    desk.modes.clear()
    desk.message = None
    stay, choose = Item("n", "No", lambda: None), Item("W", "Choose where to save it", partial(save_elsewhere, desk))
    desk.open(Menu(desk, "This game is not in its file. Quit?", [stay, way_out, choose]))


def _rescue_and_quit(desk: Desk) -> None:
    try:
        desk.game.store.rescue()
    except Refusal as refusal:
        _ask_before_quitting(desk, Item("L", "Quit and lose what is not saved", partial(_give_up, desk)))
        desk.say(str(refusal), "bad")
    else:
        desk.has_quit = True


def _give_up(desk: Desk) -> None:
    desk.game.store.give_up()
    desk.has_quit = True


def save_elsewhere(desk: Desk) -> None:
    store = desk.game.store

    def move(text: str) -> None:
        store.move_to(destination(text, store.path.name))
        preferences.note_moved(store.path)
        desk.say(f"The whole game is in {store.path}, and goes on there. {store.warning}".rstrip())

    was_deleted = os.access(store.path.parent, os.W_OK) and not os.path.lexists(store.path)
    offered = store.path if was_deleted else unused_path(Path.home() / store.path.name)
    desk.open(Prompt(desk, "Go on in the new file", move, text=clean(str(offered)), is_prose=True))
