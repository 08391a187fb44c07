"""One request from a phone: its order, and what has become of it."""

from time import monotonic

from attrs import define, field

from tracker.engine.command import Command
from tracker.engine.resolve import Resolution
from tracker.journal.game import Game, Waiting
from tracker.journal.records import Origin
from tracker.model.text import spans
from tracker.views.log_lines import entry_text
from tracker.web.orders import Order, Thrown
from tracker.web.seating import Phone, digest


@define(eq=False)
class CheckedOrder:
    """A phone's order, as it was when the rules allowed it."""

    order: Order
    command: Command
    trail: list[str]
    """What was chosen on the way, in words."""
    tried: Resolution
    """As far as his dice took it."""
    thrown: Thrown
    turn: int
    leaves_the_rest: bool
    """He has stopped short of a die or a choice of his own, which is then the referee's."""

    @property
    def is_secret(self) -> bool:
        """It holds a secret or follows from one, as a move does from a noted card."""
        return self.command.holds_secret or bool(self.tried.looked)

    @property
    def actors(self) -> list[int]:
        return actors_of(self.command)

    def rests_on(self, earlier: "CheckedOrder | Waiting") -> bool:
        """Whether it was given on the understanding that the earlier one is carried out."""
        one_moves = (self.command.moves_aircraft or earlier.command.moves_aircraft) and not self.command.holds_secret
        return one_moves and self.turn == earlier.turn and not set(self.actors).isdisjoint(actors_of(earlier.command))

    @property
    def public_text(self) -> str:
        if self.is_secret:
            return " ".join(filter(None, (self.command.word(), spans(self.actors), "(secret)")))
        parts = [_within_a_sentence(label) for label in self.trail]
        if dice := self.tried.answers:
            parts.append(f"rolled {' '.join(each.value for each in dice)}")
        return f"{spans(self.order.stands)} {', '.join(parts)}"


def actors_of(command: Command) -> list[int]:
    return [number for stands in command.named("actor") for number in stands.numbers]


def _within_a_sentence(label: str) -> str:
    """'Climb' loses its capital, and 'M5' keeps it."""
    return label[0].lower() + label[1:] if label[1:2].islower() else label


@define(eq=False)
class Request:
    id: str
    saved_id: str
    """Its id in the game file."""
    phone: Phone
    text: str = ""
    """Its words, which only its own seat is shown."""
    checked: CheckedOrder | None = None
    """Its order. None if it was declined as it came, or dates from before a restart."""
    status: str = "waiting"
    """Later unfinished, unsaved, done or undone; or declined or withdrawn; or held, until its player says."""
    reason: str = ""
    """Why it was declined, or what has happened to it since it was done."""
    action: int = 0
    rests_on: "list[Request]" = field(factory=list)
    """His earlier ones, under way when he asked, that have to be done first."""
    was_rewritten: bool = False
    seen: str = ""
    """The last `news` that its player has put away."""
    asked_at: float = field(factory=monotonic)

    @property
    def origin(self) -> Origin:
        return Origin(self.phone.name, self.saved_id, self.phone.seat.player_id)

    @property
    def is_open(self) -> bool:
        return self.status in ("waiting", "held", "unfinished", "unsaved")

    @property
    def is_under_way(self) -> bool:
        return self.status in ("waiting", "unfinished")

    @property
    def comes_after(self) -> list["Request"]:
        """Those that it rests on, and that are not done yet."""
        return [each for each in self.rests_on if each.is_under_way]

    @property
    def why_not_yet(self) -> str:
        """For the whole table, of one that is held or comes after another."""
        assert self.checked is not None
        subject = f"{self.phone.name}'s '{self.checked.public_text}'"
        if self.status == "held":
            return f"{subject} is held until he says to go ahead."
        if (first := self.comes_after[0]).status == "waiting" and first.checked:
            return f"{subject} comes after '{first.checked.public_text}'."
        return f"{subject} waits for the dice of his earlier order."

    @property
    def news(self) -> str:
        """Names an outcome other than the one he asked for, which his phone shows until he has seen it."""
        is_news = self.status in ("declined", "undone") or (self.status == "done" and self.reason)
        return digest(f"{self.status} {self.reason}")[:8] if is_news else ""

    @property
    def is_unseen(self) -> bool:
        return self.news not in ("", self.seen)

    def is_replaced_by(self, later: "Request") -> bool:
        """Whether another phone has filled in the same form, and differently."""
        mine, his = self.checked, later.checked
        if not (mine and his) or mine.order.stands or self.status != "done" or self.reason:
            return False
        return self.phone is not later.phone and mine.order.path[0] == his.order.path[0] and mine.command != his.command

    def decline(self, reason: str) -> None:
        self.status, self.reason = "declined", reason

    def hold(self, reason: str = "An earlier order was not carried out.") -> None:
        self.status, self.reason = "held", reason

    def follow(self, game: Game) -> None:
        failed = (each for each in self.rests_on if each.status in ("declined", "withdrawn", "undone", "held"))
        if self.status == "waiting" and (first := next(failed, None)):
            self.hold(f"{first.text} was {first.status}.")
        if self.status in ("waiting", "held", "declined", "withdrawn"):
            return
        fate = game.fate(self.saved_id)
        if fate is None:
            self.decline("The referee took it up, and then cancelled it.")
        elif fate.status == "done" and self.is_open and game.store.problem:
            # Nothing is shown as done that a kill could still lose.
            self.status = "unsaved"
        else:
            self.status, self.action = fate.status, fate.action
            self.was_rewritten |= fate.status == "undone" or bool(fate.correction)
            if fate.correction:
                self.reason = f"The referee has corrected it: {'; '.join(map(entry_text, fate.correction))}"
            elif self.was_rewritten:
                self.reason = "The referee has put it back as it was." if fate.status == "done" else ""
