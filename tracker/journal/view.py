"""The one filter for secrets. Whatever is shown or said about a game goes through a View."""

from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import evolve

from tracker.engine.command import Command
from tracker.journal.amendments import Amend
from tracker.journal.history import History
from tracker.journal.masks import ALL_DAMAGE, hidden_damage, masked_entries, masked_events, masked_state
from tracker.journal.records import ActionRecord
from tracker.model.events import Event
from tracker.model.log import Entry, Logged
from tracker.model.patches import fold
from tracker.model.standing import Standing
from tracker.model.state import Squadron, State
from tracker.model.text import spans
from tracker.views.card import Card, cards_of
from tracker.views.display import Display, display_of

if TYPE_CHECKING:
    from tracker.views.score import Score
    from tracker.views.squadron import Career
    from tracker.views.timeline import Timeline


class Viewer(NamedTuple):
    stands: frozenset[int] = frozenset()
    """His aircraft. He sees the secrets that they keep."""
    sees_all: bool = False


EVERYONE = Viewer()
"""The referee's own screen too, as a rule: the players can see it."""
REFEREE = Viewer(sees_all=True)


def viewer_for(secrets: bool) -> Viewer:
    return REFEREE if secrets else EVERYONE


NEVER_REVEALED = "*"
_DAMAGE_BY_HAND = "damage (secret)"
"""Even the verb would tell which part of the sheet it was."""


class Unfinished(NamedTuple):
    """The command of an unfinished action, and the keys of the secrets that it has read."""

    command: Command
    secrets: Set[str]


class Parked(NamedTuple):
    command: str
    stands: list[int]


