"""An action's questions on the screen, as prompts, menus, lists and forms."""

from collections.abc import Callable, Sequence
from functools import partial

from tracker.engine import dialogue
from tracker.engine.command import Command, Offer
from tracker.engine.needs import RunTogether
from tracker.engine.procedure import procedure_of
from tracker.engine.questions import ALL_KEY, Form, Hand, Option, Question, Series, Step
from tracker.model.errors import Refusal
from tracker.model.text import quoted
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import end_turn, enter, perform
from tracker.ui.entry.game_screen import screen_of
from tracker.ui.entry.slips import holds_an_entry
from tracker.ui.toolkit import form
from tracker.ui.toolkit.menu import Finder, Item, Menu, declined
from tracker.ui.toolkit.prompt import Prompt
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.text import Key, Line, Span


def begin(offer: Offer, desk: Desk) -> None:
    """What an action's key does. A turn's rolls that were left half answered are taken up with no question."""
    kind = procedure_of(desk.game.rules).offers[offer]
    if kind.once_a_turn and any(isinstance(each.command, kind) for each in desk.game.waiting()):
        _Entry(desk, offer, desk.hand).follow(kind())
    else:
        screen_of(desk).prepare(desk, offer, lambda hand: _Entry(desk, offer, hand).follow(dialogue.begin(hand, offer)))


def follow(desk: Desk, step: Step) -> None:
    """Questions that a page has come to, and no key."""
    _Entry(desk, Offer("", ""), desk.hand._replace(stands=())).follow(step)


