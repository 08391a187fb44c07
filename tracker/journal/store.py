"""The game file on disk: reading what is whole, and appending without ever losing it."""

import codecs
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO, FileIO
from pathlib import Path
from weakref import WeakSet

from tracker.files.disk import make_folder, read_bytes, sync, write_whole
from tracker.files.paths import games_folder, legal_name, unused_path
from tracker.journal.records import FORMAT, JsonLine, seal, unseal
from tracker.model import limits
from tracker.model.errors import Refusal, cause_of
from tracker.model.text import as_argument, clean

WRITERS: "WeakSet[Store]" = WeakSet()
"""The games that are open for writing. Each is saved or rescued before the process ends."""
_PIECE = 65_536
_HEADER_START = re.compile(rb'\s*\{\s*"app":\s*"hitbox",\s*"format":\s*([0-9]{1,9})\b')


class DamagedFile(Refusal):
    """A line before the end is not as it was written. `good_part` is a whole game up to there."""

    def __init__(self, path: Path, line: int, good_part: bytes) -> None:
        command = f"hitbox recover {as_argument(path)} COPY"
        remedy = f"'{command}' copies the game up to there" if good_part else "the game cannot be read"
        super().__init__(f"{path} is damaged at line {line} and was left as it is: {remedy}.")
        self.path, self.line, self.good_part = path, line, good_part


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.problem = ""
        """Why the game is not all on disk."""
        self._lock: WriterLock | None = None
        self._game = bytearray()
        """Every whole line, saved or not. They tell if the file has been changed, and can replace it."""
        self._saved = 0
        """How many of those bytes the file has been given."""
        self._torn = b""
        """The unfinished line that the file ended in when it was read."""
        self._checksum = 0
        self._closing_notice = ""
        """Where the game was rescued to, or why it could not be. It is printed once the screen has closed."""

    @property
    def warning(self) -> str:
        warnings = [self._lock.warning if self._lock else ""]
        if self._torn:
            warnings.append(f"{self.path.name} was cut short: its unfinished line {self._next_line} was dropped.")
        return " ".join(filter(None, warnings))

    def lock(self) -> None:
        WRITERS.add(self)
        self._lock = self._lock or WriterLock(self.path)

    def close(self) -> None:
        """If the file does not hold the game, this first saves it elsewhere, and says where on standard error."""
        if self in WRITERS and self._game and not self.secure():
            try:
                self.rescue()
            except Refusal as refusal:
                self._closing_notice = f"{self.path} is NOT SAVED: {self.problem}. {refusal}"
        self.give_up()
        if self._closing_notice:
            with suppress(OSError):  # The terminal may have gone with the screen.
                print(clean(self._closing_notice), file=sys.stderr, flush=True)
            self._closing_notice = ""

    def give_up(self) -> None:
        """Stop being the writer, whatever the file holds."""
        WRITERS.discard(self)
        if self._lock:
            self._lock.release()
            self._lock = None

    def read(self) -> Iterator[JsonLine]:
        """The records not read before."""
        data = read_bytes(self.path, limits.GAME_BYTES)
        if not data.startswith(self._game):
            raise Refusal(f"{self.path} was replaced by another file.")
        if not self._game:
            self._check_format(data)
        self._torn, rest = b"", BytesIO(data)
        rest.seek(len(self._game))
        for whole in rest:
            if line := whole.removeprefix(codecs.BOM_UTF8).strip():
                if not (unsealed := unseal(line, self._checksum)):
                    self._require_torn(line, rest.read())
                    self._torn = data[self._saved :]
                    return
                record, self._checksum = unsealed
                yield record
            self._game += whole
            self._saved += len(whole)

    @property
    def _next_line(self) -> int:
        return self._game.count(b"\n") + 1

    @property
    def end(self) -> tuple[int, str]:
        """The count of the game's lines, blank ones aside, and the last one's checksum."""
        return sum(bool(line.strip()) for line in self._game.splitlines()), f"{self._checksum:08x}"

    def damage_here(self) -> DamagedFile:
        return DamagedFile(self.path, self._next_line, bytes(self._game) if self._game.strip() else b"")

    def _check_format(self, data: bytes) -> None:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise Refusal(f"{self.path} is saved as UTF-16. If it is a Hitbox game, save it again as UTF-8.")
        if not (header := _HEADER_START.match(data.removeprefix(codecs.BOM_UTF8))):
            raise Refusal(f"{self.path} is {'not a Hitbox game file' if data else 'empty'}.")
        self.require_known(int(header[1]))

    def require_known(self, version: int) -> None:
        if version > FORMAT:
            raise Refusal(f"{self.path} was written by a newer Hitbox, in game format {version}. Upgrade it.")

    def _require_torn(self, line: bytes, following: bytes) -> None:
        # A line that was cut short is the last, is not JSON, and has no whole checksum in it.
        if following.strip(b" \r\n\0") or _is_json(line) or re.search(rb'"crc":"[0-9a-f]{8}"\}', line):
            raise self.damage_here()
        if not self._game.strip():
            raise Refusal(f"{self.path} is cut off within its first line, so it holds no game.")

    def append(self, record: JsonLine) -> None:
        """On disk when this returns, unless `problem` says why not. Unsaved lines go with the next one."""
        line, self._checksum = seal(record, self._checksum)
        self._game += line if self._game.endswith(b"\n") else b"\n" + line
        self.flush()

    def forget_unsaved(self) -> None:
        """For a writer that reports its last command as not carried out, and then closes."""
        del self._game[self._saved :]

    def flush(self) -> None:
        unsaved = bytes(self._game[self._saved :])
        try:
            self.lock()
            with self.path.open("r+b", buffering=0) as file:
                self._require_same(file, self._saved)
                # Only what is known to be a fragment is written over: the one that was read, or a failed write's.
                rest = file.read(max(len(self._torn), len(unsaved)) + 1)
                if rest != self._torn and not unsaved.startswith(rest):
                    raise Refusal("another program has added to its file")
                if len(self._game) > limits.GAME_BYTES:
                    raise Refusal(f"the game has reached the limit of {limits.GAME_BYTES // 1_000_000} MB")
                _write_at(file.fileno(), self._saved, unsaved, truncates=bool(rest))
        except (OSError, Refusal) as error:
            self.problem = _problem(error)
        else:
            self._saved, self._torn, self.problem = len(self._game), b"", ""

    def secure(self) -> bool:
        """Save what is waiting, and tell whether the file now holds the whole game. If not, `problem` says why."""
        if self._saved < len(self._game):
            self.flush()
            return not self.problem
        try:
            with self.path.open("rb", buffering=0) as file:
                self._require_same(file, self._saved)
        except (OSError, Refusal) as error:
            self.problem = _problem(error)
            return False
        if self._lock:
            self.problem = ""
        return True

    def _require_same(self, file: FileIO, length: int) -> None:
        """Every byte is compared, because a sync folder can swap a file and keep its size and its time."""
        at = 0
        while at < length:
            piece = file.read(min(_PIECE, length - at))
            if not piece:
                raise Refusal("another program has cut its file short, or put an older copy back")
            if not self._game.startswith(piece, at):
                raise Refusal("another program has replaced its file")
            at += len(piece)

    def move_to(self, path: Path) -> None:
        """Go on in a new file that holds the whole game."""
        write_whole(path, bytes(self._game))
        self.give_up()
        self.path, self._saved, self._torn = path, len(self._game), b""
        self.flush()

    def rescue(self) -> None:
        """Move to the first place that will take the game. The first screen lists what is in the games folder."""
        from tempfile import gettempdir

        lost = f"{self.path} could not be saved: {self.problem}."
        name = legal_name(f"{self.path.stem[:60].partition('-rescued')[0]}-rescued.jsonl")
        with suppress(Refusal):
            make_folder(games_folder())
        for folder in (games_folder, lambda: self.path.absolute().parent, Path.home, lambda: Path(gettempdir())):
            with suppress(Refusal, OSError, RuntimeError):
                self.move_to(unused_path(folder() / name))
                self._closing_notice = f"{lost} The whole game is now in {self.path}"
                return
        raise Refusal("Neither the games folder, the game's own, your home folder nor the temporary one takes a copy.")


