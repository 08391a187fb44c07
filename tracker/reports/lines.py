"""Log entries as text."""

from tracker.model.events import Entry


def roll_text(entry: Entry) -> str:
    """For example "d20 = 14", "2d6 = 7 (3, 4)", or "3d6 = 4 3 1" for dice that are read one by one."""
    if entry.total is None:
        return f"{entry.dice} = {' '.join(map(str, entry.faces))}"
    faces = "" if entry.faces == (entry.total,) else f" ({', '.join(map(str, entry.faces))})"
    return f"{entry.dice} = {entry.total}{faces}"


def rolled_by(entry: Entry) -> str:
    if not entry.faces:
        return ""
    return "app" if all(entry.by_app) else "app and player" if any(entry.by_app) else "player"


def outcome_text(entry: Entry) -> str:
    return " → ".join(filter(None, (entry.text, ", ".join(entry.results))))


def entry_text(entry: Entry, *, roller: bool = False) -> str:
    """The line without its indent."""
    subject = f"{entry.number} " if entry.number is not None else ""
    if not entry.faces:
        return subject + outcome_text(entry)
    roll = f"{subject}{entry.purpose} {roll_text(entry)}" + (f" [{rolled_by(entry)}]" if roller else "")
    return ": ".join(filter(None, (roll, outcome_text(entry))))


def indent(entry: Entry) -> str:
    return "  " * min(entry.depth - 1, 6) + "└ " if entry.depth else ""
