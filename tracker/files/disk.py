"""Reading a file within a limit, and writing one so that it outlasts a crash or a power cut."""

import errno
import os
import re
import stat
import sys
from contextlib import suppress
from pathlib import Path

from tracker.files import paths
from tracker.model import limits
from tracker.model.errors import Refusal, cause_of

_NOT_OFFERED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP)


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # On macOS fsync stops at the drive's own cache. Network drives refuse this, and get the fsync.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in _NOT_OFFERED:
            raise


def sync_folder(folder: Path) -> None:
    """Makes a new file's name last. Windows cannot open a folder, and journals the name itself."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


_GAME_START = re.compile(rb'\W*app":\s*"hitbox",\s*"format"')


def read_bytes(path: Path, most: int = limits.SOURCE_BYTES) -> bytes:
    try:
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            raise Refusal(f"{path} is {'a folder, ' if path.is_dir() else ''}not a file.")
        if found.st_size > most:
            raise Refusal(f"{path} is larger than the limit of {most // 1_000_000} MB.")
        return path.read_bytes()
    except FileNotFoundError:
        raise Refusal(f"There is no file {path}.") from None
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {cause_of(error)}.") from None


def write_whole(path: Path, data: bytes, *, overwrite: bool = False) -> None:
    """Write all of a file or none of it, and never over a game."""
    if paths.IS_WINDOWS and (legal := paths.legal_path(path)) != path:
        raise Refusal(f"Windows does not allow a file to be called {path.name}. Call it {legal.name}.")
    draft = path.parent / f".hitbox-{os.urandom(6).hex()}.part"
    try:
        if path.is_dir():
            raise Refusal(f"{path} is a folder, not a file.")
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            sync(file.fileno())
        if overwrite:
            _replace(draft, path)
        else:
            _create(draft, path)
        sync_folder(path.parent)
    except FileExistsError:
        raise Refusal(f"{path} exists already, and was left as it is.") from None
    except FileNotFoundError:
        raise Refusal(f"Cannot write {path}: there is no folder {path.parent}.") from None
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {cause_of(error)}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _create(draft: Path, path: Path) -> None:
    # Claims the name, on file systems without hard links too.
    path.touch(exist_ok=False)
    try:
        draft.replace(path)
    except OSError:
        path.unlink()
        raise


def _replace(draft: Path, path: Path) -> None:
    try:
        if _is_game(path):
            raise Refusal(f"{path} is a game file, and Hitbox never replaces one. Choose another name.")
        draft.replace(path)
    except PermissionError:
        # The folder took the draft, so if the file is not read-only, something is holding it.
        if not os.access(path, os.W_OK):
            raise
        advice = "Close it there, or choose another name."
        raise Refusal(f"{path} is open in another program, such as Excel. {advice}") from None


def _is_game(path: Path) -> bool:
    """Whether a file is a game, even one that an editor has saved as UTF-16."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_GAME_START.match(file.read(400).replace(b"\0", b"")))


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot create the folder {path}: {cause_of(error)}.") from None
