"""The commands that correct the past, and reading a line that may hold one."""

from collections.abc import Callable

from tracker.engine.command import Command
from tracker.engine.grammar import Groups, Words
from tracker.engine.play import Play
from tracker.engine.resolve import read_command
from tracker.engine.rules import Rules
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.state import State
from tracker.model.text import bounded, clean


class Strike(Command):
    usage = "strike 12 [then NEW ANSWERS]"
    summary = "Strike an earlier action out"
    action: int

    def __str__(self) -> str:
        return f"strike {self.action}"


class Amend(Command):
    usage = "amend 12 [COMMAND] [with ITS DICE] [then NEW ANSWERS]"
    summary = "Correct an earlier action, and play the later ones again with their own dice"
    action: int
    command: Command | None = None
    dice: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self._text(str(self.command or ""))

    @property
    def public_text(self) -> str:
        return self._text(self.command.public_text if self.command else "")

    @property
    def groups(self) -> dict[str, tuple[int, ...]]:
        return self.command.groups if self.command else {}

    def _text(self, command: str) -> str:
        dice = f"with {' '.join(self.dice)}" if self.dice else ""
        return " ".join(filter(None, (f"amend {self.action}", command, dice)))


class Carry(Command):
    usage = "carry [none] [then NEW ANSWERS]"
    summary = "Carry a correction of the game before into this one; with none, leave this one as it is"
    is_declined: bool = False
    first: State | None = None
    """What the game is to begin with. It comes from another file, so `Game` fills it in."""

    def __str__(self) -> str:
        return "carry none" if self.is_declined else "carry"


Correction = Amend | Strike | Carry


class Unreadable(Command):
    """Saved text that makes no command now. It can be listed and dropped, and never stops a game from opening."""

    usage = "unreadable"
    text: str
    reason: str

    def __str__(self) -> str:
        return self.text

    def run(self, play: Play) -> None:
        raise Refusal(self.reason)


def read_line(rules: Rules, text: str, groups_at: Callable[[int | None], Groups]) -> tuple[Command, list[str]]:
    """Any command, with the answers typed after it. `groups_at` is given the action that is corrected, if any."""
    text = clean(bounded(text, limits.COMMAND_LENGTH, "A command")).strip()
    verb, *rest = text.split(maxsplit=1) or [""]
    if verb.lower() == "carry":
        words = Words("".join(rest), Carry.usage, stop=("with", "then"))
        carry = Carry(bool(words.take("none")))
        words.end()
        return carry, words.answers("with") + words.answers("then")
    if verb.lower() not in ("amend", "strike"):
        return read_command(rules, text, groups_at(None))[:2]
    usage = Strike.usage if verb.lower() == "strike" else Amend.usage
    number, *rest = "".join(rest).removeprefix("#").split(maxsplit=1) or [""]
    action = Words(number, usage).number("the action's number", 1, 999_999_999)
    words = Words("".join(rest), usage, stop=("with", "then"))
    if usage == Strike.usage:
        words.end()
        return Strike(action), words.answers("with") + words.answers("then")
    if words:
        command, dice, answers = read_command(rules, rest[0], groups_at(action), ("with", "then"))
        return Amend(action, command, tuple(dice)), answers
    if not (dice := words.answers("with")):
        raise words.refusal("Give what should have been entered")
    return Amend(action, dice=tuple(dice)), words.answers("then")


def read_saved(rules: Rules, text: str, groups: Groups) -> Command:
    """The command of a saved action or draft, given the groups that were saved with it."""
    try:
        return read_line(rules, text, lambda _action: {name: tuple(stands) for name, stands in groups.items()})[0]
    except Refusal as refusal:
        return Unreadable(text, str(refusal))
