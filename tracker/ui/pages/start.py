"""The first screen: the games to resume, those to start, and the club's scenarios."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from string import ascii_letters

from tracker.files import preferences
from tracker.files.paths import config_folder, typed_path
from tracker.journal.sequels import Shelf
from tracker.model.text import clean
from tracker.rulebook import library
from tracker.rulebook.games import GAMES
from tracker.ui.entry.desk import Desk
from tracker.ui.pages.files import require_saved
from tracker.ui.pages.new_game import new_game, resume
from tracker.ui.toolkit.lazy_import import lazy_imports
from tracker.ui.toolkit.menu import ColumnMenu, Finder, Item
from tracker.ui.toolkit.prompt import Prompt

with lazy_imports("tracker.ui.pages"):
    from tracker.ui.pages import guide, importer, palette, row_effects, scenario

_SCENARIO_KEYS = "".join(
    key for key in ascii_letters if key not in ("n", "e", "i", "t", "o", "q", *(each.key for each in GAMES))
)


def open_start(desk: Desk) -> None:
    require_saved(desk)
    items = []
    saved = dict(preferences.saved_games())
    campaigns = Shelf(saved).latest_games()
    labels = {each.path: f"{each.campaign.name}, mission {each.campaign.mission}" for each in campaigns}
    earlier = {path for each in campaigns for path in each.earlier}

    def entry(key: str, path: Path) -> Item:
        when = datetime.fromtimestamp(saved[path]).strftime("%a %d %b %H:%M")
        return Item(key, clean(labels.get(path, path.stem)), partial(resume, desk, path), when, "Resume")

    for at, path in enumerate((each for each in saved if each not in earlier), 1):
        items.append(entry(str(at) if at < 10 else "", path))
    games = [Item(each.key, each.title, partial(new_game, desk, each.name), each.detail, "New game") for each in GAMES]
    items += [*games, guided_game(desk)] if saved or desk.has_game else [guided_game(desk), *games]
    for path, key in preferences.letters_of(library.club_files(), _SCENARIO_KEYS).items():
        items.append(Item(key, clean(path.stem), partial(new_game, desk, str(path)), "", "Your scenarios"))
    found = [*items, *(entry("", path) for path in saved if path in earlier)]
    more = jobs(desk)
    listed = [item._replace(detail=f"{item.heading} {item.detail}") for item in found]
    find = partial(palette.open_at_the_start, desk, listed + more)
    shortcuts = {"ctrl+p": ("find", find), "/": ("", find)}
    if not desk.has_game:
        shortcuts["q"] = ("quit", partial(setattr, desk, "has_quit", True))
    desk.open(ColumnMenu(desk, "Games", items + more, shortcuts, stays=not desk.has_game))


def guided_game(desk: Desk) -> Item:
    detail, words = "learn Hitbox in five minutes", "tutorial, practice, beginner"
    return Item("?", "A guided first game", partial(guide.start, desk), detail, "New game", words)


def jobs(desk: Desk) -> list[Item]:
    """Those that need no game."""
    play = partial(_play, desk)
    rows = (
        ("n", "New scenario…", partial(scenario.make_new, desk, play), "set it up once, and keep it", "create, design"),
        (
            "e",
            "Edit a scenario…",
            partial(_edit, desk),
            "one of yours, or a copy of one of these",
            "victory conditions, points",
        ),
        (
            "i",
            "Import a table…",
            partial(importer.open_import, desk, play),
            "paste one, or pick a saved page",
            "house rules",
        ),
        (
            "t",
            "Say what a table does…",
            partial(_give_effects, desk),
            "go down its rows, and have them applied",
            "effects",
        ),
        ("o", "Open a file…", partial(_open_other, desk), "a game or a scenario from another folder", "load"),
    )
    return [Item(key, label, run, detail, "Your own", words) for key, label, run, detail, words in rows]


def _play(desk: Desk, rules: Path | str) -> None:
    """The first screen is opened afresh, so that the new rules are listed behind the form."""
    desk.modes.clear()
    open_start(desk)
    new_game(desk, str(rules))


def _edit(desk: Desk) -> None:
    play = partial(_play, desk)
    shipped = [Item("", game.title, partial(scenario.copy_shipped, desk, game.name, play), "a copy") for game in GAMES]
    _choose_a_file(desk, "Edit which scenario?", lambda path: scenario.change(desk, path, play), shipped)


def _give_effects(desk: Desk) -> None:
    title = "Whose tables? Pick your rules, or type a file's path"
    _choose_a_file(desk, title, lambda path: row_effects.open_effects(desk, path, partial(_play, desk)), [])


def _choose_a_file(desk: Desk, title: str, open_: Callable[[Path], object], others: list[Item]) -> None:
    """One of the club's rules files, or any by its path."""

    def elsewhere(text: str) -> Item:
        return Item("", f"The file {text}", lambda: open_(typed_path(text)), "by its path")

    own = [Item("", clean(path.stem), partial(open_, path)) for path in library.club_files()]
    desk.open(Finder(desk, title, own + others, elsewhere))


def _open_other(desk: Desk) -> None:
    def open_(text: str) -> None:
        path = typed_path(text)
        if path.suffix.lower() == ".toml":
            new_game(desk, str(path))
        else:
            resume(desk, path)

    desk.open(Prompt(desk, "Game file, or rules file (.toml)", open_, is_prose=True))
    desk.say(clean(f"A rules file that is put in {config_folder()} is listed here."), "dim")
