"""What the screen remembers between games. Losing it costs nothing, so it never stands in the way."""

import json
from contextlib import suppress
from pathlib import Path

from attrs import evolve, field, frozen

from tracker.files.disk import make_folder, read_bytes, write_whole
from tracker.files.paths import config_folder, games_folder
from tracker.model.errors import Refusal
from tracker.model.structure import structure, unstructure

MOST_RECENT = 9


@frozen
class Preferences:
    is_light: bool = False
    recent: tuple[str, ...] = ()
    letters: dict[str, str] = field(factory=dict)
    """The key of each scenario on the first screen, by the name of its file."""
    moved: tuple[str, ...] = ()
    """The files that games have lately gone on in, which nothing in them tells from a mere copy."""

    @property
    def theme(self) -> str:
        return "light" if self.is_light else "dark"


def load() -> Preferences:
    with suppress(Refusal, ValueError, RecursionError):
        return structure(Preferences, json.loads(read_bytes(config_folder() / "screen.json")), []) or Preferences()
    return Preferences()


def save(preferences: Preferences) -> None:
    with suppress(Refusal):
        make_folder(config_folder())
        write_whole(config_folder() / "screen.json", json.dumps(unstructure(preferences)).encode(), overwrite=True)


def note_opened(game: Path) -> None:
    preferences, path = load(), str(game.resolve())
    if preferences.recent[:1] != (path,):
        save(evolve(preferences, recent=tuple(dict.fromkeys((path, *preferences.recent)))[:MOST_RECENT]))


def note_moved(game: Path) -> None:
    note_opened(game)
    preferences = load()
    save(evolve(preferences, moved=(str(game.resolve()), *preferences.moved)[:MOST_RECENT]))


def moved_paths() -> list[Path]:
    return list(map(Path, load().moved))


def letters_of(files: list[Path], keys: str) -> dict[Path, str]:
    """One of the keys for each file, while they last. It keeps that key for as long as it is there."""
    preferences, names = load(), [path.name for path in files]
    letters = {name: key for name, key in preferences.letters.items() if name in names and key in set(keys)}
    free = [key for key in keys if key not in letters.values()]
    letters |= dict(zip([name for name in names if name not in letters], free, strict=False))
    if letters != preferences.letters:
        save(evolve(preferences, letters=letters))
    return {path: letters.get(path.name, "") for path in files}


def recent_games() -> list[tuple[Path, float]]:
    return saved_games()[:MOST_RECENT]


def recent_paths() -> list[Path]:
    return [path for path, _ in recent_games()]


def saved_games() -> list[tuple[Path, float]]:
    """With the time of each one's last change, latest first."""
    found = {}
    for path in (*map(Path, load().recent), *games_folder().glob("*.jsonl")):
        with suppress(OSError):
            found[path.resolve()] = path.stat().st_mtime
    return sorted(found.items(), key=lambda item: -item[1])
