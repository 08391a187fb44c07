"""Bytes as text, with a warning when the encoding had to be guessed."""

import codecs
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from tracker.files.disk import read_bytes
from tracker.model.errors import Refusal, Warn, unheard
from tracker.model.text import quoted

GUESS = "windows-1252"
LIKELY = {
    GUESS: "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1257": "Baltic",
    "mac-roman": "Excel on a Mac",
    "cp850": "MS-DOS",
    "cp932": "Japanese",
}
HOW_TO_NAME = "name the encoding, as in --encoding windows-1250, or save it as UTF-8"
# Dashes, quotes and the like are the same bytes in all of Windows' European code pages.
_DOUBTFUL = re.compile(rb"[^\x00-\x7f\x85\x91-\x97\xa0\xb0\xb1]")


def require_known(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        known = ", ".join(["utf-8", "utf-16", *LIKELY])
        raise Refusal(f"There is no encoding {quoted(encoding)}. The usual ones are {known}.") from None


def readings(data: bytes) -> dict[str, str]:
    """The first words in doubt as each likely encoding reads them. Empty if none is in doubt."""
    words = [word for word in re.split(rb'[\s,;"]', data) if _DOUBTFUL.search(word)]
    sample, found = b" ".join(list(dict.fromkeys(words))[:3]), {}
    for encoding in LIKELY if sample else ():
        with suppress(UnicodeDecodeError):
            data.decode(encoding)
            found[encoding] = sample.decode(encoding, "replace")
    return found


def doubt(data: bytes, source: object) -> str:
    """What to say when `data` has been read by the guess."""
    if words := readings(data).get(GUESS):
        guessed = f"{source} is not UTF-8, so its encoding was guessed: Windows-1252 gives {quoted(words)}."
        return f"{guessed} If that is wrong, {HOW_TO_NAME}."
    return ""


_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def unicode_encoding(data: bytes) -> str:
    """The encoding that the bytes themselves show, or nothing if it would be a guess."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if data.count(0) > len(data) / 4:
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    with suppress(UnicodeDecodeError):
        data.decode()
        return "utf-8"
    return ""


def decode(data: bytes, path: Path | str, encoding: str = "", warn: Warn = unheard) -> str:
    """Text with \\n line ends. Unless it is Unicode or `encoding` is named, `warn` hears of a doubtful guess."""
    if encoding:
        require_known(encoding)
    known = encoding or unicode_encoding(data)
    with suppress(UnicodeError):
        text = data.decode(known or GUESS).rstrip("\x00\x1a")
        if "\x00" not in text:
            if not known and (warning := doubt(data, path)):
                warn(warning)
            return unicodedata.normalize("NFC", text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    tried = encoding or "UTF-8, UTF-16 or Windows-1252"
    raise Refusal(f"{path} is not text in {tried}. Save it again as UTF-8.")


def read_text(path: Path, encoding: str = "", warn: Warn = unheard) -> str:
    return decode(read_bytes(path), path, encoding, warn)
