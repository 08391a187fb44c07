import json
import socket
from contextlib import ExitStack, closing, suppress
from itertools import count
from urllib.parse import urlsplit

import pytest

from tests.web.party import Handset, merged, next_event, wait_until
from tracker.web import limits, server

CLIMB = json.dumps({"id": "aaaaaaaa", "turn": 1, "stand": 11, "path": ["height", "+"]}).encode()


def connect(party):
    return socket.create_connection(("127.0.0.1", urlsplit(party.link).port), timeout=30)


def test_no_key_a_wrong_key_another_host_or_another_origin_is_refused_and_changes_nothing(dogfight):
    party = dogfight()
    ann, saved = party.seat("player:Ann", trusted=True), party.table.path.read_bytes()
    port, key = urlsplit(party.link).port, urlsplit(party.link).path.strip("/")
    for name in ("", "state.json", "events", "page.js", "ask"):
        method, body = ("POST", CLIMB) if name == "ask" else ("GET", None)
        for wrong in ("", "/" + "a" * 16, f"/{key[:-1]}", f"/{key}x", f"/{key.upper()}", "/%C3%A9"):
            assert ann.fetch(method, f"{wrong}/{name}", body)[0] == 403
        for other in (f"other.example:{port}", "127.0.0.1", f"localhost:{port}"):
            assert ann.fetch(method, name, body, Host=other)[0] == 403
        for other in ("http://other.example", "null", "http://127.0.0.1", f"https://127.0.0.1:{port}"):
            assert ann.fetch(method, name, body, Origin=other)[0] == 403
    assert ann.fetch("POST", "ask", CLIMB, Origin="")[0] == 403
    assert (party.table.path.read_bytes(), ann.state["requests"]) == (saved, [])
    assert json.loads(ann.fetch("POST", "ask", CLIMB)[1])["status"] == "done"


def test_only_the_pages_own_files_are_served_and_under_a_strict_policy(dogfight):
    phone = Handset(dogfight().link)
    with closing(phone.open("GET", "")) as page:
        policy = page.getheader("Content-Security-Policy")
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    for name in ("../server.py", "%2e%2e/server.py", "page/page.js", "server.py"):
        assert phone.fetch("GET", name)[0] == 404
    assert phone.fetch("GET", urlsplit(phone.link).path.rstrip("/"))[0] == 307


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff",
        b"[]",
        b"[" * 2000,
        b'{"command": "hits 67 9"}',
        b'{"id": "aaaaaaaa", "turn": 1, "stand": true, "path": []}',
        b'{"id": "aaaaaaaa", "turn": 1, "stand": 11, "path": [["height"]]}',
        b'{"id": "aaaaaaaa", "turn": "1", "stand": 11, "path": ["height", "+"]}',
        b'{"id": "a b", "turn": 1, "stand": 11, "path": ["height", "+"]}',
    ],
    ids=lambda body: repr(body[:60]),
)
def test_what_the_page_never_sends_is_refused(dogfight, body):
    party = dogfight()
    ann, before = party.seat("player:Ann", trusted=True), party.commands
    assert ann.fetch("POST", "ask", body)[0] == 400
    assert party.commands == before


def test_a_large_request_is_refused_before_it_is_sent(dogfight):
    phone = Handset(dogfight().link)
    assert phone.fetch("POST", "join", **{"Content-Length": str(limits.BODY_BYTES + 1)})[0] == 413


def test_one_phone_calling_too_fast_slows_no_other(dogfight, monkeypatch):
    party = dogfight()
    ann, bruno = party.seat("player:Ann"), party.seat("player:Bruno")
    monkeypatch.setattr(limits, "monotonic", lambda: 1e12)
    statuses = [ann.fetch("POST", "withdraw", b"{}")[0] for _ in range(limits.BURST + 1)]
    assert statuses == [409] * limits.BURST + [429]
    assert "question" in bruno.walk(67)
    monkeypatch.setattr(limits, "monotonic", lambda: 1e12 + 1)
    assert "question" in ann.walk(11)


def test_connections_past_the_limit_are_refused_and_idle_ones_cut_off(dogfight, monkeypatch):
    party = dogfight()
    monkeypatch.setattr(limits, "CONNECTIONS", 3)
    with ExitStack() as held:
        for _ in range(3):
            held.enter_context(connect(party))
        assert held.enter_context(connect(party)).recv(100).startswith(b"HTTP/1.1 503")
    wait_until(lambda: not party.desk.phones.server._connections._open)
    monkeypatch.setattr(limits, "PATIENCE_SECONDS", 0.05)
    with connect(party) as idle, suppress(ConnectionError):
        idle.sendall(b"GET / HT")
        assert idle.recv(100) == b""


def test_watchers_cannot_crowd_out_the_players(dogfight, monkeypatch):
    party = dogfight()
    ann, watcher = party.seat("player:Ann"), Handset(party.link)
    monkeypatch.setattr(limits, "WATCHING_PAGES", 2)
    with ExitStack() as held:
        pages = [held.enter_context(closing(watcher.open("GET", "events"))) for _ in range(3)]
        assert [each.status for each in pages] == [200, 200, 503]
        assert ann.state["me"]["name"] == "Ann"


def test_a_stalled_phone_is_cut_off_while_the_others_follow(dogfight, monkeypatch):
    party = dogfight()
    streams = party.desk.phones.server.streams
    with closing(Handset(party.link).open("GET", "events")), closing(Handset(party.link).open("GET", "events")) as live:
        stalled = wait_until(lambda: len(streams) == 2 and streams[0])
        next_event(live)
        monkeypatch.setattr(limits, "PATIENCE_SECONDS", 0.3)

        sizes = count(2_000_000)

        def flood():
            party.between_keys(lambda: stalled.offer(b"x" * next(sizes)))
            return stalled not in streams

        wait_until(flood)
        party.type("ostill here⏎")
        assert merged(next_event(live))["log"][0]["lines"][0]["text"] == "still here"


def test_a_quiet_stream_beats(dogfight, monkeypatch):
    monkeypatch.setattr(server, "BEAT_SECONDS", 0.01)
    with closing(Handset(dogfight().link).open("GET", "events")) as stream:
        next_event(stream)
        assert [stream.readline(), stream.readline()] == [b"\n", b"event: beat\n"]
