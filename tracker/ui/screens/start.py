"""The first screen: resume a game or start one."""

from datetime import date, datetime
from functools import partial
from pathlib import Path

from tracker.catalog import library
from tracker.catalog.files import make_folder
from tracker.catalog.folders import config_folder, games_folder
from tracker.journal.game import Game
from tracker.journal.store import DamagedFile
from tracker.model.errors import Refusal
from tracker.model.text import clean
from tracker.ui import preferences
from tracker.ui.desk import Desk
from tracker.ui.modes.ask import Ask
from tracker.ui.modes.form import Field, Form
from tracker.ui.modes.menu import Item, Menu, confirm
from tracker.ui.modes.resolving import begin_play, perform

_CLUB_KEYS = "acdefgijkmnpstuvxyz"
_SHIPPED = {
    "ploesti-high": ("h", "Ploesti, high level", "30 B-24s and 20 fighters"),
    "ploesti-low": ("l", "Ploesti, low level", "the same aircraft, over the target"),
    "ploesti-raid": ("r", "Ploesti raid", "the scenario, from secret plans to verdict"),
    "blue-sky": ("b", "Blue Sky special hits", "any aircraft you add"),
    "waagh": ("w", "WAAGH! Air Ace", "2 to 12 ork pilots"),
}


def require_saved(desk: Desk) -> None:
    if desk.has_game and desk.game.store.has_unsaved:
        raise Refusal("This game is not saved yet. W saves it in another place.")


def open_start(desk: Desk) -> None:
    require_saved(desk)
    items = []
    for at, (path, changed) in enumerate(preferences.recent_games(), 1):
        when = datetime.fromtimestamp(changed).strftime("%a %d %b %H:%M")
        items.append(Item(str(at), clean(path.stem), partial(resume, desk, path), when, "Resume"))
    for game, (key, title, detail) in _SHIPPED.items():
        items.append(Item(key, title, partial(new_game, desk, game), detail, "New game"))
    for at, path in enumerate(library.club_files()):
        run = partial(new_game, desk, str(path))
        items.append(Item(_CLUB_KEYS[at : at + 1], clean(path.stem), run, "your club's rules", "New game"))
    items.append(
        Item(
            "o",
            "Open a game or rules file…",
            partial(_open_other, desk),
            clean(f"rules in {config_folder()} are listed"),
            "More",
        )
    )
    if not desk.has_game:
        items.append(Item("q", "Quit", partial(setattr, desk, "has_quit", True), "", "More"))
    desk.open(Menu(desk, "Games", items, stays=not desk.has_game))


def _open_other(desk: Desk) -> None:
    from tracker.ui.screens.files import typed_path

    def open_(text: str) -> None:
        path = typed_path(text)
        new_game(desk, str(path)) if path.suffix.lower() == ".toml" else resume(desk, path)

    desk.open(Ask(desk, "Game file, or rules file (.toml)", open_, is_prose=True))


def resume(desk: Desk, path: Path) -> None:
    if desk.has_game and path.resolve() == desk.game.store.path.resolve():
        return
    try:
        begin_play(desk, Game(path, write=True))
    except DamagedFile as damage:
        if not damage.good_part:
            raise
        question = f"{clean(path.name)} is damaged at line {damage.line}. It will be left as it is"
        confirm(desk, question, "Go on in a copy of the game up to that line", partial(_resume_copy, desk, path))


def _resume_copy(desk: Desk, path: Path) -> None:
    from tracker.journal.creation import recover
    from tracker.ui.screens.files import unused_path

    copy = unused_path(path.with_stem(f"{path.stem}-recovered"))
    recover(path, copy)
    resume(desk, copy)


def new_game(desk: Desk, game: str, *, after: Path | None = None) -> None:
    from tracker.journal.creation import create_game
    from tracker.rules.loading import choose_switches, default_of, read_rules
    from tracker.ui.screens.files import typed_path, unused_path

    source = library.find_rules(game)
    book = read_rules(source)
    chosen_before = desk.game.rules.switches if after else {}

    def check_switch(name: str, value: str) -> None:
        choose_switches(book, {name: value})

    switches = {
        name: Field(
            name,
            chosen_before.get(name) or default_of(switch),
            f"{switch.text}.",
            options=switch.values,
            check=partial(check_switch, name),
        )
        for name, switch in book.switches.items()
    }
    offered = unused_path(games_folder() / f"{source.stem}-{date.today()}.jsonl").stem
    name = Field("Name", clean(offered), clean(f"The game is kept in {games_folder()}, unless you give a folder."))
    roster = Field(
        "Roster sheet", help_="Optional: the path of a CSV, TSV or xlsx file with the columns number and type."
    )
    fighters = Field(
        "Defending fighters", help_="You can also add them later, with A.", options=("none", "the standard flights")
    )
    advice = "Who rolls: the app, or the players at the table while you type. The t key switches at any time."
    dice = Field("Dice", desk.game.dice if after else "", advice, options=("app", "table"))

    def start() -> None:
        make_folder(games_folder())
        typed = typed_path(name.value)
        path = Path(str(typed if len(typed.parts) > 1 else games_folder() / typed).removesuffix(".jsonl") + ".jsonl")
        rulings, sheet = (
            {key: field.value for key, field in switches.items()},
            typed_path(roster.value) if roster.value else None,
        )
        create_game(game, path, dice=dice.value, rulings=rulings, roster=sheet, after=after)
        resume(desk, path)
        for key, unit in book.roster.items() if fighters.value != "none" else ():
            if book.aircraft[unit.type].role == "fighter" and desk.game.state.aircraft.keys().isdisjoint(unit.stands):
                perform(desk, f"add unit {key}")

    fields = [name, roster, *switches.values(), *[fighters] * bool(after), dice]
    desk.open(Form(desk, f"New game: {book.title}", fields, "Start", start, on_button=True))
