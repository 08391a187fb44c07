"""The dice prompt: it carries a command through, asking for each die and choice, and parks or resumes it."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from tracker.engine.actions.debrief import Debrief
from tracker.engine.actions.roster import Add
from tracker.engine.command import Command
from tracker.engine.needs import HALVED, NONE, ROLL_FOR_ME, Need, RunTogether
from tracker.engine.squadron import is_debriefed
from tracker.files import preferences
from tracker.journal.amendments import Carry
from tracker.journal.game import Game, Waiting
from tracker.journal.pending import PendingAction
from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.model.log import Entry
from tracker.model.text import counted, listing, whole_number
from tracker.ui.entry.desk import Desk, DeskMode
from tracker.ui.entry.game_screen import screen_of
from tracker.ui.panes.log import entry_lines
from tracker.ui.panes.reference import PROMPT_KEYS, pair_lines, reference_lines
from tracker.ui.toolkit.menu import Item, Menu, confirm, declined
from tracker.ui.toolkit.mode import Hints
from tracker.ui.toolkit.prompt import Editor, LineMode, prompt_line
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Line, Span

PARK_KEY = "."
_MOST_REQUESTS_NAMED = 10


def begin_play(desk: Desk, game: Game) -> None:
    """Put a game on the desk, at the question that it was left on."""
    desk.take_up(game)

    def remember() -> Callable[[], None]:
        preferences.note_opened(game.store.path)
        return lambda: None

    desk.background(remember)
    if desk.state.campaign.games or is_debriefed(game.rules, desk.state):
        _look_along_the_chain(desk)
    if left := next((each for each in game.waiting() if not each.is_parked), None):
        try:
            resume(desk, left)
            desk.say(f"'{left.text}' was left unfinished. Backspace steps back through it.", "warn")
        except Refusal as refusal:
            desk.say(str(refusal), "warn")
    if game.store.warning:
        desk.say(game.store.warning, "warn")


def _look_along_the_chain(desk: Desk) -> None:
    """Says so if a correction waits to be carried on, or else if the campaign has gone on from this game."""
    game = desk.game

    def work() -> Callable[[], None]:
        from tracker.journal.chain import first_undecided, whereabouts

        try:
            # Its own copy, since play goes on meanwhile.
            where = whereabouts(Game(game.store.path))
        except Refusal:
            return lambda: None
        if drift := first_undecided(where.drifts):
            told = f"{drift.text} U and then c carries it on."
        elif where.latest:
            told = f"The campaign is at mission {where.latest.campaign.mission}. U lists the missions."
        else:
            return lambda: None
        return lambda: desk.say(told, "warn") if desk.game is game and not desk.modes else None

    desk.background(work)


def enter(desk: Desk, text: str) -> None:
    """Run a line as the referee typed it."""
    whose_go = desk.whose_go
    if said := desk.game.run_meta_command(text, desk.viewer):
        desk.say(said)
        desk.follow_play(whose_go)
    else:
        perform(desk, *desk.game.read(text))


def perform(desk: Desk, command: Command, answers: Sequence[str] = (), *, asks: bool = False) -> None:
    """With `asks`, its first die is asked for even when the app rolls."""
    if command.once_a_turn and not answers:
        for waiting in desk.game.waiting():
            if waiting.command == command:
                resume(desk, waiting)
                return
    DicePrompt(desk, desk.game.begin(command, desk.viewer, asks=asks)).advance(answers)


def resume(desk: Desk, waiting: Waiting) -> None:
    action = desk.game.resume(waiting, desk.viewer)
    mode = DicePrompt(desk, action)
    try:
        mode.advance()
    except Refusal as refusal:
        if not waiting.is_parked or waiting.command.once_a_turn:
            action.cancel()
            raise Refusal(f"'{waiting.text}' cannot go on, and is dropped: {refusal}") from None
        # What stands in its way may be a mistake that is about to be undone.
        confirm(desk, f"'{waiting.text}' cannot go on now", "Drop it and its dice", action.cancel)
        desk.say(f"{refusal} It stays parked unless you drop it.", "warn")
        return
    if action.kept and mode in desk.modes:
        desk.say(f"Kept {counted(len(action.kept), 'answer')} from before. Backspace steps back through them.", "warn")


def _spelled_out(word: str, options: Sequence[str]) -> str:
    """As many letters as tell it from the others will do for a word, and 0 for none."""
    if word == "0" and NONE in options:
        return NONE
    if word in options or whole_number(word) is not None:
        return word
    begun = [option for option in options if option.startswith(word)]
    return begun[0] if len(begun) == 1 else word


class DicePrompt(DeskMode, LineMode):
    action: PendingAction

    def __init__(self, desk: Desk, action: PendingAction, *, then: Callable[..., object] | None = None) -> None:
        """`then` is told whether the action `is_done`, once it is done or cancelled."""
        super().__init__(desk)
        self.action, self.editor, self._then = action, Editor(), then

    @property
    def _need(self) -> Need:
        assert self.action.need
        return self.action.need

    def advance(self, words: Sequence[str] = (), *, rolls_the_rest: bool = False) -> None:
        self.action.advance(words, rolls_the_rest=rolls_the_rest)
        self._go_on()

    def catch_up(self) -> None:
        action, asked = self.action, self._need.label
        try:
            action.advance()
        except Refusal as refusal:
            self._cancel()
            raise Refusal(f"A player's action came first, so '{action.text}' is not done: {refusal}") from None
        if action.need is None or action.need.label != asked:
            self.editor.reset()
            self._go_on()
            raise Refusal(f"A player's action came first, so '{action.text}' no longer asks for {asked}.")

    def _go_on(self) -> None:
        self.close()
        if self.action.need:
            self.desk.open(self)
        elif self.action.is_correction:
            mission = f" in mission {self.desk.state.campaign.mission}" * isinstance(self.action.command, Carry)
            title, accept = f"What this correction will change{mission}", ("correct it", self._commit)
            preview = Reader(self.desk, title, self._differences, accept=accept, decline=self._decline)
            preview.action = self.action
            self.desk.open(preview)
        else:
            self._commit()

    def _commit(self) -> None:
        desk, whose_go = self.desk, self.desk.whose_go
        was_over = desk.game.rules.is_over(desk.state)
        done = self.action.finish()
        desk.shows_whole_action, desk.has_just_rolled = True, bool(self.action.answers)
        desk.follow_play(whose_go)
        desk.selector.has_just_acted = self.action.command.uses_a_go
        if isinstance(self.action.command, Add) and self.action.command.stands:
            desk.selector.choose(min(self.action.command.stands))
        screen_of(desk).after(desk, self.action.command)
        verdicts = [entry.text for entry in done.entries if entry.kind == "verdict"]
        verdict = " · ".join(verdicts if desk.view.score else verdicts[:1])
        rules, state = desk.game.rules, desk.state
        onward = f"N {'shows the squadron, for a next mission' if is_debriefed(rules, state) else 'is the debrief'}"
        if verdict or (rules.is_over(state) and not was_over):
            offers = f"O writes the game up{f' · {onward}' * rules.is_over(state)}"
            desk.say(f"★ {verdict or 'The game is over'} · {offers}", "good bold")
        elif isinstance(self.action.command, Debrief):
            desk.say(onward, "good bold")
        elif self.action.is_correction and rules.is_over(state) and not isinstance(self.action.command, Carry):
            _look_along_the_chain(desk)
        if self._then:
            self._then(is_done=True)

    def _decline(self) -> None:
        self.action.cancel()
        if self._then:
            self._then(is_done=False)

    def _differences(self, width: int) -> list[Line]:
        return [line for entry in self.pending() for line in entry_lines(entry, width)]

    def press(self, key: str) -> None:
        if key == "escape":
            self._leave()
        elif self.desk.slips.was_just_interrupted:
            raise Refusal("A phone has just answered the last question. Look again.")
        elif key == "enter":
            words = self._words()
            self.editor.reset()
            self.advance(words)
        elif self.editor.text:
            self.editor.press(key)
        elif key == "backspace":
            self._step_back()
        elif key == PARK_KEY:
            self._park()
        elif key in (" ", "tab") and self._need.ways:
            self.advance([ROLL_FOR_ME] * self._need.still_to_throw, rolls_the_rest=key == "tab")
        elif key == "Z" and self.action.is_need_hidden:
            self.action.show_needs()
        elif key == "?":
            show_prompt_help(self.desk)
        elif key == "i" and not any(option.lower().startswith(key) for option in self._need.options):
            show_table(self.desk, self._need.table)
        elif key != " ":
            self.editor.press(key)

    def click_aircraft(self, number: int) -> None:
        if not self._need.sides and str(number) in self._need.options:
            before = f"{self.editor.text}," if self._need.several and self.editor.text else ""
            self.editor.reset(f"{before}{number}", replaces=False)

    def _words(self) -> list[str]:
        need, words = self._need, self.editor.text.lower().replace(", ", ",").split()
        if not words:
            otherwise = ", or press Space to have it rolled" if need.ways else ""
            raise Refusal(f"Type {need.wanted}{otherwise}.")
        if need.sides:
            # A later word may answer a choice of several aircraft, which has commas of its own.
            return [RunTogether(word) for word in (*words[0].split(","), *words[1:]) if word]
        word = ",".join(words) if need.several else words[0]
        if need.weights:
            return [_spelled_out(each, need.options) for each in words]
        return [_spelled_out(word, need.options), *([] if need.several else map(RunTogether, words[1:]))]

    def _step_back(self) -> None:
        if self.action.step_back():
            self._go_on()
        else:
            self._cancel()

    def _leave(self) -> None:
        action = self.action
        if action.was_parked or (action.command.once_a_turn and action.kept):
            self._park()
        else:
            self._cancel()

    def _park(self) -> None:
        action = self.action
        action.park()
        self.close()
        kept = f" with its {counted(len(action.kept), 'answer')}" if action.kept else ""
        self.desk.say(f"'{action.text}' is parked{kept}. The key {PARK_KEY} takes it up again.", "warn")

    def _cancel(self) -> None:
        self.close()
        self.desk.say(f"'{self.action.text}' was not done.", "warn")
        self._decline()

    def preview(self) -> View:
        return self.action.view()

    def pending(self) -> list[Entry]:
        return self.action.entries()

    def subject(self) -> int | None:
        return self._need.number

    def prompt(self, width: int) -> Line:
        need, answers = self._need, self.action.answers
        thrown, masked = (
            [each.value for each in answers[len(answers) - need.place[0] + 1 :]],
            self.action.is_need_hidden,
        )
        label = f"{need.label} (so far {' '.join(thrown)})" if thrown and not masked else need.label
        return prompt_line(label if need.sides else f"{label}?", self.editor, width, masked=masked)

    def hints(self) -> Hints:
        first, *others = self._hints()
        return [first, *[("Z", "show it")] * self.action.is_need_hidden, *others]

    def _hints(self) -> Hints:
        if self._need.weights:
            drawing = [("Type", self._need.wanted if len(self._need.wanted) < 36 else "its name"), ("Space", "draw it")]
            return [*drawing, ("i", "deck"), (PARK_KEY, "park"), ("Backspace", "back"), ("?", "help")]
        if not self._need.sides:
            wanted = self._need.wanted
            if len(wanted) >= 30 and NONE in self._need.options and any(map(str.isdecimal, self._need.options)):
                wanted = "a stand number, or n for none"
            is_yes_or_no = set(self._need.options) == {"yes", "no"}
            answers = [("y", "yes"), ("n", "no")] if is_yes_or_no else [("Type", wanted)]
            return [*answers, ("Enter", "accept"), (PARK_KEY, "park"), ("Backspace", "back"), ("?", "help")]
        need = self._need
        rolling = [(f"{each.mark}N" if each.most else each.mark, each.meaning) for each in need.shortcuts]
        if need.sides == 3:
            rolling.append((f"5{HALVED}", "a d6's 5, halved"))
        rolling += [("Space", "roll it" if need.place[0] == need.place[1] else "roll them"), ("Tab", "roll all")]
        return [*rolling, (PARK_KEY, "park"), ("Backspace", "back"), ("i", "table"), ("?", "help")]


def take_up(desk: Desk) -> None:
    """The only one, or the one aimed at the aircraft in hand. Otherwise it asks."""
    waiting = desk.game.waiting()
    if not waiting:
        raise Refusal(f"Nothing is parked. When a die is asked for, {PARK_KEY} parks that action.")
    in_hand = [
        each for each in waiting if any(desk.selector.number in stands.numbers for stands in each.command.named())
    ]
    if len(waiting) == 1 or len(in_hand) == 1:
        _resume(desk, (in_hand or waiting)[0])
        return
    items = [
        Item(str(at) if at < 10 else "", each.text, partial(_resume, desk, each)) for at, each in enumerate(waiting, 1)
    ]
    desk.open(Menu(desk, "Take up which?", items))


def _resume(desk: Desk, waiting: Waiting) -> None:
    turn = desk.state.turn
    if waiting.turn == turn or not waiting.command.uses_a_go:
        resume(desk, waiting)
        return
    items = [
        declined(desk),
        Item("y", f"Finish it as a go of turn {turn}", partial(resume, desk, waiting)),
        Item("x", "Drop it and its dice", lambda: desk.game.resume(waiting, desk.viewer).cancel()),
    ]
    desk.open(Menu(desk, f"'{waiting.text}' was parked in turn {waiting.turn}", items))


def end_turn(desk: Desk, command: Command) -> None:
    """What is parked, and what the players have asked for, belong to this turn, so they are offered first."""
    parked = [each for each in desk.game.waiting() if each.command != command]
    requests = desk.phones.undecided_lines() if desk.phones else []
    items, titles, fates = list[Item](), [], []
    if requests:
        items += [declined(desk), Item("=", "Accept the next request", desk.accept_request)]
        titles.append(f"Still waiting: {counted(len(requests), 'request')}")
        fates.append("the requests are declined")
    if not all(each.command.once_a_turn for each in parked):
        items.append(Item(PARK_KEY, f"Finish '{parked[0].text}' first", partial(_resume, desk, parked[0])))
        titles.append(f"Still parked: {listing(each.text for each in parked)}")
        fates.append("it stays parked")
    if not items:
        perform(desk, command)
        return
    items.append(Item("y", "Begin the next turn all the same", partial(perform, desk, command), "; ".join(fates)))
    unnamed = requests[_MOST_REQUESTS_NAMED:]
    preface = [*requests[:_MOST_REQUESTS_NAMED], *([[Span(f"and {len(unnamed)} more", "dim")]] if unnamed else [])]
    desk.open(Menu(desk, " · ".join(titles), items, preface=preface))


def show_prompt_help(desk: Desk) -> None:
    desk.open(Reader(desk, "When a die is asked for", lambda width: pair_lines(PROMPT_KEYS, 11, width), key="?"))


def show_table(desk: Desk, table: str) -> None:
    view = desk.view
    desk.open(Reader(desk, "Tables and rulings", cache(lambda width: reference_lines(view, table, width)[1:]), key="i"))
