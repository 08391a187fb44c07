"""Keys and seats, kept in the data folder. They never go into the game file, which people mail."""

import json
import secrets
from contextlib import suppress
from typing import Any

from tracker.files.disk import read_bytes, write_whole
from tracker.files.paths import games_folder
from tracker.model.errors import Refusal, Warn, cause_of

_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"
"""Thirty-two, with none that looks like another: a projector's link is typed by hand."""


def new_key(length: int) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


def is_key(text: object, length: int) -> bool:
    return isinstance(text, str) and len(text) == length and set(text) <= set(_LETTERS)


def load(name: str) -> dict[str, Any]:
    """The saved record, which is empty if its file is missing or damaged: the players then scan and ask again."""
    with suppress(Refusal, ValueError, RecursionError):
        kept = json.loads(read_bytes(games_folder().parent / "phones" / f"{name}.json"))
        if isinstance(kept, dict):
            return kept
    return {}


def save(name: str, kept: dict[str, Any], warn: Warn) -> None:
    if kept == load(name):
        return
    folder = games_folder().parent / "phones"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(folder / f"{name}.json", json.dumps(kept).encode(), overwrite=True)
    except OSError as error:
        warn(f"The phones will be forgotten when this game closes, as {folder} cannot be made: {cause_of(error)}.")
    except Refusal as refusal:
        warn(f"The phones will be forgotten when this game closes. {refusal}")
