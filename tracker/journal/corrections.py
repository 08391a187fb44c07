"""Correcting an earlier action: the later ones are played again with the dice that were really rolled."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from attrs import evolve

from tracker.engine.command import Command
from tracker.engine.needs import Given, Need, Remembered, Supplier, Typed
from tracker.engine.play import SecretRefusal, marking_secret_refusals
from tracker.engine.procedure import procedure_of
from tracker.engine.resolve import Resolution, resolve
from tracker.engine.rules import Rules
from tracker.engine.squadron import squadron_of
from tracker.journal.amendments import Amend, Carry, Correction, Strike, Unreadable
from tracker.journal.history import History
from tracker.journal.masks import ALL_DAMAGE, hidden_damage, masked_state
from tracker.journal.records import ActionRecord, Origin
from tracker.journal.view import NEVER_REVEALED
from tracker.model.errors import Refusal
from tracker.model.log import Answer, Entry
from tracker.model.patches import Patch, fold
from tracker.model.state import Aircraft, State
from tracker.model.structure import fields_of, unstructure
from tracker.model.text import points_text, two_places
from tracker.views.card import Card
from tracker.views.display import display_of
from tracker.views.score import Score
from tracker.views.squadron import phrase_changes, squadron_changes, start_changes

_NOT_READ_BY_NAME = {"owed", "sheets", "campaign", "flown"}
"""Parts of the state that a command which names its aircraft never reads."""
_NOTHING_SEEN = "Nothing that all can see differs now"
_MANY_AIRCRAFT = 32
"""When more than this differ, playing an action again is quicker than asking whether each of them bears on it."""


class Divergence:
    """How the corrected game differs from the original at one point, so that only what that touches is played again."""

    def __init__(self, rules: Rules, state: State) -> None:
        self._rules, self._state = rules, state
        self._unapplied: list[Patch] = []
        """The patches of untouched actions. They are applied together when the state is next needed."""
        self._aircraft: dict[int, Aircraft | None] = {}
        """Each aircraft that differs, as the original game has it."""
        self._fields: dict[str, Any] = {}
        """Each other field of the state that differs, as the original game has it."""

    def __bool__(self) -> bool:
        return bool(self._aircraft or self._fields)

    @property
    def state(self) -> State:
        """The corrected game, so far."""
        if self._unapplied:
            self._state, self._unapplied = fold(self._state, self._unapplied, self._rules.own), []
        return self._state

    def original_ids(self, action: ActionRecord, names: Iterable[str]) -> dict[str, str]:
        """Those names by their ids in the original game after the action, where the corrected game lacks the id."""
        players = self.state.players
        original = evolve(self.state, players=self._fields.get("players", players) | action.patch.get("players", {}))
        return {id_: name for name in names if (id_ := original.player_named(name)) and id_ not in players}

    def touches(self, action: ActionRecord, command: Command) -> bool:
        """Whether the action could come out differently in the corrected game."""
        if command.is_aside:
            return "turn" in self._fields
        if not self._aircraft.keys().isdisjoint(_stands_involved(action, command)):
            return True
        if isinstance(command, Unreadable):
            return not self._fields.keys().isdisjoint(action.patch)
        fields = self._fields.keys() - (() if command.reads_players else {"players"})
        if fields and not (command.named() and fields <= _NOT_READ_BY_NAME and action.patch.keys() <= {"aircraft"}):
            return True
        # A verdict is drawn from the whole game, whatever the command names.
        if self._rules.is_over(self._state) or any(entry.get("kind") == "verdict" for entry in action.record["log"]):
            return True
        bears_on, state = procedure_of(self._rules).bears_on, self._state
        return len(self._aircraft) > _MANY_AIRCRAFT or any(
            was is None or number not in state.aircraft or bears_on(command, state, was, state.aircraft[number])
            for number, was in self._aircraft.items()
        )

    def begin_with(self, first: State) -> None:
        """The corrected game began otherwise."""
        was, self._state = self._state, first
        self._compare(was, was.aircraft.keys() | first.aircraft.keys())

    def pass_over(self, action: ActionRecord) -> None:
        """The action is the same in both games."""
        self._unapplied.append(action.patch)

    def follow(self, original: Patch, corrected: Patch, outcome: State) -> None:
        """An action has a different patch in each game, and leaves the corrected one at `outcome`.

        Only the aircraft in those patches are compared, so the cost does not grow with the roster.
        """
        before, self._state = self.state, outcome
        numbers = {int(number) for patch in (original, corrected) for number in patch.get("aircraft", ())}
        earlier = {
            number: each for number in numbers if (each := self._aircraft.pop(number, before.aircraft.get(number)))
        }
        was = fold(evolve(before, aircraft=earlier, **self._fields), [original], self._rules.own)
        self._compare(was, numbers)

    def _compare(self, was: State, numbers: Iterable[int]) -> None:
        outcome = self._state
        for number in numbers:
            if was.aircraft.get(number) != outcome.aircraft.get(number):
                self._aircraft[number] = was.aircraft.get(number)
        fields = ((name, getattr(was, name)) for name in fields_of(State) if name != "aircraft")
        self._fields = {name: value for name, value in fields if value != getattr(outcome, name)}


def _stands_involved(action: ActionRecord, command: Command) -> Iterator[int]:
    """Those that the action names, changes, logs, or was given as a choice."""
    yield from (number for stands in command.named() for number in stands.numbers)
    yield from map(int, action.patch.get("aircraft", ()))
    yield from (entry["number"] for entry in action.record["log"] if "number" in entry)
    chosen = (part for answer in action.answers if not answer.sides for part in answer.value.split(","))
    yield from (int(part) for part in chosen if part.isdigit())


class _BadAnswer(Refusal):
    """A new answer is wrong, which is no reason to drop the action that asked for it."""


class Replay:
    """The actions from a corrected one onward, played again as far as is needed."""

    def __init__(self, history: History, start: int, present: State, own_dice: Typed, supplier: Supplier) -> None:
        self._rules, self.command_of = history.rules, history.command_of
        self._present, self._own_dice, self._supplier = present, own_dice, supplier
        self._bad_answer: _BadAnswer | None = None
        self.divergence = Divergence(history.rules, history.state_after(history.timeline[:start]))
        self.changed: list[ActionRecord] = []
        self.remarks: list[Entry] = []
        self.new_answers: list[Answer] = []
        self.need: Need | None = None
        self._secret_of = _secret_of(history.rules)
        self.looked = set(self._secret_of.split())
        """The secrets, still kept in the game as it stands, that the corrected game gives away."""

    def strike(self, action: ActionRecord) -> None:
        self.divergence.follow(action.patch, {}, self.divergence.state)

    def carry_all(self, actions: Iterable[ActionRecord]) -> None:
        """Until one of them stops at a need."""
        for action in actions:
            if not self.need:
                self._carry(action)

    def _carry(self, action: ActionRecord) -> None:
        """A later action: as it was if nothing that it depends on differs, and otherwise played again or dropped."""
        command = self.command_of(action) if self.divergence and not action.is_correction else None
        if command is None or not self.divergence.touches(action, command):
            self.divergence.pass_over(action)
            return
        if command.is_aside:
            self._move_to_its_turn(action)
            return
        if isinstance(command, Unreadable) and not action.is_dropped:
            raise Refusal(f"Action {action.id} would be played again, but this Hitbox cannot read it. Amend it first.")
        try:
            played = self.play(action, command, action.answers + action.spare)
        except _BadAnswer:
            raise
        except Refusal as refusal:
            self._drop(action, refusal)
            return
        if played and action.is_dropped:
            self._remark(action, "applies again, and is put back")

    def _move_to_its_turn(self, action: ActionRecord) -> None:
        if (turn := self.divergence.state.turn) != action.turn:
            self.changed.append(ActionRecord({**action.record, "turn": turn}))

    def _drop(self, action: ActionRecord, refusal: Refusal) -> None:
        self.strike(action)
        if action.is_dropped:
            return
        self.changed.append(action.dropped())
        is_secret = isinstance(refusal, SecretRefusal) and bool(refusal.keys)
        self._remark(action, "no longer applies", f": {refusal}", is_secret=is_secret)

    def play(self, action: ActionRecord, command: Command, answers: list[Answer]) -> ActionRecord | None:
        """The action as it comes out now, or None if it stopped at a need."""
        before = self.divergence.state
        remembered = Remembered(answers, lambda need: self._ask(action, need))
        done = resolve(self._rules, before, command, remembered)
        newcomers = (name for id_, name in done.state.players.items() if id_ not in before.players)
        if known := self.divergence.original_ids(action, newcomers):
            # A player keeps the id that he had, or a phone that was seated by it would become someone else's.
            # Resolving twice is safe while no command that adds a player also uses up remembered dice.
            done = resolve(self._rules, evolve(before, players=before.players | known), command, remembered)
        self._note_secrets(before, done)
        if self._bad_answer:
            raise self._bad_answer
        if done.need:
            return None
        spare, was_spare = remembered.unused, action.spare
        for answer in spare:
            if answer not in was_spare:
                self._remark_on(action, answer, "no longer applies")
        for answer in was_spare:
            if answer in done.answers and answer not in spare:
                self._remark_on(action, answer, "applies again")
        origin = {key: action.record.get(key) for key in Origin._fields}
        kept = unstructure(spare)
        played = ActionRecord.of(self._rules, before, command, done, id_=action.id, at=action.at, spare=kept, **origin)
        if action.is_dropped or _substance(played) != _substance(action):
            self.changed.append(played)
        self.divergence.follow(action.patch, played.patch, done.state)
        return played

    def _note_secrets(self, before: State, done: Resolution) -> None:
        # A turn that the game has not reached yet also tells who does not enter in it.
        shown = (
            done.looked if done.state.turn > self._present.turn else before.secrets.keys() - done.state.secrets.keys()
        )
        self.looked.update(key for key in shown if key in self._present.secrets)

    def _ask(self, action: ActionRecord, need: Need) -> Given | None:
        need = need._replace(detail=", ".join(filter(None, (need.detail, f"for #{action.id} in turn {action.turn}"))))
        is_own_die = bool(self._own_dice.words)
        given = self._own_dice(need) or self._supplier(need)
        if given is None:
            self.need = need
            return None
        try:
            answer = need.answered(given)
        except Refusal as refusal:
            # Raised once it is known which secrets the action had read.
            self._bad_answer = _BadAnswer(str(refusal))
            return None
        if not is_own_die:
            self.new_answers.append(answer)
            self._remark_on(action, answer, "is new")
        return given

    def _remark_on(self, action: ActionRecord, answer: Answer, fate: str) -> None:
        die = f" d{answer.sides}" if answer.sides else ""
        subject = f"{answer.number or ''} {answer.key}".strip()
        text = f"#{action.id}: {subject}{die} = {answer.value} {fate}"
        self.remarks.append(Entry(text, depth=1, kind="correction", secret_of=self._secret_of))

    def _remark(self, action: ActionRecord, fate: str, reason: str = "", *, is_secret: bool = False) -> None:
        remark = Entry(f"#{action.id} ({action.command}) {fate}{reason}", depth=1, kind="correction")
        if is_secret or holds_secret(action):
            cover = f"#{action.id} ({action.command.split()[0]}) {fate}"
            remark = remark._replace(text=cover, secret=NEVER_REVEALED, secret_text=remark.text)
        elif self._secret_of:
            remark = remark._replace(secret_of=self._secret_of, cover=f"#{action.id} {fate}")
        self.remarks.append(remark)


def _secret_of(rules: Rules) -> str:
    """Even which dice a correction touches could tell secret damage, so in such a game all its working is secret."""
    return ALL_DAMAGE if rules.secrecy.is_on else ""


def holds_secret(action: ActionRecord) -> bool:
    return any(entry.secret for entry in action.entries)


def _substance(action: ActionRecord) -> tuple[object, ...]:
    """All that playing it again can change."""
    return action.turn, action.command, action.answers, action.spare, action.record["log"], action.patch, action.events


def correct(
    history: History, present: State, order: Correction, supplier: Supplier, random: Random
) -> tuple[Resolution, list[ActionRecord]]:
    """A correction's resolution, whose answers are only the new ones, and the actions that come out differently."""
    if isinstance(order, Carry):
        return _carry(history, present, order, Replay(history, 0, present, Typed((), random, app_dice=False), supplier))
    old, new, start = history.find(order.action), None, history.place_of(order.action)
    if old is None:
        raise Refusal(f"There is no action {order.action} standing in the log.")
    if old.is_correction:
        raise Refusal(f"Action {old.id} is itself a correction. Undo it, or correct the action that it changed.")
    own_dice = Typed(order.dice if isinstance(order, Amend) else (), random, app_dice=False)
    replay = Replay(history, start, present, own_dice, supplier)
    then = fold(replay.divergence.state, [old.patch], history.rules.own)
    with marking_secret_refusals(replay.looked):
        if isinstance(order, Amend):
            new = _amend(replay, old, order)
        else:
            replay.strike(old)
        other_players = _other_players(then, replay.divergence.state)
        replay.carry_all(history.timeline[start + 1 :])
        if not replay.need:
            own_dice.refuse_leftovers()
    state, entries = replay.divergence.state, [_heading(history, old, new, order), *replay.remarks]
    if not replay.need:
        # A later handover hides these from the table, but the kills in between have changed hands.
        hidden = sorted(other_players.keys() - _other_players(present, state).keys())
        entries += [Entry(f"after #{old.id}, {other_players[each]}", each, 1, "correction") for each in hidden]
        entries += _outcome(
            history, history, present, replay, [each for each in history.timeline if new or each is not old]
        )
    return Resolution(state, entries, replay.new_answers, replay.need, replay.looked), replay.changed


