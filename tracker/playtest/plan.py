"""Setting a playtest up: the position that it starts from, and what it assumes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import SystemRandom
from tempfile import TemporaryDirectory

from tracker.engine.rules import Rules
from tracker.journal.creation import create_game
from tracker.journal.game import Game
from tracker.journal.view import EVERYONE, View
from tracker.model.errors import Refusal
from tracker.model.text import clean, spans
from tracker.playtest.assumptions import (
    RUNS,
    SCATTERED,
    Assumptions,
    passes_text,
    read_passes,
    read_ranges,
    read_return_fire,
)
from tracker.playtest.fight import Position
from tracker.playtest.pilot import Pilot
from tracker.playtest.tally import Curve, Tally
from tracker.reports.set_up import export_scenario
from tracker.rulebook.games import has_a_pilot, part_of
from tracker.rulebook.schema import Rulebook


def pilot_class(book: Rulebook) -> type[Pilot]:
    if not has_a_pilot(book.procedure):
        raise Refusal(f"{book.title} cannot be playtested, because it is won by flying, and Hitbox has no map.")
    kind: type[Pilot] = part_of(book.procedure, "pilot")
    return kind


class Subject:
    """What is playtested. It is taken from the view that everyone has, so it holds no secret."""

    def __init__(self, view: View, remarks: list[str]) -> None:
        assert view.viewer == EVERYONE, "a playtest uses no secret"
        self.kind, self.rules, self.remarks = pilot_class(view.rules.book), view.rules, remarks
        self.position = Position(view.state, tuple(view.events))
        self.title, self.verdict = view.rules.book.title, view.verdict if view.winners else ""
        self.pilot(Assumptions()).require_a_fight()

    def pilot(self, assumptions: Assumptions) -> Pilot:
        return self.kind(self.rules, self.position, assumptions)

    @property
    def passes_left(self) -> int | None:
        """The turn that is under way is one of them."""
        turns = self.rules.book.victory.turns
        return turns - max(self.position.state.turn, 1) + 1 if turns else None


def of_a_new_game(create: Callable[..., None]) -> Subject:
    """`create` is `create_game` with all but its path and `warn`, so the position is just what a new game's is."""
    remarks: list[str] = []
    with TemporaryDirectory() as folder:
        create(path := Path(folder, "playtest.jsonl"), warn=remarks.append)
        with Game(path) as game:
            return Subject(game.view(), remarks)


def of_written_rules(write: Callable[[Path], object]) -> Subject:
    """Of a scenario that has no file yet."""
    with TemporaryDirectory() as folder:
        write(rules := Path(folder, "scenario.toml"))
        return of_a_new_game(lambda path, warn: create_game(str(rules), path, warn=warn))


def of_a_game(game: Game) -> Subject:
    view = game.view()
    pilot_class(view.rules.book)
    if view.rules.is_over(view.state):
        subject = of_written_rules(partial(_write_the_set_up, view))
        subject.title = view.rules.book.title
        subject.remarks.append("This game is over, so the fights begin from its set-up, with no damage.")
        return subject
    remarks = []
    if not view.timeline.is_untouched:
        remarks.append(
            f"The fights go on from turn {view.state.turn}, and what is left of it is the first pass. "
            "The losses and points so far are counted in."
        )
    if view.parked:
        remarks.append("Actions that are parked are left out.")
    if view.hides_damage:
        remarks.append("No secret is used: damage that is hidden is taken to be none.")
    return Subject(view, remarks)


def _write_the_set_up(view: View, path: Path) -> None:
    try:
        export_scenario(view, path)
    except Refusal as refusal:
        fault = str(refusal).partition("\n")[0]
        remedy = "In the game, M opens it to be mended and playtested."
        raise Refusal(f"This game is over, so only its set-up could be playtested. {fault} {remedy}") from None


def assume(
    subject: Subject,
    *,
    passes: str = "",
    ranges: str = "",
    return_fire: str = "",
    attacks: str = SCATTERED,
    like: Path | None = None,
) -> Assumptions:
    """From what the referee typed. What he left empty is as in the game `like`, or else as usual."""
    assumed = Assumptions()
    if like:
        with Game(like) as played:
            assumed = _shooting_in(played.view(), clean(like.stem))
    assumed = assumed._replace(
        passes=read_passes(passes) if passes else assumed.passes,
        ranges=read_ranges(ranges) if ranges else assumed.ranges,
        return_fire=read_return_fire(return_fire) if return_fire else assumed.return_fire,
        attacks=attacks,
    )
    most = subject.passes_left
    if most is None:
        return assumed
    fitting = tuple(each for each in assumed.passes if each <= most)
    if passes and not fitting:
        raise Refusal(f"{_time_limit(subject.rules, most)}, not {spans(assumed.passes)}.")
    return assumed._replace(passes=fitting or (most,))


def _shooting_in(view: View, name: str) -> Assumptions:
    if not has_a_pilot(view.rules.book.procedure):
        raise Refusal(f"{name} is a game of {view.rules.book.title}, whose shooting is too unlike this one's to go by.")
    return pilot_class(view.rules.book).shooting_in(view, name)


def _time_limit(rules: Rules, passes: int) -> str:
    return f"The game ends after turn {rules.book.victory.turns}, which leaves time for {passes_text(passes)}"


class Playtest:
    """One that is planned, with its answer so far."""

    def __init__(self, subject: Subject, assumptions: Assumptions, runs: int = RUNS, seed: int | None = None) -> None:
        self.subject, self.pilot, self.runs = subject, subject.pilot(assumptions), runs
        self.pilot.require_in_range()
        self.seed = SystemRandom().randrange(10_000) if seed is None else seed
        self.curve: Curve = {passes: Tally() for passes in assumptions.passes}

    def add(self, batch: Curve) -> None:
        """All at once, so that Ctrl+C cannot leave half of it counted."""
        self.curve = {passes: tally + batch[passes] for passes, tally in self.curve.items()}

    @property
    def played(self) -> int:
        return next(iter(self.curve.values())).runs

    @property
    def method(self) -> list[str]:
        """All that was assumed, which every answer repeats."""
        sentences = [*self.subject.remarks, *self.pilot.method(), self.pilot.verdict_in_words]
        if (left := self.subject.passes_left) is not None:
            sentences.append(f"{_time_limit(self.subject.rules, left)}. What still burns then is not lost.")
        if answers := sorted({each for tally in self.curve.values() for each in tally.assumed}):
            sentences.append(f"What only the table could show was answered thus: {'; '.join(answers)}.")
        return list(filter(None, sentences))