def _write_at(descriptor: int, start: int, data: bytes, *, truncates: bool) -> None:
    try:
        if truncates:
            os.ftruncate(descriptor, start)
        os.lseek(descriptor, start, os.SEEK_SET)
        while data:
            data = data[os.write(descriptor, data) :]
        sync(descriptor)
    except OSError:
        with suppress(OSError):
            os.ftruncate(descriptor, start)
        raise


def _problem(error: OSError | Refusal) -> str:
    if isinstance(error, FileNotFoundError):
        return "its file has been deleted or moved, or its drive is gone"
    return cause_of(error) if isinstance(error, OSError) else str(error).rstrip(".")


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


class WriterLock:
    """The system's lock on a hidden file beside the game, so it ends with its process.

    It is not on the game file itself because Windows would then keep readers out.
    """

    def __init__(self, game: Path) -> None:
        self.warning = ""
        real = game.resolve(strict=True)
        self._path = real.with_name(f".{real.name}.lock")
        while True:
            self._file = self._path.open("ab")
            try:
                if not self._take(game):
                    raise Refusal(f"{game} is open in another Hitbox. Close that, or use watch, show or export.")
                if self.warning or self._is_still_in_place():
                    return
            except BaseException:
                self._file.close()
                raise
            self._file.close()

    def _take(self, game: Path) -> bool:
        from filelock import lock_descriptor

        try:
            return lock_descriptor(self._file.fileno(), blocking=False)
        except OSError:
            # Some network drives. A second writer is still noticed, by what it does to the file.
            self.warning = f"The drive of {game.name} has no locks. The game is saved, but open it in one Hitbox only."
            return True

    def _is_still_in_place(self) -> bool:
        """The last writer may have deleted the file between our opening it and locking it."""
        try:
            return os.path.samestat(os.fstat(self._file.fileno()), self._path.stat())
        except FileNotFoundError:
            return False

    def release(self) -> None:
        # Elsewhere the file must go while it is still locked. Windows deletes it only once nobody has it open.
        steps = (self._file.close, self._path.unlink)
        for step in steps if os.name == "nt" else reversed(steps):
            with suppress(OSError):
                step()
