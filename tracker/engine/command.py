"""The one description of an action: its command, keys, questions, objections, odds and line in the handout.

Scripts, the screen, the help, the palette and the phones all read it. A subclass in any module of an `actions`
package is found by being there.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from fractions import Fraction
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

import attrs

from tracker.engine.grammar import Argument, By, Choice, Stand, Stands, Words
from tracker.engine.play import Play
from tracker.engine.questions import Hand, Option, Question, Step
from tracker.engine.rules import Rules
from tracker.model.state import State
from tracker.model.text import sentence_case

CORRECTED = "is corrected"
DETAIL = "~"
"""Marks an outcome of a trial that people are shown, but that the JSON leaves out."""


class Section(Enum):
    """The help's headings."""

    PLAY = "Play a turn"
    ASK = "Answer the table"
    FLY = "Heights and exits"
    SELECT = "Several at once"
    CORRECT = "Correct the books"
    ROSTER = "Set up the roster"
    FILES = "Files and the screen"


def always(_hand: Hand) -> bool:
    return True


def before_start(hand: Hand) -> bool:
    return not hand.state.turn


def after_start(hand: Hand) -> bool:
    return bool(hand.state.turn)


def under_way(hand: Hand) -> bool:
    return after_start(hand) and not hand.rules.is_over(hand.state)


class Order(NamedTuple):
    """An offer as a player's phone has it."""

    topic: str
    """The first word of a phone's path. It never changes once released."""
    label: str | Callable[[Hand], str]
    applies: Callable[[Hand], bool] = always
    """False where it means nothing for that stand, which leaves it off his list and his handout."""
    is_for_a_seat: bool = False
    """It belongs to the player rather than to one of his aircraft."""
    takes_several: bool = False
    """It can be given to several of his aircraft at once."""

    def is_for(self, hand: Hand) -> bool:
        if len(hand.stands) < 2:
            return self.applies(hand)
        return self.takes_several and any(self.applies(hand._replace(stands=(each,))) for each in hand.stands)


class Offer(NamedTuple):
    """One way to begin an action."""

    key: str
    title: str
    """For the help and the palette."""
    ask: Callable[[Hand], Step] | None = None
    """Its first question, if that is not the command's own `ask`."""
    hint: str = ""
    section: Section = Section.PLAY
    when: Callable[[Hand], bool] = always
    """Whether the key does anything now. Of two offers with one key, a game's own comes first."""
    is_hinted: Callable[[Hand], bool] = always
    takes_prose: bool = False
    """If the key is refused, all up to Enter is ignored, however slowly it is typed."""
    asks_for_dice: bool = False
    """Even when the app rolls."""
    order: Order | None = None
    """Without one, it is the referee's alone."""
    words: str = ""
    """What else a referee might call it, with commas between, for the palette."""
    if_not_now: str = ""
    """What he is told if he asks for it while `when` is false."""


