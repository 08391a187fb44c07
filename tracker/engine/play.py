"""One action in the course of being resolved."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple, Protocol

from attrs import evolve

from tracker.engine.needs import NONE, Given, Need, Supplier
from tracker.engine.rules import Rules
from tracker.model import limits
from tracker.model.copies import copy_with
from tracker.model.dice import Dice
from tracker.model.errors import Refusal
from tracker.model.events import Code, Event
from tracker.model.log import Answer, Entry
from tracker.model.state import Aircraft, State
from tracker.rulebook.tables import Effect


class Burst(NamedTuple):
    """What one gun fires, or one round of flak."""

    attack: str
    gun: str
    dice: Dice | None
    measure: int
    """The range, or flak's total."""
    plus: int = 0


class Cause(NamedTuple):
    by: int | None = None
    gunfire: bool = False
    what: str = ""
    """What a loss is put down to, if not gunfire."""
    origin: str = ""
    """The same, but it also stands for whatever this begins, such as a fire."""
    burst: Burst | None = None
    condition: str = ""
    """The condition whose own roll it is."""

    @property
    def name(self) -> str:
        return self.origin or self.what or ("gunfire" if self.gunfire else "")

    def event(self, code: Code, turn: int, number: int, name: str = "", text: str = "") -> Event:
        gun = self.burst.gun if self.burst else ""
        return Event(code, turn, number, name, 0, self.by, gun, self.name, self.condition, text)


NO_CAUSE = Cause()
ON_THE_TABLE = "*table"
"""What a result is about if anyone can see it on the model, such as a dive."""
DAMAGE_COVER = "That cannot be done, and the reason is secret damage. Show the secrets to be told it."
_OPENLY = nullcontext()


class _Secret(NamedTuple):
    """A stretch of an action that tells secret damage."""

    keys: str = ""
    depth: int = 0
    """That of the log where the outermost such stretch began."""
    covers_needs: bool = False


class Row(NamedTuple):
    """A row of a table, while its effects are applied to an aircraft."""

    number: int
    table: str
    text: str


class Change(NamedTuple):
    """The state just after one aircraft has changed, and why it did."""

    state: State
    number: int
    cause: Cause = NO_CAUSE
    rows: tuple[Row, ...] = ()
    turn: int = 0
    """The turn that its events belong to, if that is not the state's."""


class Progress(NamedTuple):
    """All that the rest of an action can depend on, besides the state."""

    answers: tuple[Answer, ...]
    outer_steps: tuple[tuple[int, int], ...]
    steps: int
    unfinished: int
    depth: int


class Severity(Enum):
    """Of an objection to a command, by who can set it aside."""

    DOUBT = auto()
    """Likely a slip. A script is warned; a key and a phone have to be told again."""
    CORRECTION = auto()
    """The referee may be correcting the books, so he is warned. A player is refused."""
    RULE = auto()
    """Everyone is refused, unless the referee adds `anyway`."""


class Unanswered(Exception):
    def __init__(self, need: Need) -> None:
        self.need = need


class Hooks(Protocol):
    """What the shared rules call back on. procedure.py fills it in."""

    rules: Rules
    calls: ClassVar[dict[str, Callable[["Play", int, Cause], None]]]

    def apply(self, play: "Play", listed: Sequence[Effect], number: int, cause: Cause) -> None: ...
    def open_turn(self, play: "Play") -> None: ...
    def close_game(self, play: "Play") -> None: ...
    def has_yet_to_move(self, play: "Play", number: int) -> bool: ...
    def roller(self, table: str, number: int, cause: Cause) -> int: ...
    def force_height(self, play: "Play", number: int, levels: int, cause: Cause) -> None: ...


