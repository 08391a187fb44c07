"""The Textual application, and its one widget, which paints the lines that a scene draws."""

import gc
import signal
import sys
from collections.abc import Callable
from itertools import groupby
from operator import attrgetter
from threading import Event, Thread

from rich.segment import Segment
from textual import events
from textual.app import App
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip

from tracker.files import preferences
from tracker.journal.game import Game
from tracker.model.text import clean
from tracker.ui.toolkit.keyboard import keys_of, mend_parser
from tracker.ui.toolkit.mode import Scene
from tracker.ui.toolkit.signs import needs_plain_signs, with_plain_signs
from tracker.ui.toolkit.text import Line, Span, Target, fit, style_of, target_at, wrap


def _blocks(rows: list[int], width: int) -> list[Region]:
    """Neighbouring rows as one region, because Textual pays for each."""
    blocks: list[Region] = []
    for y in rows:
        top = blocks.pop().y if blocks and blocks[-1].bottom == y else y
        blocks.append(Region(0, top, width, y + 1 - top))
    return blocks


class Canvas(Screen[None]):
    """The whole screen, of which only the lines that changed are painted again."""

    ALLOW_SELECT = False

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene, self._drawn_for = scene, (0, 0, "")
        self._has_plain_signs = needs_plain_signs()
        self._lines: list[Line] = []
        self._strips: list[Strip] = []

    def redraw(self) -> None:
        changed = self._draw()
        if changed:
            self.refresh(*_blocks(changed, self.size.width))

    def _draw(self) -> list[int]:
        width, height = self.size
        try:
            lines = self._scene.draw(width, height)
        except Exception as error:
            self._scene.recover(describe_fault(error))
            lines = wrap([Span(f"{describe_fault(error)} Press u to undo, or q to quit.", "bad")], max(width, 10))
        lines = [lines[y] if y < len(lines) else [] for y in range(height)]
        theme = self._scene.theme
        if self._drawn_for != (width, height, theme):
            self._drawn_for, self._lines, self._strips = (width, height, theme), [], [Strip([])] * height
        changed = [y for y, line in enumerate(lines) if not self._lines or line != self._lines[y]]
        # The log's lines mostly just move up, and a strip remembers its own rendering.
        moved = {tuple(self._lines[y]): self._strips[y] for y in changed if self._lines}
        for y in changed:
            self._strips[y] = moved.get(tuple(lines[y])) or self._strip(lines[y], width, theme)
        self._lines = lines
        return changed

    def _strip(self, line: Line, width: int, theme: str) -> Strip:
        line = fit(line, width)
        runs = groupby(with_plain_signs(line) if self._has_plain_signs else line, key=attrgetter("style"))
        segments = [Segment("".join([span.text for span in run]), style_of(theme, style)) for style, run in runs]
        strip = Strip(segments, width)
        if self.app.no_color:
            for line_filter in self.get_line_filters():
                strip = strip.apply_filter(line_filter, self.styles.background)
        return strip

    def render_lines(self, crop: Region) -> list[Strip]:
        """Not `render_line`, whose strips Textual would copy to add borders and padding that this has none of."""
        if self._drawn_for[:2] != self.size:
            self._draw()
        return [strip.crop(crop.x, crop.right) for strip in self._strips[crop.y : crop.bottom]]

    def target_at(self, x: int, y: int) -> Target | None:
        # A key just before the click may have closed the page that was drawn.
        self.redraw()
        return target_at(self._lines[y], x) if 0 <= y < len(self._lines) else None


def describe_fault(error: Exception) -> str:
    return clean(f"A fault in Hitbox ({type(error).__name__}: {error}). What was saved is safe.")


POLL_SECONDS, DOUBLE_CLICK_SECONDS = 0.2, 0.4
_LEFT_BUTTON = 1


