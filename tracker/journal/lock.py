"""Being a game's only writer.

The lock is the system's, on a hidden file beside the game, so it ends with its process. It is not on the game file
itself because Windows would then keep readers out.
"""

import os
from contextlib import suppress
from pathlib import Path

from tracker.model.errors import Refusal


class WriterLock:
    def __init__(self, game: Path) -> None:
        from filelock import lock_descriptor

        real = game.resolve(strict=True)
        self._path = real.with_name(f".{real.name}.lock")
        while True:
            self._file = self._path.open("ab")
            try:
                if not lock_descriptor(self._file.fileno(), blocking=False):
                    raise Refusal(f"{game} is open in another Hitbox. Close that, or use watch, show or export.")
                if self._is_still_in_place():
                    return
            except BaseException:
                self._file.close()
                raise
            self._file.close()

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
