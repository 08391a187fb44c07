"""Log entries as lines of text, and the turn that each belongs to."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from tracker.model.dice import read_dice
from tracker.model.log import Entry, Logged
from tracker.model.text import listing, spans


def roll_text(entry: Entry) -> str:
    """For example "d20 = 14", "2d6 = 7 (3, 4)", or "3d6 = 4 3 1" for dice that are read one by one.

    A modified roll shows its working: "2d6 = 7 (3, 4), -1 engine out = 6".
    """
    if entry.total is None:
        return f"{entry.dice} = {' '.join(map(str, entry.faces))}"
    rolled, *steps = entry.working or (str(entry.total),)
    faces = ", ".join(map(str, entry.faces))
    text = f"{entry.dice} = {rolled}" if faces == rolled else f"{entry.dice} = {rolled} ({faces})"
    return f"{text}, {', '.join(steps)} = {entry.total}" if steps else text


def rolled_by(entry: Entry) -> str:
    if not entry.by_app:
        return ""
    return "app" if all(entry.by_app) else "app and player" if any(entry.by_app) else "player"


def outcome_text(entry: Entry) -> str:
    return " → ".join(filter(None, (entry.text, ", ".join(entry.results))))


_OWN_SUBJECTS = ("the ", "a ", "an ", "each ", "it ", "its ", "he ", "his ")


def _dash(text: str) -> str:
    """Before words that have a subject of their own, and so cannot run on from an aircraft's number."""
    return "— " if text.startswith(_OWN_SUBJECTS) else ""


def lead_in(entry: Entry) -> str:
    """What comes between the stand's number and the rest, with its space: "3 Grog rolls to hit"."""
    verb = "rolls" if entry.number is not None and (entry.purpose or entry.text).startswith("to ") else ""
    dash = _dash(entry.text) if entry.number is not None and not entry.faces else ""
    return "".join(f"{word} " for word in (entry.name, verb) if word) + dash


def entry_text(entry: Entry, *, roller: bool = False) -> str:
    """The line without its indent."""
    subject = f"{entry.number} {lead_in(entry)}" if entry.number is not None else ""
    if not entry.faces:
        return subject + outcome_text(entry)
    roll = f"{subject}{entry.purpose} {roll_text(entry)}" + (f" [{rolled_by(entry)}]" if roller else "")
    return ": ".join(filter(None, (roll, outcome_text(entry))))


def indent(entry: Entry) -> str:
    return "  " * min(entry.depth - 1, 6) + "└ " if entry.depth else ""


_FEWEST_JOINED = 3


def condensed(entries: Iterable[Entry]) -> list[Entry]:
    """Entries that say the same of several aircraft become one. Only neighbours do, so the order stays true."""
    shown: list[Entry] = []
    for alike, run in groupby(entries, _without_its_aircraft):
        lines = list(run)
        numbers = [entry.number for entry in lines if entry.number is not None]
        if not len(set(numbers)) == len(lines) >= _FEWEST_JOINED or alike.faces or alike.kind:
            shown += lines
        elif alike.dice:
            faces, dice = (
                tuple(entry.faces[0] for entry in lines),
                str(read_dice(alike.dice)._replace(number=len(lines))),
            )
            shown.append(alike._replace(purpose=f"{alike.purpose} ({listing(numbers)})", dice=dice, faces=faces))
        else:
            shown.append(alike._replace(text=f"Each of {spans(numbers)} {_dash(alike.text)}{alike.text}"))
    return shown


def _without_its_aircraft(entry: Entry) -> Entry:
    """And without its face, if it is one plain die of which nothing came."""
    if entry.faces == (entry.total,) and not (entry.results or entry.working):
        entry = entry._replace(faces=(), by_app=(), total=None)
    return entry._replace(number=None, name="")


def with_turns(action: Logged) -> Iterator[tuple[int, Entry]]:
    """Each entry with its turn. One action holds both the rolls that end a turn and the line that begins the next."""
    turn = action.turn - any(entry.kind == "turn" for entry in action.entries)
    for entry in action.entries:
        turn += entry.kind == "turn"
        yield turn, entry


def by_turn(log: list[Logged]) -> dict[int, list[tuple[Logged, list[Entry]]]]:
    """For each turn, its actions, each with the entries that fell in that turn."""
    turns: dict[int, list[tuple[Logged, list[Entry]]]] = {}
    for action in log:
        for turn, run in groupby(with_turns(action), lambda each: each[0]):
            turns.setdefault(turn, []).append((action, [entry for _, entry in run]))
    return dict(sorted(turns.items()))
