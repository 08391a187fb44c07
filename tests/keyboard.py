"""The key machine without a terminal."""

from unittest.mock import patch

from tracker.ui.entry import slips
from tracker.ui.session import Session
from tracker.ui.toolkit import keyboard
from tracker.ui.toolkit.text import fit, target_at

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
    "⎙": "ctrl+s",
    "⌦": "ctrl+d",
    "⌃": "ctrl+t",
    "␡": "ctrl+u",
    "⌕": "ctrl+f",
    "⊙": "ctrl+o",
    "⏏": "ctrl+g",
}
assert set(NAMED.values()) <= set(keyboard.NAMED), "a real terminal would never send that key"


class Keyboard:
    def __init__(self, game, secrets=False):
        self.session = Session(game, lambda work: work()(), secrets=secrets)
        self._now = 0

    def type(self, keys, pauses=True):
        """In one burst, after a pause. A … is another pause."""
        with patch.object(slips, "monotonic", lambda: self._now):
            for key in f"…{keys}" if pauses else keys:
                if key == "…":
                    self._now += 60
                else:
                    self.session.press(NAMED.get(key, key))
        return self

    def click(self, *texts):
        """On the lowest place where each is on the screen."""
        for text in texts:
            drawn = zip(self.session.draw(80, 24), self.screen().split("\n"), strict=True)
            found = [target_at(line, shown.index(text)) for line, shown in drawn if text in shown]
            assert found, f"{text!r} is not on the screen:\n{self.screen()}"
            if found[-1] is not None:
                self.session.click(found[-1])
        return self

    def screen(self, width=80, height=24):
        return "\n".join("".join(span.text for span in fit(line, width)) for line in self.session.draw(width, height))

    @property
    def commands(self):
        """Each standing action, with its answers."""
        actions = self.session.game._ledger.history.actions
        return [" ".join([each.command, *(answer.value for answer in each.answers)]) for each in actions]
