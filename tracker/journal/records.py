"""The lines of a game file. docs/game-file.md describes the format."""

import json
import re
import zlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from tracker.model.events import Answer, Entry, Patch

FORMAT = 1
Record = dict[str, Any]
_SEAL_LENGTH = len(b',"crc":"00000000"}')
_HEADER_START = re.compile(rb'\{\s*"app":\s*"hitbox",\s*"format":\s*([0-9]{1,9})\b')


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def seal(record: Record, previous: int) -> tuple[bytes, int]:
    """A line, and its checksum. Each checksum runs on from the last, so a missing line shows too."""
    body = json.dumps(record, separators=(",", ":")).encode()[:-1]
    checksum = zlib.crc32(body, previous)
    return b'%s,"crc":"%08x"}\n' % (body, checksum), checksum


def unseal(line: bytes, previous: int) -> tuple[Record, int] | None:
    """None if the line is not as it was written."""
    body = line[:-_SEAL_LENGTH]
    checksum = zlib.crc32(body, previous)
    if line[-_SEAL_LENGTH:] != b',"crc":"%08x"}' % checksum:
        return None
    return json.loads(body + b"}"), checksum


def format_of(data: bytes) -> int | None:
    """The format version that a file declares, or None if it is no game file."""
    found = _HEADER_START.match(data)
    return int(found[1]) if found else None


class Action:
    """One command as it was resolved. Its log is read only when it is shown."""

    __slots__ = ("record",)

    def __init__(self, record: Record) -> None:
        self.record = record

    @classmethod
    def of(
        cls, id_: int, at: str, turn: int, command: str, answers: Iterable[Answer], log: Iterable[Entry], patch: Patch
    ) -> "Action":
        blank = Entry()
        entries = [
            {
                key: _plain(value)
                for key, value, unset in zip(Entry._fields, entry, blank, strict=True)
                if value != unset
            }
            for entry in log
        ]
        fields = {"id": id_, "at": at, "turn": turn, "command": command, "answers": [list(each) for each in answers]}
        return cls({"is": "action", **fields, "log": entries, "patch": patch})

    @property
    def id(self) -> int:
        return int(self.record["id"])

    @property
    def at(self) -> str:
        return str(self.record["at"])

    @property
    def turn(self) -> int:
        return int(self.record["turn"])

    @property
    def command(self) -> str:
        return str(self.record["command"])

    @property
    def patch(self) -> Patch:
        patch: Patch = self.record["patch"]
        return patch

    @property
    def answers(self) -> list[Answer]:
        return [Answer(*answer) for answer in self.record["answers"]]

    @property
    def entries(self) -> list[Entry]:
        return [Entry(**{key: _frozen(value) for key, value in entry.items()}) for entry in self.record["log"]]

    @property
    def is_correction(self) -> bool:
        return any(entry.get("kind") == "correction" for entry in self.record["log"][:1])


def _plain(value: object) -> object:
    return list(value) if isinstance(value, tuple) else value


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
