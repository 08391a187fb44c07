"""The first screen: resume a game or start one."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from pathlib import Path

from tracker.engine.actions.roster import Add
from tracker.files import text
from tracker.files.disk import make_folder
from tracker.files.paths import config_folder, games_folder, legal_name, legal_path, typed_path, unused_path
from tracker.journal.game import Game
from tracker.journal.store import DamagedFile
from tracker.model.text import clean
from tracker.rulebook import library
from tracker.rulebook.games import GAMES
from tracker.ui import preferences
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import begin_play, perform
from tracker.ui.pages.files import require_saved
from tracker.ui.toolkit.form import Field, Form
from tracker.ui.toolkit.menu import Item, Menu, confirm
from tracker.ui.toolkit.prompt import Prompt

_CLUB_KEYS = "acdefgjkmnpstuvxyz"


def open_start(desk: Desk) -> None:
    require_saved(desk)
    items = []
    for at, (path, changed) in enumerate(preferences.recent_games(), 1):
        when = datetime.fromtimestamp(changed).strftime("%a %d %b %H:%M")
        items.append(Item(str(at), clean(path.stem), partial(resume, desk, path), when, "Resume"))
    for game in GAMES:
        items.append(Item(game.key, game.title, partial(new_game, desk, game.name), game.detail, "New game"))
    for at, path in enumerate(library.club_files()):
        run = partial(new_game, desk, str(path))
        items.append(Item(_CLUB_KEYS[at : at + 1], clean(path.stem), run, "your club's rules", "New game"))
    items.append(Item("i", "Import a table…", partial(_import, desk), "paste one, or pick a saved page", "More"))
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


def _import(desk: Desk) -> None:
    from tracker.ui.pages.importer import open_import

    def play(rules: str) -> None:
        # Opened afresh, so that the new rules are listed behind the form.
        desk.modes.clear()
        open_start(desk)
        new_game(desk, rules)

    open_import(desk, play)


def _open_other(desk: Desk) -> None:
    def open_(text: str) -> None:
        path = typed_path(text)
        if path.suffix.lower() == ".toml":
            new_game(desk, str(path))
        else:
            resume(desk, path)

    desk.open(Prompt(desk, "Game file, or rules file (.toml)", open_, is_prose=True))


def resume(desk: Desk, path: Path) -> None:
    if desk.has_game and path.resolve() == desk.game.store.path.resolve():
        return
    require_saved(desk)
    try:
        begin_play(desk, Game(path, write=True))
    except DamagedFile as damage:
        if not damage.good_part:
            raise
        question = f"{clean(path.name)} is damaged at line {damage.line}. It will be left as it is"
        confirm(desk, question, "Go on in a copy of the game up to that line", partial(_resume_copy, desk, path))


def _resume_copy(desk: Desk, path: Path) -> None:
    from tracker.journal.creation import recover

    copy = unused_path(path.with_stem(f"{path.stem}-recovered"))
    recover(path, copy)
    resume(desk, copy)


def new_game(desk: Desk, game: str, *, after: Path | None = None) -> None:
    from tracker.engine.rules import choose_switches, default_of, read_rules
    from tracker.files.spreadsheets import doubtful_readings
    from tracker.journal.creation import create_game

    source = library.find_rules(game)
    book = read_rules(source)
    chosen_before = desk.game.rules.switches if after else {}

    def check_switch(name: str, value: str) -> None:
        choose_switches(book, {name: value})

    switches = {
        name: Field(
            name,
            chosen_before.get(name) or default_of(switch),
            f"{switch.text}." if switch.text else "",
            options=switch.values,
            check=partial(check_switch, name),
            needs_explaining=True,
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
    advice = "Who rolls: the app, or the players while you type. t switches in play."
    dice = Field("Dice", desk.game.dice if after else "", advice, options=("app", "table"), needs_explaining=True)

    def start(encoding: str = "") -> None:
        require_saved(desk)
        path, sheet = _place_for(name.value), typed_path(roster.value) if roster.value else None
        if sheet and not encoding and (readings := doubtful_readings(sheet)):
            _ask_encoding(desk, readings, start_in)
            return
        rulings, remarks = {key: field.value for key, field in switches.items()}, list[str]()
        create_game(
            game,
            path,
            dice=dice.value,
            rulings=rulings,
            roster=sheet,
            after=after,
            encoding=encoding,
            warn=remarks.append,
        )
        resume(desk, path)
        for key, unit in book.roster.items() if fighters.value != "none" else ():
            if book.aircraft[unit.type].role == "fighter" and desk.state.aircraft.keys().isdisjoint(unit.stands):
                perform(desk, Add(unit=key))
        if remarks:
            desk.say("\n".join(filter(None, [*remarks, desk.game.store.warning])), "warn")

    def start_in(encoding: str) -> None:
        # So that a fault in the roster leaves the form as it was filled in.
        desk.open(form)
        start(encoding)

    fields = [name, roster, *switches.values()]
    if after:
        fields.append(fighters)
    form = Form(desk, f"New game: {book.title}", [*fields, dice], "Start", start, on_button=True)
    desk.open(form)


def _place_for(name: str) -> Path:
    """A name is a path only if it starts with a folder: "Raid 14/3" is a name."""
    typed = typed_path(name)
    if typed.root or name.startswith(("./", ".\\")) or (len(typed.parts) > 1 and Path(typed.parts[0]).is_dir()):
        path = legal_path(typed)
    else:
        make_folder(games_folder())
        path = games_folder() / legal_name(str(typed))
    return Path(str(path).removesuffix(".jsonl") + ".jsonl")


def _ask_encoding(desk: Desk, readings: dict[str, str], go_on: Callable[[str], None]) -> None:
    items: list[Item] = []
    for encoding, words in readings.items():
        if all(item.label != clean(words) for item in items):
            items.append(Item(str(len(items) + 1), clean(words), partial(go_on, encoding), text.LIKELY[encoding]))
    desk.open(Menu(desk, "The roster does not say how its letters are encoded. Which is right?", items))
