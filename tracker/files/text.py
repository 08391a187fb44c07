"""Bytes as text, with a warning when the encoding had to be guessed.

Beautiful Soup does the decoding. It is slow to import, so Hitbox's own files, which are UTF-8, do not come here.
"""

import io
import json
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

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
# Dashes, quotes and the like are the same bytes in all of Windows' European code pages.
_DOUBTFUL = re.compile(rb"[^\x00-\x7f\x85\x91-\x97\xa0\xb0\xb1]")


def require_known(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        known = ", ".join(["utf-8", "utf-16", *LIKELY])
        raise Refusal(f"There is no encoding {quoted(encoding)}. The usual ones are {known}.") from None


def decode(data: bytes, path: Path | str, encoding: str = "", warn: Warn = unheard, *, declared: str = "") -> str:
    """Text with \\n line ends. `warn` hears if Windows-1252 was guessed and some word depends on that.

    `encoding` is the user's choice. `declared` is a web page's own, which counts only if the page is not Unicode.
    """
    if encoding:
        require_known(encoding)
    text, used = _decoded(data, encoding, declared or GUESS)
    text = text.rstrip("\x00\x1a")
    if not used or "\x00" in text:
        tried = encoding or declared or "UTF-8, UTF-16 or Windows-1252"
        raise Refusal(f"{path} is not text in {tried}. Save it again as UTF-8.")
    if not (encoding or declared) and used == GUESS and (words := readings(data).get(GUESS)):
        guessed = f"{path} is not UTF-8, so its encoding was guessed: Windows-1252 gives {quoted(words)}."
        warn(f"{guessed} If that is wrong, name the encoding, as in --encoding windows-1250, or save it as UTF-8.")
    return unicodedata.normalize("NFC", text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def _decoded(data: bytes, encoding: str = "", otherwise: str = GUESS) -> tuple[str, str]:
    """The text and its encoding. The encoding is empty if none of those offered reads all of `data`."""
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True
    # UnicodeDammit knows UTF-16 only by its byte order mark, and json knows it without one.
    offered = [encoding] if encoding else [json.detect_encoding(data), otherwise]
    read = UnicodeDammit(data, user_encodings=offered)
    text, used = read.unicode_markup or "", read.original_encoding or ""
    # A byte order mark is believed. An encoding that was not offered is chardet's guess, and not every machine has it.
    allowed = [mark] if (mark := read.detector.sniffed_encoding) else map(read.find_codec, offered)
    return text, used if used in allowed and not (text and read.contains_replacement_characters) else ""


def text_stream(source: io.BufferedReader, encoding: str = "") -> io.TextIOWrapper:
    """A pipe as text, line by line as it arrives. Bytes that are not Unicode stay escaped, for `decode`."""
    return io.TextIOWrapper(source, encoding or json.detect_encoding(source.peek()), errors="surrogateescape")


def readings(data: bytes) -> dict[str, str]:
    """The first few words that depend on the encoding, as each likely one reads them. Empty for Unicode."""
    if _decoded(data)[1].startswith("utf"):
        return {}
    words = [word for word in re.split(rb'[\s,;"]', data) if _DOUBTFUL.search(word)]
    sample, found = b" ".join(list(dict.fromkeys(words))[:3]), {}
    for encoding in LIKELY if sample else ():
        with suppress(UnicodeDecodeError):
            data.decode(encoding)
            found[encoding] = sample.decode(encoding, "replace")
    return found