class View:
    def __init__(self, game: str, history: History, state: State, viewer: Viewer, parked: Sequence[Unfinished]) -> None:
        self.game, self.rules, self.viewer = game, history.rules, viewer
        self._history, self._whole, self._parked = history, state, parked
        self._damage = frozenset[str]() if viewer.sees_all else hidden_damage(self.rules, state, viewer.stands)
        self.hidden = self._damage.union(key for key in state.secrets if not self._may_see(state, key))
        """The keys of the secrets that it leaves out. That they exist is no secret."""
        self.state = self._filtered(state)

    def _may_see(self, state: State, key: str) -> bool:
        viewer = self.viewer
        return viewer.sees_all or bool(viewer.stands and viewer.stands.intersection(self.rules.keepers(state, key)))

    def hides(self, keys: str) -> bool:
        """Whether any of that secret damage is hidden from the viewer."""
        return not self._damage.isdisjoint(keys.split())

    @property
    def hides_damage(self) -> bool:
        return bool(self._damage)

    def _filtered(self, state: State) -> State:
        """An earlier state too is filtered by what is secret now."""
        state = masked_state(self.rules, state, self._damage)
        if not state.secrets:
            return state
        return evolve(state, secrets={key: held for key, held in state.secrets.items() if self._may_see(state, key)})

    @property
    def display(self) -> Display:
        return display_of(self.rules)

    @property
    def score(self) -> "Score | None":
        """None in a game whose rules file gives no points."""
        return self._history.score(self._whole) if self.rules.book.is_scored else None

    @property
    def winners(self) -> list[Any]:
        """As the JSON has them."""
        return self.rules.winners(self.state) or [side.lower() for side in (self.score.winners if self.score else ())]

    @property
    def verdict(self) -> str:
        return self._with_score(self.rules.verdict(self.state))

    @property
    def result(self) -> str:
        """The referee's words on a game that he has ended, and the verdict."""
        return self._with_score(self.display.result(self.state))

    @property
    def reminder(self) -> str:
        """What the referee has to do next, or else how the game came out."""
        return self._with_score(self.display.reminder(self.state))

    def _with_score(self, text: str) -> str:
        return " · ".join(filter(None, (text, self.score.verdict if self.score else "")))

    @cached_property
    def cards(self) -> dict[int, Card]:
        return cards_of(self.rules, self.state)

    @cached_property
    def parked(self) -> list[Parked]:
        """The actions that the referee has put aside, with the aircraft that they are aimed at."""
        found = []
        for each in self._parked:
            named = each.command.named("target") or each.command.named()
            found.append(Parked(self.text_of(each), [number for stands in named for number in stands.numbers]))
        return found

    def unseen(self, keys: Collection[str]) -> set[str]:
        """Of those secrets, the ones that the viewer may not know: still hidden, or taken back unrevealed."""
        damage = {key for key in keys if key.startswith(ALL_DAMAGE) and self.rules.secrecy.is_on}
        kept = (key for key in {*keys} - damage if key in self._whole.secrets or key not in self._history.revealed)
        return {key for key in kept if not self._may_see(self._whole, key)} | (damage & self._damage)

    def text_of(self, unfinished: Unfinished) -> str:
        """Its command, or only the verb and who acts if the rest could tell a secret."""
        command = unfinished.command
        if self._damage and isinstance(command, Amend):
            return f"amend {command.action} (secret)"
        if self._damage and command.tells_damage:
            return _DAMAGE_BY_HAND
        if isinstance(command, Amend) or not (command.holds_secret or self.unseen(unfinished.secrets)):
            return command.public_text
        actors = spans(number for stands in command.named("actor") for number in stands.numbers)
        outline = f"{str(command).split()[0]} {actors}".rstrip()
        return outline if outline == str(command) else f"{outline} (secret)"

    def visible(self, entries: Iterable[Entry], *, undone: bool = False) -> list[Entry]:
        if self.rules.secrecy.is_on:
            entries = masked_entries(entries, lambda keys: self._hides_damage(keys, undone))
        shown = (self._visible(entry, undone) if entry.secret else entry for entry in entries)
        return [self.named(entry) for entry in shown if entry != Entry()]

    def _hides_damage(self, keys: str, undone: bool) -> bool:
        return bool(keys) and not self.viewer.sees_all and (undone or self.hides(keys))

    def named(self, entry: Entry) -> Entry:
        aircraft = self.state.aircraft.get(entry.number or 0)
        name = self.display.name_in_log(aircraft) if aircraft else ""
        return entry if not name or entry.text.endswith(f" {name}") else entry._replace(name=name)

    def _visible(self, entry: Entry, undone: bool) -> Entry:
        text = entry.text if self._hides(entry, undone) else entry.secret_text
        return entry._replace(text=text, secret="", secret_text="")

    def _hides(self, entry: Entry, undone: bool) -> bool:
        if not entry.secret or self.viewer.sees_all:
            return False
        return undone or entry.secret == NEVER_REVEALED or entry.secret in self.hidden

    def logged(self, action: ActionRecord, *, undone: bool = False) -> Logged:
        """A secret that was taken back is never revealed, and one whose revealing was taken back is secret again."""
        entries, command = action.entries, action.command
        verb = command.split()[0]
        gives_away = not self.viewer.sees_all and not action.open_secrets <= self._history.revealed
        if gives_away and action.is_correction:
            command = " ".join(command.split()[:2])
            entries = [Entry(f"Correction ({command}): not shown, because it would tell a secret", kind="correction")]
        elif any(self._hides(entry, undone) for entry in entries) and not (undone and gives_away):
            command = f"{verb} (secret)"
        elif undone and (gives_away or (self._touches_a_secret(action) and not self.viewer.sees_all)):
            entries, command = [Entry("Not shown, because it would tell a secret")], verb
        elif entries and self._hides_damage(entries[0].secret_of, undone):
            if action.is_correction:
                command = f"{verb} (secret)"
            elif self._history.command_of(action).tells_damage:
                command = _DAMAGE_BY_HAND
        entries = self.visible(entries, undone=undone)
        if not undone:
            entries += self.looks.get(action.id, ())
            if verdict := self.score and self.score.announced_by(action.id):
                entries.append(Entry(verdict, kind="verdict"))
        author = self.state.players.get(action.record.get("player", "")) or action.record.get("author", "")
        return Logged(action.id, action.at, action.turn, command, entries, undone, author)

    def _touches_a_secret(self, action: ActionRecord) -> bool:
        """What is settled for the next mission tells of damage."""
        return "secrets" in action.patch or (self.hides_damage and "debriefing" in action.patch)

    @cached_property
    def looks(self) -> dict[int, list[Entry]]:
        """The looks at secrets, by the id of the last standing action before each."""
        found: dict[int, list[Entry]] = {}
        timeline = self._history.timeline
        for look in self._history.looks:
            earlier = reversed(timeline[: self._history.place_of(look.after + 1)])
            if action := next((each for each in (*earlier, *timeline) if not each.is_dropped), None):
                found.setdefault(action.id, []).append(Entry(look.text, kind="note"))
        return found

    def latest_first(self) -> Iterator[Logged]:
        return (self.logged(action) for action in reversed(self._history.timeline) if not action.is_dropped)

    def recent_commands(self) -> Iterator[tuple[int, Command]]:
        """Those of this turn and the last that hold no secret, latest first, each after its turn."""
        standing = (action for action in reversed(self._history.timeline) if not action.is_dropped)
        for action in takewhile(lambda action: action.turn >= self.state.turn - 1, standing):
            if not action.is_correction and not (command := self._history.command_of(action)).holds_secret:
                yield action.turn, command

    def log(self, *, undone: bool = False) -> list[Logged]:
        actions = self._history.actions
        log = [self.logged(action) for action in actions]
        if undone:
            standing = {action.id: action for action in actions}
            gone = [
                each
                for each in self._history.ever
                if not (each.is_dropped or self._stands(each, standing.get(each.id)))
            ]
            told = [self.logged(action, undone=True) for action in gone]
            if self.rules.secrecy.is_on:
                # A second version that reads alike would tell that a correction changed its secrets.
                told = list({(each.id, each.command, *each.entries): each for each in told}.values())
            log = sorted([*told, *log], key=lambda each: each.id)
        return log

    def _stands(self, action: ActionRecord, successor: ActionRecord | None) -> bool:
        """Whether an action reads as the version of it that stands. A secret that a correction changed is not told."""
        if successor is None or successor is action:
            return successor is action
        return self.visible(action.entries, undone=True) == self.visible(successor.entries, undone=True)

    def answers_of(self, logged: Logged) -> list[str] | None:
        """The dice and choices of a standing action. None if they could tell a secret."""
        action = self._history.timeline[self._history.place_of(logged.id)]
        if self._damage or self.logged(action).command != action.command:
            return None
        return [answer.value for answer in action.answers]

    def command_of(self, logged: Logged) -> Command | None:
        """With the stands that it meant. None if it is covered."""
        action = self._by_text.get((logged.id, logged.command))
        return self._history.command_of(action) if action else None

    @cached_property
    def _by_text(self) -> dict[tuple[int, str], ActionRecord]:
        return {(action.id, action.command): action for action in self._history.ever}

    def states(self) -> Iterator[tuple[list[int], State]]:
        """The game at its start and after each action, with the aircraft that the action changed."""
        state, seen = self._history.first, self.first
        yield list(state.aircraft), seen
        for action in self._history.actions:
            state, before = fold(state, [action.patch], self.rules.own), seen.aircraft
            seen, changed = self._filtered(state), map(int, action.patch.get("aircraft", ()))
            yield [each for each in changed if not self._damage or seen.aircraft[each] != before.get(each)], seen

    def turns_and_settlement(self) -> tuple[dict[int, State], tuple[int, State] | None]:
        """The state at the end of each turn, and that since which the winners have stood, with their actions' ids."""
        turns, winners, settled, score = dict[int, tuple[int, State]](), list[object](), None, self.score
        for action, (_, state) in zip([0, *(each.id for each in self._history.actions)], self.states(), strict=True):
            turns[state.turn] = action, state
            on_points = score.winners if score and action >= score.settled_at else []
            if (now := self.rules.winners(state) or [*on_points]) != winners:
                winners, settled = now, (action, state) if now else None
        return dict(turns.values()), settled

    @cached_property
    def events(self) -> list[Event]:
        """What the game began with, and then the events of each action that stands, without secret damage."""
        actions = self._history.actions
        recorded = [action.events for action in actions]
        if None in recorded:
            from tracker.journal.migrations import recovered_events

            for at, ((_, before), (_, after)) in enumerate(pairwise(self.states())):
                if recorded[at] is None:
                    command = self._history.command_of(actions[at])
                    recorded[at] = recovered_events(self.rules, actions[at], command, before, after)
        events = self._history.first_events + [event for each in recorded for event in each or ()]
        return masked_events(self.rules, self.state, events) if self._damage else events

    @cached_property
    def timeline(self) -> "Timeline":
        from tracker.views.timeline import Timeline

        return Timeline(self.rules, self.state, self.events)

    @property
    def first(self) -> State:
        """What the game began with."""
        return self._filtered(self._history.first)

    @property
    def standings(self) -> dict[str, Standing]:
        """Of this game alone."""
        from tracker.views.standings import standings_of

        final = self.timeline.as_settled(self.turns_and_settlement()[1])
        return standings_of(self.display.narrator(self.timeline), self.score, final)

    @property
    def squadron(self) -> Squadron:
        """With this game's kills and, once it is debriefed, as it will go on."""
        state = self.state if self._damage else self._whole
        return self._history.squadron(state, lambda: self.timeline.kills_by_airman())

    @cached_property
    def careers(self) -> "list[Career]":
        from tracker.views.squadron import careers_of

        return careers_of(self.state, self.squadron)

    @property
    def notable_careers(self) -> "list[Career]":
        """Of the men who have a name or, in a campaign, a kill. A game with neither folds no events for them."""
        state = self.state
        has_careers = state.campaign.mission > 1 or state.base.men or state.airmen_names
        return [each for each in self.careers if each.man.is_notable] if has_careers else []

    def frozen(self) -> "View":
        """A view that later play does not change, for work in another thread."""
        return View(self.game, self._history.frozen(), self._whole, self.viewer, ())
