"""The playtest on the screen: the form of its assumptions, and the page on which its answer grows."""

from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path
from time import monotonic

from tracker.files import preferences
from tracker.files.paths import legal_name, typed_path
from tracker.model.errors import Refusal
from tracker.model.text import clean, spans
from tracker.playtest import page, plan
from tracker.playtest.assumptions import (
    ATTACKS,
    RUNS,
    read_passes,
    read_ranges,
    read_return_fire,
    read_runs,
)
from tracker.playtest.findings import Findings
from tracker.playtest.plan import Playtest, Subject
from tracker.playtest.pool import batches
from tracker.playtest.tally import Curve
from tracker.playtest.terminal import answer_lines
from tracker.ui.entry.desk import Desk
from tracker.ui.pages.files import open_file_form, with_html_ending
from tracker.ui.toolkit.form import Field, Form
from tracker.ui.toolkit.menu import Finder, Item
from tracker.ui.toolkit.mode import Hints
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Line, Span, wrap

SetVictory = Callable[[str, int, str], None]
"""Given a side, the points that it needs, and the side that wins otherwise, if that is to change."""
_SECONDS_BETWEEN_PAINTS = 0.3
_PROGRESS_BAR = 20
_ABOUT = "There is no map, so say how much fighting you expect. A pass is a turn in which each fighter attacks once."


def playtest_the_game(desk: Desk) -> None:
    open_form(desk, plan.of_a_game(desk.game))


def open_form(desk: Desk, subject: Subject, set_victory: SetVictory | None = None) -> None:
    """It opens as it was last filled in, so that a changed scenario is tried on the same terms."""

    def field(label: str, advice: str, read: Callable[[str], object], if_empty: Callable[[], str]) -> Field:
        last = desk.playtest_form.get(label, "")
        return Field(label, last, advice, check=lambda text: text and read(text), if_empty=if_empty)

    def usually(text: object) -> Callable[[], str]:
        return lambda: "as in that game" if like.value else str(text)

    usual = plan.assume(subject)
    passes = field(
        "Passes",
        "Like 4 or 1-8. With 0 there is no more shooting, and only the bombs and fires are left.",
        read_passes,
        usually(spans(usual.passes)),
    )
    ranges = field(
        "Range", "In hexes, like 3 or 2-5. One is drawn for each attack.", read_ranges, usually(usual.ranges_text)
    )
    advice = "How many guns of the target's group answer each attack."
    guns = field("Return fire", advice, read_return_fire, usually(usual.return_fire))
    advice = "Scattered: each is on an enemy at random. Concentrated: each group stays on one."
    attacks = Field("Attacks", desk.playtest_form.get("Attacks", ""), advice, options=ATTACKS)
    advice = "The file of a game that you played, to take its rate and ranges of shooting. Ctrl+F lists yours."
    like = field("Like the game", advice, str, lambda: "–")
    runs = field("Fights", "How many to play. A thousand give a chance to about 3%.", read_runs, lambda: f"{RUNS:,}")
    fields = [passes, ranges, guns, attacks, like, runs]

    def begin() -> None:
        assumed = plan.assume(
            subject,
            passes=passes.value,
            ranges=ranges.value,
            return_fire=guns.value,
            attacks=attacks.value,
            like=typed_path(like.value) if like.value else None,
        )
        desk.playtest_form = {each.label: each.value for each in fields}
        test = Playtest(subject, assumed, read_runs(runs.value) if runs.value else RUNS)
        form.close()
        _Answer(desk, test, set_victory).begin()

    def find() -> None:
        if not (paths := [path for path, _ in preferences.saved_games()]):
            raise Refusal("No game has been played on this computer yet. A game file's path can be typed in.")
        items = [Item("", clean(path.stem), partial(like.editor.reset, clean(str(path)))) for path in paths]
        desk.open(Finder(desk, "Shooting like which game's?", items))

    title, shortcuts = f"Playtest: {subject.title}", {"ctrl+f": ("find a game", find)}
    desk.open(form := Form(desk, title, fields, "Playtest", begin, on_button=True, shortcuts=shortcuts, about=_ABOUT))


