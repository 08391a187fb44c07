"""The log as text, Markdown, CSV and JSON. docs/exports.md describes each."""

import csv
import io
import json
import re
from typing import Any

from tracker.journal.view import View
from tracker.model.log import Entry, Logged
from tracker.reports.reference import Ruling, rulings_in_force
from tracker.reports.selection import Selection, chosen_aircraft, chosen_log
from tracker.reports.summary import aircraft_line, result_line, state_json, title_line
from tracker.views.log_lines import by_turn, entry_text, indent, outcome_text, rolled_by, with_turns

EXPORT_FORMAT = 1
CSV_COLUMNS = (
    *("action", "time", "turn", "undone", "command", "kind", "aircraft", "name", "player"),
    *("purpose", "dice", "faces", "total", "rolled_by", "result"),
)
# A spreadsheet runs a cell that starts like a formula, and in much of Europe it starts a cell at each semicolon.
_FORMULA_START = re.compile(r"""^(?=\s*[-=+@＝＋－＠])|[;\t|](?=[\s"]*[-=+@＝＋－＠])""")


def turn_heading(turn: int) -> str:
    return f"Turn {turn}" if turn else "Before the start"


def stamp(action: Logged) -> str:
    undone = " (undone)" if action.undone else ""
    author = f" (asked by {action.author})" if action.author else ""
    return f"#{action.id} {action.at[:19].replace('T', ' ')}{undone}{author}"


def _rulings(view: View) -> list[Ruling]:
    return rulings_in_force(view.rules.book, view.rules.switches)


def as_text(view: View, selection: Selection) -> str:
    lines = [title_line(view), *filter(None, [result_line(view)])]
    for turn, passages in by_turn(chosen_log(view, selection)).items():
        lines += ["", f"== {turn_heading(turn)} =="]
        for action, entries in passages:
            lines.append(f"{stamp(action)}  {action.command}")
            lines += [f"    {indent(entry)}{entry_text(entry, roller=True)}" for entry in entries]
    lines += ["", "== Aircraft ==", *(aircraft_line(view, each) for each in chosen_aircraft(view, selection))]
    lines += ["", "== Rulings in force ==", *(f"{topic}: {text}" for topic, text in _rulings(view))]
    return "\n".join(lines) + "\n"


def escaped(text: str) -> str:
    """So that neither Markdown nor a forum's HTML or BBCode acts on it."""
    text = re.sub(r"[\\`*_\[\]|~#$]|^[-+=]|(?<=:)/(?=/)", r"\\\g<0>", text)
    text = re.sub(r"^([0-9]+)([.)])", r"\1\\\2", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def as_markdown(view: View, selection: Selection) -> str:
    lines = [f"# {escaped(title_line(view))}"]
    if verdict := result_line(view):
        lines += ["", f"**{escaped(verdict)}**"]
    for turn, passages in by_turn(chosen_log(view, selection)).items():
        lines += ["", f"## {turn_heading(turn)}", ""]
        for action, entries in passages:
            lines.append(f"- *{escaped(stamp(action))}* {escaped(action.command)}")
            depth = -1
            for entry in entries:
                # A list nested two levels at once would be read as code.
                depth = min(entry.depth, depth + 1)
                lines.append(f"{'  ' * (depth + 1)}- {escaped(entry_text(entry, roller=True))}")
    lines += ["", "## Aircraft", ""]
    lines += [f"- {escaped(aircraft_line(view, each))}" for each in chosen_aircraft(view, selection)]
    lines += ["", "## Rulings in force", ""]
    lines += [f"- **{escaped(topic)}**: {escaped(text)}" for topic, text in _rulings(view)]
    return "\n".join(lines) + "\n"


def _cell(value: object) -> object:
    return _FORMULA_START.sub(r"\g<0>'", value) if isinstance(value, str) else value


def as_csv(view: View, selection: Selection) -> str:
    # The byte order mark is how Excel knows that it is UTF-8.
    out = io.StringIO()
    out.write("\ufeff")
    log, timeline = chosen_log(view, selection), view.timeline
    # Scripts count on the first release's columns, so `author` is there only where a player asked for something.
    author = ("author",) if any(action.author for action in log) else ()
    writer = csv.DictWriter(out, (*CSV_COLUMNS, *author, "loss"), quoting=csv.QUOTE_ALL, extrasaction="ignore")
    writer.writeheader()
    causes: dict[tuple[int, int | None], list[str]] = {}
    for loss in timeline.losses:
        causes.setdefault((loss.action, loss.victim.number), []).append(loss.cause or "unknown")
    rows: list[dict[str, object]] = []
    for action in log:
        undone = "yes" if action.undone else ""
        for turn, entry in with_turns(action):
            aircraft = view.state.aircraft.get(entry.number or 0)
            player = aircraft and view.state.players.get(timeline.owner(aircraft.number, action.id))
            kind = "roll" if entry.faces else entry.kind or "event"
            about = (action.id, action.at[:19].replace("T", " "), turn, undone, action.command, kind)
            who = (entry.number, aircraft and aircraft.name, player)
            faces = " ".join(map(str, entry.faces))
            roll = (entry.purpose, entry.dice, faces, entry.total, rolled_by(entry), outcome_text(entry))
            rows.append(dict(zip(CSV_COLUMNS, (*about, *who, *roll), strict=True), author=action.author))
            if entry.kind == "loss" and not undone and (untold := causes.get((action.id, entry.number))):
                rows[-1]["loss"] = untold.pop(0)
    rows += [{"kind": "ruling", "purpose": topic, "result": text} for topic, text in _rulings(view)]
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    return out.getvalue()


def _entry_json(turn: int, entry: Entry) -> dict[str, Any]:
    by = ["app" if by_app else "player" for by_app in entry.by_app]
    roll = {"purpose": entry.purpose, "dice": entry.dice, "faces": entry.faces, "rolled_by": by, "total": entry.total}
    about = {"turn": turn, "aircraft": entry.number, "depth": entry.depth, "kind": entry.kind or "event"}
    return {
        **about,
        "text": entry.text,
        "results": entry.results,
        "roll": roll | {"working": entry.working} if entry.faces else None,
    }


def as_json(view: View, selection: Selection) -> str:
    state, numbers = state_json(view), {each.number for each in chosen_aircraft(view, selection)}
    state["aircraft"] = [each for each in state["aircraft"] if each["number"] in numbers]
    actions = [
        {**action._asdict(), "entries": [_entry_json(turn, entry) for turn, entry in with_turns(action)]}
        for action in chosen_log(view, selection)
    ]
    rulings = [ruling._asdict() for ruling in _rulings(view)]
    about = {"export_format": EXPORT_FORMAT, "game": view.game, "title": view.rules.book.title}
    return json.dumps({**about, "rulings": rulings, "state": state, "actions": actions}, ensure_ascii=False) + "\n"
