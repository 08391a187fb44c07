"""The commands that correct the past, and reading a line that may hold one."""

from collections.abc import Collection

from attrs import frozen

from tracker.engine.command import Command
from tracker.engine.grammar import Words
from tracker.engine.procedure import procedure_of
from tracker.engine.resolve import read_command, split_answers
from tracker.engine.rules import Rules
from tracker.model import limits
from tracker.model.text import bounded, clean


@frozen
class Strike(Command):
    usage = "strike 12 [then NEW ANSWERS]"
    summary = "Strike an earlier action out"
    action: int

    def __str__(self) -> str:
        return f"strike {self.action}"


@frozen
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

    def _text(self, command: str) -> str:
        dice = f"with {' '.join(self.dice)}" if self.dice else ""
        return " ".join(filter(None, (f"amend {self.action}", command, dice)))


def read_line(rules: Rules, text: str, groups: Collection[str] = ()) -> tuple[Command, list[str]]:
    """Any command, with the answers typed after it."""
    text = clean(bounded(text, limits.COMMAND_LENGTH, "A command")).strip()
    verb, *rest = text.split(maxsplit=1) or [""]
    if verb.lower() not in ("amend", "strike"):
        return read_command(rules, text, groups)
    words = Words("".join(rest).removeprefix("#"), Strike.usage if verb.lower() == "strike" else Amend.usage)
    action = words.number("the action's number", 1, 999_999_999)
    if verb.lower() == "strike":
        answers = words.text("A command", limits.COMMAND_LENGTH).split()[1:] if words.peek() in ("then", "with") else []
        words.end()
        return Strike(action), answers
    if not words or words.peek() == "then":
        raise words.refusal("Give what should have been entered")
    first, text, answers = words.peek(), words.text("A command", limits.COMMAND_LENGTH), []
    if first not in procedure_of(rules).commands or not procedure_of(rules).commands[first].free_text:
        text, answers = split_answers(text, "then")
    if first == "with":
        return Amend(action, dice=tuple(split_answers(text, "with")[1])), answers
    command, dice = read_command(rules, text, groups)
    return Amend(action, command, tuple(dice)), answers
