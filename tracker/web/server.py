"""The web server. It runs in its caller's event loop, so a phone's call comes between two keys and never during one."""

import asyncio
import json
import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hmac import compare_digest
from importlib.resources import files
from typing import Any

from aiohttp import web

from tracker.journal.game import Game
from tracker.model.errors import Refusal, Warn
from tracker.model.text import clean
from tracker.reports.summary import state_json
from tracker.web import key_store, limits
from tracker.web.api import PageState, dumps
from tracker.web.calls import CALLS, answer_call
from tracker.web.limits import ConnectionLimiter, HttpError, RateLimiter
from tracker.web.link import Link
from tracker.web.orders import Malformed
from tracker.web.plain_pages import STYLE_SOURCE, code_page, refusal_page
from tracker.web.seating import TOKEN_LENGTH, digest

AFTER_PAINT_SECONDS = 0.012
"""The laptop's own screen goes first, and a burst of keys is sent as one change."""
BEAT_SECONDS = 4.0
"""The page takes three missed beats for a lost connection."""
RETRY_SECONDS, LISTENING_SECONDS, NETWORK_SECONDS = 0.2, 1.0, 5.0
COOKIE, COOKIE_SECONDS = "hitbox-phone", 365 * 24 * 3600
HEADERS = {
    "Content-Security-Policy": f"default-src 'none'; script-src 'self'; style-src 'self' {STYLE_SOURCE}; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    # With no-referrer, a browser may leave the Origin of the page's own calls blank.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Server": "Hitbox",
}
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}

# aiohttp would print a traceback for each malformed request.
_SILENT = logging.Logger("hitbox.web")
_SILENT.addHandler(logging.NullHandler())


def _unless_a_connection_broke(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """asyncio would print a traceback for that too."""
    if not isinstance(context.get("exception"), OSError):
        loop.default_exception_handler(context)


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


def _authorised_path(request: web.BaseRequest, link: Link) -> str:
    """The path under the link, once the request's host, origin and key have been checked."""
    if [each.lower() for each in request.headers.getall("Host", [])] != [link.authority]:
        raise HttpError(403, "Hitbox answers only at the address in its link.")
    origin = request.headers.get("Origin")
    if (origin is not None or request.method == "POST") and origin != f"http://{link.authority}":
        raise HttpError(403, "Only Hitbox's own page may do that.")
    key, slash, name = request.rel_url.raw_path[1:].partition("/")
    if not compare_digest(key.encode(errors="replace"), link.key.encode()):
        raise HttpError(403, "This link opens no game. Scan the code on the referee's laptop.")
    return name if slash else "/"


class Stream:
    """An open page. Only its latest state is held, so a slow phone skips some and a stalled one costs no memory."""

    def __init__(self, phone_id: str, transport: asyncio.Transport) -> None:
        self.phone_id, self._transport = phone_id, transport
        if option := getattr(socket, "TCP_USER_TIMEOUT", None):
            # Without it, Linux would count a phone that has walked off as here for a quarter of an hour.
            milliseconds = int(limits.PATIENCE_SECONDS * 1000)
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, option, milliseconds)
        self._latest, self._is_due = b"", asyncio.Event()

    def offer(self, event: bytes) -> None:
        if event != self._latest:
            self._latest = event
            self._is_due.set()

    def cut(self) -> None:
        self._transport.abort()

    async def run(self, request: web.BaseRequest) -> web.StreamResponse:
        response = web.StreamResponse(headers={**HEADERS, "Content-Type": "text/event-stream"})
        try:
            await response.prepare(request)
            while True:
                event = await self._next_event()
                async with asyncio.timeout(limits.PATIENCE_SECONDS):
                    await response.write(event)
        except OSError:
            self.cut()
        return response

    async def _next_event(self) -> bytes:
        try:
            async with asyncio.timeout(BEAT_SECONDS):
                await self._is_due.wait()
        except TimeoutError:
            return b"event: beat\ndata:\n\n"
        self._is_due.clear()
        return self._latest


