"""Being ended from outside: the window is closed, or the computer shuts down."""

import signal
import sys
from contextlib import suppress

_CLOSE_EVENT = 2
"""Of Windows' console events, this and those above it end the process."""
_handlers: list[object] = []


def keep_games_when_ended() -> None:
    """The terminal may be gone by then, so the games are seen to first, and nothing waits for the screen."""
    if sys.platform == "win32":
        import ctypes

        # Windows ends the process as soon as this returns, so a Python signal handler would come too late.
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(_on_console_event)
        _handlers.append(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    else:
        for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGQUIT):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, _on_signal)


def _on_console_event(event: int) -> bool:
    if event >= _CLOSE_EVENT:
        _close_games()
    return False


def _on_signal(number: int, _frame: object) -> None:
    # A closed terminal sends two, one from the system and one from the shell.
    signal.signal(number, signal.SIG_IGN)
    with suppress(Exception):
        _close_games()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _close_games() -> None:
    from tracker.journal.store import WRITERS

    for store in list(WRITERS):
        store.close()