def _carry(history: History, present: State, order: Carry, replay: Replay) -> tuple[Resolution, list[ActionRecord]]:
    """A correction of what the game began with."""
    assert order.first, "Game gives a carry its first state"
    earlier, changes = order.first.campaign.games[-1], start_changes(history.first, order.first)
    if not changes and earlier.left_at == history.first.campaign.games[-1].left_at:
        raise Refusal(f"There is nothing new to carry on from {earlier.name}.")
    fate = "is not carried on" if order.is_declined else "is carried on"
    entries = [Entry(f"Correction: what has changed in mission {earlier.mission} {fate}", kind="correction")]
    entries += [Entry(f"At the start, {text}", depth=1, kind="correction") for text in changes]
    replay.divergence.begin_with(order.first)
    with marking_secret_refusals(replay.looked):
        replay.carry_all(history.timeline)
    entries += replay.remarks
    if not replay.need:
        entries += _outcome(history, history.beginning_with(order.first), present, replay, history.timeline)
    return Resolution(replay.divergence.state, entries, replay.new_answers, replay.need, replay.looked), replay.changed


def _outcome(
    history: History, corrected: History, present: State, replay: Replay, kept: list[ActionRecord]
) -> list[Entry]:
    """How the game stands otherwise now. `corrected` has its first state, and `kept` the actions not struck out."""
    rules, state = history.rules, replay.divergence.state
    differences = _differences(rules, evolve(present, secrets={}), evolve(state, secrets={}))
    if rules.book.is_scored:
        changed = {each.id: each for each in replay.changed}
        standing = [each for action in kept if not (each := changed.get(action.id, action)).is_dropped]
        moved = _moved_points(history.score(present), corrected.score_after(standing, state))
        differences += [each._replace(secret_of=_secret_of(rules)) for each in moved]
    hidden = hidden_damage(rules, state)
    if all(not (each.cover or hidden.isdisjoint(each.secret_of.split())) for each in differences):
        said = Entry(_NOTHING_SEEN if differences else "Nothing on the table differs now", depth=1, kind="correction")
        differences.append(said._replace(secret_of=ALL_DAMAGE, cover=_NOTHING_SEEN) if rules.secrecy.is_on else said)
    if present.debriefing.is_done and state.debriefing.is_done:
        # Without this game's kills, which are told above as they change hands.
        changes = squadron_changes(present, squadron_of(rules, present, {}), state, squadron_of(rules, state, {}))
        told = (f"After the debrief, {text}" for text in changes)
        differences += [Entry(text, depth=1, kind="correction", secret_of=_secret_of(rules)) for text in told]
    return differences


