"""A page of the manual, whose examples are read from it and run. It knows which of them nothing has run yet.

An example is any fenced block, and any `code` in a sentence that is a run of keys, a game command with its words, or a
call of hitbox. A test names one by how it starts.
"""

import re
import shlex
from functools import cache
from itertools import count
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner

from tests.keyboard import Keyboard
from tests.table import GAMES, Table
from tracker.cli import hitbox
from tracker.engine.procedure import procedure_of
from tracker.engine.rules import Rules, read_rules
from tracker.journal.game import META_COMMANDS, Game
from tracker.reports.summary import state_json
from tracker.rulebook.library import find_rules

DOCS = Path(__file__).parent.parent / "docs"
PAGES = {path.name: path for path in (DOCS.parent / "README.md", *sorted(DOCS.glob("*.md")))}
_FENCED = re.compile(r"^ *```\w*\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
_KEYS = re.compile(r".+[⏎⇥].*|[⏎⇥].+|(?!\d+d\d)\d[\d,*-]*[A-Za-z]\S*|[a-z]+([A-Z]|\d+[a-z])\w*")
_ALTERNATIVES = re.compile(r"[^\s\[\]]+\|[^\s\[\]]+")


@cache
def game_commands():
    books = (read_rules(find_rules(game)) for game in GAMES)
    return {
        *META_COMMANDS,
        "amend",
        "strike",
        *(word for book in books for word in procedure_of(Rules(book, {})).commands),
    }


def is_command(code):
    return re.split(r"[ |]", code)[0] in game_commands() and " = " not in code


def is_example(code):
    return bool(code.split()[0] == "hitbox" or _KEYS.fullmatch(code) or (is_command(code) and " " in code))


def readings(form):
    """A command with no [optional] words, and then with them all, often enough to use each one|of|these."""
    most = max((each.count("|") + 1 for each in _ALTERNATIVES.findall(form)), default=1)
    found = []
    for at, text in [(0, re.sub(r"\[.*?\]", "", form)), *((at, form) for at in range(most))]:
        for group in _ALTERNATIVES.findall(text):
            words = group.split("|")
            text = text.replace(group, words[at % len(words)])
        found.append(" ".join(re.sub(r"[\[\]]", "", text).split()))
    return list(dict.fromkeys(found))


class Page:
    def __init__(self, path):
        self.text = path.read_text("utf-8")
        self.blocks = _FENCED.findall(self.text)
        spans = re.findall(r"`([^`]+)`", _FENCED.sub("", self.text))
        self.spans = list(dict.fromkeys(" ".join(each.replace("\\|", "|").split()) for each in spans))
        self.unrun = [*self.blocks, *filter(is_example, self.spans)]
        self.table = self.board = None
        self._numbers = count()

    def take(self, start):
        """The one example that is or starts with this, for the test to run."""
        found = {each for each in (*self.blocks, *self.spans) if each.startswith(start)}
        assert start in found or len(found) == 1, f"{start!r} should begin one example, not {sorted(found)}"
        example = start if start in found else found.pop()
        self.unrun = [each for each in self.unrun if each != example]
        return example

    def save(self, start, name):
        Path(name).write_text(self.take(start), "utf-8")

    def start(self, game, *commands, **options):
        """A fresh game, with table dice unless it is told otherwise, for the keys and commands that follow."""
        self.close()
        self.table = Table(Path(f"game-{next(self._numbers)}.jsonl"), game, **options)
        self.table.do(*commands)
        self.board = Keyboard(self.table.game)
        return self.table

    def keep(self, name, game, *commands, **options):
        """A saved game, for the calls that follow."""
        self.start(game, *commands, **options)
        self.close()
        self.table.path.rename(name)

    def close(self):
        if self.board:
            self.board.session.close()
        self.board = None

    def press(self, start):
        """Types the keys on the open screen. Returns the actions that they made, each with its dice."""
        before = self.board.commands if self.board.session.has_game else []
        for at, key in enumerate(self.take(start).replace("\n", "")):
            self.board.type(key, pauses=not at)
            assert not (self.board.session.is_refusing and self.board.session.message), self.board.screen()
        return self.board.commands[len(before) :] if self.board.session.has_game else []

    def do(self, start):
        """Runs the game command, and returns its log."""
        return self.table.do(self.take(start))

    def call(self, start):
        """Runs each line's call of hitbox, and returns what they printed. One that opens the screen sets `board`."""
        printed = ""
        for line in self.take(start).splitlines():
            program, *words = shlex.split(line)
            assert program == "hitbox"
            self.close()
            with (
                patch("tracker.cli.commands.require_terminal"),
                patch("tracker.ui.app.run_tracker") as screen,
            ):
                result = CliRunner().invoke(hitbox, words, catch_exceptions=False)
            assert result.exit_code == 0, result.output
            if screen.called:
                game = screen.call_args.args[0]
                self.board = Keyboard(game and Game(game.store.path, write=True))
            printed += result.stdout
        return printed

    def state(self, name):
        """Of a saved game, as `show --json` gives it, with its aircraft by stand."""
        state = state_json(Game(Path(name)).view())
        return state | {each["number"]: each for each in state["aircraft"]}
