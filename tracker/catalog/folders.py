"""Where Hitbox keeps things."""

import os
from pathlib import Path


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
