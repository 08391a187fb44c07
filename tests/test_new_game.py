"""The architecture page's example, added to a copy of the package just as it says."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PLAY = """
import json
from pathlib import Path
from tests.keyboard import Keyboard
from tests.table import Table, order
from tracker.reports import export

table = Table(Path("game.jsonl"), "mail")
table.do("add 1 zero", "drop 1 farm with 4", "drop 1 farm with 3", "drop 1 village with 6", "amend 3 with 5", "undo")
before = table.json()["winners"]
Keyboard(table.game).type("1Mvillage\\u23ce5\\u23ce")
told = [
    "M      Drop a sack of mail" in Keyboard(table.game).type("?").screen(100, 200),
    "drop a sack" in export.sheets_page(table.game.view(), ""),
    str(order(table.game, 1, "mail", "village")),
]
print(json.dumps([before, table.reopened().json()["winners"], *told]))
"""


def test_a_game_is_added_by_one_folder_and_one_line(tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    for name in ("tracker", "tables", "tests"):
        shutil.copytree(
            ROOT / name,
            tmp_path / name,
            ignore=shutil.ignore_patterns("__pycache__", "fixtures"),
        )
    (folder := tmp_path / "tracker" / "games" / "mail").mkdir()
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(code, "utf-8")
    (tmp_path / "tables" / "mail.toml").write_text('extends = "blue-sky"\nprocedure = "mail"')
    games, line = tmp_path / "tracker" / "rulebook" / "games.py", re.search(r"`(Shipped\(.*?\))`", page)[1]
    games.write_text(games.read_text("utf-8").replace("GAMES = (", f"GAMES = ({line},"), "utf-8")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", PLAY], env=environment, capture_output=True, text=True, check=False)
    assert (done.stderr, json.loads(done.stdout or "[]")) == ("", [[], [1], True, True, "drop 1 village"])
