"""The dice log."""

from collections.abc import Iterator
from functools import lru_cache

from tracker.journal.view import View
from tracker.model.log import Entry
from tracker.model.text import counted
from tracker.ui.toolkit.text import Line, Span, frame, width_of, wrap
from tracker.views.log_lines import condensed, indent, lead_in, roll_text, with_turns

_STYLES = {"turn": "title", "loss": "bad bold", "verdict": "good bold", "note": "italic", "correction": "warn"}


@lru_cache(maxsize=256)
def entry_lines(entry: Entry, width: int, *margin: Span, author: str = "") -> list[Line]:
    style = _STYLES.get(entry.kind, "")
    line = [*margin, Span(indent(entry), "dim")]
    hang = width_of(line) + 2
    if entry.number is not None:
        line += [Span(f"{entry.number} ", "bold", entry.number), Span(lead_in(entry))]
    if entry.faces:
        line += [Span(f"{entry.purpose} ", "dim"), Span(roll_text(entry), "accent"), Span(": " if entry.text else "")]
    line.append(Span(entry.text, style))
    if entry.results:
        line += [Span(" → ", "dim"), Span(", ".join(entry.results), style or "warn")]
    if author:
        line.append(Span(f" · asked by {author}", "dim"))
    return wrap(line, width, hang)


def latest_lines(view: View, pending: list[Entry], width: int, count: int) -> list[Line]:
    def latest_first() -> Iterator[tuple[Span, Entry, str]]:
        yield from ((Span(" …  ", "warn"), entry, "") for entry in reversed(condensed(pending)))
        for action in view.latest_first():
            told = with_turns(action._replace(entries=condensed(action.entries)))
            for at, (turn, entry) in reversed([*enumerate(told)]):
                yield Span(f"T{turn}".ljust(3) + " ", "dim"), entry, "" if at else action.author

    lines: list[Line] = []
    for margin, entry, author in latest_first():
        lines[:0] = entry_lines(entry, width, Span(" " * len(margin.text)) if entry.depth else margin, author=author)
        if len(lines) >= count:
            break
    return lines[-count:]


def height_of_latest(view: View, width: int) -> int:
    """The height of a pane that would show all of the latest action."""
    entries = next((condensed(action.entries) for action in view.latest_first()), [])
    return 2 + sum(len(entry_lines(entry, width - 2, Span("T10 "))) for entry in entries[:200])


def pane(view: View, pending: list[Entry], width: int, height: int, scroll: int) -> tuple[list[Line], int]:
    """With how many lines it is really scrolled back."""
    lines = latest_lines(view, pending, width - 2, height - 2 + scroll)
    scroll = max(len(lines) - height + 2, 0)
    foot = f"{counted(scroll, 'later line')} below" if scroll else ""
    return frame("Dice log", lines or [[Span(" Nothing has happened yet.", "dim")]], width, height, foot=foot), scroll