class _Entry:
    """From a key to its command."""

    def __init__(self, desk: Desk, offer: Offer, hand: Hand) -> None:
        self._desk, self._offer, self._hand = desk, offer, hand
        self._faces: Sequence[str] = ()
        """The dice that were typed with an answer. They outlast any question that follows it."""

    def follow(self, step: Step | str, key: str = "") -> None:
        """`key` is that of the option which led here."""
        if isinstance(step, str):
            enter(self._desk, step)
        elif isinstance(step, Command):
            self._carry_out(step, is_confirmed=key == ALL_KEY)
        elif isinstance(step, Question):
            self._ask(step)
        elif isinstance(step, Form):
            self._hand_over(step) if step.secret_of else self._open_form(step)
        elif isinstance(step, Series):
            for each in step.steps:
                self.follow(each)
            if not step.steps:
                self._desk.say("Nothing was changed.", "warn")

    def _carry_out(self, command: Command, *, is_confirmed: bool) -> None:
        """For a selection it asks first: "12-", meant as a dive, and then "25vM5⏎" would spell a run."""
        desk = self._desk
        named = command.named() if len(self._hand.stands) > 1 and not is_confirmed else ()
        count = max((len(stands.among(desk.state)) for stands in named), default=1)
        if command.ends_turn:
            end_turn(desk, command)
        elif count < 2:
            perform(desk, command, [RunTogether(each) for each in self._faces], asks=self._offer.asks_for_dice)
        elif reason := dialogue.why_not(self._hand, command):
            raise Refusal(reason)
        else:

            def decline() -> None:
                raise Refusal(f"Nothing was done: '{command}' needed the key {ALL_KEY}.")

            run = partial(self._carry_out, command, is_confirmed=True)
            all_ = Item(ALL_KEY, f"Yes, all {count}", run, "any that cannot is left out, and named")
            dice = f" with {' '.join(self._faces)}" if self._faces else ""
            desk.open(Menu(desk, f"{command}{dice}?", [Item("n", "No", decline), all_]))

    def _ask(self, question: Question) -> None:
        desk, answer = self._desk, partial(self._answer, question)
        if question.typed and (question.shorthand or all(option.key for option in question.options)):
            self._prompt(question)
            return
        options = dialogue.marked(self._hand, question).open_options
        items = [Item(each.key, each.label, partial(answer, each), each.detail) for each in options]
        if any(item.key for item in items):
            items = [declined(desk), *items] if question.is_confirmation else items
            desk.open(Menu(desk, question.title, items, spare_keys=question.spare_keys))
            return

        def unlisted(text: str) -> Item:
            label, detail = question.examples[0]
            return Item("", f"{label}: {text}", partial(answer, text), detail)

        desk.open(Finder(desk, question.title, items, unlisted if question.typed else None))

    def _answer(self, question: Question, given: Option | str) -> None:
        self.follow(dialogue.answer(self._hand, question, given), given.key if isinstance(given, Option) else "")

    def _prompt(self, question: Question) -> None:
        check = self._name_check(question.suggestion)

        def accept(text: str) -> None:
            if question.text == "name":
                check(text)
            if question.faces_in:
                self._faces = question.faces_in(text)
                if self._faces and self._desk.game.dice == "app":
                    # More likely a slip, such as a modifier without its sign, than a player's own die.
                    stray = quoted(" ".join(self._faces))
                    raise Refusal(f"The app is rolling, so {stray} cannot be dice. t switches to table dice.")
            self._answer(question, text)

        described = [] if question.shorthand else [each for each in question.options if each.detail]
        options = dialogue.marked(self._hand, question.replace(options=described)).open_options
        preview = dict(screen_of(self._desk).previews).get(self._offer.key)
        prompt = Prompt(
            self._desk,
            question.shorthand or question.title,
            accept,
            text=question.suggestion,
            advice=[*question.examples, *((each.key, each.detail) for each in options)],
            is_prose=question.text in ("prose", "name"),
            masked=question.text == "secret",
            takes_aircraft=question.lists_stands,
            preview=partial(preview, self._hand) if preview else None,
        )
        self._desk.open(prompt)

    def _name_check(self, before: str) -> Callable[[str], None]:
        """Any text will do for a name, so one that may have swallowed the next entry needs a second Enter."""
        seen = {before}

        def check(text: str) -> None:
            if text not in seen and holds_an_entry(text, self._hand.state.aircraft):
                seen.add(text)
                raise Refusal(f"{quoted(text)} seems to run on into another entry. If it is right, press Enter again.")

        return check

    def _hand_over(self, secret: Form) -> None:
        """A blank page, while the laptop goes to the side whose form it is."""
        text, button = f"For the {secret.secret_of} player's eyes only", f"open the {secret.secret_of} form"

        def build(width: int) -> list[Line]:
            way_on = Span(f"Enter: {button}".center(width), "dim", Key("enter"))
            return [*[[]] * 7, [Span(text.center(width), "title")], [], [way_on]]

        self._desk.shows_secrets = False
        self._desk.open(
            Reader(self._desk, "Hand over the laptop", build, accept=(button, partial(self._open_form, secret)))
        )

    def _open_form(self, asked: Form) -> None:
        desk, fields = self._desk, list[form.Field]()

        def check(count: int, _text: str) -> None:
            asked.check([field.value for field in fields[:count]])

        for count, line in enumerate(asked.lines, 1):
            label, checked = ", ".join(filter(None, (line.label, line.detail))), partial(check, count)
            label = label if len(label) <= form.LONGEST_LABEL else line.label
            fields.append(
                form.Field(
                    label,
                    line.text,
                    line.help,
                    options=line.options,
                    check=self._name_check(line.text) if line.is_name else checked,
                )
            )

        def fill_at_random() -> None:
            for field, text in zip(fields, asked.random() if asked.random else (), strict=True):
                field.editor.reset(text)

        def submit() -> None:
            self.follow(asked.submit([field.value for field in fields]))
            if asked.secret_of and (following := screen_of(desk).next_form(desk)):
                self.follow(following)

        shortcuts: dict[str, tuple[str, Callable[[], object]]] = {"*": ("random plan", fill_at_random)}
        title = f"{asked.title} (secret)" if asked.secret_of else asked.title
        desk.open(
            form.Form(
                desk,
                title,
                fields,
                asked.button,
                submit,
                on_button=asked.is_ready,
                shortcuts=shortcuts if asked.random else None,
            )
        )
