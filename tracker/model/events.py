"""Events: what an action did, as codes and fields. Charts, honours and the write-up are folds over them.

A game file leaves out fields that equal the defaults here, so neither a default nor a code may ever change.
"""

from enum import StrEnum
from typing import NamedTuple


class Code(StrEnum):
    JOINED = "joined"
    OWNER = "owner"
    """`name` is the id of the player who flies it from now on, or nothing."""
    TABLE = "table"
    """A row of the table `name` applied to it, such as a critical hit."""
    HIT = "hit"
    """`amount` boxes were really crossed, or cleared if that is negative."""
    PART = "part"
    """As HIT, on the part `name`."""
    MARK = "mark"
    """It has `amount` more of the mark `name`."""
    SPENT = "spent"
    """It used up `amount` of the counter `name`."""
    SCORE = "score"
    """It gained `amount` of `name` in its game's own score, such as a lap."""
    ENGINE_OUT = "engine-out"
    """`amount` is the engine's number, as it is for ENGINE_RUNNING."""
    ENGINE_RUNNING = "engine-running"
    CREW = "crew"
    """The man in the seat `name` has `amount` more boxes crossed."""
    PANIC = "panic"
    """The man in the seat `name` began to panic, or ceased to if `amount` is negative."""
    SEAT = "seat"
    """The man who began in the sheet's seat number `amount`, counting from 1, moved to the seat `name`."""
    BEGUN = "begun"
    """The condition `name` began, whether it is stored or follows from other damage."""
    ENDED = "ended"
    LOSS = "loss"
    """It was shot down or crashed. `by` has the credit."""
    LOSS_WITHDRAWN = "loss-withdrawn"
    """The referee took its latest loss back by hand."""
    REENTRY = "reentry"
    """A fresh aircraft and crew took its stand. Nothing was mended, so only its conditions are told to have ended."""
    EXIT = "exit"
    NOTE = "note"
    """`text` is the referee's own."""
    CLAIM = "claim"
    """The referee gave `airman`, of the player whose id is `name`, a kill of `text`. A negative `amount` takes one."""


class Event(NamedTuple):
    code: Code
    turn: int
    number: int | None = None
    """The stand that it happened to."""
    name: str = ""
    amount: int = 0
    by: int | None = None
    """The stand that did it, with its `gun`, where that is known."""
    gun: str = ""
    cause: str = ""
    """Gunfire, flak, bombs, or the wording of a condition."""
    condition: str = ""
    """The condition whose own roll did it, such as a fire."""
    text: str = ""
    """The printed row that did it."""
    guards: str = ""
    """Of a hit, loss or exit in a game with points: those of the scoring's guards that held, with spaces between."""
    airman: str = ""
    """Of a loss or a condition begun: the id of the man in `by` who did it."""
    action: int = 0
    """The id of its action, or 0 for what the game began with. It is not saved with the event."""
