"""An action in the making: the conversation about its dice, for any front end. There can be several at once."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from random import Random, SystemRandom
from typing import Self

from tracker.engine.command import Command
from tracker.engine.needs import ROLL_FOR_ME, TWO_WAYS, Given, Need, Remembered, Typed, ways_to_read
from tracker.engine.play import DAMAGE_COVER, CardGone, SecretRefusal, marking_secret_refusals
from tracker.engine.resolve import resolve
from tracker.journal.amendments import Correction
from tracker.journal.history import Look
from tracker.journal.ledger import Ledger, Proposal
from tracker.journal.masks import ALL_DAMAGE
from tracker.journal.records import Draft
from tracker.journal.view import EVERYONE, REFEREE, Unfinished, View, Viewer
from tracker.model.errors import Refusal
from tracker.model.log import Answer, Entry, Logged
from tracker.model.state import State
from tracker.views.log_lines import entry_text

NOT_PREVIEWED = Entry("What this would change is not shown, because it would tell a secret", kind="correction")
_COVER = (
    "That cannot be done with those answers, and the reason would tell a secret. "
    f"Give more or other ones ('{ROLL_FOR_ME}' has a die rolled), or show the secrets to be told why."
)


class PendingAction:
    """Call `advance` first, and again with each answer until there is no `need`; then `finish`."""

    def __init__(self, ledger: Ledger, command: Command, viewer: Viewer, draft: Draft) -> None:
        self._ledger, self.command, self._viewer = ledger, command, viewer
        self._draft = draft
        """As it began, or was last saved."""
        self.is_correction = isinstance(command, Correction)
        self._asks = draft.asks or self.is_correction
        """Dice are asked for even when the app rolls. A correction never rolls unasked."""
        self._stream, self._rolled = draft.stream, draft.rolled
        self.answers = list(draft.answers)
        self._waiting: list[Answer] = []
        """Kept answers whose turn has not come, because a new roll is asked for before them."""
        self._read = set(ledger.read_draft(draft).secrets if draft.id else ())
        """The keys of all the secrets that it has read."""
        self._shown: set[str] = set()
        """The hidden secrets that its questions and previews have shown, and for which no look is logged yet."""
        self._logged: set[str] = set()
        """Those for which one was logged when it was taken up."""
        self._dealt: set[str] = set()
        """The secret damage that it has been given answers for, since a look at that was last logged."""
        self._shows_needs = False
        self._proposal: Proposal

    @property
    def need(self) -> Need | None:
        return self.need_for(REFEREE if self._shows_needs else self._viewer)

    def show_needs(self) -> None:
        """The referee has to know what a secret question is. That he looked is logged."""
        self._log_look([ALL_DAMAGE], "was asking something secret, and that was shown")
        self._shows_needs = True

    @property
    def is_need_hidden(self) -> bool:
        """Its answer must not be shown as it is typed."""
        need = self._proposal.resolution.need
        return need is not None and not self._shows_needs and self._ledger.view(self._viewer).hides(need.secret_of)

    def need_for(self, viewer: Viewer) -> Need | None:
        need = self._proposal.resolution.need
        if need and self._is_covered:
            options, weights = need.options, (1,) * len(need.weights)
            key = "a roll for something secret"
            return Need(None, key, need.sides, options=options, several=need.several, weights=weights)
        return need.covered if need and need.secret_of and self._ledger.view(viewer).hides(need.secret_of) else need

    @property
    def text(self) -> str:
        """Its command, as the viewer may be told of it."""
        return self._text_for(self._viewer)

    def _text_for(self, viewer: Viewer) -> str:
        return self._ledger.view(viewer).text_of(Unfinished(self.command, self._read))

    @property
    def was_parked(self) -> bool:
        return self._draft.parked

    @property
    def request(self) -> str:
        return self._draft.request

    @property
    def has_read_secrets(self) -> bool:
        return bool(self._proposal.resolution.looked)

    @property
    def kept(self) -> list[Answer]:
        """All the answers that it holds, in use or not yet."""
        return [*self.answers, *self._waiting]

    @property
    def _is_covered(self) -> bool:
        return self.is_correction and bool(self._hidden(self._proposal.resolution.looked))

    def view(self) -> View:
        """The game as far as it has taken it."""
        return self._ledger.view(self._viewer, None if self.is_correction else self._proposal.resolution.state)

    def entries(self) -> list[Entry]:
        return [NOT_PREVIEWED] if self._is_covered else self.view().visible(self._proposal.resolution.entries)

    def entries_for(self, viewer: Viewer) -> list[Entry]:
        """For someone who is only asked a die of it. There are none if they might tell him a secret."""
        view, tried = self._ledger.view(viewer), self._proposal.resolution
        return [] if view.unseen(tried.looked) else view.visible(tried.entries)

    def peek(self) -> Self:
        """In place of `advance`, only to learn its `need`: nothing is rolled, saved or logged."""
        self._proposal = self._ledger.propose(self.command, Remembered(self.kept, lambda _need: None))
        self.answers = self._proposal.resolution.answers
        return self

    def advance(self, words: Sequence[str] = (), *, rolls_the_rest: bool = False, whole: bool = False) -> None:
        """Give it more answers, against the game as it is now. It takes all of the words or, by a refusal, none.

        With `whole`, a need that is left over is a refusal.
        """
        app_rolls = rolls_the_rest or (self._ledger.dice == "app" and not self._asks)
        random, stream = self._app_dice()
        typed, rolled = Typed(words, random, app_dice=app_rolls, tens=self._reading_of(words)), list(self._rolled)

        def supply(need: Need) -> Given | None:
            given = typed(need)
            if given and given.by_app and stream:
                rolled.append(need.ways)
            return given

        remembered = Remembered(self.kept, supply)
        try:
            proposal = self._ledger.propose(self.command, remembered)
            with marking_secret_refusals(proposal.resolution.looked):
                if typed.words or (whole and proposal.resolution.need):
                    self._log_look(proposal.resolution.dealt, "was tried against secret damage, and refused")
                typed.refuse_leftovers(self._last_line(proposal) if typed.words else "")
                if whole:
                    self._require_whole(proposal)
        except SecretRefusal as refusal:
            raise self._covered(refusal) from None
        except Refusal as refusal:
            if self._is_refused_for_secret_damage():
                raise self._covered(SecretRefusal(str(refusal), DAMAGE_COVER, [ALL_DAMAGE])) from None
            raise
        self._proposal, self.answers, self._waiting = proposal, proposal.resolution.answers, remembered.unused
        self._stream, self._rolled = (stream, rolled) if rolled else ("", ())
        self._dealt |= proposal.resolution.dealt
        self._read |= (looked := proposal.resolution.looked)
        self._log_look(self._shown - looked, "was begun and taken back, after showing a secret")
        if proposal.resolution.need:
            if self.was_parked and not self._logged:
                # It stays parked however the prompt ends, even by a kill, so the look cannot wait.
                self._logged = self._ledger.view(self._viewer).unseen(self._read)
                self._log_look(self._logged, "was taken up, and showed a secret")
            self._shown |= self._hidden(looked) - self._logged
            self._save(parked=False)

    def _is_refused_for_secret_damage(self) -> bool:
        """Whether it is refused before any die, and not as it would be in the game that the viewer knows."""
        if self.is_correction or not (view := self._ledger.view(self._viewer)).hides_damage:
            return False

        def refusal_in(state: State) -> str:
            try:
                resolve(view.rules, state, self.command, lambda _need: None)
            except Refusal as refusal:
                return str(refusal)
            return ""

        return refusal_in(self._ledger.state) not in ("", refusal_in(view.state))

    def _last_line(self, proposal: Proposal) -> str:
        """Nothing, if it could give away one of the app's dice."""
        done = proposal.resolution
        if self.is_correction or done.dealt or not done.answers or any(each.by_app for each in done.answers):
            return ""
        return "".join(map(entry_text, self._ledger.view(self._viewer).visible(done.entries)[-1:]))

    def _reading_of(self, words: Sequence[str]) -> tuple[bool, ...]:
        """The one way to read d10s that are run together: all are asked for and, if need be, they end a handful."""
        ways, looked = ways_to_read(words), set[str]()
        if len(ways) == 1:
            return ways[0]
        fitting: dict[tuple[Answer, ...], tuple[bool, tuple[bool, ...]]] = {}
        for way in ways:
            typed = Typed(words, Random(0), app_dice=False, tens=way)
            with suppress(Refusal):
                tried = self._ledger.propose(self.command, Remembered(self.kept, typed)).resolution
                looked |= tried.looked
                if not typed.words:
                    fitting[tuple(tried.answers)] = tried.need is None or tried.need.place[0] == 1, way
        whole = [way for is_whole, way in fitting.values() if is_whole]
        found = whole or [way for _, way in fitting.values()] or ways[:1]
        if len(found) > 1:
            raise self._covered(SecretRefusal(TWO_WAYS, TWO_WAYS, looked))
        return found[0]

    def _app_dice(self) -> tuple[Random, str]:
        """The source of its next dice and, in a seeded game, their stream.

        A stream depends only on how far play has come and on which streams unfinished actions hold. So no two actions
        share dice, and one that is cancelled and asked for again gets the same.
        """
        ledger, stream = self._ledger, self._stream
        if ledger.seed is None:
            return SystemRandom(), ""
        if not self._rolled:
            # An open draft of the same command is one that a kill left behind, unless a phone is asking now.
            left_behind = None if self._draft.request else str(self.command)
            held = {each.stream for each in ledger.drafts if each.parked or each.command != left_behind}
            stream = str(ledger.history.changes)
            while stream in held:
                stream += "+"
        random = Random(f"{ledger.seed}/{stream}")
        for sides in self._rolled:
            random.randint(1, sides)
        return random, stream

    def _require_whole(self, proposal: Proposal) -> None:
        if need := proposal.resolution.need:
            view, answers = self._ledger.view(self._viewer), proposal.resolution.answers
            need = need.covered if view.hides(need.secret_of) else need
            so_far = "" if view.hides_damage else "".join(f" {answer.value}" for answer in answers)
            how = f"{'then' if self.is_correction else 'with'}{so_far} …"
            offer = f", or '{ROLL_FOR_ME}' to have it {'drawn' if need.weights else 'rolled'}" if need.ways else ""
            raise Refusal(f"This needs {need.label}: end the command in '{how}', giving {need.wanted}{offer}.")

    def _hidden(self, keys: Collection[str]) -> frozenset[str]:
        return self._ledger.view(self._viewer).hidden.intersection(keys) if keys else frozenset()

    def _covered(self, refusal: SecretRefusal) -> Refusal:
        """The refusal as the viewer may be told it. That it was refused at all tells something, so that is logged."""
        self._read |= refusal.keys
        hidden = self._hidden(refusal.keys)
        is_news = not hidden <= self._shown | self._logged
        if not hidden or not (is_news or self.is_correction):
            return Refusal(str(refusal), plain=refusal.plain)
        if self._ledger.is_writer and is_news:
            tried = f"'{self._text_for(EVERYONE)}' was tried against a secret, and refused"
            # Whoever names a card that is gone need not be the one who acts.
            self._ledger.log_look(
                f"A card was named, and refused. {refusal}" if isinstance(refusal, CardGone) else tried
            )
        return SecretRefusal(refusal.cover or _COVER, plain=refusal.cover or "That cannot be done now.")

    def _log_look(self, keys: Collection[str], what: str) -> None:
        """Log that those secrets were shown, unless they have been revealed since or the log has just said so."""
        if keys and self._ledger.is_writer and self._ledger.view(self._viewer).unseen(keys):
            history = self._ledger.history
            look = Look(history.last_id, f"'{self._text_for(EVERYONE)}' {what}")
            if look not in history.looks:
                self._ledger.log_look(look.text)
        self._shown = self._shown.difference(keys)

    def step_back(self) -> bool:
        """Take back the last answer, if there is one."""
        if not self.answers:
            return False
        self._log_dealt()
        # From here on it asks, or the app would at once roll the die that was taken back.
        self.answers, self._asks = self.answers[:-1], True
        self.advance()
        return True

    def finish(self) -> Logged:
        try:
            action = self._ledger.commit(self._proposal, self._draft)
        except SecretRefusal as refusal:
            raise self._covered(refusal) from None
        return self._ledger.view(self._viewer).logged(action)

    def park(self) -> None:
        """Put it aside with its answers, even across a restart. `Game.resume` takes it up again."""
        self._log_look(self._shown, "was begun and parked, after showing a secret")
        self._save(parked=True)

    def _log_dealt(self) -> None:
        dealt, self._dealt = self._dealt, set()
        self._log_look(dealt, "had secret damage dealt, and taken back")

    def cancel(self) -> None:
        self._log_dealt()
        self._log_look(self._shown, "was begun and taken back, after showing a secret")
        if self._draft.id:
            self._ledger.write({"is": "draft", "id": self._draft.id})
            self._draft = self._draft._replace(id=0, parked=False)

    def _save(self, *, parked: bool) -> None:
        ledger, old, answers = self._ledger, self._draft, self.kept
        if not (answers or parked or old.id or old.request):
            return
        draft = old._replace(
            id=old.id or ledger.history.drafts.last_id + 1,
            command=str(self.command),
            turn=ledger.state.turn,
            answers=answers,
            # One that was parked stays so while it is answered, so that nothing but its end forgets it.
            parked=parked or self.was_parked,
            lapses=self.command.once_a_turn,
            groups=self.command.groups,
            stream=self._stream,
            rolled=self._rolled,
            asks=self._asks,
        )
        if draft != old:
            self._draft = draft
            usual = Draft._field_defaults
            fields = {
                name: value for name, value in draft._asdict().items() if name not in usual or value != usual[name]
            }
            ledger.write({"is": "draft", **fields})
