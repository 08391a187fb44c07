"""A referee's key machine with its server on 127.0.0.1, and phones that speak to it as the page does."""

import asyncio
import json
import time
from contextlib import closing
from http.client import HTTPConnection
from itertools import count
from threading import Thread
from urllib.parse import urlsplit

from tests.keyboard import Keyboard
from tracker.ui.pages.phones import show_at_launch

_IDS = count(10_000_000)


def wait_until(holds, what="it"):
    deadline = time.monotonic() + 30
    while not (found := holds()):
        assert time.monotonic() < deadline, f"{what} never happened"
        time.sleep(0.01)
    return found


class Handset:
    def __init__(self, link):
        self.link, self.cookie, self._stream = link, "", None

    def wake(self):
        """It is here, as a page is while it keeps its stream open."""
        self._stream = self.open("GET", "events")
        next_event(self._stream)
        return self

    def sleep(self):
        self._stream.close()

    def roll(self, dice):
        """Its answer to the first roll that is asked of it."""
        return self.call("roll", id=self.state["rolls"][0]["id"], dice=dice.split())

    def open(self, method, name, body=None, **headers):
        """The headers may say anything, but the connection is always to this computer."""
        link = urlsplit(self.link)
        connection = HTTPConnection("127.0.0.1", link.port, timeout=30)
        usual = {"Host": link.netloc, "Origin": f"http://{link.netloc}", "Cookie": self.cookie}
        headers = {
            name: text for name, text in (usual | {"Content-Type": "application/json"} | headers).items() if text
        }
        connection.request(method, name if name.startswith("/") else link.path + name, body, headers)
        return connection.getresponse()

    def fetch(self, method, name, body=None, **headers):
        with closing(self.open(method, name, body, **headers)) as response:
            self.cookie = response.getheader("Set-Cookie", self.cookie).split(";")[0]
            return response.status, response.read().decode()

    def call(self, name, **body):
        """The answer's JSON, or a refusal's words."""
        status, text = self.fetch("POST", name, json.dumps(body).encode())
        assert status in (200, 409), (status, text)
        return json.loads(text) if status == 200 else text

    def raw_state(self):
        with closing(self.open("GET", "events")) as stream:
            return next_event(stream)

    @property
    def state(self):
        return merged(self.raw_state())

    @property
    def game(self):
        """The token of the game that is open."""
        with closing(self.open("GET", "events")) as stream:
            return stream.readline().decode().removeprefix("id:").strip()

    @property
    def stands(self):
        return [each["number"] for each in self.state["sheets"]]

    def walk(self, stand, *path, dice=""):
        return self.call("walk", **who(stand), path=path, dice=dice.split())

    def ask(self, stand, *path, dice="", id_=None, turn=None, **more):
        turn = self.state["turn"] if turn is None else turn
        self.last_id = id_ or str(next(_IDS))
        return self.call("ask", id=self.last_id, turn=turn, **who(stand), path=path, dice=dice.split(), **more)

    def wait_for(self, status):
        """Its latest request, once it has come to that."""
        return wait_until(lambda: next((r for r in self.state["requests"][-1:] if r["status"] == status), None), status)


def who(stand):
    return {"stands": list(stand)} if isinstance(stand, range | list) else {"stand": stand}


def next_event(stream):
    while not (line := stream.readline()).startswith(b"data: "):
        assert line, "the stream ended"
    return line


def merged(event):
    return {key: value for part in json.loads(event.removeprefix(b"data: ")) for key, value in part.items()}


class Party:
    def __init__(self, table, address="127.0.0.1", port=0):
        self.table, self.loop = table, asyncio.new_event_loop()
        self._thread = Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()
        self.keyboard = Keyboard(table.game)
        self.desk = self.keyboard.session
        self.desk.redraw, self.desk.listen_at = lambda: None, (address, port)
        if not self.desk.modes:
            self.type("@⏎")
        else:
            self.between_keys(lambda: show_at_launch(self.desk))

    def between_keys(self, work):
        async def run():
            return work()

        return asyncio.run_coroutine_threadsafe(run(), self.loop).result(30)

    def type(self, keys, *, then_pauses=True):
        """The screen afterwards."""
        self.between_keys(lambda: self.keyboard.type(keys + ("…" if then_pauses else "")))
        return self.screen()

    def do(self, *commands):
        self.between_keys(lambda: self.table.do(*commands))
        return self.screen()

    def screen(self, *size):
        return self.between_keys(lambda: self.keyboard.screen(*size))

    @property
    def link(self):
        return str(self.desk.phones.link)

    @property
    def commands(self):
        return self.between_keys(lambda: self.keyboard.commands)

    def seat(self, key, *, trusted=False):
        phone = Handset(self.link)
        assert phone.call("join", seat=key) == {}
        self.type("=")
        if trusted:
            self.type("@↑t⏎")
        return phone

    def open_game(self, table):
        """As G does."""
        self.table = table
        self.between_keys(lambda: self.desk.take_up(table.game))
        self.screen()

    def stop(self):
        async def cancel_all():
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await asyncio.sleep(0)

        if not self.loop.is_closed():
            asyncio.run_coroutine_threadsafe(cancel_all(), self.loop).result(30)
            self.loop.call_soon_threadsafe(self.loop.stop)
            self._thread.join()
            self.loop.close()
