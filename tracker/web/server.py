"""The web server. It runs in its caller's event loop, so a phone's call comes between two keys and never during one."""

import asyncio
import json
import logging
from collections.abc import Callable
from functools import cache
from importlib.resources import files

from aiohttp import web

from tracker.model.errors import Refusal, Warn
from tracker.model.text import clean
from tracker.web import key_store, limits
from tracker.web.calls import CALLS
from tracker.web.gate import HEADERS, Barred, Door, Rate, admitted_name
from tracker.web.link import Link
from tracker.web.orders import Malformed
from tracker.web.page_state import PageState, dumps
from tracker.web.seats import TOKEN_LENGTH, digest
from tracker.web.streams import Stream, make_room

AFTER_PAINT_SECONDS = 0.012
"""The laptop's own screen goes first, and a burst of keys is sent as one change."""
RETRY_SECONDS, NETWORK_SECONDS = 0.2, 5.0
COOKIE, COOKIE_SECONDS = "hitbox-phone", 365 * 24 * 3600
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}

# aiohttp would print a traceback for each malformed request.
_SILENT = logging.Logger("hitbox.web")
_SILENT.addHandler(logging.NullHandler())


@cache
def _page_files() -> dict[str, tuple[bytes, str]]:
    found = {each.name: each for each in (files("tracker.web") / "page").iterdir()}
    endings = {name: name.rpartition(".")[2] for name in found}
    return {name: (found[name].read_bytes(), _TYPES[end]) for name, end in endings.items() if end in _TYPES}


def _response(body: bytes, kind: str = "application/json", status: int = 200) -> web.Response:
    response = web.Response(body=body, status=status, content_type=kind, charset="utf-8", headers=HEADERS)
    # So that a phone holds one connection, its stream.
    response.force_close()
    return response