def _amend(replay: Replay, old: ActionRecord, order: Amend) -> ActionRecord | None:
    was = replay.command_of(old)
    if order.command is None and (was.free_text or was.holds_secret):
        raise Refusal(f"Action {old.id} rolled no dice.")
    command = order.command or was
    return replay.play(old, command, [] if order.dice else _moved(old.answers + old.spare, was, command))


def _moved(answers: list[Answer], was: Command, now: Command) -> list[Answer]:
    """When the correction names another aircraft in the same role, the action's own dice go with it."""
    pairs = [pair for role in ("actor", "target") for pair in zip(was.named(role), now.named(role), strict=False)]
    renamed = {old.numbers[0]: new.numbers[0] for old, new in pairs if old.is_one and new.is_one}
    return [answer._replace(number=renamed.get(answer.number or 0, answer.number)) for answer in answers]


def _heading(history: History, old: ActionRecord, new: ActionRecord | None, order: Amend | Strike) -> Entry:
    def spelled(action: ActionRecord) -> str:
        dice = " ".join(answer.value for answer in action.answers)
        return f"'{action.command} with {dice}'" if dice else f"'{action.command}'"

    command, about = history.command_of(old), f"Correction: #{old.id} of turn {old.turn}"
    fate = "is struck out" if isinstance(order, Strike) else "is changed"
    # Words that the referee has withdrawn are not to be read again in the log.
    was = f"'{command.word()} …'" if command.is_prose and command.word() != old.command else spelled(old)
    full = f"{about}, {was}, " + (f"is now {spelled(new)}" if new else fate)
    if holds_secret(old) or (new and holds_secret(new)):
        cover = f"{about}, which held a secret, {fate}"
        return Entry(cover, kind="correction", secret=NEVER_REVEALED, secret_text=full)
    secret_of = _secret_of(history.rules)
    return Entry(full, kind="correction", secret_of=secret_of, cover=f"{about} {fate}" if secret_of else "")