class Server:
    def __init__(self, link: Link, showing: PageState, warn: Warn, redraw: Callable[[], None] = lambda: None) -> None:
        """`redraw` is called when something has happened that the laptop shows."""
        self.link, self.showing, self._warn, self._redraw = link, showing, warn, redraw
        self.socket, self.streams = link.socket, list[Stream]()
        self._problems: dict[str, str] = {}
        self.game_for_scripts: Callable[[], Game] = lambda: self.showing.game
        """That of state.json, brought up to date, so that a script reads what it has just written."""
        self._calls = RateLimiter(limits.BURST, limits.PER_SECOND)
        self._loads = RateLimiter(limits.LOADS_BURST, limits.LOADS_PER_SECOND)
        self._has_changed = asyncio.Event()
        self._connections = ConnectionLimiter(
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
        """Serve until cancelled."""
        asyncio.get_running_loop().set_exception_handler(_unless_a_connection_broke)
        try:
            await asyncio.gather(self._listen(), self._publish(), self._watch_the_network())
        finally:
            self.cut_off()

    @property
    def problem(self) -> str:
        """Why no phone can reach the game just now."""
        return next(filter(None, self._problems.values()), "")

    def _note_problem(self, subject: str, text: str) -> None:
        if text != self._problems.get(subject, ""):
            self._problems[subject] = text
            self._warn(text or self.problem or "Phones can reach the game again.")

    async def _listen(self) -> None:
        """On Windows, asyncio closes the listening socket when a phone hangs up before it has been accepted."""
        while True:
            try:
                if self.socket.fileno() == -1:
                    self.link.listen_again()
                    self.socket = self.link.socket
                self._note_problem("socket", "")
                await self._accept_until_closed()
            except Refusal:
                self._note_problem("socket", f"Hitbox has lost port {self.link.port}, so no phone can reach the game.")
                await asyncio.sleep(LISTENING_SECONDS)

    async def _accept_until_closed(self) -> None:
        listener = await asyncio.get_running_loop().create_server(self._connections, sock=self.socket, backlog=256)
        try:
            while self.socket.fileno() != -1:
                await asyncio.sleep(LISTENING_SECONDS)
        except asyncio.CancelledError:
            if self.socket.fileno() != -1:
                listener.close()
            raise

    def cut_off(self) -> None:
        self._connections.abort_all()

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
            before = room.automatic, room.game.changes
            room.settle()
            if (room.automatic, room.game.changes) != before:
                self._redraw()
            if room.automatic or room.rolls.complete:
                asyncio.get_running_loop().call_later(RETRY_SECONDS, self.changed)
        showing, made_at = None, 0
        for stream in list(self.streams):
            # A key may have come in between two pages.
            if (showing, made_at) != (self.showing, self.showing.game.changes):
                showing, made_at = self.showing, self.showing.game.changes
                showing.refresh()
            stream.offer(self._event(stream.phone_id))
            await asyncio.sleep(0)

    def _event(self, phone_id: str) -> bytes:
        """The game's token is the event's id, so that the data depends on nothing but what the seat may see."""
        room = self.showing.room
        token = room.seating.game_token if room else ""
        return b"id: %s\ndata: %s\n\n" % (token.encode(), self.showing.page(phone_id))

    async def _watch_the_network(self) -> None:
        while True:
            await asyncio.sleep(NETWORK_SECONDS)
            self._calls.tidy()
            self._loads.tidy()
            # A failure to list the adapters must not stop the server.
            with suppress(OSError):
                gone = f"The network at {self.link.address.host} is gone, so no phone can reach the game for now."
                self._note_problem("network", gone if await asyncio.to_thread(self.link.is_lost) else "")

    def _report(self, error: Exception) -> None:
        self._warn(clean(f"A fault in Hitbox's phones ({type(error).__name__}: {error}). What was saved is safe."))

    def _is_seated(self, phone_id: str) -> bool:
        phone = self.showing.room.seating.phones.get(phone_id) if self.showing.room else None
        return bool(phone and phone.is_seated)

    def _make_room_for_stream(self, phone_id: str) -> None:
        """A phone that wakes leaves its old stream behind, so its oldest gives way."""
        streams = self.streams
        own = [each for each in streams if phone_id and each.phone_id == phone_id]
        if len(own) >= limits.PAGES_ON_ONE_PHONE:
            streams.remove(own[0])
            own[0].cut()
        watching = sum(not self._is_seated(each.phone_id) for each in streams)
        if len(streams) >= limits.PAGES or (watching >= limits.WATCHING_PAGES and not self._is_seated(phone_id)):
            raise HttpError(503, "Too many pages are open on this game.")

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            name = _authorised_path(request, self.link)
            token = request.cookies.get(COOKIE, "")
            token = token if key_store.is_key(token, TOKEN_LENGTH) else ""
            if request.method == "POST":
                return await self._call(request, name, token)
            if request.method in ("GET", "HEAD"):
                return await self._load(request, name, digest(token) if token else "")
            raise HttpError(405, "Hitbox does not take that method.")
        except HttpError as barred:
            if "text/html" in request.headers.get("Accept", ""):
                return _response(refusal_page(str(barred)), "text/html", barred.status)
            return _response(str(barred).encode(), "text/plain", barred.status)
        except Refusal as refusal:
            return _response(refusal.plain.encode(errors="replace"), "text/plain", 409)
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
            response = _response(*found)
            response.enable_compression()
            return response
        if name == "code":
            return _response(code_page(str(self.link)), "text/html")
        game = self.game_for_scripts()
        if name == "state.json":
            # Byte for byte as `show --json` prints it.
            return _response(json.dumps(state_json(game.view())).encode() + b"\n")
        self.showing.refresh()
        if name != "events" or request.transport is None:
            raise HttpError(404, "There is no such page.")
        self._make_room_for_stream(phone_id)
        if request.method == "HEAD":
            return _response(b"", "text/event-stream")
        self._connections.keep_open(request.transport)
        stream = Stream(phone_id, request.transport)
        stream.offer(self._event(phone_id))
        self.streams.append(stream)
        self._note_presence(phone_id)
        try:
            return await stream.run(request)
        finally:
            if stream in self.streams:
                self.streams.remove(stream)
            self._note_presence(phone_id)

    def _note_presence(self, phone_id: str) -> None:
        """A page has opened or closed. Who is here decides who is asked for a roll."""
        self._redraw()
        if self.showing.room and self._is_seated(phone_id):
            self.showing.room.seating.note_here(phone_id)
            self.changed()

    async def _call(self, request: web.BaseRequest, name: str, token: str) -> web.StreamResponse:
        self._calls.spend(token if self._is_seated(digest(token)) else request.remote or "")
        if request.content_length is None or request.content_length > limits.BODY_BYTES:
            raise HttpError(413, f"A request must state its size, which can be at most {limits.BODY_BYTES:,} bytes.")
        try:
            body = json.loads(await request.read())
        except (ValueError, RecursionError):
            raise Malformed from None
        if not isinstance(body, dict) or request.content_type != "application/json":
            raise Malformed
        if self.showing.room is None:
            raise HttpError(405, "This view only watches.")
        if name not in (*CALLS, "hello"):
            raise HttpError(404, "There is no such call.")
        # 'hello' only hands out a token, and says whether one came back.
        greeting, token = {"hasCookie": bool(token)}, token or key_store.new_key(TOKEN_LENGTH)
        answer = greeting if name == "hello" else answer_call(self.showing.room, name, digest(token), body)
        response = _response(dumps(answer))
        if name in ("hello", "join"):
            response.set_cookie(COOKIE, token, max_age=COOKIE_SECONDS, httponly=True, samesite="Strict")
        if name not in ("hello", "walk"):
            self.changed()
            self._redraw()
        return response