class Play:
    """Changes take effect here as they are made, so the second hit of a chain sees the first."""

    def __init__(self, procedure: Hooks, state: State, supplier: Supplier) -> None:
        self.procedure, self.rules, self.state, self._supplier = procedure, procedure.rules, state, supplier
        self.entries: list[Entry] = []
        self.answers: list[Answer] = []
        self.looked: set[str] = set()
        """The secrets that have been read."""
        self.dealt: set[str] = set()
        self.objections: list[tuple[Severity, str]] = []
        self.trail: list[Change | Event] = []
        """What the action's events are worked out from, once it is done. Odds never ask for them."""
        self.rows: tuple[Row, ...] = ()
        """The rows that are being applied, outermost first."""
        self.before_movement = False
        self.part = ""
        """The `part` of each need from here on."""
        self.onward: Callable[[Play], None] | None = None
        """For odds: it plays the roll that is being asked for and all that follows, if nothing else is left to do."""
        self.conclusion: Callable[[Play], Any] | None = None
        """For odds: all that the trial has left to do once the rules have been played, if it can say."""
        self._rollers: tuple[int, ...] = ()
        self._secret, self._cover = _Secret(), ""
        self.depth = self.last_roll = 0
        self._steps = self._unfinished = self._closed_lines = 0
        self._outer_steps: list[tuple[int, int]] = []

    def __getitem__(self, number: int) -> Aircraft:
        return self.state.aircraft[number]

    def has(self, number: int, *names: str) -> bool:
        """Whether any of the names is true of the aircraft."""
        return not self.rules.truths(self.state, self.state.aircraft[number]).isdisjoint(names)

    def update(self, **fields: Any) -> None:
        self.state = copy_with(self.state, **fields)

    def put(self, aircraft: Aircraft, cause: Cause = NO_CAUSE) -> None:
        roster = self.state.aircraft.copy()
        roster[aircraft.number] = aircraft
        self.state = copy_with(self.state, aircraft=roster)
        self.trail.append(Change(self.state, aircraft.number, cause, self.rows))

    def remember(self, number: int | None, **fields: Any) -> None:
        """Change the game's own state of an aircraft, or of the whole game."""
        if number is None:
            self.update(own=evolve(self.state.own or self.rules.own.game(), **fields))
        else:
            self.put(evolve(self[number], own=evolve(self[number].own or self.rules.own.aircraft(), **fields)))

    def keep_secret(self, key: str, value: Any, entry: Entry) -> None:
        self.update(secrets={**self.state.secrets, key: value})
        self.entries.append(entry._replace(secret=key))

    def secret(self, key: str) -> Any:
        """Rules read a secret only through this, so that what they say next can be covered."""
        if key in self.state.secrets:
            self.looked.add(key)
        return self.state.secrets.get(key)

    def reveal(self, key: str) -> Any:
        value = self.secret(key)
        self.update(secrets={other: held for other, held in self.state.secrets.items() if other != key})
        return value

    def ask(self, need: Need) -> Answer:
        if len(self.answers) >= limits.ANSWERS_IN_AN_ACTION:
            raise Refusal(f"This action needs more than the limit of {limits.ANSWERS_IN_AN_ACTION:,} dice.")
        if self._rollers or need.part != self.part:
            need = need._replace(rollers=self._rollers, part=self.part)
        need = need._replace(secret_of=self._secret.keys) if self._secret.covers_needs else need
        given = self._supplier(need)
        if given is None:
            raise Unanswered(need)
        self.answers.append(self._secret_answer(need, given) if need.secret_of else need.answered(given))
        return self.answers[-1]

    def _secret_answer(self, need: Need, given: Given) -> Answer:
        """A slip is refused without being quoted. That a card is gone tells of whoever holds it."""
        if not (covered := need.covered).takes(given.text):
            raise Refusal(f"That will not do for {covered.label}: it takes {covered.wanted}.")
        self.dealt.update(() if given.by_app else need.secret_of.split())
        try:
            return need.answered(given)
        except Refusal as refusal:
            holders = [key for _, key in self.state.drawn.get(need.table, ())]
            raise CardGone(str(refusal), str(refusal), holders) from None

    def secretly(
        self, *numbers: int | None, cover: str = "", asks_openly: bool = False
    ) -> AbstractContextManager[None]:
        """In a game with secret damage, what is logged and asked meanwhile is the secret of those aircraft.

        Others are shown the `cover` in place of the first line, unless that it was reached at all is a secret.
        """
        if not self.rules.secrecy.is_on:
            return _OPENLY
        stands = [number for number in numbers if number is not None and not self[number].sheet.is_ground]
        return self._keeping_secret(stands, cover, asks_openly) if stands else _OPENLY

    @contextmanager
    def _keeping_secret(self, stands: list[int], cover: str, asks_openly: bool) -> Iterator[None]:
        outer, keys = self._secret, " ".join(self[number].damage_key for number in stands)
        self._secret = _Secret(keys, outer.depth if outer.keys else self.depth, outer.covers_needs or not asks_openly)
        self._cover = self._cover if outer.keys else cover
        try:
            with self.rolled_by(stands if self._secret.covers_needs else self._rollers):
                yield
        finally:
            self._secret, self._cover = outer, self._cover if outer.keys else ""

    def refusal_about(self, number: int, thing: str, reason: str) -> Refusal:
        """One whose reason is the state of that thing on an aircraft's sheet."""
        is_secret = thing in self.rules.secrecy.things
        return SecretRefusal(reason, DAMAGE_COVER, [self[number].damage_key]) if is_secret else Refusal(reason)

    def concerning(self, number: int, thing: str, cover: str = "") -> AbstractContextManager[None]:
        """`secretly`, if that thing on an aircraft's sheet is secret."""
        return self.secretly(number, cover=cover) if thing in self.rules.secrecy.things else _OPENLY

    def rolled_by(self, stands: Iterable[int]) -> AbstractContextManager[None]:
        """The dice that are asked for meanwhile belong to the players of those aircraft."""
        rollers = tuple(stands)
        return _OPENLY if rollers == self._rollers else self._handing_over(rollers)

    @contextmanager
    def _handing_over(self, rollers: tuple[int, ...]) -> Iterator[None]:
        before, self._rollers = self._rollers, rollers
        try:
            yield
        finally:
            self._rollers = before

    def choose(self, number: int, purpose: str, among: Iterable[int], *, several: bool = False) -> list[int]:
        """Ask for what can only be seen on the table."""
        value = self.ask(Need(number, purpose, options=(*map(str, among), NONE), several=several)).value
        self.say(number, f"{purpose}: {value.replace(',', ', ')}")
        return [] if value == NONE else [int(part) for part in value.split(",")]

    def object_to(self, reason: str, *, anyway: bool, cover: str = "") -> None:
        """Refuse what the rules forbid, unless the referee overrides them. `cover` stands in for a secret reason."""
        if not anyway:
            raise SecretRefusal(reason, cover) if cover else Refusal(reason)
        self.objections.append((Severity.RULE, reason))
        self.say(None, f"Anyway, on the referee's word: {reason.removesuffix('.')}", kind="note")

    def warn(self, severity: Severity, number: int, reason: str, remark: str = "") -> None:
        """Object without refusing. The reason follows the aircraft's number, and only the log has the remark."""
        self.objections.append((severity, f"{number} {reason}."))
        self.say(number, reason + remark, kind="note")

    def say(self, number: int | None, text: str, kind: str = "") -> None:
        self.write(Entry(text, number, self.depth, kind))

    def write(self, entry: Entry) -> None:
        if self._secret.keys:
            entry, self._cover = entry._replace(secret_of=self._secret.keys, cover=entry.cover or self._cover), ""
        elif entry.cover:
            entry = entry._replace(cover="")
        self.entries.append(entry)

    def annotate(self, text: str) -> None:
        """Say what the roll just made means."""
        self.entries[self.last_roll] = self.entries[self.last_roll]._replace(text=text)

    def begin_line(self) -> None:
        """What is reported next does not follow from the last line."""
        self._closed_lines = len(self.entries)

    def report(self, number: int, result: str, kind: str = "", *, about: str = "") -> None:
        """Add a consequence to the line that caused it. It is as secret as the thing that it is `about`, if given."""
        keys = self._secret.keys
        if about and self.rules.secrecy.is_on:
            keys = self[number].damage_key if about in self.rules.secrecy.things else ""
        if len(self.entries) <= self._closed_lines or self.entries[-1].number != number or self._cover:
            if keys == self._secret.keys:
                self.say(number, result, kind)
            else:
                self.entries.append(
                    Entry(result, number, self.depth if keys else self._secret.depth, kind, secret_of=keys)
                )
            return
        last = self.entries[-1]
        if kind or last.secret_of != keys or not last.text.endswith(f" {result}"):
            secrets = (*(last.result_secrets or [""] * len(last.results)), keys) if keys or last.result_secrets else ()
            self.entries[-1] = last._replace(
                results=(*last.results, result), kind=kind or last.kind, result_secrets=secrets
            )

    @property
    def is_last_step(self) -> bool:
        """Nothing that led here has anything left to do."""
        return not self._unfinished

    def step(self, *, indent: bool = False, last: bool = False) -> AbstractContextManager[None]:
        """For a `with`. The Play is its own context manager, as a generator for each step would double its cost."""
        self._steps += 1
        if len(self._outer_steps) >= limits.CHAIN_DEPTH * 2 or self._steps > limits.STEPS_IN_AN_ACTION:
            raise Refusal("This chain of results goes on too long to follow, so nothing was done.")
        self._outer_steps.append((self.depth, self._unfinished))
        self.depth += indent
        self._unfinished += not last
        return self

    @property
    def progress(self) -> Progress:
        return Progress(tuple(self.answers), tuple(self._outer_steps), self._steps, self._unfinished, self.depth)

    def go_on_from(self, progress: Progress) -> None:
        """For odds: as if it had itself come so far."""
        answers, outer_steps, self._steps, self._unfinished, self.depth = progress
        self.answers, self._outer_steps = list(answers), list(outer_steps)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_raised: object) -> None:
        self.depth, self._unfinished = self._outer_steps.pop()


class SecretRefusal(Refusal):
    """Made after the secrets in `keys` were read. Whoever may not see them is told only the `cover`."""

    def __init__(self, reason: str, cover: str = "", keys: Collection[str] = (), *, plain: str = "") -> None:
        super().__init__(reason, plain=plain)
        self.cover, self.keys = cover, frozenset(keys)


class CardGone(SecretRefusal):
    """The deck has none of that card left, which tells what the others hold."""


@contextmanager
def marking_secret_refusals(looked: Collection[str]) -> Iterator[None]:
    """Marks any refusal with the secrets that are in `looked` by then."""
    try:
        yield
    except Refusal as refusal:
        raise marked_with_secrets(refusal, looked) from None


def marked_with_secrets(refusal: Refusal, looked: Collection[str]) -> Refusal:
    if isinstance(refusal, SecretRefusal):
        return type(refusal)(str(refusal), refusal.cover, refusal.keys.union(looked), plain=refusal.plain)
    return SecretRefusal(str(refusal), keys=looked, plain=refusal.plain) if looked else refusal