class Command(Step):
    """Its fields are annotated with their `Argument`, from which it reads and prints itself.

    Fields without a default are read in order, and the rest in any order after them.
    """

    usage: ClassVar[str]
    summary: ClassVar[str] = ""
    """Without one it is no command, but only a question for the odds."""
    offers: ClassVar[Sequence[Offer]] = ()
    handout: ClassVar[str] = ""
    """Ends the sentence "Tell the referee when you …", for a player who can order it."""
    odds_title: ClassVar[str] = ""
    """With the command as {0}. A command that has one has a `trial`."""
    odds_outcomes: ClassVar[tuple[str, ...]] = ()
    """Those whose chances come first, and are given even when they are nil."""
    free_text: ClassVar[bool] = False
    """It ends in the user's own words, where "with" is just a word."""
    is_prose: ClassVar[bool] = False
    """Those words are a remark for the log, so a correction that withdraws them does not quote them."""
    once_a_turn: ClassVar[bool] = False
    """Asking for it again takes up the answers that were given to it earlier in the turn."""
    ends_turn: ClassVar[bool] = False
    uses_a_go: ClassVar[bool] = False
    """It spends a move or a shot of the turn in which it is finished."""
    moves_aircraft: ClassVar[bool] = False
    """It changes where its actors are, so it matters which of their other orders come before it."""
    holds_secret: ClassVar[bool] = False
    tells_damage: ClassVar[bool] = False
    """Its own words say what is on a record sheet, which may be secret."""
    is_aside: ClassVar[bool] = False
    """It neither reads the game nor changes it."""
    is_bookkeeping: ClassVar[bool] = False
    """It corrects the books and is not play, so it goes on after the game's end."""
    reads_players: ClassVar[bool] = False
    """It looks a player up by his name."""

    def run(self, play: Play) -> None:
        """Refuses and objects, if it must, before it asks for any die. That is how a dialogue knows what is open."""
        raise NotImplementedError

    def out_of_turn(self, rules: Rules, state: State) -> str:
        """How it departs from the game's order of play. A player can still ask, but the referee is told."""
        return ""

    @classmethod
    def offers_in(cls, rules: Rules) -> Sequence[Offer]:
        return cls.offers

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        """By default, a question for each argument that it needs and that the hand does not give."""
        return cls.questions(**cls.in_hand(hand))

    @classmethod
    def in_hand(cls, hand: Hand) -> dict[str, Any]:
        """Its first stand, and the attacker if it takes one."""
        given: dict[str, Any] = {part.name: hand.attacker for part in _parts(cls) if isinstance(part.argument, By)}
        for name, stand in [(name, each) for name, each, _ in _parts(cls) if isinstance(each, Stand)][:1]:
            given[name] = hand.selection if stand.several else hand.aircraft.number
        return given

    @classmethod
    def questions(cls, **known: Any) -> Step:
        part = next((part for part in _parts(cls) if part.default is attrs.NOTHING and part.name not in known), None)
        if part is None:
            return cls(**known)

        def answered(text: str) -> Step:
            words = Words(text, cls.usage)
            given = known | {part.name: part.argument.read(words)}
            return cls.read(words, **given) if words else cls.questions(**given)

        choices = part.argument.choices if isinstance(part.argument, Choice) else ()
        options = [Option(choice, sentence_case(choice), answered(choice)) for choice in choices]
        return Question(sentence_case(part.argument.what), options, answered)

    @classmethod
    def completing(cls, **known: Any) -> Callable[[str], Self]:
        """For a question's `typed`: the rest of the command, as it would be typed after what is known."""
        return lambda text: cls.read(Words(text, cls.usage), **known)

    def trial(self, play: Play) -> set[str]:
        """For odds: plays the real rules, and names the outcomes that came about."""
        raise NotImplementedError

    def odds_by_formula(self, play: Play) -> dict[str, Fraction] | None:
        """For a question too large to walk."""
        return None

    @classmethod
    def odds_for(cls, hand: Hand) -> Iterable["Command | list[str]"]:
        """What the odds page has for the aircraft in hand: commands to try, or lines that are worked out already."""
        return ()

    @classmethod
    def word(cls) -> str:
        return cls.usage.split()[0]

    @classmethod
    def read(cls, words: Words, **known: Any) -> Self:
        values, parts = {}, _parts(cls)
        for part in parts:
            if part.default is attrs.NOTHING and part.name not in known:
                values[part.name] = part.argument.read(words)
        optional = [part for part in parts if part.default is not attrs.NOTHING]
        while words:
            fitting = next((part for part in optional if part.argument.begins_with(words.peek())), None)
            if fitting is None or fitting.name in values:
                break
            values[fitting.name] = fitting.argument.read(words)
        words.end()
        return cls(**known | values)

    def __str__(self) -> str:
        given = [(part, getattr(self, part.name)) for part in _parts(type(self))]
        return " ".join([self.word(), *(part.argument.write(value) for part, value in given if value != part.default)])

    @property
    def public_text(self) -> str:
        """What anyone may be told of it."""
        return f"{self.word()} (secret)" if self.holds_secret else str(self)

    def named(self, role: str = "") -> list[Stands]:
        """The aircraft that it names, in any role or in one."""
        named = []
        for part in _parts(type(self)):
            if not part.argument.role or role not in ("", part.argument.role):
                continue
            if isinstance(value := getattr(self, part.name), Stands):
                named.append(value)
            elif isinstance(value, int):
                named.append(Stands((value,)))
        return named

    @property
    def spends(self) -> set[tuple[int, str]]:
        """What it uses up of each actor. While it is unfinished, no player may ask to use the same again."""
        return {(number, self.word()) for stands in self.named("actor") for number in stands.numbers}

    @property
    def groups(self) -> dict[str, tuple[int, ...]]:
        """Those that it names. They are saved with its text, which then always reads as the same stands."""
        return {stands.group: stands.numbers for stands in self.named() if stands.group}

    def numbers(self, state: State, role: str = "") -> list[int]:
        """Of the aircraft named, those that are in the game. It refuses a name that fits none."""
        return [aircraft.number for stands in self.named(role) for aircraft in stands.among(state)]


class _Part(NamedTuple):
    name: str
    argument: Argument
    default: object


def _find_parts(kind: Any) -> list[_Part]:
    annotated = (field for field in kind.fields() if hasattr(field.type, "__metadata__"))
    return [_Part(field.name, field.type.__metadata__[0], field.default) for field in annotated]


_parts: Callable[[Any], list[_Part]] = cache(_find_parts)
