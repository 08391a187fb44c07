"""Games saved in an earlier format. Their lines stay on disk as they are, and are put into today's terms when read."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tracker.engine.actions.notes import Note
from tracker.engine.command import Command
from tracker.engine.event_log import events_of
from tracker.engine.grammar import Groups
from tracker.engine.play import Burst, Cause, Change, Row
from tracker.engine.rules import Rules
from tracker.journal.history import History
from tracker.journal.records import ActionRecord, JsonLine
from tracker.model.events import Code, Event
from tracker.model.log import Entry
from tracker.model.patches import Patch
from tracker.model.state import State
from tracker.model.text import name_key
from tracker.rulebook.schema import each_turn

_TONES = {"lost": "bad", "through": "good"}
_PLOESTI_SIDES = {"US": ["b-24"], "Axis": ["avia-b534", "me-109", "ju-88", "me-110"]}
_OPEN, _SET_ASIDE = -1, -2
"""Format 1 had these two drafts, with no ids."""


class Migration:
    """Brings the lines of a game that was begun in format 1 or 2 up to date."""

    def __init__(self, header: JsonLine) -> None:
        self._format_1 = _Format1(header) if header["format"] == 1 else None
        self._spellings: dict[str, str] = {}
        self._given: dict[str, set[str]] = {}
        self._members: dict[str, set[int]] = {}
        """Every stand that has been in each group."""
        self._upgrade(header["state"])

    def upgraded(self, record: JsonLine, format_: int, history: History) -> list[JsonLine]:
        records = self._format_1.upgraded(record, history) if format_ == 1 and self._format_1 else [record]
        for each in records:
            if each["is"] == "action":
                self._upgrade(each["patch"])
            elif each["is"] == "correction":
                for changed in each["changed"]:
                    self._upgrade(changed["patch"])
            elif each["is"] == "draft" and (rolled := [die[2] for die in each.get("answers", ()) if die[4]]):
                each |= {"stream": str(history.changes), "rolled": rolled}
        return records

    def groups_meant(self, action: ActionRecord) -> Groups:
        """For an action that did not keep its stands: those of each group for which its log has a line, largest first.

        The state before the action will not do, because a correction may have changed a group and passed it over.
        """
        # One that a neighbour's explosion takes before its own turn has no line but that of its loss.
        lines = (entry for entry in action.record["log"] if not entry.get("depth") or entry.get("kind") == "loss")
        logged = {entry.get("number") for entry in lines}
        meant = {name: tuple(sorted(stands & logged)) for name, stands in self._members.items() if stands & logged}
        return dict(sorted(meant.items(), key=lambda item: -len(item[1])))

    def _upgrade(self, patch: Patch) -> None:
        given: dict[str, set[str]] = {}
        for stand, values in patch.get("aircraft", {}).items():
            if values.get("group"):
                self._members.setdefault(values["group"], set()).add(int(stand))
            if "player" in values:
                values["player_id"] = name_key(name := values.pop("player"))
                given.setdefault(name, set()).add(stand)
        if given:
            self._identify_players(patch, given)

    def _identify_players(self, patch: Patch, given: dict[str, set[str]]) -> None:
        """A player was only a name on each aircraft. His id is what `player` would give him now."""
        for name, stands in given.items():
            if id_ := name_key(name):
                if stands >= self._given.setdefault(id_, set()):
                    self._spellings[id_] = name
                self._given[id_] |= stands
                patch.setdefault("players", {})[id_] = self._spellings[id_]


def recovered_events(rules: Rules, action: ActionRecord, command: Command, before: State, after: State) -> list[Event]:
    """For an action that recorded none: from its patch, its log, and whom its command names."""
    events = [Event(Code.NOTE, after.turn, text=command.text)] if isinstance(command, Note) else []
    lines_by_stand = _lines_by_stand(rules, action.entries, before.turn)
    timed = (each.number for each in after.roster if each.conditions) if after.turn != before.turn else ()
    changed = dict.fromkeys([*map(int, action.patch.get("aircraft", ())), *timed])
    for number in {**lines_by_stand, **changed}:
        lines, cause = lines_by_stand.get(number, []), _recovered_cause(rules, command, number, before, after)
        rolls = (line for line in lines if line.is_a_row)
        events += (
            cause.event(Code.TABLE, line.turn, number, line.rows[-1].table, line.rows[-1].text) for line in rolls
        )
        fatal_rows = next((line.rows for line in lines if line.entry.kind == "loss"), ())
        turn = next((line.turn for line in reversed(lines) if line.entry.results), after.turn)
        for event in events_of(rules, before, [Change(after, number, cause, fatal_rows)] if number in changed else []):
            if event.code is Code.ENDED:
                events.append(_as_logged(rules, event, lines))
            else:
                events.append(event if event.code is Code.LOSS else event._replace(turn=turn, text=""))
    return [event._replace(action=action.id) for event in events]


class _Line(NamedTuple):
    """A line of an old action's log, with its turn and the rows of tables that led to it."""

    entry: Entry
    turn: int
    rows: tuple[Row, ...]
    is_a_row: bool
    """The line is itself the last of `rows`."""


def _lines_by_stand(rules: Rules, entries: list[Entry], turn: int) -> dict[int, list[_Line]]:
    tables = {table.purpose or name: name for name, table in rules.book.tables.items()}
    found: dict[int, list[_Line]] = {}
    chain: list[_Line] = []
    for entry in entries:
        turn += entry.kind == "turn"
        chain = [line for line in chain if line.entry.depth < entry.depth]
        rows = chain[-1].rows if chain else ()
        if is_a_row := bool(entry.faces) and entry.purpose in tables and entry.text != "roll again":
            rows += (Row(entry.number or 0, tables[entry.purpose], re.sub("^reads [0-9]+, ", "", entry.text)),)
        chain.append(_Line(entry, turn, rows, is_a_row))
        if entry.number:
            found.setdefault(entry.number, []).append(chain[-1])
    return found


