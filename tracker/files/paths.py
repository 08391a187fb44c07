"""Paths: Hitbox's own folders, and file names as people type them and as every system allows them."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

from tracker.model.errors import Refusal


def tables_folder() -> Path:
    package = Path(__file__).resolve().parent.parent
    installed = package / "_tables"
    return installed if installed.is_dir() else package.parent / "tables"


def games_folder() -> Path:
    from platformdirs import user_data_path

    return (_home() or user_data_path("hitbox", appauthor=False)) / "games"


def config_folder() -> Path:
    from platformdirs import user_config_path

    return _home() or user_config_path("hitbox", appauthor=False)


def _home() -> Path | None:
    home = os.environ.get("HITBOX_HOME")
    return Path(home) if home else None


IS_WINDOWS = os.name == "nt"
_DEVICE = re.compile(r"^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³])(?= *(?:\.|$))", re.IGNORECASE)


def legal_name(name: str) -> str:
    """The nearest name that Windows allows, and so any stick or shared folder too."""
    name = re.sub(r"[<>?*\x00-\x1f]", "", re.sub(r"[:/\\|]", "-", name)).replace('"', "'")
    return _DEVICE.sub(r"\1_", name.rstrip(". ")) or "game"


def legal_path(path: Path) -> Path:
    return path.parent / legal_name(path.name) if path.name else path


def unused_path(wanted: Path) -> Path:
    candidates = (wanted.with_stem(f"{wanted.stem}-{count}") if count > 1 else wanted for count in range(1, 10_000))
    return next((path for path in candidates if not os.path.lexists(path)), wanted)


def typed_path(text: str) -> Path:
    """A path as it is typed, or as a file manager drops it on a terminal."""
    text = text.strip()
    if not os.path.lexists(text):
        text = unquoted(text)
    if not text.strip():
        raise Refusal("Give the name of a file.")
    try:
        return Path(text).expanduser()
    except RuntimeError:
        raise Refusal(f"There is no home folder for {text}.") from None


def unquoted(text: str) -> str:
    """A path without what a terminal adds for the sake of its shell."""
    if for_powershell := re.fullmatch(r"& '(.*)'", text):
        return for_powershell[1].replace("''", "'")
    # Windows divides a path with backslashes. Elsewhere they shield a space or a quote.
    if not IS_WINDOWS and "\\" in text:
        with suppress(ValueError):
            [text] = shlex.split(text)
            return text
    if in_quotes := re.fullmatch(r"""(["'])(.*)\1""", text):
        text = in_quotes[2]
    if text.lower().startswith("file://"):
        from urllib.request import url2pathname

        with suppress(OSError):
            return url2pathname(re.sub(r"(?i)^file:(?://(?:localhost)?(?=/))?", "", text))
    return text


def destination(text: str, name: str) -> Path:
    """The file to write: the path that is typed, or `name` inside it if that is a folder."""
    path = typed_path(text)
    return legal_path(path / name if path.is_dir() else path)
