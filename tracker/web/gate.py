"""Who is let in, and how often."""

import asyncio
from collections import Counter
from collections.abc import Callable
from hmac import compare_digest
from time import monotonic

from aiohttp import web

from tracker.web import limits
from tracker.web.link import Address, Link

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    # With no-referrer, a browser may leave the Origin of the page's own calls blank.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Server": "Hitbox",
}
_BUSY = b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: 22\r\n\r\nToo many connections.\n"


class Barred(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def admitted_name(request: web.BaseRequest, link: Link) -> str:
    """What is asked for under the link, if the request may ask at all."""
    if [each.lower() for each in request.headers.getall("Host", [])] != [link.authority]:
        raise Barred(403, "Hitbox answers only at the address in its link.")
    origin = request.headers.get("Origin")
    if (origin is not None or request.method == "POST") and origin != f"http://{link.authority}":
        raise Barred(403, "Only Hitbox's own page may do that.")
    key, slash, name = request.rel_url.raw_path[1:].partition("/")
    if not compare_digest(key.encode(errors="replace"), link.key.encode()):
        raise Barred(403, "This link opens no game. Scan the code on the referee's laptop.")
    return name if slash else "/"


class Rate:
    """A bucket of tokens for each caller."""

    def __init__(self, burst: int, per_second: int) -> None:
        self._burst, self._per_second = burst, per_second
        self._spent: dict[str, tuple[float, float]] = {}

    def _owed(self, caller: str, now: float) -> float:
        spent, at = self._spent.get(caller, (0, now))
        return max(spent - (now - at) * self._per_second, 0)

    def spend(self, caller: str) -> None:
        now = monotonic()
        if (spent := self._owed(caller, now) + 1) > self._burst:
            raise Barred(429, "That is too fast: wait a moment.")
        self._spent[caller] = spent, now

    def tidy(self) -> None:
        now = monotonic()
        self._spent = {caller: held for caller, held in self._spent.items() if self._owed(caller, now)}


class Door:
    """Counts connections before any HTTP is read, and cuts off those that linger without being a page's stream."""

    def __init__(self, serve: Callable[[], asyncio.Protocol]) -> None:
        self._serve, self._devices = serve, Counter[str]()
        self._open: dict[asyncio.Transport, tuple[str, asyncio.TimerHandle]] = {}

    def __call__(self) -> asyncio.Protocol:
        return _Connection(self)

    def enter(self, transport: asyncio.Transport) -> asyncio.Protocol | None:
        device = str((transport.get_extra_info("peername") or ("",))[0])
        is_greedy = self._devices[device] >= limits.CONNECTIONS_FROM_ONE_DEVICE and not Address(device).is_local
        if is_greedy or len(self._open) >= limits.CONNECTIONS:
            return None
        self._devices[device] += 1
        self._open[transport] = device, asyncio.get_running_loop().call_later(limits.PATIENCE_SECONDS, transport.abort)
        return self._serve()

    def let_stay(self, transport: asyncio.Transport) -> None:
        self._open[transport][1].cancel()

    def exit(self, transport: asyncio.Transport) -> None:
        device, timer = self._open.pop(transport)
        timer.cancel()
        self._devices -= Counter([device])

    def shut(self) -> None:
        for transport in list(self._open):
            transport.abort()


class _Connection(asyncio.Protocol):
    def __init__(self, door: Door) -> None:
        self._door, self._inner = door, asyncio.Protocol()
        self._transport: asyncio.Transport | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        if inner := self._door.enter(transport):
            self._inner, self._transport = inner, transport
            inner.connection_made(transport)
        else:
            transport.write(_BUSY)
            transport.close()

    def connection_lost(self, error: Exception | None) -> None:
        if self._transport:
            self._door.exit(self._transport)
        self._inner.connection_lost(error)

    def data_received(self, data: bytes) -> None:
        self._inner.data_received(data)

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()
