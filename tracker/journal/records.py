"""The lines of a game file. docs/game-file.md describes the format."""

import json
import re
import zlib
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from tracker.engine.command import Command
from tracker.engine.event_log import events_of
from tracker.engine.grammar import Groups
from tracker.engine.resolve import Resolution
from tracker.engine.rules import Rules
from tracker.model.errors import NewerFile
from tracker.model.events import Code, Event
from tracker.model.log import Answer, Entry
from tracker.model.patches import Patch, patch_between
from tracker.model.state import State
from tracker.model.structure import unstructure

FORMAT = 3
JsonLine = dict[str, Any]
_SEAL_LENGTH = len(b',"crc":"00000000"}')
_ACTION_START = re.compile(rb'\{"is":"action","id":([0-9]+),')
_PATCH_KEY = b'],"patch":'
_UNREAD = "unread"
_DECODER = json.JSONDecoder()


class Origin(NamedTuple):
    """Who asked for an action from a phone. It is saved in the action's line, so no request is carried out twice."""

    author: str = ""
    """The name of his seat at the time."""
    request: str = ""
    """The id that his phone gave the request. It opens nothing."""
    player: str = ""
    """His id, if the seat is a player's."""


class Draft(NamedTuple):
    """An unfinished action."""

    id: int
    """0 until it is saved."""
    command: str
    turn: int
    answers: list[Answer]
    parked: bool = False
    """Put aside on purpose. Otherwise it is the one being answered, and is saved only in case the program dies."""
    lapses: bool = False
    """It holds only for its turn, and until the same command is carried out."""
    asks: bool = False
    """Its dice are asked for even when the app rolls."""
    asked_by: str = ""
    """With `request` and `player`, its Origin. Once begun, it is the referee's to finish."""
    request: str = ""
    player: str = ""
    groups: Groups | None = None
    """The stands of any group that the command names. Formats 1 and 2 did not keep them."""
    stream: str = ""
    """In a seeded game, this and the seed decide its every die. It is chosen when the first is rolled."""
    rolled: Sequence[int] = ()
    """The sides of each die drawn from the stream, including any that was taken back."""


NEW_DRAFT = Draft(0, "", 0, [])
_FIELDS = {
    "header": "app format game id at dice seed after left_at switches rules state",
    "action": "id at turn command groups author request player draft answers spare events log patch dropped",
    "correction": "struck state changed action",
    "draft": " ".join(Draft._fields),
    "look": "at text",
    "dice": "dice",
    "format": "format",
    **dict.fromkeys(("undo", "retract", "redo"), "at"),
}
"""Of each kind of line, in this format."""
_KNOWN = {kind: {"is", *fields.split()} for kind, fields in _FIELDS.items()}


def require_known(record: JsonLine) -> None:
    """An action of which only the patch has been read is checked when the rest is."""
    if _UNREAD in record:
        return
    kind = record.get("is", "header")
    if kind not in _KNOWN or not record.keys() <= _KNOWN[kind]:
        raise NewerFile
    if kind == "correction":
        for action in (record["action"], *record["changed"]):
            require_known(action)


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def seal(record: JsonLine, previous: int) -> tuple[bytes, int]:
    """A line, and its checksum. Each checksum runs on from the last, so a missing line shows too."""
    body = json.dumps(record, separators=(",", ":")).encode()[:-1]
    checksum = zlib.crc32(body, previous)
    return b'%s,"crc":"%08x"}\n' % (body, checksum), checksum


def unseal(line: bytes, previous: int) -> tuple[JsonLine, int] | None:
    """None if the line is not as it was written."""
    body = line[:-_SEAL_LENGTH]
    checksum = zlib.crc32(body, previous)
    if not line.endswith(b',"crc":"%08x"}' % checksum):
        return None
    if action := _ACTION_START.match(body):
        # Opening a game needs only the patches. The rest, which is most of the file, is read when it is shown.
        patch = _DECODER.raw_decode(body.partition(_PATCH_KEY)[2].decode())[0]
        return {"is": "action", "id": int(action[1]), "patch": patch, _UNREAD: line}, checksum
    return json.loads(body + b"}"), checksum


