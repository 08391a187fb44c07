"""What the screen remembers between games. Losing it costs nothing, so it never stands in the way."""

import json
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from tracker.files.disk import make_folder, read_bytes, write_whole
from tracker.files.paths import config_folder, games_folder
from tracker.model.errors import Refusal
from tracker.model.structure import structure, unstructure

MOST_RECENT = 9


@frozen
class Preferences:
    is_light: bool = False
    recent: tuple[str, ...] = ()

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


def recent_games() -> list[tuple[Path, float]]:
    """With the time of each one's last change, latest first."""
    found = {}
    for path in (*map(Path, load().recent), *games_folder().glob("*.jsonl")):
        with suppress(OSError):
            found[path.resolve()] = path.stat().st_mtime
    return sorted(found.items(), key=lambda item: -item[1])[:MOST_RECENT]
