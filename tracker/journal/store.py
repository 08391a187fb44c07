"""The game file on disk: reading what is whole, and appending without ever losing it."""

import codecs
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tracker.catalog.files import read_bytes, write_whole
from tracker.journal.lock import WriterLock
from tracker.journal.records import FORMAT, Record, format_of, seal, unseal
from tracker.model import limits
from tracker.model.errors import Refusal, cause_of


class DamagedFile(Refusal):
    """A line before the end is not as it was written. `good_part` is a whole game up to there."""

    def __init__(self, path: Path, line: int, good_part: bytes) -> None:
        remedy = f"'hitbox recover {path} COPY' copies the game up to there" if good_part else "the game cannot be read"
        super().__init__(f"{path} is damaged at line {line} and was left as it is: {remedy}.")
        self.path, self.line, self.good_part = path, line, good_part


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.warning = ""
        self.problem = ""
        """Why the latest lines are not on disk."""
        self._lock: WriterLock | None = None
        self._saved = bytearray()
        """The whole lines of the file, kept so that the game can be saved elsewhere if its drive goes."""
        self._unsaved = b""
        self._checksum = self._lines = self._size_on_disk = 0

    @property
    def has_unsaved(self) -> bool:
        return bool(self._unsaved)

    def lock(self) -> None:
        self._lock = self._lock or WriterLock(self.path)

    def close(self) -> None:
        if self._lock:
            self._lock.release()
            self._lock = None

    def read(self) -> Iterator[Record]:
        """The records not read before."""
        data = read_bytes(self.path, limits.GAME_BYTES)
        if not data.startswith(self._saved):
            raise Refusal(f"{self.path} was replaced by another file.")
        if not self._saved:
            self._check_format(data)
        self._size_on_disk, self.warning, start = len(data), "", len(self._saved)
        while start < len(data):
            end = data.find(b"\n", start) + 1 or len(data)
            if line := data[start:end].removeprefix(codecs.BOM_UTF8).strip():
                if not (unsealed := unseal(line, self._checksum)):
                    self._explain_bad_line(data, line, end)
                    return
                self._checksum = unsealed[1]
                yield unsealed[0]
            self._saved += data[start:end]
            self._lines += data[end - 1 : end] == b"\n"
            start = end

    def damage_here(self) -> DamagedFile:
        return DamagedFile(self.path, self._lines + 1, bytes(self._saved) if self._saved.strip() else b"")

    def _check_format(self, data: bytes) -> None:
        version = format_of(data)
        if version is None and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise Refusal(f"{self.path} is saved as UTF-16. If it is a Hitbox game, save it again as UTF-8.")
        if version is None:
            raise Refusal(f"{self.path} is {'not a Hitbox game file' if data else 'empty'}.")
        if version > FORMAT:
            raise Refusal(f"{self.path} is in game format {version}, and this Hitbox reads up to {FORMAT}. Upgrade it.")

    def _explain_bad_line(self, data: bytes, line: bytes, end: int) -> None:
        # A line that was cut short is the last, is not JSON, and has no whole checksum in it.
        if data[end:].strip(b" \r\n\0") or _is_json(line) or re.search(rb'"crc":"[0-9a-f]{8}"\}', line):
            raise self.damage_here()
        if not self._saved.strip():
            raise Refusal(f"{self.path} is cut off within its first line, so it holds no game.")
        self.warning = f"{self.path.name} was cut short: its unfinished line {self._lines + 1} was dropped."

    def append(self, record: Record) -> None:
        """On disk when this returns, unless `problem` says why not. Unsaved lines go with the next one."""
        line, self._checksum = seal(record, self._checksum)
        self._unsaved += line
        self.flush()

    def flush(self) -> None:
        data = self._pending()
        try:
            self.lock()
            with self.path.open("r+b", buffering=0) as file:
                if file.seek(0, os.SEEK_END) != self._size_on_disk:
                    raise Refusal("another program has changed the file")
                if len(self._saved) + len(data) > limits.GAME_BYTES:
                    raise Refusal(f"the game has reached the limit of {limits.GAME_BYTES // 1_000_000} MB")
                self._write(file.fileno(), data)
        except (OSError, Refusal) as error:
            self.problem = cause_of(error) if isinstance(error, OSError) else str(error).rstrip(".")
        else:
            self._saved += data
            self._unsaved, self.problem = b"", ""

    def _write(self, descriptor: int, data: bytes) -> None:
        whole = len(self._saved)
        try:
            if self._size_on_disk != whole:
                os.ftruncate(descriptor, whole)
            os.lseek(descriptor, whole, os.SEEK_SET)
            while data:
                data = data[os.write(descriptor, data) :]
            os.fsync(descriptor)
        except OSError:
            with suppress(OSError):
                os.ftruncate(descriptor, whole)
            raise
        finally:
            self._size_on_disk = os.fstat(descriptor).st_size

    def _pending(self) -> bytes:
        return (b"" if self._saved.endswith(b"\n") else b"\n") + self._unsaved

    def move_to(self, path: Path) -> None:
        """Go on in a new file that holds the whole game."""
        data = self._pending()
        write_whole(path, bytes(self._saved) + data)
        self.close()
        self._saved += data
        self.path, self._size_on_disk, self._unsaved = path, len(self._saved), b""
        self.flush()


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True