class _Answer(Reader):
    desk: Desk

    def __init__(self, desk: Desk, test: Playtest, set_victory: SetVictory | None) -> None:
        super().__init__(desk, f"Playtest: {test.subject.title}", self._lines, key="%")
        self._test, self._set_victory, self._is_running = test, set_victory, True
        self._findings: Findings | None = None
        self._passes: int | None = None
        """Those that the referee has chosen to be told in detail."""
        self._drawn: tuple[object, list[Line]] = None, []

    # Playing

    def begin(self) -> None:
        self.desk.open(self)
        self.desk.background(partial(self._gather, batches(self._test.pilot, self._test.seed, self._test.runs)))

    def _gather(self, results: Generator[Curve, None, None]) -> Callable[[], None]:
        """In a thread, which only waits for the workers. Each call begins the next, so quitting ends them too."""
        gathered, until = list[Curve](), monotonic() + _SECONDS_BETWEEN_PAINTS
        try:
            for batch in results:
                gathered.append(batch)
                if monotonic() > until:
                    return partial(self._take, gathered, results)
        except Refusal as refusal:
            return partial(self._fail, str(refusal))
        return partial(self._take, gathered, None)

    def _take(self, gathered: list[Curve], rest: Generator[Curve, None, None] | None) -> None:
        def end() -> Callable[[], None]:
            if rest:
                rest.close()
            return lambda: None

        if not (self._is_running and self in self.desk.modes):
            self.desk.background(end)
            return
        for batch in gathered:
            self._test.add(batch)
        self._findings, self._is_running = Findings(self._test), bool(rest) and self._test.played < self._test.runs
        self.desk.background(partial(self._gather, rest) if rest and self._is_running else end)

    def _fail(self, reason: str) -> None:
        if self._is_running and self in self.desk.modes:
            self.close()
            self.desk.say(reason, "bad")

    # Keys

    @property
    def _chosen(self) -> int:
        assert self._findings
        return self._findings.in_detail(self._passes)

    def press(self, key: str) -> None:
        findings = self._findings
        if key == "escape" and self._is_running and findings:
            self._is_running = False
        elif key in ("left", "right") and findings:
            at = findings.passes.index(self._chosen) + (1 if key == "right" else -1)
            self._passes = findings.passes[min(max(at, 0), len(findings.passes) - 1)]
        elif key == "c":
            self.close()
            open_form(self.desk, self._test.subject, self._set_victory)
        elif key == "w" and findings:
            self._write()
        elif key == "e" and self._can_be_evened:
            self._make_it_even()
        elif key == "e" and not self._test.pilot.has_stakes_in_points:
            self.desk.say("That number is a switch, which you set on the new-game form.", "warn")
        else:
            super().press(key)

    @property
    def _can_be_evened(self) -> bool:
        has_a_number = not self._is_running and self._findings and self._findings.even(self._chosen)
        return bool(self._set_victory and has_a_number and self._test.pilot.has_stakes_in_points)

    def _make_it_even(self) -> None:
        assert self._findings
        assert self._set_victory
        side, even = self._findings.staker, self._findings.even(self._chosen)
        assert even
        self.close()
        self._set_victory(side, even.number, self._test.pilot.stakes[side].otherwise)
        self.desk.say(self._findings.advice(self._chosen))

    def _write(self) -> None:
        def prepare(out: Path) -> tuple[Path, Callable[..., None]]:
            out = with_html_ending(out)
            return out, partial(page.write_page, page.playtest_page(self._test, self._chosen), out)

        name = legal_name(f"{self._test.subject.title} playtest")
        open_file_form(self.desk, "The playtest as a web page", "Write it", name, [], prepare)

    # Drawing

    def _lines(self, width: int) -> list[Line]:
        shown = self._findings, self._passes, self._is_running, width
        if shown != self._drawn[0]:
            lines = [self._progress()]
            if self._findings:
                told = answer_lines(self._findings, width - 2, self._passes)
                lines += [[Span(*piece) for piece in line] for line in told]
            self._drawn = shown, [each for line in lines for each in wrap([Span(" "), *line], width, 3)]
        return self._drawn[1]

    def _progress(self) -> Line:
        test = self._test
        if not self._findings:
            return [Span("Starting…", "dim")]
        if self._is_running:
            done = _PROGRESS_BAR * test.played // test.runs
            bar = "■" * done + "□" * (_PROGRESS_BAR - done)
            return [Span(bar, "accent"), Span(f" {test.played:,} of {test.runs:,} fights. Esc stops here.", "dim")]
        return [Span(self._findings.summary, "dim" if test.played == test.runs else "warn")]

    def hints(self) -> Hints:
        evening = [("e", "make it even")] if self._can_be_evened else []
        way_out = ("Esc", "stop" if self._is_running else "close")
        return [("←→", "passes"), *evening, ("↑↓", "scroll"), ("c", "change"), ("w", "web page"), way_out]
