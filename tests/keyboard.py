"""The key machine without a terminal."""

from tracker.ui.ink import fit
from tracker.ui.session import Session

NAMED = {
    "⏎": "enter",
    "⎋": "escape",
    "⌫": "backspace",
    "⇥": "tab",
    "↑": "up",
    "↓": "down",
    "←": "left",
    "→": "right",
    "⌘": "ctrl+p",
}


class Keyboard:
    def __init__(self, game, secrets=False):
        self.session = Session(game, lambda work: work()(), secrets=secrets)

    def type(self, keys):
        for key in keys:
            self.session.press(NAMED.get(key, key))
        return self

    def screen(self, width=80, height=24):
        return "\n".join("".join(span.text for span in fit(line, width)) for line in self.session.draw(width, height))

    @property
    def commands(self):
        """Each standing action, with its answers."""
        actions = self.session.game.history.actions
        return [" ".join([each.command, *(answer.value for answer in each.answers)]) for each in actions]
