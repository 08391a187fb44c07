"""The floor that Hitbox is measured against."""

from textual.app import App
from textual.widgets import Static


class Smallest(App):
    def compose(self):
        yield Static("ready")

    def on_key(self, event):
        self.query_one(Static).update(f"pressed-{event.key}")


Smallest().run()
