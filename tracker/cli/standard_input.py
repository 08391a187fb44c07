"""Game commands as a shell hands them over, in whatever encoding it has."""

import io
import re
import sys
from collections.abc import Iterable, Iterator
from typing import cast

from tracker.cli.arguments import warn
from tracker.files import text
from tracker.files.text import decode, unicode_encoding
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.text import clean

_UNDECODED = re.compile(r"[\udc80-\udcff]")


def commands_given(arguments: Iterable[str], encoding: str) -> Iterator[str]:
    """Each as soon as it arrives, so that a program can wait for one answer before it sends the next command."""
    if encoding:
        text.require_known(encoding)
    doubts: list[str] = []
    for command in arguments or _standard_input(encoding):
        if _UNDECODED.search(command):
            had_doubts = bool(doubts)
            command = decode(command.encode(errors="surrogateescape"), "The input", encoding, doubts.append)
            if doubts and not had_doubts:
                warn(doubts[0])
        # One that is too long is left so, to be refused.
        yield command if len(command) > limits.COMMAND_LENGTH else clean(command)


def _standard_input(encoding: str) -> Iterator[str]:
    if sys.stdin is None:
        raise Refusal("There are no commands, and standard input is closed. Give them after the file's name.")
    source = cast(io.BufferedReader, sys.stdin.buffer)
    try:
        encoding = encoding or unicode_encoding(source.peek()[:64]) or "utf-8"
        lines = io.TextIOWrapper(source, encoding.removesuffix("-sig"), errors="surrogateescape")
        while line := lines.readline(limits.COMMAND_LENGTH + 1):
            words = clean(line).strip()
            if words.startswith("#"):
                while line and not line.endswith("\n"):
                    line = lines.readline(limits.COMMAND_LENGTH)
            elif words:
                yield line.rstrip("\n")
    except UnicodeError:
        raise Refusal(f"Standard input is not text in {encoding}.") from None
    except OSError:
        raise Refusal("Standard input cannot be read. Give the commands after the file's name.") from None