class ActionRecord:
    """One command as it was resolved."""

    __slots__ = ("_events", "_source", "id", "is_dropped", "open_secrets", "patch")

    def __init__(self, record: JsonLine) -> None:
        self.id: int = record["id"]
        self.patch: Patch = record["patch"]
        self.is_dropped: bool = "dropped" in record
        """A correction left it with nothing to apply to. It keeps its place and its dice, in case it applies again."""
        self.open_secrets: frozenset[str] = frozenset()
        """The secrets that were out when it was made, and that its words may therefore repeat."""
        self._source: bytes | JsonLine = record.get(_UNREAD, record)
        self._events: list[Event] | None = None

    @property
    def record(self) -> JsonLine:
        return _read(self._source) if isinstance(self._source, bytes) else self._source

    @classmethod
    def of(
        cls, rules: Rules, before: State, command: Command, done: Resolution, *, id_: int, at: str, **optional: Any
    ) -> "ActionRecord":
        turn = done.state.turn
        fields = {"id": id_, "at": at, "turn": turn, "command": str(command)}
        fields |= {key: value for key, value in {"groups": command.groups, **optional}.items() if value}
        fields["answers"] = unstructure(done.answers)
        usual = Event(Code.NOTE, turn)
        fields["events"] = [
            {"code": each.code} | _unusual(each, usual) for each in events_of(rules, before, done.trail)
        ]
        fields["log"] = [_unusual(entry, Entry()) for entry in done.entries]
        return cls({"is": "action", **fields, "patch": patch_between(before, done.state)})

    def dropped(self) -> "ActionRecord":
        return ActionRecord({**self.record, "dropped": True, "patch": {}})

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
    def request(self) -> str:
        if isinstance(self._source, bytes) and b'"request":' not in self._source:
            return ""
        return str(self.record.get("request", ""))

    @property
    def answers(self) -> list[Answer]:
        return answers_in(self.record["answers"])

    @property
    def spare(self) -> list[Answer]:
        """Answers that it had before a correction, and has no use for now."""
        return answers_in(self.record.get("spare", []))

    @property
    def entries(self) -> list[Entry]:
        try:
            return [Entry(**{key: _frozen(value) for key, value in entry.items()}) for entry in self.record["log"]]
        except TypeError:
            raise NewerFile from None

    @property
    def events(self) -> list[Event] | None:
        """None for an action of format 1 or 2, which recorded none. They are kept, since the score reads them often."""
        if self._events is not None or "events" not in (record := self.record):
            return self._events
        usual = {"turn": record["turn"], "action": self.id}
        try:
            self._events = [Event(**usual | each | {"code": Code(each["code"])}) for each in record["events"]]
        except (TypeError, ValueError):
            raise NewerFile from None
        return self._events

    def read_whole(self) -> object:
        """Refuses now whatever would be refused when it is shown."""
        return self.answers, self.spare, self.entries, self.events

    @property
    def is_correction(self) -> bool:
        return any(entry.get("kind") == "correction" for entry in self.record["log"][:1])


def answers_in(saved: list[list[Any]]) -> list[Answer]:
    if any(len(each) > len(Answer._fields) for each in saved):
        raise NewerFile
    return [Answer(*each) for each in saved]


def _unusual(value: Entry | Event, usual: Entry | Event) -> JsonLine:
    """The fields that differ."""
    return {key: unstructure(field) for key, field in value._asdict().items() if field != getattr(usual, key)}


@lru_cache(maxsize=64)
def _read(line: bytes) -> JsonLine:
    record: JsonLine = json.loads(line[:-_SEAL_LENGTH] + b"}")
    require_known(record)
    return record


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
