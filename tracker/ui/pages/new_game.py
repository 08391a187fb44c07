"""Putting a game on the desk: one that was saved, or a new one from its form."""

from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from pathlib import Path

from tracker.engine.actions.roster import Add
from tracker.files import text
from tracker.files.disk import make_folder
from tracker.files.paths import games_folder, legal_name, legal_path, typed_path, unused_path
from tracker.journal.game import Game
from tracker.journal.store import DamagedFile
from tracker.model.campaign import Campaign
from tracker.model.errors import Refusal, Warn
from tracker.model.state import Sheet
from tracker.model.text import clean, sentence_case, spans
from tracker.rulebook import library
from tracker.rulebook.games import GAMES, has_a_pilot
from tracker.rulebook.own_types import type_summary
from tracker.rulebook.schema import Switch
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import begin_play, perform
from tracker.ui.pages.files import require_saved
from tracker.ui.toolkit.form import Field, Form
from tracker.ui.toolkit.menu import Finder, Item, Menu, confirm

PLAYTEST_KEY = "ctrl+t"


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


def new_game(desk: Desk, game: str, *, from_raid: Path | None = None, after: Path | None = None) -> None:
    """`from_raid` or `after` is the file of the game on the desk."""
    from tracker.engine.rules import choose_switches, default_of, read_rules
    from tracker.files.spreadsheets import doubtful_readings
    from tracker.journal.creation import create_game, next_roster, own_roster, players_of
    from tracker.journal.starting_sheets import Sheets
    from tracker.rulebook.roster import UnknownTypes

    source = library.find_rules(game)
    book = read_rules(source)
    earlier = desk.game.view() if from_raid or after else None
    chosen_before = earlier.rules.switches if earlier else {}

    advice_on = next((each.advice for each in GAMES if each.name == game), {})

    def check_switch(name: str, value: str) -> None:
        choose_switches(book, {name: value})

    switches = {
        name: Field(
            sentence_case(name.replace("-", " ")),
            chosen_before[name] if _is_allowed(switch, chosen_before.get(name)) else default_of(switch),
            " ".join(filter(None, (switch.text and f"{switch.text}.", advice_on.get(name)))),
            options=switch.values,
            check=partial(check_switch, name),
            needs_explaining=True,
        )
        for name, switch in book.switches.items()
    }
    rows = own_roster(book, earlier if from_raid else None)
    rows = next_roster(book, rows, earlier) if earlier and after else rows
    question = "Another player who takes over" if after else "Tonight's name for him, who has"
    players = {
        role: Field(
            f"Player: {role}", help_=f"{question} {spans(stands)}. Empty keeps {role}.", if_empty=partial(str, role)
        )
        for role, stands in players_of(rows).items()
    }
    likes: dict[str, str] = {}
    campaign = earlier.state.campaign if earlier else Campaign()
    title = Field("Campaign", campaign.name or clean(after.stem if after else ""), "Its name on the first screen.")
    # A chain's games are kept together, so that each finds the others.
    folder = after.absolute().parent if after else games_folder()
    stem = f"{source.stem}-{date.today()}" + f"-mission-{campaign.mission + 1}" * bool(after)
    offered = unused_path(folder / f"{stem}.jsonl").stem
    name = Field("Name", clean(offered), clean(f"The game is kept in {folder}, unless you give a folder."))
    advice = "Optional: the path of a CSV, TSV or xlsx file with the columns number and type."
    roster = Field("Roster sheet", help_=advice, if_empty=lambda: "none: the game's own aircraft")
    fighters = Field(
        "Defending fighters", help_="You can also add them later, with A.", options=("none", "the standard flights")
    )
    advice = "Who rolls: the app, or the players while you type. t switches in play."
    dice = Field("Dice", desk.game.dice if earlier else "", advice, options=("app", "table"), needs_explaining=True)

    def create(path: Path, warn: Warn, encoding: str = "") -> None:
        create_game(
            game,
            path,
            dice=dice.value,
            rulings={key: field.value for key, field in switches.items()},
            players={role: field.value for role, field in players.items() if field.value},
            roster=typed_path(roster.value) if roster.value else None,
            likes=likes,
            from_raid=from_raid,
            after=after,
            campaign=title.value if after else "",
            encoding=encoding,
            warn=warn,
        )

    def try_out() -> None:
        from tracker.playtest.plan import of_a_new_game
        from tracker.ui.pages.playtest import open_form

        open_form(desk, of_a_new_game(create))

    def start(encoding: str = "") -> None:
        require_saved(desk)
        path, sheet = _place_for(name.value, folder), typed_path(roster.value) if roster.value else None
        if sheet and not encoding and (readings := doubtful_readings(sheet)):
            ask_encoding(desk, readings, start)
            return
        remarks: list[str] = []
        try:
            create(path, remarks.append, encoding)
        except UnknownTypes as unknown:
            types = book.aircraft | Sheets(book, {}, "").own_types
            ask_likeness(desk, unknown.written[0], types, partial(start_with, unknown.written[0], encoding))
            return
        resume(desk, path)
        for key, unit in book.roster.items() if fighters.value != "none" else ():
            if book.aircraft[unit.type].role == "fighter" and desk.state.aircraft.keys().isdisjoint(unit.stands):
                perform(desk, Add(unit=key))
        if remarks:
            desk.say("\n".join(filter(None, [*remarks, desk.game.store.warning])), "warn")

    def start_with(written: str, encoding: str, like: str) -> None:
        likes[written] = like
        try:
            start(encoding)
        except Refusal:
            likes.clear()
            raise

    fields = [*[title] * bool(after), name, *players.values(), roster, *switches.values()]
    if from_raid and not book.sequel_roster:
        fields.append(fighters)
    # It stays open behind any question about the roster, and goes when the game begins.
    heading = f"{f'Mission {campaign.mission + 1}' if after else 'New game'}: {book.title}"
    shortcuts = {PLAYTEST_KEY: ("playtest", try_out)} if rows and has_a_pilot(book.procedure) else {}
    desk.open(Form(desk, heading, [*fields, dice], "Start", start, on_button=True, stays=True, shortcuts=shortcuts))


def _is_allowed(switch: Switch, chosen: str | None) -> bool:
    """The game before may have had a switch of that name with other values."""
    return chosen is not None and (chosen in switch.values or not switch.values)


def ask_likeness(desk: Desk, label: str, types: Mapping[str, Sheet], then: Callable[[str], object]) -> None:
    items = [Item("", sheet.label or name, partial(then, name), type_summary(sheet)) for name, sheet in types.items()]
    desk.open(Finder(desk, f"There is no {label} yet. Which type is most like it?", items))


def _place_for(name: str, folder: Path) -> Path:
    """A name is a path only if it starts with a folder: "Raid 14/3" is a name."""
    typed = typed_path(name)
    if typed.root or name.startswith(("./", ".\\")) or (len(typed.parts) > 1 and Path(typed.parts[0]).is_dir()):
        path = legal_path(typed)
    else:
        make_folder(folder)
        path = folder / legal_name(str(typed))
    return Path(str(path).removesuffix(".jsonl") + ".jsonl")


def ask_encoding(desk: Desk, readings: dict[str, str], go_on: Callable[[str], None]) -> None:
    items: list[Item] = []
    for encoding, words in readings.items():
        if all(item.label != clean(words) for item in items):
            items.append(Item(str(len(items) + 1), clean(words), partial(go_on, encoding), text.LIKELY[encoding]))
    desk.open(Menu(desk, "The spreadsheet does not say how its letters are encoded. Which is right?", items))
