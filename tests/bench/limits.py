"""Oversized and awkward input, each under a cap on memory. Linux only.

python -m tests.bench.limits
"""

import os
import resource
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

from tests.terminal import HITBOX

MEMORY_CAP = 400_000_000
TABLE = '[tables.t{}]\ndice = "d1000"\n'


def chained_rows(table):
    rows = (f'rows.{n}={{text="x",do=[{{roll="t{table}",result={n + 1}}}]}}\n' for n in range(1, 1000))
    return TABLE.format(table) + "".join(rows) + 'rows.1000.text="x"\n'


def packed(path, part):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", part)


def calls():
    texts = {
        "long.txt": "1 Miss\n" * 250_000,
        "overlapping.txt": "1-9999 Miss\n" * 1_000,
        "headers.txt": "Roll Result\n2 Miss\n" * 2_400,
        "lists.txt": ("1, " * 900 + "x\n") * 500,
        "wide.csv": "," * 1_900_000,
        "keys.toml": "".join(f"key{n}=1\n" for n in range(150_000)),
        "nested.toml": "a=" + "[" * 100_000,
        "ranges.toml": TABLE.format(0) + "".join(f'rows.{n}-99999.text="x"\n' for n in range(1, 1000)),
        "chains.toml": "".join(map(chained_rows, range(5))),
        "rows.toml": "".join(map(chained_rows, range(30))),
    }
    for name, text in texts.items():
        Path(name).write_text(text)
        yield ("check", name) if name.endswith(".toml") else ("import", name, "out.toml")
    packed("bomb.xlsx", b" " * 300_000_000)
    packed("merged.xlsx", b'<mergeCell ref="A1:XFD1048576"/>')
    for name in ("bomb.xlsx", "merged.xlsx", "wide.csv"):
        yield "new", "blue-sky", "other.jsonl", "--roster", name
    with Path("huge.jsonl").open("wb") as file:
        file.truncate(2_000_000_000)
    yield "show", "huge.jsonl"
    subprocess.run([*HITBOX, "new", "ploesti-high", "game.jsonl"], check=True, capture_output=True)
    for command in ("roll 999999999d6", "add 100-999999 b-24", "note " + "x" * 100_000):
        yield "do", "game.jsonl", command


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["HITBOX_HOME"], failures = folder, 0
        for words in calls():
            started = time.perf_counter()
            done = subprocess.run([*HITBOX, *words], capture_output=True, text=True, preexec_fn=cap_memory, check=False)
            failures += done.returncode != 1 or "Traceback" in done.stderr
            print(f"{time.perf_counter() - started:5.2f} s  {' '.join(words)[:50]:<50}  {done.stderr[:90]!r}")
        raise SystemExit(bool(failures))
