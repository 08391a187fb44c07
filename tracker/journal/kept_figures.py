"""The referee's own aircraft figures, kept from game to game."""

import json
from pathlib import Path

from tracker.files.disk import make_folder, write_whole
from tracker.files.paths import config_folder
from tracker.files.text import read_text
from tracker.model.errors import Refusal
from tracker.model.sheet import Sheet
from tracker.model.structure import strictly, unstructure
from tracker.rulebook.attack_checks import own_gun_faults
from tracker.rulebook.checks import SHEET_RANGES


def stand_key(number: int, type_name: str) -> str:
    return f"{type_name} {number}"


def is_a_type(key: str) -> bool:
    return " " not in key


def _path() -> Path:
    return config_folder() / "sheets.json"


def kept() -> dict[str, Sheet]:
    """By type, or by `stand_key` for one aircraft."""
    if not _path().exists():
        return {}
    try:
        sheets: dict[str, Sheet] = strictly(dict[str, Sheet], json.loads(read_text(_path())))
        for key, sheet in sheets.items():
            for figure, (low, high) in SHEET_RANGES.items():
                if not low <= getattr(sheet, figure) <= high:
                    raise ValueError(f"{key}.{figure} must be from {low} to {high}.")
            for name, gun in sheet.guns.items():
                for fault in own_gun_faults((), name, gun):
                    raise ValueError(f"{key}, gun {name}: {fault.problem}")
    except (ValueError, RecursionError) as error:
        raise Refusal(f"Your kept figures in {_path()} cannot be read, so mend or delete it: {error}") from None
    return sheets


def keep(key: str, sheet: Sheet | None) -> None:
    sheets = {name: each for name, each in {**kept(), key: sheet}.items() if each}
    make_folder(_path().parent)
    write_whole(_path(), json.dumps(unstructure(sheets), indent=2).encode(), overwrite=True)
