"""What happened in a game, read from the actions that stand. It words nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from tracker.journal.view import View
from tracker.model.log import Entry, Logged
from tracker.model.state import Aircraft, Loss, State
from tracker.views.log_lines import with_turns
from tracker.views.players import on_one_side

GUNFIRE, FLAK = "gunfire", "flak"


class Downing(NamedTuple):
    """A loss. Its aircraft have the players who were flying them then."""

    turn: int
    victim: Aircraft
    cause: str
    victor: Aircraft | None
    since: int | None
    """The turn in which the condition that is its cause began."""
    blow: str
    """The printed row that did it, if one did."""
    action: int
    state: State

    @property
    def is_friendly(self) -> bool:
        return on_one_side(self.victim, self.victor)

    @property
    def scorer(self) -> Aircraft | None:
        """Who has the honour of it."""
        return None if self.is_friendly else self.victor


class Escape(NamedTuple):
    """A hazard that ended, and left the aircraft flying."""

    turn: int
    number: int
    hazard: str
    since: int
    ending: str


class Chronicle:
    def __init__(self, view: View) -> None:
        self.rules, self.state, self.log = view.rules, view.state, view.log()
        self.escapes: list[Escape] = []
        self.settled: tuple[int, int] | None = None
        """The turn and the action from which the winners have been as they are, unless that was the game's end."""
        self._downings: list[Downing] = []
        self._began: dict[int, dict[str, State]] = {}
        self._purposes = {table.purpose or name: name for name, table in self.rules.book.tables.items()}
        states = view.states()
        before = self.first = next(states)[1]
        turns = {before.turn: before}
        for aircraft in before.roster:
            self._note_conditions(before, aircraft)
        for action, (changed, after) in zip(self.log, states, strict=True):
            for number in changed:
                self._follow(action, before, after, number)
            if (winners := self.rules.winners(after)) != self.rules.winners(before):
                self.settled = (after.turn, action.id) if winners and not self.rules.is_over(after) else None
            before = turns[after.turn] = after
        self.turns = list(turns.values())
        """As each ended, or as it stands."""

    @property
    def losses(self) -> list[Downing]:
        return [each for each in self._downings if not each.victim.sheet.is_ground]

    @property
    def destroyed(self) -> list[Downing]:
        """On the ground."""
        return [each for each in self._downings if each.victim.sheet.is_ground]

    def notes(self) -> Iterator[tuple[int, str]]:
        """The referee's own. Warnings and looks at secrets are entries of the same kind, under other commands."""
        for action in self.log:
            if action.command.split()[0].lower() == "note" and not action.author:
                turn, entry = next(with_turns(action))
                yield turn, entry.text

    def _follow(self, action: Logged, before: State, after: State, number: int) -> None:
        now = after.aircraft[number]
        was = before.aircraft.get(number, now)
        for loss in was.losses[len(now.losses) :]:
            self._downings = [each for each in self._downings if (each.victim.number, each.turn) != (number, loss.turn)]
        for loss in now.losses[len(was.losses) :]:
            self._downings.append(self._downing(action, after, loss))
        truths = self.rules.truths(after, now)
        for name, began in self._began.get(number, {}).items():
            has_ended = name in self.rules.hazards and name not in truths and "lost" not in truths
            # One that is cleared in the turn that it began was most likely entered by mistake.
            if has_ended and began.turn < after.turn:
                rule = self.rules.book.conditions[name]
                rolls = (each for each in action.entries if each.number == number and each.faces)
                told = rule.ended or f"{rule.wording(name)}: over"
                ending = next((f"“{each.text}”" for each in rolls if told in each.results), rule.ended)
                self.escapes.append(Escape(after.turn, number, rule.text or name, began.turn, ending or "clear of it"))
        self._note_conditions(after, now)

    def _note_conditions(self, state: State, aircraft: Aircraft) -> None:
        earlier, held = self._began.get(aircraft.number, {}), self.rules.status.conditions(aircraft, state.turn)
        self._began[aircraft.number] = {name: earlier.get(name, state) for name in held}

    def _downing(self, action: Logged, state: State, loss: Loss) -> Downing:
        rules, cause = self.rules.book.conditions, loss.cause
        held = self._began.get(loss.victim, {}).items()
        began = next((began for name, began in held if (rules[name].text or name) == cause), None)
        victor = None
        if loss.by is not None and loss.by in state.aircraft:
            victor = self._as_flown(began if began and loss.by in began.aircraft else state, loss.by)
        if victor and victor.sheet.is_ground and cause in (GUNFIRE, ""):
            cause = FLAK
        victim = self._as_flown(state, loss.victim)
        is_out_of_boxes = 0 < victim.sheet.boxes == victim.hits
        blow = "" if began or is_out_of_boxes else self._blow(action, loss)
        is_carried_in = began is self.first
        since = began.turn if began and not is_carried_in else None
        return Downing(loss.turn, victim, cause, victor, since, blow, action.id, self.state)

    def _as_flown(self, state: State, number: int) -> Aircraft:
        """Names and sides are often entered late, but a player who takes over does not take over its past."""
        then, last = state.aircraft[number], self.state.aircraft[number]
        return evolve(then, name=last.name, side=last.side, player_id=then.player_id or last.player_id)

    def _blow(self, action: Logged, loss: Loss) -> str:
        """The last critical hit in the chain that led to the loss, or with no known cause the table that began it."""
        rolls = [
            entry
            for entry in _leading_to_loss(action.entries, loss.victim)
            if entry.number == loss.victim and entry.faces and entry.purpose in self._purposes
        ]
        if loss.cause:
            rolls = [each for each in rolls if self._purposes[each.purpose] == self.rules.book.critical_table][-1:]
        return rolls[0].text if rolls else ""


def _leading_to_loss(entries: list[Entry], victim: int) -> list[Entry]:
    """The line that tells of it, after each line that it is nested under."""
    chain: list[Entry] = []
    for entry in entries:
        chain = [*(each for each in chain if each.depth < entry.depth), entry]
        if entry.kind == "loss" and entry.number == victim:
            return chain
    return []
