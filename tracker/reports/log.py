"""The log, whole or narrowed, as text, Markdown, CSV and JSON. docs/exports.md describes each."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.model.events import Code
from tracker.model.grouping import grouped
from tracker.model.log import Entry, Logged
from tracker.model.state import Aircraft
from tracker.reports.reference import Ruling, rulings_in_force
from tracker.reports.summary import aircraft_line, state_json
from tracker.views.log_lines import by_turn, entry_text, indent, outcome_text, rolled_by, with_turns
from tracker.views.score import score_line

EXPORT_FORMAT = 1
CSV_COLUMNS = (
    *("action", "time", "turn", "undone", "command", "kind", "aircraft", "name", "player"),
    *("purpose", "dice", "faces", "total", "rolled_by", "result"),
)
# A spreadsheet runs a cell that starts like a formula, and in much of Europe it starts a cell at each semicolon.
_FORMULA_START = re.compile(r"""^(?=\s*[-=+@＝＋－＠])|[;\t|](?=[\s"]*[-=+@＝＋－＠])""")


class Selection(NamedTuple):
    """One aircraft, or what a player's aircraft did while they were his."""

    aircraft: int | None = None
    player: str | None = None
    undone: bool = False

    @property
    def is_narrowed(self) -> bool:
        return self.aircraft is not None or self.player is not None


EVERYTHING = Selection()


def is_chosen(view: View, selection: Selection) -> Callable[[int, int], bool]:
    """A test of whether a stand was in the selection at an action."""
    player_id = None if selection.player is None else view.state.require_player(selection.player)
    return lambda number, action: (
        selection.aircraft in (None, number) and (not player_id or view.timeline.owner(number, action) == player_id)
    )


def chosen_aircraft(view: View, selection: Selection, *, ever: bool = False) -> list[Aircraft]:
    """A player's are those that he flies now, or with `ever` also those that he has handed on."""
    player_id = None if selection.player is None else view.state.require_player(selection.player)
    stands = view.timeline.ever_flown_by(player_id) if player_id else set(view.state.aircraft)
    if selection.aircraft is not None:
        if selection.aircraft not in stands:
            raise Refusal(f"There is no aircraft {selection.aircraft}{' of that player' if player_id else ''}.")
        stands = {selection.aircraft}
    chosen = (each for each in view.rules.line_up(view.state) if each.number in stands)
    return [each for each in chosen if ever or player_id in (None, each.player_id)]


def chosen_log(view: View, selection: Selection) -> list[Logged]:
    log = view.log(undone=selection.undone)
    if not selection.is_narrowed:
        return log
    stands = {each.number for each in chosen_aircraft(view, selection, ever=True)}
    was_chosen = is_chosen(view, selection)
    entrances = {
        event.action
        for event in view.events
        if (event.code, event.name) == (Code.ENDED, "waiting")
        and event.number
        and was_chosen(event.number, event.action)
    }
    # A kill by fire comes turns after the attack, in lines that name only the victim.
    kills = (each for each in view.timeline.casualties if each.victor and was_chosen(each.victor.number, each.attack))
    victims, narrowed = grouped((each.action, each.victim.number) for each in kills), []
    for action in log:
        parties = _parties(view, action)
        mentioned = stands.intersection([*parties, *(entry.number for entry in action.entries)])
        numbers = {number for number in mentioned if was_chosen(number, action.id)} | {*victims.get(action.id, ())}
        if numbers.intersection(parties):
            narrowed.append(action)
        elif entries := list(_concerning(action, numbers, enters=action.id in entrances)):
            narrowed.append(action._replace(entries=entries))
    return narrowed


def _parties(view: View, action: Logged) -> list[int]:
    """Those who made the action's attack, and its targets. Nobody, if it is no attack."""
    command = view.command_of(action)
    if not (command and command.named("actor") and command.named("target")):
        return []
    return [number for stands in command.named() for number in stands.numbers]


def _concerning(action: Logged, numbers: set[int], *, enters: bool) -> Iterator[Entry]:
    """Each chain of lines that touches the aircraft. If one of them `enters` play, so do the rolls for whole units."""
    chains: list[list[Entry]] = []
    for entry in action.entries:
        if entry.depth and chains:
            chains[-1].append(entry)
        else:
            chains.append([entry])
    for chain in chains:
        if any(entry.number in numbers for entry in chain) or (enters and chain[0].number is None):
            yield from chain
        elif chain[0].kind in ("turn", "verdict"):
            yield chain[0]


def turn_heading(turn: int) -> str:
    return f"Turn {turn}" if turn else "Before the start"


def _stamp(action: Logged) -> str:
    undone = " (undone)" if action.undone else ""
    author = f" (asked by {action.author})" if action.author else ""
    return f"#{action.id} {action.at[:19].replace('T', ' ')}{undone}{author}"


def _rulings(view: View) -> list[Ruling]:
    return rulings_in_force(view.rules.book, view.rules.switches)


def as_text(view: View, selection: Selection) -> str:
    lines = [view.display.title(view.state), *filter(None, [view.result, score_line(view.score)])]
    for turn, passages in by_turn(chosen_log(view, selection)).items():
        lines += ["", f"== {turn_heading(turn)} =="]
        for action, entries in passages:
            lines.append(f"{_stamp(action)}  {action.command}")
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
    lines = [f"# {escaped(view.display.title(view.state))}"]
    if verdict := " · ".join(filter(None, (view.result, score_line(view.score)))):
        lines += ["", f"**{escaped(verdict)}**"]
    for turn, passages in by_turn(chosen_log(view, selection)).items():
        lines += ["", f"## {turn_heading(turn)}", ""]
        for action, entries in passages:
            lines.append(f"- *{escaped(_stamp(action))}* {escaped(action.command)}")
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
    causes = grouped(((loss.action, loss.victim.number), loss.cause or "unknown") for loss in timeline.losses)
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
            if entry.kind == "loss" and not undone and (untold := causes.get((action.id, entry.number or 0))):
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
