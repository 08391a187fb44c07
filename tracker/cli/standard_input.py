"""The commands of `hitbox do`, from its arguments or from standard input."""

import io
import re
import sys
from collections.abc import Iterable, Iterator
from typing import cast

from tracker.files.text import decode, require_known, text_stream
from tracker.model import limits
from tracker.model.errors import Refusal, Warn
from tracker.model.text import clean

_UNDECODED = re.compile(r"[\udc80-\udcff]")


def commands_given(arguments: Iterable[str], encoding: str, warn: Warn) -> Iterator[str]:
    """Each command as soon as it arrives, so that a program can wait for one answer before it sends the next."""
    if encoding:
        require_known(encoding)
    doubts: list[str] = []
    for command in arguments or _standard_input(encoding):
        if _UNDECODED.search(command):
            had_doubts = bool(doubts)
            command = decode(command.encode(errors="surrogateescape"), "The input", encoding, doubts.append)
            if doubts and not had_doubts:
                warn(doubts[0])
        # Cleaning could shorten an overlong command, which must be refused whole.
        yield command if len(command) > limits.COMMAND_LENGTH else clean(command)


def _standard_input(encoding: str) -> Iterator[str]:
    if sys.stdin is None:
        raise Refusal("There are no commands, and standard input is closed. Give them after the file's name.")
    try:
        lines = text_stream(cast(io.BufferedReader, sys.stdin.buffer), encoding)
        while line := lines.readline(limits.COMMAND_LENGTH + 1):
            words = clean(line).strip()
            if words.startswith("#"):
                while line and not line.endswith("\n"):
                    line = lines.readline(limits.COMMAND_LENGTH)
            elif words:
                yield line.rstrip("\n")
    except UnicodeError:
        raise Refusal(f"Standard input is not text in {lines.encoding}.") from None
    except OSError:
        raise Refusal("Standard input cannot be read. Give the commands after the file's name.") from None
