"""The forms that write handouts, write-ups and exports."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracker.files.paths import destination
from tracker.journal.game import Game
from tracker.journal.sequels import comes_after, earlier_game
from tracker.journal.view import viewer_for
from tracker.model.errors import Refusal
from tracker.model.text import clean, whole_number
from tracker.reports.export import ENDINGS, Selection, export_log, export_sheets, export_write_up
from tracker.reports.selection import chosen_aircraft
from tracker.ui import preferences
from tracker.ui.entry.desk import Desk
from tracker.ui.toolkit.form import Field, Form

NO_YES = ("no", "yes")


def _write(desk: Desk, out: Path, overwrite: bool, write: Callable[[], None]) -> None:
    if out.exists() and not overwrite:
        raise Refusal(f"{out} exists already. Choose another name, or say yes to replacing it.")

    def work() -> Callable[[], None]:
        try:
            write()
        except Refusal as refusal:
            problem = str(refusal)
            return lambda: desk.say(problem, "bad")
        return lambda: desk.say(f"Wrote {out.absolute()}")

    desk.say(f"Writing {out}…", "dim")
    desk.background(work)


def _common_fields(name: str) -> tuple[Field, Field, Field]:
    where = Field("File", clean(name), f"In {clean(str(Path.cwd()))}, unless you give a folder. The ending is added.")
    return where, Field("Show secrets", options=NO_YES), Field("Replace the file if it exists", options=NO_YES)


def export(desk: Desk) -> None:
    kind = Field("Format", help_="html is the illustrated report.", options=[ending[1:] for ending in ENDINGS])
    only, undone = (
        Field("Only", help_="A stand number or a player; empty for all."),
        Field("Undone actions too", options=NO_YES),
    )
    name = f"{desk.game.store.path.stem}-turn-{desk.state.turn}"
    where, secrets, replace = _common_fields(name)

    def submit() -> None:
        out, number = destination(where.value, name), whole_number(only.value)
        out = out if out.suffix.lower() in ENDINGS else Path(f"{out}.{kind.value}")
        selection = Selection(number, only.value if only.value and number is None else None, undone.value == "yes")
        view, overwrite = desk.game.view(viewer_for(secrets.value == "yes")).frozen(), replace.value == "yes"
        chosen_aircraft(view, selection)  # It refuses an unknown stand or player while the form is still open.
        _write(desk, out, overwrite, lambda: export_log(view, out, selection, overwrite=overwrite))

    desk.open(
        Form(desk, "Export the log", [where, only, undone, secrets, replace, kind], "Export", submit, on_button=True)
    )


def sheets(desk: Desk) -> None:
    paper = Field("Paper", help_="Open the file in a browser and print it.", options=("A4", "Letter"))
    only = Field("Only", help_="A player, for his handout alone; empty for all, with the referee's tables.")
    name = f"{desk.game.store.path.stem}-sheets-{desk.state.turn}"
    where, secrets, replace = _common_fields(name)

    def submit() -> None:
        out = Path(str(destination(where.value, name)).removesuffix(".html") + ".html")
        view, overwrite = desk.game.view(viewer_for(secrets.value == "yes")).frozen(), replace.value == "yes"
        player = view.state.players[view.state.require_player(only.value)] if only.value else None
        write = partial(export_sheets, view, out, paper=paper.value, player=player, overwrite=overwrite)
        _write(desk, out, overwrite, write)

    fields = [where, only, secrets, replace, paper]
    desk.open(Form(desk, "Handouts and record sheets", fields, "Write them", submit, on_button=True))


def write_up(desk: Desk) -> None:
    path = desk.game.store.path
    nearby = [*path.parent.glob("*.jsonl"), *(recent for recent, _ in preferences.recent_games())]
    earlier = earlier_game(path, nearby)
    both = Field("With the earlier game", help_=clean(f"This one flew on from {earlier}."), options=("yes", "no"))
    kind = Field("Format", help_="html has the charts, and md is for a forum.", options=("html", "md", "json"))
    name = f"{path.stem}-write-up"
    where, _, replace = _common_fields(name)

    def submit() -> None:
        out, overwrite = destination(where.value, name), replace.value == "yes"
        out = out if out.suffix.lower()[1:] in kind.options else Path(f"{out}.{kind.value}")
        games = [(path, desk.game.view().frozen())]
        if earlier and both.value == "yes":
            games.insert(0, (earlier, Game(earlier).view()))
        _write(desk, out, overwrite, partial(export_write_up, games, out, overwrite=overwrite))

    fields = [where, both, replace, kind] if earlier else [where, replace, kind]
    desk.open(Form(desk, "Write the game up", fields, "Write it", submit, on_button=True))
    if comes_after(path) and not earlier:
        desk.say("The game that this flew on from was not found. 'hitbox report' can be given both files.", "warn")
