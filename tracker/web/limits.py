"""What the server refuses at once, and the counting of calls and connections. docs/network.md states the figures."""

import asyncio
from collections import Counter
from collections.abc import Callable
from time import monotonic

from tracker.web.addresses import Address

BODY_BYTES = 2_048
HEADER_LINE_BYTES = 8_190
CONNECTIONS = 200
"""Under the 256 open files that macOS allows a process."""
CONNECTIONS_FROM_ONE_DEVICE = 24
PAGES = 160
"""Open pages, each of which holds one connection."""
WATCHING_PAGES = 130
"""Of those, the ones without a seat, so that watchers never crowd the players out."""
PAGES_ON_ONE_PHONE = 4
BURST, PER_SECOND = 60, 10
"""Calls from one seated phone, or from one address without a seat."""
LOADS_BURST, LOADS_PER_SECOND = 600, 100
"""Files and streams fetched from one address."""
WAITING_REQUESTS = 30
"""Of one seat: one for each bomber in the raid."""
UNSEEN_OUTCOMES = 100
"""Of one seat. Past that the oldest are forgotten."""
WAITING_JOINS = 16
ANSWERS, ANSWER_LENGTH = 200, 40
PATIENCE_SECONDS = 10.0
"""A connection that has not finished asking, or that takes nothing it is sent, is cut off after this."""
_BUSY = b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: 22\r\n\r\nToo many connections.\n"


class HttpError(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class RateLimiter:
    """A token bucket for each caller."""

    def __init__(self, burst: int, per_second: int) -> None:
        self._burst, self._per_second = burst, per_second
        self._spent: dict[str, tuple[float, float]] = {}

    def _owed(self, caller: str, now: float) -> float:
        spent, at = self._spent.get(caller, (0, now))
        return max(spent - (now - at) * self._per_second, 0)

    def spend(self, caller: str) -> None:
        now = monotonic()
        if (spent := self._owed(caller, now) + 1) > self._burst:
            raise HttpError(429, "That is too fast: wait a moment.")
        self._spent[caller] = spent, now

    def tidy(self) -> None:
        now = monotonic()
        self._spent = {caller: held for caller, held in self._spent.items() if self._owed(caller, now)}


class ConnectionLimiter:
    """Counts connections before any HTTP is read, and cuts off those that linger without being a page's stream."""

    def __init__(self, serve: Callable[[], asyncio.Protocol]) -> None:
        self._serve, self._devices = serve, Counter[str]()
        self._open: dict[asyncio.Transport, tuple[str, asyncio.TimerHandle]] = {}

    def __call__(self) -> asyncio.Protocol:
        return _Connection(self)

    def admit(self, transport: asyncio.Transport) -> asyncio.Protocol | None:
        device = str((transport.get_extra_info("peername") or ("",))[0])
        is_greedy = self._devices[device] >= CONNECTIONS_FROM_ONE_DEVICE and not Address(device).is_local
        if is_greedy or len(self._open) >= CONNECTIONS:
            return None
        self._devices[device] += 1
        self._open[transport] = device, asyncio.get_running_loop().call_later(PATIENCE_SECONDS, transport.abort)
        return self._serve()

    def keep_open(self, transport: asyncio.Transport) -> None:
        self._open[transport][1].cancel()

    def release(self, transport: asyncio.Transport) -> None:
        device, timer = self._open.pop(transport)
        timer.cancel()
        self._devices -= Counter([device])

    def abort_all(self) -> None:
        for transport in list(self._open):
            transport.abort()


class _Connection(asyncio.Protocol):
    def __init__(self, limiter: ConnectionLimiter) -> None:
        self._limiter, self._inner = limiter, asyncio.Protocol()
        self._transport: asyncio.Transport | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        if inner := self._limiter.admit(transport):
            self._inner, self._transport = inner, transport
            inner.connection_made(transport)
        else:
            transport.write(_BUSY)
            transport.close()

    def connection_lost(self, error: Exception | None) -> None:
        if self._transport:
            self._limiter.release(self._transport)
        self._inner.connection_lost(error)

    def data_received(self, data: bytes) -> None:
        self._inner.data_received(data)

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()
