"""Reading and writing the files that people bring and take away."""

import codecs
import os
import stat
import unicodedata
from contextlib import suppress
from pathlib import Path

from tracker.model import limits
from tracker.model.errors import Refusal, cause_of

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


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


def decode(data: bytes, path: Path) -> str:
    """Text with \\n line ends, from UTF-8, UTF-16 or Windows-1252."""
    encodings = [encoding for mark, encoding in _BYTE_ORDER_MARKS if data.startswith(mark)][:1]
    if not encodings and data.count(0) > len(data) / 4:
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding).rstrip("\x00\x1a")
            if "\x00" not in text:
                return unicodedata.normalize("NFC", text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    raise Refusal(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it again as UTF-8.")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def write_whole(path: Path, data: bytes, *, overwrite: bool = False) -> None:
    """Write all of a file or none of it."""
    draft = path.parent / f".hitbox-{os.urandom(6).hex()}.part"
    try:
        if path.is_dir():
            raise Refusal(f"{path} is a folder, not a file.")
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not overwrite:
            # Claims the name, on file systems without hard links too.
            path.touch(exist_ok=False)
        draft.replace(path)
    except FileExistsError:
        raise Refusal(f"{path} exists already, and was left as it is.") from None
    except FileNotFoundError:
        raise Refusal(f"Cannot write {path}: there is no folder {path.parent}.") from None
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {cause_of(error)}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"Cannot create the folder {path}: {cause_of(error)}.") from None