def _other_players(before: State, after: State) -> dict[int, str]:
    """For each aircraft whose player differs, who flies it and who did."""
    both = before.aircraft.keys() & after.aircraft.keys()
    moved = (each for each in both if before.aircraft[each].player_id != after.aircraft[each].player_id)
    players = {each: [state.player_of(state.aircraft[each]) or "nobody" for state in (after, before)] for each in moved}
    return {
        each: f"flown by {now} (was {was if was != now else 'another player of that name'})"
        for each, (now, was) in players.items()
    }


def _differences(rules: Rules, before: State, after: State) -> list[Entry]:
    def phrases(state: State, number: int | None) -> list[str]:
        if number is None:
            return [f"turn {state.turn}", display_of(rules).headline(state)]
        aircraft = state.aircraft.get(number)
        if aircraft is None:
            return ["not in the game"]
        credit = [f"downed by {loss.by}" for loss in aircraft.losses if loss.by is not None]
        card = Card(rules, state, aircraft)
        return [
            f"a {aircraft.label} {aircraft.name}".strip(),
            f"in {card.group or 'no group'}",
            f"on side {card.side}" if card.side else "on no side",
            *card.summary,
            *["undamaged"] * (not (card.damage or card.restrictions or aircraft.hidden)),
            *credit,
            *[f"cards: {card.cards_text}"] * bool(aircraft.cards),
            *(f"{man.name} as {man.seat}" for man in aircraft.crew if man.name),
        ]

    numbers = sorted(before.aircraft.keys() | after.aircraft.keys())
    # Even what is known now may be secret again after an undo, or by this very correction.
    every_key = {each.damage_key for state in (before, after) for each in state.roster if not each.sheet.is_ground}
    seen = [masked_state(rules, state, {_secret_of(rules), *every_key}) for state in (before, after)]
    entries = [
        Entry(f"{was} is now called {after.players[id_]}", depth=1, kind="correction")
        for id_, was in before.players.items()
        if after.players.get(id_, was) != was
    ]
    entries += [
        Entry(f"now {text}", each, 1, "correction") for each, text in sorted(_other_players(before, after).items())
    ]
    for number in [None, *(each for each in numbers if before.aircraft.get(each) != after.aircraft.get(each))]:
        if text := phrase_changes(phrases(before, number), phrases(after, number)):
            cover = phrase_changes(*(phrases(state, number) for state in seen)) if rules.secrecy.is_on else text
            keys = {state.aircraft[number].damage_key for state in (before, after) if number in state.aircraft}
            entry = Entry(text, number, 1, "correction")
            entries.append(entry if cover == text else entry._replace(secret_of=" ".join(sorted(keys)), cover=cover))
    return entries


def _moved_points(before: Score, after: Score) -> list[Entry]:
    told = [
        f"{name} now has {points_text(now.get(name, 0))} (was {two_places(was.get(name, 0))})"
        for was, now in ((before.sides, after.sides), (before.players, after.players))
        for name in now | was
        if now.get(name, 0) != was.get(name, 0)
    ]
    if before.winners != after.winners:
        told.append(f"now {after.verdict or 'nobody has won'}")
    return [Entry(text, depth=1, kind="correction") for text in told]