def _recovered_cause(rules: Rules, command: Command, number: int, before: State, after: State) -> Cause:
    """The attack that the command made on an aircraft, or else the condition whose roll was its end."""
    was, now = before.aircraft.get(number), after.aircraft[number]
    if any(number in stands.numbers for stands in command.named("target")):
        by = next((stands.numbers[0] for stands in command.named("actor")), None)
        fired = after.aircraft[by].fired.items() - before.aircraft[by].fired.items() if by else set()
        return Cause(by, burst=Burst("", fired.pop()[0], None, 0) if len(fired) == 1 else None)
    if was and len(now.losses) > len(was.losses):
        loss = now.losses[-1]
        for name, rule in rules.status.conditions(was, before.turn).items():
            if not each_turn(rule):
                continue
            # Format 1 kept only who had the credit.
            wording = was.origins.get(name) or rule.text or name
            if loss.cause == wording or (not loss.cause and loss.by and loss.by == was.blame.get(name)):
                return Cause(loss.by, what=loss.cause, condition=name)
    return Cause()


def _as_logged(rules: Rules, ending: Event, lines: list[_Line]) -> Event:
    """The end of a condition, with the turn and the row of the line that told of it."""
    rule = rules.book.conditions[ending.name]
    words = rule.ended or f"{rule.wording(ending.name)}: over"
    for entry, turn, rows, _ in lines:
        if words in (entry.text, *entry.results):
            return ending._replace(turn=turn, text=rows[-1].text if rows else "")
    return ending._replace(text="")


class _Format1:
    """Puts format 1's lines into format 2's terms."""

    def __init__(self, header: JsonLine) -> None:
        self._lost: set[str] = set()
        self._crashed: set[str] = set()
        self._set_aside = ""
        is_ploesti = header["rules"].get("source", "").startswith("Ploesti rules")
        self._sides = _PLOESTI_SIDES if is_ploesti else {}
        header["rules"]["sides"] = {side: {"types": types} for side, types in self._sides.items()}
        self._upgrade(header["state"], [])
        # Format 1 knew these conditions by their names.
        for name, rule in header["rules"]["conditions"].items():
            if name in _TONES:
                rule["tone"] = _TONES[name]
            if name == "burning":
                rule["hazard"] = True

    def upgraded(self, record: JsonLine, history: History) -> list[JsonLine]:
        if record["is"] == "action":
            self._upgrade(record["patch"], history.timeline)
        elif record["is"] == "correction":
            return [self._correction(record, history.actions)]
        elif record["is"] == "draft":
            return self._drafts(record)
        return [record]

    def _correction(self, record: JsonLine, standing: list[ActionRecord]) -> JsonLine:
        """It wrote out every later action that still applied."""
        earlier, tail = standing[: record["start"]], standing[record["start"] :]
        *changed, action = record["actions"]
        for each in changed:
            self._upgrade(each["patch"], earlier)
            earlier.append(ActionRecord(each))
        struck = tail.pop(0).id if action["command"].lower().startswith("strike") else None
        kept = {each["id"] for each in changed}
        changed += [each.dropped().record for each in tail if each.id not in kept]
        return {"is": "correction", "struck": struck, "changed": changed, "action": action}

    def _drafts(self, record: JsonLine) -> list[JsonLine]:
        records: list[JsonLine] = [{"is": "draft", "id": _OPEN}]
        if record["command"].lower() == self._set_aside:
            records.append({"is": "draft", "id": _SET_ASIDE})
        if record["answers"] and record["set_aside"]:
            self._set_aside = record["command"]
            records.append({**record, "id": _SET_ASIDE, "parked": True, "lapses": True})
        elif record["answers"]:
            records.append({**record, "id": _OPEN})
        return records

    def _upgrade(self, patch: Patch, earlier: Sequence[ActionRecord]) -> None:
        if "facts" in patch:
            patch["own"] = patch.pop("facts")
            if patch["own"].pop("ended", False):
                patch["ended"] = ""
        for key, values in patch.get("aircraft", {}).items():
            for side, types in self._sides.items():
                if values.get("type") in types:
                    values["side"] = side
            credit = values.get("blame", {}).pop("lost", None)
            if lost := values.get("conditions", {}).get("lost"):
                known = _losses(key, earlier) if key in self._lost else []
                values["losses"] = known or [{"victim": int(key), "turn": lost["since"], "by": credit}]
                self._lost.add(key)
            elif "conditions" in values and key in self._lost:
                values["losses"] = []
            if "facts" in values:
                self._upgrade_facts(key, values, earlier)

    def _upgrade_facts(self, key: str, values: Patch, earlier: Sequence[ActionRecord]) -> None:
        own = values["own"] = values.pop("facts")
        guns = [name for name in own if name.startswith("fired_")]
        values["fired"] = {name.removeprefix("fired_"): own.pop(name) for name in guns}
        if crashes := own.pop("crashes", None):
            known = _losses(key, earlier) if key in self._crashed else []
            # A crash sets the first repair roll two turns on.
            turn = own.get("repair_from", 2) - 2
            values["losses"] = known + [{"victim": int(key), "turn": turn, "by": by} for by in crashes[len(known) :]]
            self._crashed.add(key)


def _losses(key: str, earlier: Sequence[ActionRecord]) -> list[Patch]:
    for action in reversed(earlier):
        if "losses" in (values := action.patch.get("aircraft", {}).get(key, {})):
            return list(values["losses"])
    return []