class Tracker(App[None]):
    TITLE = "Hitbox"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, make_scene: "Callable[[Tracker], Scene]", poll: Callable[[], bool] | None = None) -> None:
        super().__init__()
        # Each would mount a widget, and so have the style sheet parsed again, at every launch.
        self._disable_tooltips = self._disable_notifications = True
        self._poll, self._is_redraw_due = poll, False
        self._has_painted = Event()
        self._last_click: events.MouseDown | None = None
        self.first_step: Callable[[], None] | None = None
        self.scene = make_scene(self)
        self.canvas = Canvas(self.scene)

    def get_default_screen(self) -> Canvas:
        return self.canvas

    def on_mount(self) -> None:
        if self.first_step:
            self.deliver(self.first_step)
        if poll := self._poll:
            self.set_interval(POLL_SECONDS, lambda: self.canvas.redraw() if poll() else None)

    def on_ready(self) -> None:
        self._has_painted.set()
        if not gc.isenabled():
            gc.freeze()
            gc.enable()

    async def on_event(self, event: events.Event) -> None:
        # Taken before any binding or widget, so that keys are handled one by one in the order typed.
        if isinstance(event, events.Key):
            for key in keys_of(event.key, event.character):
                self.deliver(self.scene.press, key)
        elif isinstance(event, events.Paste):
            self.deliver(self.scene.paste, event.text)
        elif isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            key = "wheel-up" if isinstance(event, events.MouseScrollUp) else "wheel-down"
            self.deliver(self.scene.wheel, key, event.x, event.y)
        elif isinstance(event, events.MouseDown):
            self._click(event)
        else:
            await super().on_event(event)

    def _click(self, event: events.MouseDown) -> None:
        """A double click counts once: its second half would land on whatever the first had opened."""
        last = self._last_click
        if last and last.offset == event.offset and event.time - last.time < DOUBLE_CLICK_SECONDS:
            return
        self._last_click = event
        if event.button == _LEFT_BUTTON and (target := self.canvas.target_at(event.x, event.y)) is not None:
            self.deliver(self.scene.click, target)

    def deliver(self, handler: Callable[..., object], *arguments: object) -> None:
        if self.scene.has_quit:
            return
        try:
            handler(*arguments)
        except Exception as error:
            self.scene.recover(describe_fault(error))
        if self.scene.has_quit:
            self.exit()
        else:
            self.redraw_soon()

    def redraw_soon(self) -> None:
        if not self._is_redraw_due:
            self._is_redraw_due = True
            self.call_later(self._redraw)

    def _redraw(self) -> None:
        self._is_redraw_due = False
        self.canvas.redraw()

    def in_background(self, work: Callable[[], Callable[[], None]]) -> None:
        """Do the work in a thread, and then what it returns among the keys."""

        def run() -> None:
            # A busy thread would hold the first paint up.
            self._has_painted.wait(timeout=1)
            try:
                self.call_later(self.deliver, work())
            except Exception as error:
                self.call_later(self.deliver, self.scene.recover, describe_fault(error))

        # Not a daemon, so that quitting lets an export finish.
        Thread(target=run).start()


def _run(app: Tracker) -> None:
    # Leaving by an exception lets Textual restore the terminal.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    mend_parser()
    app.run()


def run_tracker(
    game: Game | None, *, secrets: bool = False, phones: bool = False, host: str | None = None, port: int | None = None
) -> None:
    from tracker.ui.session import Session

    app = Tracker(lambda app: Session(game, app.in_background, secrets=secrets))
    session = app.scene
    assert isinstance(session, Session)
    session.redraw, session.listen_at = app.redraw_soon, (host, port)
    if phones:
        from tracker.ui.pages.phones import show_at_launch

        app.first_step = lambda: show_at_launch(session)
    try:
        _run(app)
    finally:
        session.close()


def run_watcher(game: Game, *, secrets: bool = False) -> None:
    from tracker.ui.watch import Watcher

    watcher = Watcher(game, preferences.load().theme, secrets=secrets)
    _run(Tracker(lambda _app: watcher, watcher.poll))