class Server:
    def __init__(self, link: Link, showing: PageState, warn: Warn, redraw: Callable[[], None] = lambda: None) -> None:
        """`redraw` is called when something has happened that the laptop shows."""
        self.link, self.showing, self._warn, self._redraw = link, showing, warn, redraw
        self._socket, self.streams = link.socket, list[Stream]()
        self.before_reading: Callable[[], None] = lambda: None
        """Brings the game up to date, so that a script reads what it has just written."""
        self._calls = Rate(limits.BURST, limits.PER_SECOND)
        self._loads = Rate(limits.LOADS_BURST, limits.LOADS_PER_SECOND)
        self._has_changed = asyncio.Event()
        self._door = Door(
            web.Server(
                self._handle,
                handler_cancellation=True,
                access_log=None,
                logger=_SILENT,
                auto_decompress=False,
                lingering_time=0,
                max_line_size=limits.HEADER_LINE_BYTES,
                max_field_size=limits.HEADER_LINE_BYTES,
            )
        )

    async def run(self) -> None:
        """Until it is cancelled."""
        listener = await asyncio.get_running_loop().create_server(self._door, sock=self._socket, backlog=256)
        try:
            await asyncio.gather(self._publish(), self._watch_the_network())
        finally:
            listener.close()
            self.cut_off()

    def cut_off(self) -> None:
        self._door.shut()

    def changed(self) -> None:
        self._has_changed.set()

    async def _publish(self) -> None:
        while True:
            await self._has_changed.wait()
            await asyncio.sleep(AFTER_PAINT_SECONDS)
            self._has_changed.clear()
            try:
                await self._send_to_all()
            except Exception as error:
                self._report(error)

    async def _send_to_all(self) -> None:
        if room := self.showing.room:
            held = room.held
            room.settle()
            if room.held != held:
                self._redraw()
            if room.held:
                asyncio.get_running_loop().call_later(RETRY_SECONDS, self.changed)
        showing, made_at = None, 0
        for stream in list(self.streams):
            # A key may have come in between two pages.
            if (showing, made_at) != (self.showing, self.showing.game.changes):
                showing, made_at = self.showing, self.showing.game.changes
                showing.refresh()
            stream.offer(self.showing.page(stream.phone_id))
            await asyncio.sleep(0)

    async def _watch_the_network(self) -> None:
        was_lost = False
        while True:
            await asyncio.sleep(NETWORK_SECONDS)
            self._calls.tidy()
            self._loads.tidy()
            is_lost = await asyncio.to_thread(self.link.is_lost)
            if is_lost and not was_lost:
                self._warn(f"The network at {self.link.address.host} is gone, so no phone can reach the game for now.")
            was_lost = is_lost

    def _report(self, error: Exception) -> None:
        self._warn(clean(f"A fault in Hitbox's phones ({type(error).__name__}: {error}). What was saved is safe."))

    def _is_seated(self, phone_id: str) -> bool:
        phone = self.showing.room.seating.phones.get(phone_id) if self.showing.room else None
        return bool(phone and phone.is_seated)

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            name = admitted_name(request, self.link)
            token = request.cookies.get(COOKIE, "")
            token = token if key_store.is_key(token, TOKEN_LENGTH) else ""
            if request.method == "POST":
                return await self._call(request, name, token)
            if request.method in ("GET", "HEAD"):
                return await self._load(request, name, digest(token) if token else "")
            raise Barred(405, "Hitbox does not take that method.")
        except Barred as barred:
            return _response(str(barred).encode(), "text/plain", barred.status)
        except Refusal as refusal:
            return _response(str(refusal).encode(errors="replace"), "text/plain", 409)
        except (Malformed, ConnectionError):
            return _response(b"That is not what Hitbox's page sends.", "text/plain", 400)
        except Exception as error:
            self._report(error)
            return _response(b"A fault in Hitbox. Tell the referee.", "text/plain", 500)

    async def _load(self, request: web.BaseRequest, name: str, phone_id: str) -> web.StreamResponse:
        self._loads.spend(request.remote or "")
        if name == "/":
            return web.Response(status=307, headers={**HEADERS, "Location": f"/{self.link.key}/"})
        if found := _page_files().get(name or "index.html"):
            return _response(*found)
        self.before_reading()
        self.showing.refresh()
        if name == "state.json":
            return _response(self.showing.state_json())
        if name != "events" or request.transport is None:
            raise Barred(404, "There is no such page.")
        make_room(self.streams, phone_id, self._is_seated)
        if request.method == "HEAD":
            return _response(b"", "text/event-stream")
        self._door.let_stay(request.transport)
        stream = Stream(phone_id, request.transport)
        stream.offer(self.showing.page(phone_id))
        self.streams.append(stream)
        self._redraw()
        try:
            return await stream.run(request)
        finally:
            if stream in self.streams:
                self.streams.remove(stream)
            self._redraw()

    async def _call(self, request: web.BaseRequest, name: str, token: str) -> web.StreamResponse:
        self._calls.spend(token if self._is_seated(digest(token)) else request.remote or "")
        if request.content_length is None or request.content_length > limits.BODY_BYTES:
            raise Barred(413, f"A request must state its size, which can be at most {limits.BODY_BYTES:,} bytes.")
        try:
            body = json.loads(await request.read())
        except (ValueError, RecursionError):
            raise Malformed from None
        if not isinstance(body, dict) or request.content_type != "application/json":
            raise Malformed
        if self.showing.room is None:
            raise Barred(405, "This view only watches.")
        if name not in CALLS:
            raise Barred(404, "There is no such call.")
        token = token or key_store.new_key(TOKEN_LENGTH)
        response = _response(dumps(CALLS[name](self.showing.room, digest(token), body)))
        if name == "join":
            response.set_cookie(COOKIE, token, max_age=COOKIE_SECONDS, httponly=True, samesite="Strict")
        if name != "walk":
            self.changed()
            self._redraw()
        return response
