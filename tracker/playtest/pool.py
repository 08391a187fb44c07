"""Playing a playtest's runs on every core. Each run has its own dice, so the cores change only how long it takes."""

import gc
import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager, redirect_stderr
from functools import lru_cache
from multiprocessing import active_children, get_context, parent_process
from threading import Thread

from tracker.engine.rules import rules_class
from tracker.model.errors import Refusal
from tracker.playtest.pilot import Pilot
from tracker.playtest.tally import Curve, play_runs

_WORK_IN_A_BATCH = 2_000
"""In aircraft times passes: about a fifth of a second, so that stopping is prompt."""
_MOST_CORES = 16
"""Each takes its own memory, and time to start."""


def batches(pilot: Pilot, seed: int, runs: int, cores: int | None = None) -> Generator[Curve, None, None]:
    """In the order of their runs, so an answer so far is that of fewer runs. Closing it ends the workers."""
    work = len(pilot.position.state.aircraft) * (max(pilot.assumptions.passes) + len(pilot.assumptions.passes))
    size = max(_WORK_IN_A_BATCH // work, 1)
    cores = min(cores or os.cpu_count() or 1, _MOST_CORES)
    # Pickled at once, since the screen's thread goes on adding to the rulebook's caches.
    orders = pickle.dumps((type(pilot), pilot.rules.book, pilot.rules.switches, pilot.position, pilot.assumptions))
    return _in_a_pool(orders, seed, (range(first, min(first + size, runs)) for first in range(0, runs, size)), cores)


def _in_a_pool(orders: bytes, seed: int, shares: Iterable[range], cores: int) -> Generator[Curve, None, None]:
    """The orders go with each share. Handed over at the start, they could fill the pipe to a worker that has died."""
    # Textual's stand-in for standard error has no file descriptor, and multiprocessing hands that on.
    with redirect_stderr(sys.__stderr__):
        pool = ProcessPoolExecutor(cores, get_context("spawn"), _begin_work)
    under_way: deque[Future[Curve]] = deque()
    try:
        for share in shares:
            with _deaf_to_ctrl_c(starts_a_worker=len(under_way) < cores):
                under_way.append(pool.submit(_play, orders, seed, share))
            if len(under_way) > 2 * cores:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    except BrokenExecutor:
        # The pool overlooks a worker that was only just starting, and would wait for it for ever.
        for worker in active_children():
            worker.terminate()
        raise Refusal("The playtest stopped, because one of its processes was ended from outside.") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _deaf_to_ctrl_c(*, starts_a_worker: bool) -> Iterator[None]:
    """A worker that is started meanwhile is so from its first moment, before it can ignore the signal itself."""
    if sys.platform == "win32":
        import ctypes

        # With no handler named, this has Ctrl+C ignored. Windows drops it rather than holding it, so only when needed.
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, starts_a_worker)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _begin_work() -> None:
    # Ctrl+C reaches every process of a terminal, and is the parent's to deal with.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_the_parent, daemon=True).start()
    gc.set_threshold(50_000)


def _end_with_the_parent() -> None:
    """A worker whose parent is killed would otherwise wait for work for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


@lru_cache(maxsize=1)
def _pilot_for(orders: bytes) -> Pilot:
    kind, book, switches, position, assumptions = pickle.loads(orders)
    pilot: Pilot = kind(rules_class(book)(book, switches), position, assumptions)
    return pilot


def _play(orders: bytes, seed: int, runs: range) -> Curve:
    return play_runs(_pilot_for(orders), seed, runs)
