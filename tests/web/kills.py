"""Killing the real program while trusted phones are asking, and then sending everything again. POSIX only."""

import json
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPException
from random import Random

from tests.table import Table
from tests.terminal import HITBOX, Terminal
from tests.web.party import Handset, wait_until

STANDS, MOST_IN_A_ROUND = (11, 21, 31), 25


@contextmanager
def playing(path, size=(80, 24)):
    """The terminal, on the phones' page, and the link."""
    with Terminal(*HITBOX, "play", path, "--phones", "--host", "127.0.0.1", "--port", 0, size=size) as terminal:
        terminal.wait_for("not encrypted")
        yield terminal, re.search(r"http://\S+/", terminal.text)[0]


def seat(terminal, link, key, keys="="):
    # A terminal that nobody reads fills up, and then holds the program still.
    terminal.drain(0.02)
    phone = Handset(link)
    phone.call("join", seat=key)
    terminal.send(keys)
    wait_until(lambda: terminal.drain(0) or "me" in phone.state)
    return phone


def _ask_until_cut_off(phone, stand, kill):
    """Each request that was sent, and whether it was shown as done."""
    sent = {}
    for at in range(MOST_IN_A_ROUND):
        request = (f"k{kill:03}s{stand}r{at:03}", stand, "+-"[at % 2])
        sent[request] = False
        try:
            sent[request] = _send(phone, request)["status"] == "done"
        except (OSError, HTTPException, ValueError):
            break
    return sent


def _send(phone, request):
    id_, stand, way = request
    return phone.ask(stand, "height", way, id_=id_, turn=1)


def _saved(path):
    whole_lines = path.read_bytes().split(b"\n")[:-1]
    requests = (each["request"] for each in map(json.loads, whole_lines) if "patch" in each and "request" in each)
    return Counter(each.partition("-")[0] for each in requests)


def kill_with_requests_in_flight(folder, seed, kills):
    random, counts, phones, sent = Random(seed), Counter(), {}, {}
    table = Table(folder / "killed.jsonl", "ploesti-high")
    table.do(*(f"player {stand} P{stand}" for stand in STANDS))
    for kill in range(kills + 1):
        table.do(*(f"alt {stand} M3" for stand in STANDS))
        table.game.close()
        with playing(table.path) as (terminal, link), ThreadPoolExecutor() as pool:
            for stand in STANDS:
                phones[stand] = phones.get(stand) or seat(terminal, link, f"player:P{stand}", "=\x1b[At\x1b[B")
                phones[stand].link = link
            # Trusted requests wait for a pause in the referee's typing.
            time.sleep(0 if kill else 1.3)
            for request in sent:
                _send(phones[request[1]], request)
            saved = _saved(table.path)
            counts["never applied"] += sum(not saved[id_] for id_, _, _ in sent)
            if kill < kills:
                asking = [pool.submit(_ask_until_cut_off, phones[stand], stand, kill) for stand in STANDS]
                wait_until(lambda saved=saved: terminal.drain(0) or len(_saved(table.path)) > len(saved) + 3)
                time.sleep(random.uniform(0, 0.03))
                terminal.kill()
                sent = {request: is_done for each in asking for request, is_done in each.result().items()}
        saved = _saved(table.path)
        table.reopened()
        if kill < kills:
            counts["shown as done"] += sum(sent.values())
            counts["in flight"] += len(sent) - sum(sent.values())
            counts["lost"] += sum(is_done and not saved[id_] for (id_, _, _), is_done in sent.items())
    table.game.close()
    counts["applied twice"] = sum(times > 1 for times in saved.values())
    return counts
